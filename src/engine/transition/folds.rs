//! Each family of the 3×3 neighbourhood, as a `Fold`.

use super::diagram::{Diagram, Fold};
use crate::life::{
    Around, Cell, DecisionTree, Family, Formula, Neighbourhood, Rule, Sight, Table, TableLines,
    place,
};

fn offset_of(place: usize) -> Cell {
    Cell::new(place as i64 % 3 - 1, place as i64 / 3 - 1)
}

struct TwoStateFold(Table);

impl Fold for TwoStateFold {
    type Seen = u16;

    fn start(&self) -> u16 {
        Neighbourhood::EMPTY.0
    }

    fn add(&self, &seen: &u16, place: usize, state: u8) -> u16 {
        match state {
            0 => seen,
            _ => Neighbourhood(seen).with(offset_of(place)).0,
        }
    }

    fn next(&self, &seen: &u16, centre: u8) -> u8 {
        let neighbourhood = Neighbourhood(seen).with_centre(centre == 1);
        self.0.contains(neighbourhood).into()
    }
}

/// The diagram of the two-state rule that another is built on. A node of it is the least that must
/// be remembered of which neighbours are alive.
struct BaseDiagram(Diagram);

impl BaseDiagram {
    fn of(rule: Rule) -> Self {
        let base = rule
            .base()
            .expect("the family is built on a two-state rule");
        let fold = TwoStateFold(*base.table());
        Self(Diagram::of(&fold, 2, Sight::SidesAndCorners))
    }

    fn child(&self, node: u32, is_alive: bool) -> u32 {
        self.0.children[node as usize + usize::from(is_alive)]
    }

    fn gives_life(&self, last_node: u32, is_alive: bool) -> bool {
        self.child(last_node, is_alive) == 1
    }
}

pub struct GenerationsFold {
    base: BaseDiagram,
    highest_state: u8,
}

impl GenerationsFold {
    pub fn new(rule: Rule) -> Self {
        Self {
            base: BaseDiagram::of(rule),
            highest_state: rule.highest_state(),
        }
    }
}

impl Fold for GenerationsFold {
    type Seen = u32;

    fn start(&self) -> u32 {
        self.base.0.root
    }

    fn add(&self, &node: &u32, _: usize, state: u8) -> u32 {
        self.base.child(node, state == 1)
    }

    fn next(&self, &node: &u32, centre: u8) -> u8 {
        match centre {
            0 | 1 if self.base.gives_life(node, centre == 1) => 1,
            0 => 0,
            _ if centre == self.highest_state => 0,
            _ => centre + 1,
        }
    }
}

/// A Super rule. A History rule is the same, for its seven states.
pub struct MarksFold {
    base: BaseDiagram,
    neighbours: Neighbourhood,
}

/// A set of the 26 states, with bit n for state n.
const fn set_of(states: &[u8]) -> u32 {
    match states {
        [] => 0,
        [first, others @ ..] => 1 << *first | set_of(others),
    }
}

const HIGH_LABELS: u32 = set_of(&[13, 15, 17, 19, 21, 23, 25]);
const LABELS: u32 = set_of(&[9, 11]) | HIGH_LABELS;
const LIVE_STATES: u32 = set_of(&[1, 3, 5, 7]) | LABELS;
/// The dead states that act on their neighbours.
const ACTIVE_DEAD_STATES: u32 = set_of(&[Family::WALL, 14, 18, 20, 22]);

impl MarksFold {
    pub fn new(rule: Rule) -> Self {
        Self {
            base: BaseDiagram::of(rule),
            neighbours: rule.seen_in(Neighbourhood::FULL),
        }
    }

    /// One set of live neighbours' states for all that give the same births, whatever is added.
    fn simplified(parents: u32) -> u32 {
        let has_several_labels = (parents & LABELS).count_ones() > 1;
        if parents & set_of(&[1, 5]) != 0 {
            set_of(&[1])
        } else if !has_several_labels {
            parents
        } else if parents & !(set_of(&[7]) | HIGH_LABELS) == 0 {
            set_of(&[13, 15])
        } else {
            set_of(&[1])
        }
    }

    fn born_of(parents: u32) -> u8 {
        let labels = parents & LABELS;
        let label = labels.trailing_zeros() as u8;
        let harmless = set_of(&[if label >= 13 { 3 } else { 7 }]);
        if labels.count_ones() == 1 && parents & !harmless == labels {
            label
        } else if parents != 0 && parents & !(set_of(&[7]) | HIGH_LABELS) == 0 {
            13
        } else {
            1
        }
    }
}

