//! Compare, and the search for a repeat.

use crate::parsed;
use crate::support::*;

fn timeline(pattern: &Pattern, engine: EngineKind) -> Timeline {
    Timeline::new(pattern.clone(), &on(engine), SnapshotPolicy::Never, &go()).unwrap()
}

#[test]
fn compare_catches_one_flipped_cell_and_names_its_generation() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    for every in [None, Some(50)] {
        let mut honest = timeline(&pattern, EngineKind::Sparse);
        let mut faulty = timeline(&pattern, EngineKind::Tiles);
        let before = compare(
            &mut faulty,
            Partner::Whole(&mut honest),
            37,
            every,
            &go(),
            &mut |_| (),
        )
        .unwrap();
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
        let found = compare(
            &mut faulty,
            Partner::Whole(&mut honest),
            100,
            every,
            &go(),
            &mut |_| (),
        )
        .unwrap();
        assert_eq!(found.generation, 37);
        assert_eq!(found.first_difference, Some(37));
        assert_eq!(found.difference.cells, [busy]);
    }
}

#[test]
fn compare_checks_a_whole_partner_from_the_start_and_windows_after_each_interval() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    let checked = |partner: Partner<&mut Timeline>, every| {
        let mut own = timeline(&pattern, EngineKind::Tiles);
        let mut generations = Vec::new();
        let on_step = &mut |generation| generations.push(generation);
        let verdict = compare(&mut own, partner, 40, every, &go(), on_step).unwrap();
        assert_eq!(verdict.checks, generations.len() as u64);
        generations
    };
    let whole = |every| {
        let mut reference = timeline(&pattern, EngineKind::Sparse);
        checked(Partner::Whole(&mut reference), every)
    };
    assert_eq!(whole(None), [0, 1, 3, 7, 15, 31, 40]);
    assert_eq!(whole(Some(35)), [0, 35, 40]);
    assert_eq!(checked(Partner::Windows(1), Some(35)), [32, 40]);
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
fn a_glider_repeats_on_a_torus_and_never_on_the_plane() {
    let torus = Topology::Wrap(size(9, 7));
    let find = |pattern: &Pattern, limit| {
        find_repeat(
            &mut timeline(pattern, EngineKind::Tiles),
            limit,
            &go(),
            &mut |_| Ok(()),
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
}

/// The first generation that repeats an earlier one, by keeping them all.
pub fn plain_repeat(pattern: &Pattern, limit: u64) -> Option<Repeat> {
    let mut seen = vec![live_in(pattern)];
    for now in 1..=limit {
        let next = sparse::step(seen.last().unwrap(), pattern.rule(), pattern.topology());
        if let Some(since) = seen.iter().position(|earlier| *earlier == next) {
            let since = since as u64;
            let period = now - since;
            return Some(Repeat { since, period });
        }
        seen.push(next);
    }
    None
}

#[test]
fn a_repeat_is_found_exactly_when_it_lies_inside_the_limit() {
    let on_torus = |name, side| named(name).with_topology(Topology::Wrap(size(side, side)));
    let mut patterns = ["tumbler", "twin-bees-shuttle", "diehard", "pi-heptomino"]
        .map(named)
        .to_vec();
    patterns.extend([
        on_torus("glider", 61).unwrap(),
        on_torus("loafer", 23).unwrap(),
    ]);
    for seed in 0..12 {
        patterns.push(soup(Topology::Wrap(size(24, 17 + seed)), seed));
        patterns.push(soup(Topology::Dead(size(20, 20)), seed));
    }
    for pattern in &patterns {
        let repeat = plain_repeat(pattern, 5000).unwrap();
        let end = repeat.since + repeat.period;
        for limit in [end - 1, end, end + 1, end + 239, 2 * end, u64::MAX] {
            let mut run = timeline(pattern, EngineKind::Tiles);
            let found = find_repeat(&mut run, limit, &go(), &mut |_| Ok(())).unwrap();
            assert_eq!(found, (limit >= end).then_some(repeat), "within {limit}");
        }
    }
}

#[test]
fn a_repeat_is_found_up_to_the_last_generation_that_can_be_counted() {
    let glider = named("glider").with_topology(Topology::Wrap(size(9, 7)));
    for mut pattern in [named("pulsar"), named("diehard"), glider.unwrap()] {
        let repeat = plain_repeat(&pattern, 5000).unwrap();
        let end = repeat.since + repeat.period;
        for room in [0, end - 1, end, end + 1, end + 300] {
            let first = u64::MAX - room;
            *generation_of(&mut pattern) = first;
            let expected = (room >= end).then(|| Repeat {
                since: first + repeat.since,
                ..repeat
            });
            for engine in [EngineKind::Auto, EngineKind::Tiles] {
                let mut run = timeline(&pattern, engine);
                let found = find_repeat(&mut run, u64::MAX, &go(), &mut |_| Ok(())).unwrap();
                assert_eq!(found, expected, "with {room} generations left");
            }
        }
    }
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
        let error = find_repeat(&mut first, 1000, &go(), &mut |_| Ok(())).unwrap_err();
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
