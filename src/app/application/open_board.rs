//! One open board: its document, and all that the window keeps for that board alone.

use crate::app::action::LocatedFind;
use crate::app::board_input::gesture::Tool;
use crate::app::context::{Findings, Hand, TabHeading, WindowMode};
use crate::app::first_minute;
use crate::app::rules_tried::RulesTried;
use crate::app::settings::{SavedView, Settings};
use crate::app::suggestions::Suggestion;
use crate::app::time_axis::{TimeAxis, TimeView};
use crate::app::viewport::Viewport;
use crate::document::{
    Command, Event, FrameCost, Session, Speed, Start, Status, Store, TabId, ViewRequest,
};
use crate::engine::{Setup, SparePromise, View};
use crate::life::Error;
use crate::timeline::Version;
use std::num::NonZeroU64;
use std::task::Waker;

pub struct OpenBoard {
    pub id: TabId,
    /// The tab that was on show when this one was made for a pattern.
    pub opener: Option<TabId>,
    /// A pattern has been refused. The tab may go, once the commands behind that one are answered.
    pub has_refusal: bool,
    /// It is opening a link.
    pub awaits_link: bool,
    /// The tab was made for a soup of the search.
    pub shows_find: bool,
    /// What to point out, once that soup is up.
    pub awaited_find: Option<LocatedFind>,
    /// What its tab says until the board is up.
    pub first_heading: TabHeading,
    pub session: Session,
    /// The events that came while it was hidden, and that only make sense with the board in sight.
    waiting_events: Vec<Event>,
    /// The document's status at the start of this frame.
    pub status: Status,
    pub viewport: Viewport,
    pub findings: Findings,
    pub step_size: u64,
    pub time_view: TimeView,
    pub rules_tried: RulesTried,
    /// The speed to return to when a demo ends.
    users_speed: Speed,
    demo: Option<Demo>,
}

/// A suggestion that is being tried. What it has set is undone when another pattern is opened.
struct Demo {
    /// None once the user has set a speed.
    speed: Option<Speed>,
    /// The tool that the eraser took the place of.
    users_tool: Option<Tool>,
    follows: bool,
    /// None until the suggestion's pattern has opened.
    opened_as: Option<Version>,
}

impl OpenBoard {
    /// Starts the document's thread, which wakes `waker` whenever there is something new to show.
    pub fn start(id: TabId, start: Start, setup: Setup, store: Store, waker: Waker) -> Self {
        let saved = match &start {
            Start::Resumed { save, .. } => SavedView::from_json(&save.label.view),
            Start::Fresh { .. } | Start::Kept { .. } | Start::Blank(_) => SavedView::default(),
        };
        let mut viewport = Viewport::default();
        viewport.restore(&saved);
        if matches!(start, Start::Fresh { is_kept: true, .. }) {
            viewport.start_close();
        }
        Self {
            id,
            opener: None,
            has_refusal: false,
            awaits_link: false,
            shows_find: false,
            awaited_find: None,
            first_heading: TabHeading::of_blank(id),
            session: Session::start(start, setup, store, waker),
            waiting_events: Vec::new(),
            status: Status::default(),
            viewport,
            findings: Findings::default(),
            step_size: saved.step_size(),
            time_view: saved.time,
            rules_tried: RulesTried::default(),
            users_speed: saved.speed,
            demo: None,
        }
    }

    /// Puts back the view that was saved with a board.
    pub fn restore(&mut self, saved: &SavedView) {
        self.viewport.restore(saved);
        self.users_speed = saved.speed;
        self.step_size = saved.step_size();
        self.time_view = saved.time;
    }

    pub fn send(&mut self, command: Command) {
        self.viewport.anticipate(&command);
        self.session.send(command);
    }

    /// Takes the document's latest status, and gives its events since the last call.
    pub fn poll(&mut self) -> Vec<Event> {
        let (status, events) = self.session.poll();
        self.viewport.notice_change(&self.status, &status);
        if self.status.is_ready && status.version.board != self.status.version.board {
            self.time_view.zoom = None;
        }
        self.status = status;
        if self.is_answered() {
            self.rules_tried.note(self.status.rule);
        }
        self.waiting_events.extend(events);
        std::mem::take(&mut self.waiting_events)
    }

    /// As `poll`, but gives only the events that concern the whole window. The rest wait.
    pub fn poll_while_hidden(&mut self) -> Vec<Event> {
        let is_for_window = |event: &Event| match event {
            Event::Failed { command, .. } => command.output().is_some(),
            Event::Written(_)
            | Event::ClipRead { .. }
            | Event::Copied(_)
            | Event::CodeCopied(_)
            | Event::LinkCopied(_)
            | Event::Exported(_) => true,
            _ => false,
        };
        let (for_window, rest) = self.poll().into_iter().partition(is_for_window);
        self.waiting_events = rest;
        for_window
    }

    /// Whether a save that was asked for needs an answer, which waits for the board to be shown.
    pub fn has_question_waiting(&self) -> bool {
        let is_question = |event: &Event| {
            matches!(
                event,
                Event::NeedsFile | Event::WouldWriteOver { .. } | Event::NameTaken { .. }
            )
        };
        self.waiting_events.iter().any(is_question)
    }

