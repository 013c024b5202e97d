//! The bars, the side panel and what floats over the board. Each panel keeps only its own state,
//! reads a `UiContext`, and returns actions.

mod bars;
mod board;
mod cards;
mod compact;
mod compare;
mod finder;
mod graph;
mod help;
mod icons;
mod keys;
mod legend;
mod library;
mod minimap;
mod notes;
mod picture;
mod rules;
mod saves;
mod settings;
mod soup_search;
pub mod states;
mod study;
mod tab_bar;
mod thumbnails;
mod timeline;
pub mod widgets;

use super::action::Action;
use super::context::{UiContext, WindowMode};
use super::look;
use super::settings::SidePage;
use crate::life::Budget;
use egui::{FocusDirection, Frame, Panel, Ui};

const SIDE_WIDTH: f32 = 296.0;
/// On a phone that is upright, a page takes this share of the height that the bars leave.
const PAGE_SHARE: f32 = 0.64;

pub struct Panels {
    tab_bar: tab_bar::TabBar,
    pub menus: compact::MenuSheet,
    timeline: timeline::TimelineBar,
    /// The one that is on show, or was last.
    last_page: SidePage,
    pub library: library::LibraryPage,
    board: board::BoardPage,
    rules: rules::RulesPage,
    pub study: study::StudyPage,
    pub saves: saves::SavesPage,
    minimap: minimap::Minimap,
    pub help: help::HelpSheet,
    pub finder: finder::Finder,
    pub keys: keys::KeysSheet,
    pub settings: settings::SettingsSheet,
    pub picture: picture::PictureSheet,
    pub rule_editor: rules::RuleEditor,
}

impl Panels {
    pub fn new(budget: &Budget) -> Self {
        Self {
            tab_bar: Default::default(),
            menus: Default::default(),
            timeline: Default::default(),
            last_page: SidePage::Library,
            library: library::LibraryPage::new(budget.clone()),
            board: Default::default(),
            rules: rules::RulesPage::new(budget.clone()),
            study: Default::default(),
            saves: Default::default(),
            minimap: Default::default(),
            help: Default::default(),
            finder: Default::default(),
            keys: Default::default(),
            settings: Default::default(),
            picture: Default::default(),
            rule_editor: Default::default(),
        }
    }

    /// Whether one of them reads the keyboard itself, so that no key is to stand for an action.
    pub fn takes_all_keys(&self) -> bool {
        self.finder.is_open || self.keys.is_listening()
    }

    /// Forgets what was typed or begun for the board that was on show.
    pub fn note_other_board(&mut self) {
        self.timeline = Default::default();
        self.board = Default::default();
    }

    /// Shows the panels that take space from the board.
    pub fn show_around(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        if context.settings.page != Some(SidePage::Rules) || context.mode == WindowMode::Learn {
            self.rules.put_away();
        }
        // The window is cleared to the panels' colour, and filling them again is slow on a software
        // driver.
        let unfilled = Frame::side_top_panel(ui.style()).fill(egui::Color32::TRANSPARENT);
        if context.platform.is_embedded {
            Panel::bottom("embedded")
                .frame(unfilled)
                .show(ui, |ui| compact::show_embedded_bar(ui, context, actions));
            return;
        }
        if look::is_compact(ui.ctx()) {
            self.show_compact_bars(ui, unfilled, context, actions);
        } else {
            self.menus.is_open = false;
            self.show_bars(ui, unfilled, context, actions);
        }
        if context.mode == WindowMode::Learn {
            return;
        }
        if context.status.rule.states() > 2 {
            Panel::top("states")
                .frame(unfilled)
                .show(ui, |ui| states::show(ui, context, actions));
        }
        if context.mode == WindowMode::Compare {
            Panel::top("comparison")
                .frame(unfilled)
                .show(ui, |ui| compare::show(ui, context, actions));
        }
    }

