//! Colours and spacing.

use super::settings::ThemeChoice;
use crate::render::{Colour, Palette, Theme, mix};
use egui::{Color32, Context, CornerRadius, Id, Stroke, Style, Ui, Vec2, Visuals, vec2};

/// The side of a control that suits a finger, in points.
pub const FINGER: f32 = 44.0;
/// In a narrower one, the toolbar's two ends would meet.
const SMALLEST_FULL_WINDOW: Vec2 = vec2(780.0, 480.0);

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

/// The counterpart of egui's `error_fg_color`.
pub fn success_colour(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode {
        Color32::from_rgb(96, 205, 130)
    } else {
        Color32::from_rgb(18, 125, 60)
    }
}

/// Gives both of egui's themes our spacing. Call it once.
pub fn install(context: &Context) {
    context.all_styles_mut(|style| {
        set_spacing(style);
        style.interaction.selectable_labels = false;
    });
}

/// Whether the window has the layout of a phone, with controls that suit a finger.
pub fn is_compact(context: &Context) -> bool {
    context.global_style().spacing.interact_size.y == FINGER
}

/// A control's height or width, which in the compact layout is a finger's.
pub fn or_finger(ui: &Ui, length: f32) -> f32 {
    if is_compact(ui.ctx()) { FINGER } else { length }
}

/// Makes buttons narrower, unless they are for a finger.
pub fn tighten_buttons(ui: &mut Ui, padding: f32) {
    if !is_compact(ui.ctx()) {
        ui.spacing_mut().button_padding.x = padding;
    }
}

/// Takes the compact layout if the window is too small for the full one. That has controls too
/// small for a finger, so a tablet takes it as well.
pub fn fit_to_window(context: &Context, is_touched: bool) {
    let size = context.content_rect().size();
    let is_small = size.x < SMALLEST_FULL_WINDOW.x || size.y < SMALLEST_FULL_WINDOW.y;
    let wants_compact = is_small || is_touched;
    if wants_compact == is_compact(context) {
        return;
    }
    context.all_styles_mut(if wants_compact {
        set_finger_spacing
    } else {
        set_spacing
    });
    context.request_discard("the layout has changed");
}

fn set_finger_spacing(style: &mut Style) {
    set_spacing(style);
    style.spacing.button_padding = vec2(12.0, 3.0);
    style.spacing.interact_size = Vec2::splat(FINGER);
    style.spacing.icon_width = 20.0;
    style.spacing.icon_width_inner = 11.0;
}

fn set_spacing(style: &mut Style) {
    style.spacing = Default::default();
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
    // This frame began in the old style, so egui must lay it out again.
    context.request_discard("the theme has changed");
}
