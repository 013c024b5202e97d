//! Which of the present cells are going to be destroyed.
//!
//! An *island* is a group of live cells that touch. To be lost it must be *gone*: missing from its
//! place at the end of a long run. That alone would also mark spaceships, and the moving parts of
//! puffers and slow guns. So the island must also be part of an object that would have stayed if it
//! were left alone, or of a reaction that has played out.

use super::cell_lists::{Flood, clusters, flood_fill, sorted};
use super::identify::pieces::{LONGEST_PERIOD, pieces_of, with_large_objects};
use super::orbit::Orbit;
use super::recurrence::find_short_orbit;
use super::runner::PatternRunner;
use crate::engine::TileRun;
use crate::life::{Budget, Cell, Pattern, Progress, REACH, Rect, Result, TileMap, Topology};

/// An island that is missing for fewer generations than this at the end may still come back.
const SHORTEST_ABSENCE: u64 = 128;
const LONGEST_SHIP_PERIOD: u64 = 1024;
/// The work allowed for telling objects apart, in the units of `PatternRunner`. `WORK_PER_CELL` is
/// added for each cell, which pays for the still lifes.
const MOST_WORK: u64 = 6000;
const WORK_PER_CELL: u64 = 2;
/// A reaction that has covered more cells is not looked into.
const MOST_REACTION_CELLS: usize = 10_000;

type Island = Vec<Cell>;

/// A pattern, and its next few hundred generations.
pub struct Forecast<'a> {
    pub start: &'a Pattern,
    pub ever_alive: &'a TileMap,
    /// The last of those generations.
    pub outcome: &'a TileMap,
}

/// The cells of the objects that a generation has.
#[derive(Default)]
struct ObjectCells {
    standing: TileMap,
    moving: TileMap,
}

impl Forecast<'_> {
    /// How long islands are watched. An oscillator of `LONGEST_PERIOD` is seen again in this time.
    pub const GENERATIONS: u64 = LONGEST_PERIOD * TileRun::STRIDE;
    /// The parts of one object may be this far apart.
    pub const OBJECT_REACH: i64 = 64;

    /// The cells of `groups`, which are parts of the start, that are known to be lost. No object is
    /// taken to span two groups, even where they touch.
    pub fn lost_among(&self, groups: &[Vec<Cell>], budget: &Budget) -> Result<TileMap> {
        let never_cancelled = Progress::default();
        let plane = PatternRunner::new(self.start.rule, budget, &never_cancelled);
        let runner = plane.on(self.start.topology);
        let islands = groups.iter().flat_map(|group| islands_of(group));
        let gone = self.gone(&runner, islands.collect())?;
        let Some(bounds) = Rect::around_cells(gone.iter().flatten()) else {
            return Ok(TileMap::default());
        };

        let area = bounds.grown(Self::OBJECT_REACH);
        let show = |group: &Vec<Cell>| shown_in(area, group, runner.topology);
        let groups: Vec<Vec<Cell>> = groups.iter().map(show).collect();
        let cells: usize = groups.iter().map(Vec::len).sum();
        plane.allow_work(MOST_WORK + WORK_PER_CELL * cells as u64);
        let mut objects = ObjectCells::default();
        for group in &groups {
            objects.find(&plane, group)?;
        }

        let mut lost = TileMap::default();
        let mut looked_into = TileMap::default();
        let mut played_out = TileMap::default();
        for island in gone {
            let first = island[0];
            if objects.moving.contains(first) {
                continue;
            }
            let would_stay = objects.standing.contains(first);
            if !would_stay
                && !plane.is_exhausted()
                && let Some(reaction) = self.reaction_at(first, &mut looked_into)
                && self.has_played_out(&plane, &reaction)?
            {
                reaction
                    .into_iter()
                    .for_each(|cell| played_out.insert(cell));
            }
            if would_stay || played_out.contains(first) {
                island.into_iter().for_each(|cell| lost.insert(cell));
            }
        }
        Ok(lost)
    }

    /// The islands that, at the end of the run, have been missing for longer than ever before. This
    /// leaves out the parts of guns and oscillators, which have come back from as long an absence.
    fn gone(&self, runner: &PatternRunner<'_>, islands: Vec<Island>) -> Result<Vec<Island>> {
        struct IslandHistory {
            island: Island,
            bounds: Rect,
            last_seen: u64,
            longest_absence: u64,
        }
        let history = |island: Island| IslandHistory {
            bounds: Rect::around_cells(&island).unwrap_or(Rect::ORIGIN),
            island,
            last_seen: 0,
            longest_absence: SHORTEST_ABSENCE,
        };
        let mut histories: Vec<IslandHistory> = islands.into_iter().map(history).collect();
        if histories.is_empty() {
            return Ok(Vec::new());
        }
        let mut run = TileRun::new(self.start, runner.budget)?;
        while run.generation() < Self::GENERATIONS {
            runner.step(&mut run, TileRun::STRIDE)?;
            for history in &mut histories {
                let mut alive = 0;
                run.visit_cells_in(history.bounds, |cell| {
                    alive += usize::from(history.island.binary_search(&cell).is_ok());
                });
                if alive == history.island.len() {
                    let absence = run.generation() - history.last_seen;
                    history.longest_absence = history.longest_absence.max(absence);
                    history.last_seen = run.generation();
                }
            }
        }
        histories.retain(|history| Self::GENERATIONS - history.last_seen > history.longest_absence);
        Ok(histories
            .into_iter()
            .map(|history| history.island)
            .collect())
    }

    /// All the places that are ever alive and are linked to a cell. None if they cross a join, are
    /// too many, or have been looked into already.
    fn reaction_at(&self, first: Cell, looked_into: &mut TileMap) -> Option<Vec<Cell>> {
        if looked_into.contains(first) {
            return None;
        }
        looked_into.insert(first);
        let mut found: TileMap = std::iter::once(first).collect();
        let mut size = 1;
        flood_fill(first, REACH, |position| {
            let is_new = |&cell: &Cell| self.ever_alive.contains(cell) && !found.contains(cell);
            let Some(cell) = self.start.topology.fold(position).filter(is_new) else {
                return Flood::Skip;
            };
            let crosses_join = cell != position;
            if crosses_join || size == MOST_REACTION_CELLS || looked_into.contains(cell) {
                return Flood::Abort;
            }
            looked_into.insert(cell);
            found.insert(cell);
            size += 1;
            Flood::Take
        })
    }

    /// Whether a reaction has left nothing but objects, and no ship is on its way to another of
    /// them.
    fn has_played_out(&self, plane: &PatternRunner<'_>, reaction: &[Cell]) -> Result<bool> {
        let is_left = |&cell: &Cell| self.outcome.contains(cell);
        let remains = sorted(reaction.iter().copied().filter(is_left));
        let pieces = pieces_of(plane, &remains)?.into_iter();
        let Some(orbits) = pieces.map(|piece| piece.orbit).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        let mut ships = orbits.iter().filter(|orbit| orbit.is_moving());
        let is_on_collision_course = |ship: &Orbit| {
            let track = ship.track();
            let mut others = orbits.iter().filter(|other| other.shift != ship.shift);
            others.any(|other| other.may_meet(track))
        };
        Ok(!plane.is_exhausted() && !ships.any(is_on_collision_course))
    }
}

