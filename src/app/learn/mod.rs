//! Learn mode: four lessons with live boards, and a short history. It never touches the document.
//!
//! Each lesson is a page of text beside a `LessonBoard`, which is made of `Stones` (the cells),
//! a `LessonClock` and a `GoBoard` (the picture). It shares the main board's input, actions and
//! inspector.
//!
//! A lesson does not use a document, because its cells are what it teaches: lesson 2 shows a step's
//! sets stage by stage, lesson 3 counts the old sets that Back picks up, and lesson 4 steps in a
//! wrong way that no engine has and no recipe could replay.

mod at_large;
mod go_board;
mod history;
mod languages;
mod lesson_board;
pub mod listing;
mod rule;
mod sparse_step;
pub mod stones;

use super::action::Action;
use super::board_input::{BoardInput, BoardKey};
use super::context::UiContext;
use super::look;
use crate::formats::library;
use egui::{RichText, Ui};
use lesson_board::LessonBoard;

const TEXT_SIZE: f32 = 14.0;
/// Of the height, where the board lies above the text.
const UPRIGHT_BOARD_SHARE: f32 = 0.55;
/// Keeps the text clear of the scroll bar.
const RIGHT_MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct Learn {
    page: LessonPage,
    rule: rule::RuleLesson,
    sparse_step: sparse_step::SparseStepLesson,
    languages: languages::LanguagesLesson,
    at_large: at_large::AtLargeLesson,
}

impl Learn {
    /// The board of the page in view, if it has one.
    fn board(&mut self) -> Option<&mut LessonBoard> {
        match self.page {
            LessonPage::Rule => Some(&mut self.rule.board),
            LessonPage::SparseStep => Some(&mut self.sparse_step.board),
            LessonPage::Languages => Some(&mut self.languages.board),
            LessonPage::AtLarge => Some(&mut self.at_large.board),
            LessonPage::History => None,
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

    /// Whether an action is blocked in Learn mode, because it would change the user's own board.
    pub(super) fn ignores(action: &Action) -> bool {
        LessonBoard::effect_of(action).is_none() && !is_for_the_window(action)
    }

    /// Gives the action to the lesson's board if it is for one. Returns false if the window is
    /// still to carry it out.
    pub(super) fn perform(&mut self, action: &Action) -> bool {
        if is_for_the_window(action) {
            return false;
        }
        if let Some(board) = self.board() {
            board.perform(action);
        }
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keys: &[BoardKey], context: &UiContext<'_>) {
        egui::Panel::top("lessons").show(ui, |ui| self.show_tabs(ui));

        let room = ui.available_size();
        let is_upright = look::is_compact(ui.ctx()) && room.y > room.x;
        let place = if is_upright {
            egui::Panel::top("upright stones").exact_size(room.y * UPRIGHT_BOARD_SHARE)
        } else {
            egui::Panel::left("stones").exact_size(room.x * self.page.board_share())
        };
        if let Some(board) = self.board() {
            place
                .resizable(false)
                .show(ui, |ui| board.show(ui, keys, context.settings));
        }

        egui::CentralPanel::default().show(ui, |ui| {
            // These stay in sight while the listings scroll.
            if self.page == LessonPage::Languages {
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
            for page in LessonPage::ALL {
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
            LessonPage::Rule => self.rule.show(ui),
            LessonPage::SparseStep => self.sparse_step.show(ui),
            LessonPage::Languages => self.languages.show(ui),
            LessonPage::AtLarge => {
                let way_to_zoom = context.platform.way_to_zoom(context.settings.wheel_pans);
                self.at_large
                    .show(ui, &way_to_zoom, context.platform.way_to_move());
            }
            LessonPage::History => history::show(ui),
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
            | Action::NewTab
            | Action::NextTab
            | Action::PreviousTab
            | Action::Explore
            | Action::Compare
            | Action::Learn
            | Action::Help
            | Action::Settings
            | Action::ChangeKeys
            | Action::FindControl
            | Action::Quit
            | Action::Try(_)
            | Action::PutAway
    )
}

/// In the order in which they are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum LessonPage {
    #[default]
    Rule,
    SparseStep,
    Languages,
    AtLarge,
    History,
}

impl LessonPage {
    const ALL: [Self; 5] = [
        Self::Rule,
        Self::SparseStep,
        Self::Languages,
        Self::AtLarge,
        Self::History,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::Rule => "1. The rule",
            Self::SparseStep => "2. The sparse step",
            Self::Languages => "3. Eight languages",
            Self::AtLarge => "4. Patterns at large",
            Self::History => "History",
        }
    }

    fn next(self) -> Option<Self> {
        Self::ALL
            .into_iter()
            .skip_while(|&page| page != self)
            .nth(1)
    }

    /// The share of the window's width that the board takes. The text has the rest.
    fn board_share(self) -> f32 {
        match self {
            Self::Rule | Self::SparseStep => 0.5,
            Self::Languages => 0.28,
            Self::AtLarge => 0.56,
            Self::History => 0.0,
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).size(17.0).strong());
}

/// A row of buttons that put built-in patterns on a board.
fn pattern_buttons(ui: &mut Ui, board: &mut LessonBoard, ids: &[&str]) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Start from:");
        for entry in ids.iter().filter_map(|id| library::find(id)) {
            if ui.button(entry.name()).clicked() {
                board.load(entry.id);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_page_lets_an_action_through_to_the_board_of_the_user() {
        let mut learn = Learn::default();
        for page in LessonPage::ALL {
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
