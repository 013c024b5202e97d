//! Shows that a pattern is a gun, a puffer or a rake: a *core* that comes back every period, moved
//! or not, with the same *output*, among *loose* objects that it leaves alone.
//!
//! The core is whatever is seen again one period later and one shift further on. That takes in all
//! the output so far, since each piece moves up to the place of the one before it. What the core
//! makes is therefore a copy of its oldest piece, which has long been settled.
//!
//! Some periods are then run for real, until the first such copy is clear of everything. Each later
//! copy has the same life, so it is enough that the first and the loose objects meet nothing more.

use super::settling::small_orbit;
use crate::analysis::cell_lists::{REACH, clusters, sorted};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::recurrence::{Lab, Recurrence};
use crate::analysis::track::Track;
use crate::engine::TileRun;
use crate::life::{Cell, Rect, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// Neighbours must be seen side by side for this long, to show that they leave each other alone.
const FEWEST_GENERATIONS_RUN: u64 = 256;
const MOST_CYCLES_RUN: u64 = 1024;
/// The longest period of what is left of the loose objects, or of the output, in one piece.
const LONGEST_PERIOD: u64 = 240;

/// A generation, cut into clusters.
pub struct Scene {
    clusters: Vec<Vec<Cell>>,
    /// None for a cluster that is not an object by itself.
    orbits: Vec<Option<Orbit>>,
}

impl Scene {
    pub fn of(lab: &Lab<'_>, cells: &[Cell]) -> Result<Self> {
        let clusters = clusters(cells.iter().copied(), REACH);
        let orbits = clusters.iter().map(|cluster| small_orbit(lab, cluster));
        let orbits = orbits.collect::<Result<_>>()?;
        Ok(Self { clusters, orbits })
    }

    /// The clusters of this list as objects. Those that are none alone must be one together.
    fn objects(&self, lab: &Lab<'_>, indices: &[usize]) -> Result<Option<Vec<Orbit>>> {
        let mut objects = Vec::new();
        let mut rest = Vec::new();
        for &index in indices {
            match &self.orbits[index] {
                Some(orbit) => objects.push(orbit.clone()),
                None => rest.extend(&self.clusters[index]),
            }
        }
        if !rest.is_empty() {
            let Some(orbit) = lab.find_orbit(&sorted(rest), LONGEST_PERIOD)? else {
                return Ok(None);
            };
            objects.push(orbit);
        }
        Ok(Some(objects))
    }

    /// The shift that brings most of the active cells onto the later ones, if it brings the half.
    fn likeliest_shift(&self, later: &FxHashSet<Cell>, period: u64, lab: &Lab<'_>) -> Option<Cell> {
        const CLUSTERS_TRIED: usize = 4;
        let is_active = |index: &usize| self.orbits[*index].is_none();
        let active = (0..self.clusters.len()).filter(is_active);
        let mut active: Vec<&[Cell]> = active
            .map(|index| self.clusters[index].as_slice())
            .collect();
        active.sort_by_key(|cluster| Reverse(cluster.len()));

        let mut votes: FxHashMap<Cell, usize> = FxHashMap::default();
        for cluster in active.iter().take(CLUSTERS_TRIED) {
            lab.add_work(later.len() as u64 / 32);
            for cell in later {
                let shift = Cell::new(cell.x - cluster[0].x, cell.y - cluster[0].y);
                let is_possible = shift.x.abs().max(shift.y.abs()) <= period as i64;
                if is_possible && is_among(cluster, shift, later) {
                    votes.insert(shift, 0);
                }
            }
        }
        for (&shift, cells) in &mut votes {
            let found = active
                .iter()
                .filter(|cluster| is_among(cluster, shift, later));
            *cells = found.map(|cluster| cluster.len()).sum();
        }
        let (shift, cells) = votes
            .into_iter()
            .max_by_key(|&(shift, cells)| (cells, shift))?;
        let all_cells: usize = active.iter().map(|cluster| cluster.len()).sum();
        (2 * cells >= all_cells).then_some(shift)
    }

    /// The core's cells, and the numbers of the other clusters. A cluster is not of the core if it
    /// is only some loose object that takes its place.
    fn split(&self, mut later: FxHashSet<Cell>, step: Recurrence) -> (Vec<Cell>, Vec<usize>) {
        let mut core: Vec<usize> = (0..self.clusters.len()).collect();
        let mut loose = Vec::new();
        loop {
            let is_loose =
                |index: &mut usize| !is_among(&self.clusters[*index], step.shift, &later);
            let newly_loose: Vec<usize> = core.extract_if(.., is_loose).collect();
            if newly_loose.is_empty() {
                let cells = core.iter().flat_map(|&index| &self.clusters[index]);
                return (sorted(cells.copied()), loose);
            }
            for orbit in newly_loose
                .iter()
                .filter_map(|&index| self.orbits[index].as_ref())
            {
                for cell in orbit.cells_at(step.period as i64) {
                    later.remove(&cell);
                }
            }
            loose.extend(newly_loose);
        }
    }
}

fn is_among(cells: &[Cell], shift: Cell, others: &FxHashSet<Cell>) -> bool {
    cells
        .iter()
        .all(|cell| others.contains(&cell.offset(shift.x, shift.y)))
}

fn moved(cells: &[Cell], shift: Cell, times: u64) -> impl Iterator<Item = Cell> + '_ {
    let times = times as i64;
    cells
        .iter()
        .map(move |cell| cell.offset(shift.x * times, shift.y * times))
}

