//! Sorts the lines of an RLE file into comments, the header, runs and the prose that follows them.

use super::decoder::Decoder;
use super::header_line::{find_header, read_fields, split_off_runs};
use crate::formats::text::canvas::Canvas;
use crate::formats::text::format::TextFormat;
use crate::formats::text::header::Header;
use crate::formats::text::lines::Lines;
use crate::life::{Error, Result};

enum Stage {
    BeforeRuns,
    InRuns(Decoder),
    /// Prose has followed runs that lack their final `!`. No more runs may come.
    InProse,
}

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    let mut stage = Stage::BeforeRuns;
    let mut is_in_comment = false;
    while let Some(line) = lines.next()? {
        let text = line.text;
        if !line.continues {
            is_in_comment = text.starts_with(b"#");
            if is_in_comment {
                header.add_comment(text, TextFormat::Rle)?;
            }
        }
        if is_in_comment || text.is_empty() {
            continue;
        }
        match &mut stage {
            Stage::BeforeRuns => stage = read_first_line(text, header, canvas)?,
            // Comments may follow the end; the first line of anything else ends them.
            Stage::InRuns(decoder) if decoder.is_finished() => return lines.skip_rest(),
            Stage::InRuns(_) if is_prose(text) => stage = Stage::InProse,
            Stage::InRuns(decoder) => decoder.decode(text, canvas)?,
            Stage::InProse if is_runs(text) => {
                return Err(Error::invalid(
                    "there are words in the middle of the pattern",
                ));
            }
            Stage::InProse => {}
        }
    }
    Ok(())
}

/// Reads a line that may have header fields, the first runs, or both.
fn read_first_line(line: &[u8], header: &mut Header<'_>, canvas: &mut Canvas) -> Result<Stage> {
    let runs = match find_header(line) {
        Some(header_line) => {
            let (fields, runs) = split_off_runs(header_line);
            read_fields(fields, header)?;
            runs
        }
        None => line,
    };
    if runs.is_empty() {
        return Ok(Stage::BeforeRuns);
    }
    let corner = header.position.unwrap_or_default();
    let mut decoder = Decoder::new(corner, header.higher_states());
    decoder.decode(runs, canvas)?;
    Ok(Stage::InRuns(decoder))
}

/// Whether a line is words, as follow a pattern that has lost its final `!`.
fn is_prose(line: &[u8]) -> bool {
    const LETTERS_NOT_IN_RLE: &[u8] = b"acdefghijklmn";
    // This first test is the quick one, and nearly every line of runs fails it.
    let has_capital = line.first().is_some_and(u8::is_ascii_uppercase);
    if !has_capital && memchr::memchr(b' ', line).is_none() {
        return false;
    }
    let other_letters = line.iter().filter(|byte| LETTERS_NOT_IN_RLE.contains(byte));
    other_letters.count() > 1 && !line.contains(&b'$') && !is_runs(line)
}

/// Whether a line taken by itself is plainly RLE, and not a word such as "bob".
pub fn is_runs(line: &[u8]) -> bool {
    const ALPHABET: &[u8] = b"0123456789bo.ABCDEF$ \t";
    let end_mark = memchr::memchr(b'!', line);
    let runs = &line[..end_mark.unwrap_or(line.len())];
    let has_any = |letters: &[u8]| runs.iter().any(|byte| letters.contains(byte));
    if !runs.iter().all(|byte| ALPHABET.contains(byte)) || !has_any(b"boA$") {
        return false;
    }
    let has_counted_cells = has_any(b"123456789") && has_any(b"bo");
    has_any(b"$") || end_mark.is_some() || has_counted_cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_need_a_count_a_row_end_or_an_end_mark() {
        for line in ["b2o", "bo$o", "obo! and so on"] {
            assert!(is_runs(line.as_bytes()), "{line}");
        }
        for line in ["bob", "12", "Hello!"] {
            assert!(!is_runs(line.as_bytes()), "{line}");
        }
    }

    #[test]
    fn runs_with_a_slip_in_them_are_not_prose() {
        assert!(is_prose(b"Thanks for looking"));
        assert!(!is_prose(b"2o ac$3o"));
    }
}
