//! The GPU engine: two bit-packed textures, ping-ponged by the step shader.

mod adapters;
mod capacity;
mod ceilings;
mod circuit;
mod density;
mod device;
mod edit;
mod kernel;
mod layout;
mod pacer;
mod readback;
mod shape_cache;
mod stepper;
mod sweep;
mod textures;
mod tuning;

pub use adapters::{
    NO_ADAPTER, adapter_name, headless_instance, instance_descriptor, usable_adapters,
};
pub use capacity::Capacity;
pub use ceilings::Ceilings;
pub use device::Gpu;
pub use kernel::Shape;
pub use textures::Textures;
#[cfg(feature = "internals")]
pub use {
    kernel::{Kernel, Variant},
    layout::{Layout, TextureLimits},
    sweep::Shader,
};

use super::{
    BlockRect, Count, DeviceInfo, EditError, Engine, EngineInfo, EngineKind, Layer, Setup, Storage,
    View,
};
use crate::life::{
    Band, BandSink, Density, Error, Ink, Progress, Rect, Result, Rule, Soup, Topology,
};
use pacer::Pacer;
use shape_cache::ShapeCache;
use std::sync::Arc;
use std::time::Duration;
use stepper::Stepper;

pub struct GpuEngine {
    textures: Arc<Textures>,
    stepper: Stepper,
    sweeps: Pacer,
    slice: Duration,
    cache: Option<ShapeCache>,
    is_tuned: bool,
    pyramid_shows: Option<(u64, Layer)>,
}

