//! Runs millions of small soups to their ends, and counts every object that they leave.
//!
//! Nearly all soups take the *fast path*, which keeps a soup small by lifting its escaping ships
//! off the grid. What that cannot prove goes to the *plain path*: `identify`, and then `census`.
//!
//! | Part | Its job |
//! |---|---|
//! | `plan` | Which soups, under which rule, for how long |
//! | `clusters` | Remembers what the census makes of each shape |
//! | `ledger` | The ships that have been lifted, and the fence that keeps all else from them |
//! | `fate`, `runner` | What becomes of one soup, by the plain path and by the fast one |
//! | `findings`, `tally` | What many soups have left, as it is stored and as it is gathered |
//! | `crew` | Runners on all cores |
//! | `on_cpu` | Has the crew run the soups |
//! | `on_gpu`, `gpu_job` | Has a GPU do the stepping, and the crew name what it leaves |
//! | `search` | Puts these together |
//! | `many_rules` | A small search for each of many rules |
//! | `locate` | Where a find will be, for the window to show |

mod clusters;
mod crew;
mod fate;
mod findings;
mod gpu_job;
mod ledger;
#[cfg(feature = "window")]
mod locate;
mod many_rules;
mod on_cpu;
mod on_gpu;
mod plan;
mod runner;
mod search;
mod tally;

pub use findings::{
    Finds, Lifespan, ObjectFinds, ObjectRow, SOUPS_PER_OBJECT, SearchFindings, rate_in_words,
};
#[cfg(feature = "internals")]
pub use gpu_job::ship_phases_in;
#[cfg(feature = "window")]
pub use locate::locate;
pub use many_rules::{RuleSurvey, survey_rule};
pub use plan::{PlanDifference, SearchPlan};
pub use search::SoupSearch;
