//! `lifeboard` with no subcommand, and `lifeboard learn`: the window.

use super::board_options::BoardOptions;
use super::console::Console;
use super::run;
use crate::app::{self, Ending, Launch};
use crate::document::{Provenance, Recipe, Start, Store, data_folder};
use crate::engine::{Pace, Setup};
use crate::life::{Error, Result};
use std::path::Path;

const GENERATIONS_WITHOUT_WINDOW: u64 = 1000;

pub fn run(board: &BoardOptions, shows_lessons: bool, console: &Console) -> Result<()> {
    let setup = Setup {
        pace: Pace::INTERACTIVE,
        ..board.machine.setup()?
    };
    let store = Store::new(data_folder());
    let launch = Launch {
        setup: setup.clone(),
        store: store.clone(),
        shows_lessons,
        start: Box::new(|failures| first_board(board, &setup, &store, console, failures)),
    };
    match app::open(launch)? {
        Ending::Closed => Ok(()),
        Ending::NoWindow(why) if shows_lessons => Err(Error::invalid(format!(
            "the lessons need a window, but {why}"
        ))),
        Ending::NoWindow(why) => {
            console.notice(format_args!(
                "{why}; running 1,000 generations here instead"
            ));
            let options = run::Options::for_generations(board.clone(), GENERATIONS_WITHOUT_WINDOW);
            run::run(&options, console)
        }
    }
}

/// The board that was named; or else the last one; or else a soup.
fn first_board(
    board: &BoardOptions,
    setup: &Setup,
    store: &Store,
    console: &Console,
    failures: &mut Vec<Error>,
) -> Result<Start> {
    let is_named = board.names_a_board();
    if !is_named && let Some(start) = Start::latest(store, &setup.budget, failures) {
        return Ok(start);
    }
    let pattern = board.pattern(setup, console)?;
    console.hide_progress();
    let is_piped = board.pattern.as_deref() == Some(Path::new("-"));
    let provenance = if is_piped {
        Provenance::OnlyCopy
    } else {
        Provenance::Reproducible
    };
    Ok(Start::Fresh {
        recipe: Recipe::with_provenance(pattern, provenance),
        plays: true,
        // A soup that stands in for a board that did not open must not become the last board.
        is_kept: !is_named && failures.is_empty(),
    })
}
