//! Lesson 3: the same step in eight languages.

use super::stones::{Kind, Stones};
use super::{adders, heading};
use egui::{Color32, FontId, Frame, Role, TextFormat, Ui, WidgetInfo};

pub const STAGES: [&str; 3] = ["name", "count", "keep"];

/// A program that reads cells as lines of `x y`, and prints the next generation.
pub struct Listing {
    pub language: &'static str,
    pub file: &'static str,
    pub source: &'static str,
    /// On how it does each stage.
    remarks: [&'static str; 3],
}

macro_rules! listing {
    ($language:literal, $file:literal, $remarks:expr) => {
        Listing {
            language: $language,
            file: $file,
            source: include_str!(concat!("listings/", $file)),
            remarks: $remarks,
        }
    };
}

pub static LISTINGS: [Listing; 8] = [
    listing!(
        "Clojure",
        "step.clj",
        [
            "for is a list comprehension, and mapcat joins the lists.",
            "frequencies is the whole tally, straight from the core library.",
            "A set can be called like a function, to ask whether it holds something."
        ]
    ),
    listing!(
        "Elixir",
        "step.exs",
        [
            "One comprehension with three generators makes every name.",
            "Enum.frequencies tallies whatever it is piped.",
            "Each case of the rule is a function clause, chosen by pattern matching."
        ]
    ),
    listing!(
        "JavaScript",
        "step.js",
        [
            "A Set compares arrays by identity, so cells are kept as strings.",
            "?? supplies the zero for a name's first mention.",
            "Spreading a Map gives its pairs, ready for filter."
        ]
    ),
    listing!(
        "Rust",
        "step.rs",
        [
            "Iterators are lazy: the names are never all in memory at once.",
            "entry finds a counter or makes it, in one look-up.",
            "The borrow &live is the compiler's promise that the old set is not changed."
        ]
    ),
    listing!(
        "Python",
        "step.py",
        [
            "Tuples can be set members, so a cell is just (x, y).",
            "Counter is a dictionary that counts.",
            "A set comprehension reads almost as the rule does."
        ]
    ),
    listing!(
        "Ruby",
        "step.rb",
        [
            "product pairs up the offsets, and subtracting an array removes the centre.",
            "tally is named for just this.",
            "select takes a block, which unpacks each pair."
        ]
    ),
    listing!(
        "Lua",
        "step.lua",
        [
            "Tables are the only collection; a set is a table of keys.",
            "A missing key is nil, so 'or 0' starts a counter.",
            "The new table is the only thing written to."
        ]
    ),
    listing!(
        "SQL",
        "step.sql",
        [
            "A cross join pairs every cell with every offset.",
            "GROUP BY with COUNT is the tally.",
            "A query cannot change its table: SQL is pure by nature."
        ]
    ),
];

pub static WHOLE_BOARD: Listing = listing!(
    "The whole-board way, in Python",
    "whole_board.py",
    [
        "Every neighbour needs a check against the edges.",
        "Every cell is counted, however empty the board.",
        "The size is fixed; whatever grows past it is lost."
    ]
);

impl Listing {
    /// The lines of the step itself, each with the stage that its closing comment names.
    pub fn lines(&self) -> Vec<(&'static str, Option<usize>)> {
        let tagged = |line: &'static str| {
            let tag = |(stage, name): (usize, &&str)| {
                let code = line.strip_suffix(name)?.trim_end();
                let code = ["//", "--", "#", ";"]
                    .iter()
                    .find_map(|mark| code.strip_suffix(mark))?;
                Some((code.trim_end(), Some(stage)))
            };
            STAGES
                .iter()
                .enumerate()
                .find_map(tag)
                .unwrap_or((line, None))
        };
        let mut lines: Vec<_> = self
            .source
            .lines()
            .skip_while(|line| !line.ends_with("The step."))
            .skip(1)
            .take_while(|line| !line.contains("Reads cells"))
            .map(tagged)
            .collect();
        lines.dedup_by(|a, b| a.0.is_empty() && b.0.is_empty());
        lines.pop_if(|last| last.0.is_empty());
        lines
    }
}

pub struct Lesson {
    pub stones: Stones,
    pub stage: usize,
}

impl Default for Lesson {
    fn default() -> Self {
        Self {
            stones: Stones::new(Kind::Plain, "glider"),
            stage: 0,
        }
    }
}

impl Lesson {
    pub fn stage_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Light up the lines that");
            for (stage, name) in STAGES.into_iter().enumerate() {
                ui.selectable_value(&mut self.stage, stage, name);
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "A set goes in, a set comes out");
        ui.label("Name the neighbours, count the names, keep what the rule keeps. Each listing is a whole program that runs; Copy takes all of it.");
        for listing in &LISTINGS {
            self.listing(ui, listing);
        }
        heading(ui, "Why purity pays");
        ui.label(format!(
            "None of them changes the set that it is given. So going back needs no code: Back just picks up an old set. The board here is holding {} of them now; step it and see.",
            self.stones.sets_remembered()
        ));
        ui.label("Beside them, here is the usual first attempt. It needs a size fixed in advance, and a check at every edge.");
        self.listing(ui, &WHOLE_BOARD);
        adders::show(ui, &self.stones);
    }

    fn listing(&mut self, ui: &mut Ui, listing: &Listing) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.strong(listing.language);
            for (stage, name) in STAGES.into_iter().enumerate() {
                let button = ui.selectable_value(&mut self.stage, stage, name);
                button.widget_info(|| {
                    WidgetInfo::selected(
                        Role::Button,
                        true,
                        self.stage == stage,
                        format!("{name} in {}", listing.file),
                    )
                });
            }
            let copy = ui.button("Copy");
            copy.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Copy {}", listing.file))
            });
            if copy.clicked() {
                ui.ctx().copy_text(listing.source.to_owned());
            }
        });
        let mut code = egui::text::LayoutJob::default();
        for (index, (line, stage)) in listing.lines().into_iter().enumerate() {
            let (color, background) = match stage == Some(self.stage) {
                true => (
                    ui.visuals().strong_text_color(),
                    ui.visuals().selection.bg_fill,
                ),
                false => (ui.visuals().text_color(), Color32::TRANSPARENT),
            };
            code.append(
                if index == 0 { "" } else { "\n" },
                0.0,
                TextFormat::simple(FontId::monospace(12.0), color),
            );
            code.append(
                line,
                0.0,
                TextFormat {
                    background,
                    ..TextFormat::simple(FontId::monospace(12.0), color)
                },
            );
        }
        Frame::new()
            .fill(ui.visuals().extreme_bg_color)
            .corner_radius(4)
            .inner_margin(6)
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                egui::ScrollArea::horizontal()
                    .id_salt(listing.file)
                    .show(ui, |ui| ui.add(egui::Label::new(code).extend()));
            });
        ui.weak(listing.remarks[self.stage]);
    }
}
