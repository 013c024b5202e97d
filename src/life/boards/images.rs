//! A board with joined edges, unrolled: copies of it, moved and turned, tile the plane. Each copy
//! is an *image*, as in periodic boundary conditions.
//!
//! ```text
//!    torus      shifted     Klein      cross      sphere
//!    p p p       p p p      q q q      d q d      d ⌐ d
//!    p p p      p p p       p p p      b p b      ¬ p ¬
//!    p p p     p p p        q q q      d q d      d ⌐ d
//! ```
//!
//! For one generation the board runs exactly as its part of that tiled plane does. That holds for
//! longer if the rule has the symmetry of every copy.

use super::topology::{Joining, Seam, Topology};
use crate::life::{Cell, Orientation, Rect, Rule, Size};

/// One copy of a board on the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardImage {
    pub orientation: Orientation,
    /// How far it is moved, once it has been oriented.
    pub offset: Cell,
}

impl BoardImage {
    /// The board itself.
    pub const HOME: Self = Self {
        orientation: Orientation::UPRIGHT,
        offset: Cell::new(0, 0),
    };

    /// The image whose top-left cell lies `distance` from the board's own.
    fn placed(size: Size, orientation: Orientation, distance: Cell) -> Self {
        let board_area = size.centred();
        let oriented = Self {
            orientation,
            ..Self::HOME
        };
        let corner = oriented.show_area(board_area).corner();
        let offset = distance.offset(board_area.left - corner.x, board_area.top - corner.y);
        Self {
            orientation,
            offset,
        }
    }

    /// Where a cell of the board shows on this image.
    #[inline]
    pub fn show(self, cell: Cell) -> Cell {
        let oriented = self.orientation.apply(cell);
        oriented.offset(self.offset.x, self.offset.y)
    }

    /// The cell of the board that shows at a position of this image.
    pub fn fold(self, position: Cell) -> Cell {
        let oriented = position.offset(-self.offset.x, -self.offset.y);
        self.orientation.inverse().apply(oriented)
    }

    /// The composition of two images: this one first, and then `other`.
    pub fn then(self, other: Self) -> Self {
        Self {
            orientation: self.orientation.then(other.orientation),
            offset: other.show(self.offset),
        }
    }

    pub fn show_area(self, area: Rect) -> Rect {
        mapped(area, |cell| self.show(cell))
    }

    /// The part of `board_area` that shows in a rectangle of the plane.
    pub fn fold_area(self, area: Rect, board_area: Rect) -> Option<Rect> {
        mapped(area, |position| self.fold(position)).intersection(board_area)
    }
}

fn mapped(area: Rect, map: impl Fn(Cell) -> Cell) -> Rect {
    let first = map(area.corner());
    let last = map(Cell::new(area.right - 1, area.bottom - 1));
    Rect::of_cell(first).union(Rect::of_cell(last))
}

impl Topology {
    /// The image that a position is on; none beyond a wall, or outside the coordinate range.
    pub(crate) fn image_at(self, position: Cell) -> Option<BoardImage> {
        if self.area().contains(position) {
            return Some(BoardImage::HOME);
        }
        if !Rect::EVERYWHERE.contains(position) {
            return None;
        }
        let unshifted = |seam| Joining::Shifted { seam, shift: 0 };
        match self {
            Self::Wrap(size) => Some(image_of(size, unshifted(Seam::TopAndBottom), position)),
            Self::Surface(surface) => Some(image_of(surface.size(), surface.joining(), position)),
            Self::Tube(tube) if tube.wraps => {
                let across_tube = match tube.seam {
                    Seam::TopAndBottom => Cell::new(0, position.y),
                    Seam::LeftAndRight => Cell::new(position.x, 0),
                };
                let square = Size::square(tube.girth);
                Some(image_of(square, unshifted(tube.seam), across_tube))
            }
            Self::Dead(_) | Self::Plane | Self::Tube(_) => None,
        }
    }

    /// The cell of the board that a position stands for, across any join.
    pub(crate) fn fold(self, position: Cell) -> Option<Cell> {
        Some(self.image_at(position)?.fold(position))
    }

    /// Every image that shows in a rectangle near the board.
    pub(crate) fn images_over(self, area: Rect) -> Vec<BoardImage> {
        if !self.has_joins() {
            return vec![BoardImage::HOME];
        }
        // No image can fit between positions that are a board apart.
        let board_area = self.area();
        let probes = |start: i64, end: i64, stride: i64| {
            let stride = usize::try_from(stride).unwrap_or(usize::MAX);
            (start..end).step_by(stride).chain([end - 1])
        };
        let mut images = Vec::new();
        for y in probes(area.top, area.bottom, board_area.height()) {
            for x in probes(area.left, area.right, board_area.width()) {
                images.extend(self.image_at(Cell::new(x, y)));
            }
        }
        images.sort_unstable();
        images.dedup();
        images
    }

    /// Parts of the board that hold every cell which shows in a rectangle, on any image. They may
    /// overlap.
    pub(crate) fn parts_behind(self, area: Rect) -> Vec<Rect> {
        let board_area = self.area();
        match self {
            Self::Tube(tube) if tube.wraps && !board_area.covers(area) => {
                Vec::from_iter(tube.beside(area).intersection(board_area))
            }
            Self::Surface(_) if area.intersection(board_area).is_none() => Vec::new(),
            Self::Surface(_)
                if area.width() > board_area.width() || area.height() > board_area.height() =>
            {
                vec![board_area]
            }
            Self::Surface(_) => {
                let images = self.images_over(area).into_iter();
                images
                    .filter_map(|image| image.fold_area(area, board_area))
                    .collect()
            }
            Self::Wrap(_) | Self::Dead(_) | Self::Plane | Self::Tube(_) => {
                self.pieces(area).iter().map(|piece| piece.area).collect()
            }
        }
    }

