//! Rules of more states or longer range: on the CPU's engines, in a document and in the window.

use crate::parsed;
use crate::support::driver::*;
use crate::support::*;
use crate::workbench::Bench;
use EngineKind::{Auto, Hashlife, Sparse, Tiles};
use egui::{Key, Modifiers};
use lifeboard::{Options, Simulation};

fn states(cells: &[(i64, i64, u8)]) -> CellStates {
    let entries = cells.iter().map(|&(x, y, state)| (Cell::new(x, y), state));
    entries.collect()
}

#[test]
fn every_family_conforms_on_the_plane() {
    for family in STATE_FAMILIES {
        let setups = [Sparse, Tiles, Auto, Hashlife].map(on);
        let setups = &setups[..if family.has_range() { 3 } else { 4 }];
        assert_family_conforms(setups, family, &[Topology::Plane], 6);
    }
}

#[test]
fn every_family_conforms_on_a_torus_and_between_walls() {
    let boards = ["T13,14", "P13,14", "T101,50", "P49,97"].map(board);
    for family in STATE_FAMILIES {
        assert_family_conforms(&[on(Tiles)], family, &boards, 4);
    }
}

#[test]
fn every_family_of_range_1_conforms_on_every_other_board() {
    let mut boards = unusual_boards(22, 15);
    boards.extend(["T1,1", "T2,3", "P1,60"].map(board));
    for family in STATE_FAMILIES
        .into_iter()
        .filter(|family| !family.has_range())
    {
        assert_family_conforms(&[on(Tiles)], family, &boards, 2);
    }
}

/// Boards that are large and busy enough for long passes on sheets.
#[test]
fn sheets_conform() {
    for (rule, suffix, generations) in [
        ("/2/3", "T401,395", 43),
        ("345/2/4", "K400*,390", 9),
        ("45678/2478/25", "P395,401", 9),
        ("R2,C3,S6-11,B7-9", "T395,401", 3),
        ("R2,C2,S4-7,B5-6,NB", "P401,395", 3),
    ] {
        let pattern = state_soup(rule.parse().unwrap(), board(suffix), 1);
        assert_states_conform(
            &[on(Tiles)],
            &pattern,
            &vec![(generations, NO_EDIT, [0; 4], 0)],
        );
    }
    let cells = random_states(rect(-380, 0, 760, 200), "/2/3".parse().unwrap(), 1);
    let on_plane = Pattern::from_states(cells, "/2/3".parse().unwrap()).unwrap();
    assert_states_conform(&[on(Tiles)], &on_plane, &vec![(45, NO_EDIT, [0; 4], 0)]);
}

#[test]
fn the_longest_ranges_conform() {
    for (rule, side) in [
        ("R33,C3,S1700-4000,B1750-1790,NM", 70),
        ("R40,C2,S1330-3000,B1370-1390,NB", 81),
        ("R130,C2,S210-400,B220-230,N+", 260),
    ] {
        let pattern = state_soup(rule.parse().unwrap(), Topology::Wrap(size(side, side)), 1);
        assert_states_conform(&[on(Tiles)], &pattern, &vec![(2, NO_EDIT, [0; 4], 0)]);
        let mut board = start(&pattern, &on(Tiles));
        board.advance(2, &go()).unwrap();
        assert_ne!(board.count().unwrap().population, 0, "{rule} dies out");
    }
}

#[test]
fn the_general_step_agrees_with_the_two_state_one() {
    for (seed, family) in (0..).zip(FAMILIES) {
        let pattern = soup(Topology::Plane, seed).with_rule(family.rule(seed));
        let rule = pattern.rule();
        let found = states_after(&states_in(&pattern), rule, Topology::Plane, 5);
        let expected = stepped(&live_in(&pattern), rule, Topology::Plane, 5);
        assert_same(&counted_in(&found, rule), &expected, &rule.to_string());
    }
}

/// Langton's highway repeats every 104 steps, two cells further along each axis.
#[test]
fn the_ant_builds_its_highway_for_ever() {
    let mut board = start(&named("langtons-ant"), &on(Auto));
    board.advance(104 << 20, &go()).unwrap();
    let before = board.count().unwrap();
    board.advance(104, &go()).unwrap();
    let after = board.count().unwrap();
    assert_eq!(after.population, before.population + 12);
    assert_eq!(
        after.bounds.unwrap().width(),
        before.bounds.unwrap().width() + 2
    );
}

#[test]
fn states_move_between_any_two_engines() {
    for family in [
        StateFamily::Generations,
        StateFamily::Super,
        StateFamily::Tree,
    ] {
        let pattern = state_soup(family.rule(2), Topology::Plane, 2);
        for from in [Sparse, Tiles, Hashlife] {
            let mut board = start(&pattern, &on(from));
            for to in [Sparse, Tiles, Hashlife] {
                let moved = board.moved(pattern.rule(), Topology::Plane, &on(to), &go());
                let what = format!("{family:?} from {from} to {to}");
                assert_same_states(&states_on(&mut moved.unwrap()), &states_in(&pattern), &what);
            }
        }
    }
}

