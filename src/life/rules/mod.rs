//! Rules. A two-state rule of the 3×3 neighbourhood, however it is written, is a table of 512
//! entries. Generations, History and Super rules add states to one of those.
//!
//! | Part | Its job |
//! |---|---|
//! | `neighbourhood` | The nine cells that a rule looks at, and a function of them |
//! | `hensel` | The 51 neighbourhoods that are left when turns and mirrors count as one |
//! | `notation` | A table to and from B/S, MAP and Wolfram's numbers |
//! | `range` | Larger than Life and HROT |
//! | `tables` | Golly's rule files, and the tables that are built in |
//! | `family` | Which of these a rule is |
//! | `rule`, `names` | The public type, and what rules are called |
//!
//! `life::rule_spec` reads all that people type for a rule, which may name a board too.

mod family;
mod hensel;
mod names;
mod neighbourhood;
mod notation;
mod range;
mod rule;
mod tables;

pub use family::Family;
pub use hensel::Class;
#[cfg(test)]
pub(super) use names::OTHER_RULE_NAMES;
pub use names::{PRESETS, Preset, is_unmistakable_name, name_key};
pub(super) use names::{is_named, spellings_of};
pub use neighbourhood::{Neighbourhood, Table};
pub(super) use notation::{MapOrder, Notation, NotationError};
pub use range::{NeighbourCounts, RangeRule};
pub use rule::Rule;
pub use tables::{
    Around, DecisionTree, Definition, Formula, LONGEST_RULE_FILE, RuleTable, Sight, TableLines,
    name_in_first_line, place,
};
