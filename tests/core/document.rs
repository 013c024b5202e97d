//! The document, driven by commands on the test's own clock.

use crate::support::driver::{Driver, scratch_store};
use crate::support::*;
use std::time::Duration;

const FAR: u64 = 1 << 40;

fn on_tiles(pattern: Pattern) -> Driver {
    Driver::with(pattern, &on(EngineKind::Tiles), &Store::new(None))
}

fn torus(side: u64) -> Topology {
    Topology::Wrap(size(side, side))
}

#[test]
fn a_long_day_on_the_cpu_engines_matches_the_model() {
    long_day::run(
        &on(EngineKind::Tiles),
        &[EngineKind::Tiles, EngineKind::Sparse],
        600,
    );
}

#[test]
fn back_is_exact_at_any_distance() {
    let mut driver = Driver::with(
        named("gosper-glider-gun"),
        &on(EngineKind::Auto),
        &Store::new(None),
    );
    for cycles in [1_000_000_000_000, 999_999_999_999, 3] {
        driver.travel(Travel::To(30 * cycles));
        assert_eq!(driver.status.population, Some(36 + 5 * u128::from(cycles)));
    }
}

#[test]
fn turning_and_flipping_move_each_cell_to_its_place() {
    let cells = set(&[(0, 0), (1, 0), (99, 2)]);
    let mut driver = on_tiles(pattern_of(&cells, Rule::LIFE, Topology::Plane));
    let mut area = rect(0, 0, 100, 3);
    for (transform, expected) in [
        (Transform::MirrorLeftRight, set(&[(99, 0), (98, 0), (0, 2)])),
        (Transform::MirrorTopBottom, set(&[(0, 2), (1, 2), (99, 0)])),
        (
            Transform::TurnClockwise,
            set(&[(50, -48), (50, -47), (48, 51)]),
        ),
    ] {
        driver.edit(Edit::Transform(area, transform));
        assert_same(&driver.cells(), &expected, &format!("{transform:?}"));
        driver.travel(Travel::Undo);
    }
    for _ in 0..4 {
        driver.edit(Edit::Transform(area, Transform::TurnClockwise));
        area = Clip::frame_after(area, Transform::TurnClockwise);
    }
    assert_same(&driver.cells(), &cells, "four turns");
}

#[test]
fn a_board_plays_at_its_speed_and_the_loop_sleeps_when_it_is_paused() {
    let mut driver = on_tiles(named("blinker"));
    driver.look(ViewRequest {
        speed: Speed::at_notch(2),
        ..ViewRequest::default()
    });
    driver.run(Command::TogglePlay);
    driver.wait(Duration::from_millis(9900));
    assert_eq!(driver.status.generation, 4 * 10);
    driver.run(Command::TogglePlay);
    driver.wait(Duration::from_secs(60));
    assert_eq!(driver.tick(), None);
}

#[test]
fn a_retracted_stroke_leaves_no_trace() {
    let mut driver = on_tiles(named("block"));
    driver.flip(5, 5);
    driver.run(Command::RetractStroke);
    assert_eq!(driver.status.population, Some(4));
    assert!(!driver.status.can_undo);
    assert!(!driver.status.can_redo);
}

/// A glider on a small torus that was saved very far on. It keeps the board awake, so a replay from
/// the start would take hours.
fn resumed_far_on(store: &Store) -> (Driver, LiveCells) {
    let origin = named("glider").with_topology(torus(16)).unwrap();
    let mut now = origin.clone();
    *generation_of(&mut now) = FAR;
    let cells = live_in(&now);
    let label = Label {
        generation: FAR,
        ..Label::default()
    };
    let save = Save {
        label,
        recipe: Recipe::new(origin),
        now: Some(now),
    };
    store.new_slot().unwrap().write(&save).unwrap();
    let setup = on(EngineKind::Tiles).really_stepping();
    (Driver::resuming(&setup, store), cells)
}

/// As `resumed_far_on`, but the save holds no cells, so it is still being replayed.
fn replaying_far_save(store: &Store) -> Driver {
    let recipe = Recipe::new(named("glider").with_topology(torus(16)).unwrap());
    let label = Label {
        generation: FAR,
        ..Label::default()
    };
    store
        .new_slot()
        .unwrap()
        .write(&Save {
            label,
            recipe,
            now: None,
        })
        .unwrap();
    let setup = on(EngineKind::Tiles).really_stepping();
    let start = Start::latest(store, &setup.budget, &mut Vec::new()).unwrap();
    let mut driver = Driver::starting(start, &setup, store);
    driver.until("the replay shows", |status| status.generation > 0);
    driver
}

