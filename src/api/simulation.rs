//! A board to load, step, read and save.

use super::options::Options;
use crate::engine::{Board, EngineKind, generation_after};
use crate::formats::{self, Format};
use crate::life::{
    Bitmap, Budget, Cell, Error, Ink, Notes, Pattern, Progress, Rect, Result, Rule, StateArray,
    TileMap, Topology,
};
use crate::timeline::{Change, Timeline};
use std::path::Path;
use std::sync::Arc;

/// A running board.
///
/// If its GPU fails, the next call rebuilds the board, cell for cell: on the same adapter if that
/// comes back, and else on another, or with [`EngineKind::Auto`] on the CPU.
///
/// ```
/// use lifeboard::{Options, Pattern, Simulation};
///
/// let acorn = Pattern::named("acorn").expect("a built-in pattern");
/// let mut life = Simulation::new(&acorn, &Options::default())?;
/// life.advance(5206)?;
/// assert_eq!(life.population()?, 633);
/// # Ok::<(), lifeboard::Error>(())
/// ```
pub struct Simulation {
    timeline: Timeline,
    /// These four are the board's, except while that is being rebuilt.
    generation: u64,
    rule: Rule,
    topology: Topology,
    engine: EngineKind,
    progress: Progress,
    origin: Origin,
}

/// What a simulation keeps of the pattern that it began as, and hands on to those made from it.
#[derive(Clone)]
struct Origin {
    notes: Notes,
    partly_read_file: Option<Arc<Path>>,
}

impl Origin {
    fn of(pattern: &Pattern) -> Self {
        Self {
            notes: pattern.notes.clone(),
            partly_read_file: pattern.partly_read_file.clone(),
        }
    }

    fn added_to(&self, pattern: Pattern) -> Pattern {
        Pattern {
            notes: self.notes.clone(),
            partly_read_file: self.partly_read_file.clone(),
            ..pattern
        }
    }
}

