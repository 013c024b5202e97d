//! How a board is cut into textures. shaders/layout.wgsl has the bits of a texel.
//!
//! ```text
//!    board            slab 1 as stored        its texture, when folded
//!   +--------+        ..........  ghost       +--------+--------+
//!   | slab 0 |        +--------+              | rows   | rows   |
//!   +--------+        | slab 1 |              | 0..F   | F..2F  |
//!   | slab 1 |        +--------+              +--------+--------+
//!   +--------+        ..........  ghost
//! ```
//!
//! A board that fits one texture is one slab, and has no ghost rows unless it is twisted.

use crate::engine::gpu::device::{MOST_DISPATCHES, MOST_WORKGROUPS};
use crate::life::{Cell, Joining, Rect, Rule, Seam, Size, Topology};
use std::ops::{Range, RangeInclusive};

pub const TEXEL_CELLS: u32 = 128;
const TEXEL_BYTES: u64 = 16;
/// A block's count of live cells is an `f32`.
pub const COUNT_BYTES: u64 = 4;
/// A block, which sleeps or wakes as a whole, is one texel wide and this tall.
pub const BLOCK_ROWS: u32 = 32;
/// The marks of 32 blocks take this many words, as shaders/blocks.wgsl lists them.
pub const MARK_PLANES: u32 = 9;
const WORD_BYTES: u64 = size_of::<u32>() as u64;
const SUMMARY_BYTES: u64 = 2 * WORD_BYTES;
/// A list of blocks starts with an indirect dispatch and the list's length.
pub const LIST_HEADER_WORDS: u32 = 4;
/// There are headers for this many lists of single slabs, so that one submission can make many
/// passes.
const FEWEST_LIST_HEADERS: u32 = 256;
/// The most generations of one pass, and so the width of every halo.
pub const HALO: u32 = 16;
/// As in shaders/halo_fill.wgsl. One dispatch fills a whole halo buffer.
pub const HALO_WORKGROUP: u64 = 64;

/// Slabs start at multiples of this, so that no block of the density view lies in two.
const SLAB_UNIT: u32 = 128;
/// A listed pass has a dispatch for each slab and a few more, all in one submission.
const MOST_SLABS: usize = MOST_DISPATCHES - 8;
/// A slab may have this many rows even if that passes the limit on a texture's bytes.
const ROWS_ALWAYS_ALLOWED: u32 = 8 * SLAB_UNIT;
/// The shaders number a slab's rows with an `i32`.
const MOST_SLAB_ROWS: u32 = 1 << 30;
/// The last fold is part empty, so a texture is folded only where there can be this many.
const FEWEST_FOLDS: u32 = 32;
/// A `fold_shift` that no row reaches.
const NEVER_FOLDED: u32 = 31;
/// The pyramid starts at the first of these levels from which it fits in a buffer.
const FINEST_PYRAMID_LEVELS: RangeInclusive<u32> = 5..=7;

/// The kinds of edge that the shaders know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    Wrap,
    Dead,
    /// A shifted torus or a Klein bottle. It is stored as a walled board is, and has a halo buffer.
    Twisted(Twist),
}

/// The seam that is not that of a plain torus. shaders/twist.wgsl uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twist {
    pub seam: Seam,
    pub shift: i64,
    pub mirrors: bool,
}

impl Border {
    /// None for a board that the GPU does not run.
    pub fn of(topology: Topology) -> Option<Self> {
        let twisted = |seam, shift, mirrors| {
            Some(Self::Twisted(Twist {
                seam,
                shift,
                mirrors,
            }))
        };
        match topology {
            Topology::Wrap(_) => Some(Self::Wrap),
            Topology::Dead(_) => Some(Self::Dead),
            Topology::Surface(surface) => match surface.joining() {
                Joining::Shifted { seam, shift } => twisted(seam, shift, false),
                Joining::Klein { seam, shift } => twisted(seam, shift, true),
                Joining::Cross | Joining::Sphere => None,
            },
            Topology::Plane | Topology::Tube(_) => None,
        }
    }

