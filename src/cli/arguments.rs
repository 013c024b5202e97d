//! The program's subcommands, as clap parses them.

use super::board_options::BoardOptions;
use super::{adapters, bench, census, compare, identify, patterns, run, search};
use crate::life::Error;
use clap::error::ContextKind;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  lifeboard                                          open the window on a soup
  lifeboard --size 32768 --soup 35%                  a billion cells
  lifeboard gosper-glider-gun                        a built-in pattern, unbounded
  lifeboard run acorn --gens 5206 -o ash.rle         run, and write the result
  lifeboard run gosper-glider-gun --gens 1e18        as far as you like
  lifeboard compare --size 512 --gens 200            check the GPU against the CPU
  lifeboard census --size 2048 --gens 20000          what a soup leaves behind
  lifeboard search --soups 1e6 -o finds.html         look for rare objects";

/// Conway's Game of Life on very large boards. With no subcommand, opens the window.
#[derive(Parser)]
#[command(name = "lifeboard", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Subcommand>,
    #[command(flatten)]
    pub board: BoardOptions,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Advance a pattern or a soup, report on it and write it out
    Run(run::RunOptions),
    /// Run two engines side by side and compare every cell
    Compare(compare::CompareOptions),
    /// Tell what a pattern is, or what becomes of it
    Identify(identify::IdentifyOptions),
    /// Run a board, then count its objects by kind
    Census(census::CensusOptions),
    /// Run millions of small soups to their ends, and count every object
    Search(search::SearchOptions),
    /// Measure cell updates a second, beside the adapter's own limits
    Bench(bench::BenchOptions),
    /// List the built-in patterns
    Patterns(patterns::PatternsOptions),
    /// Open the window on the lessons
    Learn,
    /// List the GPUs, and the largest board of each
    Adapters(adapters::AdaptersOptions),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
}

pub fn completion_script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "lifeboard", &mut script);
    String::from_utf8_lossy(&script).trim_end().to_owned()
}

/// A mistake in the arguments as one line without the usage, like every other error.
pub fn one_line_error(mistake: &clap::Error) -> Error {
    // clap would suggest `gpu`.
    let said = |kind| {
        mistake
            .get(kind)
            .map_or_else(String::new, ToString::to_string)
    };
    if said(ContextKind::InvalidArg).starts_with("--engine")
        && said(ContextKind::InvalidValue).eq_ignore_ascii_case("cpu")
    {
        return Error::invalid("'cpu' is not an engine; --engine tiles runs on the CPU's cores");
    }
    let text = mistake.render().to_string();
    let is_footer = |line: &str| line.starts_with("Usage:") || line.starts_with("For more");
    let lines: Vec<&str> = text
        .lines()
        .take_while(|line| !is_footer(line))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    Error::invalid(lines.join(" ").trim_start_matches("error: "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_that_another_refers_to_exists() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn whoever_asks_for_the_cpu_is_not_sent_to_the_gpu() {
        let mistake = Arguments::try_parse_from(["lifeboard", "search", "--engine", "CPU"]).err();
        let message = one_line_error(&mistake.unwrap()).to_string();
        assert!(
            message.contains("--engine tiles") && !message.contains("gpu"),
            "{message}"
        );
    }

    #[test]
    fn a_mistake_is_one_line_with_its_tip_and_without_the_usage() {
        let mistake = Arguments::try_parse_from(["lifeboard", "patterns", "--jso"]).err();
        assert_eq!(
            one_line_error(&mistake.unwrap()).to_string(),
            "unexpected argument '--jso' found tip: a similar argument exists: '--json'"
        );
    }
}
