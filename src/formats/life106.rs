//! Life 1.06: a line of `x y` for each live cell.

use super::header::{Header, write_notes};
use super::lines::Lines;
use super::rows::for_each_run;
use super::runs::Canvas;
use super::sniff::TextFormat;
use crate::life::{Cell, Error, Pattern, Progress, Rect, Result, Rule, Topology};
use std::io::Write;

pub fn cell_of(line: &[u8]) -> Option<Cell> {
    let mut numbers = std::str::from_utf8(line)
        .ok()?
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
        .map(str::parse);
    let cell = Cell::new(numbers.next()?.ok()?, numbers.next()?.ok()?);
    numbers.next().is_none().then_some(cell)
}

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    /// The cells may come in any order, and the canvas is quickest with them in reading order.
    const SORTED_AT_ONCE: usize = 1 << 20;
    let mut batch: Vec<Cell> = Vec::new();
    let mut draw = |batch: &mut Vec<Cell>| {
        batch.sort_unstable_by_key(|cell| (cell.y, cell.x));
        batch.drain(..).try_for_each(|cell| canvas.run(cell, 1))
    };
    while let Some(line) = lines.next()? {
        match line.text.first() {
            _ if line.continues => {}
            None => {}
            Some(b'#') => header.take_comment(line.text, TextFormat::Life106)?,
            Some(_) => {
                let cell = cell_of(line.text).ok_or_else(|| {
                    Error::invalid("a cell of Life 1.06 is two whole numbers, x and y")
                })?;
                batch.push(
                    Some(cell)
                        .filter(|&cell| Rect::EVERYWHERE.contains(cell))
                        .ok_or_else(Error::past_coordinate_range)?,
                );
            }
        }
        if batch.len() == SORTED_AT_ONCE {
            draw(&mut batch)?;
        }
    }
    header.position = Some(Cell::default());
    draw(&mut batch)
}

pub fn write(
    pattern: &Pattern,
    bounds: Option<Rect>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    write_notes(&pattern.notes, ["#D Name: ", "#D Author: ", "#D  "], out)?;
    if (pattern.rule, pattern.topology) != (Rule::LIFE, Topology::Plane) {
        writeln!(
            out,
            "#R {}",
            super::rule_text(pattern.rule, pattern.topology)
        )?;
    }
    if pattern.generation > 0 {
        writeln!(out, "#CXRLE Gen={}", pattern.generation)?;
    }
    let Some(bounds) = bounds else { return Ok(()) };
    for_each_run(&pattern.cells, bounds, progress, |start, length| {
        Ok((0..length).try_for_each(|dx| writeln!(out, "{} {}", start.x + dx, start.y))?)
    })
}
