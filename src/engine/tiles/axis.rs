//! How one direction of the world is cut into tiles.

use crate::life::{Cell, Rect, Seam, Topology};
use std::ops::Range;

/// The most cells across a tile. With a margin on each side, a row fills a word.
pub const SPAN: usize = 48;
/// The cells borrowed from each neighbour, and so the most generations of one visit.
pub const MARGIN: usize = 8;

/// A bounded direction, cut evenly, so that no tile is narrower than the margin unless it is the
/// only one. Its tiles are numbered from 0.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    first_cell: i64,
    cells: i64,
    tiles: i64,
}

impl Extent {
    fn new(first_cell: i64, cells: i64) -> Self {
        Self {
            first_cell,
            cells,
            tiles: (cells - 1) / SPAN as i64 + 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Axis {
    Endless,
    Wrapping(Extent),
    Walled(Extent),
}

impl Axis {
    /// The first cell of a tile.
    pub fn start(self, tile: i64) -> i64 {
        match self {
            Self::Endless => tile * SPAN as i64,
            Self::Wrapping(extent) | Self::Walled(extent) => {
                extent.first_cell + tile * extent.cells / extent.tiles
            }
        }
    }

    /// The cells across a tile.
    pub fn span(self, tile: i64) -> u8 {
        (self.start(tile + 1) - self.start(tile)) as u8
    }

    /// The last tile that starts at or before a cell.
    fn tile_of(self, cell: i64) -> i64 {
        match self {
            Self::Endless => cell.div_euclid(SPAN as i64),
            Self::Wrapping(extent) | Self::Walled(extent) => {
                ((cell - extent.first_cell + 1) * extent.tiles - 1) / extent.cells
            }
        }
    }

    /// The tile that lies `step` further on; none beyond a wall.
    pub fn beside(self, tile: i64, step: i64) -> Option<i64> {
        let next = tile + step;
        match self {
            Self::Endless => Some(next),
            Self::Wrapping(extent) => Some(next.rem_euclid(extent.tiles)),
            Self::Walled(extent) => (0..extent.tiles).contains(&next).then_some(next),
        }
    }

    /// The span of the tile before this one. At a wall any span will do, since the missing tile is
    /// empty.
    pub fn span_before(self, tile: i64) -> u8 {
        self.span(self.beside(tile, -1).unwrap_or(tile))
    }

    /// These tiles and one more at each end, short of a wall. Across a seam it is every tile.
    fn with_ring(self, tiles: Range<i64>) -> Range<i64> {
        let ringed = tiles.start - 1..tiles.end + 1;
        match self {
            Self::Wrapping(extent) if ringed.start < 0 || ringed.end > extent.tiles => {
                0..extent.tiles
            }
            Self::Endless | Self::Wrapping(_) => ringed,
            Self::Walled(extent) => ringed.start.max(0)..ringed.end.min(extent.tiles),
        }
    }

    /// A tile cannot borrow more cells than its neighbour has.
    fn most_generations(self) -> usize {
        match self {
            Self::Endless => MARGIN,
            Self::Wrapping(extent) | Self::Walled(extent) => MARGIN.min(extent.cells as usize),
        }
    }
}

/// Both directions. A tile's position is its number along each.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub across: Axis,
    pub down: Axis,
}

impl Axes {
    pub fn of(topology: Topology) -> Self {
        let area = topology.area();
        let axis = |seam, first_cell, cells| match topology {
            Topology::Plane => Axis::Endless,
            Topology::Tube(tube) if tube.seam != seam => Axis::Endless,
            Topology::Wrap(_) => Axis::Wrapping(Extent::new(first_cell, cells)),
            Topology::Tube(tube) if tube.wraps => Axis::Wrapping(Extent::new(first_cell, cells)),
            Topology::Dead(_) | Topology::Tube(_) | Topology::Surface(_) => {
                Axis::Walled(Extent::new(first_cell, cells))
            }
        };
        Self {
            across: axis(Seam::LeftAndRight, area.left, area.width()),
            down: axis(Seam::TopAndBottom, area.top, area.height()),
        }
    }

    /// The top-left cell of the tile at a position.
    pub fn corner_of(self, position: Cell) -> Cell {
        Cell::new(self.across.start(position.x), self.down.start(position.y))
    }

    /// The cells of the tile at a position.
    pub fn area_of(self, position: Cell) -> Rect {
        Rect::between(
            self.corner_of(position),
            self.corner_of(position.offset(1, 1)),
        )
    }

    /// The positions of the tiles under a rectangle of the board.
    pub fn positions_under(self, area: Rect) -> Rect {
        Rect {
            left: self.across.tile_of(area.left),
            top: self.down.tile_of(area.top),
            right: self.across.tile_of(area.right - 1) + 1,
            bottom: self.down.tile_of(area.bottom - 1) + 1,
        }
    }

    /// One of the 3×3 positions about a tile, which are numbered row by row; none beyond a wall.
    pub fn beside(self, position: Cell, direction: usize) -> Option<Cell> {
        let x = self.across.beside(position.x, direction as i64 % 3 - 1)?;
        let y = self.down.beside(position.y, direction as i64 / 3 - 1)?;
        Some(Cell::new(x, y))
    }

    /// These positions and those next to them. None if that would leave the coordinate range.
    pub fn with_ring(self, positions: Rect) -> Option<Rect> {
        let columns = self.across.with_ring(positions.left..positions.right);
        let rows = self.down.with_ring(positions.top..positions.bottom);
        let first = Cell::new(columns.start, rows.start);
        let end = Cell::new(columns.end, rows.end);
        let cells = Rect::between(self.corner_of(first), self.corner_of(end));
        Rect::EVERYWHERE
            .covers(cells)
            .then_some(Rect::between(first, end))
    }

    /// The most generations of one pass.
    pub fn most_generations(self) -> usize {
        self.across
            .most_generations()
            .min(self.down.most_generations())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_lies_in_the_tile_that_is_found_for_it() {
        for cells in 1..200 {
            for axis in [Axis::Endless, Axis::Walled(Extent::new(-7, cells))] {
                for cell in -7..cells - 7 {
                    let tile = axis.tile_of(cell);
                    let range = axis.start(tile)..axis.start(tile + 1);
                    assert!(range.contains(&cell), "{cell} on {axis:?}");
                }
            }
        }
    }

    #[test]
    fn one_cell_too_many_makes_two_even_tiles() {
        let axis = Axis::Wrapping(Extent::new(0, 49));
        assert_eq!([axis.span(0), axis.span(1)], [24, 25]);
    }

    #[test]
    fn the_first_tile_follows_the_last_unless_there_is_a_wall() {
        let three_tiles = Extent::new(0, 100);
        assert_eq!(Axis::Wrapping(three_tiles).beside(2, 1), Some(0));
        assert_eq!(Axis::Walled(three_tiles).beside(2, 1), None);
        assert_eq!(Axis::Endless.beside(0, -1), Some(-1));
    }

    #[test]
    fn a_narrow_board_shortens_the_pass() {
        assert_eq!(Axis::Wrapping(Extent::new(0, 3)).most_generations(), 3);
    }
}
