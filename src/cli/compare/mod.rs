//! `lifeboard compare`: two engines on one board, cell for cell.

mod options;
mod report;

pub use options::CompareOptions;

use super::console::Console;
use super::exit_status::ExitStatus;
use crate::analysis::{Partner, compare};
use crate::engine::{EngineKind, Setup};
use crate::life::{ErrorKind, Pattern, Progress, Result};
use crate::timeline::{SnapshotPolicy, Timeline};
use report::ComparisonReport;

pub fn run(options: &CompareOptions, console: &Console) -> Result<ExitStatus> {
    options.distance.require()?;
    let setup = options.board.machine.setup()?.really_stepping();
    let sizing_setup = setup.with_engine(options.engine_for_sizing());
    let pattern = options.board.pattern(&sizing_setup, console)?;
    let target = options.distance.target(pattern.generation)?;
    let engines = options.choose_engines(&pattern, &setup, target - pattern.generation)?;

    console.catch_interrupts();
    console.show_progress("loading", &console.progress);
    let progress = &console.progress;
    let (mut own, mut partner) = load(&pattern, engines, options.sample, &setup, progress)?;
    let verdict = {
        let bar = console.show_run_progress("comparing", own.generation(), target);
        let on_step = &mut |generation| bar.report(generation);
        compare(
            &mut own,
            partner.as_mut(),
            target,
            options.every,
            progress,
            on_step,
        )
    };
    console.print_device_faults(&mut own);
    if let Some(partner) = partner.whole() {
        console.print_device_faults(partner);
    }

    let report = ComparisonReport::new(&verdict?, pattern.seed());
    let printed = if options.json {
        console.print_json(&report)
    } else {
        console.print_lines(&report.text(&pattern))
    };
    exit_status(report.equal, printed)
}

/// The status gives the verdict even to a script that reads none of the report.
fn exit_status(are_equal: bool, printed: Result<()>) -> Result<ExitStatus> {
    match printed {
        Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
        _ if are_equal => Ok(ExitStatus::Success),
        _ => Ok(ExitStatus::EnginesDiffer),
    }
}

/// The board to check, and its partner. Both draw on the setup's one memory budget.
fn load(
    pattern: &Pattern,
    [own_engine, partner_engine]: [EngineKind; 2],
    windows: Option<u32>,
    setup: &Setup,
    progress: &Progress,
) -> Result<(Timeline, Partner<Timeline>)> {
    let load_on = |engine| {
        let setup = setup.with_engine(engine);
        Timeline::new(pattern.clone(), &setup, SnapshotPolicy::Never, progress)
    };
    let own = load_on(own_engine)?;
    let partner = match windows {
        Some(count) => Partner::Windows(count as usize),
        None => Partner::Whole(load_on(partner_engine)?),
    };
    Ok((own, partner))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::ErrorKind::{BrokenPipe, StorageFull};

    #[test]
    fn a_closed_pipe_does_not_hide_that_the_engines_differ() {
        let failed = |kind| Err(std::io::Error::from(kind).into());
        let code = |are_equal, printed| exit_status(are_equal, printed).unwrap().code();
        assert_eq!(code(true, Ok(())), 0);
        assert_eq!(code(false, Ok(())), 1);
        assert_eq!(code(true, failed(BrokenPipe)), 0);
        assert_eq!(code(false, failed(BrokenPipe)), 1);
        assert!(exit_status(true, failed(StorageFull)).is_err());
    }

    #[test]
    fn both_engines_draw_on_one_budget() {
        let setup = Setup::default();
        let glider = Pattern::named("glider").unwrap();
        let engines = [EngineKind::Tiles, EngineKind::Sparse];
        let (mut own, mut partner) =
            load(&glider, engines, None, &setup, &Progress::default()).unwrap();
        let partner = partner
            .whole()
            .expect("without windows there is a second board");

        let budget = &setup.budget;
        let _all = budget.reserve(budget.available(), "the test").unwrap();
        assert_eq!(own.board().setup().budget.available(), 0);
        assert_eq!(partner.board().setup().budget.available(), 0);
    }
}
