//! Records commands so that they leave proof of having run.
//!
//! A driver may drop work and report it as done, as Metal does when it stops a command buffer. So
//! each compute pass ends with a *receipt*: a dispatch that raises a counter on the device. The host
//! counts the receipts that it has submitted, and every download compares the two.
//!
//! The receipt is inside the pass because wgpu gives each pass a command buffer of its own.

use super::bindings::{BindingKind, binding};
use super::pipelines::ComputeShader;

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

/// Commands that are ready to be submitted.
pub struct Commands {
    pub(super) buffer: wgpu::CommandBuffer,
    /// At least one.
    pub(super) receipts: u32,
}

pub struct Encoder<'a> {
    label: &'a str,
    counter: &'a ReceiptCounter,
    /// One compute pass holds all the dispatches between two copies or draws.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    receipts: u32,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(device: &wgpu::Device, counter: &'a ReceiptCounter, label: &'a str) -> Self {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(label) };
        Self {
            label,
            counter,
            pass: None,
            encoder: device.create_command_encoder(&descriptor),
            receipts: 0,
        }
    }

    /// The open compute pass, or a new one, with this pipeline set.
    pub fn compute(&mut self, pipeline: &wgpu::ComputePipeline) -> &mut wgpu::ComputePass<'static> {
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some(self.label),
            timestamp_writes: None,
        };
        let begin = || {
            self.encoder
                .begin_compute_pass(&descriptor)
                .forget_lifetime()
        };
        let pass = self.pass.get_or_insert_with(begin);
        pass.set_pipeline(pipeline);
        pass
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
        let counter = self.counter;
        let pass = self.compute(&counter.pipeline);
        pass.set_bind_group(0, &counter.bind_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.pass = None;
        self.receipts += 1;
    }

    pub(super) fn finish(mut self) -> Commands {
        if self.pass.is_some() || self.receipts == 0 {
            self.add_receipt();
        }
        Commands {
            buffer: self.encoder.finish(),
            receipts: self.receipts,
        }
    }
}
