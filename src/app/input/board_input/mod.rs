//! The input side of any board on the screen: pointer, wheel, fingers, keyboard focus and the cell
//! cursor. It moves the camera itself, and leaves the cells to the board's owner.

mod cursor;
mod options;
mod pointer;
mod wheel;

pub use options::{BoardKey, InputOptions, Scrolling};

use super::gesture::{Event, Gesture, GestureContext, Intent, Tool};
use crate::document::Brush;
use crate::host::System;
use crate::life::{Cell, Rect};
use crate::render::Camera;
use egui::{
    CursorIcon, EventFilter, FocusDirection, Pos2, Response, Sense, Stroke, StrokeKind, Ui,
};
use glam::DVec2;
use pointer::{PointerTarget, to_dvec2};
use wheel::{Glide, Scroll};

/// The points that an arrow moves the board, while there is no cell cursor.
const PAN_PER_ARROW: f64 = 48.0;
/// With Shift, an arrow counts as no more than this many.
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
    /// It will ask for the focus when it is next shown.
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

/// What one call of `show` works on, and what it has found so far.
struct Pass<'a> {
    camera: &'a mut Camera,
    view_size: DVec2,
    pixels_per_point: f64,
    options: &'a InputOptions<'a>,
    intents: Vec<Intent>,
}

