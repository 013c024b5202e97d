//! The window: events become actions, and actions go to the document. It holds no Life logic.

pub mod action;
mod board_view;
pub mod dialogs;
mod files;
pub mod input;
mod inspector;
pub mod learn;
mod look;
mod overlays;
mod panels;
mod perform;
pub mod settings;
mod shell;
mod suggestions;

pub use shell::{Launch, open};

use crate::document::{Clip, Desk, Session, Speed, Start, Status, Store, Thumbnail, Wishes};
use crate::engine::{Board, Devices, Setup};
use crate::life::{Error, ErrorKind, Progress, Rect, Result, Rule};
use crate::render::{Camera, Picture, Scene};
use action::Action;
use board_view::BoardView;
use dialogs::Dialog;
use egui::{Context, Ui};
use learn::Learn;
use settings::{KeptView, Settings, SettingsFile};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Board,
    Compare,
    Learn,
}

/// A pattern that follows the pointer until it is dropped.
pub struct InHand {
    pub clip: Clip,
    /// The rule that it needs, where that is not Life.
    rule: Option<Rule>,
}

/// Looks whether its answer has come, and if so acts on it.
type Waiting = Box<dyn FnMut(&mut App) -> bool>;

pub struct App {
    context: Context,
    pub session: Session,
    store: Store,
    devices: Devices,
    pub status: Status,
    pub settings: Settings,
    settings_file: SettingsFile,
    pub mode: Mode,
    pub speed: Speed,
    pub camera: Camera,
    pub view: BoardView,
    pub selection: Option<Rect>,
    pub in_hand: Option<InHand>,
    pub learn: Learn,
    pub panels: panels::Panels,
    pub dialog: Option<Dialog>,
    pub notices: Vec<(String, Instant)>,
    actions: Vec<Action>,
    typed_ahead: Vec<egui::Event>,
    waiting: Vec<Waiting>,
    /// The boards to draw under this frame's panels.
    pub scenes: Vec<Scene>,
}

fn illustrate(board: &mut Board, area: Rect, side: u32) -> Result<Thumbnail> {
    let picture = Picture::within(area, side)?;
    Ok(Thumbnail {
        width: picture.width,
        shades: picture.shades(board, &Progress::default())?,
    })
}

impl App {
    pub fn new(context: &Context, start: Start, setup: Setup, store: Store) -> Self {
        look::install(context);
        let (settings_file, complaint) = SettingsFile::open(store.clone());
        let kept = if let Start::Resumed { save, .. } = &start {
            KeptView::from_json(&save.label.view)
        } else {
            KeptView::default()
        };
        let (devices, repainted) = (setup.devices.clone(), context.clone());
        let mut app = Self {
            context: context.clone(),
            // A plain request would be drawn twice.
            session: Session::start(start, setup, store.clone(), illustrate, move || {
                repainted.request_repaint_after(Duration::from_micros(1))
            }),
            store,
            devices,
            status: Status::default(),
            settings: settings_file.kept.clone(),
            settings_file,
            mode: Mode::Board,
            speed: Speed::default(),
            camera: Camera::default(),
            view: BoardView::default(),
            selection: None,
            in_hand: None,
            learn: Learn::default(),
            panels: panels::Panels::default(),
            dialog: None,
            notices: Vec::new(),
            actions: Vec::new(),
            typed_ahead: Vec::new(),
            waiting: Vec::new(),
            scenes: Vec::new(),
        };
        app.restore_view(&kept);
        complaint.into_iter().for_each(|error| app.tell(error));
        app
    }

    /// Lays out one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.scenes.clear();
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain_mut(|look| !look(self));
        self.waiting.append(&mut waiting);
        self.status = self.session.status();
        self.session
            .take_notices()
            .into_iter()
            .for_each(|notice| self.tell(notice));
        look::apply(&self.context, self.settings.theme);

        let keys = self.take_keys(ui);
        self.perform_actions();
        panels::show_bars(self, ui);
        if self.mode == Mode::Learn {
            self.learn.show(ui, &keys, &self.settings);
        } else {
            panels::show_side(self, ui);
            self.show_board(ui, &keys);
        }
        panels::show_floating(self, ui);
        self.show_dialog();
        if !self.actions.is_empty() || !self.typed_ahead.is_empty() {
            self.perform_actions();
            self.context.request_repaint();
        }
        self.send_wishes();
        if let Some(wait) = self.settings_file.keep_soon(&self.settings) {
            self.context.request_repaint_after(wait);
        }
        if self.status.busy.is_some() || self.status.playing || !self.status.is_ready {
            self.context
                .request_repaint_after(Duration::from_millis(200));
        }
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    fn perform_actions(&mut self) {
        std::mem::take(&mut self.actions)
            .into_iter()
            .for_each(|action| self.perform(action));
    }

    /// Whether every piece of work that was asked about has been answered.
    #[cfg(feature = "internals")]
    pub fn is_settled(&self) -> bool {
        self.waiting.is_empty() && self.actions.is_empty() && self.status.is_ready
    }

    fn tell(&mut self, notice: impl ToString) {
        const MOST_NOTICES: usize = 3;
        let notice = look::sentence(&notice.to_string());
        self.notices.retain(|shown| shown.0 != notice);
        self.notices.push((notice, Instant::now()));
        self.notices
            .drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    fn tell_error(&mut self, error: &Error) {
        if error.kind() != ErrorKind::Cancelled {
            self.tell(error);
        }
    }

    /// Has the document's thread do something, and goes on with its result or its error.
    fn ask_or_else<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        job: impl FnOnce(&mut Desk, &Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, Result<T>) + 'static,
    ) {
        let pending = self.session.ask(doing, job);
        self.wait_for(move || pending.take(), then);
    }

    /// As `ask_or_else`, where an error is only to be told.
    pub fn ask<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        job: impl FnOnce(&mut Desk, &Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.ask_or_else(doing, job, |app, answer| match answer {
            Ok(answer) => then(app, answer),
            Err(error) => app.tell_error(&error),
        });
    }

    fn wait_for<T>(
        &mut self,
        poll: impl Fn() -> Option<T> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let mut then = Some(then);
        self.waiting.push(Box::new(move |app| {
            let Some((answer, then)) = poll().and_then(|answer| Some((answer, then.take()?)))
            else {
                return false;
            };
            app.status = app.session.status();
            then(app, answer);
            true
        }));
    }

    fn kept_view(&self) -> serde_json::Value {
        let camera = Some(self.camera).filter(|_| !self.view.needs_fitting);
        serde_json::json!(KeptView {
            camera,
            speed: self.speed,
            playing: self.status.playing,
            follows: self.view.follows
        })
    }

    fn restore_view(&mut self, kept: &KeptView) {
        (self.camera, self.view.needs_fitting) = (
            kept.camera.unwrap_or_default().mended(),
            kept.camera.is_none(),
        );
        (self.speed, self.view.follows, self.selection) = (kept.speed, kept.follows, None);
    }

    fn send_wishes(&self) {
        let wishes = Wishes {
            speed: self.speed,
            limits_flashing: self.settings.limits_flashing,
            compares: self.mode == Mode::Compare,
            is_away: self.mode == Mode::Learn,
            view_to_keep: self.kept_view(),
            ..self.view_wishes()
        };
        self.session.wish(wishes);
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.settings_file.keep_now(&self.settings);
    }
}
