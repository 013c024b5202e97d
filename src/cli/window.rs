//! `lifeboard` with no subcommand, and `lifeboard learn`: the window.

use super::board_options::BoardOptions;
use super::console::Console;
use super::run;
use crate::app::settings::KeptView;
use crate::app::{self, Launch};
use crate::document::{Start, Store, data_folder};
use crate::engine::{Pace, Setup};
use crate::formats::ReadOptions;
use crate::life::{Error, Result};

const GENERATIONS_WITHOUT_WINDOW: u64 = 1000;

pub fn run(board: &BoardOptions, shows_lessons: bool, console: &Console) -> Result<()> {
    let (setup, store) = (
        Setup {
            pace: Pace::INTERACTIVE,
            ..board.machine.setup()?
        },
        Store::new(data_folder()),
    );
    let start = Box::new(|notices: &mut Vec<String>| {
        for (path, slot) in store.autosaves().filter(|_| !board.names_a_board()) {
            match store.load(&path, &ReadOptions::within(&setup.budget)) {
                Ok(save) => {
                    return Ok(Start::Resumed {
                        plays: KeptView::from_json(&save.label.view).playing,
                        save: Box::new(save),
                        slot,
                    });
                }
                Err(error) => notices.push(format!("A recent board could not be opened: {error}.")),
            }
        }
        let pattern = board.pattern(&setup, console)?;
        console.hide_progress();
        Ok(Start::Fresh {
            pattern,
            plays: true,
            is_kept: !board.names_a_board(),
        })
    });
    match app::open(Launch {
        setup: setup.clone(),
        store: store.clone(),
        shows_lessons,
        start,
    })? {
        None => Ok(()),
        Some(why) if shows_lessons => Err(Error::invalid(format!(
            "the lessons need a window, but {why}"
        ))),
        Some(why) => {
            console.notice(format_args!(
                "{why}; running 1,000 generations here instead"
            ));
            run::run(
                &run::Options::for_generations(board.clone(), GENERATIONS_WITHOUT_WINDOW),
                console,
            )
        }
    }
}
