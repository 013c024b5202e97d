//! Joins the parts of the window to each other and to the document.

use super::action::Action;
use super::context::{Mode, UiContext, ViewSummary};
use super::dialogs::Dialogs;
use super::input::gesture::Tool;
use super::input::keys::{Focus, Keys};
use super::learn::Learn;
use super::look;
use super::notices::{Notices, failure_text};
use super::panels::Panels;
use super::platform::Platform;
use super::question::{FilePurpose, Question};
use super::settings::{KeptView, Settings, SettingsFile, Tab};
use super::suggestions::{SUGGESTIONS, Suggestion};
use super::translate::{Choices, NothingSelected, command_for};
use super::viewport::Viewport;
use crate::document::{
    Command, Edit, Event, Session, Source, Speed, Start, Status, Store, ViewRequest,
};
use crate::engine::{Setup, View};
use crate::life::Error;
use egui::{Context, Ui, ViewportCommand};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Wake;
use std::time::{Duration, Instant};

/// How often a progress bar and the speed are redrawn when nothing else asks for a frame.
const BUSY_FRAME: Duration = Duration::from_millis(200);

pub struct App {
    egui: Context,
    pub session: Session,
    pub status: Status,
    pub settings: Settings,
    settings_file: SettingsFile,
    pub platform: Platform,
    pub mode: Mode,
    speed: Speed,
    step_size: u64,
    /// A command is under way that will change the selection or the pattern in hand. Actions wait for it.
    awaits_what_is_held: bool,
    /// Quit has been asked for. The window stays until the files that it owes are written.
    is_quitting: bool,
    /// To be carried out in this frame.
    actions: Vec<Action>,

    keys: Keys,
    pub viewport: Viewport,
    pub panels: Panels,
    pub dialogs: Dialogs,
    pub notices: Notices,
    pub learn: Learn,
}

/// Lets the document's thread ask for a frame.
struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        // A plain request would be drawn twice.
        self.0.request_repaint_after(Duration::from_micros(1));
    }
}

impl App {
    pub fn new(egui: &Context, start: Start, setup: Setup, store: Store) -> Self {
        look::install(egui);
        let (settings_file, complaint) = SettingsFile::open(store.clone());
        let mut notices = Notices::default();
        if let Some(error) = complaint {
            notices.tell(&error.to_string());
        }
        let kept = match &start {
            Start::Resumed { save, .. } => KeptView::from_json(&save.label.view),
            Start::Fresh { .. } => KeptView::default(),
        };
        let mut viewport = Viewport::default();
        viewport.restore(&kept);
        if matches!(start, Start::Fresh { is_kept: true, .. }) {
            viewport.start_close();
        }
        let waker = Arc::new(Repaint(egui.clone())).into();
        Self {
            egui: egui.clone(),
            session: Session::start(start, setup, store, waker),
            status: Status::default(),
            settings: settings_file.settings(),
            settings_file,
            platform: Platform::default(),
            mode: Mode::Board,
            speed: kept.speed,
            step_size: 1,
            awaits_what_is_held: false,
            is_quitting: false,
            actions: Vec::new(),
            keys: Keys::default(),
            viewport,
            panels: Panels::default(),
            dialogs: Dialogs::default(),
            notices,
            learn: Learn::default(),
        }
    }

    /// Has an action carried out in the next frame.
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Whether everything that was asked for has been done and is on show.
    #[cfg(feature = "internals")]
    pub fn is_settled(&self) -> bool {
        self.actions.is_empty()
            && self.session.is_answered_by(&self.status)
            && self.status.busy.is_none()
            && !self.viewport.is_in_flight()
    }

    /// Lets go of the board's textures, and tells the document, which has not noticed if it is paused.
    pub fn note_device_lost(&mut self) {
        self.status.view = View::Empty;
        self.viewport.hide();
        self.session.send(Command::CheckDevice);
    }

    pub fn owes_output(&self) -> bool {
        self.session.owes_output(&self.status)
    }

    /// Saves all that is unsaved. Gives what the user would have been told, had there been a frame.
    pub fn close(&mut self) -> Vec<String> {
        self.settings_file.keep_now(&self.settings);
        let text_of = |event| match event {
            Event::Notice(text) => Some(text),
            Event::Failed { command, error } => failure_text(Some(&command), &error),
            _ => None,
        };
        self.session
            .close()
            .into_iter()
            .filter_map(text_of)
            .collect()
    }

    /// Lays out one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let (status, events) = self.session.poll();
        self.viewport.notice_change(&self.status, &status);
        self.status = status;
        for event in events {
            self.hear(event);
        }
        self.awaits_what_is_held &= !self.session.is_answered_by(&self.status);
        self.notices.expire(Instant::now());
        look::set_theme(&self.egui, self.settings.theme);

