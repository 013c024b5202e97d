//! A search on the CPU alone. Each runner is given the next few soups as soon as it is free, so one
//! slow soup holds up nothing but the report of those after it.

use super::crew::{Crew, RunnerJob, WAIT_FOR_CREW};
use super::tally::{SoupTally, TallyTerms};
use crate::host::{Duration, Instant, nap};
use crate::life::{Progress, Result};
use std::collections::BTreeMap;
use std::ops::Range;

/// A job takes about this many of the pace's slices.
const SLICES_PER_JOB: u32 = 3;

struct SoupRun {
    first_soup: u64,
    tally: SoupTally,
    time: Duration,
}

pub struct CpuSearch {
    /// The first soup that has not been given out, and those that have not been begun.
    next_out: u64,
    unbegun: Range<u64>,
    jobs: Vec<RunnerJob<SoupRun>>,
    /// By their first soups, the tallies that wait for an earlier one.
    waiting: BTreeMap<u64, SoupTally>,
    slice: Duration,
    soups_done: u64,
    /// The sum of the jobs' times.
    runner_time: Duration,
}

impl CpuSearch {
    pub fn new(soups: Range<u64>, slice: Duration) -> Self {
        Self {
            next_out: soups.start,
            unbegun: soups,
            jobs: Vec::new(),
            waiting: BTreeMap::new(),
            slice,
            soups_done: 0,
            runner_time: Duration::ZERO,
        }
    }

    /// The soups a second of one runner. None until a job has ended.
    pub fn runner_rate(&self) -> Option<f64> {
        let seconds = self.runner_time.max(Duration::from_micros(1)).as_secs_f64();
        (self.soups_done > 0).then(|| self.soups_done as f64 / seconds)
    }

    /// Gives the tally of some soups, which follow those of the last call.
    pub fn advance(
        &mut self,
        crew: &mut Crew,
        terms: TallyTerms,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<SoupTally> {
        let mut whole = SoupTally::default();
        while Instant::now() < deadline && self.next_out < self.unbegun.end {
            progress.check()?;
            while self.jobs.len() < crew.size() && !self.unbegun.is_empty() {
                self.start_job(crew, terms, progress)?;
            }
            if !self.jobs.iter().any(RunnerJob::is_done) {
                nap(WAIT_FOR_CREW);
            }
            for job in self.jobs.extract_if(.., |job| job.is_done()) {
                let run = job.join()?;
                self.soups_done += run.tally.soups;
                self.runner_time += run.time;
                self.waiting.insert(run.first_soup, run.tally);
            }
            while let Some(tally) = self.waiting.remove(&self.next_out) {
                self.next_out += tally.soups;
                whole.add(tally);
            }
        }
        Ok(whole)
    }

    /// Jobs start small, since the first soups tell little of the others; and end small, so that
    /// all the runners finish together.
    fn start_job(&mut self, crew: &mut Crew, terms: TallyTerms, progress: &Progress) -> Result<()> {
        const FIRST_JOB_SOUPS: u64 = 8;
        let Range { start, end } = self.unbegun;
        let seconds = (self.slice * SLICES_PER_JOB).as_secs_f64();
        let usual = self
            .runner_rate()
            .map_or(FIRST_JOB_SOUPS, |rate| (rate * seconds).ceil() as u64);
        let share = (end - start).div_ceil(crew.size() as u64);
        self.unbegun.start += usual.min(share).min(FIRST_JOB_SOUPS + 4 * self.soups_done);

        let soups = start..self.unbegun.start;
        let progress = progress.clone();
        self.jobs.push(crew.start(move |runner| {
            let began = Instant::now();
            let mut tally = SoupTally::default();
            for soup in soups {
                tally.note(soup, &runner.run(soup, &progress)?, terms);
            }
            Ok(SoupRun {
                first_soup: start,
                tally,
                time: began.elapsed(),
            })
        })?);
        Ok(())
    }
}
