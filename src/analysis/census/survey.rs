//! Counts the objects of one square.

use super::cluster_grid::ClusterGrid;
use super::object_cache::{ObjectCache, ShapeCell};
use super::objects::{Future, HORIZON, NEAR_HORIZON, Object};
use super::report::{Census, Entry};
use crate::analysis::names::common_name;
use crate::analysis::recurrence::Lab;
use crate::engine::Forecast;
use crate::life::{Cell, Lap, Rect, Result, TileMap, Topology};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A cluster whose marks are wider or taller counts as unsettled. It has room for a ship's trail.
const LARGEST_CLUSTER: i64 = 632;
/// A cluster that starts in a square is seen whole in this much round it, with all in its reach.
const SPARE: i64 = 8;

/// A part of the board: its cells now, and their forecast.
pub struct Region<'a> {
    pub cells: &'a TileMap,
    pub forecast: &'a Forecast,
}

/// What the squares of one census share.
pub struct Survey<'a> {
    lab: Lab<'a>,
    topology: Topology,
    far_cache: ObjectCache,
    near_cache: ObjectCache,
}

/// A cluster's objects, which are measured from `corner`.
struct Find {
    corner: Cell,
    objects: Arc<[Object]>,
}

impl<'a> Survey<'a> {
    /// How far round a square cells have a bearing on its objects: on a ship that leaves at the speed
    /// of light, from the far end of a cluster.
    pub const MARGIN: i64 = LARGEST_CLUSTER + SPARE + 2 * HORIZON as i64;

    pub fn new(lab: Lab<'a>, topology: Topology) -> Self {
        Self {
            far_cache: ObjectCache::new(HORIZON, lab.budget),
            near_cache: ObjectCache::new(NEAR_HORIZON, lab.budget),
            lab,
            topology,
        }
    }

    /// Where the edges are joined, a cluster as long as the board has met itself.
    fn largest_cluster(&self) -> i64 {
        match self.topology.size() {
            Some(size) if self.topology.has_joins() => {
                LARGEST_CLUSTER.min(size.width().max(size.height()).into())
            }
            _ => LARGEST_CLUSTER,
        }
    }

    /// The one cell by which a cluster is counted, on whichever lap it is seen. None if it holds a cell
    /// twice, as one that lies on a corner of a sphere does: on the plane that is another object.
    fn anchor_of(&self, live: &[Cell]) -> Option<Cell> {
        let board = self.topology.area();
        if live.iter().all(|&cell| board.contains(cell)) {
            return Some(live[0]);
        }
        let mut folded = Vec::new();
        for &position in live {
            folded.push((self.topology.fold(position)?, position));
        }
        folded.sort_unstable();
        let has_repeat = folded.windows(2).any(|pair| pair[0].0 == pair[1].0);
        (!has_repeat).then_some(folded[0].1)
    }

    fn is_counted_in(&self, square: Rect, live: &[Cell]) -> bool {
        self.anchor_of(live)
            .is_some_and(|anchor| square.contains(anchor))
    }

    /// The `population` is that of the objects alone.
    pub fn count_square(&self, square: Rect, region: &Region<'_>) -> Result<Census> {
        let area = square.grown(self.largest_cluster() + SPARE);
        let bitmap = |cells| ClusterGrid::of(cells, area, self.topology, self.lab.budget);
        let mut uncounted = bitmap(region.cells)?;
        let mut tally = Tally::default();

        let marks = bitmap(&region.forecast.ever_alive)?;
        self.for_each_cluster(marks, &mut uncounted, square, |live| {
            let find = self.look_up(live, &self.far_cache)?;
            let is_undisturbed = |object| self.is_undisturbed(object, find.corner, region);
            let is_settled = !find.objects.is_empty() && find.objects.iter().all(is_undisturbed);
            if is_settled && self.is_counted_in(square, live) {
                self.add_objects(find.objects.iter(), find.corner, &mut tally);
            }
            Ok(is_settled)
        })?;

        let marks = bitmap(&region.forecast.soon_alive)?;
        self.for_each_cluster(marks, &mut uncounted, square, |live| {
            if self.is_counted_in(square, live) {
                let find = self.look_up(live, &self.near_cache)?;
                let ships = find.objects.iter().filter(|object| {
                    matches!(object.future, Future::Moves(_))
                        && self.is_undisturbed(object, find.corner, region)
                });
                self.add_objects(ships, find.corner, &mut tally);
            }
            Ok(false)
        })?;
        Ok(Census {
            population: tally.population,
            objects: tally.entries.into_values().collect(),
            ..Census::default()
        })
    }

