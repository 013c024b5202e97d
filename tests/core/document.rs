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

/// A tick of the driver's clock is a millisecond, so with these a tick takes as long as it seems
/// to.
fn in_short_slices() -> Setup {
    let mut setup = on(EngineKind::Tiles).really_stepping();
    setup.pace.slice = Duration::from_millis(1);
    setup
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
        curve: Default::default(),
    };
    keep_as_autosave(&save, store);
    (Driver::resuming(&in_short_slices(), store), cells)
}

fn keep_as_autosave(save: &Save, store: &Store) {
    let file = store.new_autosave_file().unwrap();
    file.write(|out| save.write(out, &go())).unwrap();
}

/// As `resumed_far_on`, but the save holds no cells, so it is still being replayed.
fn replaying_far_save(store: &Store) -> Driver {
    let recipe = Recipe::new(named("glider").with_topology(torus(16)).unwrap());
    let label = Label {
        generation: FAR,
        ..Label::default()
    };
    keep_as_autosave(
        &Save {
            label,
            recipe,
            now: None,
            curve: Default::default(),
        },
        store,
    );
    let setup = in_short_slices();
    let start = driver::latest_board(store, &setup);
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
fn cancelling_an_undo_or_a_redo_however_short_returns_and_drops_the_edits_that_waited() {
    for travel in [Travel::Undo, Travel::Redo, Travel::Back(3)] {
        let mut driver = driver::driver_on(soup(torus(32), 2), EngineKind::Sparse);
        for generation in [40, 90] {
            driver.travel(Travel::To(generation));
            driver.flip(1, 1);
        }
        driver.travel(Travel::To(130));
        if travel == Travel::Redo {
            driver.travel(Travel::Undo);
        }
        let cells = driver.cells();
        let before = driver.status.clone();

        driver.submit(Command::Travel(travel));
        driver.tick();
        driver.status.busy.as_ref().unwrap().progress.cancel();
        driver.submit(Command::Edit(Edit::Clear(rect(-9, -9, 20, 20))));
        driver.submit(Command::Travel(Travel::Undo));
        driver.settle();
        assert_eq!(driver.status.generation, before.generation, "{travel:?}");
        assert_eq!(driver.status.edits, before.edits, "{travel:?}");
        assert_same(&driver.cells(), &cells, "the board");
    }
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
    assert!(driver.status.is_jumping);
    driver.settle();

    let curve = &driver.status.curve;
    assert_eq!(stretches_of(curve.samples()).count(), 1);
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
fn generations_that_were_never_counted_part_the_curve_into_stretches() {
    let (store, _folder) = scratch_store();
    let (mut driver, _) = resumed_far_on(&store);
    driver.travel(Travel::To(0));
    let ends: Vec<u64> = stretches_of(driver.status.curve.samples())
        .map(|stretch| stretch[0].generation)
        .collect();
    assert_eq!(ends, [0, FAR]);
}

#[test]
fn play_leaves_an_unbroken_curve_however_far_apart_its_counts_are() {
    let mut driver = on_tiles(soup(torus(48), 7));
    // Each of the few beats is far more than a 64th of the run.
    driver.look(ViewRequest {
        speed: Speed::at_notch(0),
        step_size: 50,
        ..ViewRequest::default()
    });
    driver.run(Command::TogglePlay);
    driver.until("it has played", |status| status.generation >= 300);
    driver.run(Command::TogglePlay);
    let curve = &driver.status.curve;
    assert!(curve.samples().len() >= 2);
    assert_eq!(stretches_of(curve.samples()).count(), 1);
}

#[test]
fn undo_brings_a_board_back_with_its_curve() {
    let mut driver = on_tiles(soup(torus(48), 7));
    driver.travel(Travel::To(20));
    let before = driver.status.curve.clone();
    driver.run(Command::ClearBoard);
    driver.travel(Travel::Undo);
    assert_eq!(driver.status.curve.samples()[0], before.samples()[0]);
    assert!(driver.status.curve.samples().len() >= before.samples().len());
}

#[test]
fn reset_keeps_the_rule_and_the_board_and_undo_returns_to_the_run() {
    let pattern = soup(torus(40), 3);
    let first = live_in(&pattern);
    let rule: Rule = "B36/S125".parse().unwrap();
    let walled = Topology::Dead(size(50, 44));
    let mut driver = on_tiles(pattern);
    driver.travel(Travel::To(7));
    driver.edit(Edit::SetRule("highlife".parse().unwrap()));
    driver.edit(Edit::SetRule(rule));
    driver.travel(Travel::To(9));
    driver.run(Command::Reshape(BoardShape::Exactly(walled)));
    let before_reset = driver.cells();

    driver.travel(Travel::Reset);
    let status = &driver.status;
    assert_eq!((status.generation, status.rule), (0, rule));
    assert_eq!((status.topology, status.seed), (walled, Some(3)));
    assert_eq!(status.last_generation, 0);
    assert!(!driver.was_told("dropped"));
    driver.travel(Travel::To(12));
    let expected = stepped(&first, rule, walled, 12);
    assert_same(&driver.cells(), &expected, "the new run");

    driver.travel(Travel::Reset);
    driver.travel(Travel::Undo);
    driver.travel(Travel::Undo);
    assert_same(&driver.cells(), &before_reset, "the old run");
}

#[test]
fn each_reset_of_a_rule_hunt_runs_the_same_start_under_the_latest_rule() {
    let pattern = soup(torus(24), 5);
    let first = live_in(&pattern);
    let mut driver = on_tiles(pattern);
    for name in ["highlife", "tlife", "life", "seeds"] {
        let rule = name.parse().unwrap();
        driver.travel(Travel::Step(1));
        driver.edit(Edit::SetRule(rule));
        driver.travel(Travel::Reset);
        driver.travel(Travel::To(5));
        assert_same(&driver.cells(), &stepped(&first, rule, torus(24), 5), name);
    }
}

#[test]
fn edits_that_reset_or_an_earlier_edit_drops_are_told_of() {
    let stroke = Edit::BeginStroke(Cell::new(9, 9), Brush::PLAIN);
    let new_rule = Edit::SetRule("highlife".parse().unwrap());
    for ahead in [stroke, new_rule] {
        let earlier_edit = Command::Edit(Edit::Clear(rect(0, 0, 1, 1)));
        for drop_it in [Command::Travel(Travel::Reset), earlier_edit] {
            let mut driver = on_tiles(named("block"));
            driver.travel(Travel::To(4));
            driver.edit(ahead.clone());
            driver.travel(Travel::Back(1));
            assert!(!driver.was_told("dropped"));
            driver.run(drop_it);
            assert!(driver.was_told("from generation 4 on were dropped"));
        }
    }
}

#[test]
fn a_board_that_cuts_cells_off_says_how_many_and_makes_the_pattern_an_edited_one() {
    let (store, _folder) = scratch_store();
    let gun = named("gosper-glider-gun");
    let small = torus(40);
    let outside = |cell: &&Cell| !area_of(small).contains(**cell);
    let cut_off = live_in(&gun).iter().filter(outside).count();
    let mut driver = Driver::with(gun, &on(EngineKind::Tiles), &store);
    driver.edit(Edit::SetTopology(torus(100)));
    assert!(driver.status.notes.name.is_some());

    driver.edit(Edit::SetTopology(small));
    assert!(driver.was_told(&format!("{cut_off} cells lay outside")));
    driver.travel(Travel::Step(1));
    let status = driver.restart().status;
    assert_eq!((&status.notes.name, &status.notes.author), (&None, &None));
    assert!(status.notes.comments[0].starts_with("Edited from Gosper"));
}

#[test]
fn reset_says_so_when_the_start_does_not_fit_the_present_board() {
    // The lone cell is dead by the time that the board shrinks.
    let cells = &live_in(&named("block")) | &set(&[(30, 30)]);
    let mut driver = on_tiles(pattern_of(&cells, Rule::LIFE, Topology::Plane));
    driver.travel(Travel::Step(1));
    driver.run(Command::Reshape(BoardShape::Size(size(8, 8))));
    assert!(!driver.status.is_altered);
    driver.travel(Travel::Reset);
    assert!(driver.was_told("1 cell lay outside"));
    assert!(driver.status.is_altered);
}

#[test]
fn every_edit_in_a_comparison_goes_to_both_sides() {
    let mut driver = on_tiles(soup(torus(32), 2));
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    let line = (1..9).map(|x| Cell::new(12 + x, 3)).collect();
    for edit in [
        Edit::BeginStroke(Cell::new(12, 3), Brush::PLAIN),
        Edit::ExtendStroke(line),
        Edit::BeginStroke(Cell::new(0, 0), Brush::Erase),
        Edit::Clear(rect(-9, -9, 6, 6)),
        Edit::Move(rect(2, 2, 5, 5), Cell::new(3, 0)),
    ] {
        driver.edit(edit.clone());
        driver.travel(Travel::Step(2));
        let verdict = driver.status.verdict.as_ref().unwrap();
        assert_eq!(verdict.first_difference, None, "{edit:?}");
        assert!(verdict.checks > 1);
    }
}

#[test]
fn a_cancelled_copy_for_a_comparison_is_made_again_only_when_asked_for() {
    let mut driver = on_tiles(soup(torus(32), 2));
    driver.cancel_when_shown("Copying the board");
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.wait(Duration::from_secs(60));
    assert!(matches!(driver.events[..], [Event::Stopped(_)]));
    assert!(driver.status.verdict.is_none());

    driver.run(Command::RestartComparison);
    driver.until("there is a partner", |status| status.verdict.is_some());
}

/// HashLife is no match for `tiles` on a soup that is stepped a few generations at a time.
#[test]
fn a_board_that_auto_moves_to_its_partners_engine_gets_another_partner() {
    let explosion = soup(torus(32), 2).with_rule("B34/S34".parse().unwrap());
    let pattern = pattern_of(&live_in(&explosion), explosion.rule(), Topology::Plane);
    let mut driver = Driver::with(pattern, &on(EngineKind::Auto), &Store::new(None));
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    let engines = |status: &Status| {
        let verdict = status.verdict.as_ref();
        verdict.map(|verdict| (verdict.own.engine, verdict.partner.engine))
    };
    let at_first = (EngineKind::Hashlife, EngineKind::Tiles);
    driver.until("there is a partner", |status| status.verdict.is_some());
    assert_eq!(engines(&driver.status), Some(at_first));
    wait_until("tiles have taken over", || {
        driver.travel(Travel::Step(16));
        driver.status.engine == EngineKind::Tiles
    });
    driver.until("there is another partner", |status| {
        engines(status).is_some_and(|(own, partner)| own == EngineKind::Tiles && partner != own)
    });
}

#[test]
fn a_board_too_big_to_hold_twice_is_compared_in_windows() {
    let mut driver = on_tiles(named("glider").with_topology(torus(16_384)).unwrap());
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.travel(Travel::To(32));
    let verdict = driver.status.verdict.as_ref().unwrap();
    assert!(!verdict.is_whole() && !verdict.windows.is_empty());
    assert_eq!((verdict.generation, verdict.first_difference), (32, None));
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
fn the_board_plays_on_while_it_is_identified() {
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
    wait_until("it plays during the identification", || {
        let (status, _) = session.poll();
        status.generation > 2 && status.busy.is_some_and(|busy| busy.label == "Identifying")
    });
}
