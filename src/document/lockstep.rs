//! A second engine that follows the document's board, and is compared with it as it goes.

use super::editor::{Brush, Document};
use crate::analysis::{Difference, Sampler, difference, timed_seek};
use crate::engine::{Board, EngineKind, generation_after};
use crate::life::{Cell, Ink, Progress, Rect, Result};
use std::time::{Duration, Instant};

/// A larger board is checked in windows.
const MOST_CELLS: u64 = 1 << 26;
const WINDOWS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Own,
    Partner,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub partner: EngineKind,
    /// None while it sees only windows.
    pub partner_population: Option<u128>,
    /// Generations a second of the own engine and the partner.
    pub speeds: [f64; 2],
    pub checks: u64,
    /// Whether each of the last checks found the two equal, oldest first.
    pub recent: Vec<(u64, bool)>,
    pub first_difference: Option<u64>,
    pub difference: Difference,
    pub windows: Vec<Rect>,
}

pub struct Lockstep {
    /// None if the board is too big to hold twice.
    pub partner: Option<Board>,
    pub verdict: Verdict,
    /// Of the document, when the partner was last made to match it or meant not to.
    pub revision: u64,
    /// The last stroke was on the partner.
    pub was_drawn_on: bool,
    stepping: [Duration; 2],
    generations: u64,
    ink: Ink,
}

impl Lockstep {
    pub fn new(document: &mut Document, progress: &Progress) -> Result<Self> {
        const MOST_POPULATION: u128 = 1 << 22;
        let (revision, board) = (document.revision, document.board());
        let is_huge = board
            .topology()
            .size()
            .map_or(board.count()?.population > MOST_POPULATION, |size| {
                size.area() > MOST_CELLS
            });
        let kind = match board.kind() {
            _ if is_huge => EngineKind::Sparse,
            EngineKind::Tiles if board.count()?.population < 100_000 => EngineKind::Sparse,
            EngineKind::Tiles if board.topology().size().is_none() => EngineKind::Hashlife,
            EngineKind::Tiles => EngineKind::Sparse,
            _ => EngineKind::Tiles,
        };
        let setup = board.setup().with_engine(kind);
        let partner = (!is_huge)
            .then(|| board.moved(board.rule(), board.topology(), &setup, progress))
            .transpose()?;
        let mut lockstep = Self {
            partner,
            revision,
            was_drawn_on: false,
            verdict: Verdict {
                partner: kind,
                ..Verdict::default()
            },
            stepping: Default::default(),
            generations: 0,
            ink: Ink::Live,
        };
        lockstep.check(board, progress)?;
        Ok(lockstep)
    }

    /// Advances both by at most `most`, and compares them.
    pub fn advance(&mut self, document: &mut Document, most: u64) -> Result<()> {
        // Stopping one side halfway would put the two out of step.
        let progress = &Progress::default();
        let generations = if self.partner.is_some() && most < 16 {
            1
        } else {
            most.min(Sampler::GENERATIONS / 2)
        };
        let target = generation_after(document.generation(), generations)?;
        let sampler = self
            .partner
            .is_none()
            .then(|| Sampler::cut(document.board(), WINDOWS, generations))
            .transpose()?;
        self.stepping[0] += timed_seek(&mut document.timeline, target, progress)?;

        let start = Instant::now();
        self.partner
            .iter_mut()
            .try_for_each(|partner| partner.advance(generations, progress))?;
        if let Some(sampler) = sampler {
            self.verdict.windows = sampler.windows();
            let found = sampler.check(document.board())?;
            self.note(target, found);
        }
        self.stepping[1] += start.elapsed();
        self.generations += generations;
        self.verdict.speeds = self
            .stepping
            .map(|time| self.generations as f64 / time.as_secs_f64().max(1e-9));
        self.check(document.board(), progress)
    }

    /// Compares every cell, if there is a whole partner.
    pub fn check(&mut self, board: &mut Board, progress: &Progress) -> Result<()> {
        let Some(partner) = &mut self.partner else {
            return Ok(());
        };
        self.verdict.partner_population = Some(partner.count()?.population);
        let found = difference(board, partner, progress)?;
        self.note(board.generation(), found);
        Ok(())
    }

    fn note(&mut self, generation: u64, found: Difference) {
        const MOST_RECENT: usize = 120;
        let verdict = &mut self.verdict;
        if verdict.recent.pop_if(|last| last.0 == generation).is_none() {
            verdict.checks += 1;
        }
        verdict.recent.push((generation, found.count == 0));
        verdict
            .recent
            .drain(..verdict.recent.len().saturating_sub(MOST_RECENT));
        verdict.first_difference = verdict
            .first_difference
            .or((found.count > 0).then_some(generation));
        verdict.difference = found;
    }

    /// Draws on the partner alone. `brush` starts a stroke.
    pub fn draw_on_partner(&mut self, cells: &[Cell], brush: Option<Brush>) -> Result<()> {
        let Some(partner) = &mut self.partner else {
            return Ok(());
        };
        if let Some((brush, &first)) = brush.zip(cells.first()) {
            self.ink = Document::ink_at(partner, first, brush)?;
        }
        let topology = partner.topology();
        partner
            .paint(
                &std::sync::Arc::new(
                    cells
                        .iter()
                        .filter_map(|&cell| topology.locate(cell))
                        .collect(),
                ),
                self.ink,
            )
            .map_err(Into::into)
    }
}
