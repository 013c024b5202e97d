//! Run-length encoding, with Golly's `#CXRLE` line: `b` is a dead cell, `o` a live one, `$` ends a
//! row and `!` the pattern, each after an optional count.

use super::encoding::decoded;
use super::header::{Header, write_notes};
use super::lines::Lines;
use super::rows::for_each_run;
use super::runs::Canvas;
use super::sniff::TextFormat;
use crate::life::{COORDINATE_LIMIT, Cell, Error, Pattern, Progress, Rect, Result};
use std::io::Write;

const LINE_LENGTH: usize = 70;

/// Whether the text starts with one of these names and an equals sign. `x` alone may be a cell.
fn starts_field(text: &[u8], names: &[&[u8]]) -> bool {
    let is_named = |name: &&[u8]| {
        text.get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
    };
    let next = |name: &&[u8]| {
        text[name.len()..]
            .iter()
            .copied()
            .find(|byte| byte.is_ascii_graphic())
    };
    names
        .iter()
        .filter(|name| is_named(name))
        .any(|name| next(name) == Some(b'='))
}

/// The header on a line. It may follow other words only if it names a rule, which must not be missed.
pub fn header_in(line: &[u8]) -> Option<&[u8]> {
    let first_sign = memchr::memchr(b'=', line).filter(|_| !matches!(line[0], b'#' | b'!'))?;
    let has = |name: &[u8]| (0..line.len()).any(|at| starts_field(&line[at..], &[name]));
    let (has_size, has_rule) = (has(b"x") && has(b"y"), has(b"rule"));
    let start = (0..line.len()).find(|&at| starts_field(&line[at..], &[b"x", b"y", b"rule"]))?;
    let leads = start < first_sign && !line[..start].iter().any(u8::is_ascii_alphanumeric);
    ((has_size && has_rule) || (leads && (has_size || has_rule))).then(|| &line[start..])
}

/// Whether a line is words, as follow a pattern that has lost its final `!`.
fn is_prose(line: &[u8]) -> bool {
    let may_be =
        line.first().is_some_and(u8::is_ascii_uppercase) || memchr::memchr(b' ', line).is_some();
    may_be
        && line
            .iter()
            .filter(|byte| b"acdefghijklmn".contains(byte))
            .count()
            > 1
        && !line.contains(&b'$')
        && !is_data(line)
}

/// Whether a line with no header before it is plainly RLE, and not a word such as "bob".
pub fn is_data(line: &[u8]) -> bool {
    let data = line.split(|&byte| byte == b'!').next().unwrap_or_default();
    let has = |letters: &[u8]| data.iter().any(|byte| letters.contains(byte));
    let only_runs = data
        .iter()
        .all(|byte| b"0123456789bo.ABCDEF$ \t".contains(byte));
    only_runs
        && has(b"boA$")
        && (has(b"$") || data.len() < line.len() || (has(b"123456789") && has(b"bo")))
}

fn read_header(line: &[u8], header: &mut Header<'_>) -> Result<()> {
    let line = decoded(line);
    let (mut rest, mut size) = (line.trim(), [0; 2]);
    while starts_field(rest.as_bytes(), &[b"x", b"y"]) {
        let value = rest.split_once('=').unwrap_or_default().1.trim_start();
        let after = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        size[usize::from(rest.starts_with(['y', 'Y']))] =
            value[..value.len() - after.len()].parse().unwrap_or(0);
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || ",;".contains(c));
    }
    header.set_size(size[0], size[1]);
    // Whatever is left is the rule, with or without its label.
    let rule = rest
        .to_ascii_lowercase()
        .find("rule")
        .map_or(rest, |at| &rest[at + 4..]);
    let rule = rule.trim_matches(|c: char| c.is_whitespace() || "=:,;`".contains(c));
    if rule.is_empty() {
        Ok(())
    } else {
        header.set_rule(rule)
    }
}

/// Where the header's line goes on into cells, as when a post has lost its line ends.
fn split_header(line: &[u8]) -> (&[u8], &[u8]) {
    let after_equals = memchr::memrchr(b'=', line).map_or(0, |at| at + 1);
    let value = line.len() - line[after_equals..].trim_ascii_start().len();
    let gap = line[value..]
        .iter()
        .position(u8::is_ascii_whitespace)
        .map(|gap| value + gap);
    let has_cells = |gap: &usize| line[*gap..].contains(&b'$') || line.ends_with(b"!");
    gap.filter(has_cells)
        .map_or((line, &[]), |gap| line.split_at(gap))
}

