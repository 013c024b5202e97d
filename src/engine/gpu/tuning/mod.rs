//! Choosing the step kernel's shape for an adapter and a size of board, and measuring its limits.

mod candidates;
mod ceilings;
mod choice;
mod race;
mod shape_cache;
mod tuner;

pub use ceilings::{Ceilings, measure_ceilings};
pub use choice::{KernelChoice, check_named_shape};
pub use shape_cache::KnownShapes;
