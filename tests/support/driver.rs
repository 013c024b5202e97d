//! The document's loop with no thread, on a clock that only the test moves.

use super::*;
use std::sync::{Arc, Mutex};
use std::task::Wake;
use std::time::{Duration, Instant};

/// Presses Esc the moment that work of some label shows.
#[derive(Default)]
struct Escape(Mutex<Option<(&'static str, Mailbox)>>);

impl Wake for Escape {
    fn wake(self: Arc<Self>) {
        let mut waiting = self.0.lock().unwrap();
        let Some((label, mailbox)) = &*waiting else {
            return;
        };
        if let Some(busy) = mailbox.status().busy.filter(|busy| busy.label == *label) {
            busy.progress.cancel();
            *waiting = None;
        }
    }
}

pub struct Driver {
    worker: Worker,
    mailbox: Mailbox,
    escape: Arc<Escape>,
    now: Instant,
    sent: u64,
    setup: Setup,
    pub store: Store,
    pub status: Status,
    /// All since the start, or since the test last took them.
    pub events: Vec<Event>,
}

impl Driver {
    /// As a board named on the command line, but paused.
    pub fn with(pattern: Pattern, setup: &Setup, store: &Store) -> Self {
        let start = Start::Fresh {
            recipe: Recipe::new(pattern),
            plays: false,
            is_kept: false,
        };
        let mut driver = Self::starting(start, setup, store);
        driver.settle();
        driver
    }

    /// Nothing has been ticked yet.
    pub fn starting(start: Start, setup: &Setup, store: &Store) -> Self {
        let escape = Arc::new(Escape::default());
        let mailbox = Mailbox::new(escape.clone().into());
        let now = Instant::now();
        let worker = Worker::new(
            start,
            setup,
            store.clone(),
            mailbox.clone(),
            Threading::Inline,
            now,
        );
        Self {
            worker: worker.unwrap(),
            mailbox,
            escape,
            now,
            sent: 0,
            setup: setup.clone(),
            store: store.clone(),
            status: Status::default(),
            events: Vec::new(),
        }
    }

    /// As a plain `lifeboard`.
    pub fn resuming(setup: &Setup, store: &Store) -> Self {
        let mut driver = Self::starting(latest_board(store, setup), setup, store);
        driver.settle();
        driver
    }

    /// Gives the events that the window would not have seen.
    pub fn quit(self) -> Vec<Event> {
        self.worker.close(self.now);
        self.mailbox.take().1
    }

    pub fn restart(self) -> Self {
        let setup = self.setup.clone();
        let store = self.store.clone();
        self.quit();
        Self::resuming(&setup, &store)
    }

    /// Has the board watched, so that it can play.
    pub fn look(&mut self, request: ViewRequest) {
        self.look_at(Layers::Cells, request);
    }

    pub fn look_at(&mut self, layers: Layers, request: ViewRequest) {
        let region = VisibleRegion {
            area: rect(-512, -512, 1024, 1024),
            level: 0,
            layers,
        };
        self.worker.set_view(
            ViewRequest {
                region: Some(region),
                ..request
            },
            self.now,
        );
    }

    /// As when another tab is shown. It lasts until `look`.
    pub fn hide(&mut self) {
        self.worker.hide(self.setup.spares.promise());
    }

    pub fn submit(&mut self, command: Command) {
        self.sent += 1;
        self.worker.submit(command);
    }

    pub fn cancel_when_shown(&mut self, label: &'static str) {
        *self.escape.0.lock().unwrap() = Some((label, self.mailbox.clone()));
    }

    /// Each tick takes a millisecond. Gives when the next is due.
    pub fn tick(&mut self) -> Option<Instant> {
        let next = self.worker.tick(self.now);
        self.now += Duration::from_millis(1);
        let (status, events) = self.mailbox.take();
        self.status = status;
        self.events.extend(events);
        next
    }

    /// Lets time pass, ticking only when the loop asks for it.
    pub fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            let next = self.tick().unwrap_or(end);
            self.now = next.min(end).max(self.now);
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Status) -> bool) {
        let start = Instant::now();
        loop {
            let next = self.tick();
            if holds(&self.status) {
                return;
            }
            let next = next.unwrap_or_else(|| panic!("the loop went idle before {what}"));
            self.now = self.now.max(next);
            assert!(
                start.elapsed().as_secs() < 90,
                "gave up waiting until {what}"
            );
        }
    }

    #[track_caller]
    pub fn settle(&mut self) {
        let sent = self.sent;
        self.until("every command is done", |status| {
            status.is_ready && status.commands_done == sent && status.busy.is_none()
        });
    }

    /// Gives the command's error, if it failed.
    #[track_caller]
    pub fn attempt(&mut self, command: Command) -> Option<Error> {
        let seen = self.events.len();
        self.submit(command);
        self.settle();
        self.events[seen..].iter().find_map(|event| match event {
            Event::Failed { error, .. } => Some(error.clone()),
            _ => None,
        })
    }

    #[track_caller]
    pub fn run(&mut self, command: Command) {
        assert_eq!(self.attempt(command), None);
    }

    #[track_caller]
    pub fn edit(&mut self, edit: Edit) {
        self.run(Command::Edit(edit));
    }

    #[track_caller]
    pub fn travel(&mut self, travel: Travel) {
        self.run(Command::Travel(travel));
    }

    #[track_caller]
    pub fn flip(&mut self, x: i64, y: i64) {
        self.edit(Edit::BeginStroke(Cell::new(x, y), Brush::PLAIN));
    }

    #[track_caller]
    pub fn cells(&mut self) -> LiveCells {
        self.states().into_keys().collect()
    }

    #[track_caller]
    pub fn states(&mut self) -> CellStates {
        self.run(Command::Export);
        let index = self
            .events
            .iter()
            .rposition(|event| matches!(event, Event::Exported(_)));
        let Event::Exported(text) = self.events.remove(index.unwrap()) else {
            unreachable!()
        };
        states_in(&text.parse().unwrap())
    }

    pub fn was_told(&self, words: &str) -> bool {
        self.events.iter().any(|event| match event {
            Event::Notice(text) => text.contains(words),
            Event::Recovered(error) => error.to_string().contains(words),
            _ => false,
        })
    }
}

