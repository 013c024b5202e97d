//! Golly's macrocell format: a quadtree, children first. A line is either 8×8 cells drawn with `.`,
//! `*` and `$`, or a level and the numbers of four earlier lines, 0 standing for an empty square.

use super::header::{Header, write_notes};
use super::lines::Lines;
use super::sniff::TextFormat;
use crate::life::{
    Budget, Cell, Cells, EMPTY, Error, LEAF_LEVEL, Leaf, NodeArena, NodeId, Pattern, Progress,
    Rect, Result, Tree,
};
use rustc_hash::FxHashMap;
use std::io::Write;
use std::sync::Arc;

const SMALL_LEVEL: u32 = 3;
/// Golly leaves empty space round a root; past this level, no amount of it explains the size.
const HIGHEST_LEVEL: u32 = 1024;

/// Up to 8×8 cells, a byte to a row, or else a node of the arena.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    content: u64,
}

pub fn read(lines: &mut Lines, header: &mut Header<'_>, budget: &Budget) -> Result<Cells> {
    header.position = Some(Cell::default());
    let (mut tree, mut nodes) = (Tree::default(), Vec::new());
    while let Some(line) = lines.next()? {
        match line.text.first() {
            _ if line.continues => {}
            None | Some(b'[') => {}
            Some(b'#') => header.take_comment(line.text, TextFormat::Macrocell)?,
            Some(b'.' | b'*' | b'$') => nodes.push(Node {
                level: SMALL_LEVEL,
                content: read_square(line.text)?,
            }),
            Some(_) => nodes.push(read_branch(line.text, &nodes, &mut tree.arena, header)?),
        }
        tree.charge_to(budget)?;
        budget.check(size_of_val(&nodes[..]) as u64, "the pattern")?;
    }
    if let Some(&Node { level, content }) = nodes.last() {
        let quarters = if level < LEAF_LEVEL {
            centred(content, level)
        } else {
            *tree.arena.rows(if level == LEAF_LEVEL {
                content as NodeId
            } else {
                EMPTY
            })
        };
        (tree.root, tree.level) = if level > LEAF_LEVEL {
            (content as NodeId, level)
        } else {
            (around(&mut tree.arena, quarters), LEAF_LEVEL + 1)
        };
        tree.trim();
        tree.check_range()?;
    }
    Ok(Cells::Tree(Arc::new(tree)))
}

/// A small root in the middle of a leaf.
fn centred(square: u64, level: u32) -> Leaf {
    let margin = 8 - (1usize << level) / 2;
    std::array::from_fn(|y| {
        y.checked_sub(margin)
            .and_then(|y| square.to_le_bytes().get(y).copied())
            .map_or(0, |row| u16::from(row) << margin)
    })
}

/// A branch with this leaf in its middle.
fn around(arena: &mut NodeArena, leaf: Leaf) -> NodeId {
    let quarters = std::array::from_fn(|index| {
        let row = |y: usize| {
            (y + index / 2 * 16)
                .checked_sub(8)
                .and_then(|y| leaf.get(y).copied())
                .unwrap_or(0)
        };
        arena.leaf(std::array::from_fn(|y| {
            if index % 2 == 0 {
                row(y) << 8
            } else {
                row(y) >> 8
            }
        }))
    });
    arena.branch(quarters)
}

fn read_square(text: &[u8]) -> Result<u64> {
    let (mut square, mut x, mut y) = (0, 0, 0);
    for &byte in text {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                square |= u64::from(byte == b'*') << (8 * y + x);
                x += 1;
            }
            _ => {
                return Err(Error::invalid(
                    "a leaf is at most 8×8 cells, drawn with '.', '*' and '$'",
                ));
            }
        }
    }
    Ok(square)
}

