//! The menu bar, the toolbar, and the timeline with the status line.

use crate::app::App;
use crate::app::action::{Action, MENUS, Tab};
use crate::app::gesture::Tool;
use crate::document::Speed;
use crate::life::{format_count, format_rate};
use egui::{Align, Button, Layout, Response, Role, Slider, Ui, WidgetInfo, vec2};

pub fn menu(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, controls) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.set_min_width(220.0);
                for control in controls {
                    if matches!(
                        control.action,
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
                    let keys = control.keys.first().map(|shortcut| shortcut.text()).unwrap_or_default();
                    app.button_as(
                        ui,
                        Button::new(app.label_of(&control.action)).shortcut_text(keys),
                        control.action.clone(),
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

fn name_slider(app: &mut App, response: &Response, value: f64, name: &str) {
    response.widget_info(|| WidgetInfo::slider(true, value, name));
    app.panels.slider_has_focus |= response.has_focus();
}

pub fn tools(app: &mut App, ui: &mut Ui) {
    let is_narrow = ui.available_width() < 1000.0;
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = if is_narrow { 5.0 } else { 8.0 };
        app.button_as(ui, Button::new(app.label_of(&Action::PlayPause)).min_size(vec2(52.0, 0.0)), Action::PlayPause);
        for action in [Action::Back, Action::Step, Action::Reset, Action::NewSoup] {
            app.button(ui, action);
        }
        ui.separator();
        ui.spacing_mut().slider_width = if is_narrow { 70.0 } else { 150.0 };
        // The slider has the speeds that suit the engine; the keys go on from there.
        let highest = if app.status.topology.size().is_some() { 18 } else { Speed::HIGHEST_NOTCH }.max(app.speed.notch);
        let slider = ui
            .add(Slider::new(&mut app.speed.notch, 0..=highest).show_value(false))
            .on_hover_text("Speed, in generations ([ or ])");
        name_slider(app, &slider, app.speed.notch.into(), "Speed");
        app.speed.flat_out &= !slider.changed();
        ui.add_sized([84.0, 20.0], egui::Label::new(Speed { flat_out: false, ..app.speed }.to_string()).truncate());
        app.button(ui, Action::FullSpeed);
        ui.separator();
        for tool in [Tool::Draw, Tool::Erase, Tool::Pan, Tool::Select] {
            app.button(ui, Action::Use(tool));
        }
        ui.separator();
        for (sign, action) in [("−", Action::ZoomOut), ("+", Action::ZoomIn), ("Fit", Action::WholeBoard)] {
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

fn timeline(app: &mut App, ui: &mut Ui) {
    let (first, last) = (app.status.first_generation, app.status.last_generation);
    let mut shown = app.panels.scrub.0.unwrap_or(app.status.generation);
    ui.spacing_mut().slider_width = ui.available_width();
    ui.spacing_mut().slider_rail_height = 3.0;
    ui.spacing_mut().interact_size.y = 14.0;
    let slider = Slider::new(&mut shown, first..=last.max(first.saturating_add(1)))
        .show_value(false)
        .trailing_fill(true)
        .clamping(egui::SliderClamping::Edits);
    let slider = ui.add(slider).on_hover_text("Timeline: drag to go back and forth");
    name_slider(app, &slider, shown as f64, "Timeline");
    if slider.changed() {
        app.panels.scrub.0 = Some(shown);
    }
    // The slider itself misses a click that begins and ends within one frame.
    let click = ui.input(|input| {
        input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed() && input.pointer.primary_released())
    });
    if let Some(at) = click.filter(|_| slider.contains_pointer() && !slider.changed()) {
        let share = f64::from((at.x - slider.rect.left()) / slider.rect.width()).clamp(0.0, 1.0);
        app.panels.scrub.0 = Some(first.saturating_add(((last - first) as f64 * share).round() as u64));
    }
    // One journey at a time, each to wherever the handle is by then.
    match app.panels.scrub {
        (Some(wanted), false) if wanted != app.status.generation || app.status.playing => {
            app.panels.scrub.1 = true;
            let job = move |desk: &mut crate::document::Desk, control: &crate::life::Control| {
                desk.playing = false;
                desk.document.go_to(wanted, control)
            };
            app.ask_or_else("Running the generations", job, |app, outcome| {
                app.panels.scrub = (app.panels.scrub.0.filter(|_| outcome.is_ok()), false);
                outcome.unwrap_or_else(|error| app.tell_error(&error));
            });
        }
        (Some(_), false) if !slider.dragged() => app.panels.scrub.0 = None,
        _ => {}
    }
}

pub fn status(app: &mut App, ui: &mut Ui) {
    timeline(app, ui);
    let status = &app.status;
    let is_narrow = ui.available_width() < 1100.0;
    let rate = status.generations_per_second;
    let updates =
        status.topology.size().map(|size| format!("{} cell updates/s", format_rate(rate * size.area() as f64)));
    let rule = status
        .rule
        .name()
        .filter(|_| !is_narrow)
        .map_or(status.rule.to_string(), |name| format!("{name} {}", status.rule));
    let board = |ui: &mut Ui| {
        let pointer = app.view.surfaces.iter().find_map(|surface| status.topology.locate(surface.pointed_at()?));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(format!("engine: {}", status.engine))
                .on_hover_text(status.adapter.as_deref().unwrap_or("On the CPU"));
            ui.weak(status.topology.to_string());
            ui.weak(&rule);
            if let Some(cell) = pointer {
                ui.add(egui::Label::new(egui::RichText::new(format!("({}, {})", cell.x, cell.y)).weak()).truncate());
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
        ui.label(format!("Population {}", status.population.map_or("…".to_owned(), format_count)));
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
