//! The main board on the screen: its camera and its selection, and what the view needs from the
//! document.

mod overlays;
mod steering;

use super::action::Action;
use super::board_input::gesture::Intent;
use super::board_input::{BoardInput, BoardKey, InputOptions};
use super::context::{Hand, UiContext, ViewSummary, WindowMode};
use super::first_minute::{self, FirstStep};
use super::lanes::GliderLane;
use super::settings::{SavedView, Settings};
use super::{inspector, look};
use crate::document::{
    Clip, Command, Course, Edit, Envelope, Status, Travel, ViewRequest, VisibleRegion,
};
use crate::engine::{Layers, View};
use crate::life::{Cell, Rect, Topology};
use crate::render::{Camera, Scene};
use egui::{Stroke, Ui};
use glam::Vec2;
use overlays::Overlays;
use steering::{FlightTarget, SteadyRamp, Steering};

/// One of the two boards of a comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PaneSide {
    Own,
    Partner,
}

/// The place of one board. A comparison has two.
struct Pane {
    side: PaneSide,
    area: egui::Rect,
    view: View,
}

pub struct Viewport {
    pub camera: Camera,
    pub selection: Option<Rect>,
    /// How far the selection has been dragged, until it is dropped.
    dragged_by: Option<Cell>,
    /// The selection has moved with its cells, by a drag, a nudge or a step.
    has_carried_cells: bool,
    pub input: BoardInput,
    partner_input: BoardInput,
    steering: Steering,
    /// A flight to the whole board begins after this frame's input, so that the tail of a scroll
    /// does not cancel it.
    wants_whole_board: bool,
    ramp: SteadyRamp,
    inspection: Option<String>,
    /// The boards to draw under this frame's panels.
    scenes: Vec<Scene>,
}

impl Default for Viewport {
    fn default() -> Self {
        let mut input = BoardInput::default();
        input.wants_focus = true;
        Self {
            camera: Camera::default(),
            selection: None,
            dragged_by: None,
            has_carried_cells: false,
            input,
            partner_input: BoardInput::default(),
            steering: Steering::default(),
            wants_whole_board: false,
            ramp: SteadyRamp::default(),
            inspection: None,
            scenes: Vec::new(),
        }
    }
}

impl Viewport {
    pub fn scenes(&self) -> &[Scene] {
        &self.scenes
    }

    pub fn focused_input(&self) -> Option<&BoardInput> {
        [&self.input, &self.partner_input]
            .into_iter()
            .find(|input| input.has_focus)
    }

    pub fn follows(&self) -> bool {
        self.steering.follows
    }

    pub fn set_following(&mut self, follows: bool) {
        self.steering.set_following(follows);
    }

    /// Also drops the selection, which the ship would leave behind.
    pub fn follow_ship(&mut self, course: Course) {
        if self.steering.follows {
            self.steering.follow_ship(course);
            self.selection = None;
        }
    }

    /// Makes the first view close enough to see gliders, however large the board is.
    pub fn start_close(&mut self) {
        self.steering.starts_close = true;
    }

    #[cfg(feature = "internals")]
    pub fn is_in_flight(&self) -> bool {
        self.wants_whole_board || self.steering.is_in_flight()
    }

    #[cfg(feature = "internals")]
    pub fn shows_ring(&self) -> bool {
        self.steering.ring.is_some()
    }

    /// None while the view is still to be fitted.
    pub fn settled_camera(&self) -> Option<Camera> {
        self.steering.is_fitted.then_some(self.camera)
    }

    pub fn restore(&mut self, saved: &SavedView) {
        self.camera = saved.camera.unwrap_or_default().mended();
        self.steering.is_fitted = saved.camera.is_some();
        self.steering.set_following(saved.follows);
        self.selection = None;
    }

    pub fn show_new_board(&mut self) {
        self.steering.is_fitted = false;
        self.selection = None;
    }

    /// Has the view that is still to be fitted show these cells, in place of the whole board.
    pub fn start_on(&mut self, area: Rect) {
        self.steering.first_area = Some(area);
    }

