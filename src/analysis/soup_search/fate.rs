//! What becomes of a soup, the plain path to that, and when it comes about.

use super::clusters::PlacedCluster;
use super::plan::SearchPlan;
use crate::analysis::cell_lists::sorted;
use crate::analysis::census::{CensusEntry, census};
use crate::analysis::identify::identity::IdentityKind;
use crate::analysis::identify::{identify, lifespan_within};
use crate::analysis::runner::PatternRunner;
use crate::engine::{Board, EngineKind, Setup};
use crate::host::parallel;
use crate::life::{Cell, Pattern, Progress, Result};
use std::collections::BTreeMap;

pub enum SoupFate {
    /// It is nothing but its objects from `generation` on, if not from before.
    Settles {
        generation: u64,
        ash: Ash,
    },
    Grows,
    Unsettled,
}

pub enum Ash {
    /// From the fast path.
    Clusters(Vec<PlacedCluster>),
    /// From the plain path.
    Census(Vec<CensusEntry>),
}

impl SoupFate {
    /// How many there are of each apgcode. None unless the soup settles.
    pub fn objects(&self) -> Option<BTreeMap<&str, u64>> {
        let Self::Settles { ash, .. } = self else {
            return None;
        };
        let mut counts = BTreeMap::new();
        match ash {
            Ash::Clusters(clusters) => {
                for object in clusters.iter().flat_map(|placed| &placed.cluster.objects) {
                    *counts.entry(object.apgcode.as_str()).or_default() += 1;
                }
            }
            Ash::Census(entries) => {
                counts.extend(
                    entries
                        .iter()
                        .map(|entry| (entry.apgcode.as_str(), entry.count)),
                );
            }
        }
        Some(counts)
    }
}

impl Ash {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Clusters(clusters) => clusters.is_empty(),
            Self::Census(entries) => entries.is_empty(),
        }
    }
}

/// The first generation at which a soup is just its objects. None unless it is shown to settle.
/// A lifespan of at most `floor` may be given as any number up to that.
pub fn lifespan_of(
    soup: u64,
    floor: u64,
    fate: &SoupFate,
    plan: &SearchPlan,
    setup: &Setup,
    progress: &Progress,
) -> Result<Option<u64>> {
    let start = plan.symmetry.cells(&plan.seed(soup));
    match fate {
        SoupFate::Grows | SoupFate::Unsettled => Ok(None),
        SoupFate::Settles {
            ash: Ash::Census(_),
            ..
        } => {
            let pattern = Pattern::from_cells(start)?.with_rule(plan.rule);
            let identity = identify(&pattern, plan.max_generations, setup, progress)?;
            Ok((identity.kind != IdentityKind::Unknown).then(|| identity.lifespan.unwrap_or(0)))
        }
        SoupFate::Settles {
            ash: Ash::Clusters(clusters),
            generation,
        } => {
            let runner = PatternRunner::new(plan.rule, &setup.budget, progress);
            let jump = |cells: &[Cell], generations| runner.cells_after(cells, generations);
            let final_cells = |generation| {
                sorted(
                    clusters
                        .iter()
                        .flat_map(|placed| placed.all_cells_at(generation)),
                )
            };
            let candidates = floor.min(*generation)..=*generation;
            // Run inside the pool, to avoid waking a thread for each pass.
            parallel::scope(|_| lifespan_within(candidates, &start, jump, final_cells)).map(Some)
        }
    }
}

/// Goes on from the cells that a soup has at `generation`.
pub fn fate_by_plain_path(
    cells: Vec<Cell>,
    generation: u64,
    plan: &SearchPlan,
    setup: &Setup,
    progress: &Progress,
) -> Result<SoupFate> {
    use IdentityKind::*;
    let pattern = Pattern::from_cells(cells)?.with_rule(plan.rule);
    let generations_left = plan.max_generations.saturating_sub(generation);
    let identity = identify(&pattern, generations_left, setup, progress)?;
    match identity.kind {
        Gun | Puffer | Rake | LinearGrowth => return Ok(SoupFate::Grows),
        Unknown => return Ok(SoupFate::Unsettled),
        StillLife | Oscillator | Spaceship | Dies | Settles => {}
    }
    let mut board = Board::new(&pattern, &setup.with_engine(EngineKind::Auto), progress)?;
    board.advance(generations_left, progress)?;
    let census = census(&mut board, progress)?;
    if census.unsettled_cells > 0 {
        return Ok(SoupFate::Unsettled);
    }
    Ok(SoupFate::Settles {
        generation: generation + identity.lifespan.unwrap_or(0),
        ash: Ash::Census(census.objects),
    })
}
