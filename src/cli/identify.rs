//! `lifeboard identify`: what a pattern is, or what becomes of it or of many soups.

use super::board_options::BoardOptions;
use super::console::Console;
use super::machine_options::{MachineOptions, MemoryOptions};
use super::open::ReadingOptions;
use super::seeds::{Seeds, at_seed, with_seed};
use crate::analysis::{Identity, IdentityKind, USUAL_MAX_GENERATIONS, identify};
use crate::engine::{EngineKind, Setup};
use crate::formats::rule_files::find_spec;
use crate::host::parallel::{self, *};
use crate::life::{Density, Edges, Pattern, Result, RuleSpec, Size, parse_count};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The size that Catagolue's census and most hunts for methuselahs use.
const USUAL_SOUP_SIDE: u32 = 16;
/// The cells of soup for each thread in one batch: 256 soups of the usual size.
const BATCH_CELLS_PER_THREAD: u64 = 256 * (USUAL_SOUP_SIDE as u64).pow(2);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard identify acorn
  lifeboard identify xq4_153 --json
  lifeboard identify --seeds 1..10000 --json")]
pub struct IdentifyOptions {
    /// A file, - for standard input, a built-in pattern or an apgcode
    #[arg(required_unless_present = "seeds")]
    pattern: Option<PathBuf>,
    /// Give a line for the soup of each seed from A to B, both included
    #[arg(long, value_name = "A..B", conflicts_with = "pattern")]
    seeds: Option<Seeds>,
    /// The board's size, or the soups', as 16 or 20x10 [default for soups: 16]
    #[arg(long, allow_hyphen_values = true)]
    size: Option<Size>,
    /// The soups' density, as 0.35 or 35% [default: 50%]
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    #[arg(conflicts_with = "pattern")]
    soup: Option<Density>,
    /// The board's edges [default: the file's; none for soups]
    #[arg(long)]
    edges: Option<Edges>,
    /// Replaces the file's rule, and with a suffix such as :T100,80 its board
    #[arg(long, value_parser = find_spec)]
    rule: Option<RuleSpec>,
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

impl IdentifyOptions {
    /// A soup is on the plane unless another board is named.
    fn board_options(&self) -> BoardOptions {
        let mut options = BoardOptions {
            pattern: self.pattern.clone(),
            size: self.size,
            edges: self.edges,
            rule: self.rule,
            soup: self.soup,
            seed: self.seeds.map(Seeds::first),
            read_as: self.read_as.clone(),
            machine: MachineOptions {
                // Naming a CPU engine avoids the search for a GPU.
                engine: EngineKind::Tiles,
                memory: self.memory.clone(),
                ..MachineOptions::default()
            },
        };
        let rule_names_board = self.rule.is_some_and(|spec| spec.topology.is_some());
        if self.seeds.is_some() && !rule_names_board {
            options.size.get_or_insert(Size::square(USUAL_SOUP_SIDE));
            options.edges.get_or_insert(Edges::None);
        }
        options
    }
}

pub fn run(options: &IdentifyOptions, console: &Console) -> Result<()> {
    let board_options = options.board_options();
    let setup = board_options.machine.setup()?;
    let pattern = board_options.pattern(&setup, console)?;
    console.catch_interrupts();
    if let Some(seeds) = options.seeds {
        return identify_soups(&pattern, seeds, options, &setup, console);
    }
    console.show_progress("running", &console.progress);
    let identity = identify(&pattern, options.max_gens, &setup, &console.progress)?;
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

impl SoupLine {
    fn new(seed: u64, mut identity: Identity) -> Self {
        if let IdentityKind::StillLife | IdentityKind::Oscillator | IdentityKind::Spaceship =
            identity.kind
        {
            identity.lifespan = Some(0);
        }
        Self { seed, identity }
    }
}

/// The soups of a batch are run side by side, and printed in the order of their seeds.
fn identify_soups(
    soup: &Pattern,
    seeds: Seeds,
    options: &IdentifyOptions,
    setup: &Setup,
    console: &Console,
) -> Result<()> {
    let area = soup.cells.bounds().map_or(1, |bounds| bounds.area());
    let soups_for_thread = (u128::from(BATCH_CELLS_PER_THREAD) / area).max(1) as usize;
    let batch_length = soups_for_thread * parallel::current_num_threads();
    let identify_seed = |seed| {
        let soup = with_seed(soup, seed);
        identify(&soup, options.max_gens, setup, &console.progress)
    };

    let bar = console.show_run_progress("running", seeds.first(), seeds.last());
    let mut rest = seeds.all().peekable();
    while rest.peek().is_some() {
        // The threads take the seeds in order, so that a stopped batch has its first soups done.
        let batch = rest.by_ref().take(batch_length).par_bridge();
        let answers: BTreeMap<u64, _> = batch.map(|seed| (seed, identify_seed(seed))).collect();
        for (seed, answer) in answers {
            let answer = match answer {
                // Try again alone, when this soup has the whole budget.
                Err(error) if error.is_out_of_memory() => identify_seed(seed),
                answer => answer,
            };
            let line = SoupLine::new(seed, answer.map_err(at_seed(seed))?);
            bar.report(seed);
            if options.json {
                console.print_json(&line)?;
            } else {
                console.print(format_args!("seed {seed}: {}", line.identity))?;
            }
        }
    }
    Ok(())
}
