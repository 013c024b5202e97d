//! The one open GPU, and what takes its place when it fails.
//!
//! ```text
//! Untried ──▶ Open ◀──────▶ Outage      lost, or given up: see `outage.rs`
//!    └──────▶ Absent                    no adapter ever opened, and none is looked for again
//! ```
//!
//! An outage holds nothing of the old device, not even its instance: DX12 cannot open an adapter
//! again while any handle of its removed device is alive. Other code must drop its handles too.

mod outage;

use super::compilation::DriverUsers;
use super::gpu::{Gpu, KnownShapes, adapter_name, choose_adapters, headless_instance};
use crate::host::Instant;
use crate::life::{Cause, Error, ErrorKind, Result};
use outage::Outage;
use parking_lot::Mutex;
use std::sync::Arc;
use std::task::Poll;

type InstanceMaker = Box<dyn Fn() -> wgpu::Instance + Send>;
type GpuSource = Box<dyn Fn() -> Result<Gpu> + Send>;

/// Clones share the GPU, which is opened when it is first wanted.
#[derive(Clone, Default)]
pub struct Devices {
    wanted: Option<String>,
    state: Arc<Mutex<DeviceState>>,
    known_shapes: KnownShapes,
    driver_users: DriverUsers,
}

#[derive(Default)]
enum Phase {
    #[default]
    Untried,
    Open(Gpu),
    Outage(Outage),
    Absent(Error),
}

#[derive(Default)]
struct DeviceState {
    phase: Phase,
    blocklist: Blocklist,
    /// Makes an instance that can draw to the window, if there is a window.
    display: Option<InstanceMaker>,
    /// Opens the GPU in our place, if that cannot be done by blocking.
    source: Option<GpuSource>,
    /// Why no GPU can step here, whichever is open.
    bar_to_stepping: Option<Error>,
    /// The faults that the user has not yet been told of.
    device_faults: Vec<Error>,
    has_told_of_cpu: bool,
    spares_boards: bool,
}

impl Devices {
    /// `wanted` is an adapter's index or part of its name. If it is given, there is no fallback to
    /// another adapter.
    pub fn new(wanted: Option<String>) -> Self {
        Self {
            wanted,
            ..Self::default()
        }
    }

