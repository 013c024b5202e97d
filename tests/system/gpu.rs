//! The GPU engine against the sparse step.

use crate::Need;
use crate::on_gpu;
use crate::support::gpu::{Capacity, TextureLimits};
use crate::support::*;
use proptest::prelude::*;

pub const QUICK: &str = "plain,4,2,32";

fn both_edges(width: u64, height: u64) -> [Topology; 2] {
    [
        Topology::Wrap(size(width, height)),
        Topology::Dead(size(width, height)),
    ]
}

fn conforms(setup: &Setup) {
    let sizes = [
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
    // Each rule is compiled anew for each kind of board, so a case is one rule on all of them.
    for_all(
        2,
        (
            any_rule(),
            prop::collection::vec((any::<u64>(), any_script()), 26),
        ),
        |(rule, cases)| {
            for (topology, (seed, script)) in sizes
                .into_iter()
                .flat_map(|(width, height)| both_edges(width, height))
                .zip(cases)
            {
                assert_conforms(
                    setup,
                    &soup(topology, seed).with_rule(if seed % 3 == 0 { Rule::LIFE } else { rule }),
                    &script,
                );
            }
        },
    );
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

fn the_known_facts_hold() {
    assert_known_facts(&on_gpu(QUICK), Topology::Wrap(size(701, 703)));
}

fn the_plain_kernel_conforms() {
    conforms(&on_gpu(QUICK));
}

fn the_patch_kernel_conforms() {
    conforms(&on_gpu("patch,16,1,96"));
}

fn the_subgroup_kernel_conforms() {
    conforms(&on_gpu("subgroup,4,2,16"));
    for topology in both_edges(1030, 150) {
        assert_sleep_is_exact(&on_gpu("subgroup,4,2,16"), topology);
    }
    assert_conforms(
        &on_gpu("subgroup,16,1,32"),
        &soup(Topology::Wrap(size(135, 70)), 1),
        &vec![(48, 2, [9; 4], 1), (16, 7, [0; 4], 0)],
    );
}

fn the_usual_kernel_conforms_on_a_large_odd_board() {
    for topology in both_edges(1000, 777) {
        assert_conforms(
            &on_gpu("usual"),
            &soup(topology, 1),
            &vec![(17, 4, [960, 700, 99, 99], 1), (16, 7, [0; 4], 0)],
        );
    }
    assert_conforms(
        &on_gpu("usual"),
        &soup(Topology::Wrap(size(131, 5)), 1),
        &vec![(63, 7, [0; 4], 0)],
    );
}

fn every_count_of_a_rule_matters() {
    let rules =
        (1..18).map(|bit| rule_of(((1u32 << bit) & 511) as u16, ((1u32 << bit) >> 9) as u16));
    for rule in rules
        .chain(NAMED_RULES.map(|named| named.1.parse().unwrap()))
        .chain([rule_of(0, 0), rule_of(511, 511)])
    {
        for density in [0.15, 0.85] {
            assert_conforms(
                &on_gpu("plain,1,1,32"),
                &Pattern::soup(size(128, 40), Density::new(density).unwrap(), 1).with_rule(rule),
                &vec![(2, 7, [0; 4], 0)],
            );
        }
    }
}

fn boards_of_many_textures_conform() {
    for (shape, side, width, height) in [
        (QUICK, 512, 133, 1300),
        ("patch,16,1,96", 512, 20, 2500),
        (QUICK, 64, 30, 1000),
    ] {
        for_all(1, any_script(), |script| {
            for topology in both_edges(width, height) {
                let setup = in_small_textures(shape, side);
                assert!(
                    start(&soup(topology, 1), &setup)
                        .info()
                        .device
                        .unwrap()
                        .texture_borders
                        .len()
                        > 2
                );
                assert_conforms(&setup, &soup(topology, 1), &script);
            }
        });
    }
}

fn sleeping_blocks_wake_exactly() {
    for topology in [both_edges(390, 200), both_edges(512, 130)].concat() {
        assert_sleep_is_exact(&on_gpu("plain,4,2,17"), topology);
    }
    assert_sleep_is_exact(&on_gpu("plain,16,1,17"), Topology::Wrap(size(390, 200)));
    assert_sleep_is_exact(
        &in_small_textures(QUICK, 512),
        Topology::Wrap(size(140, 1100)),
    );
}

fn views_count_the_cells_of_each_block() {
    assert_densities(&on_gpu(QUICK), Topology::Wrap(size(301, 77)));
    assert_densities(
        &in_small_textures(QUICK, 512),
        Topology::Dead(size(50, 1200)),
    );
}

fn the_tallest_and_widest_boards_equal_the_tile_engine() {
    for topology in [
        Topology::Wrap(size(3, 300_001)),
        Topology::Wrap(size(1_000_001, 3)),
    ] {
        let mut boards = [on_gpu("plain,4,2,4096"), on(EngineKind::Tiles)]
            .map(|setup| start(&soup(topology, 1), &setup));
        boards
            .iter_mut()
            .for_each(|board| board.advance(9, &go()).unwrap());
        let [gpu, tiles] = &mut boards;
        assert!(
            difference(gpu, tiles, &go()).unwrap().count == 0
                && gpu.count().unwrap().population > 1000
        );
    }
}

/// `LIFEBOARD_HUGE` sets the side of the two huge boards.
fn huge_side() -> i64 {
    std::env::var("LIFEBOARD_HUGE").map_or(17_000, |side| side.parse().unwrap())
}

/// The cells of a small torus, repeated over a rectangle.
struct Tiling {
    /// Row y, from each column on.
    words: Vec<Vec<u64>>,
    area: Rect,
}

impl Tiling {
    fn new(cells: &LiveCells, small: Rect, area: Rect) -> Self {
        let word = |x: i64, y: i64| {
            (0..64).fold(0, |word, bit| {
                word | u64::from(cells.contains(&Cell::new(
                    small.left + (x + bit) % small.width(),
                    small.top + y,
                ))) << bit
            })
        };
        Self {
            words: (0..small.height())
                .map(|y| (0..small.width()).map(|x| word(x, y)).collect())
                .collect(),
            area,
        }
    }

    fn band(&self, row: i64) -> Band {
        let word = |x: i64, y: i64| {
            self.words[y.rem_euclid(self.words.len() as i64) as usize]
                [x.rem_euclid(self.words[0].len() as i64) as usize]
        };
        let tiles = ((self.area.left >> 6)..=(self.area.right - 1) >> 6).map(|column| {
            (
                column,
                std::array::from_fn(|y| word(column * 64, row * 64 + y as i64)),
            )
        });
        let mut clipped = Band::default();
        let keep = &mut |band| {
            clipped = band;
            Ok(())
        };
        Band {
            row,
            tiles: tiles.collect(),
        }
        .send(self.area, keep)
        .unwrap();
        clipped
    }

    fn rows(&self) -> std::ops::RangeInclusive<i64> {
        self.area.top >> 6..=(self.area.bottom - 1) >> 6
    }
}

fn a_huge_tiled_board_equals_its_small_torus_in_every_tile() {
    let small = soup(Topology::Wrap(size(37, 41)), 8);
    let topology = Topology::Wrap(size(
        (huge_side() / 37 * 37) as u64,
        (huge_side() / 41 * 41) as u64,
    ));
    let later = stepped(&live_in(&small), Rule::LIFE, small.topology(), 49);
    let [before, after] = [&live_in(&small), &later]
        .map(|cells| Tiling::new(cells, area_of(small.topology()), area_of(topology)));
    let mut board = start(
        &Pattern::default().with_topology(topology).unwrap(),
        &on_gpu("usual"),
    );
    for row in before.rows() {
        let mut cells = TileMap::default();
        cells.add_band(&before.band(row), Cell::new(0, 0));
        board.paint(&cells.into(), Ink::Live).unwrap();
    }
    board.advance(49, &go()).unwrap();
    let mut rows = after.rows();
    let check = &mut |band: Band| {
        assert!(
            band == after.band(rows.next().unwrap()),
            "band {}",
            band.row
        );
        Ok(())
    };
    board.read(Rect::EVERYWHERE, check).unwrap();
    assert!(rows.is_empty());
    assert_eq!(
        board.count().unwrap().population,
        later.len() as u128 * (huge_side() / 37 * (huge_side() / 41)) as u128
    );
}

fn windows_of_a_huge_soup_equal_the_sparse_engine() {
    for topology in both_edges(huge_side() as u64 + 1, huge_side() as u64 - 1) {
        let mut board = start(&soup(topology, 1), &on_gpu("usual"));
        for _ in 0..2 {
            let sampler = Sampler::cut(&mut board, 12, 32).unwrap();
            board.advance(32, &go()).unwrap();
            let found = sampler.check(&mut board).unwrap();
            assert!(
                found.count == 0 && found.cells_compared > 20_000,
                "{:?}",
                found.cells.first()
            );
        }
    }
}

fn tuning_keeps_the_board_and_remembers_its_winner() {
    let (folder, pattern) = (
        tempfile::tempdir().unwrap(),
        soup(Topology::Wrap(size(128, 64)), 1),
    );
    let setup = Setup {
        cache_folder: Some(folder.path().to_owned()),
        ..on_gpu("usual")
    };
    let mut board = start(&pattern, &setup);
    let timed = board.tune(&go()).unwrap();
    board.advance(16, &go()).unwrap();
    assert_same(
        &live_on(&mut board),
        &stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 16),
        "after tuning",
    );
    let file = folder.path().join("kernels.json");
    let kept = std::fs::read_to_string(&file).unwrap();
    assert!(timed.len() > 1 && kept.contains(&timed[0].0.to_string()));
    std::fs::write(&file, kept.replace(&timed[0].0.to_string(), "plain,3,1,19")).unwrap();
    assert_eq!(
        start(&pattern, &setup)
            .info()
            .device
            .unwrap()
            .kernel
            .to_string(),
        "plain,3,1,19"
    );
}

fn opengl_gives_the_same_cells() {
    let setup = Setup {
        devices: Devices::new(Some("(gl)".to_owned())),
        ..in_small_textures(QUICK, 512)
    };
    for_all(1, any_script(), |script| {
        both_edges(133, 1300)
            .into_iter()
            .for_each(|topology| assert_conforms(&setup, &soup(topology, 1), &script))
    });
    assert_densities(&setup, Topology::Wrap(size(301, 77)));
}

fn the_program_runs_compares_and_benchmarks() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| finish(program(folder.path(), arguments).env("LIFEBOARD_KERNEL", QUICK));
    let gun = &run("run gosper-glider-gun --size 4096 --gens 60 --json").json()[0];
    assert!(gun["engine"] == "gpu" && gun["population"] == 46 && gun["adapter"].is_string());
    let verdict = &run("compare --size 100x77 --gens 50 --json").json()[0];
    assert!(
        verdict["equal"] == true
            && verdict["engines"][0]["name"] == "gpu"
            && verdict["engines"][1]["name"] == "sparse"
    );
    assert_eq!(
        run("compare --size 2000 --gens 40 --sample 3 --json").json()[0]["cells_compared"],
        2 * 3 * 64 * 64
    );
    let measured = &run("bench --engine gpu --size 256 --gens 64 --repeat 1 --json").json()[0];
    assert!(
        ["cell_updates_per_second", "texture_copy", "logic_alone"]
            .iter()
            .all(|field| measured[field].as_f64() > Some(0.0))
    );
    assert!(run("adapters --json").json()[0]["largest_board"][0].as_u64() >= Some(65536));
    let refused = run("run --size 2000000 --gens 1");
    assert!(
        refused.status == 2 && refused.err.contains("the largest square that fits"),
        "{}",
        refused.err
    );
}

