//! Catches a device's errors and panics, and gives each to the caller that caused it.
//!
//! The window and every board share one device. wgpu keeps a stack of error scopes for each thread,
//! and reports an error during the call that causes it, so a scope round some work catches the
//! errors of that work and of no other. Only the loss of the device concerns everyone. wgpu and
//! egui's renderer panic when they meet a lost device, so panics are caught too.

use crate::life::{Cause, Error};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether a device has been lost. Clones share the answer, which never goes back to no.
#[derive(Clone, Default)]
pub struct LossFlag(Arc<AtomicBool>);

impl LossFlag {
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Listens for a device's loss, and logs the errors that no scope catches: wgpu would panic.
pub fn watch(device: &wgpu::Device) -> LossFlag {
    device.on_uncaptured_error(Arc::new(|error| {
        log::error!("a GPU error outside any error scope: {error}");
    }));
    let loss = LossFlag::default();
    let shared_loss = loss.clone();
    device.set_device_lost_callback(move |reason, message| {
        match reason {
            wgpu::DeviceLostReason::Destroyed => log::debug!("the GPU device was closed"),
            wgpu::DeviceLostReason::Unknown => log::warn!("the GPU device was lost: {message}"),
        }
        shared_loss.set();
    });
    loss
}

/// Catches every kind of error that this thread causes, from `push` until `pop`.
pub struct ErrorScopes {
    // Innermost first: wgpu wants them popped in this order, also when they are dropped.
    out_of_memory: wgpu::ErrorScopeGuard,
    validation: wgpu::ErrorScopeGuard,
    internal: wgpu::ErrorScopeGuard,
}

impl ErrorScopes {
    pub fn push(device: &wgpu::Device) -> Self {
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let out_of_memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        Self {
            out_of_memory,
            validation,
            internal,
        }
    }

    /// The scopes end at once. Only a browser makes the answer wait. A validation error is given
    /// last, since every use of a resource that could not be allocated or compiled is then invalid
    /// too.
    pub fn pop(self) -> impl Future<Output = Option<wgpu::Error>> {
        let out_of_memory = self.out_of_memory.pop();
        let validation = self.validation.pop();
        let internal = self.internal.pop();
        async { out_of_memory.await.or(internal.await).or(validation.await) }
    }
}

pub fn refusal(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::out_of_memory("the GPU is out of memory"),
        wgpu::Error::Validation { .. } | wgpu::Error::Internal { .. } => {
            Cause::GpuRefused(Box::new(error)).into()
        }
    }
}

thread_local! {
    /// The flag of the device that this thread is using inside `catch_panic`.
    static DEVICE_IN_USE: RefCell<Option<LossFlag>> = const { RefCell::new(None) };
}

/// None if `work` has panicked. The device then counts as lost, whatever the cause, since nothing
/// is known of the state that it was left in. A debug build lets a panic through unless a loss
/// explains it.
pub fn catch_panic<T>(loss: &LossFlag, work: impl FnOnce() -> T) -> Option<T> {
    let outer = DEVICE_IN_USE.replace(Some(loss.clone()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    DEVICE_IN_USE.set(outer);
    match outcome {
        Ok(value) => Some(value),
        Err(panic) if cfg!(debug_assertions) && !loss.is_set() => panic::resume_unwind(panic),
        Err(_) => {
            loss.set();
            None
        }
    }
}

/// From now on, a caught panic that a loss explains goes to the log. Any other is printed as
/// before. It is for the program to call, since the hook belongs to the whole process.
pub fn log_panics_of_lost_devices() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_lost = |loss: &Option<LossFlag>| loss.as_ref().is_some_and(LossFlag::is_set);
        if DEVICE_IN_USE.with_borrow(is_lost) {
            log::info!("after the loss of the device: {panic}");
        } else {
            print(panic);
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::ErrorKind;
    use std::error::Error as _;

    #[test]
    fn a_refusal_keeps_the_error_of_wgpu_as_its_source() {
        let error = refusal(wgpu::Error::Validation {
            source: "a detail".into(),
            description: "a bad binding".to_owned(),
        });
        assert_eq!(error.kind(), ErrorKind::Device);
        assert!(error.source().unwrap().is::<wgpu::Error>());
    }

    #[test]
    fn a_lack_of_memory_means_that_the_work_is_too_large() {
        let error = refusal(wgpu::Error::OutOfMemory {
            source: "a detail".into(),
        });
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
}
