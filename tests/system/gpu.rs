//! The GPU engine against the sparse step.

mod activity;
mod auto;
mod command_line;
mod errors;
mod search;
mod states;
mod surfaces;
mod tiling;
mod tuning;

pub use auto::auto_with;
pub use tuning::pretending;

use crate::support::gpu::{Capacity, TextureLimits};
use crate::support::*;
use crate::{Need, on_gpu};
use proptest::prelude::*;
use tiling::Tiling;

/// A kernel that compiles quickly.
pub const QUICK: &str = "plain,4,2,32";

// Kinds of edit in a `Script`.
const FLIP: u8 = 2;
const FILL: u8 = 4;
const NO_EDIT: u8 = 7;

/// A line of a `Script` that only advances.
fn advance_by(generations: u64) -> (u64, u8, [u16; 4], u64) {
    (generations, NO_EDIT, [0; 4], 0)
}

fn torus(width: u64, height: u64) -> Topology {
    Topology::Wrap(size(width, height))
}

fn both_edges(width: u64, height: u64) -> [Topology; 2] {
    [torus(width, height), Topology::Dead(size(width, height))]
}

fn device_of(board: &Board) -> DeviceInfo {
    board.device().unwrap()
}

/// With textures so small that a modest board needs several, each folded.
pub fn in_small_textures(shape: &str, side: u32) -> Setup {
    let setup = on_gpu(shape);
    let mut capacity = Capacity::of(&setup.devices.gpu().unwrap().adapter);
    capacity.textures = TextureLimits {
        side,
        bytes: 0,
        buffer_bytes: 1 << 27,
    };
    Setup {
        capacity: Some(capacity),
        ..setup
    }
}

/// Sizes on each side of a halo, a word and a texel, and boards of one row or column.
const AWKWARD_SIZES: [(u64, u64); 13] = [
    (1, 1),
    (2, 3),
    (15, 17),
    (31, 31),
    (33, 33),
    (127, 129),
    (128, 40),
    (129, 20),
    (143, 35),
    (256, 33),
    (300, 1),
    (1, 300),
    (4000, 3),
];

fn assert_conforms_at_awkward_sizes(setup: &Setup) {
    let topologies: Vec<Topology> = AWKWARD_SIZES
        .into_iter()
        .flat_map(|(width, height)| both_edges(width, height))
        .collect();
    // Each rule is compiled anew for each kind of board, so a case is one rule on all of them.
    let runs = prop::collection::vec((any::<u64>(), any_script()), topologies.len());
    for_all(2, (any_totalistic_rule(), runs), |(random_rule, runs)| {
        for (&topology, (seed, script)) in topologies.iter().zip(runs) {
            let rule = if seed % 3 == 0 {
                Rule::LIFE
            } else {
                random_rule
            };
            assert_conforms(setup, &soup(topology, seed).with_rule(rule), &script);
        }
    });
}

fn the_known_facts_hold() {
    assert_known_facts(&on_gpu(QUICK), torus(701, 703));
}

fn the_plain_kernel_conforms() {
    assert_conforms_at_awkward_sizes(&on_gpu(QUICK));
}

fn the_patch_kernel_conforms() {
    assert_conforms_at_awkward_sizes(&on_gpu("patch,16,1,96"));
}

fn the_subgroup_kernel_conforms() {
    let short_passes = on_gpu("subgroup,4,2,16");
    assert_conforms_at_awkward_sizes(&short_passes);
    for topology in both_edges(1030, 150) {
        assert_sleep_is_exact(&activity::always_listed(short_passes.clone()), topology);
    }
    let longest_passes = on_gpu("subgroup,16,1,32");
    let script = vec![(48, FLIP, [9; 4], 1), advance_by(16)];
    assert_conforms(&longest_passes, &soup(torus(135, 70), 1), &script);
}

fn the_usual_kernel_conforms_on_a_large_odd_board() {
    let setup = on_gpu("usual");
    let script = vec![(17, FILL, [960, 700, 99, 99], 1), advance_by(16)];
    for topology in both_edges(1000, 777) {
        assert_conforms(&setup, &soup(topology, 1), &script);
    }
    assert_conforms(&setup, &soup(torus(131, 5), 1), &vec![advance_by(63)]);
}

fn an_edit_on_either_side_of_the_seam_is_seen_from_the_other() {
    for width in [129, 200, 390] {
        let mut script = Script::new();
        for x in [width - 1, 0, width - 9, 3] {
            script.push((5, FLIP, [x, 3, 5, 9], x.into()));
        }
        script.push(advance_by(9));
        assert_conforms(&on_gpu(QUICK), &soup(torus(width.into(), 40), 1), &script);
    }
}

fn every_count_of_a_rule_matters() {
    const ALL_COUNTS: u16 = 511;
    let mut rules = vec![rule_of(0, 0), rule_of(ALL_COUNTS, ALL_COUNTS)];
    rules.extend((1..=8).map(|count| rule_of(1 << count, 0)));
    rules.extend((0..=8).map(|count| rule_of(0, 1 << count)));
    rules.extend(["highlife", "day & night", "diamoeba"].map(|name| name.parse::<Rule>().unwrap()));
    let setup = on_gpu("plain,1,1,32");
    for rule in rules {
        for density in [0.15, 0.85] {
            let pattern = Pattern::soup(size(128, 40), Density::new(density).unwrap(), 1);
            assert_conforms(&setup, &pattern.with_rule(rule), &vec![advance_by(2)]);
        }
    }
}

