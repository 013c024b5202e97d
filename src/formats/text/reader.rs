//! Reads the block of a text that is its pattern, and accounts for every line outside it.

use super::block::{self, Block};
use super::comment_line::Dialect;
use super::format::{TextFormat, could_be_cells};
use super::header::Header;
use super::lines::{Line, Lines};
use super::parser::Parser;
use super::strings::{excerpt, is_comment, split_tag};
use crate::formats::canvas::{Canvas, Outcome, draw_within};
use crate::formats::input::Input;
use crate::formats::options::ReadOptions;
use crate::life::{Error, Pattern, Result};

/// Comments past this many, after the first cells, are dropped.
const MOST_HELD_COMMENTS: usize = 10_000;

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let block = block::find(Lines::open(input, options)?)?;
    let (header, cells) = draw_within(&options.budget, |canvas| {
        Pass::new(block, options, canvas).run(Lines::open(input, options)?)
    })?;
    Ok(header.into_pattern(cells))
}

enum Stage {
    Before,
    /// The block has begun, perhaps with no more than its header.
    Opened,
    InCells,
    /// A line that is not the block's has come straight after it. If cells come next, with no gap
    /// between, that line lies inside the pattern, and this is the error.
    Interrupted(Error),
    After,
    /// Another pattern has been seen, and nothing more is looked at.
    Done,
}

struct Pass<'a> {
    block: Block,
    parser: Box<dyn Parser>,
    header: Header<'a>,
    canvas: Canvas,
    stage: Stage,
    /// The comments since the last cells, each after its line's number. They are this pattern's
    /// unless another follows them.
    held_comments: Vec<(u64, String)>,
    follows_blank_line: bool,
    has_passed_over_cells: bool,
}

impl<'a> Pass<'a> {
    fn new(block: Block, options: &'a ReadOptions, canvas: Canvas) -> Self {
        let dialect = match block.format {
            TextFormat::Macrocell => Dialect::Macrocell,
            TextFormat::Life105 | TextFormat::Life106 | TextFormat::Coordinates => Dialect::Life105,
            TextFormat::Rle | TextFormat::Picture(_) | TextFormat::MCell | TextFormat::Apgcode => {
                Dialect::Rle
            }
        };
        Self {
            block,
            parser: block.format.parser(&options.budget),
            header: Header::new(dialect, options),
            canvas,
            stage: Stage::Before,
            held_comments: Vec::new(),
            follows_blank_line: false,
            has_passed_over_cells: false,
        }
    }

    /// It always reads to the end, where a gzip file has its checksum.
    fn run(mut self, mut lines: Lines) -> Result<(Header<'a>, Outcome)> {
        while let Some(line) = lines.next()? {
            self.header.line = line.number;
            self.take(&line)?;
            self.follows_blank_line = line.text.is_empty();
        }
        self.keep_held_comments()?;
        let outcome = self.parser.finish(&mut self.header, self.canvas)?;
        if let Some(line) = lines.first_garbled {
            self.header.notice(format!(
                "line {line} is not UTF-8, so some of its letters were lost; save the file as UTF-8 \
                 to keep them"
            ));
        }
        Ok((self.header, outcome))
    }

    fn take(&mut self, line: &Line<'_>) -> Result<()> {
        match self.stage {
            Stage::Before if line.index < self.block.first => self.pass_over(line),
            Stage::Before => {
                self.stage = Stage::Opened;
                if self.parser.claims(line.text) {
                    return self.read_cells(line);
                }
                if TextFormat::of_header(line.text).is_none() {
                    self.notice_if_cells(line);
                }
                Ok(())
            }
            Stage::Opened | Stage::InCells => self.read_inside(line),
            Stage::Interrupted(_) | Stage::After => self.look_for_more(line),
            Stage::Done => Ok(()),
        }
    }

    /// For a line before the block.
    fn pass_over(&mut self, line: &Line<'_>) -> Result<()> {
        self.notice_if_cells(line);
        if is_comment(line.text) {
            return located(self.header.add_comment(line.text), line.number);
        }
        self.header.note_prose(line.text);
        Ok(())
    }

