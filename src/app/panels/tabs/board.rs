//! The Board tab: size, edges, rule, soup and engine, and what the pattern's file said.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::panels::widgets::{field, note_slider, section};
use crate::app::settings::Settings;
use crate::document::{BoardShape, Command, Edit, Status};
use crate::engine::EngineKind;
use crate::life::{
    Density, Edges, NAMED_RULES, Notes, Result, RuleSpec, Size, Soup, Topology, parse_count,
};
use egui::{Button, RichText, Slider, Ui};

const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 4096, 16384, 32768, 65536];
const EDGES: [(Edges, &str, &str); 3] = [
    (
        Edges::Wrap,
        "Wrap around",
        "What leaves by one edge comes in by the opposite one",
    ),
    (
        Edges::Dead,
        "Dead border",
        "Nothing can live outside the board",
    ),
    (
        Edges::None,
        "Unbounded",
        "No edges at all; it runs on the CPU",
    ),
];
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
    size: ValidatedField,
    rule: ValidatedField,
    seed: ValidatedField,
}

impl BoardTab {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        self.show_shape(ui, context.status.topology, actions);
        self.show_soup(ui, context, actions);
        self.show_rule(ui, context.status, actions);
        show_engines(ui, context.status, actions);
        show_notes(ui, &context.status.notes);
    }

    fn show_shape(&mut self, ui: &mut Ui, topology: Topology, actions: &mut Vec<Action>) {
        let mut shape = BoardShape::default();
        section(ui, "Edges");
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            for (edges, label, help) in EDGES {
                if ui
                    .selectable_label(topology.edges() == edges, label)
                    .on_hover_text(help)
                    .clicked()
                {
                    shape.edges = Some(edges);
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 4.0;
            for size in PRESET_SIDES.map(Size::square) {
                let preset =
                    ui.selectable_label(topology.size() == Some(size), size.width().to_string());
                if preset.on_hover_text(format!("{size} cells")).clicked() {
                    shape.size = Some(size);
                }
            }
        });
        let actual = topology
            .size()
            .map(|size| format!("{}x{}", size.width(), size.height()));
        self.size.follow(actual.unwrap_or_default());
        if let Some(size) = self.size.show(ui, "Size", "Resize", str::parse) {
            shape.size = Some(size);
        }
        if shape != BoardShape::default() {
            actions.push(Action::Send(Command::Reshape(shape)));
        }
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

    fn show_rule(&mut self, ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
        section(ui, "Rule");
        let actual = status.rule.to_string();
        self.rule.follow(actual.clone());
        let mut wanted: Option<RuleSpec> = self.rule.show(ui, "Typed rule", "Apply", str::parse);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (name, rule, behaviour) in NAMED_RULES {
                ui.add_space(3.0);
                if ui
                    .radio(actual == rule, format!("{name}  {rule}"))
                    .clicked()
                {
                    wanted = rule.parse().ok();
                }
                ui.indent(name, |ui| {
                    ui.label(RichText::new(behaviour).size(11.0).weak())
                });
            }
        });
        let Some(RuleSpec { rule, topology }) = wanted else {
            return;
        };
        actions.push(Action::Send(Command::Edit(Edit::SetRule(rule))));
        if let Some(topology) = topology {
            actions.push(Action::Send(Command::Reshape(BoardShape::of(topology))));
        }
    }
}

fn show_engines(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    section(ui, "Engine");
    let can_run = |engine: &EngineKind| engine.supports(status.rule, status.topology);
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
    if *notes == Notes::default() {
        return;
    }
    section(ui, notes.name.as_deref().unwrap_or("About this pattern"));
    if let Some(author) = &notes.author {
        ui.label(author);
    }
    let shown = notes.comments.len().min(MOST_COMMENTS);
    ui.weak(notes.comments[..shown].join("\n"));
}

/// A text field that is checked as it is typed, with a button that applies it.
#[derive(Default)]
struct ValidatedField {
    text: String,
    /// What the board had when the field was last filled in from it.
    actual: String,
}

impl ValidatedField {
    /// Fills the field in afresh if the board's own value has changed.
    fn follow(&mut self, actual: String) {
        if self.actual != actual {
            self.text.clone_from(&actual);
            self.actual = actual;
        }
    }

    /// Gives the value when the button or Enter is pressed.
    fn show<T>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        verb: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Option<T> {
        let row = ui.horizontal(|ui| {
            let is_entered = field(ui, name, &mut self.text, 130.0);
            let button = ui.add_enabled(parse(&self.text).is_ok(), Button::new(verb));
            is_entered || button.clicked()
        });
        let is_applied = row.inner;
        match parse(&self.text) {
            Ok(value) => is_applied.then_some(value),
            Err(_) if self.text.is_empty() => None,
            Err(error) => {
                ui.colored_label(
                    ui.visuals().error_fg_color,
                    look::sentence(&error.to_string()),
                );
                None
            }
        }
    }
}