impl GpuEngine {
    pub fn new(rule: Rule, topology: Topology, setup: &Setup, progress: &Progress) -> Result<Self> {
        let size = topology
            .size()
            .expect("`EngineKind::check_support` lets only bounded boards through");
        let gpu = &setup.devices.gpu()?;
        let capacity = setup
            .capacity
            .clone()
            .unwrap_or_else(|| Capacity::of(&gpu.adapter));
        let layout = layout::Layout::new(topology, capacity.textures)
            .ok_or_else(|| capacity.refusal(size, None, capacity.memory))?;
        if capacity.memory_is_known && layout.bytes() > capacity.memory {
            return Err(capacity.refusal(size, Some(layout.bytes()), capacity.memory));
        }
        if let Some(shape) = setup.shape.filter(|shape| !shape.runs_on(gpu)) {
            return Err(Error::invalid(format!(
                "the kernel {shape} needs subgroups, which {} lacks",
                gpu.name()
            )));
        }
        let cache = setup
            .cache_folder
            .as_ref()
            .map(|folder| ShapeCache::new(folder, gpu, &layout));
        // A software adapter compiles in its queue, so the window's frames wait for that.
        let light =
            (gpu.is_software() && setup.pace.is_watched).then(|| tuning::light_shape(gpu, &layout));
        let known = setup
            .shape
            .or(light)
            .or_else(|| cache.as_ref()?.shape().filter(|shape| shape.runs_on(gpu)));
        let shape = known.unwrap_or_else(|| tuning::likely_shape(gpu, &layout));
        let textures = Arc::new(Textures::allocate(gpu, layout, &capacity, progress)?);
        Ok(Self {
            stepper: Stepper::new(&textures, rule, shape, true, setup.pace.slice)?,
            sweeps: Pacer::new(setup.pace.slice, if gpu.is_software() { 2e7 } else { 1e9 }),
            textures,
            slice: setup.pace.slice,
            cache,
            is_tuned: known.is_some(),
            pyramid_shows: None,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.textures.gpu
    }

    pub fn shape(&self) -> Shape {
        self.stepper.kernel.shape
    }

    /// The rows where a texture or one of its folds begins.
    pub fn texture_borders(&self) -> Vec<i64> {
        let (layout, top) = (
            &self.textures.layout,
            self.textures.layout.size.centred().top,
        );
        let starts = layout
            .slabs
            .iter()
            .flat_map(|slab| slab.board_rows().step_by(1 << slab.fold_shift));
        starts.map(|row| top + i64::from(row)).collect()
    }

    /// Times the likely kernels on this board, takes the fastest and remembers it.
    fn race_kernels(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        let rule = self.stepper.kernel.rule;
        self.stepper.pacer.finish(&self.textures.gpu)?;
        self.stepper.wake_all();
        let results = tuning::race(&self.textures, rule, self.slice, progress)?;
        if let Some(&(shape, _)) = results.first() {
            self.stepper = Stepper::new(&self.textures, rule, shape, true, self.slice)?;
            self.cache.as_ref().and_then(|cache| cache.keep(shape));
        }
        self.is_tuned = true;
        Ok(results)
    }

    /// The part of a rectangle that is on the board, measured from the board's top-left cell.
    fn on_board(&self, area: Rect) -> Option<Rect> {
        let board = self.textures.layout.size.centred();
        Some(area.intersection(board)?.moved(-board.left, -board.top))
    }
}

impl Engine for GpuEngine {
    fn info(&self) -> EngineInfo {
        let device = DeviceInfo {
            adapter: self.gpu().name(),
            is_software: self.gpu().is_software(),
            kernel: self.shape(),
            bytes: self.textures.layout.bytes(),
            longest_submission: self.stepper.pacer.longest,
            texture_borders: self.texture_borders(),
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
        self.gpu().check()
    }

    fn tune(&mut self, progress: &Progress) -> Result<Vec<(Shape, f64)>> {
        self.race_kernels(progress)
    }

    fn ceilings(&mut self, progress: &Progress) -> Result<Option<Ceilings>> {
        self.measure_ceilings(progress).map(Some)
    }

    fn prepare(&mut self, generations: u64, progress: &Progress) -> Result<()> {
        // Tuning takes seconds, so it waits for a run that will take longer. It also times whole
        // passes, which on a slow adapter rules out a huge board.
        let area = self.textures.layout.size.area() as f64;
        let (worth_it, affordable) = if self.gpu().is_software() {
            (1e12, 3e8)
        } else {
            (5e13, f64::INFINITY)
        };
        if !self.is_tuned && area * generations as f64 >= worth_it && area <= affordable {
            self.race_kernels(progress)?;
        }
        let mut left = generations;
        while left > 0 {
            let pass = self.shape().next_pass(left);
            self.stepper.compile(pass)?;
            left %= u64::from(pass);
        }
        self.finish()
    }

    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        self.stepper.advance(most, progress)
    }

    fn finish(&mut self) -> Result<()> {
        self.sweeps.finish(&self.textures.gpu)?;
        self.stepper.pacer.finish(&self.textures.gpu)
    }

    fn count(&mut self) -> Result<Count> {
        self.finish()?;
        self.tally()
    }

    fn read(&mut self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        self.finish()?;
        self.read_bands(area, sink)
    }

    fn paint(&mut self, band: &Band, ink: Ink) -> Result<()> {
        self.paint_band(band, ink)
    }

    fn clear(&mut self, area: Rect) -> Result<()> {
        self.fill_with(
            Soup {
                seed: 0,
                density: Density::new(0.0)?,
                area,
            },
            &Progress::default(),
        )
    }

    fn fill(&mut self, soup: Soup, progress: &Progress) -> Result<(), EditError> {
        self.fill_with(soup, progress).map_err(EditError::Spoilt)
    }

    fn density(&mut self, window: BlockRect, layer: Layer) -> Result<Vec<f32>> {
        self.finish()?;
        self.count_blocks(window, layer)
    }

    fn direct_view(&mut self, level: u32) -> Result<Option<View>> {
        if self.textures.pyramid_level(level).is_some() {
            self.finish()?;
            self.refresh_pyramid(Layer::Cells)?;
        }
        Ok(Some(View::Device(self.textures.clone())))
    }
}
