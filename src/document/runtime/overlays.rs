//! What is worked out from the board to go with its picture: the envelope's marks, the colour ramp,
//! the minimap, how much still burns, and what the selection holds.

use crate::analysis::Forecast;
use crate::document::history::{Clip, flips_of_paste, placed_on_board};
use crate::document::protocol::{Envelope, Overview, Selected, VisibleRegion};
use crate::engine::{BlockRect, Board, DensityMap, EngineKind, Layers, View, envelope_of};
use crate::life::{Cell, Ink, Pattern, Rect, Result, Rule, TileMap, Topology};
use crate::render::{BLUR_LEVEL, History, IN_ENVELOPE, IN_OUTCOME, LOST, Ramp};
use std::sync::Arc;

const OVERVIEW_SIDE: u64 = 160;
/// Where more cells than this die, as in a soup, only the pattern in hand is judged. Telling the
/// objects apart would take longer than the envelope does.
const MOST_DYING_CELLS: usize = 1000;

/// An overlay that is too large to be worked out is left out.
fn unless_too_large<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.is_too_large() => Ok(None),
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
    let rules = [Some(board.rule()), envelope.with_rule];
    if !rules.into_iter().flatten().all(Rule::is_two_state) {
        return Ok(TileMap::default());
    }
    let topology = board.topology();
    let anchor = BlockRect::anchor(topology);
    let area = map.region.blocks.moved(anchor.x, anchor.y);
    let Some(future) = unless_too_large(NearFuture::of(board, area, envelope))? else {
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

/// What will become of the cells in view.
///
/// Each set is in the board's own coordinates, and exact within the area that it was made for.
struct NearFuture {
    ever_alive: TileMap,
    /// The cells of the envelope's last generation.
    outcome: TileMap,
    /// The cells, on the board now or in hand, that will be lost.
    lost: TileMap,
}

impl NearFuture {
    fn of(board: &mut Board, area: Rect, envelope: &Envelope) -> Result<Self> {
        let topology = board.topology();
        let mut flips = TileMap::default();
        let mut dropped = TileMap::default();
        if let Some(paste) = &envelope.with_paste {
            flips = flips_of_paste(board, paste)?;
            let offset = paste.clip.offset_to(paste.centre);
            dropped = placed_on_board(&paste.clip.cells.moved(offset.x, offset.y), topology)?;
        }
        let rule = envelope.with_rule.unwrap_or(board.rule());
        let budget = board.setup().budget.clone();
        let mut cells_near = |margin: i64| -> Result<TileMap> {
            let mut cells = board.cells_behind(area.grown(margin))?;
            cells.paint(&flips, Ink::Flip);
            Ok(cells)
        };
        let pattern_of = |cells: TileMap| Pattern {
            rule,
            topology,
            ..Pattern::of(cells.into())
        };

        // Nothing travels more than a cell in a generation.
        let cells = cells_near(Envelope::GENERATIONS as i64)?;
        let judged = cells_within(&cells, area.grown(Forecast::OBJECT_REACH), topology)?;
        let start = pattern_of(cells);
        let [ever_alive, outcome] = envelope_of(&start, Envelope::GENERATIONS, &budget)?;

        // The pattern in hand is an object of its own, even where it touches a passing glider.
        let is_in_hand = |cell: &Cell| dropped.contains(*cell);
        let (in_hand, on_board): (Vec<Cell>, _) = judged.into_iter().partition(is_in_hand);
        let mut groups = vec![in_hand, on_board];
        groups.retain(|group| {
            let dying = group.iter().filter(|&&cell| !outcome.contains(cell));
            dying.count() <= MOST_DYING_CELLS
        });
        let forecast = Forecast {
            start: &pattern_of(cells_near(Forecast::GENERATIONS as i64)?),
            ever_alive: &ever_alive,
            outcome: &outcome,
        };
        let lost = forecast.lost_among(&groups, &budget)?;
        Ok(Self {
            lost: cells_within(&lost, area, topology)?.into_iter().collect(),
            ever_alive,
            outcome,
        })
    }
}

/// The cells that show in a rectangle, which may cross a seam.
fn cells_within(cells: &TileMap, area: Rect, topology: Topology) -> Result<Vec<Cell>> {
    let mut found = Vec::new();
    for piece in topology.pieces(area) {
        cells.read(piece.area, &mut |band| {
            found.extend(band.cells());
            Ok(())
        })?;
    }
    Ok(found)
}

/// Fits the colours to the densities in a region. `view` saves counting them again, if its blocks
/// are of the size that gives the colours.
pub fn fitted_ramp(board: &mut Board, region: VisibleRegion, view: &View) -> Result<Option<Ramp>> {
    if let Some(blocks) = blocks_to_fit(board, region)
        && let Some(map) = Ramp::counts_with_changes(board, blocks)?
    {
        return Ok(Ramp::fitted(&map));
    }
    ramp_without_changes(board, region, view)
}

/// As `fitted_ramp`, but it never looks ahead, and so needs no kernel.
pub fn ramp_without_changes(
    board: &mut Board,
    region: VisibleRegion,
    view: &View,
) -> Result<Option<Ramp>> {
    let Some(blocks) = blocks_to_fit(board, region) else {
        return Ok(None);
    };
    match view {
        View::Blocks(map) if map.region.level == blocks.level => Ok(Ramp::fitted(map)),
        _ => Ok(Ramp::fitted(&board.density(blocks, Layers::Cells)?)),
    }
}

fn blocks_to_fit(board: &Board, region: VisibleRegion) -> Option<BlockRect> {
    BlockRect::over(board.topology(), region.area, region.level.max(BLUR_LEVEL))
}

/// Where the minimap gets its activity from.
#[derive(Clone, Copy)]
pub enum ActivitySource<'a> {
    /// The change since an earlier minimap, which costs nothing.
    Since(&'a Overview),
    /// A look ahead, if that is cheap on this board.
    LookAhead,
    None,
}

pub fn overview(board: &mut Board, source: ActivitySource<'_>) -> Result<Option<Overview>> {
    let topology = board.topology();
    let whole = topology
        .extent(board.count()?.bounds)
        .unwrap_or(Rect::ORIGIN);
    let level = BlockRect::level_for(whole, OVERVIEW_SIDE);
    let Some(blocks) = BlockRect::over(topology, whole, level) else {
        return Ok(None);
    };
    let looked_ahead = match source {
        ActivitySource::LookAhead => Ramp::counts_with_changes(board, blocks)?,
        ActivitySource::Since(_) | ActivitySource::None => None,
    };
    let map = match looked_ahead {
        Some(map) => map,
        None => board.density(blocks, Layers::Cells)?,
    };
    let generation = board.generation();
    let counted = blocks.blocks.positions().zip(&map.counts);
    let activity_of = |(block, &count)| match source {
        ActivitySource::Since(earlier) if earlier.map.region.level == level => {
            activity(block, count, generation, earlier)
        }
        _ => 0.0,
    };
    let activity = match &map.changes {
        Some(changes) => {
            let share = |(&changes, &count): (&f32, &f32)| (changes / count.max(1.0)).min(1.0);
            changes.iter().zip(&map.counts).map(share).collect()
        }
        None => counted.map(activity_of).collect(),
    };
    Ok(Some(Overview {
        area: blocks.cells(topology),
        generation,
        map,
        activity,
    }))
}

/// How active a block of the minimap is, from 0 to 1. That is judged by the change in its count,
/// since a look ahead would cost a pass over the whole board.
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

/// The share of the squares with cells in which some differ six generations later. None where that
/// is not known, or would be slow.
pub fn burning_share(board: &mut Board) -> Result<Option<f32>> {
    /// A square is 32 cells wide, unless the board would then have more than this many each way.
    const LEAST_LEVEL: u32 = 5;
    const MOST_SQUARES: u64 = 1024;
    // A tree may stand for more cells than could be looked at.
    let is_slow = board.kind() == EngineKind::Hashlife && !board.can_look_ahead_cheaply()?;
    if is_slow || !board.rule().is_two_state() {
        return Ok(None);
    }
    let topology = board.topology();
    let whole = topology
        .extent(board.count()?.bounds)
        .unwrap_or(Rect::ORIGIN);
    let level = BlockRect::level_for(whole, MOST_SQUARES).max(LEAST_LEVEL);
    let blocks = BlockRect::touching(topology, whole, level);
    let map = unless_too_large(board.density(blocks, Layers::CellsAndChanges))?;
    let squares_in = |counts: &[f32]| counts.iter().filter(|&&count| count > 0.0).count() as f32;
    let share_in =
        |map: DensityMap| Some(squares_in(&map.changes?) / squares_in(&map.counts).max(1.0));
    // A square may be about to get its first cell.
    Ok(map.and_then(share_in).map(|share| share.min(1.0)))
}

/// What a selection holds; none if it is too large to count quickly.
pub fn selected(board: &mut Board, area: Rect) -> Result<Option<Selected>> {
    const LARGEST_COPIED: u128 = 1 << 28;
    const MOST_CELLS_SHOWN: u128 = 100_000;
    let count = board.count()?;
    let has_everything = count.bounds.is_none_or(|bounds| area.covers(bounds));
    if has_everything && count.occupied > MOST_CELLS_SHOWN {
        return Ok(Some(Selected {
            area,
            population: count.population,
            clip: None,
        }));
    }
    if area.area() > LARGEST_COPIED && count.occupied > MOST_CELLS_SHOWN {
        return Ok(None);
    }
    let Some(cells) = unless_too_large(board.cells_in(area))? else {
        return Ok(None);
    };
    let occupied = cells.population().into();
    let population = match board.rule().counted_states() {
        Some(live_states) => {
            let words = cells.state_words().map(|(_, word)| word.live(live_states));
            words.map(|live| u128::from(live.count_ones())).sum()
        }
        None => occupied,
    };
    let clip = (occupied <= MOST_CELLS_SHOWN).then(|| Clip {
        cells: Arc::new(cells),
        frame: area,
    });
    Ok(Some(Selected {
        area,
        population,
        clip,
    }))
}
