//! The rule editor: a button for each count of neighbours, and Hensel's 51 neighbourhoods as small
//! pictures. Each switches a birth or a survival on and off.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look::{self, colour};
use crate::app::panels::widgets::sheet_at;
use crate::document::{Command, Edit, RuleChange};
use crate::life::{Cell, Class, Neighbourhood, Rule, Table, shortened};
use crate::render::mix;
use egui::accesskit::Role;
use egui::{
    Align2, Button, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

use std::ops::RangeInclusive;

// In points.
const CELL: f32 = 6.0;
const PADDING: f32 = 2.0;
const PICTURE: f32 = 3.0 * CELL + 2.0 * PADDING;
const LETTER_HEIGHT: f32 = 11.0;
const COUNT_SIDE: f32 = 22.0;

/// No row is longer than that of 4, so both halves fit beside the board.
const COUNTS_IN_ROWS: [RangeInclusive<u8>; 5] = [0..=2, 3..=3, 4..=4, 5..=5, 6..=8];

const WHY_NOT_B0: &str = "B0 is not supported: every empty cell would be born at once";

#[derive(Default)]
pub struct RuleEditor {
    pub is_open: bool,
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
        // The sheet opens at one side, so that the effect of a click on the board can be seen.
        sheet_at(
            ui,
            "Rule editor",
            Align2::RIGHT_TOP,
            &mut self.is_open,
            |ui| {
                let rule = context.status.rule;
                let Some(base) = rule.base() else {
                    let family = rule.family().name();
                    ui.label(format!(
                        "The editor does not know {family}. Type one under Board."
                    ));
                    return;
                };
                ui.strong(shortened(&rule.to_string()));
                let help = "Click a picture to switch it. Turns and mirror images match too.";
                ui.add(egui::Label::new(egui::RichText::new(help).weak()).wrap());
                let mut switches = Switches {
                    base,
                    context,
                    actions,
                };
                for is_alive in [false, true] {
                    ui.scope(|ui| switches.show_classes(ui, is_alive));
                }
            },
        );
    }
}

/// A row of counts for births and another for survivals, if the rule has such.
pub fn show_counts(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let Some(base) = context.status.rule.base() else {
        return;
    };
    let mut switches = Switches {
        base,
        context,
        actions,
    };
    for is_alive in [false, true] {
        // A finger needs the whole width for the nine counts.
        let is_compact = look::is_compact(ui.ctx());
        if is_compact {
            ui.label(half_of(is_alive));
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if !is_compact {
                ui.add_sized([50.0, COUNT_SIDE], egui::Label::new(half_of(is_alive)));
            }
            for count in 0..=base.neighbour_count() as u8 {
                switches.show_count(ui, is_alive, count);
            }
        });
    }
}

/// For a finger, nine must still fit across a phone.
fn button_size(ui: &Ui, usual: egui::Vec2) -> egui::Vec2 {
    const WIDTH_FOR_FINGER: f32 = 34.0;
    if look::is_compact(ui.ctx()) {
        vec2(WIDTH_FOR_FINGER, look::FINGER)
    } else {
        usual
    }
}

fn half_of(is_alive: bool) -> &'static str {
    if is_alive { "Survival" } else { "Birth" }
}

struct Switches<'a> {
    /// The two-state part of the board's rule.
    base: Rule,
    context: &'a UiContext<'a>,
    actions: &'a mut Vec<Action>,
}

impl Switches<'_> {
    fn show_classes(&mut self, ui: &mut Ui, is_alive: bool) {
        ui.label(if is_alive {
            "Survival: a live cell lives on with a lit picture"
        } else {
            "Birth: a dead cell comes alive with a lit picture"
        });
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        if look::is_compact(ui.ctx()) {
            for count in u8::from(!is_alive)..=8 {
                ui.horizontal_wrapped(|ui| self.show_classes_of(ui, is_alive, count));
            }
            return;
        }
        for counts in COUNTS_IN_ROWS {
            ui.horizontal_top(|ui| {
                for count in counts {
                    let group = ui.add_enabled_ui(count > 0 || is_alive, |ui| {
                        self.show_classes_of(ui, is_alive, count)
                    });
                    group.response.on_disabled_hover_text(WHY_NOT_B0);
                    ui.add_space(6.0);
                }
            });
        }
    }

    /// A button for all the classes of one count, and then one for each.
    fn show_classes_of(&mut self, ui: &mut Ui, is_alive: bool, count: u8) {
        let classes = || Class::with_count(count);
        let all = classes().fold(Table::NEVER, |all, class| all | class.members(is_alive));
        self.show_count_of(ui, all, is_alive, count);
        for class in classes() {
            let members = class.members(is_alive);
            let button = class_button(ui, class, is_alive, Coverage::of(members, self.base));
            self.switch_if_clicked(button, format!("{} on {class}", half_of(is_alive)), members);
        }
    }

    /// The count is of the neighbours that the rule sees.
    fn show_count(&mut self, ui: &mut Ui, is_alive: bool, count: u8) {
        let members = self.base.entries_of_count(is_alive, count);
        let button = ui.add_enabled_ui(count > 0 || is_alive, |ui| {
            self.show_count_of(ui, members, is_alive, count)
        });
        button.response.on_disabled_hover_text(WHY_NOT_B0);
    }

    fn show_count_of(&mut self, ui: &mut Ui, members: Table, is_alive: bool, count: u8) {
        ui.spacing_mut().button_padding.x = 2.0;
        let coverage = Coverage::of(members, self.base);
        let mut button = Button::new(count.to_string()).selected(coverage == Coverage::All);
        if coverage == Coverage::Some {
            button = button.stroke(Stroke::new(1.5, ui.visuals().hyperlink_color));
        }
        let response = ui.add_sized(button_size(ui, vec2(COUNT_SIDE, COUNT_SIDE)), button);
        self.switch_if_clicked(
            response,
            format!("{} on any {count}", half_of(is_alive)),
            members,
        );
    }

    fn switch_if_clicked(&mut self, response: Response, name: String, members: Table) {
        let is_on = Coverage::of(members, self.base) == Coverage::All;
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, &name));
        if !response.on_hover_text(&name).clicked() {
            return;
        }
        let gives_life = !is_on;
        self.actions
            .push(Action::Send(if self.context.settings.restarts_soup {
                Command::TryRule(RuleChange::Entries {
                    members,
                    gives_life,
                })
            } else {
                Command::Edit(Edit::SetEntries {
                    members,
                    gives_life,
                })
            }));
    }
}

/// A rule without full symmetry can have only some of a class, which is then outlined but not lit.
fn class_button(ui: &mut Ui, class: &Class, is_alive: bool, coverage: Coverage) -> Response {
    let size = vec2(PICTURE, PICTURE + LETTER_HEIGHT);
    let (target, response) = ui.allocate_exact_size(button_size(ui, size), Sense::click());
    let place = Rect::from_center_size(target.center(), size);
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

    let ink = colour(mix(
        fill,
        palette.raised(1.0),
        if is_lit { 1.0 } else { 0.45 },
    ));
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
