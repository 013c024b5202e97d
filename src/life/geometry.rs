//! Cells, sizes, rectangles and orientations. x grows rightward and y downward.

use super::{Error, Result, parse_count};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Every cell has `-LIMIT < x, y < LIMIT`, which leaves room to add and subtract coordinates.
pub const COORDINATE_LIMIT: i64 = 1 << 62;
/// In a rule of range 1, cells at most this far apart share a neighbour, and so may act on each
/// other.
pub const REACH: i64 = 2;

/// The position of a cell: x grows rightward and y downward.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Cell {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// Saturates, so that a position far outside the coordinate range stays outside it.
    pub(crate) const fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }
}

/// The width and height of a bounded board. Neither can be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(u64, u64)", into = "(u64, u64)")]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// Golly's limit, so that it reads every board we write.
    pub(crate) const LARGEST_SIDE: u64 = 2_000_000_000;

    /// A size whose sides are each from 1 to 2,000,000,000.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        let sides = 1..=Self::LARGEST_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Error::invalid(format!(
                "a board cannot be {width}×{height}: each side is from 1 to 2,000,000,000"
            )));
        }
        Ok(Self {
            width: width as u32,
            height: height as u32,
        })
    }

    /// A square whose side is the nearest that a board can have.
    pub(crate) fn square(side: u32) -> Self {
        let side = side.clamp(1, Self::LARGEST_SIDE as u32);
        Self {
            width: side,
            height: side,
        }
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    pub(crate) fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The rectangle of this size about the origin, as Golly places a board.
    pub(crate) fn centred(self) -> Rect {
        let width = i64::from(self.width);
        let height = i64::from(self.height);
        Rect::at(Cell::new(-(width / 2), -(height / 2)), width, height)
    }
}

impl TryFrom<(u64, u64)> for Size {
    type Error = Error;
    fn try_from((width, height): (u64, u64)) -> Result<Self> {
        Self::new(width, height)
    }
}

impl From<Size> for (u64, u64) {
    fn from(size: Size) -> Self {
        (size.width.into(), size.height.into())
    }
}

impl FromStr for Size {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (parse_count(width), parse_count(height)) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(Error::invalid(format!(
                "'{text}' is not a size; write it as 4096 or 1000x777"
            ))),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// The cells with `left <= x < right` and `top <= y < bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The first column.
    pub left: i64,
    /// The first row.
    pub top: i64,
    /// One past the last column.
    pub right: i64,
    /// One past the last row.
    pub bottom: i64,
}

impl Rect {
    /// The whole coordinate range: less than 2^62 from the origin each way.
    pub const EVERYWHERE: Self = Self {
        left: 1 - COORDINATE_LIMIT,
        top: 1 - COORDINATE_LIMIT,
        right: COORDINATE_LIMIT,
        bottom: COORDINATE_LIMIT,
    };

    /// Stands in for the bounds of an empty pattern.
    pub(crate) const ORIGIN: Self = Self::at(Cell::new(0, 0), 1, 1);

    /// The rectangle with this top-left cell and size.
    pub const fn at(corner: Cell, width: i64, height: i64) -> Self {
        Self::between(corner, corner.offset(width, height))
    }

    /// The rectangle from its top-left cell to the cell just past its bottom-right one.
    pub(crate) const fn between(corner: Cell, end: Cell) -> Self {
        Self {
            left: corner.x,
            top: corner.y,
            right: end.x,
            bottom: end.y,
        }
    }

    /// The number of columns.
    pub fn width(self) -> i64 {
        self.right.saturating_sub(self.left)
    }

    /// The number of rows.
    pub fn height(self) -> i64 {
        self.bottom.saturating_sub(self.top)
    }

    /// Whether the cell is inside.
    pub fn contains(self, cell: Cell) -> bool {
        (self.left..self.right).contains(&cell.x) && (self.top..self.bottom).contains(&cell.y)
    }

    pub(crate) fn of_cell(cell: Cell) -> Self {
        Self::at(cell, 1, 1)
    }

    pub(crate) fn corner(self) -> Cell {
        Cell::new(self.left, self.top)
    }

    pub(crate) fn centre(self) -> Cell {
        self.corner().offset(self.width() / 2, self.height() / 2)
    }