    /// Call this when the board's area is about to change. A close view is kept, since the user is
    /// then looking at something in particular.
    pub fn refit_if_far(&mut self) {
        let pixels_per_point = 1.0;
        if self.camera.level(pixels_per_point) > 0 {
            self.steering.is_fitted = false;
        }
    }

    /// Fits a board whose size has changed, whatever changed it.
    pub fn notice_change(&mut self, old: &Status, new: &Status) {
        let is_resized = match (old.topology.size(), new.topology.size()) {
            (Some(old), Some(new)) => old != new,
            (None, None) => false,
            // Giving a pattern edges, or taking them away, leaves it where it is.
            _ => old.version.board != new.version.board,
        };
        if old.version.board != new.version.board || old.rule != new.rule {
            self.steering.forget_ship();
        }
        if old.is_ready && is_resized {
            self.steering.is_fitted = false;
        }
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.selection = area;
        self.has_carried_cells = false;
    }

    /// Does at once what a command will do to the view, without waiting for the document.
    pub fn anticipate(&mut self, command: &Command) {
        match *command {
            // A second press must find the rectangle where the first will leave it.
            Command::Edit(Edit::Transform(area, transform)) => {
                self.selection = Some(Clip::frame_after(area, transform))
            }
            Command::Edit(Edit::Move(..)) | Command::AdvanceSelection(..) => {
                self.has_carried_cells = true
            }
            // Undo moves the cells back but not the selection, which would then cut through them.
            Command::Travel(Travel::Undo) if self.has_carried_cells => self.selection = None,
            Command::Open { .. } => self.steering.set_following(false),
            _ => {}
        }
    }

    pub fn request_focus(&mut self) {
        self.input.wants_focus = true;
    }

    pub fn toggle_cursor(&mut self) {
        self.input.toggle_cursor(&self.camera);
    }

    pub fn show_whole_board(&mut self) {
        self.wants_whole_board = true;
    }

    pub fn fly_to(&mut self, cell: Cell) {
        self.steering.fly_to(FlightTarget::Cell(cell));
    }

    pub fn look_at(&mut self, cell: Cell) {
        self.camera.look_at(cell);
        self.steering.yield_to_user();
    }

    pub fn summary(
        &self,
        status: &Status,
        settings: &Settings,
        mode: WindowMode,
        pixels_per_point: f32,
    ) -> ViewSummary {
        let visible = self.camera.visible(self.input.size());
        let is_small_part_of = |whole: Rect| {
            visible.width() < whole.width() / 2 || visible.height() < whole.height() / 2
        };
        let sees_small_part = status
            .topology
            .extent(status.bounds)
            .is_some_and(is_small_part_of);
        let pointed_at = self.input.pointed_at().or(self.partner_input.pointed_at());
        ViewSummary {
            camera: self.camera,
            area: self.input.area,
            visible,
            follows: self.steering.follows,
            selection: self.selection,
            has_cursor: self.input.cursor.is_some(),
            can_show_glows: self
                .in_view(pixels_per_point)
                .can_show_glows(status, settings, mode),
            ramp: self.ramp.shown(),
            is_dragging: !self.input.is_idle(),
            pointed_at: pointed_at.and_then(|cell| status.topology.locate(cell)),
            shows_counts: self.shows_counts(settings),
            inspection: self.inspection.clone(),
            wants_minimap: settings.shows_minimap && mode == WindowMode::Board && sees_small_part,
        }
    }

    fn shows_counts(&self, settings: &Settings) -> bool {
        settings.shows_counts && self.camera.points_per_cell() >= inspector::SMALLEST_CELL
    }

    fn in_view(&self, pixels_per_point: f32) -> InView {
        InView {
            visible: self.camera.visible(self.input.size()),
            level: self.camera.level(pixels_per_point.into()),
        }
    }

