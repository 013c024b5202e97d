//! The counts of a view that is closer than any level of the pyramid. While the view stays where it is,
//! only the blocks that have changed are counted again.

use super::lists::Reader;
use super::marks::Activity;
use super::recount::Recount;
use crate::engine::gpu::storage::{BLOCK_ROWS, COUNT_BYTES, TEXEL_CELLS};
use crate::engine::gpu::sweep::{Sweeper, count_blocks};
use crate::engine::{BlockRect, Layer};
use crate::life::{Progress, Result};

pub struct ViewCounts {
    pub region: BlockRect,
    layer: Layer,
    /// Row after row.
    pub counts: wgpu::Buffer,
    /// None until `counts` has been filled.
    recount: Option<Recount>,
}

impl ViewCounts {
    pub fn new(activity: &Activity, region: BlockRect, layer: Layer) -> Result<Self> {
        let bytes = COUNT_BYTES * region.block_count() as u64;
        Ok(Self {
            region,
            layer,
            counts: activity
                .textures()
                .gpu
                .storage_buffer("counts in view", bytes)?,
            recount: None,
        })
    }

    /// For `Layer::Changes` the back side must hold the generation to compare with.
    pub fn refresh(&mut self, activity: &mut Activity, sweeper: &mut Sweeper) -> Result<()> {
        let cells_in_view = (self.region.block_count() as u64) << (2 * self.region.level);
        let blocks_in_view = cells_in_view.div_ceil((BLOCK_ROWS * TEXEL_CELLS).into());
        // Between dense passes everything has changed, and a list would only say so.
        if activity.is_behind(Reader::Step) {
            self.recount = None;
            activity.note_visits(blocks_in_view);
            return count_blocks(sweeper, self.region, self.layer, &self.counts);
        }

        let reader = match self.layer {
            Layer::Cells => Reader::CellView,
            Layer::Changes => Reader::ChangeView,
        };
        let changed = activity.take_list(reader)?;
        match &self.recount {
            Some(recount) if changed.block_count() < blocks_in_view => {
                activity.visit(
                    &changed,
                    &recount.stages(),
                    sweeper.pacer(),
                    &Progress::default(),
                )?;
            }
            _ => {
                activity.note_visits(blocks_in_view);
                count_blocks(sweeper, self.region, self.layer, &self.counts)?;
            }
        }
        if self.recount.is_none() {
            self.recount = Some(Recount::new(
                activity,
                self.region,
                self.layer,
                &self.counts,
            )?);
        }
        activity.catch_up(reader);
        Ok(())
    }
}
