//! What is worked out from the board to go with its picture: the envelope's marks, the ramp, the
//! minimap, and what the selection holds.

use super::envelope::{Future, cells_within};
use crate::document::history::Clip;
use crate::document::protocol::{Envelope, Overview, Selected, VisibleRegion};
use crate::engine::{BlockRect, Board, DensityMap, Layers, View};
use crate::life::{Cell, ErrorKind, Rect, Result, TileMap};
use crate::render::{BLUR_LEVEL, History, IN_ENVELOPE, IN_OUTCOME, LOST, Ramp};
use std::sync::Arc;

const OVERVIEW_SIDE: u64 = 160;

/// A view that is too large to be worked out is done without.
fn unless_too_large<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Puts the envelope's marks in place of the glows of `map`, and gives the cells that will be lost.
pub fn mark_envelope(
    board: &mut Board,
    map: &DensityMap,
    history: &mut History,
    envelope: &Envelope,
) -> Result<TileMap> {
    let topology = board.topology();
    let anchor = BlockRect::anchor(topology);
    let area = map.region.blocks.moved(anchor.x, anchor.y);
    let Some(future) = unless_too_large(Future::of(board, area, envelope))? else {
        return Ok(TileMap::default());
    };
    for (cells, mark) in [
        (&future.ever_alive, IN_ENVELOPE),
        (&future.outcome, IN_OUTCOME),
        (&future.lost, LOST),
    ] {
        for cell in cells_within(cells, area, topology)? {
            if let Some(index) = history.index_of(cell)
                && (mark == LOST || map.counts[index] == 0.0)
            {
                history.mark(index, mark);
            }
        }
    }
    Ok(future.lost)
}

/// `view` saves counting again, if it is of the level that gives the colours.
pub fn fitted_ramp(board: &mut Board, region: VisibleRegion, view: &View) -> Result<Option<Ramp>> {
    let topology = board.topology();
    let level = region.level.max(BLUR_LEVEL);
    let Some(blocks) = BlockRect::over(topology, region.area, level) else {
        return Ok(None);
    };
    if let Some(map) = Ramp::counts_with_changes(board, blocks)? {
        return Ok(Ramp::fitted(&map));
    }
    match view {
        View::Blocks(map) if map.region.level == level => Ok(Ramp::fitted(map)),
        _ => Ok(Ramp::fitted(&board.density(blocks, Layers::Cells)?)),
    }
}

pub fn overview(board: &mut Board, earlier: Option<&Overview>) -> Result<Option<Overview>> {
    let topology = board.topology();
    let whole = topology
        .extent(board.count()?.bounds)
        .unwrap_or(Rect::ORIGIN);
    let level = BlockRect::level_for(whole, OVERVIEW_SIDE);
    let Some(blocks) = BlockRect::over(topology, whole, level) else {
        return Ok(None);
    };
    let map = board.density(blocks, Layers::Cells)?;
    let generation = board.generation();
    let counted = blocks.blocks.positions().zip(&map.counts);
    let activity_of = |(block, &count)| match earlier {
        Some(earlier) if earlier.map.region.level == level => {
            activity(block, count, generation, earlier)
        }
        _ => 0.0,
    };
    let activity = counted.map(activity_of).collect();
    Ok(Some(Overview {
        area: blocks.cells(topology),
        generation,
        map,
        activity,
    }))
}

/// It is told from the change in a block's count, which costs no look ahead over the whole board.
fn activity(block: Cell, count: f32, generation: u64, earlier: &Overview) -> f32 {
    /// A blinker on the block's border, or a beacon, changes the count by this much.
    const FLICKER: f32 = 2.0;
    const FADING: f32 = 0.6;
    let blocks = earlier.map.region.blocks;
    if !blocks.contains(block) {
        return count.min(1.0);
    }
    let index = ((block.y - blocks.top) * blocks.width() + block.x - blocks.left) as usize;
    if generation == earlier.generation {
        return earlier.activity[index];
    }
    let change = (count - earlier.map.counts[index]).abs() - FLICKER;
    let fresh = (change / (2.0 * (count + 1.0).sqrt())).min(1.0);
    fresh.max(FADING * earlier.activity[index])
}

/// None if it is too large to count quickly.
pub fn selected(board: &mut Board, area: Rect) -> Result<Option<Selected>> {
    const LARGEST_COPIED: u128 = 1 << 28;
    const MOST_CELLS_SHOWN: u128 = 100_000;
    let count = board.count()?;
    let has_everything = count.bounds.is_none_or(|bounds| area.covers(bounds));
    if has_everything && count.population > MOST_CELLS_SHOWN {
        return Ok(Some(Selected {
            area,
            population: count.population,
            clip: None,
        }));
    }
    if area.area() > LARGEST_COPIED && count.population > MOST_CELLS_SHOWN {
        return Ok(None);
    }
    let Some(cells) = unless_too_large(board.cells_in(area))? else {
        return Ok(None);
    };
    let population = cells.population().into();
    let clip = (population <= MOST_CELLS_SHOWN).then(|| Clip {
        cells: Arc::new(cells),
        frame: area,
    });
    Ok(Some(Selected {
        area,
        population,
        clip,
    }))
}
