//! Where a soup settles, and the axis of time that shows it.

use crate::support::action::Action;
use crate::support::driver::{Driver, driver_on, recent_saves, scratch_store};
use crate::support::*;
use crate::workbench::Bench;
use egui::Key;
use std::time::Duration;

const FLAT_OUT: Speed = Speed {
    notch: 5,
    flat_out: true,
};

fn small_soup(seed: u64) -> Pattern {
    Pattern::soup(size(24, 24), Density::HALF, seed)
}

/// By keeping every generation of the sparse step.
fn settling_of(pattern: &Pattern) -> Cycle {
    let mut seen = vec![live_in(pattern)];
    loop {
        let next = stepped(seen.last().unwrap(), pattern.rule(), pattern.topology(), 1);
        if let Some(since) = seen.iter().position(|earlier| *earlier == next) {
            let period = (seen.len() - since) as u64;
            return Cycle {
                since: since as u64,
                period,
            };
        }
        seen.push(next);
    }
}

fn play(driver: &mut Driver, speed: Speed) {
    driver.look(ViewRequest {
        speed,
        step_size: 1,
        ..ViewRequest::default()
    });
    driver.submit(Command::TogglePlay);
}

fn until_paused_where_settled(driver: &mut Driver) {
    driver.until("it pauses", |status| {
        status.settling.is_some() && !status.playing && status.busy.is_none()
    });
}

#[test]
fn a_soup_pauses_once_at_the_first_generation_that_comes_again() {
    for seed in 1..=4 {
        let soup = small_soup(seed);
        let expected = settling_of(&soup);
        let mut driver = driver_on(soup.clone(), EngineKind::Tiles);
        play(&mut driver, FLAT_OUT);
        until_paused_where_settled(&mut driver);
        assert_eq!(driver.status.settling, Some(expected), "seed {seed}");
        assert_eq!(driver.status.generation, expected.since);
        let ash = stepped(&live_in(&soup), Rule::LIFE, soup.topology(), expected.since);
        assert_same(&driver.cells(), &ash, "where it paused");

        driver.submit(Command::TogglePlay);
        driver.until("it plays on", |status| status.generation > 20_000_000);
        assert_eq!(driver.status.settling, Some(expected));
    }
}

#[test]
fn it_is_still_said_after_a_restart_and_after_an_edit_is_undone() {
    let (store, _folder) = scratch_store();
    let mut driver = Driver::with(small_soup(1), &on(EngineKind::Tiles), &store);
    play(&mut driver, FLAT_OUT);
    until_paused_where_settled(&mut driver);
    let settling = driver.status.settling;
    driver.flip(0, 0);
    assert_eq!(driver.status.settling, None);
    driver.travel(Travel::Undo);
    assert_eq!(driver.status.settling, settling);
    driver.travel(Travel::To(5000));
    assert_eq!(driver.restart().status.settling, settling);
    assert_eq!(recent_saves(&store).len(), 1);
}

#[test]
fn a_far_jump_learns_it_too_and_stays_where_it_was_sent() {
    let mut driver = driver_on(small_soup(1), EngineKind::Tiles);
    driver.travel(Travel::To(1 << 40));
    driver.wait(Duration::from_secs(1));
    assert_eq!(driver.status.settling, Some(settling_of(&small_soup(1))));
    assert_eq!(driver.status.generation, 1 << 40);
    let samples = driver.status.curve.samples();
    assert!(
        samples
            .iter()
            .filter(|sample| sample.generation < 200)
            .count()
            > 5
    );
}

#[test]
fn an_oscillator_is_never_paused() {
    let pulsar = named("pulsar").with_topology(Topology::Wrap(size(32, 32)));
    let mut driver = driver_on(pulsar.unwrap(), EngineKind::Tiles);
    play(&mut driver, FLAT_OUT);
    driver.until("it has gone far", |status| {
        status.generation > 20_000_000 && status.settling.is_some()
    });
    assert_eq!(
        driver.status.settling,
        Some(Cycle {
            since: 0,
            period: 3
        })
    );
    assert!(driver.status.playing);
}

#[test]
fn a_soup_that_has_not_settled_says_how_much_of_it_is_burning() {
    let bounded = Pattern::soup(size(128, 128), Density::HALF, 1);
    for soup in [
        bounded.clone(),
        bounded.with_topology(Topology::Plane).unwrap(),
    ] {
        let mut driver = driver_on(soup.clone(), EngineKind::Tiles);
        driver.travel(Travel::To(900));
        driver.until("it has been counted", |status| status.burning.is_some());
        let now = driver.cells();
        let later = stepped(&now, Rule::LIFE, soup.topology(), 6);
        let squares = |cells: &LiveCells| {
            LiveCells::from_iter(cells.iter().map(|cell| Cell::new(cell.x >> 5, cell.y >> 5))).len()
                as f32
        };
        let expected = squares(&(&now ^ &later)) / squares(&now);
        assert!(0.0 < expected && expected < 1.0);
        assert_eq!(driver.status.burning, Some(expected));
    }
}

#[test]
fn the_window_says_it_and_its_axis_of_time_turns_logarithmic_and_zooms() {
    let since = settling_of(&small_soup(1)).since;
    assert_eq!(since, 1155);
    let mut bench = Bench::with(small_soup(1));
    bench.act(Action::Send(Command::Travel(Travel::To(200_000_000))));
    bench.until("it is known", |app| app.board.status.settling.is_some());
    bench.settle();
    assert!(bench.shows("Settled at generation 1,155, period 2"));
    assert!(bench.app().board.time_axis().share_of(since) > 0.2);

    bench.command(Key::CloseBracket);
    assert!(bench.app().board.time_axis().first > 1000);
    bench.click("Whole run");
    bench.click("Logarithmic time");
    let axis = bench.app().board.time_axis();
    assert_eq!((axis.first, axis.is_logarithmic), (0, false));
}

#[test]
fn identify_does_not_take_the_generation_that_it_is_asked_at_for_the_one_that_settled() {
    let mut bench = Bench::with(named("r-pentomino"));
    bench.act(Action::Send(Command::Travel(Travel::To(2000))));
    bench.act(Action::Identify);
    assert!(bench.shows("has settled already, with 116 cells"));
}
