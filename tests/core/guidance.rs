//! What leads the user: the first hints, the legend, the lanes of parts, and the keys.

use crate::support::action::Action;
use crate::support::*;
use crate::workbench::Bench;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

fn find(bench: &mut Bench, text: &str) {
    bench.command(Key::K);
    bench.0.get_by_label("Find a control").type_text(text);
    bench.settle();
    bench.keys(&[Key::Enter]);
}

#[test]
fn the_hints_lead_from_a_soup_to_a_blank_board_a_glider_and_its_flight() {
    let mut bench = Bench::with(Pattern::soup(size(64, 64), Density::HALF, 1));
    bench.app().settings.was_welcomed = false;
    bench.settle();
    bench.click("Draw on a blank board");
    for cell in [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)] {
        assert!(bench.shows("Click the five outlined cells"));
        bench.drag(cell, cell);
    }
    assert!(bench.shows("That is a glider"));
    bench.keys(&[Key::N, Key::N, Key::N, Key::N]);
    assert!(bench.shows("It flies"));
    assert_eq!(bench.status().bounds, Some(rect(0, 0, 3, 3)));
    bench.click("No more hints");
    assert!(!bench.shows("It flies"));
}

#[test]
fn the_legend_follows_the_view() {
    let mut bench = Bench::with(named("glider"));
    assert!(bench.shows("Dead: a fading trail") && bench.shows("newborn"));
    bench.keys(&[Key::W]);
    assert!(bench.shows("Will be alive"));
    bench.keys(&[Key::A]);
    assert!(bench.shows("Alive, and changing") && !bench.shows("trail"));
    bench.keys(&[Key::A]);
    bench.keys(&[Key::Minus; 14]);
    assert!(bench.shows("Cells alive") && !bench.shows("trail"));
}

#[test]
fn a_part_that_is_opened_offers_its_glider_and_takes_it() {
    for (id, gliders_left) in [("eater-1", 0), ("eater-2", 0), ("snark", 1)] {
        let part = live_in(&named(id));
        let mut bench = Bench::with(named(id));
        bench.click("Put a glider there");
        assert_eq!(bench.cells().len(), part.len() + 5);
        let later = stepped(&bench.cells(), Rule::LIFE, Topology::Plane, 200);
        assert!(later.is_superset(&part), "{id}");
        assert_eq!(later.len(), part.len() + 5 * gliders_left, "{id}");
    }
}

#[test]
fn one_choice_gives_gollys_keys() {
    let mut bench = Bench::with(named("glider"));
    find(&mut bench, "golly's keys");
    bench.keys(&[Key::Space, Key::Tab, Key::C]);
    assert_eq!(
        (bench.status().generation, bench.status().population),
        (2, Some(5))
    );
    bench.command(Key::R);
    assert_eq!(bench.status().generation, 0);
    bench.keys(&[Key::Enter]);
    assert!(bench.status().playing);
}

#[test]
fn a_key_that_is_being_given_to_a_control_does_nothing_else() {
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::ChangeKeys);
    bench.click("Add a key to New");
    bench.keys(&[Key::C]);
    assert_eq!(bench.cells().len(), 5);
    assert!(bench.shows("C has been taken from Clear"));
    bench.keys(&[Key::C]);
    assert_eq!(bench.tabs(), ["Glider", "Blank"]);
}

#[test]
fn every_item_of_every_menu_is_the_first_found_by_its_label() {
    let mut bench = Bench::with(named("glider"));
    bench.keys(&[Key::N]);
    bench.command(Key::A);
    bench.command(Key::K);
    // Those that this board has no use for are not offered.
    let idle = [
        "Find a control…",
        "Reopen closed tab",
        "Undo",
        "Redo",
        "Next state",
        "Previous state",
        "Previous rule",
        "Next rule",
        "Zoom out on time",
        "Whole run",
    ];
    for binding in menus::all_bindings().filter(|binding| !idle.contains(&binding.label)) {
        bench.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        bench
            .0
            .get_by_label("Find a control")
            .type_text(binding.label);
        bench.0.run_steps(2);
        assert!(bench.shows(binding.help), "{}", binding.label);
    }
}

#[test]
fn the_finder_reaches_settings_edges_rules_and_patterns() {
    let mut bench = Bench::with(named("glider"));
    for text in ["grid", "klein", "B36/S23", "snark"] {
        find(&mut bench, text);
    }
    assert!(!bench.app().settings.shows_grid);
    assert!(bench.status().topology.to_string().contains("Klein"));
    assert_eq!(bench.status().rule.to_string(), "B36/S23");
    assert!(bench.app().hand.has_pattern());
}

#[test]
fn one_key_moves_the_focus_into_the_side_panel_and_back() {
    let mut bench = Bench::with(named("glider"));
    bench.click("Board");
    bench.keys(&[Key::F6]);
    assert!(bench.0.get_by_label("Wrap around").is_focused());
    bench.keys(&[Key::F6]);
    assert!(bench.0.get_by_label("The board").is_focused());
}
