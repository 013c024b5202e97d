//! The `gpu` engine for rules of more states or longer range. Its board is a bit plane for each
//! digit of the states, and every pass steps all of it.
//!
//! | Part | Its job |
//! |---|---|
//! | `storage` | The buffers, and how a shader is sent over them |
//! | `ghosts` | Fills the margin from across the joins |
//! | `sweeps` | Edits, reads and counts |
//! | `kernel`, `sliced` | The step kernel of each family |

mod ghosts;
mod kernel;
mod sliced;
mod storage;
mod sweeps;

use super::device::{Gpu, MOST_DISPATCHES};
use crate::engine::density::BlockTally;
use crate::engine::planes::PlaneEngine;
use crate::engine::{
    BlockRect, CellEdit, Compilation, Count, EditError, Engine, EngineKind, Layer, Pace, Setup,
    Upcoming, advance_fully,
};
use crate::host::Duration;
use crate::life::{
    BandSink, Budget, Cell, Cells, Error, ErrorKind, Progress, Rect, Result, Rule, Size, Soup,
    TileMap, Topology,
};
use kernel::{PlaneKernel, PlanePass};
use rustc_hash::FxBuildHasher;
use sliced::SlicedLimits;
use std::hash::BuildHasher;
use std::sync::Arc;
use storage::{PlaneBuffers, PlaneLayout, Visit};
use sweeps::PlaneSweeps;

/// A batch of several passes stays below this share of a submission, so that it is never cut in
/// two.
const BATCH_SHARE: f64 = 0.9;

pub struct GpuPlaneEngine {
    rule: Rule,
    buffers: PlaneBuffers,
    sweeps: PlaneSweeps,
    kernel: Arc<PlaneKernel>,
    /// The longest first, and the last is of one generation. There are none until they are
    /// prepared.
    passes: Vec<PlanePass>,
    /// The kernel's check, if that is run in the background. It compiles the passes' shaders.
    compilation: Option<Compilation>,
}

impl GpuPlaneEngine {
    /// An empty board. The topology must be a bounded one. Where frames would wait for its kernel,
    /// that is left until it is needed, since the rule may change again first.
    pub fn new(rule: Rule, topology: Topology, setup: &Setup) -> Result<Self> {
        let gpu = setup.devices.gpu()?;
        let capacity = setup.capacity_of(&gpu);
        let kernel = Arc::new(PlaneKernel::new(rule, SlicedLimits::of(gpu.profile))?);
        let layout = PlaneLayout::new(rule, topology);
        layout.check_fit(kernel.scratch_bytes(&layout), &gpu, &capacity)?;
        gpu.pipelines.keep_recent_kernels(setup.pace.kernels_kept);
        let mut engine = Self::unprepared(&gpu, rule, &kernel, topology, setup.pace.slice)?;
        if setup.pace.compiles_in_background(&gpu) {
            let check = engine.kernel_check();
            engine.compilation = Some(Compilation::start(setup, |_| check()));
        } else if !setup.pace.is_watched {
            engine.prepare(Upcoming::AnyRun)?;
        }
        Ok(engine)
    }

    /// It holds none of the board's buffers, so it may outlive the board.
    fn kernel_check(&self) -> impl FnOnce() -> Result<()> + Send + use<> {
        let gpu = self.buffers.gpu.clone();
        let kernel = self.kernel.clone();
        let rule = self.rule;
        let topology = self.buffers.layout.topology;
        move || check_against_cpu(&gpu, rule, &kernel, topology)
    }

    fn unprepared(
        gpu: &Gpu,
        rule: Rule,
        kernel: &Arc<PlaneKernel>,
        topology: Topology,
        slice: Duration,
    ) -> Result<Self> {
        let layout = PlaneLayout::new(rule, topology);
        Ok(Self {
            rule,
            buffers: PlaneBuffers::allocate(gpu, layout, kernel.scratch_bytes(&layout), slice)?,
            sweeps: PlaneSweeps::new(&layout),
            kernel: kernel.clone(),
            passes: Vec::new(),
            compilation: None,
        })
    }

    fn bind_passes(&mut self) -> Result<()> {
        let Self {
            buffers, kernel, ..
        } = self;
        let mut lengths = vec![kernel.longest_pass(&buffers.layout, buffers.gpu.profile), 1];
        lengths.dedup();
        let passes = lengths
            .into_iter()
            .map(|length| kernel.pass(buffers, length));
        self.passes = passes.collect::<Result<_>>()?;
        Ok(())
    }

    /// Every shader of a board, for the tests to translate.
    #[cfg(feature = "internals")]
    pub fn sources(rule: Rule, topology: Topology, adder: super::Adder) -> Result<[String; 5]> {
        let layout = PlaneLayout::new(rule, topology);
        let PlaneSweeps { edit, read, count } = PlaneSweeps::new(&layout);
        let step = PlaneKernel::new(rule, SlicedLimits::USUAL)?.source(&layout, 2, adder);
        Ok([edit, read, count, ghosts::source(&layout), step])
    }
}

