//! One visit to one tile: borrow a margin from its neighbours, advance, and see what changed.
//!
//! ```text
//!   bit  0      8                      8 + width
//!        | west |    the tile's row    | east |
//! ```

use super::axis::{MARGIN, SPAN};
use crate::engine::simd::{Circuit, Patch};
use crate::life::{Cell, bit_range};
use fearless_simd::Simd;

/// A tile's cells, from bit `MARGIN` up. All other bits are 0.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Rows(pub [u64; SPAN]);

/// Slot 0 is a tile that is always empty, and stands for every missing neighbour.
pub const NOBODY: u32 = 0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub position: Cell,
    /// The slots of the 3×3 tiles about this one, row by row.
    pub around: [u32; 9],
    pub width: u8,
    pub height: u8,
    pub west_width: u8,
    pub north_height: u8,
    /// North, west, east, south.
    pub walls: [bool; 4],
    pub near_limit: bool,
}

/// Where a tile differs from before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub rows: u64,
    pub columns: u64,
}

pub struct Visitor<'a> {
    pub circuit: &'a Circuit,
    pub front: &'a [Rows],
    pub generations: usize,
}

impl Visitor<'_> {
    /// Advances the rows that `stirred` can reach, into `result`. Bit `MARGIN + y` of `stirred` says
    /// that something changed in row y, here or next door.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &self,
        simd: S,
        patch: &mut Patch,
        place: &Place,
        stirred: u64,
        result: &mut Rows,
    ) -> Change {
        let (generations, height) = (self.generations, usize::from(place.height));
        let first = (stirred.trailing_zeros() as usize).saturating_sub(MARGIN + generations);
        let end = (64 + generations - stirred.leading_zeros() as usize)
            .saturating_sub(MARGIN)
            .min(height);
        if first >= end {
            return Change::default();
        }
        let (above, below) = (
            generations.saturating_sub(first),
            (end + generations).saturating_sub(height),
        );
        let count = end - first + 2 * generations;
        let rows = &mut patch.rows[..count];
        self.gather(
            place,
            0,
            usize::from(place.north_height) - above,
            &mut rows[..above],
        );
        self.gather(
            place,
            3,
            first + above - generations,
            &mut rows[above..count - below],
        );
        self.gather(place, 6, 0, &mut rows[count - below..]);

        let own = bit_range(MARGIN as i64, (MARGIN + usize::from(place.width)) as i64);
        let walled = place.walls != [false; 4];
        if walled {
            let [north, west, east, south] = place.walls;
            let (westward, eastward) = ((1 << MARGIN) - 1, !own & !((1 << MARGIN) - 1));
            patch.inside[..count]
                .fill(own | if west { 0 } else { westward } | if east { 0 } else { eastward });
            patch.inside[..if north { above } else { 0 }].fill(0);
            patch.inside[count - if south { below } else { 0 }..count].fill(0);
        }
        patch.evolve(simd, self.circuit, count, generations, walled);

        let (old, new) = (
            &self.front[place.around[4] as usize].0[first..end],
            &mut result.0[first..end],
        );
        let mut columns = 0;
        for ((new, &old), &evolved) in new.iter_mut().zip(old).zip(&patch.rows) {
            *new = evolved & own;
            columns |= *new ^ old;
        }
        if columns == 0 {
            return Change::default();
        }
        let top = old
            .iter()
            .zip(&*new)
            .take_while(|(old, new)| old == new)
            .count();
        let bottom = old
            .iter()
            .zip(&*new)
            .rev()
            .take_while(|(old, new)| old == new)
            .count();
        Change {
            rows: bit_range((first + top) as i64, (end - bottom) as i64),
            columns,
        }
    }

    /// Fills `target` from the row of three tiles that starts at `place.around[west]`.
    #[inline(always)]
    fn gather(&self, place: &Place, west: usize, from: usize, target: &mut [u64]) {
        let length = target.len();
        let rows = |offset: usize| {
            &self.front[place.around[west + offset] as usize].0[from..from + length]
        };
        for (((target, west), middle), east) in
            target.iter_mut().zip(rows(0)).zip(rows(1)).zip(rows(2))
        {
            *target = west >> place.west_width | middle | east << place.width;
        }
    }
}
