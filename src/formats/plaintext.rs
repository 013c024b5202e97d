//! Plaintext (.cells): `!` starts a comment, and every other line is a row of `.` and `O`.

use super::encoding::decoded;
use super::header::{Header, write_notes};
use super::lines::Lines;
use super::rows::for_each_run;
use super::runs::Canvas;
use super::sniff::TextFormat;
use crate::life::{Cell, Error, Pattern, Progress, Rect, Result, Rule, Topology};
use std::io::{self, Read, Write};

fn is_live(byte: u8) -> bool {
    b"O*oX".contains(&byte)
}

pub fn is_row(line: &[u8]) -> bool {
    line.iter().all(|&byte| byte == b'.' || is_live(byte))
}

/// Draws a row, or a piece of one, and moves `at` past it.
pub fn read_row(text: &[u8], at: &mut Cell, canvas: &mut Canvas) -> Result<()> {
    if !is_row(text) {
        let quoted: String = decoded(text).chars().take(20).collect();
        return Err(Error::invalid(format!(
            "'{quoted}' is not a row of cells; a dead cell is '.' and a live one 'O' or '*'"
        )));
    }
    canvas.earn(text.len());
    for cells in text.chunks(64) {
        canvas.word(
            *at,
            cells
                .iter()
                .rev()
                .fold(0, |word, &byte| word << 1 | u64::from(byte != b'.')),
        )?;
        *at = at.offset(cells.len() as i64, 0);
    }
    Ok(())
}

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    let corner = header.position.unwrap_or_default();
    let (mut at, mut width, mut height, mut in_comment) = (corner.offset(0, -1), 0, 0, false);
    // Prose may follow the pattern, but then no more of the pattern may.
    let (mut stray, mut indent) = (None::<Error>, None);
    while let Some(line) = lines.next()? {
        if !line.continues {
            in_comment = matches!(line.text.first(), Some(b'!' | b'#'));
            if in_comment {
                header.take_comment(line.text, TextFormat::Plaintext)?;
            } else {
                at = Cell::new(corner.x, at.y + 1);
            }
        }
        if in_comment || line.text.is_empty() {
            continue;
        }
        if !line.continues && is_row(line.text) && *indent.get_or_insert(line.indent) != line.indent
        {
            return Err(Error::invalid(
                "the rows are indented unevenly; a dead cell is '.', not a space",
            ));
        }
        let is_prose = line
            .text
            .iter()
            .filter(|&&byte| byte.is_ascii_alphabetic() && !is_live(byte))
            .count()
            * 2
            > line.text.len();
        match (read_row(line.text, &mut at, canvas), stray.take()) {
            (Ok(()), None) => (width, height) = (width.max(at.x - corner.x), at.y - corner.y + 1),
            (Ok(()), Some(error)) => return Err(error),
            (Err(error), earlier) if is_prose || earlier.is_some() => {
                stray = earlier.or(Some(error))
            }
            (Err(error), _) => return Err(error),
        }
    }
    header.set_size(width, height);
    Ok(())
}

pub fn write(
    pattern: &Pattern,
    bounds: Option<Rect>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let area = bounds.unwrap_or(Rect::at(Cell::default(), 0, 0));
    // Readers tell the format by its first line.
    if pattern.notes.name.is_none() {
        writeln!(out, "!")?;
    }
    write_notes(&pattern.notes, ["!Name: ", "!Author: ", "!  "], out)?;
    // The format has no place for these. As comments, at least they come back to us.
    if (pattern.rule, pattern.topology) != (Rule::LIFE, Topology::Plane) {
        writeln!(
            out,
            "!Rule: {}",
            super::rule_text(pattern.rule, pattern.topology)
        )?;
    }
    if area.corner() != Cell::default()
        || pattern.generation > 0
        || pattern.topology != Topology::Plane
    {
        writeln!(
            out,
            "!Position: Pos={},{} Gen={}",
            area.left, area.top, pattern.generation
        )?;
    }
    let mut repeat =
        |byte: u8, count: i64| io::copy(&mut io::repeat(byte).take(count as u64), out).map(drop);
    let mut at = area.corner();
    let mut skip_to = |cell: Cell, length: i64| {
        while at.y < cell.y {
            repeat(b'.', area.right - at.x)?;
            repeat(b'\n', 1)?;
            at = Cell::new(area.left, at.y + 1);
        }
        repeat(b'.', cell.x - at.x)?;
        at = cell.offset(length, 0);
        Ok(repeat(b'O', length)?)
    };
    for_each_run(&pattern.cells, area, progress, &mut skip_to)?;
    skip_to(Cell::new(area.left, area.bottom), 0)
}
