//! The options that say what board to start from, and how they combine with what a file says.
//!
//! For the size and for the edges alike, a flag comes first, then the board that `--rule` names,
//! then the file's board, and last a default.

use super::advice::{with_advice, with_remark};
use super::console::Console;
use super::machine_options::MachineOptions;
use super::open::{ReadingOptions, open_pattern};
use super::seeds::Seeds;
use crate::engine::{EngineKind, Setup, starts_by_opening_gpu};
use crate::formats::ReadOptions;
use crate::formats::rule_files::find_spec;
use crate::life::{
    BoardRequest, Density, Edges, Pattern, Result, RuleSpec, Size, Soup, Topology, parse_count,
};
use crate::timeline::run_to_opening;
use std::path::{Path, PathBuf};

// The sides of the default boards, each small enough for its engine to run quickly.
const SPARSE_SIDE: u32 = 256;
const PLANE_SIDE: u32 = 1024;
const CPU_SIDE: u32 = 2048;
const GPU_SIDE: u32 = 16384;

#[derive(Clone, Default, clap::Args)]
pub struct BoardOptions {
    /// A file, - for standard input, a built-in pattern such as gosper-glider-gun, or an apgcode
    /// [default: a soup]
    pub pattern: Option<PathBuf>,
    /// The board's size, as 4096 or 1000x777; with --edges none, the soup's
    #[arg(long, allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// What happens at the board's edges [default: the file's; wrap with --size or a soup; else
    /// none]
    #[arg(long)]
    pub edges: Option<Edges>,
    /// Replaces the file's rule: B36/S23, 345/2/4, highlife, a rule file's name or path, or with a
    /// board, B3/S23:K100*,80
    #[arg(long, value_parser = parse_rule)]
    pub rule: Option<RuleSpec>,
    /// Fill the board at random, as 0.35 or 35% [default: 50%]
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    #[arg(conflicts_with = "pattern")]
    pub soup: Option<Density>,
    /// The soup's seed; without it one is picked and reported
    #[arg(long, value_parser = parse_count, allow_hyphen_values = true)]
    #[arg(conflicts_with = "pattern")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub read_as: ReadingOptions,
    #[command(flatten)]
    pub machine: MachineOptions,
}

fn parse_rule(text: &str) -> Result<RuleSpec, String> {
    find_spec(text).map_err(|error| with_advice(&error))
}

impl BoardOptions {
    /// Whether anything says what the board should be.
    pub fn names_a_board(&self) -> bool {
        self.pattern.is_some()
            || self.size.is_some()
            || self.edges.is_some()
            || self.rule.is_some()
            || self.soup.is_some()
            || self.seed.is_some()
    }

    /// These options, with the first of the seeds as the seed if there are any.
    pub fn with_first_of(&self, seeds: Option<Seeds>) -> Self {
        Self {
            seed: seeds.map(Seeds::first).or(self.seed),
            ..self.clone()
        }
    }

    /// Fills in what a soup's flags leave to chance or to the machine.
    pub fn default_to(&mut self, seed: u64, size: Size) {
        if self.pattern.is_some() {
            return;
        }
        self.seed.get_or_insert(seed);
        if self.topology_in_rule().is_none() {
            self.size.get_or_insert(size);
        }
    }

    /// The pattern to start from, placed on its board. A file is read within the setup's budget.
    pub fn pattern(&self, setup: &Setup, console: &Console) -> Result<Pattern> {
        console.show_progress("reading", &console.progress);
        let pattern = match &self.pattern {
            Some(name) => self.placed_file(name, setup, console)?,
            None => self.placed_soup(setup)?,
        };
        // `default_size` may have looked for a GPU already.
        let has_looked_for_gpu = setup.engine == EngineKind::Auto && setup.devices.has_been_tried();
        if has_looked_for_gpu || starts_by_opening_gpu(&pattern, setup) {
            check_for_gpu(setup, console)?;
        }
        Ok(pattern)
    }

    fn placed_file(&self, name: &Path, setup: &Setup, console: &Console) -> Result<Pattern> {
        let mut options = ReadOptions::within(&setup.budget);
        options.rule = self.rule.map(|spec| spec.rule);
        options.ignores_topology = self.replaces_topology();
        options.readings = self.read_as.readings.clone();
        options.progress = console.progress.clone();
        let pattern = open_pattern(name, &options, console)?;

        let topology = self.topology_for_file(pattern.topology, setup)?;
        let placed = pattern
            .with_topology(topology)
            .map_err(|error| error.in_file(name))?;
        run_to_opening(placed, setup, &console.progress)
    }

    fn placed_soup(&self, setup: &Setup) -> Result<Pattern> {
        let named = self.topology_in_rule().unwrap_or(Topology::Plane);
        let (topology, size) = self
            .request()
            .board_for_soup(named, |edges| Ok(default_size(edges, setup)))?;
        let density = self.soup.unwrap_or(Density::HALF);
        let seed = self.seed.unwrap_or_else(Soup::fresh_seed);

        let mut soup = Pattern::soup(size, density, seed);
        if let Some(spec) = self.rule {
            soup = soup.with_rule(spec.rule);
        }
        soup.with_topology(topology)
    }

    fn topology_for_file(&self, in_file: Topology, setup: &Setup) -> Result<Topology> {
        let named = self.topology_in_rule().unwrap_or(in_file);
        self.request()
            .board_for_pattern(named, |edges| Ok(default_size(edges, setup)))
    }

