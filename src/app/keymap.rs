//! Which keys do what: the user's own, then those of the chosen set, then the usual ones. A key
//! does only what the first of those gives it.

use super::action::Action;
use super::bindings::{Binding, Shortcut, command, plain, shifted};
use super::menus::all_bindings;
use super::platform::Platform;
use egui::{Key, Modifiers};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeySet {
    #[default]
    Lifeboard,
    Golly,
}

/// Golly's default keys for the controls that it has too, by their ids. Its Space and Tab are both
/// Step here. Its C changes the cursor, so that must not clear the board.
const GOLLY: &[(&str, &[Shortcut])] = &[
    ("paste-a-pattern", &[shifted(command(Key::O))]),
    ("name-and-notes", &[plain(Key::I), command(Key::I)]),
    ("settings", &[plain(Key::Comma), command(Key::Comma)]),
    ("undo", &[command(Key::Z), plain(Key::Z)]),
    ("redo", &[shifted(command(Key::Z)), shifted(plain(Key::Z))]),
    ("draw", &[plain(Key::F2), plain(Key::D)]),
    ("select", &[plain(Key::F4)]),
    ("pan", &[plain(Key::F5)]),
    ("paste", &[command(Key::V), plain(Key::V)]),
    ("paste-mode", &[shifted(plain(Key::M))]),
    ("put-away", &[plain(Key::Escape), plain(Key::K)]),
    ("clear", &[]),
    ("select-all", &[command(Key::A), plain(Key::A)]),
    ("shrink", &[plain(Key::S)]),
    (
        "clear-outside",
        &[shifted(plain(Key::Delete)), shifted(plain(Key::Backspace))],
    ),
    ("fill-at-random", &[command(Key::Num5)]),
    ("turn", &[shifted(plain(Key::Period))]),
    ("turn-back", &[shifted(plain(Key::Comma))]),
    ("step-alone", &[command(Key::Space)]),
    ("step-the-rest", &[shifted(plain(Key::Space))]),
    ("play", &[plain(Key::Enter)]),
    ("step", &[plain(Key::Space), plain(Key::Tab)]),
    ("reset", &[command(Key::R)]),
    ("faster", &[plain(Key::Plus), plain(Key::Equals)]),
    ("slower", &[plain(Key::Minus)]),
    ("edit-the-rule", &[plain(Key::R)]),
    ("zoom-in", &[plain(Key::CloseBracket)]),
    ("zoom-out", &[plain(Key::OpenBracket)]),
    ("whole-board", &[plain(Key::F), command(Key::F)]),
    ("follow", &[plain(Key::T)]),
    (
        "help",
        &[plain(Key::F1), plain(Key::H), plain(Key::Questionmark)],
    ),
];

