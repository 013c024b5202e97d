//! Where the document leaves its status and its events for the window.

use crate::document::protocol::{Event, Status};
use parking_lot::Mutex;
use std::sync::Arc;
use std::task::Waker;

/// Clones share it.
#[derive(Clone)]
pub struct Mailbox {
    /// One lock for both, so that an event is never seen before the status that goes with it.
    contents: Arc<Mutex<(Status, Vec<Event>)>>,
    /// Tells the window that there is something new to show.
    waker: Waker,
}

impl Mailbox {
    pub fn new(waker: Waker) -> Self {
        Self {
            contents: Arc::default(),
            waker,
        }
    }

    pub fn status(&self) -> Status {
        let (status, _) = &*self.contents.lock();
        status.clone()
    }

    /// The latest status, and the events that nobody has taken yet.
    pub fn take(&self) -> (Status, Vec<Event>) {
        let (status, events) = &mut *self.contents.lock();
        (status.clone(), std::mem::take(events))
    }

    pub(super) fn post(&self, new_status: Status, new_events: Vec<Event>) {
        let (status, events) = &mut *self.contents.lock();
        *status = new_status;
        events.extend(new_events);
    }

    pub(super) fn wake(&self) {
        self.waker.wake_by_ref();
    }
}
