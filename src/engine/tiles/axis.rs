//! How one direction of the world is cut into tiles.

use crate::life::Topology;

/// The most cells across a tile. With a margin on each side, a row fills a word.
pub const SPAN: usize = 48;
/// The cells borrowed from each neighbour, and so the most generations of one visit.
pub const MARGIN: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Axis {
    Endless,
    /// Cut evenly, so that no tile is narrower than the margin unless it is the only one.
    Bounded {
        first: i64,
        length: i64,
        tiles: i64,
        wraps: bool,
    },
}

impl Axis {
    /// Across and down.
    pub fn of(topology: Topology) -> [Self; 2] {
        let area = topology.area();
        [(area.left, area.width()), (area.top, area.height())].map(|(first, length)| match topology
        {
            Topology::Plane => Self::Endless,
            _ => Self::Bounded {
                first,
                length,
                tiles: (length - 1) / SPAN as i64 + 1,
                wraps: topology.wraps(),
            },
        })
    }

    pub fn start(self, tile: i64) -> i64 {
        match self {
            Self::Endless => tile * SPAN as i64,
            Self::Bounded {
                first,
                length,
                tiles,
                ..
            } => first + tile * length / tiles,
        }
    }

    pub fn span(self, tile: i64) -> u8 {
        (self.start(tile + 1) - self.start(tile)) as u8
    }

    pub fn tile_of(self, cell: i64) -> i64 {
        match self {
            Self::Endless => cell.div_euclid(SPAN as i64),
            Self::Bounded {
                first,
                length,
                tiles,
                ..
            } => ((cell - first + 1) * tiles - 1) / length,
        }
    }

    /// The tile that lies `step` further on; none beyond a wall.
    pub fn beside(self, tile: i64, step: i64) -> Option<i64> {
        match self {
            Self::Endless => Some(tile + step),
            Self::Bounded {
                tiles, wraps: true, ..
            } => Some((tile + step).rem_euclid(tiles)),
            Self::Bounded { tiles, .. } => {
                Some(tile + step).filter(|tile| (0..tiles).contains(tile))
            }
        }
    }

    /// A tile cannot borrow more cells than its neighbour has.
    pub fn most_generations(self) -> usize {
        match self {
            Self::Endless => MARGIN,
            Self::Bounded { length, .. } => MARGIN.min(length as usize),
        }
    }
}
