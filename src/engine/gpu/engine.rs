//! The GPU's parts, put together as an `Engine`.

use super::activity::{BlockActivity, BoardTotals, CellCounter, Pyramid, ViewCounts};
use super::device::Gpu;
use super::edit::GpuEditor;
use super::step::{Shape, StepCounts};
use super::storage::{COUNT_BYTES, Textures};
use super::sweep::{Sweeper, read_bands};
use super::tuning::{Ceilings, KernelChoice, check_named_shape, measure_ceilings};
use crate::engine::{
    BlockRect, CellEdit, Count, EditError, Engine, EngineKind, Layer, Setup, Upcoming, View,
};
use crate::host::Duration;
use crate::life::{BandSink, Progress, Rect, Result, Rule, Soup, Topology};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::Arc;

pub struct GpuEngine {
    textures: Arc<Textures>,
    kernel: KernelChoice,
    sweeper: Sweeper,
    activity: BlockActivity,
    counter: CellCounter,
    /// Each is made when a view from afar first needs it.
    pyramids: FxHashMap<Layer, Pyramid>,
    /// The counts of the last close view that was asked for.
    views: FxHashMap<Layer, ViewCounts>,
}

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub adapter: String,
    /// The adapter is a driver that runs on the CPU.
    pub is_software: bool,
    pub kernel: Shape,
    /// The device memory that the board takes.
    pub bytes: u64,
    pub longest_submission: Duration,
    /// The blocks of 128×32 cells that have been stepped or read again, over all passes and views.
    #[cfg_attr(
        not(feature = "internals"),
        expect(dead_code, reason = "the tests read it")
    )]
    pub blocks_visited: u64,
    pub steps: StepCounts,
    pub block_count: u64,
    /// The rows where a texture or one of its folds begins.
    pub texture_borders: Vec<i64>,
}

impl GpuEngine {
    /// An empty board. The topology must be a bounded one.
    pub fn new(rule: Rule, topology: Topology, setup: &Setup, progress: &Progress) -> Result<Self> {
        let gpu = setup.devices.gpu()?;
        let capacity = setup.capacity_of(&gpu);
        let layout = capacity.lay_out(topology)?;
        check_named_shape(&gpu, setup)?;

        let textures = Arc::new(Textures::allocate(&gpu, layout, &capacity, progress)?);
        let activity = BlockActivity::new(&textures)?;
        Ok(Self {
            kernel: KernelChoice::new(&textures, rule, setup)?,
            sweeper: Sweeper::new(&textures, setup.pace.slice),
            counter: CellCounter::new(&textures)?,
            pyramids: FxHashMap::default(),
            views: FxHashMap::default(),
            activity,
            textures,
        })
    }

    pub fn info(&self) -> DeviceInfo {
        let Textures { gpu, layout, .. } = &*self.textures;
        let steps = self.kernel.stepper.counts();
        DeviceInfo {
            adapter: gpu.name(),
            is_software: gpu.is_software(),
            kernel: self.kernel.shape(),
            bytes: layout.bytes(),
            longest_submission: self.kernel.stepper.longest_submission(),
            blocks_visited: steps.blocks + self.activity.blocks_visited(),
            steps,
            block_count: layout.block_count(),
            texture_borders: layout.texture_borders(),
        }
    }

