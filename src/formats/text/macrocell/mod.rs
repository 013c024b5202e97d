//! Golly's macrocell format: a quadtree, children first. A line is either 8×8 cells drawn with `.`,
//! `*` and `$`, or a level and the numbers of four earlier lines, 0 standing for an empty square.
//! The four are north-west, north-east, south-west and south-east. A file of more states has no
//! drawn lines: its nodes go down to level 1, whose numbers are states.

mod states;

use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::formats::text::classify::{Fit, is_comment, is_mostly};
use crate::formats::text::comments::{GOLLY_PREFIXES, rule_text};
use crate::formats::text::format::Parser;
use crate::formats::text::lines::TextLine;
use crate::formats::text::metadata::Metadata;
use crate::life::{
    Budget, Cell, Cells, EMPTY, Error, Family, LEAF_LEVEL, Leaf, LeafKind, NodeArena, NodeId,
    Pattern, Progress, Rect, Reservation, Result, STATE_LEAF_LEVEL, StateMap, Tree,
};
use rustc_hash::FxHashMap;
use std::io::Write;
use std::sync::Arc;

/// Golly pads a root with empty space, so a level above our highest is allowed, up to this.
const HIGHEST_LEVEL: u32 = 1024;

/// A line that has been read. Number n is at index n - 1 of the list.
#[derive(Clone, Copy)]
struct MacrocellNode {
    level: u32,
    /// From the level of the tree's leaves up, a `NodeId`. Below that, the bits of a `Square` or
    /// four states. Either way, 0 is empty.
    content: u64,
    has_parent: bool,
}

impl MacrocellNode {
    fn new(level: u32, content: u64) -> Self {
        Self {
            level,
            content,
            has_parent: false,
        }
    }
}

fn is_in_alphabet(symbol: char) -> bool {
    symbol.is_ascii_digit() || ".*$".contains(symbol)
}

/// Only a line's symbols are tested; the parser checks the node.
pub(super) fn fits(text: &str, fit: Fit) -> bool {
    match fit {
        Fit::Exact => text.split(' ').flat_map(str::chars).all(is_in_alphabet),
        Fit::Loose => is_mostly(text, is_in_alphabet),
        Fit::Partial => false,
    }
}

pub(super) struct MacrocellParser {
    tree: Tree,
    nodes: Vec<MacrocellNode>,
    nodes_memory: Reservation,
    /// The last line was a leaf without its final `$`.
    ends_in_open_leaf: bool,
}

impl MacrocellParser {
    pub fn new(budget: &Budget) -> Self {
        Self {
            tree: Tree::default(),
            nodes: Vec::new(),
            nodes_memory: budget.empty_reservation("the pattern"),
            ends_in_open_leaf: false,
        }
    }
}

impl Parser for MacrocellParser {
    fn continues_block(&self, text: &str) -> bool {
        text.starts_with(is_in_alphabet) || (!is_comment(text) && fits(text, Fit::Loose))
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let is_leaf = line.text.starts_with(['.', '*', '$']);
        self.ends_in_open_leaf = is_leaf && !line.text.ends_with('$');
        if self.nodes.is_empty() && !is_leaf {
            self.tree = Tree::new(LeafKind::States);
        }
        let arena = &mut self.tree.arena;
        let node = if is_leaf {
            let square = Square::parse(line.text.as_bytes())?;
            let content = match arena.leaf_kind() {
                LeafKind::Bits => square.0,
                LeafKind::States => states::node_of_drawing(square, arena).into(),
            };
            MacrocellNode::new(Square::LEVEL, content)
        } else {
            read_branch(line.text, &mut self.nodes, metadata, arena)?
        };
        self.nodes.push(node);
        self.tree.charge_to(canvas.budget())?;
        self.nodes_memory
            .resize(size_of_val(self.nodes.as_slice()) as u64)?;
        Ok(None)
    }

