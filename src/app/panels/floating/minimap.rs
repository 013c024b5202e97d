//! A small picture of the whole board, with the view outlined on it.

use super::frames::card;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::context::ViewSummary;
use crate::app::look;
use crate::app::panels::widgets::name_for_readers;
use crate::document::Overview;
use crate::life::Rect;
use egui::{Align2, Role, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2, vec2};
use std::sync::Arc;

const SMALLEST_OUTLINE: f32 = 5.0;

#[derive(Default)]
pub struct Minimap {
    /// The overview that `texture` was made of.
    overview: Option<Arc<Overview>>,
    texture: Option<TextureHandle>,
}

impl Minimap {
    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let view = &context.view;
        let (true, Some(overview)) = (view.wants_minimap, &context.status.overview) else {
            return;
        };
        if !self
            .overview
            .as_ref()
            .is_some_and(|kept| Arc::ptr_eq(kept, overview))
        {
            self.overview = Some(overview.clone());
            self.texture = look::texture_of(ui.ctx(), &overview.picture);
        }
        let Some(texture) = &self.texture else { return };
        card(ui, "minimap", view.area, Align2::RIGHT_BOTTOM, |ui| {
            show_map(ui, texture, overview.area, view, actions)
        });
    }
}

fn show_map(
    ui: &mut Ui,
    texture: &TextureHandle,
    whole: Rect,
    view: &ViewSummary,
    actions: &mut Vec<Action>,
) {
    let side = (view.area.height() / 4.0).clamp(70.0, 128.0);
    let (frame, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::CLICK | Sense::DRAG);
    name_for_readers(&response, Role::Image, "Minimap");
    let picture = look::paint_texture(ui, frame, texture);
    let points_per_cell = picture.size() / extent_of(whole);

    if let Some(pointer) = response.interact_pointer_pos() {
        let cells = (picture.clamp(pointer) - picture.min) / points_per_cell;
        actions.push(Action::LookAt(
            whole.corner().offset(cells.x as i64, cells.y as i64),
        ));
    }

    let centre = view.camera.centre();
    let from_corner = vec2(
        centre.x.saturating_sub(whole.left) as f32,
        centre.y.saturating_sub(whole.top) as f32,
    );
    let middle = frame.clamp(picture.min + from_corner * points_per_cell);
    let size = (extent_of(view.visible) * points_per_cell).max(Vec2::splat(SMALLEST_OUTLINE));
    let outline = egui::Rect::from_center_size(middle, size).intersect(frame);
    let stroke = Stroke::new(1.5, look::colour(look::palette(ui).changing));
    ui.painter()
        .rect_stroke(outline, 0.0, stroke, StrokeKind::Middle);
}

fn extent_of(area: Rect) -> Vec2 {
    vec2(area.width() as f32, area.height() as f32)
}
