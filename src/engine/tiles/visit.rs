//! One visit to one tile: borrow a margin from its neighbours, advance, and see what changed.
//!
//! ```text
//!   bit  0      8                      8 + width
//!        | west |    the tile's row    | east |
//! ```

use super::axis::{MARGIN, SPAN};
use super::grid::Grid;
use super::tile::{MARGIN_BITS, Rows, TileChange, TilePlace, WalledSides, direction};
use crate::engine::simd::{Logic, Patch, Walls, load, store};
use crate::life::{Rect, bit_range, ones};
use fearless_simd::prelude::*;
use std::ops::Range;

/// A vector that is loaded n words before the middle of this has ones in its first n words.
static ONES_THEN_ZEROS: [u64; 2 * SPAN] = {
    let mut words = [0; _];
    let (ones, _) = words.split_at_mut(SPAN);
    ones.copy_from_slice(&[u64::MAX; SPAN]);
    words
};

pub struct Visitor<'a> {
    pub logic: &'a Logic,
    /// Its back buffer is not looked at.
    pub grid: &'a Grid,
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
        place: &TilePlace,
        changed_rows: u64,
        result: &mut Rows,
    ) -> TileChange {
        let generations = self.generations;
        let height = usize::from(place.height);
        let first_changed = changed_rows.trailing_zeros() as usize;
        let end_of_changed = (u64::BITS - changed_rows.leading_zeros()) as usize;
        let first = first_changed.saturating_sub(MARGIN + generations);
        let end = (end_of_changed + generations)
            .saturating_sub(MARGIN)
            .min(height);
        if first >= end {
            return TileChange::default();
        }

        // The rows are stored a vector at a time, and no vector may run past the tile.
        let first = first.min(SPAN - S::u64s::LEN);
        // The advanced rows depend on `generations` more rows above and below.
        let rows = PatchRows {
            total: end - first + 2 * generations,
            from_north: generations.saturating_sub(first),
            from_south: (end + generations).saturating_sub(height),
        };
        let own_rows = first.saturating_sub(generations)..(end + generations).min(height);
        self.fill_patch(simd, patch, place, own_rows, rows);
        let own_columns = bit_range(MARGIN as i64, (MARGIN + usize::from(place.width)) as i64);
        let top = MARGIN + first - generations;
        let walls = if self.grid.is_at_join(place) {
            self.add_across_joins(patch, place, top..top + rows.total);
            Walls::Absent
        } else {
            mark_walls(patch, place.walls, own_columns, rows)
        };
        patch.evolve(simd, self.logic, top..top + rows.total, generations, walls);
        self.store_rows(simd, patch, place, own_columns, first..end, result)
    }

    /// Puts row y of the tile in row `MARGIN + y` of the patch. It copies whole vectors, and so
    /// more rows than are asked for. From north to south, each part overwrites the extra rows of
    /// the part before.
    #[inline(always)]
    fn fill_patch<S: Simd>(
        &self,
        simd: S,
        patch: &mut Patch,
        place: &TilePlace,
        own_rows: Range<usize>,
        rows: PatchRows,
    ) {
        if rows.from_north > 0 {
            let height = usize::from(place.north_height);
            let first = height.saturating_sub(MARGIN);
            let target = &mut patch.rows[MARGIN + first - height..];
            self.gather(
                simd,
                place,
                direction::NORTH_WEST,
                first..first + MARGIN,
                target,
            );
        }
        let first = own_rows.start - own_rows.start % S::u64s::LEN;
        let target = &mut patch.rows[MARGIN + first..];
        self.gather(simd, place, direction::WEST, first..own_rows.end, target);
        if rows.from_south > 0 {
            let target = &mut patch.rows[MARGIN + usize::from(place.height)..];
            self.gather(simd, place, direction::SOUTH_WEST, 0..MARGIN, target);
        }
    }

    /// Fills `target` from three tiles side by side, of which the first is in direction `western`.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        place: &TilePlace,
        western: usize,
        rows: Range<usize>,
        target: &mut [u64],
    ) {
        let west = &self.grid.front[place.around[western] as usize].0;
        let middle = &self.grid.front[place.around[western + 1] as usize].0;
        let east = &self.grid.front[place.around[western + 2] as usize].0;
        let mut row = rows.start;
        while row < rows.end {
            let cells = (load(simd, west, row) >> u32::from(place.west_width))
                | load(simd, middle, row)
                | (load(simd, east, row) << u32::from(place.width));
            store::<S>(cells, target, row - rows.start);
            row += S::u64s::LEN;
        }
    }

    /// Fills in the part of the margin that lies beyond the board, in some rows of the patch. It
    /// was gathered from missing tiles, and so is empty.
    fn add_across_joins(&self, patch: &mut Patch, place: &TilePlace, rows: Range<usize>) {
        let Grid { axes, joins, .. } = self.grid;
        let tile = axes.area_of(place.position);
        let corner = tile.grown(MARGIN as i64).corner();
        let wanted = Rect {
            top: corner.y + rows.start as i64,
            bottom: corner.y + rows.end as i64,
            ..tile.grown(self.generations as i64)
        };
        for (part, image) in joins.iter().flat_map(|joins| joins.seen_in(wanted)) {
            for position in axes.positions_under(part).positions() {
                let source = axes.area_of(position);
                let (Some(cells), Some(seen)) =
                    (self.grid.rows_at(position), part.intersection(source))
                else {
                    continue;
                };
                let columns = bit_range(seen.left - source.left, seen.right - source.left);
                for y in seen.top - source.top..seen.bottom - source.top {
                    for x in ones(cells.0[y as usize] >> MARGIN & columns) {
                        let shown = image.show(source.corner().offset(x, y));
                        patch.rows[(shown.y - corner.y) as usize] |= 1 << (shown.x - corner.x);
                    }
                }
            }
        }
    }

    /// Writes the advanced rows into `result`, and says where they differ from the present ones.
    #[inline(always)]
    fn store_rows<S: Simd>(
        &self,
        simd: S,
        patch: &Patch,
        place: &TilePlace,
        own_columns: u64,
        rows: Range<usize>,
        result: &mut Rows,
    ) -> TileChange {
        let old = &self.grid.front[place.around[direction::CENTRE] as usize].0;
        let lanes = S::u64s::LEN;
        let mut change = TileChange::default();
        let mut next_row = rows.start;
        while next_row < rows.end {
            let row = next_row.min(SPAN - lanes);
            let is_advanced = load(simd, &ONES_THEN_ZEROS, SPAN + row - rows.end);
            let before = load(simd, old, row);
            let evolved = load(simd, &patch.rows, row - rows.start) & own_columns;
            let differing = (before ^ evolved) & is_advanced;
            store::<S>(before ^ differing, &mut result.0, row);
            change.add::<S>(differing, row, place.width);
            next_row += lanes;
        }
        change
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
