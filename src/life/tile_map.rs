//! Cells held in memory as bit tiles: a plane of them for two states, and further planes for more.

use super::{
    Band, BandSender, BandSink, Budget, Cell, Charge, Rect, Result, StateMap, StateWord,
    TILE_BYTES, TILE_LEVEL, TILE_SIDE, Tile, ones, word_in,
};
use std::collections::BTreeMap;

const EMPTY_TILE: Tile = [0; TILE_SIDE as usize];

/// What writing a set of cells onto a board does to those cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ink {
    /// Gives them the stroke's states.
    Live,
    Dead,
    /// Takes the exclusive or of their states and the stroke's, so a second stroke undoes the
    /// first.
    Flip,
}

impl Ink {
    /// A word of the board after the cells of `stroke` have been written onto it.
    pub fn apply(self, word: u64, stroke: u64) -> u64 {
        match self {
            Self::Live => word | stroke,
            Self::Dead => word & !stroke,
            Self::Flip => word ^ stroke,
        }
    }

    /// The same for one cell, of any state.
    pub fn on_state(self, state: u8, stroke: u8) -> u8 {
        match self {
            _ if stroke == 0 => state,
            Self::Live => stroke,
            Self::Dead => 0,
            Self::Flip => state ^ stroke,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    MirrorLeftRight,
    MirrorTopBottom,
    TurnClockwise,
    TurnAnticlockwise,
}

/// Where a tile lies. The row comes first, so that keys sort in the order of bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    row: i64,
    column: i64,
}

impl Key {
    fn new(row: i64, column: i64) -> Self {
        Self { row, column }
    }

    fn of(cell: Cell) -> Self {
        Self::new(cell.y >> TILE_LEVEL, cell.x >> TILE_LEVEL)
    }

    fn start_of_row(row: i64) -> Self {
        Self::new(row, i64::MIN)
    }

    fn corner(self) -> Cell {
        Cell::new(self.column * TILE_SIDE, self.row * TILE_SIDE)
    }
}

type BitPlane = BTreeMap<Key, Box<Tile>>;

/// No tile is empty, so equal sets are equal maps. Only the methods that take a budget change what
/// the map is charged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TileMap {
    /// The cells that are not in state 0. A method that names no states speaks of these.
    tiles: BitPlane,
    /// As `StateWord` has them. The last is not empty.
    digits: Vec<BitPlane>,
    charge: Charge,
}

