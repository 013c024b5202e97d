//! Listed passes, which advance only the blocks that are awake, and mark those that the next needs.

use super::dense::step_pacer;
use super::pass_kernels::PassKernels;
use super::pipelines::Pipelines;
use super::schedule::Costs;
use crate::engine::gpu::activity::{Activity, Listing, Reader};
use crate::engine::gpu::device::{Gpu, Pacer};
use crate::host::{Duration, Instant};
use crate::life::{Progress, Result};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

pub struct ListedPasses {
    pub pipelines: Pipelines,
    /// By the generations of a pass.
    kernels: FxHashMap<u32, PassKernels>,
    pub pacer: Pacer,
}

impl ListedPasses {
    pub fn new(gpu: &Gpu, pipelines: Pipelines, slice: Duration) -> Self {
        Self {
            pipelines,
            kernels: FxHashMap::default(),
            pacer: step_pacer(gpu, slice),
        }
    }

    fn bind(&mut self, activity: &Activity, generations: u32) -> Result<()> {
        if let Entry::Vacant(entry) = self.kernels.entry(generations) {
            let pipeline = self.pipelines.get(generations)?;
            entry.insert(PassKernels::new(activity, pipeline, generations)?);
        }
        Ok(())
    }

    /// Makes from 1 to `most_passes` passes, and says how many. The first is over `awake`, which the
    /// step has just taken. As with dense passes, after any error but a loss it has made none.
    pub fn run(
        &mut self,
        activity: &mut Activity,
        awake: &Listing,
        generations: u32,
        most_passes: u64,
        costs: &Costs,
        progress: &Progress,
    ) -> Result<u64> {
        self.bind(activity, generations)?;
        let fitting =
            costs.listed_passes_in(self.pacer.allowance(), awake.block_count(), generations);
        let rounds = u64::from(activity.lists().most_rounds());
        let passes = fitting.min(most_passes).min(rounds);
        if passes > 1 {
            self.run_together(activity, generations, passes as u32, costs)?;
            return Ok(passes);
        }

        let stages = self.kernels[&generations].stages();
        activity.visit(awake, &stages, &mut self.pacer, progress)?;
        let textures = activity.textures();
        let result = textures.front_side().other();
        let uniforms = &activity.lists().uniforms;
        let commands = uniforms.record("end a listed pass", |recorder| {
            textures.refresh_borders(recorder, result);
        })?;
        textures.submit_and_show(commands, result)?;
        Ok(1)
    }

    /// Only the device knows how long the later lists are, so the pace is learnt after the event.
    fn run_together(
        &mut self,
        activity: &mut Activity,
        generations: u32,
        passes: u32,
        costs: &Costs,
    ) -> Result<()> {
        let stages = self.kernels[&generations].stages();
        let commands = activity.record_passes(passes, &stages)?;
        let textures = activity.textures().clone();
        let front = textures.front_side();
        let result = if passes.is_multiple_of(2) {
            front
        } else {
            front.other()
        };

        let start = Instant::now();
        textures.submit_and_show(commands, result)?;
        match activity.lists().download_lengths(passes) {
            Ok(lengths) => {
                let blocks = lengths.into_iter().map(u64::from).sum();
                let work = costs.listed_work(passes.into(), blocks, generations);
                self.pacer.learn(work, start.elapsed());
                activity.note_visits(blocks);
            }
            // The passes stand, so only a loss may be an error.
            Err(error) => log::debug!("the lengths of the lists were not read: {error}"),
        }
        textures.gpu.check()
    }

    /// Leaves a later generation on the back side, redoing only the blocks where that may have changed.
    ///
    /// A block that differs between the sides is marked, as after any pass. So the next look visits it
    /// again, and so does the next pass, which has to put its back side right.
    pub fn look_ahead(&mut self, activity: &mut Activity, generations: u32) -> Result<()> {
        self.bind(activity, generations)?;
        let stages = self.kernels[&generations].stages();
        activity.update(Reader::LookAhead, &stages, &mut self.pacer)
    }
}
