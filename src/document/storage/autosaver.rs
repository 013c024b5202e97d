//! Keeps the board on disk as it changes, and leaves a file behind whenever `policy` says that work
//! would be lost.

use super::policy::StateSummary;
use super::save_file::save_of;
use super::store::{ClaimedFile, Store};
use crate::document::history::UndoRole;
use crate::host::{Duration, Instant, POLL_INTERVAL, Task, Threading, Throttled, TimeShare, files};
use crate::life::{Error, Progress, Result};
use crate::timeline::{Mark, Timeline};
use std::path::Path;
use std::sync::Arc;

const SAVING_SHARE: TimeShare = TimeShare::one_in(20);
/// How many left-behind files are tracked. An older one is not deleted when it is superseded, and
/// stays until Recent is pruned.
const MOST_LEFT_BEHIND: usize = 8;

/// How soon a change should be on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Generations have passed.
    WhilePlaying,
    /// The user did something.
    AfterAction,
}

impl Urgency {
    fn delay(self) -> Duration {
        match self {
            Self::WhilePlaying => Duration::from_secs(5),
            Self::AfterAction => Duration::from_millis(700),
        }
    }
}

/// A file under Recent, and the state that it holds.
struct Autosave {
    file: Arc<ClaimedFile>,
    state: StateSummary,
}

/// What becomes of a file once it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AfterWriting {
    /// The next autosave replaces it.
    Replace,
    /// It stays under Recent, and the next autosave gets a new file.
    LeaveBehind,
}

struct PendingWrite {
    /// Gives how long the save took to make and to write.
    task: Task<Result<Duration>>,
    autosave: Autosave,
    after: AfterWriting,
}

pub struct Autosaver {
    store: Store,
    threading: Threading,
    /// Whether a board that is not `StateSummary::is_work` is saved too, so that the next start can
    /// go on with it. This is off for a board named on the command line, which would displace the
    /// user's own.
    saves_any_board: bool,
    /// The window's camera, speed and so on, which go with each save.
    view: serde_json::Value,
    current: Option<Autosave>,
    /// Oldest first. Each is deleted once a later save supersedes it.
    left_behind: Vec<Autosave>,
    writing: Option<PendingWrite>,
    /// The most urgent change that is not on disk.
    unsaved: Option<Urgency>,
    /// When that change should be on disk.
    due: Option<Instant>,
    /// Delays the save past `due` if saving is slow.
    throttle: Throttled,
    /// Rises whenever the files change.
    revision: u64,
    /// Why the last save failed, if it did. The user has then been told.
    failure: Option<Error>,
    notice: Option<String>,
}

impl Autosaver {
    pub fn new(store: Store, threading: Threading, now: Instant) -> Self {
        Self {
            store,
            threading,
            saves_any_board: false,
            view: serde_json::Value::Null,
            current: None,
            left_behind: Vec::new(),
            writing: None,
            unsaved: None,
            due: None,
            throttle: Throttled::new(SAVING_SHARE, now),
            revision: 0,
            failure: None,
            notice: None,
        }
    }

    pub fn view(&self) -> &serde_json::Value {
        &self.view
    }

