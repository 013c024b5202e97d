//! Random soups. A cell is a pure function of (seed, density, x, y), and that function never
//! changes: shaders/soup.wgsl is the GPU's version of it.
//!
//! Cells are made 32 at a time. The density is a 16-bit binary fraction; going from its lowest set
//! bit to its highest, a fresh random word is ORed in for a 1 and ANDed in for a 0. Each such step
//! takes the chance p of a live bit to (1 + p) / 2 or p / 2, which spells out the fraction.

use super::{Band, BandSink, Cell, Error, Rect, Result, TILE_LEVEL, TILE_SIDE, Tile, bit_range};
use crate::host::parallel::*;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const GOLDEN_RATIO: u32 = 0x9e37_79b9;
const DENSITY_BITS: u32 = 16;
/// Fewer tiles than this are not worth handing to another thread.
const TILES_PER_TASK: usize = 64;

/// The share of live cells in a soup, in steps of 1/65536.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Density(u32);

impl Density {
    /// Half the cells are alive.
    pub const HALF: Self = Self(1 << 15);
    const FULL: u32 = 1 << DENSITY_BITS;

    /// The density nearest to a fraction from 0 to 1.
    pub fn new(fraction: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&fraction) {
            return Err(Error::invalid(format!(
                "a density is from 0 to 1 (0% to 100%), not {fraction}; write it as 0.35 or 35%"
            )));
        }
        Ok(Self((fraction * f64::from(Self::FULL)).round() as u32))
    }

    pub(crate) fn fraction(self) -> f64 {
        f64::from(self.steps()) / f64::from(Self::FULL)
    }

    /// The density in 65536ths. A stored value that is out of range counts as full.
    pub(crate) fn steps(self) -> u32 {
        self.0.min(Self::FULL)
    }
}

impl FromStr for Density {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (number, scale) = match text.trim().strip_suffix('%') {
            Some(percentage) => (percentage, 100.0),
            None => (text, 1.0),
        };
        let number: f64 = number.trim().parse().map_err(|_| {
            Error::invalid(format!(
                "'{text}' is not a density; write it as 0.35 or 35%"
            ))
        })?;
        Self::new(number / scale)
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths_of_a_percent = (self.fraction() * 1e4).round();
        write!(f, "{}%", hundredths_of_a_percent / 100.0)
    }
}

/// A random fill of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Soup {
    pub seed: u64,
    pub density: Density,
    pub area: Rect,
}

/// A one-to-one scramble of 32 bits, with the multipliers of Chris Wellons's "lowbias32".
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

impl Soup {
    /// A fill that clears its rectangle.
    pub fn empty(area: Rect) -> Self {
        Self {
            seed: 0,
            density: Density(0),
            area,
        }
    }

    /// A seed that differs from call to call, and is short enough to type.
    pub fn fresh_seed() -> u64 {
        crate::host::random() % 1_000_000_000
    }

    /// Two keys that each depend on the whole seed: the first for rows, the second for columns.
    pub fn keys(self) -> [u32; 2] {
        let low = self.seed as u32;
        let high = (self.seed >> 32) as u32;
        let row_key = scramble(low ^ scramble(high.wrapping_add(GOLDEN_RATIO)));
        let column_key = scramble(row_key.wrapping_add(GOLDEN_RATIO) ^ high);
        [row_key, column_key]
    }

    /// Cells `32 * column ..` of row `y`, lowest bit first. Only the low 32 bits of `column` and
    /// `y` matter.
    fn word(self, [row_key, column_key]: [u32; 2], column: i64, y: i64) -> u32 {
        let steps = self.density.steps();
        if steps == Density::FULL {
            return u32::MAX;
        }
        // Row and column stay in separate words, so no row is a shifted copy of another.
        let row = scramble(y as u32 ^ row_key);
        let place = scramble((column as u32 ^ column_key).wrapping_add(scramble(row ^ column_key)));
        let mut cells = 0;
        for bit in steps.trailing_zeros()..DENSITY_BITS {
            let counter = place.wrapping_add(GOLDEN_RATIO.wrapping_mul(bit));
            let random = scramble(scramble(counter) ^ row);
            if (steps >> bit) & 1 == 1 {
                cells |= random;
            } else {
                cells &= random;
            }
        }
        cells
    }

    fn tile(self, column: i64, row: i64) -> Tile {
        let keys = self.keys();
        std::array::from_fn(|line| {
            let y = row * TILE_SIDE + line as i64;
            let west = self.word(keys, 2 * column, y);
            let east = self.word(keys, 2 * column + 1, y);
            u64::from(west) | (u64::from(east) << 32)
        })
    }

    /// Gives the cells 32 at a time, each word with the place of its lowest bit.
    pub fn visit_words(self, mut visit: impl FnMut(Cell, u64)) {
        let keys = self.keys();
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.area;
        for y in top..bottom {
            for column in left.div_euclid(32)..=(right - 1).div_euclid(32) {
                let x = 32 * column;
                let word = u64::from(self.word(keys, column, y));
                visit(Cell::new(x, y), word & bit_range(left - x, right - x));
            }
        }
    }

    pub fn read(self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(self.area) else {
            return Ok(());
        };
        let grid = area.in_blocks(TILE_LEVEL);
        for row in grid.top..grid.bottom {
            for left in (grid.left..grid.right).step_by(Band::MOST_TILES) {
                let tile_count = Band::MOST_TILES.min((grid.right - left) as usize);
                let tiles = (0..tile_count)
                    .into_par_iter()
                    .with_min_len(TILES_PER_TASK)
                    .map(|index| left + index as i64)
                    .map(|column| (column, self.tile(column, row)))
                    .collect();
                Band::new(row, tiles).send(area, sink)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Cell;

    fn population(density: f64) -> usize {
        let soup = Soup {
            seed: 1,
            density: Density::new(density).unwrap(),
            area: Rect::at(Cell::new(-3, -70), 100, 100),
        };
        let mut population = 0;
        soup.read(Rect::EVERYWHERE, &mut |band| {
            population += band.cells().count();
            Ok(())
        })
        .unwrap();
        population
    }

    #[test]
    fn the_extreme_densities_give_no_cell_and_every_cell() {
        assert_eq!(population(0.0), 0);
        assert_eq!(population(1.0), 10_000);
    }

    #[test]
    fn a_density_is_read_as_a_fraction_or_a_percentage() {
        assert_eq!("0.25".parse::<Density>().unwrap().steps(), 16_384);
        assert_eq!(" 25 %".parse::<Density>().unwrap().steps(), 16_384);
        assert!("25".parse::<Density>().is_err());
    }
}
