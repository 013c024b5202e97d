//! The input side of any board on the screen: pointer, wheel, fingers, keyboard focus and the cell
//! cursor. It moves the camera itself, and leaves the cells to the board's owner.

mod cursor;
pub mod gesture;
mod wheel;

use crate::document::Brush;
use crate::host::System;
use crate::life::{Cell, Rect, Rule, Topology};
use crate::render::{Camera, Lattice};
use egui::{
    CursorIcon, EventFilter, FocusDirection, Id, Pos2, Response, Sense, Stroke, StrokeKind,
    TouchPhase, Ui,
};
use gesture::{Gesture, GestureContext, GestureEvent, Intent, Tool};
use glam::DVec2;
use wheel::{Glide, Scroll};

/// The points that an arrow moves the board, while there is no cell cursor.
const PAN_PER_ARROW: f64 = 48.0;
/// With Shift, an arrow pans by at most this many times `PAN_PER_ARROW`.
const LONGEST_ARROW_PAN: f64 = 4.0;
/// The zoom at which the cell cursor can be seen and aimed: 2^3 points a cell.
const CURSOR_ZOOM: f64 = 3.0;
/// Positions are cut off this many points from the view, where an `f32` is still exact enough.
const FARTHEST_OFFSET: f64 = 1e5;

pub struct BoardInput {
    gesture: Gesture,
    glide: Glide,
    /// The first corner of a selection that is being made with the keys.
    anchor: Option<Cell>,
    /// The cell cursor is there only for the pattern in hand, and goes with it.
    is_nudging: bool,
    /// Where the board was last shown.
    pub area: egui::Rect,
    pub has_focus: bool,
    /// The board will ask for the focus when it is next shown.
    pub wants_focus: bool,
    /// The cell cursor. It shows when it was asked for, or the focus came by Tab.
    pub cursor: Option<Cell>,
    /// The cell under the pointer.
    pub hovered: Option<Cell>,
}

impl Default for BoardInput {
    fn default() -> Self {
        Self {
            gesture: Gesture::default(),
            glide: Glide::default(),
            anchor: None,
            is_nudging: false,
            // Any size that is not empty will do until the first frame.
            area: egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(800.0, 600.0)),
            has_focus: false,
            wants_focus: false,
            cursor: None,
            hovered: None,
        }
    }
}

/// What one call of `show` works on, and the intents that it has found so far.
struct InputFrame<'a> {
    camera: &'a mut Camera,
    view_size: DVec2,
    pixels_per_point: f64,
    options: &'a InputOptions<'a>,
    intents: Vec<Intent>,
}

impl InputFrame<'_> {
    fn gesture_context(&self) -> GestureContext {
        GestureContext {
            camera: *self.camera,
            lattice: Lattice::of(
                self.options.rule,
                self.camera.points_per_cell() * self.pixels_per_point,
            ),
            tool: self.options.tool,
            has_pattern_in_hand: self.options.has_pattern_in_hand,
            selection: self.options.selection,
            pixels_per_point: self.pixels_per_point,
        }
    }

    fn shows_single_cells(&self) -> bool {
        self.camera.level(self.pixels_per_point) == 0
    }

    /// Records an intent for the board's owner. A pan or a zoom is also applied to the camera, or
    /// dropped if the view cannot move.
    fn emit(&mut self, intent: Intent) {
        match intent {
            Intent::Pan(_) | Intent::Zoom(..) if !self.options.view_can_move() => return,
            Intent::Pan(by) => self.camera.pan(by),
            Intent::Zoom(about, by) => self.zoom(about, by),
            _ => {}
        }
        self.intents.push(intent);
    }

    fn zoom(&mut self, about: DVec2, by: f64) {
        let present = self.camera.zoom();
        let range = Camera::zoom_range(self.options.topology, self.view_size);
        // A view that is already too far out goes no further, but does not jump back either.
        let zoom = (present + by).clamp(range.start().min(present), *range.end());
        self.camera.zoom_about(about, zoom);
    }
}

