//! wgpu and egui's renderer panic when they meet a lost device. That is caught here.

use super::errors::LossFlag;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// That of the device which this thread is using inside `catch`.
    static DEVICE_IN_USE: RefCell<Option<LossFlag>> = const { RefCell::new(None) };
}

/// None if `work` has panicked. The device then counts as lost, whatever the cause, since nothing is
/// known of the state that it was left in. A debug build lets a panic through unless a loss explains it.
pub fn catch<T>(loss: &LossFlag, work: impl FnOnce() -> T) -> Option<T> {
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

/// From now on, a caught panic that a loss explains goes to the log. Any other is printed as before.
/// It is for the program to call, since the hook belongs to the whole process.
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
