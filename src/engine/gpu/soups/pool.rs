//! The pool's buffers, which slot has which soup, and the submissions that are in flight.

use super::harvest::{ENDING_WORDS, Harvest};
use super::seeds::SeedLayout;
use super::shaders::{BINDINGS, SoupPipelines, SoupStage, WORKGROUP};
use super::ships::ShipPhase;
use super::{CLOCK_PERIOD, MOST_PIECES, PASSES_PER_ROUND, SIDE, TILE};
use crate::engine::gpu::device::{
    AdapterClass, Download, Gpu, GpuEncoder, MOST_WORKGROUPS, Staging, Workgroups,
};
use crate::engine::{Compilation, Pace, Setup};
use crate::host::Instant;
use crate::host::parallel::*;
use crate::life::{Cell, Progress, Rect, Result, Rule};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use std::collections::VecDeque;
use std::iter::{once, repeat_n};

const ROUNDS_PER_SUBMISSION: u32 = 4;
/// Soups share the tiles, and no more are sown while those run short.
const TILES_PER_SLOT: u32 = 40;
/// A pass has an invocation for this many. If more are awake, each takes several.
const AWAKE_TILES_PER_SLOT: u32 = 8;
/// A submission finishes with at most one soup in this many.
const SLOTS_PER_ENDING: u32 = 4;
/// What a Life soup leaves, with some to spare.
const WORDS_PER_ENDING: usize = 80;
/// The most that one soup can leave.
const FEWEST_OUTPUT_WORDS: usize = 1 << 15;
const FEWEST_SLOTS: u32 = 4 * WORKGROUP;
/// One dispatch has an invocation for each tile.
const MOST_SLOTS: u32 = MOST_WORKGROUPS * WORKGROUP / TILES_PER_SLOT;
/// A soup that lasts longer is rare, and would keep many later ones from being counted.
const LAST_GENERATION: u64 = 16_000;
const MOST_PHASES: usize = 4096;
const SEED_BUFFER_WORDS: usize = 1 << 19;
/// The shaders keep these for places that have no tile.
const EMPTY_TILES: u32 = 2;

const WORD_BYTES: u64 = size_of::<u32>() as u64;
/// These sizes are those of the structs in shaders/soups/pool.wgsl.
const SLOT_BYTES_BEFORE_PIECES: u64 = 208;
const PIECE_BYTES: u64 = 3 * WORD_BYTES;
const SLOT_BYTES: u64 = SLOT_BYTES_BEFORE_PIECES + PIECE_BYTES * MOST_PIECES as u64;
const TABLE_BYTES: u64 = (SIDE * SIDE) as u64 * WORD_BYTES;
const TILE_BYTES: u64 = 2 * WORD_BYTES;
const TILE_CELL_BYTES: u64 = 2 * TILE as u64 * WORD_BYTES;
/// Three counts of awake tiles, and one of free ones.
const LIST_HEADER_WORDS: u64 = 4;
/// One in the list of free tiles, and two in each list of awake ones.
const LIST_WORDS_PER_TILE: u64 = 5;

/// Mirrors `Orders` in shaders/soups/pool.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PoolOrders {
    clock: u32,
    seed_count: u32,
    phase_count: u32,
    last_generation: u32,
    seed_corner: [u32; 2],
    seed_size: [u32; 2],
    most_endings: u32,
    diagonals: u32,
    padding: [u32; 2],
}

/// The buffers that the host touches. The bind group holds the others.
struct PoolBuffers {
    bind_group: wgpu::BindGroup,
    output: wgpu::Buffer,
    phases: wgpu::Buffer,
    seeds: wgpu::Buffer,
    slot_count: u32,
}

