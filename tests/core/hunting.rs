//! Trying one rule after another.

use crate::support::action::Action;
use crate::support::driver::{Driver, recent_saves, scratch_store};
use crate::support::settings::SidePage;
use crate::support::*;
use crate::workbench::Bench;
use egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};

fn small_soup() -> Pattern {
    Pattern::soup(size(48, 48), Density::HALF, 7)
}

#[test]
fn each_rule_gets_the_same_soup_from_its_start_and_leaves_nothing_under_saves() {
    let (store, _folder) = scratch_store();
    let mut driver = Driver::with(small_soup(), &on(EngineKind::Tiles), &store);
    let mut rules = vec![Rule::LIFE];
    for change in [
        RuleChange::Mutation(1),
        RuleChange::Surprise(2),
        RuleChange::Mutation(3),
    ] {
        driver.travel(Travel::To(20));
        driver.run(Command::TryRule(change));
        assert!(!rules.contains(&driver.status.rule));
        rules.push(driver.status.rule);
        assert!(driver.status.playing);
        assert_same(&driver.cells(), &live_in(&small_soup()), "the soup");
    }
    driver.quit();
    assert_eq!(recent_saves(&store).len(), 1);
}

#[test]
fn back_and_forward_go_through_the_rules_tried() {
    let mut bench = Bench::with(small_soup());
    let mut rules = vec![Rule::LIFE];
    for label in ["Surprise me", "Mutate"] {
        bench.app().settings.page = Some(SidePage::Rules);
        bench.settle();
        bench.click(label);
        assert!(!rules.contains(&bench.status().rule), "{label}");
        rules.push(bench.status().rule);
    }
    for (label, index) in [("Previous rule", 1), ("Previous rule", 0), ("Next rule", 1)] {
        bench.click(label);
        assert_eq!(bench.status().rule, rules[index]);
    }
    assert!(bench.shows("2 of 3"));
}

#[test]
fn a_hunt_leaves_a_drawing_in_its_tab_and_two_quick_presses_make_one_soup() {
    let mut bench = Bench::with(named("block"));
    bench.drag((3, 3), (3, 3));
    bench.type_at_once("qq");
    bench.settle();
    assert_eq!(bench.tabs().len(), 2);
    assert!(bench.status().is_soup);
    bench.command(Key::Tab);
    assert_eq!((bench.cells().len(), bench.status().rule), (5, Rule::LIFE));
}

#[test]
fn the_gallery_has_a_dozen_neighbours_and_a_click_takes_one() {
    let mut bench = Bench::with(small_soup());
    bench.click("Rules");
    let exhibits = bench.0.query_all_by_label_contains("Take B");
    let labels = Vec::from_iter(exhibits.map(|node| node.accesskit_node().label().unwrap()));
    assert_eq!(labels.len(), 12);
    bench.click(&labels[5]);
    assert_eq!(format!("Take {}", bench.status().rule), labels[5]);
}

#[test]
fn births_and_survivals_are_switched_on_one_sheet_and_the_soup_starts_again_unless_that_is_off() {
    let mut bench = Bench::with(small_soup());
    bench.command(Key::R);
    bench.click("Birth on any 6");
    bench.click("Survival on 2i");
    assert_eq!(bench.status().rule.to_string(), "B36/S2-i3");
    assert!(bench.status().edits.is_empty());

    bench.app().settings.restarts_soup = false;
    bench.act(Action::Send(Command::Travel(Travel::To(500))));
    bench.click("Birth on any 6");
    assert_eq!(*bench.status().edits, [500]);
}
