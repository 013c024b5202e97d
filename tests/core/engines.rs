//! The CPU engines against the sparse step and published facts.

use crate::support::*;
use EngineKind::{Auto, Hashlife, Sparse, Tiles};
use proptest::prelude::*;

/// A setup with a budget of so many bytes.
pub fn within(engine: EngineKind, bytes: u64) -> Setup {
    Setup {
        budget: Budget::new(bytes),
        ..on(engine)
    }
}

#[test]
fn the_known_facts_hold_on_every_cpu_engine() {
    for engine in [Sparse, Tiles, Hashlife, Auto] {
        assert_known_facts(&on(engine), Topology::Plane);
    }
    assert_known_facts(&on(Tiles), Topology::Wrap(size(701, 703)));
}

#[test]
fn unbounded_engines_conform() {
    let cases = (any_rule(), any::<u64>(), any_script());
    for_all(12, cases, |(rule, seed, script)| {
        let pattern = soup(Topology::Plane, seed).with_rule(rule);
        assert_all_conform(&[Sparse, Tiles, Hashlife, Auto].map(on), &pattern, &script);
    });
}

#[test]
fn bounded_engines_conform_at_awkward_sizes() {
    let sizes = [
        (1, 1),
        (2, 3),
        (7, 9),
        (31, 31),
        (33, 33),
        (48, 49),
        (127, 129),
        (200, 1),
        (1, 200),
    ];
    for (width, height) in sizes {
        let size = size(width, height);
        let cases = (any_rule(), any::<u64>(), any_script());
        for_all(4, cases, |(rule, seed, script)| {
            for topology in [Topology::Wrap(size), Topology::Dead(size)] {
                let pattern = soup(topology, seed).with_rule(rule);
                assert_all_conform(&[Sparse, Tiles].map(on), &pattern, &script);
            }
        });
    }
}

#[test]
fn every_count_of_a_rule_matters_in_the_simd_step() {
    let births = (1..9).map(|count| rule_of(1 << count, 0));
    let survivals = (0..9).map(|count| rule_of(0, 1 << count));
    let one_step = vec![(1, NO_EDIT, [0; 4], 0)];
    for rule in births.chain(survivals) {
        for density in [0.15, 0.85] {
            let pattern = Pattern::soup(size(60, 60), Density::new(density).unwrap(), 1);
            assert_conforms(&on(Tiles), &pattern.with_rule(rule), &one_step);
        }
    }
}

/// Boards that are large and busy enough for dense passes, with visits and edits between those.
#[test]
fn dense_passes_conform() {
    let script = vec![
        (72, 4, [300, 150, 149, 69], 1),
        (33, 2, [0; 4], 2),
        (40, NO_EDIT, [0; 4], 0),
    ];
    for (topology, rule) in [
        (Topology::Wrap(size(384, 192)), "life"),
        (Topology::Dead(size(384, 192)), "life"),
        (Topology::Wrap(size(385, 431)), "day & night"),
        (Topology::Dead(size(385, 431)), "day & night"),
        (Topology::Wrap(size(4100, 150)), "life"),
    ] {
        let pattern = soup(topology, 1).with_rule(rule.parse().unwrap());
        assert_conforms(&on(Tiles), &pattern, &script);
    }
}

/// Its edge moves at the speed of light, out of the region that a dense pass began with.
#[test]
fn a_dense_soup_grows_into_the_room_around_it() {
    let patch = Pattern::soup(size(720, 720), Density::new(0.1).unwrap(), 1);
    let cells = live_in(&patch);
    for topology in [Topology::Plane, Topology::Wrap(size(900, 1100))] {
        let pattern = pattern_of(&cells, "seeds".parse().unwrap(), topology);
        assert_conforms(&on(Tiles), &pattern, &vec![(104, NO_EDIT, [0; 4], 0)]);
    }
}

#[test]
fn sleeping_tiles_wake_exactly() {
    for topology in [
        Topology::Plane,
        Topology::Wrap(size(301, 200)),
        Topology::Dead(size(250, 333)),
    ] {
        assert_sleep_is_exact(&on(Tiles), topology);
    }
    assert_sleep_is_exact(&on(Hashlife), Topology::Plane);
}

#[test]
fn views_count_the_cells_of_each_block() {
    for engine in [Sparse, Tiles, Hashlife] {
        assert_densities(&on(engine), Topology::Plane);
    }
    assert_densities(&on(Tiles), Topology::Wrap(size(150, 77)));
}

