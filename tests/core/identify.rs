//! What `identify` says of patterns whose fates are published.

use crate::analysis::plain_repeat;
use crate::invariance::{TUBSTRETCHER, folded, joined_boards};
use crate::parsed;
use crate::support::driver::driver_on;
use crate::support::*;

fn said(pattern: &Pattern) -> String {
    let found = identify(pattern, 100_000, &on(EngineKind::Auto), &go());
    found.unwrap().to_string()
}

#[test]
fn identify_gives_the_published_answers() {
    let said = |name: &str, limit| {
        identify(&named(name), limit, &on(EngineKind::Auto), &go())
            .unwrap()
            .to_string()
    };
    for (name, expected) in [
        ("block", "still life; block; xs4_33"),
        (
            "pulsar",
            "oscillator with period 3; pulsar; xp3_co9nas0san9oczgoldlo0oldlogz1047210127401; \
             heat 42.67, volatility 0.73",
        ),
        (
            "lwss",
            "spaceship, moving (2, 0) every 4 generations: speed c/2 orthogonal; lightweight spaceship; xq4_6frc",
        ),
        (
            "glider",
            "spaceship, moving (1, 1) every 4 generations: speed c/4 diagonal; glider; xq4_153",
        ),
        ("gosper-glider-gun", "gun with period 30"),
        ("simkin-glider-gun", "gun with period 120"),
        ("diehard", "dies at generation 130"),
        (
            "r-pentomino",
            "settles at generation 1,103 with 116 cells (spaceships among them: 6)",
        ),
        (
            "acorn",
            "settles at generation 5,206 with 633 cells (spaceships among them: 13)",
        ),
    ] {
        assert_eq!(said(name, 100_000), expected);
    }
    for (name, limit) in [("acorn", 1000), ("r-pentomino", 1102)] {
        let answer = said(name, limit);
        assert!(answer.starts_with("unknown"), "{name}: {answer}");
    }
}

#[test]
fn gliders_that_will_meet_later_have_not_settled() {
    let glider = live_in(&named("glider"));
    let cells = &glider
        | &glider
            .iter()
            .map(|cell| Cell::new(2000 - cell.x, cell.y))
            .collect();
    let found = identify(
        &pattern_of(&cells, Rule::LIFE, Topology::Plane),
        100_000,
        &on(EngineKind::Auto),
        &go(),
    )
    .unwrap();
    assert!(found.lifespan.unwrap() > 3900, "{found}");
}

#[test]
fn what_grows_as_it_moves_has_its_period_and_speed() {
    // Paul Callahan found the last two, which become one and two block-laying switch engines.
    for (pattern, kind, period, speed) in [
        (named("puffer-2"), "puffer", 140, "c/2 orthogonal"),
        (named("pufferfish"), "puffer", 12, "c/2 orthogonal"),
        (named("space-rake"), "rake", 20, "c/2 orthogonal"),
        (
            parsed("6bo$4bob2o$4bobo$4bo$2bo$obo!"),
            "puffer",
            288,
            "c/12 diagonal",
        ),
        (
            parsed("8ob5o3b3o6b7ob5o!"),
            "linear growth",
            288,
            "c/12 diagonal",
        ),
    ] {
        let answer = said(&pattern);
        assert!(answer.starts_with(kind), "{answer}");
        let motion = format!("every {period} generations: speed {speed}");
        assert!(answer.ends_with(&motion), "{answer}");
    }
}

#[test]
fn an_oscillator_has_its_heat_and_volatility() {
    for (name, figures) in [
        ("blinker", "heat 4.00, volatility 0.80"),
        ("beacon", "heat 2.00, volatility 0.25"),
        ("pentadecathlon", "heat 22.40, volatility 1.00"),
    ] {
        let answer = said(&named(name));
        assert!(answer.ends_with(figures), "{answer}");
    }
}

#[test]
fn what_will_run_into_something_after_the_limit_is_unknown() {
    let block = live_in(&named("block"));
    for name in ["puffer-2", "space-rake", "lwss"] {
        let cells = live_in(&named(name));
        // Whichever way it goes, it meets a wall of blocks.
        let mut fenced = cells.clone();
        for along in (-20..40).step_by(4) {
            for far in [-1_000_000, 1_000_000] {
                fenced.extend(moved(&block, along, far));
                fenced.extend(moved(&block, far, along));
            }
        }
        let fenced = pattern_of(&fenced, Rule::LIFE, Topology::Plane);
        let found = identify(&fenced, 3000, &on(EngineKind::Auto), &go()).unwrap();
        assert!(found.to_string().starts_with("unknown"), "{name}: {found}");
    }
}

