//! Lesson 3: the same step in eight languages.

use super::heading;
use super::lesson_board::{LessonBoard, LessonBoardKind};
use super::listing::{CodeListing, LISTINGS, StepPart, WHOLE_BOARD};
use super::stones::Stones;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rule};
use egui::text::LayoutJob;
use egui::{FontId, Frame, RichText, Role, TextFormat, Ui, Visuals, WidgetInfo, WidgetText};

const CODE_SIZE: f32 = 12.0;

pub struct LanguagesLesson {
    pub board: LessonBoard,
    /// The part of the step whose lines are lit, in all listings at once.
    lit_part: StepPart,
    /// The index of the listing whose test is shown.
    tested: usize,
}

impl Default for LanguagesLesson {
    fn default() -> Self {
        Self {
            board: LessonBoard::new(LessonBoardKind::Plain, "glider"),
            lit_part: StepPart::Name,
            tested: 0,
        }
    }
}

impl LanguagesLesson {
    pub fn show_part_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.label("Light up the lines that");
            for part in StepPart::ALL {
                ui.selectable_value(&mut self.lit_part, part, part.word());
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui) {
        heading(ui, "A set goes in, a set comes out");
        ui.label(
            "Name the neighbours, count the names, keep what the rule keeps. Each listing is a \
             whole program that runs; Copy takes all of it.",
        );
        for listing in &LISTINGS {
            self.show_listing(ui, listing);
        }

        self.show_test(ui);

        heading(ui, "Why purity pays");
        let sets = self.board.stones.sets_remembered();
        ui.label(format!(
            "None of them changes the set that it is given. So going back needs no code: Back just \
             picks up an old set. The board here is holding {sets} of them now; step it and see."
        ));
        ui.label(
            "Beside them, here is the usual first attempt. It needs a size fixed in advance, and a \
             check at every edge.",
        );
        self.show_listing(ui, &WHOLE_BOARD);

        let picked_row = self.board.picked.unwrap_or_default().y;
        show_adders(ui, &self.board.stones, picked_row);
    }

    fn show_test(&mut self, ui: &mut Ui) {
        heading(ui, "One test says a lot");
        ui.label(
            "Three cells in a row are a blinker, and a blinker stepped twice is itself. For that to \
             hold, the middle cell must survive on two neighbours, the ends must die on one, two cells \
             must be born on three, and none on one or two. All eight neighbours must be named, and \
             the old set must be left alone while the new one is made.",
        );
        ui.label(
            "A step that does nothing would pass too, so the test also asks that one step changes it. \
             It says nothing of crowding, since no cell here has four neighbours. Each program above \
             makes this test before it reads a cell:",
        );
        ui.horizontal_wrapped(|ui| {
            for (index, listing) in LISTINGS.iter().enumerate() {
                let button = ui.selectable_value(&mut self.tested, index, listing.language);
                let name = format!("The test in {}", listing.language);
                button.widget_info(|| {
                    WidgetInfo::selected(Role::Button, true, self.tested == index, &name)
                });
            }
        });
        let code = RichText::new(LISTINGS[self.tested].test()).font(FontId::monospace(CODE_SIZE));
        show_code(ui, "test", code);
    }

    fn show_listing(&mut self, ui: &mut Ui, listing: &CodeListing) {
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| self.show_listing_header(ui, listing));

        let code = lay_out_code(listing, self.lit_part, ui.visuals());
        show_code(ui, listing.file, code);
        ui.weak(listing.remark(self.lit_part));
    }

    /// Every listing has the same buttons, so their accessible names add the file's.
    fn show_listing_header(&mut self, ui: &mut Ui, listing: &CodeListing) {
        let is_enabled = true;
        ui.strong(listing.language);
        for part in StepPart::ALL {
            let button = ui.selectable_value(&mut self.lit_part, part, part.word());
            button.widget_info(|| {
                let name = format!("{} in {}", part.word(), listing.file);
                WidgetInfo::selected(Role::Button, is_enabled, self.lit_part == part, name)
            });
        }
        let copy = ui.button("Copy");
        copy.widget_info(|| {
            WidgetInfo::labeled(Role::Button, is_enabled, format!("Copy {}", listing.file))
        });
        if copy.clicked() {
            ui.ctx().copy_text(listing.source.to_owned());
        }
    }
}