impl ObjectCells {
    fn find(&mut self, plane: &PatternRunner<'_>, cells: &[Cell]) -> Result<()> {
        /// An island of a piece that is no object is tried as an object by itself, with a period of
        /// up to this.
        const ISLAND_PERIOD: usize = 4;
        let pieces = pieces_of(plane, cells)?;
        // The parts of a large ship may have used up all the work.
        let fresh = plane.on(Topology::Plane);
        fresh.allow_work(MOST_WORK);
        for piece in with_large_objects(&fresh, pieces, LONGEST_SHIP_PERIOD)? {
            match piece.orbit {
                Some(orbit) if orbit.is_moving() || orbit.period() as u64 <= LONGEST_PERIOD => {
                    self.add(&orbit);
                }
                // It may be a ship that there was no time to recognise.
                _ if plane.is_exhausted() => {}
                // An eater may be within reach of the glider that destroys it.
                _ => {
                    for island in islands_of(&piece.cells) {
                        if let Some(orbit) = find_short_orbit(&island, plane.rule, ISLAND_PERIOD) {
                            self.add(&orbit);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, orbit: &Orbit) {
        let kind = if orbit.is_moving() {
            &mut self.moving
        } else {
            &mut self.standing
        };
        orbit
            .first_phase()
            .iter()
            .for_each(|&cell| kind.insert(cell));
    }
}

/// Every position of an area at which one of the cells shows, so that what lies across a join is in
/// one piece. They are sorted.
fn shown_in(area: Rect, cells: &[Cell], topology: Topology) -> Vec<Cell> {
    let images = topology.images_over(area).into_iter();
    let positions = images.flat_map(|image| cells.iter().map(move |&cell| image.show(cell)));
    sorted(positions.filter(|&position| area.contains(position)))
}

fn islands_of(cells: &[Cell]) -> Vec<Island> {
    clusters(cells.iter().copied(), 1)
}
