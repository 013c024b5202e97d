//! The GPU's parts, put together as an `Engine`.

use super::device::Gpu;
use super::step::{Mode, Outcome, Shape, Stepper};
use super::storage::{COUNT_BYTES, Capacity, Layout, Textures};
use super::sweep::{Editor, Pyramid, Sweeper, count_blocks, count_cells, read_bands};
use super::tuning::{Candidates, Ceilings, ShapeCache, is_worth_racing, measure_ceilings, race};
use crate::engine::{
    ACTIVITY_GENERATIONS, BlockRect, Count, DeviceInfo, EditError, Engine, EngineInfo, EngineKind,
    Layer, Setup, Storage, View,
};
use crate::life::{
    Band, BandSink, Density, Error, Ink, Progress, Rect, Result, Rule, Soup, Topology,
};
use std::sync::Arc;
use std::time::Duration;

pub struct GpuEngine {
    textures: Arc<Textures>,
    stepper: Stepper,
    sweeper: Sweeper,
    pyramid: Pyramid,
    /// How long a submission should take.
    slice: Duration,
    shape_cache: Option<ShapeCache>,
    /// The stepper's shape is more than a guess, so no run starts a race.
    is_tuned: bool,
}

impl GpuEngine {
    /// An empty board. The topology must be a bounded one.
    pub fn new(rule: Rule, topology: Topology, setup: &Setup, progress: &Progress) -> Result<Self> {
        let gpu = setup.devices.gpu()?;
        let capacity = match &setup.capacity {
            Some(capacity) => capacity.clone(),
            None => Capacity::of(&gpu.adapter),
        };
        let layout = capacity.lay_out(topology)?;

        let cache_folder = setup.cache_folder.as_deref();
        let shape_cache = cache_folder.map(|folder| ShapeCache::new(folder, &gpu, layout.size));
        let settled = settled_shape(&gpu, &layout, setup, shape_cache.as_ref())?;
        let shape = settled.unwrap_or_else(|| Candidates::new(&gpu, &layout).likeliest());
        let slabs = layout.slabs.len();
        log::debug!("a {topology} in {slabs} slab(s) starts with the kernel {shape}");

        let textures = Arc::new(Textures::allocate(&gpu, layout, &capacity, progress)?);
        let slice = setup.pace.slice;
        Ok(Self {
            stepper: Stepper::new(&textures, rule, shape, Mode::Normal, slice)?,
            sweeper: Sweeper::new(&textures, slice),
            pyramid: Pyramid::default(),
            textures,
            slice,
            shape_cache,
            is_tuned: settled.is_some(),
        })
    }

    fn editor(&mut self) -> Editor<'_> {
        Editor {
            textures: &self.textures,
            sweeper: &mut self.sweeper,
            stepper: &mut self.stepper,
        }
    }
}

/// The shape to keep to, if there is a reason not to look for a better one.
fn settled_shape(
    gpu: &Gpu,
    layout: &Layout,
    setup: &Setup,
    cache: Option<&ShapeCache>,
) -> Result<Option<Shape>> {
    if let Some(shape) = setup.shape {
        if !shape.runs_on(gpu) {
            let adapter = gpu.name();
            return Err(Error::invalid(format!(
                "the kernel {shape} needs subgroups, which {adapter} lacks"
            )));
        }
        return Ok(Some(shape));
    }
    // A software adapter compiles in its queue, so the window's frames wait for that.
    if gpu.is_software() && setup.pace.is_watched {
        return Ok(Some(Candidates::new(gpu, layout).quick_to_compile()));
    }
    let cached = cache.and_then(ShapeCache::shape);
    Ok(cached.filter(|shape| shape.runs_on(gpu)))
}

impl Engine for GpuEngine {
    fn info(&self) -> EngineInfo {
        let Textures { gpu, layout, .. } = &*self.textures;
        let device = DeviceInfo {
            adapter: gpu.name(),
            is_software: gpu.is_software(),
            kernel: self.stepper.shape(),
            bytes: layout.bytes(),
            longest_submission: self.stepper.longest_submission(),
            texture_borders: layout.texture_borders(),
        };
        EngineInfo {
            kind: EngineKind::Gpu,
            storage: Storage::Device,
            device: Some(device),
        }
    }

    fn try_set_rule(&mut self, rule: Rule) -> bool {
        self.stepper.set_rule(rule);
        true
    }

    fn check_device(&self) -> Result<()> {
        self.textures.gpu.check()
    }

    fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        let rule = self.stepper.rule();
        self.stepper.finish()?;
        // The race writes over the back side.
        self.stepper.wake_all();
        let results = race(&self.textures, rule, self.slice, progress)?;
        if let Some(&(winner, _)) = results.first() {
            log::info!("{winner} is the fastest of {} kernels", results.len());
            self.stepper = Stepper::new(&self.textures, rule, winner, Mode::Normal, self.slice)?;
            if let Some(cache) = &self.shape_cache {
                cache.keep(winner);
            }
        }
        self.is_tuned = true;
        Ok(results)
    }

    fn ceilings(&mut self, progress: &Progress) -> Result<Option<Ceilings>> {
        let ceilings =
            measure_ceilings(&mut self.stepper, &mut self.sweeper, self.slice, progress)?;
        Ok(Some(ceilings))
    }

    fn prepare(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        if !self.is_tuned && is_worth_racing(&self.textures, generations) {
            self.tune(progress)?;
        }
        self.stepper.compile_for(generations)?;
        self.finish()
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        self.stepper.advance(most, progress)
    }

    fn finish(&mut self) -> Result<()> {
        self.sweeper.finish()?;
        self.stepper.finish()
    }

    fn count(&mut self) -> Result<Count> {
        self.finish()?;
        count_cells(&mut self.sweeper)
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.finish()?;
        read_bands(&mut self.sweeper, area, sink)
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        self.editor().paint(band, ink)
    }

    fn clear(&mut self, area: Rect) -> Result<()> {
        let emptiness = Soup {
            seed: 0,
            density: Density::new(0.0)?,
            area,
        };
        Ok(self.fill(emptiness, &Progress::default())?)
    }

    fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        self.editor().fill(soup, progress)
    }

    /// Fine levels are counted from the cells, and coarse ones are copied from the pyramid.
    fn density(&mut self, wanted: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        self.finish()?;
        if layer == Layer::Changes {
            // The sweeps compare the front with the later generation that this leaves on the back.
            let to_the_end = Progress::default();
            self.stepper
                .run(ACTIVITY_GENERATIONS, 1, Outcome::Scratch, &to_the_end)?;
        }
        let Textures { gpu, layout, .. } = &*self.textures;
        let sweeper = &mut self.sweeper;
        let block_count = wanted.block_count();
        let counts = gpu.storage_buffer("block counts", COUNT_BYTES * block_count as u64)?;
        if let Some(level) = layout.pyramid_level(wanted.level) {
            self.pyramid
                .copy_blocks(sweeper, level, wanted, layer, &counts)?;
        } else {
            count_blocks(sweeper, wanted, layer, &counts)?;
        }
        gpu.download(&counts, block_count)
    }

    fn direct_view(&mut self, level: u32) -> Result<Option<View>> {
        if self.textures.layout.pyramid_level(level).is_some() {
            self.finish()?;
            self.pyramid.refresh(&mut self.sweeper, Layer::Cells)?;
        }
        Ok(Some(View::Device(self.textures.clone())))
    }
}
