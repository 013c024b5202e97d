//! The whole window under egui_kittest, on the CPU.

use crate::support::driver::latest_board;
use crate::support::*;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, kittest::Queryable};
use std::path::Path;

pub struct Bench(pub Harness<'static, Option<App>>);

/// A driver may crash if the process ends while a search's thread is inside it.
impl Drop for Bench {
    fn drop(&mut self) {
        if let Some(app) = self.0.state_mut().take() {
            let driver_users = app.tabs.devices().driver_users().clone();
            drop(app);
            driver_users.wait();
        }
    }
}

impl Bench {
    /// With no start, it goes on with the tab that was last on show.
    fn starting(start: Option<Start>, folder: Option<&Path>, setup: Setup) -> Self {
        let store = Store::new(folder.map(Path::to_owned));
        let kept = KeptTabs::take_over(&store, &mut Vec::new());
        let start =
            start.unwrap_or_else(|| latest_board(&store.for_tab(kept.shown.unwrap()), &setup));
        let mut parts = Some((start, kept));
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| {
                let (start, kept) = parts.take().unwrap();
                let setup = Setup {
                    pace: Pace::INTERACTIVE,
                    ..setup.clone()
                };
                App::new(
                    ui.ctx(),
                    start,
                    kept,
                    setup,
                    SettingsFile::open(store.clone()),
                )
            })
            .show(ui);
        };
        let mut bench = Self(
            Harness::builder()
                .with_size([800.0, 600.0])
                .with_step_dt(0.05)
                .build_ui_state(show, None),
        );
        bench.app().settings.was_welcomed = true;
        bench.settle();
        bench
    }

    pub fn with(pattern: Pattern) -> Self {
        Self::in_folder(pattern, None)
    }

    pub fn in_folder(pattern: Pattern, folder: Option<&Path>) -> Self {
        Self::with_setup(pattern, folder, on(EngineKind::Tiles))
    }

    pub fn with_setup(pattern: Pattern, folder: Option<&Path>, setup: Setup) -> Self {
        let start = Start::Fresh {
            recipe: Recipe::new(pattern),
            plays: false,
            is_kept: false,
        };
        Self::starting(Some(start), folder, setup)
    }

    /// As a plain `lifeboard`.
    pub fn resuming(folder: &Path) -> Self {
        Self::starting(None, Some(folder), on(EngineKind::Tiles))
    }

    pub fn status(&mut self) -> &Status {
        &self.app().board.status
    }

    /// The titles from left to right, with a star for unsaved changes.
    pub fn tabs(&mut self) -> Vec<String> {
        let app = self.app();
        let headings = app.tabs.headings(&app.board).into_iter();
        let star = |is_unsaved| if is_unsaved { "*" } else { "" };
        Vec::from_iter(
            headings.map(|tab| format!("{}{}", tab.title, star(tab.has_unsaved_changes))),
        )
    }

    pub fn act(&mut self, action: action::Action) {
        self.app().act(action);
        self.settle();
    }

    pub fn app(&mut self) -> &mut App {
        self.0.state_mut().as_mut().unwrap()
    }

    /// It leaves out that a window with no folder keeps nothing, which comes once a slow test has
    /// run until an autosave is due.
    pub fn notices(&mut self) -> Vec<String> {
        let mut texts = self.app().notices.texts();
        texts.retain(|text| !text.contains("no folder for data"));
        texts
    }

    /// Runs frames until all that was asked for has been done and shown.
    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.0.run_steps(2);
            // The answer to this comes after the document has taken in the latest view.
            self.app().board.session.send(Command::CheckDevice);
            self.until("the document has answered", |app| app.is_settled());
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&mut App) -> bool) {
        wait_until(what, || {
            self.0.step();
            holds(self.app())
        });
    }

    #[track_caller]
    pub fn wait_to_show(&mut self, words: &str) {
        wait_until(words, || {
            self.0.step();
            self.shows(words)
        });
    }

    pub fn cells(&mut self) -> LiveCells {
        live_in(&self.pattern())
    }

    /// Asks behind the window's back, so that no notice shows.
    pub fn pattern(&mut self) -> Pattern {
        let session = &mut self.app().board.session;
        session.send(Command::Export);
        let mut exported = None;
        wait_until("the cells come", || {
            for event in session.poll().1 {
                if let crate::support::Event::Exported(text) = event {
                    exported = Some(text);
                }
            }
            exported.is_some()
        });
        exported.unwrap().parse().unwrap()
    }

    /// Sends a command as a panel would. Call `settle` to wait for its answer.
    pub fn order(&mut self, command: Command) {
        self.app().act(action::Action::Send(command));
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.0
            .get_all_by_label(label)
            .last()
            .unwrap()
            .click_accesskit();
        self.settle();
    }

    pub fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.0.step();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.get_by_label(label).type_text(text);
        self.settle();
    }

    pub fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.0.key_press(key);
            self.settle();
        }
    }

    /// All within one frame, as on a slow machine. Each letter is a key and its text.
    pub fn type_at_once(&mut self, letters: &str) {
        for letter in letters.chars().map(String::from) {
            let press = |pressed| Event::Key {
                key: Key::from_name(&letter).unwrap(),
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            let events = [press(true), Event::Text(letter.clone()), press(false)];
            self.0.input_mut().events.extend(events);
        }
        self.0.step();
    }

    pub fn text_in(&self, label: &str) -> String {
        self.0.get_by_label(label).value().unwrap_or_default()
    }

    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.0.event(event);
        }
        self.settle();
    }

    pub fn place_of(&mut self, x: i64, y: i64) -> Pos2 {
        let app = self.app();
        app.board
            .viewport
            .input
            .place_of(&app.board.viewport.camera, rect(x, y, 1, 1))
            .center()
    }

    pub fn drag_between(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let press = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([
            Event::PointerMoved(from),
            press(from, true),
            Event::PointerMoved(to),
            press(to, false),
        ]);
    }

    pub fn drag(&mut self, from: (i64, i64), to: (i64, i64)) {
        let from = self.place_of(from.0, from.1);
        let to = self.place_of(to.0, to.1);
        self.drag_between(PointerButton::Primary, from, to);
    }

    pub fn tab_to(&mut self, label: &str) {
        for _ in 0..80 {
            self.0.key_press(Key::Tab);
            self.0.run_steps(2);
            if self.0.get_by_label(label).is_focused() {
                return;
            }
        }
        panic!("Tab never reaches {label}");
    }
}
