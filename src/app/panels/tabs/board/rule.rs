//! The board's rule: typed, or picked from the presets.

use super::field::ValidatedField;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::panels::widgets::{action_button, name_for_readers, section};
use crate::document::{BoardShape, Command, Edit, Source};
use crate::life::{PRESETS, Preset, RuleSpec, Topology};
use egui::accesskit::Role;
use egui::{RichText, Ui};

/// A longer rule does not fit beside its name.
const LONGEST_RULE_SHOWN: usize = 14;

#[derive(Default)]
pub struct RuleSection {
    typed: ValidatedField,
}

impl RuleSection {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "Rule");
        let actual = context.status.rule.to_string();
        self.typed.follow(actual.clone());
        let mut wanted: Option<RuleSpec> = self.typed.show(ui, "Typed rule", "Apply", str::parse);
        action_button(ui, Action::EditRule, context, actions);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for preset in PRESETS {
                if show_preset(ui, preset, actual == preset.rule, actions) {
                    wanted = preset.rule.parse().ok();
                }
            }
        });
        let Some(RuleSpec { rule, topology }) = wanted else {
            return;
        };
        actions.push(Action::Send(Command::Edit(Edit::SetRule(rule))));
        if let Some(topology) = topology {
            actions.push(Action::Send(Command::Reshape(BoardShape::Exactly(
                topology,
            ))));
        }
    }
}

/// Says whether it was chosen.
fn show_preset(ui: &mut Ui, preset: &Preset, is_actual: bool, actions: &mut Vec<Action>) -> bool {
    let Preset { name, rule, .. } = preset;
    let label = match rule.len() {
        ..=LONGEST_RULE_SHOWN => format!("{name}  {rule}"),
        _ => (*name).to_owned(),
    };
    ui.add_space(3.0);
    let row = ui.horizontal(|ui| {
        let is_chosen = ui.radio(is_actual, label).clicked();
        if let Some(id) = preset.pattern {
            let link = ui.link("example");
            name_for_readers(&link, Role::Link, &format!("An example of {name}"));
            if link
                .on_hover_text("Open a pattern in this rule, and play it")
                .clicked()
            {
                let topology = Topology::Plane;
                let source = Source::BuiltIn { id, topology };
                actions.push(Action::Send(Command::Open {
                    source,
                    plays: true,
                }));
            }
        }
        is_chosen
    });
    ui.indent(name, |ui| {
        ui.label(RichText::new(preset.behaviour).size(11.0).weak())
    });
    row.inner
}
