//! The record of what has changed on a board, and of how much of that each reader has seen.

use super::lists::{ListLengths, ListVisit, ListedBlocks, Lists, MarkReader};

use crate::engine::gpu::device::BindingKind::{
    self, DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::binding::{BUFFER, DISPATCH, LISTS, OTHER_SIDE, SLAB, SOURCE};
use crate::engine::gpu::device::{ComputeShader, Pacer};
use crate::engine::gpu::storage::{BLOCK_ROWS, BoundShader, Textures};
use crate::engine::gpu::sweep::{MARK_SOURCE, Sweep, SweepShader, SweepUniform, Sweeper};
use crate::life::{Progress, Rect, Result};
use std::sync::Arc;

const MARK_BINDINGS: &[(u32, BindingKind)] = &[
    (SLAB, Uniform),
    (SOURCE, InputTexture),
    (OTHER_SIDE, InputTexture),
    (BUFFER, ReadWriteStorage),
    (DISPATCH, DynamicUniform),
    (LISTS, ReadOnlyStorage),
];

pub struct BlockActivity {
    textures: Arc<Textures>,
    marks: wgpu::Buffer,
    lists: Lists,
    /// The shader is compiled when the first listed pass needs it.
    change_marker: Option<BoundShader>,
    /// For each reader, whether it has missed changes that left no marks, and so must visit every
    /// block. A reader also counts as behind from taking a list until it has visited the list, so a
    /// failure in between loses nothing.
    is_behind: [bool; MarkReader::COUNT],
    blocks_visited: u64,
}

impl BlockActivity {
    /// The board must be empty on both sides.
    pub fn new(textures: &Arc<Textures>) -> Result<Self> {
        let marks = textures
            .gpu
            .storage_buffer("marks", textures.layout.mark_bytes())?;
        Ok(Self {
            textures: textures.clone(),
            lists: Lists::new(textures, &marks)?,
            marks,
            change_marker: None,
            is_behind: [false; _],
            blocks_visited: 0,
        })
    }

    pub fn textures(&self) -> &Arc<Textures> {
        &self.textures
    }

    pub fn lists(&self) -> &Lists {
        &self.lists
    }

    /// How many blocks have been stepped or read again so far, by all readers together.
    pub fn blocks_visited(&self) -> u64 {
        self.blocks_visited
    }

    pub fn note_visits(&mut self, blocks: u64) {
        self.blocks_visited += blocks;
    }

    pub fn is_behind(&self, reader: MarkReader) -> bool {
        self.is_behind[reader as usize]
    }

    /// Notes a change that left no marks, so that every reader visits every block.
    pub fn mark_everything(&mut self) {
        self.is_behind.fill(true);
    }

    /// Notes that the back side has been overwritten. Only a block that is the same on both sides
    /// may be left out of a pass.
    pub fn forget_back_side(&mut self) {
        self.is_behind[MarkReader::Step as usize] = true;
        self.is_behind[MarkReader::LookAhead as usize] = true;
    }

    /// Marks an edit that has been drawn on the back side, and is about to be copied to the front.
    pub fn mark_edit(&mut self, cells: Rect, sweeper: &mut Sweeper) -> Result<()> {
        if !self.is_behind.contains(&false) {
            return Ok(());
        }
        self.mark_differences(cells, sweeper)
    }

    /// Finds which blocks are awake, straight after a dense pass, by comparing the whole of the
    /// sides.
    pub fn scan_for_changes(&mut self, sweeper: &mut Sweeper) -> Result<()> {
        debug_assert!(!self.is_behind.contains(&false));
        let gpu = &self.textures.gpu;
        gpu.encode_and_submit("clear the marks", |encoder| {
            encoder.outside_pass().clear_buffer(&self.marks, 0, None);
            Ok(())
        })?;
        self.mark_differences(self.textures.layout.all_cells(), sweeper)?;
        self.catch_up(MarkReader::Step);
        Ok(())
    }

    fn mark_differences(&self, cells: Rect, sweeper: &mut Sweeper) -> Result<()> {
        sweeper.run_to_end(&Sweep {
            shader: SweepShader::Mark,
            region: SweepUniform::over(cells, BLOCK_ROWS),
            source: self.textures.front_side(),
            buffer: Some(&self.marks),
        })
    }

    /// Marks all that is near a live cell, so that a pass of any length may follow.
    pub fn wake_occupied(&mut self, sweeper: &mut Sweeper) -> Result<()> {
        let shader = self.bind_marker("mark_listed_cells")?;
        let visit = ListVisit::plain(shader, BLOCK_ROWS.into());
        self.update(MarkReader::Occupancy, &[visit], sweeper.pacer())
    }

    /// The shader that follows a listed pass, and marks what the pass changed.
    pub fn change_marker(&mut self) -> Result<BoundShader> {
        if let Some(shader) = &self.change_marker {
            return Ok(shader.clone());
        }
        let shader = self.bind_marker("mark_listed_changes")?;
        self.change_marker = Some(shader.clone());
        Ok(shader)
    }

    fn bind_marker(&self, entry_point: &'static str) -> Result<BoundShader> {
        let shader = ComputeShader {
            label: entry_point,
            source: MARK_SOURCE,
            entry_point,
            bindings: MARK_BINDINGS,
        };
        self.textures.bind(&shader, &[(BUFFER, &self.marks)])
    }

    /// Lists the blocks that a reader must visit. It is behind until it calls `catch_up`.
    pub fn take_list(&mut self, reader: MarkReader) -> Result<ListLengths> {
        let blocks = if self.is_behind(reader) {
            ListedBlocks::All
        } else {
            ListedBlocks::Marked
        };
        self.is_behind[reader as usize] = true;
        self.lists.list(reader, blocks)
    }

    pub fn catch_up(&mut self, reader: MarkReader) {
        self.is_behind[reader as usize] = false;
    }

    /// Brings a reader up to date, by running these visits over its list.
    pub fn update(
        &mut self,
        reader: MarkReader,
        visits: &[ListVisit],
        pacer: &mut Pacer,
    ) -> Result<()> {
        let list = self.take_list(reader)?;
        self.visit(&list, visits, pacer, &Progress::default())?;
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
        progress: &Progress,
    ) -> Result<()> {
        self.note_visits(list.block_count());
        self.lists.visit(list, visits, pacer, progress)
    }
}
