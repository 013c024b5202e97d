//! The board's edges and its size.

use super::field::ValidatedField;
use crate::app::action::Action;
use crate::app::panels::widgets::section;
use crate::document::{BoardShape, Command};
use crate::life::{Edges, Error, Joining, Result, Seam, Size, Topology, Tube};
use egui::Ui;

const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 4096, 16384, 32768, 65536];

struct Choice {
    edges: Edges,
    label: &'static str,
    help: &'static str,
}

const USUAL: [Choice; 3] = [
    Choice {
        edges: Edges::Wrap,
        label: "Wrap around",
        help: "What leaves by one edge comes in by the opposite one",
    },
    Choice {
        edges: Edges::Dead,
        label: "Dead border",
        help: "Nothing can live outside the board",
    },
    Choice {
        edges: Edges::None,
        label: "Unbounded",
        help: "No edges at all; it runs on the CPU",
    },
];
const UNUSUAL: [Choice; 6] = [
    Choice {
        edges: Edges::Shifted,
        label: "Shifted",
        help: "It wraps around, but comes in further along one pair of edges",
    },
    Choice {
        edges: Edges::Klein,
        label: "Klein bottle",
        help: "It wraps around, and comes in mirrored at one pair of edges",
    },
    Choice {
        edges: Edges::Cross,
        label: "Cross-surface",
        help: "It comes in mirrored at both pairs of edges; it runs on the CPU",
    },
    Choice {
        edges: Edges::Sphere,
        label: "Sphere",
        help: "Top meets left, and bottom meets right; it runs on the CPU",
    },
    Choice {
        edges: Edges::Tube,
        label: "Tube",
        help: "Endless one way, and wrapped around the other; it runs on the CPU",
    },
    Choice {
        edges: Edges::Strip,
        label: "Strip",
        help: "Endless one way, with a dead border the other; it runs on the CPU",
    },
];

#[derive(Default)]
pub struct ShapeSection {
    size: ValidatedField,
    shift: ValidatedField,
}

impl ShapeSection {
    pub fn show(&mut self, ui: &mut Ui, topology: Topology, actions: &mut Vec<Action>) {
        let mut reshape = |shape| actions.push(Action::Send(Command::Reshape(shape)));
        section(ui, "Edges");
        for choices in [&USUAL[..], &UNUSUAL] {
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
            ui.spacing_mut().button_padding.x = 4.0;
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

fn choose_edges(ui: &mut Ui, topology: Topology, choices: &[Choice]) -> Option<Edges> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        for &Choice { edges, label, help } in choices {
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
        ui.spacing_mut().button_padding.x = 4.0;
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