    pub fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }

    pub fn has_been_tried(&self) -> bool {
        !matches!(self.state.lock().phase, Phase::Untried)
    }

    pub fn known_shapes(&self) -> &KnownShapes {
        &self.known_shapes
    }

    pub fn driver_users(&self) -> &DriverUsers {
        &self.driver_users
    }

    /// From now on, devices are opened on an instance from `make_instance`, which can draw to a
    /// display.
    pub fn set_display(&self, make_instance: impl Fn() -> wgpu::Instance + Send + 'static) {
        self.state.lock().display = Some(Box::new(make_instance));
    }

    /// From now on `source` gives the GPU. It must not wait. While it is still opening one it
    /// fails, and is then asked again.
    #[cfg(target_family = "wasm")]
    pub fn set_source(&self, source: impl Fn() -> Result<Gpu> + Send + 'static) {
        self.state.lock().source = Some(Box::new(source));
    }

    /// Leaves the GPU to draw, and has the CPU step.
    #[cfg(target_family = "wasm")]
    pub fn bar_stepping(&self, why: Error) {
        self.state.lock().bar_to_stepping = Some(why);
    }

    /// Leaves a device that is given up to the boards that are on it. A program's simulations share
    /// a device, and one that fails must not cost the others their cells.
    pub fn spare_boards(&self) {
        self.state.lock().spares_boards = true;
    }

    #[cfg(feature = "internals")]
    pub fn provide(&self, gpu: Result<Gpu>) {
        self.state.lock().phase = gpu.map_or_else(Phase::Absent, Phase::Open);
    }

    /// A GPU to step a board on.
    pub fn gpu(&self) -> Result<Gpu> {
        self.wait_for(Work::Stepping)
    }

    /// After a loss this takes up to some seconds.
    pub fn wait_for(&self, work: Work) -> Result<Gpu> {
        loop {
            match self.poll(work) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => crate::host::sleep(outage::QUICK_RETRY),
            }
        }
    }

    /// As `wait_for`, but it makes at most one try. During an outage, a later call may succeed even
    /// after an error.
    pub fn poll(&self, work: Work) -> Poll<Result<Gpu>> {
        let mut state = self.state.lock();
        if let (Work::Stepping, Some(why)) = (work, &state.bar_to_stepping) {
            return Poll::Ready(Err(why.clone()));
        }
        state.open_if_due(self.wanted());
        match &state.phase {
            Phase::Open(gpu) => {
                let fitness = state.blocklist.check(&gpu.name(), work);
                Poll::Ready(fitness.map(|()| gpu.clone()))
            }
            Phase::Outage(outage) => outage.verdict().map(Err),
            Phase::Absent(error) => Poll::Ready(Err(error.clone())),
            Phase::Untried => unreachable!("a first try is always due"),
        }
    }

    /// Blocks the present adapter for `work`. Returns false if there is no such adapter, or if it
    /// was blocked already.
    pub fn give_up(&self, work: Work, error: &Error) -> bool {
        let mut state = self.state.lock();
        let adapter = match &state.phase {
            Phase::Open(gpu) => gpu.name(),
            Phase::Outage(outage) if outage.verdict().is_pending() => outage.adapter.clone(),
            Phase::Outage(_) | Phase::Untried | Phase::Absent(_) => return false,
        };
        let is_new = state.blocklist.add(&adapter, work, error);
        if !is_new {
            return false;
        }
        log::warn!("giving {adapter} up for {work:?}: {error}");
        if let Phase::Open(gpu) = &state.phase
            && !state.spares_boards
        {
            gpu.abandon();
        }
        state.phase = Phase::Outage(Outage::after_giving_up(adapter, Instant::now()));
        true
    }

    /// Whether there has been a GPU to step on, and is none now. If so, the user is told once that
    /// the CPU takes over.
    pub fn leave_to_cpu(&self) -> bool {
        let Err(error) = self.gpu() else {
            return false;
        };
        let mut state = self.state.lock();
        if matches!(state.phase, Phase::Absent(_)) {
            return false;
        }
        if !state.has_told_of_cpu {
            state.has_told_of_cpu = true;
            state
                .device_faults
                .push(error.with_sequel("going on with the CPU"));
        }
        true
    }

    /// The failures that have been recovered from, each with what was done about it.
    pub fn take_device_faults(&self) -> Vec<Error> {
        // The window's thread may be opening a device, which is not worth waiting for.
        match self.state.try_lock() {
            Some(mut state) => std::mem::take(&mut state.device_faults),
            None => Vec::new(),
        }
    }
}

impl DeviceState {
    fn open_if_due(&mut self, wanted: Option<&str>) {
        if let Phase::Open(gpu) = &self.phase
            && gpu.is_lost()
        {
            self.phase = Phase::Outage(Outage::after_loss(gpu.name(), Instant::now()));
        }
        self.phase = match std::mem::take(&mut self.phase) {
            Phase::Untried => self
                .open_first_that_works(wanted, None)
                .map_or_else(Phase::Absent, Phase::Open),
            Phase::Outage(outage) if outage.is_try_due(Instant::now()) => {
                self.try_to_end(outage, wanted.is_some())
            }
            phase => phase,
        };
    }

    fn try_to_end(&mut self, mut outage: Outage, is_named: bool) -> Phase {
        let began = Instant::now();
        // Ask for the lost adapter by name, since its index may now be another adapter's.
        let wanted = (is_named || outage.is_patient(began)).then_some(outage.adapter.as_str());
        match self.open_first_that_works(wanted, Some(&outage.adapter)) {
            Ok(gpu) => Phase::Open(gpu),
            Err(error) => {
                log::info!("still no GPU: {error}");
                outage.note_failure(error, began, Instant::now());
                Phase::Outage(outage)
            }
        }
    }