impl BoardInput {
    /// The view's size in points.
    pub fn size(&self) -> DVec2 {
        to_dvec2(self.area.size())
    }

    pub fn is_idle(&self) -> bool {
        self.gesture.is_idle()
    }

    /// The cell that the cursor or the pointer is on.
    pub fn pointed_at(&self) -> Option<Cell> {
        self.cursor.or(self.hovered)
    }

    /// A position on the screen in the camera's terms: as an offset from the middle of the view.
    pub fn offset_of(&self, position: Pos2) -> DVec2 {
        to_dvec2(position - self.area.center())
    }

    /// Where some cells are on the screen.
    pub fn place_of(&self, camera: &Camera, cells: Rect) -> egui::Rect {
        let limit = DVec2::splat(FARTHEST_OFFSET);
        let position_of = |cell: Cell| {
            let offset = camera.offset_of(cell).clamp(-limit, limit);
            self.area.center() + egui::vec2(offset.x as f32, offset.y as f32)
        };
        let top_left = position_of(cells.corner());
        let bottom_right = position_of(Cell::new(cells.right, cells.bottom));
        egui::Rect::from_min_max(top_left, bottom_right)
    }

    /// Smoothly doubles the size of a cell, about the middle of the view.
    pub fn zoom_in(&mut self) {
        self.glide.add(DVec2::ZERO, 1.0);
    }

    pub fn zoom_out(&mut self) {
        self.glide.add(DVec2::ZERO, -1.0);
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_moving()
    }

    pub fn stop_gliding(&mut self) {
        self.glide = Glide::default();
    }

    pub fn toggle_cursor(&mut self, camera: &Camera) {
        self.cursor = match self.cursor {
            Some(_) => None,
            None => Some(camera.centre()),
        };
        self.anchor = None;
        self.wants_focus = true;
    }

    /// Takes this frame's input for a board that fills `area`, and gives its intents in order.
    ///
    /// Pans and zooms have been applied to the camera already, each before the next event was
    /// looked at, so every cell in an intent is the one that was under the pointer at the time.
    /// They are given too, so that the owner can stop steering the camera itself.
    pub fn show(
        &mut self,
        ui: &Ui,
        area: egui::Rect,
        camera: &mut Camera,
        options: &InputOptions<'_>,
    ) -> Vec<Intent> {
        self.area = area;
        let id = ui.scope_id().with(options.name);
        let response = ui.interact(area, id, Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, options.name));

        let events = ui.input(|input| input.events.clone());
        let is_touch = |event: &egui::Event| matches!(event, egui::Event::Touch { .. });
        let target = PointerTarget {
            ui,
            id,
            area,
            is_touched: self.gesture.has_fingers() || events.iter().any(is_touch),
        };
        let hover = target.hover_position().map(|at| self.offset_of(at));
        let mut frame = InputFrame {
            camera,
            view_size: self.size(),
            pixels_per_point: ui.pixels_per_point().into(),
            options,
            intents: Vec::new(),
        };

        for event in &events {
            if let Some(event) = target.gesture_event(event) {
                self.feed_gesture(event, &mut frame);
            } else if let Some(pointer) = hover {
                self.scroll(event, pointer, &mut frame);
            }
        }
        if self.is_nudging && !options.has_pattern_in_hand {
            self.is_nudging = false;
            self.cursor = None;
        }
        self.update_focus(ui, &response, frame.camera);
        if self.has_focus {
            for &key in options.keys {
                self.press_key(key, &mut frame);
            }
        }
        self.advance_glide(ui, &mut frame);
        // Going round a torus changes the cells' coordinates, which a stroke or a selection holds.
        if self.gesture.is_idle() || self.gesture.is_panning() {
            frame.camera.keep_on(options.topology, frame.view_size);
        }

