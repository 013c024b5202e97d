//! Compare, identify, census and the search for a repeat.

use crate::support::*;

fn timeline(pattern: &Pattern, engine: EngineKind) -> Timeline {
    Timeline::new(pattern.clone(), &on(engine), 0, &go()).unwrap()
}

#[test]
fn compare_catches_one_flipped_cell_and_names_its_generation() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    for every in [None, Some(50)] {
        let mut honest = timeline(&pattern, EngineKind::Sparse);
        let mut faulty = timeline(&pattern, EngineKind::Tiles);
        let before = compare([&mut honest, &mut faulty], 37, every, &go(), &mut |_| ()).unwrap();
        assert_eq!(before.difference.count, 0);
        let busy = live_on(faulty.board())
            .into_iter()
            .min_by_key(|cell| cell.x.abs() + cell.y.abs())
            .unwrap();
        faulty
            .apply(Change::Flip(tiles(&set(&[(busy.x, busy.y)]))), &go())
            .unwrap();
        honest.seek(0, &go()).unwrap();
        faulty.seek(0, &go()).unwrap();
        let found = compare([&mut honest, &mut faulty], 100, every, &go(), &mut |_| ()).unwrap();
        assert_eq!(found.generation, 37);
        assert_eq!(found.difference.cells, [busy]);
    }
}

#[test]
fn a_light_cone_check_catches_a_flipped_cell_at_the_seam() {
    for topology in [
        Topology::Wrap(size(501, 400)),
        Topology::Dead(size(501, 400)),
    ] {
        let mut board = start(&soup(topology, 1), &on(EngineKind::Tiles));
        let mut first = Sampler::cut(&mut board, 6, 20).unwrap();
        let mut second = Sampler::cut(&mut board, 6, 20).unwrap();
        board.advance(20, &go()).unwrap();
        assert_eq!(first.check(&mut board).unwrap().count, 0);
        board
            .paint(&tiles(&set(&[(-250, -200)])), Ink::Flip)
            .unwrap();
        assert_eq!(
            second.check(&mut board).unwrap().cells[0],
            Cell::new(-250, -200)
        );
    }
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
            "oscillator with period 3; pulsar; xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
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
    for (name, limit) in [("acorn", 1000), ("pufferfish", 500)] {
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
fn a_repeat_is_found_with_its_first_generation_and_least_period() {
    let torus = Topology::Wrap(size(9, 7));
    let find = |pattern: &Pattern, limit| {
        find_repeat(
            &mut timeline(pattern, EngineKind::Tiles),
            limit,
            &go(),
            &mut |_| (),
        )
        .unwrap()
    };
    assert_eq!(
        find(&named("glider").with_topology(torus).unwrap(), u64::MAX),
        Some(Repeat {
            since: 0,
            period: 4 * 63
        })
    );
    assert_eq!(find(&named("glider"), 2000), None);
    for seed in 0..6 {
        let pattern = soup(Topology::Wrap(size(24, 24)), seed);
        let mut seen = vec![live_in(&pattern)];
        let expected = loop {
            let next = sparse::step(seen.last().unwrap(), Rule::LIFE, pattern.topology());
            if let Some(since) = seen.iter().position(|earlier| *earlier == next) {
                break Repeat {
                    since: since as u64,
                    period: (seen.len() - since) as u64,
                };
            }
            seen.push(next);
        };
        assert_eq!(find(&pattern, u64::MAX), Some(expected));
        assert_eq!(find(&pattern, seen.len() as u64 - 1), None);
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

fn parsed(text: &str) -> Pattern {
    let options = formats::ReadOptions::within(&Budget::unlimited());
    formats::read(&formats::Input::bytes("test", text), &options).unwrap()
}

/// A square of side `2^level` with a block in every 8×8 cells.
fn field_of_blocks(level: u32) -> Pattern {
    let mut text = "[M2]\n$$..**$..**$\n".to_owned();
    for level in 4..=level {
        text += &format!("{level} {0} {0} {0} {0}\n", level - 3);
    }
    parsed(&text)
}

#[test]
fn a_tree_with_too_many_cells_to_read_is_refused() {
    for level in [24, 38, 50] {
        let pattern = field_of_blocks(level);
        let mut first = timeline(&pattern, EngineKind::Hashlife);
        let mut second = timeline(&pattern, EngineKind::Hashlife);
        let error = difference(first.board(), second.board(), &go()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        let error = find_repeat(&mut first, 1000, &go(), &mut |_| ()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        let error = census(first.board(), &go()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    }
}

#[test]
fn a_tree_whose_bounds_and_population_overstate_its_tiles_is_compared() {
    // A tile for each of these cells would take 576 MB, but they lie in under 300.
    let solid = "1000o$".repeat(1000);
    let pattern = parsed(&format!("x = 0, y = 0\n{solid}1000000000$1000000000bo!"));
    let setup = Setup {
        budget: Budget::new(64 << 20),
        ..on(EngineKind::Hashlife)
    };
    let mut first = start(&pattern, &setup);
    let mut second = start(&pattern, &setup);
    assert_eq!(difference(&mut first, &mut second, &go()).unwrap().count, 0);
}
