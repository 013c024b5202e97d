//! Keeps the board on disk as it changes, and leaves a file behind whenever `policy` says that work
//! would be lost.

use super::capture::save_of;
use super::policy::State;
use super::slot::Slot;
use super::store::Store;
use crate::document::history::UndoRole;
use crate::host::{Duration, Instant, POLL_INTERVAL, Task, Threading};
use crate::life::{Error, Result};
use crate::timeline::{Mark, Timeline};
use std::path::Path;
use std::sync::Arc;

/// The next save waits this many times as long as the last one took.
const WAIT_PER_SAVING: u32 = 20;
/// Older files are no longer watched for being superseded, and age out of Recent by themselves.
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
struct Entry {
    slot: Arc<Slot>,
    state: State,
}

/// What becomes of a file once it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The next autosave replaces it.
    Current,
    LeftBehind,
}

struct Writing {
    /// Gives how long the save took to make and to write.
    task: Task<Result<Duration>>,
    entry: Entry,
    role: Role,
}

pub struct Keeper {
    store: Store,
    threading: Threading,
    /// Whether a board that is not work is saved too, so that the next start can go on with it. It
    /// is not for one named on the command line, which would displace the user's own.
    saves_any_board: bool,
    /// The window's own, to go with each save.
    view: serde_json::Value,
    current: Option<Entry>,
    /// Oldest first. Each is deleted once a later save supersedes it.
    left_behind: Vec<Entry>,
    writing: Option<Writing>,
    /// The most urgent change that is not on disk.
    unsaved: Option<Urgency>,
    due: Option<Instant>,
    /// Saving takes only a small share of the time.
    not_before: Option<Instant>,
    /// Rises whenever the files change.
    revision: u64,
    /// The last save failed, and the user has been told.
    is_failing: bool,
    notice: Option<String>,
}

impl Keeper {
    pub fn new(store: Store, threading: Threading) -> Self {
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
            not_before: None,
            revision: 0,
            is_failing: false,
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
        match Slot::claim(path) {
            Ok(slot) => self.leave_behind(Entry {
                slot: Arc::new(slot),
                state: State::of(mark),
            }),
            Err(error) => log::info!("{} stays as it is: {error}", path.display()),
        }
    }

    /// Lets go of a file, so that it can be deleted or renamed. The next autosave makes a new one.
    pub fn release(&mut self, path: &Path) {
        self.wait();
        if let Some(entry) = &self.current
            && entry.slot.path == path
        {
            self.current = None;
        }
        self.left_behind.retain(|entry| entry.slot.path != path);
    }

    /// Call this before the board moves to another state. If that would lose work, the present
    /// state stays under Recent.
    pub fn protect(&mut self, timeline: &mut Timeline, next: &Mark, role: UndoRole) {
        let present = State::of(&timeline.mark());
        if !present.is_lost_by(&State::of(next), role) {
            return;
        }
        self.wait();
        if !self.is_covered(&present) {
            self.saves_any_board = true;
            self.write(timeline, Role::LeftBehind);
        }
    }

    /// Whether a file that was left behind holds this state, or more. One that is still being written does not count.
    fn is_covered(&self, state: &State) -> bool {
        self.left_behind
            .iter()
            .any(|entry| entry.state.covers(state) && entry.slot.path.exists())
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
            self.not_before = self.wait().map(|taken| now + taken * WAIT_PER_SAVING);
        }
        let due = self.due?.max(self.not_before.unwrap_or(now));
        if due > now {
            return Some(due);
        }
        self.autosave(timeline);
        Some(now)
    }

    /// Writes what is unsaved, and waits until it is on disk. `is_cut_short` says that the board was
    /// still being restored, so that the next start should go on with the file of the whole of it.
    pub fn close(&mut self, timeline: &mut Timeline, is_cut_short: bool) {
        self.wait();
        let is_pointless = is_cut_short && self.is_covered(&State::of(&timeline.mark()));
        if self.unsaved.is_some() && !is_pointless {
            self.autosave(timeline);
        }
        self.wait();
    }

    fn autosave(&mut self, timeline: &mut Timeline) {
        self.unsaved = None;
        self.due = None;
        self.saves_any_board |= State::of(&timeline.mark()).is_work;
        if self.saves_any_board {
            self.write(timeline, Role::Current);
        }
    }

    fn write(&mut self, timeline: &mut Timeline, role: Role) {
        self.wait();
        let start = Instant::now();
        let slot = match &self.current {
            Some(entry) => entry.slot.clone(),
            None => match self.store.new_slot() {
                Ok(slot) => Arc::new(slot),
                Err(error) => return self.note_failure(&error),
            },
        };
        let save = save_of(timeline, None, &self.view);
        let entry = Entry {
            slot: slot.clone(),
            state: State::of(&save.mark()),
        };

        let task = Task::start(self.threading, move || {
            slot.write(&save)?;
            Ok(start.elapsed())
        });
        self.writing = Some(Writing { task, entry, role });
    }

    /// Waits for the file that is being written. Gives how long it took, if it was written.
    fn wait(&mut self) -> Option<Duration> {
        let Writing { task, entry, role } = self.writing.take()?;
        let outcome = task.join();
        match &outcome {
            Ok(_) => self.note_written(entry, role),
            Err(error) => {
                self.note_failure(error);
                self.note_unwritten(&entry, role);
            }
        }
        outcome.ok()
    }

    fn note_written(&mut self, entry: Entry, role: Role) {
        self.is_failing = false;
        self.revision += 1;
        let (superseded, kept): (Vec<Entry>, Vec<Entry>) = self
            .left_behind
            .drain(..)
            .partition(|old| entry.state.supersedes(&old.state));
        self.left_behind = kept;
        for old in superseded {
            if let Err(error) = old.slot.delete() {
                log::warn!("a superseded autosave stays: {error}");
            }
        }
        let is_new_file = self.current.is_none();
        if is_new_file && let Err(error) = self.store.prune_recent() {
            log::warn!("old autosaves stay: {error}");
        }
        match role {
            Role::Current => self.current = Some(entry),
            Role::LeftBehind => {
                self.current = None;
                self.leave_behind(entry);
            }
        }
    }

    fn note_unwritten(&mut self, entry: &Entry, role: Role) {
        match (self.current.take(), role) {
            (Some(earlier), Role::Current) => self.current = Some(earlier),
            // An earlier state of the work is better than none, so nothing may replace it.
            (Some(earlier), Role::LeftBehind) => self.leave_behind(earlier),
            // Only its lock was made.
            (None, _) => {
                entry.slot.delete().ok();
            }
        }
    }

    fn leave_behind(&mut self, entry: Entry) {
        self.left_behind.push(entry);
        if self.left_behind.len() > MOST_LEFT_BEHIND {
            self.left_behind.remove(0);
        }
    }

    /// The save is tried again later, and the user is told once.
    fn note_failure(&mut self, error: &Error) {
        log::warn!("autosave failed: {error}");
        self.note_change(Urgency::WhilePlaying);
        if !self.is_failing {
            self.notice = Some(format!(
                "Nothing is being kept for next time: {error}. Everything else works."
            ));
        }
        self.is_failing = true;
    }
}
