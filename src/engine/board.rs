//! A running board: an engine, with the rule, the topology and the generation.

use super::choice::{Content, Outlook, build, may_take_gpu, start_on_some_engine};
use super::gpu::Shape;
use super::loan::{Loan, SharedEngine};
use super::pilot::Pilot;
use super::selector::Request;
use super::{
    BlockRect, Ceilings, Count, DensityMap, EditError, Engine, EngineInfo, EngineKind, Layer,
    Layers, Setup, Storage, View,
};
use crate::life::{
    BandSink, Budget, Cause, Cell, Cells, Error, Ink, Pattern, Piece, Progress, Rect, Result, Rule,
    Soup, TileMap, Topology,
};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Instant;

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
    pilot: Pilot,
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
        Self::of_pattern(pattern, Outlook::of(&pattern.cells), setup, progress)
    }

    fn of_pattern(
        pattern: &Pattern,
        outlook: Outlook,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let &Pattern { rule, topology, .. } = pattern;
        start_on_some_engine(rule, topology, outlook, setup, |kind| {
            let mut board = Self::empty(kind, rule, topology, setup, progress)?;
            board.load(pattern, progress)?;
            Ok(board)
        })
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
            pilot: Pilot::new(rule, topology, setup),
            setup: setup.clone(),
            rule,
            topology,
            generation: 0,
            count: None,
        })
    }

    /// Forgets all that was known of the cells, before they are changed.
    fn begin_edit(&mut self) {
        self.count = None;
        self.pilot.forget_cycle();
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
        if self.can_reload_in_place(pattern) {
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

    /// Does work that needs memory and leaves this board as it is. If the budget refuses it, and the
    /// engine has caches to free, it is tried once more.
    fn making_room<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if is_over_budget(&error) => {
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
        let outlook = Outlook {
            content: match self.storage {
                Storage::Tree => Content::Structured,
                Storage::Flat | Storage::Device => Content::Chaotic,
            },
            tiles: self.count()?.most_tiles(),
            incumbent: self.incumbent_for(topology),
        };
        start_on_some_engine(rule, topology, outlook, setup, |kind| {
            self.making_room(|board| {
                let empty = Self::empty(kind, rule, topology, setup, progress)?;
                board.copy_onto(empty, progress)
            })
        })
    }

    /// Moves a board that `auto` has on tiles to the GPU, which takes none of the budget. It says
    /// whether it could.
    fn move_to_gpu(&mut self, progress: &Progress) -> bool {
        if self.incumbent_for(self.topology) != Some(EngineKind::Tiles) {
            return false;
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
            Err(error) => log::debug!("the board stays on tiles: {error}"),
        }
        self.kind == EngineKind::Gpu
    }

    /// Makes an edit. If tiles have no room for it, `auto` makes it on the GPU.
    fn edit(
        &mut self,
        progress: &Progress,
        edit: impl Fn(&mut dyn Engine) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.begin_edit();
        let outcome = edit(self.engine.lock().as_mut());
        let lacks_room =
            matches!(&outcome, Err(EditError::Untouched(error)) if is_over_budget(error));
        if lacks_room && self.move_to_gpu(progress) {
            return edit(self.engine.lock().as_mut());
        }
        outcome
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

    /// After a failure the board is as it was.
    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        if rule == self.rule {
            return Ok(());
        }
        let changed_in_place = self.engine.lock().try_set_rule(rule);
        if changed_in_place {
            self.rule = rule;
            self.pilot.forget_cycle();
        } else {
            let setup = self.setup.clone();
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
        if let Some(twin) = self.last_twin(target)
            && twin > self.generation
        {
            self.generation = twin;
            return Ok(());
        }
        match self.step(target - self.generation, progress) {
            Err(error) if is_over_budget(&error) && self.move_to_gpu(progress) => Ok(()),
            outcome => outcome,
        }
    }

    fn step(&mut self, left: u64, progress: &Progress) -> Result<()> {
        let request = Request {
            rule: self.rule,
            topology: self.topology,
            setup: &self.setup,
            left,
            progress,
        };
        let before = self.generation;
        let mut engine = self.engine.lock();
        let outcome = self
            .pilot
            .advance(&mut engine, &mut self.generation, &request);
        if self.pilot.may_change_engine() {
            let info = engine.info();
            self.kind = info.kind;
            self.storage = info.storage;
        }
        if self.generation != before {
            self.count = None;
        }
        outcome
    }

    /// Whether the board is known to repeat, so that the far future costs no more than the near.
    pub fn is_in_cycle(&self) -> bool {
        self.pilot.cycle().is_some()
    }

    /// The last generation up to `target` that is known to have the cells that the board has now.
    pub fn last_twin(&self, target: u64) -> Option<u64> {
        self.pilot.cycle()?.last_twin(self.generation, target)
    }

    /// Goes to a generation that `last_twin` has given. No cell changes.
    pub fn go_to_twin(&mut self, twin: u64) {
        debug_assert_eq!(self.last_twin(twin), Some(twin));
        self.generation = twin;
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
        let start = Instant::now();
        self.engine.lock().finish()?;
        self.pilot.record_wait(start.elapsed());
        Ok(())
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
        let stroke = Cells::Tiles(cells.clone());
        let area = self.topology.area();
        let to_the_end = Progress::default();
        self.edit(&to_the_end, |engine| {
            let painted = engine.load(&stroke, area, ink, &to_the_end);
            painted.map_err(|error| engine.edit_error(error))
        })
    }

    pub fn clear(&mut self, area: Rect) -> Result<(), EditError> {
        let Some(area) = area.intersection(self.topology.area()) else {
            return Ok(());
        };
        self.begin_edit();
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
        let soup = Soup { area, ..soup };
        let is_on_tiles_by_choice = self.incumbent_for(self.topology) == Some(EngineKind::Tiles);
        if is_on_tiles_by_choice
            && Outlook::of(&Cells::Soup(soup)).is_huge()
            && may_take_gpu(&self.setup)
        {
            self.move_to_gpu(progress);
        }
        self.edit(progress, |engine| engine.fill(soup, progress))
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

fn is_over_budget(error: &Error) -> bool {
    matches!(error.cause(), Cause::OverBudget { .. })
}

pub fn generation_after(generation: u64, generations: u64) -> Result<u64> {
    generation.checked_add(generations).ok_or_else(|| {
        Error::too_large("that would pass the last generation that can be counted, 2^64 - 1")
    })
}
