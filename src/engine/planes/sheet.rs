//! A block of tiles with a margin, copied to whole columns of words. It is stepped there for
//! several generations, under any rule that counts its live cells and ages the others.

use super::bitwise::Decay;
use super::grid::{self, FIRST_DIGIT, OCCUPIED, PlaneGrid, TileUpdate};
use super::range::RangeCounter;
use crate::engine::simd::{Adders, Sum, SummedLine, load, store};
use crate::life::{Cell, Family, Progress, Rect, Rule, bit_range};
use fearless_simd::{Level, dispatch, prelude::*};
use std::ops::Range;

pub const WORD_CELLS: usize = u64::BITS as usize;
/// The words of the widest vector.
const MOST_LANES: usize = 8;
/// A block is at least this many tiles across, and this many ranges, so that its margin is small.
const FEWEST_TILES_ACROSS: i64 = 12;
const FEWEST_RANGES_ACROSS: i64 = 6;
/// The margin of a long pass, unless the range is longer.
const LONGEST_REACH: u32 = 40;

enum Counting {
    /// A totalistic rule of range 1.
    Adders(Adders),
    Range(RangeCounter),
}

pub struct SheetKernel {
    range: u32,
    decay: Decay,
    counting: Counting,
}

impl SheetKernel {
    pub fn of(rule: Rule) -> Option<Self> {
        let counting = match (rule.family(), rule.base()) {
            (Family::Range(range_rule), _) => Counting::Range(RangeCounter::new(range_rule)),
            (Family::Generations { .. }, Some(base)) if base.is_totalistic() => {
                Counting::Adders(Adders::new(base))
            }
            _ => return None,
        };
        Some(Self {
            range: rule.range(),
            decay: Decay {
                states: rule.states(),
            },
            counting,
        })
    }

    /// In tiles.
    pub fn block_side(&self) -> i64 {
        FEWEST_TILES_ACROSS.max(FEWEST_RANGES_ACROSS * i64::from(self.range) / grid::SPAN as i64)
    }

    pub fn longest_pass(&self) -> u64 {
        (LONGEST_REACH / self.range).max(1).into()
    }

    /// If it is cancelled, the updates are wrong.
    pub fn step(
        &self,
        level: Level,
        grid: &PlaneGrid,
        block: Rect,
        generations: usize,
        progress: &Progress,
    ) -> Vec<TileUpdate> {
        let range = self.range as usize;
        dispatch!(level, simd => {
            let mut sheet = PlaneSheet::gather(grid, block, (generations * range) as i64);
            for generation in 1..=generations {
                // The cells this close to the sheet's edge no longer reach the block.
                let border = generation * range;
                match &self.counting {
                    Counting::Adders(adders) => sheet.count_by_adders(simd, adders, border),
                    Counting::Range(counter) => counter.count(simd, &mut sheet, border, progress),
                }
                sheet.age(simd, self.decay);
            }
            let mut updates = Vec::with_capacity(block.area() as usize);
            for position in block.positions() {
                updates.push(sheet.tile_at(grid, position));
            }
            updates
        })
    }
}

/// Each of its planes is one column of words after another.
pub struct PlaneSheet {
    pub area: Rect,
    /// There is always a spare cell to the east of the area.
    pub columns: usize,
    /// The words of a column, with room for a vector to run over the end.
    pub stride: usize,
    pub live: Vec<u64>,
    /// The cells that their neighbours would keep alive or bring to life.
    pub favoured: Vec<u64>,
    /// In the order of a tile's.
    planes: Vec<Vec<u64>>,
    /// The cells that can live.
    inside: Vec<u64>,
}

impl PlaneSheet {
    #[inline(always)]
    fn gather(grid: &PlaneGrid, block: Rect, reach: i64) -> Self {
        let area = grid.own_cells(block).grown(reach);
        // A rule of longer range counts two columns at once.
        let columns = (area.width() as usize / WORD_CELLS + 1).next_multiple_of(2);
        let stride = (area.height() as usize + MOST_LANES).next_multiple_of(MOST_LANES);
        let blank = || vec![0; columns * stride];
        let mut sheet = Self {
            area,
            columns,
            stride,
            live: Vec::new(),
            favoured: blank(),
            planes: Vec::from_iter((0..grid.plane_count).map(|_| blank())),
            inside: blank(),
        };
        grid.for_each_part(
            area,
            #[inline(always)]
            |part| {
                for column in sheet.columns_under(part.corner.x, part.cells.width()) {
                    let corner = sheet.corner_of(column);
                    let planes = sheet.planes[OCCUPIED..].iter_mut();
                    for (words, plane) in planes.zip(part.tile.state_planes()) {
                        part.add_to(plane, &mut words[column * stride..], corner);
                    }
                }
            },
        );
        sheet.live = sheet.planes[OCCUPIED].clone();
        for digit in &sheet.planes[FIRST_DIGIT..] {
            for (live, digit) in sheet.live.iter_mut().zip(digit) {
                *live &= !digit;
            }
        }
        let walled = area.intersection(grid.topology.area());
        let inside = walled
            .filter(|_| !grid.topology.has_joins())
            .unwrap_or(area);
        for column in 0..columns {
            let corner = sheet.corner_of(column);
            let Rect {
                left,
                top,
                right,
                bottom,
            } = inside.moved(-corner.x, -corner.y);
            sheet.inside[column * stride..][top as usize..bottom as usize]
                .fill(bit_range(left, right));
        }
        sheet
    }

