//! Finds when a board starts to repeat, and with what period, holding no second copy of it.

use super::Run;
use crate::engine::Count;
use crate::life::{Progress, Rect, Result};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Boards are looked at this far apart. Any period is found; one that divides this is found soonest.
const STRIDE: u64 = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    /// The first generation that comes again.
    pub since: u64,
    pub period: u64,
}

/// A board's count and a 64-bit hash of its cells.
#[derive(PartialEq)]
struct Fingerprint(Count, u64);

impl Fingerprint {
    fn at(run: &mut dyn Run, generation: u64, progress: &Progress) -> Result<Self> {
        run.seek(generation, progress)?;
        let (count, mut hasher) = (run.board().count()?, DefaultHasher::new());
        run.board()
            .read(count.bounds.unwrap_or(Rect::EVERYWHERE), &mut |band| {
                (band.row, &band.tiles).hash(&mut hasher);
                progress.check()
            })?;
        Ok(Self(count, hasher.finish()))
    }

    fn is_at(&self, run: &mut dyn Run, generation: u64, progress: &Progress) -> Result<bool> {
        run.seek(generation, progress)?;
        Ok(run.board().count()? == self.0 && Self::at(run, generation, progress)? == *self)
    }
}

/// Searches from the run's present generation, as far as `limit`.
pub fn find_repeat(
    run: &mut dyn Run,
    limit: u64,
    progress: &Progress,
    on_step: &mut dyn FnMut(u64),
) -> Result<Option<Repeat>> {
    let first = run.board().generation();
    // Brent's method: compare with a board that is renewed ever more rarely.
    let (mut anchor, mut now) = (first, first);
    let mut anchored = Fingerprint::at(run, anchor, progress)?;
    loop {
        let Some(next) = now.checked_add(STRIDE) else {
            return Ok(None);
        };
        now = next;
        on_step(now.min(limit));
        if anchored.is_at(run, now, progress)? {
            break;
        }
        if anchor >= limit {
            return Ok(None);
        }
        if now >= limit || now - anchor >= (anchor - first) / 2 {
            (anchor, anchored) = (now, Fingerprint::at(run, now, progress)?);
        }
    }

    let multiple = now - anchor;
    let small: Vec<u64> = (1..=multiple.isqrt())
        .filter(|&divisor| multiple.is_multiple_of(divisor))
        .collect();
    let mut period = multiple;
    for divisor in small
        .iter()
        .copied()
        .chain(small.iter().rev().map(|divisor| multiple / divisor))
    {
        if anchored.is_at(run, now + divisor, progress)? {
            period = divisor;
            break;
        }
    }

    let (mut earliest, mut since) = (first, anchor);
    while earliest < since {
        let middle = earliest.midpoint(since);
        if Fingerprint::at(run, middle, progress)?.is_at(run, middle + period, progress)? {
            since = middle;
        } else {
            earliest = middle + 1;
        }
    }
    Ok((since + period <= limit).then_some(Repeat { since, period }))
}
