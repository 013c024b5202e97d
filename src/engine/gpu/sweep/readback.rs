//! Bringing cells from the device to the CPU.

use super::shader::{ReadUniform, SweepShader, SweepUniform};
use super::sweeper::{Sweep, Sweeper};

use crate::engine::gpu::storage::TEXEL_CELLS;
use crate::life::{BandSender, BandSink, Rect, Result, TILE_LEVEL, TILE_SIDE, Tile};

/// The most cells that are on the host at once, unless a single band is more.
const CHUNK_BYTES: usize = 4 << 20;
const TILES_ACROSS_TEXEL: i64 = TEXEL_CELLS as i64 / TILE_SIDE;

/// Hands the cells of a rectangle to `sink`, top band first, a chunk of bands at a time.
///
/// Tiles lie on the coordinate grid, and a board's texels start at its own left edge. The shader
/// shifts the cells on to the grid, and writes whole pairs of tiles; what those hold outside the
/// rectangle is arbitrary, and the sender cuts it away.
pub fn read_bands(sweeper: &mut Sweeper, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
    let textures = sweeper.textures().clone();
    let gpu = &textures.gpu;
    let board = textures.layout.size.centred();
    let Some(area) = area.intersection(board) else {
        return Ok(());
    };
    let grid_texels = area.in_blocks(TEXEL_CELLS.ilog2());
    let first_tile = grid_texels.left * TILES_ACROSS_TEXEL;
    let left_on_board = first_tile * TILE_SIDE - board.left;

    let bands = area.in_blocks(TILE_LEVEL);
    let band_words = (grid_texels.width() * TILES_ACROSS_TEXEL * TILE_SIDE) as usize;
    let band_bytes = band_words * size_of::<u64>();
    let chunk_bands = (CHUNK_BYTES / band_bytes).clamp(1, bands.height() as usize);
    let buffer = gpu.storage_buffer("bands", (chunk_bands * band_bytes) as u64)?;

    let mut sender = BandSender::new(area, sink);
    for first_band in (bands.top..bands.bottom).step_by(chunk_bands) {
        let band_count = chunk_bands.min((bands.bottom - first_band) as usize);
        let top = first_band * TILE_SIDE;
        let bottom = top + band_count as i64 * TILE_SIDE;
        let uniform = ReadUniform {
            cell_offset: left_on_board.rem_euclid(TEXEL_CELLS.into()) as u32,
            top_row: (top - board.top) as i32,
        };
        let region = SweepUniform {
            first_column: left_on_board.div_euclid(TEXEL_CELLS.into()) as i32,
            columns: grid_texels.width() as u32,
            first_row: (top.max(area.top) - board.top) as u32,
            end_row: (bottom.min(area.bottom) - board.top) as u32,
            rows_each: 1,
        };
        sweeper.run_to_end(&Sweep {
            shader: SweepShader::Read(uniform),
            region,
            source: textures.front_side(),
            buffer: Some(&buffer),
        })?;
        let chunk: Vec<u64> = gpu.download(&buffer, band_count * band_words)?.wait()?;
        for (row, words) in (first_band..).zip(chunk.chunks(band_words)) {
            for (column, tile) in (first_tile..).zip(tiles_of(words)) {
                sender.push(row, column, &tile)?;
            }
        }
    }
    sender.finish()
}

/// Cuts a bitmap of 64 rows into tiles, from left to right.
fn tiles_of(words: &[u64]) -> impl Iterator<Item = Tile> {
    let tiles_across = words.len() / TILE_SIDE as usize;
    (0..tiles_across).map(move |x| std::array::from_fn(|y| words[y * tiles_across + x]))
}
