//! One visit to one tile: borrow a margin from its neighbours, advance, and see what changed.
//!
//! ```text
//!   bit  0      8                      8 + width
//!        | west |    the tile's row    | east |
//! ```

use super::axis::MARGIN;
use super::tile::{Change, MARGIN_BITS, Place, Rows, WalledSides, direction};
use crate::engine::simd::{Circuit, Patch, Walls};
use crate::life::bit_range;
use fearless_simd::Simd;
use std::ops::Range;

pub struct Visitor<'a> {
    pub circuit: &'a Circuit,
    pub front: &'a [Rows],
    pub generations: usize,
}

/// Where the rows of a patch come from: the first from the north, the last from the south.
#[derive(Clone, Copy)]
struct PatchRows {
    total: usize,
    from_north: usize,
    from_south: usize,
}

impl Visitor<'_> {
    /// Advances the rows that a change can reach, into `result`, and leaves its other rows alone.
    /// Bit `MARGIN + y` of `changed_rows` says that something changed in row y, here or next door.
    #[inline(always)]
    pub fn visit<S: Simd>(
        &self,
        simd: S,
        patch: &mut Patch,
        place: &Place,
        changed_rows: u64,
        result: &mut Rows,
    ) -> Change {
        let generations = self.generations;
        let height = usize::from(place.height);
        let first_changed = changed_rows.trailing_zeros() as usize;
        let end_of_changed = (u64::BITS - changed_rows.leading_zeros()) as usize;
        let first = first_changed.saturating_sub(MARGIN + generations);
        let end = (end_of_changed + generations)
            .saturating_sub(MARGIN)
            .min(height);
        if first >= end {
            return Change::default();
        }

        // Those rows depend on `generations` more above them and below them.
        let rows = PatchRows {
            total: end - first + 2 * generations,
            from_north: generations.saturating_sub(first),
            from_south: (end + generations).saturating_sub(height),
        };
        self.fill_patch(patch, place, first, rows);
        let own_columns = bit_range(MARGIN as i64, (MARGIN + usize::from(place.width)) as i64);
        let walls = mark_walls(patch, place.walls, own_columns, rows);
        patch.evolve(simd, self.circuit, rows.total, generations, walls);

        let old = &self.front[place.around[direction::CENTRE] as usize];
        store_rows(patch, own_columns, first..end, old, result)
    }

    /// `first` is the first row of the tile that is to be advanced.
    #[inline(always)]
    fn fill_patch(&self, patch: &mut Patch, place: &Place, first: usize, rows: PatchRows) {
        let target = &mut patch.rows[..rows.total];
        let end_of_own = rows.total - rows.from_south;
        let first_of_north = usize::from(place.north_height) - rows.from_north;
        let first_of_own = first + rows.from_north - self.generations;
        self.gather(
            place,
            direction::NORTH_WEST,
            first_of_north,
            &mut target[..rows.from_north],
        );
        self.gather(
            place,
            direction::WEST,
            first_of_own,
            &mut target[rows.from_north..end_of_own],
        );
        self.gather(place, direction::SOUTH_WEST, 0, &mut target[end_of_own..]);
    }

    /// Fills `target` from three tiles side by side, of which the first is in this direction.
    #[inline(always)]
    fn gather(&self, place: &Place, western: usize, first_row: usize, target: &mut [u64]) {
        let length = target.len();
        let rows_of = |direction: usize| {
            &self.front[place.around[direction] as usize].0[first_row..first_row + length]
        };
        let sources = rows_of(western)
            .iter()
            .zip(rows_of(western + 1))
            .zip(rows_of(western + 2));
        for (row, ((west, middle), east)) in target.iter_mut().zip(sources) {
            *row = (west >> place.west_width) | middle | (east << place.width);
        }
    }
}

/// Marks the cells of the patch that are on the board, if there are any that are not.
#[inline(always)]
fn mark_walls(patch: &mut Patch, walls: WalledSides, own_columns: u64, rows: PatchRows) -> Walls {
    if walls == WalledSides::default() {
        return Walls::Absent;
    }
    let mut columns = own_columns;
    if !walls.west {
        columns |= MARGIN_BITS;
    }
    if !walls.east {
        columns |= !(own_columns | MARGIN_BITS);
    }
    let inside = &mut patch.inside[..rows.total];
    inside.fill(columns);
    if walls.north {
        inside[..rows.from_north].fill(0);
    }
    if walls.south {
        inside[rows.total - rows.from_south..].fill(0);
    }
    Walls::Present
}

/// Writes the advanced rows into `result`, and says where they differ from `old`. The rows of the
/// change are one range, from the first that differs to the last.
#[inline(always)]
fn store_rows(
    patch: &Patch,
    own_columns: u64,
    rows: Range<usize>,
    old: &Rows,
    result: &mut Rows,
) -> Change {
    let old = &old.0[rows.clone()];
    let new = &mut result.0[rows.clone()];
    let mut columns = 0;
    for ((new, &old), &evolved) in new.iter_mut().zip(old).zip(&patch.rows) {
        *new = evolved & own_columns;
        columns |= *new ^ old;
    }
    if columns == 0 {
        return Change::default();
    }
    let pairs = old.iter().zip(&*new);
    let same_above = pairs.clone().take_while(|(old, new)| old == new).count();
    let same_below = pairs.rev().take_while(|(old, new)| old == new).count();
    Change {
        rows: bit_range(
            (rows.start + same_above) as i64,
            (rows.end - same_below) as i64,
        ),
        columns,
    }
}
