//! The tiles by their positions. They lie on one grid about the origin whatever the board, so a
//! tile at an edge may be only partly on it.
//!
//! One thing always holds: a cell with no changed cell in its neighbourhood keeps its state in the
//! next generation.

use crate::life::{
    BandSink, BoardImage, Cell, LiveStates, Orientation, Rect, Result, Rule, StateWord, TileMap,
    Topology, bit_range, digits_for, ones,
};
use rustc_hash::FxHashMap;

/// The cells across a tile. With a margin on each side, a row fills a word.
pub const SPAN: usize = 48;
const SIDE: i64 = SPAN as i64;
/// What a tile takes besides its planes: its places in two tables, with their slack.
const OVERHEAD_BYTES: usize = 192;

/// Bit x of word y is the cell (x, y).
pub type TilePlane = [u64; SPAN];
pub const BLANK: TilePlane = [0; SPAN];

/// The order of a tile's planes. Those from `OCCUPIED` on are as `StateWord` has them.
pub const CHANGED: usize = 0;
pub const OCCUPIED: usize = 1;
pub const FIRST_DIGIT: usize = 2;

#[derive(Clone)]
pub struct PlaneTile(pub Box<[TilePlane]>);

impl PlaneTile {
    pub fn occupied(&self) -> &TilePlane {
        &self.0[OCCUPIED]
    }

    pub fn state_planes(&self) -> &[TilePlane] {
        &self.0[OCCUPIED..]
    }

    #[inline(always)]
    pub fn live(&self, live_states: LiveStates) -> TilePlane {
        let digits = &self.0[FIRST_DIGIT..];
        let mut live = *self.occupied();
        for digit in &digits[..live_states.digits_that_are_zero(digits.len())] {
            for (row, digit) in live.iter_mut().zip(digit) {
                *row &= !digit;
            }
        }
        live
    }

    pub fn word(&self, y: usize) -> StateWord {
        StateWord::of_planes(self.state_planes().iter().map(|plane| plane[y]))
    }

    /// Marks the cells that this changes.
    pub fn set_word(&mut self, y: usize, word: StateWord) {
        self.0[CHANGED][y] |= self.word(y).differences(word);
        for (plane, bits) in self.0[OCCUPIED..].iter_mut().zip(word.planes()) {
            plane[y] = bits;
        }
    }
}

/// A tile as it is to be from now on.
pub struct TileUpdate {
    position: Cell,
    /// None if it has nothing on it.
    tile: Option<PlaneTile>,
    /// A rectangle of the board that holds its changed cells.
    change: Option<Rect>,
}

impl TileUpdate {
    #[inline(always)]
    pub fn new(position: Cell, tile: PlaneTile) -> Self {
        let change = TileMap::bounds_of_rows(corner_of(position), &tile.0[CHANGED]);
        let is_needed = change.is_some() || *tile.occupied() != BLANK;
        Self {
            position,
            tile: is_needed.then_some(tile),
            change,
        }
    }
}

/// Some cells of a tile, as they are seen on the board or on one of its images.
#[derive(Clone, Copy)]
pub struct TilePart<'a> {
    pub tile: &'a PlaneTile,
    /// Measured from the tile's corner.
    pub cells: Rect,
    /// Where the first of the cells is seen.
    pub corner: Cell,
}

impl TilePart<'_> {
    /// Adds the part's rows of one plane to rows of words, the first of which starts at `corner`.
    /// The part must lie beside those rows, and overlap them.
    #[inline(always)]
    pub fn add_to(self, plane: &TilePlane, rows: &mut [u64], corner: Cell) {
        let Rect {
            left, top, right, ..
        } = self.cells;
        let columns = bit_range(left, right);
        let shift = self.corner.x - corner.x - left;
        let (up, down) = (shift.max(0) as u32, (-shift).max(0) as u32);
        let sources = &plane[top as usize..self.cells.bottom as usize];
        let targets = &mut rows[(self.corner.y - corner.y) as usize..];
        for (target, source) in targets.iter_mut().zip(sources) {
            *target |= (source & columns) << up >> down;
        }
    }
}

pub fn corner_of(position: Cell) -> Cell {
    Cell::new(position.x * SIDE, position.y * SIDE)
}

/// The cells of the tiles at these positions, on the board or not.
pub fn area_of(positions: Rect) -> Rect {
    let end = Cell::new(positions.right, positions.bottom);
    Rect::between(corner_of(positions.corner()), corner_of(end))
}

pub fn positions_under(area: Rect) -> Rect {
    in_squares(area, SIDE)
}

/// The squares of this side that a rectangle touches.
#[inline(always)]
fn in_squares(area: Rect, side: i64) -> Rect {
    Rect {
        left: area.left.div_euclid(side),
        top: area.top.div_euclid(side),
        right: (area.right - 1).div_euclid(side) + 1,
        bottom: (area.bottom - 1).div_euclid(side) + 1,
    }
}

pub struct PlaneGrid {
    pub topology: Topology,
    pub plane_count: usize,
    pub range: i64,
    tiles: FxHashMap<Cell, PlaneTile>,
    /// For each tile that has changed cells, a rectangle of the board that holds them.
    changes: FxHashMap<Cell, Rect>,
}

