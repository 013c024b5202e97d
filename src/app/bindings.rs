//! What ties an action to its keys, its label and its help.

use super::action::Action;
use super::platform::Platform;
use crate::host::System;
use egui::{Key, Modifiers};
use serde::{Deserialize, Serialize};

/// It is stored as `Ctrl+Shift+S` on every system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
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
    /// The shortcut that a press of a key is. None if it is one for the system.
    ///
    /// On a Mac a sign may need Option, as `[` does in German, so Alt is ignored for signs. Control
    /// is not the command key there, and goes only with Tab, since Cmd+Tab is the system's.
    pub fn pressed(key: Key, held: Modifiers) -> Option<Self> {
        let shortcut = Self {
            key,
            command: held.command || held.ctrl,
            shift: held.shift,
        };
        let has_other_control = held.ctrl && !held.command && key != Key::Tab;
        let has_alt = held.alt && !shortcut.is_sign();
        (!has_other_control && !has_alt).then_some(shortcut)
    }

    /// A browser keeps the keys of its own tabs and windows, and never passes them to a page.
    pub(super) fn can_arrive(self) -> bool {
        let is_browsers = self.command
            && matches!(
                self.key,
                Key::N | Key::Q | Key::T | Key::W | Key::Tab | Key::PageUp | Key::PageDown
            );
        System::CURRENT != System::Browser || !is_browsers
    }

    /// Whether it is a sign or a digit, which on many layouts needs Shift.
    pub(super) fn is_sign(self) -> bool {
        let is_letter = matches!(self.key.name().as_bytes(), [b'A'..=b'Z']);
        !is_letter && self.key.symbol_or_name().chars().count() == 1
    }

    pub fn text(self, platform: Platform) -> String {
        let mut parts = Vec::new();
        if self.command {
            parts.push(if self.key == Key::Tab {
                "Ctrl"
            } else {
                platform.command_key()
            });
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

impl From<Shortcut> for String {
    fn from(shortcut: Shortcut) -> Self {
        let command = if shortcut.command { "Ctrl+" } else { "" };
        let shift = if shortcut.shift { "Shift+" } else { "" };
        format!("{command}{shift}{}", shortcut.key.name())
    }
}

impl TryFrom<String> for Shortcut {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text
            .trim_start_matches("Ctrl+")
            .trim_start_matches("Shift+");
        Ok(Self {
            key: Key::from_name(name).ok_or_else(|| format!("{name} is not a key"))?,
            command: text.starts_with("Ctrl+"),
            shift: text.contains("Shift+"),
        })
    }
}

pub struct Binding {
    /// The settings name it by this, so it never changes.
    pub id: &'static str,
    pub action: Action,
    pub label: &'static str,
    /// `Keymap` has those in force.
    pub usual_keys: &'static [Shortcut],
    pub help: &'static str,
}

pub(super) const fn bind(
    id: &'static str,
    action: Action,
    label: &'static str,
    usual_keys: &'static [Shortcut],
    help: &'static str,
) -> Binding {
    Binding {
        id,
        action,
        label,
        usual_keys,
        help,
    }
}

pub struct Menu {
    pub title: &'static str,
    /// A line is drawn between two groups.
    pub groups: &'static [&'static [Binding]],
}

impl Menu {
    pub fn bindings(&self) -> impl Iterator<Item = &'static Binding> {
        self.groups
            .iter()
            .copied()
            .flatten()
            .filter(|binding| binding.action.is_offered())
    }
}
