//! What one search has found: its totals, and a row for each rare object.

use crate::analysis::{Finds, ObjectKind, locate};
use crate::app::action::{Action, LocatedFind};
use crate::app::background::PendingResult;
use crate::app::background_search::{BackgroundSearch, RareFind, SearchSummary};
use crate::app::context::UiContext;
use crate::app::notices::sentence;
use crate::app::panels::thumbnails;
use crate::app::panels::widgets::{picture_row, set_accessible_name};
use crate::engine::Setup;
use crate::host::Duration;
use crate::life::{Error, Result, format_count};
use egui::{Role, Ui};

const REFRESH_INTERVAL: Duration = Duration::from_millis(400);

pub struct SearchGallery {
    pub search: BackgroundSearch,
    summary: SearchSummary,
    /// The rows as they were when the pointer came over them, so that none moves from under it.
    finds: Vec<RareFind>,
    is_pointed_at: bool,
}

impl SearchGallery {
    pub fn of(search: BackgroundSearch) -> Self {
        Self {
            search,
            summary: SearchSummary::default(),
            finds: Vec::new(),
            is_pointed_at: false,
        }
    }

    pub fn plan_in_words(&self) -> String {
        let plan = &self.search.plan;
        format!("{}, {}, root {}", plan.rule, plan.symmetry, plan.root)
    }

    pub fn catch_up(&mut self, egui: &egui::Context) {
        if let Some(summary) = self.search.take_summary() {
            self.summary = summary;
        }
        if !self.summary.finds.is_empty() && (!self.is_pointed_at || self.finds.is_empty()) {
            self.finds = std::mem::take(&mut self.summary.finds);
        }
        if !self.search.is_paused() && self.summary.failure.is_none() {
            egui.request_repaint_after(REFRESH_INTERVAL);
        }
    }

    pub fn show_totals(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let summary = &self.summary;
        show_failure(ui, summary.failure.as_ref());
        let kinds = format_count(summary.kinds as u64);
        ui.label(match summary.soups {
            0 if self.search.is_paused() => "No soups yet.".to_owned(),
            0 => "Running the first soups…".to_owned(),
            soups => format!(
                "{} soups, {} a second: {kinds} kinds.",
                format_count(soups),
                summary.rate
            ),
        });
        // Both are always there, so that the rows below do not move when the first soup grows.
        ui.horizontal_wrapped(|ui| {
            for (outcome, soups) in [
                ("grew", &summary.growing),
                ("did not settle", &summary.unsettled),
            ] {
                if let Some(soup) = pick_soup(ui, outcome, soups) {
                    let plan = &self.search.plan;
                    actions.push(Action::OpenFind(LocatedFind {
                        soup_name: plan.name_of(soup),
                        area: None,
                        view: plan.symmetry.bounds(),
                        remark: format!("This soup {outcome} in the search. Play it to see why."),
                    }));
                }
            }
        });
    }

    /// Gives the index of a find that was clicked.
    pub fn show_finds(&mut self, ui: &mut Ui, context: &UiContext<'_>) -> Option<usize> {
        if self.finds.is_empty() {
            return None;
        }
        ui.weak(format!(
            "Rarest first. {} one to open its soup.",
            context.platform.click()
        ));
        let rows = ui.scope(|ui| {
            let mut clicked = None;
            for (index, find) in self.finds.iter().enumerate() {
                if ui.push_id(&find.apgcode, |ui| show_find(ui, find)).inner {
                    clicked = Some(index);
                }
            }
            clicked
        });
        self.is_pointed_at = rows.response.contains_pointer();
        rows.inner
    }

    /// Runs a find's soup again, to see where the object will be.
    pub fn start_locating(
        &self,
        index: usize,
        egui: &egui::Context,
        setup: &Setup,
    ) -> PendingResult<Result<LocatedFind>> {
        let find = &self.finds[index];
        let RareFind { soup, kind, .. } = *find;
        let title = title_of(find);
        let apgcode = find.apgcode.clone();
        let plan = self.search.plan.clone();
        let setup = setup.clone();
        PendingResult::of(egui, move || {
            let place = locate(&plan, soup, &apgcode, &setup)?;
            let generation = format_count(place.generation);
            let remark = match kind {
                ObjectKind::Spaceship(_) => {
                    format!(
                        "The {title} flies through the selected box at generation {generation}."
                    )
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
}

pub fn show_failure(ui: &mut Ui, failure: Option<&Error>) {
    if let Some(error) = failure {
        ui.colored_label(ui.visuals().warn_fg_color, sentence(&format!("{error}.")));
    }
}

/// A list that drops down, of soups that have no objects to show.
fn pick_soup(ui: &mut Ui, outcome: &str, soups: &Finds) -> Option<u64> {
    let title = format!("{} {outcome}", format_count(soups.count));
    let mut picked = None;
    ui.add_enabled_ui(soups.count > 0, |ui| {
        let list = egui::ComboBox::from_id_salt(outcome)
            .selected_text(&title)
            .show_ui(ui, |ui| {
                for &soup in &soups.soups {
                    let label = format!("Soup {}", format_count(soup));
                    ui.selectable_value(&mut picked, Some(soup), label);
                }
            });
        set_accessible_name(&list.response, Role::ComboBox, &title);
    });
    picked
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
