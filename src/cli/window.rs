//! `lifeboard` with no subcommand, and `lifeboard learn`: the window.

use super::advice::{with_advice, with_remark};
use super::board_options::BoardOptions;
use super::console::Console;
use super::run;
use crate::app::action::Action;
use crate::app::{self, Ending, Launch, WindowMode, board_beside_link, last_board};
use crate::document::{Start, Store};
use crate::engine::{Pace, Setup};
use crate::formats::{library, link};
use crate::host::{data_folder, limit_free_heap_ends};
use crate::life::{Error, Result};
use crate::timeline::{Provenance, Recipe};
use std::path::{Path, PathBuf};

const GENERATIONS_WITHOUT_WINDOW: u64 = 1000;

pub fn run(board_options: &BoardOptions, shows_lessons: bool, console: &Console) -> Result<()> {
    let is_double_click = close_own_console();
    let outcome = match open(board_options, shows_lessons, console) {
        Ok(Ending::Closed) => console.progress.check(),
        Ok(Ending::NoWindow(why)) if shows_lessons => Err(Error::invalid(format!(
            "the lessons need a window, but {}",
            with_advice(&why)
        ))),
        Ok(Ending::NoWindow(why)) if folder_in(board_options).is_some() => {
            Err(Error::invalid(format!(
                "a folder is browsed in the window, but {}",
                with_advice(&why)
            )))
        }
        Ok(Ending::NoWindow(why)) if is_double_click => Err(why),
        Ok(Ending::NoWindow(why)) => {
            console.notice(with_remark(&why, "running 1,000 generations here instead"));
            let options =
                run::RunOptions::for_generations(board_options.clone(), GENERATIONS_WITHOUT_WINDOW);
            run::run(&options, console)
        }
        Err(error) => Err(error),
    };
    if is_double_click && let Err(error) = &outcome {
        app::show_failure(&with_advice(error));
    }
    outcome
}

fn close_own_console() -> bool {
    cfg_select! {
        windows => super::windows_console::close_if_own(),
        _ => false,
    }
}

/// A built-in pattern comes before a folder of the same name.
fn folder_in(board_options: &BoardOptions) -> Option<PathBuf> {
    let is_folder =
        |path: &PathBuf| path.is_dir() && library::find(&path.to_string_lossy()).is_none();
    board_options.pattern.clone().filter(is_folder)
}

/// The window runs a link's soup in sight, and takes its view.
fn link_in(board_options: &BoardOptions) -> Option<String> {
    let text = board_options.pattern.as_deref()?.to_str()?;
    link::is_link(text).then(|| text.to_owned())
}

fn open(board_options: &BoardOptions, shows_lessons: bool, console: &Console) -> Result<Ending> {
    limit_free_heap_ends();
    let setup = Setup {
        pace: Pace::INTERACTIVE,
        ..board_options.machine.setup()?
    };
    let folder = folder_in(board_options);
    let link = link_in(board_options);
    let has_link = link.is_some();
    let mut board_options = board_options.clone();
    if folder.is_some() || has_link {
        board_options.pattern = None;
    }
    let launch = Launch {
        setup: setup.clone(),
        store: Store::new(data_folder()),
        mode: if shows_lessons {
            WindowMode::Learn
        } else {
            WindowMode::Board
        },
        action: folder.map(Action::OpenFile).or(link.map(Action::OpenLink)),
        start: Box::new(|store, failures| {
            if has_link {
                return Ok(board_beside_link(store, &setup.budget, failures));
            }
            first_board(&board_options, &setup, store, console, failures)
        }),
        on_open: Box::new(|close| console.catch_interrupts_and(close)),
    };
    app::open(launch)
}

/// The board that was named; or else the last one; or else a soup.
fn first_board(
    board_options: &BoardOptions,
    setup: &Setup,
    store: &Store,
    console: &Console,
    failures: &mut Vec<Error>,
) -> Result<Start> {
    let is_named = board_options.names_a_board();
    if !is_named && let Some(start) = last_board(store, &setup.budget, failures) {
        return Ok(start);
    }
    let pattern = board_options.pattern(setup, console)?;
    console.hide_progress();
    let is_piped = board_options.pattern.as_deref() == Some(Path::new("-"));
    let provenance = if is_piped {
        Provenance::OnlyCopy
    } else {
        Provenance::Reproducible
    };
    let mut recipe = Recipe::with_provenance(pattern, provenance);
    if let Some(path) = board_options
        .pattern
        .as_deref()
        .filter(|path| path.is_file())
    {
        recipe = recipe.opened_from(path);
    }
    Ok(Start::Fresh {
        recipe,
        plays: true,
        // A soup that stands in for a board that did not open must not become the last board.
        is_kept: !is_named && failures.is_empty(),
    })
}
