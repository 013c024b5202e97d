//! Life 1.05: blocks of `.` and `*`, each placed by a `#P x y` line.

use super::header::Header;
use super::lines::Lines;
use super::runs::Canvas;
use super::sniff::TextFormat;
use super::{life106, plaintext};
use crate::life::{Cell, Error, Result};

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    header.position = Some(Cell::default());
    let (mut left, mut at, mut in_comment) = (0, Cell::new(0, -1), false);
    while let Some(line) = lines.next()? {
        if !line.continues {
            in_comment = line.text.starts_with(b"#");
            match line.text.strip_prefix(b"#P").map(<[u8]>::trim_ascii) {
                Some(place) => {
                    let corner = if place.is_empty() {
                        Some(Cell::default())
                    } else {
                        life106::cell_of(place)
                    };
                    at = corner
                        .ok_or_else(|| Error::invalid("#P is not followed by two whole numbers"))?
                        .offset(0, -1);
                    left = at.x;
                }
                None if in_comment => header.take_comment(line.text, TextFormat::Life105)?,
                None if line.text.is_empty() => {}
                None => at = Cell::new(left, at.y.saturating_add(1)),
            }
        }
        if !in_comment {
            plaintext::read_row(line.text, &mut at, canvas)?;
        }
    }
    Ok(())
}
