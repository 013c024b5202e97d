//! The document's loop, as a state machine. Each `tick` does one piece of work, publishes what is
//! due, autosaves if it is time, and says when it next has something to do. It has no thread and no
//! clock of its own; it reads the real clock only to learn what its work costs.

use super::exchange::notices_of;
use super::mailbox::Mailbox;
use super::playback::Playback;
use super::publisher::{Activity, Publisher, Refresh};
use super::question::Question;
use super::start::Start;
use super::travelling::Travelling;
use super::workspace::{FollowUp, Workspace};
use crate::document::history::{Document, Trip, UndoRole};
use crate::document::protocol::{Busy, Command, Event, OnQuit, ViewRequest};
use crate::document::storage::{Save, Store};
use crate::engine::{EngineKind, Setup};
use crate::host::{Instant, POLL_INTERVAL, Threading};
use crate::life::{Error, Pattern, Progress, Result};
use crate::timeline::Recipe;
use std::collections::VecDeque;
use std::path::Path;

/// A command is tried again this often after a failed GPU or a full budget has been dealt with.
const MOST_RETRIES: u32 = 12;

pub struct Worker {
    workspace: Workspace,
    publisher: Publisher,
    threading: Threading,
    request: ViewRequest,
    queue: VecDeque<Command>,
    commands_done: u64,
    /// The commands up to this count were waiting when a trip was stopped short of its target.
    meant_for_other_board: u64,
    /// How often the command at the front of the queue has failed.
    retries: u32,
    travelling: Option<Travelling>,
    question: Option<Question>,
    playback: Playback,
    /// The length of beat that the engine has compiled its kernels for.
    prepared_for: Option<u64>,
    /// The board is spoilt and could not be rebuilt. The next command tries again.
    has_given_up: bool,
}

impl Worker {
    pub fn new(
        start: Start,
        setup: &Setup,
        store: Store,
        mailbox: Mailbox,
        threading: Threading,
        now: Instant,
    ) -> Result<Self> {
        let mut publisher = Publisher::new(mailbox, now);
        let busy = Busy::new("Setting up the board", now);
        publisher.set_busy(Some(&busy));
        let document = match &start {
            Start::Fresh { recipe, .. } => Document::new(recipe.clone(), setup, &busy.progress)?,
            Start::Resumed { .. } => empty_document(setup)?,
        };
        let mut worker = Self {
            workspace: Workspace::new(document, store, threading),
            publisher,
            threading,
            request: ViewRequest::default(),
            queue: VecDeque::new(),
            commands_done: 0,
            meant_for_other_board: 0,
            retries: 0,
            travelling: None,
            question: None,
            playback: Playback::default(),
            prepared_for: None,
            has_given_up: false,
        };
        worker.begin(start, busy);
        Ok(worker)
    }

    fn begin(&mut self, start: Start, busy: Busy) {
        match start {
            Start::Fresh {
                recipe,
                plays,
                is_kept,
            } => {
                for notice in notices_of(&recipe.origin) {
                    self.workspace.announce(notice);
                }
                self.workspace.set_playing(plays);
                if is_kept {
                    self.workspace.keep_as_it_is();
                }
            }
            Start::Resumed { save, path, plays } => {
                match self.resume(*save, &path, &busy.progress) {
                    Ok(trip) => {
                        self.workspace.set_playing(plays);
                        self.begin_travelling(trip.without_way_back(), busy, None);
                    }
                    Err(error) => self.workspace.announce(Event::Notice(format!(
                        "The last board did not come back ({error}). It is still under Saves."
                    ))),
                }
            }
        }
    }

    /// The board comes back on the engine that it had, unless the command line names one or that
    /// engine can no longer hold it.
    fn resume(&mut self, save: Save, path: &Path, progress: &Progress) -> Result<Trip> {
        let workspace = &mut self.workspace;
        let is_engine_named = workspace.document().setup().engine != EngineKind::Auto;
        if !is_engine_named && save.label.engine != EngineKind::Auto {
            workspace.document().timeline().prefer(save.label.engine);
            match workspace.resume(save.clone(), path, UndoRole::None, progress) {
                Ok(trip) => return Ok(trip),
                Err(error) => log::info!("not resuming on {}: {error}", save.label.engine),
            }
            workspace.document().timeline().prefer(EngineKind::Auto);
        }
        workspace.resume(save, path, UndoRole::None, progress)
    }

    pub fn submit(&mut self, command: Command) {
        self.queue.push_back(command);
        self.has_given_up = false;
    }

