//! `auto` on bounded boards, and cycles on a GPU.

use super::tuning::{assert_equals_tiles, pretending};
use super::{QUICK, torus};
use crate::support::gpu::AdapterClass;
use crate::support::*;
use crate::{Need, on_gpu};
use EngineKind::{Auto, Gpu, Tiles};

/// With the adapter taken for one of this class.
pub fn auto_with(class: AdapterClass) -> Setup {
    Setup {
        shape: Some(QUICK.parse().unwrap()),
        ..pretending(class).with_engine(Auto)
    }
}

fn watched(setup: Setup) -> Setup {
    Setup {
        pace: Pace::INTERACTIVE,
        ..setup
    }
}

fn glider_on(side: u64) -> Pattern {
    named("glider").with_topology(torus(side, side)).unwrap()
}

fn a_board_starts_on_the_gpu_if_it_is_huge_or_watched() {
    let real = auto_with(AdapterClass::Compact);
    let software = auto_with(AdapterClass::Software);
    let huge = soup(torus(16384, 16384), 1);
    for (pattern, setup, expected) in [
        (&huge, real.clone(), Gpu),
        (&huge, software.clone(), Tiles),
        (&soup(torus(1024, 1024), 1), real.clone(), Tiles),
        (&glider_on(100_000), real.clone(), Tiles),
        (&glider_on(100_000), watched(real), Tiles),
        (&glider_on(1024), watched(software), Gpu),
    ] {
        let topology = pattern.topology();
        assert_eq!(start(pattern, &setup).kind(), expected, "{topology}");
    }
}

/// No GPU makes a pass over a list as quickly as the CPU steps one glider.
fn a_quiet_board_moves_from_the_gpu_to_tiles_with_its_cells() {
    let pattern = glider_on(300);
    let mut board = start(
        &pattern,
        &watched(auto_with(AdapterClass::Compact)).really_stepping(),
    );
    assert_eq!(board.kind(), Gpu);
    wait_until("tiles have taken over", || {
        board.advance(1 << 15, &go()).unwrap();
        board.kind() == Tiles
    });
    let into_period = board.generation() % 1200;
    let expected = stepped(
        &live_in(&pattern),
        Rule::LIFE,
        pattern.topology(),
        into_period,
    );
    assert_same(&live_on(&mut board), &expected, "after the move");

    board
        .restart(&pattern, &board.setup().clone(), &go())
        .unwrap();
    assert_eq!(board.kind(), Tiles);
}

fn in_the_window_a_gpu_that_was_compiled_in_the_background_takes_its_trial() {
    let pattern = Pattern::soup(size(2048, 2048), Density::HALF, 1);
    let rule: Rule = "B2-a/S12".parse().unwrap();
    let setup = watched(auto_with(AdapterClass::Compact)).really_stepping();
    let mut board = start(&pattern, &setup);
    board.set_rule(rule, &go()).unwrap();
    assert_eq!(board.kind(), Tiles);
    let gpu = setup.devices.gpu().unwrap();
    let kernels_before = gpu.pipelines.kernel_count();
    wait_until("a kernel has been compiled", || {
        board.advance_toward(u64::MAX, &go()).unwrap();
        gpu.pipelines.kernel_count() > kernels_before
    });
    board.advance(2000, &go()).unwrap();
    assert_equals_tiles(&mut board, &pattern.with_rule(rule));
}

fn a_named_gpu_gets_its_board_back_when_the_interim_is_over_or_the_cpu_has_no_room() {
    let pattern = soup(torus(1500, 1500), 1);
    let rule: Rule = "B36/S23".parse().unwrap();
    for (budget, engine_at_first) in [(Budget::unlimited(), Tiles), (Budget::new(200 << 10), Gpu)] {
        let mut setup = watched(on_gpu(QUICK));
        setup.pace.interim_time = std::time::Duration::ZERO;
        setup.budget = budget;
        let mut board = start(&pattern, &setup);
        board.set_rule(rule, &go()).unwrap();
        assert_eq!(board.kind(), engine_at_first);
        wait_until("the GPU has stepped", || {
            board.advance(1, &go()).unwrap();
            board.kind() == Gpu
        });
        assert_equals_tiles(&mut board, &pattern.clone().with_rule(rule));
    }
}

