//! Applies commands to the document.
//!
//! The board leaves a state in only two ways, `begin_trip` and `edit`. Both first show the keeper
//! where it is going, so no command can lose work by forgetting to.

use super::comparison::LiveComparison;
use super::files_read::FilesRead;
use super::pictures::write_picture;
use super::{exchange, queries};
use crate::analysis::census;
use crate::document::history::{
    BoardShape, Document, Edit, Trip, UndoRole, advanced_area, advanced_clip,
};
use crate::document::protocol::{Command, Event, Finding, SavesCommand, Travel};
use crate::document::storage::{Keeper, Save, Store, Urgency, save_of, usual_name};
use crate::engine::generation_after;
use crate::formats::ReadOptions;
use crate::host::{Instant, Threading};
use crate::life::{
    Cells, Density, Error, Pattern, Progress, Rect, Result, Size, Soup, format_count,
};
use crate::render::History;
use crate::timeline::{Mark, Provenance, Recipe};
use std::path::Path;
use std::sync::Arc;

/// The side of a soup on the plane.
const PLANE_SOUP_SIDE: u32 = 512;

/// What is left to do once a command has been applied.
#[must_use]
pub enum FollowUp {
    None,
    /// The board is on its way to another generation.
    Trip(Box<Trip>),
    /// Identify this rectangle, or the whole pattern, from a copy.
    Question(Option<Rect>),
}

impl From<Trip> for FollowUp {
    fn from(trip: Trip) -> Self {
        Self::Trip(Box::new(trip))
    }
}

pub struct Workspace {
    document: Document,
    comparison: LiveComparison,
    store: Store,
    keeper: Keeper,
    files_read: FilesRead,
    is_playing: bool,
    /// Of the cells in view. The publisher keeps it up, and a picture begins with it.
    pub(super) history: Option<History>,
    /// How often a command has changed the saves on disk.
    saves_changed: u64,
    events: Vec<Event>,
}

impl Workspace {
    pub fn new(document: Document, store: Store, threading: Threading) -> Self {
        let mut files_read = FilesRead::default();
        files_read.note_board(document.recipe());
        Self {
            document,
            files_read,
            comparison: LiveComparison::default(),
            keeper: Keeper::new(store.clone(), threading),
            store,
            is_playing: false,
            history: None,
            saves_changed: 0,
            events: Vec::new(),
        }
    }

    /// For looking at. Even counting needs the board to be mutable.
    pub(super) fn document(&mut self) -> &mut Document {
        &mut self.document
    }

    pub(super) fn comparison(&mut self) -> &mut LiveComparison {
        &mut self.comparison
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        if is_playing != self.is_playing {
            self.is_playing = is_playing;
            self.keeper.note_change(Urgency::AfterAction);
        }
    }

    pub fn saves_revision(&self) -> u64 {
        self.saves_changed + self.keeper.revision()
    }

    pub fn can_undo(&self) -> bool {
        self.document.next_undo().is_some() || self.comparison.was_partner_edited_last()
    }

    pub fn announce(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        let setbacks = self.document.timeline().take_setbacks();
        self.events
            .extend(setbacks.into_iter().map(Event::Recovered));
        self.events
            .extend(self.keeper.take_notice().map(Event::Notice));
        std::mem::take(&mut self.events)
    }

