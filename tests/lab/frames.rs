//! Times frames of a board that runs flat out, with no display. As in the window, one thread steps,
//! counts and prepares views, and another draws.

use crate::Outcome;
use glam::{UVec2, uvec2};
use lifeboard::internals::gpu::Gpu;
use lifeboard::internals::*;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const SIZE: UVec2 = uvec2(1920, 1080);
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const FRAME: Duration = Duration::from_millis(16);
/// The first frames of a case compile its shaders.
const UNTIMED_FRAMES: usize = 3;
const TIMED_FRAMES: usize = 20;
const SETTLED: u64 = 30_000;

pub fn print_table(side: u64) -> Outcome<()> {
    let setup = Setup {
        engine: EngineKind::Gpu,
        pace: Pace::INTERACTIVE,
        ..Setup::default()
    };
    let setup = setup.really_stepping();
    let gpu = setup.devices.gpu()?;
    let progress = Progress::default();
    let soup = Pattern::soup(Size::new(side, side)?, Density::HALF, 1);
    let mut board = Board::new(&soup, &setup, &progress)?;

    let points = SIZE.as_dvec2();
    let fitting = |side: i64| {
        Camera::fitting(
            Rect::at(Cell::new(-side / 2, -side / 2), side, side),
            points,
        )
    };
    let views = [
        ("close up", fitting(200), Layers::Cells),
        ("4 cells a pixel", fitting(4000), Layers::Cells),
        ("32 cells a pixel", fitting(32_000), Layers::Cells),
        (
            "the same, by activity",
            fitting(32_000),
            Layers::CellsAndChanges,
        ),
    ];
    println!("| {side}² | View | Count and view | Frame | Generations/s |\n|---|---|---|---|---|");
    for (state, is_fresh) in [("fresh", true), ("settled", false)] {
        for (name, camera, layers) in views {
            if is_fresh {
                board
                    .restart(&soup, &setup, &progress)
                    .map_err(Error::from)?;
            } else {
                board.advance(SETTLED.saturating_sub(board.generation()), &progress)?;
            }
            println!(
                "| {state} | {name} | {} |",
                time_view(&gpu, &mut board, camera, layers)?
            );
        }
    }
    Ok(())
}

/// The cells of a row of the table.
fn time_view(gpu: &Gpu, board: &mut Board, camera: Camera, layers: Layers) -> Result<String> {
    let (sender, scenes) = mpsc::channel();
    std::thread::scope(|scope| {
        let drawing = scope.spawn(|| draw_all(gpu, scenes));
        let (preparing, rate) = run(board, camera, layers, sender)?;
        let drawing = drawing.join().expect("drawing does not panic")?;
        Ok(format!(
            "{} | {} | {}",
            spread(preparing),
            spread(drawing),
            format_rate(rate)
        ))
    })
}

/// Gives the time that each scene took to prepare, and the generations a second.
fn run(
    board: &mut Board,
    camera: Camera,
    layers: Layers,
    scenes: mpsc::Sender<Scene>,
) -> Result<(Vec<Duration>, f64)> {
    let progress = Progress::default();
    let mut times = Vec::new();
    let mut began = (Instant::now(), board.generation());
    for frame in 0..UNTIMED_FRAMES + TIMED_FRAMES {
        if frame == UNTIMED_FRAMES {
            began = (Instant::now(), board.generation());
        }
        let start = Instant::now();
        while start.elapsed() < FRAME {
            board.advance_toward(board.generation() + (1 << 20), &progress)?;
        }
        board.finish()?;

        let start = Instant::now();
        board.count()?;
        let view = board.view(camera.visible(SIZE.as_dvec2()), camera.level(1.0), layers)?;
        times.push(start.elapsed());
        let scene = Scene {
            view,
            topology: board.topology(),
            camera,
            glows: None,
            ramp: Ramp::default(),
            rule: board.rule(),
            dims_copies: true,
            palette: Theme::Midnight.palette(),
            shows_grid: true,
            corner: UVec2::ZERO,
            size: SIZE,
            pixels_per_point: 1.0,
        };
        // If the other thread has gone, it has an error of its own to report.
        scenes.send(scene).ok();
    }
    let (start, first) = began;
    Ok((
        times,
        (board.generation() - first) as f64 / start.elapsed().as_secs_f64(),
    ))
}

/// Gives the time of each frame, until the device has finished it.
fn draw_all(gpu: &Gpu, scenes: mpsc::Receiver<Scene>) -> Result<Vec<Duration>> {
    let extent = wgpu::Extent3d {
        width: SIZE.x,
        height: SIZE.y,
        depth_or_array_layers: 1,
    };
    let target = gpu.texture(
        "frame",
        extent,
        FORMAT,
        wgpu::TextureUsages::RENDER_ATTACHMENT,
    )?;
    let mut pass = BoardPass::new(gpu, FORMAT);
    let mut times = Vec::new();
    for scene in scenes {
        let start = Instant::now();
        pass.draw(&scene, &target, None)?;
        gpu.wait(&gpu.encode_and_submit("end of the frame", |_| Ok(()))?)?;
        times.push(start.elapsed());
    }
    Ok(times)
}

/// The median and the longest of the timed frames.
fn spread(mut times: Vec<Duration>) -> String {
    let timed = &mut times[UNTIMED_FRAMES..];
    timed.sort();
    format!(
        "{:.1?}, at most {:.1?}",
        timed[timed.len() / 2],
        timed[timed.len() - 1]
    )
}
