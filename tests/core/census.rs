//! What the census makes of boards whose objects are known.

use crate::parsed;
use crate::support::*;

struct Counted {
    /// Each name with its count, in the order of the names.
    objects: Vec<(&'static str, u64)>,
    unsettled_cells: u128,
    unsettled: Unsettled,
}

fn counted(cells: &LiveCells, topology: Topology) -> Counted {
    let pattern = pattern_of(cells, Rule::LIFE, topology);
    let found = census(&mut start(&pattern, &on(EngineKind::Tiles)), &go()).unwrap();
    let mut objects: Vec<_> = found
        .objects
        .iter()
        .map(|entry| (entry.name.unwrap(), entry.count))
        .collect();
    objects.sort_unstable();
    Counted {
        objects,
        unsettled_cells: found.unsettled_cells,
        unsettled: found.unsettled,
    }
}

#[test]
fn a_census_parts_what_only_touches_and_joins_what_needs_its_parts() {
    let placed = [
        ("block", 0, 0),
        ("block", 3, 0),
        ("pulsar", 30, 0),
        ("beacon", 60, 0),
        ("aircraft-carrier", 80, 0),
        ("pentadecathlon", 0, 40),
        ("glider", 2040, 2045),
        ("r-pentomino", 300, 300),
    ];
    let cells: LiveCells = placed
        .iter()
        .flat_map(|&(name, x, y)| moved(&live_in(&named(name)), x, y))
        .collect();
    let expected = vec![
        ("aircraft carrier", 1),
        ("beacon", 1),
        ("block", 2),
        ("glider", 1),
        ("pentadecathlon", 1),
        ("pulsar", 1),
    ];
    let found = counted(&cells, Topology::Plane);
    assert_eq!(found.objects, expected);
    assert_eq!(found.unsettled_cells, 5);
    let later = stepped(&cells, Rule::LIFE, Topology::Plane, 7);
    assert_eq!(counted(&later, Topology::Plane).objects, expected);
}

#[test]
fn a_census_joins_objects_across_the_seams() {
    for side in [20, 5001] {
        let topology = Topology::Wrap(size(side, side));
        let area = area_of(topology);
        let wrapped = |at: i64| area.left + (at - 6).rem_euclid(side as i64);
        let cells = live_in(&named("pulsar"))
            .iter()
            .map(|cell| Cell::new(wrapped(cell.x), wrapped(cell.y)))
            .collect();
        let found = counted(&cells, topology);
        assert_eq!(found.objects, [("pulsar", 1)]);
        assert_eq!(found.unsettled_cells, 0);
    }
}

#[test]
fn a_census_knows_a_ship_with_sparks_in_every_phase() {
    for (id, name) in [
        ("lwss", "lightweight spaceship"),
        ("mwss", "middleweight spaceship"),
        ("hwss", "heavyweight spaceship"),
    ] {
        let ship = live_in(&named(id));
        for generation in 0..4 {
            let phase = stepped(&ship, Rule::LIFE, Topology::Plane, generation);
            let found = counted(&phase, Topology::Plane);
            assert_eq!(found.objects, [(name, 1)], "at {generation}");
            assert_eq!(found.unsettled_cells, 0, "{name} at {generation}");
        }
    }
}

/// Each kind's apgcode with its count, for a board on which all has settled.
fn codes_in(pattern: &Pattern) -> Vec<(String, u64)> {
    let found = census(&mut start(pattern, &on(EngineKind::Tiles)), &go()).unwrap();
    assert_eq!(found.unsettled_cells, 0);
    let objects = found.objects.into_iter();
    objects.map(|entry| (entry.apgcode, entry.count)).collect()
}

#[test]
fn a_still_life_that_splits_into_four_parts_but_not_into_two_is_split() {
    // Gabriel Nivasch found it.
    let quad = "8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o3bo$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!";
    let mut parts = 0;
    let mut cells = 0;
    for (code, count) in codes_in(&parsed(quad)) {
        let part = live_in(&parsed(&code));
        assert_eq!(stepped(&part, Rule::LIFE, Topology::Plane, 1), part);
        parts += count;
        cells += count * part.len() as u64;
    }
    assert!(parts >= 4, "{parts}");
    assert_eq!(cells, 34);
}

#[test]
fn an_oscillator_of_a_long_period_is_one_object_with_the_blocks_that_it_needs() {
    // Achim Flammenkamp found it.
    let p144 = "2o24b2o$2o24b2o$18b2o$17bo2bo$18b2o$14bo$13bobo$12bo3bo$12bo2bo2$12bo2bo$\
                11bo3bo$12bobo$13bo$8b2o$7bo2bo$8b2o$2o24b2o$2o24b2o!";
    for (pattern, prefix) in [
        (named("twin-bees-shuttle"), "xp46_"),
        (parsed(p144), "xp144_"),
    ] {
        let codes = codes_in(&pattern);
        assert!(
            matches!(&codes[..], [(code, 1)] if code.starts_with(prefix)),
            "{codes:?}"
        );
    }
}

#[test]
fn no_part_of_something_unsettled_is_an_object() {
    for name in [
        "gosper-glider-gun",
        "simkin-glider-gun",
        "diehard",
        "collision-block",
    ] {
        let cells = live_in(&named(name));
        let found = counted(&cells, Topology::Plane);
        assert_eq!(found.objects, [], "{name}");
        assert_eq!(found.unsettled_cells, cells.len() as u128, "{name}");
    }
}

#[test]
fn a_guns_stream_is_counted_and_the_gun_is_not() {
    for (name, period, gliders) in [
        ("gosper-glider-gun", 30, 120),
        ("simkin-glider-gun", 120, 8),
    ] {
        let gun = live_in(&named(name));
        let cells = stepped(&gun, Rule::LIFE, Topology::Plane, period * gliders);
        let found = counted(&cells, Topology::Plane);
        let made = (cells.len() - gun.len()) as u64 / 5;
        assert_eq!(found.objects, [("glider", made)], "{name}");
        assert_eq!(found.unsettled_cells, gun.len() as u128, "{name}");
    }
}

#[test]
fn a_long_row_of_objects_is_counted_however_close_they_are() {
    for (id, name, dx, dy) in [
        ("glider", "glider", 4, 4),
        ("lwss", "lightweight spaceship", 9, 0),
        ("block", "block", 3, 0),
        ("cordership", "7-engine Cordership", 120, 120),
    ] {
        let one = live_in(&named(id));
        let count = 2400 / dx;
        let row = (0..count).flat_map(|index| moved(&one, dx * index, dy * index));
        let mut cells: LiveCells = row.collect();
        for phase in 0..2 {
            let found = counted(&cells, Topology::Plane);
            assert_eq!(found.objects, [(name, count as u64)], "in phase {phase}");
            assert_eq!(found.unsettled_cells, 0, "{name} in phase {phase}");
            cells = stepped(&cells, Rule::LIFE, Topology::Plane, 1);
        }
    }
}

#[test]
fn what_is_left_unsettled_has_its_reason() {
    let glider = live_in(&named("glider"));
    let collision = &glider | &moved(&live_in(&named("block")), 100, 100);
    let long_barge = (0..600).flat_map(|along| [(along + 1, along), (along, along + 1)]);
    let long_barge = set(&Vec::from_iter(long_barge));
    let stripe = set(&Vec::from_iter((-10..10).map(|x| (x, 0))));
    let stripes = &stripe | &moved(&stripe, 0, -2);
    for (cells, topology, expected) in [
        (live_in(&named("acorn")), Topology::Plane, [7, 0, 0, 0]),
        (collision, Topology::Plane, [0, 9, 0, 0]),
        (glider, board("P50,50"), [0, 5, 0, 0]),
        (long_barge, Topology::Plane, [0, 0, 1200, 0]),
        (stripes, board("T20,4"), [0, 0, 0, 40]),
        (set(&[(-10, -10)]), board("S20"), [0, 0, 0, 1]),
    ] {
        let found = counted(&cells, topology).unsettled;
        let found = [
            found.active,
            found.disturbed,
            found.too_large,
            found.held_by_edges,
        ];
        assert_eq!(found, expected, "on {topology}");
    }
}

#[test]
fn what_repeats_only_on_its_board_is_held_by_its_edges_whatever_its_period() {
    // A ship that is joined to itself round the torus, and comes back every 44 generations.
    let ring = parsed("x = 6, y = 4, rule = B3/S23:T44,4\no4bo$3b3o$o4bo$2bob2o!");
    let found = counted(&live_in(&ring), ring.topology());
    assert_eq!(found.unsettled.held_by_edges, 10);
}

fn run(arguments: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    finish(&mut program(folder.path(), arguments))
}

#[test]
fn the_program_gives_the_reasons_in_words_and_in_json() {
    let text = run("census acorn --gens 0").out;
    assert!(text.contains("7 unsettled cells are active"), "{text}");
    let json = run("census acorn --gens 0 --json").json();
    assert_eq!(json[0]["unsettled"]["active"], 7);
}

/// Checks a stopped batch against a whole one that ends at its last seed.
fn assert_is_total_so_far(soups: &str, out: &[u8], err: &[u8]) {
    let total: serde_json::Value = serde_json::from_slice(out).unwrap();
    let last_seed = total["last_seed"].as_u64().unwrap();
    let whole = &run(&format!("{soups} --seeds 1..{last_seed}")).json()[0];
    for field in ["population", "objects", "unsettled"] {
        assert_eq!(total[field], whole[field]);
    }
    let err = String::from_utf8_lossy(err);
    assert!(err.contains(&format!("seed {}: ", last_seed + 1)), "{err}");
}

#[test]
fn a_batch_in_which_a_soup_passes_the_budget_gives_the_total_before_it() {
    // Under this rule most small soups die or settle, and a few grow without end.
    let soups = "census --size 5 --edges none --rule B34/S34 --engine tiles --gens 3000 --json";
    let stopped = run(&format!("{soups} --seeds 1..10000 --max-memory 1M"));
    assert_eq!(stopped.status, 2, "{}", stopped.err);
    assert!(stopped.err.contains("memory budget"), "{}", stopped.err);
    assert_is_total_so_far(soups, stopped.out.as_bytes(), stopped.err.as_bytes());
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_gives_the_total_so_far() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;
    let folder = tempfile::tempdir().unwrap();
    let soups = "census --size 16 --edges none --engine tiles --gens 500 --json";
    let mut command = program(folder.path(), &format!("{soups} --seeds 1..1e9"));
    command.env("RUST_LOG", "lifeboard::cli::census=debug");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap());
    let mut lines = log.by_ref().lines();
    assert!(lines.any(|line| line.unwrap().contains("counted the soup of seed 3")));
    crate::long_runs::interrupt(&child);
    let mut err = Vec::new();
    log.read_to_end(&mut err).unwrap();
    let outcome = child.wait_with_output().unwrap();
    assert_eq!(outcome.status.code(), Some(130));
    assert_is_total_so_far(soups, &outcome.stdout, &err);
}
