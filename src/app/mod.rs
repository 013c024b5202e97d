//! The window. It holds no Life logic.
//!
//! Each part reads a `UiContext` and returns `Action`s. `App` carries those out, most of them by
//! sending a `Command` to the document, and hands the document's `Event`s to the parts.

pub mod action;
mod application;
mod background;
pub mod bindings;
pub mod board_input;
mod context;
pub mod dialogs;
mod first_minute;
mod inspector;
mod keyboard;
pub mod keymap;
mod lanes;
pub mod learn;
mod lists;
mod look;
pub mod menus;
mod notices;
mod panels;
pub mod platform;
pub mod question;
mod rules_tried;
mod search;
pub mod settings;
mod shell;
pub mod soup_searches;
mod suggestions;
pub mod time_axis;
mod viewport;

#[cfg(target_family = "wasm")]
pub use shell::program;
#[cfg(feature = "internals")]
pub use {application::App, settings::SettingsFile};
#[cfg(not(target_family = "wasm"))]
pub use {
    context::WindowMode,
    shell::{Ending, Launch, board_beside_link, last_board, open, show_failure},
};
