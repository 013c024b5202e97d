//! Lesson 3: the same step in eight languages.

use super::adders;
use super::lesson_board::{Kind, LessonBoard};
use super::listing::{LISTINGS, Listing, Part, WHOLE_BOARD};
use super::widgets::heading;
use egui::text::LayoutJob;
use egui::{FontId, Frame, Role, TextFormat, Ui, Visuals, WidgetInfo};

const CODE_SIZE: f32 = 12.0;

pub struct Lesson {
    pub board: LessonBoard,
    /// The part of the step whose lines are lit, in all listings at once.
    lit_part: Part,
}

impl Default for Lesson {
    fn default() -> Self {
        Self {
            board: LessonBoard::new(Kind::Plain, "glider"),
            lit_part: Part::Name,
        }
    }
}

impl Lesson {
    pub fn show_part_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Light up the lines that");
            for part in Part::ALL {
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
        adders::show(ui, &self.board.stones, picked_row);
    }

    fn show_listing(&mut self, ui: &mut Ui, listing: &Listing) {
        ui.add_space(6.0);
        ui.horizontal(|ui| self.show_listing_header(ui, listing));

        let code = lay_out_code(listing, self.lit_part, ui.visuals());
        let frame = Frame::new()
            .fill(ui.visuals().extreme_bg_color)
            .corner_radius(4)
            .inner_margin(6);
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            egui::ScrollArea::horizontal()
                .id_salt(listing.file)
                .show(ui, |ui| ui.add(egui::Label::new(code).extend()));
        });
        ui.weak(listing.remark(self.lit_part));
    }

    /// Every listing has the same buttons, so their accessible names add the file's.
    fn show_listing_header(&mut self, ui: &mut Ui, listing: &Listing) {
        let is_enabled = true;
        ui.strong(listing.language);
        for part in Part::ALL {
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

fn lay_out_code(listing: &Listing, lit_part: Part, visuals: &Visuals) -> LayoutJob {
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