#[test]
fn cancelling_a_long_way_back_returns_to_where_the_board_was() {
    let (store, _folder) = scratch_store();
    let (mut driver, cells) = resumed_far_on(&store);
    driver.submit(Command::Travel(Travel::Back(1)));
    driver.until("the replay shows", |status| status.generation < FAR);
    driver.status.busy.as_ref().unwrap().progress.cancel();
    driver.settle();
    assert_eq!(driver.status.generation, FAR);
    assert_same(&driver.cells(), &cells, "the board");
}

#[test]
fn quitting_on_a_long_way_back_keeps_the_board_where_it_was() {
    let (store, _folder) = scratch_store();
    let (mut driver, _) = resumed_far_on(&store);
    driver.submit(Command::Travel(Travel::Back(1)));
    driver.until("the replay shows", |status| status.generation < FAR);
    assert_eq!(driver.restart().status.generation, FAR);
}

#[test]
fn a_save_whose_replay_is_stopped_says_how_far_it_got() {
    let (store, _folder) = scratch_store();
    let mut driver = replaying_far_save(&store);
    driver.status.busy.as_ref().unwrap().progress.cancel();
    driver.settle();
    assert!(driver.was_told("The board was at 1,099,511,627,776"));
    assert_eq!(driver.status.population, Some(5));
}

#[test]
fn quitting_while_a_save_is_replayed_leaves_that_save_as_the_latest() {
    let (store, _folder) = scratch_store();
    let driver = replaying_far_save(&store);
    driver.quit();
    let kept: Vec<u64> = driver::recent_saves(&store)
        .iter()
        .map(|save| save.label.generation)
        .collect();
    assert_eq!(kept, [FAR]);
}

#[test]
fn a_cancelled_fill_needs_no_replay() {
    let (store, _folder) = scratch_store();
    let (mut driver, cells) = resumed_far_on(&store);
    driver.travel(Travel::Step(1));
    driver.cancel_when_shown("Filling");
    let fill = Soup {
        seed: 1,
        density: Density::HALF,
        area: area_of(torus(16)),
    };
    driver.submit(Command::Edit(Edit::Fill(fill)));
    driver.tick();
    assert!(
        matches!(driver.events.last(), Some(Event::Failed { error, .. }) if error.kind() == ErrorKind::Cancelled)
    );
    assert_eq!(driver.status.generation, FAR + 1);
    driver.tick();
    assert!(driver.status.busy.is_none(), "{:?}", driver.status.busy);
    assert_same(
        &driver.cells(),
        &stepped(&cells, Rule::LIFE, torus(16), 1),
        "the board",
    );
}

#[test]
fn commands_that_wait_their_turn_act_on_the_board_as_it_is_then() {
    let mut driver = on_tiles(named("glider").with_topology(torus(64)).unwrap());
    let to_walls = BoardShape::Edges(Edges::Dead);
    let resize = BoardShape::Size(size(90, 90));
    driver.submit(Command::Edit(Edit::SetRule("highlife".parse().unwrap())));
    driver.submit(Command::Edit(Edit::SetRule(Rule::LIFE)));
    driver.submit(Command::Reshape(to_walls));
    driver.run(Command::Reshape(resize));
    assert_eq!(driver.status.rule, Rule::LIFE);
    assert_eq!(driver.status.topology, Topology::Dead(size(90, 90)));
}

#[test]
fn a_jump_is_shown_on_its_way_and_leaves_a_true_curve() {
    const END: u64 = 6000;
    let pattern = soup(torus(48), 7);
    let mut setup = on(EngineKind::Tiles);
    // Counting is timed by the real clock, so a busy machine would leave stops out.
    setup.pace.free_counting = Duration::from_secs(3600);
    let mut driver = Driver::with(pattern.clone(), &setup, &Store::new(None));
    driver.submit(Command::Travel(Travel::To(END)));
    driver.until("the jump shows", |status| status.generation > 0);
    assert!(driver.status.generation < END);
    assert!(driver.status.is_travelling);
    driver.settle();

    let curve = &driver.status.curve;
    assert_eq!(curve.stretches().count(), 1);
    assert!(curve.samples().len() > 100);
    let mut live = live_in(&pattern);
    let mut generation = 0;
    for sample in curve.samples() {
        live = stepped(&live, Rule::LIFE, torus(48), sample.generation - generation);
        generation = sample.generation;
        assert_eq!(sample.population, live.len() as u128, "at {generation}");
    }
    assert_eq!(generation, END);
}

#[test]
fn generations_that_were_never_counted_are_a_gap_in_the_curve() {
    let (store, _folder) = scratch_store();
    let (mut driver, _) = resumed_far_on(&store);
    driver.travel(Travel::To(0));
    let ends: Vec<u64> = driver
        .status
        .curve
        .stretches()
        .map(|stretch| stretch[0].generation)
        .collect();
    assert_eq!(ends, [0, FAR]);
}

