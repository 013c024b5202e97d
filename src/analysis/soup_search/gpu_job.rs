//! What one runner does for a GPU: it names the pieces of a harvest, and runs again from its seed
//! any soup that the GPU has given up or whose end cannot be proved.

use super::clusters::{ClusterMotion, KnownCluster};
use super::fate::{Ash, SoupFate};
use super::runner::SoupRunner;
use super::tally::{SoupTally, TallyTerms};
use crate::analysis::cell_lists::sorted;
use crate::analysis::orbit::Orbit;
use crate::engine::gpu::{Harvest, ShipPhase};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Orientation, Progress, Result, Rule};
use std::sync::Arc;

/// One soup in this many is run again all the same, as a check on the driver.
const CHECK_INTERVAL: u64 = 1024;

pub struct GpuJob {
    pub harvest: Option<Harvest>,
    pub whole_soups: Vec<u64>,
    /// The first soup of each block that is open, in order.
    pub block_starts: Vec<u64>,
    pub terms: TallyTerms,
    pub progress: Progress,
}

#[derive(Default)]
pub struct JobReport {
    /// With the first soup of each one's block.
    pub tallies: Vec<(u64, SoupTally)>,
    pub soups_run_whole: u64,
    /// Those of the soups that were run whole.
    ships: Vec<Arc<KnownCluster>>,
    pub time: Duration,
}

impl JobReport {
    pub fn ship_phases(&self, rule: Rule) -> impl Iterator<Item = ShipPhase> {
        self.ships
            .iter()
            .flat_map(move |ship| phases_of(ship, rule))
    }

    fn note_ships(&mut self, fate: SoupFate) {
        let SoupFate::Settles {
            ash: Ash::Clusters(clusters),
            ..
        } = fate
        else {
            return;
        };
        for cluster in clusters.into_iter().map(|placed| placed.cluster) {
            let is_new = || !self.ships.iter().any(|known| Arc::ptr_eq(known, &cluster));
            if matches!(cluster.motion, ClusterMotion::Flies(..)) && is_new() {
                self.ships.push(cluster);
            }
        }
    }
}

impl GpuJob {
    pub fn run(mut self, runner: &mut SoupRunner) -> Result<JobReport> {
        let began = Instant::now();
        let empty_tally = |&start: &u64| (start, SoupTally::default());
        let mut report = JobReport {
            tallies: self.block_starts.iter().map(empty_tally).collect(),
            ..JobReport::default()
        };
        let note = |soup: u64, fate: &SoupFate, report: &mut JobReport| {
            let block = self.block_starts.partition_point(|&start| start <= soup) - 1;
            report.tallies[block].1.note(soup, fate, self.terms);
        };
        for (soup, ending) in self.harvest.iter().flat_map(Harvest::settled) {
            match runner.finish(&ending, &self.progress)? {
                Some(fate) => {
                    check_now_and_then(soup, &fate, runner, &self.progress)?;
                    note(soup, &fate, &mut report);
                }
                None => self.whole_soups.push(soup),
            }
        }
        for &soup in &self.whole_soups {
            let fate = runner.run(soup, &self.progress)?;
            note(soup, &fate, &mut report);
            report.note_ships(fate);
        }
        report.tallies.retain(|(_, tally)| tally.soups > 0);
        report.soups_run_whole = self.whole_soups.len() as u64;
        report.time = began.elapsed();
        Ok(report)
    }
}

/// The phases that a search would have shown a GPU, once the CPU had run these soups.
#[cfg(feature = "internals")]
pub fn ship_phases_in(
    plan: &super::SearchPlan,
    soups: std::ops::Range<u64>,
    setup: &crate::engine::Setup,
) -> Result<Vec<ShipPhase>> {
    let mut runner = SoupRunner::new(Arc::new(plan.clone()), setup)?;
    let mut report = JobReport::default();
    for soup in soups {
        report.note_ships(runner.run(soup, &Progress::default())?);
    }
    Ok(report.ship_phases(plan.rule).collect())
}

fn check_now_and_then(
    soup: u64,
    fate: &SoupFate,
    runner: &mut SoupRunner,
    progress: &Progress,
) -> Result<()> {
    if soup.is_multiple_of(CHECK_INTERVAL)
        && runner.run(soup, progress)?.objects() != fate.objects()
    {
        let message = format!("the GPU and the CPU disagree on soup {soup}");
        return Err(Error::new(ErrorKind::Device, message));
    }
    Ok(())
}

/// Every phase of a ship, turned in every way that the rule allows.
fn phases_of(ship: &KnownCluster, rule: Rule) -> Vec<ShipPhase> {
    let ClusterMotion::Flies(orbit, _) = &ship.motion else {
        return Vec::new();
    };
    let mut phases = Vec::new();
    for turn in Orientation::all().filter(|&turn| rule.has_symmetry(turn)) {
        let turned = |cells: &Vec<_>| sorted(cells.iter().map(|&cell| turn.apply(cell)));
        let orbit = Orbit {
            phases: orbit.phases.iter().map(turned).collect(),
            shift: turn.apply(orbit.shift),
        };
        let track = orbit.track();
        for (generation, cells) in orbit.phases.iter().enumerate() {
            let area = track.after(generation as f64).area();
            phases.extend(ShipPhase::new(cells, area, orbit.shift, orbit.period()));
        }
    }
    phases
}
