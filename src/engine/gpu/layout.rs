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
//! A board that fits one texture is one slab and has no ghost rows.

use crate::life::{Size, Topology};
use std::ops::Range;

pub const TEXEL_CELLS: u32 = 128;
pub const TEXEL_BYTES: u64 = 16;
/// The most generations of one pass, and so the width of every halo.
pub const HALO: u32 = 16;
/// Slabs start at multiples of this, so that no block of the density view lies in two.
const SLAB_UNIT: u32 = 128;

#[derive(Clone, Copy, Debug)]
pub struct TextureLimits {
    pub side: u32,
    pub bytes: u64,
    pub buffer_bytes: u64,
}

/// Mirrors `Slab` in shaders/layout.wgsl.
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
}

impl SlabUniform {
    pub fn board_rows(&self) -> Range<u32> {
        self.top..self.top + self.rows
    }

    fn stored_rows(&self) -> u32 {
        self.rows + 2 * self.ghost_rows
    }

    pub fn extent(&self) -> wgpu::Extent3d {
        let fold = 1 << self.fold_shift;
        wgpu::Extent3d {
            width: self.columns * self.stored_rows().div_ceil(fold),
            height: self.stored_rows().min(fold),
            depth_or_array_layers: 1,
        }
    }

    pub fn texture_bytes(&self) -> u64 {
        u64::from(self.extent().width) * u64::from(self.extent().height) * TEXEL_BYTES
    }

    /// Where a stored row starts, and how many rows lie under it before the fold.
    pub fn place(&self, stored_row: u32) -> (wgpu::Origin3d, u32) {
        let fold = 1 << self.fold_shift;
        (
            wgpu::Origin3d {
                x: stored_row / fold * self.columns,
                y: stored_row % fold,
                z: 0,
            },
            fold - stored_row % fold,
        )
    }
}

/// One level of the population pyramid, inside the buffer that holds them all.
#[derive(Clone, Copy, Debug)]
pub struct PyramidLevel {
    pub level: u32,
    pub start: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub topology: Topology,
    pub size: Size,
    pub columns: u32,
    pub slabs: Vec<SlabUniform>,
    /// From the finest level that is kept up to a single block.
    pub pyramid: Vec<PyramidLevel>,
}

impl Layout {
    pub fn new(topology: Topology, limits: TextureLimits) -> Option<Self> {
        let size = topology.size()?;
        let (height, columns) = (size.height(), size.width().div_ceil(TEXEL_CELLS));
        // The last fold is part empty, so fold only where there can be many.
        let folds = if limits.side / columns >= 32 {
            limits.side / columns
        } else {
            1
        };
        let by_bytes = limits.bytes / TEXEL_BYTES / u64::from(columns);
        let most_rows = by_bytes
            .max(u64::from(8 * SLAB_UNIT))
            .min(u64::from(folds) << limits.side.ilog2())
            .min(1 << 30) as u32;
        let pyramid = (5..=7)
            .map(|finest| pyramid(size, finest))
            .find(|levels| pyramid_bytes(levels) <= limits.buffer_bytes)?;
        if columns > limits.side {
            return None;
        }
        let units = height / SLAB_UNIT;
        let count = match height <= most_rows {
            true => 1,
            // The last slab also takes the rows that are left over.
            false => units.div_ceil((most_rows - 2 * HALO) / SLAB_UNIT - 1),
        };
        let top_of = |index: u32| {
            if index == count {
                height
            } else {
                (u64::from(index) * u64::from(units) / u64::from(count)) as u32 * SLAB_UNIT
            }
        };
        let slab = |index| {
            let (top, ghost_rows) = (top_of(index), if count > 1 { HALO } else { 0 });
            let rows = top_of(index + 1) - top;
            let stored = rows + 2 * ghost_rows;
            let fold_shift = if stored <= limits.side {
                31
            } else {
                stored.div_ceil(folds).next_power_of_two().ilog2()
            };
            SlabUniform {
                board_width: size.width(),
                board_height: height,
                columns,
                top,
                rows,
                ghost_rows,
                fold_shift,
                wraps: topology.wraps().into(),
            }
        };
        Some(Self {
            topology,
            size,
            columns,
            slabs: (0..count).map(slab).collect(),
            pyramid,
        })
    }

    pub fn pyramid_bytes(&self) -> u64 {
        pyramid_bytes(&self.pyramid)
    }

    /// The device memory of the textures, the pyramid and, at their most, the sleep flags.
    pub fn bytes(&self) -> u64 {
        let flags = 2 * 4 * u64::from(self.columns) * u64::from(self.size.height().div_ceil(HALO));
        2 * self
            .slabs
            .iter()
            .map(SlabUniform::texture_bytes)
            .sum::<u64>()
            + self.pyramid_bytes()
            + flags
    }

    /// Whether rows end with a repeat of their first cells.
    pub fn is_padded(&self) -> bool {
        self.topology.wraps() && !self.size.width().is_multiple_of(TEXEL_CELLS)
    }
}

fn pyramid(size: Size, finest: u32) -> Vec<PyramidLevel> {
    let coarsest = size
        .width()
        .max(size.height())
        .next_power_of_two()
        .ilog2()
        .max(finest);
    let mut start = 0u32;
    let level = |level| {
        let (width, height) = (
            size.width().div_ceil(1u32 << level),
            size.height().div_ceil(1u32 << level),
        );
        let this = PyramidLevel {
            level,
            start,
            width,
            height,
        };
        start = start.saturating_add(width.saturating_mul(height));
        this
    };
    (finest..=coarsest).map(level).collect()
}

fn pyramid_bytes(levels: &[PyramidLevel]) -> u64 {
    levels
        .iter()
        .map(|level| 4 * u64::from(level.width) * u64::from(level.height))
        .sum()
}
