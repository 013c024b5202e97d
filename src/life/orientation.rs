//! The eight ways to turn and mirror a square.

use super::Cell;

/// It acts about the origin: first the transposition, and then the mirrors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Orientation {
    /// x and y change places.
    pub transposes: bool,
    pub negates_x: bool,
    pub negates_y: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self {
        transposes: false,
        negates_x: false,
        negates_y: false,
    };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 4 != 0,
            negates_x: bits & 2 != 0,
            negates_y: bits & 1 != 0,
        })
    }

    #[inline]
    pub fn apply(self, cell: Cell) -> Cell {
        let Cell { mut x, mut y } = cell;
        if self.transposes {
            std::mem::swap(&mut x, &mut y);
        }
        if self.negates_x {
            x = -x;
        }
        if self.negates_y {
            y = -y;
        }
        Cell::new(x, y)
    }

    /// This one first, and the other after it.
    pub fn then(self, other: Self) -> Self {
        let image = other.apply(self.apply(Cell::new(1, 1)));
        Self {
            transposes: self.transposes != other.transposes,
            negates_x: image.x < 0,
            negates_y: image.y < 0,
        }
    }

    pub fn inverse(self) -> Self {
        if !self.transposes {
            return self;
        }
        Self {
            transposes: true,
            negates_x: self.negates_y,
            negates_y: self.negates_x,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_orientation_is_different_and_is_undone_by_its_inverse() {
        let cell = Cell::new(1, 2);
        let mut images = Vec::new();
        for orientation in Orientation::all() {
            let image = orientation.apply(cell);
            assert_eq!(orientation.inverse().apply(image), cell);
            assert!(!images.contains(&image), "{orientation:?}");
            images.push(image);
        }
    }
}
