//! A row for each rare object that a search has found.

use super::show_warning;
use crate::analysis::{ObjectKind, SearchPlan, locate};
use crate::app::action::{Action, LocatedFind};
use crate::app::background::PendingResult;
use crate::app::context::UiContext;
use crate::app::notices::with_advice;
use crate::app::panels::thumbnails;
use crate::app::panels::widgets::picture_row;
use crate::app::soup_searches::{BackgroundSearch, RareFind};
use crate::engine::Setup;
use crate::life::{Error, Result, format_count};
use egui::Ui;
use std::sync::Arc;

/// The rows as they were when the pointer came over them, so that none moves from under it.
struct HeldRows {
    plan: SearchPlan,
    finds: Arc<[RareFind]>,
}

#[derive(Default)]
pub struct SearchGallery {
    held: Option<HeldRows>,
    clicked: Option<PendingResult<Result<LocatedFind>>>,
    /// Why the last find that was clicked did not open.
    failure: Option<Error>,
}

impl SearchGallery {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        search: &BackgroundSearch,
        context: &UiContext<'_>,
        actions: &mut Vec<Action>,
    ) {
        match self.clicked.as_mut().and_then(PendingResult::take) {
            Some(Ok(find)) => actions.push(Action::OpenFind(find)),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
        if let Some(failure) = &self.failure {
            show_warning(ui, &with_advice(failure));
        }
        let held = self.held.take().filter(|held| held.plan == search.plan);
        let finds = held.map_or_else(|| search.summary.finds.clone(), |held| held.finds);
        if finds.is_empty() {
            return;
        }
        ui.weak(format!(
            "Rarest first. {} one to open its soup.",
            context.platform.click()
        ));
        let rows = ui.scope(|ui| {
            for find in finds.iter() {
                if ui.push_id(&find.apgcode, |ui| show_find(ui, find)).inner {
                    let setup = &context.searches.setup;
                    self.failure = None;
                    self.clicked = Some(start_locating(find, &search.plan, setup, ui.ctx()));
                }
            }
        });
        if rows.response.contains_pointer() {
            let plan = search.plan.clone();
            self.held = Some(HeldRows { plan, finds });
        }
    }
}

/// Runs a find's soup again, to see where the object will be.
fn start_locating(
    find: &RareFind,
    plan: &SearchPlan,
    setup: &Setup,
    egui: &egui::Context,
) -> PendingResult<Result<LocatedFind>> {
    let RareFind { soup, kind, .. } = *find;
    let title = title_of(find);
    let apgcode = find.apgcode.clone();
    let plan = plan.clone();
    let setup = setup.clone();
    PendingResult::of(egui, move || {
        let place = locate(&plan, soup, &apgcode, &setup)?;
        let generation = format_count(place.generation);
        let remark = match kind {
            ObjectKind::Spaceship(_) => {
                format!("The {title} flies through the selected box at generation {generation}.")
            }
            _ => format!("The {title} will be in the selected box by generation {generation}."),
        };
        Ok(LocatedFind {
            soup_name: plan.name_of(soup),
            area: Some(place.area),
            view: place.area.union(plan.symmetry.bounds()),
            remark,
        })
    })
}

fn title_of(find: &RareFind) -> String {
    find.name
        .map_or_else(|| find.kind.to_string(), str::to_owned)
}

/// Says whether it was clicked.
fn show_find(ui: &mut Ui, find: &RareFind) -> bool {
    let mut detail = format!(
        "{} found, first in soup {}",
        format_count(find.count),
        format_count(find.soup)
    );
    detail += &match find.name {
        Some(_) => format!("\n{}", find.kind),
        None => format!("\n{}", find.apgcode),
    };
    let paint = |ui: &Ui, area| thumbnails::paint_object(ui, area, &find.apgcode);
    picture_row(ui, &title_of(find), &detail, ui.available_width(), paint).clicked()
}
