//! What an engine hands to the renderer.

use super::BlockRect;
use super::gpu::Textures;
use std::sync::Arc;

/// What a picture of a board is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layers {
    Cells,
    /// For activity colours, which cost a look some generations ahead.
    CellsAndChanges,
}

/// Cells counted in square blocks, row after row.
#[derive(Clone, Debug)]
pub struct DensityMap {
    /// The blocks that are counted.
    pub region: BlockRect,
    /// The live cells in each.
    pub counts: Vec<f32>,
    /// The changing cells in each, if they were asked for.
    pub changes: Option<Vec<f32>>,
}

#[derive(Clone, Default)]
pub enum View {
    /// Nothing of the board is in sight.
    #[default]
    Empty,
    /// The board's own textures and pyramid.
    Device(Arc<Textures>),
    Blocks(Arc<DensityMap>),
}