    /// Applying a command again after it has failed does no harm.
    pub fn apply(&mut self, command: &Command, progress: &Progress) -> Result<FollowUp> {
        let options = exchange::read_options(self.document.setup(), progress);
        match command {
            Command::Travel(travel) => return self.travel(*travel, progress),
            Command::RetractStroke => return self.retract_stroke(progress),
            Command::Open { source, plays } => {
                let recipe = exchange::recipe_from(source, &options)?;
                let notices = exchange::notices_of(&recipe.origin);
                let sequel = self.replace(recipe, progress)?;
                self.set_playing(*plays);
                self.announce(Event::Opened);
                self.events.extend(notices);
                return Ok(sequel);
            }
            Command::NewSoup { seed, density } => return self.new_soup(*seed, *density, progress),
            Command::ClearBoard => {
                self.set_playing(false);
                let blank = self.document.blank();
                return self.replace(Recipe::new(blank), progress);
            }
            Command::Renumber => return self.renumber(progress),
            Command::Saves(command) => return self.use_saves(command, &options),
            Command::Identify(area) => return Ok(FollowUp::Question(*area)),

            Command::TogglePlay => self.set_playing(!self.is_playing),
            Command::Edit(edit) => self.edit(edit, progress)?,
            Command::Reshape(shape) => self.reshape(*shape, progress)?,
            Command::SetEngine(engine) => {
                self.comparison.restart();
                self.document.timeline().set_engine(*engine, progress)?;
                self.keeper.note_change(Urgency::AfterAction);
            }
            Command::ReadClip(source) => {
                let events = exchange::read_clip(source, &options, &mut self.files_read)?;
                self.events.extend(events);
            }
            Command::AdvanceClip {
                clip,
                rule,
                generations,
            } => {
                let board = self.document.board();
                let clip = advanced_clip(board, clip, *rule, *generations, progress)?;
                self.announce(Event::ClipRead { clip, rule: *rule });
            }
            Command::AdvanceSelection(area, generations) => {
                self.advance_selection(*area, *generations, progress)?;
            }
            Command::Shrink(area) => {
                let bounds = self.document.board().cells_in(*area)?.bounds();
                let bounds =
                    bounds.ok_or_else(|| Error::invalid("the selection has no live cells"))?;
                self.announce(Event::Selected(bounds));
            }
            Command::CopyCode(area) => {
                let code = queries::apgcode(self.document.board(), *area, progress)?;
                self.announce(Event::CodeCopied(code));
            }
            Command::FindCourse(area) => {
                let course = queries::course(self.document.board(), *area, progress)?;
                self.events.extend(course.map(Event::CourseFound));
            }
            Command::FindUnsettled(from) => {
                let spot = queries::next_unsettled(self.document.board(), *from)?;
                let all_ash = || Event::Notice("Everything has settled.".to_owned());
                self.announce(spot.map_or_else(all_ash, Event::UnsettledAt));
            }
            Command::Copy(area) => {
                let text = exchange::text_of_area(self.document.timeline(), *area)?;
                self.announce(Event::Copied(text));
            }
            Command::Cut(area) => {
                let text = exchange::text_of_area(self.document.timeline(), *area)?;
                self.edit(&Edit::Clear(*area), progress)?;
                self.announce(Event::Copied(text));
            }
            Command::Export => {
                let text = exchange::text_of_board(self.document.timeline())?;
                self.announce(Event::Exported(text));
            }
            Command::WriteFile(path) => {
                self.files_read.check_replaceable(path, &options)?;
                let warning = exchange::write_file(self.document.timeline(), path, progress)?;
                self.announce(Event::Written(path.clone()));
                self.events.extend(warning.map(Event::Notice));
            }
            Command::WritePicture(path, order) => {
                self.files_read.check_replaceable(path, &options)?;
                let timeline = self.document.timeline();
                let warning =
                    write_picture(timeline, path, order, self.history.as_ref(), progress)?;
                self.announce(Event::Written(path.clone()));
                self.events.extend(warning.map(Event::Notice));
            }
            Command::Census => self.take_census(progress)?,
            Command::FlipOnPartner(cell) => {
                let board = self.document.board();
                self.comparison.flip_on_partner(board, *cell)?;
            }
            Command::RestartComparison => self.comparison.restart(),
            Command::CheckDevice => {
                self.comparison.restart_if_lost();
                self.document.board().check_device()?;
            }
        }
        Ok(FollowUp::None)
    }

    fn edit(&mut self, edit: &Edit, progress: &Progress) -> Result<()> {
        let timeline = self.document.timeline();
        // An edit in the past drops those that lie ahead.
        let was_in_the_past = timeline.next_edit().is_some();
        if was_in_the_past && !matches!(edit, Edit::SetNotes(_)) {
            let kept = Mark {
                recipe: timeline.recipe_so_far(),
                generation: timeline.generation(),
            };
            self.keeper.protect(timeline, &kept, UndoRole::Undoable);
        }
        let old_rule = self.document.board().rule();
        let before = self.document.mark();
        let outcome = self.document.edit(edit, progress);
        self.keeper.note_change(Urgency::AfterAction);
        // A stroke that goes on replaces its own step, which is no loss.
        if was_in_the_past || matches!(edit, Edit::SetTopology(_)) {
            let losses = self.document.losses_since(&before);
            self.events.extend(losses.into_iter().map(Event::Notice));
        }

        if let (Some(cells), Some(ink), Ok(())) = (edit.stroke(), self.document.ink(), &outcome) {
            let board = self.document.board();
            return self.comparison.repeat_stroke(board, cells, ink);
        }
        self.comparison.restart();
        let rule = self.document.board().rule();
        if matches!(edit, Edit::Place { .. }) && rule != old_rule {
            self.announce(Event::Notice(format!(
                "The rule is now {rule}, which this pattern needs."
            )));
        }
        outcome
    }

    /// The selection goes with its cells once they leave it.
    fn advance_selection(
        &mut self,
        area: Rect,
        generations: u64,
        progress: &Progress,
    ) -> Result<()> {
        let after = advanced_area(self.document.board(), area, generations, progress)?;
        let escaped = after.bounds().filter(|&bounds| !area.covers(bounds));
        self.edit(&Edit::Replace(area, Arc::new(after)), progress)?;
        self.announce(Event::Selected(escaped.unwrap_or(area)));
        Ok(())
    }

