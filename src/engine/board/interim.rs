//! In the window a change of rule must show at once, and a GPU needs new kernels for it. So where
//! the user has named the GPU, `tiles` runs the board for an *interim*, until those are ready. Under
//! `auto` the selector brings a board back.

use super::StepRequest;
use super::choice::build_gpu_in_background;
use crate::engine::{Compilation, Engine};
use crate::host::Instant;

pub struct Interim {
    began: Instant,
    /// It leaves the kernels in the device's cache. If it fails, so will the move to the GPU, which
    /// then tells the user.
    compilation: Option<Compilation<Box<dyn Engine>>>,
}

impl Interim {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            compilation: None,
        }
    }

    /// Whether the board should go back to the GPU now. The first call begins the compiling.
    pub(super) fn is_over(&mut self, request: &StepRequest<'_>) -> bool {
        let pace = request.setup.pace;
        let gpu = request.setup.devices.gpu();
        if !gpu.is_ok_and(|gpu| pace.compiles_in_background(&gpu)) {
            return self.began.elapsed() >= pace.interim_time;
        }
        let start = || build_gpu_in_background(request);
        self.compilation.get_or_insert_with(start).is_done()
    }
}
