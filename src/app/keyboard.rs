//! The keyboard focus, and where each key goes: to a text field, a board, or an action.

use super::action::Action;
use super::board_input::BoardKey;
use super::keymap::Keymap;
use egui::text::{CCursor, CCursorRange};
use egui::{Event, FocusDirection, Id, Key, Modifiers, Response, TextEdit, Ui};

/// How many cells an arrow moves the cursor with Shift held.
const LONG_STRIDE: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Dialog,
    /// A text field is about to take the focus.
    FieldToCome,
    Board {
        has_cursor: bool,
    },
    /// A slider, which uses the arrows itself.
    Slider,
    /// On some other control.
    Elsewhere,
    Nowhere,
}

/// Where an event goes.
#[derive(Debug)]
enum Route {
    Board(BoardKey),
    Action(Action),
    /// The event is dropped: it is the auto-repeat of a key that acts only once.
    Nowhere,
    Widgets,
}

#[derive(Default)]
pub struct Keyboard {
    /// A slow frame can hold the key that opens a field together with what was typed for it. The
    /// typing waits here until the field has the focus.
    typed_ahead: Vec<Event>,
}

impl Keyboard {
    pub fn has_typed_ahead(&self) -> bool {
        !self.typed_ahead.is_empty()
    }

    /// Adds the actions of this frame's keys, and gives the keys that are for a board. Both are
    /// removed from egui's input, so that Space does not also press the focused button.
    pub fn take(
        &mut self,
        ui: &Ui,
        focus: Focus,
        keys: &Keymap,
        actions: &mut Vec<Action>,
    ) -> Vec<BoardKey> {
        let dropped = ui.input(|input| {
            input
                .raw
                .dropped_files
                .last()
                .map(|file| file.path().to_owned())
        });
        actions.extend(dropped.map(Action::OpenFile));

        // An action that is still queued from an earlier frame is waiting behind slow work. If it
        // will open a field, the typing for that field is kept.
        let is_field_held_back = actions.last().is_some_and(Action::asks_for_text);
        if focus == Focus::FieldToCome {
            self.hold_back_typing(ui);
            return Vec::new();
        }
        if ui.ctx().text_edit_focused() {
            self.hand_over_typing(ui);
            if focus != Focus::Dialog {
                take_keys_beside_typing(ui, keys, actions);
            }
            return Vec::new();
        }
        if !is_field_held_back {
            self.typed_ahead.clear();
        }
        if focus == Focus::Dialog || egui::Popup::is_any_open(ui.ctx()) {
            return Vec::new();
        }

        let mut board_keys = Vec::new();
        let mut for_widgets = Vec::new();
        for event in ui.input_mut(|input| std::mem::take(&mut input.events)) {
            let route = route(&event, focus, keys);
            let ends_the_wait = is_field_held_back
                && matches!(&route, Route::Action(action) if action.interrupts_work());
            let is_field_coming = actions.last().is_some_and(Action::asks_for_text);
            if is_field_coming && !ends_the_wait && self.is_for_field(&event) {
                self.typed_ahead.push(event);
                continue;
            }
            if !matches!(route, Route::Widgets) && moves_focus(&event) {
                // egui has already read the key as a move of the focus, so cancel that move.
                ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            }
            match route {
                Route::Board(key) => board_keys.push(key),
                Route::Action(action) => actions.push(action),
                Route::Nowhere => {}
                Route::Widgets => for_widgets.push(event),
            }
        }
        ui.input_mut(|input| input.events = for_widgets);
        board_keys
    }

    fn is_for_field(&self, event: &Event) -> bool {
        match event {
            Event::Key { pressed: true, .. } | Event::Paste(_) => true,
            // Text that comes before any other key is the letter that opened the field.
            Event::Text(_) => self.has_typed_ahead(),
            _ => false,
        }
    }

    fn hold_back_typing(&mut self, ui: &Ui) {
        let is_typing = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
        };
        ui.input_mut(|input| {
            self.typed_ahead
                .extend(input.events.extract_if(.., is_typing))
        });
    }

    fn hand_over_typing(&mut self, ui: &Ui) {
        let mut events = std::mem::take(&mut self.typed_ahead);
        ui.input_mut(|input| {
            events.append(&mut input.events);
            input.events = events;
        });
    }
}

