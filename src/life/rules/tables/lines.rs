//! `@TABLE`: a line gives a cell, its neighbours and its next state. The first line that matches
//! under any symmetry counts, and a cell that none matches stays as it is.
//!
//! A variable stands for a set of states. One that occurs twice in a line is *bound*: it has the
//! same value throughout. Reading spells out the bound variables and the symmetries.

use super::file::{RuleLine, RuleSection};
use super::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::{Around, Sight};
use crate::life::{Error, MOST_STATES, Result, format_count, shortened};
use rustc_hash::{FxHashMap, FxHashSet};

/// A table may spell out to this many transitions.
const MOST_TRANSITIONS: usize = 1 << 18;

type StateSet = [u64; MOST_STATES as usize / 64];
/// An index into `TableLines::sets`.
type SetId = u32;
/// The set of all states.
const ANY: SetId = 0;

struct TableTransition {
    /// By place.
    inputs: [SetId; 9],
    output: u8,
}

pub struct TableLines {
    pub states: u16,
    sets: Vec<StateSet>,
    transitions: Vec<TableTransition>,
}

impl TableLines {
    /// The result of each transition, in their order.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = u8> {
        self.transitions.iter().map(|transition| transition.output)
    }

    /// Whether a transition allows this state at this place.
    pub fn allows(&self, transition: usize, place: usize, state: u8) -> bool {
        let set = &self.sets[self.transitions[transition].inputs[place] as usize];
        set[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub fn allows_all(&self, transition: usize, place: usize) -> bool {
        self.transitions[transition].inputs[place] == ANY
    }

    pub(super) fn next(&self, cells: &Around) -> u8 {
        let matches = |&index: &usize| (0..9).all(|place| self.allows(index, place, cells[place]));
        let first = (0..self.transitions.len()).find(matches);
        first.map_or(cells[CENTRE], |index| self.transitions[index].output)
    }
}

/// A neighbourhood, as a table names it.
pub(super) struct TableLayout {
    name: &'static str,
    pub sight: Sight,
    /// The neighbours in the order of a line, which goes clockwise.
    ring: &'static [usize],
    /// Besides `none` and `permute`.
    symmetries: &'static [&'static str],
}

