//! One search of soups that runs behind the window, and saves itself.

use super::summary::SearchSummary;
use crate::analysis::{SearchFindings, SearchPlan, SoupSearch};
use crate::document::SearchFile;
use crate::engine::{EngineKind, Pace, Setup};
use crate::host::{Duration, Inbox, Instant, Outbox, POLL_INTERVAL, Task, channel, sleep};
use crate::life::{Error, Progress, Result};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::task::Waker;

pub const SUMMARY_INTERVAL: Duration = Duration::from_millis(400);
/// The time between saves doubles from the first of these to the second.
const FIRST_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_SAVE_INTERVAL: Duration = Duration::from_mins(1);
/// How long a closing window waits for lifespans to be measured. After that the save before
/// stands, and the soups since are run again when the search goes on.
const PATIENCE_AT_END: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
enum SearchOrder {
    Pause,
    GoOn,
    #[cfg(target_family = "wasm")]
    Save,
    End,
}

/// What the search's task has to tell the window.
#[derive(Default)]
struct SearchNews {
    summary: Option<SearchSummary>,
    /// What has stopped the search.
    failure: Option<Error>,
    /// How the last try to save ended.
    saved: Option<Result<()>>,
}

/// The window's end of the task. Dropping it ends the search without a last save.
pub struct BackgroundSearch {
    pub plan: SearchPlan,
    pub summary: Arc<SearchSummary>,
    /// What has stopped it, until it is told to go on.
    pub failure: Option<Error>,
    /// Why its latest finds are not on disk.
    pub save_failure: Option<Error>,
    is_paused: bool,
    orders: Outbox<SearchOrder>,
    news: Arc<Mutex<SearchNews>>,
    /// None once it has been deleted.
    file: Arc<Mutex<Option<SearchFile>>>,
    progress: Progress,
    task: Task<()>,
}

