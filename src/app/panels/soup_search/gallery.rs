//! What a search has found, as rows that open their soups: its rare objects, or the soups that are
//! of interest in themselves.

use super::show_warning;
use crate::analysis::{Finds, Lifespan, ObjectKind, SearchPlan, locate};
use crate::app::action::{Action, LocatedFind};
use crate::app::background::PendingResult;
use crate::app::context::UiContext;
use crate::app::lists::{drop_down, keep_focus_in_sight, keyed_row, list_row};
use crate::app::notices::with_advice;
use crate::app::panels::thumbnails;
use crate::app::panels::widgets::{picture_row, set_accessible_name};
use crate::app::soup_searches::{BackgroundSearch, RareFind, SearchSummary};
use crate::engine::Setup;
use crate::life::{Error, Result, format_count};
use egui::{Label, RichText, Role, Ui};
use std::sync::Arc;

#[derive(Clone, Copy, Default, PartialEq)]
enum GalleryContents {
    #[default]
    Objects,
    LongestLived,
    Diehards,
    Growing,
    Unsettled,
}

impl GalleryContents {
    const ALL: [Self; 5] = [
        Self::Objects,
        Self::LongestLived,
        Self::Diehards,
        Self::Growing,
        Self::Unsettled,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::Objects => "Rarest first",
            Self::LongestLived => "Longest lived",
            Self::Diehards => "Diehards",
            Self::Growing => "Growing",
            Self::Unsettled => "Unsettled",
        }
    }

    fn objects_in(self, summary: &SearchSummary) -> &[RareFind] {
        match self {
            Self::Objects => &summary.finds,
            Self::LongestLived | Self::Diehards | Self::Growing | Self::Unsettled => &[],
        }
    }

    fn soups_in(self, summary: &SearchSummary) -> Vec<NotableSoup> {
        let ranked = |ranking: &[Lifespan], end: &str| {
            Vec::from_iter(ranking.iter().map(|lifespan| NotableSoup {
                number: lifespan.soup,
                fate: format!("{end} at generation {}", format_count(lifespan.generations)),
            }))
        };
        let uncounted = |finds: &Finds, fate: &str| {
            Vec::from_iter(finds.soups.iter().map(|&number| NotableSoup {
                number,
                fate: fate.to_owned(),
            }))
        };
        match self {
            Self::Objects => Vec::new(),
            Self::LongestLived => ranked(&summary.longest_lived, "settles"),
            Self::Diehards => ranked(&summary.diehards, "dies out"),
            Self::Growing => uncounted(&summary.growing, "grew in the search"),
            Self::Unsettled => uncounted(&summary.unsettled, "did not settle in the search"),
        }
    }
}

struct NotableSoup {
    number: u64,
    /// It goes on from "This soup".
    fate: String,
}

/// The rows as they were when the pointer came over them, so that none moves from under it.
struct HeldRows {
    plan: SearchPlan,
    summary: Arc<SearchSummary>,
}

#[derive(Default)]
pub struct SearchGallery {
    contents: GalleryContents,
    held: Option<HeldRows>,
    /// How many soups the rows of the last frame were of.
    soups_shown: u64,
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
        ui.horizontal(|ui| {
            self.show_choice(ui);
            let hint = RichText::new(hint_for(&search.summary, context));
            ui.add(Label::new(hint.weak()).truncate());
        });

        let plan = &search.plan;
        let held = self.held.take().filter(|held| held.plan == *plan);
        let summary = held.map_or_else(|| search.summary.clone(), |held| held.summary);
        let finds = self.contents.objects_in(&summary);
        let soups = self.contents.soups_in(&summary);
        if finds.is_empty() && soups.is_empty() {
            ui.weak("None yet.");
            return;
        }
        let rows = ui.scope(|ui| {
            self.show_objects(ui, finds, plan, &context.searches.setup);
            show_soups(ui, &soups, plan, actions);
        });
        let may_have_moved = summary.soups != self.soups_shown;
        self.soups_shown = summary.soups;
        if may_have_moved {
            keep_focus_in_sight(ui, rows.response.rect);
        }
        if rows.response.contains_pointer() {
            let plan = plan.clone();
            self.held = Some(HeldRows { plan, summary });
        }
    }

    fn show_choice(&mut self, ui: &mut Ui) {
        let list = egui::ComboBox::from_id_salt("gallery").selected_text(self.contents.title());
        let list = drop_down(ui, list, |ui| {
            for contents in GalleryContents::ALL {
                if list_row(ui, contents == self.contents, contents.title()) {
                    self.contents = contents;
                }
            }
        });
        set_accessible_name(&list, Role::ComboBox, "Finds to show");
    }

    fn show_objects(&mut self, ui: &mut Ui, finds: &[RareFind], plan: &SearchPlan, setup: &Setup) {
        for find in finds {
            let row = keyed_row(ui, &find.apgcode);
            if ui.scope_builder(row, |ui| show_find(ui, find)).inner {
                self.failure = None;
                self.clicked = Some(start_locating(find, plan, setup, ui.ctx()));
            }
        }
    }
}

/// The two share one place, so that the rows do not move when the first soup grows.
fn hint_for(summary: &SearchSummary, context: &UiContext<'_>) -> String {
    match [summary.growing.count, summary.unsettled.count] {
        [0, 0] => format!("{} one to open its soup.", context.platform.click()),
        counts => {
            let [growing, unsettled] = counts.map(format_count);
            format!("{growing} growing, {unsettled} unsettled")
        }
    }
}

fn show_soups(ui: &mut Ui, soups: &[NotableSoup], plan: &SearchPlan, actions: &mut Vec<Action>) {
    for soup in soups {
        let row = keyed_row(ui, soup.number);
        if ui.scope_builder(row, |ui| show_soup(ui, soup, plan)).inner {
            actions.push(Action::OpenFind(LocatedFind {
                soup_name: plan.name_of(soup.number),
                area: None,
                view: plan.symmetry.bounds(),
                remark: format!("This soup {}. Play it to see how.", soup.fate),
            }));
        }
    }
}

/// Says whether it was clicked.
fn show_soup(ui: &mut Ui, soup: &NotableSoup, plan: &SearchPlan) -> bool {
    let title = format!("Soup {}", format_count(soup.number));
    let paint = |ui: &Ui, area| {
        let cells = plan.symmetry.cells(&plan.seed(soup.number));
        thumbnails::paint_cells(ui, area, &cells.into_iter().collect());
    };
    picture_row(ui, &title, &soup.fate, ui.available_width(), paint).clicked()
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
