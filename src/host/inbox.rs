//! A channel to a task that spends its life waiting for messages; see `Task::spawn_loop`.

use super::{Instant, machine, wake_all};
use std::sync::mpsc::{self, RecvTimeoutError};

pub fn channel<T>() -> (Outbox<T>, Inbox<T>) {
    let (sender, receiver) = mpsc::channel();
    (Outbox(sender), Inbox(receiver))
}

/// Dropping it closes the channel.
pub struct Outbox<T>(mpsc::Sender<T>);

impl<T> Outbox<T> {
    /// A message to a task that has ended is dropped.
    pub fn send(&self, message: T) {
        self.0.send(message).ok();
        wake_all();
    }
}

impl<T> Drop for Outbox<T> {
    fn drop(&mut self) {
        wake_all();
    }
}

pub struct Inbox<T>(mpsc::Receiver<T>);

impl<T> Inbox<T> {
    /// Waits for a message, for ever or until a time.
    pub async fn next(&self, until: Option<Instant>) -> Result<T, RecvTimeoutError> {
        machine::receive(&self.0, until).await
    }

    /// The newest of the messages that are waiting. The others are dropped.
    pub fn latest(&self) -> Option<T> {
        self.0.try_iter().last()
    }
}
