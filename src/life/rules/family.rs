//! The families of rules, and the store that lets a `Rule` of any of them be `Copy`.

use super::range::RangeRule;
use super::tables::RuleTable;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The first four take their births and survivals from the rule's table of 512 entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    TwoState,
    /// A cell that does not survive passes through each higher state, and only then is dead.
    Generations {
        states: u16,
    },
    /// Odd states are alive. The others mark where cells have been, or are walls.
    History,
    /// History with 19 more states, which label cells and pass the labels on.
    Super,
    Range(&'static RangeRule),
    Table(&'static RuleTable),
}

impl Family {
    /// The state of a wall under History and Super. It never changes, and kills its neighbours.
    pub const WALL: u8 = 6;

    pub fn states(self) -> u16 {
        match self {
            Self::TwoState => 2,
            Self::Generations { states } => states,
            Self::History => 7,
            Self::Super => 26,
            Self::Range(rule) => rule.states,
            Self::Table(table) => table.states,
        }
    }

    /// What its rules are called in a message.
    pub fn name(self) -> &'static str {
        match self {
            Self::TwoState => "two-state rules",
            Self::Generations { .. } => "Generations rules",
            Self::History => "History rules",
            Self::Super => "Super rules",
            Self::Range(_) => "Larger than Life rules",
            Self::Table(_) => "rule tables",
        }
    }

    /// What a state stands for, where that is known.
    pub fn name_of_state(self, state: u8) -> Option<&'static str> {
        const MARKS: [&str; 7] = [
            "Dead",
            "Alive",
            "Was alive",
            "Marked, alive",
            "Marked, dead",
            "Alive at the start",
            "Wall",
        ];
        match (self, state) {
            (Self::Table(table), _) => table.name_of_state(state),
            (_, 0 | 1) | (Self::History | Self::Super, ..=Self::WALL) => {
                Some(MARKS[usize::from(state)])
            }
            (Self::History | Self::Super, _) if state % 2 == 1 => Some("Labelled, alive"),
            (Self::History | Self::Super, _) => Some("Labelled, dead"),
            _ => Some("Dying"),
        }
    }
}

/// Values that are kept until the process ends, each once, by the text that defines it.
pub(super) struct Interned<T: 'static>(LazyLock<Mutex<FxHashMap<&'static str, &'static T>>>);

impl<T> Interned<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    /// The kept copies of the text and of the value.
    pub fn keep(&self, text: &str, value: T) -> (&'static str, &'static T) {
        let mut kept = self.0.lock();
        if let Some((text, value)) = kept.get_key_value(text) {
            return (text, value);
        }
        let text: &str = text.to_owned().leak();
        let value: &T = Box::leak(Box::new(value));
        kept.insert(text, value);
        (text, value)
    }
}
