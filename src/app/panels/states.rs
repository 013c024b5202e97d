//! The bar of a rule's states, which is both the legend and the brush's picker.

use super::widgets::set_accessible_name;
use crate::app::action::Action;
use crate::app::board_input::gesture::Tool;
use crate::app::context::UiContext;
use crate::app::look::{self, colour};
use crate::life::Rule;
use crate::render::{Colour, StateColours};
use egui::accesskit::Role;
use egui::{Atom, Button, IdSalt, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2};

/// A rule with more states has only the chosen one named.
const MOST_NAMED_STATES: u16 = 8;
const SWATCH_SIDE: f32 = 13.0;

/// Such as "3: Wire", or "State 3" if it has no name.
pub fn describe_state(state: u8, rule: Rule) -> String {
    match rule.family().name_of_state(state) {
        Some(name) => format!("{state}: {name}"),
        None => format!("State {state}"),
    }
}

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let rule = context.status.rule;
    let colours = StateColours::new(rule, &look::palette(ui));
    let is_from_afar = context.view.camera.level(ui.pixels_per_point().into()) > 0;
    let chosen = match context.settings.tool {
        Tool::Erase => 0,
        Tool::Draw | Tool::Pan | Tool::Select => context.hand.state_under(rule),
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        look::tighten_buttons(ui, 5.0);
        if is_from_afar {
            return show_key_from_afar(ui, rule, &colours);
        }
        let names_all = rule.states() <= MOST_NAMED_STATES;
        if !names_all {
            let label = egui::Label::new(describe_state(chosen, rule)).truncate();
            ui.add_sized([190.0, ui.spacing().interact_size.y], label);
        }
        ScrollArea::horizontal().show(ui, |ui| {
            for state in 0..=rule.highest_state() {
                let description = describe_state(state, rule);
                let text = if names_all {
                    description.clone()
                } else {
                    state.to_string()
                };
                let swatch = IdSalt::new(("swatch", state));
                let contents = (Atom::custom(swatch, Vec2::splat(SWATCH_SIDE)), text);
                let button = Button::selectable(state == chosen, contents).atom_ui(ui);
                if let Some(place) = button.rect(swatch) {
                    paint_swatch(ui, place, colours.of_state[usize::from(state)]);
                }
                set_accessible_name(&button.response, Role::Button, &description);
                if button.response.on_hover_text(description).clicked() {
                    actions.extend([Action::UseState(state), Action::FocusBoard]);
                }
            }
        });
    });
}

fn show_key_from_afar(ui: &mut Ui, rule: Rule, colours: &StateColours) {
    let live = if rule.has_marks() {
        "Alive".to_owned()
    } else {
        describe_state(1, rule)
    };
    ui.weak("From afar:");
    for (swatch, meaning) in [(colours.live, &live[..]), (colours.others, "Other states")] {
        ui.add_space(8.0);
        let (place, _) = ui.allocate_exact_size(Vec2::splat(SWATCH_SIDE), Sense::hover());
        paint_swatch(ui, place, swatch);
        ui.label(meaning);
    }
    ui.add_space(8.0);
    ui.weak("The two mix, and are fainter where cells are few.");
}

fn paint_swatch(ui: &Ui, place: Rect, fill: Colour) {
    let outline = Stroke::new(1.0, colour(look::palette(ui).heavy_grid()));
    ui.painter()
        .rect(place, 2.0, colour(fill), outline, StrokeKind::Outside);
}
