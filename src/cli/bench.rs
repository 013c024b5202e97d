//! `lifeboard bench`: cell updates a second by size, engine and rule, each result checked.

use super::board_options::{MachineOptions, parse_positive};
use super::console::Console;
use crate::analysis::Sampler;
use crate::engine::gpu::{Ceilings, Shape};
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{
    Density, Edges, Error, ErrorKind, Pattern, Progress, Result, Rule, Size, format_bytes,
    format_rate,
};
use serde::Serialize;
use std::time::Instant;

const SEED: u64 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// The sizes, as 4096 or 1024,10001x9999 [default: some that suit the engine]
    #[arg(long, value_delimiter = ',')]
    size: Vec<Size>,
    /// The rules, as life,highlife [default: Life, and two more at one size]
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// What happens at the board's edges [default: wrap; none for hashlife]
    #[arg(long, value_delimiter = ',')]
    edges: Vec<Edges>,
    /// The generations of each run [default: 1024; 32 for sparse]
    #[arg(long, value_parser = parse_positive, value_name = "N")]
    gens: Option<u64>,
    /// Time each run this often, and report the median
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    repeat: u8,
    /// Time the GPU's kernel shapes again, and list them
    #[arg(long)]
    tune: bool,
    #[command(flatten)]
    machine: MachineOptions,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Measurement {
    engine: EngineKind,
    size: Size,
    edges: &'static str,
    rule: Rule,
    seed: u64,
    generations: u64,
    seconds: f64,
    cell_updates_per_second: f64,
    generations_per_second: f64,
    population: u128,
    cells_checked: u128,
    #[serde(flatten)]
    device: Option<OnDevice>,
}

#[derive(Serialize)]
struct OnDevice {
    adapter: String,
    software: bool,
    kernel: Shape,
    device_bytes: u64,
    longest_submission_seconds: f64,
    #[serde(flatten)]
    ceilings: Ceilings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kernels_timed: Vec<(Shape, f64)>,
}

pub fn run(options: &Options, console: &Console) -> Result<()> {
    let setup = options.machine.setup()?;
    let engines = match (
        setup.engine,
        setup.engine == EngineKind::Auto && !options.edges.contains(&Edges::None),
    ) {
        (_, true) => match setup.devices.gpu() {
            Ok(_) => vec![EngineKind::Gpu, EngineKind::Tiles],
            Err(error) if setup.devices.wanted().is_some() => return Err(error),
            Err(error) => {
                console.notice(error);
                vec![EngineKind::Tiles]
            }
        },
        (named, false) => vec![named],
    };
    console.catch_interrupts();
    let or = |given: &[Size], sides: &[u32]| {
        if given.is_empty() {
            sides.iter().copied().map(Size::square).collect()
        } else {
            given.to_vec()
        }
    };
    for engine in engines {
        let sizes = match engine {
            EngineKind::Gpu if !setup.devices.gpu()?.is_software() => {
                or(&options.size, &[1024, 16384, 65536])
            }
            EngineKind::Gpu | EngineKind::Tiles => or(&options.size, &[1024, 4096]),
            _ => or(&options.size, &[256]),
        };
        let usual_edges = [if engine == EngineKind::Hashlife {
            Edges::None
        } else {
            Edges::Wrap
        }];
        for (index, &size) in sizes.iter().enumerate() {
            let usual_rules: &[&str] = if options.size.is_empty() && index == 1 {
                &["life", "highlife", "day & night"]
            } else {
                &["life"]
            };
            let rules = if options.rule.is_empty() {
                usual_rules
                    .iter()
                    .map(|name| name.parse())
                    .collect::<Result<_>>()?
            } else {
                options.rule.clone()
            };
            for &edges in if options.edges.is_empty() {
                &usual_edges[..]
            } else {
                &options.edges
            } {
                for &rule in &rules {
                    let soup = Pattern::soup(size, Density::HALF, SEED)
                        .with_rule(rule)
                        .with_topology(edges.with_size(size))?;
                    let measurement = measure(
                        &soup,
                        size,
                        &setup.with_engine(engine),
                        options,
                        &console.progress,
                    )?;
                    if options.json {
                        console.print_json(&measurement)
                    } else {
                        print(&measurement, console)
                    }?;
                }
            }
        }
    }
    Ok(())
}

