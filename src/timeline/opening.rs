//! A link's board, for the callers that show nothing while a soup is run to its generation.

use super::{SnapshotPolicy, Timeline};
use crate::engine::Setup;
use crate::life::{Pattern, Progress, Result};

/// Any other pattern than a link's comes back as it is.
pub fn run_to_opening(mut pattern: Pattern, setup: &Setup, progress: &Progress) -> Result<Pattern> {
    let opening = pattern.opening.take();
    let Some(opening) = opening.filter(|opening| opening.generation > pattern.generation) else {
        return Ok(pattern);
    };
    let mut timeline = Timeline::new(pattern.clone(), setup, SnapshotPolicy::Never, progress)?;
    timeline.seek(opening.generation, progress)?;
    let cells = timeline
        .with_board(progress, |board| board.snapshot(progress))?
        .cells;
    Ok(Pattern {
        cells,
        generation: opening.generation,
        ..pattern
    })
}
