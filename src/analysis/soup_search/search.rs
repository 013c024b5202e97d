//! A search under way. Its findings are always those of an unbroken range of soups, so it can be
//! stopped and saved between any two calls.

use super::crew::Crew;
use super::findings::SearchFindings;
use super::on_cpu::CpuSearch;
use super::on_gpu::GpuSearch;
use super::tally::{Contender, SoupTally, TallyTerms, rank_contenders};
use crate::engine::gpu::SoupPool;
use crate::engine::{Compilation, EngineKind, Setup};
use crate::host::{Duration, Instant, System};
use crate::life::{Error, ErrorKind, Progress, Reservation, Result};
use std::ops::Range;
use std::sync::Arc;

/// The page does without, which keeps its download small.
const HAS_GPU_SEARCH: bool = !matches!(System::CURRENT, System::Browser);
/// A call to `advance` takes about this many of the pace's slices.
const SLICES_PER_CALL: u32 = 15;
/// More contenders than this are measured at once, which raises the bar for later ones.
const MOST_CONTENDERS: usize = 5000;
/// The same in the window, which shows no new finds meanwhile, and must be quick to close.
const MOST_WATCHED_CONTENDERS: usize = 100;
/// Besides its code: its entry, its soups, and a copy of those for a report.
const BYTES_PER_KIND: u64 = 400;
/// `auto` opens a GPU only for what would take the CPU longer than this.
const WORTH_A_GPU: Duration = Duration::from_secs(4);
/// It judges the GPU's speed after this long.
const GPU_TRIAL: Duration = Duration::from_secs(5);
/// A device that is lost this often with no headway between is left.
const MOST_LOSSES: u32 = 3;

pub struct SoupSearch {
    findings: SearchFindings,
    /// Soups of the findings whose lifespans have not been measured.
    contenders: Vec<Contender>,
    /// For the kinds of object, which under some rules are without end.
    memory: Reservation,
    soups_left: Range<u64>,
    setup: Setup,
    crew: Crew,
    /// There is at most one of these. The soups that it holds are begun again if it is dropped.
    cpu: Option<CpuSearch>,
    gpu: Option<GpuSearch>,
    /// The name of the GPU, from when it is opened until the CPU takes over.
    adapter: Option<String>,
    /// Of the GPU's shaders, which `auto` does not wait for: the CPU searches on meanwhile.
    compilation: Option<Compilation>,
    has_left_gpu: bool,
    losses: u32,
    /// The soups a second that the whole crew has made without a GPU.
    cpu_rate: Option<f64>,
    handed_back: u64,
    device_faults: Vec<Error>,
}

impl SoupSearch {
    /// Adds `soups` to findings that have none of them.
    pub fn new(findings: SearchFindings, soups: Range<u64>, setup: &Setup) -> Result<Self> {
        findings.clone().add_range(soups.clone())?;
        if matches!(setup.engine, EngineKind::Sparse | EngineKind::Hashlife) {
            return Err(Error::unsupported(format!(
                "a search runs on tiles or gpu, and not on {}",
                setup.engine
            )));
        }
        Ok(Self {
            crew: Crew::new(Arc::new(findings.plan.clone()), setup),
            findings,
            contenders: Vec::new(),
            memory: setup
                .budget
                .empty_reservation("the kinds of object that were found"),
            soups_left: soups,
            setup: setup.clone(),
            cpu: None,
            gpu: None,
            adapter: None,
            compilation: None,
            has_left_gpu: false,
            losses: 0,
            cpu_rate: None,
            handed_back: 0,
            device_faults: Vec::new(),
        })
    }

    /// For a search on the CPU that is done.
    pub(super) fn extend_to(&mut self, end: u64) {
        self.cpu = None;
        self.soups_left.end = end;
    }

    /// Gives up its runners and any pool on a GPU, until the next `advance`.
    #[cfg(feature = "window")]
    pub fn rest(&mut self) {
        self.cpu = None;
        self.gpu = None;
        self.crew = Crew::new(Arc::new(self.findings.plan.clone()), &self.setup);
    }

    pub fn is_done(&self) -> bool {
        self.soups_left.is_empty()
    }

    /// Its lifespans may lack those of the latest soups.
    pub fn findings_so_far(&self) -> &SearchFindings {
        &self.findings
    }

    /// It first measures the lifespans that are still open.
    pub fn findings(&mut self, progress: &Progress) -> Result<&SearchFindings> {
        let began = Instant::now();
        rank_contenders(
            &mut self.contenders,
            &mut self.findings,
            &mut self.crew,
            progress,
        )?;
        self.findings.seconds += began.elapsed().as_secs_f64();
        Ok(&self.findings)
    }

    /// The GPU that stepped the latest soups, if one did.
    pub fn adapter(&self) -> Option<String> {
        self.adapter.clone()
    }

    /// How many soups a GPU has begun, and the CPU has had to run again from their seeds.
    pub fn handed_back(&self) -> u64 {
        self.handed_back
    }

    /// The failures that have been recovered from, each with what was done about it.
    pub fn take_device_faults(&mut self) -> Vec<Error> {
        let mut faults = std::mem::take(&mut self.device_faults);
        faults.extend(self.setup.devices.take_device_faults());
        faults
    }

