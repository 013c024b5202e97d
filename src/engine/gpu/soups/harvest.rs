//! The soups that one submission has finished with.
//!
//! ```text
//!   header │ endings … │ a soup's ships, its ash │ another's ships, its ash │ …
//! ```
//!
//! Ash is a word for each tile that has cells, with the top bit set and the tile's place; and after
//! it a word for each row that has cells, with the row's number above its 24 bits.

use super::{TABLE_CORNER, TILE};
use crate::life::Cell;
use bytemuck::{Pod, Zeroable};

/// The number of endings, the words that were asked for, and the free tiles.
const HEADER_WORDS: usize = 3;
pub const ENDING_WORDS: usize = size_of::<SoupEnding>() / size_of::<u32>();
const SHIP_WORDS: usize = 4;
const TILE_MARK: u32 = 1 << 31;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SoupEnding {
    slot: u32,
    /// It is 0 for a soup that the GPU has given up.
    period: u32,
    generation: u32,
    first_word: u32,
    ship_count: u32,
    ash_words: u32,
}

pub struct Harvest {
    pub(super) words: Vec<u32>,
    pub(super) most_endings: usize,
}

impl Harvest {
    fn endings(&self) -> &[SoupEnding] {
        let count = self.most_endings.min(self.words[0] as usize);
        bytemuck::cast_slice(&self.words[HEADER_WORDS..][..count * ENDING_WORDS])
    }

    pub(super) fn free_tiles(&self) -> u32 {
        self.words[2]
    }

    /// The slot of each soup.
    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        self.endings().iter().map(|ending| ending.slot)
    }

    /// None if the GPU has given that soup up.
    pub fn soup(&self, index: usize) -> Option<SettledSoup<'_>> {
        let ending = self.endings()[index];
        let words = &self.words[HEADER_WORDS + ending.first_word as usize..];
        let (ships, ash) = words.split_at(ending.ship_count as usize * SHIP_WORDS);
        (ending.period != 0).then(|| SettledSoup {
            generation: ending.generation.into(),
            period: ending.period.into(),
            ships: bytemuck::cast_slice(ships),
            ash: &ash[..ending.ash_words as usize],
        })
    }
}

fn unpacked(word: u32) -> Cell {
    Cell::new((word & 0xffff).into(), (word >> 16).into())
}

/// A soup whose cells, apart from its lifted ships, seem to repeat. Nothing has touched those ships
/// so far, unless another of them has.
pub struct SettledSoup<'a> {
    pub generation: u64,
    pub period: u64,
    ships: &'a [[u32; SHIP_WORDS]],
    ash: &'a [u32],
}

impl SettledSoup<'_> {
    /// Gives the ash as words of cells, each with the place of its lowest bit.
    pub fn visit_words(&self, mut visit: impl FnMut(Cell, u64)) {
        let mut corner = Cell::default();
        for &word in self.ash {
            if word & TILE_MARK != 0 {
                let place = unpacked(word & !TILE_MARK);
                corner = TABLE_CORNER.offset(place.x * TILE, place.y * TILE);
            } else {
                let bits = word & ((1 << TILE) - 1);
                visit(corner.offset(0, (word >> TILE).into()), bits.into());
            }
        }
    }

    /// In the order in which they were lifted.
    pub fn ships(&self) -> impl Iterator<Item = HarvestedShip> {
        self.ships.iter().map(|&[low, high, corner, generation]| {
            let corner = unpacked(corner);
            HarvestedShip {
                cells: u64::from(high) << 32 | u64::from(low),
                corner: TABLE_CORNER.offset(corner.x, corner.y),
                generation: generation.into(),
            }
        })
    }
}

/// A ship as it was when it was lifted.
pub struct HarvestedShip {
    /// A row to a byte.
    cells: u64,
    pub corner: Cell,
    pub generation: u64,
}

impl HarvestedShip {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = u64> {
        let height = 8 - self.cells.leading_zeros() as usize / 8;
        self.cells
            .to_le_bytes()
            .into_iter()
            .take(height)
            .map(u64::from)
    }
}
