//! The shape of the world: a torus, a walled board or the plane.

use super::{Cell, Rect, Size};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A board's size and what happens at its edges. A bounded board's top-left cell is
/// `(-(width / 2), -(height / 2))`, as in Golly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// A torus: each edge meets the opposite one.
    Wrap(Size),
    /// Everything outside the board is dead for ever.
    Dead(Size),
    /// The unbounded plane.
    Plane,
}

/// A topology without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Edges {
    /// A torus: each edge meets the opposite one
    Wrap,
    /// Everything outside the board stays dead
    Dead,
    /// The unbounded plane
    None,
}

impl Edges {
    pub fn with_size(self, size: Size) -> Topology {
        match self {
            Self::Wrap => Topology::Wrap(size),
            Self::Dead => Topology::Dead(size),
            Self::None => Topology::Plane,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrap => "wrap",
            Self::Dead => "dead",
            Self::None => "none",
        }
    }
}

impl Topology {
    pub(crate) fn size(self) -> Option<Size> {
        match self {
            Self::Wrap(size) | Self::Dead(size) => Some(size),
            Self::Plane => None,
        }
    }

    pub(crate) fn edges(self) -> Edges {
        match self {
            Self::Wrap(_) => Edges::Wrap,
            Self::Dead(_) => Edges::Dead,
            Self::Plane => Edges::None,
        }
    }

    pub(crate) fn wraps(self) -> bool {
        self.edges() == Edges::Wrap
    }

    /// Where cells can be.
    pub(crate) fn area(self) -> Rect {
        self.size().map_or(Rect::EVERYWHERE, Size::centred)
    }

    /// All that there is to see: the board, or on the plane the pattern's bounds.
    pub(crate) fn extent(self, bounds: Option<Rect>) -> Option<Rect> {
        self.size().map(Size::centred).or(bounds)
    }

    /// The cell of the board that a position stands for; none beyond a wall.
    pub(crate) fn locate(self, cell: Cell) -> Option<Cell> {
        let area = self.area();
        if area.contains(cell) {
            return Some(cell);
        }
        let wrap = |at: i64, start: i64, length: i64| {
            start + (at.rem_euclid(length) - start).rem_euclid(length)
        };
        self.wraps().then(|| {
            Cell::new(
                wrap(cell.x, area.left, area.width()),
                wrap(cell.y, area.top, area.height()),
            )
        })
    }

    /// The parts of the board that a rectangle covers, each with the offset that takes it back to
    /// its place in the rectangle. On a torus the rectangle is cut to one lap.
    pub(crate) fn pieces(self, rect: Rect) -> Vec<(Rect, Cell)> {
        let area = self.area();
        let Some(corner) = self.locate(rect.corner()).filter(|_| self.wraps()) else {
            return rect
                .intersection(area)
                .map(|piece| (piece, Cell::default()))
                .into_iter()
                .collect();
        };
        let lap = Rect::at(
            corner,
            rect.width().min(area.width()),
            rect.height().min(area.height()),
        );
        let piece = |next: Cell| {
            let (dx, dy) = (next.x * area.width(), next.y * area.height());
            let back = Cell::new(rect.left - corner.x + dx, rect.top - corner.y + dy);
            Some((lap.moved(-dx, -dy).intersection(area)?, back))
        };
        Rect::at(Cell::default(), 2, 2)
            .positions()
            .filter_map(piece)
            .collect()
    }

    /// What Golly writes after a rule.
    pub(crate) fn suffix(self) -> String {
        match self {
            Self::Wrap(size) => format!(":T{},{}", size.width(), size.height()),
            Self::Dead(size) => format!(":P{},{}", size.width(), size.height()),
            Self::Plane => String::new(),
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrap(size) => write!(f, "{size} torus"),
            Self::Dead(size) => write!(f, "{size} dead border"),
            Self::Plane => f.write_str("unbounded"),
        }
    }
}
