//! The window's Compare view: a partner engine that follows the board as it plays.
//!
//! The partner has no recipe. It can run forward and take a stroke, and after anything else that
//! the board does, it is copied again.

use crate::analysis::{ComparedRun, Partner, Sampler, Verdict};
use crate::document::history::{Brush, stroke_of};
use crate::engine::{Board, EngineKind, Upcoming, generation_after};
use crate::life::{Cell, Progress, Result};
use crate::timeline::Timeline;
use std::sync::Arc;

/// A larger board, or on the plane a larger population, is checked in windows.
const MOST_CELLS: u64 = 1 << 26;
const MOST_POPULATION: u128 = 1 << 22;
const WINDOWS: usize = 12;
/// The generations between checks. A shorter run is checked at every generation.
pub const CHECK_INTERVAL: u64 = 16;

#[derive(Default)]
pub enum LiveComparison {
    #[default]
    Off,
    /// The partner is to be copied from the board.
    Wanted,
    /// The partner could not be copied. That is not tried again until the board changes.
    Failed,
    Running(Box<Follower>),
}

/// A partner that is at the board's generation, and what the checks have found so far.
pub struct Follower {
    partner: Partner<Board>,
    verdict: Verdict,
    /// The last edit was to the partner alone.
    was_edited_last: bool,
}

impl LiveComparison {
    pub fn set_wanted(&mut self, is_wanted: bool) {
        if !is_wanted {
            *self = Self::Off;
        } else if matches!(self, Self::Off) {
            *self = Self::Wanted;
        }
    }

    pub fn restart(&mut self) {
        if !matches!(self, Self::Off) {
            *self = Self::Wanted;
        }
    }

    /// Drops a partner that has gone with its device.
    pub fn restart_if_lost(&mut self) {
        let partner = self.partner_board();
        if partner.is_some_and(|partner| partner.check_device().is_err()) {
            self.restart();
        }
    }

    pub fn needs_partner(&self) -> bool {
        matches!(self, Self::Wanted)
    }

    /// After a failure the partner is still wanted.
    pub fn copy_partner(&mut self, board: &mut Board, progress: &Progress) -> Result<()> {
        // It is the GPU that the user has come to check.
        board.end_interim(progress)?;
        let mut follower = Follower {
            partner: partner_for(board, progress)?,
            verdict: Verdict::new(board),
            was_edited_last: false,
        };
        follower.check_in_place(board, progress)?;
        *self = Self::Running(Box::new(follower));
        Ok(())
    }

    /// None unless the comparison is running.
    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Self::Running(follower) => Some(&follower.verdict),
            Self::Off | Self::Wanted | Self::Failed => None,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running(_))
    }

    /// None unless a partner holds every cell.
    pub fn partner_board(&mut self) -> Option<&mut Board> {
        match self {
            Self::Running(follower) => follower.partner.whole(),
            Self::Off | Self::Wanted | Self::Failed => None,
        }
    }

    /// If so, Undo takes that edit back.
    pub fn was_partner_edited_last(&self) -> bool {
        matches!(self, Self::Running(follower) if follower.was_edited_last)
    }

    /// Works briefly toward a generation, with the partner alongside if there is one.
    pub fn step_toward(
        &mut self,
        timeline: &mut Timeline,
        target: u64,
        progress: &Progress,
    ) -> Result<()> {
        if !self.is_running() {
            return timeline.step_toward(target, progress);
        }
        progress.check()?;
        let generation = timeline.generation();
        let last_before_edit = timeline
            .next_edit()
            .map_or(u64::MAX, |edit| edit.saturating_sub(1));
        let most = target.min(last_before_edit).saturating_sub(generation);
        if most == 0 {
            // The next step replays an edit, which the partner would miss.
            self.restart();
            return timeline.step_toward(target.min(generation.saturating_add(1)), progress);
        }
        self.with_follower(|follower| follower.advance(timeline, most))?;
        // `auto` may have moved the board to the partner's engine, which would then check itself.
        // A difference that has been found must stay on show, though.
        let is_void = |verdict: &Verdict| {
            let is_on_one_engine = verdict.own.engine == verdict.partner.engine;
            is_on_one_engine && verdict.is_whole() && verdict.first_difference.is_none()
        };
        if self.verdict().is_some_and(is_void) {
            self.restart();
        }
        Ok(())
    }

    /// Flips a cell of the partner alone.
    pub fn flip_on_partner(&mut self, board: &mut Board, cell: Cell) -> Result<()> {
        self.with_follower(|follower| {
            let verdict = &mut follower.verdict;
            // A difference that the engines made between them must not be put down to the user.
            verdict.was_made_to_differ |= verdict.first_difference.is_none();
            follower.was_edited_last = true;
            let Some(partner) = follower.partner.whole() else {
                return Ok(());
            };
            let state = Brush::PLAIN.state_from(cell, partner)?;
            follower.paint(board, &[cell], state)
        })
    }

    /// Gives the partner a stroke that the board has taken. A fresh copy for each would be slow.
    pub fn repeat_stroke(&mut self, board: &mut Board, cells: &[Cell], state: u8) -> Result<()> {
        self.with_follower(|follower| {
            follower.was_edited_last = false;
            follower.paint(board, cells, state)
        })
    }

    /// Does nothing unless the comparison is running. A failure may leave the two boards out of
    /// step, so the partner is then copied again.
    fn with_follower(&mut self, work: impl FnOnce(&mut Follower) -> Result<()>) -> Result<()> {
        let Self::Running(follower) = self else {
            return Ok(());
        };
        work(follower).inspect_err(|_| self.restart())
    }
}