        // Keys come first, so that the panels already show what they did.
        let focus = self.focus();
        let board_keys = self.keys.take(ui, focus, &mut self.actions);
        self.perform_actions();

        let context = UiContext {
            status: &self.status,
            is_answered: self.session.is_answered_by(&self.status),
            is_held_up: self.session.is_held_up_by_trip(&self.status),
            settings: &self.settings,
            platform: self.platform,
            mode: self.mode,
            speed: self.speed,
            step_size: self.step_size,
            view: self.view_summary(),
            notices: self.notices.texts(),
        };
        let mut actions = Vec::new();
        self.panels.show_around(ui, &context, &mut actions);
        if self.mode == Mode::Learn {
            self.viewport.hide();
            self.learn.show(ui, &board_keys, &context);
        } else {
            self.viewport.show(ui, &board_keys, &context, &mut actions);
        }
        let context = UiContext {
            view: self.view_summary(),
            ..context
        };
        self.panels.show_over(ui, &context, &mut actions);
        self.dialogs.show(ui, &context, &mut actions);
        self.actions.append(&mut actions);
        self.end_frame();
    }

    fn view_summary(&self) -> ViewSummary {
        self.viewport.summary(
            &self.status,
            &self.settings,
            self.mode,
            self.egui.pixels_per_point(),
        )
    }

    fn focus(&mut self) -> Focus {
        if self.dialogs.is_open() {
            return Focus::Dialog;
        }
        let board = match self.mode {
            Mode::Learn => self.learn.focused_input(),
            Mode::Board | Mode::Compare => self.viewport.focused_input(),
        };
        if let Some(board) = board {
            return Focus::Board {
                has_cursor: board.cursor.is_some(),
            };
        }
        let is_on_lesson_slider = self.mode == Mode::Learn && self.learn.slider_has_focus;
        if is_on_lesson_slider || Panels::slider_has_focus(&self.egui) {
            Focus::Slider
        } else {
            Focus::Elsewhere
        }
    }

    fn end_frame(&mut self) {
        if !self.actions.is_empty() || self.keys.has_typed_ahead() {
            self.perform_actions();
            self.egui.request_repaint();
        }
        self.session.request_view(self.view_request());
        if self.is_quitting && !self.owes_output() {
            self.egui.send_viewport_cmd(ViewportCommand::Close);
        }
        if let Some(wait) = self.settings_file.keep_soon(&self.settings, Instant::now()) {
            self.egui.request_repaint_after(wait);
        }
        if self.status.busy.is_some() || self.status.playing || !self.status.is_ready {
            self.egui.request_repaint_after(BUSY_FRAME);
        }
    }

    fn view_request(&self) -> ViewRequest {
        let kept = KeptView {
            camera: self.viewport.settled_camera(),
            speed: self.speed,
            playing: self.status.playing,
            follows: self.viewport.follows(),
        };
        let view = self.view_summary();
        ViewRequest {
            speed: self.speed,
            limits_flashing: self.settings.limits_flashing,
            step_size: self.step_size,
            // With a margin, for the neighbours of the outermost cells.
            close_up: view.shows_counts.then(|| view.visible.grown(3)),
            wants_overview: view.wants_minimap,
            compares: self.mode == Mode::Compare,
            is_away: self.mode == Mode::Learn,
            view_to_keep: serde_json::json!(kept),
            ..self.viewport.request(
                &self.status,
                &self.settings,
                self.mode,
                self.egui.pixels_per_point(),
            )
        }
    }

    /// Hands an event to the parts that it concerns.
    fn hear(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.notices.tell(&text),
            Event::Failed { command, error } => self.hear_failure(Some(&command), &error),
            Event::Stopped(error) | Event::Recovered(error) => self.hear_failure(None, &error),
            Event::Opened => {
                self.viewport.show_new_board();
                self.dialogs.note_pattern_read(&mut self.actions);
                self.leave_lessons();
            }
            Event::Loaded { view } => {
                let kept = KeptView::from_json(&view);
                self.viewport.restore(&kept);
                self.speed = kept.speed;
            }
            Event::ClipRead { clip, rule } => {
                self.viewport.hold(clip, rule);
                self.dialogs.note_pattern_read(&mut self.actions);
            }
            Event::Selected(area) => self.viewport.selection = Some(area),
            Event::CourseFound(course) => self.viewport.follow_ship(course),
            Event::UnsettledAt(cell) => self.viewport.perform(&Action::FlyTo(cell)),
            Event::CodeCopied(code) => {
                self.notices.tell(&format!("On the clipboard: {code}"));
                self.egui.copy_text(code);
            }
            Event::WouldCutCells(topology) => self.dialogs.ask(Question::CutOff(topology)),
            Event::NameTaken { name, renamed } => {
                self.is_quitting = false;
                self.dialogs.ask(Question::ReplaceSave { name, renamed });
            }
            Event::Copied(text) => self.egui.copy_text(text),
            Event::Exported(text) => {
                self.egui.copy_text(text);
                self.notices.tell("The board is on the clipboard, as RLE.");
            }
            Event::Written(path) => {
                let path = std::path::absolute(&path).unwrap_or(path);
                self.notices.tell(&format!("Saved {}.", path.display()));
            }
            Event::SavesListed(listing) => self.panels.saves.set_listing(&self.egui, listing),
            Event::Identified { area, finding } => self.panels.study.set_identity(area, finding),
            Event::Counted(finding) => self.panels.study.set_census(finding),
        }
    }

    fn hear_failure(&mut self, command: Option<&Command>, error: &Error) {
        if command.is_some_and(|command| command.output().is_some()) {
            // The window stays, so that the user sees this and can save elsewhere.
            self.is_quitting = false;
        }
        if let Some(Command::Edit(Edit::Transform(area, _) | Edit::Move(area, _))) = command {
            self.viewport.selection = Some(*area);
        }
        let Some(text) = failure_text(command, error) else {
            return;
        };
        let is_about_paste = matches!(
            command,
            Some(
                Command::ReadClip(Source::Pasted(_))
                    | Command::Open {
                        source: Source::Pasted(_),
                        ..
                    }
            )
        );
        if is_about_paste && self.dialogs.is_waiting() {
            self.dialogs.note_text_refused(text);
        } else {
            self.notices.tell(&text);
        }
    }

    fn perform_actions(&mut self) {
        for action in std::mem::take(&mut self.actions) {
            let is_way_out = matches!(action, Action::PutAway | Action::CancelWork | Action::Quit);
            if self.awaits_what_is_held && !is_way_out {
                self.actions.push(action);
            } else {
                self.perform(action);
            }
        }
    }

    fn perform(&mut self, action: Action) {
        // A lesson takes or blocks the keys and the menus, so that the user's board stays as it was.
        let is_key_or_menu = action.binding().is_some() || matches!(action, Action::PasteText(_));
        if self.mode == Mode::Learn && is_key_or_menu {
            let has_ended_there = self.learn.perform(&action);
            if has_ended_there {
                return;
            }
        }
        if let (Action::Transform(transform), Some(in_hand)) = (&action, &mut self.viewport.in_hand)
        {
            in_hand.clip = in_hand.clip.transformed(*transform);
            return;
        }
        let choices = Choices {
            selection: self.viewport.selection,
            in_hand: self.viewport.in_hand.as_ref(),
            view_centre: self.viewport.camera.centre(),
            density: self.settings.density,
            step_size: self.step_size,
        };
        match command_for(&action, &choices) {
            Ok(Some(command)) => self.send(command),
            Ok(None) => self.perform_in_window(action),
            Err(NothingSelected) => self
                .notices
                .tell("Select a rectangle first: press S and drag."),
        }
    }

    fn send(&mut self, command: Command) {
        self.viewport.anticipate(&command);
        self.awaits_what_is_held |= command.changes_what_is_held();
        match command {
            Command::Open { .. } | Command::NewSoup { .. } => self.notices.clear(),
            Command::Identify(_) | Command::Census => self.settings.tab = Some(Tab::Study),
            Command::Edit(Edit::BeginStroke(..) | Edit::Place { .. }) => {
                self.settings.was_welcomed = true
            }
            _ => {}
        }
        self.session.send(command);
    }

    fn perform_in_window(&mut self, action: Action) {
        match action {
            Action::CancelWork => self.cancel_work(),
            Action::PutAway => self.put_away(),
            Action::Faster => self.speed = self.speed.faster(),
            Action::Slower => self.speed = self.speed.slower(),
            Action::FullSpeed => self.speed.flat_out = !self.speed.flat_out,
            Action::SetSpeed(speed) => self.speed = speed,
            Action::SetStepSize(generations) => self.step_size = generations,
            Action::Follow => {
                let follows = !self.viewport.follows();
                self.viewport.set_following(follows);
                if follows {
                    self.send(Command::FindCourse(self.viewport.selection));
                }
            }
            Action::Envelope => self.settings.shows_envelope = !self.settings.shows_envelope,
            Action::OpenFile(path) if path.is_dir() => self.add_folder(&path),
            Action::OpenFile(path) => self.open(Source::File(path)),
            Action::NextPattern => self.turn_page(1),
            Action::PreviousPattern => self.turn_page(-1),
            Action::Use(tool) => self.use_tool(tool),
            Action::SelectAll => {
                self.viewport.selection = self.status.bounds;
                self.settings.tool = Tool::Select;
            }
            Action::Paste => self.egui.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::Try(index) => self.try_out(&SUGGESTIONS[index]),
            Action::Activity => self.settings.shows_activity = !self.settings.shows_activity,
            Action::NeighbourCounts => self.settings.shows_counts = !self.settings.shows_counts,
            Action::ChangeSettings(settings) => self.settings = settings,
            Action::DismissNotice(text) => self.notices.dismiss(&text),
            Action::DismissWelcome => self.settings.was_welcomed = true,

            Action::AskGeneration => self.dialogs.ask(Question::Generation),
            Action::AskCoordinate => self.dialogs.ask(Question::Coordinate),
            Action::AskStepSize => self.dialogs.ask(Question::StepSize),
            Action::EditNotes => self.dialogs.edit_notes(&self.status.notes),
            Action::PasteBox => self.dialogs.ask(Question::Pattern),
            Action::Ask(question) => self.dialogs.ask(question),
            Action::Open => self.dialogs.choose_file(FilePurpose::Open, &self.egui),
            Action::SaveAs => self.dialogs.choose_file(FilePurpose::SaveBoard, &self.egui),
            Action::ChooseFolder => self.dialogs.choose_file(FilePurpose::AddFolder, &self.egui),
            Action::ChooseFile(purpose) => self.dialogs.choose_file(purpose, &self.egui),
            Action::SavePicture => self.panels.picture.open(self.viewport.selection.is_some()),
            Action::WritePicture(path) => self.write_picture(path),

            Action::Show(tab) => {
                let is_showing = self.settings.tab == Some(tab) && self.mode != Mode::Learn;
                self.settings.tab = if is_showing { None } else { Some(tab) };
                self.leave_lessons();
            }
            Action::Explore => self.mode = Mode::Board,
            Action::Compare => {
                self.viewport.refit_if_far();
                self.mode = self.mode.toggled(Mode::Compare);
            }
            Action::Learn => self.mode = self.mode.toggled(Mode::Learn),
            Action::Help => self.panels.help.toggle(),
            Action::Settings => self.panels.settings.toggle(),
            Action::Quit => {
                self.is_quitting = true;
                if self.owes_output() {
                    self.notices
                        .tell("The window will close once the save is written. Esc stops that.");
                }
            }
            other => self.viewport.perform(&other),
        }
    }

    fn cancel_work(&mut self) {
        self.is_quitting = false;
        if let Some(busy) = &self.status.busy {
            busy.progress.cancel();
        }
    }

    /// Deals with one thing at each press, from the top down.
    fn put_away(&mut self) {
        if self.status.busy.is_some() {
            self.cancel_work();
        } else if self.viewport.in_hand.is_some() {
            self.viewport.in_hand = None;
        } else if self.panels.picture.is_open {
            self.panels.picture.is_open = false;
        } else if self.panels.help.is_open {
            self.panels.help.is_open = false;
        } else if self.panels.settings.is_open {
            self.panels.settings.is_open = false;
        } else {
            self.viewport.selection = None;
            self.settings.was_welcomed = true;
            self.notices.clear();
        }
    }

    fn use_tool(&mut self, tool: Tool) {
        self.settings.tool = tool;
        self.viewport.in_hand = None;
    }

    fn leave_lessons(&mut self) {
        if self.mode == Mode::Learn {
            self.mode = Mode::Board;
        }
    }

    fn write_picture(&mut self, path: PathBuf) {
        let palette = self.settings.styled(look::palette_of(&self.egui));
        let order = self
            .panels
            .picture
            .order(&path, &self.view_summary(), palette);
        self.send(Command::WritePicture(path, order));
    }

    fn open(&mut self, source: Source) {
        let plays = false;
        self.send(Command::Open { source, plays });
    }

    fn turn_page(&mut self, by: isize) {
        self.settings.tab = Some(Tab::Library);
        if let Some(source) = self.panels.library.turn_page(by) {
            self.open(source);
        }
    }

    fn add_folder(&mut self, path: &Path) {
        let path: PathBuf = std::path::absolute(path)
            .as_deref()
            .unwrap_or(path)
            .components()
            .collect();
        // One whose name is not UTF-8 is listed, but cannot be kept in the settings.
        if let Some(text) = path.to_str()
            && !self.settings.folders.iter().any(|kept| kept == text)
        {
            self.settings.folders.push(text.to_owned());
        }
        self.panels.library.choose(Some(path), &self.egui);
        self.settings.tab = Some(Tab::Library);
        self.leave_lessons();
    }

    fn try_out(&mut self, suggestion: &Suggestion) {
        match suggestion.source() {
            Ok(source) => self.send(Command::Open {
                source,
                plays: true,
            }),
            Err(error) => return self.hear_failure(None, &error),
        }
        self.speed = suggestion.speed;
        self.viewport.set_following(suggestion.follows);
        self.panels.help.is_open = false;
        self.settings.was_welcomed = true;
        if let Some(task) = suggestion.erasing_task {
            self.use_tool(Tool::Erase);
            self.notices.tell(task);
        }
    }
}
