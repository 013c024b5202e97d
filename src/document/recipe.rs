//! Where a board came from and what was done to it. Any generation of it is the recipe replayed.

use crate::life::{Pattern, Rect, Rule, Soup, TileMap, Topology};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Change {
    /// Drawing, erasing and pasting are kept as the cells that they changed, which undoes them too.
    Flip(Arc<TileMap>),
    Clear(Rect),
    Fill(Soup),
    Rule(Rule),
    Topology(Topology),
}

#[derive(Debug)]
pub struct Step {
    pub generation: u64,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub origin: Arc<Pattern>,
    /// In the order made, which is also the order of their generations.
    pub steps: Vec<Arc<Step>>,
}

impl Recipe {
    pub fn new(origin: Pattern) -> Self {
        Self {
            origin: Arc::new(origin),
            steps: Vec::new(),
        }
    }

    /// How many steps a board at this generation has been through.
    pub fn steps_by(&self, generation: u64) -> usize {
        self.steps
            .partition_point(|step| step.generation <= generation)
    }

    /// The recipe of a board that has been through so many steps.
    pub fn cut(&self, steps: usize) -> Self {
        Self {
            origin: self.origin.clone(),
            steps: self.steps[..steps].to_vec(),
        }
    }

    /// How many steps both start with; none if their origins differ.
    pub fn shared_steps(&self, other: &Self) -> Option<usize> {
        let shared = || {
            self.steps
                .iter()
                .zip(&other.steps)
                .take_while(|(a, b)| Arc::ptr_eq(a, b))
                .count()
        };
        Arc::ptr_eq(&self.origin, &other.origin).then(shared)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.shared_steps(other) == Some(self.steps.len())
    }

    /// Whether a board that has been through `steps` of these and is at `generation` lies on the
    /// way to `target`.
    pub fn passes(&self, steps: usize, generation: u64, target: u64) -> bool {
        generation <= target
            && self
                .steps
                .get(steps)
                .is_none_or(|next| generation <= next.generation)
    }
}
