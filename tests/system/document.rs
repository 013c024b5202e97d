//! The document on a GPU.

use crate::gpu::{QUICK, auto_with, in_small_textures, pretending};
use crate::support::driver::{Driver, assert_comparison_is_of_one_generation};
use crate::support::gpu::AdapterClass;
use crate::support::*;
use crate::{Need, on_gpu};
use std::time::Duration;

fn unsaved(pattern: &Pattern, setup: &Setup) -> Driver {
    Driver::with(pattern.clone(), setup, &Store::new(None))
}

fn a_board_too_big_is_refused_and_the_current_one_survives() {
    let pattern = soup(Topology::Wrap(size(60, 60)), 1);
    let mut setup = in_small_textures(QUICK, 8192);
    let capacity = setup.capacity.as_mut().unwrap();
    capacity.memory = 1 << 20;
    capacity.memory_is_known = true;
    let resize = |size| Command::Edit(Edit::SetTopology(Topology::Wrap(size)));

    let mut driver = unsaved(&pattern, &setup);
    let refusal = driver
        .attempt(resize(size(9000, 9000)))
        .unwrap()
        .to_string();
    assert_same(&driver.cells(), &live_in(&pattern), "after the refusal");
    let (_, fitting) = refusal
        .rsplit_once("the largest square that fits is ")
        .unwrap();
    let fitting: Size = fitting.parse().unwrap();
    assert!(fitting.width() > 1500);
    driver.run(resize(fitting));
}

fn auto_runs_a_glider_on_a_board_that_no_adapter_holds() {
    let vast = Topology::Wrap(size(2_000_000_000, 2_000_000_000));
    let pattern = named("glider").with_topology(vast).unwrap();
    let mut driver = unsaved(&pattern, &on_gpu(QUICK).with_engine(EngineKind::Auto));
    driver.edit(Edit::SetRule("highlife".parse().unwrap()));
    driver.travel(Travel::To(8));
    assert_same(
        &driver.cells(),
        &moved(&live_in(&pattern), 2, 2),
        "two periods on",
    );
}

fn a_lost_device_costs_no_cell_and_no_command() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    let setup = Setup {
        devices: Devices::default(),
        ..on_gpu(QUICK)
    };
    let run = |cells: &LiveCells, generations| {
        stepped(cells, Rule::LIFE, pattern.topology(), generations)
    };
    let mut driver = unsaved(&pattern, &setup);
    driver.travel(Travel::To(10));
    driver.flip(0, 0);
    let edited = &run(&live_in(&pattern), 10) ^ &set(&[(0, 0)]);
    let at = |generation: u64| run(&edited, generation - 10);

    // The loss is met while stepping, while reading, while idle and while editing. The board moves
    // on between them, since three losses in one place give the adapter up.
    for (generation, command, expected) in [
        (10, Command::Travel(Travel::To(30)), at(30)),
        (31, Command::Export, at(31)),
        (32, Command::CheckDevice, at(32)),
        (
            33,
            Command::Edit(Edit::BeginStroke(Cell::new(3, 4), Brush::PLAIN)),
            &at(33) ^ &set(&[(3, 4)]),
        ),
    ] {
        driver.travel(Travel::To(generation));
        driver.events.clear();
        let gpu = setup.devices.gpu().unwrap();
        gpu.device.destroy();
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        driver.run(command.clone());
        assert!(driver.was_told("the GPU was reset"), "{command:?}");
        assert_same(&driver.cells(), &expected, &format!("{command:?}"));
    }
}

fn a_device_lost_in_a_comparison_is_rebuilt_and_compared_again() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    let setup = Setup {
        devices: Devices::default(),
        ..on_gpu(QUICK)
    };
    let mut driver = unsaved(&pattern, &setup);
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.travel(Travel::To(40));
    let gpu = setup.devices.gpu().unwrap();
    gpu.device.destroy();
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    driver.travel(Travel::To(80));

    assert!(driver.was_told("the GPU was reset"));
    let expected = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 80);
    assert_same(&driver.cells(), &expected, "the board");
    let verdict = driver.status.verdict.as_ref().unwrap();
    assert_eq!((verdict.generation, verdict.first_difference), (80, None));
}

