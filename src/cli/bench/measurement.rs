//! What was measured of one case. The fields' names are those of the JSON, which programs depend
//! on.

use super::ash::AshRun;
use crate::engine::gpu::Shape;
use crate::engine::{Ceilings, EngineKind};
use crate::life::{Size, format_bytes, format_rate};
use serde::Serialize;

/// Lines up the other lines of a case under its first.
const INDENT: &str = "       ";

#[derive(Serialize)]
pub struct Measurement {
    pub engine: EngineKind,
    pub size: Size,
    pub edges: &'static str,
    pub rule: String,
    pub seed: u64,
    pub generations: u64,
    /// The median of the timed runs.
    pub seconds: f64,
    pub cell_updates_per_second: f64,
    pub generations_per_second: f64,
    pub population: u128,
    /// How many cells were compared with the sparse engine's.
    pub cells_checked: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ash: Option<AshRun>,
    #[serde(flatten)]
    pub device: Option<DeviceMeasurement>,
}

#[derive(Serialize)]
pub struct DeviceMeasurement {
    pub adapter: String,
    pub software: bool,
    pub kernel: Shape,
    pub device_bytes: u64,
    pub longest_submission_seconds: f64,
    #[serde(flatten)]
    pub ceilings: Ceilings,
    /// With `--tune`, each kernel and its cell updates a second.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kernels_timed: Vec<(Shape, f64)>,
}

impl Measurement {
    /// The lines for people to read.
    pub fn text(&self) -> Vec<String> {
        // These types do not pad themselves to a width.
        let engine = self.engine.to_string();
        let size = self.size.to_string();
        let rule = &self.rule;
        let edges = self.edges;
        let updates = format_rate(self.cell_updates_per_second);
        let generations = format_rate(self.generations_per_second);
        let mut lines = vec![format!(
            "{engine:<6} {size:>13} {edges:<4} {rule:<13} \
             {updates:>8} cell updates/s {generations:>9} generations/s, checked"
        )];
        let ash = self.ash.iter().flat_map(AshRun::text);
        lines.extend(ash.map(|line| format!("{INDENT}{line}")));
        if let Some(device) = &self.device {
            lines.extend(device.text());
        }
        lines
    }
}

impl DeviceMeasurement {
    fn text(&self) -> Vec<String> {
        let mut summary = format!(
            "{INDENT}limits: texture copy {}, logic alone {}, all blocks listed {}; kernel {}, {} on {}",
            format_rate(self.ceilings.texture_copy),
            format_rate(self.ceilings.logic_alone),
            format_rate(self.ceilings.all_listed),
            self.kernel,
            format_bytes(self.device_bytes),
            self.adapter,
        );
        if self.software {
            summary += ", a software driver";
        }
        let mut lines = vec![summary];
        for (kernel, rate) in &self.kernels_timed {
            let kernel = kernel.to_string();
            lines.push(format!("{INDENT}{kernel:<20} {}", format_rate(*rate)));
        }
        lines
    }
}
