//! The kinds of board, as a user picks one.

use super::surface::{Joining, Seam};
use super::topology::Topology;
use super::tube::Tube;
use crate::life::{Error, Result, Size};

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
    /// A torus whose bottom edge meets the top one a cell further along
    Shifted,
    /// A Klein bottle: the left edge meets the right one upside down
    Klein,
    /// A cross-surface: each edge meets the opposite one reversed
    Cross,
    /// A sphere: the top edge meets the left one, and the bottom edge the right one
    Sphere,
    /// Endless to the left and right; the top edge meets the bottom one
    Tube,
    /// Endless to the left and right; dead above and below
    Strip,
}

impl Edges {
    pub fn of(topology: Topology) -> Self {
        match topology {
            Topology::Wrap(_) => Self::Wrap,
            Topology::Dead(_) => Self::Dead,
            Topology::Plane => Self::None,
            Topology::Surface(surface) => match surface.joining() {
                Joining::Shifted { .. } => Self::Shifted,
                Joining::Klein { .. } => Self::Klein,
                Joining::Cross => Self::Cross,
                Joining::Sphere => Self::Sphere,
            },
            Topology::Tube(tube) if tube.wraps => Self::Tube,
            Topology::Tube(_) => Self::Strip,
        }
    }

    /// The usual board of this kind. A sphere takes the longer side.
    pub fn with_size(self, size: Size) -> Topology {
        let shifted = Joining::Shifted {
            seam: Seam::TopAndBottom,
            shift: 1,
        };
        let klein = Joining::Klein {
            seam: Seam::LeftAndRight,
            shift: 0,
        };
        match self {
            Self::Wrap => Topology::Wrap(size),
            Self::Dead => Topology::Dead(size),
            Self::None => Topology::Plane,
            Self::Shifted => Topology::joined(size, shifted),
            Self::Klein => Topology::joined(size, klein),
            Self::Cross => Topology::joined(size, Joining::Cross),
            Self::Sphere => Topology::joined(size, Joining::Sphere),
            Self::Tube => Topology::Tube(Tube::new(size, Seam::TopAndBottom, true)),
            Self::Strip => Topology::Tube(Tube::new(size, Seam::TopAndBottom, false)),
        }
    }

    /// As `with_size`, but if `model` is of this kind, its seam and its shift are kept. A tube and a
    /// strip count as one kind.
    pub fn like(self, model: Topology, size: Size) -> Topology {
        if self == Self::of(model) {
            return model.resized(size);
        }
        match (self.with_size(size), model) {
            (Topology::Tube(tube), Topology::Tube(model)) => {
                Topology::Tube(Tube::new(size, model.seam, tube.wraps))
            }
            (usual, _) => usual,
        }
    }

    /// Refuses a size that this kind of board cannot have.
    pub fn check_size(self, size: Size) -> Result<()> {
        if self == Self::Sphere && size.width() != size.height() {
            return Err(Error::invalid(format!(
                "a sphere is made of a square board, and cannot be {size}"
            )));
        }
        Ok(())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrap => "wrap",
            Self::Dead => "dead",
            Self::None => "none",
            Self::Shifted => "shifted",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
            Self::Tube => "tube",
            Self::Strip => "strip",
        }
    }
}
