//! Records commands. All work for the GPU, computing or drawing, goes through a `GpuEncoder`.
//!
//! Each dispatch may have a small uniform of its own. The encoder gathers these, and submitting
//! writes them to one buffer that the device keeps for the purpose.
//!
//! A driver may drop work and report it as done, as Metal does when it stops a command buffer. So
//! each compute pass ends with a *receipt*: a dispatch that raises a counter on the device. The
//! host counts the receipts that it has submitted, and every download compares the two. The receipt
//! is inside the pass because wgpu gives each pass a command buffer of its own.

use super::pipelines::{BindingKind, ComputeShader, binding};

/// The most workgroups in one direction of a dispatch, on every adapter.
pub const MOST_WORKGROUPS: u32 = u16::MAX as u32;
/// The most dispatches with a uniform that one submission can hold.
pub const MOST_DISPATCHES: usize = 2048;
/// The alignment of a uniform's offset on every adapter.
const STRIDE: usize = 256;
/// No dispatch has a larger uniform than this.
const UNIFORM_BYTES: usize = 64;

pub const RECEIPT_SOURCE: &str = shader!("receipt");

const ADD_RECEIPT: ComputeShader<'static> = ComputeShader {
    label: "receipt",
    source: RECEIPT_SOURCE,
    entry_point: "add_receipt",
    bindings: &[(binding::BUFFER, BindingKind::ReadWriteStorage)],
};

/// A device's count of receipts, and the means to raise it.
#[derive(Clone)]
pub struct ReceiptCounter {
    pub buffer: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
}

impl ReceiptCounter {
    pub const BYTES: u64 = size_of::<u32>() as u64;

    pub fn new(device: &wgpu::Device) -> Self {
        let label = Some(ADD_RECEIPT.label);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: Self::BYTES,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let pipeline = ADD_RECEIPT.compile(device);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: binding::BUFFER,
                resource: buffer.as_entire_binding(),
            }],
        });
        Self {
            buffer,
            pipeline,
            bind_group,
        }
    }
}

/// The buffer that holds the dispatch uniforms of the submission that is running.
#[derive(Clone)]
pub struct DispatchUniforms {
    pub(super) buffer: wgpu::Buffer,
}

impl DispatchUniforms {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("dispatch uniforms"),
            size: (MOST_DISPATCHES * STRIDE) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { buffer }
    }

    /// What a bind group has for a `BindingKind::DynamicUniform`.
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: 0,
            size: wgpu::BufferSize::new(UNIFORM_BYTES as u64),
        })
    }
}

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Workgroups<'a> {
    Count(u32),
    /// As an earlier dispatch has written at this offset of a buffer.
    Indirect(&'a wgpu::Buffer, u64),
}

/// Commands that are ready to be submitted.
pub struct Commands {
    pub(super) buffer: wgpu::CommandBuffer,
    /// What `DispatchUniforms` must hold while they run.
    pub(super) uniforms: Vec<u8>,
    /// At least one, if the device can compute.
    pub(super) receipts: u32,
    /// With those of the receipts.
    pub dispatches: u64,
}

pub struct GpuEncoder<'a> {
    label: &'a str,
    counter: Option<&'a ReceiptCounter>,
    /// One compute pass holds all the dispatches between two copies or draws.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    uniforms: PackedUniforms,
    receipts: u32,
    dispatches: u64,
}

impl<'a> GpuEncoder<'a> {
    pub(super) fn new(
        device: &wgpu::Device,
        counter: Option<&'a ReceiptCounter>,
        label: &'a str,
    ) -> Self {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(label) };
        Self {
            label,
            counter,
            pass: None,
            encoder: device.create_command_encoder(&descriptor),
            uniforms: PackedUniforms::default(),
            receipts: 0,
            dispatches: 0,
        }
    }

    /// Adds a dispatch to the open compute pass, or to a new one. `uniform` is for a shader that
    /// has a dispatch uniform.
    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bind_group: &wgpu::BindGroup,
        uniform: Option<&[u8]>,
        workgroups: Workgroups<'_>,
    ) {
        let offset = uniform.map(|uniform| self.uniforms.add(uniform));
        self.dispatches += 1;
        let pass = self.compute_pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bind_group, offset.as_slice());
        match workgroups {
            Workgroups::Count(count) => pass.dispatch_workgroups(count, 1, 1),
            Workgroups::Indirect(buffer, offset) => {
                pass.dispatch_workgroups_indirect(buffer, offset);
            }
        }
    }

    fn compute_pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some(self.label),
            timestamp_writes: None,
        };
        let begin = || {
            self.encoder
                .begin_compute_pass(&descriptor)
                .forget_lifetime()
        };
        self.pass.get_or_insert_with(begin)
    }

    /// For copies and draws. It ends the compute pass, if one is open.
    pub fn outside_pass(&mut self) -> &mut wgpu::CommandEncoder {
        if self.pass.is_some() {
            self.add_receipt();
        }
        &mut self.encoder
    }

    /// Ends the compute pass, which may be a new one that holds nothing else.
    pub(super) fn add_receipt(&mut self) {
        let Some(counter) = self.counter else { return };
        self.dispatch(
            &counter.pipeline,
            &counter.bind_group,
            None,
            Workgroups::Count(1),
        );
        self.pass = None;
        self.receipts += 1;
    }

    pub(super) fn finish(mut self) -> Commands {
        if self.pass.is_some() || self.receipts == 0 {
            self.add_receipt();
        }
        Commands {
            buffer: self.encoder.finish(),
            uniforms: self.uniforms.bytes,
            receipts: self.receipts,
            dispatches: self.dispatches,
        }
    }
}

/// A small board runs hundreds of passes with one and the same uniform, which is stored once.
#[derive(Default)]
struct PackedUniforms {
    bytes: Vec<u8>,
    last_offset: usize,
}

impl PackedUniforms {
    /// Gives the uniform's offset.
    fn add(&mut self, uniform: &[u8]) -> u32 {
        debug_assert!((1..=UNIFORM_BYTES).contains(&uniform.len()));
        if self.bytes[self.last_offset..] != *uniform {
            self.last_offset = self.bytes.len().next_multiple_of(STRIDE);
            self.bytes.resize(self.last_offset, 0);
            self.bytes.extend_from_slice(uniform);
        }
        self.last_offset as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_uniform_is_stored_once_and_a_new_one_at_an_aligned_offset() {
        let mut packed = PackedUniforms::default();
        let offsets = [[1; 8], [1; 8], [2; 8], [2; 8]].map(|uniform| packed.add(&uniform));
        assert_eq!(offsets, [0, 0, 256, 256]);
        assert_eq!(packed.bytes[256..], [2; 8]);
    }
}
