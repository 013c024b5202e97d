//! The searches for rare objects: their buttons, their list, and the totals of the one on show.

mod gallery;

use super::widgets::{set_accessible_name, text_with_buttons};
use crate::analysis::SearchPlan;
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::lists::{drop_down, list_row};
use crate::app::look;
use crate::app::notices::{sentence, unkept_search_text, with_advice};
use crate::app::question::Question;
use crate::app::soup_searches::{
    BackgroundSearch, SUMMARY_INTERVAL, SearchCommand, SearchHeading, SearchState,
};
use crate::life::{Rule, Symmetry, format_count};
use egui::{Role, Ui};
use gallery::SearchGallery;

/// The width that the list of searches leaves for the button beside it.
const DELETE_ROOM: f32 = 68.0;

#[derive(Default)]
pub struct SearchPanel {
    gallery: SearchGallery,
    /// The board's rule when it was last looked at, and that of a search under it.
    rules: Option<(Rule, Rule)>,
}

impl SearchPanel {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let searches = context.searches;
        show_controls(ui, context, actions);
        for failure in &searches.failures {
            show_warning(ui, &with_advice(failure));
        }
        let headings = searches.headings();
        let has_any = |state| headings.iter().any(|heading| heading.state == state);
        let Some(search) = searches.shown() else {
            ui.weak("Runs small random soups to their ends, under this board's rule, and shows the rarest things that they leave. It goes on while you do other things.");
            if has_any(SearchState::InUse) {
                ui.label("Another lifeboard is using your earlier searches.");
            }
            return;
        };
        ui.horizontal(|ui| {
            show_list(ui, &headings, actions);
            show_delete_button(ui, search, actions);
        });
        if search.is_paused() && has_any(SearchState::Running) {
            text_with_buttons(ui, "Another search is running.", |ui| {
                if ui.button("Stop it").clicked() {
                    actions.push(Action::Search(SearchCommand::Stop));
                }
            });
        }
        let rule = self.rule_of_new_search(context.status.rule);
        if rule != search.plan.rule && rule.is_two_state() {
            ui.label("This board has another rule, which a new search will take.");
        }
        show_totals(ui, search);
        self.gallery.show(ui, search, context, actions);
        if !search.is_paused() {
            ui.ctx().request_repaint_after(SUMMARY_INTERVAL);
        }
    }

    /// It is remembered, since a rule file is asked about 512 neighbourhoods for it.
    fn rule_of_new_search(&mut self, of_board: Rule) -> Rule {
        self.rules.take_if(|(earlier, _)| *earlier != of_board);
        let work_out = || (of_board, SearchPlan::rule_for(of_board));
        let (_, of_search) = self.rules.get_or_insert_with(work_out);
        *of_search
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
    let list = egui::ComboBox::from_label(label)
        .width(70.0)
        .selected_text(chosen.to_string());
    let list = drop_down(ui, list, |ui| {
        for symmetry in Symmetry::all() {
            if list_row(ui, symmetry == chosen, &symmetry.to_string()) {
                actions.push(Action::Search(SearchCommand::UseSymmetry(symmetry)));
            }
        }
    });
    list.on_hover_text(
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

/// Names the search on show, which is the first, and offers the others.
fn show_list(ui: &mut Ui, headings: &[SearchHeading<'_>], actions: &mut Vec<Action>) {
    let width = ui.available_width() - DELETE_ROOM;
    let list = egui::ComboBox::from_id_salt("searches")
        .width(width)
        .truncate()
        .selected_text(headings[0].plan.to_string());
    let show_rows = |ui: &mut Ui| {
        for (place, heading) in headings.iter().enumerate() {
            if list_row(ui, place == 0, &label_of(heading)) {
                actions.push(Action::Search(SearchCommand::Show(heading.plan.clone())));
            }
        }
    };
    ui.scope(|ui| {
        ui.set_max_width(width);
        set_accessible_name(&drop_down(ui, list, show_rows), Role::ComboBox, "Searches");
    });
}

fn label_of(heading: &SearchHeading<'_>) -> String {
    let soups = format_count(heading.soups);
    let state = match heading.state {
        SearchState::Stopped => "",
        SearchState::Running => ", running",
        SearchState::InUse => ", in another lifeboard",
    };
    format!("{}\n{soups} soups{state}", heading.plan)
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
