//! The input side of any board on the screen: pointer, wheel, fingers, keyboard focus and the cell
//! cursor. It moves the camera itself, and hands back what is meant for the cells.

use super::gesture::{Event, Gesture, Intent, Scope, Tool};
use crate::document::Brush;
use crate::life::{Cell, Rect, Topology};
use crate::render::Camera;
use egui::{
    CursorIcon, EventFilter, FocusDirection, MouseWheelUnit, Pos2, Sense, Stroke, StrokeKind,
    TouchPhase, Ui,
};
use glam::DVec2;

/// Powers of two for one notch of the wheel, and for one point of a trackpad's scroll.
const ZOOM_PER_NOTCH: f64 = 0.5;
const ZOOM_PER_POINT: f64 = 0.01;
/// A zoom covers most of its way in this many seconds.
const GLIDE_TIME: f64 = 0.06;
const PAN_PER_ARROW: f64 = 48.0;

/// The keys of this frame that belong to whichever board has the focus.
#[derive(Clone, Copy, Debug)]
pub enum BoardKey {
    Arrow(i64, i64),
    Space,
}

pub struct InputOptions<'a> {
    /// Its accessible name, which also tells it from other boards.
    pub name: &'a str,
    pub topology: Topology,
    pub tool: Tool,
    pub has_pattern_in_hand: bool,
    /// None if the view stays where it is.
    pub zoom_sensitivity: Option<f64>,
    pub keys: &'a [BoardKey],
}

pub struct BoardInput {
    gesture: Gesture,
    /// The zoom still to come, and the point that it is about.
    glide: (DVec2, f64),
    /// The corner of a selection that is being made with the keys.
    anchor: Option<Cell>,
    pub area: egui::Rect,
    pub has_focus: bool,
    pub wants_focus: bool,
    /// It shows when it was asked for, or the focus came by Tab.
    pub cursor: Option<Cell>,
    pub hovered: Option<Cell>,
}

impl Default for BoardInput {
    fn default() -> Self {
        let area = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(800.0, 600.0));
        Self {
            gesture: Gesture::default(),
            glide: Default::default(),
            anchor: None,
            area,
            has_focus: false,
            wants_focus: false,
            cursor: None,
            hovered: None,
        }
    }
}

