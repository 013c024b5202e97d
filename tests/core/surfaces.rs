//! Boards that are joined with a shift or a twist, and tubes.

use crate::support::driver::*;
use crate::support::*;
use EngineKind::{Auto, Gpu, Hashlife, Sparse, Tiles};
use proptest::prelude::*;

#[test]
fn tiles_conform_on_every_board_at_awkward_sizes() {
    // A few rules serve, since it is the boards that are on trial and each rule takes time to
    // compile.
    let rules = [
        Rule::LIFE,
        Family::Hensel.rule(1),
        Family::Hexagonal.rule(1),
        Family::Map(86).rule(1),
    ];
    for (width, height) in [(1, 1), (2, 5), (7, 9), (16, 48), (50, 49), (100, 3)] {
        let boards = unusual_boards(width, height);
        let case = (
            prop::sample::select(rules.to_vec()),
            any::<u64>(),
            any_script(),
        );
        for_all(2, prop::collection::vec(case, boards.len()), |cases| {
            for (&topology, (rule, seed, script)) in boards.iter().zip(cases) {
                assert_conforms(&on(Tiles), &soup(topology, seed).with_rule(rule), &script);
            }
        });
    }
}

#[test]
fn sleeping_tiles_wake_across_every_kind_of_join() {
    for topology in unusual_boards(200, 150) {
        assert_sleep_is_exact(&on(Tiles), topology);
    }
}

#[test]
fn dense_passes_conform_on_a_tube() {
    for suffix in ["T0,200", "P400,0"] {
        let cells = live_in(&soup(Topology::Wrap(size(400, 200)), 1));
        let wide = &(&cells | &moved(&cells, 400, 0)) | &moved(&cells, 800, 0);
        let tall = &(&cells | &moved(&cells, 0, 200)) | &moved(&cells, 0, 400);
        let cells = if suffix == "T0,200" { wide } else { tall };
        let pattern = pattern_of(&cells, Rule::LIFE, board(suffix));
        assert_conforms(&on(Tiles), &pattern, &vec![(72, NO_EDIT, [0; 4], 0)]);
    }
}

/// A glider moves a cell each way in four generations.
#[test]
fn a_glider_comes_home_as_the_surface_says() {
    for (suffix, generations) in [
        // It is mirrored on its first way round, and back again on its second.
        ("K20*,20", 2 * 80),
        // Each way round leaves it five cells along.
        ("T20+5,20", 4 * 80),
    ] {
        let glider = named("glider").with_topology(board(suffix)).unwrap();
        for engine in [Sparse, Tiles] {
            let mut life = start(&glider, &on(engine));
            life.advance(80, &go()).unwrap();
            assert_ne!(live_on(&mut life), live_in(&glider), "{suffix}");
            life.advance(generations - 80, &go()).unwrap();
            assert_same(&live_on(&mut life), &live_in(&glider), suffix);
        }
    }
}

#[test]
fn auto_runs_every_board_and_a_named_engine_that_cannot_says_so() {
    for topology in unusual_boards(30, 20) {
        let pattern = soup(topology, 1);
        assert_conforms(&on(Auto), &pattern, &vec![(9, NO_EDIT, [0; 4], 0)]);
        let refusal = |engine| {
            Board::new(&pattern, &on(engine), &go())
                .err()
                .unwrap()
                .to_string()
        };
        assert!(refusal(Hashlife).contains("only on the unbounded plane"));
        if !twisted_boards(30, 20).contains(&topology) {
            assert_eq!(
                refusal(Gpu),
                format!("the gpu engine does not run on a {topology}")
            );
        }
    }
}

#[test]
fn windows_are_checked_with_the_cells_from_across_a_join() {
    for topology in unusual_boards(200, 180) {
        let mut life = start(&soup(topology, 1), &on(Tiles));
        let mut sampler = Sampler::cut(&mut life, 3, 8).unwrap();
        life.advance(8, &go()).unwrap();
        assert_eq!(sampler.check(&mut life).unwrap().count, 0, "{topology}");
    }
}