pub fn read(lines: &mut Lines, header: &mut Header<'_>, canvas: &mut Canvas) -> Result<()> {
    let (mut decoder, mut in_comment, mut in_prose) = (None::<Decoder>, false, false);
    while let Some(line) = lines.next()? {
        let mut text = line.text;
        in_comment = if line.continues {
            in_comment
        } else {
            text.starts_with(b"#")
        };
        if in_comment && !line.continues {
            header.take_comment(text, TextFormat::Rle)?;
        }
        if in_comment || text.is_empty() {
            continue;
        }
        // Comments may follow the end; the first line of anything else ends them.
        if decoder.as_ref().is_some_and(|decoder| decoder.finished) {
            return lines.skip_rest();
        }
        if decoder.is_none()
            && let Some(fields) = header_in(text)
        {
            let (fields, cells) = split_header(fields);
            read_header(fields, header)?;
            text = cells;
        }
        in_prose |= decoder.is_some() && is_prose(text);
        if in_prose && is_data(text) {
            return Err(Error::invalid(
                "there are words in the middle of the pattern",
            ));
        } else if !in_prose && !text.is_empty() {
            canvas.earn(text.len());
            decoder
                .get_or_insert_with(|| Decoder::new(header))
                .decode(text, canvas)?;
        }
    }
    Ok(())
}

struct Decoder {
    left: i64,
    at: Cell,
    /// A count may be split across lines.
    count: Option<i64>,
    /// A letter from `p` to `y` is the first half of a state past 24, or else a live cell.
    prefix: Option<u8>,
    odd_states_live: bool,
    any_state_lives: bool,
    finished: bool,
}

impl Decoder {
    fn new(header: &Header<'_>) -> Self {
        let at = header.position.unwrap_or_default();
        let (odd_states_live, any_state_lives) =
            (header.odd_states_live, header.rule_is_replaced());
        Self {
            left: at.x,
            at,
            count: None,
            prefix: None,
            odd_states_live,
            any_state_lives,
            finished: false,
        }
    }

