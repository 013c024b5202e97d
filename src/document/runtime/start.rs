//! The board that a window begins with.

use crate::document::storage::{Save, Store};
use crate::formats::ReadOptions;
use crate::life::{Budget, Error, ErrorKind};
use crate::timeline::Recipe;
use std::path::PathBuf;

pub enum Start {
    /// `is_kept` is false for a board named on the command line, which is saved only once it has
    /// been worked on.
    Fresh {
        recipe: Recipe,
        plays: bool,
        is_kept: bool,
    },
    Resumed {
        save: Box<Save>,
        path: PathBuf,
        plays: bool,
    },
}

impl Start {
    /// The newest autosave that can be opened. `failures` gets why newer ones could not be.
    pub fn latest(store: &Store, budget: &Budget, failures: &mut Vec<Error>) -> Option<Self> {
        for path in store.recent_paths() {
            match store.load(&path, &ReadOptions::within(budget)) {
                Ok(save) => {
                    // The view is the window's own, but for this one field.
                    let plays = save.label.view["playing"] == true;
                    return Some(Self::Resumed {
                        save: Box::new(save),
                        path,
                        plays,
                    });
                }
                Err(error) => {
                    // A budget that is too small for one is too small for most, and is said once.
                    let is_too_large = |error: &Error| error.kind() == ErrorKind::TooLarge;
                    if !is_too_large(&error) || !failures.iter().any(is_too_large) {
                        failures.push(error);
                    }
                }
            }
        }
        None
    }
}
