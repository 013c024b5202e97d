//! The rare finds that are told as they come.

use crate::analysis::{ObjectKind, SearchFindings};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// An object is rare while there has been at most one for this many soups.
const SOUPS_PER_RARE_OBJECT: u64 = 1000;
/// Smaller still lifes come in too many kinds to tell of each.
const FEWEST_STILL_CELLS: u64 = 22;
/// Under some rules every soup leaves something new.
const MOST_LINES_AT_ONCE: usize = 4;
/// And under some, many grow.
const MOST_GROWING_SOUPS: usize = 3;

pub struct News {
    /// Those that have been told, or never will be.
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
        let most_of_rare = findings.soup_count() / SOUPS_PER_RARE_OBJECT;
        let mut rare = Vec::new();
        for (apgcode, object) in &counts.objects {
            if object.finds.count > most_of_rare || self.known_objects.contains(apgcode) {
                continue;
            }
            self.known_objects.insert(apgcode.clone());
            let kind = ObjectKind::of(apgcode);
            if kind >= ObjectKind::StillLife(FEWEST_STILL_CELLS) {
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