impl Engine for GpuPlaneEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn adapter(&self) -> Option<&Gpu> {
        Some(&self.buffers.gpu)
    }

    fn prepare(&mut self, _work: Upcoming) -> Result<()> {
        if !self.passes.is_empty() {
            return Ok(());
        }
        let checked = self.compilation.as_mut().and_then(Compilation::wait);
        checked.unwrap_or_else(self.kernel_check())?;
        self.bind_passes()
    }

    fn has_kernels_for(&mut self, work: Upcoming) -> Result<bool> {
        let is_compiled = self.compilation.as_ref().is_none_or(Compilation::is_done);
        Ok(is_compiled || work == Upcoming::LookAhead)
    }

    /// Several passes go in one submission or not at all, and a single one leaves the front alone.
    /// So after an error the front is the generation that it was.
    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        self.prepare(Upcoming::Run(most))?;
        let fits = |pass: &&PlanePass| u64::from(pass.generations) <= most;
        let Some(pass) = self.passes.iter().find(fits) else {
            return Ok(0);
        };
        let work: f64 = pass.visits.iter().map(Visit::work).sum();
        let dispatches: usize = pass.visits.iter().map(Visit::dispatches).sum();
        let affordable = (BATCH_SHARE * self.buffers.pacer.allowance() / work) as usize;
        let most_passes = affordable.min(MOST_DISPATCHES / dispatches).max(1);
        let count = (most / u64::from(pass.generations)).min(most_passes as u64);

        let mut front = self.buffers.front;
        let mut visits = Vec::new();
        for _ in 0..count {
            visits.extend(pass.visits.iter().map(|visit| (visit, front)));
            front = front.other();
        }
        self.buffers.send(visits, progress)?;
        self.buffers.front = front;
        Ok(count * u64::from(pass.generations))
    }

    fn finish(&mut self) -> Result<()> {
        self.buffers.pacer.finish()
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let Self {
            buffers, sweeps, ..
        } = self;
        let outcome = match edit {
            CellEdit::Clear(area) => sweeps.fill(buffers, Soup::empty(area)),
            CellEdit::Fill(soup) => sweeps.fill(buffers, soup),
            CellEdit::Paint { ink, .. } => {
                edit.read_painted(progress, &mut |band| sweeps.paint(buffers, &band, ink))
            }
        };
        outcome.map_err(EditError::HalfMade)
    }

    fn count(&mut self) -> Result<Count> {
        let totals = self
            .sweeps
            .totals(&mut self.buffers, self.rule.counted_states())?;
        Ok(totals.to_count(&self.buffers.layout))
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match area.intersection(self.buffers.layout.topology.area()) {
            Some(on_board) => self.sweeps.read(&mut self.buffers, on_board, sink),
            None => Ok(()),
        }
    }

    fn density(&mut self, blocks: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        let counted = (layer == Layer::Live).then(|| self.rule.live_states());
        let mut tally = BlockTally::new(blocks, self.buffers.layout.topology);
        self.sweeps.tally(&mut self.buffers, &mut tally, counted)?;
        Ok(tally.into_counts())
    }

    fn fingerprint_time(&self) -> Option<Duration> {
        const ROUND_TRIPS: Duration = Duration::from_millis(1);
        let seconds_per_byte = if self.buffers.gpu.is_software() {
            1e-9
        } else {
            3e-11
        };
        let bytes = self.buffers.layout.side_bytes();
        Some(ROUND_TRIPS + Duration::from_secs_f64(bytes as f64 * seconds_per_byte))
    }

    fn fingerprint(&mut self) -> Result<u64> {
        let totals = self.sweeps.totals(&mut self.buffers, None)?;
        Ok(FxBuildHasher.hash_one(totals))
    }
}

/// Runs each length of pass on a small board of random states, since a driver may miscompile a
/// shader this large.
fn check_against_cpu(
    gpu: &Gpu,
    rule: Rule,
    kernel: &Arc<PlaneKernel>,
    like: Topology,
) -> Result<()> {
    let topology = like.resized(Size::new(150, 70)?);
    let state_at = |cell: Cell| {
        let random = FxBuildHasher.hash_one(FxBuildHasher.hash_one(cell)) >> 16;
        // Most rules of many states do little unless many cells are in the first two.
        let states = if random.is_multiple_of(4) {
            rule.states()
        } else {
            2
        };
        (cell, (random / 4 % u64::from(states)) as u8)
    };
    let cells = Cells::from(TileMap::from_iter(
        topology.area().positions().map(state_at),
    ));
    let slice = Pace::BATCH.slice;
    let mut on_gpu = GpuPlaneEngine::unprepared(gpu, rule, kernel, topology, slice)?;
    on_gpu.bind_passes()?;
    let budget = Budget::unlimited();
    let mut on_cpu = PlaneEngine::new(rule, topology, &budget, slice);
    let generations = on_gpu
        .passes
        .iter()
        .map(|pass| u64::from(pass.generations))
        .sum();
    let outcome_on = |engine: &mut dyn Engine| {
        let progress = Progress::default();
        engine.edit(CellEdit::load(&cells, topology.area()), &progress)?;
        advance_fully(engine, generations, &progress)?;
        TileMap::collect(&budget, |sink| engine.read(topology.area(), sink))
    };
    if outcome_on(&mut on_gpu)? == outcome_on(&mut on_cpu)? {
        return Ok(());
    }
    let message = format!("{} gives wrong cells under {rule}", gpu.name());
    Err(Error::new(ErrorKind::Device, message))
}
