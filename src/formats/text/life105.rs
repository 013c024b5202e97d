//! Life 1.05: blocks of `.` and `*`, each placed by a `#P x y` line.

use super::canvas::Canvas;
use super::format::TextFormat;
use super::header::Header;
use super::lines::Lines;
use super::{life106, plaintext};
use crate::life::{Cell, Error, Result};

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    header.position = Some(Cell::default());
    let mut block_left = 0;
    // Each row begins by moving down, so the cursor starts one row above the block.
    let mut cursor = Cell::new(0, -1);
    let mut is_in_comment = false;
    while let Some(line) = lines.next()? {
        if !line.continues {
            is_in_comment = line.text.starts_with(b"#");
            if let Some(position) = line.text.strip_prefix(b"#P") {
                let corner = parse_corner(position.trim_ascii())?;
                block_left = corner.x;
                cursor = corner.offset(0, -1);
            } else if is_in_comment {
                header.add_comment(line.text, TextFormat::Life105)?;
            } else if !line.text.is_empty() {
                cursor = Cell::new(block_left, cursor.y.saturating_add(1));
            }
        }
        if !is_in_comment {
            plaintext::read_row(line.text, &mut cursor, canvas)?;
        }
    }
    Ok(())
}

/// A bare `#P` puts its block at the origin.
fn parse_corner(text: &[u8]) -> Result<Cell> {
    if text.is_empty() {
        return Ok(Cell::default());
    }
    life106::parse_cell(text)
        .ok_or_else(|| Error::invalid("#P is not followed by two whole numbers"))
}
