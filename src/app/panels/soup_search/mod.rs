//! The searches for rare objects: their buttons, their list, and the totals of the one on show.

mod gallery;

use super::widgets::{list_row, set_accessible_name};
use crate::analysis::SearchPlan;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::notices::{sentence, unkept_search_text, with_advice};
use crate::app::question::Question;
use crate::app::soup_searches::{
    BackgroundSearch, SUMMARY_INTERVAL, SearchCommand, SearchHeading, searched_rule,
};
use crate::life::{Symmetry, format_count};
use egui::{Align, Layout, Role, Ui};
use gallery::SearchGallery;

#[derive(Default)]
pub struct SearchPanel {
    gallery: SearchGallery,
}

impl SearchPanel {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let searches = context.searches;
        show_controls(ui, context, actions);
        for failure in &searches.failures {
            show_warning(ui, &with_advice(failure));
        }
        let Some(search) = searches.shown() else {
            ui.weak("Runs small random soups to their ends, under this board's rule, and shows the rarest things that they leave. It goes on while you do other things.");
            return;
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                show_delete_button(ui, search, actions);
                show_list(ui, &searches.headings(), actions);
            });
        });
        if search.plan.rule != searched_rule(context.status.rule) {
            ui.label("This board has another rule, which a new search will take.");
        }
        show_totals(ui, search);
        self.gallery.show(ui, search, context, actions);
        if !search.is_paused() {
            ui.ctx().request_repaint_after(SUMMARY_INTERVAL);
        }
    }
}

fn show_controls(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let symmetry = context.searches.symmetry;
    // A phone's page has few rows, and they are for the finds.
    if look::is_compact(ui.ctx()) {
        ui.horizontal(|ui| {
            show_buttons(ui, context, actions);
            show_symmetry(ui, "Symmetry", symmetry, actions);
        });
    } else {
        ui.horizontal(|ui| show_buttons(ui, context, actions));
        show_symmetry(ui, "Symmetry of a new search", symmetry, actions);
    }
}

fn show_buttons(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let start = Action::Search(SearchCommand::Start(context.status.rule));
    let Some(search) = context.searches.shown() else {
        if ui.button("Start searching").clicked() {
            actions.push(start);
        }
        return;
    };
    let new_search = ui
        .button("New search")
        .on_hover_text("This one stops, and its finds are kept.");
    if new_search.clicked() {
        actions.push(start);
    }
    let (label, switch) = if search.is_paused() {
        ("Go on", SearchCommand::GoOn)
    } else {
        ("Stop", SearchCommand::Stop)
    };
    if ui.button(label).clicked() {
        actions.push(Action::Search(switch));
    }
}

fn show_symmetry(ui: &mut Ui, label: &str, chosen: Symmetry, actions: &mut Vec<Action>) {
    egui::ComboBox::from_label(label)
        .width(70.0)
        .selected_text(chosen.to_string())
        .show_ui(ui, |ui| {
            for symmetry in Symmetry::all() {
                if list_row(ui, symmetry == chosen, &symmetry.to_string()) {
                    actions.push(Action::Search(SearchCommand::UseSymmetry(symmetry)));
                }
            }
        })
        .response
        .on_hover_text(
            "C1 has none. Symmetric soups, such as D8_1, leave far more rare oscillators.",
        );
}

fn show_delete_button(ui: &mut Ui, search: &BackgroundSearch, actions: &mut Vec<Action>) {
    let button = ui.button("Delete");
    set_accessible_name(&button, Role::Button, "Delete this search");
    if button.clicked() {
        actions.push(Action::Ask(Question::DeleteSearch {
            plan: search.plan.clone(),
            soups: search.summary.soups,
        }));
    }
}

fn plan_in_words(plan: &SearchPlan) -> String {
    format!("{}, {}, {}", plan.rule, plan.symmetry, plan.root)
}

/// Names the search on show, which is the first, and offers the others.
fn show_list(ui: &mut Ui, headings: &[SearchHeading<'_>], actions: &mut Vec<Action>) {
    let list = egui::ComboBox::from_id_salt("searches")
        .width(ui.available_width())
        .truncate()
        .selected_text(plan_in_words(headings[0].plan))
        .show_ui(ui, |ui| {
            for (place, heading) in headings.iter().enumerate() {
                let plan = plan_in_words(heading.plan);
                let soups = format_count(heading.soups);
                let state = if heading.is_running { ", running" } else { "" };
                let label = format!("{plan}\n{soups} soups{state}");
                if list_row(ui, place == 0, &label) {
                    actions.push(Action::Search(SearchCommand::Show(heading.plan.clone())));
                }
            }
        });
    set_accessible_name(&list.response, Role::ComboBox, "Searches");
}

fn show_totals(ui: &mut Ui, search: &BackgroundSearch) {
    if let Some(failure) = &search.failure {
        show_warning(ui, &with_advice(failure));
    }
    if let Some(failure) = &search.save_failure {
        show_warning(ui, &unkept_search_text(failure));
    }
    let summary = &search.summary;
    let kinds = format_count(summary.kinds as u64);
    ui.label(match summary.soups {
        0 if search.is_paused() => "No soups yet.".to_owned(),
        0 => "Running the first soups…".to_owned(),
        soups => format!(
            "{} soups, {} a second: {kinds} kinds.",
            format_count(soups),
            summary.rate
        ),
    });
}

fn show_warning(ui: &mut Ui, text: &str) {
    ui.colored_label(ui.visuals().warn_fg_color, sentence(&format!("{text}.")));
}