const LAYOUTS: [TableLayout; 4] = [
    TableLayout {
        name: "Moore",
        sight: Sight::SidesAndCorners,
        ring: &[N, NE, E, SE, S, SW, W, NW],
        symmetries: &[
            "rotate4",
            "rotate4reflect",
            "rotate8",
            "rotate8reflect",
            "reflect_horizontal",
        ],
    },
    TableLayout {
        name: "vonNeumann",
        sight: Sight::Sides,
        ring: &[N, E, S, W],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    TableLayout {
        name: "hexagonal",
        sight: Sight::SidesAndCorners,
        ring: &[N, E, SE, S, W, NW],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    TableLayout {
        name: "oneDimensional",
        sight: Sight::Sides,
        ring: &[W, E],
        symmetries: &["reflect"],
    },
];

impl TableLayout {
    pub fn is_hexagonal(&self) -> bool {
        self.ring.len() == 6
    }

    fn named(name: &str, line: RuleLine<'_>) -> Result<&'static Self> {
        let is_named = |layout: &&Self| layout.name.eq_ignore_ascii_case(name);
        LAYOUTS.iter().find(is_named).ok_or_else(|| {
            let known = LAYOUTS.each_ref().map(|layout| layout.name).join(", ");
            let name = shortened(name);
            line.refusal(format!("the neighbourhood {name} is not one of {known}"))
        })
    }

    fn symmetry(&self, name: &str, line: RuleLine<'_>) -> Result<TableSymmetry> {
        let name = name.to_ascii_lowercase();
        match name.as_str() {
            "permute" => return Ok(TableSymmetry::Permute),
            // With two neighbours, the mirror image is the half turn.
            "reflect" if self.ring.len() == 2 => return Ok(TableSymmetry::Turns(2)),
            "none" => return Ok(TableSymmetry::Turns(1)),
            _ if self.symmetries.contains(&name.as_str()) => {}
            _ => {
                return Err(line.refusal(format!(
                    "the symmetry {} is not one of none, permute, {}",
                    shortened(&name),
                    self.symmetries.join(", ")
                )));
            }
        }
        let turns = name.trim_matches(|c: char| !c.is_ascii_digit());
        let turns = turns.parse().unwrap_or(1);
        Ok(if name.contains("reflect") {
            TableSymmetry::TurnsAndMirrors(turns)
        } else {
            TableSymmetry::Turns(turns)
        })
    }
}

#[derive(Clone, Copy)]
enum TableSymmetry {
    /// This many equal turns make a full circle.
    Turns(usize),
    TurnsAndMirrors(usize),
    /// Every order of the neighbours.
    Permute,
}

impl TableSymmetry {
    /// The different orders in which a line's neighbours match.
    fn images_of(self, ring: &[SetId]) -> Vec<Vec<SetId>> {
        let mut mirrored = ring.to_vec();
        mirrored[1..].reverse();
        let (turns, starts) = match self {
            Self::Turns(turns) => (turns, vec![ring]),
            Self::TurnsAndMirrors(turns) => (turns, vec![ring, &mirrored]),
            Self::Permute => return permutations_of(ring),
        };
        let mut images = Vec::new();
        for start in starts {
            for turn in 0..turns {
                let mut image = start.to_vec();
                image.rotate_left(turn * ring.len() / turns);
                images.push(image);
            }
        }
        images.sort_unstable();
        images.dedup();
        images
    }
}

/// Each different order once.
fn permutations_of(items: &[SetId]) -> Vec<Vec<SetId>> {
    if items.len() <= 1 {
        return vec![items.to_vec()];
    }
    let mut orders = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if items[..index].contains(item) {
            continue;
        }
        let others = [&items[..index], &items[index + 1..]].concat();
        for mut order in permutations_of(&others) {
            order.push(*item);
            orders.push(order);
        }
    }
    orders
}

pub(super) fn read(section: &RuleSection<'_>) -> Result<(TableLines, &'static TableLayout)> {
    let mut states = None;
    let mut layout = None;
    let mut symmetry = None;
    let mut lines = section.lines.iter().copied().peekable();
    while let Some(line) = lines.next_if(|line| line.text.contains(':')) {
        if let Some(value) = line.value_of("n_states") {
            states = Some(line.parse_states(value)?);
        } else if let Some(value) = line.value_of("neighborhood") {
            layout = Some(TableLayout::named(value, line)?);
        } else if let Some(value) = line.value_of("symmetries") {
            symmetry = Some((value, line));
        } else {
            return Err(line.refusal("this is none of n_states, neighborhood and symmetries"));
        }
    }
    let (Some(states), Some(layout), Some((name, line))) = (states, layout, symmetry) else {
        let line = lines.peek().unwrap_or(&section.heading);
        return Err(line.refusal("a table starts with n_states, neighborhood and symmetries"));
    };
    let mut reader = TableReader::new(states, layout, layout.symmetry(name, line)?);
    for line in lines {
        reader.read(line)?;
    }
    Ok((reader.table, layout))
}

struct TableReader<'a> {
    table: TableLines,
    layout: &'static TableLayout,
    symmetry: TableSymmetry,
    /// Each one's values, in the order in which they were written.
    variables: FxHashMap<&'a str, Vec<u8>>,
    set_ids: FxHashMap<StateSet, SetId>,
    /// A transition with the inputs of an earlier one could never match.
    known_inputs: FxHashSet<[SetId; 9]>,
    /// The transitions that have been spelt out, kept or not.
    spelt_out: usize,
}

impl<'a> TableReader<'a> {
    fn new(states: u16, layout: &'static TableLayout, symmetry: TableSymmetry) -> Self {
        let mut reader = Self {
            table: TableLines {
                states,
                sets: Vec::new(),
                transitions: Vec::new(),
            },
            layout,
            symmetry,
            variables: FxHashMap::default(),
            set_ids: FxHashMap::default(),
            known_inputs: FxHashSet::default(),
            spelt_out: 0,
        };
        let all: Vec<u8> = (0..states).map(|state| state as u8).collect();
        let first = reader.id_of(&all);
        debug_assert_eq!(first, ANY);
        reader
    }

    fn id_of(&mut self, states: &[u8]) -> SetId {
        let mut set = StateSet::default();
        for state in states {
            set[usize::from(state / 64)] |= 1 << (state % 64);
        }
        *self.set_ids.entry(set).or_insert_with(|| {
            self.table.sets.push(set);
            self.table.sets.len() as SetId - 1
        })
    }

    fn read(&mut self, line: RuleLine<'a>) -> Result<()> {
        if let Some(name) = line.value_of("symmetries") {
            self.symmetry = self.layout.symmetry(name, line)?;
            Ok(())
        } else if line.words().next() == Some("var") {
            self.read_variable(line)
        } else {
            self.read_transition(line)
        }
    }

    /// Takes `var a={0,1}`. Golly needs neither the equals sign nor the braces.
    fn read_variable(&mut self, line: RuleLine<'a>) -> Result<()> {
        let words = line.words().flat_map(|word| word.split(['=', '{', '}']));
        let mut words = words.filter(|word| !word.is_empty()).skip(1);
        let name = words.next();
        let mut values = Vec::new();
        let mut is_listed = [false; MOST_STATES as usize];
        for word in words {
            for state in self.values_of(word, line)? {
                if !std::mem::replace(&mut is_listed[usize::from(state)], true) {
                    values.push(state);
                }
            }
        }
        let Some(name) = name.filter(|_| !values.is_empty()) else {
            return Err(line.refusal("a variable is written as var a={0,1}"));
        };
        self.variables.insert(name, values);
        Ok(())
    }

    fn values_of(&self, word: &str, line: RuleLine<'_>) -> Result<Vec<u8>> {
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        }
        match word.parse::<u8>() {
            Ok(state) if u16::from(state) < self.table.states => Ok(vec![state]),
            _ => Err(line.refusal(format!(
                "'{}' is neither a variable nor a state from 0 to {}",
                shortened(word),
                self.table.states - 1
            ))),
        }
    }

    /// The cell, its neighbours and its next state. Single digits need no commas.
    fn entries_of(&self, line: RuleLine<'a>) -> Result<Vec<&'a str>> {
        let wanted = self.layout.ring.len() + 2;
        let mut words: Vec<&str> = line.words().collect();
        if let [digits] = words[..]
            && digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            words = (0..digits.len()).map(|at| &digits[at..=at]).collect();
        }
        if words.len() != wanted {
            let count = words.len();
            return Err(line.refusal(format!(
                "a transition has {wanted} entries in this neighbourhood, and this has {count}"
            )));
        }
        Ok(words)
    }

    fn read_transition(&mut self, line: RuleLine<'a>) -> Result<()> {
        let words = self.entries_of(line)?;
        let mut entries = Vec::new();
        for word in &words {
            entries.push(self.values_of(word, line)?);
        }
        let is_bound = |name: &&str| {
            let uses = words.iter().filter(|word| *word == name).count();
            uses > 1 && self.variables.contains_key(name)
        };
        let mut bound: Vec<&str> = words.iter().copied().filter(is_bound).collect();
        // Golly counts through them in the order of their names, and the first turns fastest.
        bound.sort_unstable();
        bound.dedup();
        let bound: Vec<(&str, Vec<u8>)> = Vec::from_iter(
            bound
                .into_iter()
                .map(|name| (name, self.variables[name].clone())),
        );
        let combine = |count: usize, (_, values): &(_, Vec<u8>)| count.saturating_mul(values.len());
        let combinations = bound.iter().fold(1, combine);
        self.check_room(combinations, line)?;

        for combination in 0..combinations {
            let mut rest = combination;
            for (name, values) in &bound {
                let uses = entries
                    .iter_mut()
                    .zip(&words)
                    .filter(|(_, word)| *word == name);
                uses.for_each(|(entry, _)| *entry = vec![values[rest % values.len()]]);
                rest /= values.len();
            }
            self.add_images(&entries, line)?;
        }
        Ok(())
    }

    /// Adds a line whose bound variables have their values, under every symmetry.
    fn add_images(&mut self, entries: &[Vec<u8>], line: RuleLine<'_>) -> Result<()> {
        let (inputs, last) = entries.split_at(entries.len() - 1);
        let &[output] = last[0].as_slice() else {
            return Err(line.refusal("the next state is a variable that no input has"));
        };
        let sets: Vec<SetId> = inputs.iter().map(|states| self.id_of(states)).collect();
        let images = self.symmetry.images_of(&sets[1..]);
        self.check_room(images.len(), line)?;
        self.spelt_out += images.len();
        for image in images {
            let mut inputs = [ANY; 9];
            inputs[CENTRE] = sets[0];
            for (&place, set) in self.layout.ring.iter().zip(image) {
                inputs[place] = set;
            }
            if self.known_inputs.insert(inputs) {
                let transitions = &mut self.table.transitions;
                transitions.push(TableTransition { inputs, output });
            }
        }
        Ok(())
    }

    fn check_room(&self, more: usize, line: RuleLine<'_>) -> Result<()> {
        if more <= MOST_TRANSITIONS - self.spelt_out {
            return Ok(());
        }
        let error = Error::too_large(format!(
            "with its repeated variables and its symmetries spelt out, the table has more than {} \
             transitions, which is the limit",
            format_count(MOST_TRANSITIONS as u128)
        ));
        Err(error.on_line(line.number))
    }
}