impl BackgroundSearch {
    /// It is paused, and will go on after the last soup of the findings. `waker` asks for a frame.
    pub fn new(
        findings: SearchFindings,
        file: SearchFile,
        setup: &Setup,
        waker: Waker,
    ) -> Result<Self> {
        let setup = Setup {
            engine: EngineKind::Auto,
            pace: Pace::INTERACTIVE,
            ..setup.clone()
        };
        let plan = findings.plan.clone();
        let summary = Arc::new(SearchSummary::of(&findings));
        let next_soup = findings.ranges.last().map_or(0, |soups| soups.end);
        let search = SoupSearch::new(findings, next_soup..u64::MAX, &setup)?;
        let searcher = Searcher::new(search, file, waker);
        let (orders, inbox) = channel();
        let driver_user = setup.devices.driver_users().add();
        Ok(Self {
            plan,
            summary,
            failure: None,
            save_failure: None,
            is_paused: true,
            orders,
            news: searcher.news.clone(),
            file: searcher.file.clone(),
            progress: searcher.progress.clone(),
            task: Task::spawn_loop(async move || {
                searcher.run(&inbox).await;
                drop(driver_user);
            }),
        })
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn pause(&mut self) {
        if !std::mem::replace(&mut self.is_paused, true) {
            self.orders.send(SearchOrder::Pause);
        }
    }

    pub fn go_on(&mut self) {
        self.is_paused = false;
        self.failure = None;
        self.orders.send(SearchOrder::GoOn);
    }

    /// Takes in the task's news. If its saves have just begun to fail, it says why.
    pub fn poll(&mut self) -> Option<Error> {
        let news = std::mem::take(&mut *self.news.lock());
        if let Some(summary) = news.summary {
            self.summary = Arc::new(summary);
        }
        if news.failure.is_some() {
            self.failure = news.failure;
            self.pause();
        }
        let was_failing = self.save_failure.is_some();
        self.save_failure = news.saved?.err();
        self.save_failure.clone().filter(|_| !was_failing)
    }

    #[cfg(target_family = "wasm")]
    pub fn save_in_background(&self) {
        self.orders.send(SearchOrder::Save);
    }

    /// No later save brings the file back.
    pub fn delete_file(&self) -> Result<()> {
        let mut file = self.file.lock();
        file.iter().try_for_each(SearchFile::delete)?;
        *file = None;
        Ok(())
    }

    /// Waits for the last save, and says why it failed, if it did.
    pub fn end(mut self) -> Option<Error> {
        self.orders.send(SearchOrder::End);
        let deadline = Instant::now() + PATIENCE_AT_END;
        while !self.task.is_done() {
            if Instant::now() > deadline {
                self.progress.cancel();
            }
            sleep(POLL_INTERVAL);
        }
        self.poll();
        self.save_failure.take()
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// The task's end.
struct Searcher {
    search: SoupSearch,
    file: Arc<Mutex<Option<SearchFile>>>,
    news: Arc<Mutex<SearchNews>>,
    progress: Progress,
    waker: Waker,
    is_paused: bool,
    saved_soups: u64,
    summary_due: Instant,
    save_due: Instant,
    save_interval: Duration,
}

impl Searcher {
    /// The file has all that the search has found so far.
    fn new(search: SoupSearch, file: SearchFile, waker: Waker) -> Self {
        Self {
            saved_soups: search.findings_so_far().soup_count(),
            search,
            file: Arc::new(Mutex::new(Some(file))),
            news: Arc::default(),
            progress: Progress::default(),
            waker,
            is_paused: true,
            summary_due: Instant::now(),
            save_due: Instant::now() + FIRST_SAVE_INTERVAL,
            save_interval: FIRST_SAVE_INTERVAL,
        }
    }

    async fn run(mut self, orders: &Inbox<SearchOrder>) {
        loop {
            // Even with no order to wait for, this gives a page its turn.
            let until = (!self.is_paused).then(Instant::now);
            match orders.next(until).await {
                Ok(SearchOrder::GoOn) => self.is_paused = false,
                Ok(SearchOrder::Pause) => self.pause(),
                #[cfg(target_family = "wasm")]
                Ok(SearchOrder::Save) => self.save(),
                Ok(SearchOrder::End) => return self.save(),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => self.advance(),
            }
        }
    }

    fn advance(&mut self) {
        if let Err(error) = self.search.advance(&self.progress) {
            self.news.lock().failure = Some(error);
            return self.pause();
        }
        if Instant::now() >= self.summary_due {
            self.publish_summary();
        }
        if Instant::now() >= self.save_due {
            self.save();
            self.save_interval = LONGEST_SAVE_INTERVAL.min(2 * self.save_interval);
            self.save_due = Instant::now() + self.save_interval;
        }
    }

    fn pause(&mut self) {
        self.is_paused = true;
        self.save();
        self.search.rest();
        self.publish_summary();
        // The window asks for frames only while it knows that the search runs.
        self.waker.wake_by_ref();
    }

    fn publish_summary(&mut self) {
        let summary = SearchSummary::of(self.search.findings_so_far());
        self.news.lock().summary = Some(summary);
        self.summary_due = Instant::now() + SUMMARY_INTERVAL;
    }

    fn save(&mut self) {
        if self.search.findings_so_far().soup_count() == self.saved_soups {
            return;
        }
        let saved = self.try_to_save().map_err(|error| {
            if error.is_cancelled() {
                Error::invalid("that took too long; it will find them again when it goes on")
            } else {
                error
            }
        });
        let has_failed = saved.is_err();
        self.news.lock().saved = Some(saved);
        if has_failed {
            self.waker.wake_by_ref();
        }
    }

    fn try_to_save(&mut self) -> Result<()> {
        let findings = self.search.findings(&self.progress)?;
        if let Some(file) = &*self.file.lock() {
            file.write(findings)?;
        }
        self.saved_soups = findings.soup_count();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{KeptSearch, Store};
    use crate::life::{Rule, Symmetry};

    #[test]
    fn a_save_that_runs_out_of_patience_says_so_and_writes_no_unranked_finds() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path().to_owned()));
        let plan = SearchPlan {
            root: "k_test".to_owned(),
            symmetry: Symmetry::default(),
            rule: Rule::LIFE,
            max_generations: 100_000,
        };
        let file = SearchFile::new(&store, &plan);
        let findings = SearchFindings::new(plan).unwrap();
        let search = SoupSearch::new(findings, 0..20, &Setup::default()).unwrap();
        let mut searcher = Searcher::new(search, file, Waker::noop().clone());
        while !searcher.search.is_done() {
            searcher.search.advance(&searcher.progress).unwrap();
        }
        let soups_on_disk = || {
            let kept = KeptSearch::list(&store, &mut Vec::new());
            kept.first().map(|search| search.soups)
        };

        searcher.progress.cancel();
        searcher.save();
        let failure = searcher.news.lock().saved.take().unwrap().unwrap_err();
        assert!(failure.to_string().contains("find them again"), "{failure}");
        assert_eq!(soups_on_disk(), None);

        searcher.progress = Progress::default();
        searcher.save();
        assert_eq!(soups_on_disk(), Some(20));
    }
}
