//! The flags of `lifeboard run`.

use super::checkpoint::CheckpointOptions;
use super::report::ReportStyle;
use crate::cli::board_options::BoardOptions;
use crate::cli::distance::{Distance, parse_positive};
use crate::cli::output_options::{Destination, OutputOptions};
use crate::cli::seeds::Seeds;
use crate::formats::is_same_file;
use crate::life::{Error, Result};
use std::path::Path;

#[derive(Clone, Default, clap::Args)]
#[command(after_help = "\
Examples:
  lifeboard run acorn --gens 5206
  lifeboard run --size 4096 --soup 35% --seed 1 --gens 1e4 --every 1000 --csv
  lifeboard run --size 256 --seeds 1..100 --until-stable --json
  lifeboard run old.lif --gens 0 -o new.rle
  lifeboard run gosper-glider-gun --gens 120 -o gun.gif")]
pub struct RunOptions {
    #[command(flatten)]
    pub(super) board: BoardOptions,
    #[command(flatten)]
    pub(super) distance: Distance,
    /// Report every N generations; for a .gif, the generations between frames
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    pub(super) every: Option<u64>,
    /// Stop when the board repeats, and report since when and with what period
    #[arg(long)]
    pub(super) until_stable: bool,
    /// Run one soup for each seed from A to B, both included
    #[arg(long, value_name = "A..B")]
    #[arg(conflicts_with_all = ["seed", "pattern", "output", "checkpoint"])]
    pub(super) seeds: Option<Seeds>,
    #[command(flatten)]
    pub(super) output: OutputOptions,
    #[command(flatten)]
    pub(super) checkpoint: CheckpointOptions,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print comma-separated values, after a line of headings
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl RunOptions {
    /// A run with no flags but the board's and `--gens`.
    pub fn for_generations(board: BoardOptions, generations: u64) -> Self {
        Self {
            board,
            distance: Distance::generations(generations),
            ..Self::default()
        }
    }

    /// Refuses what can be seen to be wrong before any pattern is read.
    pub(super) fn check(&self) -> Result<()> {
        if !self.until_stable {
            self.distance.require()?;
        }
        self.output.check()?;
        if are_one_file(self.checkpoint.path(), self.output.path()) {
            return Err(Error::invalid(
                "--output and --checkpoint name the same file, so one would replace the other",
            ));
        }
        self.checkpoint.check()
    }

    pub(super) fn writes_over_input(&self) -> bool {
        are_one_file(self.board.pattern.as_deref(), self.output.path())
    }

    pub(super) fn checkpoints_over_input(&self) -> bool {
        are_one_file(self.board.pattern.as_deref(), self.checkpoint.path())
    }

    /// Whether the run is worth finishing even if nobody reads its reports.
    pub(super) fn keeps_board(&self) -> bool {
        self.output.destination() != Destination::Nowhere || self.checkpoint.path().is_some()
    }

    pub(super) fn style(&self) -> ReportStyle {
        if self.json {
            ReportStyle::Json
        } else if self.csv {
            ReportStyle::Csv
        } else {
            ReportStyle::Plain
        }
    }
}

fn are_one_file(first: Option<&Path>, second: Option<&Path>) -> bool {
    let both = first.zip(second);
    both.is_some_and(|(first, second)| is_same_file(first, second))
}
