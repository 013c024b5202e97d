//! The workspace's saved boards: the one that comes back at the start, and the Saves commands.

use super::Workspace;
use crate::document::history::UndoRole;
use crate::document::protocol::{Busy, Event, SavesCommand};
use crate::document::runtime::import_export;
use crate::document::runtime::jump::Jump;
use crate::document::runtime::session::Start;
use crate::document::storage::{Save, Urgency, save_of};
use crate::engine::EngineKind;
use crate::formats::ReadOptions;
use crate::life::Result;
use std::path::Path;

impl Workspace {
    /// Gives the jump to a saved board's generation.
    pub fn open_first_board(&mut self, start: Start, busy: &Busy) -> Option<Jump> {
        match start {
            Start::Fresh {
                recipe,
                plays,
                is_kept,
            } => {
                self.events
                    .extend(import_export::notices_of(&recipe.origin));
                self.set_playing(plays);
                if is_kept {
                    self.autosaver.save_any_board();
                    self.autosaver.note_change(Urgency::WhilePlaying);
                }
                None
            }
            Start::Resumed { save, path, plays } => match self.resume(*save, &path, busy) {
                Ok(jump) => {
                    self.set_playing(plays);
                    Some(jump.without_way_back())
                }
                Err(error) => {
                    self.announce(Event::Notice(format!(
                        "The last board did not come back ({error}). It is still under Saves."
                    )));
                    None
                }
            },
        }
    }

    /// The last board comes back on the engine that it had, unless the command line names one or
    /// that engine can no longer hold it.
    fn resume(&mut self, save: Save, path: &Path, busy: &Busy) -> Result<Jump> {
        let is_engine_named = self.document.setup().engine != EngineKind::Auto;
        if !is_engine_named && save.label.engine != EngineKind::Auto {
            self.document.timeline_mut().prefer(save.label.engine);
            match self.open_save(save.clone(), path, UndoRole::None, busy) {
                Ok(jump) => return Ok(jump),
                Err(error) => log::info!("not resuming on {}: {error}", save.label.engine),
            }
            self.document.timeline_mut().prefer(EngineKind::Auto);
        }
        self.open_save(save, path, UndoRole::None, busy)
    }

    /// Begins the jump to the board of a save that was read from `path`.
    fn open_save(&mut self, save: Save, path: &Path, role: UndoRole, busy: &Busy) -> Result<Jump> {
        let mark = save.mark();
        let timeline = self.document.timeline_mut();
        timeline.remember_curve(&mark.recipe, save.curve);
        if let Some(cells) = save.now {
            timeline.remember(&mark.recipe, cells);
        }
        // This comes first, or the present board could be left behind in the very file being
        // opened.
        self.autosaver.note_opened(path, &mark);
        let jump = self
            .begin_jump(mark, role, busy)
            .inspect_err(|_| self.autosaver.release(path))?;
        self.autosaver.save_any_board();
        self.autosaver.set_view(save.label.view.clone());
        self.announce(Event::Loaded {
            view: save.label.view,
        });
        Ok(jump)
    }

    pub(super) fn use_saves(
        &mut self,
        command: &SavesCommand,
        options: &ReadOptions,
        busy: &Busy,
    ) -> Result<Option<Jump>> {
        if !matches!(command, SavesCommand::List { .. }) {
            // Even a load that fails may have set a damaged file aside.
            self.saves_changed += 1;
        }
        match command {
            SavesCommand::List { with_older } => {
                let mut listing = self.store.list();
                if *with_older {
                    listing.older = self.store.list_older();
                }
                self.announce(Event::SavesListed(listing));
            }
            SavesCommand::Load(path) => {
                let save = self.store.load(path, options)?;
                self.set_playing(false);
                return self
                    .open_save(save, path, UndoRole::Undoable, busy)
                    .map(Some);
            }
            SavesCommand::Name {
                name,
                renamed,
                may_replace,
            } => {
                let path = self.store.path_of(name)?;
                let is_taken = path.exists() && renamed.as_ref() != Some(&path);
                if is_taken && !may_replace {
                    self.announce(Event::NameTaken {
                        name: name.clone(),
                        renamed: renamed.clone(),
                    });
                } else if let Some(renamed) = renamed {
                    self.autosaver.release(renamed);
                    self.store.rename(renamed, name, options)?;
                    // That may have been the autosave which the next start goes on with.
                    self.autosaver.note_change(Urgency::AfterAction);
                } else {
                    let save = save_of(
                        self.document.timeline_mut(),
                        Some(name),
                        self.autosaver.view(),
                    );
                    self.store.save(&save, options)?;
                }
            }
            SavesCommand::Delete(path) => {
                self.autosaver.release(path);
                self.store.delete(path)?;
            }
        }
        Ok(None)
    }
}
