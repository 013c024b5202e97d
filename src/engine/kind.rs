//! The engines by name, and what each can run.

use crate::life::{Cause, Edges, Result, Topology};
use std::fmt;

/// The ways of stepping a board. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever suits the board and the pattern
    #[default]
    Auto,
    /// Bit-packed textures on the GPU; a torus, a Klein bottle or a dead border
    Gpu,
    /// A plain set of cells: slow, and the reference for the others
    Sparse,
    /// Bit tiles on all cores of the CPU
    Tiles,
    /// A quadtree that remembers futures; the unbounded plane only
    Hashlife,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 5] = [
        Self::Auto,
        Self::Gpu,
        Self::Sparse,
        Self::Tiles,
        Self::Hashlife,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Sparse => "sparse",
            Self::Tiles => "tiles",
            Self::Hashlife => "hashlife",
        }
    }

    /// A line of help, for the command line and the window.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Auto => "Whichever suits the board and the pattern",
            Self::Gpu => "Bit-packed textures on the GPU; a torus, a Klein bottle or a dead border",
            Self::Sparse => "A plain set of cells: slow, and the reference for the others",
            Self::Tiles => "Bit tiles on all cores of the CPU",
            Self::Hashlife => "A quadtree that remembers futures; the unbounded plane only",
        }
    }

    pub(crate) fn supports(self, topology: Topology) -> bool {
        self.runs(Edges::of(topology))
    }

    /// The one statement of what each engine runs. All of them run every rule.
    pub(crate) fn runs(self, edges: Edges) -> bool {
        match self {
            Self::Auto | Self::Sparse | Self::Tiles => true,
            Self::Hashlife => edges == Edges::None,
            Self::Gpu => match edges {
                Edges::Wrap | Edges::Dead | Edges::Shifted | Edges::Klein => true,
                Edges::None | Edges::Cross | Edges::Sphere | Edges::Tube | Edges::Strip => false,
            },
        }
    }

    pub(crate) fn check_support(self, topology: Topology) -> Result<()> {
        if self.supports(topology) {
            return Ok(());
        }
        let engine = self.name();
        let refusal = match (self, topology) {
            (Self::Hashlife, _) => Cause::NeedsPlane { engine },
            (_, Topology::Plane) => Cause::NeedsBoundedBoard { engine },
            _ => Cause::NeedsOtherEngine {
                engine,
                board: topology.to_string(),
            },
        };
        Err(refusal.into())
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
