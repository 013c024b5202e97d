//! The Study page: the population graph, identify and the census; or the search of soups.

use super::soup_search::SearchPanel;
use super::widgets::{action_button, picture_row, section};
use super::{graph, thumbnails};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::soup_searches::SearchCommand;
use crate::document::Finding;
use crate::life::format_count;
use egui::Ui;

#[derive(Default)]
pub struct StudyPage {
    rarest_first: bool,
    shows_search: bool,
    search: SearchPanel,
}

impl StudyPage {
    pub fn turn_to_board(&mut self) {
        self.shows_search = false;
    }

    pub fn turn_to_search(&mut self) {
        self.shows_search = true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_search, false, "This board");
            let searches = ui.selectable_value(&mut self.shows_search, true, "Rare objects");
            if searches.clicked() {
                actions.push(Action::Search(SearchCommand::List));
            }
        });
        ui.separator();
        if self.shows_search {
            return self.search.show(ui, context, actions);
        }
        graph::show(ui, context, actions);
        show_identity(ui, context, actions);
        self.show_census(ui, context, actions);
    }

    fn show_census(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "What is in the ash?");
        ui.horizontal(|ui| {
            action_button(ui, Action::Census, context, actions);
            ui.checkbox(&mut self.rarest_first, "Rarest first");
        });
        let Some(Finding { answer: census, .. }) = current(&context.findings.census, context)
        else {
            ui.weak("Let a soup settle, then count what it left.");
            return;
        };
        let total: u64 = census.objects.iter().map(|entry| entry.count).sum();
        ui.label(format!(
            "At generation {}: {} objects, and {} cells still unsettled. {} a row to fly to one.",
            format_count(census.generation),
            format_count(total),
            format_count(census.unsettled_cells),
            context.platform.click(),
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
            let paint = |ui: &Ui, area| thumbnails::paint_object(ui, area, &entry.apgcode);
            let title = entry.name.unwrap_or(&entry.apgcode);
            if picture_row(ui, title, &detail, ui.available_width(), paint).clicked() {
                actions.push(Action::FlyTo(entry.example));
            }
        }
    }
}

fn show_identity(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    section(ui, "What is it?");
    ui.horizontal(|ui| {
        action_button(ui, Action::Identify, context, actions);
        ui.weak(match context.view.selection {
            Some(_) => "the selection",
            None => "the whole pattern, or a selection",
        });
    });
    let Some(finding) = current(&context.findings.identity, context) else {
        return;
    };
    let subject = match context.findings.identified_area {
        Some(_) => "The selection alone",
        None => "The whole pattern",
    };
    let generation = format_count(finding.generation);
    ui.label(format!(
        "{subject} at generation {generation}: {}",
        finding.answer.describe_from(finding.generation)
    ));
}

/// A finding, unless the board has changed since it was made.
fn current<'a, T>(
    finding: &'a Option<Finding<T>>,
    context: &UiContext<'_>,
) -> Option<&'a Finding<T>> {
    finding
        .as_ref()
        .filter(|finding| finding.version == context.status.version)
}
