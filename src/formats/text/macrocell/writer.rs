//! Writes a tree as a macrocell file, each distinct node once.

use super::square::Square;
use crate::formats::text::comments::{GOLLY_PREFIXES, rule_text};
use crate::life::{
    Budget, EMPTY, LEAF_LEVEL, NodeArena, NodeId, Pattern, Progress, Rect, Reservation, Result,
};
use rustc_hash::FxHashMap;
use std::io::Write;

pub fn write(
    pattern: &Pattern,
    budget: &Budget,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let tree = pattern.cells.as_tree(Rect::EVERYWHERE, budget, progress)?;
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
        if level == LEAF_LEVEL {
            let squares = Square::quarters_of(self.arena.rows(node));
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
        self.out.write_all(&square.to_line())?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Cells, Density, Size};

    #[test]
    fn the_tables_of_line_numbers_must_fit_the_budget() {
        let progress = Progress::default();
        let soup = Pattern::soup(Size::square(128), Density::HALF, 1).cells;
        let tree = soup.as_tree(Rect::EVERYWHERE, &Budget::unlimited(), &progress);
        let pattern = Pattern::of(Cells::Tree(tree.unwrap()));
        let write_within = |bytes| write(&pattern, &Budget::new(bytes), &mut Vec::new(), &progress);
        assert_eq!(write_within(100_000), Ok(()));
        let error = write_within(1000).unwrap_err();
        assert!(error.is_over_budget(), "{error:?}");
    }
}
