//! A rectangle of cells as packed bits, which is how other programs hand over a large board.

use super::band::{Band, TILE_SIDE};
use super::{Budget, Cell, Error, Rect, Result, TileMap, bit_range};

const WORD_BYTES: usize = size_of::<u64>();

/// A rectangle of cells, a bit to each. The rows run from the top down, and each starts a new byte.
/// The leftmost of a byte's eight cells is its lowest bit, as with NumPy's `bitorder="little"`.
///
/// ```
/// use lifeboard::{Bitmap, Cell, Pattern, Rect};
///
/// let area = Rect::at(Cell::new(10, 20), 3, 3);
/// let glider = Bitmap::new(area, vec![0b010, 0b100, 0b111])?;
/// assert_eq!((glider.area(), glider.bytes().len()), (area, 3));
/// assert!(Pattern::from_bitmap(&glider)?.cells()?.contains(&Cell::new(12, 21)));
/// # Ok::<(), lifeboard::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    area: Rect,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// It is an error if there are not just enough bytes. Bits beyond the end of a row are cleared.
    pub fn new(area: Rect, mut bytes: Vec<u8>) -> Result<Self> {
        let needed = bytes_for(area)?;
        if bytes.len() as u128 != needed {
            return Err(Error::invalid(format!(
                "a bitmap of {}×{} cells has {needed} bytes, not {}",
                area.width(),
                area.height(),
                bytes.len()
            )));
        }
        let row_bytes = row_bytes(area);
        let cells_in_last_byte = area.width() - 8 * (row_bytes as i64 - 1);
        for row in bytes.chunks_exact_mut(row_bytes) {
            row[row_bytes - 1] &= bit_range(0, cells_in_last_byte) as u8;
        }
        Ok(Self { area, bytes })
    }

    /// A bitmap with no cell alive. It must fit in what the budget has left, but is not charged to
    /// it.
    pub(crate) fn blank(area: Rect, budget: &Budget) -> Result<Self> {
        let length = u64::try_from(bytes_for(area)?).unwrap_or(u64::MAX);
        budget.check(length, "the bitmap")?;
        let bytes = vec![0; length as usize];
        Ok(Self { area, bytes })
    }

    /// The cells that it covers.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Its rows, one after another.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[cfg(feature = "python")]
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Adds cells that all lie in its area.
    pub(crate) fn add(&mut self, band: &Band) {
        let row_bytes = row_bytes(self.area);
        for (start, bits) in band.words() {
            // The word may start to the left of the area, but its first live cell does not.
            let skipped = bits.trailing_zeros();
            let x = (start.x + i64::from(skipped) - self.area.left) as usize;
            let y = (start.y - self.area.top) as usize;
            // Moved to start on a byte, 64 cells reach into as many as nine bytes.
            let aligned = u128::from(bits >> skipped) << (x % 8);
            let row = &mut self.bytes[y * row_bytes..(y + 1) * row_bytes];
            for (byte, cells) in row[x / 8..].iter_mut().zip(aligned.to_le_bytes()) {
                *byte |= cells;
            }
        }
    }

    pub(crate) fn to_tiles(&self, budget: &Budget) -> Result<TileMap> {
        let row_bytes = row_bytes(self.area);
        let mut tiles = TileMap::default();
        let stripes = self.bytes.chunks(TILE_SIDE as usize * row_bytes);
        for (stripe, top) in stripes.zip((0..).step_by(TILE_SIDE as usize)) {
            for first_byte in (0..row_bytes).step_by(WORD_BYTES) {
                let word_of = |row: &[u8]| word_at_start(&row[first_byte..]);
                let words: Vec<u64> = stripe.chunks(row_bytes).map(word_of).collect();
                let corner: Cell = self.area.corner().offset(8 * first_byte as i64, top);
                tiles.add_rows(corner, &words);
                tiles.charge_to(budget)?;
            }
        }
        Ok(tiles)
    }
}

fn row_bytes(area: Rect) -> usize {
    (area.width() as u64).div_ceil(8) as usize
}

fn bytes_for(area: Rect) -> Result<u128> {
    if area.area() == 0 {
        return Err(Error::invalid(
            "a bitmap needs at least one row and one column",
        ));
    }
    if !Rect::EVERYWHERE.covers(area) {
        return Err(Error::past_coordinate_range());
    }
    Ok(row_bytes(area) as u128 * area.height() as u128)
}

/// Up to eight bytes, and zeros after them.
fn word_at_start(bytes: &[u8]) -> u64 {
    let length = bytes.len().min(WORD_BYTES);
    let mut word = [0; WORD_BYTES];
    word[..length].copy_from_slice(&bytes[..length]);
    u64::from_le_bytes(word)
}
