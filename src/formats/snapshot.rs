//! The `.lifeboard` snapshot: a whole board, versioned, compressed and checksummed.
//! docs/formats.md gives the layout.

use super::framing::{damaged, expect_end, read_json, read_stamp, take, write_json, write_stamp};
use super::{Input, ReadOptions};
use crate::life::{
    Band, BandSink, BandSource, Budget, Cell, Cells, EMPTY, LEAF_LEVEL, NodeArena, NodeId, Notes,
    Pattern, Placement, Progress, Rect, Result, Rule, Soup, TILE_BYTES, TILE_SIDE, TileMap,
    Topology, Tree, printable,
};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io::{BufReader, BufWriter, Write};
use std::sync::Arc;

pub const MAGIC: &[u8] = b"\x89LIFEBOARD\r\n";
const VERSION: u32 = 1;
/// A snapshot with more cells than this stays on disk, and is read in bands whenever it is wanted.
const MOST_HELD: u64 = 64 << 20;
/// Ends the list of tiles or nodes.
const END: u8 = 0;

#[derive(Serialize, Deserialize)]
struct Head {
    rule: Rule,
    topology: Topology,
    generation: u64,
    notes: Notes,
    form: Form,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Tiles,
    Tree,
    Soup(Soup),
}

pub fn is_snapshot(input: &Input) -> Result<bool> {
    Ok(input.peek(MAGIC.len() as u64)? == MAGIC)
}

pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    write_stamp(MAGIC, VERSION, out)?;
    let mut body = BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::fast()));
    let form = match pattern.cells {
        Cells::Soup(soup) => Form::Soup(soup),
        Cells::Tree(_) => Form::Tree,
        _ => Form::Tiles,
    };
    write_json(
        &Head {
            rule: pattern.rule,
            topology: pattern.topology,
            generation: pattern.generation,
            notes: pattern.notes.clone(),
            form,
        },
        &mut body,
    )?;
    match (&pattern.cells, pattern.cells.bounds()) {
        (Cells::Soup(_), _) | (_, None) => {}
        (Cells::Tree(tree), _) => write_node(
            &tree.arena,
            tree.root,
            tree.level,
            &mut FxHashMap::default(),
            &mut body,
        )
        .map(drop)?,
        (cells, Some(bounds)) => cells.read(bounds, &mut |band| {
            progress.check()?;
            progress.report((band.top() - bounds.top) as f64, bounds.height() as f64);
            for (column, tile) in &band.tiles {
                body.write_all(
                    &[&[1][..], &band.row.to_le_bytes(), &column.to_le_bytes()].concat(),
                )?;
                body.write_all(tile.map(u64::to_le_bytes).as_flattened())?;
            }
            Ok(())
        })?,
    }
    body.write_all(&[END])?;
    body.into_inner()
        .map_err(std::io::IntoInnerError::into_error)?
        .finish()?;
    Ok(())
}

/// Writes a node after its children, and gives its number.
fn write_node(
    arena: &NodeArena,
    node: NodeId,
    level: u32,
    numbers: &mut FxHashMap<NodeId, u32>,
    out: &mut impl Write,
) -> Result<u32> {
    if let Some(known) = numbers.get(&node).copied().or((node == EMPTY).then_some(0)) {
        return Ok(known);
    }
    let mut record = vec![level as u8];
    if level == LEAF_LEVEL {
        record.extend(arena.rows(node).map(u16::to_le_bytes).as_flattened());
    } else {
        for child in arena.children(node) {
            record.extend(write_node(arena, child, level - 1, numbers, out)?.to_le_bytes());
        }
    }
    out.write_all(&record)?;
    let number = numbers.len() as u32 + 1;
    Ok(*numbers.entry(node).or_insert(number))
}

type Body = BufReader<GzDecoder<Input>>;

fn open(input: &Input) -> Result<(Head, Body)> {
    let mut input = input.clone();
    read_stamp(MAGIC, VERSION, &mut input)?;
    let mut body = BufReader::with_capacity(1 << 16, GzDecoder::new(input));
    Ok((read_json(&mut body, 16 << 20)?, body))
}

