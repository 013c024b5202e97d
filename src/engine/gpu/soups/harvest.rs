//! The soups that one submission has finished with.
//!
//! ```text
//!   header │ endings … │ a soup's pieces, its ash │ another's pieces, its ash │ …
//! ```
//!
//! A *piece* is a lifted ship, or a cluster of ash that repeats in a pass and touches no other. Few
//! soups have ash that is not in such pieces. Theirs is a word for each tile that has cells, with
//! the top bit set and the tile's place; and after it a word for each row that has cells, with the
//! row's number above its 24 bits.

use super::{ROUND_GENERATIONS, TABLE_CORNER, TILE};
use crate::life::Cell;
use bytemuck::{Pod, Zeroable};

/// The number of endings, the words that were asked for, and the free tiles.
const HEADER_WORDS: usize = 3;
pub const ENDING_WORDS: usize = size_of::<SoupEnding>() / size_of::<u32>();
const PIECE_WORDS: usize = 3;
const TILE_MARK: u32 = 1 << 31;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SoupEnding {
    slot: u32,
    /// It is 0 for a soup that the GPU has given up.
    period: u32,
    generation: u32,
    first_word: u32,
    piece_count: u32,
    ash_words: u32,
}

pub struct Harvest {
    words: Vec<u32>,
    /// The number of each ending's soup.
    soups: Vec<u64>,
}

fn endings_in(words: &[u32], count: usize) -> &[SoupEnding] {
    bytemuck::cast_slice(&words[HEADER_WORDS..][..count * ENDING_WORDS])
}

impl Harvest {
    pub(super) fn new(words: Vec<u32>, most_endings: u32, soups_by_slot: &[u64]) -> Self {
        let endings = endings_in(&words, most_endings.min(words[0]) as usize);
        let soups = endings
            .iter()
            .map(|ending| soups_by_slot[ending.slot as usize])
            .collect();
        Self { words, soups }
    }

    fn endings(&self) -> impl Iterator<Item = (u64, &SoupEnding)> {
        self.soups
            .iter()
            .copied()
            .zip(endings_in(&self.words, self.soups.len()))
    }

    pub(super) fn free_tiles(&self) -> u32 {
        self.words[2]
    }

    /// The slot of each soup.
    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        self.endings().map(|(_, ending)| ending.slot)
    }

    pub fn given_up(&self) -> impl Iterator<Item = u64> {
        let given_up = self.endings().filter(|(_, ending)| ending.period == 0);
        given_up.map(|(soup, _)| soup)
    }

    pub fn settled(&self) -> impl Iterator<Item = (u64, SettledSoup<'_>)> {
        let settled = self.endings().filter(|(_, ending)| ending.period != 0);
        settled.map(|(soup, ending)| (soup, self.soup_of(ending)))
    }

    fn soup_of(&self, ending: &SoupEnding) -> SettledSoup<'_> {
        let words = &self.words[HEADER_WORDS + ending.first_word as usize..];
        let (pieces, ash) = words.split_at(ending.piece_count as usize * PIECE_WORDS);
        SettledSoup {
            generation: ending.generation.into(),
            period: ending.period.into(),
            pieces: bytemuck::cast_slice(pieces),
            ash: &ash[..ending.ash_words as usize],
        }
    }
}

/// A soup whose cells, apart from its lifted ships, seem to repeat. Nothing has touched those ships
/// so far, unless another of them has.
pub struct SettledSoup<'a> {
    pub generation: u64,
    pub period: u64,
    pieces: &'a [[u32; PIECE_WORDS]],
    ash: &'a [u32],
}

impl SettledSoup<'_> {
    /// Gives the ash that is in no piece as words of cells, each with the place of its lowest bit.
    pub fn visit_words(&self, mut visit: impl FnMut(Cell, u64)) {
        let mut corner = Cell::default();
        for &word in self.ash {
            if word & TILE_MARK != 0 {
                let [x, y] = [word & 0xffff, (word & !TILE_MARK) >> 16].map(i64::from);
                corner = TABLE_CORNER.offset(x * TILE, y * TILE);
            } else {
                let bits = word & ((1 << TILE) - 1);
                visit(corner.offset(0, (word >> TILE).into()), bits.into());
            }
        }
    }

    /// The ships come in the order in which they were lifted.
    pub fn pieces(&self) -> impl Iterator<Item = HarvestedPiece> {
        self.pieces
            .iter()
            .map(|&[first_rows, last_rows, corner_and_round]| {
                let coordinate = |shift: u32| i64::from(corner_and_round >> shift & 0x3ff);
                HarvestedPiece {
                    cells: u64::from(last_rows) << 32 | u64::from(first_rows),
                    corner: TABLE_CORNER.offset(coordinate(0), coordinate(10)),
                    generation: ((corner_and_round >> 20) * ROUND_GENERATIONS).into(),
                }
            })
    }
}

pub struct HarvestedPiece {
    /// A row to a byte.
    cells: u64,
    pub corner: Cell,
    pub generation: u64,
}

impl HarvestedPiece {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = u64> {
        let height = 8 - self.cells.leading_zeros() as usize / 8;
        self.cells
            .to_le_bytes()
            .into_iter()
            .take(height)
            .map(u64::from)
    }
}
