//! The command line: a module for each subcommand, and the options that they share.
//! docs/command-line.md is its manual.

mod adapters;
mod advice;
mod arguments;
mod bench;
mod board_options;
mod census;
mod choices;
mod compare;
mod console;
mod distance;
mod exit_status;
mod identify;
mod machine_options;
mod open;
mod output_options;
mod patterns;
mod progress_bar;
mod rule_list;
mod run;
mod search;
mod seeds;
mod signals;
#[cfg(feature = "window")]
mod window;
#[cfg(not(feature = "window"))]
#[path = "no_window.rs"]
mod window;

#[cfg(windows)]
mod windows_console;

use crate::engine::gpu::log_panics_of_lost_devices;
use crate::life::{ErrorKind, Result};
use arguments::{Arguments, Subcommand};
use clap::Parser;
use console::Console;
use exit_status::ExitStatus;
use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the `lifeboard` program on this process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run_program(std::env::args_os().collect()))
}

/// Returns the exit status. The command line starts with the program's name. Call it only once, and
/// before any thread is started.
pub fn run_program(command_line: Vec<OsString>) -> u8 {
    silence_wayland();
    // The log is silent unless `RUST_LOG` asks for it.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();

    log_panics_of_lost_devices();

    let console = Console::new();
    let outcome = parse_and_run(command_line, &console);
    console.hide_progress();
    let status = match outcome {
        Ok(status) => status,
        // A reader such as `head` has had all that it wants.
        Err(error) if error.kind() == ErrorKind::ClosedPipe => ExitStatus::Success,
        Err(error) => {
            console.print_error(&error);
            ExitStatus::after(&error)
        }
    };
    status.code()
}

fn parse_and_run(command_line: Vec<OsString>, console: &Console) -> Result<ExitStatus> {
    open::add_rule_folders(&command_line)?;
    match Arguments::try_parse_from(command_line) {
        Ok(arguments) => run_command(arguments, console),
        Err(mistake) if mistake.use_stderr() => Err(arguments::one_line_error(&mistake)),
        Err(help_or_version) => {
            help_or_version.print()?;
            Ok(ExitStatus::Success)
        }
    }
}

fn run_command(arguments: Arguments, console: &Console) -> Result<ExitStatus> {
    match arguments.command {
        None | Some(Subcommand::Learn) => {
            let shows_lessons = matches!(arguments.command, Some(Subcommand::Learn));
            window::run(&arguments.board, shows_lessons, console)?;
        }
        Some(Subcommand::Run(options)) => run::run(&options, console)?,
        Some(Subcommand::Compare(options)) => return compare::run(&options, console),
        Some(Subcommand::Identify(options)) => identify::run(&options, console)?,
        Some(Subcommand::Census(options)) => census::run(&options, console)?,
        Some(Subcommand::Search(options)) => search::run(&options, console)?,
        Some(Subcommand::Bench(options)) => bench::run(&options, console)?,
        Some(Subcommand::Patterns(options)) => patterns::run(&options, console)?,
        Some(Subcommand::Adapters(options)) => adapters::run(&options, console)?,
        Some(Subcommand::Completions { shell }) => {
            console.print(arguments::completion_script(shell))?;
        }
    }
    Ok(ExitStatus::Success)
}

/// Mesa looks for a Wayland display as it loads, and libwayland prints an error if it is not told
/// where to look. Given an empty socket, it gives up in silence, and winit takes that for none.
fn silence_wayland() {
    let is_unset = |name| std::env::var_os(name).is_none();
    let ways_to_look = ["XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"];
    if cfg!(target_os = "linux") && ways_to_look.into_iter().all(is_unset) {
        #[expect(unsafe_code, reason = "a C library reads the variable")]
        // SAFETY: `run_program` calls this before any other thread is started.
        unsafe {
            std::env::set_var("WAYLAND_SOCKET", "");
        }
    }
}
