//! Putting the cursor in a text field.

use egui::text::{CCursor, CCursorRange};
use egui::{Response, TextEdit};

/// Selects all of a field's text, so that typing replaces it.
pub fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}
