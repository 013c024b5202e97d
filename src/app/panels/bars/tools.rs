//! The toolbar: running, speed, tools and zoom.

use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::input::gesture::Tool;
use crate::app::panels::widgets::{
    action_button, custom_button, label_of, name_for_readers, name_slider,
};
use crate::document::Speed;
use egui::{Button, Role, Slider, Ui, vec2};

/// Below this width the bar is packed tighter, and leaves out two buttons that the menu has.
const NARROW: f32 = 1000.0;
/// A bounded board cannot keep up with more. The keys go on from there.
const HIGHEST_BOUNDED_NOTCH: u8 = 18;

pub fn show(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let is_narrow = ui.available_width() < NARROW;
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let spacing = ui.spacing_mut();
        spacing.item_spacing.x = 4.0;
        spacing.button_padding.x = if is_narrow { 5.0 } else { 8.0 };
        spacing.slider_width = if is_narrow { 70.0 } else { 150.0 };

        // As wide as "Pause", so that nothing moves when it is pressed.
        let play = Button::new(label_of(&Action::PlayPause, context)).min_size(vec2(52.0, 0.0));
        custom_button(ui, play, Action::PlayPause, context, actions);
        for action in [Action::Back, Action::Step, Action::Reset, Action::NewSoup] {
            action_button(ui, action, context, actions);
        }
        ui.separator();
        show_speed(ui, context, actions);
        ui.separator();
        for tool in [Tool::Draw, Tool::Erase, Tool::Pan, Tool::Select] {
            action_button(ui, Action::Use(tool), context, actions);
        }
        ui.separator();
        show_zoom(ui, context, actions);
        if !is_narrow {
            action_button(ui, Action::Follow, context, actions);
            action_button(ui, Action::Activity, context, actions);
        }
    });
    ui.add_space(1.0);
}

fn show_speed(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let mut notch = context.speed.notch;
    let highest = match context.status.topology.size() {
        Some(_) => HIGHEST_BOUNDED_NOTCH.max(notch),
        None => Speed::HIGHEST_NOTCH,
    };
    let slider = ui
        .add(Slider::new(&mut notch, 0..=highest).show_value(false))
        .on_hover_text("Speed, in generations ([ or ])");
    name_slider(&slider, notch.into(), "Speed");
    let speed = Speed::at_notch(notch);
    if slider.changed() {
        actions.push(Action::SetSpeed(speed));
    }
    ui.add_sized([84.0, 20.0], egui::Label::new(speed.to_string()).truncate());
    action_button(ui, Action::FullSpeed, context, actions);
}

fn show_zoom(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    for (sign, action) in [
        ("−", Action::ZoomOut),
        ("+", Action::ZoomIn),
        ("Fit", Action::WholeBoard),
    ] {
        let name = label_of(&action, context);
        let button = Button::new(sign).min_size(vec2(24.0, 0.0));
        let response = custom_button(ui, button, action, context, actions);
        name_for_readers(&response, Role::Button, name);
    }
}
