//! `lifeboard run`: advance a board, report on it, and write it out.

mod checkpoint;
mod options;
mod report;
mod resume;
mod runner;
mod saved_frames;

pub use options::RunOptions;

use super::console::Console;
use super::output_options::Destination;
use super::seeds::{at_seed, restart_with_seed};
use crate::formats::WriteClaim;
use crate::host::Instant;
use crate::life::Result;
use crate::timeline::{SnapshotPolicy, Timeline};
use report::{ReportStyle, RunReport};
use resume::RunStart;
use runner::Runner;

/// The search for a repeat goes back and forth, so its snapshots may take the memory budget divided
/// by this.
const BUDGET_PARTS_FOR_SNAPSHOTS: u64 = 4;

const MAY_NEVER_END: &str = "an unbounded board never repeats once a spaceship has left; \
                             --gens sets a limit, and `identify` tells when a pattern settles";

pub fn run(options: &RunOptions, console: &Console) -> Result<()> {
    let setup_began = Instant::now();
    options.check()?;
    let _claim = options
        .checkpoint
        .path()
        .map(WriteClaim::take)
        .transpose()?;
    if options.output.destination() == Destination::StandardOutput {
        console.send_results_to_stderr();
    }

    let setup = options.board.machine.setup()?;
    let RunStart { pattern, plan } = RunStart::find(options, &setup, console)?;
    if !options.distance.is_given() && pattern.topology.size().is_none() {
        console.notice(MAY_NEVER_END);
    }

    console.catch_interrupts();
    console.show_progress("loading", &console.progress);
    let snapshots = if options.until_stable {
        let most_bytes = setup.budget.limit() / BUDGET_PARTS_FOR_SNAPSHOTS;
        SnapshotPolicy::ForGoingBack { most_bytes }
    } else {
        SnapshotPolicy::ForRecovery
    };
    let mut timeline = Timeline::new(pattern, &setup, snapshots, &console.progress)?;

    if options.style() == ReportStyle::Csv {
        let printed = console.print(RunReport::CSV_HEADINGS);
        // A run that writes a file goes on: its next report fails too, and `Runner` handles that.
        if !options.keeps_board() {
            printed?;
        }
    }
    let run_once = |timeline: &mut Timeline, setup_began| {
        Runner::prepare(options, console, timeline, &plan, setup_began)?.run()
    };
    let Some(seeds) = options.seeds else {
        return run_once(&mut timeline, setup_began);
    };
    run_once(&mut timeline, setup_began).map_err(at_seed(seeds.first()))?;
    for seed in seeds.after_first() {
        let setup_began = Instant::now();
        restart_with_seed(&mut timeline, seed, &console.progress)?;
        run_once(&mut timeline, setup_began).map_err(at_seed(seed))?;
    }
    Ok(())
}
