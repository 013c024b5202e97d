//! The shape of a board.
//!
//! A torus is shown and edited as if it went on for ever. Every other board ends at its edges, and
//! only the step looks across a join, as `images` describes.

use crate::life::{Cell, Rect, Size};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A board's size and what happens at its edges. A bounded board's top-left cell is
/// `(-(width / 2), -(height / 2))`, as in Golly.
///
/// Any board can be parsed from what Golly writes after a rule.
///
/// ```
/// let bottle: lifeboard::Topology = ":K100*,80".parse()?;
/// assert_eq!(bottle.to_string(), "100×80 Klein bottle");
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// A torus: each edge meets the opposite one.
    Wrap(Size),
    /// Everything outside the board is dead for ever.
    Dead(Size),
    /// The unbounded plane.
    Plane,
    /// A bounded board whose edges are joined with a shift or a twist.
    Surface(Surface),
    /// A board that is endless in one direction.
    Tube(Tube),
}

/// The part of a rectangle that lies on one copy of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// In the board's own coordinates.
    pub area: Rect,
    /// How far to move it to be back at its place in the rectangle.
    pub offset: Cell,
}

impl Topology {
    /// A board with joined edges. A shift of 0 gives a plain torus.
    pub(crate) fn joined(size: Size, joining: Joining) -> Self {
        Surface::new(size, joining).map_or(Self::Wrap(size), Self::Surface)
    }

    /// None if it is endless in any direction.
    pub(crate) fn size(self) -> Option<Size> {
        match self {
            Self::Wrap(size) | Self::Dead(size) => Some(size),
            Self::Surface(surface) => Some(surface.size()),
            Self::Plane | Self::Tube(_) => None,
        }
    }

    /// The same kind of board with another size, of which a tube takes one side.
    pub(crate) fn resized(self, size: Size) -> Self {
        match self {
            Self::Wrap(_) => Self::Wrap(size),
            Self::Dead(_) => Self::Dead(size),
            Self::Plane => Self::Plane,
            Self::Surface(surface) => Self::joined(size, surface.joining()),
            Self::Tube(tube) => Self::Tube(Tube::new(size, tube.seam, tube.wraps)),
        }
    }

    /// The board's size, with each endless side taken from `endless`.
    pub(crate) fn size_or(self, endless: Size) -> Size {
        match self {
            Self::Tube(tube) => tube.with_length_of(endless),
            Self::Wrap(_) | Self::Dead(_) | Self::Plane | Self::Surface(_) => {
                self.size().unwrap_or(endless)
            }
        }
    }

    /// Whether any edge meets another.
    pub(crate) fn has_joins(self) -> bool {
        match self {
            Self::Wrap(_) | Self::Surface(_) => true,
            Self::Tube(tube) => tube.wraps,
            Self::Dead(_) | Self::Plane => false,
        }
    }

    /// Whether it is a torus, a walled board or the plane.
    pub(crate) fn is_plain(self) -> bool {
        match self {
            Self::Wrap(_) | Self::Dead(_) | Self::Plane => true,
            Self::Surface(_) | Self::Tube(_) => false,
        }
    }

    /// Where cells can be.
    #[inline]
    pub(crate) fn area(self) -> Rect {
        match self {
            Self::Tube(tube) => tube.beside(Rect::EVERYWHERE),
            _ => self.size().map_or(Rect::EVERYWHERE, Size::centred),
        }
    }

    /// The board's area, with each endless direction cut to the pattern's `bounds`.
    pub(crate) fn extent(self, bounds: Option<Rect>) -> Option<Rect> {
        match self {
            Self::Tube(tube) => Some(tube.beside(bounds.unwrap_or(Rect::ORIGIN))),
            _ => self.size().map(Size::centred).or(bounds),
        }
    }

    /// The cell that is shown at a position; none beyond the edge of any board but a torus.
    #[inline]
    pub(crate) fn locate(self, cell: Cell) -> Option<Cell> {
        let board_area = self.area();
        if board_area.contains(cell) {
            return Some(cell);
        }
        match self {
            Self::Wrap(_) => Some(wrapped(cell, board_area)),
            Self::Dead(_) | Self::Plane | Self::Surface(_) | Self::Tube(_) => None,
        }
    }

    /// The parts of the board that a rectangle covers. On a torus the rectangle is cut to one
    /// image.
    pub(crate) fn pieces(self, rect: Rect) -> Vec<Piece> {
        let board_area = self.area();
        match self {
            Self::Wrap(_) => pieces_of_torus(rect, board_area),
            Self::Dead(_) | Self::Plane | Self::Surface(_) | Self::Tube(_) => {
                match rect.intersection(board_area) {
                    Some(area) => vec![Piece {
                        area,
                        offset: Cell::default(),
                    }],
                    None => Vec::new(),
                }
            }
        }
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrap(size) => write!(f, "{size} torus"),
            Self::Dead(size) => write!(f, "{size} dead border"),
            Self::Plane => f.write_str("unbounded"),
            Self::Surface(surface) => surface.fmt(f),
            Self::Tube(tube) => tube.fmt(f),
        }
    }
}

