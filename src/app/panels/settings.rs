//! The two panels that edit `Settings`: the Settings sheet and the Look page.

use super::keys::show_sets;
use super::widgets::{action_button, field, section, set_accessible_name, sheet};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::keyboard::note_slider;
use crate::app::look::{self, colour};
use crate::app::platform::Platform;
use crate::app::settings::{Settings, ThemeChoice, ZOOM_SENSITIVITIES};
use crate::host::System;
use crate::render::{Palette, Theme, mix};
use egui::{Align2, FontId, Response, Role, Sense, Slider, Stroke, StrokeKind, Ui, Vec2, vec2};

#[derive(Default)]
pub struct SettingsSheet {
    pub is_open: bool,
}

impl SettingsSheet {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut settings = context.settings.clone();
        sheet(ui, "Settings", &mut self.is_open, |ui| {
            edit(ui, &mut settings, context.platform);
            ui.horizontal(|ui| {
                show_sets(ui, &mut settings.keys);
                action_button(ui, Action::ChangeKeys, context, actions);
            });
        });
        if settings != *context.settings {
            actions.push(Action::ChangeSettings(settings));
        }
    }
}

fn edit(ui: &mut Ui, settings: &mut Settings, platform: Platform) {
    let sensitivity = Slider::new(&mut settings.zoom_sensitivity, ZOOM_SENSITIVITIES)
        .logarithmic(true)
        .text("Zoom sensitivity");
    note_slider(&ui.add(sensitivity));
    let wheel_pans = true;
    let way_to_zoom_if_ticked = platform.way_to_zoom(wheel_pans);
    ui.checkbox(&mut settings.wheel_pans, platform.wheel_setting())
        .on_hover_text(format!("{way_to_zoom_if_ticked} to zoom"));
    ui.checkbox(&mut settings.limits_flashing, "Limit flashing")
        .on_hover_text("A playing board is shown at most three times a second");
    if System::CURRENT != System::Browser {
        ui.horizontal(|ui| field(ui, "Site for links", &mut settings.site_address, 200.0))
            .inner
            .on_hover_text("The address of lifeboard as a web page, which Copy link needs");
    }
}

const SWATCH_HEIGHT: f32 = 34.0;

/// The theme, and what is drawn with the cells.
pub fn show_look_page(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let mut settings = context.settings.clone();
    ui.strong("Theme");
    for theme in Theme::ALL {
        let choice = ThemeChoice::Fixed(theme);
        if swatch(ui, theme, settings.theme == choice).clicked() {
            settings.theme = choice;
        }
    }
    ui.radio_value(
        &mut settings.theme,
        ThemeChoice::System,
        "Dark or light, as the system",
    );
    show_switches(ui, &mut settings);
    if settings != *context.settings {
        actions.push(Action::ChangeSettings(settings));
    }
}

/// A setting that is on or off.
pub struct Switch {
    pub label: &'static str,
    pub of: fn(&mut Settings) -> &mut bool,
}

pub const CLOSE_UP_SWITCHES: [Switch; 4] = [
    Switch {
        label: "Colour cells by age",
        of: |settings| &mut settings.colours_by_age,
    },
    Switch {
        label: "Leave fading trails",
        of: |settings| &mut settings.shows_trails,
    },
    Switch {
        label: "Show where cells will be",
        of: |settings| &mut settings.shows_envelope,
    },
    Switch {
        label: "Grid lines",
        of: |settings| &mut settings.shows_grid,
    },
];
pub const OVERLAY_SWITCHES: [Switch; 3] = [
    Switch {
        label: "What the colours mean",
        of: |settings| &mut settings.shows_legend,
    },
    Switch {
        label: "Minimap when zoomed in",
        of: |settings| &mut settings.shows_minimap,
    },
    Switch {
        label: "The pattern's name and notes",
        of: |settings| &mut settings.shows_caption,
    },
];

fn show_switches(ui: &mut Ui, settings: &mut Settings) {
    for (title, switches) in [
        ("Close up", &CLOSE_UP_SWITCHES[..]),
        ("Over the board", &OVERLAY_SWITCHES),
    ] {
        section(ui, title);
        for switch in switches {
            ui.checkbox((switch.of)(settings), switch.label);
        }
    }
}

/// The theme's name in its own colours, beside a glider and its ramp.
fn swatch(ui: &mut Ui, theme: Theme, is_chosen: bool) -> Response {
    let size = vec2(
        ui.available_width() - 8.0,
        look::or_finger(ui, SWATCH_HEIGHT),
    );
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    set_accessible_name(&response, Role::RadioButton, theme.label());
    let palette = theme.palette();
    let border = if is_chosen || response.hovered() || response.has_focus() {
        Stroke::new(2.0, ui.visuals().hyperlink_color)
    } else {
        ui.visuals().widgets.inactive.bg_stroke
    };
    let painter = ui.painter();
    painter.rect(area, 6.0, colour(palette.dead), border, StrokeKind::Inside);
    paint_glider(ui, area.left_center() + vec2(22.0, 0.0), &palette);
    let font = FontId::proportional(13.0);
    let start = area.left_center() + vec2(44.0, 0.0);
    painter.text(
        start,
        Align2::LEFT_CENTER,
        theme.label(),
        font,
        colour(palette.raised(0.92)),
    );
    for (index, &shade) in palette.heat.iter().rev().enumerate() {
        let centre = area.right_center() - vec2(14.0 + 13.0 * index as f32, 0.0);
        painter.circle_filled(centre, 5.0, colour(shade));
    }
    response
}

fn paint_glider(ui: &Ui, centre: egui::Pos2, palette: &Palette) {
    const CELL: f32 = 7.0;
    let faint_trail = mix(palette.dead, palette.trail, 0.5);
    let rows = [
        [faint_trail, palette.by_age(1.0), palette.dead],
        [palette.trail, palette.dead, palette.live],
        [palette.by_age(1.0), palette.by_age(0.5), palette.live],
    ];
    for (y, row) in (-1..).zip(rows) {
        for (x, shade) in (-1..).zip(row) {
            let middle = centre + CELL * vec2(x as f32, y as f32);
            let square = egui::Rect::from_center_size(middle, Vec2::splat(CELL - 1.0));
            ui.painter().rect_filled(square, 0.0, colour(shade));
        }
    }
}
