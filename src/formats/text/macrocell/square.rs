//! The format's smallest drawn node. It is 8×8 cells, so four of them make one of our leaves.

use crate::life::{Error, Leaf, Result};

const SIDE: usize = 8;

/// Bit `8 * y + x` is the cell (x, y). A node of a lower level lies in the top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Square(pub u64);

impl Square {
    pub const LEVEL: u32 = SIDE.ilog2();

    pub fn parse(text: &[u8]) -> Result<Self> {
        let mut bits = 0;
        let mut x = 0;
        let mut y = 0;
        for &byte in text {
            match byte {
                b'$' => {
                    x = 0;
                    y += 1;
                }
                b'.' | b'*' if x < SIDE && y < SIDE => {
                    bits |= u64::from(byte == b'*') << (SIDE * y + x);
                    x += 1;
                }
                _ => {
                    return Err(Error::invalid(
                        "a leaf is at most 8×8 cells, drawn with '.', '*' and '$'",
                    ));
                }
            }
        }
        Ok(Self(bits))
    }

    /// Its line in a file. Dead cells at the end of a row, and empty rows at the end, are left out.
    pub fn to_line(self) -> Vec<u8> {
        let mut line = Vec::with_capacity(SIDE * (SIDE + 1) + 1);
        let mut rows = self.0;
        while rows != 0 {
            let mut row = rows as u8;
            while row != 0 {
                line.push(if row & 1 == 1 { b'*' } else { b'.' });
                row >>= 1;
            }
            line.push(b'$');
            rows >>= SIDE;
        }
        line.push(b'\n');
        line
    }

    pub fn rows(self) -> [u8; SIDE] {
        self.0.to_le_bytes()
    }

    /// A node of a level from 1 to 3, made from its four children.
    pub fn join([nw, ne, sw, se]: [Self; 4], level: u32) -> Self {
        debug_assert!((1..=Self::LEVEL).contains(&level));
        let east = 1 << (level - 1);
        let south = SIDE * east;
        Self(nw.0 | ne.0 << east | sw.0 << south | se.0 << (south + east))
    }

    pub fn join_into_leaf(quarters: [Self; 4]) -> Leaf {
        let [nw, ne, sw, se] = quarters.map(Self::rows);
        let mut leaf = Leaf::default();
        for y in 0..SIDE {
            leaf[y] = u16::from_le_bytes([nw[y], ne[y]]);
            leaf[SIDE + y] = u16::from_le_bytes([sw[y], se[y]]);
        }
        leaf
    }

    pub fn quarters_of(leaf: &Leaf) -> [Self; 4] {
        let quarter = |left: usize, top: usize| {
            let rows = std::array::from_fn(|y| (leaf[top + y] >> left) as u8);
            Self(u64::from_le_bytes(rows))
        };
        [
            quarter(0, 0),
            quarter(SIDE, 0),
            quarter(0, SIDE),
            quarter(SIDE, SIDE),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_leaves_out_what_is_dead_at_the_ends() {
        let square = Square::parse(b"$.*..$$*$$").unwrap();
        assert_eq!(square, Square(1 << 9 | 1 << 24));
        assert_eq!(square.to_line(), b"$.*$$*$\n");
    }

    #[test]
    fn quarters_go_north_west_north_east_south_west_south_east() {
        let quarters = [1, 2, 4, 8].map(Square);
        let leaf = Square::join_into_leaf(quarters);
        assert_eq!(leaf[0], 0x0201);
        assert_eq!(leaf[8], 0x0804);
        assert_eq!(Square::quarters_of(&leaf), quarters);
    }

    #[test]
    fn four_cells_join_into_a_two_by_two_node() {
        let joined = Square::join([0, 1, 1, 1].map(Square), 1);
        assert_eq!(joined.to_line(), b".*$**$\n");
    }
}
