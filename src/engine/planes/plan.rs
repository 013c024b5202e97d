//! Chooses each pass: its kernel, its generations, and the blocks of tiles that it steps.

use super::grid::PlaneGrid;
use super::sheet::SheetKernel;
use super::window::{MARGIN, WindowKernel};
use crate::life::{Error, Family, Rect, Result, Rule, Topology};

/// A long pass on sheets pays once this many tiles are changing, and this share of those under
/// them.
const FEWEST_BUSY_TILES: usize = 64;
const BUSY_SHARE: f64 = 0.5;
/// After finding too few, so many passes go by before it looks again.
const PASSES_BETWEEN_LOOKS: u32 = 16;

#[derive(Clone, Copy)]
pub enum PassKernel<'a> {
    Windows(&'a WindowKernel),
    Sheets(&'a SheetKernel),
}

pub struct PassPlan<'a> {
    pub kernel: PassKernel<'a>,
    pub generations: u64,
    pub blocks: Vec<Rect>,
}

impl<'a> PassPlan<'a> {
    fn new(kernel: PassKernel<'a>, generations: u64, rule: Rule, grid: &PlaneGrid) -> Result<Self> {
        let reach = generations as i64 * i64::from(rule.range());
        let block_side = match kernel {
            PassKernel::Windows(_) => 1,
            PassKernel::Sheets(sheets) => sheets.block_side(),
        };
        let blocks = grid.blocks_near_changes(reach, block_side);
        Ok(Self {
            kernel,
            generations,
            blocks: blocks.ok_or_else(Error::past_coordinate_range)?,
        })
    }

    pub fn tile_count(&self) -> usize {
        self.blocks.iter().map(|block| block.area() as usize).sum()
    }
}

/// The kernels that can step a rule.
enum RuleKernels {
    /// For range 1. Some families have sheets too, for when they are busy.
    Near(Box<WindowKernel>, Option<SheetKernel>),
    Far(SheetKernel),
}

pub struct PassPlanner {
    rule: Rule,
    kernels: RuleKernels,
    /// Whether cells that are borrowed across a join stay right for more than a generation.
    unrolls: bool,
    passes_until_look: u32,
}

impl PassPlanner {
    pub fn new(rule: Rule, topology: Topology) -> Self {
        let kernels = match (rule.family(), SheetKernel::of(rule)) {
            (Family::Range(_), Some(sheets)) => RuleKernels::Far(sheets),
            (_, sheets) => RuleKernels::Near(Box::new(WindowKernel::new(rule)), sheets),
        };
        Self {
            rule,
            kernels,
            unrolls: topology.unrolls_under(rule),
            passes_until_look: 0,
        }
    }

    pub fn plan(&mut self, grid: &PlaneGrid, most: u64) -> Result<PassPlan<'_>> {
        let most = if self.unrolls { most } else { 1 };
        let busy_tiles = grid.changing_tile_count();
        self.passes_until_look = self.passes_until_look.saturating_sub(1);
        if let RuleKernels::Near(_, Some(sheets)) | RuleKernels::Far(sheets) = &self.kernels
            && busy_tiles >= FEWEST_BUSY_TILES
            && self.passes_until_look == 0
        {
            let generations = sheets.longest_pass().min(most);
            let plan = PassPlan::new(PassKernel::Sheets(sheets), generations, self.rule, grid)?;
            if busy_tiles as f64 >= BUSY_SHARE * plan.tile_count() as f64 {
                return Ok(plan);
            }
            self.passes_until_look = PASSES_BETWEEN_LOOKS;
        }
        let (kernel, generations) = match &self.kernels {
            RuleKernels::Near(windows, _) => {
                (PassKernel::Windows(windows), most.min(MARGIN as u64))
            }
            RuleKernels::Far(sheets) => (PassKernel::Sheets(sheets), 1),
        };
        PassPlan::new(kernel, generations, self.rule, grid)
    }
}
