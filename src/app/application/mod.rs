//! Joins the parts of the window to each other and to the open board.
//!
//! Each frame takes the document's events, turns keys into actions, lays out the panels, carries
//! out the actions that they return, and tells the document what the next frame needs.

mod actions;
mod finds;
mod hunting;
mod links;
mod open_board;
mod opening;
mod quitting;
mod tabs;

use super::action::Action;
use super::background::repaint_waker;
use super::board_input::BoardKey;
use super::context::{Hand, PatternInHand, UiContext, ViewSummary, WindowMode};
use super::dialogs::Dialogs;
use super::first_minute::{FirstMinute, GLIDER_SPEED};
use super::keyboard::{Focus, Keyboard, slider_has_focus};
use super::learn::Learn;
use super::look;
use super::notices::{Notices, failure_text, unkept_search_text};
use super::panels::Panels;
use super::platform::Platform;
use super::question::{FilePurpose, Question};
use super::settings::{SavedView, Settings, SettingsFile, SidePage};
use super::soup_searches::SoupSearches;
use crate::document::{Command, Edit, Event, KeptTabs, SavesCommand, Source, Speed, Start};
use crate::engine::Setup;
use crate::host::{Duration, Instant, POLL_INTERVAL};
use crate::life::{Cause, Error};
use egui::{Context, Ui};
use open_board::OpenBoard;
use tabs::{BoardMaker, Tabs};

/// How often the speed is redrawn when nothing else asks for a frame.
const STATUS_FRAME: Duration = Duration::from_millis(200);

/// The window. Whatever belongs to one board is in its `OpenBoard`; the rest is shared.
pub struct App {
    /// The board on show.
    pub board: OpenBoard,
    pub tabs: Tabs,
    searches: SoupSearches,
    pub hand: Hand,
    pub mode: WindowMode,
    pub settings: Settings,
    settings_file: SettingsFile,
    pub platform: Platform,
    egui: Context,

    keyboard: Keyboard,
    pub panels: Panels,
    pub dialogs: Dialogs,
    pub notices: Notices,
    pub learn: Learn,
    first_minute: FirstMinute,

    /// The actions that have still to be carried out, in order.
    actions: Vec<Action>,
    /// The arrows and Spaces that no board has been given yet.
    board_keys: Vec<BoardKey>,
    /// A command is under way that will change the selection or the pattern in hand. Actions and
    /// board keys wait for its answer, since they may act on either.
    is_input_deferred: bool,
    /// The side panel has just been opened, and its first field is to take the focus.
    focuses_panel: bool,
    /// Quit has been asked for. The window stays until the files that it owes are written.
    is_quitting: bool,
    /// A link has reached its generation. A page takes this, and then drops the link from its
    /// address.
    pub has_opened_link: bool,
}

impl App {
    pub fn new(
        egui: &Context,
        start: Start,
        kept: KeptTabs,
        setup: Setup,
        mut settings_file: SettingsFile,
    ) -> Self {
        look::install(egui);
        let mut notices = Notices::default();
        if let Some(error) = settings_file.read_error.take() {
            notices.tell(&error.to_string());
        }
        let panels = Panels::new(&setup.budget);
        let searches = SoupSearches::new(&setup, settings_file.store(), egui);
        let maker = BoardMaker {
            setup,
            store: settings_file.store().clone(),
            waker: repaint_waker(egui),
        };
        let (tabs, board) = Tabs::start(start, kept, maker);
        Self {
            board,
            tabs,
            searches,
            hand: Hand::default(),
            mode: WindowMode::Board,
            settings: settings_file.settings(),
            settings_file,
            platform: Platform::default(),
            egui: egui.clone(),
            keyboard: Keyboard::default(),
            panels,
            dialogs: Dialogs::default(),
            notices,
            learn: Learn::default(),
            first_minute: FirstMinute::default(),
            actions: Vec::new(),
            board_keys: Vec::new(),
            is_input_deferred: false,
            focuses_panel: false,
            is_quitting: false,
            has_opened_link: false,
        }
    }

