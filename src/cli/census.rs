//! `lifeboard census`: the objects on a board, by kind.

use super::board_options::{BoardOptions, Distance, Seeds, with_seed};
use super::console::Console;
use crate::analysis::{Census, Run, census};
use crate::document::{Recipe, Timeline};
use crate::life::{Result, format_count};
use serde::Serialize;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard census r-pentomino --gens 1103
  lifeboard census --size 2048 --seed 1 --gens 20000
  lifeboard census --size 16 --edges none --seeds 1..1000 --gens 20000")]
pub struct Options {
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    distance: Distance,
    /// Add up the soups of all seeds from A to B, both included
    #[arg(long, value_name = "A..B", conflicts_with_all = ["seed", "pattern"])]
    seeds: Option<Seeds>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    census: Census,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_seed: Option<u64>,
    /// The counting alone.
    seconds: f64,
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    options.distance.require()?;
    let (setup, progress) = (options.board.machine.setup()?, &console.progress);
    let origin = options
        .board
        .for_seeds(options.seeds)
        .pattern(&setup, console)?;
    let (first, target) = (
        origin.generation,
        options.distance.target(origin.generation)?,
    );
    console.catch_interrupts();
    let mut timeline = Timeline::new(origin.clone(), &setup, 0, progress)?;
    let mut report = Report {
        census: Census {
            generation: target,
            ..Census::default()
        },
        seed: origin.seed(),
        last_seed: None,
        seconds: 0.0,
    };
    let mut later_seeds = Seeds::after_first(options.seeds);
    loop {
        console.show_progress("running", progress);
        timeline.board().prepare(target - first, progress)?;
        timeline.seek_with(target, progress, &mut |timeline| {
            progress.report(
                (timeline.generation() - first) as f64,
                (target - first) as f64,
            );
            Ok(())
        })?;
        console.show_progress("counting", progress);
        let start = std::time::Instant::now();
        let mut found = census(timeline.board(), progress)?;
        report.last_seed = options.seeds.and(timeline.recipe().origin.seed());
        found
            .objects
            .iter_mut()
            .for_each(|entry| entry.seed = report.last_seed);
        report.census.add(found);
        report.seconds += start.elapsed().as_secs_f64();
        let Some(seed) = later_seeds.next() else {
            break;
        };
        timeline.restore_nearest(&Recipe::new(with_seed(&origin, seed)), 0, progress)?;
    }
    if options.json {
        console.print_json(&report)
    } else {
        print(&report, console)
    }
}

fn print(
    Report {
        census,
        seed,
        last_seed,
        ..
    }: &Report,
    console: &Console,
) -> Result<()> {
    let total: u64 = census.objects.iter().map(|entry| entry.count).sum();
    let seed = match (seed, last_seed) {
        (Some(first), Some(last)) => format!(", seeds {first} to {last}"),
        (Some(seed), None) => format!(", seed {seed}"),
        _ => String::new(),
    };
    let [generation, population, objects, unsettled] = [
        census.generation.into(),
        census.population,
        total.into(),
        census.unsettled_cells,
    ]
    .map(format_count);
    console.print(format_args!(
        "generation {generation}{seed}: population {population}, {objects} objects, {unsettled} unsettled cells"
    ))?;
    census.objects.iter().try_for_each(|entry| {
        let (share, name, at) = (
            100.0 * entry.count as f64 / total as f64,
            entry.name.unwrap_or(""),
            entry.example,
        );
        let soup = entry
            .seed
            .map_or(String::new(), |seed| format!(" of seed {seed}"));
        console.print(format_args!(
            "{:>13} {share:>8.4}%  {name:<24} {:<28} one at ({}, {}){soup}",
            format_count(entry.count),
            entry.apgcode,
            at.x,
            at.y
        ))
    })
}
