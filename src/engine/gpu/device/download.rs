//! Brings a buffer to the CPU. A download is requested, and its result is collected later, so the
//! caller may submit more work in between. No result is given unless all the work that was
//! submitted before the request has really run.

use super::encoder::ReceiptCounter;
use super::gpu::{Gpu, Submitted};
use crate::host::Duration;
use crate::life::{Cause, Result};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use wgpu::BufferUsages;

/// The staging buffer begins with the device's count of receipts.
const HEADER_BYTES: u64 = ReceiptCounter::BYTES;

/// Items that are on their way to the CPU.
#[must_use]
pub struct Download<T> {
    gpu: Gpu,
    staging: wgpu::Buffer,
    submitted: Submitted,
    /// Nothing is sent. The channel closes when the mapping has been made or has failed.
    mapping: mpsc::Receiver<()>,
    count: usize,
    item: PhantomData<T>,
}

impl Gpu {
    /// Asks for the first `count` items of a buffer, as they are after all that has been submitted.
    /// It does not wait.
    pub fn download<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Download<T>> {
        let bytes = (count * size_of::<T>()) as u64;
        let staging = self.buffer("download", HEADER_BYTES + bytes, BufferUsages::MAP_READ)?;
        // The copies come after their own receipt, so a count of zero shows that they were dropped.
        let commands = self.encode("download", |encoder| {
            encoder.add_receipt();
            let receipts = &self.receipt_counter.buffer;
            let copies = encoder.outside_pass();
            copies.copy_buffer_to_buffer(buffer, 0, &staging, HEADER_BYTES, bytes);
            copies.copy_buffer_to_buffer(receipts, 0, &staging, 0, HEADER_BYTES);
            Ok(())
        })?;
        let submitted = self.submit_and_count(commands)?;

        let (sender, mapping) = mpsc::channel();
        self.guarded(|| staging.map_async(wgpu::MapMode::Read, .., move |_| drop(sender)))?;
        Ok(Download {
            gpu: self.clone(),
            staging,
            submitted,
            mapping,
            count,
            item: PhantomData,
        })
    }
}

impl<T: Pod> Download<T> {
    /// Whether `wait` would return at once, with the items or with an error.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    pub fn is_ready(&self) -> bool {
        let gpu = &self.gpu;
        let polled = gpu.guarded(|| gpu.device.poll(wgpu::PollType::Poll));
        polled.is_err() || self.mapping.try_recv() == Err(TryRecvError::Disconnected)
    }

    pub fn wait(self) -> Result<Vec<T>> {
        self.wait_for_mapping()?;
        let gpu = &self.gpu;
        let mapped = self
            .staging
            .get_mapped_range(..)
            .map_err(|error| gpu.loss_or(Cause::GpuRefused(Box::new(error)).into()))?;
        let (header, items) = mapped.split_at(HEADER_BYTES as usize);
        let receipts: u32 = bytemuck::pod_read_unaligned(header);
        let expected = self.submitted.receipts;
        if receipts != expected {
            log::warn!("the driver has dropped work: {receipts} receipts of {expected}");
            gpu.abandon();
        }
        gpu.check()?;
        let bytes = self.count * size_of::<T>();
        Ok(bytemuck::pod_collect_to_vec(&items[..bytes]))
    }

    /// Returns when the mapping has been made or has failed. Asking for its range tells which.
    fn wait_for_mapping(&self) -> Result<()> {
        const POLL_INTERVAL: Duration = Duration::from_millis(1);
        self.gpu.wait(Some(self.submitted.index.clone()))?;
        // Another thread's poll may be the one that runs the callback.
        while self.mapping.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            self.gpu.wait(None)?;
        }
        Ok(())
    }
}
