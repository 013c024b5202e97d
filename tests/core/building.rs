//! Building patterns in the window. What cells should become comes from the sparse step.

use crate::support::action::Action;
use crate::support::driver::*;
use crate::support::*;
use crate::workbench::Bench;
use egui::{Key, Modifiers};

fn life_after(cells: &LiveCells, generations: u64) -> LiveCells {
    stepped(cells, Rule::LIFE, Topology::Plane, generations)
}

fn glider() -> LiveCells {
    live_in(&named("glider"))
}

fn far_blinker() -> LiveCells {
    set(&[(20, 0), (21, 0), (22, 0)])
}

/// The glider is selected, and the blinker is not.
fn glider_and_blinker() -> Bench {
    let cells = &glider() | &far_blinker();
    let mut bench = Bench::with(pattern_of(&cells, Rule::LIFE, Topology::Plane));
    bench.keys(&[Key::S]);
    bench.drag((-1, -1), (3, 3));
    bench
}

fn shifted(bench: &mut Bench, key: Key) {
    bench.0.key_press_modifiers(Modifiers::SHIFT, key);
    bench.settle();
}

fn exported(driver: &mut Driver) -> String {
    driver.run(Command::Export);
    match driver.events.pop() {
        Some(Event::Exported(text)) => text,
        _ => panic!("nothing was exported"),
    }
}

#[test]
fn the_selection_steps_alone_and_goes_with_its_cells_however_fast_the_key_comes() {
    let mut bench = glider_and_blinker();
    (0..41).for_each(|_| bench.0.key_press(Key::T));
    bench.settle();
    let expected = &life_after(&glider(), 41) | &far_blinker();
    assert_same(&bench.cells(), &expected, "after 41 steps");
    assert_eq!(bench.app().board.status.generation, 0);
    bench.command(Key::Z);
    assert_eq!(bench.cells(), &life_after(&glider(), 40) | &far_blinker());
}

#[test]
fn all_but_the_selection_steps_and_back_returns_to_just_that() {
    let mut bench = glider_and_blinker();
    shifted(&mut bench, Key::T);
    let expected = &glider() | &life_after(&far_blinker(), 1);
    assert_eq!(bench.cells(), expected);
    bench.keys(&[Key::N, Key::N, Key::B, Key::B]);
    assert_eq!(bench.cells(), expected);
}

#[test]
fn a_selection_is_nudged_and_dragged() {
    let mut bench = glider_and_blinker();
    bench.0.key_press(Key::ArrowRight);
    bench.keys(&[Key::ArrowRight, Key::ArrowUp]);
    assert_eq!(bench.cells(), &moved(&glider(), 2, -1) | &far_blinker());
    bench.drag((3, 0), (8, 4));
    assert_eq!(bench.cells(), &moved(&glider(), 7, 3) | &far_blinker());
    bench.command(Key::Z);
    assert_eq!(bench.cells(), &moved(&glider(), 2, -1) | &far_blinker());
}

#[test]
fn a_selection_that_is_nudged_over_other_cells_leaves_them_as_they_were() {
    let mut bench = glider_and_blinker();
    bench.keys(&[Key::ArrowUp]);
    (0..30).for_each(|_| bench.0.key_press(Key::ArrowRight));
    bench.settle();
    assert_eq!(bench.cells(), &moved(&glider(), 30, -1) | &far_blinker());
}

#[test]
fn a_selection_steps_round_a_torus_as_the_board_would() {
    let topology = Topology::Wrap(size(40, 30));
    let pattern = soup(topology, 1);
    let expected = stepped(&live_in(&pattern), Rule::LIFE, topology, 3);
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    driver.run(Command::AdvanceSelection(rect(5, 5, 40, 30), 3));
    assert_same(&driver.cells(), &expected, "the whole torus");
}

#[test]
fn ash_that_is_made_generation_0_is_no_longer_called_by_its_origins_name() {
    let mut driver = driver_on(named("acorn"), EngineKind::Tiles);
    driver.travel(Travel::To(100));
    driver.run(Command::Renumber);
    assert_eq!(driver.status.notes.name, None);
    assert!(exported(&mut driver).contains("#C Edited from Acorn"));
}