impl TileMap {
    /// Gathers what `read` sends. The map is charged to the budget for as long as it lives.
    pub fn collect(
        budget: &Budget,
        read: impl FnOnce(&mut BandSink<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut map = Self::default();
        read(&mut |band| {
            map.charge_with_room(budget, band.plane_count(), "the pattern")?;
            map.paint_band(&band, Ink::Live);
            Ok(())
        })?;
        Ok(map)
    }

    /// Reserves the tiles' present memory for as long as they live. Call it again after they grow.
    pub fn charge_to(&mut self, budget: &Budget) -> Result<()> {
        self.charge_with_room(budget, 0, "the pattern")
    }

    pub(super) fn charge(&self) -> &Charge {
        &self.charge
    }

    /// As `charge_to`, with room for `more_tiles` more tiles. `what` is the subject of a refusal.
    pub fn charge_with_room(
        &mut self,
        budget: &Budget,
        more_tiles: usize,
        what: &'static str,
    ) -> Result<()> {
        let bytes = self.memory() + more_tiles as u64 * TILE_BYTES;
        self.charge.set(budget, bytes, what)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile(&self, row: i64, column: i64) -> Option<&Tile> {
        self.tiles.get(&Key { row, column }).map(Box::as_ref)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let x = cell.x.rem_euclid(TILE_SIDE);
        let y = cell.y.rem_euclid(TILE_SIDE);
        self.tiles
            .get(&Key::of(cell))
            .is_some_and(|tile| tile[y as usize] >> x & 1 == 1)
    }

    pub fn memory(&self) -> u64 {
        let digit_tiles: usize = self.digits.iter().map(BitPlane::len).sum();
        (self.tile_count() + digit_tiles) as u64 * TILE_BYTES
    }

    pub fn population(&self) -> u64 {
        self.tiles
            .values()
            .flat_map(|tile| tile.iter())
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Makes the tile if it is missing. The caller must not leave it empty. Plane 0 is that of the
    /// occupied cells, and the digits follow.
    #[inline]
    fn tile_mut(&mut self, plane: usize, key: Key) -> &mut Tile {
        if plane > self.digits.len() {
            self.digits.resize_with(plane, BitPlane::new);
        }
        let tiles = match plane {
            0 => &mut self.tiles,
            _ => &mut self.digits[plane - 1],
        };
        tiles.entry(key).or_insert_with(|| Box::new(EMPTY_TILE))
    }

    /// Every tile of every plane, with its plane's number.
    fn plane_tiles(&self) -> impl Iterator<Item = (usize, Key, &Tile)> {
        let planes = std::iter::once(&self.tiles).chain(&self.digits).enumerate();
        planes
            .flat_map(|(plane, tiles)| tiles.iter().map(move |(key, tile)| (plane, *key, &**tile)))
    }

    /// Gives state 1 to a cell that had state 0.
    pub fn insert(&mut self, cell: Cell) {
        let x = cell.x.rem_euclid(TILE_SIDE);
        let y = cell.y.rem_euclid(TILE_SIDE);
        self.tile_mut(0, Key::of(cell))[y as usize] |= 1 << x;
    }

    /// Paints with state 1.
    pub fn paint_tile(&mut self, (row, column): (i64, i64), stroke: &Tile, ink: Ink) {
        self.paint_states(Key::new(row, column), stroke, &[], ink);
    }

    pub fn paint_band(&mut self, band: &Band, ink: Ink) {
        for (column, stroke, digits) in band.state_tiles() {
            self.paint_states(Key::new(band.row, column), stroke, digits, ink);
        }
    }

    pub fn paint(&mut self, stroke: &Self, ink: Ink) {
        for (&key, tile) in &stroke.tiles {
            self.paint_states(key, tile, &stroke.digits_at(key), ink);
        }
    }

    fn paint_states(&mut self, key: Key, stroke: &Tile, stroke_digits: &[Tile], ink: Ink) {
        if self.digits.is_empty() && stroke_digits.is_empty() {
            let tile = self.tile_mut(0, key);
            for (word, &stroke) in tile.iter_mut().zip(stroke) {
                *word = ink.apply(*word, stroke);
            }
            if *tile == EMPTY_TILE {
                self.tiles.remove(&key);
            }
            return;
        }
        let digits = self.digits_at(key);
        let tile = self.tiles.remove(&key).map_or(EMPTY_TILE, |tile| *tile);
        for plane in &mut self.digits {
            plane.remove(&key);
        }
        self.drop_empty_digits();
        let mut painted = Band::new(key.row, Vec::new());
        painted.push_words(key.column, |y| {
            word_in(&tile, &digits, y).painted(word_in(stroke, stroke_digits, y), ink)
        });
        self.add_band(&painted, Cell::default());
    }

    fn drop_empty_digits(&mut self) {
        while self.digits.pop_if(|plane| plane.is_empty()).is_some() {}
    }

    fn digits_at(&self, key: Key) -> Vec<Tile> {
        let tile_in = |plane: &BitPlane| plane.get(&key).map_or(EMPTY_TILE, |tile| **tile);
        self.digits.iter().map(tile_in).collect()
    }

    /// Adds up to 64 rows of cells whose corner need not lie on the tile grid. They may fall on
    /// four tiles: the one that holds the corner, and those to its east, south and south-east.
    pub fn add_rows(&mut self, corner: Cell, rows: &[u64]) {
        self.add_to_plane(0, corner, rows);
    }

    /// As `add_rows`, for any plane. A digit's cells must be added to plane 0 too.
    #[inline]
    pub fn add_to_plane(&mut self, plane: usize, corner: Cell, rows: &[u64]) {
        let key = Key::of(corner);
        let x = corner.x.rem_euclid(TILE_SIDE) as u32;
        let y = corner.y.rem_euclid(TILE_SIDE) as usize;
        let (north, south) = rows.split_at(rows.len().min(TILE_SIDE as usize - y));
        self.add_to_tile_row(plane, key, x, y, north);
        self.add_to_tile_row(plane, Key::new(key.row + 1, key.column), x, 0, south);
    }

    /// Adds rows that start at (x, y) within a tile, and spill into its eastern neighbour.
    #[inline]
    fn add_to_tile_row(&mut self, plane: usize, key: Key, x: u32, y: usize, rows: &[u64]) {
        let occupied = occupied_columns(rows);
        if occupied << x != 0 {
            for (word, bits) in self.tile_mut(plane, key)[y..].iter_mut().zip(rows) {
                *word |= bits << x;
            }
        }
        let columns_that_fit = u64::BITS - x;
        if occupied.unbounded_shr(columns_that_fit) != 0 {
            let east = Key::new(key.row, key.column + 1);
            for (word, bits) in self.tile_mut(plane, east)[y..].iter_mut().zip(rows) {
                *word |= bits >> columns_that_fit;
            }
        }
    }

    /// Adds a band's cells, moved by `offset`. Where they fall, the map has state 0 or the same.
    pub fn add_band(&mut self, band: &Band, offset: Cell) {
        for (column, tile, digits) in band.state_tiles() {
            let corner = Key::new(band.row, column)
                .corner()
                .offset(offset.x, offset.y);
            for (plane, rows) in std::iter::once(tile).chain(digits).enumerate() {
                self.add_to_plane(plane, corner, rows);
            }
        }
    }

    /// Sends and forgets every band that ends at or above row `y`.
    pub fn drain_above(&mut self, y: i64, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let below = self.tiles.split_off(&Key::start_of_row(y >> TILE_LEVEL));
        let mut above = Self {
            tiles: std::mem::replace(&mut self.tiles, below),
            ..Self::default()
        };
        for plane in &mut self.digits {
            let below = plane.split_off(&Key::start_of_row(y >> TILE_LEVEL));
            above.digits.push(std::mem::replace(plane, below));
        }
        self.drop_empty_digits();
        above.read(area, sink)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.tiles.iter().flat_map(|(key, tile)| {
            let corner = key.corner();
            (0..)
                .zip(tile.iter())
                .flat_map(move |(y, &word)| ones(word).map(move |x| corner.offset(x, y)))
        })
    }

    pub fn bounds(&self) -> Option<Rect> {
        let tiles = self.tiles.iter();
        Rect::around(tiles.filter_map(|(key, tile)| Self::bounds_of_rows(key.corner(), &tile[..])))
    }

    /// The smallest rectangle around the set bits of some rows.
    pub fn bounds_of_rows(corner: Cell, rows: &[u64]) -> Option<Rect> {
        let first = rows.iter().position(|&word| word != 0)?;
        let last = rows.iter().rposition(|&word| word != 0)?;
        let columns = occupied_columns(rows);
        Some(Rect {
            left: corner.x + i64::from(columns.trailing_zeros()),
            top: corner.y + first as i64,
            right: corner.x + i64::from(u64::BITS - columns.leading_zeros()),
            bottom: corner.y + last as i64 + 1,
        })
    }

    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(Rect::EVERYWHERE) else {
            return Ok(());
        };
        let grid = area.in_blocks(TILE_LEVEL);
        let mut sender = BandSender::new(area, sink);
        let mut next_row = grid.top;
        while let Some(row) = self.first_occupied_row(next_row)
            && row < grid.bottom
        {
            let keys = Key::new(row, grid.left)..Key::new(row, grid.right);
            for (key, tile) in self.tiles.range(keys) {
                sender.push_with_digits(row, key.column, tile, self.digits_at(*key))?;
            }
            next_row = row + 1;
        }
        sender.finish()
    }

    fn first_occupied_row(&self, from: i64) -> Option<i64> {
        let (key, _) = self.tiles.range(Key::start_of_row(from)..).next()?;
        Some(key.row)
    }

    /// A moved copy, which is not charged to any budget.
    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::default();
        for (plane, key, tile) in self.plane_tiles() {
            moved.add_to_plane(plane, key.corner().offset(dx, dy), tile);
        }
        moved
    }

    /// A moved copy, which is charged to the budget that pays for this map, if any does.
    pub fn moved_within_budget(&self, dx: i64, dy: i64) -> Result<Self> {
        let Some(budget) = self.charge.budget() else {
            return Ok(self.moved(dx, dy));
        };
        let mut moved = Self::default();
        // A moved tile may fall on four, so the copy's size is known only as it is made.
        self.read(Rect::EVERYWHERE, &mut |band| {
            moved.add_band(&band, Cell::new(dx, dy));
            moved.charge_to(budget)
        })?;
        Ok(moved)
    }

    /// Mirrors or turns the cells inside `frame`, and gives the frame's new place about its centre.
    pub fn transformed(&self, frame: Rect, transform: Transform) -> (Self, Rect) {
        let target = match transform {
            Transform::MirrorLeftRight | Transform::MirrorTopBottom => frame,
            Transform::TurnClockwise | Transform::TurnAnticlockwise => turned_frame(frame),
        };
        let mut result = Self::default();
        for (plane, key, tile) in self.plane_tiles() {
            // The tile's distances from the four sides of the frame.
            let left = key.corner().x - frame.left;
            let top = key.corner().y - frame.top;
            let right = frame.width() - TILE_SIDE - left;
            let bottom = frame.height() - TILE_SIDE - top;
            let corner = match transform {
                Transform::MirrorLeftRight => target.corner().offset(right, top),
                Transform::MirrorTopBottom => target.corner().offset(left, bottom),
                Transform::TurnClockwise => target.corner().offset(bottom, left),
                Transform::TurnAnticlockwise => target.corner().offset(top, right),
            };
            result.add_to_plane(plane, corner, &transformed_tile(tile, transform));
        }
        (result, target)
    }
}

/// The states of the cells.
impl TileMap {
    /// Two-state maps as the planes of one: the occupied cells, and then each digit.
    pub fn of_planes(planes: impl IntoIterator<Item = Self>) -> Self {
        let mut planes = planes.into_iter().map(|plane| plane.tiles);
        let mut map = Self {
            tiles: planes.next().unwrap_or_default(),
            digits: planes.collect(),
            charge: Charge::default(),
        };
        map.drop_empty_digits();
        map
    }

