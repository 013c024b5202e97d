//! What the census makes of boards whose objects are known.

use crate::parsed;
use crate::support::*;

struct Counted {
    /// Each name with its count, in the order of the names.
    objects: Vec<(&'static str, u64)>,
    unsettled_cells: u128,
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
