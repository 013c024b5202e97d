//! What a pattern is, or what becomes of it, on the plane. Every answer but `unknown` is shown by
//! running the pattern, never guessed from its look.
//!
//! `search` runs it, and waits for a `rhythm` in its population. That is only a cue to try a proof:
//! by `settling` if the population is level, and by `emission` or `stretching` if it grows.

mod description;
mod emission;
pub(super) mod identity;
mod rhythm;
mod scene;
mod search;
mod settling;
mod stretching;

pub use search::{USUAL_MAX_GENERATIONS, identify};
