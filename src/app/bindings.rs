//! What ties an action to its keys, its label and its help.

use super::action::Action;
use super::platform::Platform;
use crate::host::System;
use egui::{Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcut {
    pub(super) key: Key,
    pub(super) command: bool,
    pub(super) shift: bool,
}

pub(super) const fn plain(key: Key) -> Shortcut {
    Shortcut {
        key,
        command: false,
        shift: false,
    }
}

pub(super) const fn command(key: Key) -> Shortcut {
    Shortcut {
        command: true,
        ..plain(key)
    }
}

pub(super) const fn shifted(shortcut: Shortcut) -> Shortcut {
    Shortcut {
        shift: true,
        ..shortcut
    }
}

impl Shortcut {
    /// On many layouts a sign or a digit needs Shift, and on a Mac it may need Option, as `[` does
    /// in German. So Shift matters only for letters, and Alt is ignored for signs.
    pub(super) fn matches(self, key: Key, held: Modifiers) -> bool {
        let is_letter = matches!(self.key.name().as_bytes(), [b'A'..=b'Z']);
        let is_sign = !is_letter && self.key.symbol_or_name().chars().count() == 1;
        let shift_agrees = self.shift == held.shift || !is_letter;
        let alt_agrees = !held.alt || is_sign;
        // On a Mac, Control is not the command key, and no shortcut uses it.
        let has_other_control = held.ctrl && !held.command;
        self.key == key
            && self.command == held.command
            && shift_agrees
            && alt_agrees
            && !has_other_control
    }

    pub fn text(self, platform: Platform) -> String {
        let mut parts = Vec::new();
        if self.command {
            parts.push(platform.command_key());
        }
        if self.shift {
            parts.push("Shift");
        }
        parts.push(match (self.key, platform.system) {
            (Key::Escape, _) => "Esc",
            (Key::PageUp, System::MacOs) => "Fn+Up",
            (Key::PageDown, System::MacOs) => "Fn+Down",
            (Key::PageUp, _) => "Page Up",
            (Key::PageDown, _) => "Page Down",
            // A MacBook has no such key.
            (Key::Home, System::MacOs) => "Fn+Left",
            (key, _) => key.symbol_or_name(),
        });
        parts.join("+")
    }
}

pub struct Binding {
    pub action: Action,
    pub label: &'static str,
    pub keys: &'static [Shortcut],
    pub help: &'static str,
}

pub(super) const fn bind(
    action: Action,
    label: &'static str,
    keys: &'static [Shortcut],
    help: &'static str,
) -> Binding {
    Binding {
        action,
        label,
        keys,
        help,
    }
}

impl Binding {
    pub fn keys_text(&self) -> String {
        let texts: Vec<String> = self
            .keys
            .iter()
            .map(|shortcut| shortcut.text(Platform::default()))
            .collect();
        texts.join(" or ")
    }

    pub fn tooltip(&self) -> String {
        if self.keys.is_empty() {
            return format!("{}\n{}", self.label, self.help);
        }
        format!("{} ({})\n{}", self.label, self.keys_text(), self.help)
    }
}

pub struct Menu {
    pub title: &'static str,
    /// A line is drawn between two groups.
    pub groups: &'static [&'static [Binding]],
}

impl Menu {
    pub fn bindings(&self) -> impl Iterator<Item = &'static Binding> {
        self.groups.iter().copied().flatten()
    }
}
