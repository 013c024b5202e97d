//! Listed passes: they are exact, and they visit only what is active.

use super::tuning::{assert_equals_tiles, pretending};
use super::{FILL, FLIP, QUICK, advance_by, both_edges, device_of, in_small_textures, torus};
use crate::support::gpu::{AdapterClass, ListPolicy};
use crate::support::*;
use crate::{Need, on_gpu};
use proptest::prelude::*;

/// Small boards would otherwise never be worth listing.
pub fn always_listed(setup: Setup) -> Setup {
    Setup {
        lists: ListPolicy::Always,
        ..setup
    }
}

/// Widths and heights whose last block is whole, narrower than a pass's reach, or in between.
const SIZES: [(u64, u64); 6] = [
    (384, 192),
    (385, 193),
    (399, 207),
    (400, 208),
    (500, 250),
    (5, 200),
];

fn listed_passes_conform_at_awkward_sizes() {
    super::assert_conforms_at_awkward_sizes(&always_listed(on_gpu(QUICK)));
}

fn sleeping_blocks_wake_exactly() {
    for topology in [both_edges(390, 200), both_edges(512, 130)].concat() {
        assert_sleep_is_exact(&always_listed(on_gpu(QUICK)), topology);
    }
    for shape in ["plain,16,1,17", "plain,6,2,40", "patch,16,1,96"] {
        assert_sleep_is_exact(&always_listed(on_gpu(shape)), torus(390, 200));
    }
    let in_slabs = always_listed(in_small_textures(QUICK, 512));
    assert_sleep_is_exact(&in_slabs, torus(140, 1100));
}

/// Under a rule with B1, a single cell spreads at the speed of light in every direction. Next to a
/// seam it must wake the blocks beyond it, and those beyond a narrow last block too.
fn light_crosses_every_seam_into_blocks_that_sleep() {
    let setups = ["plain,16,1,32", "patch,16,1,96"].map(|shape| always_listed(on_gpu(shape)));
    let spreading = "B1/S".parse().unwrap();
    for (width, height) in SIZES {
        for topology in both_edges(width, height) {
            let board = area_of(topology);
            for inset in [0, 23, 31, 32] {
                let first = (board.left + inset % board.width(), board.top + inset);
                let last = (
                    board.right - 1 - inset % board.width(),
                    board.bottom - 1 - inset,
                );
                for corner in [first, last] {
                    let pattern = pattern_of(&set(&[corner]), spreading, topology);
                    assert_all_conform(&setups, &pattern, &vec![advance_by(48)]);
                }
            }
        }
    }
}

/// Small edits, steps of any length and looks ahead, on a board that is mostly asleep. After each,
/// all that is kept from before must agree with the sparse step.
pub fn assert_views_follow_edits(setup: &Setup, topology: Topology) {
    let line = (
        prop_oneof![0..4u64, Just(8), Just(48)],
        any::<[u16; 2]>(),
        any::<u64>(),
    );
    for_all(2, prop::collection::vec(line, 10), |lines| {
        let mut board = start(&pattern_of(&set(&[]), Rule::LIFE, topology), setup);
        let mut model = LiveCells::default();
        let field = area_of(topology);
        for (generations, [x, y], seed) in lines {
            if seed % 3 != 0 {
                let left = field.left + i64::from(x) % (field.width() - 8);
                let top = field.top + i64::from(y) % (field.height() - 8);
                let stroke = soup_cells(Soup {
                    seed,
                    density: Density::HALF,
                    area: rect(left, top, 9, 9),
                });
                board.paint(&tiles(&stroke), Ink::Flip).unwrap();
                model = &model ^ &stroke;
            }
            board.advance(generations, &go()).unwrap();
            model = stepped(&model, Rule::LIFE, topology, generations);
            assert_eq!(board.count().unwrap().population, model.len() as u128);
            assert_eq!(board.count().unwrap().bounds, bounds_of(&model));
            if seed % 4 != 0 {
                assert_block_counts(&mut board, &model, &[2, 5, 6, 7, 9]);
            }
        }
        assert_same(&live_on(&mut board), &model, "at the end");
    });
}

fn the_count_the_pyramid_and_activity_colours_follow_edits() {
    assert_views_follow_edits(&always_listed(on_gpu(QUICK)), torus(650, 330));
    let in_slabs = always_listed(in_small_textures(QUICK, 512));
    assert_views_follow_edits(&in_slabs, Topology::Dead(size(300, 1100)));
}

