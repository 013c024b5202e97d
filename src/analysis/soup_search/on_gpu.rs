//! A search whose soups a GPU steps. The crew counts their ash, by the same code as on the CPU, and
//! runs again from its seed any soup that the GPU has given up or whose end cannot be proved.
//!
//! Soups end in any order. So they are tallied by *blocks* of consecutive numbers, and a block is
//! given out once it is whole.

use super::clusters::{ClusterMotion, KnownCluster};
use super::crew::{Crew, CrewShift};
use super::fate::{Ash, SoupFate};
use super::plan::SearchPlan;
use super::runner::SoupRunner;
use super::tally::{SoupTally, TallyTerms};
use crate::analysis::cell_lists::sorted;
use crate::analysis::orbit::Orbit;
use crate::engine::Setup;
use crate::engine::gpu::{Harvest, ShipPhase, SoupPool};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Orientation, Progress, Result, Rule};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The CPU runs the first soups, which show the GPU the commonest ships.
const WARM_UP_SOUPS: u64 = 64;
/// The CPU also runs one soup in this many again, as a check on the driver.
const CHECK_INTERVAL: u64 = 1024;
const SUBMISSIONS_IN_FLIGHT: usize = 2;
/// With more than this many waiting for the crew, the GPU waits too.
const MOST_WAITING_HARVESTS: usize = 6;
/// No more soups are begun, beyond those that have been given out, than the crew can deal with in this
/// many of the pace's slices. Under a wild rule it must run them all, and a stop would lose that work.
const SLICES_AHEAD: u32 = 100;
/// A block is about as many soups as are done in this many.
const SLICES_PER_BLOCK: u32 = 10;

#[derive(Default)]
pub struct SoupBlock {
    soups: Range<u64>,
    pub tally: SoupTally,
    pub handed_back: u64,
}

/// What a shift of the crew is to do.
#[derive(Default)]
struct CrewOrders {
    /// These come first, since some take long.
    whole_soups: Vec<u64>,
    harvests: Vec<Harvest>,
    settled: Vec<SettledEntry>,
}

#[derive(Clone, Copy)]
struct SettledEntry {
    soup: u64,
    harvest: usize,
    index: usize,
}

/// What one runner has done in a shift.
#[derive(Default)]
struct RunnerReport {
    /// By their first soups.
    blocks: BTreeMap<u64, SoupBlock>,
    /// Those of the soups that it ran whole.
    ships: Vec<Arc<KnownCluster>>,
    time: Duration,
}

pub struct GpuSearch {
    plan: SearchPlan,
    pool: SoupPool,
    /// The soups that have not been begun.
    unsown: Range<u64>,
    blocks: VecDeque<SoupBlock>,
    waiting: CrewOrders,
    shift: Option<CrewShift<RunnerReport>>,
    slice: Duration,
    soups_done: u64,
    time_spent: Duration,
    /// The part of it in which the crew was at work.
    crew_time: Duration,
    /// The soups before this one were never meant for the GPU.
    first_for_gpu: u64,
}

impl GpuSearch {
    pub fn new(plan: &SearchPlan, soups: Range<u64>, setup: &Setup) -> Result<Self> {
        let gpu = setup.devices.gpu()?;
        let bounds = plan.symmetry.bounds();
        let pool = SoupPool::new(
            gpu,
            plan.rule,
            bounds,
            plan.max_generations,
            setup.pace.is_watched,
        )?;
        let first_for_gpu = soups.end.min(soups.start.saturating_add(WARM_UP_SOUPS));
        let mut search = Self {
            plan: plan.clone(),
            pool,
            unsown: soups,
            blocks: VecDeque::new(),
            waiting: CrewOrders::default(),
            shift: None,
            slice: setup.pace.slice,
            soups_done: 0,
            time_spent: Duration::ZERO,
            crew_time: Duration::ZERO,
            first_for_gpu,
        };
        search.waiting.whole_soups = search.begin_soups(WARM_UP_SOUPS).collect();
        Ok(search)
    }

    pub fn adapter(&self) -> String {
        self.pool.gpu().name()
    }

    /// The soups a second so far, once it has run for this long.
    pub fn rate_after(&self, time: Duration) -> Option<f64> {
        (self.time_spent > time).then(|| self.soups_done as f64 / self.time_spent.as_secs_f64())
    }

