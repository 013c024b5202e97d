//! Two-state rules of the 3×3 neighbourhood. However one is written, it is a table of 512 entries.
//!
//! | Part | Its job |
//! |---|---|
//! | `neighbourhood` | The nine cells that a rule looks at, and a function of them |
//! | `hensel` | The 51 neighbourhoods that are left when turns and mirrors count as one |
//! | `notation` | A table to and from B/S, MAP and Wolfram's numbers |
//! | `rule`, `names` | The public type, and what rules are called |
//! | `spec` | All that people type for a rule, and the families that are refused |

mod hensel;
mod names;
mod neighbourhood;
mod notation;
mod rule;
mod spec;

pub use hensel::Class;
pub use names::{PRESETS, Preset, is_unmistakable_name, name_key};
pub use neighbourhood::{Neighbourhood, Table};
pub use rule::Rule;
pub use spec::RuleSpec;