    /// A tree grows in step with its text, so it needs no canvas to measure it. It stays charged to
    /// the budget.
    fn finish(
        mut self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        metadata.position = Some(Cell::default());
        if let Some((&root, others)) = self.nodes.split_last() {
            if self.ends_in_open_leaf || others.iter().any(|node| !node.has_parent) {
                metadata.refuse_cut_short("its last node is not the root of all the others")?;
            }
            set_root(&mut self.tree, root);
            self.tree.trim();
            self.tree.check_range()?;
        }
        if self.tree.arena.leaf_kind() == LeafKind::States && self.tree.highest_state() == 1 {
            self.tree = self.tree.converted(&StateMap::unchanged(), LeafKind::Bits);
        }
        self.tree.charge_to(canvas.budget())?;
        Ok(CanvasOutcome::Drawn(Cells::Tree(Arc::new(self.tree))))
    }
}

fn read_branch(
    text: &str,
    nodes: &mut [MacrocellNode],
    metadata: &Metadata<'_>,
    arena: &mut NodeArena,
) -> Result<MacrocellNode> {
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
        *child = if level == 1 {
            cell_content(number, metadata, arena.leaf_kind())?
        } else {
            child_content(number, level, nodes)?
        };
    }
    let content = match (arena.leaf_kind(), level) {
        (LeafKind::States, 1) => states::packed(children.map(|state| state as u8)),
        (LeafKind::States, STATE_LEAF_LEVEL) => arena.leaf(states::leaf_of(children)).into(),
        (LeafKind::Bits, ..LEAF_LEVEL) => Square::join(children.map(Square), level).0,
        (LeafKind::Bits, LEAF_LEVEL) => {
            let leaf = Square::join_into_leaf(children.map(Square));
            arena.leaf(leaf).into()
        }
        _ => arena.branch(children.map(|child| child as NodeId)).into(),
    };
    Ok(MacrocellNode::new(level, content))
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

fn cell_content(state: u32, metadata: &Metadata<'_>, leaves: LeafKind) -> Result<u64> {
    if let Some(rule) = metadata.own_rule() {
        rule.check_state(state)?;
    }
    match (leaves, state) {
        (LeafKind::Bits, 1) | (LeafKind::States, ..=255) => Ok(state.into()),
        (LeafKind::Bits, _) => Err(Error::invalid(format!(
            "a cell has state {state}, but the file began with drawn leaves, which have two states"
        ))),
        (LeafKind::States, _) => Err(Error::invalid(format!(
            "a cell has state {state}, and the last is 255"
        ))),
    }
}

