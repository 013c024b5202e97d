//! Questions about a board: do two engines agree, when does it repeat, what is on it. And of
//! many small soups: what do they leave.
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
#[cfg(feature = "cli")]
mod nearby_rules;
mod orbit;
mod recurrence;
mod repeat;
mod runner;
#[cfg(feature = "cli")]
mod soup_search;
#[cfg(feature = "window")]
mod surprise;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
pub use apgcode::ObjectKind;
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
#[cfg(feature = "cli")]
pub use nearby_rules::neighbours_of;
pub use repeat::{Repeat, find_repeat};
#[cfg(feature = "cli")]
pub use soup_search::*;
#[cfg(feature = "window")]
pub use {nearby_rules::NearbyRule, repeat::tighten_cycle, surprise::surprise};