/// The half of `tests/release` that needs an adapter. Add to it, and never change what it expects.
fn the_released_fields_of_a_gpu_are_printed() {
    let folder = tempfile::tempdir().unwrap();
    let on_device = "adapter software kernel device_bytes longest_submission_seconds texture_copy logic_alone \
                     with_sleep_code without_sleep_code kernels_timed";
    for (arguments, fields) in [
        (
            "adapters",
            "index name backend kind driver subgroups memory largest_board",
        ),
        ("run --size 64 --gens 1 --engine gpu --adapter 0", "adapter"),
        (
            "bench --size 128 --gens 16 --repeat 1 --engine gpu --tune",
            on_device,
        ),
    ] {
        let printed =
            &finish(&mut program(folder.path(), &format!("{arguments} --json"))).json()[0];
        for field in fields.split_whitespace() {
            assert!(printed.get(field).is_some(), "{field} in {printed}");
        }
    }
}

fn an_edit_on_either_side_of_the_seam_is_seen_from_the_other() {
    for width in [129, 200, 390] {
        let script = [width - 1, 0, width - 9, 3].map(|x| (5, 2, [x, 3, 5, 9], x.into()));
        assert_conforms(
            &on_gpu(QUICK),
            &soup(Topology::Wrap(size(width.into(), 40)), 1),
            &[&script[..], &[(9, 7, [0; 4], 0)]].concat(),
        );
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            the_known_facts_hold,
            the_plain_kernel_conforms,
            the_patch_kernel_conforms,
            the_usual_kernel_conforms_on_a_large_odd_board,
            an_edit_on_either_side_of_the_seam_is_seen_from_the_other,
            every_count_of_a_rule_matters,
            boards_of_many_textures_conform,
            sleeping_blocks_wake_exactly,
            views_count_the_cells_of_each_block,
            the_tallest_and_widest_boards_equal_the_tile_engine,
            a_huge_tiled_board_equals_its_small_torus_in_every_tile,
            windows_of_a_huge_soup_equal_the_sparse_engine,
            tuning_keeps_the_board_and_remembers_its_winner,
            the_released_fields_of_a_gpu_are_printed,
            the_program_runs_compares_and_benchmarks;
        [Need::Subgroups] =>
            the_subgroup_kernel_conforms;
        [Need::OpenGl] =>
            opengl_gives_the_same_cells;
    }
}
