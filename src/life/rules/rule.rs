//! A rule: its family, its table, and the notation that it is printed in. `rule_spec` reads one
//! from text.

use super::family::{Family, Interned};
use super::names::PRESETS;
use super::neighbourhood::{DEAD_CENTRE, LIVE_CENTRE, Neighbourhood, Table};
use super::notation::{MapOrder, NeighbourSet, Notation};
use super::range::RangeRule;
use super::tables::RuleTable;
use crate::life::{Cell, Error, LiveStates, Orientation, Result, StateMap};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};

const NEIGHBOURS: u8 = 8;

/// What becomes of a cell, given its neighbours. It cannot hold B0.
///
/// It is read from B/S with or without Hensel's letters and the suffixes `H` and `V`, from MAP and
/// from Wolfram's numbers; from any of those with a number of states, `History` or `Super`; from
/// Larger than Life and HROT; from a name; or from the whole text of a rule file. It prints in
/// Golly's canonical form. Two rules of one family are equal if they act alike, and two rule tables
/// if they have the same text.
///
/// ```
/// let highlife: lifeboard::Rule = "23/36".parse()?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// let just_friends: lifeboard::Rule = "b2cekin_s21".parse()?;
/// assert_eq!(just_friends.to_string(), "B2-a/S12");
/// let star_wars: lifeboard::Rule = "B2/S345/C4".parse()?;
/// assert_eq!((star_wars.to_string().as_str(), star_wars.states()), ("345/2/4", 4));
/// assert!("B0/S".parse::<lifeboard::Rule>().is_err());
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    family: Family,
    /// The neighbourhoods whose middle cell is alive in the next generation. It is empty for a rule
    /// that has a `spelling`.
    table: Table,
    notation: Notation,
    /// How a rule of longer range or a rule table prints.
    #[serde(skip)]
    spelling: Option<&'static str>,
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
            family: Family::TwoState,
            spelling: None,
            table: table_of_counts(birth, survival),
            notation: Notation::BirthSurvival(NeighbourSet::Moore),
            birth,
            survival,
            is_totalistic: true,
        }
    };

    pub(in crate::life) fn new(table: Table, notation: Notation) -> Result<Self> {
        if table.contains(Neighbourhood::EMPTY) {
            return Err(refusal_of_b0());
        }
        let birth = counts_that_always_live(table, DEAD_CENTRE);
        let survival = counts_that_always_live(table, LIVE_CENTRE);
        Ok(Self {
            family: Family::TwoState,
            spelling: None,
            table,
            notation,
            birth,
            survival,
            is_totalistic: table == table_of_counts(birth, survival),
        })
    }

    pub(in crate::life) fn of_range(rule: RangeRule, spelling: &str) -> Result<Self> {
        static RULES: Interned<RangeRule> = Interned::new();
        if rule.birth.contains(0) {
            return Err(refusal_of_b0());
        }
        let (spelling, rule) = RULES.keep(spelling, rule);
        Self::spelt(Family::Range(rule), spelling)
    }

    pub(crate) fn of_table(table: &'static RuleTable) -> Result<Self> {
        if table.next(&[0; 9]) != 0 {
            return Err(refusal_of_b0());
        }
        Self::spelt(Family::Table(table), &table.name)
    }

    fn spelt(family: Family, spelling: &'static str) -> Result<Self> {
        Ok(Self {
            family,
            spelling: Some(spelling),
            ..Self::new(Table::NEVER, Self::LIFE.notation)?
        })
    }

    pub(crate) fn family(self) -> Family {
        self.family
    }

    /// The number of states, from 2 to 256. State 0 is the empty background.
    pub fn states(self) -> u16 {
        self.family.states()
    }

    pub(crate) fn highest_state(self) -> u8 {
        (self.states() - 1) as u8
    }

    /// Refuses a state that it lacks.
    pub(crate) fn check_state(self, state: u32) -> Result<()> {
        let highest = self.highest_state();
        if state <= highest.into() {
            return Ok(());
        }
        let own = match highest {
            1 => "only dead and live cells".to_owned(),
            _ => format!("the states 0 to {highest}"),
        };
        let rule = crate::life::shortened(&self.to_string());
        Err(Error::invalid(format!(
            "a cell has state {state}, but the rule {rule} has {own}"
        )))
    }

    /// How far a cell looks, and so the most that a change can travel in a generation.
    pub fn range(self) -> u32 {
        match self.family {
            Family::Range(rule) => rule.range,
            _ => 1,
        }
    }

    /// Whether it has two states and a table of 512 entries. Only those rules have the fastest
    /// engines, and most of the analysis.
    pub(crate) fn is_two_state(self) -> bool {
        self.family == Family::TwoState
    }

    /// Whether its further states are marks on the cells of a two-state rule.
    pub(crate) fn has_marks(self) -> bool {
        matches!(self.family, Family::History | Family::Super)
    }

    pub(crate) fn live_states(self) -> LiveStates {
        if self.has_marks() {
            LiveStates::Odd
        } else {
            LiveStates::First
        }
    }

    /// The states that make up its population, unless all but state 0 do.
    pub(crate) fn counted_states(self) -> Option<LiveStates> {
        self.has_marks().then(|| self.live_states())
    }

    /// Gives state 1 to the cells that its population counts, and state 0 to the others.
    pub(crate) fn to_two_states(self) -> StateMap {
        let counted = self.counted_states();
        StateMap::from_fn(|state| counted.is_none_or(|live| live.contains(state)).into())
    }

    /// The two-state rule that decides its births and survivals, if any does.
    pub(crate) fn base(self) -> Option<Self> {
        let family = Family::TwoState;
        self.spelling.is_none().then_some(Self { family, ..self })
    }

    /// The two-state rule that its live cells follow where there is no wall, if any does. A rule
    /// of longer range or a rule table may be just such a rule, in another notation.
    pub(crate) fn of_live_cells(self) -> Option<Self> {
        let table = match self.family {
            Family::TwoState | Family::History | Family::Super => return self.base(),
            Family::Range(rule) if rule.states == 2 && rule.range == 1 => Table::from_fn(|cells| {
                let live = rule.offsets().filter(|&offset| cells.has(offset));
                self.next(cells.is_alive(), live.count() as u8)
            }),
            Family::Table(table) if table.states == 2 => {
                Table::from_fn(|cells| table.next(&cells.states()) == 1)
            }
            Family::Generations { .. } | Family::Range(_) | Family::Table(_) => return None,
        };
        Self::new(table, Notation::narrowest_for(table)).ok()
    }

    /// Its `base` in one of the families that add states to such a rule.
    pub(crate) fn in_family(self, family: Family) -> Option<Self> {
        debug_assert!(!matches!(family, Family::Range(_) | Family::Table(_)));
        let base = self.base()?;
        Some(match (family, base.notation) {
            (Family::TwoState | Family::Generations { states: 2 }, _) => base,
            // Golly has no way to add states to one of Wolfram's numbers.
            (_, Notation::Wolfram) => Self {
                family,
                notation: Notation::plainest_for(base.table),
                ..base
            },
            _ => Self { family, ..base },
        })
    }

    /// Its `base` with the marks of History, of Super, or none. If it has no base, it is itself.
    pub(crate) fn with_marks(self, family: Family) -> Self {
        self.in_family(family).unwrap_or(self)
    }

    /// What becomes of its cells under another rule. Marks that the other rule lacks are taken off,
    /// and any other state that it lacks becomes state 1.
    pub(crate) fn conversion_to(self, other: Self) -> StateMap {
        let loses_all_marks = self.has_marks() && !other.has_marks();
        StateMap::from_fn(|state| match state {
            _ if state <= other.highest_state() && !loses_all_marks => state,
            _ if self.has_marks() => state % 2,
            _ => 1,
        })
    }

    /// What `conversion_to` does to the states that the other rule lacks.
    pub(crate) fn describe_lost_states(self) -> &'static str {
        if self.has_marks() {
            "marks were taken off"
        } else {
            "higher states became state 1"
        }
    }

    /// How many neighbours a cell sees.
    #[cfg(feature = "cli")]
    pub(crate) fn neighbour_count(self) -> usize {
        self.offsets()
            .filter(|&offset| offset != Cell::default())
            .count()
    }

    /// The neighbourhoods in which a cell that is alive, or dead, sees this many live neighbours.
    pub(crate) fn entries_of_count(self, is_alive: bool, count: u8) -> Table {
        self.notation.neighbours().with_count(is_alive, count)
    }

    /// The rule with another result in some neighbourhoods, in the plainest notation that has room
    /// for it.
    pub(crate) fn with_entries(self, members: Table, gives_life: bool) -> Result<Self> {
        let table = if gives_life {
            self.table | members
        } else {
            self.table & !members
        };
        let notation = match self.notation {
            own @ Notation::BirthSurvival(neighbours) if neighbours.decide_by_count(table) => own,
            _ => Notation::plainest_for(table),
        };
        let base = Self::new(table, notation)?;
        match self.base() {
            Some(_) => Ok(Self {
                family: self.family,
                ..base
            }),
            None => Err(Error::unsupported(format!(
                "{} have no table of births and survivals to edit",
                self.family.name()
            ))),
        }
    }

    /// Whether a cell with this many live neighbours, of eight, is alive in the next generation. If
    /// the rule minds which they are, it is whether the cell is alive whichever they are. Under a
    /// rule of longer range the count is of all its neighbours, and under a rule table the answer
    /// is always no.
    pub fn next(self, alive: bool, neighbours: u8) -> bool {
        if let Family::Range(rule) = self.family {
            let counts = if alive { &rule.survival } else { &rule.birth };
            return counts.contains(neighbours.into());
        }
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= NEIGHBOURS && (counts >> neighbours) & 1 != 0
    }

    /// Only for a two-state rule. Ask another for its `base` first.
    pub(crate) fn table(&self) -> &Table {
        debug_assert!(self.is_two_state(), "{self} is run as if it had two states");
        &self.table
    }

    /// Whether a cell is born if it has only two neighbours, at opposite corners.
    #[cfg(feature = "cli")]
    pub(crate) fn gives_birth_between_corners(self) -> bool {
        let corners = |dx: i64| {
            Neighbourhood::EMPTY
                .with(Cell::new(-dx, -1))
                .with(Cell::new(dx, 1))
        };
        self.table.contains(corners(1)) || self.table.contains(corners(-1))
    }

    /// Whether all that matters of the eight neighbours is how many are alive.
    pub(crate) fn is_totalistic(self) -> bool {
        debug_assert!(self.is_two_state(), "{self} is run as if it had two states");
        self.is_totalistic
    }

    /// Whether it is the same rule, and prints alike too.
    pub(crate) fn is_written_as(self, other: Self) -> bool {
        self == other && self.notation == other.notation && self.spelling == other.spelling
    }

    /// Whether it counts six neighbours, and so also has the turns of a honeycomb.
    pub(crate) fn is_hexagonal(self) -> bool {
        self.notation == Notation::BirthSurvival(NeighbourSet::Hexagonal)
    }

    /// Whether its grid stands for a honeycomb, whatever its symmetry.
    pub(crate) fn is_on_honeycomb(self) -> bool {
        match self.family {
            Family::Range(rule) => rule.is_hexagonal(),
            Family::Table(table) => table.is_hexagonal,
            _ => self.notation.neighbours() == NeighbourSet::Hexagonal,
        }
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

    /// Whether a pattern in this orientation is known to do just what it does upright.
    pub(crate) fn has_symmetry(self, orientation: Orientation) -> bool {
        let acts_alike = |each: Neighbourhood| {
            self.table.contains(each) == self.table.contains(each.oriented(orientation))
        };
        let table_has_it =
            || self.notation == Self::LIFE.notation || Neighbourhood::all().all(acts_alike);
        let neighbours = self.seen_in(Neighbourhood::FULL);
        match self.family {
            Family::TwoState | Family::Generations { .. } => table_has_it(),
            // Walls and labels act on every neighbour, whatever the table makes of it.
            Family::History | Family::Super => {
                table_has_it() && neighbours.oriented(orientation) == neighbours
            }
            Family::Range(rule) => {
                let mut offsets = rule.offsets();
                offsets.all(|offset| rule.has_neighbour(orientation.apply(offset)))
            }
            Family::Table(_) => orientation == Orientation::UPRIGHT,
        }
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        let text = self.to_string();
        let preset = PRESETS.iter().find(|preset| preset.rule == text)?;
        Some(preset.name)
    }

    /// Its name if it has one, and else its notation.
    #[cfg(feature = "cli")]
    pub(crate) fn title(self) -> String {
        self.name().map_or_else(|| self.to_string(), str::to_owned)
    }
}