/// The view lies across both seams, and gliders pass in and out of it.
fn a_close_view_that_stays_put_is_recounted_where_cells_change() {
    let topology = torus(1301, 901);
    let glider = live_in(&named("glider"));
    let mut cells = LiveCells::default();
    for (x, y) in [(630, 430), (330, 200), (-400, -260), (0, 0)] {
        cells.extend(moved(&glider, x, y));
    }
    let pattern = pattern_of(&cells, Rule::LIFE, topology);
    for level in 0..5 {
        let region = BlockRect::over(topology, rect(345, 215, 570, 440), level).unwrap();
        let mut gpu = start(&pattern, &always_listed(on_gpu(QUICK)));
        let mut sparse = start(&pattern, &on(EngineKind::Sparse));
        for generations in [0, 40, 1, 0, 48, 7, 40] {
            let [found, expected] = [&mut gpu, &mut sparse].map(|board| {
                board.advance(generations, &go()).unwrap();
                board.density(region, Layers::CellsAndChanges).unwrap()
            });
            assert!(found.counts == expected.counts, "level {level}");
            assert!(found.changes == expected.changes, "level {level}");
        }
    }
}

/// How many blocks the board visits for some work.
fn visits(board: &mut Board, work: impl FnOnce(&mut Board)) -> u64 {
    let before = device_of(board).blocks_visited;
    work(board);
    device_of(board).blocks_visited - before
}

/// Each of the 2048 blocks of the board holds an oscillator whose two phases differ in population.
fn glider_among_beacons() -> (Pattern, Board) {
    let topology = torus(4096, 2048);
    let beacon = live_in(&named("beacon"));
    let mut cells = moved(&live_in(&named("glider")), 20, 0);
    for (x, y) in (0..32).flat_map(|x| (0..64).map(move |y| (x, y))) {
        cells.extend(moved(&beacon, 128 * x - 1940, 32 * y - 1010));
    }
    let pattern = pattern_of(&cells, Rule::LIFE, topology);
    let board = start(&pattern, &always_listed(on_gpu(QUICK)).really_stepping());
    (pattern, board)
}

fn a_glider_among_oscillators_costs_only_its_own_blocks() {
    let (pattern, mut board) = glider_among_beacons();
    let topology = pattern.topology();
    let step_and_look = |board: &mut Board| {
        board.advance(4, &go()).unwrap();
        board.count().unwrap();
        for level in [3, 6] {
            let whole = BlockRect::whole(topology, level);
            board.density(whole, Layers::CellsAndChanges).unwrap();
        }
    };
    // Every block holds cells, so at first the count, the views and the look ahead take them all.
    assert!(visits(&mut board, step_and_look) >= 5 * 2048);
    board.advance(64, &go()).unwrap();
    step_and_look(&mut board);

    // There are two passes and one count, and each view has a look ahead and two layers.
    let visited = visits(&mut board, step_and_look);
    assert!((9..=9 * 4).contains(&visited), "{visited}");
    let expected = stepped(&live_in(&pattern), Rule::LIFE, topology, board.generation());
    assert_same(
        &live_on(&mut board),
        &expected,
        "the glider and the beacons",
    );
}

fn a_run_to_ash_finds_a_ninth_of_the_blocks_awake_and_takes_few_dispatches() {
    const GENERATIONS: u64 = 30_000;
    let side = std::env::var("LIFEBOARD_HUGE").map_or(2048, |side| side.parse().unwrap());
    let pattern = soup(torus(side, side), 1);
    let mut board = start(
        &pattern,
        &always_listed(on_gpu("plain,8,2,128")).really_stepping(),
    );
    board.advance(GENERATIONS, &go()).unwrap();
    assert_equals_tiles(&mut board, &pattern);

    let DeviceInfo {
        steps, block_count, ..
    } = device_of(&board);
    let share = steps.block_generations as f64 / (block_count * GENERATIONS) as f64;
    println!("the mean share of the blocks that are awake: {share:.4}");
    // A slow compiler is given only patches, whose marks reach twice as far.
    let has_only_patches = board.adapter().unwrap().profile.compiles_slowly;
    let most = if has_only_patches { 0.125 } else { 0.115 };
    assert!(share < most, "{share}");
    // A submission may add a receipt and a part of a pass, and their number follows the machine's
    // speed.
    let dispatches = steps
        .listed_dispatches
        .saturating_sub(2 * steps.submissions);
    assert!(dispatches <= 5 * GENERATIONS / 16, "{steps:?}");
}

