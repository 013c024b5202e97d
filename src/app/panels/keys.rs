//! The sheet on which keys are changed.

use super::widgets::{section, set_accessible_name, set_sheet_width, sheet};
use crate::app::action::Action;
use crate::app::bindings::{Binding, Shortcut};
use crate::app::context::UiContext;
use crate::app::keymap::{KeySet, Keymap};
use crate::app::menus::MENUS;
use crate::app::settings::Settings;
use egui::{Button, Event, FocusDirection, Key, Label, Role, ScrollArea, Ui};

const LABEL_WIDTH: f32 = 180.0;

#[derive(Default)]
pub struct KeysSheet {
    pub is_open: bool,
    /// The control that the next key is for.
    listening_for: Option<&'static Binding>,
    /// What came of the last key.
    remark: Option<String>,
}

impl KeysSheet {
    pub fn toggle(&mut self) {
        *self = Self {
            is_open: !self.is_open,
            ..Self::default()
        };
    }

    pub fn is_listening(&self) -> bool {
        self.is_open && self.listening_for.is_some()
    }

    pub fn show(&mut self, ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        if !self.is_open {
            return;
        }
        let mut keys = context.settings.keys.clone();
        self.listen(ui, &mut keys, context);
        let height = ui.ctx().content_rect().height() - 260.0;
        let mut is_open = true;
        sheet(ui, "Keys", &mut is_open, |ui| {
            set_sheet_width(ui, 500.0);
            ui.horizontal(|ui| show_sets(ui, &mut keys));
            ui.weak(
                self.remark
                    .as_deref()
                    .unwrap_or("Add gives a control another key. Click a key to take it away."),
            );
            ui.separator();
            let scrolled = ScrollArea::vertical()
                .min_scrolled_height(height)
                .max_height(height)
                .auto_shrink(false);
            scrolled.show(ui, |ui| {
                for menu in &MENUS {
                    section(ui, menu.title);
                    for binding in menu.bindings() {
                        ui.horizontal_wrapped(|ui| self.show_row(ui, binding, &mut keys, context));
                    }
                }
            });
        });
        if !is_open {
            self.toggle();
        }
        if keys != context.settings.keys {
            actions.push(Action::ChangeSettings(Settings {
                keys,
                ..context.settings.clone()
            }));
        }
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        binding: &'static Binding,
        keys: &mut Keymap,
        context: &UiContext<'_>,
    ) {
        ui.horizontal(|ui| {
            ui.set_width(LABEL_WIDTH.min(ui.available_width() * 0.4));
            ui.add(Label::new(binding.label).wrap())
                .on_hover_text(binding.help);
        });
        let is_listening = self
            .listening_for
            .is_some_and(|other| other.id == binding.id);
        let add = ui.add(
            Button::new(if is_listening { "Press a key" } else { "Add" }).selected(is_listening),
        );
        set_accessible_name(
            &add,
            Role::Button,
            &format!("Add a key to {}", binding.label),
        );
        if add.gained_focus() {
            add.scroll_to_me(None);
        }
        if add.clicked() {
            self.listening_for = Some(binding).filter(|_| !is_listening);
        }
        for key in keys.keys_of(binding) {
            let text = key.text(context.platform);
            let button = ui.button(format!("{text}  ×"));
            set_accessible_name(
                &button,
                Role::Button,
                &format!("Take {text} from {}", binding.label),
            );
            if button.clicked() {
                keys.remove(binding, key);
            }
        }
    }

    /// Takes the next key out of the input, so that it presses no button.
    fn listen(&mut self, ui: &Ui, keys: &mut Keymap, context: &UiContext<'_>) {
        let Some(binding) = self.listening_for else {
            return;
        };
        let is_press = |event: &Event| match event {
            Event::Key {
                key,
                pressed,
                repeat,
                ..
            } => *pressed && !repeat && !is_modifier(*key),
            event => matches!(event, Event::Copy | Event::Cut | Event::Paste(_)),
        };
        let pressed = ui.input_mut(|input| {
            let index = input.events.iter().position(is_press)?;
            Some(input.events.remove(index))
        });
        let Some(pressed) = pressed else { return };
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        self.listening_for = None;
        let shortcut = match pressed {
            Event::Key {
                key: Key::Escape, ..
            } if binding.action != Action::PutAway => return,
            Event::Key {
                key: Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown,
                ..
            } => None,
            Event::Key { key, modifiers, .. } => Shortcut::pressed(key, modifiers),
            _ => None,
        };
        let Some(shortcut) = shortcut else {
            self.remark = Some(
                "The arrows, the clipboard's keys and those with Alt cannot be given.".to_owned(),
            );
            return;
        };
        let earlier = keys
            .binding_of(shortcut)
            .filter(|earlier| earlier.id != binding.id);
        self.remark = earlier.map(|earlier| {
            format!(
                "{} has been taken from {}.",
                shortcut.text(context.platform),
                earlier.label
            )
        });
        keys.add(binding, shortcut);
    }
}

/// Such a key is pressed on the way to a shortcut.
fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"]
        .iter()
        .any(|name| key.name().starts_with(name))
}

pub fn show_sets(ui: &mut Ui, keys: &mut Keymap) {
    ui.radio_value(&mut keys.set, KeySet::Lifeboard, "lifeboard's keys");
    ui.radio_value(&mut keys.set, KeySet::Golly, "Golly's keys");
    if keys.has_own_keys() && ui.button("Forget my changes").clicked() {
        *keys = Keymap::of(keys.set);
    }
}
