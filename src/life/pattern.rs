//! Cells together with everything a file says about them.

use super::{
    Cause, Cell, Cells, Density, Error, Rect, Result, Rule, Size, Soup, TileMap, Topology,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// What a file says in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Notes {
    /// An altered pattern is no longer what its name says, nor its discoverer's work, so those two
    /// become a comment.
    pub fn mark_as_altered(&mut self) {
        let source = match (self.name.take(), self.author.take()) {
            (Some(name), Some(author)) => format!("{name}, by {author}"),
            (Some(name), None) => name,
            (None, Some(author)) => format!("a pattern by {author}"),
            (None, None) => return,
        };
        self.comments.insert(0, format!("Edited from {source}."));
    }
}

/// Whether a file said where its cells lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The cells stay at their own coordinates.
    Fixed,
    /// The cells lie in a box of this declared size at the origin, and go wherever the board puts
    /// them.
    Loose { width: i64, height: i64 },
}

/// How a link asks for its pattern to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    /// The pattern is first run to this generation, which is never before its own.
    pub generation: u64,
    /// The cells that were in sight.
    pub view: Option<Rect>,
    pub plays: bool,
}

/// Cells with their rule, board and generation: what a file holds and a board starts from.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) cells: Cells,
    pub(crate) placement: Placement,
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) generation: u64,
    pub(crate) notes: Notes,
    pub(crate) notices: Vec<String>,
    /// The pattern's file, if that has more in it than was read. `check_replaceable` refuses to
    /// write over it.
    pub(crate) partly_read_file: Option<Arc<Path>>,
    /// Whoever has read a link takes this, and acts on it.
    pub(crate) opening: Option<Opening>,
}

impl Default for Pattern {
    fn default() -> Self {
        Self::of(Cells::default())
    }
}

impl Pattern {
    /// These cells where they are, on the plane, under Life.
    pub(crate) fn of(cells: Cells) -> Self {
        Self {
            cells,
            placement: Placement::Fixed,
            rule: Rule::LIFE,
            topology: Topology::Plane,
            generation: 0,
            notes: Notes::default(),
            notices: Vec::new(),
            partly_read_file: None,
            opening: None,
        }
    }

    /// No cells yet, in a box of this size that goes wherever the board puts it.
    pub(crate) fn framed(width: u32, height: u32) -> Self {
        Self {
            placement: Placement::Loose {
                width: width.into(),
                height: height.into(),
            },
            ..Self::default()
        }
    }

    /// These live cells, on the plane, under Life.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut tiles = TileMap::default();
        for cell in cells {
            if !Rect::EVERYWHERE.contains(cell) {
                return Err(Error::past_coordinate_range());
            }
            tiles.insert(cell);
        }
        Ok(Self::of(tiles.into()))
    }

    /// These cells in these states, on the plane. It is an error if the rule lacks one of the
    /// states. Of a cell that comes twice, the last state counts.
    pub fn from_states(cells: impl IntoIterator<Item = (Cell, u8)>, rule: Rule) -> Result<Self> {
        let states: FxHashMap<Cell, u8> = cells.into_iter().collect();
        if !states.keys().all(|&cell| Rect::EVERYWHERE.contains(cell)) {
            return Err(Error::past_coordinate_range());
        }
        let tiles: TileMap = states.into_iter().collect();
        rule.check_state(tiles.highest_state().into())?;
        Ok(Self {
            rule,
            ..Self::of(tiles.into())
        })
    }

    /// A random fill of a torus, under Life. A seed gives the same cells in every release.
    pub fn soup(size: Size, density: Density, seed: u64) -> Self {
        let soup = Soup {
            seed,
            density,
            area: size.centred(),
        };
        Self {
            topology: Topology::Wrap(size),
            ..Self::of(Cells::Soup(soup))
        }
    }

    /// The same pattern under another rule. A cell whose state that rule lacks gets state 1, but
    /// the marks of a History or Super rule are taken off, which leaves its live cells.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        let cells = self.cells.converted(&self.rule.conversion_to(rule));
        Self {
            cells,
            rule,
            ..self
        }
    }

    /// The same pattern with only the cells that its population counts, all in state 1. A format
    /// of two states can hold that. Under a rule of more states it has another future.
    #[must_use]
    pub fn without_states(self) -> Self {
        let cells = self.cells.converted(&self.rule.to_two_states());
        Self { cells, ..self }
    }

    /// The same pattern on another board. One without a position of its own is centred on a
    /// bounded board. It is an error if the pattern does not fit.
    pub fn with_topology(mut self, topology: Topology) -> Result<Self> {
        self.topology = topology;
        if topology == Topology::Plane {
            return Ok(self);
        }
        let Some(mut bounds) = self.cells.bounds() else {
            return Ok(self);
        };
        let board_area = topology.area();
        if let Placement::Loose { width, height } = self.placement
            && let Cells::Tiles(tiles) = &self.cells
            && fits_in(bounds, board_area)
        {
            // Files often declare a wrong size, and then the cells' own bounds are centred.
            let declared = Rect::at(Cell::default(), width, height);
            let is_trusted = declared.covers(bounds) && fits_in(declared, board_area);
            let frame = if is_trusted { declared } else { bounds };
            let centre = frame.centre();
            bounds = bounds.moved(-centre.x, -centre.y);
            self.cells = tiles.moved_within_budget(-centre.x, -centre.y)?.into();
            self.placement = Placement::Fixed;
        }
        if !board_area.covers(bounds) {
            return Err(off_the_board(bounds, self.placement, topology));
        }
        Ok(self)
    }

    pub(crate) fn as_soup(&self) -> Option<Soup> {
        if let Cells::Soup(soup) = self.cells {
            Some(soup)
        } else {
            None
        }
    }

    /// The seed, if it is a soup.
    pub(crate) fn seed(&self) -> Option<u64> {
        self.as_soup().map(|soup| soup.seed)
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

    /// What was odd about its file, such as a second pattern or a lost letter. Each is a sentence
    /// for the user. A clean file gives none, and one whose cells are in doubt is refused.
    ///
    /// ```
    /// let pattern: lifeboard::Pattern = "bo$2bo$3o!\n\n2o$2o!".parse()?;
    /// assert!(pattern.notices()[0].contains("more patterns"));
    /// # Ok::<(), lifeboard::Error>(())
    /// ```
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}