fn measure(
    soup: &Pattern,
    size: Size,
    setup: &Setup,
    options: &Options,
    progress: &Progress,
) -> Result<Measurement> {
    const CHECKED_WINDOWS: usize = 12;
    let generations = options
        .gens
        .unwrap_or(if setup.engine == EngineKind::Sparse {
            32
        } else {
            1024
        });
    let mut board = Board::new(soup, setup, progress)?;
    let kernels_timed = if options.tune {
        board.tune(progress)?
    } else {
        Vec::new()
    };
    // A benchmark is always worth tuning for.
    board.prepare(720_720 << 32, progress)?;
    board.prepare(generations, progress)?;

    // An untimed run comes first. It warms the device, and its end is checked against the sparse
    // engine; every timed run must then end with the same count.
    let unchecked = generations.saturating_sub(Sampler::GENERATIONS);
    board.advance(unchecked, progress)?;
    let sampler = Sampler::cut(&mut board, CHECKED_WINDOWS, generations - unchecked)?;
    board.advance(generations - unchecked, progress)?;
    let (checked, expected) = (sampler.check(&mut board)?, board.count()?);

    let mut times = Vec::new();
    for _ in 0..options.repeat {
        board.restart(soup, setup, progress)?;
        board.finish()?;
        let start = Instant::now();
        board.advance(generations, progress)?;
        times.push(start.elapsed().as_secs_f64());
        if checked.count > 0 || board.count()? != expected {
            return Err(Error::new(
                ErrorKind::Device,
                format!(
                    "the {} engine gave wrong cells on a {size} board; please report it",
                    board.kind()
                ),
            ));
        }
    }
    times.sort_by(f64::total_cmp);
    let seconds = times[times.len() / 2];
    let device = board
        .info()
        .device
        .zip(board.ceilings(progress)?)
        .map(|(device, ceilings)| OnDevice {
            adapter: device.adapter,
            software: device.is_software,
            kernel: device.kernel,
            device_bytes: device.bytes,
            longest_submission_seconds: device.longest_submission.as_secs_f64(),
            ceilings,
            kernels_timed,
        });
    Ok(Measurement {
        device,
        engine: board.kind(),
        size,
        edges: soup.topology.edges().name(),
        rule: soup.rule,
        seed: SEED,
        generations,
        seconds,
        cell_updates_per_second: size.area() as f64 * generations as f64 / seconds,
        generations_per_second: generations as f64 / seconds,
        population: expected.population,
        cells_checked: checked.cells_compared,
    })
}

fn print(measured: &Measurement, console: &Console) -> Result<()> {
    let [updates, generations] = [
        measured.cell_updates_per_second,
        measured.generations_per_second,
    ]
    .map(format_rate);
    let (engine, size, rule) = (
        measured.engine.to_string(),
        measured.size.to_string(),
        measured.rule.to_string(),
    );
    console.print(format_args!(
        "{engine:<6} {size:>13} {:<4} {rule:<13} {updates:>8} cell updates/s {generations:>9} generations/s, checked",
        measured.edges
    ))?;
    let Some(device) = &measured.device else {
        return Ok(());
    };
    let [copy, logic] =
        [device.ceilings.texture_copy, device.ceilings.logic_alone].map(format_rate);
    let software = if device.software {
        ", a software driver"
    } else {
        ""
    };
    console.print(format_args!(
        "       limits: texture copy {copy}, logic alone {logic}; kernel {}, {} on {}{software}",
        device.kernel,
        format_bytes(device.device_bytes),
        device.adapter
    ))?;
    device.kernels_timed.iter().try_for_each(|(shape, rate)| {
        console.print(format_args!(
            "       {:<20} {}",
            shape.to_string(),
            format_rate(*rate)
        ))
    })
}
