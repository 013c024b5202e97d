//! Bounded boards whose edges are joined, but not as a plain torus's are.

use crate::life::Size;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Two opposite edges of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seam {
    TopAndBottom,
    LeftAndRight,
}

impl Seam {
    /// The cells along each of its edges.
    pub fn length(self, size: Size) -> u32 {
        match self {
            Self::TopAndBottom => size.width(),
            Self::LeftAndRight => size.height(),
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::TopAndBottom => Self::LeftAndRight,
            Self::LeftAndRight => Self::TopAndBottom,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::TopAndBottom => "top and bottom",
            Self::LeftAndRight => "left and right",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joining {
    /// A torus. What leaves by the bottom or the right edge of this seam comes in `shift` cells further
    /// along the other. The shift is not 0, and is shorter than the edge.
    Shifted { seam: Seam, shift: i64 },
    /// One seam is joined with a twist, and the other as on a torus. The shift is 0, or 1 on an even edge.
    Klein { seam: Seam, shift: i64 },
    /// Both seams are joined with a twist.
    Cross,
    /// The top edge meets the left one, and the bottom edge meets the right one. The board is square.
    Sphere,
}

/// A shifted torus, a Klein bottle, a cross-surface or a sphere. Parse a
/// [`Topology`](crate::Topology) to make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Surface {
    size: Size,
    joining: Joining,
}

impl Surface {
    /// Shifts are reduced as Golly reduces them, and a sphere takes the longer side. None if what is
    /// left is a plain torus.
    pub(super) fn new(size: Size, joining: Joining) -> Option<Self> {
        let length = |seam: Seam| i64::from(seam.length(size));
        let joining = match joining {
            Joining::Shifted { seam, shift } => match shift % length(seam) {
                0 => return None,
                shift => Joining::Shifted { seam, shift },
            },
            Joining::Klein { seam, shift } => {
                let is_shifted = shift % length(seam) != 0 && length(seam) % 2 == 0;
                let shift = is_shifted.into();
                Joining::Klein { seam, shift }
            }
            Joining::Cross | Joining::Sphere => joining,
        };
        let size = match joining {
            Joining::Sphere => Size::square(size.width().max(size.height())),
            _ => size,
        };
        Some(Self { size, joining })
    }

    pub(crate) fn size(self) -> Size {
        self.size
    }

    pub(crate) fn joining(self) -> Joining {
        self.joining
    }
}

impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size;
        match self.joining {
            Joining::Shifted { shift, .. } => write!(f, "{size} torus shifted by {shift}"),
            Joining::Klein { .. } => write!(f, "{size} Klein bottle"),
            Joining::Cross => write!(f, "{size} cross-surface"),
            Joining::Sphere => write!(f, "{size} sphere"),
        }
    }
}
