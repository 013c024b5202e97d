//! `lifeboard bench`: cell updates a second by size, engine and rule, each result checked, and the
//! time that a soup takes to settle.

mod ash;
mod measurement;
mod options;

pub use options::BenchOptions;

use super::console::Console;
use crate::analysis::{Difference, Sampler};
use crate::engine::gpu::{GpuEngine, Shape};
use crate::engine::{Board, EngineKind, Setup};
use crate::host::Instant;
use crate::life::{Density, Error, ErrorKind, Pattern, Progress, Result, Size};
use crate::timeline::{SnapshotPolicy, Timeline};
use measurement::{DeviceMeasurement, Measurement};
use options::Case;

const SEED: u64 = 1;
const CHECKED_WINDOWS: usize = 12;

pub fn run(options: &BenchOptions, console: &Console) -> Result<()> {
    let setup = options.machine.setup()?.really_stepping();
    let engines = engines_to_time(options, &setup, console)?;
    console.catch_interrupts();
    for engine in engines {
        let setup = setup.with_engine(engine);
        for case in options.cases(&setup)? {
            let measurement = measure(case, &setup, options, &console.progress)?;
            for fault in setup.devices.take_device_faults() {
                console.print_error(&fault);
            }
            if options.json {
                console.print_json(&measurement)?;
            } else {
                console.print_lines(&measurement.text())?;
            }
        }
    }
    Ok(())
}

/// On boards that a GPU runs, `auto` stands for both the engines that it chooses between.
fn engines_to_time(
    options: &BenchOptions,
    setup: &Setup,
    console: &Console,
) -> Result<Vec<EngineKind>> {
    if setup.engine != EngineKind::Auto || !options.suits_the_gpu() {
        return Ok(vec![setup.engine]);
    }
    match setup.devices.gpu() {
        Ok(_) => Ok(vec![EngineKind::Gpu, EngineKind::Tiles]),
        Err(error) if setup.devices.wanted().is_some() => Err(error),
        Err(error) => {
            console.print_error(&error);
            Ok(vec![EngineKind::Tiles])
        }
    }
}

/// Times one case, and fails if the engine's cells are wrong.
///
/// An untimed run comes first. It warms the device, and its end is checked against the sparse
/// engine. Every timed run must then end with the same population and bounds.
fn measure(
    case: Case,
    setup: &Setup,
    options: &BenchOptions,
    progress: &Progress,
) -> Result<Measurement> {
    let soup = Pattern::soup(case.size, Density::HALF, SEED)
        .with_rule(case.rule)
        .with_topology(case.edges.with_size(case.size))?;
    // Only loading recovers from a GPU failure, since a replay would distort the timings.
    let mut timeline = Timeline::new(soup.clone(), setup, SnapshotPolicy::ForRecovery, progress)?;
    let board = timeline.board();
    let mut kernels_timed = Vec::new();
    if let Some(mut gpu) = board.gpu_engine() {
        if options.tune {
            kernels_timed = gpu.tune(progress)?;
        } else if !gpu.is_tuned() && is_quick_to_tune(&gpu, case.size) {
            gpu.tune(progress)?;
        }
    }
    board.prepare(case.generations)?;

    let difference = run_and_check(board, case.generations, progress)?;
    if difference.count > 0 {
        return Err(wrong_cells(board, case.size));
    }
    let expected = board.count()?;

    let mut times = Vec::new();
    for _ in 0..options.repeat {
        board.restart(&soup, setup, progress)?;
        board.finish()?;
        let began = Instant::now();
        board.advance(case.generations, progress)?;
        times.push(began.elapsed());
        if board.count()? != expected {
            return Err(wrong_cells(board, case.size));
        }
    }
    times.sort();
    let seconds = times[times.len() / 2].as_secs_f64();

    let generations_per_second = case.generations as f64 / seconds;
    let ash = if options.runs_to_ash(case, board.kind()) {
        ash::measure(board, &soup, setup, generations_per_second, progress)?
    } else {
        None
    };
    Ok(Measurement {
        engine: board.kind(),
        size: case.size,
        edges: case.edges.name(),
        rule: case.rule.to_string(),
        seed: SEED,
        generations: case.generations,
        seconds,
        cell_updates_per_second: case.size.area() as f64 * generations_per_second,
        generations_per_second,
        population: expected.population,
        cells_checked: difference.cells_compared,
        ash,
        device: measure_device(board, kernels_timed, progress)?,
    })
}

/// Tuning times whole passes, which is too slow for a large board on a software adapter.
fn is_quick_to_tune(gpu: &GpuEngine, size: Size) -> bool {
    const MOST_SOFTWARE_CELLS: u64 = 300_000_000;
    !gpu.info().is_software || size.area() <= MOST_SOFTWARE_CELLS
}

/// Advances the board, and follows some windows of it through the last generations on the sparse
/// engine.
fn run_and_check(board: &mut Board, generations: u64, progress: &Progress) -> Result<Difference> {
    let followed = generations.min(Sampler::longest_life(board.rule()));
    board.advance(generations - followed, progress)?;
    let mut sampler = Sampler::cut(board, CHECKED_WINDOWS, followed)?;
    board.advance(followed, progress)?;
    sampler.check(board)
}

fn wrong_cells(board: &Board, size: Size) -> Error {
    let engine = board.kind();
    let message =
        format!("the {engine} engine gave wrong cells on a {size} board; please report it");
    Error::new(ErrorKind::Device, message)
}

/// None for a board on the CPU.
fn measure_device(
    board: &mut Board,
    kernels_timed: Vec<(Shape, f64)>,
    progress: &Progress,
) -> Result<Option<DeviceMeasurement>> {
    let Some(mut gpu) = board.gpu_engine() else {
        return Ok(None);
    };
    // This is read first, so that the longest submission is not one of the ceilings' own.
    let device = gpu.info();
    let ceilings = gpu.ceilings(progress)?;
    Ok(Some(DeviceMeasurement {
        adapter: device.adapter,
        software: device.is_software,
        kernel: device.kernel,
        device_bytes: device.bytes,
        longest_submission_seconds: device.longest_submission.as_secs_f64(),
        ceilings,
        kernels_timed,
    }))
}
