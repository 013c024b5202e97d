//! A snapshot's cells as tiles in reading order. A record is the number of the tile's planes, its
//! row and column, and 64 words for each plane. Two states take one plane.

use super::framing::read_array;
use crate::life::{
    Band, Cell, Cells, Error, MOST_DIGITS, Progress, Rect, Result, TILE_LEVEL, TILE_SIDE, Tile,
};
use std::io::{Read, Write};

/// Stands where the next record's number of planes would.
const END_TAG: u8 = 0;

pub fn write(cells: &Cells, out: &mut impl Write, progress: &Progress) -> Result<()> {
    if let Some(bounds) = cells.bounds() {
        cells.read_with_progress(bounds, progress, &mut |band| write_band(&band, out))?;
    }
    Ok(out.write_all(&[END_TAG])?)
}

fn write_band(band: &Band, out: &mut impl Write) -> Result<()> {
    for (column, tile, digits) in band.state_tiles() {
        out.write_all(&[1 + digits.len() as u8])?;
        out.write_all(&band.row.to_le_bytes())?;
        out.write_all(&column.to_le_bytes())?;
        for plane in std::iter::once(tile).chain(digits) {
            out.write_all(plane.map(u64::to_le_bytes).as_flattened())?;
        }
    }
    Ok(())
}

/// Reads the records as bands, and checks that they are in order and in range.
#[derive(Default)]
pub struct BandReader {
    /// The tiles read so far of the band that comes next.
    band: Band,
    /// The row and column of the last record.
    last_place: Option<(i64, i64)>,
    is_finished: bool,
}

impl BandReader {
    /// The next band, which is never empty.
    pub fn next(&mut self, body: &mut impl Read) -> Result<Option<Band>> {
        while let Some((row, column, digit_count)) = self.next_place(body)? {
            let belongs = row == self.band.row && !self.band.is_full();
            let finished_band = if belongs { None } else { self.take_band() };
            self.band.row = row;
            let tile = read_tile(body)?;
            let digits = (0..digit_count).map(|_| read_digit(body, &tile));
            self.band
                .push(column, &tile, digits.collect::<Result<_>>()?);
            if finished_band.is_some() {
                return Ok(finished_band);
            }
        }
        Ok(self.take_band())
    }

    /// The row, the column and the number of digits of the next tile.
    fn next_place(&mut self, body: &mut impl Read) -> Result<Option<(i64, i64, usize)>> {
        if self.is_finished {
            return Ok(None);
        }
        let [tag] = read_array(body)?;
        if tag == END_TAG {
            self.is_finished = true;
            return Ok(None);
        }
        let digit_count = usize::from(tag - 1);
        if digit_count > MOST_DIGITS {
            return Err(Error::damaged("it has a record that is not a tile"));
        }
        let row = i64::from_le_bytes(read_array(body)?);
        let column = i64::from_le_bytes(read_array(body)?);
        let place = (row, column);
        let is_in_order = self.last_place.is_none_or(|last| last < place);
        let grid = Rect::EVERYWHERE.in_blocks(TILE_LEVEL);
        if !grid.contains(Cell::new(column, row)) || !is_in_order {
            return Err(Error::damaged("its tiles are out of order"));
        }
        self.last_place = Some(place);
        Ok(Some((row, column, digit_count)))
    }

    fn take_band(&mut self) -> Option<Band> {
        if self.band.tiles.is_empty() {
            return None;
        }
        Some(std::mem::take(&mut self.band))
    }
}

fn read_digit(body: &mut impl Read, occupied: &Tile) -> Result<Tile> {
    let digit = read_tile(body)?;
    if digit
        .iter()
        .zip(occupied)
        .any(|(bits, cells)| bits & !cells != 0)
    {
        return Err(Error::damaged("it gives a state to an empty cell"));
    }
    Ok(digit)
}

fn read_tile(body: &mut impl Read) -> Result<Tile> {
    let bytes: [u8; size_of::<Tile>()] = read_array(body)?;
    let words: [[u8; 8]; TILE_SIDE as usize] = bytemuck::cast(bytes);
    Ok(words.map(u64::from_le_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Cause;

    fn band(row: i64, columns: &[i64]) -> Band {
        let tiles = columns.iter().map(|&column| (column, [5; 64])).collect();
        Band::new(row, tiles)
    }

    fn written_and_read(bands: &[Band]) -> Result<Vec<Band>> {
        let mut bytes = Vec::new();
        for band in bands {
            write_band(band, &mut bytes)?;
        }
        bytes.push(END_TAG);
        let mut body = bytes.as_slice();
        let mut reader = BandReader::default();
        let mut found = Vec::new();
        while let Some(band) = reader.next(&mut body)? {
            found.push(band);
        }
        Ok(found)
    }

    #[test]
    fn bands_come_back_as_they_were_written() {
        let bands = [band(-3, &[-1, 7]), band(0, &[2]), band(9, &[0, 1])];
        assert_eq!(written_and_read(&bands).unwrap(), bands);
    }

    #[test]
    fn a_tile_that_is_repeated_or_out_of_range_is_damage() {
        for wrong in [band(0, &[1, 1]), band(1 << 60, &[0])] {
            let error = written_and_read(&[wrong]).unwrap_err();
            assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
        }
    }
}
