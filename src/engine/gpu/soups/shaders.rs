//! The stages of a pool of soups. Only the step and the marking depend on the rule.

use super::{CLOCK_PERIOD, MOST_PIECES, ROUND_GENERATIONS, SIDE};
use crate::engine::circuit::compile;
use crate::engine::gpu::device::{Adder, BindingKind, ComputeShader, Gpu, Retention, binding};
use crate::engine::gpu::step::{LoopBound, line_source, next_state, unroll};
use crate::host::{Task, Threading};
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
const LOOP_BOUNDS: [(&str, u32); 7] = [
    ("AROUND", 3),
    ("PATCH_GROUPS", 8),
    ("OWN_GROUPS", 6),
    ("GROUP_ROWS", 4),
    ("INNER_ROWS", 30),
    ("WINDOW_ROWS", 12),
    ("BOX_ROWS", 8),
];

/// One entry point of the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoupStage {
    Sow,
    Step,
    Spot,
    Measure,
    Judge,
    Mark,
    Split,
    Close,
    Harvest,
}

impl SoupStage {
    pub const ALL: [Self; 9] = [
        Self::Sow,
        Self::Step,
        Self::Spot,
        Self::Measure,
        Self::Judge,
        Self::Mark,
        Self::Split,
        Self::Close,
        Self::Harvest,
    ];
}

/// In the order of `SoupStage::ALL`.
pub struct SoupPipelines(Vec<wgpu::ComputePipeline>);

impl SoupPipelines {
    /// The stages are compiled side by side, where the driver allows that.
    pub fn compile(gpu: &Gpu, rule: Rule, progress: &Progress) -> Result<Self> {
        use Retention::{Forever, WhileRecent};
        let threading = if gpu.profile.compiling_blocks_device {
            Threading::Inline
        } else {
            Threading::Background
        };
        let start = |source: &str, entry_point, retention| {
            let (gpu, source, progress) = (gpu.clone(), source.to_owned(), progress.clone());
            Task::start(threading, move || {
                progress.check()?;
                let shader = ComputeShader {
                    label: entry_point,
                    source: &source,
                    entry_point,
                    bindings: BINDINGS,
                };
                gpu.cached_pipeline(&shader, retention)
            })
        };
        let [step, mark, sweep, turnover] = sources(rule, gpu.profile.adder);
        let tasks = SoupStage::ALL.map(|stage| match stage {
            SoupStage::Sow => start(&turnover, "sow_soups", Forever),
            SoupStage::Step => start(&step, "step_tiles", WhileRecent),
            SoupStage::Spot => start(&sweep, "spot_ships", Forever),
            SoupStage::Measure => start(&sweep, "measure_tiles", Forever),
            SoupStage::Judge => start(&sweep, "judge_soups", Forever),
            SoupStage::Mark => start(&mark, "mark_tiles", WhileRecent),
            SoupStage::Split => start(&turnover, "split_tiles", Forever),
            SoupStage::Close => start(&turnover, "close_soups", Forever),
            SoupStage::Harvest => start(&turnover, "harvest_tiles", Forever),
        });
        // All are waited for even after a failure, so that none is left inside the driver.
        let outcomes = tasks.map(Task::join);
        outcomes.into_iter().collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, stage: SoupStage) -> &wgpu::ComputePipeline {
        &self.0[stage as usize]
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
pub fn sources(rule: Rule, adder: Adder) -> [String; 4] {
    let circuit = compile(rule);
    let logic = [
        shader!("words"),
        &line_source(circuit.inputs, adder),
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