/// Whether a rectangle could be moved to lie inside the board.
fn fits_in(rect: Rect, board_area: Rect) -> bool {
    rect.width() <= board_area.width() && rect.height() <= board_area.height()
}

/// The refusal of a pattern that does not fit, with the side of a board that would hold it.
fn off_the_board(bounds: Rect, placement: Placement, topology: Topology) -> Error {
    let mut pattern = format!("{}×{}", bounds.width(), bounds.height());
    let least_side = match placement {
        Placement::Loose { .. } => bounds.width().max(bounds.height()).unsigned_abs(),
        Placement::Fixed => {
            pattern += &format!(" at ({}, {})", bounds.left, bounds.top);
            let edges = [bounds.left, bounds.top, bounds.right, bounds.bottom];
            let reach = edges.into_iter().map(i64::unsigned_abs).fold(0, u64::max);
            reach.saturating_mul(2)
        }
    };
    let roomy_side = least_side
        .checked_next_power_of_two()
        .filter(|&side| side <= Size::LARGEST_SIDE);
    Error::from(Cause::OffTheBoard {
        pattern,
        board: topology
            .size()
            .map_or(topology.to_string(), |size| size.to_string()),
        roomy_side,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Budget;

    fn torus() -> Topology {
        Topology::Wrap(Size::square(20))
    }

    /// One cell at (1, 1), in a box of a declared size.
    fn loose_cell(side: i64, budget: &Budget) -> Pattern {
        let mut tiles = TileMap::from_iter([Cell::new(1, 1)]);
        tiles.charge_to(budget).unwrap();
        Pattern {
            placement: Placement::Loose {
                width: side,
                height: side,
            },
            ..Pattern::of(tiles.into())
        }
    }

    #[test]
    fn a_declared_box_is_centred_if_it_is_believable() {
        for (side, expected) in [(10, -4), (1, 0), (100, 0)] {
            let loose = loose_cell(side, &Budget::unlimited());
            let bounds = loose.with_topology(torus()).unwrap().cells.bounds();
            assert_eq!(bounds, Some(Rect::of_cell(Cell::new(expected, expected))));
        }
    }

    #[test]
    fn centred_cells_stay_charged() {
        let budget = Budget::new(1 << 20);
        let placed = loose_cell(10, &budget).with_topology(torus()).unwrap();
        assert_eq!(budget.used(), placed.cells.memory());
    }

    #[test]
    fn a_refusal_names_a_board_that_would_do() {
        let far = Pattern::from_cells([Cell::new(100, 0)]).unwrap();
        let error = far.with_topology(torus()).unwrap_err();
        let Cause::OffTheBoard { roomy_side, .. } = error.cause() else {
            panic!("{error}");
        };
        assert_eq!(*roomy_side, Some(256));
    }
}