    /// The parts of a request that depend on the view. It asks for no picture until the view has
    /// been fitted.
    pub fn request(
        &self,
        status: &Status,
        settings: &Settings,
        mode: WindowMode,
        hand: &Hand,
        pixels_per_point: f32,
    ) -> ViewRequest {
        if !self.steering.is_fitted {
            return ViewRequest::default();
        }
        let with_paste = self.input.pointed_at().and_then(|cell| hand.paste_at(cell));
        let envelope = Envelope {
            with_rule: hand.rule().filter(|_| with_paste.is_some()),
            with_paste,
        };
        let in_view = self.in_view(pixels_per_point);
        ViewRequest {
            selection: self.selection,
            ..in_view.request(status, settings, mode, envelope)
        }
    }

    /// Draws no board in this frame.
    pub fn hide(&mut self) {
        self.scenes.clear();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        keys: &[BoardKey],
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        self.scenes.clear();
        let whole = ui.available_rect_before_wrap();
        if whole.size().min_elem() < 8.0 {
            return;
        }
        let panes = panes_in(whole, context);
        if panes.len() == 1 {
            self.partner_input = BoardInput::default();
        } else {
            let stroke = Stroke::new(2.0, ui.visuals().weak_text_color());
            ui.painter()
                .vline(whole.center().x, whole.y_range(), stroke);
        }
        // Panels take a frame to find their size, and a fit must wait for that.
        let is_laid_out = self.input.area == panes[0].area;
        for pane in &panes {
            self.take_input(ui, pane, keys, context, actions);
        }
        // Steering comes after the input, because the user aimed at the last picture.
        let awaits_partner = context.mode == WindowMode::Compare
            && context.status.verdict.is_none()
            && context.status.busy.is_some();
        if !is_laid_out {
            ui.ctx().request_repaint();
        } else if context.status.is_ready && !awaits_partner {
            self.steer(ui, context);
        }
        if self.input.is_idle() && self.partner_input.is_idle() {
            self.dragged_by = None;
        }
        self.inspection = None;
        for pane in panes {
            self.paint_overlays(ui, &pane, context);
            self.scenes.push(self.scene_of(ui, pane, context));
        }
    }

    fn take_input(
        &mut self,
        ui: &Ui,
        pane: &Pane,
        keys: &[BoardKey],
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        let (input, name) = match pane.side {
            PaneSide::Own => (&mut self.input, "The board"),
            PaneSide::Partner => (&mut self.partner_input, "The partner's board"),
        };
        let options = InputOptions {
            name,
            rule: context.status.rule,
            topology: context.status.topology,
            tool: context.settings.tool,
            has_pattern_in_hand: context.hand.has_pattern(),
            selection: self.selection,
            scrolling: Some(context.settings.scrolling()),
            keys,
        };
        for intent in input.show(ui, pane.area, &mut self.camera, &options) {
            let command = self.carry_out(intent, context);
            actions.extend(command.map(Action::Send));
        }
    }

    /// Gives the command for an intent that changes cells. In a comparison the command applies to
    /// both boards.
    fn carry_out(&mut self, intent: Intent, context: &UiContext<'_>) -> Option<Command> {
        let topology = context.status.topology;
        Some(match intent {
            Intent::Pan(_) | Intent::Zoom(..) => {
                self.steering.yield_to_user();
                return None;
            }
            Intent::Select(area) => {
                self.select(area.and_then(|area| selectable_part(area, topology)));
                return None;
            }
            Intent::DragSelection(by) => {
                self.dragged_by = Some(by);
                return None;
            }
            Intent::MoveSelection(by) => {
                let area = self.selection?;
                // A second nudge must find the rectangle where the first will leave it.
                let moved = area.moved(by.x, by.y);
                if selectable_part(moved, topology) == Some(moved) {
                    self.selection = Some(moved);
                }
                Command::Edit(Edit::Move(area, by))
            }
            Intent::BeginStroke(cell, brush) => {
                let brush = brush.with_state(context.hand.state_under(context.status.rule));
                Command::Edit(Edit::BeginStroke(cell, brush))
            }
            Intent::ExtendStroke(cells) => Command::Edit(Edit::ExtendStroke(cells)),
            Intent::RetractStroke => Command::RetractStroke,
            Intent::Place(centre) => {
                let paste = context.hand.paste_at(centre)?;
                if self.camera.points_per_cell() < 1.0 {
                    self.steering.fly_to(FlightTarget::CloserTo(paste.frame()));
                }
                let rule = context.hand.rule();
                Command::Edit(Edit::Place { paste, rule })
            }
        })
    }

