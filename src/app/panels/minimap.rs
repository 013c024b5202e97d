//! A small picture of the whole board, with its activity and the view outlined on it.

use super::widgets::{in_corner, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::{UiContext, ViewSummary};
use crate::app::look;
use crate::document::Overview;
use crate::life::Rect;
use crate::render::{Palette, Ramp, mix};
use egui::{
    Align2, ColorImage, Role, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    vec2,
};
use std::sync::Arc;

const SMALLEST_OUTLINE: f32 = 5.0;
/// The picture of a thin board is stretched to this.
const NARROWEST: f32 = 24.0;

/// A texture, and what it was made of.
struct Drawn {
    overview: Arc<Overview>,
    palette: Palette,
    texture: TextureHandle,
}

#[derive(Default)]
pub struct Minimap(Option<Drawn>);

impl Minimap {
    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let view = &context.view;
        if !view.wants_minimap {
            return;
        }
        let Some(overview) = &context.status.overview else {
            return;
        };
        let palette = look::palette(ui);
        self.0
            .take_if(|drawn| !Arc::ptr_eq(&drawn.overview, overview) || drawn.palette != palette);
        let drawn = self.0.get_or_insert_with(|| {
            let image = image_of(overview, &palette);
            Drawn {
                overview: overview.clone(),
                palette,
                texture: ui
                    .ctx()
                    .load_texture("minimap", image, TextureOptions::LINEAR),
            }
        });
        in_corner(ui, "minimap", view.area, Align2::RIGHT_BOTTOM, |ui| {
            show_map(ui, &drawn.texture, overview.area, view, actions)
        });
    }
}

fn image_of(overview: &Overview, palette: &Palette) -> ColorImage {
    let map = &overview.map;
    let ramp = Ramp::fitted(map).unwrap_or_default();
    let cells_in_block = (2.0 * map.region.level as f32).exp2();
    // On a sparse board even a few cells must show. In a soup the cells are fainter, so that the
    // activity stands out.
    let faintest = 0.6 - 0.48 * ramp.crowding;
    let colour_of = |(&count, &activity): (&f32, &f32)| {
        let place = ramp.place_of(count / cells_in_block);
        let strength = if count > 0.0 {
            faintest + 0.3 * place
        } else {
            0.0
        };
        let still = mix(palette.dead, palette.live, strength);
        look::colour(mix(still, palette.changing, activity * activity))
    };
    let blocks = map.region.blocks;
    let size = [blocks.width() as usize, blocks.height() as usize];
    let pixels = map.counts.iter().zip(&overview.activity).map(colour_of);
    ColorImage::new(size, pixels.collect())
}

/// The longer side of the map on a board of this area, in points.
pub fn side_in(area: egui::Rect) -> f32 {
    (area.size().min_elem() / 4.0).clamp(70.0, 140.0)
}

fn show_map(
    ui: &mut Ui,
    texture: &TextureHandle,
    whole: Rect,
    view: &ViewSummary,
    actions: &mut Vec<Action>,
) {
    let side = side_in(view.area);
    let shape = texture.resolution_vec2();
    let size = (shape * side / shape.max_elem()).max(Vec2::splat(NARROWEST));
    let (picture, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    set_accessible_name(&response, Role::Image, "Minimap");
    egui::Image::new((texture.id(), size)).paint_at(ui, picture);
    let border = Stroke::new(3.0, ui.visuals().window_stroke.color);
    ui.painter()
        .rect_stroke(picture, 2.0, border, StrokeKind::Middle);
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
    let middle = picture.clamp(picture.min + from_corner * points_per_cell);
    let size = (extent_of(view.visible) * points_per_cell).max(Vec2::splat(SMALLEST_OUTLINE));
    let outline = egui::Rect::from_center_size(middle, size).intersect(picture);
    let halo = look::colour(look::palette(ui).dead);
    for stroke in [
        Stroke::new(4.0, halo),
        Stroke::new(1.5, ui.visuals().strong_text_color()),
    ] {
        ui.painter()
            .rect_stroke(outline, 0.0, stroke, StrokeKind::Middle);
    }
}

fn extent_of(area: Rect) -> Vec2 {
    vec2(area.width() as f32, area.height() as f32)
}