fn stops_of_any_length_leave_the_ash_asleep_and_count_it_in_its_phase() {
    let (pattern, mut board) = glider_among_beacons();
    let mut model = live_in(&pattern);
    for (stop, generations) in [33, 1, 1, 5, 2, 1, 8].into_iter().enumerate() {
        model = stepped(&model, Rule::LIFE, pattern.topology(), generations);
        let visited = visits(&mut board, |board| {
            board.advance(generations, &go()).unwrap();
            assert_eq!(board.count().unwrap().population, model.len() as u128);
        });
        // Each side is counted in full once.
        assert!(
            stop < 2 || visited <= 4 * (generations + 1),
            "{visited} at stop {stop}"
        );
    }
    assert_same(&live_on(&mut board), &model, "the glider and the beacons");
}

/// A card has three methods, whose marks reach different distances.
fn in_turns_on_a_card() -> Setup {
    Setup {
        lists: ListPolicy::InTurns,
        shape: Some(QUICK.parse().unwrap()),
        ..pretending(AdapterClass::Large)
    }
}

fn a_board_stays_exact_as_one_method_follows_another() {
    let mut setup = in_turns_on_a_card();
    // Each batch is then one pass, whatever the machine's speed.
    setup.pace.slice = std::time::Duration::ZERO;
    for topology in [torus(390, 200), board("K300*,170")] {
        assert_sleep_is_exact(&setup, topology);
    }
    assert_views_follow_edits(&setup, torus(650, 330));
    let light = pattern_of(&set(&[(0, 0)]), "B1/S".parse().unwrap(), torus(390, 420));
    assert_conforms(&setup, &light, &vec![advance_by(170)]);
}

fn in_the_window_a_board_steps_on_while_another_method_is_compiled() {
    let setup = Setup {
        pace: Pace::INTERACTIVE,
        ..in_turns_on_a_card().really_stepping()
    };
    let pattern = soup(torus(390, 200), 1);
    let mut board = start(&pattern, &setup);
    board.advance(1, &go()).unwrap();
    wait_until("a listed pass has been made", || {
        board.advance_toward(board.generation() + 1, &go()).unwrap();
        assert!(!board.awaits_kernel());
        device_of(&board).steps.listed_generations > 0
    });
    assert_equals_tiles(&mut board, &pattern);
}

fn a_listed_pass_may_be_split_into_many_submissions() {
    let mut setup = always_listed(on_gpu(QUICK));
    setup.pace.slice = std::time::Duration::ZERO;
    let pattern = soup(torus(2100, 2100), 1);
    let mut gpu = start(&pattern, &setup);
    let mut tiles = start(&pattern, &on(EngineKind::Tiles));
    for board in [&mut gpu, &mut tiles] {
        board.advance(13, &go()).unwrap();
    }
    assert_eq!(difference(&mut gpu, &mut tiles, &go()).unwrap().count, 0);
}

fn a_sleeping_board_goes_to_any_generation_at_once() {
    let blinker = named("blinker").with_topology(torus(64, 64)).unwrap();
    let mut board = start(&blinker, &on_gpu(QUICK).really_stepping());
    board.advance(u64::MAX, &go()).unwrap();
    let expected = stepped(&live_in(&blinker), Rule::LIFE, blinker.topology(), 1);
    assert_same(&live_on(&mut board), &expected, "at an odd generation");
}

fn opengl_lists_blocks_too() {
    let setup = Setup {
        devices: Devices::new(Some("(gl)".to_owned())),
        ..always_listed(in_small_textures(QUICK, 512))
    };
    for topology in both_edges(140, 1100) {
        assert_sleep_is_exact(&setup, topology);
    }
    assert_views_follow_edits(&setup, torus(300, 1100));
    let script = vec![
        (9, FILL, [100, 500, 99, 99], 1),
        (32, FLIP, [0; 4], 2),
        advance_by(40),
    ];
    assert_conforms(&setup, &soup(torus(133, 1300), 1), &script);
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            listed_passes_conform_at_awkward_sizes,
            sleeping_blocks_wake_exactly,
            light_crosses_every_seam_into_blocks_that_sleep,
            the_count_the_pyramid_and_activity_colours_follow_edits,
            a_close_view_that_stays_put_is_recounted_where_cells_change,
            a_glider_among_oscillators_costs_only_its_own_blocks,
            a_run_to_ash_finds_a_ninth_of_the_blocks_awake_and_takes_few_dispatches,
            stops_of_any_length_leave_the_ash_asleep_and_count_it_in_its_phase,
            a_board_stays_exact_as_one_method_follows_another,
            a_listed_pass_may_be_split_into_many_submissions,
            in_the_window_a_board_steps_on_while_another_method_is_compiled,
            a_sleeping_board_goes_to_any_generation_at_once;
        [Need::OpenGl] =>
            opengl_lists_blocks_too;
    }
}