    /// Gives the blocks that have become whole, in order.
    pub fn advance(
        &mut self,
        crew: &mut Crew,
        terms: TallyTerms,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<Vec<SoupBlock>> {
        let mut whole = Vec::new();
        while Instant::now() < deadline && !(self.blocks.is_empty() && self.unsown.is_empty()) {
            progress.check()?;
            let began = Instant::now();
            self.tend_crew(crew, terms, progress)?;
            self.tend_gpu()?;
            self.time_spent += began.elapsed();
            let is_whole =
                |block: &mut SoupBlock| block.tally.soups == block.soups.end - block.soups.start;
            whole.extend(std::iter::from_fn(|| self.blocks.pop_front_if(is_whole)));
        }
        Ok(whole)
    }

    /// Ends a shift that is over, or that must be waited for, and starts the next.
    fn tend_crew(&mut self, crew: &mut Crew, terms: TallyTerms, progress: &Progress) -> Result<()> {
        let is_gpu_idle = self.pool.submissions_in_flight() == 0;
        let must_wait = is_gpu_idle || self.waiting.harvests.len() >= MOST_WAITING_HARVESTS;
        if let Some(shift) = self.shift.take_if(|shift| must_wait || shift.is_done()) {
            let reports = crew.finish(shift)?;
            self.crew_time += reports
                .iter()
                .map(|report| report.time)
                .max()
                .unwrap_or_default();
            for report in reports {
                self.note(report)?;
            }
        }
        let has_work = !self.waiting.whole_soups.is_empty() || !self.waiting.harvests.is_empty();
        if self.shift.is_none() && has_work {
            let job = CrewJob {
                orders: std::mem::take(&mut self.waiting),
                taken: AtomicUsize::new(0),
                block_starts: self.blocks.iter().map(|block| block.soups.start).collect(),
                first_for_gpu: self.first_for_gpu,
                terms,
                progress: progress.clone(),
            };
            self.shift = Some(crew.start(move |runner| job.work_on(runner))?);
        }
        Ok(())
    }

    fn note(&mut self, report: RunnerReport) -> Result<()> {
        for (start, part) in report.blocks {
            let index = self
                .blocks
                .partition_point(|block| block.soups.start < start);
            self.soups_done += part.tally.soups;
            self.blocks[index].handed_back += part.handed_back;
            self.blocks[index].tally.add(part.tally);
        }
        let rule = self.plan.rule;
        let phases = report.ships.iter().flat_map(|ship| phases_of(ship, rule));
        self.pool.show_ships(phases)
    }

    /// Sends a submission if there is anything to run, and waits for one if enough are in flight.
    fn tend_gpu(&mut self) -> Result<()> {
        let soups = self.begin_soups(self.soups_allowed().min(self.pool.room() as u64));
        let has_work = !soups.is_empty() || !self.pool.is_empty();
        if has_work {
            let plan = &self.plan;
            self.pool.submit(soups, |soup, visit| {
                plan.symmetry.visit_words(&plan.seed(soup), visit)
            })?;
        }
        if has_work && self.pool.submissions_in_flight() < SUBMISSIONS_IN_FLIGHT {
            return Ok(());
        }
        let Some((harvest, soups)) = self.pool.harvest()? else {
            return Ok(());
        };
        for (index, soup) in soups.into_iter().enumerate() {
            match harvest.soup(index) {
                Some(_) => self.waiting.settled.push(SettledEntry {
                    soup,
                    harvest: self.waiting.harvests.len(),
                    index,
                }),
                None => self.waiting.whole_soups.push(soup),
            }
        }
        self.waiting.harvests.push(harvest);
        Ok(())
    }

    /// How many would be done in so many slices, if those so far had taken `time`.
    fn soups_in(&self, slices: u32, time: Duration) -> u64 {
        let share = (self.slice * slices).div_duration_f64(time.max(Duration::from_micros(1)));
        (self.soups_done as f64 * share).ceil() as u64
    }

    /// How many more may be begun. The oldest block can always be finished.
    fn soups_allowed(&self) -> u64 {
        let next = self.unsown.start;
        let oldest = self
            .blocks
            .front()
            .map_or(next..next, |block| block.soups.clone());
        let ahead = oldest
            .start
            .saturating_add(self.soups_in(SLICES_AHEAD, self.crew_time));
        ahead.max(oldest.end).saturating_sub(next)
    }

    /// Takes up to `count` of the unsown soups, and sees that each has a block.
    fn begin_soups(&mut self, count: u64) -> Range<u64> {
        let Range { start, end } = self.unsown;
        self.unsown.start = end.min(start.saturating_add(count));
        let covered = self.blocks.back().map_or(start, |newest| newest.soups.end);
        if covered < self.unsown.start {
            let usual_end =
                covered.saturating_add(self.soups_in(SLICES_PER_BLOCK, self.time_spent));
            self.blocks.push_back(SoupBlock {
                soups: covered..usual_end.clamp(self.unsown.start, end),
                ..SoupBlock::default()
            });
        }
        start..self.unsown.start
    }
}

/// Every phase of a ship, turned in every way that the rule allows.
fn phases_of(ship: &KnownCluster, rule: Rule) -> Vec<ShipPhase> {
    let ClusterMotion::Flies(orbit, _) = &ship.motion else {
        return Vec::new();
    };
    let mut phases = Vec::new();
    for turn in Orientation::all().filter(|&turn| rule.has_symmetry(turn)) {
        let turned = |cells: &Vec<_>| sorted(cells.iter().map(|&cell| turn.apply(cell)));
        let orbit = Orbit {
            phases: orbit.phases.iter().map(turned).collect(),
            shift: turn.apply(orbit.shift),
        };
        let track = orbit.track();
        for (generation, cells) in orbit.phases.iter().enumerate() {
            let area = track.after(generation as f64).area();
            phases.extend(ShipPhase::new(cells, area, orbit.shift, orbit.period()));
        }
    }
    phases
}

/// What the runners of a shift share.
struct CrewJob {
    orders: CrewOrders,
    /// Of the whole soups, and then of the settled ones.
    taken: AtomicUsize,
    block_starts: Vec<u64>,
    first_for_gpu: u64,
    terms: TallyTerms,
    progress: Progress,
}

impl CrewJob {
    fn work_on(&self, runner: &mut SoupRunner) -> Result<RunnerReport> {
        /// Ash is taken this many soups at a time, so that the runners seldom meet at the counter.
        const SOUPS_AT_ONCE: usize = 16;
        let CrewOrders {
            whole_soups,
            settled,
            ..
        } = &self.orders;
        let began = Instant::now();
        let mut report = RunnerReport::default();
        loop {
            let task = self.taken.fetch_add(1, Relaxed);
            if let Some(&soup) = whole_soups.get(task) {
                self.run_whole(soup, runner, &mut report)?;
            } else if let Some(entries) =
                settled.chunks(SOUPS_AT_ONCE).nth(task - whole_soups.len())
            {
                for &entry in entries {
                    self.count_ash(entry, runner, &mut report)?;
                }
            } else {
                report.time = began.elapsed();
                return Ok(report);
            }
        }
    }

