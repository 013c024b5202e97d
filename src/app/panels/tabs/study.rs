//! The Study tab: the population graph, identify and the census.

use super::graph;
use crate::analysis::{Census, Identity};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::panels::widgets::{action_button, picture_row, section};
use crate::app::settings::Settings;
use crate::app::thumbnails;
use crate::document::Finding;
use crate::formats::apgcode;
use crate::life::{Rect, format_count};
use egui::Ui;

/// A finding is shown only while the board is the one that it is true of.
#[derive(Default)]
pub struct StudyTab {
    identity: Option<Finding<Identity>>,
    /// None if it was the whole pattern.
    identified_area: Option<Rect>,
    census: Option<Finding<Census>>,
    rarest_first: bool,
}

impl StudyTab {
    pub fn set_identity(&mut self, area: Option<Rect>, finding: Finding<Identity>) {
        self.identity = Some(finding);
        self.identified_area = area;
    }

    pub fn set_census(&mut self, finding: Finding<Census>) {
        self.census = Some(finding);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut log_scale = context.settings.log_scale;
        ui.horizontal(|ui| {
            ui.strong("Population");
            if ui.checkbox(&mut log_scale, "Log scale").changed() {
                actions.push(Action::ChangeSettings(Settings {
                    log_scale,
                    ..context.settings.clone()
                }));
            }
        });
        let scale = if log_scale {
            graph::Scale::Log
        } else {
            graph::Scale::Linear
        };
        graph::show(ui, &context.status.curve, scale);
        self.show_identity(ui, context, actions);
        self.show_census(ui, context, actions);
    }

    fn show_identity(&self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "What is it?");
        ui.horizontal(|ui| {
            action_button(ui, Action::Identify, context, actions);
            ui.weak(match context.view.selection {
                Some(_) => "the selection",
                None => "the whole pattern, or a selection",
            });
        });
        let Some(finding) = current(&self.identity, context) else {
            return;
        };
        let subject = match self.identified_area {
            Some(_) => "The selection alone",
            None => "The whole pattern",
        };
        let generation = format_count(finding.generation);
        ui.label(format!(
            "{subject} at generation {generation}: {}",
            finding.answer.describe_from(finding.generation)
        ));
    }

    fn show_census(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "What is in the ash?");
        ui.horizontal(|ui| {
            action_button(ui, Action::Census, context, actions);
            ui.checkbox(&mut self.rarest_first, "Rarest first");
        });
        let Some(Finding { answer: census, .. }) = current(&self.census, context) else {
            ui.weak("Let a soup settle, then count what it left.");
            return;
        };
        let total: u64 = census.objects.iter().map(|entry| entry.count).sum();
        ui.label(format!(
            "At generation {}: {} objects, and {} cells still unsettled. Click a row to fly to one.",
            format_count(census.generation),
            format_count(total),
            format_count(census.unsettled_cells),
        ));
        for line in census.unsettled.to_string().lines() {
            ui.weak(format!("{line}."));
        }
        let entries = if self.rarest_first {
            census.rarest_first()
        } else {
            census.objects.iter().collect()
        };
        for entry in entries {
            let percent = 100.0 * entry.count as f64 / total as f64;
            let mut detail = format!("{} ({percent:.3}%)", format_count(entry.count));
            if entry.name.is_some() {
                detail = format!("{detail}\n{}", entry.apgcode);
            }
            let paint = |ui: &Ui, area| {
                let cells = apgcode::cells_of(&entry.apgcode)
                    .into_iter()
                    .flatten()
                    .collect();
                thumbnails::paint_cells(ui, area, &cells);
            };
            let title = entry.name.unwrap_or(&entry.apgcode);
            if picture_row(ui, title, &detail, ui.available_width(), paint).clicked() {
                actions.push(Action::FlyTo(entry.example));
            }
        }
    }
}

fn current<'a, T>(
    finding: &'a Option<Finding<T>>,
    context: &UiContext<'_>,
) -> Option<&'a Finding<T>> {
    finding
        .as_ref()
        .filter(|finding| finding.version == context.status.version)
}
