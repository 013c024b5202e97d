//! Learn mode, under egui_kittest.

use crate::support::*;
use crate::workbench::Bench;
use egui::{Event, Key, PointerButton};
use egui_kittest::kittest::Queryable;

fn lesson(title: &str) -> Bench {
    let mut bench = Bench::with(named("acorn"));
    bench.click("Learn");
    bench.click(title);
    bench
}

fn stones(bench: &mut Bench) -> &mut learn::stones::Stones {
    bench.app().learn.stones().unwrap()
}

#[test]
fn the_rule_lesson_takes_keys_pointer_and_cursor_and_leaves_the_board_alone() {
    let mut bench = lesson("1. The rule");
    let middle = bench.0.get_by_label("The lesson's board").rect().center();
    bench.send([Event::PointerMoved(middle)]);
    assert!(bench.shows("Alive with 2 live neighbours. Survival"));
    bench.keys(&[Key::N]);
    assert_same(
        &stones(&mut bench).live,
        &set(&[(0, -1), (0, 0), (0, 1)]),
        "stepped",
    );
    bench.keys(&[Key::B]);
    bench.drag_between(PointerButton::Primary, middle, middle);
    assert_same(
        &stones(&mut bench).live,
        &set(&[(-1, 0), (1, 0)]),
        "one removed",
    );
    bench.click("Show every point's neighbour count");
    bench.tab_to("The lesson's board");
    bench.keys(&[Key::ArrowUp, Key::Space]);
    assert!(stones(&mut bench).live.contains(&Cell::new(0, -1)));
    bench.keys(&[Key::C, Key::F2]);
    assert!(bench.cells() == live_in(&named("acorn")) && bench.app().status.generation == 0);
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
        assert!(bench.shows(words), "{words}");
        bench.click("Next");
    }
    bench.keys(&[Key::B, Key::B]);
    assert!(bench.shows("Stage 5 of 5") && bench.shows("Generation 0"));
}

#[test]
fn a_stage_chosen_beside_one_listing_is_chosen_in_all() {
    let mut bench = lesson("3. Eight languages");
    bench.click("count in step.rb");
    assert!(
        bench.shows("frequencies is the whole tally")
            && bench.shows("GROUP BY with COUNT")
            && bench.shows("32 cells at once")
    );
    for listing in learn::languages::LISTINGS
        .iter()
        .chain([&learn::languages::WHOLE_BOARD])
    {
        assert!(
            (0..3).all(|stage| listing.lines().iter().any(|line| line.1 == Some(stage))),
            "{}",
            listing.file
        );
    }
}

#[test]
fn the_observations_show_what_they_claim() {
    let mut bench = lesson("4. Patterns at large");
    let mut after = |label: &str, generations: u64| {
        bench.click(label);
        bench.keys(&[Key::N]);
        while stones(&mut bench).generation < generations {
            bench.0.key_press(Key::N);
            bench.0.step();
        }
        stones(&mut bench).live.clone()
    };
    assert_ne!(after("Update in place", 12).len(), 5);
    assert_eq!(after("Part two gliders", 100).len(), 10);
    assert!(after("Watch Diehard vanish", 130).is_empty());
    assert_eq!(after("Count round a block", 3).len(), 4);
    let [wrapped, walled, free] =
        ["Wrapped", "Dead border", "Unbounded"].map(|label| after(label, 300));
    assert!(wrapped != walled && walled != free && wrapped != free);
    bench.click("History");
    assert!(bench.shows("11 April 2020"));
}
