//! A snapshot's cells as quadtree nodes, children first and the root last. A record is a level, and
//! then a leaf's 16 numbers or the numbers of four earlier records, 0 standing for an empty square.

use super::framing::read_array;
use crate::formats::reader::ReadOptions;
use crate::life::{EMPTY, Error, Leaf, LeafKind, NodeArena, NodeId, Result, Tree};
use std::io::{Read, Write};

/// Stands for an empty child. Records are numbered from 1.
const EMPTY_NUMBER: u32 = 0;

/// Stands where the next record's level would.
const END_TAG: u8 = 0;

pub fn write(tree: &Tree, out: &mut impl Write) -> Result<()> {
    let mut writer = RecordWriter {
        arena: &tree.arena,
        numbers: vec![EMPTY_NUMBER; tree.arena.node_count()],
        records_written: 0,
    };
    writer.write_node(tree.root, tree.level, out)?;
    Ok(out.write_all(&[END_TAG])?)
}

struct RecordWriter<'a> {
    arena: &'a NodeArena,
    /// Each node's record number, by its position in the arena. The numbers take at most an eighth
    /// of what the arena does, and are not charged, so that a board that fills the budget can still
    /// be saved.
    numbers: Vec<u32>,
    records_written: u32,
}

impl RecordWriter<'_> {
    /// Writes a node after its children, unless it is written already, and gives its number.
    fn write_node(&mut self, node: NodeId, level: u32, out: &mut impl Write) -> Result<u32> {
        let position = self.arena.position_of(node);
        if node == EMPTY || self.numbers[position] != EMPTY_NUMBER {
            return Ok(self.numbers[position]);
        }
        let mut record = vec![level as u8];
        if level == self.arena.leaf_level() {
            record.extend(self.arena.rows(node).map(u16::to_le_bytes).as_flattened());
        } else {
            for child in self.arena.children(node) {
                let child_number = self.write_node(child, level - 1, out)?;
                record.extend(child_number.to_le_bytes());
            }
        }
        out.write_all(&record)?;
        self.records_written += 1;
        self.numbers[position] = self.records_written;
        Ok(self.records_written)
    }
}

/// A record that has been read. Number n is at index n - 1 of the list.
struct Record {
    node: NodeId,
    level: u32,
}

/// The tree stays charged to the budget.
pub fn read(body: &mut impl Read, leaves: LeafKind, options: &ReadOptions) -> Result<Tree> {
    let mut tree = Tree::new(leaves);
    let mut records = Vec::new();
    let mut records_memory = options.budget.empty_reservation("the pattern");
    loop {
        options.progress.check()?;
        let [tag] = read_array(body)?;
        if tag == END_TAG {
            break;
        }
        let level = u32::from(tag);
        let node = if level < leaves.level() {
            return Err(broken_tree());
        } else if level == leaves.level() {
            tree.arena.leaf(read_leaf(body, leaves)?)
        } else {
            tree.arena.branch(read_children(body, level, &records)?)
        };
        records.push(Record { node, level });
        tree.charge_to(&options.budget)?;
        records_memory.resize(size_of_val(records.as_slice()) as u64)?;
    }
    if let Some(root) = records.last() {
        if root.level < Tree::LOWEST_ROOT {
            return Err(Error::damaged("its tree's root is too small"));
        }
        tree.root = root.node;
        tree.level = root.level;
    }
    if tree.check_range().is_err() {
        return Err(Error::damaged("it has cells outside the coordinate range"));
    }
    Ok(tree)
}

fn read_leaf(body: &mut impl Read, leaves: LeafKind) -> Result<Leaf> {
    let bytes: [u8; size_of::<Leaf>()] = read_array(body)?;
    let rows: [[u8; 2]; 16] = bytemuck::cast(bytes);
    let leaf = rows.map(u16::from_le_bytes);
    if leaves == LeafKind::States && leaf.iter().any(|&state| state > u8::MAX.into()) {
        return Err(broken_tree());
    }
    Ok(leaf)
}

fn read_children(body: &mut impl Read, level: u32, records: &[Record]) -> Result<[NodeId; 4]> {
    let mut children = [EMPTY; 4];
    for child in &mut children {
        let number = u32::from_le_bytes(read_array(body)?);
        if number == EMPTY_NUMBER {
            continue;
        }
        match records.get(number as usize - 1) {
            Some(record) if record.level == level - 1 => *child = record.node,
            _ => return Err(broken_tree()),
        }
    }
    Ok(children)
}

fn broken_tree() -> Error {
    Error::damaged("its tree does not hold together")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Budget, Cause, LEAF_LEVEL};

    /// A full leaf, and then branches given by their level and the number of their first child.
    fn read_branches(branches: impl IntoIterator<Item = (u8, u32)>) -> Result<Tree> {
        let mut bytes = vec![LEAF_LEVEL as u8];
        bytes.extend([0xff; 32]);
        for (level, child) in branches {
            bytes.push(level);
            bytes.extend([child, 0, 0, 0].map(u32::to_le_bytes).as_flattened());
        }
        bytes.push(END_TAG);
        let options = ReadOptions::within(&Budget::unlimited());
        read(&mut bytes.as_slice(), LeafKind::Bits, &options)
    }

    fn tower(top: u8) -> Vec<(u8, u32)> {
        (5..=top).zip(1..).collect()
    }

    #[test]
    fn the_last_record_is_the_root() {
        assert_eq!(read_branches(tower(9)).unwrap().level, 9);
    }

    #[test]
    fn a_tree_that_we_could_not_have_written_is_damaged() {
        for (branches, why) in [
            (vec![(5, 2)], "hold together"),
            (vec![(7, 1)], "hold together"),
            (vec![(3, 0)], "hold together"),
            (tower(6), "root is too small"),
            (tower(63), "coordinate range"),
            (tower(200), "coordinate range"),
        ] {
            let error = read_branches(branches).unwrap_err();
            assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
            assert!(error.to_string().contains(why), "{error}");
        }
    }
}