    /// Tries each adapter in turn. The user is told if the one that opens is neither the best nor
    /// the `previous` one. Of several failures, the best adapter's is given.
    fn open_first_that_works(
        &mut self,
        wanted: Option<&str>,
        previous: Option<&str>,
    ) -> Result<Gpu> {
        if let Some(source) = &self.source {
            let gpu = source()?;
            return self
                .blocklist
                .check(&gpu.name(), Work::Drawing)
                .map(|()| gpu);
        }
        let instance = match &self.display {
            Some(make_instance) => make_instance(),
            None => headless_instance(),
        };
        let needed = match self.display {
            Some(_) => Work::Drawing,
            None => Work::Stepping,
        };
        let name_of = |adapter: &wgpu::Adapter| adapter_name(&adapter.get_info());
        let mut adapters = match (choose_adapters(&instance, wanted), previous) {
            (Err(_), Some(previous)) => return Err(Error::adapter_gone(previous)),
            (adapters, _) => adapters?,
        };
        let mut failure = previous.and_then(|previous| self.blocklist.latest_reason(previous));
        // An adapter that cannot step is the window's last resort.
        adapters.sort_by_key(|adapter| {
            self.blocklist
                .check(&name_of(adapter), Work::Stepping)
                .is_err()
        });

        for adapter in adapters {
            let name = name_of(&adapter);
            let fitness = self.blocklist.check(&name, needed);
            match fitness.and_then(|()| Gpu::open(&instance, adapter)) {
                Ok(gpu) => {
                    let why_another = failure.or_else(|| previous.map(Error::adapter_gone));
                    if let Some(error) = why_another
                        && previous != Some(&name)
                    {
                        self.device_faults
                            .push(error.with_sequel(&format!("using {name}")));
                    }
                    return Ok(gpu);
                }
                Err(error) => {
                    log::warn!("{error}");
                    failure.get_or_insert(error);
                }
            }
        }
        Err(failure.expect("`choose_adapters` gives at least one"))
    }
}

/// A driver that gets a step kernel wrong may still draw well, and a card that steps well may not
/// be wired to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Stepping,
    Drawing,
}

struct Blocked {
    adapter: String,
    work: Work,
    error: Error,
}

/// The adapters that have been given up, and why.
#[derive(Default)]
struct Blocklist(Vec<Blocked>);

impl Blocklist {
    /// Returns false if `adapter` was blocked for `work` already.
    pub fn add(&mut self, adapter: &str, work: Work, error: &Error) -> bool {
        if self.check(adapter, work).is_err() {
            return false;
        }
        let message = match error.cause() {
            // The driver's own words can fill a screen. They are in the log.
            Cause::GpuRefused(_) => format!("{adapter} refuses the work"),
            Cause::DeviceLost => format!("{adapter} fails again and again"),
            _ => format!("{adapter} was given up ({error})"),
        };
        self.0.push(Blocked {
            adapter: adapter.to_owned(),
            work,
            error: Error::new(ErrorKind::Device, message),
        });
        true
    }

    pub fn check(&self, adapter: &str, work: Work) -> Result<()> {
        let is_match = |blocked: &&Blocked| blocked.adapter == adapter && blocked.work == work;
        match self.0.iter().find(is_match) {
            Some(blocked) => Err(blocked.error.clone()),
            None => Ok(()),
        }
    }

    /// Why `adapter` was last blocked, for either kind of work.
    pub fn latest_reason(&self, adapter: &str) -> Option<Error> {
        let blocked = self.0.iter().rfind(|blocked| blocked.adapter == adapter)?;
        Some(blocked.error.clone())
    }
}
