//! A running board: an engine, with the rule, the topology and the generation.

use super::choice::{build_engine, engine_by_pattern};
use super::gpu::GpuEngine;
use super::referee::Referee;
use super::sparse::SparseEngine;
use super::{Count, DensityMap, Engine, EngineKind, Layer, Setup, View, Window};
use crate::life::{
    BandSink, BandSource, Cell, Cells, Control, Error, Ink, Pattern, Rect, Result, Rule, Soup,
    TILE_BYTES, TileMap, Topology,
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
    pub fn new(pattern: &Pattern, setup: &Setup, control: &Control) -> Result<Self> {
        let mut board = Self::empty(
            pattern.rule,
            pattern.topology,
            engine_by_pattern(&pattern.cells),
            setup,
            control,
        )?;
        board.load(pattern, control)?;
        Ok(board)
    }

    fn empty(
        rule: Rule,
        topology: Topology,
        by_pattern: EngineKind,
        setup: &Setup,
        control: &Control,
    ) -> Result<Self> {
        let engine = build_engine(rule, topology, by_pattern, setup, control)?;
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

    fn load(&mut self, pattern: &Pattern, control: &Control) -> Result<()> {
        (self.generation, self.count) = (pattern.generation, None);
        if matches!(self.kind(), EngineKind::Sparse | EngineKind::Tiles)
            || (self.kind() == EngineKind::Hashlife && !matches!(pattern.cells, Cells::Tree(_)))
        {
            pattern.cells.check_flat_size(self.setup.budget)?;
        }
        match &pattern.cells {
            Cells::Soup(soup) => self.fill(*soup, control),
            cells => self
                .engine
                .load(cells, self.topology.area(), Ink::Live, control),
        }
    }

    /// Starts again from another pattern. A GPU board of the same shape keeps its textures; any
    /// other is built beside this one, which survives a failure.
    pub fn restart(&mut self, pattern: &Pattern, setup: &Setup, control: &Control) -> Result<()> {
        let in_memory = !matches!(pattern.cells, Cells::Stored(_));
        match self.engine.as_gpu() {
            Some(engine)
                if pattern.topology == self.topology && in_memory && !engine.gpu().is_lost() =>
            {
                self.set_rule(pattern.rule, control)?;
                if !matches!(pattern.cells, Cells::Soup(soup) if soup.area.covers(self.topology.area()))
                {
                    self.clear(Rect::EVERYWHERE)?;
                }
                self.load(pattern, &Control::default())
            }
            _ => Self::new(pattern, &self.staying(setup, pattern.topology), control)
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
        control: &Control,
    ) -> Result<Self> {
        let by_pattern = if self.kind() == EngineKind::Hashlife {
            EngineKind::Hashlife
        } else {
            EngineKind::Tiles
        };
        let mut moved = Self::empty(rule, topology, by_pattern, setup, control)?;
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
                control,
            )?;
        } else {
            self.read(area, &mut |band| {
                control.check()?;
                control.report((band.top() - area.top) as f64, area.height() as f64);
                moved.engine.paint(&band, Ink::Live)
            })?;
        }
        Ok(moved)
    }

    pub fn set_rule(&mut self, rule: Rule, control: &Control) -> Result<()> {
        match self.engine.as_gpu() {
            _ if rule == self.rule => {}
            Some(engine) => engine.set_rule(rule),
            None => {
                *self = self.moved(
                    rule,
                    self.topology,
                    &self.staying(&self.setup, self.topology),
                    control,
                )?
            }
        }
        self.rule = rule;
        Ok(())
    }

    pub fn kind(&self) -> EngineKind {
        self.engine.kind()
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

    pub fn gpu_engine(&mut self) -> Option<&mut GpuEngine> {
        self.engine.as_gpu()
    }

    /// Compiles and tunes for a run of this length, so that the run itself is only stepping.
    pub fn prepare(&mut self, generations: u64, control: &Control) -> Result<()> {
        self.engine.prepare(generations, control)
    }

    /// Works for a few milliseconds toward a generation. After an error the board is still whole.
    pub fn advance_toward(&mut self, target: u64, control: &Control) -> Result<()> {
        control.check()?;
        let Some(most) = target.checked_sub(self.generation).filter(|&most| most > 0) else {
            return Ok(());
        };
        let done = match &mut self.referee {
            Some(referee) => {
                referee.advance(&mut self.engine, self.rule, &self.setup, most, control)?
            }
            None => self.engine.advance(most, control)?,
        };
        self.generation += done;
        self.count.take_if(|_| done > 0);
        Ok(())
    }

    pub fn advance(&mut self, generations: u64, control: &Control) -> Result<()> {
        let target = generation_after(self.generation, generations)?;
        while self.generation < target {
            self.advance_toward(target, control)?;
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
    pub fn paint(&mut self, cells: &Arc<TileMap>, ink: Ink) -> Result<()> {
        self.count = None;
        self.engine.load(
            &Cells::Tiles(cells.clone()),
            self.topology.area(),
            ink,
            &Control::default(),
        )
    }

    pub fn clear(&mut self, area: Rect) -> Result<()> {
        self.count = None;
        area.intersection(self.topology.area())
            .map_or(Ok(()), |area| self.engine.clear(area))
    }

    /// Replaces a rectangle with soup. After an error it may be half done.
    pub fn fill(&mut self, soup: Soup, control: &Control) -> Result<()> {
        let Some(area) = soup.area.intersection(self.topology.area()) else {
            return Ok(());
        };
        if self.kind() != EngineKind::Gpu {
            Cells::Soup(Soup { area, ..soup }).check_flat_size(self.setup.budget)?;
        }
        self.count = None;
        self.engine.fill(Soup { area, ..soup }, control)
    }

    /// A copy of the whole board in host memory, if that fits the budget.
    pub fn snapshot(&mut self) -> Result<Pattern> {
        self.snapshot_within(self.setup.budget)
    }

    pub fn snapshot_within(&mut self, budget: u64) -> Result<Pattern> {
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
        let stand_in = Box::new(SparseEngine::new(self.rule, self.topology, 0));
        let loan = Arc::new(Loan {
            engine: Mutex::new(std::mem::replace(&mut self.engine, stand_in)),
            count,
        });
        let outcome = borrower(self.pattern_of(Cells::Stored(loan.clone())));
        std::mem::swap(&mut self.engine, &mut loan.engine.lock());
        outcome
    }

    pub fn density(&mut self, window: Window, with_changes: bool) -> Result<DensityMap> {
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
        let Some(window) = Window::over(self.topology, area, level) else {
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
