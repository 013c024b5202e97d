//! The lists of a search's soups that are of interest in themselves, and not for what they leave.

use crate::analysis::{Finds, Lifespan};
use crate::app::action::{Action, LocatedFind};
use crate::app::panels::widgets::{list_row, set_accessible_name};
use crate::app::soup_searches::{BackgroundSearch, SearchSummary};
use crate::life::format_count;
use egui::{Role, Ui};

struct NotableSoup {
    number: u64,
    label: String,
    /// What is said when it opens.
    remark: String,
}

struct SoupList {
    /// The title may change while the list is open.
    id: &'static str,
    title: String,
    soups: Vec<NotableSoup>,
}

pub fn show(ui: &mut Ui, search: &BackgroundSearch, actions: &mut Vec<Action>) {
    let BackgroundSearch { plan, summary, .. } = search;
    let lists = [
        uncounted("grew", &summary.growing),
        uncounted("did not settle", &summary.unsettled),
        long_lived(summary),
    ];
    // All are always there, so that the rows below do not move when the first soup grows.
    ui.horizontal_wrapped(|ui| {
        for list in &lists {
            if let Some(soup) = pick_from(ui, list) {
                actions.push(Action::OpenFind(LocatedFind {
                    soup_name: plan.name_of(soup.number),
                    area: None,
                    view: plan.symmetry.bounds(),
                    remark: soup.remark.clone(),
                }));
            }
        }
    });
}

fn uncounted(outcome: &'static str, finds: &Finds) -> SoupList {
    let soups = finds.soups.iter().map(|&number| NotableSoup {
        number,
        label: format!("Soup {}", format_count(number)),
        remark: format!("This soup {outcome} in the search. Play it to see why."),
    });
    SoupList {
        id: outcome,
        title: format!("{} {outcome}", format_count(finds.count)),
        soups: soups.collect(),
    }
}

fn long_lived(summary: &SearchSummary) -> SoupList {
    let row = |lifespan: &Lifespan, end: &str| {
        let generation = format_count(lifespan.generations);
        NotableSoup {
            number: lifespan.soup,
            label: format!("Soup {} {end} at {generation}", format_count(lifespan.soup)),
            remark: format!("This soup {end} at generation {generation}."),
        }
    };
    let SearchSummary {
        longest_lived,
        diehards,
        ..
    } = summary;
    let settling = longest_lived.iter().filter(|each| !diehards.contains(each));
    let settling = settling.map(|each| row(each, "settles"));
    let dying = diehards.iter().map(|each| row(each, "dies out"));
    SoupList {
        id: "long lives",
        title: "Long lives".to_owned(),
        soups: settling.chain(dying).collect(),
    }
}

fn pick_from<'a>(ui: &mut Ui, list: &'a SoupList) -> Option<&'a NotableSoup> {
    let mut picked = None;
    ui.add_enabled_ui(!list.soups.is_empty(), |ui| {
        let menu = egui::ComboBox::from_id_salt(list.id)
            .width(0.0)
            .selected_text(&list.title)
            .show_ui(ui, |ui| {
                for soup in &list.soups {
                    if list_row(ui, false, &soup.label) {
                        picked = Some(soup);
                    }
                }
            });
        set_accessible_name(&menu.response, Role::ComboBox, &list.title);
    });
    picked
}
