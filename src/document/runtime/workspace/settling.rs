//! Finds where a board that has begun to repeat settled, and pauses it there once.
//!
//! The engine notices a repeat some time after it began, and with a multiple of its period. The
//! exact figures take a search back through the run. That is done on a copy, as a task.

use super::Workspace;
use crate::analysis::tighten_cycle;
use crate::document::history::UndoRole;
use crate::document::protocol::{Busy, Event};
use crate::document::runtime::jump::Jump;
use crate::document::storage::Urgency;
use crate::engine::{Cycle, EngineKind, Pace, Setup};
use crate::host::{Instant, Task, can_wait};
use crate::life::{Error, Pattern, Result, format_count};
use crate::timeline::{SnapshotPolicy, Timeline, Version};

/// The search's own snapshots take at most this share of the budget.
const BUDGET_PER_SNAPSHOTS: u64 = 8;

#[derive(Default)]
pub struct SettlingWatch {
    search: Option<SettlingSearch>,
    /// A search of these cells has failed or been stopped, and is not made again.
    given_up: Option<Version>,
}

struct SettlingSearch {
    version: Version,
    busy: Busy,
    /// The board waits for the answer, so as to pause there.
    holds_play: bool,
    task: Task<Result<Settled>>,
}

struct Settled {
    cycle: Cycle,
    /// Those of its first generation, if they are few enough.
    cells: Option<Pattern>,
}

impl Workspace {
    pub fn is_seeking_settling(&self) -> bool {
        self.settling.search.is_some()
    }

    /// The search that play is waiting for.
    pub fn holding_play(&self) -> Option<&Busy> {
        let search = self.settling.search.as_ref()?;
        search.holds_play.then_some(&search.busy)
    }

    pub fn cancel_settling_search(&mut self) {
        if let Some(search) = self.settling.search.take() {
            search.busy.progress.cancel();
            search.task.try_join();
        }
    }

    /// Call it whenever no jump is under way. Gives the jump back to where the board settled.
    pub fn watch_settling(&mut self, is_flat_out: bool, now: Instant) -> Option<Jump> {
        let version = self.document.recipe().version().of_cells();
        match &mut self.settling.search {
            Some(search) if search.version == version => search.holds_play &= self.is_playing,
            Some(_) => self.cancel_settling_search(),
            None if self.settling.given_up == Some(version) => {}
            None => self.settling.search = self.start_search(is_flat_out, now),
        }
        let search = self
            .settling
            .search
            .take_if(|search| search.task.is_done())?;
        let outcome = search
            .task
            .join()
            .and_then(|settled| self.note_settled(settled, search.holds_play, now));
        outcome.unwrap_or_else(|error| {
            log::info!("where the board settled stays unknown: {error}");
            self.settling.given_up = Some(version);
            if search.holds_play {
                self.set_playing(false);
                self.announce(Event::Notice(
                    "Paused, since the board has begun to repeat.".to_owned(),
                ));
            }
            None
        })
    }

    fn start_search(&mut self, is_flat_out: bool, now: Instant) -> Option<SettlingSearch> {
        let timeline = self.document.timeline_mut();
        let known = timeline.board().cycle()?;
        if timeline.settling().is_some() || timeline.next_edit().is_some() {
            return None;
        }
        let recipe = timeline.recipe().clone();
        let version = recipe.version().of_cells();
        // An oscillator that is being watched must not stop. A soup has nothing more to show.
        let holds_play = self.is_playing && (is_flat_out || recipe.origin.seed().is_some());
        let known_boards = timeline.known_boards();
        let setup = Setup {
            pace: Pace {
                is_watched: false,
                ..timeline.setup().pace
            },
            ..timeline.setup().with_engine(EngineKind::Auto)
        };
        let busy = Busy::new("Finding where it settled", now);
        let progress = busy.progress.clone();
        let task = Task::start(self.threading, move || {
            // Where tasks are done as they are started, this would freeze the page.
            if !can_wait() {
                return Err(Error::unsupported("the search needs a thread"));
            }
            let most_bytes = setup.budget.limit() / BUDGET_PER_SNAPSHOTS;
            let snapshots = SnapshotPolicy::ForGoingBack { most_bytes };
            let mut copy = Timeline::of_recipe(recipe.clone(), &setup, snapshots, &progress)?;
            for board in known_boards {
                copy.remember(&recipe, board);
            }
            let start = recipe.last_change().min(known.since);
            let cycle = tighten_cycle(&mut copy, start, known, &progress)?;
            let cells = copy.snapshot_if_small();
            Ok(Settled { cycle, cells })
        });
        Some(SettlingSearch {
            version,
            busy,
            holds_play,
            task,
        })
    }

    fn note_settled(
        &mut self,
        settled: Settled,
        holds_play: bool,
        now: Instant,
    ) -> Result<Option<Jump>> {
        let Settled { cycle, cells } = settled;
        let recipe = self.document.recipe().clone();
        let timeline = self.document.timeline_mut();
        timeline.remember_settling(&recipe, cycle);
        if let Some(cells) = cells {
            timeline.remember(&recipe, cells);
        }
        self.autosaver.note_change(Urgency::AfterAction);
        // A board that has repeated from its start has no story that ends.
        if !holds_play || cycle.since <= recipe.last_change() {
            return Ok(None);
        }
        self.set_playing(false);
        self.announce(Event::Notice(format!(
            "Paused where it settled, at generation {}. From here on it only repeats.",
            format_count(cycle.since)
        )));
        let busy = Busy::new("Going back to where it settled", now);
        let to = self.document.mark_at(cycle.since);
        self.begin_jump(to, UndoRole::None, &busy).map(Some)
    }
}