#[test]
fn views_count_the_cells_of_each_block() {
    for suffix in ["K101*,77", "S60", "T0,77"] {
        assert_densities(&on(Tiles), board(suffix));
    }
}

#[test]
fn a_census_counts_an_object_once_wherever_it_lies_across_a_join() {
    let loaf = live_in(&named("loaf"));
    for topology in unusual_boards(40, 40) {
        let area = area_of(topology);
        // The top left of the board, or of the part of a tube that is near the origin.
        let left = area.left.max(-20);
        let top = area.top.max(-20);
        for (x, y) in [
            (left + 9, top - 2),
            (left - 1, top + 25),
            (left + 20, top + 38),
        ] {
            let placed = moved(&loaf, x, y);
            let folded: Option<LiveCells> =
                placed.iter().map(|&cell| fold(topology, cell)).collect();
            let Some(cells) = folded else {
                continue;
            };
            let pattern = pattern_of(&cells, Rule::LIFE, topology);
            assert_same(
                &stepped(&cells, Rule::LIFE, topology, 1),
                &cells,
                "a still life",
            );
            let found = census(&mut start(&pattern, &on(Tiles)), &go()).unwrap();
            let objects: Vec<_> = found
                .objects
                .iter()
                .map(|entry| (entry.name, entry.count))
                .collect();
            assert_eq!(objects, [(Some("loaf"), 1)], "at ({x}, {y}) on {topology}");
            assert_eq!(found.unsettled_cells, 0);
        }
    }
}

/// One cell on a corner of a sphere sees itself three times, as a cell of a block sees the others.
#[test]
fn a_census_does_not_take_a_quarter_of_a_block_for_a_whole_one() {
    let pattern = pattern_of(&set(&[(-10, -10)]), Rule::LIFE, board("S20"));
    let mut life = start(&pattern, &on(Tiles));
    life.advance(5, &go()).unwrap();
    let found = census(&mut life, &go()).unwrap();
    assert_eq!((found.objects.len(), found.unsettled_cells), (0, 1));
}

#[test]
fn the_two_sides_of_a_comparison_agree_on_a_new_rule_and_board() {
    let pattern = soup(board("C40,30"), 1).with_rule(Family::Map(86).rule(1));
    assert_comparison_is_of_one_generation(&pattern, &on(Tiles));
}

#[test]
fn a_new_soup_on_a_tube_reaches_from_edge_to_edge() {
    let mut driver = driver_on(soup(board("T0,30"), 1), Tiles);
    let density = Density::HALF;
    driver.run(Command::NewSoup { seed: 2, density });
    let bounds = bounds_of(&driver.cells()).unwrap();
    assert_eq!((bounds.top, bounds.bottom), (-15, 15));
}

#[test]
fn a_census_counts_what_lies_at_the_plain_seam_of_a_klein_bottle_under_any_rule() {
    let pattern = pattern_of(&set(&[(9, 0)]), "B3/S0H".parse().unwrap(), board("K20*,20"));
    let found = census(&mut start(&pattern, &on(Tiles)), &go()).unwrap();
    assert_eq!((found.objects.len(), found.unsettled_cells), (1, 0));
}

#[test]
fn bench_and_compare_pick_engines_and_sizes_that_suit_a_sphere() {
    let folder = tempfile::tempdir().unwrap();
    let report = |arguments| {
        finish(&mut program(folder.path(), arguments))
            .json()
            .remove(0)
    };
    let timed = report("bench --edges sphere --size 64 --gens 8 --repeat 1 --json");
    assert_eq!(timed["engine"], "tiles");
    let compared = report("compare --edges sphere --seed 1 --gens 1 --every 1 --json");
    let cells = compared["cells_compared"].as_u64().unwrap();
    assert_eq!(cells / compared["checks"].as_u64().unwrap(), 256 * 256);
}
