//! Picks the kernel's shape for an adapter and a size of board, by a short timing.

use super::device::Gpu;
use super::kernel::{Shape, Variant};
use super::layout::{HALO, Layout};
use super::stepper::{Outcome, Stepper};
use super::textures::Textures;
use crate::life::{ErrorKind, Progress, Result, Rule};
use std::sync::Arc;
use std::time::{Duration, Instant};

const TRIAL: Duration = Duration::from_millis(40);

/// Variant, generations and rows at once, likeliest first. On a real GPU a stage takes 20 registers
/// (25 in the plain kernel), and a thread has about 255.
fn families(gpu: &Gpu, layout: &Layout) -> Vec<Shape> {
    use Variant::{Patch, Plain, Subgroup};
    let listed: &[(Variant, u32, u32)] = match (gpu.is_software(), layout.size.area() <= 1 << 24) {
        (true, _) => &[(Plain, 16, 4), (Plain, 8, 4), (Subgroup, 16, 4)],
        (false, true) => &[
            (Patch, 16, 1),
            (Subgroup, 8, 2),
            (Subgroup, 4, 2),
            (Plain, 4, 2),
        ],
        (false, false) => &[
            (Subgroup, 8, 2),
            (Subgroup, 8, 4),
            (Subgroup, 4, 2),
            (Plain, 6, 2),
            (Plain, 4, 2),
            (Plain, 2, 2),
            (Patch, 16, 1),
        ],
    };
    let shapes = listed.iter().map(|&(variant, generations, rows)| {
        Shape::new(
            variant,
            generations,
            rows,
            likely_strip_rows(gpu, layout, variant),
        )
    });
    shapes
        .filter(|shape| {
            shape.runs_on(gpu)
                && (gpu.is_software()
                    || shape.variant != Subgroup
                    || gpu.info.subgroup_min_size >= 16)
        })
        .collect()
}

/// Tall strips waste less on their halo; short ones make enough invocations to fill the adapter.
fn likely_strip_rows(gpu: &Gpu, layout: &Layout, variant: Variant) -> u32 {
    let invocations = if gpu.is_software() {
        32 * rayon::current_num_threads() as u64
    } else {
        1 << 16
    };
    let rows = u64::from(layout.columns) * u64::from(layout.slabs[0].rows) / invocations;
    match variant {
        Variant::Patch => Shape::TALLEST_STRIP,
        _ if gpu.is_software() => {
            rows.clamp(2 * u64::from(HALO), tallest_strip(gpu, layout).into()) as u32
        }
        // Near the best heights on an H200, for 16384² and for 65536².
        _ => rows.clamp(48, 128) as u32,
    }
}

/// A strip is the least that a submission can hold, so on a slow adapter its area is capped.
fn tallest_strip(gpu: &Gpu, layout: &Layout) -> u32 {
    if gpu.is_software() {
        ((1 << 25) / layout.size.width()).clamp(2 * HALO, 512)
    } else {
        1024
    }
}

pub fn likely_shape(gpu: &Gpu, layout: &Layout) -> Shape {
    if gpu.is_software() && layout.size.area() <= 1 << 18 {
        light_shape(gpu, layout)
    } else {
        families(gpu, layout)[0]
    }
}

/// For a software adapter, which compiles this in a quarter of the time of its fastest kernel.
pub fn light_shape(gpu: &Gpu, layout: &Layout) -> Shape {
    Shape::new(
        Variant::Plain,
        8,
        2,
        likely_strip_rows(gpu, layout, Variant::Plain),
    )
}

/// Cell updates a second of a stepper, with nothing asleep. The board is left as it was.
pub fn time_stepper(
    stepper: &mut Stepper,
    textures: &Textures,
    trial: Duration,
    progress: &Progress,
) -> Result<f64> {
    let generations = stepper.kernel.shape.generations;
    let mut passes = 1;
    loop {
        stepper.compile(generations)?;
        let start = Instant::now();
        stepper.run(generations, passes, Outcome::Scratch, progress)?;
        stepper.pacer.finish(&textures.gpu)?;
        if start.elapsed() >= trial {
            return Ok(
                textures.layout.size.area() as f64 * f64::from(generations) * passes as f64
                    / start.elapsed().as_secs_f64(),
            );
        }
        passes *= 2;
    }
}

/// Times the likely shapes on this board, fastest first.
pub fn race(
    textures: &Arc<Textures>,
    rule: Rule,
    slice: Duration,
    progress: &Progress,
) -> Result<Vec<(Shape, f64)>> {
    let (gpu, layout) = (&textures.gpu, &textures.layout);
    let mut results: Vec<(Shape, f64)> = Vec::new();
    let time = |shapes: Vec<Shape>, results: &mut Vec<(Shape, f64)>| {
        for shape in shapes {
            progress.check()?;
            if results.iter().all(|timed| timed.0 != shape) {
                match Stepper::new(textures, rule, shape, true, slice)
                    .and_then(|mut stepper| time_stepper(&mut stepper, textures, TRIAL, progress))
                {
                    Ok(rate) => results.push((shape, rate)),
                    // A shape that this driver cannot compile just loses.
                    Err(error) if error.kind() == ErrorKind::Device => {}
                    Err(error) => return Err(error),
                }
            }
        }
        results.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(())
    };
    time(families(gpu, layout), &mut results)?;
    let heights = |&(shape, _): &(Shape, f64)| {
        let scaled =
            move |eighths: &u32| (shape.strip_rows * eighths / 8).min(tallest_strip(gpu, layout));
        let eighths: &[u32] = if gpu.is_software() {
            &[4, 16]
        } else {
            &[1, 2, 3, 4, 6, 12, 16, 24, 32]
        };
        eighths.iter().map(move |eighths| {
            Shape::new(
                shape.variant,
                shape.generations,
                shape.rows_at_once,
                scaled(eighths),
            )
        })
    };
    time(
        results.iter().take(2).flat_map(heights).collect(),
        &mut results,
    )?;
    Ok(results)
}
