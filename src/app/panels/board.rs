//! The Board page: size, edges, rule, soup and engine, and what the pattern's file said.

use super::notes::show_notes;
use super::widgets::{action_button, field, is_entered, section, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::keyboard::note_slider;
use crate::app::look;
use crate::app::notices::sentence;
use crate::app::settings::Settings;
use crate::document::{BoardShape, Command, Edit, Source, Status};
use crate::engine::EngineKind;
use crate::formats::rule_files::find_spec;
use crate::life::{
    Density, Edges, Error, Joining, PRESETS, Preset, Result, RuleSpec, Seam, Size, Soup, Topology,
    Tube, name_key, parse_count,
};
use egui::accesskit::Role;
use egui::{Button, RichText, Slider, Ui};
use std::cell::RefCell;

#[derive(Default)]
pub struct BoardPage {
    shape: ShapeSection,
    rule: RuleChooser,
    seed: ValidatedField,
}

impl BoardPage {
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

/// The order of the engines' buttons: automatic first, and the slow reference engine last.
fn place_in_list(engine: &EngineKind) -> u8 {
    match engine {
        EngineKind::Auto => 0,
        EngineKind::Gpu => 1,
        EngineKind::Hashlife => 2,
        EngineKind::Tiles => 3,
        EngineKind::Sparse => 4,
    }
}

fn show_engines(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    section(ui, "Engine");
    let mut engines = EngineKind::ALL;
    engines.sort_by_key(place_in_list);
    let can_run = |engine: &EngineKind| engine.supports(status.rule, status.topology);
    ui.horizontal_wrapped(|ui| {
        for engine in engines.into_iter().filter(can_run) {
            let choice = ui.selectable_label(status.chosen_engine == engine, engine.to_string());
            if choice.on_hover_text(engine.description()).clicked() {
                actions.push(Action::Send(Command::SetEngine(engine)));
            }
        }
    });
}

const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 4096, 16384, 32768, 65536];

pub struct EdgesChoice {
    pub edges: Edges,
    pub label: &'static str,
    pub help: &'static str,
}

pub const USUAL_EDGES: [EdgesChoice; 3] = [
    EdgesChoice {
        edges: Edges::Wrap,
        label: "Wrap around",
        help: "What leaves by one edge comes in by the opposite one",
    },
    EdgesChoice {
        edges: Edges::Dead,
        label: "Dead border",
        help: "Nothing can live outside the board",
    },
    EdgesChoice {
        edges: Edges::None,
        label: "Unbounded",
        help: "No edges at all; it runs on the CPU",
    },
];
pub const UNUSUAL_EDGES: [EdgesChoice; 6] = [
    EdgesChoice {
        edges: Edges::Shifted,
        label: "Shifted",
        help: "It wraps around, but comes in further along one pair of edges",
    },
    EdgesChoice {
        edges: Edges::Klein,
        label: "Klein bottle",
        help: "It wraps around, and comes in mirrored at one pair of edges",
    },
    EdgesChoice {
        edges: Edges::Cross,
        label: "Cross-surface",
        help: "It comes in mirrored at both pairs of edges; it runs on the CPU",
    },
    EdgesChoice {
        edges: Edges::Sphere,
        label: "Sphere",
        help: "Top meets left, and bottom meets right; it runs on the CPU",
    },
    EdgesChoice {
        edges: Edges::Tube,
        label: "Tube",
        help: "Endless one way, and wrapped around the other; it runs on the CPU",
    },
    EdgesChoice {
        edges: Edges::Strip,
        label: "Strip",
        help: "Endless one way, with a dead border the other; it runs on the CPU",
    },
];

/// The board's edges and its size.
#[derive(Default)]
struct ShapeSection {
    size: ValidatedField,
    shift: ValidatedField,
}

impl ShapeSection {
    fn show(&mut self, ui: &mut Ui, topology: Topology, actions: &mut Vec<Action>) {
        let mut reshape = |shape| actions.push(Action::Send(Command::Reshape(shape)));
        section(ui, "Edges");
        for choices in [&USUAL_EDGES[..], &UNUSUAL_EDGES] {
            if let Some(edges) = choose_edges(ui, topology, choices) {
                reshape(BoardShape::Edges(edges));
            }
        }
        if let Some(changed) = self.show_details(ui, topology) {
            reshape(BoardShape::Exactly(changed));
        }
        if let Some(size) = self.show_size(ui, topology) {
            reshape(BoardShape::Size(size));
        }
    }

    /// Which edges are twisted, shifted or present, and by how much.
    fn show_details(&mut self, ui: &mut Ui, topology: Topology) -> Option<Topology> {
        if !topology.is_plain() && topology.has_joins() {
            ui.weak("Edges with the same arrows are joined.");
        }
        let surface = match topology {
            Topology::Wrap(_) | Topology::Dead(_) | Topology::Plane => return None,
            Topology::Tube(tube) => {
                let seam = choose_seam(ui, "Edges at", tube.seam)?;
                return Some(Topology::Tube(Tube { seam, ..tube }));
            }
            Topology::Surface(surface) => surface,
        };
        let size = surface.size();
        let joining = match surface.joining() {
            Joining::Shifted { seam, shift } => {
                let new_seam = choose_seam(ui, "Shift at", seam);
                self.shift.follow(shift.to_string());
                let parse = |text: &str| parse_shift(text, seam.length(size));
                let new_shift = self.shift.show(ui, "Shift by", "Shift", parse);
                Joining::Shifted {
                    seam: new_seam.unwrap_or(seam),
                    shift: new_shift.unwrap_or(shift),
                }
            }
            Joining::Klein { seam, shift } => {
                let seam = choose_seam(ui, "Twist at", seam).unwrap_or(seam);
                let mut is_shifted = shift != 0;
                let checkbox = egui::Checkbox::new(&mut is_shifted, "Shifted by a cell");
                ui.add_enabled(seam.length(size).is_multiple_of(2), checkbox)
                    .on_disabled_hover_text("Only an edge of even length can be");
                let shift = is_shifted.into();
                Joining::Klein { seam, shift }
            }
            Joining::Cross | Joining::Sphere => return None,
        };
        (joining != surface.joining()).then(|| Topology::joined(size, joining))
    }

    fn show_size(&mut self, ui: &mut Ui, topology: Topology) -> Option<Size> {
        let (actual, text) = match (topology, topology.size()) {
            (Topology::Tube(tube), _) => (Some(Size::square(tube.girth)), tube.girth.to_string()),
            (_, Some(size)) => (Some(size), format!("{}x{}", size.width(), size.height())),
            (_, None) => (None, String::new()),
        };
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            look::tighten_buttons(ui, 4.0);
            for size in PRESET_SIDES.map(Size::square) {
                let preset = ui.selectable_label(actual == Some(size), size.width().to_string());
                if preset.on_hover_text(format!("{size} cells")).clicked() {
                    chosen = Some(size);
                }
            }
        });
        self.size.follow(text);
        let parse = |text: &str| {
            let size = text.parse()?;
            Edges::of(topology).check_size(size)?;
            Ok(size)
        };
        self.size.show(ui, "Size", "Resize", parse).or(chosen)
    }
}