impl Pass<'_> {
    fn gesture_context(&self) -> GestureContext {
        GestureContext {
            camera: *self.camera,
            tool: self.options.tool,
            has_pattern_in_hand: self.options.has_pattern_in_hand,
            selection: self.options.selection,
            pixels_per_point: self.pixels_per_point,
        }
    }

    fn shows_single_cells(&self) -> bool {
        self.camera.level(self.pixels_per_point) == 0
    }

    /// Carries out an intent if it is for the camera, and in any case tells the board's owner.
    /// Only a move of a view that cannot move is dropped.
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

    /// A position on the screen as the camera takes it: from the middle of the view.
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

    /// Zooms smoothly by a power of two, about a point.
    pub fn glide(&mut self, about: DVec2, by: f64) {
        self.glide.add(about, by);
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
        let mut pass = Pass {
            camera,
            view_size: self.size(),
            pixels_per_point: ui.pixels_per_point().into(),
            options,
            intents: Vec::new(),
        };

        for event in &events {
            if let Some(event) = target.gesture_event(event) {
                self.feed_gesture(event, &mut pass);
            } else if let Some(pointer) = hover {
                self.scroll(event, pointer, &mut pass);
            }
        }
        if self.is_nudging && !options.has_pattern_in_hand {
            self.is_nudging = false;
            self.cursor = None;
        }
        self.update_focus(ui, &response, pass.camera);
        if self.has_focus {
            for &key in options.keys {
                self.press_key(key, &mut pass);
            }
        }
        self.advance_glide(ui, &mut pass);
        // Going round a torus changes the cells' coordinates, which a stroke or a selection holds.
        if self.gesture.is_idle() || self.gesture.is_panning() {
            pass.camera.keep_on(options.topology, pass.view_size);
        }

        self.hovered = hover.map(|pointer| pass.camera.cell_at(pointer));
        if hover.is_some() {
            ui.ctx().set_cursor_icon(self.pointer_icon(ui, &pass));
        }
        pass.intents
    }

    fn feed_gesture(&mut self, event: Event, pass: &mut Pass<'_>) {
        let context = pass.gesture_context();
        let is_press = matches!(
            event,
            Event::Press(..) | Event::Grab(..) | Event::FingerDown(..)
        );
        self.wants_focus |= is_press;
        // A pattern that the arrows have nudged stays there for a click, until the pointer moves on.
        let leaves_cursor = match event {
            Event::Move(at) => {
                context.has_pattern_in_hand && self.hovered != Some(context.camera.cell_at(at))
            }
            Event::Press(..) => !context.has_pattern_in_hand,
            _ => is_press,
        };
        if leaves_cursor {
            self.cursor = None;
        }
        for intent in self.gesture.handle(event, &context) {
            pass.emit(match intent {
                Intent::Place(cell) => Intent::Place(self.cursor.unwrap_or(cell)),
                other => other,
            });
        }
    }

    fn scroll(&mut self, event: &egui::Event, pointer: DVec2, pass: &mut Pass<'_>) {
        let Some(scrolling) = pass.options.scrolling else {
            return;
        };
        match Scroll::of(event, scrolling, System::CURRENT) {
            Some(Scroll::Zoom(by)) => pass.emit(Intent::Zoom(pointer, by)),
            Some(Scroll::Pan(by)) => pass.emit(Intent::Pan(by)),
            Some(Scroll::Notches { zoom, pan }) => {
                self.glide.add(pointer, zoom);
                if pan != DVec2::ZERO {
                    pass.emit(Intent::Pan(pan));
                }
            }
            None => {}
        }
    }

    /// A glide gives no intent, so the wheel does not stop the view from following a pattern.
    fn advance_glide(&mut self, ui: &Ui, pass: &mut Pass<'_>) {
        let seconds = ui.input(|input| input.stable_dt);
        let Some(by) = self.glide.advance(seconds.into()) else {
            return;
        };
        if pass.options.view_can_move() {
            pass.zoom(self.glide.about, by);
        }
        ui.ctx().request_repaint();
    }

    fn pointer_icon(&self, ui: &Ui, pass: &Pass<'_>) -> CursorIcon {
        let tool_aims_at_cells = match pass.options.tool {
            Tool::Select => true,
            Tool::Draw | Tool::Erase => pass.shows_single_cells(),
            Tool::Pan => false,
        };
        let context = pass.gesture_context();
        let is_on_selection = self
            .hovered
            .is_some_and(|cell| context.takes_hold_of_selection(cell));
        if self.gesture.is_panning() {
            CursorIcon::Grabbing
        } else if self.gesture.is_idle() && ui.input(|input| input.modifiers.shift) {
            CursorIcon::Grab
        } else if is_on_selection && !pass.options.has_pattern_in_hand {
            CursorIcon::Move
        } else if tool_aims_at_cells || pass.options.has_pattern_in_hand {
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

    /// With a cell cursor the arrows move it, and Space acts on its cell. A pattern in hand is nudged
    /// by giving it one. Otherwise the arrows move the selection, or else the view.
    fn press_key(&mut self, key: BoardKey, pass: &mut Pass<'_>) {
        if pass.options.has_pattern_in_hand && self.cursor.is_none() {
            self.cursor = Some(self.hovered.unwrap_or(pass.camera.centre()));
            self.is_nudging = true;
        }
        let Some(cursor) = self.cursor else {
            match key {
                BoardKey::Arrow(right, down)
                    if pass.options.selection.is_some() && pass.options.tool == Tool::Select =>
                {
                    pass.emit(Intent::MoveSelection(Cell::new(right, down)));
                }
                BoardKey::Arrow(right, down) => {
                    let steps = DVec2::new(right as f64, down as f64);
                    // The board moves the other way from the view.
                    let by = -PAN_PER_ARROW * steps.clamp_length_max(LONGEST_ARROW_PAN);
                    pass.emit(Intent::Pan(by));
                }
                BoardKey::Space => {}
            }
            return;
        };
        // Nobody can aim at a cell that is smaller than a pixel, so the first key only zooms in.
        let aims_at_cell = pass.options.has_pattern_in_hand || pass.options.tool != Tool::Select;
        if aims_at_cell && !pass.shows_single_cells() {
            pass.camera.look_at(cursor);
            pass.emit(Intent::Zoom(DVec2::ZERO, CURSOR_ZOOM - pass.camera.zoom()));
            return;
        }
        match key {
            BoardKey::Space => self.act_at_cursor(cursor, pass),
            BoardKey::Arrow(right, down) => self.move_cursor(cursor, [right, down], pass),
        }
    }

    fn act_at_cursor(&mut self, cursor: Cell, pass: &mut Pass<'_>) {
        if pass.options.has_pattern_in_hand {
            pass.emit(Intent::Place(cursor));
        } else if pass.options.tool != Tool::Select {
            pass.emit(Intent::BeginStroke(cursor, Brush::Toggle));
        } else if self.anchor.is_none() {
            self.anchor = Some(cursor);
            pass.emit(Intent::Select(Some(Rect::of_cell(cursor))));
        } else {
            // The selection has followed the cursor, and now stays as it is.
            self.anchor = None;
        }
    }

    fn move_cursor(&mut self, from: Cell, steps: [i64; 2], pass: &mut Pass<'_>) {
        let options = pass.options;
        let stride = cursor::stride(pass.camera, pass.pixels_per_point);
        let cells = steps.map(|steps| steps * stride);
        let Some(to) = cursor::step(from, cells, pass.camera, pass.view_size, options) else {
            return;
        };
        self.cursor = if options.view_can_move() {
            Some(cursor::follow(
                to,
                pass.camera,
                pass.view_size,
                options.topology,
            ))
        } else {
            Some(to)
        };
        if let Some(anchor) = self.anchor {
            let area = Rect::of_cell(anchor).union(Rect::of_cell(to));
            pass.emit(Intent::Select(Some(area)));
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