fn a_hidden_board_keeps_its_textures_and_can_do_without_them() {
    let pattern = soup(Topology::Wrap(size(200, 100)), 1);
    let setup = on_gpu(QUICK);
    let mut driver = unsaved(&pattern, &setup);
    driver.travel(Travel::To(30));
    let expected = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 30);
    for is_dropped in [false, true] {
        driver.hide();
        driver.tick();
        if is_dropped {
            setup.spares.drop_all();
        }
        driver.look(ViewRequest::default());
        assert_same(&driver.cells(), &expected, "the board");
        assert_eq!(driver.status.engine, EngineKind::Gpu);
    }
}

fn in_the_window_a_new_rule_is_stepped_on_the_cpu_and_waits_for_no_kernel() {
    let pattern = Pattern::soup(size(256, 256), Density::HALF, 1);
    let setup = Setup {
        pace: Pace::INTERACTIVE,
        ..on(EngineKind::Auto)
    };
    let rule: Rule = "B36/S2-i3".parse().unwrap();
    for command in [
        Command::Edit(Edit::SetRule(rule)),
        Command::TryRule(RuleChange::To(rule)),
    ] {
        let mut driver = unsaved(&pattern, &setup);
        assert_eq!(driver.status.engine, EngineKind::Gpu);
        driver.run(command);
        driver.travel(Travel::To(3));
        assert_eq!(driver.status.engine, EngineKind::Tiles);
        let expected = stepped(&live_in(&pattern), rule, pattern.topology(), 3);
        assert_same(&driver.cells(), &expected, "the board");
    }
}

/// As in a window on a real GPU, which has been named.
fn watched_on_a_card(pattern: &Pattern, pace: Pace) -> Driver {
    let setup = Setup {
        pace,
        shape: Some(QUICK.parse().unwrap()),
        ..pretending(AdapterClass::Compact)
    };
    let mut driver = unsaved(pattern, &setup);
    driver.look(ViewRequest::default());
    driver
}

/// Any board is then too large for the CPU to step while a kernel compiles.
const AS_IF_HUGE: Pace = Pace {
    most_interim_tiles: 0,
    ..Pace::INTERACTIVE
};

#[track_caller]
fn try_rule_until_play_waits(driver: &mut Driver, rule: Rule) {
    driver.submit(Command::TryRule(RuleChange::To(rule)));
    driver.until("play stands still for the kernel", |status| {
        let label = status.busy.as_ref().map(|busy| busy.label);
        status.rule == rule && label == Some("Preparing the kernel")
    });
}

fn assert_has_run_exactly(driver: &mut Driver, pattern: &Pattern) {
    let mut reference = start(pattern, &on(EngineKind::Sparse));
    reference.advance(driver.status.generation, &go()).unwrap();
    assert_same(&driver.cells(), &live_on(&mut reference), "the board");
}

fn a_named_gpu_lends_its_board_to_the_cpu_until_the_new_rule_is_compiled() {
    let pattern = Pattern::soup(size(100, 70), Density::HALF, 1);
    let mut driver = watched_on_a_card(&pattern, Pace::INTERACTIVE);
    for rule in ["B3/S2-i34q", "345/2/4"] {
        let rule: Rule = rule.parse().unwrap();
        driver.submit(Command::TryRule(RuleChange::To(rule)));
        driver.run(Command::TogglePlay);
        assert_eq!(driver.status.engine, EngineKind::Tiles);
        assert!(driver.status.is_in_interim);

        wait_until("the GPU has the board again", || {
            driver.travel(Travel::Step(1));
            driver.status.engine == EngineKind::Gpu
        });
        assert!(!driver.status.is_in_interim);
        assert_has_run_exactly(&mut driver, &pattern.clone().with_rule(rule));
    }
}

/// A device of its own, so that no other test's kernels are counted.
fn where_compiling_holds_up_the_window(pace: Pace) -> Setup {
    let mut gpu = Devices::default().gpu().unwrap();
    gpu.profile.compiling_blocks_device = true;
    let mut setup = on_gpu(QUICK);
    setup.devices = Devices::default();
    setup.devices.provide(Ok(gpu));
    setup.pace = pace;
    setup
}

