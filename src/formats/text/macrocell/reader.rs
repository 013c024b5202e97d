//! Reads a macrocell file into a tree, node for node.

use super::square::Square;
use crate::formats::text::format::TextFormat;
use crate::formats::text::header::{Header, HigherStates};
use crate::formats::text::lines::Lines;
use crate::life::{Budget, Cell, Cells, Error, LEAF_LEVEL, Leaf, NodeArena, NodeId, Result, Tree};
use std::sync::Arc;

/// Golly leaves empty space round a root; past this level, no amount of it explains the size.
const HIGHEST_LEVEL: u32 = 1024;

/// A line that has been read. Number n is at index n - 1 of the list.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// Below `LEAF_LEVEL` the bits of a `Square`, and from there up a `NodeId`. Either way, 0 is
    /// empty.
    content: u64,
}

/// The tree stays charged to the budget.
pub fn read(lines: &mut Lines, header: &mut Header<'_>, budget: &Budget) -> Result<Cells> {
    header.position = Some(Cell::default());
    let mut tree = Tree::default();
    let mut nodes = Vec::new();
    let mut nodes_memory = budget.empty_reservation("the pattern");
    while let Some(line) = lines.next()? {
        if line.continues {
            continue;
        }
        match line.text.first() {
            None | Some(b'[') => {}
            Some(b'#') => header.add_comment(line.text, TextFormat::Macrocell)?,
            Some(b'.' | b'*' | b'$') => nodes.push(Node {
                level: Square::LEVEL,
                content: Square::parse(line.text)?.0,
            }),
            Some(_) => {
                let states = header.higher_states();
                let node = read_branch(line.text, &nodes, states, &mut tree.arena)?;
                nodes.push(node);
            }
        }
        tree.charge_to(budget)?;
        nodes_memory.resize(size_of_val(nodes.as_slice()) as u64)?;
    }
    if let Some(&root) = nodes.last() {
        set_root(&mut tree, root);
        tree.trim();
        tree.check_range()?;
    }
    tree.charge_to(budget)?;
    Ok(Cells::Tree(Arc::new(tree)))
}

fn read_branch(
    text: &[u8],
    nodes: &[Node],
    higher_states: HigherStates,
    arena: &mut NodeArena,
) -> Result<Node> {
    let Some([level @ 1..=HIGHEST_LEVEL, numbers @ ..]) = parse_five_numbers(text) else {
        return Err(Error::invalid(
            "a node is a level and the numbers of its four children",
        ));
    };
    let mut children = [0; 4];
    for (child, number) in children.iter_mut().zip(numbers) {
        if number == 0 {
            continue;
        }
        // Files of more than two states go down to 2×2 cells, and give each one's state.
        *child = if level == 1 {
            cell_content(number, higher_states)?
        } else {
            child_content(number, level, nodes)?
        };
    }
    let content = match level {
        ..LEAF_LEVEL => Square::join(children.map(Square), level).0,
        LEAF_LEVEL => {
            let leaf = Square::join_into_leaf(children.map(Square));
            arena.leaf(leaf).into()
        }
        _ => arena.branch(children.map(|child| child as NodeId)).into(),
    };
    Ok(Node { level, content })
}

fn parse_five_numbers(text: &[u8]) -> Option<[u32; 5]> {
    let mut words = std::str::from_utf8(text).ok()?.split_ascii_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    match words.next() {
        None => Some(numbers),
        Some(_) => None,
    }
}

fn cell_content(state: u32, higher_states: HigherStates) -> Result<u64> {
    match higher_states.is_alive(state) {
        Some(is_alive) => Ok(is_alive.into()),
        None => Err(Error::invalid(format!(
            "a cell has state {state}, but this rule has only dead and live cells"
        ))),
    }
}

fn child_content(number: u32, parent_level: u32, nodes: &[Node]) -> Result<u64> {
    let Some(child) = nodes.get(number as usize - 1) else {
        return Err(Error::invalid(format!(
            "a node refers forward, to node {number}; only {} come before it",
            nodes.len()
        )));
    };
    if child.level != parent_level - 1 {
        return Err(Error::invalid(format!(
            "a node of level {parent_level} has a child of level {}",
            child.level
        )));
    }
    Ok(child.content)
}

/// A tree's root must be a branch, so a smaller one is put in the middle of a branch.
fn set_root(tree: &mut Tree, root: Node) {
    if root.level > LEAF_LEVEL {
        tree.root = root.content as NodeId;
        tree.level = root.level;
        return;
    }
    let leaf = if root.level == LEAF_LEVEL {
        *tree.arena.rows(root.content as NodeId)
    } else {
        leaf_around(Square(root.content), root.level)
    };
    tree.root = branch_around(leaf, &mut tree.arena);
    tree.level = LEAF_LEVEL + 1;
}

/// A leaf with a node of a lower level in its middle.
fn leaf_around(square: Square, level: u32) -> Leaf {
    let mut leaf = Leaf::default();
    let margin = (leaf.len() - (1 << level)) / 2;
    for (leaf_row, row) in leaf[margin..].iter_mut().zip(square.rows()) {
        *leaf_row = u16::from(row) << margin;
    }
    leaf
}

/// A branch with this leaf in its middle: each quarter goes to the inner corner of its own leaf.
fn branch_around(leaf: Leaf, arena: &mut NodeArena) -> NodeId {
    let [nw, ne, sw, se] = Square::quarters_of(&leaf);
    let empty = Square::default();
    let north_west = arena.leaf(Square::join_into_leaf([empty, empty, empty, nw]));
    let north_east = arena.leaf(Square::join_into_leaf([empty, empty, ne, empty]));
    let south_west = arena.leaf(Square::join_into_leaf([empty, sw, empty, empty]));
    let south_east = arena.leaf(Square::join_into_leaf([se, empty, empty, empty]));
    arena.branch([north_west, north_east, south_west, south_east])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::input::Input;
    use crate::formats::options::ReadOptions;

    fn cells_of(text: &str) -> Vec<Cell> {
        let budget = Budget::unlimited();
        let options = ReadOptions::within(&budget);
        let mut lines = Lines::open(&Input::bytes("test", text), &options).unwrap();
        let cells = read(&mut lines, &mut Header::new(&options), &budget).unwrap();
        cells.flattened(&budget).unwrap().cells().collect()
    }

    #[test]
    fn the_south_east_quarter_of_a_root_of_any_level_starts_at_0_1() {
        for text in [
            "1 0 0 0 1",
            "1 1 0 0 0\n2 0 0 0 1",
            "$$$$....*$",
            "*$\n4 0 0 0 1",
            "*$\n4 1 0 0 0\n5 0 0 0 2",
        ] {
            assert_eq!(cells_of(text), [Cell::new(0, 1)], "{text}");
        }
    }

    #[test]
    fn a_small_root_keeps_its_four_corners() {
        let corners = [(-8, -7), (7, -7), (-8, 8), (7, 8)].map(|(x, y)| Cell::new(x, y));
        let found = cells_of("*$\n.......*$\n$$$$$$$*$\n$$$$$$$.......*$\n4 1 2 3 4");
        assert_eq!(found, corners);
    }
}