impl PlaneGrid {
    pub fn new(rule: Rule, topology: Topology) -> Self {
        Self {
            topology,
            plane_count: FIRST_DIGIT + digits_for(rule.highest_state()),
            range: rule.range().into(),
            tiles: FxHashMap::default(),
            changes: FxHashMap::default(),
        }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn changing_tile_count(&self) -> usize {
        self.changes.len()
    }

    pub fn memory_with(&self, more_tiles: usize) -> u64 {
        let tile_bytes = self.plane_count * size_of::<TilePlane>() + OVERHEAD_BYTES;
        (self.tiles.len() + more_tiles) as u64 * tile_bytes as u64
    }

    pub fn shrink(&mut self) {
        self.tiles.shrink_to(2 * self.tiles.len());
        self.changes.shrink_to(2 * self.tiles.len());
    }

    pub fn is_at_rest(&self) -> bool {
        self.changes.is_empty()
    }

    /// The cells of the tiles at these positions that are on the board.
    #[inline(always)]
    pub fn own_cells(&self, positions: Rect) -> Rect {
        let whole = area_of(positions);
        whole.intersection(self.topology.area()).unwrap_or(whole)
    }

    pub fn blank_tile(&self) -> PlaneTile {
        PlaneTile(vec![BLANK; self.plane_count].into())
    }

    /// A blank tile if there is none.
    pub fn copy_of_tile(&self, position: Cell) -> PlaneTile {
        let tile = self.tiles.get(&position).cloned();
        tile.unwrap_or_else(|| self.blank_tile())
    }

    pub fn tiles_under(&self, area: Rect) -> Vec<(Cell, &PlaneTile)> {
        let positions = positions_under(area);
        if positions.area() < self.tiles.len() as u128 {
            let tile_at = |position| Some((position, self.tiles.get(&position)?));
            return positions.positions().filter_map(tile_at).collect();
        }
        let tiles = self.tiles.iter().map(|(position, tile)| (*position, tile));
        tiles.filter(|(at, _)| positions.contains(*at)).collect()
    }

    pub fn update(&mut self, update: TileUpdate) {
        match update.tile {
            Some(tile) => self.tiles.insert(update.position, tile),
            None => self.tiles.remove(&update.position),
        };
        match update.change {
            Some(change) => self.changes.insert(update.position, change),
            None => self.changes.remove(&update.position),
        };
    }

    /// Rectangles of positions that hold every tile with a cell within `reach` of a change. They do
    /// not overlap, and none is more than `block_side` tiles across. None if such a cell would be
    /// outside the coordinate range.
    pub fn blocks_near_changes(&self, reach: i64, block_side: i64) -> Option<Vec<Rect>> {
        let board_area = self.topology.area();
        let mut blocks: FxHashMap<Cell, Rect> = FxHashMap::default();
        blocks.reserve(2 * self.changes.len() / block_side.pow(2) as usize);
        let mut wake = |area: Rect| {
            let positions = positions_under(area);
            for block in in_squares(positions, block_side).positions() {
                let corner = Cell::new(block.x * block_side, block.y * block_side);
                let whole = Rect::at(corner, block_side, block_side);
                if let Some(part) = whole.intersection(positions) {
                    let known = blocks.entry(block).or_insert(part);
                    *known = known.union(part);
                }
            }
        };
        for change in self.changes.values() {
            let reached = change.grown(reach);
            if board_area.covers(reached) {
                wake(reached);
                continue;
            }
            if !Rect::EVERYWHERE.covers(reached) {
                return None;
            }
            let images = self.topology.images_over(reached).into_iter();
            let parts = images.filter_map(|image| image.fold_area(reached, board_area));
            parts.for_each(&mut wake);
        }
        // Tiles that are stepped together then share their neighbours in the cache.
        let mut blocks: Vec<Rect> = blocks.into_values().collect();
        blocks.sort_unstable_by_key(|block| (block.top, block.left));
        Some(blocks)
    }

    /// Visits all that is seen in a rectangle, across any join.
    #[inline(always)]
    pub fn for_each_part(&self, wanted: Rect, mut visit: impl FnMut(TilePart<'_>)) {
        let board_area = self.topology.area();
        let mut images = Vec::new();
        if !board_area.covers(wanted) {
            images = self.topology.images_over(wanted);
            images.retain(|&image| image != BoardImage::HOME);
        }
        for image in images.into_iter().chain([BoardImage::HOME]) {
            let Some(area) = image.fold_area(wanted, board_area) else {
                continue;
            };
            for position in positions_under(area).positions() {
                let corner = corner_of(position);
                let seen = Rect::at(corner, SIDE, SIDE).intersection(area);
                let (Some(tile), Some(seen)) = (self.tiles.get(&position), seen) else {
                    continue;
                };
                let part_of = |cells: Rect| TilePart {
                    tile,
                    cells: cells.moved(-corner.x, -corner.y),
                    corner: image.show(cells.corner()),
                };
                if image.orientation == Orientation::UPRIGHT {
                    visit(part_of(seen));
                    continue;
                }
                let columns = bit_range(seen.left - corner.x, seen.right - corner.x);
                for y in seen.top - corner.y..seen.bottom - corner.y {
                    let marked = tile.0[CHANGED][y as usize] | tile.occupied()[y as usize];
                    for x in ones(marked & columns) {
                        visit(part_of(Rect::of_cell(corner.offset(x, y))));
                    }
                }
            }
        }
    }

    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(self.topology.area()) else {
            return Ok(());
        };
        let mut tiles = self.tiles_under(area);
        tiles.sort_unstable_by_key(|(position, _)| position.y);
        let mut pending = TileMap::default();
        for row in tiles.chunk_by(|(first, _), (second, _)| first.y == second.y) {
            // The bands above this row of tiles are complete.
            pending.drain_above(corner_of(row[0].0).y, area, sink)?;
            for (position, tile) in row {
                for (plane, rows) in tile.state_planes().iter().enumerate() {
                    pending.add_to_plane(plane, corner_of(*position), rows);
                }
            }
        }
        pending.read(area, sink)
    }
}