/// A panel's field may keep the focus for a long time, so shortcuts that it has no use for still
/// work.
fn take_keys_beside_typing(ui: &Ui, keys: &Keymap, actions: &mut Vec<Action>) {
    let action_of = |event: &Event| {
        let (Event::Key { key, modifiers, .. }, Route::Action(action)) =
            (event, route(event, Focus::Elsewhere, keys))
        else {
            return None;
        };
        let is_typed = !modifiers.command
            && !matches!(
                key,
                Key::PageUp | Key::PageDown | Key::F1 | Key::F2 | Key::F6
            );
        let edits_text = matches!(
            action,
            Action::Undo
                | Action::Redo
                | Action::SelectAll
                | Action::Cut
                | Action::Copy
                | Action::Paste
        );
        (!is_typed && !edits_text).then_some(action)
    };
    ui.input(|input| actions.extend(input.events.iter().filter_map(action_of)));
}

fn route(event: &Event, focus: Focus, keys: &Keymap) -> Route {
    match event {
        Event::Copy => Route::Action(Action::Copy),
        Event::Cut => Route::Action(Action::Cut),
        Event::Paste(text) => Route::Action(Action::PasteText(text.clone())),
        &Event::Key {
            key,
            pressed: true,
            repeat,
            modifiers,
            ..
        } => {
            let route = route_key(key, modifiers, focus, keys);
            let acts_once = match &route {
                Route::Board(key) => matches!(key, BoardKey::Space),
                Route::Action(action) => !action.repeats(),
                Route::Nowhere | Route::Widgets => false,
            };
            if repeat && acts_once {
                Route::Nowhere
            } else {
                route
            }
        }
        _ => Route::Widgets,
    }
}

fn route_key(key: Key, held: Modifiers, focus: Focus, keys: &Keymap) -> Route {
    if let (Focus::Board { .. }, Some((dx, dy))) = (focus, direction_of(key)) {
        let stride = if held.shift { LONG_STRIDE } else { 1 };
        return Route::Board(BoardKey::Arrow(dx * stride, dy * stride));
    }
    let bound = keys
        .action_for(key, held)
        .map_or(Route::Widgets, Route::Action);
    match (key, focus) {
        (Key::Space, Focus::Board { has_cursor: true }) if held.is_none() => {
            Route::Board(BoardKey::Space)
        }
        // These press the control that has the focus, and move on to the next.
        (Key::Enter | Key::Tab, Focus::Slider | Focus::Elsewhere)
            if !held.ctrl && !held.command =>
        {
            Route::Widgets
        }
        (Key::ArrowRight, Focus::Elsewhere | Focus::Nowhere) => Route::Action(Action::Step),
        _ => bound,
    }
}

fn direction_of(key: Key) -> Option<(i64, i64)> {
    match key {
        Key::ArrowLeft => Some((-1, 0)),
        Key::ArrowRight => Some((1, 0)),
        Key::ArrowUp => Some((0, -1)),
        Key::ArrowDown => Some((0, 1)),
        _ => None,
    }
}

fn moves_focus(event: &Event) -> bool {
    matches!(event, &Event::Key { key, .. } if key == Key::Tab || direction_of(key).is_some())
}

/// The widget that was last noted as a slider with the focus.
#[derive(Clone, Copy)]
struct FocusedSlider(Id);

/// Call this for every slider, so that it keeps the arrow keys while it has the focus.
pub fn note_slider(slider: &Response) {
    if slider.has_focus() {
        slider
            .ctx
            .data_mut(|data| data.insert_temp(Id::NULL, FocusedSlider(slider.id)));
    }
}

pub fn slider_has_focus(egui: &egui::Context) -> bool {
    let noted = egui.data(|data| data.get_temp(Id::NULL));
    noted.is_some_and(|FocusedSlider(id)| egui.memory(|memory| memory.has_focus(id)))
}

/// Selects all of a field's text, so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(key: Key) -> Event {
        Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: true,
            modifiers: Modifiers::NONE,
        }
    }

    #[test]
    fn the_right_arrow_goes_to_a_board_or_a_slider_and_else_steps() {
        let routed = |focus| route(&held(Key::ArrowRight), focus, &Keymap::default());
        assert!(matches!(
            routed(Focus::Board { has_cursor: false }),
            Route::Board(_)
        ));
        assert!(matches!(routed(Focus::Slider), Route::Widgets));
        assert!(matches!(
            routed(Focus::Elsewhere),
            Route::Action(Action::Step)
        ));
    }

    #[test]
    fn the_systems_own_shortcuts_with_space_do_not_play() {
        for held in [Modifiers::ALT, Modifiers::CTRL, Modifiers::COMMAND] {
            let route = route_key(Key::Space, held, Focus::Elsewhere, &Keymap::default());
            assert!(matches!(route, Route::Widgets), "{held:?}");
        }
    }

    #[test]
    fn a_held_space_does_nothing_more() {
        assert!(matches!(
            route(&held(Key::Space), Focus::Elsewhere, &Keymap::default()),
            Route::Nowhere
        ));
    }
}