impl Simulation {
    /// Starts from a pattern, with its rule, topology and generation.
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        let setup = options.fresh_setup();
        setup.devices.spare_boards();
        let progress = options.progress.clone();
        let timeline = Timeline::forward_only(pattern.clone(), &setup, &progress)?;
        Ok(Self {
            engine: timeline.engine(),
            timeline,
            generation: pattern.generation,
            rule: pattern.rule,
            topology: pattern.topology,
            progress,
            origin: Origin::of(pattern),
        })
    }

    /// Watches and stops its work from now on. One that has been cancelled stays so, and must be
    /// replaced before there can be more. [`Progress`] has an example.
    pub fn set_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// Runs a number of generations. After an error of the kind `TooLarge` or `Cancelled` the board
    /// is whole, at the generation that it reached.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let start = self.generation();
        let target = generation_after(start, generations)?;
        self.progress.report(0.0, 1.0);
        let mut report = |timeline: &mut Timeline| {
            let done = timeline.generation().saturating_sub(start);
            self.progress.report(done as f64, generations as f64);
            Ok(())
        };
        let outcome = self.timeline.seek_with(target, &self.progress, &mut report);
        // A rebuild that is stopped on its way goes on at the next call.
        self.generation = self.timeline.generation().max(start);
        self.note_recovery();
        outcome
    }

    /// The generation that the board is at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Goes on under another rule, from the cells and the generation that it has. States are
    /// converted as by [`Pattern::with_rule`].
    ///
    /// ```
    /// # use lifeboard::{Options, Pattern, Simulation};
    /// let blinker = Pattern::named("blinker").expect("a built-in pattern");
    /// let mut life = Simulation::new(&blinker, &Options::default())?;
    /// life.set_rule("tlife".parse()?)?;
    /// life.advance(2)?;
    /// assert_eq!(life.population()?, 0);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.timeline
            .setup()
            .engine
            .check_support(rule, self.topology)?;
        self.apply(Change::Rule(rule))?;
        if rule != self.rule {
            self.origin.notes.mark_as_altered();
        }
        self.rule = rule;
        Ok(())
    }

    /// Its size and edges.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The engine that is running now; never `Auto`.
    pub fn engine(&self) -> EngineKind {
        self.engine
    }

    /// The number of live cells: under History and Super the odd states, and under any other rule
    /// all but state 0. The count is kept until they change, which is why it takes `&mut`.
    pub fn population(&mut self) -> Result<u128> {
        Ok(self.with_board(|board, _| board.count())?.population)
    }

    /// The smallest rectangle around the cells of any state but 0, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.with_board(|board, _| board.count())?.bounds)
    }

    /// The live cells inside a rectangle, in no fixed order.
    pub fn cells(&mut self, area: Rect) -> Result<Vec<Cell>> {
        let Some(area) = area.intersection(self.topology().area()) else {
            return Ok(Vec::new());
        };
        let tiles = self.with_board(|board, _| board.cells_in(area))?;
        let counted = self.rule.counted_states();
        let is_live = |&(_, state): &(Cell, u8)| counted.is_none_or(|live| live.contains(state));
        Ok(tiles
            .states()
            .filter(is_live)
            .map(|(cell, _)| cell)
            .collect())
    }

    /// Gives cells state 1 or state 0. If one is off the board, none is changed.
    pub fn set(&mut self, cells: impl IntoIterator<Item = Cell>, alive: bool) -> Result<()> {
        let area = self.topology().area();
        let mut stroke = TileMap::default();
        for cell in cells {
            if !area.contains(cell) {
                let Cell { x, y } = cell;
                return Err(Error::invalid(format!("({x}, {y}) is off the board")));
            }
            stroke.insert(cell);
        }
        let ink = if alive { Ink::Live } else { Ink::Dead };
        self.paint(stroke, ink)
    }

    fn paint(&mut self, stroke: TileMap, ink: Ink) -> Result<()> {
        self.apply(Change::Paint(Arc::new(stroke), ink))?;
        self.origin.notes.mark_as_altered();
        Ok(())
    }

    /// The live cells of a rectangle. Any that are off the board are dead.
    ///
    /// ```
    /// # use lifeboard::{Cell, Rect, Options, Pattern, Simulation};
    /// let blinker = Pattern::named("blinker").expect("a built-in pattern");
    /// let mut life = Simulation::new(&blinker, &Options::default())?;
    /// life.advance(1)?;
    /// let upright = life.bitmap(Rect::at(Cell::new(0, -1), 3, 3))?;
    /// assert_eq!(upright.bytes(), [0b010, 0b010, 0b010]);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn bitmap(&mut self, area: Rect) -> Result<Bitmap> {
        self.with_board(|board, progress| {
            let mut bitmap = Bitmap::blank(area, &board.setup().budget)?;
            let to_live = board.rule().to_two_states();
            board.read(area, &mut |mut band| {
                if band.has_digits() {
                    band = band.converted(&to_live);
                }
                bitmap.add(&band);
                progress.check()
            })?;
            Ok(bitmap)
        })
    }

    /// Replaces the cells of a rectangle. If any of it is off the board, none is changed.
    ///
    /// ```
    /// # use lifeboard::{Bitmap, Cell, Rect, Options, Pattern, Simulation};
    /// let blinker = Pattern::named("blinker").expect("a built-in pattern");
    /// let mut life = Simulation::new(&blinker, &Options::default())?;
    /// life.set_bitmap(&Bitmap::new(Rect::at(Cell::new(1, 0), 2, 2), vec![0b01, 0b10])?)?;
    /// assert_eq!(life.population()?, 3);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn set_bitmap(&mut self, bitmap: &Bitmap) -> Result<()> {
        self.replace(bitmap.area(), "a bitmap", |budget| bitmap.to_tiles(budget))
    }

    /// The states of a rectangle's cells, row after row. Any that are off the board have state 0.
    ///
    /// ```
    /// # use lifeboard::{Cell, Rect, Options, Pattern, Simulation};
    /// let empty = Pattern::default().with_rule("WireWorld".parse()?);
    /// let mut life = Simulation::new(&empty, &Options::default())?;
    /// let wire = Rect::at(Cell::new(0, 0), 4, 1);
    /// life.set_states(wire, &[2, 1, 3, 3])?;
    /// life.advance(1)?;
    /// assert_eq!(life.states(wire)?, [3, 2, 1, 3]);
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn states(&mut self, area: Rect) -> Result<Vec<u8>> {
        self.with_board(|board, progress| {
            let mut array = StateArray::blank(area, &board.setup().budget)?;
            board.read(area, &mut |band| {
                array.add(&band);
                progress.check()
            })?;
            Ok(array.states)
        })
    }

    /// Replaces the cells of a rectangle. If any of it is off the board, or the rule lacks one of
    /// the states, none is changed. [`Simulation::states`] has an example.
    pub fn set_states(&mut self, area: Rect, states: &[u8]) -> Result<()> {
        let highest = states.iter().copied().max().unwrap_or(0);
        self.rule.check_state(highest.into())?;
        self.replace(area, "an array", |budget| {
            StateArray::tiles_of(area, states, budget)
        })
    }

    fn replace(
        &mut self,
        area: Rect,
        what: &str,
        new_cells: impl Fn(&Budget) -> Result<TileMap>,
    ) -> Result<()> {
        let topology = self.topology();
        if !topology.area().covers(area) {
            return Err(Error::invalid(format!(
                "{what} of {}×{} at ({}, {}) is not all on the {topology}",
                area.width(),
                area.height(),
                area.left,
                area.top
            )));
        }
        // Flipping what differs is one edit, where clearing and then painting could fail between
        // the two.
        let differing = self.with_board(|board, progress| {
            let budget = board.setup().budget.clone();
            let mut differing = new_cells(&budget)?;
            board.read(area, &mut |band| {
                differing.paint_band(&band, Ink::Flip);
                differing.charge_to(&budget)?;
                progress.check()
            })?;
            Ok(differing)
        })?;
        self.paint(differing, Ink::Flip)
    }

    /// A copy of the board as it is now, with its rule, topology and generation. It counts against
    /// the simulation's memory for as long as it is kept.
    ///
    /// ```
    /// # use lifeboard::{Options, Pattern, Simulation};
    /// let blinker = Pattern::named("blinker").expect("a built-in pattern");
    /// let mut life = Simulation::new(&blinker, &Options::default())?;
    /// life.advance(3)?;
    /// let snapshot = life.snapshot()?;
    /// assert_eq!((snapshot.generation(), snapshot.bounds()), (3, life.bounds()?));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn snapshot(&mut self) -> Result<Pattern> {
        let copy = self.with_board(|board, _| board.snapshot(&Progress::default()))?;
        Ok(self.origin.added_to(copy))
    }

    /// Writes the board in the format that the name's ending gives: `.rle`, `.cells`, `.lif`, `.mc`
    /// or `.mcl`, each also with `.gz`, or `.lifeboard`. An old file is replaced whole or not at
    /// all. `.cells` and `.lif` refuse states above 1; see [`Pattern::without_states`].
    ///
    /// The pattern's notes go with it; after an edit, its name and author as a comment. The file
    /// that the pattern came from is not replaced if it has more in it than was read.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.write_file(path.as_ref())?;
        Ok(())
    }

    /// Gives a warning if other programs will not get all of the board from that format.
    pub(crate) fn write_file(&mut self, path: &Path) -> Result<Option<String>> {
        let progress = &self.progress;
        self.timeline.seek(self.generation, progress)?;
        let budget = self.timeline.setup().budget.clone();
        let outcome = self.timeline.write_whole(path, progress, |timeline| {
            timeline.board().with_pattern(|lent| {
                let pattern = self.origin.added_to(lent);
                formats::write_file(&pattern, path, &budget, progress)?;
                Ok(Format::of(path)?.warning(&pattern))
            })
        });
        self.note_recovery();
        outcome
    }

    fn apply(&mut self, change: Change) -> Result<()> {
        self.with_timeline(|timeline, progress| timeline.apply(change.clone(), progress))
    }

    /// Does work on the board, and again if the board has to be rebuilt.
    pub(super) fn with_board<T>(
        &mut self,
        mut work: impl FnMut(&mut Board, &Progress) -> Result<T>,
    ) -> Result<T> {
        self.with_timeline(|timeline, progress| work(timeline.board(), progress))
    }

    fn with_timeline<T>(
        &mut self,
        mut work: impl FnMut(&mut Timeline, &Progress) -> Result<T>,
    ) -> Result<T> {
        let progress = &self.progress;
        self.timeline.seek(self.generation, progress)?;
        let outcome = self
            .timeline
            .with_recovery(progress, |timeline| work(timeline, progress));
        self.note_recovery();
        outcome
    }

    /// Logs the failures that have been got round, and notes which engine that has left.
    fn note_recovery(&mut self) {
        for fault in self.timeline.take_device_faults() {
            log::warn!("{fault}");
        }
        if !self.timeline.needs_rebuild() {
            self.engine = self.timeline.engine();
        }
    }
}