    /// Works for a fraction of a second. After an error the findings are still whole.
    pub fn advance(&mut self, progress: &Progress) -> Result<()> {
        progress.check()?;
        let began = Instant::now();
        let deadline = began + self.setup.pace.slice * SLICES_PER_CALL;
        let outcome = if HAS_GPU_SEARCH && (self.gpu.is_some() || self.try_to_get_gpu_ready()) {
            self.advance_on_gpu(deadline, progress)
        } else {
            self.advance_on_cpu(deadline, progress)
        };
        self.findings.seconds += began.elapsed().as_secs_f64();
        outcome?;
        let most_contenders = if self.setup.pace.is_watched {
            MOST_WATCHED_CONTENDERS
        } else {
            MOST_CONTENDERS
        };
        if self.contenders.len() > most_contenders {
            self.findings(progress)?;
        }
        Ok(())
    }

    /// The tally is of the first of the soups that are left.
    fn commit(&mut self, mut tally: SoupTally) -> Result<()> {
        let end = self.soups_left.start + tally.soups;
        self.findings.add_range(self.soups_left.start..end)?;
        self.findings.counts.add(&tally.counts);
        self.contenders.append(&mut tally.contenders);
        self.soups_left.start = end;
        let bytes_of = |apgcode: &String| BYTES_PER_KIND + apgcode.len() as u64;
        self.memory
            .resize(self.findings.counts.objects.keys().map(bytes_of).sum())
    }

    fn advance_on_cpu(&mut self, deadline: Instant, progress: &Progress) -> Result<()> {
        self.adapter = None;
        let fresh = || CpuSearch::new(self.soups_left.clone(), self.setup.pace.slice);
        let mut cpu = self.cpu.take().unwrap_or_else(fresh);
        let terms = TallyTerms::of(&self.findings);
        let tally = cpu.advance(&mut self.crew, terms, deadline, progress)?;
        self.cpu_rate = cpu.runner_rate().map(|rate| rate * self.crew.size() as f64);
        self.cpu = Some(cpu);
        self.commit(tally)
    }

    /// Opens a GPU and has its shaders compiled, if that is worth it. It says whether the GPU can
    /// take over now.
    fn try_to_get_gpu_ready(&mut self) -> bool {
        if self.setup.engine == EngineKind::Tiles || self.has_left_gpu {
            return false;
        }
        if self.setup.names_gpu() {
            return true;
        }
        let soups_left = (self.soups_left.end - self.soups_left.start) as f64;
        if self
            .cpu_rate
            .is_none_or(|rate| soups_left / rate < WORTH_A_GPU.as_secs_f64())
        {
            return false;
        }
        // A software adapter is slower than the same cores are without it.
        let real_gpu = self
            .setup
            .devices
            .gpu()
            .ok()
            .filter(|gpu| !gpu.is_software());
        let Some(gpu) = real_gpu else {
            self.has_left_gpu = true;
            return false;
        };
        if gpu.profile.compiling_blocks_device {
            return true;
        }
        let start = || SoupPool::compile_in_background(gpu, self.findings.plan.rule, &self.setup);
        self.compilation.get_or_insert_with(start).is_done()
    }

    fn advance_on_gpu(&mut self, deadline: Instant, progress: &Progress) -> Result<()> {
        self.cpu = None;
        if let Err(error) = self.try_on_gpu(deadline, progress) {
            self.gpu = None;
            return self.recover_from(error);
        }
        let gpu_rate = self.gpu.as_ref().and_then(|gpu| gpu.rate_after(GPU_TRIAL));
        if let Some((gpu_rate, cpu_rate)) = gpu_rate.zip(self.cpu_rate)
            && gpu_rate < cpu_rate
        {
            log::info!("the GPU made {gpu_rate:.0} soups/s, and the CPU {cpu_rate:.0}");
            self.has_left_gpu = true;
            self.gpu = None;
        }
        Ok(())
    }

    fn try_on_gpu(&mut self, deadline: Instant, progress: &Progress) -> Result<()> {
        let gpu = match &mut self.gpu {
            Some(gpu) => gpu,
            None => {
                let soups = self.soups_left.clone();
                let opened = GpuSearch::new(&self.findings.plan, soups, &self.setup, progress)?;
                self.adapter = Some(opened.adapter());
                self.gpu.insert(opened)
            }
        };
        let terms = TallyTerms::of(&self.findings);
        let tally = gpu.advance(&mut self.crew, terms, deadline, progress)?;
        self.handed_back = gpu.handed_back();
        if tally.soups > 0 {
            self.losses = 0;
        }
        self.commit(tally)
    }

    fn recover_from(&mut self, error: Error) -> Result<()> {
        if error.kind() == ErrorKind::DeviceLost {
            self.losses += 1;
            if self.losses < MOST_LOSSES {
                self.device_faults
                    .push(error.with_sequel("the search goes on"));
                return Ok(());
            }
        }
        if error.is_cancelled() || error.is_over_budget() || self.setup.names_gpu() {
            return Err(error);
        }
        self.has_left_gpu = true;
        if error.is_gpu_failure() {
            self.device_faults
                .push(error.with_sequel("going on with the CPU"));
        } else {
            log::info!("the search stays on the CPU: {error}");
        }
        Ok(())
    }
}
