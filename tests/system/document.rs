//! The document on a GPU.

use crate::Need;
use crate::gpu::{QUICK, in_small_textures};
use crate::on_gpu;
use crate::support::*;

fn a_board_too_big_is_refused_and_the_current_one_survives() {
    let pattern = soup(Topology::Wrap(size(60, 60)), 1);
    let mut setup = in_small_textures(QUICK, 8192);
    setup
        .capacity
        .iter_mut()
        .for_each(|capacity| (capacity.memory, capacity.memory_is_known) = (1 << 20, true));
    let mut document = Document::new(pattern.clone(), &setup, &go()).unwrap();
    let error = document
        .change(Change::Topology(Topology::Wrap(size(9000, 9000))), &go())
        .unwrap_err()
        .to_string();
    let fitting: Size = error
        .rsplit_once("the largest square that fits is ")
        .unwrap()
        .1
        .parse()
        .unwrap();
    assert_same(
        &live_on(document.board()),
        &live_in(&pattern),
        "after the refusal",
    );
    assert!(
        fitting.width() > 1500
            && document
                .change(Change::Topology(Topology::Wrap(fitting)), &go())
                .is_ok()
    );
}

fn auto_runs_a_glider_on_a_board_that_no_adapter_holds() {
    let pattern = named("glider")
        .with_topology(Topology::Wrap(size(2_000_000_000, 2_000_000_000)))
        .unwrap();
    let mut document = Document::new(
        pattern.clone(),
        &on_gpu(QUICK).with_engine(EngineKind::Auto),
        &go(),
    )
    .unwrap();
    document
        .change(Change::Rule("highlife".parse().unwrap()), &go())
        .unwrap();
    document.go_to(8, &go()).unwrap();
    assert_same(
        &live_on(document.board()),
        &moved(&live_in(&pattern), 2, 2),
        "two periods on",
    );
}

fn a_lost_device_is_recovered_from() {
    let (pattern, setup) = (
        soup(Topology::Wrap(size(70, 50)), 1),
        Setup {
            devices: Devices::default(),
            ..on_gpu(QUICK)
        },
    );
    let expected = |generations| {
        stepped(
            &(&stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 10) ^ &set(&[(0, 0)])),
            Rule::LIFE,
            pattern.topology(),
            generations,
        )
    };
    let start = Start::Fresh {
        pattern: pattern.clone(),
        plays: false,
        is_kept: false,
    };
    let session = Session::start(
        start,
        setup.clone(),
        Store::new(None),
        |_, _, _| Ok(Thumbnail::default()),
        || (),
    );
    session.work("", |desk, progress| {
        desk.document.go_to(10, progress).and_then(|()| {
            desk.document
                .change(Change::Flip(tiles(&set(&[(0, 0)]))), progress)
        })
    });
    // The first loss is met while stepping, and the second while reading.
    for generation in [30, 30] {
        session.work("", move |desk, progress| {
            desk.document
                .timeline
                .setup()
                .devices
                .gpu()
                .unwrap()
                .device
                .destroy();
            desk.document.go_to(generation, progress)?;
            desk.document.board().snapshot().map(drop)
        });
        let (answer, mut cells) = (
            session.ask("", |desk, _| Ok(live_on(desk.document.board()))),
            None,
        );
        wait_until("the board is back", || {
            cells = answer.take();
            cells.is_some()
        });
        assert_same(&cells.unwrap().unwrap(), &expected(20), "after the loss");
        assert!(
            session
                .take_notices()
                .iter()
                .any(|notice| notice.contains("The GPU was reset"))
        );
    }
}

fn a_long_day_on_all_engines_matches_the_model() {
    use EngineKind::{Auto, Gpu, Hashlife, Sparse, Tiles};
    long_day::run(
        &on_gpu("plain,2,1,16"),
        &[Auto, Gpu, Gpu, Hashlife, Sparse, Tiles],
        500,
    );
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            a_board_too_big_is_refused_and_the_current_one_survives,
            auto_runs_a_glider_on_a_board_that_no_adapter_holds,
            a_lost_device_is_recovered_from,
            a_long_day_on_all_engines_matches_the_model;
    }
}
