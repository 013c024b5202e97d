//! Colours, spacing and small pictures.

use super::settings::Theme;
use crate::document::Thumbnail;
use crate::life::{Cell, TileMap};
use crate::render::{Colour, Palette};
use egui::{
    Color32, ColorImage, Context, CornerRadius, Stroke, TextureHandle, TextureOptions,
    ThemePreference, Ui, vec2,
};

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn palette(ui: &Ui) -> Palette {
    if ui.visuals().dark_mode {
        Palette::DARK
    } else {
        Palette::LIGHT
    }
}

pub fn good(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode {
        Color32::from_rgb(96, 205, 130)
    } else {
        Color32::from_rgb(18, 125, 60)
    }
}

pub fn install(context: &Context) {
    context.all_styles_mut(|style| {
        (style.spacing.button_padding, style.spacing.item_spacing) =
            (vec2(8.0, 3.0), vec2(6.0, 6.0));
        style.spacing.interact_size.y = 22.0;
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        let visuals = &mut style.visuals;
        let (panel, text) = if visuals.dark_mode {
            ([22, 26, 33], 205)
        } else {
            ([243, 243, 240], 40)
        };
        (visuals.panel_fill, visuals.window_fill) = (colour(panel), colour(panel));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(text);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(text);
        if visuals.dark_mode {
            (
                visuals.widgets.inactive.weak_bg_fill,
                visuals.widgets.inactive.bg_fill,
            ) = (colour([42, 48, 59]), colour([52, 59, 72]));
        }
        visuals.error_fg_color = colour(if visuals.dark_mode {
            [255, 130, 120]
        } else {
            [185, 30, 20]
        });
        visuals.weak_text_alpha = 0.72;
        for widget in [
            &mut visuals.widgets.inactive,
            &mut visuals.widgets.hovered,
            &mut visuals.widgets.active,
        ] {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

pub fn apply(context: &Context, theme: Theme) {
    context.set_theme(match theme {
        Theme::System => ThemePreference::System,
        Theme::Dark => ThemePreference::Dark,
        Theme::Light => ThemePreference::Light,
    });
}

/// A thumbnail in white, to be tinted as it is drawn.
pub fn texture_of(context: &Context, thumbnail: &Thumbnail) -> Option<TextureHandle> {
    let width = thumbnail.width as usize;
    let height = thumbnail
        .shades
        .len()
        .checked_div(width)
        .filter(|&height| (1..=1024).contains(&height.max(width)) && height > 0)?;
    let pixels = thumbnail.shades[..width * height]
        .iter()
        .map(|&shade| Color32::from_white_alpha(shade))
        .collect();
    Some(context.load_texture(
        "thumbnail",
        ColorImage::new([width, height], pixels),
        TextureOptions::LINEAR,
    ))
}

/// Draws a thumbnail as large as fits, and gives where.
pub fn paint_texture(ui: &Ui, area: egui::Rect, texture: &TextureHandle) -> egui::Rect {
    let place = egui::Rect::from_center_size(
        area.center(),
        texture.resolution_vec2() * (area.size() / texture.resolution_vec2()).min_elem(),
    );
    ui.painter()
        .rect_filled(area, 3.0, colour(palette(ui).dead));
    ui.painter().image(
        texture.id(),
        place,
        egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
        colour(palette(ui).live),
    );
    place
}

/// Draws a small pattern as large as fits.
pub fn paint_cells(ui: &Ui, area: egui::Rect, cells: &TileMap) {
    let Some(bounds) = cells.bounds().filter(|_| ui.is_rect_visible(area)) else {
        return;
    };
    let (palette, pixel) = (palette(ui), ui.pixels_per_point().recip());
    ui.painter().rect(
        area,
        3.0,
        colour(palette.dead),
        Stroke::new(1.0, colour(palette.grid)),
        egui::StrokeKind::Inside,
    );
    let size = vec2(bounds.width() as f32, bounds.height() as f32);
    let fitting = ((area.size() - vec2(6.0, 6.0)) / size).min_elem().min(7.0);
    let side = if fitting > pixel {
        (fitting / pixel).floor() * pixel
    } else {
        fitting
    };
    let corner = ((area.center() - size * side / 2.0) / pixel).round() * pixel;
    let drawn = if side >= 4.0 {
        side - pixel
    } else {
        side.max(pixel)
    };
    let mut mesh = egui::Mesh::default();
    for Cell { x, y } in cells.cells() {
        let place = corner + vec2((x - bounds.left) as f32, (y - bounds.top) as f32) * side;
        mesh.add_colored_rect(
            egui::Rect::from_min_size(place, vec2(drawn, drawn)),
            colour(palette.live),
        );
    }
    ui.painter().add(mesh);
}

/// The window's icon, a glider: red, green, blue and alpha, `side` pixels each way.
pub fn icon(side: usize) -> Vec<u8> {
    const GLIDER: [[usize; 2]; 5] = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
    let pixel = |index: usize| {
        let [x, y] =
            [index % side, index / side].map(|at| (at as f32 + 0.5) / side as f32 * 4.0 - 0.5);
        let is_live = GLIDER.iter().any(|&[column, row]| {
            (x - column as f32 - 0.5).abs() < 0.45 && (y - row as f32 - 0.5).abs() < 0.45
        });
        colour(if is_live {
            Palette::DARK.live
        } else {
            Palette::DARK.dead
        })
        .to_array()
    };
    (0..side * side).flat_map(pixel).collect()
}

/// An error's message as the window shows it: with a capital, unless it starts with a file's name.
pub fn sentence(message: &str) -> String {
    let is_word = message
        .split(' ')
        .next()
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    message
        .split_at_checked(1)
        .filter(|_| is_word)
        .map_or(message.to_owned(), |(first, rest)| {
            first.to_uppercase() + rest
        })
}