fn child_content(number: u32, parent_level: u32, nodes: &mut [MacrocellNode]) -> Result<u64> {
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
fn set_root(tree: &mut Tree, root: MacrocellNode) {
    if root.level > tree.arena.leaf_level() {
        tree.root = root.content as NodeId;
        tree.level = root.level;
        return;
    }
    if tree.arena.leaf_kind() == LeafKind::States {
        tree.root = states::branch_around(root.content, root.level, &mut tree.arena);
        tree.level = STATE_LEAF_LEVEL + 1;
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

/// Writes each distinct node once.
pub fn write(
    pattern: &Pattern,
    budget: &Budget,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    // Golly wants states under a table, even if that has only two.
    let leaves = match pattern.rule.family() {
        Family::Table(_) => LeafKind::States,
        _ => LeafKind::for_states_to(pattern.rule.highest_state()),
    };
    let tree = pattern
        .cells
        .as_tree(Rect::EVERYWHERE, leaves, budget, progress)?;
    writeln!(out, "[M2] (lifeboard {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", rule_text(pattern))?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    GOLLY_PREFIXES.write(&pattern.notes, out)?;
    let mut writer = NodeWriter::new(&tree.arena, budget, out, progress)?;
    writer.write_node(tree.root, tree.level)?;
    Ok(())
}

/// Remembers the number of every line that it has written.
struct NodeWriter<'a> {
    arena: &'a NodeArena,
    out: &'a mut dyn Write,
    progress: &'a Progress,
    square_numbers: FxHashMap<Square, usize>,
    /// By position in the arena. It is 0 for a node that has not been written.
    node_numbers: Vec<usize>,
    lines_written: usize,
    tables_memory: Reservation,
}

impl<'a> NodeWriter<'a> {
    fn new(
        arena: &'a NodeArena,
        budget: &Budget,
        out: &'a mut dyn Write,
        progress: &'a Progress,
    ) -> Result<Self> {
        let bytes = (arena.node_count() * size_of::<usize>()) as u64;
        let tables_memory = budget.reserve(bytes, "written as macrocell, the pattern")?;
        Ok(Self {
            arena,
            out,
            progress,
            square_numbers: FxHashMap::default(),
            node_numbers: vec![0; arena.node_count()],
            lines_written: 0,
            tables_memory,
        })
    }

    /// Writes a node after its children, unless it is written already, and gives its number.
    fn write_node(&mut self, node: NodeId, level: u32) -> Result<usize> {
        let position = self.arena.position_of(node);
        if node == EMPTY || self.node_numbers[position] != 0 {
            return Ok(self.node_numbers[position]);
        }
        self.progress.check()?;
        let [nw, ne, sw, se] = self.write_children(node, level)?;
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.lines_written += 1;
        self.node_numbers[position] = self.lines_written;
        Ok(self.lines_written)
    }

    fn write_children(&mut self, node: NodeId, level: u32) -> Result<[usize; 4]> {
        let mut numbers = [0; 4];
        if level == self.arena.leaf_level() {
            let leaf = self.arena.rows(node);
            let squares = match self.arena.leaf_kind() {
                LeafKind::Bits => Square::quarters_of(leaf),
                LeafKind::States => states::quarters_of(leaf).map(Square),
            };
            for (number, square) in numbers.iter_mut().zip(squares) {
                *number = self.write_square(square)?;
            }
        } else {
            for (number, child) in numbers.iter_mut().zip(self.arena.children(node)) {
                *number = self.write_node(child, level - 1)?;
            }
        }
        Ok(numbers)
    }

    /// In a tree of states, the square stands for a node of level 1.
    fn write_square(&mut self, square: Square) -> Result<usize> {
        if square == Square::default() {
            return Ok(0);
        }
        if let Some(&known) = self.square_numbers.get(&square) {
            return Ok(known);
        }
        if self.square_numbers.len() == self.square_numbers.capacity() {
            self.reserve_for_more_squares()?;
        }
        self.out.write_all(&match self.arena.leaf_kind() {
            LeafKind::Bits => square.to_line(),
            LeafKind::States => states::line_of(square.0).into_bytes(),
        })?;
        self.lines_written += 1;
        self.square_numbers.insert(square, self.lines_written);
        Ok(self.lines_written)
    }

    /// A full table moves to one of twice its size, and both are held for that time.
    fn reserve_for_more_squares(&mut self) -> Result<()> {
        /// A key and a number, with the hash table's control byte and its spare eighth.
        const ENTRY_BYTES: usize = 20;
        let square_bytes = 3 * self.square_numbers.capacity() * ENTRY_BYTES;
        let node_bytes = size_of_val(self.node_numbers.as_slice());
        self.tables_memory
            .resize((square_bytes + node_bytes) as u64)
    }
}

const SQUARE_SIDE: usize = 8;

/// The format's smallest drawn node: 8×8 cells, so four of them make one of our leaves.
///
/// Bit `8 * y + x` is the cell (x, y). A node of a lower level lies in the top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Square(u64);

impl Square {
    const LEVEL: u32 = SQUARE_SIDE.ilog2();

    fn parse(text: &[u8]) -> Result<Self> {
        let mut bits = 0;
        let mut x = 0;
        let mut y = 0;
        for &byte in text {
            match byte {
                b'$' => {
                    x = 0;
                    y += 1;
                }
                b'.' | b'*' if x < SQUARE_SIDE && y < SQUARE_SIDE => {
                    bits |= u64::from(byte == b'*') << (SQUARE_SIDE * y + x);
                    x += 1;
                }
                _ => {
                    return Err(Error::invalid(
                        "a leaf is at most 8×8 cells, drawn with '.', '*' and '$'",
                    ));
                }
            }
        }
        Ok(Self(bits))
    }

    /// The square's line in a file. Dead cells at the end of a row, and empty rows at the end, are
    /// left out.
    fn to_line(self) -> Vec<u8> {
        let mut line = Vec::with_capacity(SQUARE_SIDE * (SQUARE_SIDE + 1) + 1);
        let mut rows = self.0;
        while rows != 0 {
            let mut row = rows as u8;
            while row != 0 {
                line.push(if row & 1 == 1 { b'*' } else { b'.' });
                row >>= 1;
            }
            line.push(b'$');
            rows >>= SQUARE_SIDE;
        }
        line.push(b'\n');
        line
    }

    fn rows(self) -> [u8; SQUARE_SIDE] {
        self.0.to_le_bytes()
    }

    /// A node of a level from 1 to 3, made from its four children.
    fn join([nw, ne, sw, se]: [Self; 4], level: u32) -> Self {
        debug_assert!((1..=Self::LEVEL).contains(&level));
        let east = 1 << (level - 1);
        let south = SQUARE_SIDE * east;
        Self(nw.0 | ne.0 << east | sw.0 << south | se.0 << (south + east))
    }

    fn join_into_leaf(quarters: [Self; 4]) -> Leaf {
        let [nw, ne, sw, se] = quarters.map(Self::rows);
        let mut leaf = Leaf::default();
        for y in 0..SQUARE_SIDE {
            leaf[y] = u16::from_le_bytes([nw[y], ne[y]]);
            leaf[SQUARE_SIDE + y] = u16::from_le_bytes([sw[y], se[y]]);
        }
        leaf
    }

    fn quarters_of(leaf: &Leaf) -> [Self; 4] {
        let quarter = |left: usize, top: usize| {
            let rows = std::array::from_fn(|y| (leaf[top + y] >> left) as u8);
            Self(u64::from_le_bytes(rows))
        };
        [
            quarter(0, 0),
            quarter(SQUARE_SIDE, 0),
            quarter(0, SQUARE_SIDE),
            quarter(SQUARE_SIDE, SQUARE_SIDE),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cells, Density, Size};

    #[test]
    fn the_tables_of_line_numbers_must_fit_the_budget() {
        let progress = Progress::default();
        let soup = Pattern::soup(Size::square(128), Density::HALF, 1).cells;
        let tree = soup.as_tree(
            Rect::EVERYWHERE,
            LeafKind::Bits,
            &Budget::unlimited(),
            &progress,
        );
        let pattern = Pattern::of(Cells::Tree(tree.unwrap()));
        let write_within = |bytes| write(&pattern, &Budget::new(bytes), &mut Vec::new(), &progress);
        assert_eq!(write_within(100_000), Ok(()));
        let error = write_within(1000).unwrap_err();
        assert!(error.is_over_budget(), "{error:?}");
    }

    #[test]
    fn a_line_leaves_out_what_is_dead_at_the_ends() {
        let square = Square::parse(b"$.*..$$*$$").unwrap();
        assert_eq!(square, Square(1 << 9 | 1 << 24));
        assert_eq!(square.to_line(), b"$.*$$*$\n");
    }

    #[test]
    fn quarters_go_north_west_north_east_south_west_south_east() {
        let quarters = [1, 2, 4, 8].map(Square);
        let leaf = Square::join_into_leaf(quarters);
        assert_eq!(leaf[0], 0x0201);
        assert_eq!(leaf[8], 0x0804);
        assert_eq!(Square::quarters_of(&leaf), quarters);
    }

    #[test]
    fn four_cells_join_into_a_two_by_two_node() {
        let joined = Square::join([0, 1, 1, 1].map(Square), 1);
        assert_eq!(joined.to_line(), b".*$**$\n");
    }
}