#[test]
fn the_lifespan_of_a_soup_is_when_its_population_begins_to_cycle() {
    for seed in 0..12 {
        let cells = live_in(&soup(Topology::Wrap(size(8, 8)), seed));
        let pattern = pattern_of(&cells, Rule::LIFE, Topology::Plane);
        let found = identify(&pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
        let Some(lifespan) = found.lifespan else {
            panic!("{seed}: {found}");
        };
        let after = |cells: &LiveCells, count| stepped(cells, Rule::LIFE, Topology::Plane, count);
        let settled = after(&cells, lifespan);
        assert_eq!(settled.len() as u64, found.final_population.unwrap_or(0));
        assert_eq!(after(&settled, 600).len(), settled.len(), "{seed}");
    }
}

#[test]
fn a_pattern_too_wide_for_floating_point_is_known_only_if_it_repeats() {
    let far = 1 << 60;
    let block = live_in(&named("block"));
    let blocks = &block | &moved(&block, far + 100_000, 100_000);
    let on_plane = |cells| pattern_of(cells, Rule::LIFE, Topology::Plane);
    assert!(said(&on_plane(&blocks)).starts_with("still life"));

    // It will hit the far block.
    let with_glider = &blocks | &moved(&live_in(&named("glider")), far, 0);
    assert!(said(&on_plane(&with_glider)).starts_with("unknown"));
}

#[test]
fn what_needs_its_board_gets_the_answer_of_that_board() {
    for (text, expected) in [
        // Zebra stripes, an agar.
        (
            "x = 6, y = 4, rule = B3/S23:T6,4\n6o2$6o!",
            "still life; on its board (6×4 torus)",
        ),
        // A quarter of a block.
        (
            "x = 20, y = 20, rule = B3/S23:S20\no!",
            "still life; on its board (20×20 sphere)",
        ),
        // The wall keeps a blinker from turning.
        (
            "x = 9, y = 9, rule = B3/S23:P9,9\n3b3o!",
            "dies at generation 2; on its board (9×9 dead border)",
        ),
    ] {
        assert_eq!(said(&parsed(text)), expected);
    }
}

#[test]
fn a_ship_that_goes_round_a_narrow_tube_still_moves_along_it() {
    let ring = parsed("x = 6, y = 4, rule = B3/S23:T0,4\no4bo$3b3o$o4bo$2bob2o!");
    let cells = live_in(&ring);
    let later = stepped(&cells, Rule::LIFE, ring.topology(), 4);
    assert_same(&later, &moved(&cells, 4, 0), "a period later");
    assert_eq!(
        said(&ring),
        "spaceship, moving (4, 0) every 4 generations: speed c orthogonal; on its board (∞×4 tube)"
    );
}

#[test]
fn a_soup_on_a_bounded_board_ends_as_the_sparse_step_finds() {
    let mut boards = unusual_boards(20, 14);
    boards.extend([board("T20,14"), board("P20,14")]);
    let bounded = boards
        .into_iter()
        .filter(|topology| area_of(*topology).width() <= 20);
    let bounded = bounded.filter(|topology| area_of(*topology).height() <= 20);
    for (seed, topology) in (0..).zip(bounded) {
        let pattern = soup(topology, seed);
        let repeat = plain_repeat(&pattern, 5000).unwrap();
        let last = stepped(&live_in(&pattern), Rule::LIFE, topology, repeat.since);
        let found = identify(&pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
        assert_eq!(found.lifespan, Some(repeat.since), "{topology}");
        assert_eq!(found.period.unwrap_or(1), repeat.period, "{topology}");
        assert_eq!(found.final_population.unwrap_or(0), last.len() as u64);
    }
}

#[test]
fn a_methuselah_has_its_usual_fate_only_on_a_board_with_room_for_it() {
    let on_torus = |side| {
        let torus = Topology::Wrap(size(side, side));
        named("r-pentomino").with_topology(torus).unwrap()
    };
    assert_eq!(said(&on_torus(2000)), said(&named("r-pentomino")));
    let cramped = on_torus(30);
    let repeat = plain_repeat(&cramped, 5000).unwrap();
    let found = identify(&cramped, 100_000, &on(EngineKind::Auto), &go()).unwrap();
    assert_eq!(found.lifespan, Some(repeat.since));
    assert_eq!(found.board.as_deref(), Some("30×30 torus"));
}

#[test]
fn a_gun_whose_stream_has_yet_to_reach_its_eater_has_its_period_in_words() {
    let eater = live_in(&named("gosper-gun-with-eater"));
    let eater: LiveCells = eater.into_iter().filter(|cell| cell.y >= 28).collect();
    let cells = &live_in(&named("gosper-glider-gun")) | &moved(&eater, 30, 30);
    let answer = said(&pattern_of(&cells, Rule::LIFE, Topology::Plane));
    assert!(answer.ends_with("an oscillator with period 30"), "{answer}");
}

#[test]
fn a_wickstretcher_is_linear_growth_with_its_least_period() {
    let answer = said(&parsed(TUBSTRETCHER));
    assert!(answer.starts_with("linear growth"), "{answer}");
    assert!(
        answer.ends_with("4 generations: speed c/4 diagonal"),
        "{answer}"
    );
}

#[test]
fn an_oscillator_that_only_stands_by_adds_nothing_to_a_guns_period() {
    let gun = live_in(&named("gosper-glider-gun"));
    let mut cells = &gun | &moved(&live_in(&named("figure-eight")), 14, -8);
    for phase in 0..16 {
        let answer = said(&pattern_of(&cells, Rule::LIFE, Topology::Plane));
        assert_eq!(answer, "gun with period 30", "in phase {phase}");
        cells = stepped(&cells, Rule::LIFE, Topology::Plane, 1);
    }
}

#[test]
fn ships_in_close_formation_and_large_ones_are_known_as_they_leave_ash_behind() {
    let glider = live_in(&named("glider"));
    let formation = &glider | &moved(&glider, 4, -4);
    for ships in [
        formation,
        live_in(&named("sir-robin")),
        live_in(&named("cordership")),
    ] {
        // It becomes a block in one generation.
        let cells = &ships | &set(&[(700, -9), (701, -9), (700, -8)]);
        let pattern = pattern_of(&cells, Rule::LIFE, Topology::Plane);
        let found = identify(&pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
        assert_eq!(
            (found.kind, found.lifespan),
            (IdentityKind::Settles, Some(1))
        );
    }
}

#[test]
fn the_window_knows_a_ship_across_every_join_as_the_whole_board_or_a_selection() {
    let ship = live_in(&named("lwss"));
    for topology in joined_boards(40) {
        let across_top = folded(&moved(&ship, 3, -22), topology);
        let across_left = folded(&moved(&ship, -22, 3), topology);
        for cells in [across_top, across_left] {
            let all = bounds_of(&cells);
            let mut driver = driver_on(pattern_of(&cells, Rule::LIFE, topology), EngineKind::Tiles);
            for area in [None, all] {
                driver.run(Command::Identify(area));
                let Some(Event::Identified { finding, .. }) = driver.events.last() else {
                    panic!("there was no answer on {topology}")
                };
                assert_eq!(finding.answer.apgcode.as_deref(), Some("xq4_6frc"));
            }
        }
    }
}

#[test]
fn the_program_identifies_on_the_files_board_unless_it_is_given_another() {
    let folder = tempfile::tempdir().unwrap();
    let text = "x = 12, y = 12, rule = B3/S23:K12*,12\n4b2o11$6b2o!";
    std::fs::write(folder.path().join("block.rle"), text).unwrap();
    let run = |arguments| finish(&mut program(folder.path(), arguments));
    let on_board = run("identify block.rle");
    assert_eq!(on_board.out, "still life; block; xs4_33\n");
    assert_eq!(on_board.err, "");
    assert_eq!(
        run("identify block.rle --edges none").out,
        "dies at generation 1\n"
    );
    let soups = run("identify --seeds 1..2 --rule B3/S23:T10,10 --json").json();
    assert_eq!(soups[1]["board"], "10×10 torus");
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_has_given_every_soup_before_the_one_that_it_names() {
    use std::io::{BufRead, BufReader};
    let folder = tempfile::tempdir().unwrap();
    let mut child = crate::long_runs::start_in(folder.path(), "identify --seeds 1..1e9");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut given = vec![lines.next().unwrap().unwrap()];
    crate::long_runs::interrupt(&child);
    given.extend(lines.map(Result::unwrap));
    for (seed, line) in (1..).zip(&given) {
        assert!(line.starts_with(&format!("seed {seed}: ")), "{line}");
    }
    let outcome = child.wait_with_output().unwrap();
    assert_eq!(outcome.status.code(), Some(130));
    let expected = format!("lifeboard: seed {}: interrupted\n", given.len() + 1);
    assert_eq!(String::from_utf8_lossy(&outcome.stderr), expected);
}
