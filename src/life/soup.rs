//! Random soups. A cell is a pure function of (seed, density, x, y), and that function never
//! changes: shaders/soup.wgsl is its twin.
//!
//! Cells are made 32 at a time. The density is a 16-bit binary fraction; going from its lowest set
//! bit to its highest, a fresh random word is ORed in for a 1 and ANDed in for a 0. Each such step
//! takes the chance p of a live bit to (1 + p) / 2 or p / 2, which spells out the fraction.

use super::{Band, BandSink, Error, Rect, Result, TILE_SIDE, Tile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// The share of live cells in a soup, in steps of 1/65536.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Density(u32);

impl Density {
    /// Half the cells are alive.
    pub const HALF: Self = Self(1 << 15);
    const FULL: u32 = 1 << 16;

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

    pub(crate) fn steps(self) -> u32 {
        self.0.min(Self::FULL)
    }
}

impl FromStr for Density {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (number, scale) = text
            .trim()
            .strip_suffix('%')
            .map_or((text, 1.0), |number| (number, 100.0));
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
        write!(f, "{}%", (self.fraction() * 1e4).round() / 100.0)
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
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

impl Soup {
    /// A seed that differs from call to call, and is short enough to type.
    pub fn fresh_seed() -> u64 {
        use std::hash::{BuildHasher, RandomState};
        RandomState::new().hash_one(0) % 1_000_000_000
    }

    /// Two keys that each depend on the whole seed.
    pub fn keys(self) -> [u32; 2] {
        let first = scramble(
            self.seed as u32 ^ scramble(((self.seed >> 32) as u32).wrapping_add(GOLDEN_RATIO)),
        );
        [
            first,
            scramble(first.wrapping_add(GOLDEN_RATIO) ^ (self.seed >> 32) as u32),
        ]
    }

    /// Cells `32 * column ..` of row `y`, lowest bit first. Only the low 32 bits of each count.
    fn word(self, keys: [u32; 2], column: i64, y: i64) -> u32 {
        let steps = self.density.steps();
        if steps == Density::FULL {
            return u32::MAX;
        }
        // Row and column stay in separate words, so no row is a shifted copy of another.
        let row = scramble(y as u32 ^ keys[0]);
        let place = scramble((column as u32 ^ keys[1]).wrapping_add(scramble(row ^ keys[1])));
        (steps.trailing_zeros()..16).fold(0, |cells, bit| {
            let random =
                scramble(scramble(place.wrapping_add(GOLDEN_RATIO.wrapping_mul(bit))) ^ row);
            if steps >> bit & 1 == 1 {
                cells | random
            } else {
                cells & random
            }
        })
    }

    fn tile(self, column: i64, row: i64) -> Tile {
        let keys = self.keys();
        std::array::from_fn(|line| {
            let half = |side: i64| {
                u64::from(self.word(keys, 2 * column + side, row * TILE_SIDE + line as i64))
            };
            half(0) | half(1) << 32
        })
    }

    pub fn read(self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(self.area) else {
            return Ok(());
        };
        let grid = area.in_blocks(TILE_SIDE.ilog2());
        for row in grid.top..grid.bottom {
            let columns = (0..grid.width() as usize)
                .into_par_iter()
                .with_min_len(64)
                .map(|index| grid.left + index as i64);
            Band {
                row,
                tiles: columns
                    .map(|column| (column, self.tile(column, row)))
                    .collect(),
            }
            .send(area, sink)?;
        }
        Ok(())
    }
}