    /// Changes the rule in place. After a failure the rule is as it was.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.textures.gpu.check()?;
        self.kernel.set_rule(rule, &mut self.activity)
    }

    /// False while the kernel is a guess that a race may still replace.
    pub fn is_tuned(&self) -> bool {
        self.kernel.is_tuned()
    }

    /// Times the candidate kernels on this board and takes the fastest. Gives each one's cell
    /// updates a second, fastest first.
    pub fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        self.kernel.tune(&mut self.activity, progress)
    }

    pub fn ceilings(&mut self, progress: &Progress) -> Result<Ceilings> {
        measure_ceilings(
            &self.kernel.factory,
            &mut self.kernel.stepper,
            &mut self.activity,
            &mut self.sweeper,
            progress,
        )
    }

    /// A view of the textures themselves, for drawing with blocks of side `2^level`.
    pub fn direct_view(&mut self, level: u32) -> Result<View> {
        if self.textures.layout.pyramid_level(level).is_some() {
            self.finish()?;
            let counts = self.refreshed_pyramid(Layer::Cells)?.counts.clone();
            self.textures.front.lock().pyramid = Some(counts);
        }
        Ok(View::Device(self.textures.clone()))
    }

    fn editor(&mut self) -> GpuEditor<'_> {
        GpuEditor {
            textures: &self.textures,
            sweeper: &mut self.sweeper,
            activity: &mut self.activity,
        }
    }

    fn totals(&mut self) -> Result<BoardTotals> {
        self.finish()?;
        self.counter.totals(&mut self.activity, &mut self.sweeper)
    }

    fn refreshed_view(&mut self, region: BlockRect, layer: Layer) -> Result<&ViewCounts> {
        let mut view = match self.views.remove(&layer) {
            Some(view) if view.region == region => view,
            _ => ViewCounts::new(&self.textures, region, layer)?,
        };
        view.refresh(&mut self.activity, &mut self.sweeper)?;
        Ok(self.views.entry(layer).or_insert(view))
    }

    fn refreshed_pyramid(&mut self, layer: Layer) -> Result<&Pyramid> {
        let pyramid = match self.pyramids.entry(layer) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Pyramid::new(&self.textures, layer)?),
        };
        pyramid.refresh(&mut self.activity, &mut self.sweeper)?;
        Ok(pyramid)
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn adapter(&self) -> Option<&Gpu> {
        Some(&self.textures.gpu)
    }

    fn prepare(&mut self, work: Upcoming) -> Result<()> {
        self.kernel.compile_for(work, &mut self.activity)?;
        self.finish()
    }

    fn has_kernels_for(&mut self, work: Upcoming) -> Result<bool> {
        self.kernel.has_kernels_for(work, &mut self.activity)
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let method = self.kernel.choose(most, &mut self.activity)?;
        let stepper = &mut self.kernel.stepper;
        stepper.advance(&mut self.activity, method, most, progress)
    }

    fn finish(&mut self) -> Result<()> {
        self.kernel.stepper.finish()?;
        self.sweeper.finish()
    }

    fn count(&mut self) -> Result<Count> {
        Ok(self.totals()?.to_count(self.textures.layout.size.centred()))
    }

    fn fingerprint_time(&self) -> Option<Duration> {
        const ROUND_TRIPS: Duration = Duration::from_millis(1);
        let Textures { gpu, layout, .. } = &*self.textures;
        let seconds_per_block = if gpu.is_software() { 2.5e-7 } else { 1.5e-8 };
        Some(ROUND_TRIPS + Duration::from_secs_f64(layout.block_count() as f64 * seconds_per_block))
    }

    fn fingerprint(&mut self) -> Result<u64> {
        Ok(FxBuildHasher.hash_one(self.totals()?))
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.finish()?;
        read_bands(&mut self.sweeper, area, sink)
    }

    fn edit(&mut self, edit: CellEdit<'_>, progress: &Progress) -> Result<(), EditError> {
        let mut editor = self.editor();
        match edit {
            CellEdit::Clear(area) => editor.fill(Soup::empty(area), progress),
            CellEdit::Fill(soup) => editor.fill(soup, progress),
            CellEdit::Paint { ink, .. } => edit
                .read_painted(progress, &mut |band| editor.paint(&band, ink))
                .map_err(EditError::HalfMade),
        }
    }

    /// Fine levels are counted from the cells, and coarse ones are copied from a pyramid.
    fn density(&mut self, wanted: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        self.finish()?;
        if layer == Layer::Changes {
            // The counts compare the front with the later generation that this leaves on the back.
            self.kernel.stepper.look_ahead(&mut self.activity)?;
        }
        let textures = self.textures.clone();
        let gpu = &textures.gpu;
        let block_count = wanted.block_count();
        let Some(level) = textures.layout.pyramid_level(wanted.level) else {
            let view = self.refreshed_view(wanted, layer)?;
            return gpu.download(&view.counts, block_count)?.wait();
        };
        let counts = gpu.storage_buffer("block counts", COUNT_BYTES * block_count as u64)?;
        let pyramid = self.refreshed_pyramid(layer)?;
        pyramid.copy_counts(&textures, level, wanted, &counts)?;
        gpu.download(&counts, block_count)?.wait()
    }
}
