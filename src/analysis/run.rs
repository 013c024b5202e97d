//! What a comparison and the search for a repeat need of a running board.

use crate::engine::Board;
use crate::host::{Duration, Instant};
use crate::life::{Error, Progress, Result};

/// A run that can be put at any generation from its first on, backward too.
pub trait Run {
    fn seek(&mut self, generation: u64, progress: &Progress) -> Result<()>;
    fn board(&mut self) -> &mut Board;

    /// Says whether the next `seek` gets over the error: a failure of this run's own GPU, or a lack
    /// of memory that this run can give back.
    fn recover(&mut self, _error: &Error) -> bool {
        false
    }
}

/// Does work with a run where it stands. If its GPU fails meanwhile, the board is rebuilt at the same
/// generation, and the work is done again.
pub fn with_recovery<R: Run + ?Sized, T>(
    run: &mut R,
    progress: &Progress,
    mut work: impl FnMut(&mut R) -> Result<T>,
) -> Result<T> {
    let generation = run.board().generation();
    loop {
        run.seek(generation, progress)?;
        let error = match work(run) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let may_retry = run.recover(&error);
        if !may_retry {
            return Err(error);
        }
    }
}

/// Seeks, and gives the time of the stepping alone, without compiling.
pub fn timed_seek(run: &mut dyn Run, generation: u64, progress: &Progress) -> Result<Duration> {
    let ahead = generation.saturating_sub(run.board().generation());
    with_recovery(run, progress, |run| run.board().prepare(ahead))?;
    let start = Instant::now();
    run.seek(generation, progress)?;
    Ok(start.elapsed())
}
