//! Putting cells on an engine: for a new board, for a restart, and for a move to another engine.

use super::state::Board;
use crate::engine::choice::{Content, Outlook, build, may_take_gpu, start_on_some_engine};
use crate::engine::pilot::Pilot;
use crate::engine::{EngineInfo, EngineKind, Losses, Setup, Storage};
use crate::life::{Cells, Ink, Pattern, Progress, Result, Rule, Soup, Topology};
use parking_lot::Mutex;
use std::sync::Arc;

impl Board {
    /// The pattern must lie on its own topology, as `Pattern::with_topology` leaves it.
    pub fn new(pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<Self> {
        Self::of_pattern(pattern, Outlook::of(&pattern.cells), setup, progress)
    }

    /// If the GPU fails meanwhile, it begins again with whatever there is then.
    fn of_pattern(
        pattern: &Pattern,
        outlook: Outlook,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let &Pattern { rule, topology, .. } = pattern;
        let start = |kind| {
            let mut board = Self::empty(kind, rule, topology, setup, progress)?;
            board.load(pattern, progress)?;
            Ok(board)
        };
        let mut losses = Losses::default();
        loop {
            let error = match start_on_some_engine(topology, outlook, setup, start) {
                Err(error) if error.is_gpu_failure() => error,
                outcome => return outcome,
            };
            let may_retry = losses.allow_retry(&error, pattern.generation, &setup.devices);
            if !may_retry {
                return Err(error);
            }
        }
    }

    fn empty(
        kind: EngineKind,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let engine = build(kind, rule, topology, setup, progress)?;
        let EngineInfo { kind, storage, .. } = engine.info();
        Ok(Self {
            engine: Arc::new(Mutex::new(engine)),
            kind,
            storage,
            pilot: Pilot::new(topology, setup),
            setup: setup.clone(),
            rule,
            topology,
            generation: 0,
            count: None,
        })
    }

    /// Puts a pattern on a board that is empty, or that the pattern's soup covers.
    fn load(&mut self, pattern: &Pattern, progress: &Progress) -> Result<()> {
        self.generation = pattern.generation;
        self.begin_edit();
        let cells = &pattern.cells;
        // What cannot fit is refused now, and not after the budget has been filled with it.
        match (self.storage, cells) {
            (Storage::Device, _) | (Storage::Tree, Cells::Tree(_) | Cells::Tiles(_)) => {}
            (Storage::Flat | Storage::Tree, _) => cells.check_flat_size(&self.setup.budget)?,
        }
        let area = self.topology.area();
        if let Cells::Soup(soup) = cells {
            return match soup.area.intersection(area) {
                Some(area) => Ok(self.engine.lock().fill(Soup { area, ..*soup }, progress)?),
                None => Ok(()),
            };
        }
        self.engine.lock().load(cells, area, Ink::Live, progress)
    }

    /// Starts again from another pattern.
    ///
    /// A board on the CPU is built beside this one, so the budget must hold both, and after a
    /// failure this one is as it was. A GPU board of the same shape keeps its textures and is
    /// reloaded in place. That can be cancelled only before it begins, with the board as it was.
    /// After any other failure there the cells may be half loaded, and the board must be rebuilt.
    pub fn restart(&mut self, pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<()> {
        if self.can_reload_in_place(pattern, setup) {
            progress.check()?;
            return self.reload_in_place(pattern);
        }
        let outlook = Outlook {
            incumbent: self.incumbent_for(pattern.topology),
            ..Outlook::of(&pattern.cells)
        };
        let mut board =
            self.making_room(|_| Self::of_pattern(pattern, outlook, setup, progress))?;
        if outlook.incumbent == Some(board.kind) {
            board.pilot.follow(&mut self.pilot);
        }
        *self = board;
        Ok(())
    }

    pub fn can_reload_in_place(&self, pattern: &Pattern, setup: &Setup) -> bool {
        // Stored cells come from a file, which can fail half way.
        let is_in_memory = !matches!(pattern.cells, Cells::Stored(_));
        self.storage == Storage::Device
            && setup.engine == self.setup.engine
            && pattern.topology == self.topology
            && is_in_memory
            && self.check_device().is_ok()
    }

    fn reload_in_place(&mut self, pattern: &Pattern) -> Result<()> {
        let never_cancelled = Progress::default();
        self.set_rule(pattern.rule, &never_cancelled)?;
        let board = self.topology.area();
        let covers_board = matches!(pattern.cells, Cells::Soup(soup) if soup.area.covers(board));
        if !covers_board {
            self.clear(board)?;
        }
        self.load(pattern, &never_cancelled)
    }

    /// A bounded board that `auto` has moved to an engine starts there again.
    fn incumbent_for(&self, topology: Topology) -> Option<EngineKind> {
        let is_same_bounded_board = topology == self.topology && topology.size().is_some();
        (is_same_bounded_board && self.pilot.may_change_engine()).then_some(self.kind)
    }

    /// The same cells on another engine, board or rule. Those that are off the new board are left
    /// behind. This board does not change, and the budget must hold both.
    pub fn moved(
        &mut self,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        // Nothing that holds a lost device may wait for its successor.
        self.check_device()?;
        let outlook = Outlook {
            content: match self.storage {
                Storage::Tree => Content::Structured,
                Storage::Flat | Storage::Device => Content::Chaotic,
            },
            tiles: self.count()?.most_tiles(),
            incumbent: self.incumbent_for(topology),
        };
        start_on_some_engine(topology, outlook, setup, |kind| {
            self.making_room(|board| {
                let empty = Self::empty(kind, rule, topology, setup, progress)?;
                board.copy_onto(empty, progress)
            })
        })
    }

    /// Moves a board that `auto` has on tiles to the GPU, which takes none of the budget. It says
    /// whether it could, and fails only if it is cancelled.
    pub(super) fn move_to_gpu(&mut self, progress: &Progress) -> Result<bool> {
        if self.incumbent_for(self.topology) != Some(EngineKind::Tiles)
            || !may_take_gpu(&self.setup)
        {
            return Ok(false);
        }
        let empty = Self::empty(
            EngineKind::Gpu,
            self.rule,
            self.topology,
            &self.setup,
            progress,
        );
        match empty.and_then(|empty| self.copy_onto(empty, progress)) {
            Ok(moved) => *self = moved,
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => log::debug!("the board stays on tiles: {error}"),
        }
        Ok(self.kind == EngineKind::Gpu)
    }

    /// Gives `moved`, which was empty, with this board's cells and generation.
    fn copy_onto(&mut self, mut moved: Self, progress: &Progress) -> Result<Self> {
        moved.generation = self.generation;
        let bounds = self.count()?.bounds;
        let Some(area) = bounds.and_then(|bounds| bounds.intersection(moved.topology.area()))
        else {
            return Ok(moved);
        };
        if moved.storage == Storage::Flat {
            let engine = self.engine.lock();
            engine.check_flat_size(area, &moved.setup.budget, Cells::LAID_FLAT)?;
        }
        self.with_pattern(|pattern| {
            let mut engine = moved.engine.lock();
            engine.load(&pattern.cells, area, Ink::Live, progress)
        })?;
        Ok(moved)
    }
}
