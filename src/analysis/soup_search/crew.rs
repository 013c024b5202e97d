//! A runner for each core. Each job has a thread of its own: in the shared pool, a search in the
//! window would hold up the board that is being watched.

use super::plan::SearchPlan;
use super::runner::SoupRunner;
use crate::engine::Setup;
use crate::host::{Task, parallel};
use crate::life::Result;
use std::sync::Arc;

/// What a runner takes of the budget, with as much again for the plain path or a lifespan.
const BYTES_PER_RUNNER: u64 = 12 << 20;

pub struct Crew {
    plan: Arc<SearchPlan>,
    setup: Setup,
    /// Those that have been made, and have no job.
    idle: Vec<SoupRunner>,
    size: usize,
}

/// Dropping it leaves the work running, and costs the crew only what that runner remembers.
pub struct RunnerJob<T>(Task<(SoupRunner, Result<T>)>);

impl<T: Send + 'static> RunnerJob<T> {
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }
}

impl Crew {
    pub fn new(plan: Arc<SearchPlan>, setup: &Setup) -> Self {
        let cores = parallel::current_num_threads() - usize::from(setup.pace.is_watched);
        let affordable = setup.budget.available() / BYTES_PER_RUNNER;
        Self {
            plan,
            setup: setup.clone(),
            idle: Vec::new(),
            size: affordable.min(cores as u64).max(1) as usize,
        }
    }

    /// How many jobs there should be at once.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn start<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut SoupRunner) -> Result<T> + Send + 'static,
    ) -> Result<RunnerJob<T>> {
        let mut runner = match self.idle.pop() {
            Some(runner) => runner,
            None => SoupRunner::new(self.plan.clone(), &self.setup)?,
        };
        Ok(RunnerJob(Task::spawn(move || {
            let result = work(&mut runner);
            (runner, result)
        })))
    }

    /// It waits for the job.
    pub fn finish<T: Send + 'static>(&mut self, job: RunnerJob<T>) -> Result<T> {
        let (runner, result) = job.0.join();
        self.idle.push(runner);
        result
    }
}
