//! Reads a macrocell file into a tree, node for node.

use super::square::Square;
use crate::formats::canvas::{Canvas, Outcome};
use crate::formats::text::header::Header;
use crate::formats::text::higher_states::HigherStates;
use crate::formats::text::lines::Line;
use crate::formats::text::parser::Parser;
use crate::formats::text::strings::{is_comment, is_mostly};
use crate::life::{
    Budget, Cell, Cells, Error, LEAF_LEVEL, Leaf, NodeArena, NodeId, Reservation, Result, Tree,
};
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
    has_parent: bool,
}

impl Node {
    fn new(level: u32, content: u64) -> Self {
        Self {
            level,
            content,
            has_parent: false,
        }
    }
}

/// Whether a line is a node, with or without some typos.
pub fn resembles(text: &str) -> bool {
    is_mostly(text, |symbol| {
        symbol.is_ascii_digit() || ".*$".contains(symbol)
    })
}

pub struct Reader {
    tree: Tree,
    nodes: Vec<Node>,
    nodes_memory: Reservation,
    /// The last line was a leaf without its final `$`.
    ends_in_open_leaf: bool,
}

impl Reader {
    pub fn new(budget: &Budget) -> Self {
        Self {
            tree: Tree::default(),
            nodes: Vec::new(),
            nodes_memory: budget.empty_reservation("the pattern"),
            ends_in_open_leaf: false,
        }
    }
}

impl Parser for Reader {
    fn claims(&self, text: &str) -> bool {
        let starts_as_node = text.starts_with(|c: char| c.is_ascii_digit() || ".*$".contains(c));
        starts_as_node || (!is_comment(text) && resembles(text))
    }

    fn read<'a>(
        &mut self,
        line: &Line<'a>,
        header: &mut Header<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let is_leaf = line.text.starts_with(['.', '*', '$']);
        self.ends_in_open_leaf = is_leaf && !line.text.ends_with('$');
        let node = if is_leaf {
            Node::new(Square::LEVEL, Square::parse(line.text.as_bytes())?.0)
        } else {
            read_branch(line.text, &mut self.nodes, header, &mut self.tree.arena)?
        };
        self.nodes.push(node);
        self.tree.charge_to(canvas.budget())?;
        self.nodes_memory
            .resize(size_of_val(self.nodes.as_slice()) as u64)?;
        Ok(None)
    }

    /// A tree grows in step with its text, so it needs no canvas to measure it. It stays charged to
    /// the budget.
    fn finish(mut self: Box<Self>, header: &mut Header<'_>, canvas: Canvas) -> Result<Outcome> {
        header.position = Some(Cell::default());
        if let Some((&root, others)) = self.nodes.split_last() {
            if self.ends_in_open_leaf || others.iter().any(|node| !node.has_parent) {
                header.refuse_cut_short("its last node is not the root of all the others")?;
            }
            set_root(&mut self.tree, root);
            self.tree.trim();
            self.tree.check_range()?;
        }
        self.tree.charge_to(canvas.budget())?;
        Ok(Outcome::Drawn(Cells::Tree(Arc::new(self.tree))))
    }
}

fn read_branch(
    text: &str,
    nodes: &mut [Node],
    header: &mut Header<'_>,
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
            header.note_state(number);
            cell_content(number, header.higher_states())?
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
    Ok(Node::new(level, content))
}

fn parse_five_numbers(text: &str) -> Option<[u32; 5]> {
    let mut words = text.split_ascii_whitespace();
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

fn child_content(number: u32, parent_level: u32, nodes: &mut [Node]) -> Result<u64> {
    let count = nodes.len();
    let Some(child) = nodes.get_mut(number as usize - 1) else {
        return Err(Error::invalid(format!(
            "a node refers forward, to node {number}; only {count} come before it"
        )));
    };
    if child.level != parent_level - 1 {
        return Err(Error::invalid(format!(
            "a node of level {parent_level} has a child of level {}",
            child.level
        )));
    }
    child.has_parent = true;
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
