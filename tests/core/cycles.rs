//! A bounded board that repeats goes to any generation by a remainder, and only where that is
//! right.

use crate::support::*;
use EngineKind::{Auto, Sparse, Tiles};

const FAR: u64 = 1_000_000_000_000_000_003;

/// A glider goes round this torus in 4 × lcm(60, 45)  generations.
fn circling_glider() -> (Pattern, u64) {
    let topology = Topology::Wrap(size(60, 45));
    (named("glider").with_topology(topology).unwrap(), 720)
}

fn by_sparse_step(pattern: &Pattern, generations: u64) -> LiveCells {
    stepped(
        &live_in(pattern),
        pattern.rule(),
        pattern.topology(),
        generations,
    )
}

#[test]
fn a_glider_on_a_torus_is_in_the_right_place_after_a_quintillion_generations() {
    let (pattern, period) = circling_glider();
    for engine in [Auto, Tiles] {
        let mut board = start(&pattern, &on(engine));
        board.advance(FAR, &go()).unwrap();
        assert_eq!(board.generation(), FAR);
        assert_same(
            &live_on(&mut board),
            &by_sparse_step(&pattern, FAR % period),
            "far on",
        );
    }
}

#[test]
fn a_gun_on_a_torus_ends_in_the_ash_that_the_sparse_step_finds() {
    let topology = Topology::Wrap(size(100, 90));
    let pattern = named("gosper-glider-gun").with_topology(topology).unwrap();
    let mut seen = vec![live_in(&pattern)];
    let since = loop {
        let next = sparse::step(&seen[seen.len() - 1], Rule::LIFE, topology);
        match seen.iter().position(|earlier| *earlier == next) {
            Some(since) => break since,
            None => seen.push(next),
        }
    };
    let cycle = &seen[since..];

    let mut board = start(&pattern, &on(Auto));
    board.advance(FAR, &go()).unwrap();
    let expected = &cycle[((FAR - since as u64) % cycle.len() as u64) as usize];
    assert_same(&live_on(&mut board), expected, "far on");
}

#[test]
fn an_edit_or_a_new_rule_ends_the_cycle() {
    let (pattern, _) = circling_glider();
    let everywhere = area_of(pattern.topology());
    let new_soup = Soup {
        seed: 1,
        density: Density::HALF,
        area: everywhere,
    };
    let changes: [&dyn Fn(&mut Board); 5] = [
        &|board| board.paint(&tiles(&set(&[(9, 9)])), Ink::Flip).unwrap(),
        &|board| board.clear(everywhere).unwrap(),
        &|board| board.fill(new_soup, &go()).unwrap(),
        &|board| board.set_rule("seeds".parse().unwrap(), &go()).unwrap(),
        &|board| board.restart(&pattern, &on(Tiles), &go()).unwrap(),
    ];
    for change in changes {
        let mut board = start(&pattern, &on(Tiles));
        board.advance(FAR, &go()).unwrap();
        assert!(board.is_in_cycle());
        change(&mut board);
        assert!(!board.is_in_cycle());
    }
}

#[test]
fn the_reference_and_a_comparison_really_step() {
    let (pattern, period) = circling_glider();
    for (setup, periods) in [(on(Sparse), 200), (on(Tiles).really_stepping(), 5000)] {
        let mut board = start(&pattern, &setup);
        board.advance(periods * period, &go()).unwrap();
        assert!(!board.is_in_cycle(), "{}", setup.engine);
    }
}

#[test]
fn the_program_says_when_it_has_skipped_periods() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = finish(&mut program(
        folder.path(),
        "run glider --size 64 --gens 1e18",
    ));
    assert!(outcome.out.contains("population 5"), "{}", outcome.out);
    assert!(
        outcome.out.contains("skipping whole periods"),
        "{}",
        outcome.out
    );
}

#[test]
fn going_back_along_a_cycle_needs_no_replay_and_stops_at_an_edit() {
    let (pattern, period) = circling_glider();
    let mut timeline =
        Timeline::new(pattern.clone(), &on(Auto), SnapshotPolicy::Never, &go()).unwrap();
    timeline.seek(FAR, &go()).unwrap();
    timeline.step_toward(FAR - 1, &go()).unwrap();
    assert!(timeline.generation() > FAR / 2);
    timeline.seek(FAR - 1, &go()).unwrap();
    let before = by_sparse_step(&pattern, (FAR - 1) % period);
    assert_same(&live_on(timeline.board()), &before, "one back");

    let everywhere = area_of(pattern.topology());
    timeline.apply(Change::Clear(everywhere), &go()).unwrap();
    timeline.seek(2 * FAR, &go()).unwrap();
    timeline.seek(FAR / 2, &go()).unwrap();
    let halfway = by_sparse_step(&pattern, FAR / 2 % period);
    assert_same(&live_on(timeline.board()), &halfway, "before the edit");
    timeline.seek(3 * FAR, &go()).unwrap();
    assert_eq!(timeline.board().count().unwrap().population, 0);
}

#[test]
fn a_cycle_leads_to_the_last_generation_that_can_be_counted() {
    let (mut pattern, period) = circling_glider();
    for generations in [5, 1000, FAR] {
        *generation_of(&mut pattern) = u64::MAX - generations;
        let mut board = start(&pattern, &on(Tiles));
        board.advance(generations, &go()).unwrap();
        let expected = by_sparse_step(&pattern, generations % period);
        assert_same(&live_on(&mut board), &expected, "the last");
    }
}
