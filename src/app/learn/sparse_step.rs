//! Lesson 2: one step of the reference engine, in five stages.

use super::stones::{Kind, STAGES, Stones};
use super::{heading, presets};
use crate::engine::sparse;
use crate::life::{Cell, Rule};
use egui::{RichText, Ui};

const TEXTS: [(&str, &str); STAGES] = [
    (
        "The set",
        "The board is nothing but the list of its live cells. Empty points are not stored, so there is no size and no edge.",
    ),
    (
        "Name",
        "Each live cell names its eight neighbours. Many points are named more than once.",
    ),
    (
        "Count",
        "Tally the names. A point is named once by each live neighbour, so its tally is its neighbour count. A point that nobody names has none, and can be forgotten.",
    ),
    (
        "Keep",
        "Apply the rule to the tally: keep a point that was named three times, or twice if it is alive. Green is kept; red was alive and is not.",
    ),
    (
        "The new set",
        "What was kept is the next generation. The old set was never changed.",
    ),
];
const MOST_LISTED: usize = 60;

pub struct Lesson {
    pub stones: Stones,
}

impl Default for Lesson {
    fn default() -> Self {
        Self {
            stones: Stones::new(Kind::Staged, "glider"),
        }
    }
}

fn listed(entries: impl IntoIterator<Item = (Cell, String)>) -> String {
    let mut entries: Vec<(Cell, String)> = entries.into_iter().collect();
    entries.sort_by_key(|(cell, _)| (cell.y, cell.x));
    let more =
        (entries.len() > MOST_LISTED).then(|| format!("and {} more", entries.len() - MOST_LISTED));
    let written = entries
        .iter()
        .take(MOST_LISTED)
        .map(|(cell, after)| format!("({},{}){after}", cell.x, cell.y));
    written.chain(more).collect::<Vec<_>>().join("  ")
}

impl Lesson {
    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "A step without a grid");
        ui.label("This is how lifeboard's reference engine works, and the numbers are its own. Next, or N, goes on a stage; Back, or B, returns.");
        presets(
            ui,
            &mut self.stones,
            &["glider", "blinker", "block", "toad", "r-pentomino"],
        );
        ui.horizontal_wrapped(|ui| {
            for (stage, (title, _)) in TEXTS.iter().enumerate() {
                ui.selectable_value(&mut self.stones.stage, stage, *title);
            }
        });
        let Stones {
            live,
            topology,
            stage,
            ..
        } = &self.stones;
        heading(
            ui,
            &format!(
                "Stage {} of {STAGES}: {}",
                stage + 1,
                TEXTS[*stage].0.to_lowercase()
            ),
        );
        ui.label(TEXTS[*stage].1);

        let names: Vec<Cell> = sparse::name_neighbours(live, *topology).collect();
        let tally = sparse::tally(names.iter().copied());
        let kept = sparse::keep(live, &tally, Rule::LIFE);
        let bare = |cell: &Cell| (*cell, String::new());
        let counted = |cell: &Cell| (*cell, format!("×{}", tally.get(cell).unwrap_or(&0)));
        let (summary, values) = match stage {
            0 => (
                format!("{} live cells", live.len()),
                listed(live.iter().map(bare)),
            ),
            1 => (
                format!("{} names", names.len()),
                listed(names.iter().map(bare)),
            ),
            2 => (
                format!("{} different points", tally.len()),
                listed(tally.keys().map(counted)),
            ),
            3 => (
                format!("{} of {} points are kept", kept.len(), tally.len()),
                listed(kept.iter().map(counted)),
            ),
            _ => (
                format!("{} live cells", kept.len()),
                listed(kept.iter().map(bare)),
            ),
        };
        ui.strong(summary);
        ui.label(RichText::new(values).monospace());
    }
}