    fn show_bars(
        &mut self,
        ui: &mut Ui,
        unfilled: Frame,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        Panel::top("menu").frame(unfilled).show(ui, |ui| {
            bars::show_menu_bar(ui, &mut self.tab_bar, context, actions)
        });
        if context.mode == WindowMode::Learn {
            return;
        }
        Panel::top("tools")
            .frame(unfilled)
            .show(ui, |ui| bars::show_toolbar(ui, context, actions));
        Panel::bottom("status").frame(unfilled).show(ui, |ui| {
            self.timeline.show(ui, context, actions);
            bars::show_status_bar(ui, context, actions);
        });
        let strip = Panel::right("rail")
            .resizable(false)
            .exact_size(bars::RAIL_WIDTH)
            .frame(unfilled.inner_margin(4));
        strip.show(ui, |ui| {
            bars::show_rail(ui, ui.available_width(), context, actions)
        });
        if let Some(page) = context.settings.page {
            let side = Panel::right("side")
                .frame(unfilled)
                .resizable(false)
                .exact_size(SIDE_WIDTH);
            side.show(ui, |ui| self.show_page(ui, page, context, actions));
        }
    }

    fn show_compact_bars(
        &mut self,
        ui: &mut Ui,
        unfilled: Frame,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        Panel::top("compact top").frame(unfilled).show(ui, |ui| {
            compact::show_top_bar(ui, &mut self.menus, self.last_page, context, actions)
        });
        if context.mode == WindowMode::Learn {
            return;
        }
        let is_wide = compact::is_wide(ui);
        // On its side the window has no height to spare, so a page takes the place of the whole
        // bar.
        if !(is_wide && context.settings.page.is_some()) {
            Panel::bottom("compact bottom")
                .frame(unfilled)
                .show(ui, |ui| {
                    compact::show_bottom_bar(ui, &mut self.timeline, context, actions)
                });
        }
        let Some(page) = context.settings.page else {
            return;
        };
        let panel = if is_wide {
            Panel::right("compact side").exact_size(SIDE_WIDTH + look::FINGER)
        } else {
            Panel::bottom("compact page").exact_size(ui.available_height() * PAGE_SHARE)
        };
        panel.frame(unfilled).resizable(false).show(ui, |ui| {
            let button_width = ui.available_width() / SidePage::ALL.len() as f32;
            ui.horizontal(|ui| bars::show_rail(ui, button_width, context, actions));
            self.show_page(ui, page, context, actions);
        });
    }

    fn show_page(
        &mut self,
        ui: &mut Ui,
        page: SidePage,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        self.last_page = page;
        if context.focuses_panel && !page.begins_with_field() {
            // The focus goes to the first control that asks for it from here on.
            ui.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(FocusDirection::Next);
            });
        }
        ui.add_space(6.0);
        let mut show_contents = |ui: &mut Ui| match page {
            SidePage::Library => self.library.show(ui, context, actions),
            SidePage::Board => self.board.show(ui, context, actions),
            SidePage::Rules => self.rules.show(ui, context, actions),
            SidePage::Look => settings::show_look_page(ui, context, actions),
            SidePage::Study => self.study.show(ui, context, actions),
            SidePage::Saves => self.saves.show(ui, context, actions),
        };
        // The Library's list scrolls by itself, below its search.
        if page == SidePage::Library {
            show_contents(ui);
        } else {
            let scrolled = egui::ScrollArea::vertical()
                .id_salt(page)
                .auto_shrink(false);
            scrolled.show(ui, show_contents);
        }
    }

    /// Shows the panels that lie over the board.
    pub fn show_over(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        cards::show_notices(ui, context, actions);
        if context.platform.is_embedded {
            return;
        }
        if context.mode != WindowMode::Learn {
            cards::show_hints(ui, context, actions);
            notes::show_caption(ui, context, actions);
            self.minimap.show(ui, context, actions);
            legend::show(ui, context);
            self.picture.show(ui, context, actions);
            self.rule_editor.show(ui, context, actions);
        }
        self.menus.show(ui, context, actions);
        self.help.show(ui, context, actions);
        self.settings.show(ui, context, actions);
        self.keys.show(ui, context, actions);
        self.finder.show(ui, context, actions);
    }
}