    pub fn set_view(&mut self, request: ViewRequest, now: Instant) {
        if request.speed != self.request.speed || request.step_size != self.request.step_size {
            self.playback = Playback::default();
        }
        self.publisher.note_request(&self.request, &request, now);
        self.workspace.comparison().set_wanted(request.compares);
        self.workspace.keep_view(&request.view_to_keep);
        self.request = request;
    }

    /// Gives the time of the next tick; none if only a command or a new view can bring more work.
    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        self.work(now);
        if let Some(question) = self.question.take_if(|question| question.is_answered()) {
            self.workspace.announce(question.answer());
        }
        let busy = match (&self.travelling, &self.question) {
            (Some(travelling), _) => Some(&travelling.busy),
            (None, question) => question.as_ref().map(|question| &question.busy),
        };
        self.publisher.set_busy(busy);

        // Part of the way through a replay, the board is not a state that anybody asked for.
        let next_save = if self.is_replaying() {
            None
        } else {
            self.workspace.autosave(now)
        };
        let next_look = self.publish(now);
        let next_poll = self.question.is_some().then(|| now + POLL_INTERVAL);
        [self.next_work(now), next_save, next_look, next_poll]
            .into_iter()
            .flatten()
            .min()
    }

    /// Finishes the commands that must not be lost, drops the others, and writes the last autosave.
    /// Whatever goes wrong is left in the mailbox.
    pub fn close(mut self, now: Instant) {
        if let Some(question) = self.question.take() {
            question.withdraw();
        }
        self.workspace.comparison().set_wanted(false);
        // What is to be written must be the board that the commands before it lead to.
        let last_output = self
            .queue
            .iter()
            .rposition(|command| command.output().is_some());
        let mut after_outputs = self
            .queue
            .split_off(last_output.map_or(0, |index| index + 1));
        after_outputs.retain(|command| command.on_quit() == OnQuit::Finish);
        self.finish_queue(now);

        let is_restoring = self
            .travelling
            .as_ref()
            .is_some_and(|travelling| travelling.command.is_none());
        let is_cut_short = is_restoring && after_outputs.is_empty();
        self.wind_up_trip(now);
        for command in after_outputs {
            self.queue.push_back(command);
            self.finish_queue(now);
            self.wind_up_trip(now);
        }

        self.workspace.close(is_cut_short);
        self.publisher.post_events(&mut self.workspace);
    }

    /// Finishes a short trip that matters, and abandons any other.
    fn wind_up_trip(&mut self, now: Instant) {
        while let Some(travelling) = self.travelling.take() {
            if travelling.is_worth_finishing(self.workspace.document().generation()) {
                self.travel_on(travelling, now);
            } else {
                self.workspace.abandon(travelling.trip);
            }
        }
    }

    fn finish_queue(&mut self, now: Instant) {
        while !self.queue.is_empty() {
            self.work(now);
        }
    }

    /// Does one piece of work, the most pressing that there is.
    fn work(&mut self, now: Instant) {
        self.publisher.drop_lost_view();
        if self.needs_partner() {
            self.copy_partner(now);
        } else if let Some(travelling) = self.travelling.take() {
            self.travel_on(travelling, now);
        } else if self.needs_rebuild() {
            self.rebuild(now);
        } else if let Some(command) = self.queue.pop_front() {
            self.perform(command, now);
        } else if self.next_beat(now).is_some_and(|beat| beat <= now) {
            let played = self.play(now);
            if let Err(error) = played {
                self.fail_unless_recovered(error, now);
            }
        }
    }

    fn next_work(&mut self, now: Instant) -> Option<Instant> {
        let has_work = self.needs_partner()
            || self.travelling.is_some()
            || self.needs_rebuild()
            || !self.queue.is_empty();
        if has_work {
            Some(now)
        } else {
            self.next_beat(now)
        }
    }

    fn is_replaying(&self) -> bool {
        self.travelling
            .as_ref()
            .is_some_and(|travelling| travelling.trip.is_replay)
    }

    fn needs_rebuild(&mut self) -> bool {
        self.workspace.document().is_spoilt() && !self.has_given_up
    }

    fn needs_partner(&mut self) -> bool {
        self.workspace.comparison().needs_partner()
            && !self.is_replaying()
            && !self.workspace.document().is_spoilt()
    }

    fn next_beat(&mut self, now: Instant) -> Option<Instant> {
        let plays = self.workspace.is_playing() && self.request.is_watching();
        plays.then(|| {
            self.playback
                .due(self.workspace.document().generation(), now)
        })
    }

    /// Says that slow work is about to begin, and gives its token.
    fn announce_work(&mut self, label: &'static str, now: Instant) -> Busy {
        let busy = Busy::new(label, now);
        self.publisher.set_busy(Some(&busy));
        busy
    }

    fn perform(&mut self, command: Command, now: Instant) {
        let busy = Busy {
            on_quit: command.on_quit(),
            ..Busy::new(command.label().unwrap_or("Working"), now)
        };
        if command.label().is_some() {
            self.publisher.set_busy(Some(&busy));
        }
        match self.apply(&command, &busy) {
            Ok(Some(trip)) => self.begin_travelling(trip, busy, Some(command)),
            Ok(None) => self.end_command(&command, now),
            Err(error) => self.retry_or_fail(command, error, now),
        }
    }

    fn retry_or_fail(&mut self, command: Command, error: Error, now: Instant) {
        let can_retry = self.retries < MOST_RETRIES && self.recover_from(&error);
        if can_retry {
            self.retries += 1;
            self.queue.push_front(command);
        } else {
            self.fail_command(command, error, now);
        }
    }

    /// Gives the trip, if the command has begun one.
    fn apply(&mut self, command: &Command, busy: &Busy) -> Result<Option<Trip>> {
        if self.workspace.document().is_spoilt() && command.needs_cells() {
            return Err(Error::invalid(
                "the board was lost and could not be rebuilt; open another, or start again to get it back",
            ));
        }
        if self.commands_done < self.meant_for_other_board {
            if command.writes_board() {
                return Err(Error::invalid("the run that it waited for was stopped"));
            }
            if command.builds_on_generation() {
                return Err(Error::invalid(
                    "the run was stopped, so the changes that waited for it were not made",
                ));
            }
        }
        if matches!(command, Command::SetEngine(_)) {
            // Another engine may be able to rebuild what this one could not.
            self.has_given_up = false;
        }
        match self.workspace.apply(command, &busy.progress)? {
            FollowUp::None => Ok(None),
            FollowUp::Trip(trip) => Ok(Some(*trip)),
            FollowUp::Question(area) => {
                if let Some(earlier) = self.question.take() {
                    earlier.withdraw();
                }
                let document = self.workspace.document();
                self.question = Some(Question::identify(
                    document,
                    area,
                    busy.clone(),
                    self.threading,
                )?);
                Ok(None)
            }
        }
    }

    fn recover_from(&mut self, error: &Error) -> bool {
        let may_retry = self.workspace.document().timeline().recover_from(error);
        self.workspace.comparison().restart_if_lost();
        may_retry
    }

    fn fail_command(&mut self, command: Command, error: Error, now: Instant) {
        self.end_command(&command, now);
        self.workspace.announce(Event::Failed {
            command: Box::new(command),
            error,
        });
    }

    fn end_command(&mut self, command: &Command, now: Instant) {
        self.commands_done += 1;
        self.retries = 0;
        self.publisher.invalidate();
        // However many strokes are waiting, the picture is made only as often as it can be shown.
        if self.queue.is_empty() {
            self.publisher.hurry_view(now);
        }
        if !matches!(command, Command::Edit(edit) if edit.stroke().is_some()) {
            self.publisher.hurry_count(now);
            self.prepared_for = None;
        }
        if !self.workspace.is_playing() {
            self.playback = Playback::default();
        }
    }

    /// For a failure of work that no command asked for.
    fn fail_unless_recovered(&mut self, error: Error, now: Instant) {
        let can_go_on = self.recover_from(&error);
        if can_go_on {
            self.show_at_once(now);
        } else {
            self.workspace.set_playing(false);
            self.workspace.announce(Event::Stopped(error));
            self.publish_as_it_stands(now);
        }
    }

    fn rebuild(&mut self, now: Instant) {
        let mut busy = self.announce_work("Rebuilding the board", now);
        busy.on_quit = OnQuit::Finish;
        match self.workspace.begin_rebuild(&busy.progress) {
            Ok(trip) => self.begin_travelling(trip, busy, None),
            Err(error) => {
                self.has_given_up = !self.recover_from(&error);
                if self.has_given_up {
                    self.workspace.set_playing(false);
                    self.workspace.announce(Event::Stopped(error));
                }
            }
        }
    }

    fn copy_partner(&mut self, now: Instant) {
        let busy = self.announce_work("Copying the board", now);
        if let Err(error) = self.workspace.copy_partner(&busy.progress) {
            let can_go_on = self.recover_from(&error);
            if !can_go_on {
                *self.workspace.comparison() = super::comparison::LiveComparison::Failed;
                self.workspace.announce(Event::Stopped(error));
            }
        }
        self.publisher.hurry_view(now);
    }

    fn begin_travelling(&mut self, trip: Trip, busy: Busy, command: Option<Command>) {
        self.playback = Playback::default();
        self.travelling = Some(Travelling::new(trip, busy, command, &mut self.workspace));
    }

    fn travel_on(&mut self, mut travelling: Travelling, now: Instant) {
        let was_cancelled = travelling.busy.progress.check().is_err();
        if let Err(error) = travelling.step(&mut self.workspace, &mut self.publisher) {
            // Commands that were sent during this step waited for the trip too. They are in the
            // queue by the next tick, so the trip ends then.
            let is_just_cancelled = error.is_cancelled() && !was_cancelled;
            let can_go_on = is_just_cancelled || self.recover_from(&error);
            if !can_go_on {
                return self.fail_trip(travelling, error, now);
            }
        }
        if !travelling.has_arrived(&mut self.workspace) {
            self.travelling = Some(travelling);
            return;
        }
        self.workspace.arrive(travelling.trip);
        self.show_at_once(now);
        if let Some(command) = &travelling.command {
            self.end_command(command, now);
        }
    }

    fn fail_trip(&mut self, travelling: Travelling, error: Error, now: Instant) {
        self.workspace.abandon(travelling.trip);
        self.show_at_once(now);
        self.has_given_up = true;
        match travelling.command {
            Some(command) => self.fail_command(command, error, now),
            None => self.workspace.announce(Event::Stopped(error)),
        }
        self.meant_for_other_board = self.commands_done + self.queue.len() as u64;
    }

    fn show_at_once(&mut self, now: Instant) {
        self.publisher.invalidate();
        self.publisher.hurry_view(now);
        self.publisher.hurry_count(now);
    }

    fn play(&mut self, now: Instant) -> Result<()> {
        let generation = self.workspace.document().generation();
        let goal = match self.playback.unreached_goal(generation) {
            Some(goal) => goal,
            None => self.begin_beat(generation, now)?,
        };
        self.workspace.step_toward(goal, &Progress::default())?;
        self.publisher.invalidate();
        if self.workspace.document().generation() == goal {
            self.publisher.show_beat();
        }
        Ok(())
    }

    fn begin_beat(&mut self, generation: u64, now: Instant) -> Result<u64> {
        let topology = self.workspace.document().board().topology();
        let beat = self
            .request
            .speed
            .beat(topology, generation, self.request.limits_flashing)
            .in_steps_of(self.request.step_size, self.request.limits_flashing);
        if self.prepared_for != Some(beat.generations) {
            self.announce_work("Preparing the kernel", now);
            self.workspace
                .document()
                .board()
                .prepare(beat.generations)?;
            self.prepared_for = Some(beat.generations);
        }
        self.playback.begin_beat(generation, beat, now)
    }

    /// Publishes what is due, and says when more will be.
    fn publish(&mut self, now: Instant) -> Option<Instant> {
        let is_unseen = self
            .travelling
            .as_ref()
            .is_some_and(|travelling| travelling.is_too_young_to_show(now));
        if is_unseen || self.needs_partner() {
            return None;
        }
        if self.workspace.document().is_spoilt() {
            self.publish_as_it_stands(now);
            return None;
        }
        match self
            .publisher
            .refresh(&mut self.workspace, &self.request, now)
        {
            Ok(Refresh::Done) => {
                if self.publisher.knows_board_is_empty() && self.travelling.is_none() {
                    self.workspace.pause_for_extinction();
                }
                self.publish_as_it_stands(now);
            }
            // A command's events wait for the status that shows what it did.
            Ok(Refresh::NothingDue) if self.publisher.lags_behind(self.commands_done) => {}
            Ok(Refresh::NothingDue) => self.publisher.post_events(&mut self.workspace),
            Err(error) => self.fail_unless_recovered(error, now),
        }
        self.publisher.due()
    }

    fn publish_as_it_stands(&mut self, now: Instant) {
        let activity = Activity {
            commands_done: self.commands_done,
            is_travelling: self.travelling.is_some(),
        };
        self.publisher.publish(&mut self.workspace, &activity, now);
    }
}

/// Something to hold a save's board, which may need an engine that cannot run an empty plane.
fn empty_document(setup: &Setup) -> Result<Document> {
    let recipe = Recipe::new(Pattern::default());
    let any_engine = setup.with_engine(EngineKind::Sparse);
    let mut document = Document::new(recipe, &any_engine, &Progress::default())?;
    document.timeline().prefer(setup.engine);
    Ok(document)
}