    pub fn hide(&mut self, promise: SparePromise) {
        self.status.view = View::Empty;
        self.viewport.hide();
        self.session.hide(promise);
    }

    pub fn heading(&self) -> TabHeading {
        if self.status.is_ready {
            TabHeading::of_board(self.id, &self.status)
        } else {
            self.first_heading.clone()
        }
    }

    pub fn may_hold_work(&self) -> bool {
        self.session.may_hold_work(&self.status)
    }

    /// Why it is not being kept under Saves, if that would lose changes that are in no file.
    pub fn why_unkept(&self) -> Option<&Error> {
        let failure = self.status.autosave_failure.as_ref();
        failure.filter(|_| self.status.has_unsaved_changes)
    }

    /// Whether the status shows the result of every command that has been sent.
    pub fn is_answered(&self) -> bool {
        self.session.is_answered_by(&self.status)
    }

    /// Whether a command is waiting for a jump to end.
    pub fn is_held_up(&self) -> bool {
        self.session.is_held_up_by_jump(&self.status)
    }

    /// Whether a file that the user asked for has still to be written.
    pub fn owes_output(&self) -> bool {
        self.session.owes_output(&self.status) || self.has_question_waiting()
    }

    /// Drops the board's textures, and tells the document, which does not notice a loss while it
    /// is paused.
    pub fn note_device_lost(&mut self) {
        self.status.view = View::Empty;
        self.viewport.hide();
        self.session.send(Command::CheckDevice);
    }

    pub fn speed(&self) -> Speed {
        let demo_speed = self.demo.as_ref().and_then(|demo| demo.speed);
        demo_speed.unwrap_or(self.users_speed)
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.users_speed = speed;
        if let Some(demo) = &mut self.demo {
            demo.speed = None;
        }
    }

    pub fn time_axis(&self) -> TimeAxis {
        TimeAxis::of(&self.status, self.time_view)
    }

    /// About the present generation, or the nearer end if that is out of sight.
    pub fn zoom_time(&mut self, factor: f64) {
        let axis = self.time_axis();
        let share = axis.share_of(self.status.generation).clamp(0.0, 1.0);
        self.time_view = axis.zoomed(factor, share);
    }

    pub fn toggle_following(&mut self) {
        let follows = !self.viewport.follows();
        self.viewport.set_following(follows);
        if follows {
            self.send(Command::FindCourse(self.viewport.selection));
        }
    }

    /// Takes on a suggestion's speed, view and tool.
    pub fn begin_demo(&mut self, suggestion: &Suggestion, tool: &mut Tool) {
        self.end_demo(tool);
        let mut users_tool = None;
        if suggestion.erasing_task.is_some() {
            users_tool = Some(*tool);
            *tool = Tool::Erase;
        }
        self.demo = Some(Demo {
            speed: Some(suggestion.speed),
            users_tool,
            follows: suggestion.follows,
            opened_as: None,
        });
        self.viewport.set_following(suggestion.follows);
    }

    /// Ends the demo once another pattern has replaced the suggestion's.
    pub fn end_demo_if_replaced(&mut self, tool: &mut Tool) {
        let is_answered = self.is_answered();
        let Some(demo) = &mut self.demo else { return };
        match demo.opened_as {
            Some(version) if version.board != self.status.version.board => self.end_demo(tool),
            None if is_answered => demo.opened_as = Some(self.status.version),
            Some(_) | None => {}
        }
    }

    pub fn end_demo(&mut self, tool: &mut Tool) {
        let Some(demo) = self.demo.take() else { return };
        if demo.follows {
            self.viewport.set_following(false);
        }
        if let Some(users_tool) = demo.users_tool
            && *tool == Tool::Erase
        {
            *tool = users_tool;
        }
    }

    /// Tells the document what the next frame needs, and which view to save with the board.
    pub fn request_view(
        &mut self,
        settings: &Settings,
        mode: WindowMode,
        hand: &Hand,
        pixels_per_point: f32,
        frame_cost: FrameCost,
    ) {
        let viewport = &self.viewport;
        let to_save = SavedView {
            camera: viewport.settled_camera(),
            speed: self.users_speed,
            step_size: NonZeroU64::new(self.step_size),
            playing: self.status.playing,
            follows: viewport.follows(),
            time: self.time_view,
        };
        let view = viewport.summary(&self.status, settings, mode, pixels_per_point);
        let request = ViewRequest {
            speed: self.speed(),
            limits_flashing: settings.limits_flashing,
            frame_cost,
            step_size: self.step_size,
            // With a margin, for the neighbours of the outermost cells.
            close_up: view
                .shows_counts
                .then(|| view.visible.grown(3))
                .or_else(|| first_minute::area_to_watch(settings, &self.status)),
            wants_overview: view.wants_minimap,
            compares: mode == WindowMode::Compare,
            is_away: mode == WindowMode::Learn,
            view_to_keep: serde_json::json!(to_save),
            ..viewport.request(&self.status, settings, mode, hand, pixels_per_point)
        };
        self.session.request_view(request);
    }
}
