//! `lifeboard compare`: two engines on one board, cell for cell.

mod options;
mod verdict;

pub use options::Options;

use super::console::Console;
use super::exit_status::ExitStatus;
use crate::analysis::{compare, compare_windows};
use crate::engine::{EngineKind, Setup};
use crate::host::Duration;
use crate::life::{ErrorKind, Pattern, Progress, Result};
use crate::timeline::Timeline;
use verdict::{EngineResult, Verdict};

/// At most this many of the cells that differ are printed.
const LISTED_CELLS: usize = 10;

pub fn run(options: &Options, console: &Console) -> Result<ExitStatus> {
    options.distance.require()?;
    let setup = options.board.machine.setup()?.really_stepping();
    let sizing_setup = setup.with_engine(options.engine_for_sizing());
    let pattern = options.board.pattern(&sizing_setup, console)?;
    let target = options.distance.target(pattern.generation)?;
    let engines = options.choose_engines(&pattern, &setup, target - pattern.generation)?;

    console.catch_interrupts();
    console.show_progress("loading", &console.progress);
    let mut pair = Pair::load(&pattern, engines, options.sample, &setup, &console.progress)?;
    let verdict = pair.compare(target, options.every, console);
    pair.print_setbacks(console);
    let verdict = verdict?;

    let printed = if options.json {
        console.print_json(&verdict)
    } else {
        console.print_lines(&verdict.text(&pattern))
    };
    exit_status(verdict.equal, printed)
}

/// The status gives the verdict even to a script that reads none of the report.
fn exit_status(are_equal: bool, printed: Result<()>) -> Result<ExitStatus> {
    match printed {
        Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
        _ if are_equal => Ok(ExitStatus::Success),
        _ => Ok(ExitStatus::EnginesDiffer),
    }
}

/// A board, and what it is checked against.
struct Pair {
    first: Timeline,
    second: Reference,
}

enum Reference {
    /// Another engine steps the whole board.
    Board(Box<Timeline>),
    /// The sparse engine steps this many windows of it.
    Windows(usize),
}

impl Pair {
    /// Both engines draw on the setup's one memory budget.
    fn load(
        pattern: &Pattern,
        [first, second]: [EngineKind; 2],
        windows: Option<u32>,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let snapshot_bytes = 0;
        let load = |engine| {
            let setup = setup.with_engine(engine);
            Timeline::new(pattern.clone(), &setup, snapshot_bytes, progress)
                .map(Timeline::without_snapshots)
        };
        let first = load(first)?;
        let second = match windows {
            Some(count) => Reference::Windows(count as usize),
            None => Reference::Board(Box::new(load(second)?)),
        };
        Ok(Self { first, second })
    }

    /// Runs to `target`, or to the first generation that differs.
    fn compare(&mut self, target: u64, every: Option<u64>, console: &Console) -> Result<Verdict> {
        let first = &mut self.first;
        let progress = &console.progress;
        let bar = console.show_run_progress("comparing", first.generation(), target);
        let on_step = &mut |generation| bar.report(generation);
        let comparison = match &mut self.second {
            Reference::Board(second) => {
                compare([first, second.as_mut()], target, every, progress, on_step)?
            }
            Reference::Windows(count) => {
                compare_windows(first, *count, target, every, progress, on_step)?
            }
        };

        let difference = &comparison.difference;
        let listed = difference.cells.iter().take(LISTED_CELLS);
        Ok(Verdict {
            equal: difference.count == 0,
            generation: comparison.generation,
            cells_compared: difference.cells_compared,
            checks: comparison.checks,
            sampled: matches!(self.second, Reference::Windows(_)),
            differing_cells: difference.count,
            differences: listed.map(|cell| [cell.x, cell.y]).collect(),
            engines: self.results(comparison.stepping)?,
            seed: self.first.recipe().origin.seed(),
        })
    }

    fn print_setbacks(&mut self, console: &Console) {
        console.print_setbacks(&mut self.first);
        if let Reference::Board(second) = &mut self.second {
            console.print_setbacks(second);
        }
    }

    fn results(&mut self, [first_time, second_time]: [Duration; 2]) -> Result<[EngineResult; 2]> {
        let first = result_of(&mut self.first, first_time)?;
        let second = match &mut self.second {
            Reference::Board(timeline) => result_of(timeline, second_time)?,
            Reference::Windows(_) => EngineResult {
                name: EngineKind::Sparse,
                population: None,
                seconds: second_time.as_secs_f64(),
            },
        };
        Ok([first, second])
    }
}

fn result_of(timeline: &mut Timeline, stepping_time: Duration) -> Result<EngineResult> {
    let count = timeline.with_board(&Progress::default(), |board| board.count())?;
    Ok(EngineResult {
        name: timeline.board().kind(),
        population: Some(count.population),
        seconds: stepping_time.as_secs_f64(),
    })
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
        let mut pair = Pair::load(&glider, engines, None, &setup, &Progress::default()).unwrap();
        let Reference::Board(second) = &mut pair.second else {
            panic!("without windows there is a second board");
        };

        let budget = &setup.budget;
        let _all = budget.reserve(budget.available(), "the test").unwrap();
        assert_eq!(pair.first.board().setup().budget.available(), 0);
        assert_eq!(second.board().setup().budget.available(), 0);
    }
}