/// Clicks through some rules, and then leaves the last alone.
fn assert_only_the_last_rule_is_compiled(setup: &Setup, compares: bool) {
    let gpu = setup.devices.gpu().unwrap();
    let pattern = Pattern::soup(size(100, 70), Density::HALF, 1);
    // The shaders that edit and read any board of four states are counted too, so they come first.
    let mut earlier = unsaved(&pattern.clone().with_rule("2/2/4".parse().unwrap()), setup);
    earlier.flip(0, 0);
    earlier.cells();

    let mut driver = unsaved(&pattern, setup);
    let rules: [Rule; 3] = ["345/2/4", "B36/S23", "B3/S2-i34q"].map(|rule| rule.parse().unwrap());
    let kernels_before = gpu.pipelines.kernel_count();
    for rule in rules {
        driver.submit(Command::TryRule(RuleChange::To(rule)));
        driver.tick();
        // Activity colours look ahead, which needs a kernel too.
        let layers = if rule.states() == 2 {
            Layers::CellsAndChanges
        } else {
            Layers::Cells
        };
        driver.look_at(
            layers,
            ViewRequest {
                compares,
                wants_overview: true,
                ..ViewRequest::default()
            },
        );
        driver.wait(Duration::from_millis(800));
        let status = &driver.status;
        assert_eq!((status.rule, status.generation), (rule, 0));
        assert_eq!(status.engine, EngineKind::Gpu);
        assert_eq!(status.verdict.is_some(), compares);
        let label = status.busy.as_ref().map(|busy| busy.label);
        assert_eq!(label, Some("Preparing the kernel"));
        assert_eq!(gpu.pipelines.kernel_count(), kernels_before);
    }

    driver.until("the board plays on", |status| status.generation > 0);
    assert!(gpu.pipelines.kernel_count() > kernels_before);
    driver.run(Command::TogglePlay);
    assert_has_run_exactly(&mut driver, &pattern.with_rule(rules[2]));
}

fn a_huge_board_compiles_no_rule_until_the_clicks_have_stopped() {
    let setup = where_compiling_holds_up_the_window(AS_IF_HUGE);
    assert_only_the_last_rule_is_compiled(&setup, false);
}

fn a_compared_board_compiles_no_rule_until_the_clicks_have_stopped() {
    let setup = where_compiling_holds_up_the_window(Pace::INTERACTIVE);
    assert_only_the_last_rule_is_compiled(&setup, true);
}

fn a_soup_that_waits_for_its_kernel_has_its_own_colours_and_no_speed() {
    let setup = where_compiling_holds_up_the_window(AS_IF_HUGE);
    let pattern = Pattern::soup(size(512, 512), Density::HALF, 1);
    let mut driver = unsaved(&pattern, &setup);
    driver.look(ViewRequest {
        distant: Some(VisibleRegion {
            area: rect(-256, -256, 512, 512),
            level: 3,
            layers: Layers::Cells,
        }),
        speed: Speed::at_notch(8),
        ..ViewRequest::default()
    });
    driver.until("the colours are fitted", |status| status.ramp.is_some());
    let fresh_ramp = driver.status.ramp;
    driver.run(Command::TogglePlay);
    driver.until("the soup has thinned", |status| {
        status.generations_per_second > 0.0 && status.ramp != fresh_ramp
    });

    let rule = "B36/S23".parse().unwrap();
    driver.submit(Command::TryRule(RuleChange::To(rule)));
    driver.wait(Duration::from_millis(500));
    assert_eq!(driver.status.generation, 0);
    assert_eq!(driver.status.ramp, fresh_ramp);
    assert_eq!(driver.status.generations_per_second, 0.0);
}

fn a_board_has_no_speed_while_a_card_compiles_its_kernel() {
    let pattern = Pattern::soup(size(256, 256), Density::HALF, 1);
    let mut driver = watched_on_a_card(&pattern, AS_IF_HUGE);
    driver.run(Command::TogglePlay);
    driver.until("it has a speed", |status| {
        status.generations_per_second > 0.0
    });

    let rule: Rule = "B3/S2-i34q".parse().unwrap();
    try_rule_until_play_waits(&mut driver, rule);
    assert_eq!(driver.status.generations_per_second, 0.0);
    driver.until("it has a speed again", |status| {
        status.generations_per_second > 0.0
    });
}

