//! Counts the objects of one square.

use super::bitmap::{Bitmap, lap_offsets};
use super::object_cache::{ObjectCache, ShapeCell};
use super::objects::{LONGEST_PERIOD, Object};
use super::report::{Census, Entry};
use crate::analysis::names::common_name;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cell, Pattern, Progress, Rect, Result, Rule, TileMap, Topology};
use rustc_hash::FxHashMap;

/// A wider or taller cluster counts as unsettled.
const LARGEST_CLUSTER: i64 = 120;
/// How far round a square cells are marked: enough to show the whole of a cluster that starts in
/// it, and that nothing is within that cluster's reach.
const MARKED_MARGIN: i64 = LARGEST_CLUSTER + 8;
/// How far anything can travel while a square is run.
const LIGHT_CONE: i64 = LONGEST_PERIOD as i64;

/// What the squares of one census share.
pub struct Survey<'a> {
    rule: Rule,
    topology: Topology,
    setup: Setup,
    cache: ObjectCache,
    progress: &'a Progress,
}

/// The cells in and round a square.
struct Marks {
    alive_now: Bitmap,
    ever_alive: Bitmap,
}

impl<'a> Survey<'a> {
    pub fn new(board: &Board, progress: &'a Progress) -> Self {
        Self {
            rule: board.rule(),
            topology: board.topology(),
            setup: board.setup().with_engine(EngineKind::Tiles),
            cache: ObjectCache::new(board.rule(), &board.setup().budget),
            progress,
        }
    }

    /// All that has a bearing on a square's objects.
    pub fn surroundings(square: Rect) -> Rect {
        square.grown(MARKED_MARGIN + LIGHT_CONE)
    }

    /// The objects of one square, given the cells of its surroundings. The `population` is that of
    /// the objects alone.
    pub fn count_square(&self, square: Rect, cells: TileMap) -> Result<Census> {
        let mut marks = self.mark(square, cells)?;
        let mut tally = Tally::default();
        let mut live = Vec::new();
        let mut shape = Vec::new();
        let most_marks = (LARGEST_CLUSTER * LARGEST_CLUSTER) as usize;
        marks.ever_alive.drain_clusters(most_marks, |cluster| {
            live.clear();
            live.extend(
                cluster
                    .iter()
                    .filter(|&&cell| marks.alive_now.contains(cell)),
            );
            live.sort_unstable();
            let Some(corner) = corner_if_counted(cluster, &live, square) else {
                return Ok(());
            };
            shape.clear();
            shape.extend(live.iter().map(|&cell| ShapeCell::new(cell, corner)));
            for object in self.cache.objects_of(&shape).iter() {
                self.add_object(object, corner, &mut tally);
            }
            self.progress.check()
        })?;
        Ok(Census {
            population: tally.population,
            objects: tally.entries.into_values().collect(),
            ..Census::default()
        })
    }

    /// Runs the cells by themselves for the longest period.
    fn mark(&self, square: Rect, cells: TileMap) -> Result<Marks> {
        let area = self.marked_area(square, &cells);
        let mut marks = Marks {
            alive_now: Bitmap::new(area, &self.setup.budget)?,
            ever_alive: Bitmap::new(area, &self.setup.budget)?,
        };
        let laps = lap_offsets(area, self.topology);
        let mut board = self.board_of(cells)?;
        for generation in 0..LONGEST_PERIOD {
            board.read(Rect::EVERYWHERE, &mut |band| {
                marks.ever_alive.add(&band, &laps);
                if generation == 0 {
                    marks.alive_now.add(&band, &laps);
                }
                Ok(())
            })?;
            board.advance(1, self.progress)?;
        }
        Ok(marks)
    }

    /// The square and its margin, less what the cells cannot get to.
    fn marked_area(&self, square: Rect, cells: &TileMap) -> Rect {
        let whole = square.grown(MARKED_MARGIN);
        let reachable = match self.topology {
            // Across a seam, cells also show far outside their bounds.
            Topology::Wrap(_) => return whole,
            Topology::Dead(_) | Topology::Plane => cells.bounds(),
        };
        reachable
            .and_then(|bounds| bounds.grown(LIGHT_CONE).intersection(whole))
            .unwrap_or(whole)
    }

    fn board_of(&self, cells: TileMap) -> Result<Board> {
        let mut pattern = Pattern::of(cells.into());
        pattern.rule = self.rule;
        pattern.topology = self.topology;
        // The gauge is the whole census's, so loading a square must not report to it.
        Board::new(&pattern, &self.setup, &Progress::default())
    }

    fn add_object(&self, object: &Object, cluster_corner: Cell, tally: &mut Tally) {
        tally.population += u128::from(object.population);
        if let Some(entry) = tally.entries.get_mut(&object.apgcode) {
            entry.count += 1;
            return;
        }
        let centre = object.centre.offset(cluster_corner.x, cluster_corner.y);
        let entry = Entry {
            apgcode: object.apgcode.clone(),
            name: common_name(&object.apgcode, self.rule),
            count: 1,
            example: self.topology.locate(centre).unwrap_or(centre),
            seed: None,
        };
        tally.entries.insert(object.apgcode.clone(), entry);
    }
}

#[derive(Default)]
struct Tally {
    /// By apgcode.
    entries: FxHashMap<String, Entry>,
    population: u128,
}

/// A cluster's corner, if it is small enough and the first of its sorted live cells is in the
/// square.
fn corner_if_counted(cluster: &[Cell], live: &[Cell], square: Rect) -> Option<Cell> {
    if !square.contains(*live.first()?) {
        return None;
    }
    let bounds = Rect::around_cells(cluster)?;
    let is_small = bounds.width().max(bounds.height()) <= LARGEST_CLUSTER;
    is_small.then_some(bounds.corner())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{BLOCK, board_of, drawn};
    use crate::life::Budget;

    #[test]
    fn an_object_across_two_squares_is_counted_by_the_first() {
        let cells = drawn(BLOCK, 99, 50);
        let progress = Progress::default();
        let survey = Survey::new(&board_of(&cells, &Budget::unlimited()), &progress);
        let populations = [0, 100].map(|left| {
            let square = Rect::at(Cell::new(left, 0), 100, 100);
            let found = survey.count_square(square, cells.iter().copied().collect());
            found.unwrap().population
        });
        assert_eq!(populations, [4, 0]);
    }
}
