//! `@TREE`: a node a line, with its depth and then a child for each state. The children of depth 1
//! are results, and the last node is the root.

use super::file::{RuleLine, RuleSection};
use super::{Around, Sight};
use crate::life::Result;

pub struct DecisionTree {
    pub states: u16,
    /// The children of each node in turn.
    children: Vec<u32>,
}

impl DecisionTree {
    pub fn root(&self) -> u32 {
        (self.children.len() / usize::from(self.states) - 1) as u32
    }

    pub fn child(&self, node: u32, state: u8) -> u32 {
        self.children[node as usize * usize::from(self.states) + usize::from(state)]
    }

    pub(super) fn next(&self, cells: &Around, sight: Sight) -> u8 {
        let places = sight.places().iter();
        places.fold(self.root(), |node, &place| self.child(node, cells[place])) as u8
    }
}

pub(super) fn read(section: &RuleSection<'_>) -> Result<(DecisionTree, Sight)> {
    let mut states = None;
    let mut sight = None;
    let mut promised_nodes = None;
    let mut children = Vec::new();
    let mut depths = Vec::new();
    for &line in &section.lines {
        if let Some(value) = line.value_of("num_states").filter(|_| depths.is_empty()) {
            states = Some(line.parse_states(value)?);
        } else if let Some(value) = line.value_of("num_neighbors") {
            sight = Some(match value {
                "4" => Sight::Sides,
                "8" => Sight::SidesAndCorners,
                _ => return Err(line.refusal("a tree has 4 or 8 neighbours")),
            });
        } else if let Some(value) = line.value_of("num_nodes") {
            promised_nodes = value.parse::<usize>().ok();
        } else if let Some(states) = states {
            let (depth, own) = read_node(line, states, &depths)?;
            depths.push(depth);
            children.extend(own);
        } else {
            return Err(line.refusal("num_states must come before the nodes"));
        }
    }
    let last_line = section.lines.last().unwrap_or(&section.heading);
    let (Some(states), Some(sight)) = (states, sight) else {
        return Err(last_line.refusal("the tree lacks num_states or num_neighbors"));
    };
    if promised_nodes != Some(depths.len()) {
        let count = depths.len();
        return Err(last_line.refusal(format!("the tree has {count} nodes, unlike its num_nodes")));
    }
    let root_depth = sight.places().len() as u32;
    if depths.last() != Some(&root_depth) {
        return Err(last_line.refusal(format!("the last node must have depth {root_depth}")));
    }
    Ok((DecisionTree { states, children }, sight))
}

/// Gives a node's depth and its children. `depths` are those of the nodes before it.
fn read_node(line: RuleLine<'_>, states: u16, depths: &[u32]) -> Result<(u32, Vec<u32>)> {
    let numbers: Option<Vec<u32>> = line.words().map(|word| word.parse().ok()).collect();
    let Some([depth @ (1..), children @ ..]) = numbers.as_deref() else {
        return Err(line.refusal("a node is its depth, and then a number for each state"));
    };
    if children.len() != usize::from(states) {
        let count = children.len();
        return Err(line.refusal(format!(
            "the node has {count} children, for {states} states"
        )));
    }
    for &child in children {
        if *depth == 1 && child >= states.into() {
            return Err(line.refusal(format!("there is no state {child}")));
        }
        if *depth > 1 && depths.get(child as usize) != Some(&(depth - 1)) {
            let why = format!("node {child} is not an earlier node of depth {}", depth - 1);
            return Err(line.refusal(why));
        }
    }
    Ok((*depth, children.to_vec()))
}
