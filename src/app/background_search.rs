//! A search of soups that runs behind the window, and what the window shows of it.

use crate::analysis::{Finds, ObjectKind, SearchFindings, SearchPlan, SoupSearch};
use crate::engine::{EngineKind, Pace, Setup};
use crate::host::{Duration, Inbox, Instant, Outbox, Task, channel};
use crate::life::{Error, Progress, Result};
use parking_lot::Mutex;
use std::sync::Arc;

/// The gallery has only the rarest.
const MOST_FINDS: usize = 200;
/// Of the soups that grow, and of those that will not settle.
const MOST_UNCOUNTED_SOUPS: usize = 100;
const SUMMARY_INTERVAL: Duration = Duration::from_millis(400);

pub struct RareFind {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub kind: ObjectKind,
    pub count: u64,
    pub soup: u64,
}

#[derive(Default)]
pub struct SearchSummary {
    pub soups: u64,
    /// The soups a second, in words.
    pub rate: String,
    pub kinds: usize,
    pub growing: Finds,
    pub unsettled: Finds,
    /// Rarest first.
    pub finds: Vec<RareFind>,
    /// What has ended the search.
    pub failure: Option<Error>,
}

impl SearchSummary {
    fn of(findings: &SearchFindings) -> Self {
        let counts = &findings.counts;
        let rarest = counts.rarest_first().into_iter().take(MOST_FINDS);
        let finds = rarest.map(|(apgcode, object)| RareFind {
            apgcode: apgcode.to_owned(),
            name: findings.name_of(apgcode),
            kind: ObjectKind::of(apgcode),
            count: object.finds.count,
            soup: object.first_soup(),
        });
        let first_of = |all: &Finds| Finds {
            count: all.count,
            soups: all
                .soups
                .iter()
                .copied()
                .take(MOST_UNCOUNTED_SOUPS)
                .collect(),
        };
        Self {
            soups: findings.soup_count(),
            rate: findings.rate_in_words(),
            kinds: counts.objects.len(),
            growing: first_of(&counts.growing),
            unsettled: first_of(&counts.unsettled),
            finds: finds.collect(),
            failure: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SearchOrder {
    Pause,
    GoOn,
}

/// The search ends when this is dropped.
pub struct BackgroundSearch {
    pub plan: SearchPlan,
    is_paused: bool,
    orders: Outbox<SearchOrder>,
    latest: Arc<Mutex<Option<SearchSummary>>>,
    progress: Progress,
}

impl BackgroundSearch {
    pub fn start(plan: SearchPlan, setup: &Setup) -> Result<Self> {
        let setup = Setup {
            engine: EngineKind::Auto,
            pace: Pace::INTERACTIVE,
            ..setup.clone()
        };
        let findings = SearchFindings::new(plan.clone())?;
        let (orders, inbox) = channel();
        let this = Self {
            plan,
            is_paused: false,
            orders,
            latest: Arc::default(),
            progress: Progress::default(),
        };
        let latest = this.latest.clone();
        let progress = this.progress.clone();
        let mut search = SoupSearch::new(findings, 0..u64::MAX, &setup)?;
        let driver_user = setup.devices.driver_users().add();
        Task::spawn_loop(async move || {
            let publish = |summary| *latest.lock() = Some(summary);
            let failure = run(&mut search, &inbox, &progress, &publish).await.err();
            publish(SearchSummary {
                failure,
                ..SearchSummary::of(search.findings_so_far())
            });
            drop(search);
            drop(driver_user);
        });
        Ok(this)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused == self.is_paused {
            return;
        }
        self.is_paused = is_paused;
        self.orders.send(if is_paused {
            SearchOrder::Pause
        } else {
            SearchOrder::GoOn
        });
    }

    /// None if there is nothing new.
    pub fn take_summary(&self) -> Option<SearchSummary> {
        self.latest.lock().take()
    }
}

impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

async fn run(
    search: &mut SoupSearch,
    orders: &Inbox<SearchOrder>,
    progress: &Progress,
    publish: &impl Fn(SearchSummary),
) -> Result<()> {
    let mut is_paused = false;
    let mut summary_due = Instant::now();
    loop {
        progress.check()?;
        if !is_paused {
            search.advance(progress)?;
            if Instant::now() >= summary_due {
                publish(SearchSummary::of(search.findings_so_far()));
                summary_due = Instant::now() + SUMMARY_INTERVAL;
            }
        }
        // Even with no order to wait for, this gives a page its turn.
        if let Ok(order) = orders.next((!is_paused).then(Instant::now)).await {
            is_paused = order == SearchOrder::Pause;
            if is_paused {
                search.rest();
            }
        }
    }
}
