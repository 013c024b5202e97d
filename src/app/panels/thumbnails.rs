//! The small pictures of patterns and saves.

use crate::app::lanes::GliderLane;
use crate::app::look::{colour, palette};
use crate::document::Thumbnail;
use crate::formats::apgcode::cells_of;
use crate::life::{Rect, TileMap};
use crate::render::{Colour, mix};
use egui::{
    Color32, ColorImage, Context, Pos2, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    Vec2, pos2, vec2,
};

const PICTURE_CORNER_RADIUS: f32 = 3.0;
/// A thumbnail comes from a file, so it may claim any size. No larger one is shown.
const LARGEST_THUMBNAIL_SIDE: usize = 1024;

// The measures of a small pattern's picture, in points.
const PATTERN_MARGIN: f32 = 3.0;
const LARGEST_CELL: f32 = 7.0;
const SMALLEST_CELL_WITH_GAP: f32 = 4.0;

/// A thumbnail in white, to be tinted as it is drawn. None if it is empty or too large.
pub fn texture_of(context: &Context, thumbnail: &Thumbnail) -> Option<TextureHandle> {
    let image = image_of(thumbnail)?;
    Some(context.load_texture("thumbnail", image, TextureOptions::LINEAR))
}

/// As `texture_of`, but it writes over the texture that there is.
pub fn update_texture(
    context: &Context,
    texture: &mut Option<TextureHandle>,
    thumbnail: &Thumbnail,
) {
    match (texture.as_mut(), image_of(thumbnail)) {
        (Some(texture), Some(image)) => texture.set(image, TextureOptions::LINEAR),
        _ => *texture = texture_of(context, thumbnail),
    }
}

fn image_of(thumbnail: &Thumbnail) -> Option<ColorImage> {
    let width = thumbnail.width as usize;
    let height = thumbnail.shades.len().checked_div(width)?;
    if height == 0 || width.max(height) > LARGEST_THUMBNAIL_SIDE {
        return None;
    }
    let whole_rows = &thumbnail.shades[..width * height];
    let pixels = whole_rows.iter().copied().map(Color32::from_white_alpha);
    Some(ColorImage::new([width, height], pixels.collect()))
}

/// Draws a thumbnail as large as fits.
pub fn paint_texture(ui: &Ui, area: egui::Rect, texture: &TextureHandle) {
    paint_picture_frame(ui, area);
    paint_layer(ui, area, texture, palette(ui).live);
}

/// As `paint_texture`, in any colour and over what is there.
pub fn paint_layer(ui: &Ui, area: egui::Rect, texture: &TextureHandle, ink: Colour) {
    let size = texture.resolution_vec2();
    let scale = (area.shrink(1.0).size() / size).min_elem();
    let place = egui::Rect::from_center_size(area.center(), size * scale);
    let whole_texture = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    ui.painter()
        .image(texture.id(), place, whole_texture, colour(ink));
}

pub fn paint_picture_frame(ui: &Ui, area: egui::Rect) {
    let palette = palette(ui);
    let border = Stroke::new(1.0, colour(palette.raised(0.17)));
    let fill = colour(palette.dead);
    ui.painter().rect(
        area,
        PICTURE_CORNER_RADIUS,
        fill,
        border,
        StrokeKind::Inside,
    );
}

/// Draws a small pattern as large as fits, with its cells on whole pixels where they can be.
pub fn paint_cells(ui: &Ui, area: egui::Rect, cells: &TileMap) {
    paint_part(ui, area, cells, None);
}

/// As `paint_cells`, for the object of an apgcode.
pub fn paint_object(ui: &Ui, area: egui::Rect, apgcode: &str) {
    let cells = cells_of(apgcode).into_iter().flatten().collect();
    paint_cells(ui, area, &cells);
}

/// As `paint_cells`, with a glider on its lane if there is one.
pub fn paint_part(ui: &Ui, area: egui::Rect, cells: &TileMap, lane: Option<&GliderLane>) {
    if !ui.is_rect_visible(area) {
        return;
    }
    let Some(bounds) = Rect::around_both(cells.bounds(), lane.and_then(|lane| lane.path.bounds()))
    else {
        return;
    };
    paint_picture_frame(ui, area);

    let pixel = ui.pixels_per_point().recip();
    let size_in_cells = vec2(bounds.width() as f32, bounds.height() as f32);
    let room = area.size() - Vec2::splat(2.0 * PATTERN_MARGIN);
    let spacing = cell_spacing(room, size_in_cells, pixel);
    let exact_corner = area.center() - size_in_cells * spacing / 2.0;
    let corner = (exact_corner / pixel).round() * pixel;
    let side = if spacing >= SMALLEST_CELL_WITH_GAP {
        spacing - pixel
    } else {
        spacing.max(pixel)
    };

    let palette = palette(ui);
    let mut layers = vec![(cells, palette.live)];
    if let Some(lane) = lane {
        layers.extend([
            (&lane.path, mix(palette.dead, palette.edge, 0.3)),
            (&lane.glider, palette.changing),
        ]);
    }
    let mut mesh = egui::Mesh::default();
    for (cells, ink) in layers {
        for cell in cells.cells() {
            let offset = vec2((cell.x - bounds.left) as f32, (cell.y - bounds.top) as f32);
            let square = egui::Rect::from_min_size(corner + offset * spacing, Vec2::splat(side));
            mesh.add_colored_rect(square, colour(ink));
        }
    }
    ui.painter().add(mesh);
}

/// The points from one cell to the next: a whole number of pixels, unless even one is too many.
/// `pixel` is the side of a pixel, in points.
fn cell_spacing(room: Vec2, size_in_cells: Vec2, pixel: f32) -> f32 {
    let largest = (room / size_in_cells).min_elem().min(LARGEST_CELL);
    if largest > pixel {
        (largest / pixel).floor() * pixel
    } else {
        largest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image_size(width: u32, shades: usize) -> Option<[usize; 2]> {
        let shades = vec![255; shades];
        image_of(&Thumbnail { width, shades }).map(|image| image.resolution())
    }

    #[test]
    fn a_thumbnail_shows_its_whole_rows() {
        assert_eq!(image_size(4, 11), Some([4, 2]));
    }

    #[test]
    fn a_thumbnail_that_is_empty_or_too_large_is_not_shown() {
        assert_eq!(image_size(0, 8), None);
        assert_eq!(image_size(4, 3), None);
        assert_eq!(image_size(1, 1025), None);
    }

    #[test]
    fn cells_are_whole_pixels_apart_unless_they_are_smaller_than_one() {
        let spacing = |cells| cell_spacing(Vec2::splat(40.0), vec2(cells, 1.0), 0.5);
        assert_eq!(spacing(3.0), 7.0);
        assert_eq!(spacing(15.0), 2.5);
        assert_eq!(spacing(160.0), 0.25);
    }
}
