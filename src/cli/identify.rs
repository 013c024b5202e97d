//! `lifeboard identify`: what a pattern is, or what becomes of it.

use super::board_options::{MachineOptions, open_pattern};
use super::console::Console;
use crate::analysis::{USUAL_MAX_GENERATIONS, identify};
use crate::formats::ReadOptions;
use crate::life::{Result, Rule, Topology, parse_bytes, parse_count};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// A file, - for standard input, or a built-in pattern
    pattern: PathBuf,
    /// Replaces the file's rule
    #[arg(long)]
    rule: Option<Rule>,
    /// How far to look before answering "unknown"
    #[arg(long, value_parser = parse_count, value_name = "N", default_value_t = USUAL_MAX_GENERATIONS)]
    max_gens: u64,
    /// The memory budget, as 512M or 4G [default: half the machine's memory]
    #[arg(long, value_parser = parse_bytes, value_name = "BYTES")]
    max_memory: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    let setup = MachineOptions {
        max_memory: options.max_memory,
        ..MachineOptions::default()
    }
    .setup()?;
    let pattern = open_pattern(
        &options.pattern,
        &ReadOptions {
            rule: options.rule,
            ..ReadOptions::within(&setup.budget)
        },
    )?;
    if pattern.topology != Topology::Plane {
        console.notice(format_args!(
            "the file names a {}; this is what its cells do on the unbounded plane",
            pattern.topology
        ));
    }
    console.catch_interrupts();
    console.show_progress("running", &console.progress);
    let identity = identify(&pattern, options.max_gens, &setup, &console.progress)?;
    if options.json {
        console.print_json(&identity)
    } else {
        console.print(identity)
    }
}
