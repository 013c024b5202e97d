//! A decision diagram: from the root, each of the cells in turn picks a child by its state, and the
//! last picks the result. Equal nodes are one node, so most rules fit in a processor's cache.

use crate::life::{MOST_STATES, Sight};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// What `if_small` may spend, in units of `Fold::cost`: about a third of a second.
const MOST_WORK: usize = 1 << 26;

/// A rule that looks at a cell's neighbours one at a time, and then at the cell. The less it needs
/// to remember on the way, the sooner its diagram is built.
pub trait Fold {
    /// All that matters of the neighbours so far.
    type Seen: Clone + Eq + Hash;

    fn start(&self) -> Self::Seen;

    fn add(&self, seen: &Self::Seen, place: usize, state: u8) -> Self::Seen;

    fn next(&self, seen: &Self::Seen, centre: u8) -> u8;

    /// The work of `add` or `next`.
    fn cost(_seen: &Self::Seen) -> usize {
        1
    }
}

pub struct Diagram {
    pub sight: Sight,
    pub root: u32,
    /// A node is the index of its first child. Zeros at the end let any state index any node.
    pub children: Vec<u32>,
}

impl Diagram {
    pub fn of(fold: &impl Fold, states: u16, sight: Sight) -> Self {
        let diagram = DiagramBuilder::new(fold, states, sight, usize::MAX).build();
        diagram.expect("the work has no limit")
    }

    /// None if the diagram would take too long to build.
    pub fn if_small(fold: &impl Fold, states: u16, sight: Sight) -> Option<Self> {
        DiagramBuilder::new(fold, states, sight, MOST_WORK).build()
    }

    #[inline(always)]
    pub fn next(&self, state_at: impl Fn(usize) -> u8) -> u8 {
        let descend =
            |node: u32, &place: &usize| self.children[node as usize + usize::from(state_at(place))];
        // With the places as constants, each walk is unrolled.
        let result = match self.sight {
            Sight::Sides => Sight::Sides.places().iter().fold(self.root, descend),
            Sight::SidesAndCorners => {
                let places = Sight::SidesAndCorners.places();
                places.iter().fold(self.root, descend)
            }
        };
        result as u8
    }
}

struct DiagramBuilder<'a, F: Fold> {
    fold: &'a F,
    states: u16,
    sight: Sight,
    work_left: usize,
    children: Vec<u32>,
    /// For each depth.
    by_seen: Vec<FxHashMap<F::Seen, u32>>,
    by_children: FxHashMap<Vec<u32>, u32>,
}

impl<'a, F: Fold> DiagramBuilder<'a, F> {
    fn new(fold: &'a F, states: u16, sight: Sight, most_work: usize) -> Self {
        Self {
            fold,
            states,
            sight,
            work_left: most_work,
            children: Vec::new(),
            by_seen: vec![FxHashMap::default(); sight.places().len()],
            by_children: FxHashMap::default(),
        }
    }

    fn build(mut self) -> Option<Diagram> {
        let root = self.node_for(self.fold.start(), 0)?;
        self.children.extend([0; MOST_STATES as usize]);
        Some(Diagram {
            sight: self.sight,
            root,
            children: self.children,
        })
    }

    fn node_for(&mut self, seen: F::Seen, depth: usize) -> Option<u32> {
        if let Some(&known) = self.by_seen[depth].get(&seen) {
            return Some(known);
        }
        let work = F::cost(&seen) * usize::from(self.states);
        self.work_left = self.work_left.checked_sub(work)?;

        let places = self.sight.places();
        let mut children = Vec::with_capacity(self.states.into());
        for state in (0..self.states).map(|state| state as u8) {
            children.push(if depth + 1 == places.len() {
                self.fold.next(&seen, state).into()
            } else {
                self.node_for(self.fold.add(&seen, places[depth], state), depth + 1)?
            });
        }
        let node = *self.by_children.entry(children).or_insert_with_key(|new| {
            self.children.extend(new);
            (self.children.len() - new.len()) as u32
        });
        self.by_seen[depth].insert(seen, node);
        Some(node)
    }
}
