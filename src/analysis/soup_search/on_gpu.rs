//! A search whose soups a GPU steps: keeps both it and the crew at work.
//!
//! Soups end in any order. So they are tallied by *blocks* of consecutive numbers, and a block is
//! given out once it is complete.

use super::crew::{Crew, RunnerJob};
use super::gpu_job::{GpuJob, JobReport};
use super::plan::SearchPlan;
use super::tally::{SoupTally, TallyTerms};
use crate::engine::Setup;
use crate::engine::gpu::{Harvest, SoupPool};
use crate::host::{Duration, Instant, nap};
use crate::life::{Progress, Result};
use std::collections::VecDeque;
use std::ops::Range;

/// The CPU runs the first soups, which show the GPU the commonest ships.
const WARM_UP_SOUPS: u64 = 256;
/// With this many waiting for the crew, the GPU waits too.
const MOST_WAITING_HARVESTS: usize = 4;
const WAIT_FOR_CREW: Duration = Duration::from_micros(300);
/// No more soups are begun, beyond those that have been given out, than the crew can deal with in
/// this many of the pace's slices. Under a wild rule it must run them all, and a stop would lose
/// that work.
const SLICES_AHEAD: u32 = 150;
/// A block is about as many soups as are done in this many.
const SLICES_PER_BLOCK: u32 = 10;

struct SoupBlock {
    soups: Range<u64>,
    tally: SoupTally,
}

impl SoupBlock {
    fn is_complete(&self) -> bool {
        self.tally.soups == self.soups.end - self.soups.start
    }
}

pub struct GpuSearch {
    plan: SearchPlan,
    pool: SoupPool,
    /// The soups that have not been begun.
    unsown: Range<u64>,
    blocks: VecDeque<SoupBlock>,
    /// What is waiting for a runner.
    harvests: VecDeque<Harvest>,
    whole_soups: VecDeque<u64>,
    jobs: Vec<RunnerJob<JobReport>>,
    slice: Duration,
    soups_done: u64,
    soups_run_whole: u64,
    time_spent: Duration,
    /// How long the jobs so far would have taken the whole crew.
    crew_time: Duration,
}

impl GpuSearch {
    pub fn new(
        plan: &SearchPlan,
        soups: Range<u64>,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let gpu = setup.devices.gpu()?;
        let bounds = plan.symmetry.bounds();
        let slot_count = SoupPool::usual_slots(&gpu, setup.pace);
        let pool = SoupPool::new(
            gpu,
            plan.rule,
            bounds,
            plan.max_generations,
            slot_count,
            progress,
        )?;
        let pipelines = &pool.gpu().pipelines;
        pipelines.keep_recent_kernels(setup.pace.kernels_kept);
        let mut search = Self {
            plan: plan.clone(),
            pool,
            unsown: soups,
            blocks: VecDeque::new(),
            harvests: VecDeque::new(),
            whole_soups: VecDeque::new(),
            jobs: Vec::new(),
            slice: setup.pace.slice,
            soups_done: 0,
            soups_run_whole: 0,
            time_spent: Duration::ZERO,
            crew_time: Duration::ZERO,
        };
        search.whole_soups = search.begin_soups(WARM_UP_SOUPS).collect();
        Ok(search)
    }

    pub fn adapter(&self) -> String {
        self.pool.gpu().name()
    }

    /// The soups that the GPU has begun, and that the CPU has had to run again from their seeds.
    pub fn handed_back(&self) -> u64 {
        self.soups_run_whole.saturating_sub(WARM_UP_SOUPS)
    }

    /// The soups a second so far, once it has run for this long.
    pub fn rate_after(&self, time: Duration) -> Option<f64> {
        (self.time_spent > time).then(|| self.soups_done as f64 / self.time_spent.as_secs_f64())
    }

    /// Gives the tally of the blocks that have become complete, which follow those of the last
    /// call.
    pub fn advance(
        &mut self,
        crew: &mut Crew,
        terms: TallyTerms,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<SoupTally> {
        let mut tally = SoupTally::default();
        while Instant::now() < deadline && !(self.blocks.is_empty() && self.unsown.is_empty()) {
            progress.check()?;
            let began = Instant::now();
            self.collect_jobs(crew)?;
            self.start_jobs(crew, terms, progress)?;
            let has_run = self.harvests.len() < MOST_WAITING_HARVESTS && self.run_gpu()?;
            if !has_run {
                nap(WAIT_FOR_CREW);
            }
            self.time_spent += began.elapsed();
            while let Some(block) = self.blocks.pop_front_if(|block| block.is_complete()) {
                tally.add(block.tally);
            }
        }
        Ok(tally)
    }

    fn collect_jobs(&mut self, crew: &Crew) -> Result<()> {
        for job in self.jobs.extract_if(.., |job| job.is_done()) {
            let report = job.join()?;
            self.pool.show_ships(report.ship_phases(self.plan.rule))?;
            self.soups_run_whole += report.soups_run_whole;
            self.crew_time += report.time / crew.size() as u32;
            for (start, tally) in report.tallies {
                let index = self
                    .blocks
                    .partition_point(|block| block.soups.start < start);
                self.soups_done += tally.soups;
                self.blocks[index].tally.add(tally);
            }
        }
        Ok(())
    }

    /// Each job has a harvest if there is one, and a runner's share of the whole soups.
    fn start_jobs(
        &mut self,
        crew: &mut Crew,
        terms: TallyTerms,
        progress: &Progress,
    ) -> Result<()> {
        /// A job for each of a few soups would cost more than it saves.
        const FEWEST_WHOLE_SOUPS: usize = 8;
        let share = self
            .whole_soups
            .len()
            .div_ceil(crew.size())
            .max(FEWEST_WHOLE_SOUPS);
        while self.jobs.len() < crew.size()
            && !(self.harvests.is_empty() && self.whole_soups.is_empty())
        {
            let job = GpuJob {
                harvest: self.harvests.pop_front(),
                whole_soups: self
                    .whole_soups
                    .drain(..share.min(self.whole_soups.len()))
                    .collect(),
                block_starts: self.blocks.iter().map(|block| block.soups.start).collect(),
                terms,
                progress: progress.clone(),
            };
            self.jobs.push(crew.start(|runner| job.run(runner))?);
        }
        Ok(())
    }

    /// Sends a submission if there is anything to run, and waits for one if enough are in flight.
    /// It says whether it did either.
    fn run_gpu(&mut self) -> Result<bool> {
        let soups = self.begin_soups(self.soups_allowed().min(self.pool.room() as u64));
        let has_work = !soups.is_empty() || !self.pool.is_empty();
        if has_work {
            let plan = &self.plan;
            self.pool.submit(soups, |soup, visit| {
                plan.symmetry.visit_words(&plan.seed(soup), visit)
            })?;
        }
        if has_work && self.pool.submissions_in_flight() < SoupPool::SUBMISSIONS_IN_FLIGHT {
            return Ok(true);
        }
        let Some(harvest) = self.pool.harvest()? else {
            return Ok(false);
        };
        self.whole_soups.extend(harvest.given_up());
        if harvest.settled().next().is_some() {
            self.harvests.push_back(harvest);
        }
        Ok(true)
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
                tally: SoupTally::default(),
            });
        }
        start..self.unsown.start
    }
}
