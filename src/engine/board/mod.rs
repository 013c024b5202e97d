//! A running board: an engine, with the rule, the topology and the generation.

mod advance;
mod edit;
mod read;
mod start;
mod state;

pub use advance::generation_after;
pub use state::Board;