#[test]
fn a_selection_shrinks_tells_its_population_and_is_all_that_clear_outside_leaves() {
    let mut bench = glider_and_blinker();
    shifted(&mut bench, Key::S);
    assert_eq!(bench.app().board.viewport.selection, bounds_of(&glider()));
    bench.until("it is counted", |app| {
        let counted = app.board.status.selected.as_ref();
        counted.map(|selected| selected.area) == app.board.viewport.selection
    });
    assert!(bench.shows("3×3, 5 alive"));
    bench.keys(&[Key::O]);
    assert_eq!(bench.cells(), glider());
}

#[test]
fn clearing_outside_a_selection_across_the_seam_keeps_both_of_its_parts() {
    let pattern = soup(Topology::Wrap(size(20, 20)), 1);
    let mut expected = live_in(&pattern);
    expected.retain(|cell| !(-7..7).contains(&cell.x) && !(-8..6).contains(&cell.y));
    let mut driver = driver_on(pattern, EngineKind::Tiles);
    driver.edit(Edit::ClearOutside(rect(7, 6, 6, 6)));
    assert_same(&driver.cells(), &expected, "the corners");
}

#[test]
fn the_pattern_in_hand_is_stepped_nudged_and_dropped_from_the_keyboard() {
    let mut bench = Bench::with(Pattern::default());
    bench.app().act(Action::PasteText("bo$2bo$3o!".into()));
    bench.settle();
    bench.keys(&[Key::ArrowRight, Key::ArrowRight]);
    bench.0.key_press(Key::T);
    bench.keys(&[Key::Space]);
    let centre = bench.app().board.viewport.camera.centre();
    // The glider's middle was (1, 1), and a step does not take it out of its lane.
    let expected = moved(&life_after(&glider(), 1), centre.x + 1, centre.y - 1);
    assert_eq!(bench.cells(), expected);
    bench.keys(&[Key::Escape, Key::Space]);
    assert!(bench.app().board.status.playing);
}

#[test]
fn a_paste_adds_flips_or_replaces() {
    for (mode, expected) in [
        (PasteMode::Or, set(&[(0, 0), (1, 0), (2, 0)])),
        (PasteMode::Xor, set(&[(1, 0), (2, 0)])),
        (PasteMode::Replace, set(&[(0, 0), (2, 0)])),
    ] {
        let mut driver = driver_on(crate::parsed("2o!"), EngineKind::Tiles);
        let paste = Paste {
            clip: Clip::of(&crate::parsed("obo!"), &Budget::unlimited()).unwrap(),
            centre: Cell::new(1, 0),
            mode,
        };
        driver.edit(Edit::Place { paste, rule: None });
        assert_eq!(driver.cells(), expected, "{mode:?}");
    }
}

#[test]
fn a_pattern_dropped_from_afar_is_flown_to() {
    let mut bench = Bench::with(
        Pattern::default()
            .with_topology(Topology::Wrap(size(8192, 8192)))
            .unwrap(),
    );
    bench.app().act(Action::PasteText("bo$2bo$3o!".into()));
    bench.settle();
    bench.drag((900, 900), (900, 900));
    let dropped = bounds_of(&bench.cells()).unwrap();
    let camera = bench.app().board.viewport.camera;
    assert!(dropped.contains(camera.centre()), "{camera:?}");
    assert!(camera.points_per_cell() > 8.0);
}

#[test]
fn a_step_has_the_size_that_was_set_and_any_generation_can_become_the_first() {
    let mut bench = Bench::with(named("glider"));
    shifted(&mut bench, Key::P);
    bench.fill("Generations in a step", "30");
    bench.click("Set");
    bench.keys(&[Key::N, Key::N, Key::B, Key::Z]);
    assert_eq!(bench.app().board.status.generation, 0);
    assert_eq!(bench.cells(), life_after(&glider(), 30));
    bench.keys(&[Key::N, Key::Home]);
    assert_eq!(bench.cells(), life_after(&glider(), 30));
    bench.command(Key::Z);
    bench.command(Key::Z);
    assert_eq!(bench.app().board.status.generation, 30);
}

