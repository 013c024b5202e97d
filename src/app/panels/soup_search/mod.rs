//! The searches for rare objects: starting and stopping them, and choosing which is shown.

mod gallery;

use super::widgets::set_accessible_name;
use crate::analysis::{SearchPlan, USUAL_MAX_GENERATIONS};
use crate::app::action::{Action, LocatedFind};
use crate::app::background::PendingResult;
use crate::app::background_search::BackgroundSearch;
use crate::app::context::UiContext;
use crate::app::look;
use crate::engine::Setup;
use crate::life::{Error, Result, Rule, Symmetry};
use egui::{Role, Ui};
use gallery::{SearchGallery, show_failure};

pub struct SearchPanel {
    setup: Setup,
    symmetry: Symmetry,
    /// Oldest first. At most one is running.
    galleries: Vec<SearchGallery>,
    shown: usize,
    /// Of the last thing that the user asked for.
    failure: Option<Error>,
    clicked: Option<PendingResult<Result<LocatedFind>>>,
}

/// A search does without the marks of a rule such as LifeHistory.
fn searched_rule(rule: Rule) -> Rule {
    rule.base().filter(|_| rule.has_marks()).unwrap_or(rule)
}

impl SearchPanel {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            symmetry: Symmetry::default(),
            galleries: Vec::new(),
            shown: 0,
            failure: None,
            clicked: None,
        }
    }

    pub fn end(&mut self) {
        self.galleries.clear();
    }

    /// Shows the latest search under a board's rule, or else starts one.
    pub fn turn_to(&mut self, rule: Rule) {
        let has_rule = |gallery: &SearchGallery| gallery.search.plan.rule == searched_rule(rule);
        match self.galleries.iter().rposition(has_rule) {
            Some(index) => {
                self.shown = index;
                self.failure = None;
            }
            None => self.start(rule),
        }
    }

    fn start(&mut self, rule: Rule) {
        let plan = SearchPlan {
            root: SearchPlan::fresh_root(),
            symmetry: self.symmetry,
            rule: searched_rule(rule),
            max_generations: USUAL_MAX_GENERATIONS,
        };
        match BackgroundSearch::start(plan, &self.setup) {
            Ok(search) => {
                self.pause_all();
                self.shown = self.galleries.len();
                self.galleries.push(SearchGallery::of(search));
                self.failure = None;
            }
            Err(error) => self.failure = Some(error),
        }
    }

    fn pause_all(&mut self) {
        for gallery in &mut self.galleries {
            gallery.search.set_paused(true);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        match self.clicked.as_mut().and_then(PendingResult::take) {
            Some(Ok(find)) => actions.push(Action::OpenFind(find)),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
        self.show_controls(ui, context.status.rule);
        show_failure(ui, self.failure.as_ref());
        if self.galleries.is_empty() {
            ui.weak("Runs small random soups to their ends, under this board's rule, and shows the rarest things that they leave. It goes on while you do other things.");
            return;
        }
        self.show_plans(ui);
        let gallery = &mut self.galleries[self.shown];
        if gallery.search.plan.rule != searched_rule(context.status.rule) {
            ui.label("This board has another rule, which a new search will take.");
        }
        gallery.catch_up(ui.ctx());
        gallery.show_totals(ui, actions);
        if let Some(index) = gallery.show_finds(ui, context) {
            self.clicked = Some(gallery.start_locating(index, ui.ctx(), &self.setup));
        }
    }

    fn show_controls(&mut self, ui: &mut Ui, rule: Rule) {
        // A phone's page has few rows, and they are for the finds.
        if look::is_compact(ui.ctx()) {
            ui.horizontal(|ui| {
                self.show_buttons(ui, rule);
                self.show_symmetry(ui, "Symmetry");
            });
        } else {
            ui.horizontal(|ui| self.show_buttons(ui, rule));
            self.show_symmetry(ui, "Symmetry of a new search");
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, rule: Rule) {
        let Some(gallery) = self.galleries.get(self.shown) else {
            if ui.button("Start searching").clicked() {
                self.start(rule);
            }
            return;
        };
        let is_paused = gallery.search.is_paused();
        let new_search = ui
            .button("New search")
            .on_hover_text("This one stops, and its finds are kept.");
        let switch = ui.button(if is_paused { "Go on" } else { "Stop" });
        if switch.clicked() {
            self.pause_all();
            self.galleries[self.shown].search.set_paused(!is_paused);
        }
        if new_search.clicked() {
            self.start(rule);
        }
    }

    fn show_symmetry(&mut self, ui: &mut Ui, label: &str) {
        egui::ComboBox::from_label(label)
            .width(70.0)
            .selected_text(self.symmetry.to_string())
            .show_ui(ui, |ui| {
                for symmetry in Symmetry::all() {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            })
            .response
            .on_hover_text(
                "C1 has none. Symmetric soups, such as D8_1, leave far more rare oscillators.",
            );
    }

    /// Names the search that is shown, and offers the others.
    fn show_plans(&mut self, ui: &mut Ui) {
        let shown_plan = self.galleries[self.shown].plan_in_words();
        if self.galleries.len() == 1 {
            ui.weak(shown_plan);
            return;
        }
        let list = egui::ComboBox::from_id_salt("searches")
            .width(ui.available_width())
            .truncate()
            .selected_text(shown_plan)
            .show_ui(ui, |ui| {
                for (index, gallery) in self.galleries.iter().enumerate().rev() {
                    ui.selectable_value(&mut self.shown, index, gallery.plan_in_words());
                }
            });
        set_accessible_name(&list.response, Role::ComboBox, "Searches");
    }
}
