//! The search for rare objects, and its gallery of finds.

use super::thumbnails;
use super::widgets::picture_row;
use crate::analysis::{ObjectKind, SearchPlan, USUAL_MAX_GENERATIONS, locate};
use crate::app::action::{Action, LocatedFind};
use crate::app::background::PendingResult;
use crate::app::background_search::{BackgroundSearch, RareFind, SearchSummary};
use crate::app::context::UiContext;
use crate::app::notices::sentence;
use crate::engine::Setup;
use crate::host::Duration;
use crate::life::{Error, Result, Rule, Symmetry, format_count};
use egui::Ui;

const REFRESH_INTERVAL: Duration = Duration::from_millis(400);

pub struct SearchPanel {
    setup: Setup,
    symmetry: Symmetry,
    search: Option<BackgroundSearch>,
    summary: SearchSummary,
    /// The rows as they were when the pointer came over them, so that none moves from under it.
    finds: Vec<RareFind>,
    is_pointed_at: bool,
    /// Of the last thing that the user asked for, or of the search.
    failure: Option<Error>,
    clicked: Option<PendingResult<Result<LocatedFind>>>,
}

impl SearchPanel {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            symmetry: Symmetry::default(),
            search: None,
            summary: SearchSummary::default(),
            finds: Vec::new(),
            is_pointed_at: false,
            failure: None,
            clicked: None,
        }
    }

    pub fn has_search(&self) -> bool {
        self.search.is_some()
    }

    pub fn end(&mut self) {
        self.search = None;
    }

    /// It takes the place of the last search.
    pub fn start(&mut self, rule: Rule) {
        let plan = SearchPlan {
            root: SearchPlan::fresh_root(),
            symmetry: self.symmetry,
            rule: rule.base().filter(|_| rule.has_marks()).unwrap_or(rule),
            max_generations: USUAL_MAX_GENERATIONS,
        };
        match BackgroundSearch::start(plan, &self.setup) {
            Ok(search) => {
                self.search = Some(search);
                self.summary = SearchSummary::default();
                self.finds.clear();
                self.failure = None;
            }
            Err(error) => self.failure = Some(error),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        if let Some(summary) = self
            .search
            .as_ref()
            .and_then(BackgroundSearch::take_summary)
        {
            self.summary = summary;
            self.failure = self.summary.failure.clone().or(self.failure.take());
        }
        if !self.summary.finds.is_empty() && (!self.is_pointed_at || self.finds.is_empty()) {
            self.finds = std::mem::take(&mut self.summary.finds);
        }
        match self.clicked.as_mut().and_then(PendingResult::take) {
            Some(Ok(find)) => actions.push(Action::OpenFind(find)),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
        self.show_controls(ui, context.status.rule);
        if let Some(error) = &self.failure {
            ui.colored_label(ui.visuals().warn_fg_color, sentence(&format!("{error}.")));
        }
        let Some(search) = &self.search else {
            ui.weak("Runs small random soups to their ends, under this board's rule, and shows the rarest things that they leave. It goes on while you do other things.");
            return;
        };
        if !search.is_paused() && self.summary.failure.is_none() {
            ui.ctx().request_repaint_after(REFRESH_INTERVAL);
        }
        show_totals(ui, &search.plan, &self.summary);
        ui.weak(format!(
            "Rarest first. {} one to open its soup.",
            context.platform.click()
        ));
        let gallery = ui.scope(|ui| {
            let mut clicked = None;
            for find in &self.finds {
                if ui.push_id(&find.apgcode, |ui| show_find(ui, find)).inner {
                    clicked = Some(start_locating(ui.ctx(), &search.plan, find, &self.setup));
                }
            }
            clicked
        });
        self.is_pointed_at = gallery.response.contains_pointer();
        self.clicked = gallery.inner.or(self.clicked.take());
    }

    fn show_controls(&mut self, ui: &mut Ui, rule: Rule) {
        ui.horizontal_wrapped(|ui| {
            let label = if self.has_search() {
                "New search"
            } else {
                "Start searching"
            };
            if ui.button(label).clicked() {
                self.start(rule);
            }
            if let Some(search) = &mut self.search {
                let label = if search.is_paused() { "Go on" } else { "Stop" };
                if ui.button(label).clicked() {
                    search.set_paused(!search.is_paused());
                }
            }
        });
        egui::ComboBox::from_label("Symmetry of a new search")
            .width(70.0)
            .selected_text(self.symmetry.to_string())
            .show_ui(ui, |ui| {
                for symmetry in Symmetry::all() {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            })
            .response
            .on_hover_text(
                "C1 has none. Symmetric soups, such as D8_1, leave far more rare oscillators.",
            );
    }
}

fn show_totals(ui: &mut Ui, plan: &SearchPlan, summary: &SearchSummary) {
    let kinds = format_count(summary.kinds as u64);
    ui.label(match summary.soups {
        0 => "Running the first soups…".to_owned(),
        soups => format!(
            "{} soups, {} a second: {kinds} kinds.",
            format_count(soups),
            summary.rate
        ),
    });
    ui.weak(format!(
        "{}, {}, root {}",
        plan.rule, plan.symmetry, plan.root
    ));
    ui.weak(format!(
        "{} grew or did not settle.",
        format_count(summary.uncounted)
    ));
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

fn start_locating(
    egui: &egui::Context,
    plan: &SearchPlan,
    find: &RareFind,
    setup: &Setup,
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
            area: place.area,
            view: place.area.union(plan.symmetry.bounds()),
            remark,
        })
    })
}