    pub fn twist(self) -> Option<Twist> {
        match self {
            Self::Twisted(twist) => Some(twist),
            Self::Wrap | Self::Dead => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextureLimits {
    /// The most texels in each direction.
    pub side: u32,
    /// The most bytes of one texture.
    pub bytes: u64,
    /// The most bytes of one storage buffer.
    pub buffer_bytes: u64,
}

/// Mirrors `Slab` in shaders/layout.wgsl, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SlabUniform {
    pub board_width: u32,
    pub board_height: u32,
    pub columns: u32,
    pub top: u32,
    pub rows: u32,
    pub ghost_rows: u32,
    pub fold_shift: u32,
    pub wraps: u32,
    pub twist: u32,
    pub shift: i32,
    pub mirrors: u32,
    pub padding: u32,
}

impl SlabUniform {
    pub fn board_rows(&self) -> Range<u32> {
        self.top..self.top + self.rows
    }

    pub fn overlaps(&self, rows: &Range<u32>) -> bool {
        self.top < rows.end && rows.start < self.board_rows().end
    }

    /// The rows of blocks that it holds, numbered down the whole board.
    pub fn block_rows(&self) -> Range<u32> {
        self.top / BLOCK_ROWS..self.board_rows().end.div_ceil(BLOCK_ROWS)
    }

    fn stored_rows(&self) -> u32 {
        self.rows + 2 * self.ghost_rows
    }

    fn fold_rows(&self) -> u32 {
        1 << self.fold_shift
    }

    pub fn extent(&self) -> wgpu::Extent3d {
        let folds = self.stored_rows().div_ceil(self.fold_rows());
        wgpu::Extent3d {
            width: self.columns * folds,
            height: self.stored_rows().min(self.fold_rows()),
            depth_or_array_layers: 1,
        }
    }

    pub fn texture_bytes(&self) -> u64 {
        let extent = self.extent();
        u64::from(extent.width) * u64::from(extent.height) * TEXEL_BYTES
    }

    /// Where a row starts in the texture. `stored_row` counts from the first ghost row.
    pub fn origin_of(&self, stored_row: u32) -> wgpu::Origin3d {
        wgpu::Origin3d {
            x: stored_row / self.fold_rows() * self.columns,
            y: stored_row % self.fold_rows(),
            z: 0,
        }
    }

    /// How many rows, from this one on, lie under each other in the texture.
    pub fn rows_until_fold(&self, stored_row: u32) -> u32 {
        self.fold_rows() - stored_row % self.fold_rows()
    }
}

/// One level of the population pyramid, inside the buffer that holds them all.
#[derive(Clone, Copy, Debug)]
pub struct PyramidLevel {
    /// Its blocks are `2^level` cells on a side.
    pub level: u32,
    /// The index of its first count in the buffer.
    pub start: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug)]
pub struct BoardLayout {
    pub topology: Topology,
    pub border: Border,
    pub size: Size,
    /// The texels in a row.
    pub columns: u32,
    /// From top to bottom. There is at least one.
    pub slabs: Vec<SlabUniform>,
    /// From the finest level that is kept up to a single block.
    pub pyramid: Vec<PyramidLevel>,
}

impl BoardLayout {
    /// None for a kind of board that the GPU does not run, and for one that no number of such
    /// textures can hold.
    pub fn new(topology: Topology, limits: TextureLimits) -> Option<Self> {
        let size = topology.size()?;
        let border = Border::of(topology)?;
        let columns = size.width().div_ceil(TEXEL_CELLS);
        if columns > limits.side {
            return None;
        }
        let pyramid = FINEST_PYRAMID_LEVELS
            .map(|finest| pyramid_levels(size, finest))
            .find(|levels| pyramid_bytes(levels) <= limits.buffer_bytes)?;
        let layout = Self {
            topology,
            border,
            size,
            columns,
            slabs: cut_into_slabs(size, border, columns, limits),
            pyramid,
        };
        let buffers = [
            layout.summary_bytes(),
            layout.mark_bytes(),
            layout.halo_bytes(),
        ];
        let buffers_fit = buffers.iter().all(|&bytes| bytes <= limits.buffer_bytes);
        let halo_fits = layout.halo_texels() <= u64::from(MOST_WORKGROUPS) * HALO_WORKGROUP;
        (buffers_fit && halo_fits && layout.slabs.len() <= MOST_SLABS).then_some(layout)
    }

    /// Every cell, measured from the board's top-left one, as the shaders measure.
    pub fn all_cells(&self) -> Rect {
        let width = self.size.width().into();
        let height = self.size.height().into();
        Rect::at(Cell::default(), width, height)
    }

    /// The part of a rectangle that is on the board, measured from the board's top-left cell.
    pub fn cells_under(&self, area: Rect) -> Option<Rect> {
        let board = self.size.centred();
        Some(area.intersection(board)?.moved(-board.left, -board.top))
    }

    /// The y coordinates where a texture or one of its folds begins.
    pub fn texture_borders(&self) -> Vec<i64> {
        let board_top = self.size.centred().top;
        self.slabs
            .iter()
            .flat_map(|slab| slab.board_rows().step_by(slab.fold_rows() as usize))
            .map(|row| board_top + i64::from(row))
            .collect()
    }

    /// The level of the pyramid that serves a view of this level, if any does.
    pub fn pyramid_level(&self, level: u32) -> Option<PyramidLevel> {
        let is_fine_enough = |kept: &&PyramidLevel| kept.level <= level;
        self.pyramid.iter().rfind(is_fine_enough).copied()
    }

