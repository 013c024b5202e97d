//! What is worked out from the board to go with its picture: glows, the ramp, the minimap, and what
//! the selection holds.

use crate::document::history::{Clip, flips_of_paste};
use crate::document::protocol::{Envelope, Overview, Selected, VisibleRegion};
use crate::engine::{BlockRect, Board, DensityMap, Layers, View, envelope_of};
use crate::life::{Cell, ErrorKind, Ink, Pattern, Rect, Result, TileMap};
use crate::render::{BLUR_LEVEL, History, IN_ENVELOPE, IN_OUTCOME, Ramp};
use std::sync::Arc;

const OVERVIEW_SIDE: u64 = 160;

/// A view that is too large to be worked out is done without.
fn unless_too_large<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The glow of each cell of `map`, with the envelope marked on the dead ones.
pub fn glows(
    board: &mut Board,
    map: &DensityMap,
    history: &History,
    envelope: Option<&Envelope>,
) -> Result<Arc<[f32]>> {
    let mut glows = history.glows().to_vec();
    let anchor = BlockRect::anchor(board.topology());
    let area = map.region.blocks.moved(anchor.x, anchor.y);
    let future = envelope.map(|envelope| cells_to_come(board, area, envelope));
    let layers = unless_too_large(future.transpose())?.flatten();
    for (cells, mark) in layers.into_iter().flatten() {
        for piece in board.topology().pieces(area) {
            cells.read(piece.area, &mut |band| {
                let indices = band.cells().filter_map(|cell| history.index_of(cell));
                for index in indices.filter(|&index| map.counts[index] == 0.0) {
                    glows[index] = mark;
                }
                Ok(())
            })?;
        }
    }
    Ok(glows.into())
}

/// The cells of all the envelope's generations, and then those of its last, each with its mark. They
/// are exact within `area`, since nothing travels more than a cell in a generation.
fn cells_to_come(
    board: &mut Board,
    area: Rect,
    envelope: &Envelope,
) -> Result<[(TileMap, f32); 2]> {
    let mut cells = board.cells_behind(area.grown(Envelope::GENERATIONS as i64))?;
    if let Some(paste) = &envelope.with_paste {
        cells.paint(&flips_of_paste(board, paste)?, Ink::Flip);
    }
    let copy = Pattern {
        rule: envelope.with_rule.unwrap_or(board.rule()),
        topology: board.topology(),
        ..Pattern::of(cells.into())
    };
    let [ever_alive, last] = envelope_of(&copy, Envelope::GENERATIONS, &board.setup().budget)?;
    Ok([(ever_alive, IN_ENVELOPE), (last, IN_OUTCOME)])
}

/// `view` saves counting again, if it is of the level that gives the colours.
pub fn fitted_ramp(board: &mut Board, region: VisibleRegion, view: &View) -> Result<Option<Ramp>> {
    let level = region.level.max(BLUR_LEVEL);
    if let View::Blocks(map) = view
        && map.region.level == level
    {
        return Ok(Ramp::fitted(map));
    }
    let Some(blocks) = BlockRect::over(board.topology(), region.area, level) else {
        return Ok(None);
    };
    Ok(Ramp::fitted(&board.density(blocks, Layers::Cells)?))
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