    #[inline(always)]
    fn corner_of(&self, column: usize) -> Cell {
        self.area.corner().offset((column * WORD_CELLS) as i64, 0)
    }

    #[inline(always)]
    fn columns_under(&self, left: i64, width: i64) -> Range<usize> {
        let first = (left - self.area.left) as usize;
        first / WORD_CELLS..(first + width as usize).div_ceil(WORD_CELLS)
    }

    /// Takes each vector of rows from west to east, so that a line is summed once.
    #[inline(always)]
    fn count_by_adders<S: Simd>(&mut self, simd: S, adders: &Adders, border: usize) {
        let Self {
            live,
            favoured,
            stride,
            ..
        } = self;
        for row in (border..self.area.height() as usize - border).step_by(S::u64s::LEN) {
            let mut line = SummedLine::at(simd, live, row - 1);
            let mut west = Sum::zero(simd);
            for index in (row..live.len()).step_by(*stride) {
                // What is seen beyond the last column spoils only the margin.
                let next_index = if index + *stride < live.len() {
                    index + *stride
                } else {
                    index
                };
                let east = SummedLine::at(simd, live, next_index - 1);
                let sides = (line.sum.following(west), line.sum.preceding(east.sum));
                store::<S>(
                    line.next_by_branches(simd, adders, sides.0, sides.1),
                    favoured,
                    index,
                );
                west = line.sum;
                line = east;
            }
        }
    }

    /// With the number of planes as a constant, the loops over the digits are unrolled.
    #[inline(always)]
    fn age<S: Simd>(&mut self, simd: S, decay: Decay) {
        match self.planes.len() - FIRST_DIGIT {
            0 => self.age_planes::<S, 2>(simd, decay),
            1 => self.age_planes::<S, 3>(simd, decay),
            2 => self.age_planes::<S, 4>(simd, decay),
            _ => {
                let cells = [&self.favoured[..], &self.inside];
                age(simd, decay, &mut self.planes, cells, &mut self.live);
            }
        }
    }

    #[inline(always)]
    fn age_planes<S: Simd, const COUNT: usize>(&mut self, simd: S, decay: Decay) {
        let length = self.live.len();
        let planes: &mut [Vec<u64>; COUNT] = self.planes.first_chunk_mut().expect("it has so many");
        let mut planes = planes.each_mut().map(|plane| &mut plane[..length]);
        let cells = [&self.favoured[..length], &self.inside[..length]];
        age(simd, decay, &mut planes, cells, &mut self.live);
    }

    #[inline(always)]
    fn tile_at(&self, grid: &PlaneGrid, position: Cell) -> TileUpdate {
        let corner = grid::corner_of(position);
        let own = grid.own_cells(Rect::of_cell(position));
        let mask = bit_range(own.left - corner.x, own.right - corner.x);
        let rows = (own.top - corner.y) as usize..(own.bottom - corner.y) as usize;
        let mut tile = grid.blank_tile();
        for column in self.columns_under(own.left, own.width()) {
            let shift = self.corner_of(column).x - corner.x;
            let (up, down) = (shift.max(0) as u32, (-shift).max(0) as u32);
            let first = column * self.stride + (own.top - self.area.top) as usize;
            for (plane, words) in tile.0.iter_mut().zip(&self.planes) {
                for (row, word) in plane[rows.clone()].iter_mut().zip(&words[first..]) {
                    *row |= word << up >> down & mask;
                }
            }
        }
        TileUpdate::new(position, tile)
    }
}

#[inline(always)]
fn age<S: Simd>(
    simd: S,
    decay: Decay,
    planes: &mut [impl AsMut<[u64]>],
    [favoured, inside]: [&[u64]; 2],
    live: &mut [u64],
) {
    for index in (0..live.len() / S::u64s::LEN).map(|vector| vector * S::u64s::LEN) {
        let favoured = load(simd, favoured, index) & load(simd, inside, index);
        store::<S>(decay.step(simd, planes, index, favoured), live, index);
    }
}
