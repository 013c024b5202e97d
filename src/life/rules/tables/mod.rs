//! Rules that give the next state for each neighbourhood of up to 256 states, as Golly's `.rule`
//! files do.
//!
//! | Part | Its job |
//! |---|---|
//! | `file` | The sections of a rule file, with its colours and names |
//! | `lines` | `@TABLE`: transitions, with variables and symmetries |
//! | `tree` | `@TREE`: a decision tree |
//! | `built_in`, `von_neumann` | The rules that need no file |

mod built_in;
mod file;
mod lines;
mod tree;
mod von_neumann;

pub use built_in::Formula;
pub use file::{LONGEST_RULE_FILE, name_in_first_line};
pub use lines::TableLines;
pub use tree::DecisionTree;

use super::family::Interned;
use crate::life::Result;
use parking_lot::Mutex;
use std::fmt;
use std::hash::{Hash, Hasher};

/// The states of a cell and the eight around it, row by row.
pub type Around = [u8; 9];

/// The places in an `Around`.
pub mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// The cells that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Sides,
    SidesAndCorners,
}

impl Sight {
    /// In the order in which Golly's trees ask for them.
    pub const fn places(self) -> &'static [usize] {
        use place::*;
        match self {
            Self::Sides => &[N, W, E, S, CENTRE],
            Self::SidesAndCorners => &[NW, NE, SW, SE, N, W, E, S, CENTRE],
        }
    }
}

pub enum Definition {
    Lines(TableLines),
    Tree(DecisionTree),
    Formula(Formula),
}

/// How a rule's author wants a state shown.
#[derive(Clone, Default)]
struct StateLook {
    colour: Option<[u8; 3]>,
    name: Option<String>,
}

pub struct RuleTable {
    pub name: String,
    pub states: u16,
    pub sight: Sight,
    pub is_hexagonal: bool,
    pub definition: Definition,
    /// By state. It may be shorter than `states`.
    looks: Vec<StateLook>,
    /// A rule file that gives this table, without what was not used of the first. None if the rule
    /// is built in.
    source: Option<String>,
}

static TABLES: Interned<RuleTable> = Interned::new();
/// The tables that have been read from files, with the latest last.
static READ: Mutex<Vec<&RuleTable>> = Mutex::new(Vec::new());

impl RuleTable {
    /// Reads the text of a rule file.
    pub fn read(text: &str) -> Result<&'static Self> {
        let table = file::read(text)?;
        let source = table.text().to_owned();
        let (_, table) = TABLES.keep(&source, table);
        let mut read = READ.lock();
        read.retain(|&earlier| earlier != table);
        read.push(table);
        Ok(table)
    }

    /// Reads a rule file, and keeps nothing of it.
    #[cfg(feature = "internals")]
    pub fn read_once(text: &str) -> Result<Self> {
        file::read(text)
    }

    pub fn built_in(name: &str) -> Option<&'static Self> {
        built_in::named(name)
    }

    /// The table of this name that was read last, from any file or save.
    pub fn last_read(name: &str) -> Option<&'static Self> {
        READ.lock()
            .iter()
            .rfind(|table| table.name == name)
            .copied()
    }

    /// Text that reads back as this table on any machine: a whole rule file, or a built-in name.
    pub fn text(&self) -> &str {
        self.source.as_ref().unwrap_or(&self.name)
    }

    /// None if it is built in.
    pub fn file_text(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The next state of the middle cell, straight from the definition. That can be slow.
    pub fn next(&self, cells: &Around) -> u8 {
        match &self.definition {
            Definition::Lines(lines) => lines.next(cells),
            Definition::Tree(tree) => tree.next(cells, self.sight),
            Definition::Formula(formula) => (formula.next)(cells),
        }
    }

    pub fn colour_of(&self, state: u8) -> Option<[u8; 3]> {
        self.looks.get(usize::from(state))?.colour
    }

    pub fn name_of_state(&self, state: u8) -> Option<&str> {
        self.looks.get(usize::from(state))?.name.as_deref()
    }
}

/// Each table is kept once, so it is known by its address.
impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for RuleTable {}

impl Hash for RuleTable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RuleTable({})", self.name)
    }
}
