//! The thread that owns the document: it does the work that it is sent, plays the board at the
//! speed wished for, and autosaves.

use super::autosave::Autosave;
use super::desk::Desk;
use super::editor::Document;
use super::lockstep::Lockstep;
use super::publisher::Publisher;
use super::save_file::Save;
use super::session::{Illustrator, Message, Shared, Wishes};
use super::store::{Slot, Store};
use crate::engine::{EngineKind, Setup, generation_after};
use crate::life::{ErrorKind, Pattern, Progress, Result};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub enum Start {
    /// `is_kept` is false for a board named on the command line, until it is edited.
    Fresh {
        pattern: Pattern,
        plays: bool,
        is_kept: bool,
    },
    Resumed {
        save: Box<Save>,
        slot: Option<Slot>,
        plays: bool,
    },
}

pub struct Worker {
    shared: Arc<Shared>,
    desk: Desk,
    publisher: Publisher,
    wishes: Wishes,
    /// The generation that this beat is to reach, and when the next beat falls.
    goal: u64,
    next_beat: Instant,
}

impl Worker {
    pub(super) fn new(
        shared: Arc<Shared>,
        start: Start,
        setup: &Setup,
        store: Store,
        illustrator: Illustrator,
    ) -> Result<Self> {
        shared.status.lock().busy = Some(("Setting up the board", Instant::now()));
        let mut autosave = Autosave::new(
            store.clone(),
            shared.clone(),
            !matches!(start, Start::Fresh { is_kept: false, .. }),
        );
        let (document, playing) = match start {
            Start::Fresh { pattern, plays, .. } => {
                (Document::new(pattern, setup, &shared.progress)?, plays)
            }
            Start::Resumed { save, slot, plays } => {
                let mut document = Document::new(
                    Pattern::default(),
                    &setup.with_engine(EngineKind::Auto),
                    &Progress::default(),
                )?;
                document.timeline.prefer(setup.engine);
                let outcome = document.resume(
                    &save.recipe,
                    save.label.generation,
                    save.now,
                    &shared.progress,
                );
                document.forget_history();
                // A save that did not come back whole is left as it is.
                (autosave.is_wanted, autosave.slot) =
                    (outcome.is_ok(), slot.filter(|_| outcome.is_ok()));
                if let Err(error) = &outcome {
                    shared.tell(format!(
                        "The last board did not come back whole ({error}). It is still under Saves."
                    ));
                }
                (document, plays && outcome.is_ok())
            }
        };
        let (lockstep, view_to_keep, answers) = Default::default();
        let desk = Desk {
            document,
            store,
            playing,
            lockstep,
            illustrator,
            autosave,
            view_to_keep,
            answers,
        };
        Ok(Self {
            publisher: Publisher::new(shared.clone()),
            shared,
            desk,
            wishes: Wishes::default(),
            goal: 0,
            next_beat: Instant::now(),
        })
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        self.desk.autosave.note_change(false);
        loop {
            self.take_wishes();
            self.guarded(None, |worker| {
                worker.publisher.publish(&mut worker.desk, &worker.wishes)
            });
            self.desk.answers.drain(..).for_each(|answer| answer());
            let is_behind = self.desk.playing && self.desk.document.generation() < self.goal;
            let beat = self.plays().then(|| {
                if is_behind {
                    Instant::now()
                } else {
                    self.next_beat
                }
            });
            let first = match [beat, self.publisher.due(), self.desk.autosave.due()]
                .into_iter()
                .flatten()
                .min()
            {
                Some(due) => messages.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => messages.recv().map_err(|_| RecvTimeoutError::Disconnected),
            };
            let (closed, began) = (
                matches!(first, Err(RecvTimeoutError::Disconnected)),
                Instant::now(),
            );
            // However much is waiting, the picture must not fall far behind.
            let more = std::iter::from_fn(|| {
                (began.elapsed() < Duration::from_millis(30)).then(|| messages.try_recv().ok())?
            });
            if closed
                || !first
                    .into_iter()
                    .chain(more)
                    .all(|message| self.handle(message))
            {
                break;
            }
            if self.plays() {
                self.guarded(None, Self::play);
            }
            if self
                .desk
                .autosave
                .due()
                .is_some_and(|due| due <= Instant::now())
            {
                self.desk.save_changes();
            }
        }
        self.take_wishes();
        self.desk.save_changes();
        self.desk.autosave.wait();
    }

