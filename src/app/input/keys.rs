//! Sends each key where the focus says: to a text field, a board, or an action.

use super::board_input::BoardKey;
use crate::app::action::Action;
use crate::app::{App, Mode};
use egui::{Event, FocusDirection, Key, Ui};

/// How many cells an arrow moves the cursor with Shift held.
const LONG_STRIDE: i64 = 10;

impl App {
    /// Queues the actions of this frame's keys, and gives those that are for a board.
    pub fn take_keys(&mut self, ui: &Ui) -> Vec<BoardKey> {
        if let Some(file) = ui.input(|input| {
            input
                .raw
                .dropped_files
                .last()
                .map(|file| file.path().to_owned())
        }) {
            self.act(Action::OpenFile(file));
        }
        self.pass_on_typing(ui);
        let slider_has_focus = std::mem::take(&mut self.panels.slider_has_focus)
            | std::mem::take(&mut self.learn.slider_has_focus);
        if self.context.text_edit_focused()
            || self.dialog.is_some()
            || egui::Popup::is_any_open(&self.context)
        {
            return Vec::new();
        }
        let focused = if self.mode == Mode::Learn {
            self.learn.focused_input()
        } else {
            self.view
                .inputs
                .iter()
                .find(|board_input| board_input.has_focus)
        };
        let (on_board, has_cursor) = (
            focused.is_some(),
            focused.is_some_and(|board_input| board_input.cursor.is_some()),
        );
        let (mut board_keys, mut stepped) = (Vec::new(), false);
        // What is taken here is gone for the widgets: Space must not also press the focused button.
        ui.input_mut(|input| {
            input.events.retain(|event| {
                // A slow frame can hold a dialog's key together with what was typed for its field.
                // The first text is that key's own letter.
                let is_typing = matches!(event, Event::Key { pressed: true, .. } | Event::Paste(_))
                    || (matches!(event, Event::Text(_)) && !self.typed_ahead.is_empty());
                if is_typing && self.actions.last().is_some_and(Action::asks_for_text) {
                    self.typed_ahead.push(event.clone());
                    return false;
                }
                let action = match *event {
                    Event::Copy => Some(Action::Copy),
                    Event::Cut => Some(Action::Cut),
                    Event::Paste(ref text) => Some(Action::PasteText(text.clone())),
                    Event::Key {
                        key,
                        pressed: true,
                        repeat,
                        modifiers,
                        ..
                    } => {
                        let stride = if modifiers.shift { LONG_STRIDE } else { 1 };
                        let arrow = [
                            (Key::ArrowLeft, -1, 0),
                            (Key::ArrowRight, 1, 0),
                            (Key::ArrowUp, 0, -1),
                            (Key::ArrowDown, 0, 1),
                        ]
                        .into_iter()
                        .find(|arrow| arrow.0 == key);
                        match (key, arrow) {
                            (_, Some((_, dx, dy))) if on_board => {
                                board_keys.push(BoardKey::Arrow(dx * stride, dy * stride))
                            }
                            (Key::Space, _) if has_cursor => {
                                board_keys.extend((!repeat).then_some(BoardKey::Space))
                            }
                            (Key::Space, _) => {
                                self.actions.extend((!repeat).then_some(Action::PlayPause))
                            }
                            (Key::ArrowRight, _) if !slider_has_focus => {
                                self.actions.push(Action::Step);
                                stepped = true;
                            }
                            _ => match Action::for_key(key, modifiers) {
                                Some(action) => self
                                    .actions
                                    .extend((!repeat || action.repeats()).then_some(action)),
                                None => return true,
                            },
                        }
                        return false;
                    }
                    _ => None,
                };
                action.map(|action| self.actions.push(action)).is_none()
            });
        });
        if stepped || !board_keys.is_empty() {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
        board_keys
    }

    /// Holds what is typed until a new dialog's field has the focus, and then hands it over.
    fn pass_on_typing(&mut self, ui: &Ui) {
        if self.dialog.is_none() {
            self.typed_ahead.clear();
        } else if self.context.text_edit_focused() {
            ui.input_mut(|input| drop(input.events.splice(..0, self.typed_ahead.drain(..))));
        }
    }
}
