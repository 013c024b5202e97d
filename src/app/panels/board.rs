//! The Board tab: size, edges, rule, soup and engine, and what the pattern's file said.

use super::{field, section};
use crate::app::action::Action;
use crate::app::{App, look};
use crate::engine::EngineKind;
use crate::life::{
    Density, Edges, NAMED_RULES, Result, RuleSpec, Size, Soup, Topology, parse_count,
};
use egui::{Button, Ui};

const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 4096, 16384, 32768, 65536];

/// What is typed in the fields, and what the board had when they were last filled in from it.
#[derive(Default)]
pub struct Drafts {
    size: Draft,
    rule: Draft,
    seed: Draft,
}

#[derive(Default)]
struct Draft {
    text: String,
    actual: String,
}

impl Draft {
    /// A field that is checked as it is typed. Gives its value when that is asked for.
    fn show<T>(
        &mut self,
        ui: &mut Ui,
        [name, verb]: [&str; 2],
        actual: String,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Option<T> {
        if self.actual != actual {
            *self = Self {
                text: actual.clone(),
                actual,
            };
        }
        let asked = ui
            .horizontal(|ui| {
                field(ui, name, &mut self.text, 130.0).1
                    | ui.add_enabled(parse(&self.text).is_ok(), Button::new(verb))
                        .clicked()
            })
            .inner;
        let parsed = parse(&self.text);
        if let Some(error) = parsed.as_ref().err().filter(|_| !self.text.is_empty()) {
            ui.colored_label(
                ui.visuals().error_fg_color,
                look::sentence(&error.to_string()),
            );
        }
        parsed.ok().filter(|_| asked)
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    shape(app, ui);
    soup(app, ui);
    rule(app, ui);
    section(ui, "Engine");
    ui.horizontal_wrapped(|ui| {
        let is_plane = app.status.topology == Topology::Plane;
        for engine in [
            EngineKind::Auto,
            if is_plane {
                EngineKind::Hashlife
            } else {
                EngineKind::Gpu
            },
            EngineKind::Tiles,
            EngineKind::Sparse,
        ] {
            let help = clap::ValueEnum::to_possible_value(&engine)
                .and_then(|value| Some(value.get_help()?.to_string()))
                .unwrap_or_default();
            if ui
                .selectable_label(app.status.chosen_engine == engine, engine.to_string())
                .on_hover_text(help)
                .clicked()
            {
                app.act(Action::SetEngine(engine));
            }
        }
    });
    let notes = app.status.notes.clone();
    if *notes != Default::default() {
        section(ui, notes.name.as_deref().unwrap_or("About this pattern"));
        notes
            .author
            .iter()
            .for_each(|author| drop(ui.label(author)));
        ui.weak(
            notes
                .comments
                .iter()
                .take(300)
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
}

/// The size to give a board that has none: the smallest usual one that holds the pattern.
fn size_for(app: &App) -> Size {
    let holds = |size: &Size| {
        app.status
            .bounds
            .is_none_or(|bounds| size.centred().covers(bounds))
    };
    app.status
        .topology
        .size()
        .or(PRESET_SIDES[1..5]
            .iter()
            .map(|&side| Size::square(side))
            .find(holds))
        .unwrap_or(Size::square(4096))
}

fn shape(app: &mut App, ui: &mut Ui) {
    let topology = app.status.topology;
    let mut wanted = None;
    section(ui, "Edges");
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        let choices = [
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
        for (edges, label, help) in choices {
            if ui
                .selectable_label(topology.edges() == edges, label)
                .on_hover_text(help)
                .clicked()
            {
                wanted = Some(edges.with_size(size_for(app)));
            }
        }
    });
    let edges = if topology == Topology::Plane {
        Edges::Wrap
    } else {
        topology.edges()
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for size in PRESET_SIDES.map(Size::square) {
            if ui
                .selectable_label(topology.size() == Some(size), size.width().to_string())
                .on_hover_text(format!("{size} cells"))
                .clicked()
            {
                wanted = Some(edges.with_size(size));
            }
        }
    });
    let actual = topology.size().map_or(String::new(), |size| {
        format!("{}x{}", size.width(), size.height())
    });
    let typed = app
        .panels
        .board
        .size
        .show(ui, ["Size", "Resize"], actual, str::parse::<Size>);
    if let Some(topology) = typed.map(|size| edges.with_size(size)).or(wanted) {
        app.act(Action::SetTopology {
            topology,
            confirmed: false,
        });
    }
}

fn soup(app: &mut App, ui: &mut Ui) {
    section(ui, "Random fill");
    let mut percent = (app.settings.density.fraction() * 100.0).round();
    let slider = ui.add(
        egui::Slider::new(&mut percent, 0.0..=100.0)
            .integer()
            .suffix("%")
            .text("Density"),
    );
    app.panels.slider_has_focus |= slider.has_focus();
    if let Some(density) = Density::new(percent / 100.0)
        .ok()
        .filter(|_| slider.changed())
    {
        app.settings.density = density;
    }
    let actual = app
        .status
        .seed
        .map_or(String::new(), |seed| seed.to_string());
    let seed = |text: &str| {
        if text.trim().is_empty() {
            Ok(Soup::fresh_seed())
        } else {
            parse_count(text)
        }
    };
    if let Some(seed) = app
        .panels
        .board
        .seed
        .show(ui, ["Seed", "Fill"], actual, seed)
    {
        app.new_soup(seed);
    }
}

fn rule(app: &mut App, ui: &mut Ui) {
    section(ui, "Rule");
    let current = app.status.rule.to_string();
    let mut wanted = app.panels.board.rule.show(
        ui,
        ["Typed rule", "Apply"],
        current.clone(),
        str::parse::<RuleSpec>,
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, rule, behaviour) in NAMED_RULES {
        ui.add_space(3.0);
        if ui
            .radio(current == rule, format!("{name}  {rule}"))
            .clicked()
        {
            wanted = rule.parse().ok();
        }
        ui.indent(name, |ui| {
            ui.label(egui::RichText::new(behaviour).size(11.0).weak())
        });
    }
    ui.spacing_mut().item_spacing.y = 6.0;
    if let Some(RuleSpec { rule, topology }) = wanted {
        app.act(Action::SetRule(rule));
        topology.into_iter().for_each(|topology| {
            app.act(Action::SetTopology {
                topology,
                confirmed: false,
            })
        });
    }
}
