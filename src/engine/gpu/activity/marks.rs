//! The record of what has changed on a board, and of how much of that each reader has seen.

use super::lists::{ListLengths, ListVisit, ListedBlocks, Lists, MarkReader};
use crate::engine::gpu::device::Pacer;
use crate::engine::gpu::storage::{BLOCK_ROWS, HALO, TEXEL_CELLS, TextureSide, Textures};
use crate::engine::gpu::sweep::{Sweep, SweepShader, SweepUniform, Sweeper};
use crate::life::{Rect, Result};
use std::sync::Arc;

pub struct BlockActivity {
    textures: Arc<Textures>,
    lists: Lists,
    /// The back side has been written with no marks to show where, so no block may sleep.
    is_all_awake: bool,
    /// For each reader, whether it has missed changes that left no marks, and so must visit every
    /// block. A reader also counts as behind from taking a list until it has visited the list, so a
    /// failure in between loses nothing.
    is_behind: [bool; MarkReader::COUNT],
    /// For each reader, the side that was the front when it last caught up.
    side_read: [TextureSide; MarkReader::COUNT],
    /// The most blocks that edits have woken since the stepper last asked.
    blocks_edited: u64,
    blocks_visited: u64,
}

impl BlockActivity {
    /// The board must be empty on both sides.
    pub fn new(textures: &Arc<Textures>) -> Result<Self> {
        Ok(Self {
            textures: textures.clone(),
            lists: Lists::new(textures)?,
            is_all_awake: false,
            is_behind: [false; _],
            side_read: [TextureSide::default(); _],
            blocks_edited: 0,
            blocks_visited: 0,
        })
    }

    pub fn textures(&self) -> &Arc<Textures> {
        &self.textures
    }

    pub fn lists(&self) -> &Lists {
        &self.lists
    }

    /// How many blocks the readers have read again so far.
    pub fn blocks_visited(&self) -> u64 {
        self.blocks_visited
    }

    pub fn note_visits(&mut self, blocks: u64) {
        self.blocks_visited += blocks;
    }

    pub fn is_all_awake(&self) -> bool {
        self.is_all_awake
    }

    /// Notes a change that left no marks, so that the step and every reader visit every block.
    pub fn mark_everything(&mut self) {
        self.is_all_awake = true;
        self.is_behind.fill(true);
    }

    /// Notes that the back side has been overwritten. A block may be left out of a pass only while
    /// that holds its other phase.
    pub fn forget_back_side(&mut self) {
        self.is_all_awake = true;
    }

    /// Notes that a listed pass has taken every block, so that the marks tell the truth again.
    pub fn note_listed_pass(&mut self) {
        self.is_all_awake = false;
    }

    /// Marks an edit that has been drawn on the back side, and is about to be copied to the front.
    pub fn mark_edit(&mut self, cells: Rect, sweeper: &mut Sweeper) -> Result<()> {
        let blocks_across = cells.width() as u64 / u64::from(TEXEL_CELLS) + 4;
        let blocks_down = (cells.height() as u64 + u64::from(2 * HALO)) / u64::from(BLOCK_ROWS) + 2;
        self.blocks_edited += blocks_across * blocks_down;
        if self.is_all_awake && !self.is_behind.contains(&false) {
            return Ok(());
        }
        sweeper.run_to_end(&Sweep {
            shader: SweepShader::Mark,
            region: SweepUniform::over(cells, BLOCK_ROWS),
            source: self.textures.front_side(),
            buffer: None,
        })
    }

    pub fn take_blocks_edited(&mut self) -> u64 {
        std::mem::take(&mut self.blocks_edited)
    }

    /// Lists the blocks that a reader must visit. It is behind until it calls `catch_up`.
    pub fn take_list(&mut self, reader: MarkReader) -> Result<ListLengths> {
        let has_turned = self.side_read[reader as usize] != self.textures.front_side();
        let blocks = if self.is_behind[reader as usize] || (has_turned && reader.sees_phases()) {
            ListedBlocks::All
        } else {
            ListedBlocks::Marked
        };
        self.is_behind[reader as usize] = true;
        self.lists.list(reader, blocks)
    }

    pub fn catch_up(&mut self, reader: MarkReader) {
        self.is_behind[reader as usize] = false;
        self.side_read[reader as usize] = self.textures.front_side();
    }

    /// Brings a reader up to date, by running these visits over its list.
    pub fn update(
        &mut self,
        reader: MarkReader,
        visits: &[ListVisit],
        pacer: &mut Pacer,
    ) -> Result<()> {
        let list = self.take_list(reader)?;
        self.visit(&list, visits, pacer)?;
        self.catch_up(reader);
        Ok(())
    }

    /// Runs the visits over a list that has just been taken. The last submission may still be
    /// running on return.
    pub fn visit(
        &mut self,
        list: &ListLengths,
        visits: &[ListVisit],
        pacer: &mut Pacer,
    ) -> Result<()> {
        self.note_visits(list.block_count());
        self.lists.visit(list, visits, pacer)
    }
}
