//! Who hears of a GPU's errors, and what a board holds after one.

use crate::support::gpu::Gpu;
use crate::support::*;
use crate::{Need, on_gpu};
use std::time::Duration;

/// On a device that no other test uses, with a kernel that compiles at once and can sleep.
fn on_own_device() -> Setup {
    Setup {
        devices: Devices::default(),
        lists: gpu::ListPolicy::Always,
        ..on_gpu("plain,1,1,32")
    }
}

fn small_soup() -> Pattern {
    soup(Topology::Wrap(size(128, 64)), 1)
}

fn soup_everywhere() -> Soup {
    Soup {
        seed: 2,
        density: Density::HALF,
        area: Rect::EVERYWHERE,
    }
}

/// A validation error, made outside any error scope.
fn make_a_stray_error(gpu: &Gpu) {
    let _invalid = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("a buffer with no use"),
        size: 16,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    });
}

/// The device then refuses to step or edit this board, but can still read it.
fn destroy_the_back_side(board: &mut Board) {
    let View::Device(textures) = board.view(rect(0, 0, 1, 1), 0, Layers::Cells).unwrap() else {
        panic!("the board is not on a GPU");
    };
    let back = textures.front_side().other();
    textures.slabs[0].sides.get(back).texture().destroy();
}

#[track_caller]
fn assert_cells_are_of_its_generation(board: &mut Board, start: &Pattern) {
    let generation = board.generation();
    let expected = stepped(&live_in(start), Rule::LIFE, start.topology(), generation);
    assert_same(&live_on(board), &expected, &format!("at {generation}"));
}

fn a_stray_error_before_a_step_leaves_the_cells_at_their_generation() {
    let setup = on_own_device();
    let mut board = start(&small_soup(), &setup);
    // With its kernel compiled, a board's first step waits for the device just after the sides
    // flip.
    board.prepare(1).unwrap();
    make_a_stray_error(&setup.devices.gpu().unwrap());
    let outcome = board.advance(1, &go());
    assert_cells_are_of_its_generation(&mut board, &small_soup());
    assert_eq!(outcome, Ok(()));
}

fn a_refused_step_leaves_the_cells_at_their_generation() {
    for lists in [gpu::ListPolicy::InTurns, gpu::ListPolicy::Always] {
        let mut board = start(
            &small_soup(),
            &Setup {
                lists,
                ..on_own_device()
            },
        );
        board.advance(3, &go()).unwrap();
        destroy_the_back_side(&mut board);
        let error = board.advance(1, &go()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device, "{error}");
        assert!(error.to_string().contains("slab 0"), "{error}");
        assert_eq!(board.generation(), 3);
        assert_cells_are_of_its_generation(&mut board, &small_soup());
    }
}

fn a_board_never_hears_of_the_errors_of_others() {
    let setup = on_own_device();
    let gpu = setup.devices.gpu().unwrap();
    let mut board = start(&small_soup(), &setup);
    let mut broken = start(&small_soup(), &setup);
    destroy_the_back_side(&mut broken);
    let mut make_errors = || {
        make_a_stray_error(&gpu);
        assert!(broken.advance(1, &go()).is_err());
    };
    let mut use_the_board = || {
        board.advance(1, &go()).unwrap();
        board.count().unwrap();
        board.check_device().unwrap();
    };

    make_errors();
    use_the_board();
    std::thread::scope(|scope| {
        let other_party = scope.spawn(|| {
            for _ in 0..50 {
                make_errors();
            }
        });
        while !other_party.is_finished() {
            use_the_board();
        }
    });
    assert_cells_are_of_its_generation(&mut board, &small_soup());
}

fn a_lost_device_is_reported_to_every_board() {
    let setup = on_own_device();
    let mut stepping = start(&small_soup(), &setup);
    let mut edited = start(&small_soup(), &setup);
    stepping.advance(1, &go()).unwrap();
    setup.devices.gpu().unwrap().device.destroy();
    let error = stepping.advance(1, &go()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DeviceLost, "{error}");
    match edited.fill(soup_everywhere(), &go()) {
        Err(EditError::HalfMade(error)) => assert_eq!(error.kind(), ErrorKind::DeviceLost),
        other => panic!("{other:?}"),
    }
}

/// Cancels as soon as the device is next given work, since that is when it runs its callbacks.
fn cancel_at_next_submission(gpu: &Gpu, progress: &Progress) -> wgpu::Buffer {
    let buffer = gpu.buffer("alarm", 16, wgpu::BufferUsages::MAP_READ);
    let buffer = buffer.unwrap();
    let progress = progress.clone();
    buffer.map_async(wgpu::MapMode::Read, .., move |_| progress.cancel());
    buffer
}

fn a_fill_cancelled_half_way_leaves_the_board_untouched() {
    let mut setup = on_own_device();
    // With no time for a submission, each holds one row of the fill.
    setup.pace.slice = Duration::ZERO;
    let topology = Topology::Dead(size(128, 64));
    let block = named("block").with_topology(topology).unwrap();
    let mut board = start(&block, &setup);
    // All of the board falls asleep, and then trusts what its back side holds.
    board.advance(4, &go()).unwrap();

    let progress = go();
    let _alarm = cancel_at_next_submission(&setup.devices.gpu().unwrap(), &progress);
    assert!(!progress.is_cancelled());
    match board.fill(soup_everywhere(), &progress) {
        Err(EditError::Untouched(error)) => assert_eq!(error.kind(), ErrorKind::Cancelled),
        other => panic!("{other:?}"),
    }
    for _ in 0..3 {
        assert_cells_are_of_its_generation(&mut board, &block);
        board.advance(1, &go()).unwrap();
    }
}

fn a_refused_fill_leaves_the_board_untouched() {
    let mut board = start(&small_soup(), &on_own_device());
    destroy_the_back_side(&mut board);
    match board.fill(soup_everywhere(), &go()) {
        Err(EditError::Untouched(error)) => assert_eq!(error.kind(), ErrorKind::Device),
        other => panic!("{other:?}"),
    }
    assert_cells_are_of_its_generation(&mut board, &small_soup());
}

fn a_download_holds_what_the_buffer_held_when_it_was_asked_for() {
    let gpu = on_own_device().devices.gpu().unwrap();
    let buffer = gpu.storage_buffer("a word", 4).unwrap();
    let [first, second] = [7u32, 8].map(|word| {
        gpu.write_buffer(&buffer, 0, &word.to_le_bytes()).unwrap();
        gpu.download::<u32>(&buffer, 1).unwrap()
    });
    assert_eq!(second.wait(), Ok(vec![8]));
    assert_eq!(first.wait(), Ok(vec![7]));
}

fn a_download_from_a_lost_device_reports_the_loss() {
    let gpu = on_own_device().devices.gpu().unwrap();
    let buffer = gpu.storage_buffer("a word", 4).unwrap();
    let download = gpu.download::<u32>(&buffer, 1).unwrap();
    gpu.device.destroy();
    assert_eq!(download.wait().unwrap_err().kind(), ErrorKind::DeviceLost);
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter] =>
            a_stray_error_before_a_step_leaves_the_cells_at_their_generation,
            a_refused_step_leaves_the_cells_at_their_generation,
            a_board_never_hears_of_the_errors_of_others,
            a_lost_device_is_reported_to_every_board,
            a_fill_cancelled_half_way_leaves_the_board_untouched,
            a_refused_fill_leaves_the_board_untouched,
            a_download_holds_what_the_buffer_held_when_it_was_asked_for,
            a_download_from_a_lost_device_reports_the_loss;
    }
}
