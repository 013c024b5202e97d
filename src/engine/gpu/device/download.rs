//! Bringing a buffer to the CPU. Nothing comes back unless all the work before it has really run.

use super::encoder::ReceiptCounter;
use super::gpu::Gpu;
use crate::host::Duration;
use crate::life::{Cause, Result};
use std::sync::mpsc::{self, RecvTimeoutError};
use wgpu::{BufferUsages, SubmissionIndex};

impl Gpu {
    /// The first `count` items of a buffer, after all that has been submitted.
    pub fn download<T: bytemuck::Pod>(
        &self,
        buffer: &wgpu::Buffer,
        count: usize,
    ) -> Result<Vec<T>> {
        const HEADER: u64 = ReceiptCounter::BYTES;
        let bytes = (count * size_of::<T>()) as u64;
        let staging = self.buffer("download", HEADER + bytes, BufferUsages::MAP_READ)?;
        // The copies come after their own receipt, so a count of zero shows that they were dropped.
        let commands = self.encode("download", |encoder| {
            encoder.add_receipt();
            let copies = encoder.outside_pass();
            copies.copy_buffer_to_buffer(buffer, 0, &staging, HEADER, bytes);
            copies.copy_buffer_to_buffer(&self.receipt_counter.buffer, 0, &staging, 0, HEADER);
            Ok(())
        })?;
        let submitted = self.submit_and_count(commands)?;
        self.map_after(submitted.index, &staging)?;

        let mapped = staging
            .get_mapped_range(..)
            .map_err(|error| self.loss_or(Cause::GpuRefused(Box::new(error)).into()))?;
        let (header, items) = mapped.split_at(HEADER as usize);
        let receipts: u32 = bytemuck::pod_read_unaligned(header);
        if receipts != submitted.receipts {
            let expected = submitted.receipts;
            log::warn!("the driver has dropped work: {receipts} receipts of {expected}");
            self.abandon();
        }
        self.check()?;
        Ok(bytemuck::pod_collect_to_vec(&items[..bytes as usize]))
    }

    /// Returns when the mapping has been made or has failed. Asking for its range tells which.
    fn map_after(&self, submission: SubmissionIndex, buffer: &wgpu::Buffer) -> Result<()> {
        const POLL_INTERVAL: Duration = Duration::from_millis(1);
        let (sender, receiver) = mpsc::channel();
        let on_mapped = move |outcome| {
            // Nobody is listening if the device was lost meanwhile.
            sender.send(outcome).ok();
        };
        self.guarded(|| buffer.map_async(wgpu::MapMode::Read, .., on_mapped))?;
        self.wait(Some(submission))?;
        // Another thread's poll may be the one that runs the callback.
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.wait(None)?,
                Ok(_) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }
}
