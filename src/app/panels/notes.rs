//! A pattern's name, author and comments, as the panels show them.

use super::widgets::{card, section};
use crate::app::action::Action;
use crate::app::context::{UiContext, WindowMode};
use crate::life::Notes;
use egui::text::LayoutJob;
use egui::{Align2, FontId, Label, RichText, Sense, Ui};

/// The most that the caption covers at the foot of the board.
pub const CAPTION_HEIGHT: f32 = 72.0;
const CAPTION_WIDTH: f32 = 330.0;
/// Lines of comments in the caption's tooltip.
const MOST_TOOLTIP_LINES: usize = 24;
/// Lines of comments in the Board page.
const MOST_COMMENTS: usize = 300;

pub fn is_caption_shown(context: &UiContext<'_>) -> bool {
    let notes = &context.status.notes;
    let has_notes =
        notes.name.is_some() || notes.author.is_some() || prose_of(notes).next().is_some();
    has_notes && context.settings.shows_caption && context.mode == WindowMode::Board
}

/// The notes in a corner of the board.
pub fn show_caption(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    if !is_caption_shown(context) {
        return;
    }
    let notes = &context.status.notes;
    let area = context.view.area;
    card(ui, "caption", area, Align2::LEFT_BOTTOM, |ui| {
        // The minimap has the other corner.
        ui.set_max_width(CAPTION_WIDTH.min(area.width() - 190.0).max(80.0));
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
        let comments: Vec<String> = prose_of(notes).take(MOST_TOOLTIP_LINES).collect();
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

/// The notes at the foot of the Board page.
pub fn show_notes(ui: &mut Ui, notes: &Notes) {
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

/// The comments that are meant for people: without blank lines or LifeViewer scripts. A script runs
/// from a `[[` to a `]]`, each a word of its own, over any number of lines.
pub fn prose_of(notes: &Notes) -> impl Iterator<Item = String> {
    let mut is_in_script = false;
    let without_scripts = move |line: &String| {
        let mut prose = String::new();
        for word in line.split_inclusive(char::is_whitespace) {
            match word.trim() {
                "[[" => is_in_script = true,
                "]]" if is_in_script => is_in_script = false,
                _ if is_in_script => {}
                _ => prose += word,
            }
        }
        prose.trim_end().to_owned()
    };
    let lines = notes.comments.iter().map(without_scripts);
    lines.filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_are_left_out_and_the_words_round_them_and_wiki_links_stay() {
        let comments = [
            "[[ THEME 6 ]]",
            "Smaller than [[51P384]]. [[ ZOOM 4",
            "GPS 20 ]] Found in 2020.",
        ];
        let notes = Notes {
            comments: comments.map(str::to_owned).into(),
            ..Notes::default()
        };
        let prose: Vec<String> = prose_of(&notes).collect();
        assert_eq!(prose, ["Smaller than [[51P384]].", "Found in 2020."]);
    }
}