fn refusal_of_b0() -> Error {
    Error::unsupported(
        "B0 rules are not supported: every empty cell of the endless background would be born at \
         once",
    )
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
        self.family == other.family && self.table == other.table
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.family.hash(state);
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
        if let Some(spelling) = self.spelling {
            return f.write_str(spelling);
        }
        let marked = |suffix: &str| match self.base() {
            Some(base) if base.is_written_as(Self::LIFE) => format!("Life{suffix}"),
            _ => self.notation.write(self.table, MapOrder::OfMoreStates) + suffix,
        };
        f.write_str(&match self.family {
            Family::Generations { states } => self.notation.write_with_states(self.table, states),
            Family::History => marked("History"),
            Family::Super => marked("Super"),
            _ => self.notation.write(self.table, MapOrder::OfTwoStates),
        })
    }
}

/// Text that parses as the same rule on any machine. For a rule from a file, it is a whole rule
/// file.
impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        match rule.family {
            Family::Table(table) => table.text().to_owned(),
            _ => rule.to_string(),
        }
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
    fn a_two_state_rule_is_known_in_any_notation() {
        let table = |neighbours: &str, symmetry: &str, lines: &str| {
            let heading = format!("n_states:2\nneighborhood:{neighbours}\nsymmetries:{symmetry}");
            format!("@RULE Example\n@TABLE\n{heading}\n{lines}\n")
        };
        for (written, expected) in [
            ("R1,C0,M1,S3..4,B3..3,NM", Some("B3/S23")),
            ("R1,C2,S0-1,3,B2,NN", Some("B2/S013V")),
            ("R1,C2,S3-4,B2,NH", Some("B2/S34H")),
            ("B36/S23History", Some("B36/S23")),
            (
                &table("Moore", "rotate4reflect", "0,1,1,0,0,0,0,0,0,1"),
                Some("B2a/S012345678"),
            ),
            (
                &table("hexagonal", "permute", "0,1,1,0,0,0,0,1"),
                Some("B2/S0123456H"),
            ),
            ("R2,C2,S2-3,B3", None),
            ("R1,C3,S2-3,B3", None),
            ("/2/3", None),
            ("WireWorld", None),
        ] {
            let found = rule(written).of_live_cells().map(|rule| rule.to_string());
            assert_eq!(found.as_deref(), expected, "{written}");
        }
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