#[test]
fn what_is_not_run_is_refused_by_name() {
    for (rule, words) in [
        ("B02/S23/3", "B0"),
        ("R2,C0,M0,S1..2,B0..3,NM", "B0"),
        ("R2,C2,S1,B2,NW0010000100111110010000100", "weighted"),
        ("R2,C2,S1,B2,NG", "Gaussian"),
        ("R2,C2,S1,B2,NL", "triangular"),
        ("R501,C2,S1,B2", "500"),
        ("345/2/257", "256"),
    ] {
        let error = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(words), "{rule}: {error}");
    }
    let Err(error) = Board::new(&named("bosco-bug"), &on(Hashlife), &go()) else {
        panic!("hashlife took a rule of range 5");
    };
    assert!(error.to_string().contains("Larger than Life"), "{error}");
}

#[test]
fn identify_gives_period_and_speed_in_every_family() {
    for (name, answer) in [
        ("brians-brain-oscillator", "oscillator with period 3"),
        ("wireworld-diodes", "oscillator with period 12"),
        ("bosco-bug", "5c/6 orthogonal"),
        ("star-wars-fleet", "c orthogonal"),
        ("marked-gun", "30"),
    ] {
        let found = identify(&named(name), 10_000, &on(Auto), &go()).unwrap();
        assert!(found.to_string().contains(answer), "{name}: {found}");
    }
}

#[test]
fn a_script_gets_and_sets_states() {
    let mut life = Simulation::new(
        &parsed("x = 2, y = 1, rule = LifeHistory\nCD!"),
        &Options::default(),
    )
    .unwrap();
    let row = rect(0, 0, 4, 1);
    assert_eq!(life.population(), Ok(1));
    life.set_states(rect(2, 0, 2, 1), &[5, 6]).unwrap();
    assert!(life.set_states(row, &[1, 1, 1, 7]).is_err());
    assert!(life.set_states(row, &[1, 1]).is_err());
    assert_eq!(life.states(row).unwrap(), [3, 4, 5, 6]);
    assert_eq!(life.population(), Ok(2));
}

#[test]
fn undo_back_and_a_restart_keep_every_state() {
    for family in STATE_FAMILIES {
        let pattern = state_soup(family.rule(3), board("T40,30"), 3);
        let after = |cells: &CellStates, generations| {
            states_after(cells, pattern.rule(), pattern.topology(), generations)
        };
        let what = format!("{family:?}");
        let (store, _folder) = scratch_store();
        let mut driver = Driver::with(pattern.clone(), &on(Auto), &store);
        driver.travel(Travel::Step(3));
        let third = after(&states_in(&pattern), 3);
        let highest = (pattern.rule().states() - 1) as u8;
        for edit in [
            Edit::Clear(rect(-5, -5, 9, 9)),
            Edit::ClearOutside(rect(-5, -5, 9, 9)),
            Edit::Move(rect(-5, -5, 9, 9), Cell::new(3, 1)),
            Edit::Fill(Soup {
                seed: 1,
                density: Density::HALF,
                area: rect(-9, -9, 20, 20),
            }),
            Edit::SetRule(Rule::LIFE),
            Edit::SetTopology(board("P20,20")),
            Edit::BeginStroke(Cell::new(1, 1), Brush::Toggle(highest)),
        ] {
            driver.edit(edit);
            driver.travel(Travel::Undo);
            assert_same_states(&driver.states(), &third, &what);
        }
        driver.travel(Travel::Redo);
        let drawn = driver.states();
        assert_ne!(drawn, third, "{what}");
        driver.travel(Travel::Step(4));
        driver.travel(Travel::Back(2));
        assert_same_states(&driver.states(), &after(&drawn, 2), &what);
        let mut driver = driver.restart();
        assert_same_states(&driver.states(), &after(&drawn, 2), &what);
    }
}

#[test]
fn a_comparison_finds_a_difference_of_state_alone() {
    let mut driver = driver_on(named("wireworld-diodes"), Auto);
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.travel(Travel::Step(32));
    let differing = |status: &Status| {
        status
            .verdict
            .as_ref()
            .map(|verdict| verdict.difference.count)
    };
    driver.until("the engines agree", |status| differing(status) == Some(0));
    // A wire becomes an electron's head.
    driver.run(Command::FlipOnPartner(Cell::new(26, 7)));
    driver.until("they differ", |status| differing(status) == Some(1));
}

#[test]
fn one_key_turns_life_into_life_history_and_back() {
    let mut bench = Bench::with(named("blinker"));
    let toggle = |bench: &mut Bench| {
        bench.0.key_press_modifiers(Modifiers::SHIFT, Key::H);
        bench.settle();
        bench.app().board.status.rule.to_string()
    };
    assert_eq!(toggle(&mut bench), "LifeHistory");
    bench.keys(&[Key::N]);
    assert_eq!(states_in(&bench.pattern()).len(), 5);
    assert_eq!(toggle(&mut bench), "B3/S23");
    assert_eq!(
        bench.cells(),
        stepped(&live_in(&named("blinker")), Rule::LIFE, Topology::Plane, 1)
    );
}

#[test]
fn the_brush_draws_the_state_that_is_picked() {
    let mut bench = Bench::with(parsed("x = 9, y = 9, rule = WireWorld\nC8$8.C!"));
    bench.click("3: Wire");
    bench.drag((2, 2), (3, 2));
    bench.keys(&[Key::Comma]);
    bench.drag((3, 2), (4, 2));
    let expected = states(&[(0, 0, 3), (8, 8, 3), (2, 2, 3), (3, 2, 2), (4, 2, 2)]);
    assert_same_states(&states_in(&bench.pattern()), &expected, "after two strokes");
}
