//! Colours, spacing and small pictures.

use super::settings::ThemeChoice;
use crate::document::Thumbnail;
use crate::life::TileMap;
use crate::render::{Colour, Palette, Theme, mix};
use egui::{
    Color32, ColorImage, Context, CornerRadius, Id, Pos2, Stroke, StrokeKind, Style, TextureHandle,
    TextureOptions, Ui, Vec2, Visuals, pos2, vec2,
};

const PICTURE_CORNER_RADIUS: f32 = 3.0;
/// A thumbnail comes from a file, so it may claim any size. No larger one is shown.
const LARGEST_THUMBNAIL_SIDE: usize = 1024;

// The measures of a small pattern's picture, in points.
const PATTERN_MARGIN: f32 = 3.0;
const LARGEST_CELL: f32 = 7.0;
const SMALLEST_CELL_WITH_GAP: f32 = 4.0;

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The board's colours in the present theme.
pub fn palette(ui: &Ui) -> Palette {
    palette_of(ui.ctx())
}

pub fn palette_of(context: &Context) -> Palette {
    let theme = context.data(|data| data.get_temp::<Theme>(Id::NULL));
    theme.unwrap_or_default().palette()
}

/// The colour of good news, as `error_fg_color` is that of bad.
pub fn success_colour(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode {
        Color32::from_rgb(96, 205, 130)
    } else {
        Color32::from_rgb(18, 125, 60)
    }
}

/// Gives both of egui's themes our spacing. Once is enough.
pub fn install(context: &Context) {
    context.all_styles_mut(|style| {
        set_spacing(style);
        style.interaction.selectable_labels = false;
    });
}

fn set_spacing(style: &mut Style) {
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
}

/// The panels take their colours from the board's, so that the window is all of one theme.
fn set_visuals(visuals: &mut Visuals, palette: &Palette) {
    let raised = |share| colour(palette.raised(share));
    let accent = colour(palette.edge);
    visuals.panel_fill = raised(0.05);
    visuals.window_fill = raised(if palette.is_dark() { 0.08 } else { 0.02 });
    visuals.window_stroke = Stroke::new(1.0, raised(0.2));
    visuals.extreme_bg_color = colour(palette.dead);
    visuals.hyperlink_color = accent;
    visuals.selection.bg_fill = colour(mix(palette.raised(0.05), palette.edge, 0.3));
    visuals.selection.stroke = Stroke::new(1.0, raised(1.0));
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.weak_text_alpha = 0.74;
    visuals.error_fg_color = if palette.is_dark() {
        Color32::from_rgb(255, 130, 120)
    } else {
        Color32::from_rgb(185, 30, 20)
    };

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = raised(0.9);
    widgets.noninteractive.bg_stroke.color = raised(0.17);
    for (widget, fill, border, text) in [
        (&mut widgets.inactive, 0.12, raised(0.26), 0.9),
        (&mut widgets.hovered, 0.19, raised(0.45), 1.0),
        (&mut widgets.open, 0.19, raised(0.3), 1.0),
        (&mut widgets.active, 0.24, accent, 1.0),
    ] {
        widget.weak_bg_fill = raised(fill);
        widget.bg_fill = raised(fill + 0.1);
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke.color = raised(text);
        widget.corner_radius = CornerRadius::same(5);
    }
}

pub fn set_theme(context: &Context, choice: ThemeChoice) {
    let theme = match (choice, context.system_theme()) {
        (ThemeChoice::Fixed(theme), _) => theme,
        (ThemeChoice::System, Some(egui::Theme::Light)) => Theme::Paper,
        (ThemeChoice::System, Some(egui::Theme::Dark) | None) => Theme::Midnight,
    };
    if context.data(|data| data.get_temp(Id::NULL)) == Some(theme) {
        return;
    }
    context.data_mut(|data| data.insert_temp(Id::NULL, theme));
    let palette = theme.palette();
    let base = egui::Theme::from_dark_mode(palette.is_dark());
    context.set_theme(base);
    context.style_mut_of(base, |style| set_visuals(&mut style.visuals, &palette));
    // This frame has begun in the old style.
    context.request_discard("the theme has changed");
}

/// A thumbnail in white, to be tinted as it is drawn. None if it is empty or too large.
pub fn texture_of(context: &Context, thumbnail: &Thumbnail) -> Option<TextureHandle> {
    let image = image_of(thumbnail)?;
    Some(context.load_texture("thumbnail", image, TextureOptions::LINEAR))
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
    let size = texture.resolution_vec2();
    let scale = (area.shrink(1.0).size() / size).min_elem();
    let place = egui::Rect::from_center_size(area.center(), size * scale);
    let whole_texture = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    paint_picture_frame(ui, area);
    let tint = colour(palette(ui).live);
    ui.painter().image(texture.id(), place, whole_texture, tint);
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
    if !ui.is_rect_visible(area) {
        return;
    }
    let Some(bounds) = cells.bounds() else {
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

    let ink = colour(palette(ui).live);
    let mut mesh = egui::Mesh::default();
    for cell in cells.cells() {
        let offset = vec2((cell.x - bounds.left) as f32, (cell.y - bounds.top) as f32);
        let square = egui::Rect::from_min_size(corner + offset * spacing, Vec2::splat(side));
        mesh.add_colored_rect(square, ink);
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

/// The window's icon, a glider, as RGBA with `side` pixels each way.
pub fn icon(side: usize) -> Vec<u8> {
    const GLIDER: [Vec2; 5] = [
        vec2(0.0, -1.0),
        vec2(1.0, 0.0),
        vec2(-1.0, 1.0),
        vec2(0.0, 1.0),
        vec2(1.0, 1.0),
    ];
    /// The glider's three cells, and half a cell of margin on each side.
    const SIDE_IN_CELLS: f32 = 4.0;
    /// Less than half, to leave a gap between cells.
    const HALF_CELL: f32 = 0.45;

    let from_middle = |pixel: usize| ((pixel as f32 + 0.5) / side as f32 - 0.5) * SIDE_IN_CELLS;
    let mut bytes = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let position = vec2(from_middle(x), from_middle(y));
            let is_inside = |&centre: &Vec2| (position - centre).abs().max_elem() < HALF_CELL;
            let shade = if GLIDER.iter().any(is_inside) {
                Theme::Midnight.palette().live
            } else {
                Theme::Midnight.palette().dead
            };
            bytes.extend(colour(shade).to_array());
        }
    }
    bytes
}

/// An error's message as the window shows it: with a capital, unless it starts with a file's name.
pub fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let is_plain_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut sentence = message.to_owned();
    if is_plain_word && let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_gets_a_capital_but_the_name_of_a_file_does_not() {
        assert_eq!(sentence("the board is full"), "The board is full");
        assert_eq!(sentence("gun.rle: no pattern"), "gun.rle: no pattern");
        assert_eq!(sentence("été: no pattern"), "été: no pattern");
        assert_eq!(sentence(""), "");
    }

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

    #[test]
    fn the_icon_is_a_glider() {
        // At two pixels a cell, the cells' first pixels are 1, 3 and 5.
        let icon = icon(8);
        let is_live =
            |x: usize, y: usize| icon[(y * 8 + x) * 4..][..3] == Theme::Midnight.palette().live;
        let rows = [1, 3, 5].map(|y| [1, 3, 5].map(|x| u8::from(is_live(x, y))));
        assert_eq!(rows, [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
    }
}