#[test]
fn an_edited_pattern_goes_out_without_its_old_name_and_discoverer() {
    let mut driver = driver_on(named("glider"), EngineKind::Tiles);
    driver.travel(Travel::To(4));
    assert!(exported(&mut driver).contains("#O Richard K. Guy"));
    driver.flip(30, 30);
    let text = exported(&mut driver);
    assert!(!text.contains("#N") && !text.contains("#O"), "{text}");
    assert!(
        text.contains("#C Edited from Glider, by Richard K. Guy."),
        "{text}"
    );
    driver.travel(Travel::Back(1));
    assert_eq!(driver.status.notes.name.as_deref(), Some("Glider"));
}

#[test]
fn the_users_own_notes_hold_through_edits_back_and_a_restart_and_can_be_undone() {
    let (store, _folder) = scratch_store();
    let mut driver = Driver::with(named("glider"), &on(EngineKind::Tiles), &store);
    let notes = Notes {
        name: Some("Mine".into()),
        ..Notes::default()
    };
    driver.travel(Travel::To(4));
    driver.edit(Edit::SetNotes(notes.clone()));
    driver.travel(Travel::Undo);
    assert_eq!(driver.status.notes.name.as_deref(), Some("Glider"));
    driver.travel(Travel::Redo);
    driver.travel(Travel::Reset);
    driver.flip(30, 30);
    let mut driver = driver.restart();
    assert_eq!(*driver.status.notes, notes);
    assert!(exported(&mut driver).contains("#N Mine"));
}

#[test]
fn notes_are_typed_in_a_dialog_and_shown_by_the_board() {
    let mut bench = Bench::with(named("block"));
    bench.command(Key::D);
    bench.fill("Name", "Cornerstone");
    bench.fill("Author", "Ada");
    bench.click("Keep");
    assert!(bench.shows("Cornerstone · Ada"));
}

/// At this generation the glider lies across both seams.
fn glider_on_the_seam() -> Pattern {
    let topology = Topology::Wrap(size(32, 32));
    pattern_of(
        &stepped(&glider(), Rule::LIFE, topology, 60),
        Rule::LIFE,
        topology,
    )
}

#[test]
fn an_object_is_copied_as_its_apgcode_even_across_a_seam() {
    let mut driver = driver_on(glider_on_the_seam(), EngineKind::Tiles);
    driver.run(Command::CopyCode(None));
    assert!(matches!(driver.events.last(), Some(Event::CodeCopied(code)) if code == "xq4_153"));
    let refusal = driver_on(named("acorn"), EngineKind::Tiles).attempt(Command::CopyCode(None));
    assert!(refusal.unwrap().to_string().contains("apgcode"));
}

/// Jumps to a generation, and lets the camera come to rest.
fn centre_of_view_at(bench: &mut Bench, generation: u64) -> Cell {
    bench.order(Command::Travel(Travel::To(generation)));
    bench.settle();
    bench.0.run_steps(20);
    bench.app().board.viewport.camera.centre()
}

#[test]
fn a_ship_that_is_followed_stays_in_the_middle_each_time_round_a_torus() {
    let copperhead = named("copperhead").with_topology(Topology::Wrap(size(64, 64)));
    for pattern in [copperhead.unwrap(), glider_on_the_seam()] {
        let side = area_of(pattern.topology()).width();
        let mut bench = Bench::with(pattern);
        // Z makes a new board, on which the ship must be found again.
        bench.keys(&[Key::F, Key::Z]);
        for generation in [100, 317, 330, 6400, 7] {
            let centre = centre_of_view_at(&mut bench, generation);
            let apart = |a: i64, b: i64| (a - b).rem_euclid(side).min((b - a).rem_euclid(side));
            for cell in bench.cells() {
                let distance = apart(cell.x, centre.x).max(apart(cell.y, centre.y));
                assert!(distance <= 8, "{cell:?} and {centre:?} at {generation}");
            }
        }
    }
}

