//! The kinds of board that a user can pick, and how a user's choice combines with a file's.

use super::topology::{Joining, Seam, Topology, Tube};
use crate::life::{Error, Result, Size};

/// A topology without its size. `description` says what each kind is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    Wrap,
    Dead,
    None,
    Shifted,
    Klein,
    Cross,
    Sphere,
    Tube,
    Strip,
}

impl Edges {
    pub const ALL: [Self; 9] = [
        Self::Wrap,
        Self::Dead,
        Self::None,
        Self::Shifted,
        Self::Klein,
        Self::Cross,
        Self::Sphere,
        Self::Tube,
        Self::Strip,
    ];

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
            Self::Tube | Self::Strip => {
                let wraps = self == Self::Tube;
                Topology::Tube(Tube::new(size, Seam::TopAndBottom, wraps))
            }
        }
    }

    /// The board of this kind and size that is most like `model`. If `model` is of this kind too,
    /// its seam and its shift are kept. A tube and a strip count as one kind.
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

    pub fn description(self) -> &'static str {
        match self {
            Self::Wrap => "A torus: each edge meets the opposite one",
            Self::Dead => "Everything outside the board stays dead",
            Self::None => "The unbounded plane",
            Self::Shifted => "A torus whose bottom edge meets the top one a cell further along",
            Self::Klein => "A Klein bottle: the left edge meets the right one upside down",
            Self::Cross => "A cross-surface: each edge meets the opposite one reversed",
            Self::Sphere => {
                "A sphere: the top edge meets the left one, and the bottom edge the right one"
            }
            Self::Tube => "Endless to the left and right; the top edge meets the bottom one",
            Self::Strip => "Endless to the left and right; dead above and below",
        }
    }
}

/// The edges and the size that the user has asked for. They override those of `named`, the board in
/// the rule's suffix or in the file.
///
/// A file that names no board is on the plane, so a `named` plane counts as no choice.
#[derive(Clone, Copy, Debug)]
pub struct BoardRequest {
    pub edges: Option<Edges>,
    pub size: Option<Size>,
}

impl BoardRequest {
    /// A torus if only a size is known, and the plane if nothing is.
    pub fn board_for_pattern(
        self,
        named: Topology,
        default_size: impl FnOnce(Edges) -> Result<Size>,
    ) -> Result<Topology> {
        let default_edges = match self.size {
            Some(_) => Edges::Wrap,
            None => Edges::None,
        };
        let edges = self.edges_or(named, default_edges);
        if edges == Edges::None {
            return Ok(Topology::Plane);
        }
        // A named tube or strip keeps its girth, and has no length that needs a default size.
        if let Topology::Tube(named_tube) = named
            && matches!(edges, Edges::Tube | Edges::Strip)
            && self.size.is_none()
        {
            let wraps = edges == Edges::Tube;
            return Ok(Topology::Tube(Tube {
                wraps,
                ..named_tube
            }));
        }
        let (topology, _) = self.with_edges(edges, named, default_size)?;
        Ok(topology)
    }

    /// The board, which is a torus by default, and the size of a soup on it.
    pub fn board_for_soup(
        self,
        named: Topology,
        default_size: impl FnOnce(Edges) -> Result<Size>,
    ) -> Result<(Topology, Size)> {
        self.with_edges(self.edges_or(named, Edges::Wrap), named, default_size)
    }

    fn edges_or(self, named: Topology, default: Edges) -> Edges {
        match (self.edges, named) {
            (Some(edges), _) => edges,
            (None, Topology::Plane) => default,
            (None, _) => Edges::of(named),
        }
    }

    fn with_edges(
        self,
        edges: Edges,
        named: Topology,
        default_size: impl FnOnce(Edges) -> Result<Size>,
    ) -> Result<(Topology, Size)> {
        let size = match self.size.or(named.size()) {
            Some(size) => size,
            None => named.size_or(default_size(edges)?),
        };
        edges.check_size(size)?;
        Ok((edges.like(named, size), size))
    }
}