/// The newest autosave, paused.
pub fn latest_board(store: &Store, setup: &Setup) -> Start {
    let mut failures = Vec::new();
    let latest = store.load_latest(&setup.budget, &mut failures);
    assert_eq!(failures, []);
    let (save, path) = latest.expect("a board was kept");
    Start::Resumed {
        save: Box::new(save),
        path,
        plays: false,
    }
}

/// With no folder to keep anything in.
pub fn driver_on(pattern: Pattern, engine: EngineKind) -> Driver {
    Driver::with(pattern, &on(engine), &Store::new(None))
}

/// A store in a folder that lasts as long as the second value.
pub fn scratch_store() -> (Store, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Store::new(Some(folder.path().to_owned())), folder)
}

/// The saves under Recent, newest first.
pub fn recent_saves(store: &Store) -> Vec<Save> {
    let options = formats::ReadOptions::within(&Budget::unlimited());
    store
        .recent_paths()
        .iter()
        .map(|path| store.load(path, &options).unwrap())
        .collect()
}

/// Plays a comparison, and checks each status on the way against the sparse step.
pub fn assert_comparison_is_of_one_generation(pattern: &Pattern, setup: &Setup) {
    let mut driver = Driver::with(pattern.clone(), setup, &Store::new(None));
    driver.look(ViewRequest {
        compares: true,
        speed: Speed::at_notch(8),
        ..ViewRequest::default()
    });
    driver.run(Command::TogglePlay);
    let mut live = live_in(pattern);
    let mut generation = 0;
    while generation < 40 {
        driver.tick();
        let status = &driver.status;
        live = stepped(
            &live,
            pattern.rule(),
            pattern.topology(),
            status.generation - generation,
        );
        generation = status.generation;
        let population = Some(live.len() as u128);
        let verdict = status.verdict.as_ref().unwrap();
        assert_eq!(verdict.generation, generation);
        assert_eq!(verdict.own.population, population);
        assert_eq!(verdict.partner.population, population);
        assert_eq!(status.population, population);
        for pane in [&status.view, status.partner_view.as_ref().unwrap()] {
            let View::Blocks(blocks) = pane else {
                panic!("a pane that is drawn live runs ahead")
            };
            assert_eq!(blocks.counts.iter().sum::<f32>(), live.len() as f32);
        }
    }
}
