//! Boards that are endless in one direction.

use super::surface::Seam;
use crate::life::{Cell, Rect, Size};
use serde::{Deserialize, Serialize};
use std::fmt;

/// An endless band, whose two edges are joined or are dead. Parse a [`Topology`](crate::Topology) to
/// make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Tube {
    /// The edges that it has.
    pub(crate) seam: Seam,
    /// The cells from one of them to the other.
    pub(crate) girth: u32,
    /// If not, all beyond its edges is dead.
    pub(crate) wraps: bool,
}

impl Tube {
    /// What is left of a board of this size when its other two edges are taken away.
    pub(crate) fn new(size: Size, seam: Seam, wraps: bool) -> Self {
        let girth = seam.other().length(size);
        Self { seam, girth, wraps }
    }

    /// The part of it that lies beside a rectangle, from edge to edge.
    #[inline]
    pub(crate) fn beside(self, rect: Rect) -> Rect {
        let square = Size::square(self.girth).centred();
        match self.seam {
            Seam::TopAndBottom => Rect {
                top: square.top,
                bottom: square.bottom,
                ..rect
            },
            Seam::LeftAndRight => Rect {
                left: square.left,
                right: square.right,
                ..rect
            },
        }
    }

    /// Whether a shift is in its endless direction alone.
    pub(crate) fn is_along(self, shift: Cell) -> bool {
        match self.seam {
            Seam::TopAndBottom => shift.y == 0,
            Seam::LeftAndRight => shift.x == 0,
        }
    }

    /// The size that goes from edge to edge, and is as long as another.
    pub(crate) fn filled_by(self, size: Size) -> Size {
        let area = self.beside(size.centred());
        Size::new(area.width() as u64, area.height() as u64).expect("each side is that of a size")
    }
}

impl fmt::Display for Tube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.wraps { "tube" } else { "strip" };
        match self.seam {
            Seam::TopAndBottom => write!(f, "∞×{} {kind}", self.girth),
            Seam::LeftAndRight => write!(f, "{}×∞ {kind}", self.girth),
        }
    }
}
