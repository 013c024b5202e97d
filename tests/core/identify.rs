//! What `identify` says of patterns whose fates are published.

use crate::parsed;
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
