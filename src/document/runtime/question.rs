//! A question that is answered from a copy of the board, while the board itself plays on.

use super::queries::alone_on_board;
use crate::analysis::{USUAL_MAX_GENERATIONS, identify};
use crate::document::history::Document;
use crate::document::protocol::{Busy, Command, Event, Finding};
use crate::host::{Task, Threading};
use crate::life::{Rect, Result};

pub struct Question {
    pub busy: Busy,
    task: Task<Event>,
}

impl Question {
    /// Asks what the cells of a rectangle, or all of them, are.
    pub fn identify(
        document: &mut Document,
        area: Option<Rect>,
        busy: Busy,
        threading: Threading,
    ) -> Result<Self> {
        let pattern = match area {
            Some(area) => alone_on_board(document.board(), area)?,
            None => document.board().snapshot(&busy.progress)?,
        };
        let version = document.recipe().version();
        let generation = document.generation();
        let setup = document.setup().clone();
        let progress = busy.progress.clone();
        let task = Task::start(threading, move || {
            match identify(&pattern, USUAL_MAX_GENERATIONS, &setup, &progress) {
                Ok(answer) => Event::Identified {
                    area,
                    finding: Finding {
                        version,
                        generation,
                        answer,
                    },
                },
                Err(error) => Event::Failed {
                    command: Box::new(Command::Identify(area)),
                    error,
                },
            }
        });
        Ok(Self { busy, task })
    }

    pub fn is_answered(&self) -> bool {
        self.task.is_done()
    }

    pub fn answer(self) -> Event {
        self.task.join()
    }

    /// Stops the work, and waits until its copy has been given back.
    pub fn withdraw(self) {
        self.busy.progress.cancel();
        self.task.join();
    }
}