impl Follower {
    /// Advances both boards by at most `most` generations, and compares them.
    fn advance(&mut self, timeline: &mut Timeline, most: u64) -> Result<()> {
        // The steps are timed, so neither board may stand still for a kernel in the midst of one.
        for board in [Some(timeline.board()), self.partner.whole()]
            .into_iter()
            .flatten()
        {
            if !board.wait_briefly_for_kernels(Upcoming::AnyRun)? {
                return Ok(());
            }
        }
        let steps_singly = self.partner.whole().is_some() && most < CHECK_INTERVAL;
        let generations = if steps_singly {
            1
        } else {
            most.min(CHECK_INTERVAL)
                .min(Sampler::longest_life(timeline.board().rule()))
        };
        let target = generation_after(timeline.generation(), generations)?;
        // Cancelling between the two boards' steps would cost the partner.
        let never_cancelled = Progress::default();
        self.verdict
            .check_at(target, timeline, self.partner.as_mut(), &never_cancelled)?;
        self.count(timeline.board())
    }

    fn paint(&mut self, board: &mut Board, cells: &[Cell], state: u8) -> Result<()> {
        if let Some(partner) = self.partner.whole() {
            let (stroke, ink) = stroke_of(cells, state, partner.topology());
            partner.paint(&Arc::new(stroke), ink)?;
        }
        self.check_in_place(board, &Progress::default())
    }

    /// Compares a whole partner with the board, and steps neither.
    fn check_in_place(&mut self, board: &mut Board, progress: &Progress) -> Result<()> {
        if let Some(partner) = self.partner.whole() {
            self.verdict.check_every_cell(board, partner, progress)?;
        }
        self.count(board)
    }

    /// A board that is checked in windows is too big to count at every check.
    fn count(&mut self, board: &mut Board) -> Result<()> {
        if let Some(partner) = self.partner.whole() {
            self.verdict.own.population = Some(board.count()?.population);
            self.verdict.partner.population = Some(partner.count()?.population);
        }
        Ok(())
    }
}

/// A copy of the board on another engine, unless the board is too big to hold twice.
fn partner_for(board: &mut Board, progress: &Progress) -> Result<Partner<Board>> {
    let population = board.count()?.occupied;
    let is_huge = match board.topology().size() {
        Some(size) => size.area() > MOST_CELLS,
        None => population > MOST_POPULATION,
    };
    if is_huge {
        return Ok(Partner::Windows(WINDOWS));
    }
    let engine = ComparedRun::Playing { board, population }.partner_for(board.kind());
    // A step cannot be cancelled, and the sparse engine's grows with the square of the range.
    let sparse_work = population * u128::from(board.rule().range().pow(2));
    if engine == EngineKind::Sparse && board.rule().range() > 1 && sparse_work > MOST_POPULATION {
        return Ok(Partner::Windows(WINDOWS));
    }
    let setup = board.setup().with_engine(engine);
    let copy = board.moved(board.rule(), board.topology(), &setup, progress)?;
    Ok(Partner::Whole(copy))
}
