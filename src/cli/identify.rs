//! `lifeboard identify`: what a pattern is, or what becomes of it or of many soups.

use super::console::Console;
use super::machine_options::{MachineOptions, MemoryOptions};
use super::open::{ReadingOptions, open_pattern};
use super::seeds::Seeds;
use crate::analysis::{Identity, Kind, USUAL_MAX_GENERATIONS, identify};
use crate::engine::Setup;
use crate::formats::ReadOptions;
use crate::life::{Density, Pattern, Progress, Result, Rule, Size, Topology, parse_count};
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// The size that Catagolue's census and most hunts for methuselahs use.
const USUAL_SOUP_SIDE: u32 = 16;
/// Each thread takes about so many cells of soup between two bursts of lines.
const CELLS_IN_BATCH: u64 = 256 * 16 * 16;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard identify acorn
  lifeboard identify xq4_153 --json
  lifeboard identify --seeds 1..10000 --json")]
pub struct Options {
    /// A file, - for standard input, a built-in pattern or an apgcode
    #[arg(required_unless_present = "seeds")]
    pattern: Option<PathBuf>,
    /// Give a line for the soup of each seed from A to B, both included
    #[arg(long, value_name = "A..B", conflicts_with = "pattern")]
    seeds: Option<Seeds>,
    /// The soups' size, as 16 or 20x10 [default: 16]
    #[arg(long, conflicts_with = "pattern", allow_hyphen_values = true)]
    size: Option<Size>,
    /// The soups' density, as 0.35 or 35% [default: 50%]
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    #[arg(conflicts_with = "pattern")]
    soup: Option<Density>,
    /// It is always the plane. This lets the flags of `run` and `census` be used as they are.
    #[arg(long, value_parser = ["none"], hide = true)]
    edges: Option<String>,
    /// Replaces the file's rule
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    read_as: ReadingOptions,
    /// How far to look before answering "unknown"
    #[arg(long, value_parser = parse_count, value_name = "N")]
    #[arg(default_value_t = USUAL_MAX_GENERATIONS)]
    max_gens: u64,
    #[command(flatten)]
    memory: MemoryOptions,
    /// Print one JSON object, or one a line for the soups
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    let machine = MachineOptions {
        memory: options.memory.clone(),
        ..MachineOptions::default()
    };
    let setup = machine.setup()?;
    if let Some(name) = &options.pattern {
        identify_pattern(name, options, &setup, console)?;
    }
    if let Some(seeds) = options.seeds {
        identify_soups(seeds, options, &setup, console)?;
    }
    Ok(())
}

fn identify_pattern(
    name: &Path,
    options: &Options,
    setup: &Setup,
    console: &Console,
) -> Result<()> {
    let mut read_options = ReadOptions::within(&setup.budget);
    read_options.rule = options.rule;
    read_options.readings = options.read_as.readings.clone();
    let pattern = open_pattern(name, &read_options, console)?;
    let topology = pattern.topology;
    if topology != Topology::Plane {
        console.notice(format_args!(
            "the file names a {topology}; this is what its cells do on the unbounded plane"
        ));
    }

    console.catch_interrupts();
    console.show_progress("running", &console.progress);
    let identity = identify(&pattern, options.max_gens, setup, &console.progress)?;
    if options.json {
        console.print_json(&identity)
    } else {
        console.print(identity.describe_from(pattern.generation))
    }
}

#[derive(Serialize)]
struct SoupLine {
    seed: u64,
    #[serde(flatten)]
    identity: Identity,
}

/// The soups of a batch are run side by side, and printed in the order of their seeds.
fn identify_soups(seeds: Seeds, options: &Options, setup: &Setup, console: &Console) -> Result<()> {
    let size = options.size.unwrap_or(Size::square(USUAL_SOUP_SIDE));
    let soups_for_thread = (CELLS_IN_BATCH / size.area()).max(1) as usize;
    let batch_length = soups_for_thread * rayon::current_num_threads();

    console.catch_interrupts();
    let bar = console.show_run_progress("running", seeds.first(), seeds.last());
    let mut rest = seeds.all().peekable();
    while rest.peek().is_some() {
        let batch: Vec<u64> = rest.by_ref().take(batch_length).collect();
        let line_of = |seed| soup_line(seed, size, options, setup, &console.progress);
        let lines: Vec<_> = batch.into_par_iter().with_max_len(1).map(line_of).collect();
        for line in lines {
            let line = line?;
            bar.report(line.seed);
            if options.json {
                console.print_json(&line)?;
            } else {
                console.print(format_args!("seed {}: {}", line.seed, line.identity))?;
            }
        }
    }
    Ok(())
}

fn soup_line(
    seed: u64,
    size: Size,
    options: &Options,
    setup: &Setup,
    progress: &Progress,
) -> Result<SoupLine> {
    let soup = Pattern::soup(size, options.soup.unwrap_or(Density::HALF), seed)
        .with_rule(options.rule.unwrap_or(Rule::LIFE))
        .with_topology(Topology::Plane)?;
    let mut identity = identify(&soup, options.max_gens, setup, progress)?;
    if matches!(
        identity.kind,
        Kind::StillLife | Kind::Oscillator | Kind::Spaceship
    ) {
        identity.lifespan = Some(0);
    }
    Ok(SoupLine { seed, identity })
}
