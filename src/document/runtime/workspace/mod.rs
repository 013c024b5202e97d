//! Applies commands to the document.
//!
//! The board leaves a state in only two ways, `begin_jump` and `edit`. Both first tell the
//! autosaver where it is going, so that what would be dropped is saved first. Other modules can
//! only look at the document, and so cannot lose work by forgetting to.

mod files;
mod rules;
mod saves;
mod settling;
mod study;

use super::comparison::{CHECK_INTERVAL, LiveComparison};
use super::import_export::{self, FilesRead};
use super::jump::Jump;
use super::pictures::write_picture;
use super::queries::{self, Identification};
use super::session::Start;
use crate::document::history::{
    BoardShape, Document, Edit, UndoRole, advanced_area, advanced_clip,
};
use crate::document::protocol::{Busy, Command, Event, Travel};
use crate::document::storage::{Autosaver, Store, Urgency, usual_name};
use crate::engine::{Board, EngineKind, Setup, Upcoming, generation_after};
use crate::host::{Instant, Threading};
use crate::life::{
    Cells, Density, Error, Opening, Pattern, Progress, Rect, Result, Size, Soup, format_count,
};
use crate::render::History;
use crate::timeline::{Mark, PopulationCurve, Provenance, Recipe};
use settling::SettlingWatch;
use std::iter;
use std::sync::Arc;

/// The side of a soup on the plane.
const PLANE_SOUP_SIDE: u32 = 512;

pub struct Workspace {
    document: Document,
    comparison: LiveComparison,
    identification: Option<Identification>,
    settling: SettlingWatch,
    threading: Threading,
    store: Store,
    autosaver: Autosaver,
    files_read: FilesRead,
    is_playing: bool,
    /// The ages and trails of the cells in view. The publisher updates it, and pictures show it.
    pub cell_history: Option<History>,
    /// How often a command has changed the saves on disk.
    saves_changed: u64,
    events: Vec<Event>,
}