fn a_step_that_is_asked_for_does_not_wait_for_the_clicks_to_stop() {
    let setup = where_compiling_holds_up_the_window(AS_IF_HUGE);
    let pattern = Pattern::soup(size(100, 70), Density::HALF, 1);
    let mut driver = unsaved(&pattern, &setup);
    let rule: Rule = "345/2/4".parse().unwrap();
    driver.submit(Command::Edit(Edit::SetRule(rule)));
    driver.submit(Command::Travel(Travel::Step(1)));
    driver.wait(Duration::from_millis(500));
    assert_eq!(driver.status.generation, 1);
    assert_has_run_exactly(&mut driver, &pattern.with_rule(rule));
}

fn where_compiling_holds_up_the_window_no_rule_that_is_only_tried_is_compiled() {
    let setup = where_compiling_holds_up_the_window(Pace {
        interim_time: Duration::MAX,
        ..Pace::INTERACTIVE
    });
    let gpu = setup.devices.gpu().unwrap();
    let pattern = Pattern::soup(size(100, 70), Density::HALF, 1);
    let mut driver = unsaved(&pattern, &setup);
    let kernels_before = gpu.pipelines.kernel_count();
    for rule in ["B36/S23", "345/2/4", "B3/S2-i34q"] {
        let rule: Rule = rule.parse().unwrap();
        driver.run(Command::TryRule(RuleChange::To(rule)));
        // Going back starts the soup again, which must not end the interim either.
        driver.travel(Travel::To(20));
        driver.travel(Travel::To(7));
        assert_eq!(driver.status.engine, EngineKind::Tiles);
        assert_has_run_exactly(&mut driver, &pattern.clone().with_rule(rule));
    }
    assert_eq!(gpu.pipelines.kernel_count(), kernels_before);

    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.until("the GPU is compared", |status| {
        let verdict = status.verdict.as_ref();
        verdict.is_some_and(|verdict| verdict.own.engine == EngineKind::Gpu)
    });
}

fn a_comparison_takes_clicks_while_its_kernels_are_compiled() {
    let pattern = Pattern::soup(size(100, 70), Density::HALF, 1);
    let mut driver = watched_on_a_card(&pattern, Pace::INTERACTIVE);
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    for rule in ["B36/S23", "B3/S2-i34q"] {
        let rule: Rule = rule.parse().unwrap();
        try_rule_until_play_waits(&mut driver, rule);
        assert_eq!(driver.status.generation, 0);
    }
    driver.until("the engines are compared", |status| {
        let verdict = status.verdict.as_ref();
        verdict.is_some_and(|verdict| verdict.generation >= 3)
    });
    let verdict = driver.status.verdict.as_ref().unwrap();
    assert_eq!(verdict.own.engine, EngineKind::Gpu);
    assert_eq!(verdict.first_difference, None);
}

fn cancelling_the_wait_for_a_kernel_pauses_the_board() {
    let mut driver =
        watched_on_a_card(&Pattern::soup(size(256, 256), Density::HALF, 1), AS_IF_HUGE);
    driver.cancel_when_shown("Preparing the kernel");
    driver.submit(Command::TogglePlay);
    driver.until("it plays", |status| status.playing);
    driver.until("it is paused", |status| {
        !status.playing && status.busy.is_none()
    });
}

fn a_click_is_not_held_up_by_the_kernel_of_the_click_before() {
    let pattern = Pattern::soup(size(256, 256), Density::HALF, 1);
    let mut driver = watched_on_a_card(&pattern, AS_IF_HUGE);
    driver.run(Command::TogglePlay);
    let rules: [Rule; 3] = ["B36/S23", "B3/S2-i34q", "345/2/4"].map(|rule| rule.parse().unwrap());
    for rule in rules {
        try_rule_until_play_waits(&mut driver, rule);
        assert_eq!(driver.status.generation, 0);
        assert_eq!(driver.status.engine, EngineKind::Gpu);
    }

    driver.until("the board plays on", |status| status.generation >= 3);
    driver.run(Command::TogglePlay);
    assert_has_run_exactly(&mut driver, &pattern.with_rule(rules[2]));
}

