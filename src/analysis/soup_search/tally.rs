//! Gathers the fates of soups, in any order.
//!
//! The fast path knows only a generation by which a soup had settled. So a soup that might be among
//! the longest lived is kept as a *contender*, and few of those are ever measured.

use super::clusters::PlacedCluster;
use super::crew::{Crew, RunnerJob};
use super::fate::{Ash, SoupFate};
use super::findings::{
    Finds, LIFESPANS_KEPT, Lifespan, MOST_LISTED_SOUPS, ObjectFinds, SOUPS_PER_OBJECT,
    SearchFindings, SoupCounts,
};
use crate::life::{Cell, Progress, Rect, Result};

#[derive(Clone, Copy)]
pub struct Contender {
    at_most: Lifespan,
    dies: bool,
}

/// What a tally needs to know of the whole search.
#[derive(Clone, Copy)]
pub struct TallyTerms {
    last_generation: u64,
    /// The last of each ranking, once that is full.
    longest_lived: Option<Lifespan>,
    diehard: Option<Lifespan>,
}

impl TallyTerms {
    pub fn of(findings: &SearchFindings) -> Self {
        let last_of = |ranking: &[Lifespan]| ranking.get(LIFESPANS_KEPT - 1).copied();
        Self {
            last_generation: findings.plan.max_generations,
            longest_lived: last_of(&findings.longest_lived),
            diehard: last_of(&findings.diehards),
        }
    }

    /// What it must beat to enter any ranking. Every soup competes for the longest lived, so the
    /// diehards' bar is never the higher.
    fn bar_for(self, contender: Contender) -> Option<Lifespan> {
        if contender.dies {
            self.diehard
        } else {
            self.longest_lived
        }
    }

    fn admits(self, contender: Contender) -> bool {
        self.bar_for(contender)
            .is_none_or(|bar| contender.at_most.rank() < bar.rank())
    }

    /// A lifespan of at most this enters no ranking, so it need not be measured exactly.
    fn floor_for(self, contender: Contender) -> u64 {
        self.bar_for(contender)
            .map_or(0, |bar| bar.generations.saturating_sub(1))
    }
}

/// Measures the contenders, likeliest first and one for each runner, until no other can enter a
/// ranking. After an error, those that are not yet in the findings are still listed.
pub fn rank_contenders(
    contenders: &mut Vec<Contender>,
    findings: &mut SearchFindings,
    crew: &mut Crew,
    progress: &Progress,
) -> Result<()> {
    contenders.sort_unstable_by_key(|contender| std::cmp::Reverse(contender.at_most.rank()));
    loop {
        let terms = TallyTerms::of(findings);
        let admitted = |&(_, &contender): &(usize, &Contender)| terms.admits(contender);
        let likeliest = contenders.iter().enumerate().rev().filter(admitted);
        let (places, batch): (Vec<usize>, Vec<Contender>) = likeliest.take(crew.size()).unzip();
        let mut jobs = Vec::new();
        for &contender in &batch {
            let soup = contender.at_most.soup;
            let floor = terms.floor_for(contender);
            let progress = progress.clone();
            jobs.push(crew.start(move |runner| runner.measure_lifespan(soup, floor, &progress))?);
        }
        let lifespans = jobs
            .into_iter()
            .map(RunnerJob::join)
            .collect::<Result<Vec<_>>>()?;
        for (contender, generations) in batch.iter().zip(lifespans) {
            let Some(generations) = generations else {
                continue;
            };
            let lifespan = Lifespan {
                generations,
                ..contender.at_most
            };
            lifespan.enter_in(&mut findings.longest_lived);
            if contender.dies {
                lifespan.enter_in(&mut findings.diehards);
            }
        }
        contenders.truncate(places.last().copied().unwrap_or(0));
        if contenders.is_empty() {
            return Ok(());
        }
    }
}

#[derive(Default)]
pub struct SoupTally {
    pub soups: u64,
    pub counts: SoupCounts,
    pub contenders: Vec<Contender>,
}

impl SoupTally {
    pub fn note(&mut self, soup: u64, fate: &SoupFate, terms: TallyTerms) {
        self.soups += 1;
        let (generation, ash) = match fate {
            SoupFate::Grows => return self.counts.growing.note(1, soup, MOST_LISTED_SOUPS),
            SoupFate::Unsettled => return self.counts.unsettled.note(1, soup, MOST_LISTED_SOUPS),
            SoupFate::Settles { generation, ash } => (*generation, ash),
        };
        match ash {
            Ash::Clusters(clusters) => {
                for placed in clusters {
                    self.note_cluster(soup, placed, terms.last_generation);
                }
            }
            Ash::Census(entries) => {
                for entry in entries {
                    self.note_object(&entry.apgcode, entry.count, soup, || entry.example);
                }
            }
        }
        let contender = Contender {
            at_most: Lifespan {
                soup,
                generations: generation,
            },
            dies: ash.is_empty(),
        };
        if terms.admits(contender) {
            self.contenders.push(contender);
        }
    }

    fn note_cluster(&mut self, soup: u64, placed: &PlacedCluster, last_generation: u64) {
        for object in &placed.cluster.objects {
            self.note_object(&object.apgcode, 1, soup, || {
                let cells = placed.cells_of(object, last_generation);
                Rect::around_cells(&cells).map_or(placed.corner, Rect::centre)
            });
        }
    }

    /// The example is the least place in the first soup, whatever order they come in.
    fn note_object(&mut self, apgcode: &str, count: u64, soup: u64, place: impl Fn() -> Cell) {
        let Some(object) = self.counts.objects.get_mut(apgcode) else {
            let finds = Finds {
                count,
                soups: vec![soup],
            };
            let object = ObjectFinds {
                finds,
                example: place(),
            };
            self.counts.objects.insert(apgcode.to_owned(), object);
            return;
        };
        if soup < object.first_soup() {
            object.example = place();
        } else if soup == object.first_soup() {
            object.example = object.example.min(place());
        }
        object.finds.note(count, soup, SOUPS_PER_OBJECT);
    }

    /// The two have no soup in common.
    pub fn add(&mut self, mut other: Self) {
        self.soups += other.soups;
        self.counts.add(&other.counts);
        self.contenders.append(&mut other.contenders);
    }
}
