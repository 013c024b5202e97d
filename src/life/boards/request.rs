//! How the edges and the size that a user names combine with the board that a rule or a file names.

use super::edges::Edges;
use super::topology::Topology;
use crate::life::{Result, Size};

/// What is given here replaces that part of the `named` board. A file that names no board is on the
/// plane, so a named plane counts as no choice.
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
        // A tube has no size, but its girth is all that a tube or a strip needs.
        if let (Edges::Tube | Edges::Strip, Topology::Tube(tube), None) = (edges, named, self.size)
        {
            return Ok(edges.like(named, tube.filled_by(Size::square(1))));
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
