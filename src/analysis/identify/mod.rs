//! What a pattern is, or what becomes of it, on the plane. Every answer but `unknown` is shown by
//! running the pattern, never guessed from its look.
//!
//! At generations ever further apart, the spaceships that have left for good are set aside, and the
//! rest is run a generation at a time to see whether it comes back: alone, or with new ships.

mod context;
mod description;
mod fate;
pub(super) mod identity;
mod search;

pub use search::{USUAL_MAX_GENERATIONS, identify};
