//! The window's searches of soups: which there are, which one is shown, and which one runs.

mod background;
mod summary;

pub use background::{BackgroundSearch, SUMMARY_INTERVAL};
pub use summary::{RareFind, SearchSummary};

use super::background::{PendingResult, repaint_waker};
use crate::analysis::{SearchFindings, SearchPlan, USUAL_MAX_GENERATIONS};
use crate::document::{KeptSearch, SearchFile, Store};
use crate::engine::Setup;
use crate::life::{Error, Rule, Symmetry};
use std::collections::VecDeque;

#[derive(Clone, Debug, PartialEq)]
pub enum SearchCommand {
    /// Looks for the searches on disk, which another window may have changed.
    List,
    /// For the next search that is started.
    UseSymmetry(Symmetry),
    Start(Rule),
    /// Shows the latest search under a rule and lets it go on, or else starts one.
    TurnTo(Rule),
    Show(SearchPlan),
    /// Stops whichever is running.
    Stop,
    /// With the search that is shown.
    GoOn,
    Delete(SearchPlan),
}

/// A row in the list of searches.
pub struct SearchHeading<'a> {
    pub plan: &'a SearchPlan,
    pub soups: u64,
    pub state: SearchState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SearchState {
    Stopped,
    Running,
    /// Another window or the command line has it.
    InUse,
}

/// What has been read from the disk, in the background.
enum SearchesRead {
    List(Vec<KeptSearch>, Vec<Error>),
    Opened(Box<BackgroundSearch>),
    Refused(KeptSearch, Error),
}

pub struct SoupSearches {
    pub setup: Setup,
    store: Store,
    egui: egui::Context,
    pub symmetry: Symmetry,
    /// In the order in which they were last shown, so the last is on show. At most one is running.
    open: Vec<BackgroundSearch>,
    /// The others, oldest first.
    kept: Vec<KeptSearch>,
    reading: Option<PendingResult<SearchesRead>>,
    /// Each waits for any reading that the one before it began.
    commands: VecDeque<SearchCommand>,
    /// Since the last command.
    pub failures: Vec<Error>,
}

impl SoupSearches {
    pub fn new(setup: &Setup, store: &Store, egui: &egui::Context) -> Self {
        Self {
            setup: setup.clone(),
            store: store.clone(),
            egui: egui.clone(),
            symmetry: Symmetry::default(),
            open: Vec::new(),
            kept: Vec::new(),
            reading: None,
            commands: VecDeque::new(),
            failures: Vec::new(),
        }
    }

    pub fn shown(&self) -> Option<&BackgroundSearch> {
        self.open.last()
    }

    #[cfg(feature = "internals")]
    pub fn is_settled(&self) -> bool {
        self.reading.is_none() && self.commands.is_empty()
    }