    fn word_at(&self, key: Key, y: usize) -> StateWord {
        let planes = std::iter::once(&self.tiles).chain(&self.digits);
        StateWord::of_planes(planes.map(|plane| plane.get(&key).map_or(0, |tile| tile[y])))
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let word = self.word_at(Key::of(cell), cell.y.rem_euclid(TILE_SIDE) as usize);
        word.state(cell.x.rem_euclid(TILE_SIDE) as u32)
    }

    /// Adds 64 cells from `start` eastward. Where they fall, the map has state 0 or the same.
    pub fn add_word(&mut self, start: Cell, word: StateWord) {
        for (plane, bits) in word.planes().enumerate() {
            if bits != 0 {
                self.add_to_plane(plane, start, &[bits]);
            }
        }
    }

    /// The words that hold occupied cells, each with the position of its lowest bit.
    pub fn state_words(&self) -> impl Iterator<Item = (Cell, StateWord)> + '_ {
        self.tiles.iter().flat_map(|(&key, tile)| {
            let digits = self.digits_at(key);
            let rows = (0..tile.len()).filter(|&y| tile[y] != 0);
            rows.map(move |y| (key.corner().offset(0, y as i64), word_in(tile, &digits, y)))
        })
    }

    /// As `cells`, with the states.
    pub fn states(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.state_words().flat_map(|(start, word)| {
            ones(word.occupied).map(move |x| (start.offset(x, 0), word.state(x as u32)))
        })
    }

