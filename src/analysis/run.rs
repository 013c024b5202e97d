//! What a comparison and the search for a repeat need of a running board.

use crate::engine::Board;
use crate::life::{Progress, Result};
use std::time::{Duration, Instant};

/// A run that can be put at any generation from its first on, backward too.
pub trait Run {
    fn seek(&mut self, generation: u64, progress: &Progress) -> Result<()>;
    fn board(&mut self) -> &mut Board;
}

/// Seeks, and gives the time of the stepping alone, without compiling.
pub fn timed_seek(run: &mut dyn Run, generation: u64, progress: &Progress) -> Result<Duration> {
    let ahead = generation.saturating_sub(run.board().generation());
    run.board().prepare(ahead)?;
    let start = Instant::now();
    run.seek(generation, progress)?;
    Ok(start.elapsed())
}
