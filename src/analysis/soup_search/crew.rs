//! A runner for each core. Each job has a thread of its own: in the shared pool, a search in the
//! window would hold up the board that is being watched.

use super::plan::SearchPlan;
use super::runner::SoupRunner;
use crate::engine::Setup;
use crate::host::{Duration, Task, nap, parallel};
use crate::life::Result;
use parking_lot::Mutex;
use std::sync::Arc;

/// How soon to look again whether a job has ended.
pub const WAIT_FOR_CREW: Duration = Duration::from_millis(1);
/// What a runner takes of the budget, with as much again for the plain path or a lifespan.
const BYTES_PER_RUNNER: u64 = 12 << 20;

pub struct Crew {
    plan: Arc<SearchPlan>,
    setup: Setup,
    /// Those that have been made, and have no job. Each job holds a reference, and puts its runner
    /// back when it ends.
    idle: Arc<Mutex<Vec<SoupRunner>>>,
    size: usize,
}

/// Dropping it leaves the work running.
pub type RunnerJob<T> = Task<Result<T>>;

impl Crew {
    pub fn new(plan: Arc<SearchPlan>, setup: &Setup) -> Self {
        let cores = parallel::current_num_threads() - usize::from(setup.pace.is_watched);
        let affordable = setup.budget.available() / BYTES_PER_RUNNER;
        Self {
            plan,
            setup: setup.clone(),
            idle: Arc::default(),
            size: affordable.min(cores as u64).max(1) as usize,
        }
    }

    /// How many jobs there should be at once.
    pub fn size(&self) -> usize {
        self.size
    }

    /// If all the runners have jobs, it waits for one of them.
    pub fn start<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut SoupRunner) -> Result<T> + Send + 'static,
    ) -> Result<RunnerJob<T>> {
        while self.jobs_under_way() >= self.size {
            nap(WAIT_FOR_CREW);
        }
        let spare = self.idle.lock().pop();
        let mut runner = match spare {
            Some(runner) => runner,
            None => SoupRunner::new(self.plan.clone(), &self.setup)?,
        };
        let idle = self.idle.clone();
        Ok(Task::spawn(move || {
            let result = work(&mut runner);
            idle.lock().push(runner);
            result
        }))
    }

    fn jobs_under_way(&self) -> usize {
        Arc::strong_count(&self.idle) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::setup_within;
    use crate::life::{Budget, Progress, Rule, Symmetry};

    #[test]
    fn jobs_beyond_the_crew_s_size_take_no_more_runners() {
        let plan = SearchPlan {
            root: "k_test".to_owned(),
            symmetry: Symmetry::default(),
            rule: Rule::LIFE,
            max_generations: 100_000,
        };
        let budget = Budget::new(BYTES_PER_RUNNER);
        let mut crew = Crew::new(Arc::new(plan), &setup_within(&budget));
        let work = |runner: &mut SoupRunner| runner.run(0, &Progress::default());
        let jobs = Vec::from_iter((0..5).map(|_| crew.start(work).unwrap()));
        assert!(jobs.into_iter().all(|job| job.join().is_ok()));
        assert_eq!(crew.idle.lock().len(), 1);
    }
}
