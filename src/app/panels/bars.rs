//! The menu bar, the toolbar and the status line.

use super::{name_slider, timeline};
use crate::app::App;
use crate::app::action::{Action, MENUS, Tab};
use crate::app::input::gesture::Tool;
use crate::document::Speed;
use crate::life::{format_count, format_rate};
use egui::{Align, Button, Layout, Role, Slider, Ui, WidgetInfo, vec2};

pub fn menu(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, controls) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.set_min_width(220.0);
                for binding in controls {
                    if matches!(
                        binding.action,
                        Action::Use(Tool::Draw)
                            | Action::SelectAll
                            | Action::PutAway
                            | Action::Faster
                            | Action::NewSoup
                            | Action::Identify
                            | Action::Activity
                            | Action::Show(Tab::Library | Tab::Saves)
                    ) {
                        ui.separator();
                    }
                    let keys = binding
                        .keys
                        .first()
                        .map(|shortcut| shortcut.text())
                        .unwrap_or_default();
                    app.button_as(
                        ui,
                        Button::new(app.label_of(&binding.action)).shortcut_text(keys),
                        binding.action.clone(),
                    );
                }
            });
        }
        ui.separator();
        for tab in [Tab::Library, Tab::Board, Tab::Study, Tab::Saves] {
            app.button(ui, Action::Show(tab));
        }
        ui.separator();
        app.button(ui, Action::Compare);
        app.button(ui, Action::Learn);
    });
}

pub fn tools(app: &mut App, ui: &mut Ui) {
    let is_narrow = ui.available_width() < 1000.0;
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = if is_narrow { 5.0 } else { 8.0 };
        app.button_as(
            ui,
            Button::new(app.label_of(&Action::PlayPause)).min_size(vec2(52.0, 0.0)),
            Action::PlayPause,
        );
        for action in [Action::Back, Action::Step, Action::Reset, Action::NewSoup] {
            app.button(ui, action);
        }
        ui.separator();
        ui.spacing_mut().slider_width = if is_narrow { 70.0 } else { 150.0 };
        // The slider has the speeds that suit the engine; the keys go on from there.
        let highest = if app.status.topology.size().is_some() {
            18
        } else {
            Speed::HIGHEST_NOTCH
        }
        .max(app.speed.notch);
        let slider = ui
            .add(Slider::new(&mut app.speed.notch, 0..=highest).show_value(false))
            .on_hover_text("Speed, in generations ([ or ])");
        name_slider(app, &slider, app.speed.notch.into(), "Speed");
        app.speed.flat_out &= !slider.changed();
        ui.add_sized(
            [84.0, 20.0],
            egui::Label::new(
                Speed {
                    flat_out: false,
                    ..app.speed
                }
                .to_string(),
            )
            .truncate(),
        );
        app.button(ui, Action::FullSpeed);
        ui.separator();
        for tool in [Tool::Draw, Tool::Erase, Tool::Pan, Tool::Select] {
            app.button(ui, Action::Use(tool));
        }
        ui.separator();
        for (sign, action) in [
            ("−", Action::ZoomOut),
            ("+", Action::ZoomIn),
            ("Fit", Action::WholeBoard),
        ] {
            let name = app.label_of(&action);
            app.button_as(ui, Button::new(sign).min_size(vec2(24.0, 0.0)), action)
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        }
        if !is_narrow {
            app.button(ui, Action::Follow);
            app.button(ui, Action::Activity);
        }
    });
    ui.add_space(1.0);
}

pub fn status(app: &mut App, ui: &mut Ui) {
    timeline::show(app, ui);
    let status = &app.status;
    let is_narrow = ui.available_width() < 1100.0;
    let rate = status.generations_per_second;
    let updates = status
        .topology
        .size()
        .map(|size| format!("{} cell updates/s", format_rate(rate * size.area() as f64)));
    let rule = status
        .rule
        .name()
        .filter(|_| !is_narrow)
        .map_or(status.rule.to_string(), |name| {
            format!("{name} {}", status.rule)
        });
    let board = |ui: &mut Ui| {
        let pointer = app
            .view
            .inputs
            .iter()
            .find_map(|board_input| status.topology.locate(board_input.pointed_at()?));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(format!("engine: {}", status.engine))
                .on_hover_text(status.adapter.as_deref().unwrap_or("On the CPU"));
            ui.weak(status.topology.to_string());
            ui.weak(&rule);
            if let Some(cell) = pointer {
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(format!("({}, {})", cell.x, cell.y)).weak(),
                    )
                    .truncate(),
                );
            }
        });
    };
    let speed = |ui: &mut Ui| {
        if status.playing {
            ui.weak(format!("{} generations/s", format_rate(rate)));
            updates.iter().for_each(|updates| drop(ui.weak(updates)));
        } else {
            ui.weak("paused");
        }
    };
    ui.spacing_mut().item_spacing = vec2(14.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        ui.label(format!("Generation {}", format_count(status.generation)));
        ui.label(format!(
            "Population {}",
            status.population.map_or("…".to_owned(), format_count)
        ));
        if !is_narrow {
            speed(ui);
            board(ui);
        }
    });
    if is_narrow {
        ui.horizontal(|ui| {
            speed(ui);
            board(ui);
        });
    }
}