    fn steer(&mut self, ui: &Ui, context: &UiContext<'_>) {
        if self.wants_whole_board {
            self.wants_whole_board = false;
            self.input.stop_gliding();
            self.steering.fly_to(FlightTarget::WholeBoard);
        } else if !self.steering.is_fitted {
            self.input.stop_gliding();
        } else if self.input.is_gliding() {
            self.steering.end_flight();
        }
        let frame_time = f64::from(ui.input(|input| input.stable_dt));
        let easing = if context.settings.limits_flashing {
            None
        } else {
            Some(frame_time)
        };
        let is_moving =
            self.steering
                .steer(&mut self.camera, context.status, self.input.size(), easing);
        // A running board asks for frames itself, and more frames would slow it down.
        let is_running = context.status.playing || context.status.is_jumping;
        let time_to_fade = if is_running {
            f64::from(ui.input(|input| input.unstable_dt))
        } else {
            frame_time
        };
        let is_fading = self.ramp.follow(context.status.ramp, time_to_fade);
        self.steering.age_ring(frame_time);
        if is_moving || self.steering.ring.is_some() || (is_fading && !is_running) {
            ui.ctx().request_repaint();
        }
    }

    fn scene_of(&self, ui: &Ui, pane: Pane, context: &UiContext<'_>) -> Scene {
        let scale = ui.pixels_per_point();
        let pixel_at = |at: egui::Pos2| (Vec2::new(at.x, at.y) * scale).round().as_uvec2();
        Scene {
            view: pane.view,
            glows: match pane.side {
                PaneSide::Own => context.status.glows.clone(),
                PaneSide::Partner => None,
            },
            ramp: self.ramp.shown(),
            rule: context.status.rule,
            topology: context.status.topology,
            camera: self.camera,
            palette: context.settings.styled(look::palette(ui)),
            dims_copies: !self.steering.follows_ship(),
            shows_grid: context.settings.shows_grid,
            corner: pixel_at(pane.area.min),
            size: pixel_at(pane.area.max) - pixel_at(pane.area.min),
            pixels_per_point: scale.into(),
        }
    }

    fn paint_overlays(&mut self, ui: &Ui, pane: &Pane, context: &UiContext<'_>) {
        let input = match pane.side {
            PaneSide::Own => &self.input,
            PaneSide::Partner => &self.partner_input,
        };
        let overlays = Overlays {
            ui,
            painter: ui.painter_at(pane.area),
            input,
            camera: &self.camera,
            status: context.status,
        };
        overlays.paint_joins();
        if let Some(lane) = GliderLane::on_board(context.status) {
            overlays.paint_lane(&lane, Cell::default());
        }
        if context.first_step == Some(FirstStep::Draw) {
            overlays.paint_outlines(first_minute::glider().cells(), Cell::default());
        }
        if let Some(selection) = self.selection {
            let by = self.dragged_by.unwrap_or_default();
            overlays.paint_selection(selection.moved(by.x, by.y));
            if self.dragged_by.is_some() {
                overlays.paint_dragged_cells(selection, by);
            }
        }
        if let Some(ring) = self.steering.ring {
            overlays.paint_ring(ring.cell, ring.opacity());
        }
        if let (WindowMode::Compare, Some(verdict)) = (context.mode, &context.status.verdict) {
            overlays.paint_verdict(verdict);
        }
        if let Some(pattern) = &context.hand.pattern {
            overlays.paint_ghost(&pattern.clip, pattern.rule.unwrap_or(context.status.rule));
        }
        if pane.side == PaneSide::Own && self.shows_counts(context.settings) {
            self.inspection = overlays.paint_counts();
        }
        overlays.paint_cursor();
    }
}

