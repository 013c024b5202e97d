//! The workspace's saved boards: the one that comes back at the start, the one that a hidden tab
//! falls back on, and the Saves commands.

use super::Workspace;
use crate::document::history::UndoRole;
use crate::document::protocol::{Busy, Event, SavesCommand};
use crate::document::runtime::import_export;
use crate::document::runtime::jump::Jump;
use crate::document::runtime::session::Start;
use crate::document::storage::{Save, Urgency, save_of};
use crate::engine::EngineKind;
use crate::formats::ReadOptions;
use crate::host::files;
use crate::life::{Error, Pattern, Result};
use crate::timeline::{Mark, Recipe};
use std::path::{Path, PathBuf};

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
            Start::Blank(rule) => {
                let blank = Mark::start_of(Recipe::new(Pattern::default().with_rule(rule)));
                self.autosaver.save_any_board();
                let jump = self.begin_jump(blank, UndoRole::None, busy);
                jump.inspect_err(|error| self.events.push(Event::Stopped(error.clone())))
                    .ok()
            }
            Start::Resumed { save, path, plays } => self.come_back(*save, &path, plays, busy),
            Start::Kept { plays } => match self.read_own_autosave() {
                Ok((save, path)) => self.come_back(save, &path, plays, busy),
                Err(error) => {
                    self.announce_not_back(&error);
                    None
                }
            },
        }
    }

    fn read_own_autosave(&mut self) -> Result<(Save, PathBuf)> {
        let setup = self.document.setup();
        loop {
            let mut failures = Vec::new();
            let latest = self.store.load_latest(&setup.budget, &mut failures);
            if failures.iter().any(Error::is_over_budget) && setup.spares.drop_oldest() {
                continue;
            }
            let mut failures = failures.into_iter();
            let Some(latest) = latest else {
                return Err(failures
                    .next()
                    .unwrap_or_else(|| Error::invalid("its file has gone")));
            };
            self.events.extend(failures.map(Event::Stopped));
            return Ok(latest);
        }
    }

    fn come_back(&mut self, save: Save, path: &Path, plays: bool, busy: &Busy) -> Option<Jump> {
        match self.resume(save, path, busy) {
            Ok(jump) => {
                self.set_playing(plays);
                Some(jump.without_way_back())
            }
            Err(error) => {
                self.announce_not_back(&error);
                None
            }
        }
    }

    fn announce_not_back(&mut self, error: &Error) {
        self.announce(Event::Notice(format!(
            "The last board did not come back ({error}). It is still under Saves."
        )));
    }

    /// Saves the board, and lets whoever needs its memory take it. `is_cut_short` is as for
    /// `close`.
    pub fn park(&mut self, is_cut_short: bool) {
        self.cell_history = None;
        self.cancel_settling_search();
        // It has a tab of its own now, even if the command line named it. But the blank that stands
        // in for a board which did not come back must not take that board's place.
        if !self.document.recipe().is_blank() {
            self.autosaver.save_any_board();
        }
        let timeline = self.document.timeline_mut();
        if !self.autosaver.has_saved() {
            self.autosaver.note_change(Urgency::AfterAction);
        }
        self.autosaver.flush(timeline, is_cut_short);
        timeline.park();
    }

    /// If the board has been dropped meanwhile, the cells of its autosave save a replay.
    pub fn unpark(&mut self) {
        let timeline = self.document.timeline_mut();
        timeline.unpark();
        let mark = timeline.mark();
        if !timeline.needs_rebuild() || timeline.start_of_way_to(&mark) == mark.generation {
            return;
        }
        let Some(path) = self.autosaver.file_holding(&mark) else {
            return;
        };
        let setup = timeline.setup();
        let loaded = loop {
            match self.store.load(path, &ReadOptions::within(&setup.budget)) {
                Err(error) if error.is_over_budget() && setup.spares.drop_oldest() => {}
                loaded => break loaded,
            }
        };
        match loaded.map(|save| save.now) {
            Ok(Some(cells)) => timeline.remember(&mark.recipe, cells),
            Ok(None) => {}
            Err(error) => log::info!("replaying a board whose autosave did not open: {error}"),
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
        if let Some(cycle) = save.label.settling {
            timeline.remember_settling(&mark.recipe, cycle);
        }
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
                let is_taken = files::is_file(&path) && renamed.as_ref() != Some(&path);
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