    pub fn pyramid_bytes(&self) -> u64 {
        pyramid_bytes(&self.pyramid)
    }

    pub fn block_count(&self) -> u64 {
        u64::from(self.columns) * u64::from(self.size.height().div_ceil(BLOCK_ROWS))
    }

    /// The words of one plane of the marks. Each row of blocks starts a new one.
    pub fn mark_words(&self) -> u64 {
        let rows = self.size.height().div_ceil(BLOCK_ROWS);
        u64::from(self.columns.div_ceil(u32::BITS)) * u64::from(rows)
    }

    pub fn mark_bytes(&self) -> u64 {
        WORD_BYTES * u64::from(MARK_PLANES) * self.mark_words()
    }

    pub fn list_header_count(&self) -> u32 {
        FEWEST_LIST_HEADERS.max(self.slabs.len() as u32)
    }

    /// How many times one submission can list the whole board.
    pub fn most_rounds(&self) -> u32 {
        self.list_header_count() / self.slabs.len() as u32
    }

    /// The size of the lists: their headers, and then an entry for each block of the board.
    pub fn list_bytes(&self) -> u64 {
        let header_words = u64::from(LIST_HEADER_WORDS * self.list_header_count());
        WORD_BYTES * (header_words + self.block_count())
    }

    /// The size of one side's summaries: each block's population, bounds and hash.
    pub fn summary_bytes(&self) -> u64 {
        SUMMARY_BYTES * self.block_count()
    }

    /// The texels of one side's halo buffer, as shaders/halo_layout.wgsl lays it out.
    pub fn halo_texels(&self) -> u64 {
        if self.border.twist().is_none() {
            return 0;
        }
        let above_and_below = 2 * u64::from(HALO) * u64::from(self.columns + 2);
        above_and_below + 3 * u64::from(self.size.height())
    }

    /// A board that needs no halo buffer still binds one, of a single texel.
    pub fn halo_bytes(&self) -> u64 {
        TEXEL_BYTES * self.halo_texels().max(1)
    }

    /// The most device memory that the board takes: both sides, what is kept of each block, and a
    /// pyramid each for live and for changing cells.
    pub fn bytes(&self) -> u64 {
        let side_bytes: u64 = self.slabs.iter().map(SlabUniform::texture_bytes).sum();
        let block_bytes = self.mark_bytes() + self.list_bytes();
        2 * (side_bytes + self.halo_bytes() + self.summary_bytes())
            + block_bytes
            + 2 * self.pyramid_bytes()
    }

    /// The most generations that the cells beyond an edge stay right for.
    pub fn longest_pass(&self, rule: Rule) -> u32 {
        if self.topology.unrolls_under(rule) {
            HALO
        } else {
            1
        }
    }

