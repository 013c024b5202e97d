//! The rare finds that are told as they come.

use crate::analysis::{ObjectKind, SearchFindings};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// What turns up in this many soups is common.
const COMMON_SOUPS: u64 = 1000;
/// Smaller still lifes come in too many kinds to tell of each.
const FEWEST_STILL_CELLS: u64 = 22;
/// Under some rules every soup leaves something new.
const MOST_LINES_AT_ONCE: usize = 4;
/// And under some, many grow.
const MOST_GROWING_SOUPS: usize = 3;

pub struct News {
    known_objects: FxHashSet<String>,
    known_growing: usize,
}

impl News {
    pub fn after(findings: &SearchFindings) -> Self {
        Self {
            known_objects: findings.counts.objects.keys().cloned().collect(),
            known_growing: findings.counts.growing.soups.len(),
        }
    }

    pub fn since_last(&mut self, findings: &SearchFindings) -> Vec<String> {
        let SearchFindings { plan, counts, .. } = findings;
        let first_soup = findings.ranges.first().map_or(0, |range| range.start);
        let mut rare = Vec::new();
        for (apgcode, object) in &counts.objects {
            if self.known_objects.contains(apgcode) {
                continue;
            }
            self.known_objects.insert(apgcode.clone());
            let kind = ObjectKind::of(apgcode);
            let is_notable = kind >= ObjectKind::StillLife(FEWEST_STILL_CELLS);
            if is_notable && object.first_soup().saturating_sub(first_soup) >= COMMON_SOUPS {
                rare.push((Reverse(kind), object.first_soup(), apgcode));
            }
        }
        rare.sort_unstable();
        let mut lines = Vec::new();
        for (Reverse(kind), soup, apgcode) in rare.into_iter().take(MOST_LINES_AT_ONCE) {
            let name = findings.name_of(apgcode).unwrap_or(apgcode);
            lines.push(format!("found {name} ({kind}) in {}", plan.name_of(soup)));
        }

        let growing = counts.growing.soups.iter().take(MOST_GROWING_SOUPS);
        for &soup in growing.skip(self.known_growing) {
            lines.push(format!("found growth in {}", plan.name_of(soup)));
        }
        self.known_growing = counts.growing.soups.len();
        lines
    }
}
