//! Rules that are not totalistic, and the shifted torus and the Klein bottle, on the GPU.

use super::activity::always_listed;
use super::{FILL, FLIP, advance_by, device_of, in_small_textures, torus};
use crate::support::driver::driver_on;
use crate::support::*;
use crate::{Need, on_gpu};

/// It has two lengths of pass to compile.
const SHORT: &str = "plain,2,1,32";

/// Edits at the top left and at the bottom right, between steps of both lengths.
fn script_for(width: u64, height: u64) -> Script {
    let corner = [
        width.saturating_sub(3) as u16,
        height.saturating_sub(3) as u16,
        9,
        9,
    ];
    vec![
        (6, FLIP, [0, 0, 9, 9], 1),
        (3, FILL, corner, 2),
        advance_by(10),
    ]
}

fn every_family_of_rule_conforms() {
    for family in FAMILIES {
        let pattern = soup(torus(131, 40), 1).with_rule(family.rule(1));
        assert_conforms(&on_gpu("plain,1,1,32"), &pattern, &vec![advance_by(5)]);
    }
}

fn assert_conforms_with_no_symmetry(shape: &str) {
    let rule = Family::Map(22).rule(1);
    for suffix in ["T131,40", "T131,40+7"] {
        let pattern = soup(board(suffix), 1).with_rule(rule);
        assert_conforms(&on_gpu(shape), &pattern, &vec![advance_by(32)]);
    }
}

fn the_patch_kernel_runs_gates_and_a_halo_buffer() {
    assert_conforms_with_no_symmetry("patch,16,1,96");
}

fn the_subgroup_kernel_runs_gates_and_a_halo_buffer() {
    assert_conforms_with_no_symmetry("subgroup,2,2,16");
}

fn twisted_boards_conform_at_awkward_sizes() {
    for setup in [on_gpu(SHORT), always_listed(on_gpu(SHORT))] {
        for (width, height) in [(1, 2), (6, 3), (17, 30), (128, 20), (130, 66), (254, 2)] {
            for topology in twisted_boards(width, height) {
                assert_conforms(&setup, &soup(topology, 1), &script_for(width, height));
            }
        }
    }
}

fn the_longest_pass_reaches_across_a_twist_and_many_images() {
    for (width, height) in [(5, 6), (134, 40)] {
        for topology in twisted_boards(width, height) {
            let pattern = soup(topology, 1).with_rule("replicator".parse().unwrap());
            assert_conforms(&on_gpu("patch,16,1,96"), &pattern, &vec![advance_by(32)]);
        }
    }
}

fn a_rule_without_the_mirror_of_a_klein_bottle_goes_a_generation_at_a_time() {
    let rule = Family::Map(22).rule(1);
    for suffix in ["K130*+1,40", "K130,40*"] {
        let mut life = start(&soup(board(suffix), 1), &on_gpu(SHORT));
        life.advance(4, &go()).unwrap();
        let before = live_on(&mut life);
        life.set_rule(rule, &go()).unwrap();
        life.advance(9, &go()).unwrap();
        assert_same(
            &live_on(&mut life),
            &stepped(&before, rule, board(suffix), 9),
            suffix,
        );
        assert_eq!(device_of(&life).kernel.generations, 1);
    }
}

fn sleeping_blocks_wake_across_a_twist() {
    for topology in twisted_boards(390, 260) {
        assert_sleep_is_exact(&always_listed(on_gpu(SHORT)), topology);
    }
}

fn a_twisted_board_of_many_textures_conforms() {
    let setup = in_small_textures(SHORT, 512);
    for topology in twisted_boards(20, 1300) {
        let pattern = soup(topology, 1);
        assert!(device_of(&start(&pattern, &setup)).texture_borders.len() > 2);
        assert_conforms(&setup, &pattern, &script_for(20, 1300));
    }
}

fn views_of_a_klein_bottle_count_its_own_cells_alone() {
    assert_densities(&on_gpu(SHORT), board("K141,77*"));
}

fn a_rule_that_is_changed_on_the_way_is_replayed_on_a_shifted_torus() {
    for_all(1, any_rule(), |rule| {
        let pattern = soup(board("T70+9,40"), 1);
        let mut driver = driver_on(pattern.clone(), EngineKind::Gpu);
        driver.travel(Travel::To(2));
        driver.edit(Edit::SetRule(rule));
        driver.travel(Travel::To(4));
        driver.travel(Travel::Back(1));
        let before = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 2);
        assert_same(
            &driver.cells(),
            &stepped(&before, rule, pattern.topology(), 1),
            "the board",
        );
    });
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            every_family_of_rule_conforms,
            the_patch_kernel_runs_gates_and_a_halo_buffer,
            twisted_boards_conform_at_awkward_sizes,
            the_longest_pass_reaches_across_a_twist_and_many_images,
            a_rule_without_the_mirror_of_a_klein_bottle_goes_a_generation_at_a_time,
            sleeping_blocks_wake_across_a_twist,
            a_twisted_board_of_many_textures_conforms,
            a_rule_that_is_changed_on_the_way_is_replayed_on_a_shifted_torus,
            views_of_a_klein_bottle_count_its_own_cells_alone;
        [Need::Subgroups] =>
            the_subgroup_kernel_runs_gates_and_a_halo_buffer;
    }
}