    pub(crate) fn area(self) -> u128 {
        self.width().max(0) as u128 * self.height().max(0) as u128
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The smallest rectangle around all of them.
    pub(crate) fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    /// The smallest rectangle around two bounds, either of which may be missing.
    pub(crate) fn around_both(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(second)) => Some(first.union(second)),
            (only, None) | (None, only) => only,
        }
    }

    pub(crate) fn around_cells<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Option<Self> {
        Self::around(cells.into_iter().copied().map(Self::of_cell))
    }

    /// The cells that both hold; none if there are no such cells.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        Self::at(self.corner().offset(dx, dy), self.width(), self.height())
    }

    /// The rectangle with a margin added all round. A negative margin shrinks it.
    pub(crate) fn grown(self, margin: i64) -> Self {
        let corner = self.corner().offset(-margin, -margin);
        let end = Cell::new(self.right, self.bottom).offset(margin, margin);
        Self::between(corner, end)
    }

    /// The blocks of side `2^level` that this rectangle touches.
    pub(crate) fn in_blocks(self, level: u32) -> Self {
        Self {
            left: self.left >> level,
            top: self.top >> level,
            right: ((self.right - 1) >> level) + 1,
            bottom: ((self.bottom - 1) >> level) + 1,
        }
    }

    /// Every position inside, row by row.
    pub(crate) fn positions(self) -> impl Iterator<Item = Cell> {
        (self.top..self.bottom)
            .flat_map(move |y| (self.left..self.right).map(move |x| Cell::new(x, y)))
    }
}

/// One of the eight ways to turn and mirror a square. It acts about the origin: first the
/// transposition, and then the mirrors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Orientation {
    /// x and y change places.
    pub transposes: bool,
    pub negates_x: bool,
    pub negates_y: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self {
        transposes: false,
        negates_x: false,
        negates_y: false,
    };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 4 != 0,
            negates_x: bits & 2 != 0,
            negates_y: bits & 1 != 0,
        })
    }

    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        let Cell { mut x, mut y } = cell;
        if self.transposes {
            std::mem::swap(&mut x, &mut y);
        }
        if self.negates_x {
            x = -x;
        }
        if self.negates_y {
            y = -y;
        }
        Cell::new(x, y)
    }

    /// The composition of two orientations: this one first, and then `other`.
    pub fn then(self, other: Self) -> Self {
        let image = other.apply(self.apply(Cell::new(1, 1)));
        Self {
            transposes: self.transposes != other.transposes,
            negates_x: image.x < 0,
            negates_y: image.y < 0,
        }
    }

    pub fn inverse(self) -> Self {
        if !self.transposes {
            return self;
        }
        Self {
            transposes: true,
            negates_x: self.negates_y,
            negates_y: self.negates_x,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
        Rect::at(Cell::new(x, y), width, height)
    }

    #[test]
    fn a_board_is_centred_as_golly_centres_it() {
        assert_eq!(Size::new(5, 4).unwrap().centred(), rect(-2, -2, 5, 4));
    }

    #[test]
    fn rectangles_that_only_touch_have_no_intersection() {
        assert_eq!(rect(0, 0, 4, 4).intersection(rect(4, 0, 4, 4)), None);
        assert_eq!(
            rect(0, 0, 4, 4).intersection(rect(3, -1, 4, 3)),
            Some(rect(3, 0, 1, 2))
        );
    }

    #[test]
    fn blocks_are_counted_downward_from_zero_too() {
        assert_eq!(rect(-1, -65, 2, 65).in_blocks(6), rect(-1, -2, 2, 2));
    }

    #[test]
    fn growing_saturates_at_the_ends_of_the_integers() {
        assert_eq!(Rect::EVERYWHERE.grown(i64::MAX).right, i64::MAX);
    }

    #[test]
    fn each_orientation_is_different_and_is_undone_by_its_inverse() {
        let cell = Cell::new(1, 2);
        let mut images = Vec::new();
        for orientation in Orientation::all() {
            let image = orientation.apply(cell);
            assert_eq!(orientation.inverse().apply(image), cell);
            assert!(!images.contains(&image), "{orientation:?}");
            images.push(image);
        }
    }
}
