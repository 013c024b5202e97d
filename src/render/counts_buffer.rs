//! The board pass's own buffer of block counts, which is filled only when what it shows has changed.

use crate::engine::gpu::{Encoder, Front, Gpu, Textures, encode_block_counts};
use crate::engine::{BlockRect, DensityMap};
use crate::life::Result;
use std::sync::{Arc, Weak};

/// The pointers are weak so that a frame keeps no board alive. They still keep their addresses from
/// being used again, so comparing them is sound.
#[derive(Default)]
enum Contents {
    #[default]
    Unknown,
    Map(Weak<DensityMap>),
    Board {
        textures: Weak<Textures>,
        version: u64,
        blocks: BlockRect,
    },
}

#[derive(Default)]
pub struct CountsBuffer {
    buffer: Option<wgpu::Buffer>,
    contents: Contents,
}

impl CountsBuffer {
    /// The buffer, with room for at least so many counts.
    pub fn with_room_for(&mut self, gpu: &Gpu, counts: usize) -> Result<wgpu::Buffer> {
        let bytes = (counts * size_of::<f32>()) as u64;
        if let Some(buffer) = &self.buffer
            && buffer.size() >= bytes
        {
            return Ok(buffer.clone());
        }
        let buffer = gpu.storage_buffer("counts in view", bytes)?;
        self.buffer = Some(buffer.clone());
        self.forget();
        Ok(buffer)
    }

    /// For when commands that were to fill it have not run.
    pub fn forget(&mut self) {
        self.contents = Contents::Unknown;
    }

    /// Fills it with the counts of live cells, and then a second layer that was made with that map.
    pub fn upload(&mut self, gpu: &Gpu, map: &Arc<DensityMap>, second_layer: &[f32]) -> Result<()> {
        if let Contents::Map(held) = &self.contents
            && held.as_ptr() == Arc::as_ptr(map)
        {
            return Ok(());
        }
        let buffer = self.with_room_for(gpu, map.counts.len() + second_layer.len())?;
        let live: &[u8] = bytemuck::cast_slice(&map.counts);
        gpu.write_buffer(&buffer, 0, live)?;
        if !second_layer.is_empty() {
            gpu.write_buffer(
                &buffer,
                live.len() as u64,
                bytemuck::cast_slice(second_layer),
            )?;
        }
        self.contents = Contents::Map(Arc::downgrade(map));
        Ok(())
    }

    /// Records the counting of a board's blocks, unless they are here already. Gives the blocks that
    /// the buffer then holds, which cover `wanted`.
    pub fn count(
        &mut self,
        board: &Arc<Textures>,
        front: &Front,
        wanted: BlockRect,
        encoder: &mut Encoder<'_>,
    ) -> Result<BlockRect> {
        if let Contents::Board {
            textures,
            version,
            blocks,
        } = &self.contents
            && textures.as_ptr() == Arc::as_ptr(board)
            && *version == front.version
            && blocks.covers(wanted, board.layout.topology)
        {
            return Ok(*blocks);
        }
        let buffer = self.with_room_for(&board.gpu, wanted.block_count())?;
        encode_block_counts(board, encoder, wanted, front.side, &buffer)?;
        self.contents = Contents::Board {
            textures: Arc::downgrade(board),
            version: front.version,
            blocks: wanted,
        };
        Ok(wanted)
    }
}