fn wide(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl BoardInput {
    pub fn size(&self) -> DVec2 {
        wide(self.area.size())
    }

    pub fn is_idle(&self) -> bool {
        self.gesture.is_idle()
    }

    /// The cell that the cursor or the pointer is on.
    pub fn pointed_at(&self) -> Option<Cell> {
        self.cursor.or(self.hovered)
    }

    pub fn offset_of(&self, position: Pos2) -> DVec2 {
        wide(position - self.area.center())
    }

    /// Where some cells are on the screen.
    pub fn place_of(&self, camera: &Camera, cells: Rect) -> egui::Rect {
        let corner = |cell: Cell| {
            let offset = camera
                .offset_of(cell)
                .clamp(DVec2::splat(-1e5), DVec2::splat(1e5));
            self.area.center() + egui::vec2(offset.x as f32, offset.y as f32)
        };
        egui::Rect::from_min_max(
            corner(cells.corner()),
            corner(Cell::new(cells.right, cells.bottom)),
        )
    }

    /// Zooms smoothly by a power of two, about a point.
    pub fn glide(&mut self, about: DVec2, by: f64) {
        self.glide = (about, self.glide.1 + by);
    }

    pub fn toggle_cursor(&mut self, camera: &Camera) {
        (self.cursor, self.anchor, self.wants_focus) =
            (self.cursor.xor(Some(camera.centre())), None, true);
    }

    pub fn stop_gliding(&mut self) {
        self.glide.1 = 0.0;
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        area: egui::Rect,
        camera: &mut Camera,
        setting: &InputOptions<'_>,
    ) -> Vec<Intent> {
        self.area = area;
        let response = ui.interact(
            area,
            ui.scope_id().with(setting.name),
            Sense::click_and_drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, setting.name));
        let (mut intents, events) = (Vec::new(), ui.input(|input| input.events.clone()));
        // The toolkit makes a mouse of the first finger as well; only one of the two may count.
        let is_touched = self.gesture.has_fingers()
            || events
                .iter()
                .any(|event| matches!(event, egui::Event::Touch { .. }));
        let is_open = |at: Pos2| {
            area.contains(at)
                && ui.clip_rect().contains(at)
                && ui
                    .ctx()
                    .layer_id_at(at)
                    .is_none_or(|layer| layer == ui.layer_id())
        };
        let takes_press = |at: Pos2| {
            is_open(at)
                && !egui::Popup::is_any_open(ui.ctx())
                && ui
                    .ctx()
                    .dragged_id()
                    .is_none_or(|dragged| dragged == response.id)
        };
        let pointer = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|&at| is_open(at));

        for event in events {
            let offset = |at| self.offset_of(at);
            let event = match event {
                egui::Event::PointerButton {
                    pos,
                    button,
                    pressed: true,
                    ..
                } if !is_touched && takes_press(pos) => Event::Press(button, offset(pos)),
                egui::Event::PointerButton {
                    button,
                    pressed: false,
                    ..
                } => Event::Release(button),
                egui::Event::PointerMoved(pos) => Event::Move(offset(pos)),
                egui::Event::Touch { id, phase, pos, .. } => match phase {
                    TouchPhase::Start if takes_press(pos) => Event::FingerDown(id.0, offset(pos)),
                    TouchPhase::Start => continue,
                    TouchPhase::Move => Event::FingerMove(id.0, offset(pos)),
                    TouchPhase::End => Event::FingerUp(id.0),
                    TouchPhase::Cancel => Event::FingerLost(id.0),
                },
                other => {
                    if let Some(intent) =
                        pointer.and_then(|at| self.scroll(&other, self.offset_of(at), setting))
                    {
                        self.apply(intent, camera, setting, &mut intents);
                    }
                    continue;
                }
            };
            if matches!(event, Event::Press(..) | Event::FingerDown(..)) {
                (self.wants_focus, self.cursor) = (true, None);
            }
            let scope = Scope {
                camera: *camera,
                tool: setting.tool,
                has_pattern_in_hand: setting.has_pattern_in_hand,
                pixels_per_point: ui.pixels_per_point().into(),
            };
            for intent in self.gesture.handle(event, &scope) {
                self.apply(intent, camera, setting, &mut intents);
            }
        }

        self.follow_focus(ui, &response, camera);
        for &key in setting.keys.iter().filter(|_| response.has_focus()) {
            if let Some(intent) = self.press_key(key, camera, setting) {
                self.apply(intent, camera, setting, &mut intents);
            }
        }
        if self.glide.1 != 0.0 {
            let share = 1.0 - (-f64::from(ui.input(|input| input.stable_dt)) / GLIDE_TIME).exp();
            let by = if self.glide.1.abs() < 0.01 {
                self.glide.1
            } else {
                self.glide.1 * share
            };
            self.glide.1 -= by;
            self.apply(
                Intent::Zoom(self.glide.0, by),
                camera,
                setting,
                &mut Vec::new(),
            );
            ui.ctx().request_repaint();
        }
        if self.gesture.is_idle() || self.gesture.is_panning() {
            camera.keep_on(setting.topology, self.size());
        }
        self.hovered = pointer.map(|at| camera.cell_at(self.offset_of(at)));
        if pointer.is_some() {
            let draws = setting.tool == Tool::Select
                || (setting.tool != Tool::Pan && camera.level(ui.pixels_per_point().into()) == 0);
            ui.ctx().set_cursor_icon(match () {
                () if self.gesture.is_panning() => CursorIcon::Grabbing,
                () if draws || setting.has_pattern_in_hand => CursorIcon::Crosshair,
                () => CursorIcon::Grab,
            });
        }
        intents
    }

    fn scroll(
        &mut self,
        event: &egui::Event,
        at: DVec2,
        setting: &InputOptions<'_>,
    ) -> Option<Intent> {
        let sensitivity = setting.zoom_sensitivity?;
        match *event {
            egui::Event::Zoom(factor) => {
                Some(Intent::Zoom(at, f64::from(factor).log2() * sensitivity))
            }
            egui::Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                modifiers,
                ..
            } if modifiers.ctrl || modifiers.command => Some(Intent::Zoom(
                at,
                f64::from(delta.y) * ZOOM_PER_POINT * sensitivity,
            )),
            egui::Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                ..
            } => Some(Intent::Pan(wide(delta))),
            egui::Event::MouseWheel { delta, .. } if delta.is_finite() => {
                self.glide(at, f64::from(delta.y) * ZOOM_PER_NOTCH * sensitivity);
                (delta.x != 0.0).then(|| Intent::Pan(DVec2::X * f64::from(delta.x) * PAN_PER_ARROW))
            }
            _ => None,
        }
    }

    fn apply(
        &self,
        intent: Intent,
        camera: &mut Camera,
        setting: &InputOptions<'_>,
        intents: &mut Vec<Intent>,
    ) {
        match intent {
            Intent::Pan(_) | Intent::Zoom(..) if setting.zoom_sensitivity.is_none() => return,
            Intent::Pan(by) => camera.pan(by),
            Intent::Zoom(about, by) => {
                let (farthest, closest) = Camera::zoom_range(setting.topology, self.size());
                camera.zoom_about(
                    about,
                    (camera.zoom() + by).clamp(farthest.min(camera.zoom()), closest),
                );
            }
            _ => {}
        }
        intents.push(intent);
    }

    fn follow_focus(&mut self, ui: &Ui, response: &egui::Response, camera: &Camera) {
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        let by_tab = matches!(
            ui.memory(egui::Memory::focused_via),
            Some(FocusDirection::Next | FocusDirection::Previous)
        );
        self.has_focus = response.has_focus();
        if !self.has_focus {
            (self.cursor, self.anchor) = (None, None);
            return;
        }
        if by_tab && response.gained_focus() {
            self.cursor = Some(camera.centre());
            response.scroll_to_me(None);
        }
        // The cursor must be seen: the view may have been sent elsewhere.
        if self
            .cursor
            .is_some_and(|cursor| !camera.visible(self.size()).contains(cursor))
        {
            self.cursor = Some(camera.centre());
        }
        let filter = EventFilter {
            tab: false,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    }

    fn press_key(
        &mut self,
        key: BoardKey,
        camera: &mut Camera,
        setting: &InputOptions<'_>,
    ) -> Option<Intent> {
        const READABLE_ZOOM: f64 = 3.0;
        let Some(cursor) = self.cursor else {
            let BoardKey::Arrow(dx, dy) = key else {
                return None;
            };
            return Some(Intent::Pan(
                DVec2::new(dx as f64, dy as f64).clamp_length_max(4.0) * -PAN_PER_ARROW,
            ));
        };
        if camera.zoom() < 0.0 && setting.tool != Tool::Select {
            camera.look_at(cursor);
            return Some(Intent::Zoom(DVec2::ZERO, READABLE_ZOOM - camera.zoom()));
        }
        match (key, setting.tool) {
            (BoardKey::Space, _) if setting.has_pattern_in_hand => Some(Intent::Place(cursor)),
            (BoardKey::Space, Tool::Select) => {
                self.anchor = self.anchor.xor(Some(cursor));
                self.anchor
                    .map(|anchor| Intent::Select(Some(Rect::of_cell(anchor))))
            }
            (BoardKey::Space, _) => Some(Intent::BeginStroke(cursor, Brush::Toggle)),
            (BoardKey::Arrow(dx, dy), _) => {
                let stride = (-camera.zoom() + 2.0).exp2().max(1.0) as i64;
                let moved = cursor.offset(dx * stride, dy * stride);
                let in_view = setting.zoom_sensitivity.is_some()
                    || camera
                        .visible(self.size() - camera.points_per_cell())
                        .contains(moved);
                let moved = Some(moved)
                    .filter(|&moved| in_view && setting.topology.locate(moved).is_some())?;
                self.cursor = Some(moved);
                let (offset, room) = (
                    camera.offset_of(moved),
                    (self.size() / 2.0 - 2.0 * camera.points_per_cell().max(8.0)).max(DVec2::ZERO),
                );
                if setting.zoom_sensitivity.is_some() {
                    camera.pan(offset.clamp(-room, room) - offset);
                    let followed = camera.centre();
                    camera.keep_on(setting.topology, self.size());
                    // Round a torus, the cursor goes with the view.
                    self.cursor = Some(moved.offset(
                        camera.centre().x - followed.x,
                        camera.centre().y - followed.y,
                    ));
                }
                self.anchor.map(|anchor| {
                    Intent::Select(Some(Rect::of_cell(anchor).union(Rect::of_cell(moved))))
                })
            }
        }
    }

    pub fn paint_cursor(&self, painter: &egui::Painter, camera: &Camera, colour: egui::Color32) {
        if let Some(cursor) = self.cursor {
            painter.rect_stroke(
                self.place_of(camera, Rect::of_cell(cursor)).expand(1.0),
                2.0,
                Stroke::new(2.0, colour),
                StrokeKind::Outside,
            );
            painter.rect_stroke(self.area, 0.0, Stroke::new(1.0, colour), StrokeKind::Inside);
        }
    }
}
