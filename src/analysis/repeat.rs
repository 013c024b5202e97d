//! Finds when a board starts to repeat, and with what period, holding no second copy of it.
//!
//! Brent's cycle search finds some board that comes again. The gap is a multiple of the period, so
//! its divisors are tried for the period itself. A binary search then finds where the cycle starts.
//!
//! That search may need far more generations than the repeat itself. So at the limit, a baby-step
//! giant-step search makes sure: if any board has come twice by then, the last one is in the cycle,
//! and one of the generations just after it equals one of the *landmarks* on the way.
//!
//! The search counts generations from its own start, since it may look past generation `u64::MAX`.

use crate::engine::{Board, Count, Cycle, ReadLimit};
use crate::life::{Error, Pattern, Progress, Rect, Result, divisors, format_count};
use crate::timeline::{AfterStep, SnapshotPolicy, Timeline};
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Boards are looked at this far apart. Any period is found; one that divides this is found
/// soonest.
const STRIDE: u64 = 240;
/// The largest tree that is hashed, in tiles. Laid flat, it is 8 GiB of cells.
const MOST_TREE_TILES: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Repeat {
    /// The first generation that comes again.
    pub since: u64,
    pub period: u64,
}

/// Stands for a board's cells. It does not depend on which engine holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Fingerprint {
    count: Count,
    hash: u64,
}

impl Fingerprint {
    fn of(board: &mut Board, progress: &Progress) -> Result<Self> {
        let count = board.count()?;
        if board.is_too_large_to_read(ReadLimit::Tiles(MOST_TREE_TILES))? {
            return Err(Error::too_large(format!(
                "the pattern has {} cells, too many to search for a repeat",
                format_count(count.population)
            )));
        }
        let mut hasher = DefaultHasher::new();
        board.read(count.bounds.unwrap_or(Rect::EVERYWHERE), &mut |band| {
            // Engines may cut a long row into bands at different places.
            for tile in band.state_tiles() {
                (band.row, tile).hash(&mut hasher);
            }
            progress.check()
        })?;
        let hash = hasher.finish();
        Ok(Self { count, hash })
    }
}

/// Searches from the timeline's present generation, as far as `limit`. The timeline may be left at
/// any generation.
pub fn find_repeat(
    timeline: &mut Timeline,
    limit: u64,
    progress: &Progress,
    after_step: &mut AfterStep<'_>,
) -> Result<Option<Repeat>> {
    let start = timeline.generation();
    let mut search = RepeatSearch::new(timeline, start, progress, after_step);
    let limit = limit.saturating_sub(start);
    let Some(repeated) = search.find_recurrence(limit)? else {
        return Ok(None);
    };
    let period = search.least_period(&repeated)?;
    let since = search.start_of_cycle(repeated.first, period)?;
    if since + period > limit {
        return Ok(None);
    }
    let since = start + since;
    Ok(Some(Repeat { since, period }))
}

/// The least period of a cycle that the board is known to reach, and its first generation from
/// `start` on. The timeline is left at that generation.
pub fn tighten_cycle(
    timeline: &mut Timeline,
    start: u64,
    known: Cycle,
    progress: &Progress,
) -> Result<Cycle> {
    let after_step = &mut |_: &mut Timeline| Ok(());
    let mut search = RepeatSearch::new(timeline, start, progress, after_step);
    let first = known.since - start;
    let repeated = RepeatedBoard {
        fingerprint: search.fingerprint_at(first)?,
        first,
        second: first + known.period,
    };
    let period = search.least_period(&repeated)?;
    let since = start + search.start_of_cycle(first, period)?;
    search.timeline.seek(since, progress)?;
    Ok(Cycle { since, period })
}

/// One board, seen at two generations.
struct RepeatedBoard {
    fingerprint: Fingerprint,
    first: u64,
    second: u64,
}

struct RepeatSearch<'a> {
    timeline: &'a mut Timeline,
    start: u64,
    progress: &'a Progress,
    after_step: &'a mut AfterStep<'a>,
    /// By generation.
    landmarks: BTreeMap<u64, Landmark>,
    /// A copy that goes on from generation `u64::MAX`, and calls that generation 0.
    continuation: Option<Timeline>,
}

#[derive(Clone, Copy)]
struct Landmark {
    count: Count,
    /// A hash means reading the whole board, so it is made only where the count does not tell.
    fingerprint: Option<Fingerprint>,
}

impl<'a> RepeatSearch<'a> {
    fn new(
        timeline: &'a mut Timeline,
        start: u64,
        progress: &'a Progress,
        after_step: &'a mut AfterStep<'a>,
    ) -> Self {
        Self {
            timeline,
            start,
            progress,
            after_step,
            landmarks: BTreeMap::new(),
            continuation: None,
        }
    }

    fn look_at<T>(
        &mut self,
        generation: u64,
        look: impl FnMut(&mut Board) -> Result<T>,
    ) -> Result<T> {
        let last_counted = u64::MAX - self.start;
        if generation <= last_counted {
            self.timeline
                .seek_with(self.start + generation, self.progress, self.after_step)?;
            return self.timeline.with_board(self.progress, look);
        }
        let beyond = generation - last_counted;
        let mut continuation = match self.continuation.take() {
            Some(continuation) => continuation,
            None => self.new_continuation()?,
        };
        continuation.seek(beyond, self.progress)?;
        self.continuation
            .insert(continuation)
            .with_board(self.progress, look)
    }

