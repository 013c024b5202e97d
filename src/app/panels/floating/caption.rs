//! The pattern's name, author and comments, in a corner of the board.

use super::frames::card;
use crate::app::action::Action;
use crate::app::context::{Mode, UiContext};
use crate::app::prose::prose_of;
use egui::text::LayoutJob;
use egui::{Align2, FontId, Label, RichText, Sense, Ui};

/// The most that it takes from the foot of the board.
pub const HEIGHT: f32 = 72.0;
const WIDTH: f32 = 330.0;
/// Of the comments, in the tooltip.
const MOST_LINES: usize = 24;

pub fn is_shown(context: &UiContext<'_>) -> bool {
    let notes = &context.status.notes;
    let has_notes =
        notes.name.is_some() || notes.author.is_some() || prose_of(notes).next().is_some();
    has_notes && context.settings.shows_caption && context.mode == Mode::Board
}

pub fn show(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    if !is_shown(context) {
        return;
    }
    let notes = &context.status.notes;
    let area = context.view.area;
    card(ui, "caption", area, Align2::LEFT_BOTTOM, |ui| {
        // The minimap has the other corner.
        ui.set_max_width(WIDTH.min(area.width() - 190.0).max(80.0));
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut labels = Vec::new();
        let title: Vec<&str> = [&notes.name, &notes.author]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        if !title.is_empty() {
            labels.push(Label::new(RichText::new(title.join(" · ")).strong()).truncate());
        }
        let comments: Vec<String> = prose_of(notes).take(MOST_LINES).collect();
        if !comments.is_empty() {
            let colour = ui.visuals().weak_text_color();
            let font = FontId::proportional(11.5);
            let mut job = LayoutJob::simple(comments.join(" "), font, colour, ui.available_width());
            job.wrap.max_rows = 2;
            labels.push(Label::new(ui.painter().layout_job(job)));
        }
        for label in labels {
            let label = label.show_tooltip_when_elided(false).sense(Sense::CLICK);
            let response = ui.add(label).on_hover_ui(|ui| {
                ui.label(comments.join("\n"));
                ui.weak("Click to read or change the notes.");
            });
            if response.clicked() {
                actions.push(Action::EditNotes);
            }
        }
    });
}