    /// Whether rows end with a repeat of their first cells.
    pub fn is_padded(&self) -> bool {
        match self.border {
            Border::Wrap => !self.size.width().is_multiple_of(TEXEL_CELLS),
            Border::Dead | Border::Twisted(_) => false,
        }
    }
}

/// Each slab has as many rows as one texture can hold, folded if there is room for that. A board of
/// several slabs, or with a twist, has ghost rows above and below each.
fn cut_into_slabs(
    size: Size,
    border: Border,
    columns: u32,
    limits: TextureLimits,
) -> Vec<SlabUniform> {
    let room_for_folds = limits.side / columns;
    let most_folds = if room_for_folds >= FEWEST_FOLDS {
        room_for_folds
    } else {
        1
    };
    let rows_by_bytes = limits.bytes / TEXEL_BYTES / u64::from(columns);
    let rows_by_side = u64::from(most_folds) << limits.side.ilog2();
    let most_rows = rows_by_bytes
        .max(ROWS_ALWAYS_ALLOWED.into())
        .min(rows_by_side)
        .min(MOST_SLAB_ROWS.into()) as u32;

    let twist = border.twist();
    let has_ghost_rows = twist.is_some() || size.height() > most_rows;
    let ghost_rows = if has_ghost_rows { HALO } else { 0 };
    let row_ranges = slab_rows(size.height(), ghost_rows, most_rows);
    let slab = |board_rows: Range<u32>| {
        let rows = board_rows.end - board_rows.start;
        let stored_rows = rows + 2 * ghost_rows;
        let fold_shift = if stored_rows <= limits.side {
            NEVER_FOLDED
        } else {
            stored_rows.div_ceil(most_folds).next_power_of_two().ilog2()
        };
        SlabUniform {
            board_width: size.width(),
            board_height: size.height(),
            columns,
            top: board_rows.start,
            rows,
            ghost_rows,
            fold_shift,
            wraps: (border == Border::Wrap).into(),
            twist: match twist.map(|twist| twist.seam) {
                None => 0,
                Some(Seam::TopAndBottom) => 1,
                Some(Seam::LeftAndRight) => 2,
            },
            shift: twist.map_or(0, |twist| twist.shift as i32),
            mirrors: twist.is_some_and(|twist| twist.mirrors).into(),
            padding: 0,
        }
    };
    row_ranges.into_iter().map(slab).collect()
}

/// Cuts `height` rows into slabs, none of which stores more than `most_rows`. All but the last are
/// equally tall, so that a shader can tell which has a row.
fn slab_rows(height: u32, ghost_rows: u32, most_rows: u32) -> Vec<Range<u32>> {
    let units = height / SLAB_UNIT;
    let count = if height + 2 * ghost_rows <= most_rows {
        1
    } else {
        // One unit is held back, since the last slab also takes the rows that are left over.
        let units_in_slab = (most_rows - 2 * ghost_rows) / SLAB_UNIT - 1;
        units.div_ceil(units_in_slab)
    };
    let top_of = |index: u32| {
        if index == count {
            return height;
        }
        index * units.div_ceil(count) * SLAB_UNIT
    };
    (0..count)
        .map(|index| top_of(index)..top_of(index + 1))
        .collect()
}

fn pyramid_levels(size: Size, finest: u32) -> Vec<PyramidLevel> {
    let longest_side = size.width().max(size.height());
    let coarsest = longest_side.next_power_of_two().ilog2().max(finest);
    let mut levels = Vec::new();
    let mut start = 0u32;
    for level in finest..=coarsest {
        let width = size.width().div_ceil(1 << level);
        let height = size.height().div_ceil(1 << level);
        levels.push(PyramidLevel {
            level,
            start,
            width,
            height,
        });
        // A pyramid that overflows this is far past any buffer, and is never used.
        start = start.saturating_add(width.saturating_mul(height));
    }
    levels
}

fn pyramid_bytes(levels: &[PyramidLevel]) -> u64 {
    levels
        .iter()
        .map(|level| COUNT_BYTES * u64::from(level.width) * u64::from(level.height))
        .sum()
}

#[cfg(test)]
impl BoardLayout {
    /// A torus in textures of at most `side` texels each way.
    pub fn of_torus(width: u64, height: u64, side: u32) -> Self {
        let limits = TextureLimits {
            side,
            bytes: 1 << 30,
            buffer_bytes: 1 << 27,
        };
        Self::new(Topology::Wrap(Size::new(width, height).unwrap()), limits).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;

    #[test]
    fn the_slab_uniform_mirrors_the_shader() {
        assert_mirrors!(
            shader!("layout"),
            "Slab",
            SlabUniform {
                board_width,
                board_height,
                columns,
                top,
                rows,
                ghost_rows,
                fold_shift,
                wraps,
                twist,
                shift,
                mirrors,
                padding,
            }
        );
    }

    #[test]
    fn a_board_that_fits_one_texture_has_no_ghost_rows() {
        let layout = BoardLayout::of_torus(300, 200, 512);
        assert_eq!(layout.slabs.len(), 1);
        assert_eq!(layout.slabs[0].extent().width, 3);
        assert_eq!(layout.slabs[0].extent().height, 200);
    }

    #[test]
    fn slabs_hold_every_row_once_and_fit_their_textures() {
        for (width, height) in [(4000, 513), (4000, 5001), (100, 300_001), (2048, 70_000)] {
            let mut next_row = 0;
            for slab in BoardLayout::of_torus(width, height, 512).slabs {
                assert_eq!(slab.top, next_row);
                assert_eq!(slab.top % 128, 0);
                assert_eq!(slab.ghost_rows, 16);
                assert!(slab.extent().width <= 512, "{slab:?}");
                assert!(slab.extent().height <= 512, "{slab:?}");
                next_row += slab.rows;
            }
            assert_eq!(u64::from(next_row), height);
        }
    }

    #[test]
    fn rows_past_a_fold_go_on_beside_the_first() {
        // 2 columns leave room for 32 folds, so 1000 rows take folds of 32.
        let slab = BoardLayout::of_torus(256, 1000, 64).slabs[0];
        assert_eq!(slab.origin_of(70), wgpu::Origin3d { x: 4, y: 6, z: 0 });
        assert_eq!(slab.rows_until_fold(70), 26);
    }

    #[test]
    fn the_levels_of_the_pyramid_lie_end_to_end_up_to_one_block() {
        let layout = BoardLayout::of_torus(100, 40, 512);
        let starts: Vec<u32> = layout.pyramid.iter().map(|level| level.start).collect();
        // The levels are 4×2, 2×1 and 1×1 blocks.
        assert_eq!(starts, [0, 8, 10]);
        assert_eq!(layout.pyramid_bytes(), 44);
        assert!(layout.pyramid_level(4).is_none());
        assert_eq!(layout.pyramid_level(30).unwrap().level, 7);
    }
}