    fn block_of<'a>(&self, soup: u64, report: &'a mut RunnerReport) -> &'a mut SoupBlock {
        let index = self.block_starts.partition_point(|&start| start <= soup) - 1;
        report.blocks.entry(self.block_starts[index]).or_default()
    }

    fn run_whole(
        &self,
        soup: u64,
        runner: &mut SoupRunner,
        report: &mut RunnerReport,
    ) -> Result<()> {
        let fate = runner.run(soup, &self.progress)?;
        let block = self.block_of(soup, report);
        block.tally.note(soup, &fate, self.terms);
        block.handed_back += u64::from(soup >= self.first_for_gpu);
        if let SoupFate::Settles {
            ash: Ash::Clusters(clusters),
            ..
        } = fate
        {
            for cluster in clusters.into_iter().map(|placed| placed.cluster) {
                let is_new = || {
                    !report
                        .ships
                        .iter()
                        .any(|known| Arc::ptr_eq(known, &cluster))
                };
                if matches!(cluster.motion, ClusterMotion::Flies(..)) && is_new() {
                    report.ships.push(cluster);
                }
            }
        }
        Ok(())
    }

    fn count_ash(
        &self,
        entry: SettledEntry,
        runner: &mut SoupRunner,
        report: &mut RunnerReport,
    ) -> Result<()> {
        let SettledEntry {
            soup,
            harvest,
            index,
        } = entry;
        let ash = self.orders.harvests[harvest]
            .soup(index)
            .expect("it has settled");
        let Some(fate) = runner.finish(&ash, &self.progress)? else {
            return self.run_whole(soup, runner, report);
        };
        if soup.is_multiple_of(CHECK_INTERVAL)
            && runner.run(soup, &self.progress)?.objects() != fate.objects()
        {
            let message = format!("the GPU and the CPU disagree on soup {soup}");
            return Err(Error::new(ErrorKind::Device, message));
        }
        self.block_of(soup, report)
            .tally
            .note(soup, &fate, self.terms);
        Ok(())
    }
}
