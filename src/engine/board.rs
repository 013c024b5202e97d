//! A running board: an engine, with the rule, the topology and the generation.

use super::choice::{build_engine, engine_by_pattern};
use super::gpu::{Ceilings, Shape};
use super::referee::Referee;
use super::sparse::SparseEngine;
use super::{
    BlockRect, Count, DensityMap, EditError, Engine, EngineInfo, EngineKind, Layer, Setup, Storage,
    View,
};
use crate::life::{
    BandSink, BandSource, Budget, Cell, Cells, Error, Ink, Pattern, Progress, Rect, Result, Rule,
    Soup, TILE_BYTES, TileMap, Topology,
};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct Board {
    engine: Box<dyn Engine>,
    referee: Option<Referee>,
    setup: Setup,
    rule: Rule,
    topology: Topology,
    generation: u64,
    /// Kept until the cells change.
    count: Option<Count>,
}

impl Board {
    /// The pattern must lie on its own topology, as `Pattern::with_topology` leaves it.
    pub fn new(pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<Self> {
        let mut board = Self::empty(
            pattern.rule,
            pattern.topology,
            engine_by_pattern(&pattern.cells),
            setup,
            progress,
        )?;
        board.load(pattern, progress)?;
        Ok(board)
    }

    fn empty(
        rule: Rule,
        topology: Topology,
        by_pattern: EngineKind,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let engine = build_engine(rule, topology, by_pattern, setup, progress)?;
        let referee = (setup.engine == EngineKind::Auto && topology == Topology::Plane)
            .then(Referee::default);
        Ok(Self {
            engine,
            referee,
            setup: setup.clone(),
            rule,
            topology,
            generation: 0,
            count: None,
        })
    }

    fn load(&mut self, pattern: &Pattern, progress: &Progress) -> Result<()> {
        (self.generation, self.count) = (pattern.generation, None);
        if matches!(self.kind(), EngineKind::Sparse | EngineKind::Tiles)
            || (self.kind() == EngineKind::Hashlife && !matches!(pattern.cells, Cells::Tree(_)))
        {
            pattern.cells.check_flat_size(&self.setup.budget)?;
        }
        match &pattern.cells {
            Cells::Soup(soup) => Ok(self.fill(*soup, progress)?),
            cells => self
                .engine
                .load(cells, self.topology.area(), Ink::Live, progress),
        }
    }

    /// Starts again from another pattern. A GPU board of the same shape keeps its textures; any
    /// other is built beside this one, which survives a failure.
    pub fn restart(&mut self, pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<()> {
        let in_memory = !matches!(pattern.cells, Cells::Stored(_));
        match self.info().storage {
            Storage::Device
                if pattern.topology == self.topology
                    && in_memory
                    && self.check_device().is_ok() =>
            {
                self.set_rule(pattern.rule, progress)?;
                if !matches!(pattern.cells, Cells::Soup(soup) if soup.area.covers(self.topology.area()))
                {
                    self.clear(Rect::EVERYWHERE)?;
                }
                self.load(pattern, &Progress::default())
            }
            _ => Self::new(pattern, &self.staying(setup, pattern.topology), progress)
                .map(|board| *self = board),
        }
    }

    /// A bounded board that `auto` has put on tiles stays there, whatever its cells have become.
    fn staying(&self, setup: &Setup, topology: Topology) -> Setup {
        let stays = topology == self.topology
            && topology != Topology::Plane
            && self.kind() == EngineKind::Tiles;
        setup.with_engine(if stays && setup.engine == EngineKind::Auto {
            EngineKind::Tiles
        } else {
            setup.engine
        })
    }

    /// The same cells on another engine, board or rule. Those that are off the new board are left behind.
    pub fn moved(
        &mut self,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let by_pattern = if self.kind() == EngineKind::Hashlife {
            EngineKind::Hashlife
        } else {
            EngineKind::Tiles
        };
        let mut moved = Self::empty(rule, topology, by_pattern, setup, progress)?;
        moved.generation = self.generation;
        let Some(area) = self
            .count()?
            .bounds
            .and_then(|bounds| bounds.intersection(topology.area()))
        else {
            return Ok(moved);
        };
        if moved.kind() == EngineKind::Hashlife
            || (self.kind() == EngineKind::Hashlife && topology == Topology::Plane)
        {
            moved.load(
                &Pattern {
                    rule,
                    topology,
                    ..self.snapshot()?
                },
                progress,
            )?;
        } else {
            self.read(area, &mut |band| {
                progress.check()?;
                progress.report((band.top() - area.top) as f64, area.height() as f64);
                moved.engine.paint(&band, Ink::Live)
            })?;
        }
        Ok(moved)
    }

    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule != self.rule && !self.engine.try_set_rule(rule) {
            *self = self.moved(
                rule,
                self.topology,
                &self.staying(&self.setup, self.topology),
                progress,
            )?;
        }
        self.rule = rule;
        Ok(())
    }

    pub fn kind(&self) -> EngineKind {
        self.engine.info().kind
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn info(&self) -> EngineInfo {
        self.engine.info()
    }

    /// Fails if the board has gone with its device.
    pub fn check_device(&self) -> Result<()> {
        self.engine.check_device()
    }

    pub fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        self.engine.tune(progress)
    }

    pub fn ceilings(&mut self, progress: &Progress) -> Result<Option<Ceilings>> {
        self.engine.ceilings(progress)
    }

    /// Compiles and tunes for a run of this length, so that the run itself is only stepping.
    pub fn prepare(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        self.engine.prepare(generations, progress)
    }

    /// Works for a few milliseconds toward a generation. After an error the board is still whole.
    pub fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        progress.check()?;
        let Some(most) = target.checked_sub(self.generation).filter(|&most| most > 0) else {
            return Ok(());
        };
        let done = match &mut self.referee {
            Some(referee) => {
                referee.advance(&mut self.engine, self.rule, &self.setup, most, progress)?
            }
            None => self.engine.advance(most, progress)?,
        };
        self.generation += done;
        self.count.take_if(|_| done > 0);
        Ok(())
    }