    fn decode(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<()> {
        let mut index = 0;
        while index < text.len() && !self.finished {
            index += self.decode_short_runs(&text[index..], canvas)?;
            if let Some(&byte) = text.get(index) {
                self.decode_byte(byte, text.get(index + 1).copied(), canvas)
                    .map_err(|error| match error {
                        Some(error) => error,
                        None => Error::invalid(format!(
                            "'{}' is not part of RLE; a pattern ends with '!'",
                            decoded(&text[index..]).chars().take(20).collect::<String>()
                        )),
                    })?;
                index += 1;
            }
        }
        Ok(())
    }

    /// The bulk of a soup is `b` and `o` after at most one digit, in no order that a processor could
    /// predict. This takes such text without a branch on it, 64 cells at a time, and says how much.
    #[inline]
    fn decode_short_runs(&mut self, text: &[u8], canvas: &mut Canvas) -> Result<usize> {
        let mut used = 0;
        while self.count.is_none() {
            let (mut word, mut width, start) = (0u64, 0, used);
            while let Some(&[first, second]) = text.get(used..used + 2).filter(|_| width <= 55) {
                let counted = first.wrapping_sub(b'1') < 9;
                let (count, letter) = (
                    std::hint::select_unpredictable(counted, first & 15, 1),
                    std::hint::select_unpredictable(counted, second, first),
                );
                if (letter ^ b'b').min(letter ^ b'o') != 0 {
                    break;
                }
                word |= (((1 << count) - 1) * u64::from(letter & 1)) << width;
                width += u32::from(count);
                used += 1 + usize::from(counted);
            }
            if used == start {
                break;
            }
            canvas.word(self.at, word)?;
            self.at.x = self.at.x.saturating_add(width.into());
        }
        Ok(used)
    }

    /// An error of none is a byte that has no meaning here.
    fn decode_byte(
        &mut self,
        byte: u8,
        next: Option<u8>,
        canvas: &mut Canvas,
    ) -> Result<(), Option<Error>> {
        let alive = match byte {
            b'0'..=b'9' => {
                let count = self
                    .count
                    .unwrap_or(0)
                    .checked_mul(10)
                    .and_then(|count| count.checked_add((byte - b'0').into()));
                self.count = Some(count.ok_or_else(|| {
                    Error::too_large(format!(
                        "a run is longer than the coordinate range of {COORDINATE_LIMIT} cells"
                    ))
                })?);
                return Ok(());
            }
            // Spaces, the non-breaking and zero-width kinds among them.
            b' ' | b'\t' | 0x0c | 0xc2 | 0xa0 | 0xe2 | 0x80 | 0x8b => return Ok(()),
            b'!' => {
                self.finished = true;
                return Ok(());
            }
            b'$' => {
                self.at = Cell::new(
                    self.left,
                    self.at.y.saturating_add(self.count.take().unwrap_or(1)),
                );
                return Ok(());
            }
            b'p'..=b'y' if self.prefix.is_none() && matches!(next, Some(b'A'..=b'X')) => {
                self.prefix = Some(byte);
                return Ok(());
            }
            b'b' | b'.' => false,
            b'o' | b'x' | b'y' | b'z' | b'*' => true,
            b'A'..=b'X' => {
                match self
                    .prefix
                    .take()
                    .map_or(0, |prefix| u32::from(prefix - b'o') * 24)
                    + u32::from(byte - b'@')
                {
                    state if state == 1 || self.odd_states_live => state % 2 == 1,
                    _ if self.any_state_lives => true,
                    state => {
                        return Err(Some(Error::invalid(format!(
                            "'{}' is cell state {state}, but this rule has only dead and live cells",
                            char::from(byte)
                        ))));
                    }
                }
            }
            _ => return Err(None),
        };
        let length = self.count.take().unwrap_or(1);
        if alive {
            canvas.run(self.at, length)?;
        }
        self.at.x = self.at.x.saturating_add(length);
        Ok(())
    }
}

pub fn write(
    pattern: &Pattern,
    bounds: Option<Rect>,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let area = bounds.unwrap_or(Rect::at(Cell::default(), 0, 0));
    // Golly honours this line only when it is the first.
    let generation = if pattern.generation > 0 {
        format!(" Gen={}", pattern.generation)
    } else {
        String::new()
    };
    writeln!(out, "#CXRLE Pos={},{}{generation}", area.left, area.top)?;
    write_notes(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {}",
        area.width(),
        area.height(),
        super::rule_text(pattern.rule, pattern.topology)
    )?;

    let mut encoder = Encoder {
        text: vec![0; Encoder::CAPACITY + 128],
        used: 0,
        line_start: 0,
    };
    let mut at = area.corner();
    for_each_run(&pattern.cells, area, progress, |start, length| {
        if start.y > at.y {
            encoder.push(start.y - at.y, b'$');
            at.x = area.left;
        }
        if start.x > at.x {
            encoder.push(start.x - at.x, b'b');
        }
        encoder.push(length, b'o');
        at = start.offset(length, 0);
        if encoder.used >= Encoder::CAPACITY {
            encoder.flush(out)
        } else {
            Ok(())
        }
    })?;
    encoder.push(1, b'!');
    out.write_all(&encoder.text[..encoder.used])?;
    Ok(writeln!(out)?)
}

struct Encoder {
    text: Vec<u8>,
    used: usize,
    line_start: usize,
}

impl Encoder {
    const CAPACITY: usize = 1 << 16;

    #[inline]
    fn push(&mut self, count: i64, letter: u8) {
        let digits = if count < 10 {
            usize::from(count > 1)
        } else {
            count.ilog10() as usize + 1
        };
        if self.used + digits + 1 > self.line_start + LINE_LENGTH {
            self.text[self.used] = b'\n';
            self.used += 1;
            self.line_start = self.used;
        }
        if count < 10 {
            // A count of 1 is written too, and at once written over: no branch to mispredict.
            self.text[self.used] = b'0' + count as u8;
        } else {
            let places = self.text[self.used..self.used + digits].iter_mut().rev();
            places.fold(count, |rest, place| {
                *place = b'0' + (rest % 10) as u8;
                rest / 10
            });
        }
        self.text[self.used + digits] = letter;
        self.used += digits + 1;
    }

    /// Writes out the lines that are complete.
    fn flush(&mut self, out: &mut dyn Write) -> Result<()> {
        out.write_all(&self.text[..self.line_start])?;
        self.text.copy_within(self.line_start..self.used, 0);
        (self.used, self.line_start) = (self.used - self.line_start, 0);
        Ok(())
    }
}
