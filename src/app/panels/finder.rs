//! Find a control: a few letters of any control, setting, rule or pattern, and Enter.

use super::board::{UNUSUAL_EDGES, USUAL_EDGES};
use super::settings::{CLOSE_UP_SWITCHES, OVERLAY_SWITCHES};
use super::widgets::{is_possible, set_accessible_name, set_sheet_width};
use crate::app::action::Action;
use crate::app::context::{UiContext, WindowMode};
use crate::app::keymap::KeySet;
use crate::app::menus::all_bindings;
use crate::app::search::Search;
use crate::app::settings::{Settings, ThemeChoice};
use crate::app::suggestions::SUGGESTIONS;
use crate::document::{BoardShape, Command, Edit, Source};
use crate::engine::EngineKind;
use crate::formats::library;
use crate::life::{PRESETS, Rule, Topology};
use crate::render::Theme;
use egui::{Align2, Button, Id, Key, Modal, Modifiers, Role, TextEdit, Ui, vec2};

const WIDTH: f32 = 440.0;
const MOST_ROWS: usize = 10;

/// Something that can be found.
struct Control {
    name: String,
    /// Its key, or what kind of thing it is.
    aside: String,
    help: &'static str,
    action: Action,
}

impl Control {
    fn new(kind: &str, name: impl Into<String>, action: Action) -> Self {
        Self {
            name: name.into(),
            aside: kind.to_owned(),
            help: "",
            action,
        }
    }
}

#[derive(Default)]
pub struct Finder {
    pub is_open: bool,
    /// It has not been shown yet, so its field lacks the focus.
    is_new: bool,
    text: String,
    /// The row that Enter takes.
    row: usize,
}

impl Finder {
    pub fn open(&mut self) {
        *self = Self {
            is_open: true,
            is_new: true,
            ..Self::default()
        };
    }

    pub fn has_field_to_come(&self) -> bool {
        self.is_open && self.is_new
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        if !self.is_open {
            return;
        }
        let id = Id::unique("finder");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id)
            .area(area)
            .show(ui.ctx(), |ui| self.show_contents(ui, context));
        self.is_new = false;
        if modal.inner.is_some() || modal.should_close() {
            self.is_open = false;
            actions.push(Action::FocusBoard);
            actions.extend(modal.inner);
        }
    }

    /// Gives what has been picked.
    fn show_contents(&mut self, ui: &mut Ui, context: &UiContext<'_>) -> Option<Action> {
        set_sheet_width(ui, WIDTH);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let edit = TextEdit::singleline(&mut self.text)
            .hint_text("A control, a setting, a rule or a pattern");
        let field = ui.add(edit.char_limit(200).desired_width(f32::INFINITY));
        set_accessible_name(&field, Role::TextInput, "Find a control");
        field.request_focus();
        if field.changed() {
            self.row = 0;
        }

        let found = controls_matching(&self.text, context);
        self.row = (self.row + down)
            .saturating_sub(up)
            .min(found.len().saturating_sub(1));
        if found.is_empty() {
            ui.weak("Nothing matches.");
        }
        let mut picked = found.get(self.row).filter(|_| enter > 0);
        ui.spacing_mut().item_spacing.y = 1.0;
        for (row, control) in found.iter().enumerate() {
            let button =
                Button::selectable(row == self.row, &control.name).shortcut_text(&control.aside);
            if ui
                .add(button.truncate().min_size(vec2(ui.available_width(), 0.0)))
                .clicked()
            {
                picked = Some(control);
            }
        }
        if let Some(control) = found
            .get(self.row)
            .filter(|control| !control.help.is_empty())
        {
            ui.separator();
            ui.weak(control.help);
        }
        picked.map(|control| control.action.clone())
    }
}

