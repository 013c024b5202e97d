//! `lifeboard compare`: two engines on one board, cell for cell.

use super::Ending;
use super::board_options::{BoardOptions, Distance, parse_positive};
use super::console::Console;
use crate::analysis::{Run, compare, compare_windows};
use crate::document::Timeline;
use crate::engine::{EngineKind, Setup};
use crate::life::{Error, Pattern, Progress, Result, Size, Topology, format_count};
use serde::Serialize;

const LISTED_CELLS: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard compare --size 1000x777 --gens 100
  lifeboard compare acorn --gens 2000 --engines hashlife,sparse
  lifeboard compare --size 32768 --gens 128 --sample 32")]
pub struct Options {
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    distance: Distance,
    /// The generations between checks [default: from 1 to 32, in turn]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    every: Option<u64>,
    /// The two engines [default: gpu and sparse; gpu and tiles on a big board; on the plane, hashlife in place of gpu]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    engines: Vec<EngineKind>,
    /// Check the first engine against sparse in N windows, cut afresh every 32 generations
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    sample: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict {
    equal: bool,
    generation: u64,
    cells_compared: u128,
    checks: u64,
    sampled: bool,
    differing_cells: u64,
    differences: Vec<[i64; 2]>,
    engines: Vec<Contender>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Contender {
    name: EngineKind,
    /// None for the engine that saw only windows.
    population: Option<u128>,
    seconds: f64,
}

fn choose_engines(
    options: &Options,
    pattern: &Pattern,
    setup: &Setup,
    generations: u64,
) -> Result<[EngineKind; 2]> {
    /// About what the sparse engine gets through in some seconds, in tiles times generations.
    const SPARSE_WORK: u128 = 300_000;
    let first = match (setup.engine, pattern.topology) {
        (EngineKind::Auto, Topology::Plane) => EngineKind::Hashlife,
        (EngineKind::Auto, _) if setup.devices.gpu().is_ok() => EngineKind::Gpu,
        (EngineKind::Auto, _) => EngineKind::Tiles,
        (named, _) => named,
    };
    let too_big = pattern
        .cells
        .tile_count()
        .saturating_mul(generations.max(100).into())
        > SPARSE_WORK;
    let partner = if first == EngineKind::Sparse || (too_big && first != EngineKind::Tiles) {
        EngineKind::Tiles
    } else {
        EngineKind::Sparse
    };
    match (&options.engines[..], options.sample) {
        ([], None) => Ok([first, partner]),
        ([], Some(_)) => Ok([first, EngineKind::Sparse]),
        (&[first, second], None) | (&[first, second @ EngineKind::Sparse], Some(_)) => {
            Ok([first, second])
        }
        ([_, _], Some(_)) => Err(Error::invalid(
            "--sample checks against the sparse engine, so the second of --engines must be sparse",
        )),
        _ => Err(Error::invalid(
            "--engines takes two names, as in --engines gpu,sparse",
        )),
    }
}

pub fn run(options: &Options, console: &Console) -> Result<Ending> {
    options.distance.require()?;
    let setup = options.board.machine.setup()?;
    let sizing = if options.engines.contains(&EngineKind::Sparse) && options.sample.is_none() {
        EngineKind::Sparse
    } else {
        options.engines.first().copied().unwrap_or(setup.engine)
    };
    let pattern = options.board.pattern(&setup.with_engine(sizing), console)?;
    let (first, target, progress) = (
        pattern.generation,
        options.distance.target(pattern.generation)?,
        &console.progress,
    );
    let kinds = choose_engines(options, &pattern, &setup, target - first)?;
    console.catch_interrupts();
    console.show_progress("loading", progress);
    let start =
        |&kind: &EngineKind| Timeline::new(pattern.clone(), &setup.with_engine(kind), 0, progress);
    let mut runs: Vec<Timeline> = kinds[..if options.sample.is_some() { 1 } else { 2 }]
        .iter()
        .map(start)
        .collect::<Result<_>>()?;

    let gauge = Progress::default();
    console.show_progress("comparing", &gauge);
    let on_step = &mut |now: u64| gauge.report((now - first) as f64, (target - first) as f64);
    let comparison = match &mut runs[..] {
        [a, b] => compare([a, b], target, options.every, progress, on_step)?,
        runs => compare_windows(
            &mut runs[0],
            options.sample.unwrap_or(1) as usize,
            target,
            options.every,
            progress,
            on_step,
        )?,
    };
    let mut engines = Vec::new();
    for (index, stepping) in comparison.stepping.iter().enumerate() {
        let population = runs
            .get_mut(index)
            .map(|run| run.board().count())
            .transpose()?
            .map(|count| count.population);
        engines.push(Contender {
            name: runs
                .get_mut(index)
                .map_or(kinds[index], |run| run.board().kind()),
            population,
            seconds: stepping.as_secs_f64(),
        });
    }
    let verdict = Verdict {
        equal: comparison.difference.count == 0,
        generation: comparison.generation,
        cells_compared: comparison.difference.cells_compared,
        checks: comparison.checks,
        sampled: options.sample.is_some(),
        differing_cells: comparison.difference.count,
        differences: comparison
            .difference
            .cells
            .iter()
            .take(LISTED_CELLS)
            .map(|cell| [cell.x, cell.y])
            .collect(),
        engines,
        seed: pattern.seed(),
    };
    if options.json {
        console.print_json(&verdict)
    } else {
        print(&verdict, &pattern, console)
    }?;
    Ok(if verdict.equal {
        Ending::Done
    } else {
        Ending::Differs
    })
}

fn print(verdict: &Verdict, pattern: &Pattern, console: &Console) -> Result<()> {
    let (generation, cells) = (
        format_count(verdict.generation),
        format_count(verdict.cells_compared),
    );
    if verdict.equal {
        let share = |size: Size| {
            100.0 * verdict.cells_compared as f64 / verdict.checks as f64 / size.area() as f64
        };
        let extent = match (verdict.sampled, pattern.topology.size()) {
            (true, Some(size)) => {
                format!("windows over {:.4}% of the board", share(size).min(100.0))
            }
            (true, None) => "windows".to_owned(),
            (false, _) => "every cell".to_owned(),
        };
        console.print(format_args!(
            "equal to generation {generation}: {extent} at {} checks, {cells} cells in all",
            format_count(verdict.checks)
        ))?;
    } else {
        let listed: Vec<String> = verdict
            .differences
            .iter()
            .map(|[x, y]| format!("({x}, {y})"))
            .collect();
        console.print(format_args!(
            "DIFFERENT at generation {generation}, in {} cells: {}",
            format_count(verdict.differing_cells),
            listed.join(" ")
        ))?;
    }
    let seed = verdict
        .seed
        .map_or(String::new(), |seed| format!(", seed {seed}"));
    console.print(format_args!("{}, {}{seed}", pattern.rule, pattern.topology))?;
    verdict.engines.iter().try_for_each(|engine| {
        let population = engine
            .population
            .map_or("windows only".to_owned(), |population| {
                format!("population {}", format_count(population))
            });
        console.print(format_args!(
            "{}: {population}, {:.3} s",
            engine.name, engine.seconds
        ))
    })
}
