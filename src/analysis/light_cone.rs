//! Checks a board that is too big for the sparse engine. Nothing travels further than the rule's
//! range in a generation, so a margin of n ranges decides a window for n generations.

use super::difference::Difference;
use crate::engine::Board;
use crate::engine::sparse::{self, CellStates, LiveCells};
use crate::host::parallel::*;
use crate::life::{Cell, Error, Ink, Progress, Rect, Reservation, Result, Rule, TileMap, Topology};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const WINDOW_SIDE: i64 = 64;
/// What a cell takes in a hash table that may be only half full.
const CELL_BYTES: u64 = 2 * (size_of::<(Cell, u8)>() as u64 + 1);

struct Window {
    area: Rect,
    /// The cells of the area and its margin, in the board's coordinates.
    cells: CellStates,
}

impl Window {
    fn advance(&mut self, generations: u64, rule: Rule, topology: Topology) -> Result<()> {
        if rule.is_two_state() {
            let mut live: LiveCells = self.cells.keys().copied().collect();
            for _ in 0..generations {
                live = sparse::step(&live, rule, topology);
            }
            self.cells = live.into_iter().map(|cell| (cell, 1)).collect();
            return Ok(());
        }
        for _ in 0..generations {
            self.cells = sparse::step_states(&self.cells, rule, topology, &Progress::default())?;
        }
        Ok(())
    }

    /// Compares the area alone. The margin's cells go wrong from the outside in, as they are
    /// stepped without their neighbours.
    fn compare(&self, board: &mut Board, found: &mut Difference) -> Result<()> {
        let pieces = board.topology().pieces(self.area);
        let is_inside =
            |(cell, _): &(Cell, u8)| pieces.iter().any(|piece| piece.area.contains(*cell));
        let cells = self.cells.iter().map(|(cell, state)| (*cell, *state));
        let mut differing: TileMap = cells.filter(is_inside).collect();
        differing.paint(&board.cells_around(self.area)?, Ink::Flip);
        let compared = pieces.iter().map(|piece| piece.area.area()).sum();
        found.add(&differing, compared);
        Ok(())
    }
}

/// Windows cut from a board, to be checked some generations later.
pub struct Sampler {
    generation: u64,
    windows: Vec<Window>,
    memory: Reservation,
}

impl Sampler {
    /// Beyond this, the sparse engine would take seconds over one generation of one window.
    pub const LONGEST_RANGE: u32 = 16;

    /// The generations for which a window is followed before a fresh one is cut.
    pub fn longest_life(rule: Rule) -> u64 {
        const WIDEST_MARGIN: u32 = 32;
        (WIDEST_MARGIN / rule.range().pow(2)).max(1).into()
    }

    /// Cuts windows that are good for `generations`.
    pub fn cut(board: &mut Board, count: usize, generations: u64) -> Result<Self> {
        let range = board.rule().range();
        if range > Self::LONGEST_RANGE {
            return Err(Error::unsupported(format!(
                "windows cannot be checked under a rule whose range is over {}; compare with \
                 another engine",
                Self::LONGEST_RANGE
            )));
        }
        let placer = WindowPlacer::new(board)?;
        let budget = &board.setup().budget;
        let mut sampler = Self {
            generation: board.generation(),
            windows: Vec::new(),
            memory: budget.empty_reservation("the sample of windows"),
        };
        for index in 0..count {
            let area = Rect::at(placer.centre(index), 0, 0).grown(WINDOW_SIDE / 2);
            let tiles = board.cells_behind(area.grown(generations as i64 * i64::from(range)))?;
            let bytes = sampler.memory.bytes() + tiles.population() * CELL_BYTES;
            sampler.memory.resize(bytes)?;
            let cells = tiles.states().collect();
            sampler.windows.push(Window { area, cells });
        }
        Ok(sampler)
    }

    pub fn windows(&self) -> Vec<Rect> {
        self.windows.iter().map(|window| window.area).collect()
    }

    /// Brings the windows up to the board's generation on the sparse engine, and compares them.
    pub fn check(&mut self, board: &mut Board) -> Result<Difference> {
        let rule = board.rule();
        let topology = board.topology();
        let generations = board.generation() - self.generation;
        self.generation = board.generation();
        self.windows
            .par_iter_mut()
            .try_for_each(|window| window.advance(generations, rule, topology))?;
        let mut found = Difference::default();
        for window in &self.windows {
            window.compare(board, &mut found)?;
        }
        Ok(found)
    }
}

/// Chooses where windows go: differently at each generation, but the same in every run.
struct WindowPlacer {
    area: Rect,
    /// The top row of the board, or of each texture that holds a part of it.
    borders: Vec<i64>,
    generation: u64,
}

impl WindowPlacer {
    fn new(board: &mut Board) -> Result<Self> {
        let topology = board.topology();
        let area = match topology.size() {
            Some(size) => size.centred(),
            None => topology
                .extent(board.count()?.bounds)
                .unwrap_or(Rect::ORIGIN),
        };
        let borders = match board.device() {
            Some(device) => device.texture_borders,
            None => vec![area.top],
        };
        Ok(Self {
            area,
            borders,
            generation: board.generation(),
        })
    }

    /// Every other window goes where faults would hide: the first across the corner, and then two
    /// on a border for each one on the left edge. The rest go anywhere.
    fn centre(&self, index: usize) -> Cell {
        if index == 0 {
            return self.area.corner();
        }
        let random_below = |bound: i64, salt: u8| {
            let hasher = BuildHasherDefault::<DefaultHasher>::new();
            (hasher.hash_one((self.generation, index, salt)) % bound as u64) as i64
        };
        // Each draw has its own salt, so that the three are independent.
        let x = self.area.left + random_below(self.area.width(), 0);
        let y = self.area.top + random_below(self.area.height(), 1);
        let border = self.borders[random_below(self.borders.len() as i64, 2) as usize];
        match index % 6 {
            0 | 2 => Cell::new(x, border),
            4 => Cell::new(self.area.left, y),
            _ => Cell::new(x, y),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::{GLIDER, board_of, drawn};
    use crate::life::Budget;

    #[test]
    fn windows_go_to_the_corner_a_border_and_the_left_edge() {
        let placer = WindowPlacer {
            area: Rect::at(Cell::new(-500, -400), 1000, 800),
            borders: vec![123],
            generation: 7,
        };
        assert_eq!(placer.centre(0), Cell::new(-500, -400));
        assert_eq!(placer.centre(2).y, 123);
        assert_eq!(placer.centre(4).x, -500);
    }

    #[test]
    fn windows_are_reserved_for_as_long_as_they_live() {
        let budget = Budget::new(1 << 30);
        let mut board = board_of(&drawn(GLIDER, 0, 0), &budget);
        let sampler = Sampler::cut(&mut board, 3, 8).unwrap();
        let with_windows = budget.used();
        drop(sampler);
        assert_eq!(with_windows - budget.used(), 3 * 5 * CELL_BYTES);
    }
}
