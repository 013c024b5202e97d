//! A search on the GPU finds just what it does on the CPU.

use super::auto_with;
use crate::support::gpu::AdapterClass;
use crate::support::searches::*;
use crate::support::*;
use crate::{Need, on_gpu};

/// The CPU runs this many first.
const WARM_UP: u64 = 256;

fn assert_finds_the_same(plan: &SearchPlan, soups: u64, setup: &Setup) -> SoupSearch {
    let mut search = search_of(plan, 0..WARM_UP + soups, setup);
    assert_eq!(
        run_out(&mut search),
        on_tiles(plan, 0..WARM_UP + soups),
        "{plan:?}"
    );
    search
}

fn life_soups_are_counted_the_same_and_few_are_handed_back() {
    let search = assert_finds_the_same(
        &plan_of("k_test", "life", "C1", 100_000),
        1000,
        &on_gpu("usual"),
    );
    assert!(search.handed_back() < 10, "{}", search.handed_back());
}

fn soups_of_other_rules_and_symmetries_are_counted_the_same() {
    for (rule, symmetry) in SEARCHED.iter().skip(1).step_by(2) {
        let search = assert_finds_the_same(
            &plan_of("k_test", rule, symmetry, 1500),
            100,
            &on_gpu("usual"),
        );
        assert!(
            search.handed_back() < 70,
            "{rule}: {}",
            search.handed_back()
        );
    }
}

fn ships_that_collide_far_out_and_a_switch_engine_are_handed_back() {
    let plan = plan_of("k_lifeboard002", "life", "C1", 100_000);
    for soup in [13_095, 46_859] {
        let soups = soup - WARM_UP..soup + 1;
        let mut search = search_of(&plan, soups.clone(), &on_gpu("usual"));
        assert_eq!(run_out(&mut search), on_tiles(&plan, soups));
        assert_eq!(search.handed_back(), 1);
    }
}

fn soups_that_use_up_the_pool_are_handed_back() {
    let search = assert_finds_the_same(
        &plan_of("k_test", "B1/S1", "C1", 100_000),
        300,
        &on_gpu("usual"),
    );
    assert_eq!(search.handed_back(), 300);
}

fn a_lost_device_costs_a_search_no_soup() {
    let plan = plan_of("k_test", "tlife", "C1", 2000);
    let setup = Setup {
        devices: Devices::default(),
        pace: Pace {
            slice: std::time::Duration::from_micros(10),
            ..Pace::BATCH
        },
        ..on_gpu("usual")
    };
    let mut search = search_of(&plan, 0..600, &setup);
    while search.findings_so_far().soup_count() < WARM_UP {
        search.advance(&go()).unwrap();
    }
    let gpu = setup.devices.gpu().unwrap();
    gpu.device.destroy();
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    assert_eq!(run_out(&mut search), on_tiles(&plan, 0..600));
    let faults = search.take_device_faults();
    assert!(
        faults[0].to_string().contains("the search goes on"),
        "{faults:?}"
    );
}

fn auto_searches_on_the_cpu_until_the_gpu_has_compiled_its_shaders() {
    let plan = plan_of("k_test", "life", "C1", 1500);
    let setup = Setup {
        pace: Pace {
            slice: std::time::Duration::from_micros(10),
            ..Pace::BATCH
        },
        ..auto_with(AdapterClass::Compact)
    };
    let pipelines = setup.devices.gpu().unwrap().pipelines;
    let mut search = search_of(&plan, 0..1 << 40, &setup);
    let mut soups_before = 0;
    wait_until("the GPU has taken over", || {
        soups_before = search.findings_so_far().soup_count();
        let kernels_before = pipelines.kernel_count();
        search.advance(&go()).unwrap();
        assert!(search.adapter().is_none() || kernels_before == 2);
        search.adapter().is_some()
    });
    assert!(soups_before > 0);

    while search.findings_so_far().soup_count() < soups_before + WARM_UP {
        search.advance(&go()).unwrap();
    }
    let findings = search.findings(&go()).unwrap();
    let expected = on_tiles(&plan, 0..findings.soup_count());
    assert_eq!(findings.counts, expected.counts);
}

fn opengl_counts_the_same_soups() {
    let setup = Setup {
        devices: Devices::new(Some("(gl)".to_owned())),
        ..on_gpu("usual")
    };
    let search = assert_finds_the_same(&plan_of("k_test", "life", "C1", 1500), 150, &setup);
    assert!(search.handed_back() < 50, "{}", search.handed_back());
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            life_soups_are_counted_the_same_and_few_are_handed_back,
            soups_of_other_rules_and_symmetries_are_counted_the_same,
            ships_that_collide_far_out_and_a_switch_engine_are_handed_back,
            soups_that_use_up_the_pool_are_handed_back,
            auto_searches_on_the_cpu_until_the_gpu_has_compiled_its_shaders,
            a_lost_device_costs_a_search_no_soup;
        [Need::OpenGl] =>
            opengl_counts_the_same_soups;
    }
}
