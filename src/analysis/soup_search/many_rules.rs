//! A small search, to tell whether a rule is worth a large one.

use super::findings::SearchFindings;
use super::plan::SearchPlan;
use super::search::SoupSearch;
use crate::analysis::apgcode::ObjectKind;
use crate::engine::{EngineKind, Setup};
use crate::life::{Progress, Result, Rule};
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

/// Soups are run this many at a time, and a rule is dropped once this many have not settled.
const BATCH_SOUPS: u64 = 100;

/// The fields' names are those of the JSON, which programs depend on.
#[derive(Serialize)]
pub struct RuleSurvey {
    pub rule: Rule,
    pub soups: u64,
    /// The share of the soups that grew or did not settle.
    pub share_unsettled: f64,
    /// Apgcodes, commonest first.
    pub spaceships: Vec<String>,
    pub oscillator_periods: BTreeSet<u64>,
    /// How many kinds there were.
    pub oscillators: usize,
    pub still_lifes: usize,
}

impl RuleSurvey {
    fn of(findings: &SearchFindings) -> Self {
        let soups = findings.soup_count();
        let mut survey = Self {
            rule: findings.plan.rule,
            soups,
            share_unsettled: findings.counts.uncounted_soups() as f64 / soups.max(1) as f64,
            spaceships: Vec::new(),
            oscillator_periods: BTreeSet::new(),
            oscillators: 0,
            still_lifes: 0,
        };
        for (apgcode, _) in findings.counts.commonest_first() {
            match ObjectKind::of(apgcode) {
                ObjectKind::Spaceship(_) => survey.spaceships.push(apgcode.to_owned()),
                ObjectKind::StillLife(_) => survey.still_lifes += 1,
                ObjectKind::Oscillator(period) => {
                    survey.oscillators += 1;
                    survey.oscillator_periods.insert(period);
                }
            }
        }
        survey
    }

    /// The better rule comes first. One whose soups mostly settle is better than any other. After
    /// that count its kinds of ship, its periods, its kinds of oscillator, and the share that
    /// settles.
    pub fn compare(&self, other: &Self) -> Ordering {
        let merits = |survey: &Self| {
            let mostly_settles = survey.share_unsettled < 0.5;
            (
                mostly_settles,
                survey.spaceships.len(),
                survey.oscillator_periods.len(),
                survey.oscillators,
            )
        };
        let by_share = self.share_unsettled.total_cmp(&other.share_unsettled);
        merits(other).cmp(&merits(self)).then(by_share)
    }
}

/// It runs on the CPU, which is done before a GPU has compiled the rule.
pub fn survey_rule(
    plan: SearchPlan,
    soups: Range<u64>,
    setup: &Setup,
    progress: &Progress,
) -> Result<RuleSurvey> {
    let setup = setup.with_engine(EngineKind::Tiles);
    let mut search = SoupSearch::new(SearchFindings::new(plan)?, soups.start..soups.start, &setup)?;
    let mut end = soups.start;
    while end < soups.end && search.findings_so_far().counts.uncounted_soups() < BATCH_SOUPS {
        end = end.saturating_add(BATCH_SOUPS).min(soups.end);
        search.extend_to(end);
        while !search.is_done() {
            search.advance(progress)?;
        }
    }
    Ok(RuleSurvey::of(search.findings_so_far()))
}
