//! A quadtree of a few kilobytes can hold more cells than could ever be read one by one. Whoever
//! reads a whole board asks here first.

use crate::engine::{Board, Storage};
use crate::life::{Cells, Result, TILE_LEVEL};

/// The board's cells, if they are a tree that may lie in more than so many tiles. Their
/// `tile_count` then tells for certain. Any other board is spared the copy.
pub fn large_tree(board: &mut Board, tiles: u64) -> Result<Option<Cells>> {
    match board.storage() {
        Storage::Flat | Storage::Device => return Ok(None),
        Storage::Tree => {}
    }
    let count = board.count()?;
    let Some(bounds) = count.bounds else {
        return Ok(None);
    };
    let tiles_in_bounds = bounds.in_blocks(TILE_LEVEL).area();
    if tiles_in_bounds.min(count.population) <= tiles.into() {
        return Ok(None);
    }
    Ok(Some(board.snapshot()?.cells))
}
