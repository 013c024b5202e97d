//! Keeps the board on disk as it changes, on a thread of its own.

use super::save_file::Save;
use super::session::Shared;
use super::store::{Slot, Store};
use crate::life::{ErrorKind, Result};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const AFTER_AN_EDIT: Duration = Duration::from_millis(700);
const WHILE_PLAYING: Duration = Duration::from_secs(5);
/// Saving takes at most about this share of the time.
const WAIT_PER_SAVING: u32 = 20;

pub struct Autosave {
    store: Store,
    shared: Arc<Shared>,
    pub slot: Option<Slot>,
    /// A board that was named on the command line is kept only once it has been worked on.
    pub is_wanted: bool,
    due: Option<Instant>,
    not_before: Instant,
    writer: Option<JoinHandle<(Option<Slot>, Duration, bool)>>,
    has_warned: bool,
}

impl Autosave {
    pub fn new(store: Store, shared: Arc<Shared>, is_wanted: bool) -> Self {
        Self {
            store,
            shared,
            slot: None,
            is_wanted,
            due: None,
            not_before: Instant::now(),
            writer: None,
            has_warned: false,
        }
    }

    /// Notes a change: one that the user made, or else the passing of generations.
    pub fn note_change(&mut self, by_user: bool) {
        let due = Instant::now()
            + if by_user {
                AFTER_AN_EDIT
            } else {
                WHILE_PLAYING
            };
        self.due = self
            .is_wanted
            .then(|| self.due.map_or(due, |earlier| earlier.min(due)));
    }

    /// When the next save is to be made.
    pub fn due(&mut self) -> Option<Instant> {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait();
        }
        let busy_until = self.writer.as_ref().map(|_| Instant::now() + AFTER_AN_EDIT);
        self.due
            .map(|due| due.max(busy_until.unwrap_or(self.not_before)))
    }

    /// Says whether there is a change to save. If so, `write` must follow.
    pub fn take_change(&mut self) -> bool {
        self.wait();
        self.due.take().is_some()
    }

    /// `start` is when the work of making the save began.
    pub fn write(&mut self, save: Result<Save>, start: Instant) {
        if save
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::DeviceLost)
        {
            // The board is about to be rebuilt.
            return self.note_change(false);
        }
        let (store, shared, slot, has_warned) = (
            self.store.clone(),
            self.shared.clone(),
            self.slot.take(),
            self.has_warned,
        );
        self.writer = Some(std::thread::spawn(move || {
            let slot = slot.map_or_else(|| store.new_slot(), Ok);
            let outcome = slot
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|slot| store.autosave(slot, &save?));
            if let Some(error) = outcome.as_ref().err().filter(|_| !has_warned) {
                shared.tell(format!(
                    "Nothing is being kept for next time: {error}. Everything else works."
                ));
            }
            (slot.ok(), start.elapsed(), outcome.is_err())
        }));
    }

    /// Leaves the file as it is, among the recent boards. The next save takes a new one.
    pub fn leave_slot(&mut self) {
        self.wait();
        self.slot = None;
    }

    pub fn wait(&mut self) {
        if let Some(Ok((slot, taken, failed))) = self.writer.take().map(JoinHandle::join) {
            (self.slot, self.not_before) = (slot, Instant::now() + taken * WAIT_PER_SAVING);
            self.has_warned |= failed;
        }
    }
}
