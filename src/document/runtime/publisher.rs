//! The one writer of `Status`. The picture, the count and the overview cost time, so each is
//! throttled; the rest is read off the workspace whenever one of them is refreshed.

use super::overlays::{self, ActivitySource};
use super::playback::Speedometer;
use super::session::Mailbox;
use super::workspace::Workspace;
use crate::document::protocol::{
    Busy, CloseUp, Overview, Speed, Status, ViewRequest, VisibleRegion,
};
use crate::document::storage::{StateSummary, title_of};
use crate::engine::{Board, Count, Upcoming, View};
use crate::host::{Duration, Instant, POLL_INTERVAL, Throttled, TimeShare};
use crate::life::{Family, Result};
use crate::render::History;
use crate::timeline::Sample;
use std::sync::Arc;

/// A longer step of a paused board is a jump, after which no cell's age is known.
const LONGEST_STEP_WITH_HISTORY: u64 = 8;
/// The least time between two minimaps, and between two fits of the ramp.
const OVERVIEW_INTERVAL: Duration = Duration::from_millis(400);
/// For this many generations all of a soup burns, so there is no need to look.
const ALL_ABLAZE: u64 = 256;
const MOST_TILES_OF_SMALL_ORIGIN: u128 = 4;
/// On a software adapter a frame takes the same cores as the step.
const SOFTWARE_FRAME: Duration = Duration::from_millis(80);

/// What the loop is doing, which the workspace does not know.
#[derive(Clone, Copy)]
pub struct LoopState {
    pub commands_done: u64,
    pub is_jumping: bool,
    /// No kernel is to be compiled yet; see `KernelDelay`.
    pub delays_kernels: bool,
}

#[derive(Clone, Copy)]
pub enum Refresh {
    Done,
    NothingDue,
}

pub struct Publisher {
    mailbox: Mailbox,
    status: Status,
    view: Throttled,
    count: Throttled,
    overview: Throttled,
    ramp: Throttled,
    burning: Throttled,
    speedometer: Speedometer,
    /// The view has been refreshed since the window was last woken.
    has_new_picture: bool,
}

impl Publisher {
    pub fn new(mailbox: Mailbox, now: Instant) -> Self {
        Self {
            mailbox,
            status: Status::default(),
            view: Throttled::new(TimeShare::one_in(4), now),
            count: Throttled::new(TimeShare::one_in(12), now),
            overview: Throttled::new(TimeShare::one_in(20), now),
            ramp: Throttled::new(TimeShare::one_in(30), now),
            burning: Throttled::new(TimeShare::one_in(40), now),
            speedometer: Speedometer::default(),
            has_new_picture: false,
        }
    }

    /// The board may have changed.
    pub fn invalidate(&mut self) {
        self.view.invalidate();
        self.count.invalidate();
        self.overview.invalidate();
        self.ramp.invalidate();
        self.burning.invalidate();
    }

    /// A beat has ended. It is shown at once, unless pictures are so slow that they would set the
    /// speed.
    pub fn show_beat(&mut self) {
        self.view.take_turns(SOFTWARE_FRAME);
    }

    pub fn hurry_view(&mut self, now: Instant) {
        self.view.hurry(now);
    }

    pub fn hurry_count(&mut self, now: Instant) {
        self.count.hurry(now);
    }

    pub fn note_request(&mut self, old: &ViewRequest, new: &ViewRequest, now: Instant) {
        let has_moved = old.region != new.region
            || old.close_up != new.close_up
            || old.wants_glows != new.wants_glows
            || old.envelope != new.envelope;
        if old.compares != new.compares || (has_moved && !new.limits_flashing) {
            self.view.hurry(now);
        } else if has_moved {
            self.view.invalidate();
        }
        let level_of = |request: &ViewRequest| request.distant.map(|region| region.level);
        if level_of(old) != level_of(new) {
            self.ramp.hurry(now);
        } else if old.distant != new.distant {
            self.ramp.invalidate();
        }
        if old.selection != new.selection {
            self.count.invalidate();
        }
        if new.wants_overview && !old.wants_overview {
            self.overview.invalidate();
        }
    }