    fn renumber(&mut self, progress: &Progress) -> Result<FollowUp> {
        let has_run = self.document.generation() > self.document.recipe().origin.generation;
        let notes = if has_run {
            self.document.recipe().notes_once_altered()
        } else {
            self.document.timeline().notes()
        };
        let origin = Pattern {
            generation: 0,
            notes,
            ..self.document.board().snapshot(progress)?
        };
        let old = self.document.recipe();
        let mut recipe = Recipe::with_provenance(origin, Provenance::OnlyCopy);
        recipe.earlier_name = Some(usual_name(old).into());
        recipe.file_name = old.file_name.clone();
        if let Some(notes) = old.own_notes() {
            recipe.set_notes(notes.clone());
        }
        self.replace(recipe, progress)
    }

    fn begin_trip(&mut self, to: &Mark, role: UndoRole, progress: &Progress) -> Result<Trip> {
        self.files_read.note_board(&to.recipe);
        let from = self.document.mark();
        let plan = self.document.plan_trip(to, role);
        self.keeper
            .protect(self.document.timeline(), &plan.earliest_end(), role);
        let trip = self.document.begin_trip(plan, progress);
        // Even on the way forward, a snapshot may have let the board skip ahead of its partner.
        if !self.document.mark().is_same(&from) {
            self.comparison.restart();
        }
        trip
    }

