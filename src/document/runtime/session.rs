//! The window's handle on the document, and the few lines of thread around its loop. Nothing here
//! waits for the simulation, except closing.

use super::worker::Worker;
use crate::document::protocol::{Command, Event, OnQuit, Status, ViewRequest};
use crate::document::storage::{Save, Store};
use crate::engine::{Setup, SparePromise};
use crate::host::{Duration, HeapTrimmer, Inbox, Instant, Outbox, Task, Threading, channel, sleep};
use crate::life::{Error, Result, Rule};
use crate::timeline::Recipe;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::task::Waker;

/// The thread closes the document when the sender is dropped.
enum Message {
    Command(Command),
    View(Box<ViewRequest>),
    Hide(SparePromise),
    TabClosed,
}

/// The board that a tab begins with.
pub enum Start {
    Fresh {
        recipe: Recipe,
        plays: bool,
        /// False for a board named on the command line, which is saved only once it has been
        /// worked on.
        is_kept: bool,
    },
    Resumed {
        save: Box<Save>,
        path: PathBuf,
        plays: bool,
    },
    /// The newest autosave of the store's tab, which is read on the document's thread.
    Kept { plays: bool },
    /// An empty plane.
    Blank(Rule),
}

pub struct Session {
    mailbox: Mailbox,
    sender: Option<Outbox<Message>>,
    task: Option<Task<Result<()>>>,
    /// The last request that was sent, unless the board has been hidden since.
    request: Option<ViewRequest>,
    commands_sent: u64,
    /// How many commands there are up to the last one that writes a file.
    commands_to_last_output: u64,
    /// Likewise, up to the last one that may make the board work.
    commands_to_last_work: u64,
}

impl Session {
    /// `waker` is woken whenever there is something new to show.
    pub fn start(start: Start, setup: Setup, store: Store, waker: Waker) -> Self {
        let mailbox = Mailbox::new(waker);
        let (sender, inbox) = channel();
        let their_mailbox = mailbox.clone();
        let task = Task::spawn_loop(async move || {
            let _on_ending = WakeOnDrop(their_mailbox.clone());
            run(start, &setup, store, their_mailbox, &inbox).await
        });
        Self {
            mailbox,
            sender: Some(sender),
            task: Some(task),
            request: None,
            commands_sent: 0,
            commands_to_last_output: 0,
            commands_to_last_work: 0,
        }
    }

    pub fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        if command.output().is_some() {
            self.commands_to_last_output = self.commands_sent;
        }
        if command.may_make_work() {
            self.commands_to_last_work = self.commands_sent;
        }
        self.post(Message::Command(command));
    }

    pub fn request_view(&mut self, request: ViewRequest) {
        if self.request.as_ref() != Some(&request) {
            self.request = Some(request.clone());
            self.post(Message::View(Box::new(request)));
        }
    }

    /// Stops the board and parks it, until the next `request_view`.
    pub fn hide(&mut self, promise: SparePromise) {
        self.request = None;
        self.post(Message::Hide(promise));
    }

    /// Call it before closing, if the board is not to come back at the next start.
    pub fn note_tab_closed(&self) {
        self.post(Message::TabClosed);
    }

    /// A thread that has ended is reported by `failure`.
    fn post(&self, message: Message) {
        if let Some(sender) = &self.sender {
            sender.send(message);
        }
    }

    /// The latest status, and the events since the last call.
    pub fn poll(&self) -> (Status, Vec<Event>) {
        self.mailbox.take()
    }

    /// Whether `status` shows the result of every command that has been sent.
    pub fn is_answered_by(&self, status: &Status) -> bool {
        status.is_ready && status.commands_done == self.commands_sent
    }

    /// Whether, as of `status`, commands are waiting for a jump to end.
    pub fn is_held_up_by_jump(&self, status: &Status) -> bool {
        // One of the commands that are not done is the jump's own.
        status.is_jumping && self.commands_sent > status.commands_done + 1
    }

    /// Whether, as of `status`, a file that was asked for has still to be written.
    pub fn owes_output(&self, status: &Status) -> bool {
        status.commands_done < self.commands_to_last_output
    }

    /// Whether the board is work, or may be once the commands that `status` does not show are done.
    pub fn may_hold_work(&self, status: &Status) -> bool {
        !status.is_ready || status.is_work || status.commands_done < self.commands_to_last_work
    }

    /// Why the document's thread has ended, if it has.
    pub fn failure(&mut self) -> Option<Error> {
        let task = self.task.take_if(|task| task.is_done())?;
        // The window outlives a panic there, to tell the user of it.
        let panic = || Error::invalid("the simulation stopped unexpectedly; please report it");
        task.try_join().map_or_else(|| Some(panic()), Result::err)
    }

    /// Waits for the files that were asked for and for the last autosave. Other slow work is
    /// cancelled, unless a file is to be written after it. Gives the events that nobody has seen.
    pub fn close(&mut self) -> Vec<Event> {
        loop {
            if let Some(events) = self.try_close() {
                return events;
            }
            sleep(Duration::from_millis(2));
        }
    }

    /// As `close`, but gives none where that would wait. Call it until it gives some.
    pub fn try_close(&mut self) -> Option<Vec<Event>> {
        self.sender = None;
        if self.task.as_ref().is_none_or(Task::is_done) {
            let (_, events) = self.mailbox.take();
            return Some(events);
        }
        let status = self.mailbox.status();
        if let Some(busy) = &status.busy
            && busy.on_quit == OnQuit::Cancel
            && !self.owes_output(&status)
        {
            busy.progress.cancel();
        }
        None
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close();
    }
}

/// Has the window look at the session when its thread ends, even by a panic.
struct WakeOnDrop(Mailbox);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.wake();
    }
}

/// The document's thread. It fails only if the first board cannot be set up.
async fn run(
    start: Start,
    setup: &Setup,
    store: Store,
    mailbox: Mailbox,
    messages: &Inbox<Message>,
) -> Result<()> {
    let threading = Threading::Background;
    let mut worker = Worker::new(start, setup, store, mailbox, threading, Instant::now())?;
    let mut next_tick = Some(Instant::now());
    let mut heap = HeapTrimmer::new(Instant::now());
    loop {
        let received = messages.next(next_tick.or(heap.due())).await;
        let now = Instant::now();
        if next_tick.is_some() {
            heap.note_work();
        }
        next_tick = Some(now);
        // The next tick comes once every waiting message has been taken in.
        match received {
            Ok(Message::Command(command)) => worker.submit(command),
            Ok(Message::View(request)) => worker.set_view(*request, now),
            Ok(Message::Hide(promise)) => worker.hide(promise),
            Ok(Message::TabClosed) => worker.is_tab_closed = true,
            Err(RecvTimeoutError::Timeout) => next_tick = worker.tick(now),
            Err(RecvTimeoutError::Disconnected) => {
                worker.close(now);
                return Ok(());
            }
        }
        heap.trim_if_due(Instant::now());
    }
}

/// Where the document leaves its status and its events for the window. Clones share it.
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
