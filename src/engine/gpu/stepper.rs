//! Runs the step kernel over a board: passes, cut into short submissions.

use super::kernel::{Kernel, Shape, Variant};
use super::layout::{HALO, TEXEL_CELLS};
use super::pacer::Pacer;
use super::textures::Textures;
use crate::life::{Progress, Result, Rule};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// The flags of shaders/sleep.wgsl.
const CHANGED: u32 = 1;
const OCCUPIED: u32 = 2;
const EVERYTHING: u32 = 4;

const MOST_DISPATCHES: usize = 512;
/// The alignment of a uniform's offset on every adapter.
const BATCH_STRIDE: usize = 256;

/// Mirrors `Batch` in shaders/rows.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Batch {
    first_strip: u32,
    end_strip: u32,
    strips: u32,
    wake_flags: u32,
    strips_above: u32,
    strips_on_board: u32,
    padding: [u32; 2],
}

struct Dispatch {
    slab: usize,
    side: usize,
    generations: u32,
    batch: Batch,
    ends_pass: bool,
}

/// What becomes of the side that a pass writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It is the new board.
    Kept,
    /// It is only looked at, or timed; the board stays as it was.
    Scratch,
}

pub struct Stepper {
    textures: Arc<Textures>,
    pub kernel: Kernel,
    /// The strips of each slab, numbered down the whole board.
    strips: Vec<Range<u32>>,
    layout: wgpu::BindGroupLayout,
    bindings: Vec<[wgpu::BindGroup; 2]>,
    batches: wgpu::Buffer,
    flags: [wgpu::Buffer; 2],
    pipelines: FxHashMap<u32, wgpu::ComputePipeline>,
    /// The generations of the pass that wrote the flags, if they still hold.
    last_pass: Option<u32>,
    pub pacer: Pacer,
}

