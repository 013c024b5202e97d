//! The command line: a file for each subcommand. docs/command-line.md is its manual.

mod adapters;
mod advice;
mod bench;
mod board_options;
mod census;
mod compare;
mod console;
mod identify;
mod patterns;
mod products;
mod report;
mod run;
#[cfg(feature = "window")]
mod window;
#[cfg(not(feature = "window"))]
#[path = "no_window.rs"]
mod window;

use crate::life::{Error, ErrorKind, Result};
use board_options::BoardOptions;
use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  lifeboard                                          open the window on a soup
  lifeboard --size 32768 --soup 35%                  a billion cells
  lifeboard gosper-glider-gun                        a built-in pattern, unbounded
  lifeboard run acorn --gens 5206 -o ash.rle         run, and write the result
  lifeboard run gosper-glider-gun --gens 1e18        as far as you like
  lifeboard compare --size 512 --gens 200            check the GPU against the CPU
  lifeboard census --size 2048 --gens 20000          what a soup leaves behind";

/// Conway's Game of Life on very large boards. With no subcommand, opens the window.
#[derive(Parser)]
#[command(name = "lifeboard", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a pattern or a soup, report on it and write it out
    Run(run::Options),
    /// Run two engines side by side and compare every cell
    Compare(compare::Options),
    /// Tell what a pattern is, or what becomes of it
    Identify(identify::Options),
    /// Run a board, then count its objects by kind
    Census(census::Options),
    /// Measure cell updates a second, beside the adapter's own limits
    Bench(bench::Options),
    /// List the built-in patterns
    Patterns(Listing),
    /// Open the window on the lessons
    Learn,
    /// List the GPUs, and the largest board of each
    Adapters(Listing),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
struct Listing {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// How a command that met no error ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Done,
    Differs,
}

fn dispatch(arguments: Arguments, console: &Console) -> Result<Ending> {
    match arguments.command {
        None => window::run(&arguments.board, false, console),
        Some(Command::Learn) => window::run(&arguments.board, true, console),
        Some(Command::Run(options)) => run::run(&options, console),
        Some(Command::Compare(options)) => return compare::run(&options, console),
        Some(Command::Identify(options)) => identify::run(&options, console),
        Some(Command::Census(options)) => census::run(&options, console),
        Some(Command::Bench(options)) => bench::run(&options, console),
        Some(Command::Patterns(listing)) => patterns::run(listing.json, console),
        Some(Command::Adapters(listing)) => adapters::run(listing.json, console),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lifeboard", &mut script);
            console.print(String::from_utf8_lossy(&script).trim_end())
        }
    }?;
    Ok(Ending::Done)
}

/// A mistake in the arguments as one line, as every other error is.
fn argument_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let lines = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    Error::invalid(
        lines
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
            .trim_start_matches("error: "),
    )
}

/// Runs the `lifeboard` program on this process's arguments.
pub fn main() -> ExitCode {
    hush_wayland();
    // Silent unless `RUST_LOG` asks.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let console = Console::new();
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => dispatch(arguments, &console),
        Err(error) if error.use_stderr() => Err(argument_error(&error)),
        Err(help) => help.print().map(|()| Ending::Done).map_err(Error::from),
    };
    console.hide_progress();
    ExitCode::from(match outcome {
        Ok(Ending::Done) => 0,
        Ok(Ending::Differs) => 1,
        Err(error) if error.kind() == ErrorKind::ClosedPipe => 0,
        Err(error) => {
            console.notice(advice::with_advice(&error));
            if error.kind() == ErrorKind::Cancelled {
                console::INTERRUPTED
            } else {
                2
            }
        }
    })
}

/// Mesa looks for a Wayland display as it loads, and libwayland prints an error if it is not told
/// where to look.
fn hush_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "a C library reads the variable")]
        // SAFETY: `main` calls this before any other thread is started.
        unsafe {
            std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent");
        }
    }
}