fn panes_in(whole: egui::Rect, context: &UiContext<'_>) -> Vec<Pane> {
    let own = |area| Pane {
        side: PaneSide::Own,
        area,
        view: context.status.view.clone(),
    };
    let (WindowMode::Compare, Some(view)) = (context.mode, &context.status.partner_view) else {
        return vec![own(whole)];
    };
    let middle = whole.center().x;
    let partner = Pane {
        side: PaneSide::Partner,
        area: whole.with_min_x(middle + 2.0),
        view: view.clone(),
    };
    vec![own(whole.with_max_x(middle - 2.0)), partner]
}

/// A selection may cross a seam, but may not go round more than once or beyond a wall.
fn selectable_part(area: Rect, topology: Topology) -> Option<Rect> {
    let board_area = topology.area();
    match topology {
        Topology::Wrap(_) => Some(Rect::at(
            area.corner(),
            area.width().min(board_area.width()),
            area.height().min(board_area.height()),
        )),
        Topology::Dead(_) | Topology::Plane | Topology::Surface(_) | Topology::Tube(_) => {
            area.intersection(board_area)
        }
    }
}

/// Ages, trails and the envelope are computed on the CPU, which is too slow for more cells.
const MOST_CELLS_WITH_GLOWS: u128 = 1 << 20;

/// The cells that a camera shows.
#[derive(Clone, Copy)]
struct InView {
    visible: Rect,
    level: u32,
}

impl InView {
    fn can_show_glows(self, status: &Status, settings: &Settings, mode: WindowMode) -> bool {
        let is_close = self.level == 0 && self.visible.area() <= MOST_CELLS_WITH_GLOWS;
        let is_by_activity = settings.shows_activity && status.rule.is_two_state();
        is_close && mode == WindowMode::Board && !is_by_activity && status.rule.states() == 2
    }

    /// Fills in the fields that depend on the camera.
    fn request(
        self,
        status: &Status,
        settings: &Settings,
        mode: WindowMode,
        envelope: Envelope,
    ) -> ViewRequest {
        let layers = if settings.shows_activity && status.rule.is_two_state() {
            Layers::CellsAndChanges
        } else {
            Layers::Cells
        };
        let whole = VisibleRegion {
            area: self.with_margin(),
            level: self.level,
            layers,
        };
        let is_any_on = settings.colours_by_age || settings.shows_trails || settings.shows_envelope;
        let wants_glows = is_any_on && self.can_show_glows(status, settings, mode);
        // The board's own textures are drawn as they are; only the level matters then.
        let is_direct = matches!(status.view, View::Device(_))
            && mode != WindowMode::Compare
            && layers == Layers::Cells
            && !wants_glows;
        let area = if is_direct { Rect::ORIGIN } else { whole.area };
        ViewRequest {
            region: Some(VisibleRegion { area, ..whole }),
            wants_glows,
            envelope: (wants_glows && settings.shows_envelope).then_some(envelope),
            distant: (self.level > 0 && layers == Layers::Cells && status.rule.states() == 2)
                .then_some(whole),
            ..ViewRequest::default()
        }
    }

    /// The visible cells and some more, on a coarse grid, so that most small moves need nothing
    /// new.
    fn with_margin(self) -> Rect {
        // A square of the grid is 64 blocks wide, but at most 2^60 cells, to fit an `i64`.
        let grid_level = self.level.min(54) + 6;
        let squares = self.visible.in_blocks(grid_level).grown(1);
        let edge = |square: i64| square.saturating_mul(1 << grid_level);
        let area = Rect {
            left: edge(squares.left),
            top: edge(squares.top),
            right: edge(squares.right),
            bottom: edge(squares.bottom),
        };
        area.intersection(Rect::EVERYWHERE).unwrap_or(self.visible)
    }
}
