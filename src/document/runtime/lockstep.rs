//! A second engine that follows the document's board, and is compared with it as it goes.

use crate::analysis::{Difference, Sampler, difference};
use crate::document::protocol::{Check, Verdict};
use crate::engine::{Board, EngineKind, generation_after, may_take_gpu};
use crate::host::{Duration, Instant};
use crate::life::{Cell, Ink, Progress, Result, TileMap};
use crate::timeline::Timeline;
use std::sync::Arc;

/// A larger board, or on the plane a larger population, is checked in windows.
const MOST_CELLS: u64 = 1 << 26;
const MOST_POPULATION: u128 = 1 << 22;
const WINDOWS: usize = 12;
/// The sparse engine keeps up with this many live cells.
const MOST_SPARSE_POPULATION: u128 = 100_000;
/// The generations between checks. A shorter way is checked at every generation.
pub const STRIDE: u64 = Sampler::GENERATIONS / 2;

pub struct Lockstep {
    /// None if the board is too big to hold twice.
    partner: Option<Board>,
    verdict: Verdict,
    own_time: Duration,
    partner_time: Duration,
    generations: u64,
    /// The last edit was to the partner alone.
    pub was_partner_edited_last: bool,
}

impl Lockstep {
    pub fn new(board: &mut Board, progress: &Progress) -> Result<Self> {
        let mut verdict = Verdict {
            generation: board.generation(),
            ..Verdict::default()
        };
        verdict.own.engine = board.kind();
        verdict.partner.engine = EngineKind::Sparse;
        let mut partner = None;
        if let Some(kind) = partner_for(board)? {
            let setup = board.setup().with_engine(kind);
            partner = Some(board.moved(board.rule(), board.topology(), &setup, progress)?);
            verdict.partner.engine = kind;
        }
        let mut lockstep = Self {
            partner,
            verdict,
            own_time: Duration::ZERO,
            partner_time: Duration::ZERO,
            generations: 0,
            was_partner_edited_last: false,
        };
        lockstep.check(board, progress)?;
        Ok(lockstep)
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub fn partner(&mut self) -> Option<&mut Board> {
        self.partner.as_mut()
    }

    /// Advances both by at most `most`, and compares them. It cannot be cancelled, since that would
    /// put the two out of step; so does a failure, after which this must be dropped.
    pub fn advance(&mut self, timeline: &mut Timeline, most: u64) -> Result<()> {
        let to_the_end = &Progress::default();
        let steps_singly = self.partner.is_some() && most < STRIDE;
        let generations = if steps_singly { 1 } else { most.min(STRIDE) };
        let target = generation_after(timeline.generation(), generations)?;
        if let Some(partner) = &mut self.partner {
            self.own_time += time_stepping(timeline, target)?;
            let start = Instant::now();
            partner.advance(generations, to_the_end)?;
            self.partner_time += start.elapsed();
            self.check(timeline.board(), to_the_end)?;
        } else {
            let mut sampler = Sampler::cut(timeline.board(), WINDOWS, generations)?;
            self.verdict.windows = sampler.windows();
            self.own_time += time_stepping(timeline, target)?;
            let start = Instant::now();
            let found = sampler.check(timeline.board())?;
            self.partner_time += start.elapsed();
            self.record(timeline.board(), found);
        }
        self.generations += generations;
        let rate = |time: Duration| self.generations as f64 / time.as_secs_f64().max(1e-9);
        self.verdict.own.generations_per_second = rate(self.own_time);
        self.verdict.partner.generations_per_second = rate(self.partner_time);
        Ok(())
    }

    /// Counts both boards and compares every cell, if there is a whole partner.
    fn check(&mut self, board: &mut Board, progress: &Progress) -> Result<()> {
        let Some(partner) = &mut self.partner else {
            return Ok(());
        };
        debug_assert_eq!(partner.generation(), board.generation());
        self.verdict.own.population = Some(board.count()?.population);
        self.verdict.partner.population = Some(partner.count()?.population);
        let found = difference(board, partner, progress)?;
        self.record(board, found);
        Ok(())
    }

    fn record(&mut self, board: &Board, found: Difference) {
        let verdict = &mut self.verdict;
        let check = Check {
            generation: board.generation(),
            was_equal: found.count == 0,
        };
        match verdict.recent.last_mut() {
            // A stroke has had one generation checked again.
            Some(last) if last.generation == check.generation => *last = check,
            _ => {
                verdict.recent.push(check);
                verdict.checks += 1;
            }
        }
        if verdict.recent.len() > Verdict::MOST_RECENT {
            verdict.recent.remove(0);
        }
        if !check.was_equal && verdict.first_difference.is_none() {
            verdict.first_difference = Some(check.generation);
        }
        verdict.generation = check.generation;
        verdict.own.engine = board.kind();
        verdict.difference = found;
    }

    /// Flips a cell of the partner alone.
    pub fn make_differ(&mut self, board: &mut Board, cell: Cell) -> Result<()> {
        let verdict = &mut self.verdict;
        // A difference that the engines made between them must not be put down to the user.
        verdict.was_made_to_differ |= verdict.first_difference.is_none();
        self.was_partner_edited_last = true;
        self.paint_partner(board, &[cell], Ink::Flip)
    }

    /// Gives the partner a stroke that the board has taken. A fresh copy for each would be slow.
    pub fn repeat_stroke(&mut self, board: &mut Board, cells: &[Cell], ink: Ink) -> Result<()> {
        self.was_partner_edited_last = false;
        self.paint_partner(board, cells, ink)
    }

    /// Paints cells of the partner, and compares the two again.
    fn paint_partner(&mut self, board: &mut Board, cells: &[Cell], ink: Ink) -> Result<()> {
        let Some(partner) = &mut self.partner else {
            return Ok(());
        };
        let topology = partner.topology();
        let stroke: TileMap = cells
            .iter()
            .filter_map(|&cell| topology.locate(cell))
            .collect();
        partner.paint(&Arc::new(stroke), ink)?;
        self.check(board, &Progress::default())
    }
}

/// A lost device is left to the worker, which makes a rebuild that the user sees and can stop.
fn time_stepping(timeline: &mut Timeline, target: u64) -> Result<Duration> {
    let ahead = target - timeline.generation();
    timeline.board().prepare(ahead)?;
    let start = Instant::now();
    timeline.step_to(target, &Progress::default())?;
    Ok(start.elapsed())
}

/// Another engine that can hold the whole board and keep up with it, if there is one.
fn partner_for(board: &mut Board) -> Result<Option<EngineKind>> {
    let population = board.count()?.population;
    let is_huge = match board.topology().size() {
        Some(size) => size.area() > MOST_CELLS,
        None => population > MOST_POPULATION,
    };
    if is_huge {
        return Ok(None);
    }
    if board.kind() != EngineKind::Tiles {
        return Ok(Some(EngineKind::Tiles));
    }
    // `auto` may have moved the board off the GPU, which is what the user has come to check.
    let setup = board.setup();
    let gpu_can = EngineKind::Gpu.supports(board.topology());
    if setup.engine == EngineKind::Auto && gpu_can && may_take_gpu(setup) {
        return Ok(Some(EngineKind::Gpu));
    }
    let hashlife_can = EngineKind::Hashlife.supports(board.topology());
    let needs_hashlife = population >= MOST_SPARSE_POPULATION && hashlife_can;
    Ok(Some(if needs_hashlife {
        EngineKind::Hashlife
    } else {
        EngineKind::Sparse
    }))
}