impl PoolBuffers {
    fn new(gpu: &Gpu, slot_count: u32, pipelines: &SoupPipelines) -> Result<Self> {
        let slots = u64::from(slot_count);
        let tile_count = slot_count * TILES_PER_SLOT;
        let tiles = u64::from(tile_count);
        let list_words = LIST_HEADER_WORDS + LIST_WORDS_PER_TILE * tiles;
        let output_words = Self::output_words(slot_count) as u64;
        let lists = gpu.storage_buffer("lists", list_words * WORD_BYTES)?;
        let output = gpu.storage_buffer("output", output_words * WORD_BYTES)?;
        let phases = gpu.storage_buffer("phases", (MOST_PHASES * size_of::<ShipPhase>()) as u64)?;
        let seeds = gpu.storage_buffer("seeds", SEED_BUFFER_WORDS as u64 * WORD_BYTES)?;
        let buffers = [
            &gpu.storage_buffer("slots", slots * SLOT_BYTES)?,
            &gpu.storage_buffer("tables", slots * TABLE_BYTES)?,
            &gpu.storage_buffer("tiles", tiles * TILE_BYTES)?,
            &gpu.storage_buffer("cells", tiles * TILE_CELL_BYTES)?,
            &lists,
            &output,
            &phases,
            &seeds,
        ];
        let bound = buffers.map(wgpu::Buffer::as_entire_binding);
        let resources = [gpu.dispatch_uniforms.binding()].into_iter().chain(bound);
        let numbers = BINDINGS.iter().map(|&(number, _)| number);
        let layout = pipelines.of(SoupStage::Step).get_bind_group_layout(0);
        let bind_group = gpu.bind_group("soups", &layout, numbers.zip(resources))?;

        let awake_counts = [0; 3];
        let mut all_free = Vec::from(awake_counts);
        all_free.push(tile_count - EMPTY_TILES);
        all_free.extend((EMPTY_TILES..tile_count).rev());
        gpu.write_buffer(&lists, 0, cast_slice(&all_free))?;
        Ok(Self {
            bind_group,
            output,
            phases,
            seeds,
            slot_count,
        })
    }

    /// With fewer slots if the adapter has no room for those. The count is a power of two, so that
    /// the slots and the tiles fill whole workgroups.
    fn largest_that_fit(gpu: &Gpu, wanted_slots: u32, pipelines: &SoupPipelines) -> Result<Self> {
        let mut slot_count = 1 << wanted_slots.clamp(FEWEST_SLOTS, MOST_SLOTS).ilog2();
        let limits = gpu.device.limits();
        let most_bytes = limits
            .max_buffer_size
            .min(limits.max_storage_buffer_binding_size);
        while u64::from(slot_count * TILES_PER_SLOT) * TILE_CELL_BYTES > most_bytes {
            slot_count /= 2;
        }
        loop {
            match Self::new(gpu, slot_count, pipelines) {
                Err(error) if error.is_out_of_memory() && slot_count > FEWEST_SLOTS => {
                    slot_count /= 2
                }
                buffers => return buffers,
            }
        }
    }

    /// It is a whole number of `vec4`s, as every buffer is.
    fn output_words(slot_count: u32) -> usize {
        let endings = (slot_count / SLOTS_PER_ENDING) as usize;
        endings * ENDING_WORDS + (endings * WORDS_PER_ENDING).max(FEWEST_OUTPUT_WORDS)
    }
}

fn stages_of_submission() -> impl Iterator<Item = SoupStage> {
    use SoupStage::*;
    let round = repeat_n(Step, PASSES_PER_ROUND as usize).chain([Spot, Measure, Judge]);
    let rounds = repeat_n(round, ROUNDS_PER_SUBMISSION as usize).flatten();
    once(Sow).chain(rounds).chain([Mark, Split, Close, Harvest])
}

pub struct SoupPool {
    gpu: Gpu,
    pipelines: SoupPipelines,
    buffers: PoolBuffers,
    layout: SeedLayout,
    orders: PoolOrders,
    /// In the order of their keys.
    phases: Vec<ShipPhase>,
    soups_by_slot: Vec<u64>,
    free_slots: Vec<u32>,
    /// As of the last submission that was harvested, before that freed any.
    free_tiles: u32,
    in_flight: VecDeque<Download<u32>>,
}

impl SoupPool {
    /// One runs while the host deals with the harvest of the one before.
    pub const SUBMISSIONS_IN_FLIGHT: usize = 2;

    /// Leaves a pool's shaders in the device's cache, so that `new` is quick.
    pub fn compile_in_background(gpu: Gpu, rule: Rule, setup: &Setup) -> Compilation {
        Compilation::start(setup, move |progress| {
            SoupPipelines::compile(&gpu, rule, progress).map(drop)
        })
    }

