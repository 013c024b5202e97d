//! Brings a buffer to the CPU. A download is requested, and its result is collected later, so the
//! caller may submit more work in between. No result is given unless all the work that was
//! submitted before the request has really run.

use super::encoder::{GpuEncoder, ReceiptCounter};
use super::gpu::{Gpu, POLL_INTERVAL, Submission, free_promptly};
use crate::host::{Pending, nap};
use crate::life::{Cause, Result};
use bytemuck::Pod;
use std::marker::PhantomData;
use wgpu::BufferUsages;

/// The staging buffer begins with the device's count of receipts.
const HEADER_BYTES: u64 = ReceiptCounter::BYTES;

/// Items that are on their way to the CPU.
#[must_use]
pub struct Download<T> {
    staging: Staging<T>,
    submission: Submission,
    /// Over when the mapping has been made or has failed.
    mapping: Pending,
}

/// Room for a download, whose copy goes at the end of some other submission.
pub struct Staging<T> {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    count: usize,
    item: PhantomData<T>,
}

impl Gpu {
    /// Asks for the first `count` items of a buffer, as they are after all that has been submitted.
    /// It does not wait.
    pub fn download<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Download<T>> {
        let staging = Staging::new(self, count)?;
        let commands = self.encode("download", |encoder| {
            staging.encode_copy(encoder, buffer);
            Ok(())
        })?;
        staging.into_download(self.submit(commands)?)
    }
}

impl<T: Pod> Staging<T> {
    pub fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        let bytes = HEADER_BYTES + (count * size_of::<T>()) as u64;
        Ok(Self {
            gpu: gpu.clone(),
            buffer: gpu.buffer("download", bytes, BufferUsages::MAP_READ)?,
            count,
            item: PhantomData,
        })
    }

    /// It must be the last thing recorded. The copies come after their own receipt, so a count of
    /// zero shows that they were dropped.
    pub fn encode_copy(&self, encoder: &mut GpuEncoder<'_>, source: &wgpu::Buffer) {
        encoder.add_receipt();
        let counter = self.gpu.receipt_counter.as_ref();
        let receipts = &counter
            .expect("only a device that computes has results")
            .buffer;
        let bytes = (self.count * size_of::<T>()) as u64;
        let copies = encoder.outside_pass();
        copies.copy_buffer_to_buffer(source, 0, &self.buffer, HEADER_BYTES, bytes);
        copies.copy_buffer_to_buffer(receipts, 0, &self.buffer, 0, HEADER_BYTES);
    }

    /// For the submission that has the copy.
    pub fn into_download(self, submission: Submission) -> Result<Download<T>> {
        let (mapping, end_mapping) = Pending::new();
        let on_mapping = move |_| end_mapping();
        self.gpu
            .guarded(|| self.buffer.map_async(wgpu::MapMode::Read, .., on_mapping))?;
        Ok(Download {
            staging: self,
            submission,
            mapping,
        })
    }
}

impl<T: Pod> Download<T> {
    pub fn wait(self) -> Result<Vec<T>> {
        self.wait_for_mapping()?;
        let gpu = &self.staging.gpu;
        let mapped = self
            .staging
            .buffer
            .get_mapped_range(..)
            .map_err(|error| gpu.loss_or(Cause::GpuRefused(Box::new(error)).into()))?;
        let (header, items) = mapped.split_at(HEADER_BYTES as usize);
        let receipts: u32 = bytemuck::pod_read_unaligned(header);
        let expected = self.submission.receipts;
        if receipts != expected {
            log::warn!("the driver has dropped work: {receipts} receipts of {expected}");
            gpu.abandon();
        }
        gpu.check()?;
        let bytes = self.staging.count * size_of::<T>();
        let items = bytemuck::pod_collect_to_vec(&items[..bytes]);
        drop(mapped);
        free_promptly(|| self.staging.buffer.destroy());
        Ok(items)
    }

    /// Returns when the mapping has been made or has failed. Asking for its range tells which.
    fn wait_for_mapping(&self) -> Result<()> {
        self.staging.gpu.wait(&self.submission)?;
        // Another thread's poll may be the one that runs the callback.
        while !self.mapping.is_over() {
            nap(POLL_INTERVAL);
            self.staging.gpu.wait(&self.submission)?;
        }
        Ok(())
    }
}
