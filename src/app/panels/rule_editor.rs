//! The rule editor: Hensel's 51 neighbourhoods as small pictures, each of which switches a birth or
//! a survival on and off.

use super::widgets::sheet_at;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look::{self, colour};
use crate::document::{Command, Edit};
use crate::life::{Cell, Class, Neighbourhood, Rule, Table, shortened};
use crate::render::mix;
use egui::accesskit::Role;
use egui::{
    Align2, Button, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

// In points.
const CELL: f32 = 7.0;
const PADDING: f32 = 3.0;
const PICTURE: f32 = 3.0 * CELL + 2.0 * PADDING;
const LETTER_HEIGHT: f32 = 12.0;

const WHY_NOT_B0: &str = "B0 is not supported: every empty cell would be born at once";

#[derive(Default)]
pub struct RuleEditor {
    pub is_open: bool,
    /// The pictures are about a live cell, and not a dead one.
    shows_survival: bool,
}

/// How many of a set of neighbourhoods give a live cell under the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Coverage {
    None,
    Some,
    All,
}

impl Coverage {
    fn of(members: Table, rule: Rule) -> Self {
        if rule.table().covers(members) {
            Self::All
        } else if (members & *rule.table()).is_empty() {
            Self::None
        } else {
            Self::Some
        }
    }
}

impl RuleEditor {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let rule = context.status.rule;
        let is_alive = &mut self.shows_survival;
        // The sheet opens at one side, so that the effect of a click on the board can be seen.
        sheet_at(
            ui,
            "Rule editor",
            Align2::RIGHT_TOP,
            &mut self.is_open,
            |ui| {
                let Some(base) = rule.base() else {
                    let family = rule.family().name();
                    ui.label(format!(
                        "The editor does not know {family}. Type one under Board."
                    ));
                    return;
                };
                ui.horizontal(|ui| {
                    ui.selectable_value(is_alive, false, "Birth");
                    ui.selectable_value(is_alive, true, "Survival");
                    ui.strong(shortened(&rule.to_string()));
                });
                ui.weak(if *is_alive {
                    "A live cell lives on if its neighbours match a lit picture."
                } else {
                    "A dead cell comes alive if its neighbours match a lit picture."
                });
                ui.weak("Turns and mirror images match too. Click one to switch it.");
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                for count in 0..=8 {
                    let is_b0 = count == 0 && !*is_alive;
                    let row = ui.add_enabled_ui(!is_b0, |ui| {
                        ui.horizontal_top(|ui| show_count(ui, base, *is_alive, count, actions));
                    });
                    row.response.on_disabled_hover_text(WHY_NOT_B0);
                }
            },
        );
    }
}

/// A button for all the classes of one count, and then one for each.
fn show_count(ui: &mut Ui, rule: Rule, is_alive: bool, count: u8, actions: &mut Vec<Action>) {
    let half = if is_alive { "Survival" } else { "Birth" };
    let mut switch_if_clicked = |response: Response, name: String, members: Table| {
        let is_on = Coverage::of(members, rule) == Coverage::All;
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, &name));
        if response.on_hover_text(&name).clicked() {
            let gives_life = !is_on;
            let edit = Edit::SetEntries {
                members,
                gives_life,
            };
            actions.push(Action::Send(Command::Edit(edit)));
        }
    };

    let whole_count =
        Class::with_count(count).fold(Table::NEVER, |all, class| all | class.members(is_alive));
    let is_on = Coverage::of(whole_count, rule) == Coverage::All;
    let button = Button::new(count.to_string()).selected(is_on);
    let response = ui.add_sized([PICTURE, PICTURE], button);
    switch_if_clicked(response, format!("{half} on any {count}"), whole_count);
    ui.add_space(4.0);

    for class in Class::with_count(count) {
        let members = class.members(is_alive);
        let response = class_button(ui, class, is_alive, Coverage::of(members, rule));
        switch_if_clicked(response, format!("{half} on {class}"), members);
    }
}

/// A rule without full symmetry can have only some of a class, which is then outlined but not lit.
fn class_button(ui: &mut Ui, class: &Class, is_alive: bool, coverage: Coverage) -> Response {
    let (place, response) =
        ui.allocate_exact_size(vec2(PICTURE, PICTURE + LETTER_HEIGHT), Sense::click());
    let palette = look::palette(ui);
    let picture = place.with_max_y(place.top() + PICTURE);
    let painter = ui.painter();

    let is_lit = coverage == Coverage::All;
    let fill = mix(palette.dead, palette.edge, if is_lit { 0.45 } else { 0.0 });
    let outline = if response.hovered() || response.has_focus() {
        Stroke::new(2.0, ui.visuals().strong_text_color())
    } else if coverage == Coverage::None {
        Stroke::new(1.0, colour(palette.heavy_grid()))
    } else {
        Stroke::new(2.0, colour(palette.edge))
    };
    painter.rect(picture, 3.0, colour(fill), outline, StrokeKind::Inside);

    let ink = colour(mix(fill, palette.live, if is_lit { 1.0 } else { 0.55 }));
    for offset in Neighbourhood::offsets() {
        let centre = picture.center() + vec2(offset.x as f32, offset.y as f32) * CELL;
        let square = Rect::from_center_size(centre, vec2(CELL - 1.0, CELL - 1.0));
        if class.example.has(offset) {
            painter.rect_filled(square, 1.0, ink);
        } else if offset == Cell::default() && is_alive {
            painter.circle_filled(centre, CELL / 2.0 - 0.5, ink);
        } else if offset == Cell::default() {
            painter.circle_stroke(centre, CELL / 2.0 - 1.5, Stroke::new(1.0, ink));
        }
    }
    if let Some(letter) = class.letter {
        let font = FontId::proportional(LETTER_HEIGHT - 1.0);
        let text_colour = ui.visuals().text_color();
        painter.text(
            place.center_bottom(),
            Align2::CENTER_BOTTOM,
            letter,
            font,
            text_colour,
        );
    }
    response
}
