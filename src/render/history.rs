//! How lately each cell in view has changed, for colouring by age and for trails.
//!
//! The history is carried from one picture to the next, so it takes memory for the view alone and
//! is the same on every engine. A cell's *glow* is 1 when it is born or dies, and fades to 0. A
//! cell that has only just come into view is taken to be old. The envelope puts negative marks in
//! place of glows, and those last for one picture.

use crate::engine::{BlockRect, DensityMap};
use crate::life::{Cell, Rect, Topology};
use serde::{Deserialize, Serialize};

/// A dead cell that is going to be alive. shaders/board.wgsl has the same three marks.
pub const IN_ENVELOPE: f32 = -1.0;
/// A dead cell that is alive in the envelope's last generation.
pub const IN_OUTCOME: f32 = -2.0;
/// A cell of something that is going to be destroyed.
pub const LOST: f32 = -3.0;

/// What is left of a glow after one generation.
const FADING: f32 = 0.87;
const FAINTEST: f32 = 0.02;
/// A glow fades by at most this many generations between two pictures, so that trails last long
/// enough to be seen.
const MOST_GENERATIONS_A_PICTURE: u64 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    topology: Topology,
    generation: u64,
    /// The cells that are tracked. On a torus the area may cross the seam.
    area: Rect,
    /// This and `glows` hold `area` row after row.
    is_alive: Vec<bool>,
    glows: Vec<f32>,
}

impl History {
    /// `map` must be of single cells. Going back in time forgets the `earlier` history.
    pub fn of(
        map: &DensityMap,
        topology: Topology,
        generation: u64,
        earlier: Option<&Self>,
    ) -> Self {
        debug_assert_eq!(map.region.level, 0);
        let anchor = BlockRect::anchor(topology);
        let mut history = Self {
            topology,
            generation,
            area: map.region.blocks.moved(anchor.x, anchor.y),
            is_alive: map.counts.iter().map(|&count| count > 0.0).collect(),
            glows: vec![0.0; map.counts.len()],
        };
        if let Some(earlier) = earlier.filter(|earlier| earlier.generation <= generation) {
            history.carry_on_from(earlier);
        }
        history
    }

    fn carry_on_from(&mut self, earlier: &Self) {
        let elapsed = self.generation - earlier.generation;
        let fading = FADING.powi(elapsed.min(MOST_GENERATIONS_A_PICTURE) as i32);
        let glow_from = |before: usize, is_alive: bool| {
            if is_alive == earlier.is_alive[before] {
                let faded = earlier.glows[before] * fading;
                return if faded < FAINTEST { 0.0 } else { faded };
            }
            let was_rubbed_out = elapsed == 0 && !is_alive;
            if was_rubbed_out { 0.0 } else { 1.0 }
        };

        let width = self.area.width() as usize;
        let columns = self.area.left..self.area.right;
        let earlier_columns: Vec<_> = columns.map(|x| earlier.column_of(x)).collect();
        let rows = self
            .glows
            .chunks_mut(width)
            .zip(self.is_alive.chunks(width));
        for (y, (glows, cells)) in (self.area.top..).zip(rows) {
            let Some(row_start) = earlier.start_of_row(y) else {
                continue;
            };
            for ((glow, &is_alive), column) in glows.iter_mut().zip(cells).zip(&earlier_columns) {
                if let Some(column) = column {
                    *glow = glow_from(row_start + column, is_alive);
                }
            }
        }
    }

    fn column_of(&self, x: i64) -> Option<usize> {
        let board_side = self.topology.area().width();
        self.place_along(
            x.saturating_sub(self.area.left),
            self.area.width(),
            board_side,
        )
    }

    fn start_of_row(&self, y: i64) -> Option<usize> {
        let board_side = self.topology.area().height();
        let row = self.place_along(
            y.saturating_sub(self.area.top),
            self.area.height(),
            board_side,
        )?;
        Some(row * self.area.width() as usize)
    }

    fn place_along(&self, offset: i64, length: i64, board_side: i64) -> Option<usize> {
        let place = match self.topology {
            Topology::Wrap(_) => offset.rem_euclid(board_side),
            Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
                offset
            }
        };
        (0..length).contains(&place).then_some(place as usize)
    }

    /// Where a cell comes in `glows`.
    pub fn index_of(&self, cell: Cell) -> Option<usize> {
        Some(self.start_of_row(cell.y)? + self.column_of(cell.x)?)
    }

    pub fn covers(&self, area: Rect) -> bool {
        let corners = [area.corner(), Cell::new(area.right - 1, area.bottom - 1)];
        corners.iter().all(|&cell| self.index_of(cell).is_some())
    }

    pub fn glow_at(&self, cell: Cell) -> f32 {
        self.index_of(cell).map_or(0.0, |index| self.glows[index])
    }

    /// In the order of the map that it was made of.
    pub fn glows(&self) -> &[f32] {
        &self.glows
    }

    pub fn mark(&mut self, index: usize, mark: f32) {
        self.glows[index] = mark;
    }

    /// The same history, of cells that have been moved.
    pub fn moved(&self, by: Cell) -> Self {
        Self {
            area: self.area.moved(by.x, by.y),
            ..self.clone()
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    /// A row of cells from `left` on, on a torus whose cells run from -5 to 4.
    fn row(left: i64, cells: &str, generation: u64, earlier: Option<&History>) -> History {
        let blocks = Rect::at(Cell::new(left + 5, 5), cells.len() as i64, 1);
        let map = DensityMap {
            region: BlockRect { level: 0, blocks },
            counts: cells.chars().map(|cell| f32::from(cell == 'O')).collect(),
            changes: None,
            live: None,
            states: None,
        };
        History::of(&map, Topology::Wrap(Size::square(10)), generation, earlier)
    }

    #[test]
    fn births_and_deaths_glow_and_then_fade() {
        let first = row(0, "OO..", 0, None);
        let second = row(0, "O.O.", 1, Some(&first));
        assert_eq!(second.glows(), [0.0, 1.0, 1.0, 0.0]);
        let third = row(0, "O.O.", 2, Some(&second));
        assert_eq!(third.glows(), [0.0, FADING, FADING, 0.0]);
    }

    #[test]
    fn a_glow_stays_with_its_cell_as_the_view_crosses_the_seam() {
        let glowing = row(3, "..O.", 1, Some(&row(3, "....", 0, None)));
        assert_eq!(
            row(-5, "O..O", 1, Some(&glowing)).glows(),
            [1.0, 0.0, 0.0, 0.0]
        );
    }

    #[test]
    fn neither_going_back_nor_rubbing_out_leaves_a_trail() {
        let first = row(0, "OO", 5, None);
        assert_eq!(row(0, "O.", 4, Some(&first)).glows(), [0.0; 2]);
        assert_eq!(row(0, "O.", 5, Some(&first)).glows(), [0.0; 2]);
    }
}
