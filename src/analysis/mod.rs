//! Questions about a board: do two engines agree, when does it repeat, what is on it.
//!
//! All the memory that they take is drawn from the budget of the board that they are asked about.

mod apgcode;
mod cell_lists;
mod census;
mod compare;
mod difference;
mod identify;
mod light_cone;
mod live_part;
#[cfg(feature = "cli")]
mod losses;
mod orbit;
mod recurrence;
mod repeat;
#[cfg(feature = "window")]
mod rule_hunt;
mod runner;
#[cfg(test)]
mod testing;

pub use census::{Census, CensusEntry, Unsettled, census};
pub use compare::{ComparedRun, EngineFigures, Partner, Verdict, compare};
pub use difference::{Difference, difference};
pub use identify::identity::{Identity, IdentityKind};
#[cfg(feature = "cli")]
pub use identify::unrolled_bounds;
pub use identify::{USUAL_MAX_GENERATIONS, identify};
pub use light_cone::Sampler;
#[cfg(feature = "cli")]
pub use losses::Forecast;
pub use repeat::{Repeat, find_repeat};
#[cfg(feature = "window")]
pub use {
    repeat::tighten_cycle,
    rule_hunt::{NearbyRule, neighbours_of, surprise},
};
