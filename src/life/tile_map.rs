//! A set of cells held in memory as bit tiles.

use super::{
    Band, BandSink, Budget, Cell, Charge, Rect, Result, TILE_BYTES, TILE_SIDE, Tile, ones,
};
use std::collections::BTreeMap;

/// What writing a set of cells onto a board does to those cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ink {
    Live,
    Dead,
    Flip,
}

impl Ink {
    pub fn apply(self, board: u64, stroke: u64) -> u64 {
        match self {
            Self::Live => board | stroke,
            Self::Dead => board & !stroke,
            Self::Flip => board ^ stroke,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    MirrorLeftRight,
    MirrorTopBottom,
    TurnClockwise,
}

/// Tiles by (row, column). No tile is empty, so equal sets are equal maps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TileMap {
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
    charge: Charge,
}

fn key_of(cell: Cell) -> (i64, i64) {
    (cell.y.div_euclid(TILE_SIDE), cell.x.div_euclid(TILE_SIDE))
}

fn corner_of((row, column): (i64, i64)) -> Cell {
    Cell::new(column * TILE_SIDE, row * TILE_SIDE)
}

impl TileMap {
    /// Gathers what `read` sends, up to a number of bytes.
    pub fn collect(
        budget: &Budget,
        read: impl FnOnce(&mut BandSink<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut map = Self::default();
        read(&mut |band| {
            let bytes = (map.tile_count() + band.tiles.len()) as u64 * TILE_BYTES;
            map.charge.set(budget, bytes, "the pattern")?;
            for (column, tile) in &band.tiles {
                map.paint_tile((band.row, *column), tile, Ink::Live);
            }
            Ok(())
        })?;
        Ok(map)
    }

    /// Reserves the tiles' present memory for as long as they live. Call it again after they grow.
    pub fn charge_to(&mut self, budget: &Budget) -> Result<()> {
        let bytes = self.tile_count() as u64 * TILE_BYTES;
        self.charge.set(budget, bytes, "the pattern")
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn population(&self) -> u64 {
        self.tiles
            .values()
            .flat_map(|tile| tile.iter())
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    pub fn insert(&mut self, cell: Cell) {
        self.tiles
            .entry(key_of(cell))
            .or_insert_with(|| Box::new([0; 64]))[(cell.y & 63) as usize] |= 1 << (cell.x & 63);
    }

    pub fn paint_tile(&mut self, key: (i64, i64), stroke: &Tile, ink: Ink) {
        let tile = self.tiles.entry(key).or_insert_with(|| Box::new([0; 64]));
        for (word, &stroke) in tile.iter_mut().zip(stroke) {
            *word = ink.apply(*word, stroke);
        }
        if **tile == [0; 64] {
            self.tiles.remove(&key);
        }
    }

    pub fn paint(&mut self, stroke: &Self, ink: Ink) {
        for (&key, tile) in &stroke.tiles {
            self.paint_tile(key, tile, ink);
        }
    }

    /// Adds up to 64 rows of cells whose corner need not lie on the tile grid.
    pub fn add_rows(&mut self, corner: Cell, rows: &[u64]) {
        let (row, column) = key_of(corner);
        let (dx, dy) = ((corner.x & 63) as u32, (corner.y & 63) as usize);
        let (upper, lower) = rows.split_at(rows.len().min(64 - dy));
        for (rows, row, first) in [(upper, row, dy), (lower, row + 1, 0)] {
            let occupied = rows.iter().fold(0, |all, word| all | word);
            for (column, up, down) in [(column, dx, 0), (column + 1, 0, 64 - dx)] {
                if (occupied << up).unbounded_shr(down) != 0 {
                    let tile = self
                        .tiles
                        .entry((row, column))
                        .or_insert_with(|| Box::new([0; 64]));
                    for (word, bits) in tile[first..].iter_mut().zip(rows) {
                        *word |= bits << up >> down;
                    }
                }
            }
        }
    }

    /// Adds a band's cells, moved by `offset`.
    pub fn add_band(&mut self, band: &Band, offset: Cell) {
        for (column, tile) in &band.tiles {
            self.add_rows(
                corner_of((band.row, *column)).offset(offset.x, offset.y),
                tile,
            );
        }
    }

    /// Sends and forgets every band that ends at or above row `y`.
    pub fn drain_above(&mut self, y: i64, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let rest = self.tiles.split_off(&(y.div_euclid(TILE_SIDE), i64::MIN));
        let tiles = std::mem::replace(&mut self.tiles, rest);
        Self {
            tiles,
            charge: Charge::default(),
        }
        .read(area, sink)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.tiles.iter().flat_map(|(&key, tile)| {
            (0..)
                .zip(tile.iter())
                .flat_map(move |(y, &word)| ones(word).map(move |x| corner_of(key).offset(x, y)))
        })
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(
            self.tiles
                .iter()
                .filter_map(|(&key, tile)| Self::bounds_of_rows(corner_of(key), &tile[..])),
        )
    }

    /// The smallest rectangle around the set bits of some rows.
    pub fn bounds_of_rows(corner: Cell, rows: &[u64]) -> Option<Rect> {
        let columns = rows.iter().fold(0, |all, word| all | word);
        Some(Rect {
            top: corner.y + rows.iter().position(|&word| word != 0)? as i64,
            bottom: corner.y + rows.iter().rposition(|&word| word != 0)? as i64 + 1,
            left: corner.x + i64::from(columns.trailing_zeros()),
            right: corner.x + 64 - i64::from(columns.leading_zeros()),
        })
    }

    pub fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        let Some(area) = area.intersection(Rect::EVERYWHERE) else {
            return Ok(());
        };
        let grid = area.in_blocks(TILE_SIDE.ilog2());
        let mut from = grid.top;
        while let Some((&(row, _), _)) = self
            .tiles
            .range((from, i64::MIN)..)
            .next()
            .filter(|(key, _)| key.0 < grid.bottom)
        {
            let tiles = self
                .tiles
                .range((row, grid.left)..(row, grid.right))
                .map(|(key, tile)| (key.1, **tile))
                .collect();
            Band { row, tiles }.send(area, sink)?;
            from = row + 1;
        }
        Ok(())
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::default();
        for (&key, tile) in &self.tiles {
            moved.add_rows(corner_of(key).offset(dx, dy), &tile[..]);
        }
        moved
    }

    /// Mirrors or turns the cells inside `frame`, and gives the frame's new place about its centre.
    pub fn transformed(&self, frame: Rect, transform: Transform) -> (Self, Rect) {
        let (width, height) = (frame.width(), frame.height());
        // Rounding toward zero makes four turns come back to the start.
        let lean = (width - height) / 2;
        let target = match transform {
            Transform::TurnClockwise => Rect::at(frame.corner().offset(lean, -lean), height, width),
            _ => frame,
        };
        let mut result = Self::default();
        for (&key, tile) in &self.tiles {
            let (x, y) = (corner_of(key).x - frame.left, corner_of(key).y - frame.top);
            let (dx, dy, rows): (i64, i64, Tile) = match transform {
                Transform::MirrorLeftRight => (width - 64 - x, y, tile.map(u64::reverse_bits)),
                Transform::MirrorTopBottom => (
                    x,
                    height - 64 - y,
                    std::array::from_fn(|row| tile[63 - row]),
                ),
                Transform::TurnClockwise => {
                    let column =
                        |x: usize| tile.iter().fold(0, |bits, word| bits << 1 | word >> x & 1);
                    (height - 64 - y, x, std::array::from_fn(column))
                }
            };
            result.add_rows(target.corner().offset(dx, dy), &rows);
        }
        (result, target)
    }
}

impl FromIterator<Cell> for TileMap {
    fn from_iter<T: IntoIterator<Item = Cell>>(cells: T) -> Self {
        let mut map = Self::default();
        cells.into_iter().for_each(|cell| map.insert(cell));
        map
    }
}