/// The best first. Text that is a rule's notation is that rule.
fn controls_matching(text: &str, context: &UiContext<'_>) -> Vec<Control> {
    let mut controls = Vec::from_iter(of_menus(context).chain(of_settings(context)));
    if context.mode != WindowMode::Learn {
        controls.extend(of_board(context).chain(of_patterns()));
    }
    let mut found = Search::new(text).ranked(controls, |control| {
        [
            control.name.clone(),
            format!("{} {}", control.aside, control.help),
        ]
    });
    if text.contains(['/', ','])
        && context.mode != WindowMode::Learn
        && let Ok(rule) = text.trim().parse::<Rule>()
    {
        found.insert(
            0,
            Control::new("Rule", rule.to_string(), setting_rule(rule)),
        );
    }
    found.truncate(MOST_ROWS);
    found
}

fn of_menus(context: &UiContext<'_>) -> impl Iterator<Item = Control> {
    let is_offered =
        |action: &Action| *action != Action::FindControl && is_possible(action, context);
    all_bindings()
        .filter(move |binding| is_offered(&binding.action))
        .map(|binding| Control {
            name: binding.label.to_owned(),
            aside: context.settings.keys.first_key_text(binding),
            help: binding.help,
            action: binding.action.clone(),
        })
}

fn of_settings(context: &UiContext<'_>) -> impl Iterator<Item = Control> {
    let changed = |change: &dyn Fn(&mut Settings)| {
        let mut settings = context.settings.clone();
        change(&mut settings);
        Action::ChangeSettings(settings)
    };
    let mut controls = Vec::new();
    for switch in CLOSE_UP_SWITCHES.iter().chain(&OVERLAY_SWITCHES) {
        let is_on = *(switch.of)(&mut context.settings.clone());
        let aside = if is_on { "Switch off" } else { "Switch on" };
        controls.push(Control::new(
            aside,
            switch.label,
            changed(&|settings| *(switch.of)(settings) = !is_on),
        ));
    }
    for theme in Theme::ALL {
        let action = changed(&|settings| settings.theme = ThemeChoice::Fixed(theme));
        controls.push(Control::new("Theme", theme.label(), action));
    }
    for (name, set) in [
        ("Golly's keys", KeySet::Golly),
        ("lifeboard's keys", KeySet::Lifeboard),
    ] {
        controls.push(Control::new(
            "Setting",
            name,
            changed(&|settings| settings.keys.set = set),
        ));
    }
    controls.into_iter()
}

fn setting_rule(rule: Rule) -> Action {
    Action::Send(Command::Edit(Edit::SetRule(rule)))
}

fn of_board(context: &UiContext<'_>) -> impl Iterator<Item = Control> {
    let status = context.status;
    let mut controls = Vec::new();
    for tab in context.tabs.iter().filter(|tab| tab.id != context.tab) {
        controls.push(Control::new("Tab", &tab.title, Action::ShowTab(tab.id)));
    }
    for choice in USUAL_EDGES.iter().chain(&UNUSUAL_EDGES) {
        let action = Action::Send(Command::Reshape(BoardShape::Edges(choice.edges)));
        controls.push(Control {
            help: choice.help,
            ..Control::new("Edges", choice.label, action)
        });
    }
    for engine in EngineKind::ALL
        .into_iter()
        .filter(|engine| engine.supports(status.rule, status.topology))
    {
        controls.push(Control::new(
            "Engine",
            engine.to_string(),
            Action::Send(Command::SetEngine(engine)),
        ));
    }
    for preset in PRESETS {
        if let Ok(rule) = preset.rule.parse() {
            controls.push(Control {
                help: preset.behaviour,
                ..Control::new("Rule", preset.name, setting_rule(rule))
            });
        }
    }
    controls.into_iter()
}

fn of_patterns() -> impl Iterator<Item = Control> {
    let suggestions = SUGGESTIONS
        .iter()
        .enumerate()
        .map(|(index, suggestion)| Control {
            help: suggestion.line,
            ..Control::new("To try", suggestion.label, Action::Try(index))
        });
    let patterns = library::entries().iter().map(|entry| {
        let source = Source::BuiltIn {
            id: entry.id,
            topology: Topology::Plane,
        };
        Control::new(
            "Take in hand",
            entry.name(),
            Action::Send(Command::ReadClip(source)),
        )
    });
    patterns.chain(suggestions)
}