    /// When there will be something more to publish.
    pub fn due(&self) -> Option<Instant> {
        [
            self.view.due(),
            self.count.due(),
            self.overview.due(),
            self.ramp.due(),
            self.burning.due(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Says at once what is being done, before the work holds the thread.
    pub fn set_busy(&mut self, busy: Option<&Busy>) {
        let identity = |busy: &Busy| (busy.label, busy.since);
        let is_news = busy.map(identity) != self.status.busy.as_ref().map(identity);
        self.status.busy = busy.cloned();
        if busy.is_some() || is_news {
            self.mailbox.post(self.status.clone(), Vec::new());
        }
        if is_news {
            self.mailbox.wake();
        }
    }

    /// Makes the window drop the textures of a lost device, which may keep it from opening again.
    pub fn drop_lost_view(&mut self) {
        if matches!(&self.status.view, View::Device(textures) if textures.gpu.is_lost()) {
            self.status.view = View::Empty;
            self.mailbox.post(self.status.clone(), Vec::new());
            self.mailbox.wake();
        }
    }

    /// For a board that is hidden. Its pictures may hold a GPU's textures.
    pub fn drop_pictures(&mut self) {
        let status = &mut self.status;
        status.view = View::Empty;
        status.glows = None;
        status.partner_view = None;
        status.close_up = None;
        self.clear_speed();
    }

    /// For a board that stands still, even if it is playing.
    pub fn clear_speed(&mut self) {
        self.speedometer = Speedometer::default();
        self.status.generations_per_second = 0.0;
    }

    /// Counts the board, and adds that to the curve.
    pub fn sample(&self, workspace: &mut Workspace) -> Result<Count> {
        let was_played_to = self.is_in_play(workspace);
        let count = workspace.board().count()?;
        let sample = Sample {
            generation: workspace.document().generation(),
            population: count.population,
            was_played_to,
        };
        Arc::make_mut(workspace.curve()).record(sample);
        Ok(count)
    }

    /// Whether the board is playing, or has been since the last status.
    fn is_in_play(&self, workspace: &Workspace) -> bool {
        workspace.is_playing() || self.status.playing
    }

    /// Refreshes whatever is due. The board must not need a rebuild.
    pub fn refresh(
        &mut self,
        workspace: &mut Workspace,
        request: &ViewRequest,
        state: LoopState,
        now: Instant,
    ) -> Result<Refresh> {
        let is_new_board = workspace.document().recipe().version().board
            != self.status.version.board
            || workspace.board().topology() != self.status.topology
            || workspace.board().rule().states() != self.status.rule.states();
        if is_new_board {
            self.view.hurry(now);
            self.count.hurry(now);
            self.overview.hurry(now);
            self.ramp.hurry(now);
            self.status.overview = None;
            self.status.burning = None;
            workspace.cell_history = None;
        }
        // All of a comparison's figures are of one generation, so none moves on without the view.
        if request.compares {
            match self.view.due() {
                Some(due) if due > now => {
                    self.count.postpone(due);
                    self.overview.postpone(due);
                    self.ramp.postpone(due);
                    self.burning.postpone(due);
                }
                Some(_) if workspace.comparison().partner_board().is_some() => {
                    self.count.hurry(now)
                }
                _ => {}
            }
        }
        // Commands must not wait while a look ahead compiles its kernel.
        let mut stand_in = None;
        if state.delays_kernels || !workspace.has_kernels_for(Upcoming::LookAhead)? {
            self.postpone_looks_ahead(now + POLL_INTERVAL);
            stand_in = request.without_changes();
            // In the last board's colours, a fresh soup would be flat.
            if is_new_board && let Some(region) = request.distant {
                let board = workspace.board();
                self.status.ramp = overlays::ramp_without_changes(board, region, &View::Empty)?;
            }
        }
        let request = stand_in.as_ref().unwrap_or(request);
        let refresh = match self.due() {
            Some(due) if due <= now => Refresh::Done,
            _ => Refresh::NothingDue,
        };

        // A refresh that fails is noted all the same, or it would be tried again at once.
        let mut outcome = Ok(());
        if self.view.is_due(now) {
            let start = Instant::now();
            outcome = outcome.and(self.refresh_view(workspace, request));
            self.view.refreshed(
                now,
                start.elapsed(),
                Self::frame_time(workspace, request, state),
            );
            self.has_new_picture = true;
            if stand_in.is_some() {
                self.view.invalidate();
            }
        }
        if self.count.is_due(now) {
            let start = Instant::now();
            outcome = outcome.and(self.refresh_count(workspace, request));
            self.count.refreshed(now, start.elapsed(), Duration::ZERO);
        }
        if self.overview.is_due(now) {
            let start = Instant::now();
            outcome = outcome.and(self.refresh_overview(workspace, request));
            self.overview
                .refreshed(now, start.elapsed(), OVERVIEW_INTERVAL);
        }
        if self.ramp.is_due(now) {
            let start = Instant::now();
            outcome = outcome.and(self.refresh_ramp(workspace.board(), request));
            self.ramp.refreshed(now, start.elapsed(), OVERVIEW_INTERVAL);
        }
        if self.burning.is_due(now) {
            let start = Instant::now();
            outcome = outcome.and(self.refresh_burning(workspace));
            self.burning
                .refreshed(now, start.elapsed(), OVERVIEW_INTERVAL);
        }
        outcome.map(|()| refresh)
    }

    fn postpone_looks_ahead(&mut self, until: Instant) {
        self.overview.postpone(until);
        self.ramp.postpone(until);
        self.burning.postpone(until);
    }

    /// The least time between two pictures.
    fn frame_time(workspace: &mut Workspace, request: &ViewRequest, state: LoopState) -> Duration {
        let mut frame = Speed::frame(request.limits_flashing);
        let adapter = workspace.board().adapter();
        if adapter.is_some_and(|gpu| gpu.is_software()) {
            frame = frame.max(SOFTWARE_FRAME);
        }
        if state.is_jumping {
            frame = frame.max(request.frame_cost.progress_interval());
        }
        frame
    }

    fn refresh_view(&mut self, workspace: &mut Workspace, request: &ViewRequest) -> Result<()> {
        let status = &mut self.status;
        status.partner_view = None;
        status.glows = None;
        status.lost_cells = Arc::default();
        let comparison = workspace.comparison();
        status.verdict = comparison.verdict().cloned().map(Arc::new);
        if let Some(partner) = comparison.partner_board() {
            status.partner_view = Some(copied_view(partner, request.region)?);
        }

        let board = workspace.board();
        status.view = match request.region {
            // A board's own textures are drawn live, and would be ahead of the partner's pane.
            region if status.partner_view.is_some() || request.wants_glows => {
                copied_view(board, region)?
            }
            Some(region) => board.view(region.area, region.level, region.layers)?,
            None => View::Empty,
        };
        status.close_up = match request.close_up {
            Some(area) => Some(Arc::new(CloseUp {
                area,
                cells: board.cells_behind(area)?,
            })),
            None => None,
        };
        self.refresh_glows(workspace, request)
    }

    fn refresh_glows(&mut self, workspace: &mut Workspace, request: &ViewRequest) -> Result<()> {
        let earlier = workspace.cell_history.take();
        let (true, View::Blocks(map)) = (request.wants_glows, &self.status.view) else {
            return Ok(());
        };
        let is_in_play = self.is_in_play(workspace);
        let board = workspace.board();
        let generation = board.generation();
        let leads_here = |earlier: &History| {
            is_in_play || generation.abs_diff(earlier.generation()) <= LONGEST_STEP_WITH_HISTORY
        };
        let earlier = earlier.filter(leads_here);
        let mut history = History::of(map, board.topology(), generation, earlier.as_ref());
        if let Some(envelope) = &request.envelope {
            let lost = overlays::mark_envelope(board, map, &mut history, envelope)?;
            self.status.lost_cells = Arc::new(lost);
        }
        self.status.glows = Some(history.glows().into());
        workspace.cell_history = Some(history);
        Ok(())
    }

    fn refresh_count(&mut self, workspace: &mut Workspace, request: &ViewRequest) -> Result<()> {
        let count = self.sample(workspace)?;
        self.status.population = Some(count.population);
        self.status.bounds = count.bounds;
        self.status.selected = match request.selection {
            Some(area) => overlays::selected(workspace.board(), area)?,
            None => None,
        };
        Ok(())
    }

    fn refresh_overview(&mut self, workspace: &mut Workspace, request: &ViewRequest) -> Result<()> {
        let generation = workspace.document().generation();
        // What changed on the way of a jump says nothing of what is active where it ends.
        let leads_here = |earlier: &Arc<Overview>| match generation.checked_sub(earlier.generation)
        {
            Some(elapsed) => elapsed <= LONGEST_STEP_WITH_HISTORY || workspace.is_playing(),
            None => false,
        };
        let earlier = self.status.overview.take().filter(leads_here);
        let source = match earlier.as_deref() {
            Some(earlier) => ActivitySource::Since(earlier),
            None if workspace.is_playing() => ActivitySource::None,
            None => ActivitySource::LookAhead,
        };
        if request.wants_overview {
            self.status.overview = overlays::overview(workspace.board(), source)?.map(Arc::new);
        }
        Ok(())
    }

    fn refresh_ramp(&mut self, board: &mut Board, request: &ViewRequest) -> Result<()> {
        self.status.ramp = match request.distant {
            Some(region) => overlays::fitted_ramp(board, region, &self.status.view)?,
            None => None,
        };
        Ok(())
    }

    fn refresh_burning(&mut self, workspace: &mut Workspace) -> Result<()> {
        let document = workspace.document();
        let origin = &document.recipe().origin;
        let generation = document.generation();
        let has_settled = document
            .timeline()
            .settling()
            .is_some_and(|cycle| cycle.since <= generation);
        let is_worth_counting =
            origin.seed().is_some() && generation - origin.generation >= ALL_ABLAZE && !has_settled;
        self.status.burning = None;
        if is_worth_counting {
            self.status.burning = overlays::burning_share(workspace.board())?;
        }
        Ok(())
    }

    /// Whether the board as it is now has been counted, and has no live cell.
    pub fn knows_board_is_empty(&self) -> bool {
        // Some of a Super rule's dead states go on changing by themselves.
        let may_change = self.status.rule.family() == Family::Super && self.status.bounds.is_some();
        self.count.due().is_none() && self.status.population == Some(0) && !may_change
    }

    /// Whether commands have ended that no status shows yet.
    pub fn lags_behind(&self, commands_done: u64) -> bool {
        self.status.commands_done < commands_done
    }

    /// Describes the board, and posts that with the events. Call it after `refresh`.
    pub fn publish(&mut self, workspace: &mut Workspace, state: LoopState, now: Instant) {
        let was_running = self.status.playing || self.status.is_jumping;
        self.describe_board(workspace);
        let status = &mut self.status;
        let is_news = status.commands_done != state.commands_done;
        status.is_ready = true;
        status.commands_done = state.commands_done;
        status.is_jumping = state.is_jumping;
        status.is_in_cycle = workspace.board().is_in_cycle();
        status.playing = workspace.is_playing();
        status.saves_revision = workspace.saves_revision();
        status.autosave_failure = workspace.autosave_failure();

        let is_running = status.playing || status.is_jumping;
        if is_running {
            status.generations_per_second = self.speedometer.measure(status.generation, now);
        } else {
            self.clear_speed();
        }
        self.mailbox
            .post(self.status.clone(), workspace.take_events());

        // While it runs, a new count is not worth a frame of its own.
        let has_new_picture = std::mem::take(&mut self.has_new_picture);
        if has_new_picture || is_news || !is_running || !was_running {
            self.mailbox.wake();
        }
    }

    /// Posts events, and the saves' revision, without a new look at the board.
    pub fn post_events(&mut self, workspace: &mut Workspace) {
        let events = workspace.take_events();
        let saves_revision = workspace.saves_revision();
        if !events.is_empty() || saves_revision != self.status.saves_revision {
            self.status.saves_revision = saves_revision;
            self.status.autosave_failure = workspace.autosave_failure();
            self.mailbox.post(self.status.clone(), events);
            self.mailbox.wake();
        }
    }

    fn describe_board(&mut self, workspace: &mut Workspace) {
        let status = &mut self.status;
        status.can_undo = workspace.can_undo();
        status.curve = workspace.curve().clone();

        let document = workspace.document();
        let is_altered = document.timeline().is_altered();
        if document.recipe().version() != status.version || is_altered != status.is_altered {
            status.notes = Arc::new(document.timeline().notes());
            status.is_altered = is_altered;
        }
        let recipe = document.recipe();
        status.file_name = recipe.file_name();
        // No run leads from a file to a generation before it.
        let is_before_file = recipe
            .file()
            .is_some_and(|file| document.generation() < file.generation);
        status.has_unsaved_changes = recipe.has_unsaved_changes() || is_before_file;
        status.is_work = StateSummary::of(&document.mark()).is_work;
        status.settling = document.timeline().settling();
        status.is_soup = recipe.is_soup();
        status.began_blank = recipe.began_blank();
        status.is_blank = recipe.is_blank();
        if recipe.version() != status.version {
            status.edits = recipe.steps.iter().map(|step| step.generation).collect();
        }
        let is_new_board = recipe.version().board != status.version.board;
        if is_new_board {
            status.seed = recipe.origin.seed();
            let cells = Some(&recipe.origin.cells)
                .filter(|cells| cells.tile_count() <= MOST_TILES_OF_SMALL_ORIGIN);
            status.small_origin =
                cells.and_then(|cells| cells.flattened(&document.setup().budget).ok());
            status.first_generation = recipe.origin.generation;
        }
        // After a Reset to another rule, or one that drops edits, the run has not been that far.
        let is_new_run = recipe.version() != status.version
            && document.generation() == status.first_generation
            && status.generation > status.first_generation;
        if is_new_board || is_new_run {
            let last_sample = status.curve.samples().last();
            status.last_generation = last_sample.map_or(0, |sample| sample.generation);
        }
        status.version = recipe.version();
        status.generation = document.generation();
        let last_edit = recipe.steps.last().map_or(0, |step| step.generation);
        status.last_generation = status.last_generation.max(status.generation).max(last_edit);
        status.can_redo = document.next_redo().is_some();
        status.chosen_engine = document.setup().engine;

        let needs_rebuild = document.needs_rebuild();
        let board = workspace.board();
        status.rule = board.rule();
        status.topology = board.topology();
        // Until it is rebuilt, the engine may be a mere stand-in.
        if !needs_rebuild {
            status.engine = board.kind();
            status.is_in_interim = board.is_in_interim();
            status.adapter = board.adapter().map(|gpu| gpu.name());
        }
        status.title = title_of(workspace.document().recipe(), status.rule).into();
    }
}

/// A picture that stays as it is when the board moves on.
fn copied_view(board: &mut Board, region: Option<VisibleRegion>) -> Result<View> {
    match region {
        Some(region) => board.copied_view(region.area, region.level, region.layers),
        None => Ok(View::Empty),
    }
}