    fn request(&self) -> BoardRequest {
        BoardRequest {
            edges: self.edges,
            size: self.size,
        }
    }

    /// The edges that the flags ask for, whatever a file says.
    pub fn named_edges(&self) -> Option<Edges> {
        self.edges.or(self.topology_in_rule().map(Edges::of))
    }

    /// The board after the colon in a `--rule` such as `B3/S23:T100,80`.
    fn topology_in_rule(&self) -> Option<Topology> {
        self.rule?.topology
    }

    /// Whether the options leave nothing of a file's own board.
    fn replaces_topology(&self) -> bool {
        let flags_say_all = match self.edges {
            Some(Edges::None) => true,
            Some(Edges::Wrap | Edges::Dead) => self.size.is_some(),
            // The file may say which edges are meant, and give their shift.
            Some(
                Edges::Shifted
                | Edges::Klein
                | Edges::Cross
                | Edges::Sphere
                | Edges::Tube
                | Edges::Strip,
            )
            | None => false,
        };
        flags_say_all || self.topology_in_rule().is_some()
    }
}

fn default_size(edges: Edges, setup: &Setup) -> Size {
    let side = match (setup.engine, edges) {
        (EngineKind::Sparse, _) => SPARSE_SIDE,
        (EngineKind::Hashlife, _) | (_, Edges::None | Edges::Tube | Edges::Strip) => PLANE_SIDE,
        (EngineKind::Tiles, _) | (_, Edges::Cross | Edges::Sphere) => CPU_SIDE,
        (
            EngineKind::Auto | EngineKind::Gpu,
            Edges::Wrap | Edges::Dead | Edges::Shifted | Edges::Klein,
        ) => {
            let has_real_gpu = setup.devices.gpu().is_ok_and(|gpu| !gpu.is_software());
            if has_real_gpu { GPU_SIDE } else { CPU_SIDE }
        }
    };
    Size::square(side)
}

/// Tells the user if `auto` must do without a GPU. That is an error if `--adapter` asked for one.
fn check_for_gpu(setup: &Setup, console: &Console) -> Result<()> {
    let Err(error) = setup.devices.gpu() else {
        return Ok(());
    };
    if setup.devices.wanted().is_some() {
        return Err(error);
    }
    console.notice(with_remark(&error, "using the CPU"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    #[derive(Parser)]
    #[command(no_binary_name = true)]
    struct Flags {
        #[command(flatten)]
        board: BoardOptions,
    }

    fn options(flags: &str) -> BoardOptions {
        Flags::try_parse_from(flags.split_whitespace())
            .unwrap()
            .board
    }

    fn tiles() -> Setup {
        Setup::default().with_engine(EngineKind::Tiles)
    }

    fn wrap(side: u32) -> Topology {
        Topology::Wrap(Size::square(side))
    }

    fn topology(suffix: &str) -> Topology {
        suffix.parse().unwrap()
    }

    fn dead(side: u32) -> Topology {
        Topology::Dead(Size::square(side))
    }

    #[test]
    fn flags_come_before_the_rule_and_the_rule_before_the_file() {
        for (flags, in_file, expected) in [
            ("", Topology::Plane, Topology::Plane),
            ("", dead(10), dead(10)),
            ("--size 20", Topology::Plane, wrap(20)),
            ("--size 20", dead(10), dead(20)),
            ("--edges wrap", dead(10), wrap(10)),
            ("--edges none", dead(10), Topology::Plane),
            ("--edges dead", Topology::Plane, dead(2048)),
            ("--rule B3/S23:T30,30", dead(10), wrap(30)),
            ("--rule B3/S23:T30,30 --size 20", dead(10), wrap(20)),
            ("--size 20", topology("K10*+1,8"), topology("K20*+1,20")),
            ("--edges klein", topology("K10*,8"), topology("K10*,8")),
            ("--edges klein", dead(10), topology("K10,10*")),
            ("", topology("T7,0"), topology("T7,0")),
            ("--edges strip --size 99x7", dead(10), topology("P0,7")),
        ] {
            let found = options(flags).topology_for_file(in_file, &tiles()).unwrap();
            assert_eq!(found, expected, "{flags} on {in_file}");
        }
    }

    #[test]
    fn a_soup_is_on_a_torus_unless_something_says_otherwise() {
        for (flags, expected) in [
            ("", wrap(2048)),
            ("--rule B3/S23:P30,30", dead(30)),
            ("--size 20 --edges none", Topology::Plane),
        ] {
            let soup = options(flags).placed_soup(&tiles()).unwrap();
            assert_eq!(soup.topology, expected, "{flags}");
        }
    }

    #[test]
    fn the_board_of_a_file_is_ignored_only_if_none_of_it_is_needed() {
        for flags in [
            "--edges none",
            "--edges wrap --size 8",
            "--rule B3/S23:T8,8",
        ] {
            assert!(options(flags).replaces_topology(), "{flags}");
        }
        for flags in [
            "",
            "--edges wrap",
            "--edges klein --size 8",
            "--size 8",
            "--rule B3/S23",
        ] {
            assert!(!options(flags).replaces_topology(), "{flags}");
        }
    }

    #[test]
    fn max_memory_is_the_limit_of_the_budget() {
        let setup = options("--max-memory 3M").machine.setup().unwrap();
        assert_eq!(setup.budget.limit(), 3 << 20);
    }
}