    pub fn set_view(&mut self, view: serde_json::Value) {
        self.view = view;
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn has_saved(&self) -> bool {
        self.revision > 0
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// From now on the next start goes on with this window's board, whatever that is.
    pub fn save_any_board(&mut self) {
        self.saves_any_board = true;
    }

    pub fn note_change(&mut self, urgency: Urgency) {
        self.unsaved = self.unsaved.max(Some(urgency));
    }

    /// Notes that the board has been opened from a file. If that is under Recent, the autosave will
    /// supersede it, so that one board is not listed twice.
    pub fn note_opened(&mut self, path: &Path, mark: &Mark) {
        if !self.store.is_recent(path) {
            return;
        }
        self.release(path);
        match ClaimedFile::claim(path) {
            Ok(file) => self.leave_behind(Autosave {
                file: Arc::new(file),
                state: StateSummary::of(mark),
            }),
            Err(error) => log::info!("{} stays as it is: {error}", path.display()),
        }
    }

    /// Lets go of a file, so that it can be deleted or renamed. The next autosave makes a new one.
    pub fn release(&mut self, path: &Path) {
        self.wait();
        if let Some(autosave) = &self.current
            && autosave.file.path == path
        {
            self.current = None;
        }
        self.left_behind
            .retain(|autosave| autosave.file.path != path);
    }

    /// Call this before the board moves to another state. If that would lose work, the present
    /// state stays under Recent.
    pub fn protect(&mut self, timeline: &mut Timeline, next: &Mark, role: UndoRole) {
        let present = StateSummary::of(&timeline.mark());
        if !present.is_lost_by(&StateSummary::of(next), role) {
            return;
        }
        self.wait();
        if !self.is_covered(&present) {
            self.saves_any_board = true;
            self.write(timeline, AfterWriting::LeaveBehind);
        }
    }

    /// Whether a file that was left behind holds this state, or more. One that is still being
    /// written does not count.
    fn is_covered(&self, state: &StateSummary) -> bool {
        self.left_behind
            .iter()
            .any(|autosave| autosave.state.covers(state) && files::is_file(&autosave.file.path))
    }

    /// Saves if it is time to, and says when to call again.
    pub fn tick(&mut self, timeline: &mut Timeline, now: Instant) -> Option<Instant> {
        if let Some(urgency) = self.unsaved {
            let due = now + urgency.delay();
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
        if let Some(writing) = &self.writing {
            if !writing.task.is_done() {
                return Some(now + POLL_INTERVAL);
            }
            if let Some(cost) = self.wait() {
                self.throttle.refreshed(now, cost, Duration::ZERO);
            }
        }
        let wanted = self.due?;
        self.throttle.invalidate();
        let due = wanted.max(self.throttle.due()?);
        if due > now {
            return Some(due);
        }
        self.autosave(timeline);
        Some(now)
    }

    /// Writes what is unsaved, and waits until it is on disk. `is_cut_short` says that a save was
    /// still being replayed. The next start should then go on with that save, and not from here.
    pub fn flush(&mut self, timeline: &mut Timeline, is_cut_short: bool) {
        self.wait();
        let is_pointless = is_cut_short && self.is_covered(&StateSummary::of(&timeline.mark()));
        if self.unsaved.is_some() && !is_pointless {
            self.autosave(timeline);
        }
        self.wait();
    }

    /// The autosave that holds exactly this state, if there is one.
    pub fn file_holding(&self, mark: &Mark) -> Option<&Path> {
        let state = StateSummary::of(mark);
        let is_exact = |own: &&Autosave| own.state.covers(&state) && state.covers(&own.state);
        Some(&self.current.as_ref().filter(is_exact)?.file.path)
    }

    /// For a board that is not worth a place under Recent. It is saved no more, unless it becomes
    /// work.
    pub fn forget_board(&mut self) {
        self.wait();
        self.saves_any_board = false;
        let latest = self.current.take_if(|own| !own.state.is_work);
        if let Some(Err(error)) = latest.map(|own| own.file.delete()) {
            log::warn!("an autosave of nothing stays: {error}");
        }
    }

    fn autosave(&mut self, timeline: &mut Timeline) {
        self.unsaved = None;
        self.due = None;
        self.saves_any_board |= StateSummary::of(&timeline.mark()).is_work;
        if self.saves_any_board {
            self.write(timeline, AfterWriting::Replace);
        }
    }

    fn write(&mut self, timeline: &mut Timeline, after: AfterWriting) {
        self.wait();
        let start = Instant::now();
        let file = match &self.current {
            Some(autosave) => autosave.file.clone(),
            None => match self.store.new_autosave_file() {
                Ok(file) => Arc::new(file),
                Err(error) => return self.note_failure(&error),
            },
        };
        let save = save_of(timeline, None, &self.view);
        let autosave = Autosave {
            file: file.clone(),
            state: StateSummary::of(&save.mark()),
        };

        let task = Task::start(self.threading, move || {
            file.write(|out| save.write(out, &Progress::default()))?;
            Ok(start.elapsed())
        });
        self.writing = Some(PendingWrite {
            task,
            autosave,
            after,
        });
    }

    /// Waits for the file that is being written. Gives how long it took, if it was written.
    fn wait(&mut self) -> Option<Duration> {
        let PendingWrite {
            task,
            autosave,
            after,
        } = self.writing.take()?;
        let outcome = task.join();
        match &outcome {
            Ok(_) => self.note_written(autosave, after),
            Err(error) => {
                self.note_failure(error);
                self.note_unwritten(&autosave, after);
            }
        }
        outcome.ok()
    }

    fn note_written(&mut self, autosave: Autosave, after: AfterWriting) {
        self.failure = None;
        self.revision += 1;
        let (superseded, kept): (Vec<Autosave>, Vec<Autosave>) = self
            .left_behind
            .drain(..)
            .partition(|old| autosave.state.supersedes(&old.state));
        self.left_behind = kept;
        for old in superseded {
            if let Err(error) = old.file.delete() {
                log::warn!("a superseded autosave stays: {error}");
            }
        }
        let is_new_file = self.current.is_none();
        if is_new_file && let Err(error) = self.store.prune_recent() {
            log::warn!("old autosaves stay: {error}");
        }
        match after {
            AfterWriting::Replace => self.current = Some(autosave),
            AfterWriting::LeaveBehind => {
                self.current = None;
                self.leave_behind(autosave);
            }
        }
    }

    fn note_unwritten(&mut self, autosave: &Autosave, after: AfterWriting) {
        match (self.current.take(), after) {
            (Some(earlier), AfterWriting::Replace) => self.current = Some(earlier),
            // An earlier state of the work is better than none, so nothing may replace it.
            (Some(earlier), AfterWriting::LeaveBehind) => self.leave_behind(earlier),
            // No earlier save used this file, so only its lock exists.
            (None, _) => {
                autosave.file.delete().ok();
            }
        }
    }

    fn leave_behind(&mut self, autosave: Autosave) {
        self.left_behind.push(autosave);
        if self.left_behind.len() > MOST_LEFT_BEHIND {
            self.left_behind.remove(0);
        }
    }

    /// The save is tried again later, and the user is told once.
    fn note_failure(&mut self, error: &Error) {
        log::warn!("autosave failed: {error}");
        self.note_change(Urgency::WhilePlaying);
        if self.failure.is_none() {
            self.notice = Some(format!(
                "Nothing is being kept for next time: {error}. Everything else works."
            ));
        }
        self.failure = Some(error.clone());
    }
}
