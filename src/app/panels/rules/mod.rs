//! The Rules page, for hunting: the rule's counts, the ways to another rule, and the gallery.

mod editor;
mod gallery;

pub use editor::RuleEditor;

use super::widgets::{action_button, icon_button};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::settings::Settings;
use crate::life::Budget;
use egui::{Align, Label, Layout, RichText, Ui};
use gallery::Gallery;

pub struct RulesPage {
    gallery: Option<Gallery>,
    budget: Budget,
}

impl RulesPage {
    pub fn new(budget: Budget) -> Self {
        Self {
            gallery: None,
            budget,
        }
    }

    /// Ends the gallery's task, and frees its boards.
    pub fn put_away(&mut self) {
        self.gallery = None;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| show_history(ui, context, actions));
        ui.horizontal(|ui| {
            for action in [Action::SurpriseRule, Action::MutateRule, Action::EditRule] {
                action_button(ui, action, context, actions);
            }
        });
        editor::show_counts(ui, context, actions);
        let mut restarts_soup = context.settings.restarts_soup;
        if ui
            .checkbox(&mut restarts_soup, "A click starts a soup again")
            .changed()
        {
            actions.push(Action::ChangeSettings(Settings {
                restarts_soup,
                ..context.settings.clone()
            }));
        }

        ui.horizontal(|ui| {
            ui.strong("Neighbours");
            ui.weak(format!("{} one to take it.", context.platform.click()));
            if ui.button("Others").clicked() {
                self.gallery = None;
            }
        });
        self.gallery.take_if(|gallery| !gallery.suits(context));
        // Rules that are only passed through get none.
        if self.gallery.is_none() && context.is_answered {
            self.gallery = Some(Gallery::new(ui.ctx(), context, &self.budget));
        }
        if let Some(gallery) = &mut self.gallery {
            gallery.show(ui, actions);
        }
    }
}

fn show_history(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        icon_button(ui, Action::NextRule, context, actions);
        ui.weak(context.rules_tried.position());
        icon_button(ui, Action::PreviousRule, context, actions);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let rule = RichText::new(context.status.rule.to_string())
                .strong()
                .size(15.0);
            ui.add(Label::new(rule).truncate());
        });
    });
}