impl KeySet {
    fn changes(self) -> &'static [(&'static str, &'static [Shortcut])] {
        match self {
            Self::Lifeboard => &[],
            Self::Golly => GOLLY,
        }
    }

    fn keys_of(self, binding: &Binding) -> Vec<Shortcut> {
        let changes = self.changes();
        if let Some((_, keys)) = changes.iter().find(|(id, _)| *id == binding.id) {
            return keys.to_vec();
        }
        let is_free = |key: &&Shortcut| !changes.iter().any(|(_, keys)| keys.contains(key));
        binding.usual_keys.iter().filter(is_free).copied().collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Keymap {
    pub set: KeySet,
    /// All the keys of each control that the user has changed, by its id.
    own: BTreeMap<String, Vec<Shortcut>>,
}

impl Keymap {
    pub fn of(set: KeySet) -> Self {
        Self {
            set,
            ..Self::default()
        }
    }

    pub fn has_own_keys(&self) -> bool {
        !self.own.is_empty()
    }

    pub fn keys_of(&self, binding: &Binding) -> Vec<Shortcut> {
        if let Some(own) = self.own.get(binding.id) {
            return own.clone();
        }
        let mut keys = self.set.keys_of(binding);
        keys.retain(|key| key.can_arrive() && !self.own.values().any(|own| own.contains(key)));
        keys
    }

    pub fn binding_of(&self, shortcut: Shortcut) -> Option<&'static Binding> {
        all_bindings().find(|binding| self.keys_of(binding).contains(&shortcut))
    }

    pub fn action_for(&self, key: Key, held: Modifiers) -> Option<Action> {
        let shortcut = Shortcut::pressed(key, held)?;
        let unshifted = Shortcut {
            shift: false,
            ..shortcut
        };
        let as_sign = || self.binding_of(unshifted).filter(|_| shortcut.is_sign());
        let binding = self.binding_of(shortcut).or_else(as_sign)?;
        Some(binding.action.clone())
    }

    /// Takes the key from whatever had it.
    pub fn add(&mut self, binding: &Binding, shortcut: Shortcut) {
        if let Some(earlier) = self.binding_of(shortcut) {
            self.remove(earlier, shortcut);
        }
        let mut keys = self.keys_of(binding);
        keys.insert(0, shortcut);
        self.own.insert(binding.id.to_owned(), keys);
    }

    pub fn remove(&mut self, binding: &Binding, shortcut: Shortcut) {
        let mut keys = self.keys_of(binding);
        keys.retain(|&key| key != shortcut);
        self.own.insert(binding.id.to_owned(), keys);
    }

    /// Such as "Ctrl+T or Ctrl+N". It is empty for a control that has none.
    pub fn keys_text(&self, binding: &Binding) -> String {
        let keys = self.keys_of(binding).into_iter();
        Vec::from_iter(keys.map(|key| key.text(Platform::default()))).join(" or ")
    }

    pub fn first_key_text(&self, binding: &Binding) -> String {
        self.keys_of(binding)
            .first()
            .map(|key| key.text(Platform::default()))
            .unwrap_or_default()
    }

    /// How a sentence names a control: its label, with its key if it has one.
    pub fn mention(&self, action: &Action) -> String {
        let Some(binding) = action.binding() else {
            return String::new();
        };
        match self.first_key_text(binding) {
            key if key.is_empty() => binding.label.to_owned(),
            key => format!("{} ({key})", binding.label),
        }
    }

    pub fn tooltip(&self, binding: &Binding) -> String {
        match self.keys_text(binding) {
            keys if keys.is_empty() => format!("{}\n{}", binding.label, binding.help),
            keys => format!("{} ({keys})\n{}", binding.label, binding.help),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::System;
    use crate::life::Transform;

    fn usual(key: Key, held: Modifiers) -> Option<Action> {
        Keymap::default().action_for(key, held)
    }

    #[test]
    fn shift_tells_letters_apart_but_signs_only_where_both_are_bound() {
        assert_eq!(usual(Key::N, Modifiers::NONE), Some(Action::Step));
        assert_eq!(usual(Key::N, Modifiers::SHIFT), Some(Action::NewSoup));
        assert_eq!(usual(Key::Plus, Modifiers::SHIFT), Some(Action::ZoomIn));
        let greater_than = Keymap::of(KeySet::Golly).action_for(Key::Period, Modifiers::SHIFT);
        assert_eq!(
            greater_than,
            Some(Action::Transform(Transform::TurnClockwise))
        );
    }

    #[test]
    fn on_a_mac_control_goes_with_tab_and_does_not_make_c_clear_the_board() {
        assert_eq!(usual(Key::C, Modifiers::NONE), Some(Action::Clear));
        assert_eq!(usual(Key::C, Modifiers::CTRL), None);
        assert_eq!(usual(Key::Tab, Modifiers::CTRL), Some(Action::NextTab));
    }

    #[test]
    fn a_sign_may_be_typed_with_option_but_no_other_key() {
        assert_eq!(
            usual(Key::OpenBracket, Modifiers::ALT),
            Some(Action::Slower)
        );
        for key in [Key::C, Key::F2, Key::Space] {
            assert_eq!(usual(key, Modifiers::ALT), None);
        }
    }

    #[test]
    fn keys_have_the_names_that_the_platform_gives_them() {
        let redo = shifted(command(Key::Z));
        assert_eq!(redo.text(Platform::of(System::MacOs)), "Cmd+Shift+Z");
        assert_eq!(redo.text(Platform::of(System::Windows)), "Ctrl+Shift+Z");
    }

    #[test]
    fn in_neither_set_is_a_key_bound_twice_and_no_id_or_label_is_used_twice() {
        for keymap in [KeySet::Lifeboard, KeySet::Golly].map(Keymap::of) {
            for binding in all_bindings() {
                for key in keymap.keys_of(binding) {
                    assert_eq!(keymap.binding_of(key).unwrap().id, binding.id);
                }
                let is_namesake =
                    |other: &&Binding| other.id == binding.id || other.label == binding.label;
                assert_eq!(
                    all_bindings().filter(is_namesake).count(),
                    1,
                    "{}",
                    binding.id
                );
            }
        }
        for (id, _) in GOLLY {
            assert!(all_bindings().any(|binding| binding.id == *id), "{id}");
        }
    }

    #[test]
    fn a_key_that_the_user_gives_away_leaves_its_old_control_and_is_stored() {
        let mut keymap = Keymap::default();
        let [back, reset] = [Action::Back, Action::Reset].map(|action| action.binding().unwrap());
        keymap.add(back, plain(Key::Plus));
        keymap.add(reset, plain(Key::Plus));
        let keymap: Keymap = serde_json::from_value(serde_json::json!(keymap)).unwrap();
        assert_eq!(
            keymap.action_for(Key::Plus, Modifiers::NONE),
            Some(Action::Reset)
        );
        assert_eq!(keymap.keys_of(back), [plain(Key::B)]);
    }
}
