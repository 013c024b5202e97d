//! `lifeboard identify`: what a pattern is, or what becomes of it.

use super::console::Console;
use super::machine_options::{MachineOptions, MemoryOptions};
use super::open::open_pattern;
use crate::analysis::{USUAL_MAX_GENERATIONS, identify};
use crate::formats::ReadOptions;
use crate::life::{Result, Rule, parse_count};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// A file, - for standard input, or a built-in pattern
    pattern: PathBuf,
    /// Replaces the file's rule
    #[arg(long)]
    rule: Option<Rule>,
    /// How far to look before answering "unknown"
    #[arg(long, value_parser = parse_count, value_name = "N")]
    #[arg(default_value_t = USUAL_MAX_GENERATIONS)]
    max_gens: u64,
    #[command(flatten)]
    memory: MemoryOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    let machine = MachineOptions {
        memory: options.memory.clone(),
        ..MachineOptions::default()
    };
    let setup = machine.setup()?;

    let mut read_options = ReadOptions::within(&setup.budget);
    read_options.rule = options.rule;
    let pattern = open_pattern(&options.pattern, &read_options)?;
    let topology = pattern.topology;
    if topology.size().is_some() {
        console.notice(format_args!(
            "the file names a {topology}; this is what its cells do on the unbounded plane"
        ));
    }

    console.catch_interrupts();
    console.show_progress("running", &console.progress);
    let identity = identify(&pattern, options.max_gens, &setup, &console.progress)?;
    if options.json {
        console.print_json(&identity)
    } else {
        console.print(identity.describe_from(pattern.generation))
    }
}