impl Workspace {
    /// Call `open_first_board` next.
    pub fn new(
        start: &Start,
        setup: &Setup,
        store: Store,
        threading: Threading,
        busy: &Busy,
    ) -> Result<Self> {
        let document = match start {
            Start::Fresh { recipe, .. } => Document::new(recipe.clone(), setup, &busy.progress)?,
            Start::Blank(_) | Start::Resumed { .. } | Start::Kept { .. } => empty_document(setup)?,
        };
        let mut files_read = FilesRead::default();
        files_read.note_board(document.recipe());
        Ok(Self {
            document,
            files_read,
            comparison: LiveComparison::default(),
            identification: None,
            settling: SettlingWatch::default(),
            threading,
            autosaver: Autosaver::new(store.clone(), threading, busy.since),
            store,
            is_playing: false,
            cell_history: None,
            saves_changed: 0,
            events: Vec::new(),
        })
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// For reading cells, which needs `&mut` because the engines cache what they count.
    pub fn board(&mut self) -> &mut Board {
        self.document.board()
    }

    pub fn curve(&mut self) -> &mut Arc<PopulationCurve> {
        self.document.timeline_mut().curve()
    }

    pub fn comparison(&mut self) -> &mut LiveComparison {
        &mut self.comparison
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        if is_playing != self.is_playing {
            self.is_playing = is_playing;
            self.autosaver.note_change(Urgency::AfterAction);
        }
    }

    pub fn saves_revision(&self) -> u64 {
        self.saves_changed + self.autosaver.revision()
    }

    pub fn autosave_failure(&self) -> Option<Error> {
        self.autosaver.failure().cloned()
    }

    pub fn can_undo(&self) -> bool {
        self.document.next_undo().is_some() || self.comparison.was_partner_edited_last()
    }

    pub fn announce(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        let device_faults = self.document.timeline_mut().take_device_faults();
        self.events
            .extend(device_faults.into_iter().map(Event::Recovered));
        self.events
            .extend(self.autosaver.take_notice().map(Event::Notice));
        std::mem::take(&mut self.events)
    }

    /// Does what can be done about a failure, and says whether the work is worth trying again.
    pub fn recover_from(&mut self, error: &Error) -> bool {
        let may_retry = self.document.timeline_mut().recover_from(error);
        self.comparison.restart_if_lost();
        may_retry
    }

    /// Gives the jump, if the command has begun one. Applying a command again after it has failed
    /// does no harm.
    pub fn apply(&mut self, command: &Command, busy: &Busy) -> Result<Option<Jump>> {
        let progress = &busy.progress;
        let options = import_export::read_options(self.document.setup(), progress);
        match command {
            Command::Travel(travel) => return self.travel(*travel, busy),
            Command::RetractStroke => return self.retract_stroke(busy),
            Command::Open { source, plays } => {
                let recipe = import_export::recipe_from(source, &options)?;
                return self.open(recipe, *plays, busy).map(Some);
            }
            Command::NewSoup { seed, density } => {
                return self.new_soup(*seed, *density, busy).map(Some);
            }
            Command::ClearBoard => {
                self.set_playing(false);
                let blank = self.document.blank();
                return self.replace(Recipe::new(blank), busy).map(Some);
            }
            Command::Renumber => return self.renumber(busy).map(Some),
            Command::TryRule(change) => return self.try_rule(change, busy),
            Command::Saves(command) => return self.use_saves(command, &options, busy),

            Command::TogglePlay => self.set_playing(!self.is_playing),
            Command::Edit(edit) => self.edit(edit, progress)?,
            Command::Reshape(shape) => self.reshape(*shape, progress)?,
            Command::SetEngine(engine) => {
                self.comparison.restart();
                self.document.timeline_mut().set_engine(*engine, progress)?;
                self.autosaver.note_change(Urgency::AfterAction);
            }
            Command::ReadClip(source) => {
                let events = import_export::read_clip(source, &options, &mut self.files_read)?;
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
            Command::CopyLink { address, view } => {
                let opening = Opening {
                    generation: self.document.generation(),
                    view: Some(*view),
                    plays: self.is_playing,
                };
                let link = import_export::link_to(self.document.timeline_mut(), address, opening)?;
                self.announce(Event::LinkCopied(link));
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
                let text = import_export::text_of_area(self.document.timeline_mut(), *area)?;
                self.announce(Event::Copied(text));
            }
            Command::Cut(area) => {
                let text = import_export::text_of_area(self.document.timeline_mut(), *area)?;
                self.edit(&Edit::Clear(*area), progress)?;
                self.announce(Event::Copied(text));
            }
            Command::Export => {
                let text = import_export::text_of_board(self.document.timeline_mut())?;
                self.announce(Event::Exported(text));
            }
            Command::Save => self.save(&options)?,
            Command::WriteFile(path) => self.write_file(path, &options)?,
            Command::WritePicture(path, order) => {
                self.files_read.check_replaceable(path, &options)?;
                let timeline = self.document.timeline_mut();
                let warning =
                    write_picture(timeline, path, order, self.cell_history.as_ref(), progress)?;
                self.announce(Event::Written(path.clone()));
                self.events.extend(warning.map(Event::Notice));
            }
            Command::Identify(area) => self.begin_identification(*area, busy)?,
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
        Ok(None)
    }

    fn edit(&mut self, edit: &Edit, progress: &Progress) -> Result<()> {
        let timeline = self.document.timeline_mut();
        // An edit in the past drops those that lie ahead.
        let was_in_the_past = timeline.next_edit().is_some();
        if was_in_the_past && !matches!(edit, Edit::SetNotes(_)) {
            let kept = Mark {
                recipe: timeline.recipe_so_far(),
                generation: timeline.generation(),
            };
            self.autosaver.protect(timeline, &kept, UndoRole::Undoable);
        }
        let old_rule = self.document.board().rule();
        let before = self.document.mark();
        let outcome = self.document.edit(edit, progress);
        self.autosaver.note_change(Urgency::AfterAction);
        // A stroke that goes on replaces its own step, which is no loss.
        if was_in_the_past || matches!(edit, Edit::SetTopology(_)) {
            let losses = self.document.losses_since(&before);
            self.events.extend(losses.into_iter().map(Event::Notice));
        }

        if let (Some(cells), Some(state), Ok(())) =
            (edit.stroke(), self.document.stroke_state(), &outcome)
        {
            let board = self.document.board();
            return self.comparison.repeat_stroke(board, cells, state);
        }
        self.comparison.restart();
        let rule = self.document.board().rule();
        if matches!(edit, Edit::Place { .. }) && rule != old_rule {
            self.announce(Event::Notice(format!(
                "The rule is now {rule}, which this pattern needs."
            )));
        } else if !old_rule
            .conversion_to(rule)
            .keeps_up_to(old_rule.highest_state())
        {
            let change = old_rule.describe_lost_states();
            self.announce(Event::Notice(format!(
                "The rule is now {rule}, so any {change}. Undo brings them back."
            )));
        }
        outcome
    }

    /// Once cells leave the selection, it moves to their new bounds.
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

    fn renumber(&mut self, busy: &Busy) -> Result<Jump> {
        let has_run = self.document.generation() > self.document.recipe().origin.generation;
        let notes = if has_run {
            self.document.recipe().notes_once_altered()
        } else {
            self.document.timeline().notes()
        };
        let origin = Pattern {
            generation: 0,
            notes,
            ..self.document.board().snapshot(&busy.progress)?
        };
        let old = self.document.recipe();
        let mut recipe = Recipe::with_provenance(origin, Provenance::OnlyCopy);
        recipe.earlier_name = Some(usual_name(old).into());
        recipe.origin_file_name = old.origin_file_name.clone();
        if let Some(file) = old.file() {
            recipe.set_file(file);
        }
        if let Some(notes) = old.own_notes() {
            recipe.set_notes(notes.clone());
        }
        self.replace(recipe, busy)
    }

    fn begin_jump(&mut self, to: Mark, role: UndoRole, busy: &Busy) -> Result<Jump> {
        self.files_read.note_board(&to.recipe);
        let timeline = self.document.timeline_mut();
        let from = timeline.mark();
        let mut jump = Jump::plan(timeline, to, role, busy);
        let end = jump.earliest_end();
        // Generations that only repeat are no loss.
        let stays_settled = end.recipe.version() == from.recipe.version()
            && timeline
                .settling()
                .is_some_and(|cycle| cycle.since <= end.generation);
        if !stays_settled {
            self.autosaver.protect(timeline, &end, role);
        }
        let outcome = jump.begin(&mut self.document);
        // Even on the way forward, a snapshot may have let the board skip ahead of its partner.
        if !self.document.mark().is_same(&from) {
            self.comparison.restart();
        }
        outcome?;
        Ok(self.with_stops(jump))
    }

    fn with_stops(&mut self, mut jump: Jump) -> Jump {
        // Nearer stops would have the two boards compared at every generation.
        let shortest_stride = if self.comparison.is_running() {
            CHECK_INTERVAL
        } else {
            1
        };
        jump.add_stops(self.document.timeline_mut(), shortest_stride);
        jump
    }

    /// Works briefly toward a generation, for a jump or for play.
    pub fn step_toward(&mut self, target: u64, progress: &Progress) -> Result<()> {
        self.autosaver.note_change(Urgency::WhilePlaying);
        self.comparison
            .step_toward(self.document.timeline_mut(), target, progress)
    }

    /// The board, and its partner if it is compared with a whole one.
    fn boards(&mut self) -> impl Iterator<Item = &mut Board> {
        iter::once(self.document.board()).chain(self.comparison.partner_board())
    }

    /// Whether the last step made no generation, since a kernel was still being compiled.
    pub fn awaits_kernel(&mut self) -> bool {
        self.boards().any(|board| board.awaits_kernel())
    }

    pub fn frames_wait_for_kernels(&mut self) -> bool {
        self.boards().any(|board| board.frames_wait_for_kernels())
    }

    /// As `Board::has_kernels_for`, of both boards.
    pub fn has_kernels_for(&mut self, work: Upcoming) -> Result<bool> {
        for board in self.boards() {
            if !board.has_kernels_for(work)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn copy_partner(&mut self, progress: &Progress) -> Result<()> {
        self.comparison
            .copy_partner(self.document.board(), progress)
    }

    pub fn finish_jump(&mut self, jump: Jump) {
        let losses = jump.finish(&mut self.document);
        self.events.extend(losses.into_iter().map(Event::Notice));
        self.autosaver.note_change(Urgency::AfterAction);
    }

    pub fn abandon_jump(&mut self, jump: Jump) {
        let is_replay = jump.is_replay();
        let stopped_at = self.document.mark();
        let notice = jump.abandon(&mut self.document);
        if is_replay || !self.document.mark().is_same(&stopped_at) {
            self.comparison.restart();
        }
        self.events.extend(notice.map(Event::Notice));
        self.set_playing(false);
        self.autosaver.note_change(Urgency::AfterAction);
    }

    /// Begins to replay a board whose cells a failure has lost.
    pub fn begin_rebuild(&mut self, busy: &Busy) -> Result<Jump> {
        self.prepare_for_rebuild();
        self.begin_jump(self.document.mark(), UndoRole::None, busy)
    }

    /// The replay may be stopped anywhere, so the autosaver must treat it as going back to the
    /// start.
    pub fn prepare_for_rebuild(&mut self) {
        let start = Mark::start_of(self.document.recipe().clone());
        self.autosaver
            .protect(self.document.timeline_mut(), &start, UndoRole::None);
        self.comparison.restart();
    }

    fn travel(&mut self, travel: Travel, busy: &Busy) -> Result<Option<Jump>> {
        self.set_playing(false);
        if travel == Travel::Undo && self.comparison.was_partner_edited_last() {
            self.comparison.restart();
            return Ok(None);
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
            return Ok(None);
        };
        // A comparison checks every generation ahead, so the jump skips to no snapshot.
        if role == UndoRole::None && to.generation >= now && self.comparison.is_running() {
            let jump = Jump::plan(self.document.timeline_mut(), to, role, busy);
            return Ok(Some(self.with_stops(jump)));
        }
        self.begin_jump(to, role, busy).map(Some)
    }

    fn retract_stroke(&mut self, busy: &Busy) -> Result<Option<Jump>> {
        match self.document.before_stroke().cloned() {
            Some(before) => self.begin_jump(before, UndoRole::Retract, busy).map(Some),
            None => Ok(None),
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

    fn replace(&mut self, recipe: Recipe, busy: &Busy) -> Result<Jump> {
        self.replace_at(Mark::start_of(recipe), busy)
    }

    fn replace_at(&mut self, mark: Mark, busy: &Busy) -> Result<Jump> {
        let jump = self.begin_jump(mark, UndoRole::Undoable, busy)?;
        self.autosaver.save_any_board();
        Ok(jump)
    }

    /// A link's soup is run to its generation as a part of opening it.
    fn open(&mut self, recipe: Recipe, plays: bool, busy: &Busy) -> Result<Jump> {
        let notices = import_export::notices_of(&recipe.origin);
        let opening = recipe.origin.opening.unwrap_or(Opening {
            generation: recipe.origin.generation,
            view: None,
            plays,
        });
        let generation = opening.generation;
        let jump = self.replace_at(Mark { recipe, generation }, busy)?;
        self.set_playing(opening.plays);
        self.announce(Event::Opened);
        self.events.extend(opening.view.map(Event::ViewGiven));
        self.events.extend(notices);
        Ok(jump)
    }

    /// On a bounded board the soup fills it, so the view can stay where it is.
    fn new_soup(&mut self, seed: u64, density: Density, busy: &Busy) -> Result<Jump> {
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
        let jump = self.replace(Recipe::new(Pattern { cells, ..blank }), busy)?;
        if size.is_none() {
            self.announce(Event::Opened);
        }
        Ok(jump)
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

    pub fn keep_view(&mut self, view: &serde_json::Value) {
        if view != self.autosaver.view() {
            self.autosaver.set_view(view.clone());
            let urgency = if self.is_playing {
                Urgency::WhilePlaying
            } else {
                Urgency::AfterAction
            };
            self.autosaver.note_change(urgency);
        }
    }

    /// Autosaves if it is time to, and says when to call again.
    pub fn autosave(&mut self, now: Instant) -> Option<Instant> {
        self.autosaver.tick(self.document.timeline_mut(), now)
    }

    pub fn forget_if_blank(&mut self) {
        if self.document.recipe().is_blank() {
            self.autosaver.forget_board();
        }
    }

    /// Writes the last autosave. `is_cut_short` says that a save was still being replayed.
    pub fn close(&mut self, is_cut_short: bool) {
        self.autosaver
            .flush(self.document.timeline_mut(), is_cut_short);
    }
}

/// A document for the first board to replace. The engine that was named may not run an empty plane.
fn empty_document(setup: &Setup) -> Result<Document> {
    let recipe = Recipe::new(Pattern::default());
    let any_engine = setup.with_engine(EngineKind::Sparse);
    let mut document = Document::new(recipe, &any_engine, &Progress::default())?;
    document.timeline_mut().prefer(setup.engine);
    Ok(document)
}