fn a_board_that_outgrows_its_budget_moves_to_the_gpu() {
    let small_budget = Setup {
        budget: Budget::new(200 << 10),
        ..auto_with(AdapterClass::Compact)
    };
    let explosion = soup(torus(8, 8), 1).with_rule("seeds".parse().unwrap());
    let pattern = pattern_of(&live_in(&explosion), explosion.rule(), torus(1500, 1500));
    let mut board = start(&pattern, &small_budget);
    assert_eq!(board.kind(), Tiles);
    board.advance(900, &go()).unwrap();
    assert_eq!(board.kind(), Gpu);
    assert_equals_tiles(&mut board, &pattern);

    let full = soup(torus(1500, 1500), 1);
    let &Cells::Soup(everywhere) = cells_of(&full) else {
        panic!("a soup is kept as its seed");
    };
    let mut board = start(&glider_on(1500), &small_budget);
    board.fill(everywhere, &go()).unwrap();
    assert_eq!(board.kind(), Gpu);
    assert_equals_tiles(&mut board, &full);
}

fn outside_the_window_a_software_adapter_is_no_way_out_of_a_small_budget() {
    let setup = Setup {
        budget: Budget::new(200 << 10),
        ..auto_with(AdapterClass::Software)
    };
    let refusal = Board::new(&soup(torus(1500, 1500), 1), &setup, &go())
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("memory budget"), "{refusal}");
}

/// The board is so busy, for so long, that the GPU is given a trial.
fn a_rival_on_a_lost_device_costs_the_board_nothing() {
    let setup = auto_with(AdapterClass::Compact).really_stepping();
    let gpu = setup.devices.gpu().unwrap();
    let pattern = soup(torus(2048, 2048), 1).with_rule("seeds".parse().unwrap());
    let mut board = start(&pattern, &setup);
    gpu.device.destroy();
    wait_until("the trial has met the loss", || {
        board.advance_toward(1 << 40, &go()).unwrap();
        gpu.is_lost()
    });
    assert_eq!(board.kind(), Tiles);
}

fn a_glider_goes_round_its_torus_a_quadrillion_times_on_the_gpu() {
    let pattern = glider_on(200);
    let mut board = start(&pattern, &on_gpu(QUICK));
    board.advance(800 * 10u64.pow(15) + 37, &go()).unwrap();
    let expected = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 37);
    assert_same(&live_on(&mut board), &expected, "far on");
}

fn a_watched_gpu_keeps_few_kernels_of_earlier_rules_and_boards() {
    let mut setup = watched(Setup {
        shape: Some("plain,1,1,32".parse().unwrap()),
        ..on(Gpu)
    });
    setup.pace.most_interim_tiles = 0;
    let pipelines = setup.devices.gpu().unwrap().pipelines;
    let pattern = soup(torus(128, 64), 1);
    let mut board = start(&pattern, &setup);
    for turn in 0..12 {
        let rule = format!("B{}/S{}", 3 + turn / 6, turn % 6).parse().unwrap();
        if turn % 2 == 0 {
            board = start(&pattern.clone().with_rule(rule), &setup);
        } else {
            board.set_rule(rule, &go()).unwrap();
        }
        board.advance(1, &go()).unwrap();
        // Eight earlier ones at most, and its own.
        assert_eq!(pipelines.kernel_count(), turn.min(8) + 1);
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            a_board_starts_on_the_gpu_if_it_is_huge_or_watched,
            a_watched_gpu_keeps_few_kernels_of_earlier_rules_and_boards,
            a_quiet_board_moves_from_the_gpu_to_tiles_with_its_cells,
            a_board_that_outgrows_its_budget_moves_to_the_gpu,
            a_named_gpu_gets_its_board_back_when_the_interim_is_over_or_the_cpu_has_no_room,
            in_the_window_a_gpu_that_was_compiled_in_the_background_takes_its_trial,
            outside_the_window_a_software_adapter_is_no_way_out_of_a_small_budget,
            a_rival_on_a_lost_device_costs_the_board_nothing,
            a_glider_goes_round_its_torus_a_quadrillion_times_on_the_gpu;
    }
}
