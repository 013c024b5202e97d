//! The library's front door: a board to load, step, read and save.

use crate::engine::{Board, Devices, EngineKind, Setup};
use crate::formats::library;
use crate::formats::{self, Input, ReadOptions};
use crate::life::{
    Budget, Cell, Error, Ink, Pattern, Progress, Rect, Result, Rule, TileMap, Topology,
};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

/// Reads a pattern on a budget of its own, of the default size.
fn read_pattern(input: &Input) -> Result<Pattern> {
    let budget = Setup::default().budget;
    formats::read_placed(input, &ReadOptions::within(&budget))
}

impl Pattern {
    /// Reads a file in any format that lifeboard knows, told by its content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        read_pattern(&Input::file(path.as_ref())?)
    }

    /// A built-in pattern, such as `"gosper-glider-gun"`.
    pub fn named(name: &str) -> Option<Self> {
        library::find(name).map(|entry| entry.pattern.clone())
    }
}

/// Reads RLE, or any other text format.
///
/// ```
/// let pattern: lifeboard::Pattern = "#N Blinker\nx = 3, y = 1, rule = B3/S23\n3o!".parse()?;
/// assert_eq!(pattern.name(), Some("Blinker"));
/// # Ok::<(), lifeboard::Error>(())
/// ```
impl FromStr for Pattern {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        read_pattern(&Input::bytes("the pattern", text))
    }
}

/// What a [`Simulation`] runs on. Simulations that are made with the same options share one device.
#[derive(Clone, Default)]
pub struct Options {
    setup: Setup,
}

impl Options {
    /// Names the engine. A named engine runs or fails; it never falls back.
    #[must_use]
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.setup.engine = engine;
        self
    }

    /// Picks a GPU by its index or part of its name.
    #[must_use]
    pub fn adapter(mut self, name: &str) -> Self {
        self.setup.devices = Devices::new(Some(name.to_owned()));
        self
    }

    /// The host memory that each simulation may take, in bytes; by default, half the machine's memory.
    #[must_use]
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.setup.budget = Budget::new(bytes);
        self
    }
}

/// A running board.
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
    board: Board,
}

impl Simulation {
    /// Starts from a pattern, with its rule, topology and generation.
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        // Simulations share their options' device, but each has a budget to itself.
        let setup = Setup {
            budget: Budget::new(options.setup.budget.limit()),
            ..options.setup.clone()
        };
        setup.devices.spare_boards();
        let board = Board::new(pattern, &setup, &Progress::default())?;
        Ok(Self { board })
    }

    /// Runs so many generations. After an error of the kind `TooLarge` the board is whole, at the
    /// generation that it reached.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.board.advance(generations, &Progress::default())
    }

    /// The generation that the board is at.
    pub fn generation(&self) -> u64 {
        self.board.generation()
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> Rule {
        self.board.rule()
    }

    /// Its size and edges.
    pub fn topology(&self) -> Topology {
        self.board.topology()
    }

    /// The engine that is running now; never `Auto`.
    pub fn engine(&self) -> EngineKind {
        self.board.kind()
    }

    /// The number of live cells. The count is kept until they change, which is why it takes `&mut`.
    pub fn population(&mut self) -> Result<u128> {
        Ok(self.board.count()?.population)
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.board.count()?.bounds)
    }

    /// The live cells inside a rectangle, in no fixed order.
    pub fn cells(&mut self, area: Rect) -> Result<Vec<Cell>> {
        let Some(area) = area.intersection(self.topology().area()) else {
            return Ok(Vec::new());
        };
        let tiles = self.board.cells_in(area)?;
        Ok(tiles.cells().collect())
    }

    /// Makes cells alive or dead. If one is off the board, none is changed.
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
        Ok(self.board.paint(&Arc::new(stroke), ink)?)
    }

    /// Writes the board in the format that the name's ending gives: `.rle`, `.cells`, `.lif` or
    /// `.mc`, each also with `.gz`, or `.lifeboard`. An old file is replaced whole or not at all.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let budget = self.board.setup().budget.clone();
        self.board.with_pattern(|pattern| {
            formats::write_file(&pattern, path.as_ref(), &budget, &Progress::default())
        })
    }
}
