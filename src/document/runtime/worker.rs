//! The document's loop, as a state machine. Each `tick` does one item of work, autosaves if it is
//! time, publishes what is due, and says when it next has something to do. It has no thread and no
//! clock of its own; it reads the real clock only to learn what its work costs.
//!
//! An item that fails is still pending. `handle_failure` either leaves it so, to be tried again, or
//! drops it and tells the user.

use super::comparison::LiveComparison;
use super::jump::Jump;
use super::kernel_delay::KernelDelay;
use super::playback::Playback;
use super::publisher::{LoopState, Publisher, Refresh};
use super::session::{Mailbox, Start};
use super::workspace::Workspace;
use crate::document::protocol::{Busy, Command, Event, GenerationUse, OnQuit, ViewRequest};
use crate::document::storage::Store;
use crate::engine::{Setup, SparePromise};
use crate::host::{Instant, POLL_INTERVAL, Threading};
use crate::life::{Error, Progress, Result};
use std::collections::VecDeque;

/// The timeline takes each try of a command for new work, and so may never give up on it.
const MOST_COMMAND_RETRIES: u32 = 12;
const PREPARING_KERNEL: &str = "Preparing the kernel";

/// What the loop can do, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WorkItem {
    /// Copies the board to the comparison's partner.
    CopyPartner,
    /// Takes the jump that is under way a step further.
    Jump,
    /// Begins the jump that replays a lost board.
    Rebuild,
    /// Applies the command at the front of the queue.
    Command,
    Play,
    /// Looks at the board for the status. This follows one of the others in the same tick.
    Refresh,
}

