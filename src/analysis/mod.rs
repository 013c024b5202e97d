//! Questions about a board: do two engines agree, when does it repeat, what is on it.

mod apgcode;
mod bitmap;
mod census;
mod compare;
mod identify;
mod identity;
mod light_cone;
mod names;
mod objects;
mod orbit;
mod repeat;

pub use apgcode::cells_of_apgcode;
pub use census::{Census, census};
pub use compare::{Difference, compare, compare_windows, difference, timed_seek};
pub use identify::{USUAL_MAX_GENERATIONS, identify};
pub use light_cone::Sampler;
pub use repeat::{Repeat, find_repeat};

use crate::engine::Board;
use crate::life::{Progress, Result};

/// A run that can be put at any generation from its first on, backward too.
pub trait Run {
    fn seek(&mut self, generation: u64, progress: &Progress) -> Result<()>;
    fn board(&mut self) -> &mut Board;
}
