//! Questions about a board: do two engines agree, when does it repeat, what is on it.

mod compare;
mod light_cone;
mod repeat;

pub use compare::{Comparison, Difference, compare, difference};
pub use light_cone::Sampler;
pub use repeat::{Repeat, find_repeat};

use crate::engine::Board;
use crate::life::{Control, Result};

/// A run that can be put at any generation from its first on, backward too.
pub trait Run {
    fn seek(&mut self, generation: u64, control: &Control) -> Result<()>;
    fn board(&mut self) -> &mut Board;
}