        self.hovered = hover.map(|pointer| frame.gesture_context().cell_at(pointer));
        if hover.is_some() {
            ui.ctx().set_cursor_icon(self.pointer_icon(ui, &frame));
        }
        frame.intents
    }

    fn feed_gesture(&mut self, event: GestureEvent, frame: &mut InputFrame<'_>) {
        let context = frame.gesture_context();
        let is_press = matches!(
            event,
            GestureEvent::Press(..) | GestureEvent::Grab(..) | GestureEvent::FingerDown(..)
        );
        self.wants_focus |= is_press;
        // A pattern that the arrows have nudged stays there for a click, until the pointer moves.
        let leaves_cursor = match event {
            GestureEvent::Move(at) => {
                context.has_pattern_in_hand && self.hovered != Some(context.cell_at(at))
            }
            GestureEvent::Press(..) => !context.has_pattern_in_hand,
            _ => is_press,
        };
        if leaves_cursor {
            self.cursor = None;
        }
        for intent in self.gesture.handle(event, &context) {
            frame.emit(match intent {
                Intent::Place(cell) => Intent::Place(self.cursor.unwrap_or(cell)),
                other => other,
            });
        }
    }

    fn scroll(&mut self, event: &egui::Event, pointer: DVec2, frame: &mut InputFrame<'_>) {
        let Some(scrolling) = frame.options.scrolling else {
            return;
        };
        match Scroll::of(event, scrolling, System::CURRENT) {
            Some(Scroll::Zoom(by)) => frame.emit(Intent::Zoom(pointer, by)),
            Some(Scroll::Pan(by)) => frame.emit(Intent::Pan(by)),
            Some(Scroll::Notches { zoom, pan }) => {
                self.glide.add(pointer, zoom);
                if pan != DVec2::ZERO {
                    frame.emit(Intent::Pan(pan));
                }
            }
            None => {}
        }
    }

    /// A glide gives no intent, so the wheel does not stop the view from following a pattern.
    fn advance_glide(&mut self, ui: &Ui, frame: &mut InputFrame<'_>) {
        let seconds = ui.input(|input| input.stable_dt);
        let Some(by) = self.glide.advance(seconds.into()) else {
            return;
        };
        if frame.options.view_can_move() {
            frame.zoom(self.glide.about, by);
        }
        ui.ctx().request_repaint();
    }

    fn pointer_icon(&self, ui: &Ui, frame: &InputFrame<'_>) -> CursorIcon {
        let tool_aims_at_cells = match frame.options.tool {
            Tool::Select => true,
            Tool::Draw | Tool::Erase => frame.shows_single_cells(),
            Tool::Pan => false,
        };
        let context = frame.gesture_context();
        let is_on_selection = self
            .hovered
            .is_some_and(|cell| context.takes_hold_of_selection(cell));
        if self.gesture.is_panning() {
            CursorIcon::Grabbing
        } else if self.gesture.is_idle() && ui.input(|input| input.modifiers.shift) {
            CursorIcon::Grab
        } else if is_on_selection && !frame.options.has_pattern_in_hand {
            CursorIcon::Move
        } else if tool_aims_at_cells || frame.options.has_pattern_in_hand {
            CursorIcon::Crosshair
        } else {
            CursorIcon::Grab
        }
    }

    /// Afterwards there is a cell cursor only if the board has the focus, and it is in view.
    fn update_focus(&mut self, ui: &Ui, response: &Response, camera: &Camera) {
        if self.wants_focus {
            self.wants_focus = false;
            response.request_focus();
        }
        self.has_focus = response.has_focus();
        if !self.has_focus {
            self.cursor = None;
            self.anchor = None;
            return;
        }

        let came_by_tab = matches!(
            ui.memory(egui::Memory::focused_via),
            Some(FocusDirection::Next | FocusDirection::Previous)
        );
        if came_by_tab && response.gained_focus() {
            self.cursor = Some(camera.centre());
            response.scroll_to_me(None);
        }
        // The view may have been sent elsewhere.
        if let Some(cursor) = self.cursor
            && !camera.visible(self.size()).contains(cursor)
        {
            self.cursor = Some(camera.centre());
        }

        // The arrows and Esc are the board's own; only Tab takes the focus away.
        let filter = EventFilter {
            tab: false,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    }

    /// With a cell cursor the arrows move it, and Space acts on its cell. A pattern in hand is
    /// nudged by showing a cursor for it. Otherwise the arrows move the selection, or else the
    /// view.
    fn press_key(&mut self, key: BoardKey, frame: &mut InputFrame<'_>) {
        if frame.options.has_pattern_in_hand && self.cursor.is_none() {
            self.cursor = Some(self.hovered.unwrap_or(frame.camera.centre()));
            self.is_nudging = true;
        }
        let Some(cursor) = self.cursor else {
            match key {
                BoardKey::Arrow(right, down)
                    if frame.options.selection.is_some() && frame.options.tool == Tool::Select =>
                {
                    frame.emit(Intent::MoveSelection(Cell::new(right, down)));
                }
                BoardKey::Arrow(right, down) => {
                    let steps = DVec2::new(right as f64, down as f64);
                    // The board moves the other way from the view.
                    let by = -PAN_PER_ARROW * steps.clamp_length_max(LONGEST_ARROW_PAN);
                    frame.emit(Intent::Pan(by));
                }
                BoardKey::Space => {}
            }
            return;
        };
        // Nobody can aim at a cell that is smaller than a pixel, so the first key only zooms in.
        let aims_at_cell = frame.options.has_pattern_in_hand || frame.options.tool != Tool::Select;
        if aims_at_cell && !frame.shows_single_cells() {
            frame.camera.look_at(cursor);
            frame.emit(Intent::Zoom(DVec2::ZERO, CURSOR_ZOOM - frame.camera.zoom()));
            return;
        }
        match key {
            BoardKey::Space => self.act_at_cursor(cursor, frame),
            BoardKey::Arrow(right, down) => self.move_cursor(cursor, [right, down], frame),
        }
    }

    fn act_at_cursor(&mut self, cursor: Cell, frame: &mut InputFrame<'_>) {
        if frame.options.has_pattern_in_hand {
            frame.emit(Intent::Place(cursor));
        } else if frame.options.tool != Tool::Select {
            frame.emit(Intent::BeginStroke(cursor, Brush::PLAIN));
        } else if self.anchor.is_none() {
            self.anchor = Some(cursor);
            frame.emit(Intent::Select(Some(Rect::of_cell(cursor))));
        } else {
            // The selection has followed the cursor, and now stays as it is.
            self.anchor = None;
        }
    }

    fn move_cursor(&mut self, from: Cell, steps: [i64; 2], frame: &mut InputFrame<'_>) {
        let options = frame.options;
        let stride = cursor::stride(frame.camera, frame.pixels_per_point);
        let cells = steps.map(|steps| steps * stride);
        let Some(to) = cursor::step(from, cells, frame.camera, frame.view_size, options) else {
            return;
        };
        self.cursor = if options.view_can_move() {
            Some(cursor::follow(
                to,
                frame.camera,
                frame.view_size,
                options.topology,
            ))
        } else {
            Some(to)
        };
        if let Some(anchor) = self.anchor {
            let area = Rect::of_cell(anchor).union(Rect::of_cell(to));
            frame.emit(Intent::Select(Some(area)));
        }
    }

    /// Outlines the cursor's cell, and the whole board to show that it has the keys.
    pub fn paint_cursor(&self, painter: &egui::Painter, camera: &Camera, colour: egui::Color32) {
        let Some(cursor) = self.cursor else {
            return;
        };
        let cell = self.place_of(camera, Rect::of_cell(cursor)).expand(1.0);
        painter.rect_stroke(cell, 2.0, Stroke::new(2.0, colour), StrokeKind::Outside);
        painter.rect_stroke(self.area, 0.0, Stroke::new(1.0, colour), StrokeKind::Inside);
    }
}

