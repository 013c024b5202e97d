//! What the window shows of a search's findings.

use crate::analysis::{Finds, Lifespan, ObjectKind, SearchFindings};

/// The gallery has only the rarest.
const MOST_FINDS: usize = 200;
/// Of the soups that grow, and of those that will not settle.
const MOST_UNCOUNTED_SOUPS: usize = 100;

pub struct RareFind {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub kind: ObjectKind,
    pub count: u64,
    pub soup: u64,
}

pub struct SearchSummary {
    pub soups: u64,
    /// The soups a second, in words.
    pub rate: String,
    pub kinds: usize,
    pub growing: Finds,
    pub unsettled: Finds,
    /// These two may lack the latest soups, whose lifespans have not been measured yet.
    pub longest_lived: Vec<Lifespan>,
    pub diehards: Vec<Lifespan>,
    /// Rarest first.
    pub finds: Vec<RareFind>,
}

impl SearchSummary {
    pub fn of(findings: &SearchFindings) -> Self {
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
            soups: Vec::from_iter(all.soups.iter().copied().take(MOST_UNCOUNTED_SOUPS)),
        };
        Self {
            soups: findings.soup_count(),
            rate: findings.rate_in_words(),
            kinds: counts.objects.len(),
            growing: first_of(&counts.growing),
            unsettled: first_of(&counts.unsettled),
            longest_lived: findings.longest_lived.clone(),
            diehards: findings.diehards.clone(),
            finds: finds.collect(),
        }
    }
}
