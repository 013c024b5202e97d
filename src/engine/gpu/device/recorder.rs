//! Records many dispatches as one submission, each with a uniform of its own.

use super::encoder::{Commands, Encoder};
use super::gpu::Gpu;
use crate::life::Result;

/// The alignment of a uniform's offset on every adapter.
const STRIDE: usize = 256;
/// No dispatch has a larger uniform than this.
const UNIFORM_BYTES: usize = 64;

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Workgroups<'a> {
    Count(u32),
    /// As an earlier dispatch has written at this offset of a buffer.
    Indirect(&'a wgpu::Buffer, u64),
}

/// The buffer that holds the uniforms of one submission's dispatches.
pub struct DispatchUniforms {
    gpu: Gpu,
    buffer: wgpu::Buffer,
}

impl DispatchUniforms {
    pub fn new(gpu: &Gpu, most_dispatches: usize) -> Result<Self> {
        let bytes = (most_dispatches * STRIDE) as u64;
        Ok(Self {
            gpu: gpu.clone(),
            buffer: gpu.buffer("dispatch uniforms", bytes, wgpu::BufferUsages::UNIFORM)?,
        })
    }

    /// What a bind group has at `binding::DISPATCH`.
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: 0,
            size: wgpu::BufferSize::new(UNIFORM_BYTES as u64),
        })
    }

    /// This also writes the uniforms, so the commands must be submitted before any others are
    /// recorded here.
    pub fn record(
        &self,
        label: &str,
        record: impl FnOnce(&mut Recorder<'_, '_>),
    ) -> Result<Commands> {
        self.gpu.encode(label, |encoder| {
            let mut recorder = Recorder {
                encoder,
                uniforms: PackedUniforms::default(),
            };
            record(&mut recorder);
            self.gpu
                .write_buffer(&self.buffer, 0, &recorder.uniforms.bytes)
        })
    }
}

pub struct Recorder<'a, 'b> {
    encoder: &'a mut Encoder<'b>,
    uniforms: PackedUniforms,
}

impl<'b> Recorder<'_, 'b> {
    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bind_group: &wgpu::BindGroup,
        uniform: &[u8],
        workgroups: Workgroups<'_>,
    ) {
        let pass = self.encoder.compute(pipeline);
        pass.set_bind_group(0, bind_group, &[self.uniforms.add(uniform)]);
        match workgroups {
            Workgroups::Count(count) => pass.dispatch_workgroups(count, 1, 1),
            Workgroups::Indirect(buffer, offset) => {
                pass.dispatch_workgroups_indirect(buffer, offset);
            }
        }
    }

    /// For copies, and dispatches that take no uniform.
    pub fn encoder(&mut self) -> &mut Encoder<'b> {
        self.encoder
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