    /// Says whether to go on.
    fn handle(&mut self, message: Message) -> bool {
        let Message::Work(doing, job) = message else {
            return !matches!(message, Message::Close);
        };
        let (recipe, generation, was_playing) = (
            self.desk.document.timeline.recipe().clone(),
            self.desk.document.generation(),
            self.desk.playing,
        );
        self.guarded(Some(doing), |worker| {
            job(&mut worker.desk, &worker.shared.progress)
        });
        let Desk {
            document,
            autosave,
            playing,
            ..
        } = &mut self.desk;
        let (was_edited, has_moved) = (
            !recipe.is_same(document.timeline.recipe()),
            generation != document.generation(),
        );
        autosave.is_wanted |= was_edited;
        // A board that was worked on stays among the recent ones when another takes its place.
        if !recipe.steps.is_empty() && recipe.shared_steps(document.timeline.recipe()).is_none() {
            autosave.leave_slot();
        }
        if was_edited || has_moved || was_playing != *playing {
            autosave.note_change(true);
        }
        if has_moved || !was_playing {
            (self.goal, self.next_beat) = (0, Instant::now());
        }
        self.publisher.note_work();
        true
    }

    fn take_wishes(&mut self) {
        let wishes = self.shared.wishes.lock().clone();
        if wishes.speed != self.wishes.speed {
            (self.goal, self.next_beat) = (0, Instant::now());
        }
        if wishes.view_to_keep != self.desk.view_to_keep {
            self.desk.view_to_keep = wishes.view_to_keep.clone();
            self.desk.autosave.note_change(!self.desk.playing);
        }
        self.wishes = wishes;

        let revision = self.desk.document.revision;
        let was_comparing = self.desk.lockstep.is_some();
        self.desk
            .lockstep
            .take_if(|lockstep| !self.wishes.compares || lockstep.revision != revision);
        if self.wishes.compares
            && self.desk.lockstep.is_none()
            && self.publisher.comparison_failed != Some(revision)
        {
            self.guarded(Some("Copying the board"), |worker| {
                Lockstep::new(&mut worker.desk.document, &worker.shared.progress)
                    .map(|lockstep| worker.desk.lockstep = Some(lockstep))
            });
            self.publisher.comparison_failed = self.desk.lockstep.is_none().then_some(revision);
            self.publisher.note_work();
        } else if was_comparing != self.desk.lockstep.is_some() {
            self.publisher.note_work();
        }
    }

    fn plays(&self) -> bool {
        // Until the window has said what it shows, there is nobody to play to.
        self.desk.playing && !self.shared.wishes.lock().is_away && self.wishes.sight.is_some()
    }

    fn play(&mut self) -> Result<()> {
        let (generation, now) = (self.desk.document.generation(), Instant::now());
        if generation >= self.goal {
            if now < self.next_beat {
                return Ok(());
            }
            let (interval, generations) = self.wishes.speed.beat(
                self.desk.document.board().topology(),
                generation,
                self.wishes.limits_flashing,
            );
            self.next_beat = (self.next_beat + interval).max(now);
            self.goal = generation_after(generation, generations)?;
            self.shared.status.lock().busy = Some(("Preparing the kernel", now));
            let prepared = self
                .desk
                .document
                .board()
                .prepare(generations, &self.shared.progress);
            self.shared.status.lock().busy = None;
            prepared?;
        }
        self.desk.advance_toward(self.goal, &self.shared.progress)?;
        self.desk.autosave.note_change(false);
        self.publisher
            .note_generations(self.desk.document.generation() >= self.goal);
        Ok(())
    }

    /// Does a piece of work. A failure pauses the board and is told; a lost device is recovered from.
    fn guarded(&mut self, doing: Option<&'static str>, work: impl FnOnce(&mut Self) -> Result<()>) {
        self.shared.progress.reset();
        if let Some(doing) = doing {
            self.shared.status.lock().busy = Some((doing, Instant::now()));
            (self.shared.repaint)();
        }
        let mut outcome = work(self);
        if outcome
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::DeviceLost)
        {
            self.desk.document.timeline.note_device_lost();
            self.tell_notices();
            self.shared.status.lock().busy = Some(("Rebuilding the board", Instant::now()));
            outcome = self
                .desk
                .document
                .go_to(self.desk.document.generation(), &self.shared.progress);
            self.publisher.note_work();
        }
        self.tell_notices();
        if let Err(error) = outcome {
            self.desk.playing = false;
            if error.kind() != ErrorKind::Cancelled {
                self.shared.tell(error);
            }
        }
        let mut status = self.shared.status.lock();
        if status.busy.take().is_some() || status.playing != self.desk.playing {
            status.playing = self.desk.playing;
            (self.shared.repaint)();
        }
    }

    fn tell_notices(&mut self) {
        self.desk
            .document
            .timeline
            .notices
            .drain(..)
            .for_each(|notice| self.shared.tell(notice));
    }
}
