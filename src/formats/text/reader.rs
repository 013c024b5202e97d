//! Reading a pattern in whichever text format it turns out to have.

use super::canvas::{Canvas, Outcome};
use super::format::TextFormat;
use super::header::Header;
use super::lines::Lines;
use super::sniff::{self, Start};
use super::strings::is_comment;
use super::{life105, life106, macrocell, plaintext, rle};
use crate::formats::input::Input;
use crate::formats::options::ReadOptions;
use crate::life::{Error, Pattern, Result};

/// Reads the text once, or twice if the first pass only measured the cells.
pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let mut header = Header::new(options);
    let canvas = Canvas::for_first_pass(&options.budget);
    let tiles = match read_pass(input, options, &mut header, canvas)? {
        Outcome::Drawn(cells) => return Ok(header.into_pattern(cells)),
        Outcome::Measured { tiles } => tiles,
    };

    log::debug!("{}: its {tiles} tiles fit; reading it again", input.name());
    let mut header = Header::new(options);
    let canvas = Canvas::for_second_pass(&options.budget, tiles)?;
    match read_pass(input, options, &mut header, canvas)? {
        Outcome::Drawn(cells) => Ok(header.into_pattern(cells)),
        Outcome::Measured { .. } => Err(Error::invalid("it changed while it was read")),
    }
}

fn read_pass(
    input: &Input,
    options: &ReadOptions,
    header: &mut Header<'_>,
    canvas: Canvas,
) -> Result<Outcome> {
    let mut lines = Lines::open(input, options)?;
    let start = sniff::recognise(&mut lines)?;
    parse(&mut lines, start, header, canvas).map_err(|error| lines.locate(error))
}

fn parse(
    lines: &mut Lines,
    start: Start,
    header: &mut Header<'_>,
    mut canvas: Canvas,
) -> Result<Outcome> {
    read_preamble(lines, start, header)?;
    match start.format {
        TextFormat::Rle => rle::read(lines, header, &mut canvas)?,
        TextFormat::Plaintext => plaintext::read(lines, header, &mut canvas)?,
        TextFormat::Life105 => life105::read(lines, header, &mut canvas)?,
        TextFormat::Life106 => life106::read(lines, header, &mut canvas)?,
        // A tree grows in step with its text, so it needs no canvas to measure it.
        TextFormat::Macrocell => {
            return macrocell::read(lines, header, canvas.budget()).map(Outcome::Drawn);
        }
    }
    canvas.finish()
}

/// Takes the comments before the pattern, and passes over the prose.
fn read_preamble(lines: &mut Lines, start: Start, header: &mut Header<'_>) -> Result<()> {
    while lines.number() + 1 < start.line {
        let Some(line) = lines.next()? else { break };
        if is_comment(line.text) {
            header.add_comment(line.text, start.format)?;
        }
    }
    Ok(())
}
