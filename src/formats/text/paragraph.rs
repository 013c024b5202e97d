//! A run of lines that could be cells, and the format that they fit best.

use super::format::{TextFormat, is_cells};
use super::lines::Line;
use super::picture::Style;
use super::strings::is_comment;
use super::{apgcode, cell_list, dblife, life105, life106, rle};
use std::cmp::Reverse;

/// A paragraph is judged by at most so many lines, or about so many bytes.
const SAMPLE_LINES: usize = 4096;
const SAMPLE_BYTES: usize = 1 << 18;
/// Fewer coordinates than those of so many cells may be other numbers.
const FEWEST_PLAIN_CELLS: usize = 3;

/// The lines that are a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub format: TextFormat,
    /// The `index` of its first line.
    pub first: u64,
    /// The style of the matrix that its coordinates could also be.
    pub as_matrix: Option<Style>,
}

impl Block {
    pub fn new(format: TextFormat, first: u64) -> Self {
        Self {
            format,
            first,
            as_matrix: None,
        }
    }
}

/// A paragraph's reading.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub block: Block,
    /// The lines that are flawless in this reading.
    pub lines: usize,
    /// It could hardly be there by chance.
    pub is_plain: bool,
}

/// Lines of cells, blank lines and comments, after the one line that ended the paragraph before.
#[derive(Default)]
pub struct Paragraph {
    /// With their indents, each after its index.
    lines: Vec<(u64, String)>,
    /// Of the lines that are not comments.
    bytes: usize,
    cell_lines: usize,
    has_list: bool,
}

impl Paragraph {
    pub fn push(&mut self, line: &Line<'_>) {
        // Only what is next to the first cells matters, however much comes before them.
        let is_filler = line.text.is_empty() || (is_comment(line.text) && !is_cells(line.text));
        if is_filler && self.cell_lines == 0 && self.lines.len() >= SAMPLE_LINES {
            self.lines.drain(..SAMPLE_LINES / 2);
        }
        self.has_list |= cell_list::opens_list(line.text);
        let sample = sample_of(line.indented);
        if !is_filler {
            self.cell_lines += 1;
            self.bytes += sample.len();
        }
        if !is_filler || self.lines.len() < 2 * SAMPLE_LINES {
            self.lines.push((line.index, sample.to_owned()));
        }
    }

    pub fn continues_list(&self, text: &str) -> bool {
        self.has_list && cell_list::is_line(text)
    }

    pub fn is_full(&self) -> bool {
        self.cell_lines >= SAMPLE_LINES || self.bytes >= SAMPLE_BYTES
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| line.trim_start())
    }

    /// The format that most lines fit, unless a whole pattern in another comes before those lines. Of
    /// two that tie, it is the one listed first.
    pub fn candidate(&self) -> Option<Candidate> {
        let indented: Vec<&str> = self.lines.iter().map(|(_, line)| line.as_str()).collect();
        let texts: Vec<&str> = self.texts().collect();
        let picture = Style::of(&indented).and_then(|style| self.picture_reading(style));
        let is_code = |text: &str| apgcode::find(text).is_some();
        let readings = [
            self.reading(TextFormat::Rle, rle::is_runs),
            self.reading(TextFormat::Coordinates, life106::is_line),
            self.reading(TextFormat::Apgcode, is_code),
            self.list_reading(&texts),
            self.reading(TextFormat::DbLife, dblife::is_line)
                .filter(|_| dblife::is_used_by(&texts)),
            picture,
        ];
        let readings = readings.into_iter().flatten();
        let mut best = readings
            .clone()
            .min_by_key(|reading| Reverse(reading.lines))?;
        let is_earlier_pattern = |other: &Candidate| {
            other.is_plain && other.block.first + other.lines as u64 <= best.block.first
        };
        best = readings.clone().find(is_earlier_pattern).unwrap_or(best);

        if let Some(first) = self.section_before(best.block) {
            best.block = Block::new(TextFormat::Life105, first);
        } else if matches!(
            best.block.format,
            TextFormat::Coordinates | TextFormat::CellList
        ) && let Some(picture) = picture.filter(|picture| picture.lines == best.lines)
            && let TextFormat::Picture(style) = picture.block.format
        {
            best.block.as_matrix = Some(style).filter(|style| style.has_only_zeros_and_ones());
        }
        Some(best)
    }

    /// The index of the line, such as `#P 1 1`, that makes a block of rows or coordinates XLife's.
    fn section_before(&self, block: Block) -> Option<u64> {
        if !matches!(
            block.format,
            TextFormat::Picture(_) | TextFormat::Coordinates
        ) {
            return None;
        }
        let lines = self.lines.iter();
        let mut before = lines.take_while(|(index, _)| *index < block.first);
        let (index, _) = before.find(|(_, line)| life105::starts_section(line.trim_start()))?;
        Some(*index)
    }

    fn list_reading(&self, texts: &[&str]) -> Option<Candidate> {
        let first = texts.iter().position(|text| cell_list::opens_list(text))?;
        let rest = texts[first..].iter().copied();
        let filled = rest.filter(|text| !text.is_empty() && !is_comment(text));
        let lines: Vec<&str> = filled.take_while(|text| cell_list::is_line(text)).collect();
        let cells = cell_list::count_cells(&lines);
        Some(Candidate {
            block: Block::new(TextFormat::CellList, self.lines[first].0),
            // A malformed list is taken only for want of any other reading, to say what is wrong.
            lines: if cells > Some(0) { lines.len() } else { 0 },
            is_plain: cells >= Some(FEWEST_PLAIN_CELLS),
        })
    }

    fn reading(&self, format: TextFormat, fits: impl Fn(&str) -> bool) -> Option<Candidate> {
        let mut first = self.texts().position(&fits)?;
        // The lines just above may be the pattern's own, with a typo in them.
        let is_cut_off = |text: &str| match format {
            _ if is_comment(text) => false,
            TextFormat::Rle => rle::may_begin_runs(text),
            _ => format.resembles(text),
        };
        while first > 0 && is_cut_off(self.lines[first - 1].1.trim_start()) {
            first -= 1;
        }
        let lines = self.texts().filter(|text| fits(text)).count();
        let is_plain = match format {
            TextFormat::Rle => self.texts().any(rle::ends_pattern),
            TextFormat::Coordinates => {
                lines >= FEWEST_PLAIN_CELLS || self.texts().any(life106::is_heading)
            }
            TextFormat::DbLife => lines > 1,
            _ => false,
        };
        Some(Candidate {
            block: Block::new(format, self.lines[first].0),
            lines,
            is_plain: is_plain || (self.is_full() && lines > 1),
        })
    }

    fn picture_reading(&self, style: Style) -> Option<Candidate> {
        let mut reading = self.reading(TextFormat::Picture(style), |text| style.fits(text))?;
        if style.is_in_doubt() && reading.lines < 2 {
            return None;
        }
        // Rows that all start with `#` may be the banner of a file whose header is still to come.
        let may_be_banner = self
            .texts()
            .all(|text| is_comment(text) || !style.fits(text));
        reading.is_plain |= style.is_usual() && reading.lines > 1;
        reading.is_plain &= !may_be_banner;
        Some(reading)
    }
}

/// The start of a long line, cut between two cells.
fn sample_of(line: &str) -> &str {
    if line.len() <= SAMPLE_BYTES {
        return line;
    }
    let start = &line[..line.floor_char_boundary(SAMPLE_BYTES)];
    &start[..start.rfind([' ', ',']).unwrap_or(start.len())]
}