    /// At least 1.
    pub fn highest_state(&self) -> u8 {
        let Some(highest_digit) = self.digits.last() else {
            return 1;
        };
        let highest_in = |&key: &Key| {
            let tile = self.tiles.get(&key).map_or(&EMPTY_TILE, |tile| tile);
            let digits = self.digits_at(key);
            let words = (0..tile.len()).map(|y| word_in(tile, &digits, y));
            words.map(StateWord::highest_state).max()
        };
        highest_digit
            .keys()
            .filter_map(highest_in)
            .max()
            .unwrap_or(1)
    }

    /// A copy in other states, which is not charged to any budget.
    pub fn converted(&self, map: &StateMap) -> Self {
        let mut converted = Self::default();
        for (&key, tile) in &self.tiles {
            let mut band = Band::new(key.row, Vec::new());
            band.push(key.column, tile, self.digits_at(key));
            converted.add_band(&band.converted(map), Cell::default());
        }
        converted
    }

    /// Whether it has each of a band's tiles, state for state.
    pub fn has_band(&self, band: &Band) -> bool {
        band.state_tiles().all(|(column, tile, digits)| {
            let own_digits = self.digits_at(Key::new(band.row, column));
            let (shared, further) = own_digits.split_at(digits.len().min(own_digits.len()));
            self.tile(band.row, column) == Some(tile)
                && shared == digits
                && further.iter().all(|digit| *digit == EMPTY_TILE)
        })
    }
}

