//! What the renderer needs of a board: its cells, counted in square blocks.

use super::Board;
use crate::engine::density::BlockTally;
use crate::engine::{BlockRect, Count, DensityMap, EngineKind, Layer, Layers, View};
use crate::life::{Rect, Result, ones};
use std::sync::Arc;

impl Board {
    pub fn density(&mut self, blocks: BlockRect, layers: Layers) -> Result<DensityMap> {
        if layers == Layers::CellsAndStates {
            return self.states_in(blocks);
        }
        let mut engine = self.engine.lock();
        let mut map = DensityMap::new(blocks, engine.density(blocks, Layer::Cells)?);
        if layers == Layers::CellsAndChanges && self.rule.is_two_state() {
            map.changes = Some(engine.density(blocks, Layer::Changes)?);
        } else if layers == Layers::CellsAndLive {
            map.live = Some(engine.density(blocks, Layer::Live)?);
        }
        Ok(map)
    }

    fn states_in(&mut self, cells: BlockRect) -> Result<DensityMap> {
        debug_assert_eq!(cells.level, 0);
        let mut tally = BlockTally::new(cells, self.topology);
        for area in tally.areas() {
            self.read(area, &mut |band| {
                for (start, word) in band.state_words() {
                    let states = word.to_states();
                    for x in ones(word.occupied) {
                        tally.add(start.offset(x, 0), states[x as usize].into());
                    }
                }
                Ok(())
            })?;
        }
        let states = tally.into_counts();
        let counts = states.iter().map(|state| state.min(1.0)).collect();
        Ok(DensityMap {
            states: Some(states),
            ..DensityMap::new(cells, counts)
        })
    }

    /// Whether `Layer::Changes` is too quick to hold up play, even if it takes the whole board.
    pub fn can_look_ahead_cheaply(&mut self) -> Result<bool> {
        const MOST_CELLS: u128 = 1 << 25;
        /// So few cells cost a CPU engine little, however far apart they lie.
        const FEW_LIVE_CELLS: u128 = 1 << 16;
        if !self.rule.is_two_state() {
            return Ok(false);
        }
        let size = self.topology.size();
        if size.is_some_and(|size| u128::from(size.area()) <= MOST_CELLS) {
            return Ok(true);
        }
        if self.kind() == EngineKind::Gpu {
            return Ok(false);
        }
        let Count {
            population, bounds, ..
        } = self.count()?;
        let is_small = bounds.is_some_and(|bounds| bounds.area() <= MOST_CELLS);
        Ok(is_small || population <= FEW_LIVE_CELLS)
    }

    /// What it takes to draw a rectangle with blocks of side `2^level`.
    pub fn view(&mut self, area: Rect, level: u32, layers: Layers) -> Result<View> {
        if layers == Layers::Cells
            && let Some(mut gpu) = self.gpu_engine()
        {
            return gpu.direct_view(level);
        }
        self.copied_view(area, level, layers)
    }

    /// As `view`, but it stays as it is when the board moves on.
    pub fn copied_view(&mut self, area: Rect, level: u32, layers: Layers) -> Result<View> {
        let Some(blocks) = BlockRect::over(self.topology, area, level) else {
            return Ok(View::Empty);
        };
        let layers = layers.under(self.rule, level);
        Ok(View::Blocks(Arc::new(self.density(blocks, layers)?)))
    }
}
