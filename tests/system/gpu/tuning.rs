//! Which kernel a board steps with.

use super::activity::always_listed;
use super::{QUICK, device_of, torus};
use crate::support::gpu::{AdapterClass, ListPolicy, Subgroups};
use crate::support::*;
use crate::{Need, on_gpu};
use std::time::Duration;

/// On a device of its own, which is taken for a GPU of this class whatever it is.
pub fn pretending(class: AdapterClass) -> Setup {
    let mut gpu = Devices::default().gpu().unwrap();
    gpu.profile.class = class;
    gpu.profile.compiling_blocks_device = false;
    gpu.profile.compiles_slowly = false;
    let devices = Devices::default();
    devices.provide(Ok(gpu));
    Setup {
        devices,
        ..on(EngineKind::Gpu)
    }
}

#[track_caller]
pub fn assert_equals_tiles(board: &mut Board, pattern: &Pattern) {
    let mut tiles = start(pattern, &on(EngineKind::Tiles));
    tiles.advance(board.generation(), &go()).unwrap();
    assert_eq!(difference(board, &mut tiles, &go()).unwrap().count, 0);
}

fn tuning_keeps_the_board_and_remembers_its_winner() {
    let folder = tempfile::tempdir().unwrap();
    let pattern = soup(torus(128, 64), 1);
    let setup = Setup {
        cache_folder: Some(folder.path().to_owned()),
        ..on_gpu("usual")
    };
    let mut board = start(&pattern, &setup);
    let timed = board.gpu_engine().unwrap().tune(&go()).unwrap();
    assert!(timed.len() > 1, "{timed:?}");
    board.advance(16, &go()).unwrap();
    let expected = stepped(&live_in(&pattern), Rule::LIFE, pattern.topology(), 16);
    assert_same(&live_on(&mut board), &expected, "after tuning");

    let (winner, _) = timed[0];
    let winner = winner.to_string();
    let file = folder.path().join("kernels.json");
    let kept = std::fs::read_to_string(&file).unwrap();
    assert!(kept.contains(&winner), "{winner} in {kept}");

    // No race has this shape, so a board that starts with it has read the file. With a slow
    // compiler none may start with it.
    let planted = "plain,3,1,19";
    std::fs::write(&file, kept.replace(&winner, planted)).unwrap();
    let kernel = device_of(&start(&pattern, &setup)).kernel;
    let compiles_slowly = setup.devices.gpu().unwrap().profile.compiles_slowly;
    assert_eq!(kernel.to_string() == planted, !compiles_slowly, "{kernel}");
}

/// As in the library, there is no folder to keep the winner in, and nobody asks for a race.
fn a_running_board_tunes_itself_and_the_next_one_starts_tuned() {
    assert_tunes_itself(pretending(AdapterClass::Compact));
}

/// It compiles on the thread that steps.
fn a_board_on_opengl_tunes_itself() {
    let mut gpu = Devices::new(Some("(gl)".to_owned())).gpu().unwrap();
    gpu.profile.class = AdapterClass::Compact;
    let setup = on(EngineKind::Gpu);
    setup.devices.provide(Ok(gpu));
    assert_tunes_itself(setup);
}

fn assert_tunes_itself(mut setup: Setup) {
    setup.lists = ListPolicy::Never;
    setup.pace.time_before_tuning = Duration::from_millis(50);
    let never_settling = soup(torus(256, 128), 1).with_rule("B2/S".parse().unwrap());
    let mut board = start(&never_settling, &setup);
    board.prepare(1 << 60).unwrap();
    assert!(!board.gpu_engine().unwrap().is_tuned());
    wait_until("the race is over", || {
        board.advance(1024, &go()).unwrap();
        board.gpu_engine().unwrap().is_tuned()
    });
    board.advance(100, &go()).unwrap();
    assert_equals_tiles(&mut board, &never_settling);

    let next = start(&never_settling, &setup);
    assert!(next.gpu_engine().unwrap().is_tuned());
    assert_eq!(device_of(&next).kernel, device_of(&board).kernel);
}

/// The adapter is said to run subgroups larger than it can, as a future Mac might be.
fn with_overstated_subgroups() -> Setup {
    let setup = pretending(AdapterClass::Compact);
    let mut gpu = setup.devices.gpu().unwrap();
    let size = (2 * gpu.profile.subgroups.unwrap().largest).max(64);
    gpu.profile.subgroups = Some(Subgroups {
        smallest: size,
        largest: size,
    });
    setup.devices.provide(Ok(gpu));
    setup
}

fn a_kernel_that_gives_wrong_cells_is_replaced_before_it_touches_the_board() {
    let pattern = soup(torus(4096, 1100), 1);
    let mut board = start(&pattern, &with_overstated_subgroups());
    assert!(device_of(&board).kernel.to_string().starts_with("subgroup"));
    board.advance(20, &go()).unwrap();
    assert!(device_of(&board).kernel.to_string().starts_with("plain"));
    assert_equals_tiles(&mut board, &pattern);
}

fn a_named_kernel_that_gives_wrong_cells_is_an_error() {
    let setup = Setup {
        shape: Some("subgroup,4,2,32".parse().unwrap()),
        ..with_overstated_subgroups()
    };
    let mut board = start(&soup(torus(4096, 64), 1), &setup);
    let error = board.advance(4, &go()).unwrap_err();
    assert!(error.to_string().contains("gives wrong cells"), "{error}");
    assert_eq!(board.generation(), 0);
}

fn listed_blocks_are_stepped_once_by_workgroups_of_64() {
    let setup = Setup {
        shape: Some(QUICK.parse().unwrap()),
        ..with_overstated_subgroups()
    };
    assert_sleep_is_exact(&always_listed(setup), torus(1030, 600));
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            tuning_keeps_the_board_and_remembers_its_winner,
            a_running_board_tunes_itself_and_the_next_one_starts_tuned;
        [Need::Subgroups] =>
            a_kernel_that_gives_wrong_cells_is_replaced_before_it_touches_the_board,
            listed_blocks_are_stepped_once_by_workgroups_of_64,
            a_named_kernel_that_gives_wrong_cells_is_an_error;
        [Need::OpenGl] =>
            a_board_on_opengl_tunes_itself;
    }
}