fn choose_edges(ui: &mut Ui, topology: Topology, choices: &[EdgesChoice]) -> Option<Edges> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        look::tighten_buttons(ui, 5.0);
        for &EdgesChoice { edges, label, help } in choices {
            let choice = ui.selectable_label(Edges::of(topology) == edges, label);
            if choice.on_hover_text(help).clicked() {
                chosen = Some(edges);
            }
        }
    });
    chosen
}

/// None unless the other seam is clicked.
fn choose_seam(ui: &mut Ui, label: &str, present: Seam) -> Option<Seam> {
    let mut chosen = present;
    ui.horizontal(|ui| {
        look::tighten_buttons(ui, 4.0);
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label(label);
        for seam in [Seam::TopAndBottom, Seam::LeftAndRight] {
            ui.selectable_value(&mut chosen, seam, seam.name());
        }
    });
    (chosen != present).then_some(chosen)
}

fn parse_shift(text: &str, edge_length: u32) -> Result<i64> {
    let most = u64::from(edge_length - 1);
    match text.trim().parse::<i64>() {
        Ok(shift) if shift.unsigned_abs() <= most => Ok(shift),
        _ => Err(Error::invalid(format!(
            "a shift is a whole number of cells, from -{most} to {most}"
        ))),
    }
}

/// A longer rule does not fit beside its name.
const LONGEST_RULE_SHOWN: usize = 14;

/// The board's rule: typed, or picked from the presets.
#[derive(Default)]
struct RuleChooser {
    typed: ValidatedField,
    /// The last text that was checked, since that may mean reading a rule file.
    checked: RefCell<Option<(String, Result<RuleSpec>)>>,
}

impl RuleChooser {
    fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        section(ui, "Rule");
        let actual = context.status.rule.to_string();
        self.typed.follow(actual.clone());
        let check = |text: &str| {
            let mut checked = self.checked.borrow_mut();
            checked.take_if(|(earlier, _)| earlier != text);
            let (_, spec) =
                checked.get_or_insert_with(|| (text.to_owned(), find_spec(text.trim())));
            spec.clone()
        };
        let mut wanted = self.typed.show(ui, "Typed rule", "Apply", check);
        // The rule's file may have been edited since it was checked.
        if wanted.is_some() {
            self.checked.take();
            wanted = check(&self.typed.text).ok();
        }
        ui.horizontal(|ui| {
            action_button(ui, Action::EditRule, context, actions);
            action_button(ui, Action::ToggleMarks, context, actions);
        });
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

/// Says whether the preset was clicked.
fn show_preset(ui: &mut Ui, preset: &Preset, is_actual: bool, actions: &mut Vec<Action>) -> bool {
    let Preset { name, rule, .. } = preset;
    let label = match rule.len() {
        ..=LONGEST_RULE_SHOWN if name_key(name) != name_key(rule) => format!("{name}  {rule}"),
        _ => (*name).to_owned(),
    };
    ui.add_space(3.0);
    let row = ui.horizontal(|ui| {
        let is_chosen = ui.radio(is_actual, label).clicked();
        if let Some(id) = preset.pattern {
            let link = ui.link("example");
            set_accessible_name(&link, Role::Link, &format!("An example of {name}"));
            if link
                .on_hover_text("Open a pattern in this rule, and play it")
                .clicked()
            {
                let topology = Topology::Plane;
                let source = Source::BuiltIn { id, topology };
                actions.push(Action::Browse {
                    source,
                    plays: true,
                });
            }
        }
        is_chosen
    });
    ui.indent(name, |ui| {
        ui.label(RichText::new(preset.behaviour).size(11.0).weak())
    });
    row.inner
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
            let typed = field(ui, name, &mut self.text, 130.0);
            let is_valid = parse(&self.text).is_ok();
            let button = ui.add_enabled(is_valid, Button::new(verb));
            is_entered(&typed, &self.text, is_valid) || button.clicked()
        });
        let is_applied = row.inner;
        match parse(&self.text) {
            Ok(value) => is_applied.then_some(value),
            Err(_) if self.text.is_empty() => None,
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, sentence(&error.to_string()));
                None
            }
        }
    }
}