fn show_code(ui: &mut Ui, id: &str, code: impl Into<WidgetText>) {
    let frame = Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .corner_radius(4)
        .inner_margin(6);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        let scrolled = egui::ScrollArea::horizontal().id_salt(id);
        scrolled.show(ui, |ui| ui.add(egui::Label::new(code).extend()));
    });
}

fn lay_out_code(listing: &CodeListing, lit_part: StepPart, visuals: &Visuals) -> LayoutJob {
    let plain = TextFormat::simple(FontId::monospace(CODE_SIZE), visuals.text_color());
    let lit = TextFormat {
        color: visuals.strong_text_color(),
        background: visuals.selection.bg_fill,
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    for (index, line) in listing.lines().into_iter().enumerate() {
        if index > 0 {
            job.append("\n", 0.0, plain.clone());
        }
        let is_lit = line.part == Some(lit_part);
        let format = if is_lit { &lit } else { &plain };
        job.append(line.code, 0.0, format.clone());
    }
    job
}

/// The column of a word's lowest bit, which puts the origin in the word's middle.
const FIRST_COLUMN: i64 = -16;

/// The end of the lesson: how a GPU counts the neighbours of 32 cells at once.
fn show_adders(ui: &mut Ui, stones: &Stones, row: i64) {
    heading(ui, "32 cells at once");
    ui.label(
        "A GPU keeps 32 cells in one word, a bit each. Shifting a word lines every cell up with \
         its neighbour, and two lines of logic then add three words, in all 32 places at once:",
    );
    ui.label(RichText::new("ones = a ^ b ^ c\ntwos = (a & b) | ((a ^ b) & c)").monospace());
    ui.label(format!(
        "Here is row {row} of the board; point at another to change it."
    ));
    ui.label(RichText::new(worked_example(stones, row).join("\n")).monospace());
    ui.label(
        "The same adder then sums the rows above and below, and a few more gates apply the rule. \
         That is about twenty operations for 32 cells, with no loop and no branch, on thousands \
         of words at a time.",
    );
}

/// The words that go into the adder and come out of it, and the row's next generation.
fn worked_example(stones: &Stones, row: i64) -> [String; 6] {
    let west = word_at(&stones.live, FIRST_COLUMN - 1, row);
    let own = word_at(&stones.live, FIRST_COLUMN, row);
    let east = word_at(&stones.live, FIRST_COLUMN + 1, row);
    let next = sparse::step(&stones.live, Rule::LIFE, stones.topology);
    [
        draw_word("west", west),
        draw_word("the row", own),
        draw_word("east", east),
        draw_word("ones", west ^ own ^ east),
        draw_word("twos", (west & own) | ((west ^ own) & east)),
        draw_word("next", word_at(&next, FIRST_COLUMN, row)),
    ]
}

/// 32 cells of a row, with the leftmost in the lowest bit.
fn word_at(cells: &LiveCells, first_column: i64, row: i64) -> u32 {
    let mut word = 0;
    for bit in 0..u32::BITS {
        if cells.contains(&Cell::new(first_column + i64::from(bit), row)) {
            word |= 1 << bit;
        }
    }
    word
}

fn draw_word(name: &str, word: u32) -> String {
    let mut line = format!("{name:<8}");
    for bit in 0..u32::BITS {
        let is_set = word & (1 << bit) != 0;
        line.push(if is_set { '1' } else { '.' });
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_along_a_blinker_are_1_2_3_2_1() {
        let expected = [
            "west    ................111.............",
            "the row ...............111..............",
            "east    ..............111...............",
            "ones    ..............1.1.1.............",
            "twos    ...............111..............",
            "next    ................1...............",
        ];
        assert_eq!(worked_example(&Stones::of_pattern("blinker"), 0), expected);
    }
}