fn boards_of_many_textures_conform() {
    for (shape, side, width, height) in [
        (QUICK, 512, 133, 1300),
        ("patch,16,1,96", 512, 20, 2500),
        (QUICK, 64, 30, 1000),
    ] {
        let setup = in_small_textures(shape, side);
        for_all(1, any_script(), |script| {
            for topology in both_edges(width, height) {
                let pattern = soup(topology, 1);
                let borders = device_of(&start(&pattern, &setup)).texture_borders;
                assert!(borders.len() > 2, "{borders:?}");
                assert_conforms(&setup, &pattern, &script);
            }
        });
    }
}

fn views_count_the_cells_of_each_block() {
    assert_densities(&on_gpu(QUICK), torus(301, 77));
    let tall = Topology::Dead(size(50, 1200));
    assert_densities(&in_small_textures(QUICK, 512), tall);
}

fn the_tallest_and_widest_boards_equal_the_tile_engine() {
    for topology in [torus(3, 300_001), torus(1_000_001, 3)] {
        let pattern = soup(topology, 1);
        let mut gpu = start(&pattern, &on_gpu("plain,4,2,4096"));
        let mut tiles = start(&pattern, &on(EngineKind::Tiles));
        gpu.advance(9, &go()).unwrap();
        tiles.advance(9, &go()).unwrap();
        assert_eq!(difference(&mut gpu, &mut tiles, &go()).unwrap().count, 0);
        let population = gpu.count().unwrap().population;
        assert!(population > 1000, "{population} on {topology}");
    }
}

/// `LIFEBOARD_HUGE` sets the side of the two huge boards.
fn huge_side() -> u64 {
    std::env::var("LIFEBOARD_HUGE").map_or(17_000, |side| side.parse().unwrap())
}

fn a_huge_tiled_board_equals_its_small_torus_in_every_tile() {
    let small = torus(37, 41);
    let copies_across = huge_side() / 37;
    let copies_down = huge_side() / 41;
    let huge = torus(copies_across * 37, copies_down * 41);
    let first_cells = live_in(&soup(small, 8));
    let later_cells = stepped(&first_cells, Rule::LIFE, small, 49);
    let before = Tiling::new(&first_cells, area_of(small), area_of(huge));
    let after = Tiling::new(&later_cells, area_of(small), area_of(huge));

    let empty = Pattern::default().with_topology(huge).unwrap();
    let mut board = start(&empty, &on_gpu("usual"));
    for row in before.rows() {
        let mut cells = TileMap::default();
        cells.add_band(&before.band(row), Cell::new(0, 0));
        board.paint(&cells.into(), Ink::Live).unwrap();
    }
    board.advance(49, &go()).unwrap();

    let mut rows_to_come = after.rows();
    let check = &mut |band: Band| {
        let expected = after.band(rows_to_come.next().unwrap());
        assert!(band == expected, "band {}", band.row);
        Ok(())
    };
    board.read(Rect::EVERYWHERE, check).unwrap();
    assert!(rows_to_come.is_empty(), "{rows_to_come:?}");
    let population = later_cells.len() as u128 * u128::from(copies_across * copies_down);
    assert_eq!(board.count().unwrap().population, population);
}

fn windows_of_a_huge_soup_equal_the_sparse_engine() {
    for topology in both_edges(huge_side() + 1, huge_side() - 1) {
        let mut board = start(&soup(topology, 1), &on_gpu("usual"));
        for _ in 0..2 {
            let mut sampler = Sampler::cut(&mut board, 12, 32).unwrap();
            board.advance(32, &go()).unwrap();
            let found = sampler.check(&mut board).unwrap();
            assert_eq!(found.count, 0, "from {:?}", found.cells.first());
            assert!(found.cells_compared > 20_000, "{}", found.cells_compared);
        }
    }
}

fn opengl_gives_the_same_cells() {
    let setup = Setup {
        devices: Devices::new(Some("(gl)".to_owned())),
        ..in_small_textures(QUICK, 512)
    };
    for_all(1, any_script(), |script| {
        for topology in both_edges(133, 1300) {
            assert_conforms(&setup, &soup(topology, 1), &script);
        }
    });
    assert_densities(&setup, torus(301, 77));
    let twisted = soup(board("K133,70*+1"), 1).with_rule("tlife".parse().unwrap());
    assert_conforms(&setup, &twisted, &vec![advance_by(8)]);
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials! {
        [Need::Adapter] =>
            the_known_facts_hold,
            the_plain_kernel_conforms,
            the_patch_kernel_conforms,
            the_usual_kernel_conforms_on_a_large_odd_board,
            an_edit_on_either_side_of_the_seam_is_seen_from_the_other,
            every_count_of_a_rule_matters,
            boards_of_many_textures_conform,
            views_count_the_cells_of_each_block,
            the_tallest_and_widest_boards_equal_the_tile_engine,
            a_huge_tiled_board_equals_its_small_torus_in_every_tile,
            windows_of_a_huge_soup_equal_the_sparse_engine;
        [Need::Subgroups] =>
            the_subgroup_kernel_conforms;
        [Need::OpenGl] =>
            opengl_gives_the_same_cells;
    };
    trials.extend(activity::trials());
    trials.extend(search::trials());
    trials.extend(states::trials());
    trials.extend(surfaces::trials());
    trials.extend(tuning::trials());
    trials.extend(auto::trials());
    trials.extend(errors::trials());
    trials.extend(command_line::trials());
    trials
}
