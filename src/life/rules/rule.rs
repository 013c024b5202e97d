//! A rule: its table, and the notation that it is printed in. `rule_spec` reads one from text.

use super::names::PRESETS;
use super::neighbourhood::{DEAD_CENTRE, LIVE_CENTRE, Neighbourhood, Table};
use super::notation::{NeighbourSet, Notation};
use crate::life::{Cell, Error, Orientation, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};

const NEIGHBOURS: u8 = 8;

/// A rule of two states that looks at a cell and the eight around it. It cannot hold B0.
///
/// It is read from B/S with or without Hensel's letters and the suffixes `H` and `V`, from MAP, and
/// from Wolfram's numbers, and prints in Golly's canonical form. Two rules are equal if they act
/// alike.
///
/// ```
/// let highlife: lifeboard::Rule = "23/36".parse()?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// let just_friends: lifeboard::Rule = "b2cekin_s21".parse()?;
/// assert_eq!(just_friends.to_string(), "B2-a/S12");
/// assert!("B0/S".parse::<lifeboard::Rule>().is_err());
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    /// The neighbourhoods whose middle cell is alive in the next generation.
    table: Table,
    notation: Notation,
    /// Bit n is set if a dead cell is born with any n live neighbours.
    birth: u16,
    /// Bit n is set if a live cell survives with any n live neighbours.
    survival: u16,
    /// `birth` and `survival` describe the whole table.
    is_totalistic: bool,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = {
        let birth = 1 << 3;
        let survival = 1 << 2 | 1 << 3;
        Self {
            table: table_of_counts(birth, survival),
            notation: Notation::BirthSurvival(NeighbourSet::Moore),
            birth,
            survival,
            is_totalistic: true,
        }
    };

    pub(in crate::life) fn new(table: Table, notation: Notation) -> Result<Self> {
        if table.contains(Neighbourhood::EMPTY) {
            return Err(Error::unsupported(
                "B0 rules are not supported: every empty cell of the endless background would be \
                 born at once",
            ));
        }
        let birth = counts_that_always_live(table, DEAD_CENTRE);
        let survival = counts_that_always_live(table, LIVE_CENTRE);
        Ok(Self {
            table,
            notation,
            birth,
            survival,
            is_totalistic: table == table_of_counts(birth, survival),
        })
    }

    /// The rule with another result in some neighbourhoods, in the plainest notation that has room
    /// for it.
    pub(crate) fn with_entries(self, members: Table, gives_life: bool) -> Result<Self> {
        let table = if gives_life {
            self.table | members
        } else {
            self.table & !members
        };
        Self::new(table, Notation::plainest_for(table))
    }

    /// Whether a cell with this many live neighbours, of eight, is alive in the next generation. If
    /// the rule minds which they are, it is whether the cell is alive whichever they are.
    pub fn next(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= NEIGHBOURS && (counts >> neighbours) & 1 != 0
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// Whether all that matters of the eight neighbours is how many are alive.
    pub(crate) fn is_totalistic(self) -> bool {
        self.is_totalistic
    }

    /// Whether it is the same rule, and prints alike too.
    pub(crate) fn is_written_as(self, other: Self) -> bool {
        self == other && self.notation == other.notation
    }

    /// Whether it counts six neighbours, and so also has the turns of a honeycomb.
    pub(crate) fn is_hexagonal(self) -> bool {
        self.notation == Notation::BirthSurvival(NeighbourSet::Hexagonal)
    }

    /// The places of the cells that it looks at, with the middle one.
    pub(crate) fn offsets(self) -> impl Iterator<Item = Cell> {
        let seen = self.seen_in(Neighbourhood::FULL);
        Neighbourhood::offsets().filter(move |&offset| seen.has(offset))
    }

    /// Whether it prints with Hensel's letters.
    pub(crate) fn has_letters(self) -> bool {
        !self.is_totalistic && self.notation == Self::LIFE.notation
    }

    /// The same neighbourhood without the cells that a hexagonal or a von Neumann rule ignores.
    pub(crate) fn seen_in(self, neighbourhood: Neighbourhood) -> Neighbourhood {
        self.notation.neighbours().seen_in(neighbourhood)
    }

    /// Whether a pattern in this orientation does just what it does upright.
    pub(crate) fn has_symmetry(self, orientation: Orientation) -> bool {
        let acts_alike = |each: Neighbourhood| {
            self.table.contains(each) == self.table.contains(each.oriented(orientation))
        };
        self.notation == Self::LIFE.notation || Neighbourhood::all().all(acts_alike)
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        let text = self.to_string();
        let preset = PRESETS.iter().find(|preset| preset.rule == text)?;
        Some(preset.name)
    }
}

/// In each mask, bit n stands for n live neighbours.
const fn table_of_counts(birth: u16, survival: u16) -> Table {
    let mut table = Table::NEVER;
    let mut number = 0;
    while number < Neighbourhood::COUNT {
        let each = Neighbourhood(number);
        let counts = if each.is_alive() { survival } else { birth };
        if (counts >> each.live_neighbours()) & 1 != 0 {
            table.insert(each);
        }
        number += 1;
    }
    table
}

fn counts_that_always_live(table: Table, is_alive: bool) -> u16 {
    let mut counts = (1 << (NEIGHBOURS + 1)) - 1;
    for each in Neighbourhood::all() {
        if each.is_alive() == is_alive && !table.contains(each) {
            counts &= !(1 << each.live_neighbours());
        }
    }
    counts
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.table.hash(state);
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.notation.write(self.table))
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        text.parse().unwrap()
    }

    fn counts(rule: Rule, alive: bool) -> Vec<u8> {
        (0..=20).filter(|&count| rule.next(alive, count)).collect()
    }

    #[test]
    fn life_gives_birth_on_three_and_survives_on_two_or_three() {
        assert_eq!(counts(Rule::LIFE, false), [3]);
        assert_eq!(counts(Rule::LIFE, true), [2, 3]);
    }

    #[test]
    fn a_count_gives_life_only_if_all_of_its_letters_do() {
        assert_eq!(counts(rule("B3/S2-i34q"), true), [3]);
    }

    #[test]
    fn every_preset_is_canonical_and_knows_its_name() {
        for preset in PRESETS {
            assert_eq!(rule(preset.rule).name(), Some(preset.name));
            assert_eq!(rule(preset.name), rule(preset.rule));
        }
    }

    #[test]
    fn a_rule_has_only_the_symmetries_of_its_neighbourhood() {
        let symmetries = |text| {
            let rule = rule(text);
            let kept = Orientation::all().filter(|&each| rule.has_symmetry(each));
            kept.count()
        };
        let rules = ["B2-a/S12", "B2/S3V", "B2/S34H", "W90", "W30"];
        assert_eq!(rules.map(symmetries), [8, 8, 4, 2, 1]);
    }

    #[test]
    fn a_table_is_written_with_letters_if_it_can_be() {
        let plainest = |text| {
            rule("B/S")
                .with_entries(*rule(text).table(), true)
                .unwrap()
                .to_string()
        };
        assert_eq!(plainest("B4/SV"), "B4e5c6cn7c8/S");
        assert!(plainest("B2/S34H").starts_with("MAP"));
    }
}