    /// Whether cells that keep within a rectangle, and away from their own copies, run there as
    /// they would on the plane.
    pub(crate) fn acts_as_plane(self, area: Rect, rule: Rule) -> bool {
        if !self.has_joins() {
            return self.area().covers(area);
        }
        let near = area.grown(1);
        let acts_alike = |image: &BoardImage| rule.has_symmetry(image.orientation);
        self.area().covers(near) || self.images_over(near).iter().all(acts_alike)
    }

    /// Whether every image runs under this rule as the board does, so that cells which are borrowed
    /// from across a join stay right for more than one generation.
    pub(crate) fn unrolls_under(self, rule: Rule) -> bool {
        let Self::Surface(surface) = self else {
            return true;
        };
        let images = self.images_over(surface.size().centred().grown(1));
        images
            .iter()
            .all(|image| rule.has_symmetry(image.orientation))
    }
}

fn image_of(size: Size, joining: Joining, position: Cell) -> BoardImage {
    let board_area = size.centred();
    let width = board_area.width();
    let height = board_area.height();
    let x = position.x - board_area.left;
    let y = position.y - board_area.top;
    let column = x.div_euclid(width);
    let row = y.div_euclid(height);
    let is_odd_column = column % 2 != 0;
    let is_odd_row = row % 2 != 0;

    // A whole row of images may be slid to the left, or a whole column up. A slide by whole boards
    // changes nothing, so that part is left out, and the product cannot overflow.
    let slide = match joining {
        Joining::Shifted { seam, shift } => match seam {
            Seam::TopAndBottom => Cell::new(shift * (row % width), 0),
            Seam::LeftAndRight => Cell::new(0, shift * (column % height)),
        },
        Joining::Klein { seam, shift } => match seam {
            Seam::TopAndBottom => Cell::new(shift * i64::from(is_odd_row), 0),
            Seam::LeftAndRight => Cell::new(0, shift * i64::from(is_odd_column)),
        },
        Joining::Cross | Joining::Sphere => Cell::default(),
    };
    let orientation = match joining {
        Joining::Shifted { .. } => Orientation::UPRIGHT,
        Joining::Klein { seam, .. } => Orientation {
            transposes: false,
            negates_x: seam == Seam::TopAndBottom && is_odd_row,
            negates_y: seam == Seam::LeftAndRight && is_odd_column,
        },
        Joining::Cross => Orientation {
            transposes: false,
            negates_x: is_odd_row,
            negates_y: is_odd_column,
        },
        Joining::Sphere => Orientation {
            transposes: is_odd_column != is_odd_row,
            negates_x: is_odd_column,
            negates_y: is_odd_row,
        },
    };
    let distance = Cell::new(
        x - (x + slide.x).rem_euclid(width),
        y - (y + slide.y).rem_euclid(height),
    );
    BoardImage::placed(size, orientation, distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    const JOINED: [&str; 10] = [
        "T5,4", "T5+2,4", "T5,4-3", "K6*+1,3", "K5,4*", "K3,4*+1", "C5,4", "S5", "T0,3", "T4,0",
    ];

    fn board(suffix: &str) -> Topology {
        suffix.parse().unwrap()
    }

    #[test]
    fn the_images_over_a_rectangle_show_each_of_its_positions_once() {
        let area = Rect::at(Cell::new(-11, -9), 23, 17);
        for topology in JOINED.map(board) {
            let mut shown = Vec::new();
            for image in topology.images_over(area) {
                let part = image.fold_area(area, topology.area()).unwrap();
                shown.extend(part.positions().map(|cell| image.show(cell)));
            }
            shown.sort_by_key(|cell| (cell.y, cell.x));
            assert_eq!(shown, Vec::from_iter(area.positions()), "{topology}");
        }
    }

    #[test]
    fn the_parts_behind_a_rectangle_hold_all_that_shows_in_it() {
        for topology in JOINED.map(board) {
            for area in [1, 3, 9].map(|side| Rect::at(Cell::new(1, 1), side, side)) {
                let parts = topology.parts_behind(area);
                for position in area.positions() {
                    let cell = topology.fold(position).unwrap();
                    assert!(parts.iter().any(|part| part.contains(cell)), "{topology}");
                }
            }
        }
    }

    #[test]
    fn one_image_and_then_another_is_an_image_too() {
        let cell = Cell::new(1, 0);
        for topology in JOINED.map(board) {
            let images = topology.images_over(Rect::at(Cell::new(-7, -7), 14, 14));
            for first in &images {
                for &second in &images {
                    let shown = second.show(first.show(cell));
                    assert_eq!(
                        topology.image_at(shown),
                        Some(first.then(second)),
                        "{topology}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_farthest_position_folds_onto_the_largest_board() {
        let topology = board("T2000000000+1999999999,1");
        let farthest = Rect::EVERYWHERE.corner();
        assert!(topology.area().contains(topology.fold(farthest).unwrap()));
    }

    #[test]
    fn a_twist_unrolls_only_under_a_rule_with_its_mirror() {
        let unrolls = |rule: &str, suffix| board(suffix).unrolls_under(rule.parse().unwrap());
        assert!(unrolls("W30", "T5+2,4"));
        assert!(!unrolls("W30", "K5*,4"));
        assert!(unrolls("W90", "K5*,4"));
        assert!(!unrolls("W90", "K5,4*"));
        assert!(!unrolls("B2/S34H", "S5"));
        assert!(unrolls("B2-a/S12", "S5"));
    }
}
