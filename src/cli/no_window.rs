//! Stands in for `window.rs` in a build without the `window` feature.

use super::board_options::BoardOptions;
use super::console::Console;
use crate::life::{Error, Result};

pub fn run(_board_options: &BoardOptions, _shows_lessons: bool, _console: &Console) -> Result<()> {
    Err(Error::unsupported(
        "this build has no window; use a subcommand such as `run`, or build with the `window` feature",
    ))
}