/// A cell that comes twice must have one state.
impl FromIterator<(Cell, u8)> for TileMap {
    fn from_iter<T: IntoIterator<Item = (Cell, u8)>>(cells: T) -> Self {
        let mut map = Self::default();
        for (cell, state) in cells {
            map.add_word(cell, StateWord::filled(1, state));
        }
        map
    }
}

impl FromIterator<Cell> for TileMap {
    fn from_iter<T: IntoIterator<Item = Cell>>(cells: T) -> Self {
        let mut map = Self::default();
        for cell in cells {
            map.insert(cell);
        }
        map
    }
}

fn occupied_columns(rows: &[u64]) -> u64 {
    rows.iter().fold(0, |all, word| all | word)
}

fn turned_frame(frame: Rect) -> Rect {
    // Rounding toward zero makes four turns come back to the start.
    let shift = (frame.width() - frame.height()) / 2;
    let corner = frame.corner().offset(shift, -shift);
    Rect::at(corner, frame.height(), frame.width())
}

fn transformed_tile(tile: &Tile, transform: Transform) -> Tile {
    match transform {
        Transform::MirrorLeftRight => tile.map(u64::reverse_bits),
        Transform::MirrorTopBottom => std::array::from_fn(|y| tile[tile.len() - 1 - y]),
        // Column x becomes row x, with its top cell on the right.
        Transform::TurnClockwise => std::array::from_fn(|x| {
            tile.iter()
                .fold(0, |row, word| (row << 1) | ((word >> x) & 1))
        }),
        Transform::TurnAnticlockwise => {
            let mirrored = transformed_tile(tile, Transform::MirrorTopBottom);
            let turned = transformed_tile(&mirrored, Transform::TurnClockwise);
            transformed_tile(&turned, Transform::MirrorTopBottom)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(cells: &[(i64, i64)]) -> TileMap {
        cells.iter().map(|&(x, y)| Cell::new(x, y)).collect()
    }

    #[test]
    fn rows_off_the_grid_fall_on_four_tiles() {
        let mut added = TileMap::default();
        added.add_rows(Cell::new(-1, -1), &[0b11, 0b11]);
        assert_eq!(added, map(&[(-1, -1), (0, -1), (-1, 0), (0, 0)]));
    }

    #[test]
    fn a_turn_back_undoes_a_turn() {
        let cells = map(&[(-3, 1), (70, 2), (5, 9)]);
        let frame = cells.bounds().unwrap();
        let (turned, turned_frame) = cells.transformed(frame, Transform::TurnClockwise);
        assert_eq!(
            turned.transformed(turned_frame, Transform::TurnAnticlockwise),
            (cells, frame)
        );
    }

    #[test]
    fn a_tile_that_is_emptied_is_removed() {
        let mut cells = map(&[(5, 5), (100, 5)]);
        cells.paint(&map(&[(5, 5)]), Ink::Flip);
        assert_eq!(cells.tile_count(), 1);
    }

    #[test]
    fn draining_sends_only_the_bands_that_are_complete() {
        let mut cells = map(&[(0, -1), (0, 63), (0, 64)]);
        let mut rows = Vec::new();
        let mut sink = |band: Band| {
            rows.push(band.row);
            Ok(())
        };
        cells.drain_above(127, Rect::EVERYWHERE, &mut sink).unwrap();
        assert_eq!(rows, [-1, 0]);
        assert_eq!(cells, map(&[(0, 64)]));
    }

    #[test]
    fn the_top_left_cell_of_a_frame_goes_where_each_transform_takes_it() {
        let frame = Rect::at(Cell::new(0, 0), 5, 3);
        for (transform, expected) in [
            (Transform::MirrorLeftRight, (4, 0)),
            (Transform::MirrorTopBottom, (0, 2)),
            (Transform::TurnClockwise, (3, -1)),
        ] {
            let (cells, _) = map(&[(0, 0)]).transformed(frame, transform);
            assert_eq!(cells, map(&[expected]), "{transform:?}");
        }
    }

    #[test]
    fn a_collected_map_is_charged_until_it_is_dropped() {
        let source = map(&[(0, 0), (64, 0), (0, 64)]);
        let collect = |budget| TileMap::collect(budget, |sink| source.read(Rect::EVERYWHERE, sink));
        let budget = Budget::new(3 * TILE_BYTES);
        let copy = collect(&budget).unwrap();
        assert!(collect(&budget).is_err());
        drop(copy);
        assert_eq!(budget.used(), 0);
    }
}
