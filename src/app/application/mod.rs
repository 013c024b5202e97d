//! Joins the parts of the window to each other and to the document.

mod actions;

use super::action::Action;
use super::board_input::BoardKey;
use super::context::{UiContext, ViewSummary, WindowMode};
use super::dialogs::Dialogs;
use super::keyboard::{Focus, Keys, slider_has_focus};
use super::learn::Learn;
use super::look;
use super::notices::{Notices, failure_text};
use super::panels::Panels;
use super::platform::Platform;
use super::question::Question;
use super::settings::{KeptView, Settings, SettingsFile, Tab};
use super::suggestions::Demo;
use super::viewport::Viewport;
use crate::document::{
    Command, Edit, Event, SavesCommand, Session, Source, Speed, Start, Status, ViewRequest,
};
use crate::engine::{Setup, View};
use crate::host::{Duration, Instant};
use crate::life::{Cause, Error};
use egui::{Context, Ui, ViewportCommand};
use std::num::NonZeroU64;
use std::sync::Arc;
use std::task::Wake;

/// How often a progress bar and the speed are redrawn when nothing else asks for a frame.
const BUSY_FRAME: Duration = Duration::from_millis(200);

pub struct App {
    egui: Context,
    pub session: Session,
    pub status: Status,
    pub settings: Settings,
    settings_file: SettingsFile,
    pub platform: Platform,
    pub mode: WindowMode,
    users_speed: Speed,
    step_size: u64,
    demo: Option<Demo>,
    /// As in `UiContext`.
    focuses_panel: bool,
    /// A command is under way that will change the selection or the pattern in hand. Actions and keys wait for it.
    awaits_what_is_held: bool,
    /// Quit has been asked for. The window stays until the files that it owes are written.
    is_quitting: bool,
    /// To be carried out in this frame.
    actions: Vec<Action>,
    board_keys: Vec<BoardKey>,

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
    pub fn new(
        egui: &Context,
        start: Start,
        setup: Setup,
        mut settings_file: SettingsFile,
    ) -> Self {
        look::install(egui);
        let store = settings_file.store().clone();
        let mut notices = Notices::default();
        if let Some(error) = settings_file.complaint.take() {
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
            mode: WindowMode::Board,
            users_speed: kept.speed,
            step_size: kept.step_size(),
            demo: None,
            focuses_panel: false,
            awaits_what_is_held: false,
            is_quitting: false,
            actions: Vec::new(),
            board_keys: Vec::new(),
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
        self.end_demo();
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
        let is_new_board = status.version.board != self.status.version.board;
        self.status = status;
        self.follow_demo();
        for event in events {
            self.hear(event);
        }
        if is_new_board && self.viewport.follows() {
            self.send(Command::FindCourse(None));
        }
        self.awaits_what_is_held &= !self.session.is_answered_by(&self.status);
        self.notices.expire(Instant::now());
        look::set_theme(&self.egui, self.settings.theme);

        // Keys come first, so that the panels already show what they did.
        let focus = self.focus();
        let pressed = self.keys.take(ui, focus, &mut self.actions);
        self.board_keys.extend(pressed);
        self.perform_actions();
        let board_keys = if self.awaits_what_is_held {
            Vec::new()
        } else {
            std::mem::take(&mut self.board_keys)
        };

        let context = UiContext {
            status: &self.status,
            is_answered: self.session.is_answered_by(&self.status),
            is_held_up: self.session.is_held_up_by_trip(&self.status),
            settings: &self.settings,
            platform: self.platform,
            mode: self.mode,
            speed: self.speed(),
            step_size: self.step_size,
            focuses_panel: std::mem::take(&mut self.focuses_panel),
            view: self.view_summary(),
            notices: self.notices.texts(),
        };
        let mut actions = Vec::new();
        self.panels.show_around(ui, &context, &mut actions);
        if self.mode == WindowMode::Learn {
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

    pub fn speed(&self) -> Speed {
        let of_demo = self.demo.as_ref().and_then(|demo| demo.speed);
        of_demo.unwrap_or(self.users_speed)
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
        if self.focuses_panel || self.dialogs.has_field_to_come() {
            return Focus::FieldToCome;
        }
        if self.dialogs.is_open() {
            return Focus::Dialog;
        }
        let board = match self.mode {
            WindowMode::Learn => self.learn.focused_input(),
            WindowMode::Board | WindowMode::Compare => self.viewport.focused_input(),
        };
        if let Some(board) = board {
            return Focus::Board {
                has_cursor: board.cursor.is_some(),
            };
        }
        if slider_has_focus(&self.egui) {
            Focus::Slider
        } else {
            Focus::Elsewhere
        }
    }

    fn end_frame(&mut self) {
        if !self.actions.is_empty() || self.keys.has_typed_ahead() {
            // Actions that are held back change nothing, and the answer that they wait for brings a frame.
            if !self.awaits_what_is_held {
                self.egui.request_repaint();
            }
            self.perform_actions();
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
            speed: self.users_speed,
            step_size: NonZeroU64::new(self.step_size),
            playing: self.status.playing,
            follows: self.viewport.follows(),
        };
        let view = self.view_summary();
        ViewRequest {
            speed: self.speed(),
            limits_flashing: self.settings.limits_flashing,
            step_size: self.step_size,
            // With a margin, for the neighbours of the outermost cells.
            close_up: view.shows_counts.then(|| view.visible.grown(3)),
            wants_overview: view.wants_minimap,
            compares: self.mode == WindowMode::Compare,
            is_away: self.mode == WindowMode::Learn,
            view_to_keep: serde_json::json!(kept),
            ..self.viewport.request(
                &self.status,
                &self.settings,
                self.mode,
                self.egui.pixels_per_point(),
            )
        }
    }
}

impl App {
    /// Hands an event to the parts that it concerns.
    pub(super) fn hear(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.notices.tell(&text),
            Event::Failed { command, error } => self.hear_failure(Some(&command), &error),
            Event::Stopped(error) | Event::Recovered(error) => self.hear_failure(None, &error),
            Event::Opened => {
                self.panels.library.entered = None;
                self.viewport.show_new_board();
                self.dialogs.note_pattern_read(&mut self.actions);
                self.leave_lessons();
            }
            Event::Loaded { view } => {
                let kept = KeptView::from_json(&view);
                self.viewport.restore(&kept);
                self.users_speed = kept.speed;
                self.step_size = kept.step_size();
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

    pub(super) fn hear_failure(&mut self, command: Option<&Command>, error: &Error) {
        if command.is_some_and(|command| command.output().is_some()) {
            // The window stays, so that the user sees this and can save elsewhere.
            self.is_quitting = false;
        }
        if let Some(Command::Edit(Edit::Transform(area, _) | Edit::Move(area, _))) = command {
            self.viewport.selection = Some(*area);
        }
        if let (Some(command), Cause::InDoubt { why, readings }) = (command, error.cause()) {
            let why = error.reworded(why).to_string();
            return self.dialogs.offer_readings(command, &why, readings);
        }
        let Some(text) = failure_text(command, error) else {
            return;
        };
        let is_about_paste = command
            .and_then(Command::source)
            .is_some_and(Source::is_pasted);
        if is_about_paste && self.dialogs.is_waiting() {
            self.dialogs.note_text_refused(text);
        } else {
            self.notices.tell(&text);
        }
        if let Some(command) = command {
            self.return_to_field(command);
        }
    }

    /// Puts the cursor back in the field whose Enter has been refused, if that is still in sight.
    fn return_to_field(&mut self, refused: &Command) {
        let tab = match refused {
            Command::Saves(SavesCommand::Name { renamed: None, .. }) => Tab::Saves,
            Command::Open { source, .. }
                if self.panels.library.entered.take().as_ref() == Some(source) =>
            {
                Tab::Library
            }
            _ => return,
        };
        if self.settings.tab == Some(tab) {
            self.actions.push(Action::Show(tab));
        }
    }
}
