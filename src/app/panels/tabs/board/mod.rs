//! The Board tab: size, edges, rule, soup and engine, and what the pattern's file said.

mod field;
mod rule;
mod shape;

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::input::slider_focus::note_slider;
use crate::app::panels::widgets::section;
use crate::app::prose::prose_of;
use crate::app::settings::Settings;
use crate::document::{Command, Status};
use crate::engine::EngineKind;
use crate::life::{Density, Notes, Soup, parse_count};
use egui::{Slider, Ui};
use field::ValidatedField;
use rule::RuleSection;
use shape::ShapeSection;

const ENGINES: [EngineKind; 5] = [
    EngineKind::Auto,
    EngineKind::Gpu,
    EngineKind::Hashlife,
    EngineKind::Tiles,
    EngineKind::Sparse,
];
const MOST_COMMENTS: usize = 300;

#[derive(Default)]
pub struct BoardTab {
    shape: ShapeSection,
    rule: RuleSection,
    seed: ValidatedField,
}

impl BoardTab {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        self.shape.show(ui, context.status.topology, actions);
        self.show_soup(ui, context, actions);
        show_engines(ui, context.status, actions);
        self.rule.show(ui, context, actions);
        show_notes(ui, &context.status.notes);
    }

    fn show_soup(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "Random fill");
        let density = context.settings.density;
        let mut percent = (density.fraction() * 100.0).round();
        let slider = ui.add(
            Slider::new(&mut percent, 0.0..=100.0)
                .integer()
                .suffix("%")
                .text("Density"),
        );
        note_slider(&slider);
        if slider.changed()
            && let Ok(density) = Density::new(percent / 100.0)
        {
            actions.push(Action::ChangeSettings(Settings {
                density,
                ..context.settings.clone()
            }));
        }

        let actual = context.status.seed.map(|seed| seed.to_string());
        self.seed.follow(actual.unwrap_or_default());
        let parse_seed = |text: &str| match text.trim() {
            "" => Ok(Soup::fresh_seed()),
            text => parse_count(text),
        };
        if let Some(seed) = self.seed.show(ui, "Seed", "Fill", parse_seed) {
            actions.push(Action::Send(Command::NewSoup { seed, density }));
        }
    }
}

fn show_engines(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    section(ui, "Engine");
    let can_run = |engine: &EngineKind| engine.supports(status.topology);
    ui.horizontal_wrapped(|ui| {
        for engine in ENGINES.into_iter().filter(can_run) {
            let choice = ui.selectable_label(status.chosen_engine == engine, engine.to_string());
            if choice.on_hover_text(engine.description()).clicked() {
                actions.push(Action::Send(Command::SetEngine(engine)));
            }
        }
    });
}

fn show_notes(ui: &mut Ui, notes: &Notes) {
    let comments: Vec<String> = prose_of(notes).take(MOST_COMMENTS).collect();
    if notes.name.is_none() && notes.author.is_none() && comments.is_empty() {
        return;
    }
    section(ui, notes.name.as_deref().unwrap_or("About this pattern"));
    if let Some(author) = &notes.author {
        ui.label(author);
    }
    ui.weak(comments.join("\n"));
}
