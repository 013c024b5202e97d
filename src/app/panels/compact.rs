//! The bars of a phone or a narrow window. They hold the controls that are used most, and the Menu
//! sheet has all the others.
//!
//! ```text
//!   upright                      on its side
//!   Menu  Library  tab  +        Menu  Library  tab  +   Play  steps  speed
//!   the board                    the board
//!   status                       status
//!   timeline                     tools   timeline
//!   tools
//!   Play  steps  speed
//! ```

use super::bars::{self, PLAY_WIDTH};
use super::tab_bar;
use super::timeline::TimelineBar;
use super::widgets::{action_button, icon_button, set_accessible_name, sheet};
use crate::app::action::Action;
use crate::app::bindings::Menu;
use crate::app::board_input::gesture::Tool;
use crate::app::context::{UiContext, WindowMode};
use crate::app::look::FINGER;
use crate::app::menus::MENUS;
use crate::app::settings::SidePage;
use crate::life::format_count;
use egui::containers::menu::MenuButton;
use egui::{Button, Label, RichText, Role, Ui, vec2};

/// From this width on, two rows go side by side. A small phone on its side has 640 points.
const TWO_ROWS_WIDTH: f32 = 620.0;
/// What the controls of play take when they share a row.
const PLAYBACK_WIDTH: f32 = 374.0;
const STEPS: [Action; 3] = [Action::Back, Action::Step, Action::Reset];
const TOOLS: [Action; 8] = [
    Action::Use(Tool::Draw),
    Action::Use(Tool::Erase),
    Action::Use(Tool::Pan),
    Action::Use(Tool::Select),
    Action::Undo,
    Action::NewSoup,
    Action::Clear,
    Action::WholeBoard,
];

/// Whether the window is on its side.
pub fn is_wide(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() >= TWO_ROWS_WIDTH
}

#[derive(Default)]
pub struct MenuSheet {
    pub is_open: bool,
    /// The menu on show, by its place in `MENUS`.
    menu: usize,
}

impl MenuSheet {
    /// It closes once something has been chosen.
    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        let mut chosen = Vec::new();
        sheet(ui, "Menus", &mut self.is_open, |ui| {
            ui.horizontal(|ui| {
                for mode in [Action::Explore, Action::Compare, Action::Learn] {
                    action_button(ui, mode, context, &mut chosen);
                }
            });
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.spacing_mut().button_padding.x = 8.0;
                for (index, menu) in MENUS.iter().enumerate() {
                    ui.selectable_value(&mut self.menu, index, menu.title);
                }
            });
            ui.scope(|ui| show_menu(ui, &MENUS[self.menu], context, &mut chosen));
        });
        self.is_open &= chosen.is_empty();
        actions.append(&mut chosen);
    }
}

fn show_menu(ui: &mut Ui, menu: &Menu, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    // With no keys to show there is room for two, and a menu then fits an upright phone.
    let columns = if context.platform.is_touched { 2 } else { 1 };
    ui.visuals_mut().button_frame = false;
    ui.spacing_mut().item_spacing.y = 1.0;
    for group in menu.groups {
        ui.separator();
        let items = Vec::from_iter(group.iter().filter(|binding| binding.action.is_offered()));
        for row in items.chunks(columns) {
            ui.columns(columns, |places| {
                for (ui, binding) in places.iter_mut().zip(row) {
                    bars::show_item(ui, binding, context, actions);
                }
            });
        }
    }
}

pub fn show_top_bar(
    ui: &mut Ui,
    menus: &mut MenuSheet,
    last_page: SidePage,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        menus.is_open |= ui.button("Menu").clicked();
        if context.mode == WindowMode::Learn {
            action_button(ui, Action::Explore, context, actions);
            return;
        }
        show_page_switch(ui, last_page, context, actions);
        let room_for_playback = if is_wide(ui) { PLAYBACK_WIDTH } else { 0.0 };
        show_tab(
            ui,
            ui.available_width() - FINGER - 4.0 - room_for_playback,
            context,
            actions,
        );
        icon_button(ui, Action::NewTab, context, actions);
        if is_wide(ui) {
            show_playback(ui, context, actions);
        }
    });
}

