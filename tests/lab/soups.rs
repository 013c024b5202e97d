//! Times each stage of a pool of Life soups, by the GPU's own clock. Each timestamp ends a compute
//! pass, which makes short stages look longer than they are.
//!
//! The rate is taken apart from that, with no timestamps. The host makes the soups and downloads
//! what they leave, but counts none, so a search with this pool can be no faster.

use crate::Outcome;
use lifeboard::internals::gpu::{Gpu, GpuEncoder, ShipPhase, SoupPool, SoupStage};
use lifeboard::internals::*;
use std::time::Instant;

/// Enough to leave the glider and the three common spaceships.
const SOUPS_FOR_SHIPS: u64 = 10_000;
/// After these, the pool has about as many old soups as it will ever have.
const UNTIMED_SUBMISSIONS: usize = 30;
const TIMED_SUBMISSIONS: usize = 60;
const MOST_TIMESTAMPS: u32 = wgpu::QUERY_SET_MAX_QUERIES;

pub fn print_table(slot_counts: &[&str]) -> Outcome<()> {
    let setup = Setup::default();
    let usual = setup.devices.gpu()?;
    let features =
        wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
    if !usual.adapter.features().contains(features) {
        println!("{} cannot take the time between passes.", usual.name());
        return Ok(());
    }
    let gpu = block_on(Gpu::request_with(
        &usual.instance,
        usual.adapter.clone(),
        features,
    ))?;
    let plan = SearchPlan {
        root: "k_benchmark".to_owned(),
        symmetry: Symmetry::default(),
        rule: Rule::LIFE,
        max_generations: 100_000,
    };
    let ships = ship_phases_in(&plan, 0..SOUPS_FOR_SHIPS, &setup)?;
    let slot_counts = slot_counts.iter().map(|count| count.parse());
    let mut slot_counts: Vec<u32> = slot_counts.collect::<std::result::Result<_, _>>()?;
    if slot_counts.is_empty() {
        let usual = SoupPool::usual_slots(&gpu, setup.pace);
        slot_counts = vec![usual / 4, usual / 2, usual, usual * 2];
    }

    println!("{}, in nanoseconds for each soup", gpu.name());
    let stages = SoupStage::ALL.map(|stage| format!("{stage:?}")).join(" | ");
    println!("| Slots | {stages} | Between submissions | Soups/s |");
    println!("{}|", "|---".repeat(SoupStage::ALL.len() + 3));
    for slot_count in slot_counts {
        println!("{}", time_pool(&gpu, &plan, &ships, slot_count)?);
    }
    Ok(())
}

/// Gives a row of the table.
fn time_pool(
    gpu: &Gpu,
    plan: &SearchPlan,
    ships: &[ShipPhase],
    slot_count: u32,
) -> Outcome<String> {
    let mut pool = SoupPool::new(
        gpu.clone(),
        plan.rule,
        plan.symmetry.bounds(),
        plan.max_generations,
        slot_count,
        &Progress::default(),
    )?;
    pool.show_ships(ships.iter().copied())?;
    let mut feeder = Feeder {
        pool,
        plan,
        next_soup: 0,
    };
    feeder.run(UNTIMED_SUBMISSIONS, |_, _| ())?;
    let began = Instant::now();
    let soups = feeder.run(TIMED_SUBMISSIONS, |_, _| ())?;
    let rate = soups as f64 / began.elapsed().as_secs_f64();

    let mut clock = StageClock::new(gpu);
    let soups = feeder.run(TIMED_SUBMISSIONS, |encoder, stage| {
        clock.begin(encoder, stage)
    })?;
    let spans = clock.spans(gpu)?;
    let for_each_soup = |stage: Option<SoupStage>| {
        let own = spans.iter().filter(|span| span.stage == stage);
        let nanoseconds: f64 = own.map(|span| span.nanoseconds).sum();
        format!("{:.0}", nanoseconds / soups as f64)
    };
    let slot_count = feeder.pool.slot_count();
    let stages = SoupStage::ALL.map(Some).map(for_each_soup).join(" | ");
    let between = for_each_soup(None);
    Ok(format!(
        "| {slot_count} | {stages} | {between} | {rate:.0} |"
    ))
}

/// Keeps a pool full, as a search does.
struct Feeder<'a> {
    pool: SoupPool,
    plan: &'a SearchPlan,
    next_soup: u64,
}

impl Feeder<'_> {
    /// Gives the number of soups that were harvested.
    fn run(
        &mut self,
        submissions: usize,
        mut observe: impl FnMut(&mut GpuEncoder<'_>, Option<SoupStage>),
    ) -> Result<usize> {
        let mut harvested = 0;
        for _ in 0..submissions {
            let soups = self.next_soup..self.next_soup + self.pool.room() as u64;
            self.next_soup = soups.end;
            let plan = self.plan;
            self.pool.submit_observed(
                soups,
                |soup, visit| plan.symmetry.visit_words(&plan.seed(soup), visit),
                &mut observe,
            )?;
            if self.pool.submissions_in_flight() >= SoupPool::SUBMISSIONS_IN_FLIGHT
                && let Some(harvest) = self.pool.harvest()?
            {
                harvested += harvest.given_up().count() + harvest.settled().count();
            }
        }
        Ok(harvested)
    }
}

/// Has the GPU write down the time whenever one stage gives way to another.
struct StageClock {
    timestamps: wgpu::QuerySet,
    /// What begins at each timestamp. None is the download, and any wait for the host.
    stages: Vec<Option<SoupStage>>,
}

struct Span {
    stage: Option<SoupStage>,
    nanoseconds: f64,
}

impl StageClock {
    fn new(gpu: &Gpu) -> Self {
        let timestamps = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("stages"),
            ty: wgpu::QueryType::Timestamp,
            count: MOST_TIMESTAMPS,
        });
        Self {
            timestamps,
            stages: Vec::new(),
        }
    }

    fn begin(&mut self, encoder: &mut GpuEncoder<'_>, stage: Option<SoupStage>) {
        if self.stages.last() != Some(&stage) {
            let index = self.stages.len() as u32;
            encoder
                .outside_pass()
                .write_timestamp(&self.timestamps, index);
            self.stages.push(stage);
        }
    }

    fn spans(self, gpu: &Gpu) -> Result<Vec<Span>> {
        let count = self.stages.len();
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let buffer = gpu.buffer("timestamps", (count * size_of::<u64>()) as u64, usage)?;
        gpu.encode_and_submit("timestamps", |encoder| {
            let commands = encoder.outside_pass();
            commands.resolve_query_set(&self.timestamps, 0..count as u32, &buffer, 0);
            Ok(())
        })?;
        let ticks: Vec<u64> = gpu.download(&buffer, count)?.wait()?;
        let tick = f64::from(gpu.queue.get_timestamp_period());
        let span = |(stage, pair): (_, &[u64])| Span {
            stage,
            nanoseconds: pair[1].saturating_sub(pair[0]) as f64 * tick,
        };
        Ok(self
            .stages
            .into_iter()
            .zip(ticks.windows(2))
            .map(span)
            .collect())
    }
}