    pub fn advance(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        let target = generation_after(self.generation, generations)?;
        while self.generation < target {
            self.advance_toward(target, progress)?;
        }
        self.finish()
    }

    /// Waits until the device has done all that it was given.
    pub fn finish(&mut self) -> Result<()> {
        self.engine.finish()
    }

    pub fn count(&mut self) -> Result<Count> {
        let count = self.count.map_or_else(|| self.engine.count(), Ok)?;
        Ok(*self.count.insert(count))
    }

    pub fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        area.intersection(self.topology.area())
            .map_or(Ok(()), |area| self.engine.read(area, sink))
    }

    /// The cells of a rectangle. On a torus it may cross the seam; they keep the rectangle's coordinates.
    pub fn cells_in(&mut self, area: Rect) -> Result<TileMap> {
        /// A rectangle of a tree can hold more than could ever be read.
        const MOST_BYTES: u64 = 512 << 20;
        let mut cells = TileMap::default();
        for (piece, back) in self.topology.pieces(area) {
            self.read(piece, &mut |band| {
                cells.add_band(&band, back);
                if cells.tile_count() as u64 * TILE_BYTES > MOST_BYTES {
                    Err(Error::too_large(
                        "those are too many cells to handle at once: they take over 512 MiB",
                    ))
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(cells)
    }

    /// As `cells_in`, but each cell has the coordinates of its place on the board.
    pub fn cells_around(&mut self, area: Rect) -> Result<TileMap> {
        let mut cells = TileMap::default();
        for (piece, _) in self.topology.pieces(area) {
            cells.paint(&self.cells_in(piece)?, Ink::Live);
        }
        Ok(cells)
    }

    pub fn is_alive(&mut self, cell: Cell) -> Result<bool> {
        Ok(!self.cells_in(Rect::of_cell(cell))?.is_empty())
    }

    /// Cells that are off the board are ignored.
    pub fn paint(&mut self, cells: &Arc<TileMap>, ink: Ink) -> Result<(), EditError> {
        self.count = None;
        self.engine
            .load(
                &Cells::Tiles(cells.clone()),
                self.topology.area(),
                ink,
                &Progress::default(),
            )
            .map_err(EditError::Spoilt)
    }

    pub fn clear(&mut self, area: Rect) -> Result<(), EditError> {
        self.count = None;
        area.intersection(self.topology.area())
            .map_or(Ok(()), |area| self.engine.clear(area))
            .map_err(EditError::Spoilt)
    }

    /// Replaces a rectangle with soup. After an error it may be half done.
    pub fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        let Some(area) = soup.area.intersection(self.topology.area()) else {
            return Ok(());
        };
        if self.kind() != EngineKind::Gpu {
            Cells::Soup(Soup { area, ..soup })
                .check_flat_size(&self.setup.budget)
                .map_err(EditError::Untouched)?;
        }
        self.count = None;
        self.engine.fill(Soup { area, ..soup }, progress)
    }

    /// A copy of the whole board in host memory, if that fits the budget.
    pub fn snapshot(&mut self) -> Result<Pattern> {
        self.snapshot_within(&self.setup.budget.clone())
    }

    pub fn snapshot_within(&mut self, budget: &Budget) -> Result<Pattern> {
        self.engine
            .snapshot(budget)
            .map(|cells| self.pattern_of(cells))
    }

    fn pattern_of(&self, cells: Cells) -> Pattern {
        Pattern {
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            ..Pattern::of(cells)
        }
    }

    /// Lends the board as a pattern whose cells are read from the engine as they are wanted.
    pub fn lend<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        if self.kind() == EngineKind::Hashlife {
            return borrower(self.snapshot()?);
        }
        let count = self.count()?;
        let stand_in = Box::new(SparseEngine::new(
            self.rule,
            self.topology,
            &self.setup.budget,
        ));
        let loan = Arc::new(Loan {
            engine: Mutex::new(std::mem::replace(&mut self.engine, stand_in)),
            count,
        });
        let outcome = borrower(self.pattern_of(Cells::Stored(loan.clone())));
        std::mem::swap(&mut self.engine, &mut loan.engine.lock());
        outcome
    }

    pub fn density(&mut self, window: BlockRect, with_changes: bool) -> Result<DensityMap> {
        let counts = self.engine.density(window, Layer::Cells)?;
        let changes = with_changes
            .then(|| self.engine.density(window, Layer::Changes))
            .transpose()?;
        Ok(DensityMap {
            window,
            counts,
            changes,
        })
    }

    /// What the renderer needs to draw a rectangle with blocks of side `2^level`.
    pub fn view(&mut self, area: Rect, level: u32, with_changes: bool) -> Result<View> {
        if !with_changes && let Some(view) = self.engine.direct_view(level)? {
            return Ok(view);
        }
        let Some(window) = BlockRect::over(self.topology, area, level) else {
            return Ok(View::Empty);
        };
        Ok(View::Blocks(Arc::new(self.density(window, with_changes)?)))
    }
}

pub fn generation_after(generation: u64, generations: u64) -> Result<u64> {
    generation.checked_add(generations).ok_or_else(|| {
        Error::too_large("that would pass the last generation that can be counted, 2^64 - 1")
    })
}

struct Loan {
    engine: Mutex<Box<dyn Engine>>,
    count: Count,
}

impl BandSource for Loan {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.count
            .bounds
            .and_then(|bounds| bounds.intersection(area))
            .map_or(Ok(()), |area| self.engine.lock().read(area, sink))
    }

    fn bounds(&self) -> Option<Rect> {
        self.count.bounds
    }

    fn tile_count(&self) -> u64 {
        self.count.most_tiles()
    }
}