#[test]
fn a_ship_is_followed_through_a_twist_and_round_a_tube() {
    for suffix in ["K64*,64", "T0,64"] {
        let mut bench = Bench::with(named("glider").with_topology(board(suffix)).unwrap());
        bench.keys(&[Key::F]);
        for generation in [200, 330, 6400] {
            let centre = centre_of_view_at(&mut bench, generation);
            for cell in bench.cells() {
                let distance = (cell.x - centre.x).abs().max((cell.y - centre.y).abs());
                assert!(
                    distance <= 4,
                    "{cell:?} and {centre:?} at {generation} on {suffix}"
                );
            }
        }
    }
}

#[test]
fn the_unsettled_spots_are_visited_in_turn_and_ash_is_passed_over() {
    let spots = [Cell::new(-900, -700), Cell::new(800, 40)];
    let mut cells = far_blinker();
    for spot in spots {
        cells.extend(moved(&live_in(&named("r-pentomino")), spot.x, spot.y));
    }
    let topology = Topology::Wrap(size(2000, 2000));
    let mut driver = driver_on(pattern_of(&cells, Rule::LIFE, topology), EngineKind::Tiles);
    let mut from = Cell::default();
    for spot in [spots[1], spots[0], spots[1]] {
        driver.run(Command::FindUnsettled(from));
        let Some(Event::UnsettledAt(found)) = driver.events.pop() else {
            panic!("no spot was found after {from:?}");
        };
        assert!(
            rect(spot.x - 6, spot.y - 6, 15, 15).contains(found),
            "{found:?}"
        );
        from = found;
    }
    let mut settled = driver_on(named("pulsar"), EngineKind::Tiles);
    settled.run(Command::FindUnsettled(from));
    assert!(settled.was_told("Everything has settled"));
}

#[test]
fn undo_keeps_a_selection_that_was_made_after_the_last_move() {
    let mut bench = glider_and_blinker();
    bench.keys(&[Key::ArrowRight]);
    bench.command(Key::A);
    bench.keys(&[Key::Delete]);
    bench.command(Key::Z);
    assert!(bench.app().board.viewport.selection.is_some());
}

#[test]
fn escape_stops_a_long_step_of_the_selection_and_drops_the_dialog_that_waits_behind_it() {
    let mut chaos = soup(Topology::Wrap(size(64, 64)), 1).with_rule("B34/S34".parse().unwrap());
    chaos = chaos.with_topology(Topology::Plane).unwrap();
    let before = live_in(&chaos);
    let mut bench = Bench::with(chaos);
    bench.command(Key::A);
    bench.app().act(Action::SetStepSize(1 << 40));
    bench.settle();
    bench.0.key_press(Key::T);
    bench.until("the step shows", |app| app.board.status.busy.is_some());
    bench.0.key_press(Key::G);
    bench.0.run_steps(2);
    assert!(!bench.app().dialogs.is_open(), "the dialog did not wait");

    bench.0.key_press(Key::Escape);
    bench.until("the step has stopped", |app| {
        app.board.status.busy.is_none()
    });
    bench.settle();
    assert!(!bench.app().dialogs.is_open(), "the dialog was not dropped");
    assert_same(&bench.cells(), &before, "after the stopped step");

    bench.keys(&[Key::G]);
    assert!(bench.app().dialogs.is_open());
}

#[test]
fn without_a_selection_cut_is_refused_and_identify_takes_everything() {
    let mut bench = Bench::with(named("glider"));
    bench.app().act(Action::Cut);
    bench.settle();
    assert!(bench.shows("Drag a rectangle with Select (S) first"));
    assert_eq!(bench.cells(), glider());

    bench.keys(&[Key::I]);
    bench.until("it is identified", |app| {
        app.board.findings.identity.is_some()
    });
    bench.settle();
    assert!(bench.shows("The whole pattern at generation 0"));
}
