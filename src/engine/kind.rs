//! The engines by name, and what each can run.

use crate::life::{Cause, Edges, Error, Family, Result, Rule, Topology};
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

    pub(crate) fn supports(self, rule: Rule, topology: Topology) -> bool {
        self.runs_rule(rule) && self.runs(Edges::of(topology))
    }

    /// A node of a tree decides its middle only if nothing travels faster than a cell a generation.
    fn runs_rule(self, rule: Rule) -> bool {
        self != Self::Hashlife || !matches!(rule.family(), Family::Range(_))
    }

    /// The boards that each engine runs.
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

    pub(crate) fn check_support(self, rule: Rule, topology: Topology) -> Result<()> {
        rule.check_board(topology)?;
        if self.supports(rule, topology) {
            return Ok(());
        }
        let engine = self.name();
        if !self.runs_rule(rule) {
            return Err(Error::invalid(format!(
                "the {engine} engine does not run {}; tiles, gpu and sparse do",
                rule.family().name()
            )));
        }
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
