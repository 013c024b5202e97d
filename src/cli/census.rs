//! `lifeboard census`: the objects on a board, by kind.

use super::board_options::BoardOptions;
use super::console::Console;
use super::distance::Distance;
use super::seeds::{Seeds, restart_with_seed};
use crate::analysis::{Census, Run, census, with_recovery};
use crate::document::Timeline;
use crate::life::{Result, format_count};
use serde::Serialize;
use std::time::Instant;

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

pub fn run(options: &Options, console: &Console) -> Result<()> {
    options.distance.require()?;
    let setup = options.board.machine.setup()?;
    let board_options = options.board.with_first_of(options.seeds);
    let origin = board_options.pattern(&setup, console)?;
    let target = options.distance.target(origin.generation)?;

    console.catch_interrupts();
    let mut report = Report::empty(target, origin.seed());
    let snapshot_bytes = 0;
    let mut timeline = Timeline::new(origin, &setup, snapshot_bytes, &console.progress)?;
    advance(&mut timeline, target, console)?;
    report.count(&mut timeline, options.seeds.map(Seeds::first), console)?;
    if let Some(seeds) = options.seeds {
        for seed in seeds.after_first() {
            restart_with_seed(&mut timeline, seed, &console.progress)?;
            advance(&mut timeline, target, console)?;
            report.count(&mut timeline, Some(seed), console)?;
        }
    }

    if options.json {
        console.print_json(&report)
    } else {
        console.print(report.heading())?;
        console.print_lines(&report.rows())
    }
}

fn advance(timeline: &mut Timeline, target: u64, console: &Console) -> Result<()> {
    let first = timeline.generation();
    let bar = console.show_run_progress("running", first, target);
    let progress = &console.progress;
    with_recovery(timeline, progress, |run| {
        run.board().prepare(target - first)
    })?;
    timeline.seek_with(target, progress, &mut |timeline| {
        console.print_setbacks(timeline);
        bar.report(timeline.generation());
        Ok(())
    })
}

/// The sum over all boards. The fields' names are those of the JSON, which programs depend on.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    census: Census,
    /// The seed of the only soup, or of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    /// Given only with `--seeds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_seed: Option<u64>,
    /// The time of the counting, without the stepping.
    seconds: f64,
}

impl Report {
    fn empty(generation: u64, seed: Option<u64>) -> Self {
        Self {
            census: Census {
                generation,
                ..Census::default()
            },
            seed,
            last_seed: None,
            seconds: 0.0,
        }
    }

    /// Adds the objects of a board. If it is one soup of many, `seed` says which.
    fn count(
        &mut self,
        timeline: &mut Timeline,
        seed: Option<u64>,
        console: &Console,
    ) -> Result<()> {
        console.show_progress("counting", &console.progress);
        let began = Instant::now();
        let progress = &console.progress;
        let mut found = with_recovery(timeline, progress, |run| census(run.board(), progress))?;
        console.print_setbacks(timeline);
        for entry in &mut found.objects {
            entry.seed = seed;
        }
        self.census.add(found);
        self.last_seed = seed;
        self.seconds += began.elapsed().as_secs_f64();
        Ok(())
    }

    fn object_count(&self) -> u64 {
        self.census.objects.iter().map(|entry| entry.count).sum()
    }

    fn heading(&self) -> String {
        let seeds = match (self.seed, self.last_seed) {
            (Some(first), Some(last)) => format!(", seeds {first} to {last}"),
            (Some(seed), None) => format!(", seed {seed}"),
            (None, _) => String::new(),
        };
        format!(
            "generation {}{seeds}: population {}, {} objects, {} unsettled cells",
            format_count(self.census.generation),
            format_count(self.census.population),
            format_count(self.object_count()),
            format_count(self.census.unsettled_cells),
        )
    }

    /// A line for each kind of object.
    fn rows(&self) -> Vec<String> {
        let total = self.object_count();
        let names = self.census.objects.iter().filter_map(|entry| entry.name);
        let name_width = names.map(str::len).fold(24, usize::max);
        let mut rows = Vec::new();
        for entry in &self.census.objects {
            let count = format_count(entry.count);
            let percent = 100.0 * entry.count as f64 / total as f64;
            let name = entry.name.unwrap_or("");
            let code = &entry.apgcode;
            let mut example = format!("one at ({}, {})", entry.example.x, entry.example.y);
            if let Some(seed) = entry.seed {
                example += &format!(" of seed {seed}");
            }
            rows.push(format!(
                "{count:>13} {percent:>8.4}%  {name:<name_width$} {code:<28} {example}"
            ));
        }
        rows
    }
}
