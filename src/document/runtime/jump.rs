//! A *jump* takes the board to another state: another generation, an earlier recipe for Undo, or a
//! new board. It may take many ticks, and may be stopped on the way.
//!
//! ```text
//!   plan ──▶ begin ──▶ step, step, ... ──▶ finish, or abandon
//!     │        │         └ stops now and then, to count the population for the graph
//!     │        └ puts the board at the nearest known state: itself, a snapshot or the origin
//!     └ changes nothing, so the autosaver can still save what the jump would drop
//! ```

use super::publisher::Publisher;
use super::workspace::Workspace;
use crate::document::history::{Document, UndoRole};
use crate::document::protocol::{Busy, Command, OnQuit};
use crate::host::{Instant, TimeShare};
use crate::life::{Pattern, Progress, Result, format_count};
use crate::timeline::{Mark, SHORT_REPLAY, Timeline};

/// A long jump stops between half this often and this often.
const MOST_STOPS: u64 = 512;
/// The GPU is slower if it stops more often than this, since it steps several generations a pass.
const FULL_SPEED_STRIDE: u64 = 16;
/// A short jump gives up that speed for a curve of at least half this many points.
const STOPS_FOR_A_CURVE: u64 = 128;
const EARLY_STOPS_PER_DOUBLING: u64 = 16;
/// Beyond its free time, counting may take this share of the time spent stepping.
const COUNTING_SHARE: TimeShare = TimeShare::one_in(5);

#[must_use]
pub struct Jump {
    pub busy: Busy,
    /// The command that ends with it. None for a rebuild, and for the jump to the first board.
    pub command: Option<Command>,
    from: Mark,
    to: Mark,
    role: UndoRole,
    /// The generation that the stepping starts from.
    start: u64,
    /// It starts again from an earlier state, and does not just run on.
    is_replay: bool,
    /// The cells at `from`, to come back to if it is stopped.
    fallback: Option<Pattern>,
    /// The generations between stops: a power of two, which every engine steps quickest.
    stride: u64,
    /// The first stops come sooner, so that the graph has the start of a run that then repeats.
    starts_slowly: bool,
    counting: TimeShare,
}

impl Jump {
    /// Works out the way to another state, without moving the board.
    pub fn plan(timeline: &mut Timeline, to: Mark, role: UndoRole, busy: &Busy) -> Self {
        let start = timeline.start_of_way_to(&to);
        let is_replay = !timeline.lies_ahead(&to);
        // Only a plain run ahead is left where it is stopped.
        let only_runs_ahead = !is_replay && role == UndoRole::None;
        let fallback = if to.generation > start && !only_runs_ahead {
            timeline.snapshot_if_small()
        } else {
            None
        };
        Self {
            busy: busy.clone(),
            command: None,
            from: timeline.mark(),
            to,
            role,
            start,
            is_replay,
            fallback,
            stride: u64::MAX,
            starts_slowly: false,
            counting: COUNTING_SHARE.with_credit(timeline.setup().pace.free_counting),
        }
    }

    /// For a jump from a board that is not worth coming back to.
    pub fn without_way_back(self) -> Self {
        Self {
            fallback: None,
            ..self
        }
    }

    fn target(&self) -> u64 {
        self.to.generation
    }

    fn distance_from(&self, generation: u64) -> u64 {
        self.target().saturating_sub(generation)
    }

    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// The state furthest back that the board may be left in, if the jump is stopped.
    pub fn earliest_end(&self) -> Mark {
        let is_long_replay = self.is_replay && self.distance_from(self.start) > SHORT_REPLAY;
        let generation = if is_long_replay && self.fallback.is_none() {
            self.start
        } else {
            self.target()
        };
        Mark {
            recipe: self.to.recipe.clone(),
            generation,
        }
    }

    /// Puts the board at the best known state on the way. If that fails, the board has not moved.
    pub fn begin(&mut self, document: &mut Document) -> Result<()> {
        document.restore_nearest(&self.to, self.role, &self.busy.progress)?;
        self.start = document.generation();
        // A Reset that changes nothing leaves nothing to undo.
        if self.role == UndoRole::Undoable && self.from.is_same(&self.to) {
            self.role = UndoRole::None;
        }
        Ok(())
    }

    /// Has the jump stop for the graph, unless it replays generations that the graph has already.
    pub fn add_stops(&mut self, timeline: &mut Timeline, shortest_stride: u64) {
        let last_sample = timeline.curve().samples().last();
        let is_on_graph = last_sample.is_some_and(|sample| sample.generation >= self.target());
        if is_on_graph && self.is_replay {
            return;
        }
        let distance = self.distance_from(self.start);
        let stride_for = |stops: u64| distance.div_ceil(stops).next_power_of_two();
        let stride_for_curve = stride_for(STOPS_FOR_A_CURVE).min(FULL_SPEED_STRIDE);
        self.stride = stride_for(MOST_STOPS)
            .max(stride_for_curve)
            .max(shortest_stride);
        self.starts_slowly = timeline.board().topology().size().is_some();
    }

    /// Where to step toward. While counting has had its share of the time, there are no stops.
    fn next_stop(&self, generation: u64) -> u64 {
        if !self.counting.is_paid_up() {
            return self.target();
        }
        let done = generation.saturating_sub(self.start);
        let mut stride = self.stride;
        if self.starts_slowly {
            let early_stride = (done / EARLY_STOPS_PER_DOUBLING).next_power_of_two();
            stride = stride.min(early_stride.max(FULL_SPEED_STRIDE));
        }
        generation
            .saturating_add(stride - done % stride)
            .min(self.target())
    }