/// The other pages are one tap further, on the rail above the last one.
fn show_page_switch(
    ui: &mut Ui,
    last_page: SidePage,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    let is_open = context.settings.page.is_some();
    if ui.add(Button::new("Pages").selected(is_open)).clicked() {
        actions.push(if is_open {
            Action::ClosePanel
        } else {
            Action::Show(last_page)
        });
    }
}

/// The tab on show, as a menu of them all.
fn show_tab(ui: &mut Ui, width: f32, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let shown = context
        .tabs
        .iter()
        .find(|heading| heading.id == context.tab);
    let title = shown.map_or("", |heading| &heading.title);
    let count = match context.tabs.len() {
        1 => String::new(),
        count => format!("{count} tabs"),
    };
    let button = Button::new(title)
        .shortcut_text(count)
        .truncate()
        .min_size(vec2(width, FINGER));
    ui.allocate_ui(vec2(width, FINGER), |ui| {
        let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
            tab_bar::show_list(ui, context, actions);
            ui.separator();
            action_button(ui, Action::CloseTab, context, actions);
        });
        set_accessible_name(&response, Role::Button, "Tabs");
    });
}

/// It takes the rest of the row.
fn show_playback(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    const GAPS: f32 = 20.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    let taken = PLAY_WIDTH + (STEPS.len() + 1) as f32 * FINGER + GAPS;
    ui.spacing_mut().slider_width = (ui.available_width() - taken).max(FINGER);
    bars::show_play(ui, context, actions);
    for action in STEPS {
        icon_button(ui, action, context, actions);
    }
    bars::show_speed_slider(ui, context, actions);
    icon_button(ui, Action::FullSpeed, context, actions);
}

fn show_tools(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let gaps = TOOLS.len() as f32 - 1.0;
    let spare = ui.available_width() - TOOLS.len() as f32 * FINGER;
    ui.spacing_mut().item_spacing.x = if is_wide(ui) { 2.0 } else { spare / gaps };
    for action in TOOLS {
        icon_button(ui, action, context, actions);
    }
}

/// An open page takes the room of the timeline and the tools.
pub fn show_bottom_bar(
    ui: &mut Ui,
    timeline: &mut TimelineBar,
    context: &UiContext<'_>,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.scope(|ui| show_status(ui, context, actions));
    if is_wide(ui) {
        ui.horizontal(|ui| {
            show_tools(ui, context, actions);
            timeline.show(ui, context, actions);
        });
        return;
    }
    if context.settings.page.is_none() {
        timeline.show(ui, context, actions);
        ui.horizontal(|ui| show_tools(ui, context, actions));
    }
    let playback = egui::UiBuilder::new().scope_id(egui::Id::unique("playback"));
    ui.scope_builder(playback, |ui| {
        ui.horizontal(|ui| show_playback(ui, context, actions))
    });
}

fn show_status(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let status = context.status;
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
    let show_details = |ui: &mut Ui| {
        let speed = context.speed;
        let details = format!(
            "{speed} · {} · {} · {}",
            status.engine, status.topology, status.rule
        );
        ui.add(Label::new(RichText::new(details).weak()).truncate());
    };
    let mut show_story = |ui: &mut Ui| bars::show_story(ui, status, actions);
    ui.horizontal(|ui| {
        let population = status.population.map_or("…".to_owned(), format_count);
        ui.label(format!("Generation {}", format_count(status.generation)));
        ui.add(Label::new(format!("Population {population}")).truncate());
        if is_wide(ui) {
            show_story(ui);
            show_details(ui);
        }
    });
    if !is_wide(ui) {
        ui.horizontal(|ui| {
            show_story(ui);
            show_details(ui);
        });
    }
}

/// All that an embedded window has besides its board.
pub fn show_embedded_bar(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        bars::show_play(ui, context, actions);
        ui.label(format!(
            "Generation {}",
            format_count(context.status.generation)
        ));
    });
}