fn identify_copies_a_board_from_the_device() {
    let glider = named("glider").with_topology(Topology::Wrap(size(200, 100)));
    let mut driver = unsaved(&glider.unwrap(), &on_gpu(QUICK));
    driver.run(Command::Identify(None));
    let Some(Event::Identified { finding, .. }) = driver.events.last() else {
        panic!("there was no answer")
    };
    assert_eq!(finding.answer.period, Some(4));
}

fn a_cancelled_fill_needs_no_replay() {
    let pattern = soup(Topology::Wrap(size(70, 50)), 1);
    let mut driver = unsaved(&pattern, &on_gpu(QUICK));
    driver.travel(Travel::To(30));
    driver.cancel_when_shown("Filling");
    let fill = Soup {
        seed: 1,
        density: Density::HALF,
        area: rect(0, 0, 9, 9),
    };
    driver.submit(Command::Edit(Edit::Fill(fill)));
    for _ in 0..3 {
        driver.tick();
        assert!(driver.status.busy.is_none(), "{:?}", driver.status.busy);
    }
    let expected = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 30);
    assert_same(&driver.cells(), &expected, "the board");
}

fn every_figure_of_a_comparison_is_of_one_generation() {
    let pattern = soup(Topology::Wrap(size(128, 64)), 1).with_rule("day & night".parse().unwrap());
    assert_comparison_is_of_one_generation(&pattern, &on_gpu(QUICK));
}

fn a_long_day_on_all_engines_matches_the_model() {
    use EngineKind::{Auto, Gpu, Hashlife, Sparse, Tiles};
    long_day::run(
        &on_gpu("plain,2,1,16"),
        &[Auto, Gpu, Gpu, Hashlife, Sparse, Tiles],
        500,
    );
}

fn a_board_that_auto_has_on_tiles_is_compared_with_the_gpu() {
    let setup = auto_with(gpu::AdapterClass::Compact);
    let mut driver = unsaved(&soup(Topology::Wrap(size(70, 50)), 1), &setup);
    driver.look(ViewRequest {
        compares: true,
        ..ViewRequest::default()
    });
    driver.travel(Travel::To(40));
    let verdict = driver.status.verdict.as_ref().unwrap();
    assert_eq!(verdict.own.engine, EngineKind::Tiles);
    assert_eq!(verdict.partner.engine, EngineKind::Gpu);
    assert_eq!(verdict.generation, 40);
    assert_eq!(verdict.first_difference, None);
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            a_board_too_big_is_refused_and_the_current_one_survives,
            auto_runs_a_glider_on_a_board_that_no_adapter_holds,
            a_lost_device_costs_no_cell_and_no_command,
            a_device_lost_in_a_comparison_is_rebuilt_and_compared_again,
            identify_copies_a_board_from_the_device,
            a_hidden_board_keeps_its_textures_and_can_do_without_them,
            in_the_window_a_new_rule_is_stepped_on_the_cpu_and_waits_for_no_kernel,
            a_click_is_not_held_up_by_the_kernel_of_the_click_before,
            cancelling_the_wait_for_a_kernel_pauses_the_board,
            a_named_gpu_lends_its_board_to_the_cpu_until_the_new_rule_is_compiled,
            where_compiling_holds_up_the_window_no_rule_that_is_only_tried_is_compiled,
            a_comparison_takes_clicks_while_its_kernels_are_compiled,
            a_huge_board_compiles_no_rule_until_the_clicks_have_stopped,
            a_compared_board_compiles_no_rule_until_the_clicks_have_stopped,
            a_soup_that_waits_for_its_kernel_has_its_own_colours_and_no_speed,
            a_board_has_no_speed_while_a_card_compiles_its_kernel,
            a_step_that_is_asked_for_does_not_wait_for_the_clicks_to_stop,
            a_cancelled_fill_needs_no_replay,
            a_board_that_auto_has_on_tiles_is_compared_with_the_gpu,
            every_figure_of_a_comparison_is_of_one_generation,
            a_long_day_on_all_engines_matches_the_model;
    }
}
