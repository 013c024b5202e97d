//! What a pattern is, or what becomes of it. Every answer but `unknown` is shown by running the
//! pattern, never guessed from its look.
//!
//! On the plane, `search` runs it, and waits for a *rhythm*: a repeat in its population. That is
//! only a cue to try a proof: by `settling` if the population is level, and by `emission` or
//! `stretching` if it grows. On any other board, `unrolling` first takes the pattern to the plane.
//! If that answer does not hold on the board, `on_board` gives its own.
//!
//! All that is for two states. Under any other rule, `with_states` looks only for a repeat.

mod answer;
mod decomposition;
mod description;
mod emission;
pub(super) mod identity;
mod on_board;
pub(super) mod pieces;
mod search;
mod settling;
mod stretching;
mod unrolling;
mod with_states;

pub use answer::identify;
#[cfg(feature = "cli")]
pub use answer::unrolled_bounds;
pub use search::USUAL_MAX_GENERATIONS;
#[cfg(feature = "cli")]
pub(super) use settling::lifespan_within;
