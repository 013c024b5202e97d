//! The window's handle on the thread that owns the document. Nothing here waits for the simulation:
//! work goes in as closures, and the board's state comes out as a `Status`.

use super::desk::Desk;
use super::lockstep::Verdict;
use super::save_file::Thumbnail;
use super::speed::Speed;
use super::store::Store;
use super::worker::{Start, Worker};
use crate::engine::{Board, EngineKind, Setup, View};
use crate::life::{Error, Notes, Progress, Rect, Result, Rule, TileMap, Topology};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Instant;

/// The part of the board that is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    pub area: Rect,
    pub level: u32,
    pub with_activity: bool,
}

/// What the window wants of the board from moment to moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    pub speed: Speed,
    pub limits_flashing: bool,
    pub sight: Option<Sight>,
    /// Cells to hand over exactly, for counting neighbours.
    pub close_up: Option<Rect>,
    pub wants_overview: bool,
    pub compares: bool,
    /// The board is out of sight, and waits where it is.
    pub is_away: bool,
    /// Kept with the autosave.
    pub view_to_keep: serde_json::Value,
}

#[derive(Clone)]
pub struct Status {
    /// False until the first board is up.
    pub is_ready: bool,
    pub playing: bool,
    pub generation: u64,
    /// The ends of the timeline: where the run began, and the furthest that it has been.
    pub first_generation: u64,
    pub last_generation: u64,
    pub population: Option<u128>,
    pub bounds: Option<Rect>,
    pub rule: Rule,
    pub topology: Topology,
    pub engine: EngineKind,
    pub chosen_engine: EngineKind,
    pub adapter: Option<String>,
    pub generations_per_second: f64,
    pub can_undo: bool,
    pub can_redo: bool,
    pub notes: Arc<Notes>,
    pub seed: Option<u64>,
    pub view: View,
    pub partner_view: Option<View>,
    pub verdict: Option<Arc<Verdict>>,
    pub close_up: Option<Arc<(Rect, TileMap)>>,
    /// A small picture of the whole board, and what it covers.
    pub overview: Option<Arc<(Rect, Thumbnail)>>,
    /// Generations and their populations.
    pub history: Arc<Vec<[f64; 2]>>,
    /// What is being done, and since when.
    pub busy: Option<(&'static str, Instant)>,
}

impl Default for Status {
    fn default() -> Self {
        Self {
            is_ready: false,
            playing: false,
            generation: 0,
            first_generation: 0,
            last_generation: 0,
            population: None,
            bounds: None,
            rule: Rule::LIFE,
            topology: Topology::Plane,
            engine: EngineKind::Auto,
            chosen_engine: EngineKind::Auto,
            adapter: None,
            generations_per_second: 0.0,
            can_undo: false,
            can_redo: false,
            notes: Arc::default(),
            seed: None,
            view: View::Empty,
            partner_view: None,
            verdict: None,
            close_up: None,
            overview: None,
            history: Arc::default(),
            busy: None,
        }
    }
}

/// Draws a rectangle of a board within so many pixels. Pictures are the renderer's business.
pub type Illustrator = fn(&mut Board, Rect, u32) -> Result<Thumbnail>;

pub(super) struct Shared {
    pub wishes: Mutex<Wishes>,
    pub status: Mutex<Status>,
    pub notices: Mutex<Vec<String>>,
    /// Of the piece of work in hand.
    pub progress: Progress,
    /// Tells the window that there is something new to show.
    pub repaint: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    pub fn tell(&self, notice: impl ToString) {
        self.notices.lock().push(notice.to_string());
        (self.repaint)();
    }
}

pub(super) type Job = Box<dyn FnOnce(&mut Desk, &Progress) -> Result<()> + Send>;

pub(super) enum Message {
    Work(&'static str, Job),
    WishesChanged,
    Close,
}

/// The answer to a question, once it has come.
pub struct Pending<T>(Receiver<Result<T>>);

impl<T> Pending<T> {
    pub fn take(&self) -> Option<Result<T>> {
        self.0.try_recv().ok()
    }
}

pub struct Session {
    shared: Arc<Shared>,
    sender: Sender<Message>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Session {
    pub fn start(
        start: Start,
        setup: Setup,
        store: Store,
        illustrator: Illustrator,
        repaint: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (wishes, status, notices, progress) = Default::default();
        let shared = Arc::new(Shared {
            wishes,
            status,
            notices,
            progress,
            repaint: Box::new(repaint),
        });
        let (sender, receiver) = mpsc::channel();
        let theirs = shared.clone();
        let thread = std::thread::spawn(move || {
            let outcome = Worker::new(theirs.clone(), start, &setup, store, illustrator)
                .map(|worker| worker.run(&receiver));
            (theirs.repaint)();
            outcome
        });
        Self {
            shared,
            sender,
            thread: Some(thread),
        }
    }

    pub fn status(&self) -> Status {
        self.shared.status.lock().clone()
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.notices.lock())
    }

    /// Why the board could not be set up, if it could not.
    pub fn failure(&mut self) -> Option<Error> {
        let stopped = || {
            Err(Error::invalid(
                "the simulation stopped unexpectedly; please report it",
            ))
        };
        self.thread
            .take_if(|thread| thread.is_finished())?
            .join()
            .unwrap_or_else(|_| stopped())
            .err()
    }

    pub fn wish(&self, wishes: Wishes) {
        if std::mem::replace(&mut *self.shared.wishes.lock(), wishes.clone()) != wishes {
            self.sender.send(Message::WishesChanged).ok();
        }
    }

    /// Has work done in its turn. An error becomes a notice.
    pub fn work(
        &self,
        doing: &'static str,
        job: impl FnOnce(&mut Desk, &Progress) -> Result<()> + Send + 'static,
    ) {
        self.sender.send(Message::Work(doing, Box::new(job))).ok();
    }

    /// As `work`, but the result or the error comes back.
    pub fn ask<T: Send + 'static>(
        &self,
        doing: &'static str,
        job: impl FnOnce(&mut Desk, &Progress) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (sender, receiver) = mpsc::channel();
        let shared = self.shared.clone();
        self.work(doing, move |desk, progress| {
            desk.answer_later(job, progress, move |answer| {
                sender.send(answer).ok();
                (shared.repaint)();
            })
        });
        Pending(receiver)
    }

    /// Stops the piece of work in hand.
    pub fn cancel(&self) {
        self.shared.progress.cancel();
    }

    pub fn progress(&self) -> f32 {
        self.shared.progress.fraction()
    }
}

impl Drop for Session {
    /// Waits for the last autosave.
    fn drop(&mut self) {
        self.sender.send(Message::Close).ok();
        while self
            .thread
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            self.cancel();
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }
}