pub struct Emitter {
    pub step: Recurrence,
    core: Vec<Cell>,
    loose: Vec<Orbit>,
    /// As it is one period from now.
    output: Vec<Orbit>,
}

impl Emitter {
    /// `later` is the scene's cells after `period` generations.
    pub fn prove(
        lab: &Lab<'_>,
        scene: &Scene,
        later: &[Cell],
        period: u64,
    ) -> Result<Option<Self>> {
        let Some(emitter) = Self::propose(lab, scene, later, period)? else {
            return Ok(None);
        };
        let Some(cycles) = emitter.cycles_until_clear(lab)? else {
            return Ok(None);
        };
        let start = sorted(scene.clusters.iter().flatten().copied());
        let found = lab.cells_after(&start, cycles * period)?;
        Ok((found == emitter.predicted_cells(cycles)).then_some(emitter))
    }

    pub fn leaves_ash(&self) -> bool {
        self.output.iter().any(|object| !object.is_moving())
    }

    fn propose(lab: &Lab<'_>, scene: &Scene, later: &[Cell], period: u64) -> Result<Option<Self>> {
        let later: FxHashSet<Cell> = later.iter().copied().collect();
        lab.add_work(later.len() as u64 / 16);
        let Some(shift) = scene.likeliest_shift(&later, period, lab) else {
            return Ok(None);
        };
        let step = Recurrence { period, shift };
        let (core, loose) = scene.split(later, step);
        if core.is_empty() {
            return Ok(None);
        }

        let mut made: FxHashSet<Cell> = lab.cells_after(&core, period)?.into_iter().collect();
        let has_come_back = moved(&core, shift, 1).all(|cell| made.remove(&cell));
        if !has_come_back || made.is_empty() {
            return Ok(None);
        }
        let made = Scene::of(lab, &sorted(made))?;
        let all_made: Vec<usize> = (0..made.clusters.len()).collect();
        let (Some(output), Some(loose)) =
            (made.objects(lab, &all_made)?, scene.objects(lab, &loose)?)
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            step,
            core,
            loose,
            output,
        }))
    }

    fn velocity(&self) -> [f64; 2] {
        let Recurrence { period, shift } = self.step;
        [shift.x, shift.y].map(|cells| cells as f64 / period as f64)
    }

    /// Boxes that move with the core, and hold all its cells at all times, with those of its newest
    /// output.
    fn core_tracks(&self, lab: &Lab<'_>) -> Result<Vec<Track>> {
        const GRID: f64 = 8.0;
        // A cell is at most a stride from one that was sampled, and so is the grid.
        const MARGIN: i64 = 2 * TileRun::STRIDE as i64;
        let velocity = self.velocity();
        let mut squares = FxHashSet::default();
        let mut run = lab.start(&self.core)?;
        while run.generation() < self.step.period {
            let [dx, dy] = velocity.map(|speed| speed * run.generation() as f64);
            for cell in lab.cells_of(&run) {
                let corner = |position: f64| ((position / GRID).floor() * GRID) as i64;
                squares.insert(Cell::new(
                    corner(cell.x as f64 - dx),
                    corner(cell.y as f64 - dy),
                ));
            }
            lab.step(&mut run, TileRun::STRIDE)?;
        }
        let track = |corner| {
            Track::moving(
                Rect::at(corner, GRID as i64, GRID as i64).grown(MARGIN),
                velocity,
            )
        };
        Ok(squares.into_iter().map(track).collect())
    }

    /// How many periods must be run for real, if any number will do.
    fn cycles_until_clear(&self, lab: &Lab<'_>) -> Result<Option<u64>> {
        let core = self.core_tracks(lab)?;
        let loose: Vec<Track> = self.loose.iter().map(Orbit::track).collect();
        let output: Vec<Track> = self.output.iter().map(Orbit::track).collect();
        if output
            .iter()
            .any(|track| track.velocity() == self.velocity())
        {
            return Ok(None);
        }
        let mut cycles = FEWEST_GENERATIONS_RUN.div_ceil(self.step.period).max(2);
        while cycles <= MOST_CYCLES_RUN && !lab.is_exhausted() {
            if self.is_clear_after(cycles, &core, &loose, &output, lab) {
                return Ok(Some(cycles));
            }
            cycles *= 2;
        }
        Ok(None)
    }

    /// Whether, from then on, the first output and the loose objects meet neither the core, nor each
    /// other, nor any later output. Things of one velocity keep their distance.
    fn is_clear_after(
        &self,
        cycles: u64,
        core: &[Track],
        loose: &[Track],
        output: &[Track],
        lab: &Lab<'_>,
    ) -> bool {
        let Recurrence { period, shift } = self.step;
        let after = |track: Track, cycles: u64| track.after((cycles * period) as f64);
        let output_of_cycle = |cycle: u64| {
            let born = output.iter().map(move |track| track.moved(shift, cycle));
            born.map(move |track| after(track, cycles - 1 - cycle))
        };
        let mut elders: Vec<Track> = loose.iter().map(|&track| after(track, cycles)).collect();
        elders.extend(output_of_cycle(0));
        let mut others = elders.clone();
        others.extend(core.iter().map(|&track| after(track, cycles)));
        others.extend((1..cycles).flat_map(output_of_cycle));
        let newest: Vec<Track> = output_of_cycle(cycles - 1).collect();

        elders.iter().all(|&elder| {
            lab.add_work(others.len() as u64 / 32);
            let is_other_speed = |other: &&Track| other.velocity() != elder.velocity();
            let meets_stream = |&first: &Track| elder.may_meet_stream(first, self.velocity());
            !others
                .iter()
                .filter(is_other_speed)
                .any(|&other| elder.may_meet(other))
                && !newest.iter().filter(is_other_speed).any(meets_stream)
        })
    }

    fn predicted_cells(&self, cycles: u64) -> Vec<Cell> {
        let Recurrence { period, shift } = self.step;
        let mut cells = cells_of_all(&self.loose, (cycles * period) as i64);
        cells.extend(moved(&self.core, shift, cycles));
        for cycle in 0..cycles {
            let age = (cycles - 1 - cycle) * period;
            cells.extend(moved(&cells_of_all(&self.output, age as i64), shift, cycle));
        }
        sorted(cells)
    }
}
