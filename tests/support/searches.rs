//! Searches of soups.

use super::*;
use std::ops::Range;

/// Rules with ships of several speeds, long periods, births between opposite corners, fewer
/// neighbours, and no symmetry.
pub const SEARCHED: [(&str, &str); 10] = [
    ("life", "C1"),
    ("life", "D2_+1"),
    ("life", "iC2_2_9x5_40pct"),
    ("tlife", "C1"),
    ("highlife", "D4_x1"),
    ("B2n3/S23-q", "C4_1"),
    ("B2-a/S12", "2x128"),
    ("B3678/S34678", "D8_4"),
    ("B2/S34H", "C1"),
    (
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ",
        "C1",
    ),
];

pub fn plan_of(root: &str, rule: &str, symmetry: &str, max_generations: u64) -> SearchPlan {
    SearchPlan {
        root: root.to_owned(),
        symmetry: symmetry.parse().unwrap(),
        rule: rule.parse().unwrap(),
        max_generations,
    }
}

pub fn search_of(plan: &SearchPlan, soups: Range<u64>, setup: &Setup) -> SoupSearch {
    SoupSearch::new(SearchFindings::new(plan.clone()).unwrap(), soups, setup).unwrap()
}

/// Its findings have no time, so that two can be compared.
pub fn run_out(search: &mut SoupSearch) -> SearchFindings {
    while !search.is_done() {
        search.advance(&go()).unwrap();
    }
    let mut findings = search.findings(&go()).unwrap().clone();
    findings.seconds = 0.0;
    findings
}

pub fn on_tiles(plan: &SearchPlan, soups: Range<u64>) -> SearchFindings {
    run_out(&mut search_of(plan, soups, &on(EngineKind::Tiles)))
}
