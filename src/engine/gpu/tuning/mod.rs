//! Choosing the step kernel's shape for an adapter and a size of board, and measuring its limits.

mod candidates;
mod ceilings;
mod race;
mod shape_cache;

pub use candidates::Candidates;
pub use ceilings::{Ceilings, measure_ceilings};
pub use race::{is_worth_racing, race};
pub use shape_cache::ShapeCache;
