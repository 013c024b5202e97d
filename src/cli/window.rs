//! `lifeboard` with no subcommand, and `lifeboard learn`: the window.

use super::advice::{with_advice, with_remark};
use super::board_options::BoardOptions;
use super::console::Console;
use super::run;
use crate::app::settings::SavedView;
use crate::app::{self, Ending, Launch};
use crate::document::{Start, Store};
use crate::engine::{Pace, Setup};
use crate::formats::library;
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

fn open(board_options: &BoardOptions, shows_lessons: bool, console: &Console) -> Result<Ending> {
    limit_free_heap_ends();
    let setup = Setup {
        pace: Pace::INTERACTIVE,
        ..board_options.machine.setup()?
    };
    let store = Store::new(data_folder());
    let folder = folder_in(board_options);
    let mut board_options = board_options.clone();
    if folder.is_some() {
        board_options.pattern = None;
    }
    let launch = Launch {
        setup: setup.clone(),
        store: store.clone(),
        shows_lessons,
        folder,
        start: Box::new(|shown_tab, failures| {
            let store = shown_tab.map_or_else(|| store.clone(), |tab| store.for_tab(tab));
            first_board(&board_options, &setup, &store, console, failures)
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
    if !is_named && let Some((save, path)) = store.load_latest(&setup.budget, failures) {
        return Ok(Start::Resumed {
            plays: SavedView::from_json(&save.label.view).playing,
            save: Box::new(save),
            path,
        });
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
