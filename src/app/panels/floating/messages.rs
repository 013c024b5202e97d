//! The notices, and the progress of slow work.

use super::caption;
use super::frames::card;
use crate::app::action::Action;
use crate::app::context::{Mode, UiContext};
use crate::document::Busy;
use crate::host::Duration;
use egui::{Align2, Label, ProgressBar, Sense, Ui};

/// Work that ends sooner than this is not worth showing.
const NOTICEABLE: Duration = Duration::from_millis(350);

pub fn show(ui: &Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    let busy = context
        .status
        .busy
        .as_ref()
        .filter(|busy| busy.since.elapsed() > NOTICEABLE);
    if context.notices.is_empty() && busy.is_none() {
        return;
    }
    // So that a notice goes when its time is up.
    ui.ctx().request_repaint_after(Duration::from_millis(500));
    let area = match context.mode {
        Mode::Learn => ui.ctx().content_rect(),
        _ if caption::is_shown(context) => {
            let area = context.view.area;
            area.with_max_y(area.bottom() - caption::HEIGHT)
        }
        Mode::Board | Mode::Compare => context.view.area,
    };
    card(ui, "notices", area, Align2::CENTER_BOTTOM, |ui| {
        for text in &context.notices {
            if ui.add(Label::new(text).sense(Sense::CLICK)).clicked() {
                actions.push(Action::DismissNotice(text.clone()));
            }
        }
        if let Some(busy) = busy {
            ui.horizontal(|ui| show_progress(ui, busy, actions));
            if context.is_held_up {
                ui.weak("What you did meanwhile follows when this ends or is cancelled.");
            }
        }
    });
}

fn show_progress(ui: &mut Ui, busy: &Busy, actions: &mut Vec<Action>) {
    ui.label(format!("{}…", busy.label));
    ui.add(
        ProgressBar::new(busy.progress.fraction())
            .desired_width(140.0)
            .desired_height(8.0),
    );
    if ui
        .button("Cancel")
        .on_hover_text("Stop this work (Esc)")
        .clicked()
    {
        actions.push(Action::CancelWork);
    }
}