    /// The one on show comes first.
    pub fn headings(&self) -> Vec<SearchHeading<'_>> {
        let open = self.open.iter().map(|search| SearchHeading {
            plan: &search.plan,
            soups: search.summary.soups,
            state: if search.is_paused() {
                SearchState::Stopped
            } else {
                SearchState::Running
            },
        });
        let kept = self.kept.iter().map(|search| SearchHeading {
            plan: &search.plan,
            soups: search.soups,
            state: if search.is_in_use {
                SearchState::InUse
            } else {
                SearchState::Stopped
            },
        });
        kept.chain(open).rev().collect()
    }

    /// Why the latest finds of any search are not on disk.
    pub fn save_failure(&self) -> Option<&Error> {
        let mut searches = self.open.iter();
        searches.find_map(|search| search.save_failure.as_ref())
    }

    /// It is carried out from the next frame on.
    pub fn submit(&mut self, command: SearchCommand) {
        self.failures.clear();
        self.commands.push_back(command);
        self.egui.request_repaint();
    }

    /// Call it in each frame. It gives the reason why any search has just begun to go unsaved.
    pub fn poll(&mut self) -> Vec<Error> {
        if let Some(read) = self.reading.as_mut().and_then(PendingResult::take) {
            self.reading = None;
            self.take_in(read);
        }
        while self.reading.is_none()
            && let Some(command) = self.commands.pop_front()
        {
            self.apply(command);
        }
        if self.reading.is_none()
            && self.open.is_empty()
            && let Some(place) = self.kept.iter().rposition(|kept| !kept.is_in_use)
        {
            let latest = self.kept.remove(place);
            self.read_one(latest);
        }
        let searches = self.open.iter_mut();
        searches.filter_map(BackgroundSearch::poll).collect()
    }

    /// For a page, which may be closed unseen.
    #[cfg(target_family = "wasm")]
    pub fn save_in_background(&self) {
        self.open
            .iter()
            .for_each(BackgroundSearch::save_in_background);
    }

    /// Waits for their last saves, and gives the reasons why any failed.
    pub fn end_all(&mut self) -> Vec<Error> {
        self.reading = None;
        let searches = self.open.drain(..);
        searches.filter_map(BackgroundSearch::end).collect()
    }

    fn apply(&mut self, command: SearchCommand) {
        match command {
            SearchCommand::List => self.read_list(),
            SearchCommand::UseSymmetry(symmetry) => self.symmetry = symmetry,
            SearchCommand::Start(rule) => self.start(SearchPlan::rule_for(rule)),
            SearchCommand::TurnTo(rule) => self.turn_to(SearchPlan::rule_for(rule)),
            SearchCommand::Show(plan) => self.show(&plan),
            SearchCommand::Stop => self.open.iter_mut().for_each(BackgroundSearch::pause),
            SearchCommand::GoOn => self.run_shown(),
            SearchCommand::Delete(plan) => self.delete(&plan),
        }
    }

    fn read_list(&mut self) {
        let store = self.store.clone();
        self.reading = Some(PendingResult::of(&self.egui, move || {
            let mut failures = Vec::new();
            let kept = KeptSearch::list(&store, &mut failures);
            SearchesRead::List(kept, failures)
        }));
    }

    fn read_one(&mut self, mut kept: KeptSearch) {
        let setup = self.setup.clone();
        let waker = repaint_waker(&self.egui);
        self.reading = Some(PendingResult::of(&self.egui, move || {
            let search = kept
                .open()
                .and_then(|(findings, file)| BackgroundSearch::new(findings, file, &setup, waker));
            match search {
                Ok(search) => SearchesRead::Opened(Box::new(search)),
                Err(error) => SearchesRead::Refused(kept, error),
            }
        }));
    }

    fn take_in(&mut self, read: SearchesRead) {
        match read {
            SearchesRead::List(mut kept, failures) => {
                // This window's own are on the disk too.
                kept.retain(|search| self.place_of(&search.plan).is_none());
                self.kept = kept;
                self.failures.extend(failures);
            }
            SearchesRead::Opened(search) => self.open.push(*search),
            SearchesRead::Refused(kept, error) => {
                // It may be picked again once it is free. Any other is left out, so that it is not
                // tried for ever.
                self.kept.extend(Some(kept).filter(|kept| kept.is_in_use));
                self.failures.push(error);
            }
        }
    }

    fn turn_to(&mut self, rule: Rule) {
        let is_wanted = |heading: &SearchHeading<'_>| {
            heading.plan.rule == rule && heading.state != SearchState::InUse
        };
        let latest = self.headings().into_iter().find(is_wanted);
        let Some(latest) = latest.map(|heading| heading.plan.clone()) else {
            return self.start(rule);
        };
        self.show(&latest);
        if self.reading.is_some() {
            // By then it will be open, or else out of the list.
            self.commands.push_front(SearchCommand::TurnTo(rule));
        } else {
            self.run_shown();
        }
    }

    fn start(&mut self, rule: Rule) {
        let plan = SearchPlan {
            root: SearchPlan::fresh_root(),
            symmetry: self.symmetry,
            rule,
            max_generations: USUAL_MAX_GENERATIONS,
        };
        let search = SearchFindings::new(plan).and_then(|findings| {
            let file = SearchFile::new(&self.store, &findings.plan);
            BackgroundSearch::new(findings, file, &self.setup, repaint_waker(&self.egui))
        });
        match search {
            Ok(search) => {
                self.open.push(search);
                self.run_shown();
            }
            Err(error) => self.failures.push(error),
        }
    }

    fn run_shown(&mut self) {
        if let Some((shown, others)) = self.open.split_last_mut() {
            others.iter_mut().for_each(BackgroundSearch::pause);
            shown.go_on();
        }
    }

    fn show(&mut self, plan: &SearchPlan) {
        if let Some(place) = self.place_of(plan) {
            self.open[place..].rotate_left(1);
        } else if let Some(place) = self.kept.iter().rposition(|kept| kept.plan == *plan) {
            let kept = self.kept.remove(place);
            self.read_one(kept);
        }
    }

    fn delete(&mut self, plan: &SearchPlan) {
        let Some(place) = self.place_of(plan) else {
            return;
        };
        match self.open[place].delete_file() {
            Ok(()) => drop(self.open.remove(place)),
            Err(error) => self.failures.push(error),
        }
    }

    /// Among the open searches.
    fn place_of(&self, plan: &SearchPlan) -> Option<usize> {
        self.open.iter().position(|search| search.plan == *plan)
    }
}