pub struct Worker {
    workspace: Workspace,
    publisher: Publisher,
    request: ViewRequest,
    queue: VecDeque<Command>,
    commands_done: u64,
    /// The commands up to this count were waiting when a jump was stopped short of its target.
    last_behind_stopped_jump: u64,
    /// How often the command at the front of the queue has failed.
    command_retries: u32,
    jump: Option<Jump>,
    playback: Playback,
    /// The length of beat that the engine has compiled its kernels for.
    prepared_for: Option<u64>,
    /// Play stands still for a kernel that is delayed, or is being compiled in the background.
    kernel_wait: Option<Busy>,
    kernel_delay: KernelDelay,
    /// A lost board is not to be rebuilt until the next command, since the last try failed.
    has_given_up: bool,
    /// Another tab is on show. Once its commands are done the board is parked, and takes no time.
    is_hidden: bool,
    /// Held until the board has been parked, or turns out to have work to do first.
    promise: Option<SparePromise>,
    /// Its tab has been closed, so a blank board is to leave nothing under Saves.
    pub is_tab_closed: bool,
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
        let mut workspace = Workspace::new(&start, setup, store, threading, &busy)?;
        let jump = workspace.open_first_board(start, &busy);
        Ok(Self {
            workspace,
            publisher,
            request: ViewRequest::default(),
            queue: VecDeque::new(),
            commands_done: 0,
            last_behind_stopped_jump: 0,
            command_retries: 0,
            jump,
            playback: Playback::default(),
            prepared_for: None,
            kernel_wait: None,
            kernel_delay: KernelDelay::Over,
            has_given_up: false,
            is_hidden: false,
            promise: None,
            is_tab_closed: false,
        })
    }

    pub fn submit(&mut self, command: Command) {
        self.queue.push_back(command);
        self.has_given_up = false;
    }

    /// It lasts until the next `set_view`.
    pub fn hide(&mut self, promise: SparePromise) {
        self.is_hidden = true;
        self.promise = Some(promise);
        self.request.region = None;
        self.workspace.comparison().set_wanted(false);
    }

    pub fn set_view(&mut self, request: ViewRequest, now: Instant) {
        self.is_hidden = false;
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
        let promise = self.promise.take();
        if self.is_hidden && !self.has_work_while_hidden() {
            self.park(now);
            return None;
        }
        drop(promise);
        self.unpark(now);
        self.kernel_delay.tick(now);
        self.work(now);
        self.workspace.collect_identification();
        self.watch_settling(now);
        let identifying = self.workspace.identifying();
        let has_task = identifying.is_some() || self.workspace.is_seeking_settling();
        let next_poll = has_task.then_some(now + POLL_INTERVAL);
        let jumping = self.jump.as_ref().map(|jump| &jump.busy);
        self.kernel_wait.take_if(|_| !self.workspace.is_playing());
        let holding_play = self.workspace.holding_play().or(self.kernel_wait.as_ref());
        if holding_play.is_some() && jumping.is_none() {
            self.publisher.clear_speed();
        }
        self.publisher
            .set_busy(jumping.or(identifying).or(holding_play));

        // Part of the way through a replay, the board is not a state that anybody asked for.
        let next_save = if self.is_replaying() {
            None
        } else {
            self.workspace.autosave(now)
        };
        let next_refresh = self.publish(now);
        let next_work = match self.pending_item() {
            Some(_) => Some(now),
            None if self.is_hidden && !self.has_work_while_hidden() => Some(now),
            None => self.next_beat(now),
        };
        let delay_end = self.kernel_delay.due(now);
        [next_work, next_save, next_refresh, next_poll, delay_end]
            .into_iter()
            .flatten()
            .min()
    }

    fn watch_settling(&mut self, now: Instant) {
        if self.jump.is_some() || !self.queue.is_empty() || self.is_hidden {
            return;
        }
        let known_before = self.workspace.document().timeline().settling();
        let was_playing = self.workspace.is_playing();
        if let Some(jump) = self
            .workspace
            .watch_settling(self.request.speed.flat_out, now)
        {
            self.set_jump(jump);
        }
        let known = self.workspace.document().timeline().settling();
        if known != known_before || self.workspace.is_playing() != was_playing {
            self.show_at_once(now);
        }
    }

    /// A long jump waits until the board is shown again, unless a file is to be written after it.
    fn has_work_while_hidden(&self) -> bool {
        let has_work = match &self.jump {
            Some(jump) => {
                jump.is_nearly_done(self.workspace.document().generation())
                    || self.queue.iter().any(|command| command.output().is_some())
            }
            None => !self.queue.is_empty(),
        };
        has_work || self.workspace.identifying().is_some()
    }

    fn park(&mut self, now: Instant) {
        if self.workspace.document().timeline().is_parked() {
            return;
        }
        self.workspace.park(self.is_replaying());
        self.publisher.drop_pictures();
        self.publish_without_refresh(now);
    }

    fn unpark(&mut self, now: Instant) {
        if self.workspace.document().timeline().is_parked() {
            self.workspace.unpark();
            self.playback = Playback::default();
            self.prepared_for = None;
            self.show_at_once(now);
        }
    }

    /// Finishes the commands that must not be lost, drops the others, and writes the last autosave.
    /// Any failure is left in the mailbox.
    pub fn close(mut self, now: Instant) {
        self.promise = None;
        if self.jump.is_some() || !self.queue.is_empty() {
            self.unpark(now);
        }
        self.workspace.cancel_identification();
        self.workspace.cancel_settling_search();
        self.workspace.comparison().set_wanted(false);
        // A file must get the board that all the commands before it lead to.
        let last_output = self
            .queue
            .iter()
            .rposition(|command| command.output().is_some());
        let mut after_outputs = self
            .queue
            .split_off(last_output.map_or(0, |index| index + 1));
        after_outputs.retain(|command| command.traits().on_quit == OnQuit::Finish);
        self.finish_queue(now);

        let is_restoring = self
            .jump
            .as_ref()
            .is_some_and(|jump| jump.command.is_none());
        let is_cut_short = is_restoring && after_outputs.is_empty();
        self.finish_or_abandon_jump(now);
        for command in after_outputs {
            self.queue.push_back(command);
            self.finish_queue(now);
            self.finish_or_abandon_jump(now);
        }

        if self.is_tab_closed {
            self.workspace.forget_if_blank();
        }
        self.workspace.close(is_cut_short);
        self.publisher.post_events(&mut self.workspace);
    }

    fn finish_queue(&mut self, now: Instant) {
        while !self.queue.is_empty() {
            self.work(now);
        }
    }

    fn finish_or_abandon_jump(&mut self, now: Instant) {
        while let Some(jump) = &self.jump
            && jump.is_worth_finishing(self.workspace.document().generation())
        {
            self.attempt(WorkItem::Jump, now);
        }
        if let Some(jump) = self.jump.take() {
            self.workspace.abandon_jump(jump);
        }
    }

    /// Does the most pressing item of work, if there is any.
    fn work(&mut self, now: Instant) {
        self.publisher.drop_lost_view();
        if let Some(item) = self.pending_item() {
            self.attempt(item, now);
        } else if self.next_beat(now).is_some_and(|beat| beat <= now) {
            self.attempt(WorkItem::Play, now);
        }
    }

    /// The most pressing of the items that do not wait for a time.
    fn pending_item(&mut self) -> Option<WorkItem> {
        if self.needs_partner() {
            Some(WorkItem::CopyPartner)
        } else if self.jump.is_some() {
            Some(WorkItem::Jump)
        } else if self.workspace.document().needs_rebuild() && !self.has_given_up {
            Some(WorkItem::Rebuild)
        } else if !self.queue.is_empty() {
            Some(WorkItem::Command)
        } else {
            None
        }
    }

    fn is_replaying(&self) -> bool {
        self.jump.as_ref().is_some_and(Jump::is_replay)
    }

    fn needs_partner(&mut self) -> bool {
        self.workspace.comparison().needs_partner()
            && !self.is_replaying()
            && !self.workspace.document().needs_rebuild()
    }

    fn next_beat(&self, now: Instant) -> Option<Instant> {
        let plays = self.workspace.is_playing()
            && self.request.is_watching()
            && self.workspace.holding_play().is_none();
        let generation = self.workspace.document().generation();
        plays.then(|| self.playback.due(generation, now))
    }

    fn attempt(&mut self, item: WorkItem, now: Instant) {
        let outcome = match item {
            WorkItem::CopyPartner => self.copy_partner(now),
            WorkItem::Jump => self.step_jump(now),
            WorkItem::Rebuild => self.begin_rebuild(now),
            WorkItem::Command => self.perform_command(now),
            WorkItem::Play => self.play(now),
            WorkItem::Refresh => self.refresh(now),
        };
        if let Err(error) = outcome {
            self.handle_failure(item, error, now);
        }
    }

    /// Every failure comes here. The timeline decides whether another try is worthwhile.
    fn handle_failure(&mut self, item: WorkItem, error: Error, now: Instant) {
        let mut may_retry = self.workspace.recover_from(&error);
        if item == WorkItem::Command {
            self.command_retries += 1;
            may_retry &= self.command_retries <= MOST_COMMAND_RETRIES;
        }
        if may_retry {
            self.show_at_once(now);
            return;
        }
        let event = match self.drop_item(item, now) {
            Some(command) => Event::Failed {
                command: Box::new(command),
                error,
            },
            None => Event::Stopped(error),
        };
        self.workspace.announce(event);
        if matches!(item, WorkItem::Play | WorkItem::Refresh) {
            // No refresh may be due, and the window must still learn of the pause.
            self.publish_without_refresh(now);
        }
    }

    /// Leaves an item no longer pending. It gives the command that has ended with it, if any.
    fn drop_item(&mut self, item: WorkItem, now: Instant) -> Option<Command> {
        match item {
            WorkItem::CopyPartner => *self.workspace.comparison() = LiveComparison::Failed,
            WorkItem::Jump => return self.stop_jump(now),
            WorkItem::Rebuild => {
                self.has_given_up = true;
                self.workspace.set_playing(false);
            }
            WorkItem::Command => {
                let command = self.queue.pop_front()?;
                self.end_command(&command, now);
                return Some(command);
            }
            WorkItem::Play | WorkItem::Refresh => self.workspace.set_playing(false),
        }
        None
    }

    /// Says that slow work is about to begin, and gives its token.
    fn announce_work(&mut self, label: &'static str, now: Instant) -> Busy {
        let busy = Busy::new(label, now);
        self.publisher.set_busy(Some(&busy));
        busy
    }

    fn show_at_once(&mut self, now: Instant) {
        self.publisher.invalidate();
        self.publisher.hurry_view(now);
        self.publisher.hurry_count(now);
    }

    fn copy_partner(&mut self, now: Instant) -> Result<()> {
        let busy = self.announce_work("Copying the board", now);
        self.publisher.hurry_view(now);
        self.workspace.copy_partner(&busy.progress)
    }

    fn begin_rebuild(&mut self, now: Instant) -> Result<()> {
        let mut busy = self.announce_work("Rebuilding the board", now);
        busy.on_quit = OnQuit::Finish;
        let jump = self.workspace.begin_rebuild(&busy)?;
        self.set_jump(jump);
        Ok(())
    }

    fn set_jump(&mut self, jump: Jump) {
        self.playback = Playback::default();
        self.jump = Some(jump);
    }

    fn step_jump(&mut self, now: Instant) -> Result<()> {
        let Some(jump) = &mut self.jump else {
            return Ok(());
        };
        let was_cancelled = jump.busy.progress.is_cancelled();
        match jump.step(&mut self.workspace, &mut self.publisher) {
            // Commands that were sent during this step waited for the jump too. They are in the
            // queue by the next tick, so the jump is stopped then.
            Err(error) if error.is_cancelled() && !was_cancelled => {}
            outcome => outcome?,
        }
        let document = self.workspace.document();
        if let Some(mut jump) = self.jump.take_if(|jump| jump.has_arrived(document)) {
            let command = jump.command.take();
            self.workspace.finish_jump(jump);
            self.show_at_once(now);
            if let Some(command) = &command {
                self.end_command(command, now);
            }
        }
        Ok(())
    }

    /// Ends the jump short of its target, and gives its command.
    fn stop_jump(&mut self, now: Instant) -> Option<Command> {
        let mut jump = self.jump.take()?;
        let command = jump.command.take();
        self.workspace.abandon_jump(jump);
        self.show_at_once(now);
        self.has_given_up = true;
        if let Some(command) = &command {
            self.end_command(command, now);
        }
        self.last_behind_stopped_jump = self.commands_done + self.queue.len() as u64;
        command
    }

    fn perform_command(&mut self, now: Instant) -> Result<()> {
        let Some(command) = self.queue.pop_front() else {
            return Ok(());
        };
        match self.apply(&command, now) {
            Ok(Some(mut jump)) => {
                jump.command = Some(command);
                self.set_jump(jump);
            }
            Ok(None) => self.end_command(&command, now),
            Err(error) => {
                self.queue.push_front(command);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Gives the jump, if the command has begun one.
    fn apply(&mut self, command: &Command, now: Instant) -> Result<Option<Jump>> {
        let traits = command.traits();
        let busy = Busy {
            on_quit: traits.on_quit,
            ..Busy::new(traits.label.unwrap_or("Working"), now)
        };
        if traits.label.is_some() {
            self.publisher.set_busy(Some(&busy));
        }
        if traits.needs_cells && self.workspace.document().needs_rebuild() {
            return Err(Error::invalid(
                "the board was lost and could not be rebuilt; open another, or start again to get it back",
            ));
        }
        if self.commands_done < self.last_behind_stopped_jump {
            check_after_stopped_jump(traits.generation_use)?;
        }
        if matches!(command, Command::SetEngine(_)) {
            // Another engine may be able to rebuild what this one could not.
            self.has_given_up = false;
        }
        let old_rule = self.workspace.board().rule();
        let jump = self.workspace.apply(command, &busy)?;
        let may_be_one_of_many = matches!(command, Command::TryRule(_) | Command::Edit(_));
        if may_be_one_of_many && self.workspace.board().rule() != old_rule {
            self.kernel_delay = KernelDelay::Wanted;
        }
        Ok(jump)
    }

    fn end_command(&mut self, command: &Command, now: Instant) {
        self.commands_done += 1;
        self.command_retries = 0;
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

    fn play(&mut self, now: Instant) -> Result<()> {
        if self
            .kernel_wait
            .as_ref()
            .is_some_and(|wait| wait.progress.is_cancelled())
        {
            self.workspace.set_playing(false);
            self.show_at_once(now);
            return Ok(());
        }
        if self.delays_kernels() {
            self.playback = Playback::starting_at(now + POLL_INTERVAL);
            self.stand_still_for_kernel(now);
            return Ok(());
        }
        let generation = self.workspace.document().generation();
        let goal = match self.playback.unreached_goal(generation) {
            Some(goal) => goal,
            None => self.begin_beat(generation, now)?,
        };
        self.workspace.step_toward(goal, &Progress::default())?;
        if self.workspace.awaits_kernel() {
            self.stand_still_for_kernel(now);
            return Ok(());
        }
        self.kernel_wait = None;
        self.publisher.invalidate();
        if self.workspace.document().generation() == goal {
            self.publisher.show_beat();
        }
        Ok(())
    }

    fn delays_kernels(&mut self) -> bool {
        self.kernel_delay != KernelDelay::Over && self.workspace.frames_wait_for_kernels()
    }

    fn stand_still_for_kernel(&mut self, now: Instant) {
        self.kernel_wait
            .get_or_insert_with(|| Busy::new(PREPARING_KERNEL, now));
    }

    fn begin_beat(&mut self, generation: u64, now: Instant) -> Result<u64> {
        let topology = self.workspace.board().topology();
        let beat = self
            .request
            .speed
            .beat(topology, generation, self.request.limits_flashing)
            .in_steps_of(self.request.step_size, self.request.limits_flashing);
        let is_prepared = self.prepared_for == Some(beat.generations);
        if !is_prepared && !self.workspace.board().compiles_in_background() {
            self.announce_work(PREPARING_KERNEL, now);
            self.workspace.board().prepare(beat.generations)?;
            self.prepared_for = Some(beat.generations);
        }
        self.playback.begin_beat(generation, beat, now)
    }

    /// Publishes what is due, and says when more will be.
    fn publish(&mut self, now: Instant) -> Option<Instant> {
        // A jump that ends soon is shown only where it ends.
        let first_shown_after = self.request.frame_cost.progress_interval();
        let is_too_young = |jump: &Jump| now < jump.busy.since + first_shown_after;
        if self.jump.as_ref().is_some_and(is_too_young) || self.needs_partner() {
            return None;
        }
        if self.workspace.document().needs_rebuild() {
            self.publish_without_refresh(now);
            return None;
        }
        self.attempt(WorkItem::Refresh, now);
        self.publisher.due()
    }

    fn refresh(&mut self, now: Instant) -> Result<()> {
        let state = self.loop_state();
        match self
            .publisher
            .refresh(&mut self.workspace, &self.request, state, now)?
        {
            Refresh::Done => {
                if self.publisher.knows_board_is_empty() && self.jump.is_none() {
                    self.workspace.pause_for_extinction();
                }
                self.publish_without_refresh(now);
            }
            // A command's events wait for the status that shows what it did.
            Refresh::NothingDue if self.publisher.lags_behind(self.commands_done) => {}
            Refresh::NothingDue => self.publisher.post_events(&mut self.workspace),
        }
        Ok(())
    }

    /// Posts a status whose picture and count are those of the last refresh.
    fn publish_without_refresh(&mut self, now: Instant) {
        let state = self.loop_state();
        self.publisher.publish(&mut self.workspace, state, now);
    }

    fn loop_state(&mut self) -> LoopState {
        LoopState {
            commands_done: self.commands_done,
            is_jumping: self.jump.is_some(),
            delays_kernels: self.delays_kernels(),
        }
    }
}

/// Refuses a command that was meant for the generation that a stopped jump never reached.
fn check_after_stopped_jump(generation_use: GenerationUse) -> Result<()> {
    match generation_use {
        GenerationUse::None => Ok(()),
        GenerationUse::Saves => Err(Error::invalid("the run that it waited for was stopped")),
        GenerationUse::BuildsOn => Err(Error::invalid(
            "the run was stopped, so the changes that waited for it were not made",
        )),
    }
}