impl Fold for MarksFold {
    /// A node of the base's diagram, and the set of the neighbours' states.
    type Seen = (u32, u32);

    fn start(&self) -> (u32, u32) {
        (self.base.0.root, 0)
    }

    fn add(&self, &(node, mut near): &(u32, u32), place: usize, state: u8) -> (u32, u32) {
        if self.neighbours.has(offset_of(place)) {
            near |= set_of(&[state]);
        }
        let near = Self::simplified(near & LIVE_STATES) | near & ACTIVE_DEAD_STATES;
        (self.base.child(node, state % 2 == 1), near)
    }

    fn next(&self, &(node, near): &(u32, u32), centre: u8) -> u8 {
        let is_near = |states: u32| near & states != 0;
        let is_alive = centre % 2 == 1;
        let is_by_wall = is_near(set_of(&[Family::WALL]));
        let lives = self.base.gives_life(node, is_alive) && !(is_alive && is_by_wall);
        match centre {
            Family::WALL => centre,
            7 | 8 | 13.. if is_by_wall => 0,
            _ if lives && is_alive => centre,
            4 | 8 if lives => centre - 1,
            _ if lives => Self::born_of(near & LIVE_STATES),
            5 => 4,
            13.. if is_alive => 0,
            _ if is_alive => centre + 1,
            14 => 0,
            16 if is_near(LIVE_STATES | set_of(&[14])) => 14,
            18 if is_near(set_of(&[22])) => 22,
            20 if is_near(set_of(&[18])) => 18,
            22 if is_near(set_of(&[20])) => 20,
            24 if is_near(LIVE_STATES | set_of(&[14, 18])) => 18,
            _ => centre,
        }
    }
}

pub struct TreeFold<'a>(pub &'a DecisionTree);

impl Fold for TreeFold<'_> {
    type Seen = u32;

    fn start(&self) -> u32 {
        self.0.root()
    }

    fn add(&self, &node: &u32, _: usize, state: u8) -> u32 {
        self.0.child(node, state)
    }

    fn next(&self, &node: &u32, centre: u8) -> u8 {
        self.0.child(node, centre) as u8
    }
}

pub struct FormulaFold<'a>(pub &'a Formula);

impl Fold for FormulaFold<'_> {
    type Seen = Around;

    fn start(&self) -> Around {
        Around::default()
    }

    fn add(&self, seen: &Around, place: usize, state: u8) -> Around {
        let mut cells = *seen;
        cells[place] = (self.0.stand_in)(state, place);
        cells
    }

    fn next(&self, seen: &Around, centre: u8) -> u8 {
        let mut cells = *seen;
        cells[place::CENTRE] = centre;
        (self.0.next)(&cells)
    }
}

pub struct LinesFold<'a> {
    lines: &'a TableLines,
    outputs: Vec<u8>,
    sight: Sight,
}

impl<'a> LinesFold<'a> {
    pub fn new(lines: &'a TableLines, sight: Sight) -> Self {
        Self {
            lines,
            outputs: lines.outputs().collect(),
            sight,
        }
    }
}

impl Fold for LinesFold<'_> {
    /// The transitions that may still be the first to match.
    type Seen = Vec<u32>;

    fn start(&self) -> Vec<u32> {
        (0..self.outputs.len() as u32).collect()
    }

    fn add(&self, candidates: &Vec<u32>, place: usize, state: u8) -> Vec<u32> {
        let places = self.sight.places().iter().copied();
        let places_left = places.skip_while(|&each| each != place).skip(1);
        let mut kept = Vec::new();
        for &candidate in candidates {
            let transition = candidate as usize;
            if !self.lines.allows(transition, place, state) {
                continue;
            }
            kept.push(candidate);
            let allows_all = |place| self.lines.allows_all(transition, place);
            if places_left.clone().all(allows_all) {
                break;
            }
        }
        kept
    }

    fn next(&self, candidates: &Vec<u32>, centre: u8) -> u8 {
        let mut transitions = candidates.iter().map(|&candidate| candidate as usize);
        let first = transitions.find(|&each| self.lines.allows(each, place::CENTRE, centre));
        first.map_or(centre, |transition| self.outputs[transition])
    }

    fn cost(candidates: &Vec<u32>) -> usize {
        /// Making a list and looking it up, in tests of a transition.
        const OVERHEAD: usize = 8;
        candidates.len() + OVERHEAD
    }
}
