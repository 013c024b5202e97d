//! Learn mode, under egui_kittest.

use crate::support::learn::listing::{LISTINGS, StepPart, WHOLE_BOARD};
use crate::support::learn::stones::Stones;
use crate::support::*;
use crate::workbench::Bench;
use egui::{Event, Key, PointerButton};
use egui_kittest::kittest::Queryable;

const BOARD: &str = "The lesson's board";

/// The window on a lesson, with an acorn on the user's own board behind it.
fn lesson(title: &str) -> Bench {
    let mut bench = Bench::with(named("acorn"));
    bench.click("Learn");
    bench.click(title);
    bench
}

fn stones(bench: &mut Bench) -> &Stones {
    bench.app().learn.stones().unwrap()
}

#[track_caller]
fn assert_shows(bench: &Bench, words: &str) {
    assert!(bench.shows(words), "nothing says {words:?}");
}

#[test]
fn the_rule_lesson_takes_keys_pointer_and_cursor_and_leaves_the_board_alone() {
    let mut bench = lesson("1. The rule");
    let middle = bench.0.get_by_label(BOARD).rect().center();
    bench.send([Event::PointerMoved(middle)]);
    assert_shows(&bench, "Alive with 2 live neighbours. Survival");

    bench.keys(&[Key::N]);
    let upright = set(&[(0, -1), (0, 0), (0, 1)]);
    assert_same(&stones(&mut bench).live, &upright, "stepped");

    bench.keys(&[Key::B]);
    bench.drag_between(PointerButton::Primary, middle, middle);
    let ends = set(&[(-1, 0), (1, 0)]);
    assert_same(&stones(&mut bench).live, &ends, "one removed");

    bench.click("Show every point's neighbour count");
    bench.tab_to(BOARD);
    bench.keys(&[Key::ArrowUp, Key::Space]);
    assert!(stones(&mut bench).live.contains(&Cell::new(0, -1)));

    bench.keys(&[Key::C, Key::F2]);
    assert_same(
        &bench.cells(),
        &live_in(&named("acorn")),
        "the user's board",
    );
    assert_eq!(bench.app().board.status.generation, 0);
}

#[test]
fn the_sparse_step_lesson_shows_each_stage_of_the_engine() {
    let mut bench = lesson("2. The sparse step");
    bench.click("Blinker");
    for words in [
        "(-1,0)  (0,0)  (1,0)",
        "24 names",
        "15 different points",
        "3 of 15 points are kept",
        "(0,-1)  (0,0)  (0,1)",
        "Generation 1",
    ] {
        assert_shows(&bench, words);
        bench.click("Next");
    }
    bench.keys(&[Key::B, Key::B]);
    assert_shows(&bench, "Stage 5 of 5");
    assert_shows(&bench, "Generation 0");
}

#[test]
fn a_part_chosen_beside_one_listing_is_chosen_in_all() {
    let mut bench = lesson("3. Eight languages");
    bench.click("count in step.rb");
    assert_shows(&bench, "frequencies is the whole tally");
    assert_shows(&bench, "GROUP BY with COUNT");
    assert_shows(&bench, "32 cells at once");
}

#[test]
fn every_listing_has_a_line_for_each_part() {
    for listing in LISTINGS.iter().chain([&WHOLE_BOARD]) {
        for part in StepPart::ALL {
            let has_line = listing.lines().iter().any(|line| line.part == Some(part));
            assert!(has_line, "{} has no line for {part:?}", listing.file);
        }
    }
}

/// Presses a button of lesson 4, and steps its board by hand to a generation.
fn demonstrate(bench: &mut Bench, label: &str, generation: u64) -> LiveCells {
    bench.click(label);
    bench.keys(&[Key::N]);
    while stones(bench).generation < generation {
        bench.0.key_press(Key::N);
        bench.0.step();
    }
    stones(bench).live.clone()
}

#[test]
fn the_observations_show_what_they_claim() {
    let bench = &mut lesson("4. Patterns at large");
    assert_ne!(demonstrate(bench, "Update in place", 12).len(), 5);
    assert_eq!(demonstrate(bench, "Part two gliders", 100).len(), 10);
    assert_eq!(demonstrate(bench, "Watch Diehard vanish", 130).len(), 0);
    assert_eq!(demonstrate(bench, "Count round a block", 3).len(), 4);

    let wrapped = demonstrate(bench, "Wrapped", 300);
    let walled = demonstrate(bench, "Dead border", 300);
    let free = demonstrate(bench, "Unbounded", 300);
    assert_ne!(wrapped, walled);
    assert_ne!(walled, free);
    assert_ne!(wrapped, free);
}

#[test]
fn the_last_lesson_leads_on_to_the_history() {
    let mut bench = lesson("4. Patterns at large");
    bench.click("On to History");
    assert_shows(&bench, "11 April 2020");
    assert!(!bench.shows("On to"));
}

#[test]
fn reset_brings_back_both_of_the_gliders_that_part() {
    let bench = &mut lesson("4. Patterns at large");
    demonstrate(bench, "Part two gliders", 4);
    bench.app().act(action::Action::Reset);
    bench.settle();
    assert_eq!(stones(bench).generation, 0);
    assert_eq!(stones(bench).live.len(), 10);
}

#[test]
fn escape_in_a_lesson_leaves_what_the_lesson_hides() {
    let mut bench = Bench::with(named("acorn"));
    bench.command(Key::A);
    bench.app().act(action::Action::PasteText("3o!".into()));
    bench.settle();
    bench.keys(&[Key::F2, Key::Escape, Key::Escape, Key::F2]);
    assert!(bench.app().hand.pattern.is_some());
    assert!(bench.app().board.viewport.selection.is_some());
}

#[test]
fn lesson_3_shows_the_blinker_test_in_each_language() {
    let mut bench = Bench::with(Pattern::default());
    bench.keys(&[Key::F2]);
    bench.click("3. Eight languages");
    for listing in &learn::listing::LISTINGS {
        bench.click(&format!("The test in {}", listing.language));
        assert!(listing.test().contains("blinker") && bench.shows(&listing.test()));
    }
}
