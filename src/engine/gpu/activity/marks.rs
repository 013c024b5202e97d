//! The record of what has changed on a board, and of how much of that each reader has seen.

use super::lists::{Listing, Lists, Reader, Selection};
use super::visit::{BlockKernel, Stage, VisitPlan};
use crate::engine::gpu::device::BindingKind::{
    self, DynamicUniform, InputTexture, ReadOnlyStorage, ReadWriteStorage, Uniform,
};
use crate::engine::gpu::device::binding::{BUFFER, DISPATCH, LISTS, OTHER_SIDE, SLAB, SOURCE};
use crate::engine::gpu::device::{Commands, ComputeShader, Pacer};
use crate::engine::gpu::storage::{BLOCK_ROWS, Textures};
use crate::engine::gpu::sweep::{MARK_SOURCE, Shader, Sweep, SweepUniform, Sweeper};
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

pub struct Activity {
    textures: Arc<Textures>,
    lists: Lists,
    /// By reader: it has missed changes that left no marks, and must take every block. A reader that
    /// has taken its list counts as this until it has been through it, so a failure loses nothing.
    is_behind: [bool; Reader::COUNT],
    blocks_visited: u64,
}

impl Activity {
    /// For a board that is empty on both sides.
    pub fn new(textures: &Arc<Textures>) -> Result<Self> {
        Ok(Self {
            textures: textures.clone(),
            lists: Lists::new(textures)?,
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

    pub fn is_behind(&self, reader: Reader) -> bool {
        self.is_behind[reader as usize]
    }

    /// For a change that left no marks.
    pub fn mark_everything(&mut self) {
        self.is_behind.fill(true);
    }

    /// For when the back side has been written over. Only a block that is the same on both sides
    /// may be left out of a pass.
    pub fn forget_back_side(&mut self) {
        self.is_behind[Reader::Step as usize] = true;
        self.is_behind[Reader::LookAhead as usize] = true;
    }

    /// Marks an edit that has been drawn on the back side, and is about to be copied to the front.
    pub fn mark_edit(&mut self, cells: Rect, sweeper: &mut Sweeper) -> Result<()> {
        if !self.is_behind.contains(&false) {
            return Ok(());
        }
        self.mark_differences(cells, sweeper)
    }

    /// Finds which blocks are awake, straight after a dense pass, by comparing the whole of the sides.
    pub fn survey(&mut self, sweeper: &mut Sweeper) -> Result<()> {
        debug_assert!(!self.is_behind.contains(&false));
        let gpu = &self.textures.gpu;
        gpu.encode_and_submit("clear the marks", |encoder| {
            encoder
                .outside_pass()
                .clear_buffer(&self.lists.marks, 0, None);
            Ok(())
        })?;
        self.mark_differences(self.textures.layout.all_cells(), sweeper)?;
        self.catch_up(Reader::Step);
        Ok(())
    }

    fn mark_differences(&self, cells: Rect, sweeper: &mut Sweeper) -> Result<()> {
        sweeper.run_to_end(&Sweep {
            shader: Shader::Mark,
            region: SweepUniform::over(cells, BLOCK_ROWS),
            source: self.textures.front_side(),
            buffer: Some(&self.lists.marks),
        })
    }

    /// Marks all that is near a live cell, so that a pass of any length may follow.
    pub fn wake_occupied(&mut self, sweeper: &mut Sweeper) -> Result<()> {
        let kernel = self.mark_kernel("mark_listed_cells")?;
        let stage = Stage::plain(&kernel, BLOCK_ROWS.into());
        self.update(Reader::Occupancy, &[stage], sweeper.pacer())
    }

    /// The kernel that follows a listed pass, and marks what that changed.
    pub fn change_marker(&self) -> Result<BlockKernel> {
        self.mark_kernel("mark_listed_changes")
    }

    fn mark_kernel(&self, entry_point: &'static str) -> Result<BlockKernel> {
        let shader = ComputeShader {
            label: entry_point,
            source: MARK_SOURCE,
            entry_point,
            bindings: MARK_BINDINGS,
        };
        self.kernel(&shader, &[(BUFFER, &self.lists.marks)])
    }

    pub fn kernel(
        &self,
        shader: &ComputeShader<'_>,
        own: &[(u32, &wgpu::Buffer)],
    ) -> Result<BlockKernel> {
        BlockKernel::new(&self.textures, &self.lists, shader, own)
    }

    /// Lists the blocks that a reader must visit. It is behind until it calls `catch_up`.
    pub fn take_list(&mut self, reader: Reader) -> Result<Listing> {
        let selection = if self.is_behind(reader) {
            Selection::All
        } else {
            Selection::Marked
        };
        self.is_behind[reader as usize] = true;
        self.lists.list(reader, selection)
    }

    pub fn catch_up(&mut self, reader: Reader) {
        self.is_behind[reader as usize] = false;
    }

    /// Brings a reader up to date, by running these stages over its list.
    pub fn update(
        &mut self,
        reader: Reader,
        stages: &[Stage<'_>],
        pacer: &mut Pacer,
    ) -> Result<()> {
        let listing = self.take_list(reader)?;
        self.visit(&listing, stages, pacer, &Progress::default())?;
        self.catch_up(reader);
        Ok(())
    }

    /// Runs each stage over the whole list in turn, with the front as their source. The last
    /// submission may still be running on return.
    pub fn visit(
        &mut self,
        listing: &Listing,
        stages: &[Stage<'_>],
        pacer: &mut Pacer,
        progress: &Progress,
    ) -> Result<()> {
        self.note_visits(listing.block_count());
        let source = self.textures.front_side();
        let mut plan = VisitPlan::new(listing, stages.iter().map(|stage| stage.work));
        while !plan.is_done() {
            progress.check()?;
            let most_pieces = self.lists.most_dispatches();
            let (pieces, work) = plan.next_submission(pacer.allowance(), most_pieces);
            let commands = self.lists.uniforms.record("listed blocks", |recorder| {
                for piece in &pieces {
                    piece.record(recorder, &self.lists, stages, source);
                }
            })?;
            pacer.track(self.textures.gpu.submit(commands)?, work)?;
        }
        Ok(())
    }

    /// Records passes that need no word from the host. The first runs over the list that the step has
    /// just taken, and each of the others over a list that the device makes from the marks before it.
    pub fn record_passes(&self, passes: u32, stages: &[Stage<'_>]) -> Result<Commands> {
        let lists = &self.lists;
        let mut source = self.textures.front_side();
        lists.uniforms.record("listed passes", |recorder| {
            lists.clear_headers(recorder, 1..passes);
            for round in 0..passes {
                if round > 0 {
                    lists.record_listing(recorder, round, Reader::Step, Selection::Marked);
                }
                for stage in stages {
                    for slab in 0..self.textures.slabs.len() {
                        let part = lists.part(round, slab);
                        stage.record(recorder, slab, source, part, lists.workgroups_of(part));
                    }
                }
                source = source.other();
                self.textures.refresh_borders(recorder, source);
            }
        })
    }
}
