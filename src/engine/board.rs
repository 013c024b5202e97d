//! A running board: an engine, with the rule, the topology and the generation.

use super::choice::{Content, build_engine};
use super::gpu::{Ceilings, Shape};
use super::loan::{Loan, SharedEngine};
use super::selector::EngineSelector;
use super::{
    BlockRect, Count, DensityMap, EditError, EngineInfo, EngineKind, Layer, Layers, Setup, Storage,
    View,
};
use crate::life::{
    BandSink, Budget, Cause, Cell, Cells, Error, Ink, Pattern, Piece, Progress, Rect, Result, Rule,
    Soup, TileMap, Topology,
};
use parking_lot::Mutex;
use std::sync::Arc;

/// The most that a copy of a rectangle may take, whatever the budget.
const MOST_COPIED_BYTES: u64 = 512 << 20;
/// The subject of a refusal.
const A_COPY: &str = "a copy of those cells";

pub struct Board {
    /// Shared only during `with_pattern`, so the lock is never waited for.
    engine: SharedEngine,
    /// These two are the engine's, kept here because `info` allocates.
    kind: EngineKind,
    storage: Storage,
    /// Present if the engine may be changed as the board runs.
    selector: Option<EngineSelector>,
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
        let content = Content::of(&pattern.cells);
        let mut board = Self::empty(pattern.rule, pattern.topology, content, setup, progress)?;
        board.load(pattern, progress)?;
        Ok(board)
    }

    fn empty(
        rule: Rule,
        topology: Topology,
        content: Content,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let engine = build_engine(rule, topology, content, setup, progress)?;
        let EngineInfo { kind, storage, .. } = engine.info();
        let has_rival =
            setup.engine == EngineKind::Auto && EngineKind::Hashlife.supports(rule, topology);
        Ok(Self {
            engine: Arc::new(Mutex::new(engine)),
            kind,
            storage,
            selector: has_rival.then(EngineSelector::default),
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
        self.count = None;
        let cells = &pattern.cells;
        // What cannot fit is refused now, and not after the budget has been filled with it.
        match (self.storage, cells) {
            (Storage::Device, _) | (Storage::Tree, Cells::Tree(_) | Cells::Tiles(_)) => {}
            (Storage::Flat | Storage::Tree, _) => cells.check_flat_size(&self.setup.budget)?,
        }
        if let Cells::Soup(soup) = cells {
            return Ok(self.fill(*soup, progress)?);
        }
        let area = self.topology.area();
        self.engine.lock().load(cells, area, Ink::Live, progress)
    }

    /// Starts again from another pattern.
    ///
    /// A board on the CPU is built beside this one, so the budget must hold both, and after a
    /// failure this one is as it was. A GPU board of the same shape keeps its textures and is
    /// reloaded in place. That can be cancelled only before it begins, with the board as it was.
    /// After any other failure there the cells may be half loaded, and the board must be rebuilt.
    pub fn restart(&mut self, pattern: &Pattern, setup: &Setup, progress: &Progress) -> Result<()> {
        if self.can_reload_in_place(pattern) {
            progress.check()?;
            return self.reload_in_place(pattern);
        }
        let setup = self.setup_for_rebuilding(setup, pattern.topology);
        *self = self.making_room(|_| Self::new(pattern, &setup, progress))?;
        Ok(())
    }

    /// Does work that needs memory and leaves this board as it is. If the budget refuses it, and the
    /// engine has caches to free, it is tried once more.
    fn making_room<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if matches!(error.cause(), Cause::OverBudget { .. }) => {
                let made_room = self.engine.lock().free_caches();
                if made_room { work(self) } else { Err(error) }
            }
            outcome => outcome,
        }
    }

    fn can_reload_in_place(&self, pattern: &Pattern) -> bool {
        // Stored cells come from a file, which can fail half way.
        let is_in_memory = !matches!(pattern.cells, Cells::Stored(_));
        self.storage == Storage::Device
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

    /// A bounded board that `auto` has put on tiles stays there, whatever its cells have become.
    fn setup_for_rebuilding(&self, setup: &Setup, topology: Topology) -> Setup {
        let is_same_bounded_board = topology == self.topology && topology.size().is_some();
        let stays = is_same_bounded_board
            && setup.engine == EngineKind::Auto
            && self.kind == EngineKind::Tiles;
        setup.with_engine(if stays { self.kind } else { setup.engine })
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
        self.making_room(|board| board.copy_onto(rule, topology, setup, progress))
    }

    fn copy_onto(
        &mut self,
        rule: Rule,
        topology: Topology,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let content = match self.storage {
            Storage::Tree => Content::Structured,
            Storage::Flat | Storage::Device => Content::Chaotic,
        };
        let mut moved = Self::empty(rule, topology, content, setup, progress)?;
        moved.generation = self.generation;
        let bounds = self.count()?.bounds;
        let Some(area) = bounds.and_then(|bounds| bounds.intersection(topology.area())) else {
            return Ok(moved);
        };
        if moved.storage == Storage::Flat {
            let engine = self.engine.lock();
            engine.check_flat_size(area, &setup.budget, Cells::LAID_FLAT)?;
        }
        self.with_pattern(|pattern| {
            let mut engine = moved.engine.lock();
            engine.load(&pattern.cells, area, Ink::Live, progress)
        })?;
        Ok(moved)
    }

    /// After a failure the board is as it was.
    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule == self.rule {
            return Ok(());
        }
        let changed_in_place = self.engine.lock().try_set_rule(rule);
        if changed_in_place {
            self.rule = rule;
        } else {
            let setup = self.setup_for_rebuilding(&self.setup, self.topology);
            *self = self.moved(rule, self.topology, &setup, progress)?;
        }
        Ok(())
    }

    /// The engine that is running now; never `Auto`.
    pub fn kind(&self) -> EngineKind {
        self.kind
    }

    /// As the `storage` of `info`, but cheap.
    pub fn storage(&self) -> Storage {
        self.storage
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
        self.engine.lock().info()
    }

    /// Fails if the board has gone with its device.
    pub fn check_device(&self) -> Result<()> {
        self.engine.lock().check_device()
    }

    pub fn is_tuned(&self) -> bool {
        self.engine.lock().is_tuned()
    }

    pub fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        self.engine.lock().tune(progress)
    }

    pub fn ceilings(&mut self, progress: &Progress) -> Result<Option<Ceilings>> {
        self.engine.lock().ceilings(progress)
    }

    /// Compiles what is needed for a run of this length, so that the run itself is only stepping.
    pub fn prepare(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        self.engine.lock().prepare(generations, progress)
    }

    /// Works for a few milliseconds toward a generation. After an error the board is still whole.
    pub fn advance_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        progress.check()?;
        if target <= self.generation {
            return Ok(());
        }
        let most = target - self.generation;
        let mut engine = self.engine.lock();
        let done = match &mut self.selector {
            Some(selector) => {
                let done = selector.advance(&mut engine, self.rule, &self.setup, most, progress)?;
                let info = engine.info();
                self.kind = info.kind;
                self.storage = info.storage;
                done
            }
            None => engine.advance(most, progress)?,
        };
        debug_assert!(done <= most);
        if done > 0 {
            self.generation += done;
            self.count = None;
        }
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
        self.engine.lock().finish()
    }

    pub fn count(&mut self) -> Result<Count> {
        if let Some(known) = self.count {
            return Ok(known);
        }
        let count = self.engine.lock().count()?;
        self.count = Some(count);
        Ok(count)
    }

    pub fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match area.intersection(self.topology.area()) {
            Some(on_board) => self.engine.lock().read(on_board, sink),
            None => Ok(()),
        }
    }

    /// The cells of a rectangle, charged to the budget. On a torus it may cross the seam; they keep
    /// the rectangle's coordinates.
    pub fn cells_in(&mut self, area: Rect) -> Result<TileMap> {
        let pieces = self.topology.pieces(area);
        self.making_room(|board| board.copy_pieces(&pieces))
    }

    /// As `cells_in`, but each cell has the coordinates of its place on the board.
    pub fn cells_around(&mut self, area: Rect) -> Result<TileMap> {
        let mut pieces = self.topology.pieces(area);
        for piece in &mut pieces {
            piece.offset = Cell::default();
        }
        self.making_room(|board| board.copy_pieces(&pieces))
    }

    /// Copies rectangles of the board into one map, each moved by its own offset.
    fn copy_pieces(&mut self, pieces: &[Piece]) -> Result<TileMap> {
        let budget = self.setup.budget.part(MOST_COPIED_BYTES);
        let mut cells = TileMap::default();
        for &Piece { area, offset } in pieces {
            self.engine.lock().check_flat_size(area, &budget, A_COPY)?;
            self.read(area, &mut |band| {
                cells.charge_with_room(&budget, band.tiles.len(), A_COPY)?;
                cells.add_band(&band, offset);
                Ok(())
            })?;
        }
        // Moved tiles may have fallen on more tiles than there was room made for, or on fewer.
        cells.charge_with_room(&budget, 0, A_COPY)?;
        Ok(cells)
    }

    pub fn is_alive(&mut self, cell: Cell) -> Result<bool> {
        let Some(cell) = self.topology.locate(cell) else {
            return Ok(false);
        };
        let mut is_alive = false;
        self.read(Rect::of_cell(cell), &mut |_| {
            is_alive = true;
            Ok(())
        })?;
        Ok(is_alive)
    }

    /// Cells that are off the board are ignored.
    pub fn paint(&mut self, cells: &Arc<TileMap>, ink: Ink) -> Result<(), EditError> {
        self.count = None;
        let stroke = Cells::Tiles(cells.clone());
        let mut engine = self.engine.lock();
        let painted = engine.load(&stroke, self.topology.area(), ink, &Progress::default());
        painted.map_err(|error| engine.edit_error(error))
    }

    pub fn clear(&mut self, area: Rect) -> Result<(), EditError> {
        let Some(area) = area.intersection(self.topology.area()) else {
            return Ok(());
        };
        self.count = None;
        let mut engine = self.engine.lock();
        let cleared = engine.clear(area);
        cleared.map_err(|error| engine.edit_error(error))
    }

    /// Replaces a rectangle with soup.
    pub fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        let Some(area) = soup.area.intersection(self.topology.area()) else {
            return Ok(());
        };
        progress.check().map_err(EditError::Untouched)?;
        self.count = None;
        self.engine.lock().fill(Soup { area, ..soup }, progress)
    }

    /// A copy of the whole board in host memory, charged to the board's own budget.
    pub fn snapshot(&mut self) -> Result<Pattern> {
        let budget = self.setup.budget.clone();
        self.making_room(|board| board.snapshot_within(&budget))
    }

    /// A copy of the whole board, which is charged to this budget for as long as it lives.
    pub fn snapshot_within(&mut self, budget: &Budget) -> Result<Pattern> {
        let cells = self.engine.lock().snapshot(budget)?;
        Ok(self.pattern_of(cells))
    }

    fn pattern_of(&self, cells: Cells) -> Pattern {
        Pattern {
            rule: self.rule,
            topology: self.topology,
            generation: self.generation,
            ..Pattern::of(cells)
        }
    }

    /// Lends the board as a pattern that needs no room in the budget, since its cells can be read
    /// from the engine as they are wanted. The borrower must not keep it.
    pub fn with_pattern<T>(&mut self, borrower: impl FnOnce(Pattern) -> Result<T>) -> Result<T> {
        let in_own_form = self.engine.lock().cells_to_lend();
        let cells = match in_own_form {
            Some(cells) => cells,
            None => Cells::Stored(Arc::new(Loan {
                count: self.count()?,
                engine: self.engine.clone(),
            })),
        };
        let outcome = borrower(self.pattern_of(cells));
        debug_assert_eq!(Arc::strong_count(&self.engine), 1, "a loan was kept");
        outcome
    }

    pub fn density(&mut self, blocks: BlockRect, layers: Layers) -> Result<DensityMap> {
        let mut engine = self.engine.lock();
        let mut map = DensityMap {
            region: blocks,
            counts: engine.density(blocks, Layer::Cells)?,
            changes: None,
        };
        if layers == Layers::CellsAndChanges {
            map.changes = Some(engine.density(blocks, Layer::Changes)?);
        }
        Ok(map)
    }

    /// What the renderer needs to draw a rectangle with blocks of side `2^level`.
    pub fn view(&mut self, area: Rect, level: u32, layers: Layers) -> Result<View> {
        if layers == Layers::Cells {
            let direct = self.engine.lock().direct_view(level)?;
            if let Some(view) = direct {
                return Ok(view);
            }
        }
        let Some(blocks) = BlockRect::over(self.topology, area, level) else {
            return Ok(View::Empty);
        };
        Ok(View::Blocks(Arc::new(self.density(blocks, layers)?)))
    }
}

pub fn generation_after(generation: u64, generations: u64) -> Result<u64> {
    generation.checked_add(generations).ok_or_else(|| {
        Error::too_large("that would pass the last generation that can be counted, 2^64 - 1")
    })
}