impl Stepper {
    pub fn new(
        textures: &Arc<Textures>,
        rule: Rule,
        shape: Shape,
        may_sleep: bool,
        slice: Duration,
    ) -> Result<Self> {
        let (gpu, columns) = (&textures.gpu, textures.layout.columns);
        let mut total = 0;
        let cut = |rows: u32| {
            let first = total;
            total += rows.div_ceil(shape.strip_rows);
            first..total
        };
        let strips: Vec<Range<u32>> = textures
            .slabs
            .iter()
            .map(|slab| slab.shape.rows)
            .map(cut)
            .collect();
        // A block looks one strip up and down, so a strip must be as tall as the halo.
        let tall_enough = textures
            .slabs
            .iter()
            .zip(&strips)
            .all(|(slab, strips)| slab.shape.rows / strips.len() as u32 >= HALO);
        let sleeps = may_sleep && tall_enough && shape.variant != Variant::Patch;
        let flag_bytes = if sleeps {
            4 * u64::from(total) * u64::from(columns)
        } else {
            0
        };
        let flags = gpu.guarded(|| [gpu.storage(flag_bytes), gpu.storage(flag_bytes)])?;
        let batches = gpu.buffer(
            (MOST_DISPATCHES * BATCH_STRIDE) as u64,
            wgpu::BufferUsages::UNIFORM,
        );
        let layout = binding_layout(&gpu.device);
        let bindings = textures.slabs.iter().map(|slab| {
            [0, 1].map(|side| {
                let resources = [
                    slab.uniform.as_entire_binding(),
                    wgpu::BindingResource::TextureView(&slab.sides[side]),
                    wgpu::BindingResource::TextureView(&slab.sides[1 - side]),
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &batches,
                        offset: 0,
                        size: wgpu::BufferSize::new(size_of::<Batch>() as u64),
                    }),
                    flags[side].as_entire_binding(),
                    flags[1 - side].as_entire_binding(),
                ];
                gpu.bind(&layout, (0..).zip(resources))
            })
        });
        Ok(Self {
            textures: textures.clone(),
            kernel: Kernel {
                shape,
                rule,
                sleeps,
                no_memory: false,
                subgroup_sizes: [gpu.info.subgroup_min_size, gpu.info.subgroup_max_size],
            },
            strips,
            bindings: bindings.collect(),
            layout,
            batches,
            flags,
            pipelines: FxHashMap::default(),
            last_pass: None,
            pacer: Pacer::new(slice, if gpu.is_software() { 5e9 } else { 2e11 }),
        })
    }

    /// Compiles the kernel of a pass of so many generations, if that has not been done.
    pub fn compile(&mut self, generations: u32) -> Result<()> {
        if !self.pipelines.contains_key(&generations) {
            let (gpu, source) = (
                &self.textures.gpu,
                self.kernel.source(&self.textures.layout, generations),
            );
            self.pipelines.insert(
                generations,
                gpu.pipeline(source, "main", Some(&self.layout))?,
            );
            // Some drivers finish compiling at the first dispatch. This one covers no strip.
            let batch = Batch {
                strips: 1,
                strips_on_board: 1,
                ..bytemuck::Zeroable::zeroed()
            };
            let nothing = Dispatch {
                slab: 0,
                side: self.textures.front_side(),
                generations,
                batch,
                ends_pass: false,
            };
            gpu.wait(Some(gpu.submit([self.encode(&[nothing])])))?;
        }
        Ok(())
    }

    /// Advances by at least one pass, and by as many more as fit one submission. A cancelled pass
    /// leaves the board as it was.
    pub fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64> {
        let generations = self.kernel.shape.next_pass(most);
        let affordable = self.pacer.allowance() / self.pass_work(generations);
        let passes = (affordable as u64)
            .min(most / u64::from(generations))
            .min((MOST_DISPATCHES / self.strips.len()) as u64)
            .max(1);
        self.run(generations, passes, Outcome::Kept, progress)?;
        Ok(passes * u64::from(generations))
    }

    /// The work of one strip: texel rows, halo included, each costing its generations and about two
    /// more for being read and written.
    fn strip_work(&self, slab: usize, generations: u32) -> f64 {
        let rows = f64::from(self.textures.slabs[slab].shape.rows) / self.strips[slab].len() as f64
            + f64::from(2 * generations);
        rows * f64::from(self.textures.layout.columns * TEXEL_CELLS) * f64::from(generations + 2)
    }

    fn pass_work(&self, generations: u32) -> f64 {
        self.strips
            .iter()
            .enumerate()
            .map(|(slab, strips)| self.strip_work(slab, generations) * strips.len() as f64)
            .sum()
    }

    pub fn run(
        &mut self,
        generations: u32,
        passes: u64,
        outcome: Outcome,
        progress: &Progress,
    ) -> Result<()> {
        self.compile(generations)?;
        let mut last_pass = self.last_pass.take().filter(|_| outcome == Outcome::Kept);
        let mut side = self.textures.front_side();
        let (mut pending, mut work, mut allowance) = (Vec::new(), 0.0, self.pacer.allowance());
        let strips_on_board = self.strips.last().map_or(0, |strips| strips.end);
        for _ in 0..passes {
            for slab in 0..self.strips.len() {
                let (strips, strip_work) = (
                    self.strips[slab].len() as u32,
                    self.strip_work(slab, generations),
                );
                let mut first_strip = 0;
                while first_strip < strips {
                    // Whole passes that `advance` found affordable go out together.
                    let full =
                        work + strip_work > allowance * 1.001 || pending.len() == MOST_DISPATCHES;
                    if full && !pending.is_empty() && (passes == 1 || outcome == Outcome::Scratch) {
                        self.submit(
                            &std::mem::take(&mut pending),
                            std::mem::take(&mut work),
                            outcome,
                        )?;
                        progress.check()?;
                        allowance = self.pacer.allowance();
                    }
                    let affordable = ((allowance * 1.001 - work) / strip_work) as u32;
                    let count = affordable
                        .clamp(1, self.kernel.most_strips(self.textures.layout.columns))
                        .min(strips - first_strip);
                    let wake_flags = match last_pass.filter(|_| !self.pacer.is_calibrating()) {
                        Some(last) if generations.is_multiple_of(last) => CHANGED,
                        Some(_) => OCCUPIED,
                        None => EVERYTHING,
                    };
                    let (end_strip, strips_above) = (first_strip + count, self.strips[slab].start);
                    let batch = Batch {
                        first_strip,
                        end_strip,
                        strips,
                        wake_flags,
                        strips_above,
                        strips_on_board,
                        padding: [0; 2],
                    };
                    pending.push(Dispatch {
                        slab,
                        side,
                        generations,
                        batch,
                        ends_pass: strips_above + end_strip == strips_on_board,
                    });
                    work += strip_work * f64::from(count);
                    first_strip = end_strip;
                }
            }
            if outcome == Outcome::Kept {
                (side, last_pass) = (1 - side, Some(generations));
            }
        }
        self.submit(&pending, work, outcome)?;
        self.last_pass = last_pass;
        Ok(())
    }

    fn submit(&mut self, dispatches: &[Dispatch], work: f64, outcome: Outcome) -> Result<()> {
        let commands = self.encode(dispatches);
        let gpu = &self.textures.gpu;
        let mut front = self.textures.front.lock();
        let submission = gpu.submit([commands]);
        if let Some(last) = dispatches
            .iter()
            .rfind(|dispatch| dispatch.ends_pass && outcome == Outcome::Kept)
        {
            front.side = 1 - last.side;
            front.version += 1;
        }
        drop(front);
        let nothing_slept = !self.kernel.sleeps
            || dispatches
                .iter()
                .all(|dispatch| dispatch.batch.wake_flags == EVERYTHING);
        self.pacer.sent(gpu, submission, work, nothing_slept)
    }

    fn encode(&self, dispatches: &[Dispatch]) -> wgpu::CommandBuffer {
        let (gpu, columns) = (&self.textures.gpu, self.textures.layout.columns);
        let has_ghosts = self.strips.len() > 1;
        let (mut encoder, mut uniforms, mut previous) = (gpu.encoder(), Vec::new(), None);
        for run in dispatches.split_inclusive(|dispatch| dispatch.ends_pass && has_ghosts) {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            pass.set_pipeline(&self.pipelines[&run[0].generations]);
            for &Dispatch {
                slab, side, batch, ..
            } in run
            {
                if previous.replace(batch) != Some(batch) {
                    uniforms.resize(uniforms.len().next_multiple_of(BATCH_STRIDE), 0);
                    uniforms.extend_from_slice(bytemuck::bytes_of(&batch));
                }
                pass.set_bind_group(
                    0,
                    &self.bindings[slab][side],
                    &[(uniforms.len() - size_of::<Batch>()) as u32],
                );
                pass.dispatch_workgroups(
                    self.kernel
                        .workgroups(batch.end_strip - batch.first_strip, columns)
                        .max(1),
                    1,
                    1,
                );
            }
            drop(pass);
            if let Some(last) = run.last().filter(|last| last.ends_pass && has_ghosts) {
                (0..self.strips.len()).for_each(|upper| {
                    self.textures
                        .copy_ghost_rows(&mut encoder, 1 - last.side, upper)
                });
            }
        }
        gpu.queue.write_buffer(&self.batches, 0, &uniforms);
        encoder.finish()
    }

    /// Wakes the blocks in these columns and rows, both of whose sides have been written to.
    pub fn wake(&self, columns: Range<u32>, rows: Range<u32>) {
        if !self.kernel.sleeps || self.last_pass.is_none() {
            return;
        }
        let (flags, awake) = (
            &self.flags[self.textures.front_side()],
            vec![CHANGED | OCCUPIED; columns.len()],
        );
        for (slab, strips) in self
            .textures
            .slabs
            .iter()
            .map(|slab| slab.shape)
            .zip(&self.strips)
        {
            let count = strips.len() as u32;
            // As `strip_top` in shaders/rows.wgsl.
            let top =
                |strip: u32| slab.top + strip * (slab.rows / count) + strip.min(slab.rows % count);
            for strip in
                (0..count).filter(|&strip| top(strip) < rows.end && top(strip + 1) > rows.start)
            {
                let first = u64::from(strips.start + strip) * u64::from(slab.columns)
                    + u64::from(columns.start);
                self.textures.gpu.queue.write_buffer(
                    flags,
                    4 * first,
                    bytemuck::cast_slice(&awake),
                );
            }
        }
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.kernel.rule = rule;
        self.pipelines.clear();
        self.wake_all();
    }

    /// Forgets what sleeps, after the back side has been used for something else.
    pub fn wake_all(&mut self) {
        self.last_pass = None;
    }
}

fn binding_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, BufferBindingType};
    let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: None,
    };
    let view_dimension = wgpu::TextureViewDimension::D2;
    let types = [
        buffer(BufferBindingType::Uniform, false),
        BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension,
            multisampled: false,
        },
        BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba32Uint,
            view_dimension,
        },
        buffer(BufferBindingType::Uniform, true),
        buffer(BufferBindingType::Storage { read_only: true }, false),
        buffer(BufferBindingType::Storage { read_only: false }, false),
    ];
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("step"),
        entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
    })
}
