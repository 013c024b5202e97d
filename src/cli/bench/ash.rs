//! The run of a soup to ash, which is what most of a real run is. Only its first tenth is spent at
//! the rate of a fresh soup.

use crate::engine::gpu::StepCounts;
use crate::engine::{Board, EngineKind, Setup};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Pattern, Progress, Result, format_count};
use serde::Serialize;

/// By now a soup of any size has all but settled under Life.
const GENERATIONS: u64 = 30_000;
/// A run that takes longer is left out.
const LONGEST_RUN: Duration = Duration::from_secs(20);
/// The CPU is not given a larger board, which would take it about as long.
const MOST_CPU_CELLS: u64 = 1 << 30;

/// The fields' names are those of the JSON.
#[derive(Serialize)]
pub struct AshRun {
    generations: u64,
    seconds: f64,
    /// Of the time that as many generations of a fresh soup would take.
    share_of_fresh: f64,
    population: u128,
    #[serde(flatten)]
    device: Option<DeviceWork>,
}

#[derive(Serialize)]
struct DeviceWork {
    /// The mean share of the board's blocks that a generation stepped.
    share_stepped: f64,
    listed_generations: u64,
    listed_dispatches: u64,
    submissions: u64,
    /// The submissions after the first that found the device idle.
    waits: u64,
    /// The same run on `tiles`, the CPU's best engine for a soup.
    tiles_seconds: Option<f64>,
}

/// Runs `soup` again on `board`. `fresh_rate` is in generations a second. None if it takes too
/// long.
pub fn measure(
    board: &mut Board,
    soup: &Pattern,
    setup: &Setup,
    fresh_rate: f64,
    progress: &Progress,
) -> Result<Option<AshRun>> {
    board.restart(soup, setup, progress)?;
    let before = board.device();
    let Some(time) = time_run(board, progress)? else {
        return Ok(None);
    };
    let population = board.count()?.population;
    let mut device = None;
    if let Some((before, after)) = before.zip(board.device()) {
        let tiles_seconds = seconds_on_tiles(soup, setup, population, progress)?;
        let steps = [before.steps, after.steps];
        device = Some(DeviceWork::between(steps, after.block_count, tiles_seconds));
    }
    Ok(Some(AshRun {
        generations: GENERATIONS,
        seconds: time.as_secs_f64(),
        share_of_fresh: time.as_secs_f64() * fresh_rate / GENERATIONS as f64,
        population,
        device,
    }))
}

fn time_run(board: &mut Board, progress: &Progress) -> Result<Option<Duration>> {
    board.prepare(GENERATIONS)?;
    let began = Instant::now();
    while board.generation() < GENERATIONS && began.elapsed() < LONGEST_RUN {
        board.advance_toward(GENERATIONS, progress)?;
    }
    board.finish()?;
    Ok((board.generation() == GENERATIONS).then(|| began.elapsed()))
}

/// It fails unless the run ends with the GPU's population.
fn seconds_on_tiles(
    soup: &Pattern,
    setup: &Setup,
    population: u128,
    progress: &Progress,
) -> Result<Option<f64>> {
    if soup.topology.area().area() > MOST_CPU_CELLS.into() {
        return Ok(None);
    }
    let mut board = match Board::new(soup, &setup.with_engine(EngineKind::Tiles), progress) {
        Err(error) if error.is_too_large() => return Ok(None),
        board => board?,
    };
    let time = time_run(&mut board, progress)?;
    if time.is_some() && board.count()?.population != population {
        let message = "the gpu and tiles engines gave different ash; please report it";
        return Err(Error::new(ErrorKind::Device, message));
    }
    Ok(time.map(|time| time.as_secs_f64()))
}

impl DeviceWork {
    fn between(steps: [StepCounts; 2], block_count: u64, tiles_seconds: Option<f64>) -> Self {
        let added = |count_of: fn(StepCounts) -> u64| count_of(steps[1]) - count_of(steps[0]);
        let block_generations = added(|steps| steps.block_generations);
        Self {
            share_stepped: block_generations as f64 / (block_count * GENERATIONS) as f64,
            listed_generations: added(|steps| steps.listed_generations),
            listed_dispatches: added(|steps| steps.listed_dispatches),
            submissions: added(|steps| steps.submissions),
            waits: added(|steps| steps.idle_starts).saturating_sub(1),
            tiles_seconds,
        }
    }

    fn text(&self) -> String {
        let percent = 100.0 * self.share_stepped;
        let lists = match self.listed_generations {
            0 => "no listed passes".to_owned(),
            generations => {
                let dispatches = 16.0 * self.listed_dispatches as f64 / generations as f64;
                format!("{dispatches:.1} dispatches for 16 listed generations")
            }
        };
        format!(
            "{percent:.1}% of the blocks stepped; {lists}; the device waited before {} of {} submissions",
            format_count(self.waits),
            format_count(self.submissions)
        )
    }
}

impl AshRun {
    /// The lines for people to read.
    pub fn text(&self) -> Vec<String> {
        let Self {
            seconds,
            share_of_fresh,
            ..
        } = *self;
        let mut summary = format!(
            "to ash: {} generations in {seconds:.3} s, {share_of_fresh:.2} of the time at the fresh rate",
            format_count(self.generations)
        );
        if let Some(on_tiles) = self.device.as_ref().and_then(|device| device.tiles_seconds) {
            let speed_up = on_tiles / seconds;
            summary += &format!("; {speed_up:.2} times as fast as tiles on the CPU");
        }
        let work = self.device.as_ref().map(DeviceWork::text);
        [summary].into_iter().chain(work).collect()
    }
}