#[test]
fn a_gun_runs_past_generation_2_to_the_60() {
    let mut board = start(&named("gosper-glider-gun"), &on(Auto));
    let cycles = (1u64 << 60) / 30 + 1;
    board.advance(30 * cycles, &go()).unwrap();
    assert_eq!(
        board.count().unwrap().population,
        36 + 5 * u128::from(cycles)
    );
}

#[test]
fn a_population_past_2_to_the_64_is_exact() {
    let always_grows = "B12345678/S012345678".parse().unwrap();
    let one_cell = pattern_of(&set(&[(0, 0)]), always_grows, Topology::Plane);
    let mut board = start(&one_cell, &on(Hashlife));
    board.advance(1 << 40, &go()).unwrap();
    let side = (1u128 << 41) + 1;
    assert_eq!(board.count().unwrap().population, side * side);
}

#[test]
fn hashlife_collects_garbage_inside_a_small_budget() {
    for bytes in [16 << 20, 600 << 10] {
        let mut board = start(&named("acorn"), &within(Hashlife, bytes));
        board.advance(1 << 40, &go()).unwrap();
        assert_eq!(board.count().unwrap().population, 633);
    }
}

#[test]
fn an_explosion_stops_at_the_budget_with_its_last_generation_whole() {
    let seeds = "seeds".parse().unwrap();
    let cells = live_in(&soup(Topology::Wrap(size(8, 8)), 1));
    let pattern = pattern_of(&cells, seeds, Topology::Plane);
    for engine in [Sparse, Tiles, Hashlife, Auto] {
        let mut board = start(&pattern, &within(engine, 60 << 10));
        let error = board.advance(1 << 30, &go()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert!(error.to_string().contains("memory budget"), "{error}");
        assert!(board.generation() > 5, "{engine}");
        let expected = stepped(&cells, seeds, Topology::Plane, board.generation());
        let lent = board.with_pattern(|pattern| Ok(live_in(&pattern))).unwrap();
        assert_same(&lent, &expected, &format!("lent by {engine}"));
    }
}

#[test]
fn the_ends_of_the_coordinates_and_the_counter_are_errors() {
    let far_glider = moved(&live_in(&named("glider")), (1 << 62) - 200, 0);
    let pattern = pattern_of(&far_glider, Rule::LIFE, Topology::Plane);
    for engine in [Sparse, Tiles, Hashlife] {
        let mut board = start(&pattern, &on(engine));
        let error = board.advance(2000, &go()).unwrap_err();
        assert!(error.to_string().contains("coordinate range"), "{engine}");
        assert_eq!(board.count().unwrap().population, 5);
    }
    let mut board = start(&named("block"), &on(Hashlife));
    board.advance(u64::MAX, &go()).unwrap();
    let error = board.advance(1, &go()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

#[test]
fn auto_hands_a_settled_soup_to_hashlife_and_loses_nothing() {
    let pattern = Pattern::soup(size(256, 256), Density::HALF, 3)
        .with_topology(Topology::Plane)
        .unwrap();
    let mut auto = start(&pattern, &on(Auto));
    let mut hashlife = start(&pattern, &on(Hashlife));
    assert_eq!(auto.kind(), Tiles);
    for board in [&mut auto, &mut hashlife] {
        board.advance(1 << 40, &go()).unwrap();
    }
    assert_eq!(auto.kind(), Hashlife);
    assert_eq!(auto.kind(), Hashlife);
    assert_same(&live_on(&mut auto), &live_on(&mut hashlife), "auto");
}

#[test]
fn cells_move_between_any_two_engines_and_are_cut_to_a_smaller_board() {
    let pattern = soup(Topology::Plane, 4);
    let small = Topology::Dead(size(20, 10));
    let mut on_small = live_in(&pattern);
    on_small.retain(|&cell| area_of(small).contains(cell));
    for from in [Sparse, Tiles, Hashlife] {
        let mut board = start(&pattern, &on(from));
        for to in [Sparse, Tiles, Hashlife] {
            let mut moved = board
                .moved(Rule::LIFE, Topology::Plane, &on(to), &go())
                .unwrap();
            assert_same(
                &live_on(&mut moved),
                &live_in(&pattern),
                &format!("{from} to {to}"),
            );
        }
        let mut cut = board.moved(Rule::LIFE, small, &on(Tiles), &go()).unwrap();
        assert_same(&live_on(&mut cut), &on_small, &format!("{from} to {small}"));
    }
}

#[test]
fn a_named_engine_never_falls_back() {
    assert!(Board::new(&soup(Topology::Wrap(size(8, 8)), 1), &on(Hashlife), &go()).is_err());
    assert!(Board::new(&named("glider"), &on(EngineKind::Gpu), &go()).is_err());
}
