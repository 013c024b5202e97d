//! Counts the objects of a board, a few squares of it at a time.
//!
//! Each square is run for a while, and every cell that lives at any time is marked. Marks that are
//! out of each other's reach belong to things that leave each other alone; each such cluster is then
//! looked at by itself. A cluster is counted by the square that holds its first cell.

use super::bitmap::Bitmap;
use super::names::common_name;
use super::objects::{LONGEST_PERIOD, Object, objects_of};
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{
    Cell, Error, Pattern, Progress, Rect, Result, Rule, TILE_SIDE, TileMap, Topology,
};
use parking_lot::RwLock;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

const SQUARE_LEVEL: u32 = 11;
/// A wider or taller cluster counts as unsettled.
const LARGEST_CLUSTER: i64 = 120;
const MOST_REMEMBERED: usize = 200_000;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub count: u64,
    /// Where one of them is.
    #[serde(serialize_with = "as_pair")]
    pub example: Cell,
    /// The soup that that one is in, where many were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

fn as_pair<S: serde::Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    [cell.x, cell.y].serialize(serializer)
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Census {
    pub generation: u64,
    pub population: u128,
    /// Most common first.
    pub objects: Vec<Entry>,
    pub unsettled_cells: u128,
}

impl Census {
    /// Adds the counts of another board, or another part of this one.
    pub fn add(&mut self, other: Self) {
        self.population += other.population;
        self.unsettled_cells += other.unsettled_cells;
        self.objects.extend(other.objects);
        self.objects.sort_by(|a, b| a.apgcode.cmp(&b.apgcode));
        self.objects.dedup_by(|later, first| {
            let same = later.apgcode == first.apgcode;
            first.count += if same { later.count } else { 0 };
            same
        });
        self.objects
            .sort_by_key(|entry| std::cmp::Reverse(entry.count));
    }
}

/// A cluster's live cells, from its own corner.
type Shape = Vec<[u8; 2]>;

/// What the squares share.
struct Survey<'a> {
    rule: Rule,
    topology: Topology,
    setup: Setup,
    /// The objects of each shape of cluster met so far.
    known: RwLock<FxHashMap<Shape, Arc<[Object]>>>,
    progress: &'a Progress,
}

pub fn census(board: &mut Board, progress: &Progress) -> Result<Census> {
    let (count, topology) = (board.count()?, board.topology());
    if board.kind() == EngineKind::Hashlife && count.population > 1 << 30 {
        return Err(Error::too_large(
            "the pattern has over a billion cells, too many to count object by object",
        ));
    }
    let mut squares = BTreeSet::new();
    board.read(count.bounds.unwrap_or(Rect::EVERYWHERE), &mut |band| {
        squares.extend(band.tiles.iter().map(|tile| {
            (
                band.top() >> SQUARE_LEVEL,
                (tile.0 * TILE_SIDE) >> SQUARE_LEVEL,
            )
        }));
        progress.check()
    })?;
    let side = 1 << SQUARE_LEVEL;
    let squares: Vec<Rect> = squares
        .into_iter()
        .filter_map(|(y, x)| {
            Rect::at(Cell::new(x * side, y * side), side, side).intersection(count.bounds?)
        })
        .collect();

    let survey = Survey {
        rule: board.rule(),
        topology,
        setup: board.setup().with_engine(EngineKind::Tiles),
        known: RwLock::default(),
        progress,
    };
    let (mut total, mut settled) = (
        Census {
            generation: board.generation(),
            ..Census::default()
        },
        0,
    );
    let at_once = 2 * rayon::current_num_threads();
    for (index, batch) in squares.chunks(at_once).enumerate() {
        progress.report((index * at_once) as f64, squares.len() as f64);
        let mut surroundings = Vec::new();
        for &square in batch {
            surroundings.push((
                square,
                board.cells_around(square.grown(LARGEST_CLUSTER + 8 + LONGEST_PERIOD as i64))?,
            ));
        }
        for part in surroundings
            .into_par_iter()
            .map(|(square, cells)| survey.count(square, cells))
            .collect::<Result<Vec<_>>>()?
        {
            settled += part.population;
            total.add(part);
        }
    }
    Ok(Census {
        population: count.population,
        unsettled_cells: count.population - settled,
        ..total
    })
}

impl Survey<'_> {
    /// The objects of one square. Its `population` is theirs alone.
    fn count(&self, square: Rect, cells: TileMap) -> Result<Census> {
        let mut area = square.grown(LARGEST_CLUSTER + 8);
        if let Some(bounds) = cells.bounds().filter(|_| !self.topology.wraps()) {
            area = area
                .intersection(bounds.grown(LONGEST_PERIOD as i64))
                .unwrap_or(area);
        }
        let (mut now, mut ever) = (Bitmap::new(area), Bitmap::new(area));
        let laps = now.laps(self.topology);
        let mut board = Board::new(
            &Pattern {
                rule: self.rule,
                topology: self.topology,
                ..Pattern::of(cells.into())
            },
            &self.setup,
            &Progress::default(),
        )?;
        for generation in 0..LONGEST_PERIOD {
            board.read(Rect::EVERYWHERE, &mut |band| {
                ever.add(&band, &laps);
                if generation == 0 {
                    now.add(&band, &laps);
                }
                Ok(())
            })?;
            board.advance(1, self.progress)?;
        }

        let (mut entries, mut population) = (FxHashMap::<String, Entry>::default(), 0);
        let (mut live, mut shape) = (Vec::new(), Vec::new());
        ever.drain_clusters(|marks| {
            live.clear();
            live.extend(marks.iter().copied().filter(|&cell| now.contains(cell)));
            live.sort_unstable();
            let is_ours = live.first().is_some_and(|&first| square.contains(first))
                && !self.progress.is_cancelled();
            let Some(bounds) = Rect::around_cells(marks)
                .filter(|bounds| is_ours && bounds.width().max(bounds.height()) <= LARGEST_CLUSTER)
            else {
                return;
            };
            shape.clear();
            shape.extend(
                live.iter()
                    .map(|cell| [(cell.x - bounds.left) as u8, (cell.y - bounds.top) as u8]),
            );
            for object in self.objects(&shape).iter() {
                population += u128::from(object.population);
                if let Some(entry) = entries.get_mut(&object.apgcode) {
                    entry.count += 1;
                } else {
                    let (apgcode, centre) = (
                        object.apgcode.clone(),
                        object.centre.offset(bounds.left, bounds.top),
                    );
                    let example = self.topology.locate(centre).unwrap_or(centre);
                    entries.insert(
                        apgcode.clone(),
                        Entry {
                            name: common_name(&apgcode, self.rule),
                            apgcode,
                            count: 1,
                            example,
                            seed: None,
                        },
                    );
                }
            }
        });
        self.progress.check()?;
        Ok(Census {
            population,
            objects: entries.into_values().collect(),
            ..Census::default()
        })
    }

    fn objects(&self, shape: &[[u8; 2]]) -> Arc<[Object]> {
        if let Some(known) = self.known.read().get(shape) {
            return known.clone();
        }
        let cells: Vec<Cell> = shape
            .iter()
            .map(|&[x, y]| Cell::new(x.into(), y.into()))
            .collect();
        let objects: Arc<[Object]> = objects_of(&cells, self.rule).into();
        let mut known = self.known.write();
        // Large active clusters never come twice.
        if known.len() < MOST_REMEMBERED && (!objects.is_empty() || shape.len() < 32) {
            known.insert(shape.to_vec(), objects.clone());
        }
        objects
    }
}
