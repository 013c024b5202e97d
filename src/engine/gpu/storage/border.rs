//! The kinds of edge that the shaders know.

use crate::life::{Joining, Seam, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    Wrap,
    Dead,
    /// A shifted torus or a Klein bottle. It is stored as a walled board is, and has a rim.
    Twisted(Twist),
}

/// The seam that is not that of a plain torus. shaders/twist.wgsl uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twist {
    pub seam: Seam,
    pub shift: i64,
    pub mirrors: bool,
}

impl Border {
    /// None for a board that the GPU does not run.
    pub fn of(topology: Topology) -> Option<Self> {
        let twisted = |seam, shift, mirrors| {
            Some(Self::Twisted(Twist {
                seam,
                shift,
                mirrors,
            }))
        };
        match topology {
            Topology::Wrap(_) => Some(Self::Wrap),
            Topology::Dead(_) => Some(Self::Dead),
            Topology::Surface(surface) => match surface.joining() {
                Joining::Shifted { seam, shift } => twisted(seam, shift, false),
                Joining::Klein { seam, shift } => twisted(seam, shift, true),
                Joining::Cross | Joining::Sphere => None,
            },
            Topology::Plane | Topology::Tube(_) => None,
        }
    }

    pub fn twist(self) -> Option<Twist> {
        match self {
            Self::Twisted(twist) => Some(twist),
            Self::Wrap | Self::Dead => None,
        }
    }
}
