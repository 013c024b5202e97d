//! Keeps what was copied when the window closes.
//!
//! On Linux the clipboard's text lives in the program that copied it, unless the desktop has a
//! clipboard manager to take it over. Cells that were cut may exist nowhere else, so the text is
//! written to the data folder, and the next window puts it back.

use crate::document::Store;
use egui::{OutputCommand, PlatformOutput};

pub struct SavedClipboard {
    store: Store,
    /// The last text that this window put on the clipboard.
    copied: Option<String>,
}

impl SavedClipboard {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            copied: None,
        }
    }

    pub fn note_output(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.copied = Some(text.clone());
            }
        }
    }

    /// Call it when the window has the focus: Wayland lets no other window at the clipboard.
    pub fn restore(&mut self, input: &mut egui_winit::State) {
        if let Some(text) = self.store.take_clipboard()
            && input.clipboard_text().is_none_or(|held| held.is_empty())
        {
            input.set_clipboard_text(text.clone());
            self.copied = Some(text);
        }
    }

    /// Text that another program has since replaced is not kept.
    pub fn keep(&self, input: &mut egui_winit::State) {
        if let Some(text) = &self.copied
            && input.clipboard_text().is_none_or(|held| held == *text)
            && let Err(error) = self.store.keep_clipboard(text)
        {
            log::warn!("the clipboard was not kept: {error}");
        }
    }
}
