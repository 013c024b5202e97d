//! Cells together with everything a file says about them.

use super::{
    Cause, Cell, Cells, Density, Error, Rect, Result, Rule, Size, Soup, TileMap, Topology,
};
use serde::{Deserialize, Serialize};

/// What a file says in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The cells' coordinates are meant.
    Fixed,
    /// The cells lie in a box of this declared size at the origin, and go wherever the board puts them.
    Loose { width: i64, height: i64 },
}

/// Live cells with their rule, board and generation: what a file holds and a board starts from.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) placement: Placement,
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) generation: u64,
    pub(crate) notes: Notes,
}

impl Default for Pattern {
    fn default() -> Self {
        Self::of(Cells::default())
    }
}

impl Pattern {
    pub(crate) fn of(cells: Cells) -> Self {
        Self {
            cells,
            placement: Placement::Fixed,
            rule: Rule::LIFE,
            topology: Topology::Plane,
            generation: 0,
            notes: Notes::default(),
        }
    }

    /// These live cells, on the plane, under Life.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let checked = |cell| {
            if Rect::EVERYWHERE.contains(cell) {
                Ok(cell)
            } else {
                Err(Error::past_coordinate_range())
            }
        };
        Ok(Self::of(
            cells
                .into_iter()
                .map(checked)
                .collect::<Result<TileMap>>()?
                .into(),
        ))
    }

    /// A random fill of a torus, under Life. A seed gives the same cells in every release.
    pub fn soup(size: Size, density: Density, seed: u64) -> Self {
        Self {
            topology: Topology::Wrap(size),
            ..Self::of(Cells::Soup(Soup {
                seed,
                density,
                area: size.centred(),
            }))
        }
    }

    /// The same pattern under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same pattern on another board. One without a position of its own is centred on a
    /// bounded board. It is an error if the pattern does not fit.
    pub fn with_topology(mut self, topology: Topology) -> Result<Self> {
        self.topology = topology;
        let (Some(size), Some(mut bounds)) = (topology.size(), self.cells.bounds()) else {
            return Ok(self);
        };
        let board = size.centred();
        let small_enough = bounds.width() <= board.width() && bounds.height() <= board.height();
        if let (Placement::Loose { width, height }, Cells::Tiles(tiles), true) =
            (self.placement, &self.cells, small_enough)
        {
            let declared = Rect::at(Cell::default(), width, height);
            let trusted =
                declared.covers(bounds) && width <= board.width() && height <= board.height();
            let centre = if trusted { declared } else { bounds }.centre();
            bounds = bounds.moved(-centre.x, -centre.y);
            self.cells = tiles.moved(-centre.x, -centre.y).into();
            self.placement = Placement::Fixed;
        }
        if board.covers(bounds) {
            return Ok(self);
        }
        let (place, side) = match self.placement {
            Placement::Loose { .. } => (
                String::new(),
                bounds.width().max(bounds.height()).unsigned_abs(),
            ),
            Placement::Fixed => {
                let reach = [bounds.left, bounds.top, bounds.right, bounds.bottom]
                    .map(i64::unsigned_abs)
                    .into_iter()
                    .max();
                (
                    format!(" at ({}, {})", bounds.left, bounds.top),
                    reach.unwrap_or(0).saturating_mul(2),
                )
            }
        };
        let roomy_side = side
            .checked_next_power_of_two()
            .filter(|&side| side <= Size::LARGEST_SIDE);
        let pattern = format!("{}×{}{place}", bounds.width(), bounds.height());
        Err(Cause::OffTheBoard {
            pattern,
            board: size.to_string(),
            roomy_side,
        }
        .into())
    }

    /// The seed, if it is a soup.
    pub(crate) fn seed(&self) -> Option<u64> {
        if let Cells::Soup(soup) = self.cells {
            Some(soup.seed)
        } else {
            None
        }
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The board that it lies on.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The name that its file gave it.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }
}