fn read_branch(
    text: &[u8],
    nodes: &[Node],
    arena: &mut NodeArena,
    header: &Header<'_>,
) -> Result<Node> {
    let words = std::str::from_utf8(text)
        .unwrap_or_default()
        .split_ascii_whitespace();
    let numbers: Option<Vec<u32>> = words.map(|word| word.parse().ok()).collect();
    let Some(&[level @ 1..=HIGHEST_LEVEL, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(Error::invalid(
            "a node is a level and the numbers of its four children",
        ));
    };
    let mut parts = [0; 4];
    for (part, number) in parts
        .iter_mut()
        .zip([nw, ne, sw, se])
        .filter(|(_, number)| *number != 0)
    {
        *part = match nodes.get(number as usize - 1) {
            // Files of more than two states go down to 2×2 cells, and give each one's state.
            _ if level == 1 && (number == 1 || header.odd_states_live) => u64::from(number % 2),
            _ if level == 1 && header.rule_is_replaced() => 1,
            _ if level == 1 => {
                return Err(Error::invalid(format!(
                    "a cell has state {number}, but this rule has only dead and live cells"
                )));
            }
            Some(child) if child.level == level - 1 => child.content,
            Some(child) => {
                return Err(Error::invalid(format!(
                    "a node of level {level} has a child of level {}",
                    child.level
                )));
            }
            None => {
                return Err(Error::invalid(format!(
                    "a node refers forward, to node {number}; only {} come before it",
                    nodes.len()
                )));
            }
        };
    }
    let content = match level {
        ..LEAF_LEVEL => (0..4).fold(0, |square, index| {
            square | parts[index] << ((index % 2 + index / 2 * 8) << (level - 1))
        }),
        LEAF_LEVEL => {
            let row = |y: usize| {
                u16::from_le_bytes([0, 1].map(|side| parts[y / 8 * 2 + side].to_le_bytes()[y % 8]))
            };
            arena.leaf(std::array::from_fn(row)).into()
        }
        _ => arena.branch(parts.map(|part| part as NodeId)).into(),
    };
    Ok(Node { level, content })
}

pub fn write(
    pattern: &Pattern,
    budget: &Budget,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let tree = pattern.cells.as_tree(Rect::EVERYWHERE, budget, progress)?;
    writeln!(out, "[M2] (lifeboard {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(
        out,
        "#R {}",
        super::rule_text(pattern.rule, pattern.topology)
    )?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_notes(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    let mut writer = Writer {
        arena: &tree.arena,
        out,
        progress,
        squares: FxHashMap::default(),
        nodes: FxHashMap::default(),
    };
    writer.node(tree.root, tree.level).map(drop)
}

/// Remembers the line number of all that it has written.
struct Writer<'a> {
    arena: &'a NodeArena,
    out: &'a mut dyn Write,
    progress: &'a Progress,
    squares: FxHashMap<[u8; 8], usize>,
    nodes: FxHashMap<NodeId, usize>,
}

impl Writer<'_> {
    fn next_number(&self) -> usize {
        self.squares.len() + self.nodes.len() + 1
    }

    fn node(&mut self, node: NodeId, level: u32) -> Result<usize> {
        if let Some(known) = self
            .nodes
            .get(&node)
            .copied()
            .or((node == EMPTY).then_some(0))
        {
            return Ok(known);
        }
        self.progress.check()?;
        let mut numbers = [0; 4];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = match level {
                LEAF_LEVEL => self.square(std::array::from_fn(|y| {
                    self.arena.rows(node)[index / 2 * 8 + y].to_le_bytes()[index % 2]
                }))?,
                _ => self.node(self.arena.children(node)[index], level - 1)?,
            };
        }
        writeln!(
            self.out,
            "{level} {} {} {} {}",
            numbers[0], numbers[1], numbers[2], numbers[3]
        )?;
        let number = self.next_number();
        Ok(*self.nodes.entry(node).or_insert(number))
    }

    fn square(&mut self, rows: [u8; 8]) -> Result<usize> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else {
            return Ok(0);
        };
        if let Some(&known) = self.squares.get(&rows) {
            return Ok(known);
        }
        let drawn = |&row: &u8| {
            (0..8 - row.leading_zeros())
                .map(move |x| if row >> x & 1 == 1 { b'*' } else { b'.' })
                .chain([b'$'])
        };
        self.out.write_all(
            &rows[..=last]
                .iter()
                .flat_map(drawn)
                .chain([b'\n'])
                .collect::<Vec<u8>>(),
        )?;
        let number = self.next_number();
        Ok(*self.squares.entry(rows).or_insert(number))
    }
}