/// Reads the whole file once, so that damage is found before anything is built on it.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let (head, mut body) = open(input)?;
    let cells = match head.form {
        Form::Soup(soup)
            if take(&mut body)? == [END]
                && soup.area.intersection(Rect::EVERYWHERE) == Some(soup.area) =>
        {
            Cells::Soup(soup)
        }
        Form::Soup(_) => return Err(damaged("its soup is not a rectangle")),
        Form::Tree => Cells::Tree(Arc::new(read_tree(&mut body, &options.budget)?)),
        Form::Tiles => {
            let (mut held, mut stored) = (
                Some(TileMap::default()),
                Stored {
                    input: input.clone(),
                    bounds: None,
                    tiles: 0,
                },
            );
            read_bands(&mut body, &mut |band, left| {
                options
                    .progress
                    .report((input.remaining() - left) as f64, input.remaining() as f64);
                let bounds = band.tiles.iter().filter_map(|(column, tile)| {
                    TileMap::bounds_of_rows(Cell::new(column * TILE_SIDE, band.top()), tile)
                });
                stored.bounds = Rect::around(bounds.chain(stored.bounds));
                stored.tiles += band.tiles.len() as u64;
                held.take_if(|_| stored.tiles * TILE_BYTES > MOST_HELD);
                held.iter_mut()
                    .for_each(|held| held.add_band(&band, Cell::default()));
                options.progress.check()
            })?;
            if stored
                .bounds
                .is_some_and(|bounds| !Rect::EVERYWHERE.covers(bounds))
            {
                return Err(damaged("it has cells outside the coordinate range"));
            }
            held.map_or_else(|| Cells::Stored(Arc::new(stored)), Cells::from)
        }
    };
    expect_end(&mut body)?;
    let clean = |text: String| {
        text.split('\n')
            .map(printable)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let notes = Notes {
        name: head.notes.name.map(clean),
        author: head.notes.author.map(clean),
        comments: head.notes.comments.into_iter().map(clean).collect(),
    };
    Ok(Pattern {
        cells,
        placement: Placement::Fixed,
        rule: head.rule,
        topology: head.topology,
        generation: head.generation,
        notes,
    })
}

/// Gives each band with the bytes of the file that are left.
fn read_bands(body: &mut Body, sink: &mut dyn FnMut(Band, u64) -> Result<()>) -> Result<()> {
    let grid = Rect::EVERYWHERE.in_blocks(TILE_SIDE.ilog2());
    let (mut band, mut last) = (Band::default(), None);
    while take(body)? != [END] {
        let [row, column] = [take(body)?, take(body)?].map(i64::from_le_bytes);
        if !grid.contains(Cell::new(column, row))
            || last.replace((row, column)) >= Some((row, column))
        {
            return Err(damaged("its tiles are out of order"));
        }
        if row != band.row {
            sink(
                std::mem::replace(
                    &mut band,
                    Band {
                        row,
                        tiles: Vec::new(),
                    },
                ),
                body.get_ref().get_ref().remaining(),
            )?;
        }
        band.tiles.push((
            column,
            bytemuck::cast::<[u8; 512], [[u8; 8]; 64]>(take(body)?).map(u64::from_le_bytes),
        ));
    }
    sink(band, 0)
}

fn read_tree(body: &mut Body, budget: &Budget) -> Result<Tree> {
    let (mut tree, mut nodes) = (Tree::default(), vec![(EMPTY, 0)]);
    loop {
        let level = u32::from(take::<1>(body)?[0]);
        let node = match level {
            0 => break,
            LEAF_LEVEL => tree.arena.leaf(
                bytemuck::cast::<[u8; 32], [[u8; 2]; 16]>(take(body)?).map(u16::from_le_bytes),
            ),
            _ => {
                let mut children = [EMPTY; 4];
                for child in &mut children {
                    let known = nodes
                        .get(u32::from_le_bytes(take(body)?) as usize)
                        .filter(|node| node.1 == 0 || node.1 == level - 1);
                    *child = known
                        .filter(|_| level > LEAF_LEVEL)
                        .ok_or_else(|| damaged("its tree does not hold together"))?
                        .0;
                }
                tree.arena.branch(children)
            }
        };
        nodes.push((node, level));
        tree.charge_to(budget)?;
        budget.check(size_of_val(&nodes[..]) as u64, "the pattern")?;
    }
    if let Some(&(root, level)) = nodes[1..].last() {
        (tree.root, tree.level) = Some((root, level))
            .filter(|_| level >= Tree::LOWEST_ROOT)
            .ok_or_else(|| damaged("its tree has no root"))?;
    }
    tree.check_range().map(|()| tree)
}

struct Stored {
    input: Input,
    bounds: Option<Rect>,
    tiles: u64,
}

impl BandSource for Stored {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let (_, mut body) = open(&self.input)?;
        read_bands(&mut body, &mut |band, _| band.send(area, sink))?;
        expect_end(&mut body)
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    fn tile_count(&self) -> u64 {
        self.tiles
    }
}