/// The cell of a torus that a position stands for.
fn wrapped(cell: Cell, board_area: Rect) -> Cell {
    // The position is reduced first, so that the subtraction cannot overflow.
    let wrap = |position: i64, start: i64, length: i64| {
        start + (position.rem_euclid(length) - start).rem_euclid(length)
    };
    Cell::new(
        wrap(cell.x, board_area.left, board_area.width()),
        wrap(cell.y, board_area.top, board_area.height()),
    )
}

/// The rectangle is moved until its corner is on the board, and cut to the board's size. It can
/// then overhang only to the east and the south, so it lies on at most 2×2 copies of the board.
fn pieces_of_torus(rect: Rect, board_area: Rect) -> Vec<Piece> {
    let corner = wrapped(rect.corner(), board_area);
    let width = rect.width().min(board_area.width());
    let height = rect.height().min(board_area.height());
    let one_image = Rect::at(corner, width, height);

    let mut pieces = Vec::new();
    for copy in Rect::at(Cell::default(), 2, 2).positions() {
        let dx = copy.x * board_area.width();
        let dy = copy.y * board_area.height();
        if let Some(area) = one_image.moved(-dx, -dy).intersection(board_area) {
            let offset = Cell::new(rect.left - corner.x + dx, rect.top - corner.y + dy);
            pieces.push(Piece { area, offset });
        }
    }
    pieces
}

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
    /// A torus. What leaves by the bottom or the right edge of this seam comes in `shift` cells
    /// further along the other. The shift is not 0, and is shorter than the edge.
    Shifted { seam: Seam, shift: i64 },
    /// One seam is joined with a twist, and the other as on a torus. The shift is 0, or 1 on an
    /// even edge.
    Klein { seam: Seam, shift: i64 },
    /// Both seams are joined with a twist.
    Cross,
    /// The top edge meets the left one, and the bottom edge meets the right one. The board is
    /// square.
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
    /// Shifts are reduced as Golly reduces them, and a sphere takes the longer side. None if what
    /// is left is a plain torus.
    fn new(size: Size, joining: Joining) -> Option<Self> {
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

/// An endless band, whose two edges are joined or are dead. Parse a [`Topology`](crate::Topology)
/// to make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Tube {
    /// The pair of edges that the tube has.
    pub(crate) seam: Seam,
    /// The cells from one edge to the other.
    pub(crate) girth: u32,
    /// Whether the edges are joined. If not, all beyond them is dead.
    pub(crate) wraps: bool,
}

impl Tube {
    /// What is left of a board of this size when its other two edges are taken away.
    pub(crate) fn new(size: Size, seam: Seam, wraps: bool) -> Self {
        let girth = seam.other().length(size);
        Self { seam, girth, wraps }
    }

    /// The part of the tube that lies beside a rectangle, from edge to edge.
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

    /// The size that reaches from edge to edge, and is as long as `size` in the endless direction.
    fn with_length_of(self, size: Size) -> Size {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// From (-5, -3) to (4, 2).
    fn size() -> Size {
        Size::new(10, 6).unwrap()
    }

    fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
        Rect::at(Cell::new(x, y), width, height)
    }

    #[test]
    fn a_position_past_an_edge_wraps_on_a_torus_and_is_nowhere_beyond_a_wall() {
        let outside = Cell::new(5, -4);
        assert_eq!(
            Topology::Wrap(size()).locate(outside),
            Some(Cell::new(-5, 2))
        );
        assert_eq!(Topology::Dead(size()).locate(outside), None);
        assert_eq!(Topology::Plane.locate(outside), Some(outside));
    }

    #[test]
    fn the_farthest_position_wraps_without_overflow() {
        let farthest = Cell::new(i64::MAX, 0);
        let located = Topology::Wrap(size()).locate(farthest);
        assert_eq!(located, Some(Cell::new(-3, 0)));
    }

    #[test]
    fn a_rectangle_across_the_seam_is_two_pieces() {
        let pieces = Topology::Wrap(size()).pieces(rect(3, 0, 5, 1));
        let east = Piece {
            area: rect(3, 0, 2, 1),
            offset: Cell::new(0, 0),
        };
        let west = Piece {
            area: rect(-5, 0, 3, 1),
            offset: Cell::new(10, 0),
        };
        assert_eq!(pieces, [east, west]);
    }

    #[test]
    fn a_rectangle_larger_than_a_torus_covers_each_cell_once() {
        let pieces = Topology::Wrap(size()).pieces(rect(-101, 7, 500, 500));
        let cells: u128 = pieces.iter().map(|piece| piece.area.area()).sum();
        assert_eq!(cells, 60);
    }

    #[test]
    fn a_wall_cuts_a_rectangle_off() {
        let pieces = Topology::Dead(size()).pieces(rect(3, 0, 5, 1));
        assert_eq!(
            pieces,
            [Piece {
                area: rect(3, 0, 2, 1),
                offset: Cell::new(0, 0)
            }]
        );
    }
}
