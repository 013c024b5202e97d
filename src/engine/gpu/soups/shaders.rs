//! The stages of a pool of soups. Only the step and the marking depend on the rule.

use super::{CLOCK_PERIOD, MOST_PIECES, ROUND_GENERATIONS, SIDE};
use crate::engine::circuit::compile;
use crate::engine::gpu::device::{BindingKind, ComputeShader, Gpu, Retention, binding};
use crate::engine::gpu::step::{LoopBound, line_source, next_state, unroll};
use crate::life::{Progress, Result, Rule};

pub const WORKGROUP: u32 = 64;
/// The pool's buffers follow the uniform, in the order of shaders/soups/pool.wgsl.
pub const BINDINGS: &[(u32, BindingKind)] = &[
    (binding::DISPATCH, BindingKind::DynamicUniform),
    (10, BindingKind::ReadWriteStorage),
    (11, BindingKind::ReadWriteStorage),
    (12, BindingKind::ReadWriteStorage),
    (13, BindingKind::ReadWriteStorage),
    (14, BindingKind::ReadWriteStorage),
    (15, BindingKind::ReadWriteStorage),
    (16, BindingKind::ReadOnlyStorage),
    (17, BindingKind::ReadOnlyStorage),
];

/// Of the loops that are unrolled.
const LOOP_BOUNDS: [(&str, u32); 6] = [
    ("AROUND", 3),
    ("PATCH_GROUPS", 8),
    ("OWN_GROUPS", 6),
    ("INNER_ROWS", 30),
    ("WINDOW_ROWS", 12),
    ("BOX_ROWS", 8),
];

pub struct SoupStages {
    pub sow: wgpu::ComputePipeline,
    pub step: wgpu::ComputePipeline,
    pub spot: wgpu::ComputePipeline,
    pub measure: wgpu::ComputePipeline,
    pub judge: wgpu::ComputePipeline,
    pub mark: wgpu::ComputePipeline,
    pub split: wgpu::ComputePipeline,
    pub close: wgpu::ComputePipeline,
    pub harvest: wgpu::ComputePipeline,
}

impl SoupStages {
    pub fn compile(gpu: &Gpu, rule: Rule, progress: &Progress) -> Result<Self> {
        use Retention::{Forever, WhileRecent};
        let [step, mark, sweep, turnover] = sources(rule);
        let stage = |source, entry_point, retention| {
            progress.check()?;
            let shader = ComputeShader {
                label: entry_point,
                source,
                entry_point,
                bindings: BINDINGS,
            };
            gpu.cached_pipeline(&shader, retention)
        };
        Ok(Self {
            sow: stage(&turnover, "sow_soups", Forever)?,
            step: stage(&step, "step_tiles", WhileRecent)?,
            spot: stage(&sweep, "spot_ships", Forever)?,
            measure: stage(&sweep, "measure_tiles", Forever)?,
            judge: stage(&sweep, "judge_soups", Forever)?,
            mark: stage(&mark, "mark_tiles", WhileRecent)?,
            split: stage(&turnover, "split_tiles", Forever)?,
            close: stage(&turnover, "close_soups", Forever)?,
            harvest: stage(&turnover, "harvest_tiles", Forever)?,
        })
    }
}

pub fn pool_source() -> String {
    let constants = [
        ("SIDE", SIDE as u32),
        ("CLOCK_PERIOD", CLOCK_PERIOD),
        ("ROUND", ROUND_GENERATIONS),
        ("MOST_PIECES", MOST_PIECES),
        ("WORKGROUP", WORKGROUP),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n"));
    let bounds = LOOP_BOUNDS.map(|(name, value)| format!("const {name} = {value};\n"));
    constants.concat() + &bounds.concat() + shader!("soups/pool")
}

/// The WGSL of the step, the marking, the sweep and the turnover.
pub fn sources(rule: Rule) -> [String; 4] {
    let circuit = compile(rule);
    let logic = [
        shader!("words"),
        line_source(circuit.inputs),
        &next_state(&circuit),
    ]
    .concat();
    let patch = logic + shader!("soups/patch");
    let clusters = shader!("soups/clusters");
    let parts = [
        [&patch, shader!("soups/step")],
        [&patch, shader!("soups/mark")],
        [clusters, shader!("soups/sweep")],
        [clusters, shader!("soups/turnover")],
    ];
    let bounds = LOOP_BOUNDS.map(|(name, value)| LoopBound { name, value });
    parts.map(|files| pool_source() + &unroll(&Vec::from_iter(files.concat().lines()), &bounds))
}
