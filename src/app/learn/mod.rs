//! Learn mode: four lessons with live boards, and a short history. It never touches the document.
//!
//! Each lesson is a page of text beside a `LessonBoard`, which is made of `Stones` (the cells),
//! `Playback` (the clock) and `GoBoard` (the picture).

mod adders;
mod at_large;
mod go_board;
mod history;
mod languages;
mod lesson_board;
pub mod listing;
mod page;
mod playback;
mod rule;
mod sparse_step;
mod stage;
pub mod stones;
mod widgets;

use super::action::Action;
use super::context::UiContext;
use super::input::board_input::{BoardInput, BoardKey};
use egui::{RichText, Ui};
use lesson_board::LessonBoard;
use page::Page;

const TEXT_SIZE: f32 = 14.0;
/// Keeps the text clear of the scroll bar.
const RIGHT_MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct Learn {
    page: Page,
    rule: rule::Lesson,
    sparse_step: sparse_step::Lesson,
    languages: languages::Lesson,
    at_large: at_large::Lesson,
}

impl Learn {
    /// The board of the page in view, if it has one.
    fn board(&mut self) -> Option<&mut LessonBoard> {
        match self.page {
            Page::Rule => Some(&mut self.rule.board),
            Page::SparseStep => Some(&mut self.sparse_step.board),
            Page::Languages => Some(&mut self.languages.board),
            Page::AtLarge => Some(&mut self.at_large.board),
            Page::History => None,
        }
    }

    /// The cells of the page in view.
    #[cfg(feature = "internals")]
    pub fn stones(&mut self) -> Option<&mut stones::Stones> {
        Some(&mut self.board()?.stones)
    }

    pub(super) fn focused_input(&mut self) -> Option<&BoardInput> {
        let input = self.board()?.input();
        input.has_focus.then_some(input)
    }

    /// Whether an action is for the user's own board, which is to stay as it was.
    pub(super) fn ignores(action: &Action) -> bool {
        !LessonBoard::handles(action) && !is_for_the_window(action)
    }

    /// Gives the action to the lesson's board if it is for one. Says whether the action ends here,
    /// or is still to be performed by the window.
    pub(super) fn perform(&mut self, action: &Action) -> bool {
        if is_for_the_window(action) {
            return false;
        }
        if LessonBoard::handles(action)
            && let Some(board) = self.board()
        {
            board.perform(action);
        }
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keys: &[BoardKey], context: &UiContext<'_>) {
        egui::Panel::top("lessons").show(ui, |ui| self.show_tabs(ui));

        let board_width = ui.available_width() * self.page.board_share();
        if let Some(board) = self.board() {
            egui::Panel::left("stones")
                .resizable(false)
                .exact_size(board_width)
                .show(ui, |ui| board.show(ui, keys, context.settings));
        }

        egui::CentralPanel::default().show(ui, |ui| {
            // These stay in sight while the listings scroll.
            if self.page == Page::Languages {
                self.languages.show_part_buttons(ui);
                ui.separator();
            }
            egui::ScrollArea::vertical()
                .id_salt(self.page)
                .auto_shrink(false)
                .show(ui, |ui| self.show_text(ui, context));
        });
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for page in Page::ALL {
                let title = RichText::new(page.title()).size(TEXT_SIZE);
                ui.selectable_value(&mut self.page, page, title);
            }
        });
    }

    fn show_text(&mut self, ui: &mut Ui, context: &UiContext<'_>) {
        if let Some(body) = ui.style_mut().text_styles.get_mut(&egui::TextStyle::Body) {
            body.size = TEXT_SIZE;
        }
        ui.set_max_width(ui.available_width() - RIGHT_MARGIN);
        match self.page {
            Page::Rule => self.rule.show(ui),
            Page::SparseStep => self.sparse_step.show(ui),
            Page::Languages => self.languages.show(ui),
            Page::AtLarge => {
                let way_to_zoom = context.platform.way_to_zoom(context.settings.wheel_pans);
                self.at_large.show(ui, &way_to_zoom);
            }
            Page::History => history::show(ui),
        }
        ui.add_space(10.0);
        if let Some(next) = self.page.next() {
            let button = ui.button(format!("On to {}", next.title()));
            if button.clicked() {
                self.page = next;
            }
        }
    }
}

/// Whether an action means the same in Learn mode as outside it.
fn is_for_the_window(action: &Action) -> bool {
    matches!(
        action,
        Action::Show(_)
            | Action::Explore
            | Action::Compare
            | Action::Learn
            | Action::Help
            | Action::Settings
            | Action::Quit
            | Action::Try(_)
            | Action::PutAway
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_page_lets_an_action_through_to_the_board_of_the_user() {
        let mut learn = Learn::default();
        for page in Page::ALL {
            learn.page = page;
            for action in [Action::Step, Action::Clear, Action::NewSoup, Action::Undo] {
                assert!(learn.perform(&action), "{action:?} on {page:?}");
            }
        }
    }

    #[test]
    fn help_and_quit_are_left_to_the_window() {
        for action in [Action::Help, Action::Quit] {
            assert!(!Learn::default().perform(&action), "{action:?}");
        }
    }

    #[test]
    fn only_what_neither_a_lesson_nor_the_window_can_do_is_ignored() {
        assert!(Learn::ignores(&Action::NewSoup));
        assert!(!Learn::ignores(&Action::Step));
        assert!(!Learn::ignores(&Action::Help));
    }
}
