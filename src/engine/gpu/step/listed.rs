//! Listed passes, which advance only the blocks that are awake, and mark those that the next needs.

use super::compile::StepShaders;
use super::dense::step_pacer;
use super::plan::BatchUniform;
use super::schedule::{MARK_WORK, PassCosts, block_work};
use crate::engine::gpu::activity::{BlockActivity, ListLengths, ListVisit, MarkReader};
use crate::engine::gpu::device::{Download, Gpu, Pacer};
use crate::engine::gpu::storage::BoundShader;
use crate::host::{Duration, Instant};
use crate::life::{Progress, Result};

/// One listed pass: it steps the blocks, and then marks what has changed. `step` is a plain kernel
/// of `generations`.
pub fn pass_visits(
    activity: &mut BlockActivity,
    step: BoundShader,
    generations: u32,
) -> Result<[ListVisit; 2]> {
    Ok([
        ListVisit::new(step, &BatchUniform::of_list(), block_work(generations)),
        ListVisit::plain(activity.change_marker()?, MARK_WORK),
    ])
}

pub struct ListedPasses {
    pub shaders: StepShaders,
    pub pacer: Pacer,
}

impl ListedPasses {
    pub fn new(gpu: &Gpu, shaders: StepShaders, slice: Duration) -> Self {
        Self {
            shaders,
            pacer: step_pacer(gpu, slice),
        }
    }

    fn visits(&mut self, activity: &mut BlockActivity, generations: u32) -> Result<[ListVisit; 2]> {
        pass_visits(activity, self.shaders.get(generations)?, generations)
    }

    /// Makes from 1 to `most_passes` passes, and says how many. The first is over `awake`, which
    /// the step has just taken. As with dense passes, after any error but a loss it has made none.
    pub fn run(
        &mut self,
        activity: &mut BlockActivity,
        awake: &ListLengths,
        generations: u32,
        most_passes: u64,
        costs: &PassCosts,
        progress: &Progress,
    ) -> Result<u64> {
        let fitting =
            costs.listed_passes_in(self.pacer.allowance(), awake.block_count(), generations);
        let rounds = u64::from(activity.lists().most_rounds());
        let passes = fitting.min(most_passes).min(rounds);
        if passes > 1 {
            self.run_together(activity, generations, passes as u32, costs)?;
            return Ok(passes);
        }

        let visits = self.visits(activity, generations)?;
        activity.visit(awake, &visits, &mut self.pacer, progress)?;
        let textures = activity.textures();
        let result = textures.front_side().other();
        let commands = textures.gpu.encode("end a listed pass", |encoder| {
            textures.refresh_borders(encoder, result)
        })?;
        textures.submit_and_show(commands, result)?;
        Ok(1)
    }

    /// Only the device knows how long the later lists are, so the pacer is told the work
    /// afterwards.
    fn run_together(
        &mut self,
        activity: &mut BlockActivity,
        generations: u32,
        passes: u32,
        costs: &PassCosts,
    ) -> Result<()> {
        let visits = self.visits(activity, generations)?;
        let commands = activity.lists().encode_passes(passes, &visits)?;
        let textures = activity.textures().clone();
        let front = textures.front_side();
        let result = if passes.is_multiple_of(2) {
            front
        } else {
            front.other()
        };

        let start = Instant::now();
        textures.submit_and_show(commands, result)?;
        let download = activity.lists().download_headers(passes);
        match download.and_then(Download::wait) {
            Ok(headers) => {
                let blocks = headers.iter().map(|header| u64::from(header.length)).sum();
                let work = costs.listed_work(passes.into(), blocks, generations);
                self.pacer.learn(work, start.elapsed());
                activity.note_visits(blocks);
            }
            // The board has advanced, so only a lost device may be reported as an error.
            Err(error) => log::debug!("the lengths of the lists were not read: {error}"),
        }
        textures.gpu.check()
    }

    /// Leaves a later generation on the back side, redoing only the blocks where that may have
    /// changed.
    ///
    /// A block that differs between the sides is marked, as after any pass. So the next look visits
    /// it again, and so does the next pass, which has to put its back side right.
    pub fn look_ahead(&mut self, activity: &mut BlockActivity, generations: u32) -> Result<()> {
        let visits = self.visits(activity, generations)?;
        activity.update(MarkReader::LookAhead, &visits, &mut self.pacer)
    }
}
