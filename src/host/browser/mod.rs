//! A web page. All that knows JavaScript is in this folder.
//!
//! | Part | Its job |
//! |---|---|
//! | `fibers` | Threads that take turns on the page's one |
//! | `parallel` | The work that a desktop shares among its cores, done in order |
//! | `files` | Files in memory, which are written behind to the browser's storage |
//! | `page` | The canvas, and the input that winit does not report |
//! | `site` | The page itself, and the JavaScript half of those |

mod fibers;
pub mod files;
pub mod page;
pub mod parallel;

pub use fibers::*;
pub use web_time::{Instant, SystemTime, UNIX_EPOCH};

use super::System;
use std::path::PathBuf;

pub fn data_folder() -> Option<PathBuf> {
    Some(files::kept_folder().into())
}

pub fn host_memory() -> u64 {
    (page::memory_in_gibibytes() * f64::from(1 << 30)) as u64
}

/// The system whose names the keys have.
pub fn keyboard_system() -> System {
    if page::is_apple() {
        System::MacOs
    } else {
        System::Browser
    }
}

/// Differs from call to call, and from visit to visit.
pub fn random() -> u64 {
    // One number has too few bits, and would leave the lowest ones 0.
    let half = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    half() << 32 | half()
}

/// Tells this page's files from those of another.
pub fn process_id() -> u32 {
    (random() >> u32::BITS) as u32
}

/// WebAssembly cannot give memory back.
pub struct HeapTrimmer;

impl HeapTrimmer {
    pub fn new(_: Instant) -> Self {
        Self
    }

    pub fn note_work(&mut self) {}

    pub fn due(&self) -> Option<Instant> {
        None
    }

    pub fn trim_if_due(&mut self, _: Instant) {}
}