    fn new_continuation(&mut self) -> Result<Timeline> {
        self.timeline.seek(u64::MAX, self.progress)?;
        let last = self
            .timeline
            .with_board(self.progress, |board| board.snapshot(self.progress))?;
        let first = Pattern {
            generation: 0,
            ..last
        };
        Timeline::new(
            first,
            self.timeline.setup(),
            SnapshotPolicy::ForRecovery,
            self.progress,
        )
    }

    fn count_at(&mut self, generation: u64) -> Result<Count> {
        self.look_at(generation, Board::count)
    }

    fn fingerprint_at(&mut self, generation: u64) -> Result<Fingerprint> {
        let progress = self.progress;
        let fingerprint = self.look_at(generation, |board| Fingerprint::of(board, progress))?;
        if let Some(landmark) = self.landmarks.get_mut(&generation) {
            landmark.fingerprint = Some(fingerprint);
        }
        Ok(fingerprint)
    }

    /// Seeks to a generation and compares the board there. Most boards differ in their count, and
    /// need no hash.
    fn seek_and_compare(&mut self, generation: u64, expected: &Fingerprint) -> Result<bool> {
        Ok(self.count_at(generation)? == expected.count
            && self.fingerprint_at(generation)? == *expected)
    }

    fn add_landmark(&mut self, generation: u64) -> Result<()> {
        let count = self.count_at(generation)?;
        let fingerprint = None;
        self.landmarks
            .insert(generation, Landmark { count, fingerprint });
        Ok(())
    }

    /// Compares each board with an earlier one, the anchor.
    ///
    /// The anchor moves up whenever the run has grown by half. So in time it lies inside the cycle,
    /// and stays there for long enough to be met again.
    fn find_recurrence(&mut self, limit: u64) -> Result<Option<RepeatedBoard>> {
        let stride = STRIDE.min(limit).max(1);
        let spacing = limit.isqrt().max(1).next_multiple_of(stride);
        let mut anchor = 0;
        self.add_landmark(anchor)?;
        let mut fingerprint = self.fingerprint_at(anchor)?;
        let mut now = 0;
        while now < limit {
            now += stride.min(limit - now);
            if now == limit || now.is_multiple_of(spacing) {
                self.add_landmark(now)?;
            }
            let has_come_again = self.seek_and_compare(now, &fingerprint)?;
            if has_come_again {
                return Ok(Some(RepeatedBoard {
                    fingerprint,
                    first: anchor,
                    second: now,
                }));
            }
            if now < limit && now - anchor >= anchor / 2 {
                anchor = now;
                fingerprint = self.fingerprint_at(anchor)?;
            }
        }
        self.find_landmark_again(limit, spacing)
    }

    /// Compares each of the generations after the limit with all the landmarks.
    fn find_landmark_again(&mut self, limit: u64, spacing: u64) -> Result<Option<RepeatedBoard>> {
        let mut landmarks_by_count: HashMap<Count, Vec<u64>> = HashMap::new();
        for (&generation, landmark) in &self.landmarks {
            landmarks_by_count
                .entry(landmark.count)
                .or_default()
                .push(generation);
        }
        let mut later: HashMap<Fingerprint, u64> = HashMap::new();
        for generation in limit + 1..=limit + spacing {
            if landmarks_by_count.contains_key(&self.count_at(generation)?) {
                later
                    .entry(self.fingerprint_at(generation)?)
                    .or_insert(generation);
            }
        }

        let counts = later.keys().map(|fingerprint| fingerprint.count);
        let mut suspects: Vec<u64> = counts
            .filter_map(|count| landmarks_by_count.remove(&count))
            .flatten()
            .collect();
        // In rising order, so that the run goes back only once.
        suspects.sort_unstable();
        for first in suspects {
            let fingerprint = match self.landmarks[&first].fingerprint {
                Some(known) => known,
                None => self.fingerprint_at(first)?,
            };
            if let Some(&second) = later.get(&fingerprint) {
                return Ok(Some(RepeatedBoard {
                    fingerprint,
                    first,
                    second,
                }));
            }
        }
        Ok(None)
    }

    /// Tries the divisors in rising order, so that the run only ever goes forward.
    fn least_period(&mut self, repeated: &RepeatedBoard) -> Result<u64> {
        let gap = repeated.second - repeated.first;
        for divisor in divisors(gap) {
            let generation = repeated.second + divisor;
            let is_period = self.seek_and_compare(generation, &repeated.fingerprint)?;
            if is_period {
                return Ok(divisor);
            }
        }
        Ok(gap)
    }

    /// The first generation that equals the one a period later. Generation `in_cycle` is known to
    /// be in the cycle.
    fn start_of_cycle(&mut self, in_cycle: u64, period: u64) -> Result<u64> {
        let mut earliest = 0;
        let mut latest = in_cycle;
        while earliest < latest {
            let middle = earliest.midpoint(latest);
            let fingerprint = self.fingerprint_at(middle)?;
            let is_in_cycle = self.seek_and_compare(middle + period, &fingerprint)?;
            if is_in_cycle {
                latest = middle;
            } else {
                earliest = middle + 1;
            }
        }
        Ok(latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{board_of, drawn};
    use crate::life::Budget;

    #[test]
    fn boards_of_one_count_have_different_fingerprints() {
        let [falling, rising] = ["O./.O", ".O/O."].map(|picture| {
            let mut board = board_of(&drawn(picture, 0, 0), &Budget::unlimited());
            Fingerprint::of(&mut board, &Progress::default()).unwrap()
        });
        assert_eq!(falling.count, rising.count);
        assert_ne!(falling, rising);
    }
}
