//! The flags of `lifeboard compare`, and the two engines that they select.

use crate::analysis::ComparedRun;
use crate::cli::board_options::BoardOptions;
use crate::cli::distance::{Distance, parse_positive};
use crate::engine::{EngineKind, Setup};
use crate::life::{Error, Pattern, Result};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard compare --size 1000x777 --gens 100
  lifeboard compare acorn --gens 2000 --engines hashlife,sparse
  lifeboard compare --size 32768 --gens 128 --sample 32")]
pub struct CompareOptions {
    #[command(flatten)]
    pub(super) board: BoardOptions,
    #[command(flatten)]
    pub(super) distance: Distance,
    /// The generations between checks [default: from 1 to 32, in turn]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    pub(super) every: Option<u64>,
    /// The two engines [default: gpu and sparse; gpu and tiles on a big board; on the plane,
    /// hashlife in place of gpu]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    engines: Vec<EngineKind>,
    /// Check the first engine against sparse in N windows, cut afresh every 32 generations
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub(super) sample: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl CompareOptions {
    /// The engine that a default board should be sized for. That is the sparse engine if it must
    /// step the whole board, since it is by far the slowest.
    pub(super) fn engine_for_sizing(&self) -> EngineKind {
        let has_no_third_engine =
            |edges| !EngineKind::Gpu.runs(edges) && !EngineKind::Hashlife.runs(edges);
        let uses_sparse = self.engines.contains(&EngineKind::Sparse)
            || self.board.named_edges().is_some_and(has_no_third_engine);
        if uses_sparse && self.sample.is_none() {
            return EngineKind::Sparse;
        }
        let first = self.engines.first().copied();
        first.unwrap_or(self.board.machine.engine)
    }

    /// The engine to check, and the one to check it against.
    pub(super) fn choose_engines(
        &self,
        pattern: &Pattern,
        setup: &Setup,
        generations: u64,
    ) -> Result<[EngineKind; 2]> {
        let is_sampled = self.sample.is_some();
        match self.engines[..] {
            [] => {
                let first = default_first(pattern, setup);
                if is_sampled {
                    return Ok([first, EngineKind::Sparse]);
                }
                let workload = ComparedRun::Batch {
                    pattern,
                    generations,
                };
                Ok([first, workload.partner_for(first)])
            }
            [_, second] if is_sampled && second != EngineKind::Sparse => Err(Error::invalid(
                "--sample checks against the sparse engine, so the second of --engines must be sparse",
            )),
            [first, second] => Ok([first, second]),
            _ => Err(Error::invalid(
                "--engines takes two names, as in --engines gpu,sparse",
            )),
        }
    }
}

fn default_first(&Pattern { rule, topology, .. }: &Pattern, setup: &Setup) -> EngineKind {
    if setup.engine != EngineKind::Auto {
        return setup.engine;
    }
    if EngineKind::Hashlife.supports(rule, topology) {
        EngineKind::Hashlife
    } else if EngineKind::Gpu.supports(rule, topology) && setup.devices.gpu().is_ok() {
        EngineKind::Gpu
    } else {
        EngineKind::Tiles
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Density, Size};
    use EngineKind::{Gpu, Hashlife, Sparse, Tiles};
    use clap::Parser;

    #[derive(Parser)]
    #[command(no_binary_name = true)]
    struct Flags {
        #[command(flatten)]
        compare: CompareOptions,
    }

    /// The engines for 100 generations of a soup on the plane.
    fn engines(flags: &str, side: u32) -> Result<[EngineKind; 2]> {
        let options = Flags::try_parse_from(flags.split_whitespace())
            .unwrap()
            .compare;
        let soup = Pattern::soup(Size::square(side), Density::HALF, 1);
        let pattern = soup.with_topology(crate::life::Topology::Plane)?;
        options.choose_engines(&pattern, &options.board.machine.setup()?, 100)
    }

    #[test]
    fn the_reference_gives_way_to_tiles_on_a_big_board_unless_it_only_samples() {
        assert_eq!(engines("", 64), Ok([Hashlife, Sparse]));
        assert_eq!(engines("", 8192), Ok([Hashlife, Tiles]));
        assert_eq!(engines("--sample 4", 8192), Ok([Hashlife, Sparse]));
    }

    #[test]
    fn by_default_no_engine_is_compared_with_itself() {
        assert_eq!(engines("--engine sparse", 64), Ok([Sparse, Tiles]));
        assert_eq!(engines("--engine tiles", 8192), Ok([Tiles, Sparse]));
    }

    #[test]
    fn two_named_engines_are_taken_in_order() {
        assert_eq!(engines("--engines sparse,gpu", 64), Ok([Sparse, Gpu]));
        assert!(engines("--engines gpu,sparse,tiles", 64).is_err());
    }

    #[test]
    fn samples_are_checked_only_against_the_reference() {
        assert!(engines("--sample 4 --engines gpu,sparse", 64).is_ok());
        assert!(engines("--sample 4 --engines gpu,tiles", 64).is_err());
    }
}
