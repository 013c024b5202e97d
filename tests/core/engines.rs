//! The CPU engines against the sparse step and published facts.

use crate::support::*;
use EngineKind::{Auto, Hashlife, Sparse, Tiles};
use proptest::prelude::*;

#[test]
fn the_known_facts_hold_on_every_cpu_engine() {
    for engine in [Sparse, Tiles, Hashlife, Auto] {
        assert_known_facts(&on(engine), Topology::Plane);
    }
    assert_known_facts(&on(Tiles), Topology::Wrap(size(701, 703)));
}

#[test]
fn unbounded_engines_conform() {
    for_all(
        12,
        (any_rule(), any::<u64>(), any_script()),
        |(rule, seed, script)| {
            for engine in [Sparse, Tiles, Hashlife, Auto] {
                assert_conforms(
                    &on(engine),
                    &soup(Topology::Plane, seed).with_rule(rule),
                    &script,
                );
            }
        },
    );
}

#[test]
fn bounded_engines_conform_at_awkward_sizes() {
    for (width, height) in [
        (1, 1),
        (2, 3),
        (7, 9),
        (31, 31),
        (33, 33),
        (48, 49),
        (127, 129),
        (200, 1),
        (1, 200),
    ] {
        for_all(
            4,
            (any_rule(), any::<u64>(), any_script()),
            |(rule, seed, script)| {
                for topology in [
                    Topology::Wrap(size(width, height)),
                    Topology::Dead(size(width, height)),
                ] {
                    for engine in [Sparse, Tiles] {
                        assert_conforms(
                            &on(engine),
                            &soup(topology, seed).with_rule(rule),
                            &script,
                        );
                    }
                }
            },
        );
    }
}

#[test]
fn every_count_of_a_rule_matters_in_the_simd_step() {
    let topology = Topology::Wrap(size(60, 60));
    for (bit, density) in (1..18).flat_map(|bit| [(bit, 0.15), (bit, 0.85)]) {
        let pattern = Pattern::soup(size(60, 60), Density::new(density).unwrap(), 1)
            .with_topology(topology)
            .unwrap();
        assert_conforms(
            &on(Tiles),
            &pattern.with_rule(rule_of(
                ((1u32 << bit) & 511) as u16,
                ((1u32 << bit) >> 9) as u16,
            )),
            &vec![(1, 7, [0; 4], 0)],
        );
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
    let mut board = start(
        &pattern_of(
            &set(&[(0, 0)]),
            "B12345678/S012345678".parse().unwrap(),
            Topology::Plane,
        ),
        &on(Hashlife),
    );
    board.advance(1 << 40, &go()).unwrap();
    assert_eq!(
        board.count().unwrap().population,
        ((1u128 << 41) + 1).pow(2)
    );
}

#[test]
fn hashlife_collects_garbage_inside_a_small_budget() {
    for budget in [16 << 20, 600 << 10] {
        let mut board = start(
            &named("acorn"),
            &Setup {
                budget: Budget::new(budget),
                ..on(Hashlife)
            },
        );
        board.advance(1 << 40, &go()).unwrap();
        assert_eq!(board.count().unwrap().population, 633);
    }
}

#[test]
fn an_explosion_stops_at_the_budget_with_its_last_generation_whole() {
    let seeds = pattern_of(
        &live_in(&soup(Topology::Wrap(size(8, 8)), 1)),
        Rule::LIFE,
        Topology::Plane,
    )
    .with_rule("seeds".parse().unwrap());
    for engine in [Sparse, Tiles, Hashlife, Auto] {
        let mut board = start(
            &seeds,
            &Setup {
                budget: Budget::new(60 << 10),
                ..on(engine)
            },
        );
        let error = board.advance(1 << 30, &go()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::TooLarge && error.to_string().contains("memory budget"),
            "{error}"
        );
        assert!(board.generation() > 5);
        let expected = stepped(
            &live_in(&seeds),
            seeds.rule(),
            Topology::Plane,
            board.generation(),
        );
        let found = board.snapshot_within(&Budget::unlimited()).unwrap();
        assert_same(&live_in(&found), &expected, &engine.to_string());
    }
}

#[test]
fn the_ends_of_the_coordinates_and_the_counter_are_errors() {
    let near = pattern_of(
        &moved(&live_in(&named("glider")), (1 << 62) - 200, 0),
        Rule::LIFE,
        Topology::Plane,
    );
    for engine in [Sparse, Tiles, Hashlife] {
        let mut board = start(&near, &on(engine));
        assert!(
            board
                .advance(2000, &go())
                .unwrap_err()
                .to_string()
                .contains("coordinate range"),
            "{engine}"
        );
        assert_eq!(board.count().unwrap().population, 5);
    }
    let mut board = start(&named("block"), &on(Hashlife));
    board.advance(u64::MAX, &go()).unwrap();
    assert_eq!(
        board.advance(1, &go()).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn auto_hands_a_settled_soup_to_hashlife_and_loses_nothing() {
    let [mut auto, mut hashlife] =
        [Auto, Hashlife].map(|engine| start(&soup(Topology::Plane, 3), &on(engine)));
    assert_eq!(auto.kind(), Tiles);
    for board in [&mut auto, &mut hashlife] {
        board.advance(1 << 40, &go()).unwrap();
    }
    assert_eq!(auto.kind(), Hashlife);
    assert_same(&live_on(&mut auto), &live_on(&mut hashlife), "auto");
}

#[test]
fn a_named_engine_never_falls_back() {
    assert!(Board::new(&soup(Topology::Wrap(size(8, 8)), 1), &on(Hashlife), &go()).is_err());
    assert!(Board::new(&named("glider"), &on(EngineKind::Gpu), &go()).is_err());
}
