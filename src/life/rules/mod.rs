//! Two-state rules of the 3×3 neighbourhood. However one is written, it is a table of 512 entries.
//!
//! | Part | Its job |
//! |---|---|
//! | `neighbourhood` | The nine cells that a rule looks at, and a function of them |
//! | `hensel` | The 51 neighbourhoods that are left when turns and mirrors count as one |
//! | `notation` | A table to and from B/S, MAP and Wolfram's numbers |
//! | `rule`, `names` | The public type, and what rules are called |
//!
//! `life::rule_spec` reads all that people type for a rule, which may name a board too.

mod hensel;
mod names;
mod neighbourhood;
mod notation;
mod rule;

pub use hensel::Class;
#[cfg(test)]
pub(super) use names::OTHER_RULE_NAMES;
pub use names::{PRESETS, Preset, is_unmistakable_name, name_key};
pub(super) use names::{is_named, spellings_of};
pub use neighbourhood::{Neighbourhood, Table};
pub(super) use notation::{Notation, NotationError};
pub use rule::Rule;