    /// How many soups at once suit an adapter.
    pub fn usual_slots(gpu: &Gpu, pace: Pace) -> u32 {
        let slot_count = match gpu.profile.class {
            AdapterClass::Software => 1 << 10,
            AdapterClass::Compact => 1 << 13,
            AdapterClass::Large => 1 << 15,
        };
        // A window's frames wait behind each submission.
        if pace.is_watched {
            slot_count / 4
        } else {
            slot_count
        }
    }

    /// Every soup starts within `bounds`, and is given up after `last_generation` at the latest.
    pub fn new(
        gpu: Gpu,
        rule: Rule,
        bounds: Rect,
        last_generation: u64,
        slot_count: u32,
        progress: &Progress,
    ) -> Result<Self> {
        let layout = SeedLayout::round(bounds)?;
        let began = Instant::now();
        let pipelines = SoupPipelines::compile(&gpu, rule, progress)?;
        log::debug!("a search waited {:.2?} for its shaders", began.elapsed());
        let buffers = PoolBuffers::largest_that_fit(&gpu, slot_count, &pipelines)?;
        let slot_count = buffers.slot_count;
        let places = layout.places;
        let orders = PoolOrders {
            last_generation: last_generation.min(LAST_GENERATION) as u32,
            seed_corner: [places.left as u32, places.top as u32],
            seed_size: [places.width() as u32, places.height() as u32],
            most_endings: slot_count / SLOTS_PER_ENDING,
            diagonals: if rule.gives_birth_between_corners() {
                u32::MAX
            } else {
                0
            },
            ..PoolOrders::zeroed()
        };
        Ok(Self {
            gpu,
            pipelines,
            buffers,
            layout,
            orders,
            phases: Vec::new(),
            soups_by_slot: vec![0; slot_count as usize],
            free_slots: (1..slot_count).rev().collect(),
            free_tiles: slot_count * TILES_PER_SLOT,
            in_flight: VecDeque::new(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn slot_count(&self) -> u32 {
        self.buffers.slot_count
    }

    /// From the next submission on, ships in these phases are lifted too.
    pub fn show_ships(&mut self, phases: impl Iterator<Item = ShipPhase>) -> Result<()> {
        for phase in phases {
            if let Err(place) = self
                .phases
                .binary_search_by_key(&phase.key(), ShipPhase::key)
                && self.phases.len() < MOST_PHASES
            {
                self.phases.insert(place, phase);
            }
        }
        if self.phases.len() as u32 == self.orders.phase_count {
            return Ok(());
        }
        self.orders.phase_count = self.phases.len() as u32;
        self.gpu
            .write_buffer(&self.buffers.phases, 0, cast_slice(&self.phases))
    }

    /// Whether every soup that was sown has been harvested.
    pub fn is_empty(&self) -> bool {
        self.free_slots.len() + 1 == self.soups_by_slot.len()
    }

    pub fn submissions_in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// How many soups the next submission can take. Tiles are kept back for those that are growing.
    pub fn room(&self) -> usize {
        let kept_back = self.slot_count() * TILES_PER_SLOT / 8;
        let tiles_each = TILES_PER_SLOT as usize / 2 + 4 * self.layout.places.area() as usize;
        let by_tiles = self.free_tiles.saturating_sub(kept_back) as usize / tiles_each;
        let by_buffer = SEED_BUFFER_WORDS / self.layout.words();
        let most = by_buffer
            .min(self.free_slots.len())
            .min(self.orders.most_endings as usize);
        most.min(by_tiles.max(self.is_empty().into()))
    }

    /// Sows some soups, for which there must be room, and runs all for a few rounds. `visit_words`
    /// gives a soup's cells, as words with the places of their lowest bits. It does not wait.
    pub fn submit(
        &mut self,
        soups: std::ops::Range<u64>,
        visit_words: impl Fn(u64, &mut dyn FnMut(Cell, u64)) + Sync,
    ) -> Result<()> {
        self.submit_observed(soups, visit_words, |_, _| ())
    }

    /// As `submit`, for a benchmark that takes the time. `observe` is called with each stage before
    /// its dispatch, and with `None` after the last.
    pub fn submit_observed(
        &mut self,
        soups: std::ops::Range<u64>,
        visit_words: impl Fn(u64, &mut dyn FnMut(Cell, u64)) + Sync,
        mut observe: impl FnMut(&mut GpuEncoder<'_>, Option<SoupStage>),
    ) -> Result<()> {
        self.write_seeds(soups, visit_words)?;
        let staging = Staging::new(&self.gpu, PoolBuffers::output_words(self.slot_count()))?;
        let submission = self.gpu.encode_and_submit("soups", |encoder| {
            let mut orders = self.orders;
            for stage in stages_of_submission() {
                observe(encoder, Some(stage));
                self.dispatch(encoder, stage, &orders);
                if stage == SoupStage::Step {
                    orders.clock = (orders.clock + 1) % CLOCK_PERIOD;
                }
            }
            observe(encoder, None);
            staging.encode_copy(encoder, &self.buffers.output);
            Ok(())
        })?;
        self.orders.clock =
            (self.orders.clock + ROUNDS_PER_SUBMISSION * PASSES_PER_ROUND) % CLOCK_PERIOD;
        self.in_flight.push_back(staging.into_download(submission)?);
        Ok(())
    }

    fn write_seeds(
        &mut self,
        soups: std::ops::Range<u64>,
        visit_words: impl Fn(u64, &mut dyn FnMut(Cell, u64)) + Sync,
    ) -> Result<()> {
        /// Fewer seeds than this are not worth handing to another thread.
        const SEEDS_PER_TASK: usize = 512;
        let layout = self.layout;
        let count = (soups.end - soups.start) as usize;
        let slots = self.free_slots.split_off(self.free_slots.len() - count);
        for (&slot, soup) in slots.iter().zip(soups) {
            self.soups_by_slot[slot as usize] = soup;
        }
        let mut words = vec![0; count * layout.words()];
        let seeds = words.par_chunks_mut(layout.words()).zip(slots.par_iter());
        seeds
            .with_min_len(SEEDS_PER_TASK)
            .for_each(|(seed, &slot)| {
                seed[0] = slot;
                let soup = self.soups_by_slot[slot as usize];
                visit_words(soup, &mut |start, bits| {
                    layout.add(&mut seed[1..], start, bits)
                });
            });
        self.orders.seed_count = count as u32;
        self.gpu
            .write_buffer(&self.buffers.seeds, 0, cast_slice(&words))
    }

    fn dispatch(&self, encoder: &mut GpuEncoder<'_>, stage: SoupStage, orders: &PoolOrders) {
        use SoupStage::*;
        let slots = self.slot_count();
        let invocations = match stage {
            Sow => orders.seed_count.max(1),
            Step | Spot => slots * AWAKE_TILES_PER_SLOT,
            Judge | Close => slots,
            Measure | Mark | Split | Harvest => slots * TILES_PER_SLOT,
        };
        encoder.dispatch(
            self.pipelines.of(stage),
            &self.buffers.bind_group,
            Some(bytes_of(orders)),
            Workgroups::Count(invocations.div_ceil(WORKGROUP)),
        );
    }

    /// Waits for the oldest submission, if there is one.
    pub fn harvest(&mut self) -> Result<Option<Harvest>> {
        let Some(download) = self.in_flight.pop_front() else {
            return Ok(None);
        };
        let harvest = Harvest::new(
            download.wait()?,
            self.orders.most_endings,
            &self.soups_by_slot,
        );
        self.free_tiles = harvest.free_tiles();
        self.free_slots.extend(harvest.slots());
        Ok(Some(harvest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::engine::gpu::soups::shaders::pool_source;

    #[test]
    fn the_orders_lie_in_memory_as_the_shader_has_them() {
        assert_mirrors!(
            &pool_source(),
            "Orders",
            PoolOrders {
                clock,
                seed_count,
                phase_count,
                last_generation,
                seed_corner,
                seed_size,
                most_endings,
                diagonals,
                padding
            }
        );
    }

    #[test]
    fn a_slot_and_a_tile_take_the_bytes_that_are_allotted_to_them() {
        let module = naga::front::wgsl::parse_str(&pool_source()).unwrap();
        let size_of = |name| {
            let mut types = module.types.iter().map(|(_, each)| each);
            let found = types
                .find(|each| each.name.as_deref() == Some(name))
                .unwrap();
            u64::from(found.inner.size(module.to_ctx()))
        };
        assert_eq!([size_of("Slot"), size_of("Tile")], [SLOT_BYTES, TILE_BYTES]);
    }
}
