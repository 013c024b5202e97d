//! `lifeboard census`: the objects on a board, by kind.

use super::board_options::BoardOptions;
use super::console::Console;
use super::distance::Distance;
use super::seeds::{Seeds, at_seed, restart_with_seed};
use crate::analysis::{Census, census};
use crate::engine::Setup;
use crate::host::Instant;
use crate::life::{Pattern, Result, format_count};
use crate::timeline::{SnapshotPolicy, Timeline};
use serde::Serialize;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard census r-pentomino --gens 1103
  lifeboard census --size 2048 --seed 1 --gens 20000
  lifeboard census --size 16 --edges none --seeds 1..1000 --gens 20000")]
pub struct CensusOptions {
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

pub fn run(options: &CensusOptions, console: &Console) -> Result<()> {
    options.distance.require()?;
    let setup = options.board.machine.setup()?;
    let board_options = options.board.with_first_of(options.seeds);
    let origin = board_options.pattern(&setup, console)?;
    let target = options.distance.target(origin.generation)?;

    console.catch_interrupts();
    let mut report = CensusReport::empty(target, origin.seed());
    let counted = report.count_all(origin, &setup, options.seeds, console);
    let has_total = counted.is_ok() || report.last_seed.is_some();
    if !has_total {
        return counted;
    }
    let printed = if options.json {
        console.print_json(&report)
    } else {
        console.print_lines(&report.lines())
    };
    counted.and(printed)
}

fn advance(timeline: &mut Timeline, target: u64, console: &Console) -> Result<()> {
    let first = timeline.generation();
    let bar = console.show_run_progress("running", first, target);
    let progress = &console.progress;
    timeline.with_board(progress, |board| board.prepare(target - first))?;
    timeline.seek_with(target, progress, &mut |timeline| {
        console.print_device_faults(timeline);
        bar.report(timeline.generation());
        Ok(())
    })
}

/// The sum over all boards. The fields' names are those of the JSON, which programs depend on.
#[derive(Serialize)]
struct CensusReport {
    #[serde(flatten)]
    census: Census,
    /// The seed of the only soup, or of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    /// Given only with `--seeds`: the last soup that is in the total.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_seed: Option<u64>,
    /// The time of the counting, without the stepping.
    seconds: f64,
}

impl CensusReport {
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

    /// After an error, the report has the total of the soups before the one that the error names.
    fn count_all(
        &mut self,
        origin: Pattern,
        setup: &Setup,
        seeds: Option<Seeds>,
        console: &Console,
    ) -> Result<()> {
        let timeline = Timeline::new(
            origin,
            setup,
            SnapshotPolicy::ForRecovery,
            &console.progress,
        );
        let Some(seeds) = seeds else {
            return self.count(&mut timeline?, None, console);
        };
        let mut timeline = timeline.map_err(at_seed(seeds.first()))?;
        for seed in seeds.all() {
            if seed != seeds.first() {
                restart_with_seed(&mut timeline, seed, &console.progress)?;
            }
            self.count(&mut timeline, Some(seed), console)
                .map_err(at_seed(seed))?;
            log::debug!("counted the soup of seed {seed}");
        }
        Ok(())
    }

    /// Runs a board, and adds its objects. If it is one soup of many, `seed` says which.
    fn count(
        &mut self,
        timeline: &mut Timeline,
        seed: Option<u64>,
        console: &Console,
    ) -> Result<()> {
        advance(timeline, self.census.generation, console)?;
        console.show_progress("counting", &console.progress);
        let began = Instant::now();
        let progress = &console.progress;
        let mut found = timeline.with_board(progress, |board| census(board, progress))?;
        console.print_device_faults(timeline);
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

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.heading()];
        lines.extend(self.rows());
        if self.census.unsettled_cells > 0 {
            lines.push(self.census.unsettled.to_string());
        }
        lines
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
        const NARROWEST_NAME_COLUMN: usize = 24;
        let total = self.object_count();
        let names = self.census.objects.iter().filter_map(|entry| entry.name);
        let name_width = names.map(str::len).fold(NARROWEST_NAME_COLUMN, usize::max);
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