/// The keys of this frame that belong to whichever board has the focus.
#[derive(Clone, Copy, Debug)]
pub enum BoardKey {
    /// The steps to the right, and the steps down.
    Arrow(i64, i64),
    Space,
}

/// The user's settings for the wheel and the trackpad.
#[derive(Clone, Copy, Debug)]
pub struct Scrolling {
    pub zoom_sensitivity: f64,
    pub wheel_pans: bool,
}

pub struct InputOptions<'a> {
    /// The board's accessible name, which is also part of its widget id.
    pub name: &'a str,
    /// Decides the shape of the cells that are aimed at.
    pub rule: Rule,
    pub topology: Topology,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    pub selection: Option<Rect>,
    /// None if the user cannot move the view at all.
    pub scrolling: Option<Scrolling>,
    pub keys: &'a [BoardKey],
}

impl InputOptions<'_> {
    fn view_can_move(&self) -> bool {
        self.scrolling.is_some()
    }
}

fn to_dvec2(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// A board's place among the other widgets, in one frame.
struct PointerTarget<'a> {
    ui: &'a Ui,
    id: Id,
    area: egui::Rect,
    /// A finger is on the screen. egui reports it as a mouse too, and the mouse's events must then
    /// be ignored.
    is_touched: bool,
}

impl PointerTarget<'_> {
    /// Where the pointer is, if it is over the board.
    fn hover_position(&self) -> Option<Pos2> {
        let position = self.ui.input(|input| input.pointer.latest_pos())?;
        self.is_uncovered_at(position).then_some(position)
    }

    /// A gesture must begin on the board, but it goes on and ends wherever the pointer is.
    fn gesture_event(&self, event: &egui::Event) -> Option<GestureEvent> {
        match *event {
            egui::Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
                ..
            } => {
                if !pressed {
                    return Some(GestureEvent::Release(button));
                }
                let is_ours = !self.is_touched && self.takes_press_at(pos);
                let press = if modifiers.shift {
                    GestureEvent::Grab
                } else {
                    GestureEvent::Press
                };
                is_ours.then(|| press(button, self.offset(pos)))
            }
            egui::Event::PointerMoved(pos) => Some(GestureEvent::Move(self.offset(pos))),
            egui::Event::Touch { id, phase, pos, .. } => self.touch_event(id.0, phase, pos),
            egui::Event::WindowFocused(false) => Some(GestureEvent::FocusLost),
            _ => None,
        }
    }

    fn touch_event(&self, finger: u64, phase: TouchPhase, position: Pos2) -> Option<GestureEvent> {
        let offset = self.offset(position);
        match phase {
            TouchPhase::Start => self
                .takes_press_at(position)
                .then_some(GestureEvent::FingerDown(finger, offset)),
            TouchPhase::Move => Some(GestureEvent::FingerMove(finger, offset)),
            TouchPhase::End => Some(GestureEvent::FingerUp(finger)),
            TouchPhase::Cancel => Some(GestureEvent::FingerLost(finger)),
        }
    }

    fn offset(&self, position: Pos2) -> DVec2 {
        to_dvec2(position - self.area.center())
    }

    /// Whether the board is what is seen there, with no window or notice over it.
    fn is_uncovered_at(&self, position: Pos2) -> bool {
        let top_layer = self.ui.ctx().layer_id_at(position);
        self.area.contains(position)
            && self.ui.clip_rect().contains(position)
            && top_layer.is_none_or(|layer| layer == self.ui.layer_id())
    }

    /// A press that closes a menu, or that takes hold of a panel's edge, must not also draw.
    fn takes_press_at(&self, position: Pos2) -> bool {
        let context = self.ui.ctx();
        let drags_another = context.dragged_id().is_some_and(|id| id != self.id);
        self.is_uncovered_at(position) && !egui::Popup::is_any_open(context) && !drags_another
    }
}
