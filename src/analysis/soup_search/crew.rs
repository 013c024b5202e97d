//! A runner for each core. They work in *shifts*, on threads of their own: in the shared pool, a
//! search in the window would hold up the board that is being watched.

use super::plan::SearchPlan;
use super::runner::SoupRunner;
use crate::engine::Setup;
use crate::host::{Task, parallel};
use crate::life::Result;
use std::sync::Arc;

pub struct Crew {
    plan: Arc<SearchPlan>,
    setup: Setup,
    size: usize,
    /// Those that are not in a shift.
    idle: Vec<SoupRunner>,
}

/// Dropping it leaves the work running, and costs the crew only what the runners remember.
pub struct CrewShift<T>(Vec<Task<(SoupRunner, Result<T>)>>);

impl<T: Send + 'static> CrewShift<T> {
    pub fn is_done(&self) -> bool {
        self.0.iter().all(Task::is_done)
    }
}

impl Crew {
    pub fn new(plan: Arc<SearchPlan>, setup: &Setup) -> Self {
        let left_for_window = usize::from(setup.pace.is_watched);
        Self {
            plan,
            setup: setup.clone(),
            size: (parallel::current_num_threads() - left_for_window).max(1),
            idle: Vec::new(),
        }
    }

    /// Has each runner call `work` once. There are fewer runners if the budget has no room for all.
    pub fn start<T: Send + 'static>(
        &mut self,
        work: impl Fn(&mut SoupRunner) -> Result<T> + Send + Sync + 'static,
    ) -> Result<CrewShift<T>> {
        let budget = &self.setup.budget;
        // Half of the budget is left for the plain path.
        while self.idle.is_empty()
            || (self.idle.len() < self.size && budget.used() < budget.limit() / 2)
        {
            self.idle
                .push(SoupRunner::new(self.plan.clone(), &self.setup)?);
        }
        let work = Arc::new(work);
        let put_to_work = |mut runner: SoupRunner| {
            let work = work.clone();
            Task::spawn(move || {
                let result = work(&mut runner);
                (runner, result)
            })
        };
        Ok(CrewShift(self.idle.drain(..).map(put_to_work).collect()))
    }

    pub fn finish<T: Send + 'static>(&mut self, shift: CrewShift<T>) -> Result<Vec<T>> {
        let (runners, results): (Vec<_>, Vec<_>) = shift.0.into_iter().map(Task::join).unzip();
        self.idle.extend(runners);
        results.into_iter().collect()
    }
}
