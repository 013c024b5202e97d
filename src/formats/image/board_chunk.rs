//! The chunk in which our own PNG files carry the cells that they show, as a snapshot.
//!
//! Pixels cannot stand in for it: from afar they hold no single cells, and they never hold the
//! rule.

use crate::formats::binary::snapshot;
use crate::formats::input::Input;
use crate::life::{BandSink, BandSource, Cells, Pattern, Progress, Rect, Result};
use std::sync::Arc;

/// The cases of its letters tell PNG readers that the chunk is optional and private, and an editor
/// that changes the pixels must drop it.
pub const TYPE: [u8; 4] = *b"lfBD";

/// The cells are carried if the picture shows at most this many: a board of 4096² with a margin.
const MOST_CELLS_SHOWN: u128 = 4500 * 4500;
/// A larger picture's cells are carried too if at most this many are alive.
const MOST_LIVE_CELLS: u128 = 1 << 16;

/// What is said of a picture whose chunk is empty.
pub const ONLY_A_PICTURE: &str = "it is only a picture, since its board was too large to carry in \
                                  it; a .lifeboard or .rle file keeps a board of any size";

pub fn has_room(area: Rect, population: u128) -> bool {
    area.area() <= MOST_CELLS_SHOWN || population <= MOST_LIVE_CELLS
}

/// The chunk for the part of a pattern that lies in `area`.
pub fn contents(pattern: Pattern, area: Rect, progress: &Progress) -> Result<Vec<u8>> {
    let cropped = Cropped {
        cells: pattern.cells.clone(),
        area,
    };
    let shown = Pattern {
        cells: Cells::Stored(Arc::new(cropped)),
        ..pattern
    };
    let mut bytes = Vec::new();
    snapshot::write(&shown, &mut bytes, progress)?;
    Ok(bytes)
}

/// The chunk's contents, if a PNG file has it before its pixels.
pub(super) fn find(file: &Input) -> Result<Option<Input>> {
    const SIGNATURE_BYTES: u64 = 8;
    const LENGTH_AND_TYPE_BYTES: u64 = 8;
    const CRC_BYTES: u64 = 4;
    let mut rest = file.clone();
    rest.split_off(SIGNATURE_BYTES);
    loop {
        let head = rest.split_off(LENGTH_AND_TYPE_BYTES);
        let head = head.peek(LENGTH_AND_TYPE_BYTES)?;
        let ([length, kind], _) = head.as_chunks() else {
            return Ok(None);
        };
        let contents = rest.split_off(u32::from_be_bytes(*length).into());
        rest.split_off(CRC_BYTES);
        match kind {
            &TYPE if rest.remaining() > 0 => return Ok(Some(contents)),
            b"IDAT" => return Ok(None),
            _ => {}
        }
    }
}

/// Cells that are cut to a rectangle as they are read, and so take no room in the budget.
struct Cropped {
    cells: Cells,
    area: Rect,
}

impl BandSource for Cropped {
    fn read(&self, area: Rect, sink: &mut BandSink<'_>) -> Result<()> {
        match area.intersection(self.area) {
            Some(both) => self.cells.read(both, sink),
            None => Ok(()),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()?.intersection(self.area)
    }

    fn tile_count(&self) -> u64 {
        u64::try_from(self.cells.tile_count()).unwrap_or(u64::MAX)
    }

    fn highest_state(&self) -> u8 {
        self.cells.highest_state()
    }
}