    fn notice_if_cells(&mut self, line: &Line<'_>) {
        let text = line.text;
        let has_cell_field = !is_remark(text) && self.block.format.has_cell_field(text);
        if self.has_passed_over_cells || !(has_cell_field || self.could_be_cells(text)) {
            return;
        }
        self.has_passed_over_cells = true;
        self.header.notice(format!(
            "line {} could be cells, but was not read as part of the pattern: '{}'",
            line.number,
            excerpt(line.text)
        ));
    }

    fn could_be_cells(&self, text: &str) -> bool {
        !is_remark(text) && (could_be_cells(text) || self.block.format.resembles(text))
    }

    /// Takes a line while the pattern is still open. The parser has the first claim, so cells are never
    /// taken for a comment. Other text ends the pattern; with no gap before it, it may be an interruption,
    /// which is an error if more cells follow.
    fn read_inside(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text;
        let is_picture = matches!(self.block.format, TextFormat::Picture(_));
        if line.is_fence && is_picture {
            self.stage = Stage::After;
        } else if text.is_empty() {
            self.parser.read_blank_line();
        } else if self.parser.claims(text) {
            return self.read_cells(line);
        } else if self.begins_next_pattern(text) {
            self.stage = Stage::After;
            return self.look_for_more(line);
        } else if is_comment(text) {
            self.notice_if_cells(line);
            self.hold_comment(line);
        } else if matches!(self.stage, Stage::Opened) {
            return self.read_cells(line);
        } else if self.follows_blank_line || line.follows_mark {
            self.stage = Stage::After;
            return self.look_for_more(line);
        } else {
            let message = format!("'{}' is in the middle of the pattern", excerpt(text));
            self.stage = Stage::After;
            self.look_for_more(line)?;
            if matches!(self.stage, Stage::After) {
                self.stage = Stage::Interrupted(Error::invalid(message).on_line(line.number));
            }
        }
        Ok(())
    }

    /// Plaintext has no header but its name.
    fn begins_next_pattern(&self, text: &str) -> bool {
        let has_cells = matches!(self.stage, Stage::InCells);
        has_cells && (TextFormat::of_header(text).is_some() || text.starts_with("!Name:"))
    }

    fn read_cells(&mut self, line: &Line<'_>) -> Result<()> {
        if let (TextFormat::Picture(_), Some((number, _))) =
            (self.block.format, self.held_comments.first())
        {
            self.header.notice(format!(
                "line {number} is a comment between rows; those after it were read as the same pattern"
            ));
        }
        self.keep_held_comments()?;
        self.stage = Stage::InCells;
        let read = self.parser.read(line, &mut self.header, &mut self.canvas);
        if let Some(text) = located(read, line.number)? {
            self.stage = Stage::After;
            let text = text.trim_start_matches(['!', ' ']);
            return self.look_for_more(&Line { text, ..*line });
        }
        Ok(())
    }

    /// For a line after the block.
    fn look_for_more(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text;
        if text.is_empty() || line.follows_mark || TextFormat::of_header(text).is_some() {
            self.stage = Stage::After;
        }
        if self.could_be_cells(text) {
            if let Stage::Interrupted(error) = &self.stage {
                return Err(error.clone());
            }
            self.stage = Stage::Done;
            self.held_comments.clear();
            self.header.notice(format!(
                "more patterns seem to follow, from line {}; only the first was read",
                line.number
            ));
        } else if is_comment(text) {
            self.hold_comment(line);
        } else {
            self.notice_if_cells(line);
            self.header.note_prose(text);
        }
        Ok(())
    }

    fn hold_comment(&mut self, line: &Line<'_>) {
        const LONGEST: usize = 4096;
        if self.held_comments.len() < MOST_HELD_COMMENTS {
            let text = &line.text[..line.text.floor_char_boundary(LONGEST)];
            self.held_comments.push((line.number, text.to_owned()));
        }
    }

    fn keep_held_comments(&mut self) -> Result<()> {
        for (number, text) in self.held_comments.drain(..) {
            located(self.header.add_comment(&text), number)?;
        }
        Ok(())
    }
}

/// A row can start with `#` or `!` by a slip. A true comment has a tag or a space there.
fn is_remark(text: &str) -> bool {
    is_comment(text) && (split_tag(text).is_some() || text[1..].starts_with(' '))
}

fn located<T>(outcome: Result<T>, line: u64) -> Result<T> {
    outcome.map_err(|error| error.on_line(line))
}
