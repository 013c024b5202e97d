//! A trip that is under way: stepping it on, and counting the board at its stops.

use super::comparison::CHECK_INTERVAL;
use super::journey::Journey;
use super::publisher::Publisher;
use super::workspace::Workspace;
use crate::document::history::Trip;
use crate::document::protocol::{Busy, Command, OnQuit};
use crate::host::{Duration, Instant};
use crate::life::Result;
use crate::timeline::SHORT_REPLAY;

/// A trip that ends sooner than this shows only where it ends.
const UNSEEN_TRIP: Duration = Duration::from_millis(250);

pub struct Travelling {
    pub trip: Trip,
    pub busy: Busy,
    /// None for a rebuild, and for the way to the first board.
    pub command: Option<Command>,
    journey: Journey,
}

impl Travelling {
    pub fn new(
        trip: Trip,
        busy: Busy,
        command: Option<Command>,
        workspace: &mut Workspace,
    ) -> Self {
        let start = workspace.document().generation();
        let last_sample = workspace.document().timeline().curve().samples().last();
        let is_on_graph = last_sample.is_some_and(|sample| sample.generation >= trip.target);
        let free_counting = workspace.document().setup().pace.free_counting;
        let journey = if is_on_graph && trip.is_replay {
            Journey::direct(start, trip.target)
        } else if workspace.comparison().is_running() {
            // Nearer stops would have the two boards compared at every generation.
            Journey::with_stops(start, trip.target, free_counting)
                .with_stride_of_at_least(CHECK_INTERVAL)
        } else {
            Journey::with_stops(start, trip.target, free_counting)
        };
        Self {
            trip,
            busy,
            command,
            journey,
        }
    }

    pub fn is_too_young_to_show(&self, now: Instant) -> bool {
        now < self.busy.since + UNSEEN_TRIP
    }

    pub fn has_arrived(&self, workspace: &mut Workspace) -> bool {
        workspace.document().timeline().is_at(self.trip.target)
    }

    /// Whether a quit waits for it, when the board is at this generation.
    pub fn is_worth_finishing(&self, generation: u64) -> bool {
        let way_left = self.trip.target.saturating_sub(generation);
        self.busy.on_quit == OnQuit::Finish && way_left <= SHORT_REPLAY
    }

    /// Works briefly toward the journey's next stop, and counts the board if it gets there.
    pub fn step(&mut self, workspace: &mut Workspace, publisher: &mut Publisher) -> Result<()> {
        if self.has_arrived(workspace) {
            return Ok(());
        }
        if workspace.document().is_spoilt() {
            // The device was lost on the way, so the next step goes back to a snapshot.
            workspace.prepare_for_rebuild();
            self.trip.is_replay = true;
        }
        let progress = &self.busy.progress;
        let stop = self.journey.next_stop(workspace.document().generation());
        let start = Instant::now();
        workspace.step_toward(stop, progress)?;
        if workspace.document().board().is_in_cycle() {
            // The whole way is at most one lap, so any more stepping is done only for the graph.
            self.journey.add_counting_time(start.elapsed());
        } else {
            self.journey.add_stepping_time(start.elapsed());
        }
        publisher.invalidate();

        let timeline = workspace.document().timeline();
        self.journey.report(timeline.generation(), progress);
        if timeline.is_at(stop) {
            let start = Instant::now();
            publisher.sample(workspace)?;
            self.journey.add_counting_time(start.elapsed());
        }
        Ok(())
    }
}