    pub fn has_arrived(&self, document: &Document) -> bool {
        document.timeline().is_at(self.target())
    }

    /// Whether quitting waits for it, when the board is at this generation.
    pub fn is_worth_finishing(&self, generation: u64) -> bool {
        self.busy.on_quit == OnQuit::Finish && self.is_nearly_done(generation)
    }

    pub fn is_nearly_done(&self, generation: u64) -> bool {
        self.distance_from(generation) <= SHORT_REPLAY
    }

    /// Works briefly toward the next stop, and counts the board if it gets there.
    pub fn step(&mut self, workspace: &mut Workspace, publisher: &mut Publisher) -> Result<()> {
        if self.has_arrived(workspace.document()) {
            return Ok(());
        }
        if workspace.document().needs_rebuild() {
            // The device was lost on the way, so the next step goes back to a snapshot.
            workspace.prepare_for_rebuild();
            self.is_replay = true;
        }
        let stop = self.next_stop(workspace.document().generation());
        let stepping_began = Instant::now();
        workspace.step_toward(stop, &self.busy.progress)?;
        if workspace.board().is_in_cycle() {
            // The whole way costs at most one period, so any more stepping is only for the graph.
            self.counting.add_side_work(stepping_began.elapsed());
        } else {
            self.counting.add_main_work(stepping_began.elapsed());
        }
        publisher.invalidate();

        let done = workspace.document().generation().saturating_sub(self.start);
        let total = self.distance_from(self.start);
        self.busy.progress.report(done as f64, total as f64);
        if workspace.document().timeline().is_at(stop) {
            let counting_began = Instant::now();
            publisher.sample(workspace)?;
            self.counting.add_side_work(counting_began.elapsed());
        }
        Ok(())
    }

    /// Ends a jump that has arrived. It gives a sentence for each thing that a Reset has cost.
    pub fn finish(self, document: &mut Document) -> Vec<String> {
        let losses = match self.role {
            UndoRole::Undoable => document.losses_since(&self.from),
            UndoRole::None | UndoRole::Undo | UndoRole::Redo | UndoRole::Retract => Vec::new(),
        };
        document.record_for_undo(self.role, self.from);
        losses
    }

    /// Returns to where the jump began, if there is a copy of that. Otherwise the board stays where
    /// it has got to, and the result says so if that is further back than either end of the jump.
    pub fn abandon(mut self, document: &mut Document) -> Option<String> {
        document.end_stroke();
        if let Some(cells) = self.fallback.take() {
            match return_to(document.timeline_mut(), &self.from, cells) {
                Ok(()) => return None,
                Err(error) => log::warn!("could not return from a replay: {error}"),
            }
        }
        let is_same_board = self.from.recipe.version().board == document.recipe().version().board;
        let was_at = if is_same_board {
            self.from.generation
        } else {
            self.target()
        };
        let reached = document.generation();
        let is_stranded = reached < was_at.min(self.target());
        document.record_for_undo(self.role, self.from);
        is_stranded.then(|| {
            format!(
                "Stopped at generation {}. The board was at {}.",
                format_count(reached),
                format_count(was_at)
            )
        })
    }
}

fn return_to(timeline: &mut Timeline, mark: &Mark, cells: Pattern) -> Result<()> {
    let never_cancelled = Progress::default();
    timeline.remember(&mark.recipe, cells);
    timeline.restore_nearest(&mark.recipe, mark.generation, &never_cancelled)?;
    timeline.seek(mark.generation, &never_cancelled)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{EngineKind, Setup};
    use crate::host::Duration;
    use crate::timeline::SnapshotPolicy;

    const FREE_COUNTING: Duration = Duration::from_millis(150);

    fn jump(start: u64, target: u64) -> Jump {
        let mut setup = Setup::default().with_engine(EngineKind::Sparse);
        setup.pace.free_counting = FREE_COUNTING;
        let origin = Pattern {
            generation: start,
            ..Pattern::default()
        };
        let busy = Busy::new("Running", Instant::now());
        let mut timeline =
            Timeline::new(origin, &setup, SnapshotPolicy::Never, &busy.progress).unwrap();
        let to = Mark {
            generation: target,
            ..timeline.mark()
        };
        let mut jump = Jump::plan(&mut timeline, to, UndoRole::None, &busy);
        jump.add_stops(&mut timeline, 1);
        jump
    }

    #[test]
    fn a_jump_stops_some_hundreds_of_times_however_far_it_goes() {
        for target in [5000, 12_000, 1 << 40, u64::MAX] {
            let jump = jump(7, target);
            let next =
                |&generation: &u64| (generation < target).then(|| jump.next_stop(generation));
            let stops = std::iter::successors(Some(7), next).count() as u64 - 1;
            assert!(
                (MOST_STOPS / 2..=MOST_STOPS).contains(&stops),
                "{stops} to {target}"
            );
        }
    }

    #[test]
    fn only_a_short_jump_stops_more_often_than_the_gpu_likes() {
        for (target, first_stop) in [(100, 1), (1000, 8), (2000, 16), (8000, 16)] {
            assert_eq!(jump(0, target).next_stop(0), first_stop);
        }
    }

    #[test]
    fn stops_are_left_out_until_stepping_has_paid_for_the_counting() {
        let mut jump = jump(0, 12_000);
        jump.counting
            .add_side_work(FREE_COUNTING + Duration::from_secs(1));
        assert_eq!(jump.next_stop(40), 12_000);
        jump.counting.add_main_work(Duration::from_secs(5));
        assert_eq!(jump.next_stop(40), 64);
    }
}