    /// Gives `visit` the sorted live cells of each cluster of marks that has one in the square, and
    /// is small enough. If it answers true, they are taken out of `live_cells`.
    fn for_each_cluster(
        &self,
        mut marks: ClusterGrid,
        live_cells: &mut ClusterGrid,
        square: Rect,
        mut visit: impl FnMut(&[Cell]) -> Result<bool>,
    ) -> Result<()> {
        let mut cluster = Vec::new();
        let mut live = Vec::new();
        for y in square.top..square.bottom {
            self.lab.progress.check()?;
            for seed in live_cells.cells_in_row(y, square.left..square.right) {
                marks.take_cluster(seed, self.largest_cluster(), &mut cluster);
                if cluster.is_empty() {
                    continue;
                }
                live.clear();
                live.extend(cluster.iter().filter(|&&cell| live_cells.contains(cell)));
                live.sort_unstable();
                if live.is_empty() {
                    continue;
                }
                let is_accounted_for = visit(&live)?;
                if is_accounted_for {
                    live_cells.remove_all(&live);
                }
            }
        }
        Ok(())
    }

    fn look_up(&self, live: &[Cell], cache: &ObjectCache) -> Result<Find> {
        let corner = live[0];
        let shape: Vec<ShapeCell> = live
            .iter()
            .map(|&cell| ShapeCell::new(cell, corner))
            .collect();
        let objects = cache.objects_of(&shape, &self.lab)?;
        Ok(Find { corner, objects })
    }

    /// An object was found as on the empty plane. This is whether the real board lets it be.
    fn is_undisturbed(&self, object: &Object, corner: Cell, region: &Region<'_>) -> bool {
        match &object.future {
            Future::Stays(area) => {
                let area = area.moved(corner.x, corner.y);
                if !self.topology.has_joins() {
                    return self.topology.area().covers(area);
                }
                let near = area.grown(1);
                let acts_alike = |lap: &Lap| self.lab.rule.has_symmetry(lap.orientation);
                self.topology.area().covers(near)
                    || self.topology.laps_over(near).iter().all(acts_alike)
            }
            Future::Moves(cells) => {
                let is_alive = |cell: Cell| {
                    let place = self.topology.fold(cell.offset(corner.x, corner.y));
                    place.is_some_and(|place| region.forecast.last.contains(place))
                };
                let mut nearby = cells
                    .iter()
                    .flat_map(|&cell| Rect::of_cell(cell).grown(1).positions());
                nearby.all(|cell| is_alive(cell) == cells.binary_search(&cell).is_ok())
            }
        }
    }

    fn add_objects<'o>(
        &self,
        objects: impl Iterator<Item = &'o Object>,
        corner: Cell,
        tally: &mut Tally,
    ) {
        for object in objects {
            tally.population += u128::from(object.population);
            if let Some(entry) = tally.entries.get_mut(&object.apgcode) {
                entry.count += 1;
                continue;
            }
            let centre = object.centre.offset(corner.x, corner.y);
            let entry = Entry {
                apgcode: object.apgcode.clone(),
                name: common_name(&object.apgcode, self.lab.rule),
                count: 1,
                example: self.topology.fold(centre).unwrap_or(centre),
                seed: None,
            };
            tally.entries.insert(object.apgcode.clone(), entry);
        }
    }
}

#[derive(Default)]
struct Tally {
    /// By apgcode.
    entries: FxHashMap<String, Entry>,
    population: u128,
}