    /// From now on it shows only the board and Play, and the board cannot be edited.
    #[cfg(any(target_family = "wasm", feature = "internals"))]
    pub fn embed(&mut self) {
        self.platform.is_embedded = true;
        self.settings.tool = super::board_input::gesture::Tool::Pan;
    }

    /// Queues an action for the next frame.
    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Whether everything that was asked for has been done and is on show.
    #[cfg(feature = "internals")]
    pub fn is_settled(&self) -> bool {
        self.actions.is_empty()
            && !self.tabs.is_closing()
            && self.searches.is_settled()
            && self.board.is_answered()
            && self.board.status.busy.is_none()
            && !self.board.viewport.is_in_flight()
    }

    /// Saves all that is unsaved. Gives the notices that there is no frame left to show.
    pub fn close(&mut self) -> Vec<String> {
        self.board.end_demo(&mut self.settings.tool);
        self.settings_file.save_now(&self.settings);
        let mut last_events = self.board.session.close();
        last_events.extend(self.tabs.close_all());
        let mut notices = Vec::from_iter(last_events.into_iter().filter_map(last_words_of));
        notices.extend(self.searches.end_all().iter().map(unkept_search_text));
        self.tabs.devices().driver_users().wait();
        notices
    }

    /// Starts to save all that is unsaved, and lets the board rest until the next frame. It is for
    /// a page, which may be closed unseen, and cannot wait.
    #[cfg(target_family = "wasm")]
    pub fn put_aside(&mut self) {
        self.settings_file.save_in_background(&self.settings);
        self.searches.save_in_background();
        self.tabs.hide(&mut self.board);
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn store(&self) -> &crate::document::Store {
        self.settings_file.store()
    }

    /// Why a document's thread has ended, if one has.
    pub fn failure(&mut self) -> Option<Error> {
        let mut boards = self.tabs.hidden_boards().chain([&mut self.board]);
        boards.find_map(|board| board.session.failure())
    }

    pub fn note_device_lost(&mut self) {
        self.board.note_device_lost();
        self.tabs.note_device_lost();
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        self.poll_other_tabs();
        if self.is_quitting {
            self.show_tab_with_question();
        }
        self.poll_document();
        for failure in self.searches.poll() {
            self.notices.tell(&unkept_search_text(&failure));
        }
        let has_drawn_glider = self.first_minute.watch(&self.settings, &self.board.status);
        if has_drawn_glider && self.board.speed() == Speed::default() {
            self.board.set_speed(GLIDER_SPEED);
        }
        self.notices.expire(Instant::now());
        look::set_theme(&self.egui, self.settings.theme);
        look::fit_to_window(&self.egui, self.platform.is_touched);
        // Keys come first, so that the panels already show what they did.
        let board_keys = self.take_keys(ui);
        self.lay_out(ui, &board_keys);
        self.end_frame();
    }

    fn poll_other_tabs(&mut self) {
        let hidden = self.tabs.hidden_boards();
        for event in Vec::from_iter(hidden.flat_map(OpenBoard::poll_while_hidden)) {
            self.handle_event(event);
        }
        for text in self
            .tabs
            .poll_closing()
            .into_iter()
            .filter_map(last_words_of)
        {
            self.is_quitting = false;
            self.notices.tell(&text);
        }
    }

    fn poll_document(&mut self) {
        let board_id_before = self.board.status.version.board;
        let events = self.board.poll();
        self.board.end_demo_if_replaced(&mut self.settings.tool);
        let is_refusal =
            |event: &Event| matches!(event, Event::Failed { command, .. } if command.opens_board());
        self.board.has_refusal |= events.iter().any(is_refusal);
        for event in events {
            self.handle_event(event);
        }
        // This comes after the events, since loading a save may switch following on.
        let is_new_board = self.board.status.version.board != board_id_before;
        if is_new_board && self.board.viewport.follows() {
            self.send(Command::FindCourse(None));
        }
        self.is_input_deferred &= !self.board.is_answered();
        if !self.board.is_answered() {
            return;
        }
        let awaited_link = std::mem::take(&mut self.board.awaits_link);
        if std::mem::take(&mut self.board.has_refusal) {
            self.close_tab_if_unused();
        } else {
            self.has_opened_link |= awaited_link;
            self.point_out_find();
        }
    }

    /// Carries out the keys that stand for actions, and gives the keys that are for a board.
    fn take_keys(&mut self, ui: &Ui) -> Vec<BoardKey> {
        let focus = self.focus();
        let pressed = self
            .keyboard
            .take(ui, focus, &self.settings.keys, &mut self.actions);
        self.board_keys.extend(pressed);
        self.perform_actions();
        if self.is_input_deferred {
            return Vec::new();
        }
        std::mem::take(&mut self.board_keys)
    }

    /// Shows the panels, the board or a lesson, and the dialogs, and queues their actions.
    fn lay_out(&mut self, ui: &mut Ui, board_keys: &[BoardKey]) {
        let context = UiContext {
            settings: &self.settings,
            platform: self.platform,
            mode: self.mode,
            hand: &self.hand,
            focuses_panel: std::mem::take(&mut self.focuses_panel),
            notices: self.notices.texts(),
            first_step: self.first_minute.step(&self.settings, &self.board.status),
            tabs: self.tabs.headings(&self.board),
            can_reopen_tab: self.tabs.can_reopen(),
            searches: &self.searches,
            tab: self.board.id,
            status: &self.board.status,
            is_answered: self.board.is_answered(),
            is_held_up: self.board.is_held_up(),
            speed: self.board.speed(),
            step_size: self.board.step_size,
            time: self.board.time_axis(),
            rules_tried: &self.board.rules_tried,
            view: self.view_summary(),
            findings: &self.board.findings,
        };
        let mut actions = Vec::new();
        self.panels.show_around(ui, &context, &mut actions);
        let viewport = &mut self.board.viewport;
        if self.mode == WindowMode::Learn {
            viewport.hide();
            self.learn.show(ui, board_keys, &context);
        } else {
            viewport.show(ui, board_keys, &context, &mut actions);
        }
        // The pointer may have moved the view or changed the selection.
        let context = UiContext {
            view: self.view_summary(),
            ..context
        };
        self.panels.show_over(ui, &context, &mut actions);
        self.dialogs.show(ui, &context, &mut actions);
        self.actions.append(&mut actions);
    }

    fn view_summary(&self) -> ViewSummary {
        self.board.viewport.summary(
            &self.board.status,
            &self.settings,
            self.mode,
            self.egui.pixels_per_point(),
        )
    }

    fn focus(&mut self) -> Focus {
        if self.focuses_panel
            || self.dialogs.has_field_to_come()
            || self.panels.finder.has_field_to_come()
        {
            return Focus::FieldToCome;
        }
        if self.dialogs.is_open() || self.panels.takes_all_keys() {
            return Focus::Dialog;
        }
        let board_input = match self.mode {
            WindowMode::Learn => self.learn.focused_input(),
            WindowMode::Board | WindowMode::Compare => self.board.viewport.focused_input(),
        };
        if let Some(input) = board_input {
            return Focus::Board {
                has_cursor: input.cursor.is_some(),
            };
        }
        if slider_has_focus(&self.egui) {
            Focus::Slider
        } else if self.egui.memory(|memory| memory.focused().is_none()) {
            Focus::Nowhere
        } else {
            Focus::Elsewhere
        }
    }

    fn end_frame(&mut self) {
        if !self.actions.is_empty() || self.keyboard.has_typed_ahead() {
            // Deferred actions change nothing yet, and the document's answer will ask for a frame.
            if !self.is_input_deferred {
                self.egui.request_repaint();
            }
            self.perform_actions();
        }
        let pixels_per_point = self.egui.pixels_per_point();
        let frame_cost = self.platform.frame_cost;
        self.board.request_view(
            &self.settings,
            self.mode,
            &self.hand,
            pixels_per_point,
            frame_cost,
        );
        if self.tabs.is_closing() {
            self.egui.request_repaint_after(POLL_INTERVAL);
        }
        if self.is_quitting {
            self.finish_quitting();
        }
        if let Some(wait) = self.settings_file.save_soon(&self.settings, Instant::now()) {
            self.egui.request_repaint_after(wait);
        }
        let status = &self.board.status;
        if status.playing || !status.is_ready {
            self.egui.request_repaint_after(STATUS_FRAME);
        } else if status.busy.is_some() {
            // A little later than a jump's next picture, which then brings the only frame.
            let wait = frame_cost.progress_interval().mul_f32(1.2);
            self.egui.request_repaint_after(wait);
        }
    }

    /// There a page leaves too little of the board to drop a pattern on, or to see a find.
    fn make_room_on_phone(&mut self) {
        if look::is_compact(&self.egui) {
            self.settings.page = None;
        }
    }

    /// Hands one of the document's events to the parts that it concerns.
    fn handle_event(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.notices.tell(&text),
            Event::Failed { command, error } => self.report_failure(Some(&command), &error),
            Event::Stopped(error) | Event::Recovered(error) => self.report_failure(None, &error),
            Event::Opened => {
                self.panels.library.entered = None;
                self.board.viewport.show_new_board();
                self.dialogs.note_pattern_read(&mut self.actions);
                self.leave_lessons();
            }
            Event::Loaded { view } => self.board.restore(&SavedView::from_json(&view)),
            Event::ClipRead { clip, rule } => {
                self.hand.pattern = Some(PatternInHand { clip, rule });
                self.make_room_on_phone();
                self.dialogs.note_pattern_read(&mut self.actions);
            }
            Event::Selected(area) => self.board.viewport.selection = Some(area),
            Event::CourseFound(course) => self.board.viewport.follow_ship(course),
            Event::UnsettledAt(cell) => self.board.viewport.fly_to(cell),
            Event::CodeCopied(code) => {
                self.notices.tell(&format!("On the clipboard: {code}"));
                self.egui.copy_text(code);
            }
            Event::LinkCopied(link) => {
                self.egui.copy_text(link);
                self.notices
                    .tell("A link to this board is on the clipboard.");
            }
            Event::ViewGiven(area) => self.board.viewport.start_on(area),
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
            Event::NeedsFile => {
                self.is_quitting = false;
                self.choose_file(FilePurpose::SaveBoard);
            }
            Event::WouldWriteOver { path, why } => {
                self.is_quitting = false;
                self.dialogs.ask(Question::WriteOver { path, why });
            }
            Event::SavesListed(listing) => self.panels.saves.set_listing(&self.egui, listing),
            Event::Identified { area, finding } => {
                self.board.findings.identity = Some(finding);
                self.board.findings.identified_area = area;
            }
            Event::Counted(finding) => self.board.findings.census = Some(finding),
        }
    }

    /// Tells the user what failed, and takes back what the window did in expectation of success.
    fn report_failure(&mut self, command: Option<&Command>, error: &Error) {
        if command.is_some_and(|command| command.output().is_some()) {
            // The window stays, so that the user sees this and can save elsewhere.
            self.is_quitting = false;
        }
        if let Some(Command::Edit(Edit::Transform(area, _) | Edit::Move(area, _))) = command {
            self.board.viewport.selection = Some(*area);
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
        let page = match refused {
            Command::Saves(SavesCommand::Name { renamed: None, .. }) => SidePage::Saves,
            Command::Open { source, .. }
                if self.panels.library.entered.take().as_ref() == Some(source) =>
            {
                SidePage::Library
            }
            _ => return,
        };
        if self.settings.page == Some(page) {
            self.actions.push(Action::Show(page));
        }
    }
}

/// What the user must still be told of an event whose board has gone.
fn last_words_of(event: Event) -> Option<String> {
    match event {
        Event::Notice(text) => Some(text),
        Event::Failed { command, error } => failure_text(Some(&command), &error),
        Event::NeedsFile | Event::WouldWriteOver { .. } => {
            Some("The board was not saved to a file. It is kept under Saves.".to_owned())
        }
        _ => None,
    }
}