    /// Works briefly toward a generation, for a trip or for play.
    pub fn step_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        self.keeper.note_change(Urgency::WhilePlaying);
        self.comparison
            .step_toward(self.document.timeline(), target, progress)
    }

    pub fn copy_partner(&mut self, progress: &Progress) -> Result<()> {
        self.comparison
            .copy_partner(self.document.board(), progress)
    }

    pub fn arrive(&mut self, trip: Trip) {
        let losses = self.document.arrive(trip);
        self.events.extend(losses.into_iter().map(Event::Notice));
        self.keeper.note_change(Urgency::AfterAction);
    }

    pub fn abandon(&mut self, trip: Trip) {
        let is_replay = trip.is_replay;
        let stopped_at = self.document.mark();
        let notice = self.document.abandon(trip);
        if is_replay || !self.document.mark().is_same(&stopped_at) {
            self.comparison.restart();
        }
        self.events.extend(notice.map(Event::Notice));
        self.set_playing(false);
        self.keeper.note_change(Urgency::AfterAction);
    }

    /// Sets out to replay a board that a failure has spoilt.
    pub fn begin_rebuild(&mut self, progress: &Progress) -> Result<Trip> {
        self.prepare_for_rebuild();
        self.begin_trip(&self.document.mark(), UndoRole::None, progress)
    }

    /// The replay may be stopped anywhere, so for the keeper it is a way back to the start.
    pub fn prepare_for_rebuild(&mut self) {
        let start = Mark::start_of(self.document.recipe().clone());
        self.keeper
            .protect(self.document.timeline(), &start, UndoRole::None);
        self.comparison.restart();
    }

    fn travel(&mut self, travel: Travel, progress: &Progress) -> Result<FollowUp> {
        self.set_playing(false);
        if travel == Travel::Undo && self.comparison.was_partner_edited_last() {
            self.comparison.restart();
            return Ok(FollowUp::None);
        }
        let document = &mut self.document;
        let now = document.generation();
        let (to, role) = match travel {
            Travel::Step(generations) => (
                Some(document.mark_at(generation_after(now, generations)?)),
                UndoRole::None,
            ),
            Travel::Back(generations) => (
                Some(document.mark_at(now.saturating_sub(generations))),
                UndoRole::None,
            ),
            Travel::To(generation) => (Some(document.mark_at(generation)), UndoRole::None),
            Travel::Reset => (Some(document.start()), UndoRole::Undoable),
            Travel::Undo => (document.next_undo().cloned(), UndoRole::Undo),
            Travel::Redo => (document.next_redo().cloned(), UndoRole::Redo),
        };
        let Some(to) = to else {
            return Ok(FollowUp::None);
        };
        // In a comparison a way forward is checked all along, so it takes no short cut.
        if role == UndoRole::None && to.generation >= now && self.comparison.is_running() {
            return Ok(FollowUp::from(self.document.run_on_to(to.generation)));
        }
        self.begin_trip(&to, role, progress).map(FollowUp::from)
    }

    fn retract_stroke(&mut self, progress: &Progress) -> Result<FollowUp> {
        match self.document.before_stroke().cloned() {
            Some(before) => self
                .begin_trip(&before, UndoRole::Retract, progress)
                .map(FollowUp::from),
            None => Ok(FollowUp::None),
        }
    }

    fn reshape(&mut self, shape: BoardShape, progress: &Progress) -> Result<()> {
        let board = self.document.board();
        let bounds = board.count()?.bounds;
        let topology = shape.applied_to(board.topology(), bounds);
        if bounds.is_some_and(|bounds| !topology.area().covers(bounds)) {
            self.announce(Event::WouldCutCells(topology));
            return Ok(());
        }
        self.edit(&Edit::SetTopology(topology), progress)
    }

    fn replace(&mut self, recipe: Recipe, progress: &Progress) -> Result<FollowUp> {
        let trip = self.begin_trip(&Mark::start_of(recipe), UndoRole::Undoable, progress)?;
        self.keeper.save_any_board();
        Ok(FollowUp::from(trip))
    }

    /// On a bounded board the soup fills it, so the view can stay where it is.
    fn new_soup(&mut self, seed: u64, density: Density, progress: &Progress) -> Result<FollowUp> {
        let blank = self.document.blank();
        let size = blank.topology.size();
        let area = blank
            .topology
            .size_or(Size::square(PLANE_SOUP_SIDE))
            .centred();
        let cells = Cells::Soup(Soup {
            seed,
            density,
            area,
        });
        let sequel = self.replace(Recipe::new(Pattern { cells, ..blank }), progress)?;
        if size.is_none() {
            self.announce(Event::Opened);
        }
        Ok(sequel)
    }

    /// Sets out for the board of a save that was read from `path`.
    pub fn resume(
        &mut self,
        save: Save,
        path: &Path,
        role: UndoRole,
        progress: &Progress,
    ) -> Result<Trip> {
        let mark = save.mark();
        let timeline = self.document.timeline();
        timeline.remember_curve(&mark.recipe, save.curve);
        if let Some(cells) = save.now {
            timeline.remember(&mark.recipe, cells);
        }
        // This comes first, or the present board could be left behind in the very file being opened.
        self.keeper.note_opened(path, &mark);
        let trip = self
            .begin_trip(&mark, role, progress)
            .inspect_err(|_| self.keeper.release(path))?;
        self.keeper.save_any_board();
        self.keeper.set_view(save.label.view.clone());
        self.announce(Event::Loaded {
            view: save.label.view,
        });
        Ok(trip)
    }

    fn use_saves(&mut self, command: &SavesCommand, options: &ReadOptions) -> Result<FollowUp> {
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
                let trip = self.resume(save, path, UndoRole::Undoable, &options.progress)?;
                return Ok(FollowUp::from(trip));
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
                    self.keeper.release(renamed);
                    self.store.rename(renamed, name, options)?;
                    // That may have been the autosave which the next start goes on with.
                    self.keeper.note_change(Urgency::AfterAction);
                } else {
                    let save = save_of(self.document.timeline(), Some(name), self.keeper.view());
                    self.store.save(&save, options)?;
                }
            }
            SavesCommand::Delete(path) => {
                self.keeper.release(path);
                self.store.delete(path)?;
            }
        }
        Ok(FollowUp::None)
    }

    fn take_census(&mut self, progress: &Progress) -> Result<()> {
        self.set_playing(false);
        let finding = Finding {
            answer: census(self.document.board(), progress)?,
            version: self.document.recipe().version(),
            generation: self.document.generation(),
        };
        self.announce(Event::Counted(finding));
        Ok(())
    }

    /// Call this when a count has found no cell alive.
    pub fn pause_for_extinction(&mut self) {
        if self.is_playing {
            self.set_playing(false);
            self.announce(Event::Notice(format!(
                "Paused at generation {}: no cell is alive. Draw some, or pick a pattern from the library.",
                format_count(self.document.generation())
            )));
        }
    }

    /// Has the board saved even if nothing is ever done to it.
    pub fn keep_as_it_is(&mut self) {
        self.keeper.save_any_board();
        self.keeper.note_change(Urgency::WhilePlaying);
    }

    pub fn keep_view(&mut self, view: &serde_json::Value) {
        if view != self.keeper.view() {
            self.keeper.set_view(view.clone());
            let urgency = if self.is_playing {
                Urgency::WhilePlaying
            } else {
                Urgency::AfterAction
            };
            self.keeper.note_change(urgency);
        }
    }

    /// Autosaves if it is time to, and says when to call again.
    pub fn autosave(&mut self, now: Instant) -> Option<Instant> {
        self.keeper.tick(self.document.timeline(), now)
    }

    /// Writes the last autosave. `is_cut_short` says that the board was still being restored.
    pub fn close(&mut self, is_cut_short: bool) {
        self.keeper.close(self.document.timeline(), is_cut_short);
    }
}
