//! The tests that need something of the machine: an adapter, Golly, a display or a language.
//! One whose need is not met is ignored with the reason; with `CI` or `LIFEBOARD_TEST_ALL` set, it fails.

#[path = "../support/mod.rs"]
mod support;

mod frames;
mod golly;
mod gpu;
mod listings;
mod window;

use libtest_mimic::{Arguments, Completion, Trial};
use std::sync::LazyLock;
use support::gpu::Gpu;
use support::{Devices, EngineKind, Setup};

#[derive(Clone, Copy)]
enum Need {
    Adapter,
    Subgroups,
    OpenGl,
    Program(&'static str),
}

static DEVICES: LazyLock<Devices> = LazyLock::new(Devices::default);

/// On the adapter that all tests share, with a kernel that compiles quickly unless one is named.
fn on_gpu(shape: &str) -> Setup {
    Setup {
        devices: DEVICES.clone(),
        shape: (shape != "usual").then(|| shape.parse().unwrap()),
        ..support::on(EngineKind::Gpu)
    }
}

impl Need {
    fn lack(self) -> Option<String> {
        match self {
            Self::Adapter => DEVICES.gpu().err().map(|error| error.to_string()),
            Self::Subgroups => (!DEVICES
                .gpu()
                .is_ok_and(|gpu| gpu.device.features().contains(wgpu::Features::SUBGROUP)))
            .then(|| "no adapter has subgroups".to_owned()),
            Self::OpenGl => Gpu::headless(Some("(gl)"))
                .err()
                .map(|_| "there is no OpenGL 4.3 adapter".to_owned()),
            Self::Program(name) => {
                let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
                    .any(|folder| folder.join(name).is_file());
                (!found).then(|| format!("{name} is not installed"))
            }
        }
    }
}

fn trial(name: String, needs: Vec<Need>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, move || match needs.into_iter().find_map(Need::lack) {
        Some(lack)
            if ["CI", "LIFEBOARD_TEST_ALL"]
                .iter()
                .any(|name| std::env::var_os(name).is_some()) =>
        {
            Err(lack.into())
        }
        Some(lack) => Ok(Completion::ignored_with(lack)),
        None => {
            test();
            Ok(Completion::Completed)
        }
    })
}

macro_rules! trials {
    ($($module:ident, $needs:expr => $($test:ident),+;)+) => {
        vec![$($(trial(concat!(stringify!($module), "::", stringify!($test)).to_owned(), $needs.to_vec(), $module::$test)),+),+]
    };
}

fn main() {
    use Need::{Adapter, OpenGl, Program, Subgroups};
    let mut trials = trials! {
        gpu, [Adapter] =>
            the_known_facts_hold,
            the_plain_kernel_conforms,
            the_patch_kernel_conforms,
            the_usual_kernel_conforms_on_a_large_odd_board,
            an_edit_on_either_side_of_the_seam_is_seen_from_the_other,
            every_count_of_a_rule_matters,
            boards_of_many_textures_conform,
            sleeping_blocks_wake_exactly,
            views_count_the_cells_of_each_block,
            the_tallest_and_widest_boards_equal_the_tile_engine,
            a_huge_tiled_board_equals_its_small_torus_in_every_tile,
            windows_of_a_huge_soup_equal_the_sparse_engine,
            a_board_too_big_is_refused_and_the_current_one_survives,
            auto_runs_a_glider_on_a_board_that_no_adapter_holds,
            a_lost_device_is_recovered_from,
            tuning_keeps_the_board_and_remembers_its_winner,
            a_long_day_on_all_engines_matches_the_model,
            the_released_fields_of_a_gpu_are_printed,
            the_program_runs_compares_and_benchmarks;
        gpu, [Subgroups] => the_subgroup_kernel_conforms;
        gpu, [OpenGl] => opengl_gives_the_same_cells;
        frames, [Adapter] =>
            close_up_each_cell_is_drawn_where_it_is,
            from_afar_a_pixel_shows_its_density,
            a_lone_glider_on_a_huge_board_is_visible,
            activity_colours_tell_ash_from_change;
        golly, [Program("bgolly")] => the_cpu_engines_equal_golly, golly_reads_what_we_write;
        golly, [Program("bgolly"), Adapter] => the_gpu_equals_golly;
        window, [Adapter, Program("Xvfb"), Program("xdotool")] =>
            the_wheel_a_drag_and_keys_work_in_the_real_window,
            work_comes_back_after_a_kill_and_after_another_start;
    };
    for (listing, program) in listings::programs() {
        trials.push(trial(
            format!("listings::{}_steps_as_the_engine_does", listing.file),
            vec![Program(program)],
            move || listings::check(listing),
        ));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
