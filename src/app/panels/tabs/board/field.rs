//! A text field that is checked as it is typed, with a button that applies it.

use crate::app::notices::sentence;
use crate::app::panels::widgets::{field, is_entered};
use crate::life::Result;
use egui::{Button, Ui};

#[derive(Default)]
pub struct ValidatedField {
    text: String,
    /// What the board had when the field was last filled in from it.
    actual: String,
}

impl ValidatedField {
    /// Fills the field in afresh if the board's own value has changed.
    pub fn follow(&mut self, actual: String) {
        if self.actual != actual {
            self.text.clone_from(&actual);
            self.actual = actual;
        }
    }

    /// Gives the value when the button or Enter is pressed.
    pub fn show<T>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        verb: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Option<T> {
        let row = ui.horizontal(|ui| {
            let typed = field(ui, name, &mut self.text, 130.0);
            let is_valid = parse(&self.text).is_ok();
            let button = ui.add_enabled(is_valid, Button::new(verb));
            is_entered(&typed, &self.text, is_valid) || button.clicked()
        });
        let is_applied = row.inner;
        match parse(&self.text) {
            Ok(value) => is_applied.then_some(value),
            Err(_) if self.text.is_empty() => None,
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, sentence(&error.to_string()));
                None
            }
        }
    }
}