#[test]
fn every_figure_of_a_comparison_is_of_one_generation() {
    let pattern = soup(torus(64), 1).with_rule("day & night".parse().unwrap());
    driver::assert_comparison_is_of_one_generation(&pattern, &on(EngineKind::Tiles));
}

#[test]
fn copying_more_than_fits_the_budget_is_refused_and_changes_nothing() {
    // A block in every 8×8 square, over 2^40 cells each way.
    let levels = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let text = format!("[M2]\n**$**$\n{}", levels.collect::<String>());
    let setup = Setup {
        budget: Budget::new(32 << 20),
        ..on(EngineKind::Auto)
    };
    let mut driver = Driver::with(text.parse().unwrap(), &setup, &Store::new(None));
    let everything = driver.status.bounds.unwrap();
    for command in [
        Command::Copy(everything),
        Command::Cut(everything),
        Command::Export,
        Command::Edit(Edit::Transform(everything, Transform::MirrorLeftRight)),
        Command::SetEngine(EngineKind::Tiles),
    ] {
        let kind = driver.attempt(command.clone()).map(|error| error.kind());
        assert_eq!(kind, Some(ErrorKind::TooLarge), "{command:?}");
    }
    assert_eq!(driver.status.population, Some(4 << (2 * 37)));
}

/// The tile engine, with a budget that holds this board once and not twice.
fn with_room_for_one(pattern: &Pattern) -> Setup {
    let alone = on(EngineKind::Tiles);
    let _board = start(pattern, &alone);
    Setup {
        budget: Budget::new(alone.budget.used() * 3 / 2),
        ..alone
    }
}

#[test]
fn a_long_run_stays_when_an_undo_that_has_no_way_back_is_stopped() {
    let (store, _folder) = scratch_store();
    let pattern = soup(torus(1024), 1);
    let setup = with_room_for_one(&pattern);
    let mut driver = Driver::with(pattern, &setup, &store);
    driver.travel(Travel::To(LONG_RUN));
    driver.edit(Edit::Clear(rect(0, 0, 99, 99)));
    driver.submit(Command::Travel(Travel::Undo));
    driver.tick();
    driver.quit();
    let kept: Vec<u64> = driver::recent_saves(&store)
        .iter()
        .map(|save| save.label.generation)
        .collect();
    assert_eq!(kept, [0, LONG_RUN]);
}

#[test]
fn a_board_makes_way_only_for_one_that_is_no_larger() {
    let pattern = soup(torus(1024), 1);
    let setup = with_room_for_one(&pattern);
    let mut driver = Driver::with(pattern, &setup, &Store::new(None));
    let open_soup = |size| Command::Open {
        source: Source::Soup {
            size,
            density: Density::HALF,
            seed: 2,
            rule: Rule::LIFE,
        },
        plays: false,
    };
    driver.travel(Travel::To(5));
    driver.cancel_when_shown("Rebuilding the board");
    let refusal = driver.attempt(open_soup(size(2048, 2048))).unwrap();
    assert!(refusal.to_string().contains("memory budget"), "{refusal}");
    assert_eq!(driver.status.generation, 5);

    driver.run(open_soup(size(1024, 960)));
    assert_eq!(driver.status.seed, Some(2));
}

#[test]
fn a_board_that_takes_most_of_the_budget_can_still_go_back_and_be_replaced() {
    let pattern = soup(torus(1024), 1);
    let setup = with_room_for_one(&pattern);
    let budget = setup.budget.clone();

    let mut driver = Driver::with(pattern, &setup, &Store::new(None));
    let at_first = driver.status.population;
    driver.travel(Travel::To(5));
    driver.travel(Travel::Reset);
    assert_eq!(driver.status.population, at_first);
    driver.run(Command::NewSoup {
        seed: 2,
        density: Density::HALF,
    });
    assert_eq!(driver.status.seed, Some(2));
    driver.quit();
    assert_eq!(budget.used(), 0);
}

#[test]
fn the_board_plays_on_while_a_question_is_answered() {
    // A breeder keeps Identify busy until it is stopped.
    let start = Start::Fresh {
        recipe: Recipe::new(named("breeder-1")),
        plays: true,
        is_kept: false,
    };
    let waker = std::task::Waker::noop().clone();
    let mut session = Session::start(start, on(EngineKind::Auto), Store::new(None), waker);
    let region = VisibleRegion {
        area: rect(0, 0, 1, 1),
        level: 0,
        layers: Layers::Cells,
    };
    session.send(Command::Identify(None));
    session.request_view(ViewRequest {
        region: Some(region),
        ..ViewRequest::default()
    });
    wait_until("it plays during the question", || {
        let (status, _) = session.poll();
        status.generation > 2 && status.busy.is_some_and(|busy| busy.label == "Identifying")
    });
}
