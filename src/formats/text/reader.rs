//! Reads the block of a text that is its pattern, and accounts for every line outside it.

use super::block;
use super::comment_line::Dialect;
use super::format::{TextFormat, could_be_cells, is_cells};
use super::header::{Header, MOST_REMARK_BYTES, REMARK_OVERHEAD};
use super::lines::{Line, Lines};
use super::paragraph::Block;
use super::parser::Parser;
use super::picture::is_dead_row;
use super::rule_mention::only_a_rule;
use super::strings::{excerpt, has_missing_value, is_comment};
use crate::formats::canvas::{Canvas, Outcome, draw_within};
use crate::formats::input::Input;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Reading;
use crate::life::{Pattern, Result};

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let block = block::find(Lines::open(input, options)?, options)?;
    let (header, cells) = draw_within(&options.budget, |canvas| {
        Pass::new(block, options, canvas).run(Lines::open(input, options)?)
    })?;
    header.into_pattern(cells, input)
}

/// Something about a line that is a reason to refuse the file if cells come next to it.
#[derive(Clone)]
struct Suspicion {
    line: u64,
    why: String,
}

enum Stage {
    /// It has the last line since a gap that could be the start of the pattern, with a typo in it.
    Before(Option<Suspicion>),
    /// The block has begun, perhaps with no more than its header.
    Opened,
    InCells,
    /// The block seems to have ended, but not as it should. If more of its cells come next, with no
    /// gap between, the break lies inside the pattern.
    Interrupted(Suspicion),
    After,
    /// Other cells have followed the block, so the comments from here on are not its own.
    AmongOtherCells,
    /// Another pattern's header has been seen, and nothing more is looked at.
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
    held_bytes: usize,
    /// The last line of flawless cells, of any format, that was passed over.
    last_foreign_row: Option<u64>,
    /// Two such lines together, which could be the pattern as well as the block could.
    rival: Option<Suspicion>,
    has_header: bool,
    has_noticed_other_pattern: bool,
    follows_blank_line: bool,
    /// That of the last line of cells.
    indent: usize,
}

impl<'a> Pass<'a> {
    fn new(block: Block, options: &'a ReadOptions, canvas: Canvas) -> Self {
        let dialect = match block.format {
            TextFormat::Macrocell => Dialect::Macrocell,
            TextFormat::Life105 | TextFormat::Life106 | TextFormat::Coordinates => Dialect::Life105,
            TextFormat::Rle
            | TextFormat::Picture(_)
            | TextFormat::DbLife
            | TextFormat::CellList
            | TextFormat::MCell
            | TextFormat::Apgcode => Dialect::Rle,
        };
        Self {
            block,
            parser: block.format.parser(options),
            header: Header::new(dialect, options),
            canvas,
            stage: Stage::Before(None),
            held_comments: Vec::new(),
            held_bytes: 0,
            last_foreign_row: None,
            rival: None,
            has_header: false,
            has_noticed_other_pattern: false,
            follows_blank_line: false,
            indent: 0,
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
        if self.has_noticed_other_pattern && !self.has_header && outcome.is_empty() {
            let why = "its pattern has no live cell, though other lines in it look like cells";
            self.header.refuse_unless_as_is(why.to_owned())?;
        }
        if let Some(line) = lines.first_garbled {
            self.header.notice_left_out(format!(
                "line {line} is not UTF-8, so some of its letters were lost; save the file as UTF-8 \
                 to keep them"
            ));
        }
        Ok((self.header, outcome))
    }

    fn take(&mut self, line: &Line<'_>) -> Result<()> {
        if matches!(self.stage, Stage::Done) {
            return Ok(());
        }
        if let Some(command) = line.script.command {
            let why =
                format!("its viewer script changes cells with {command}, which is not supported");
            located(self.header.refuse_unless_as_is(why), line.number)?;
        }
        if line.script.fills_line {
            self.header.note_prose(line.text);
            if matches!(self.stage, Stage::InCells) {
                self.stage = Stage::After;
            }
            return Ok(());
        }
        match &self.stage {
            Stage::Before(_) if line.index < self.block.first => self.pass_over(line),
            Stage::Before(suspicion) => self.open(line, suspicion.clone()),
            Stage::Opened | Stage::InCells => self.read_inside(line),
            Stage::Interrupted(_) | Stage::After | Stage::AmongOtherCells | Stage::Done => {
                self.look_for_more(line)
            }
        }
    }

    /// For a line before the block.
    fn pass_over(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text;
        if text.is_empty() || line.follows_mark || self.is_caption(line) {
            self.stage = Stage::Before(None);
        }
        if self.could_be_own_cells(text) {
            self.stage = Stage::Before(Some(not_read(line)));
        }
        if is_comment(text) {
            return located(self.header.add_comment(text), line.number);
        }
        if is_cells(text) && could_be_cells(text) {
            let previous = self.last_foreign_row.replace(line.number);
            if previous == Some(line.number - 1) {
                self.rival.get_or_insert_with(|| not_read(line));
            }
        }
        if self.could_be_cells(text) {
            let number = line.number;
            self.notice_other_pattern(format!("line {number} could be another pattern"));
        }
        self.header.note_prose(text);
        Ok(())
    }

    /// For the block's first line. Nothing before a header or a code tag can be part of the pattern.
    fn open(&mut self, line: &Line<'_>, suspicion: Option<Suspicion>) -> Result<()> {
        self.stage = Stage::Opened;
        self.has_header = TextFormat::of_header(line.text).is_some();
        let suspicion = suspicion.or(self.rival.take());
        if let Some(suspicion) = suspicion.filter(|_| !self.has_header && !line.follows_mark) {
            self.refuse_unless_as_is(suspicion)?;
        }
        if self.has_header && !self.parser.claims(line.text) {
            return Ok(());
        }
        self.read_cells(line)
    }

    fn refuse_unless_as_is(&mut self, Suspicion { line, why }: Suspicion) -> Result<()> {
        located(self.header.refuse_unless_as_is(why), line)
    }

    /// Whether a line could be one of the block's own, with a typo in it.
    fn could_be_own_cells(&self, text: &str) -> bool {
        let format = self.block.format;
        if !is_comment(text) {
            return !is_dead_row(text) && (format.resembles(text) || format.has_cell_field(text));
        }
        // `#` also starts a spreadsheet's errors, and some people draw with it.
        match format {
            _ if !text.starts_with('#') => false,
            TextFormat::Picture(style) if style.is_row_with_hashes(text) => true,
            _ => has_missing_value(text) && format.has_cell_field(text),
        }
    }

    fn could_be_cells(&self, text: &str) -> bool {
        could_be_cells(text) || self.could_be_own_cells(text)
    }

    /// Whether a line is words that stand between two drawings, as in the Life Lexicon. A drawing has
    /// no mark for its end, so the words must be set apart: by their indent, or as a whole sentence.
    fn is_caption(&self, line: &Line<'_>) -> bool {
        let is_drawing =
            matches!(self.block.format, TextFormat::Picture(style) if !style.is_matrix());
        let has_own_indent = line.indent().len() != self.indent;
        let is_set_apart = has_own_indent || line.text.ends_with(['.', ':']);
        let is_words = line.text.contains(char::is_alphabetic) && !self.could_be_cells(line.text);
        is_drawing && is_set_apart && is_words
    }

    /// Takes a line while the pattern is still open. The parser has the first claim, so cells are never
    /// taken for a comment. Other text ends the pattern; with no gap before it, it may be an interruption.
    fn read_inside(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text;
        let is_picture = matches!(self.block.format, TextFormat::Picture(_));
        if line.is_fence && is_picture {
            self.stage = Stage::After;
        } else if text.is_empty() {
            self.parser.read_blank_line();
        } else if self.parser.claims(text) {
            return self.read_more_cells(line);
        } else if self.begins_next_pattern(text) {
            self.stage = Stage::After;
            return self.look_for_more(line);
        } else if is_comment(text) {
            if self.could_be_own_cells(text) {
                self.refuse_unless_as_is(not_read(line))?;
            }
            self.hold_comment(line);
        } else if matches!(self.stage, Stage::Opened) {
            return self.read_cells(line);
        } else if self.follows_blank_line || line.follows_mark {
            self.stage = Stage::After;
            return self.look_for_more(line);
        } else if self.could_be_own_cells(text) {
            self.refuse_unless_as_is(not_read(line))?;
        } else {
            self.stage = Stage::Interrupted(Suspicion {
                line: line.number,
                why: format!("'{}' is in the middle of the pattern", excerpt(text)),
            });
            return self.look_for_more(line);
        }
        Ok(())
    }

    /// Plaintext has no header but its name.
    fn begins_next_pattern(&self, text: &str) -> bool {
        let has_cells = matches!(self.stage, Stage::InCells);
        has_cells && (TextFormat::of_header(text).is_some() || text.starts_with("!Name:"))
    }

    /// A picture's rows may go on after a break, or be those of another picture.
    fn read_more_cells(&mut self, line: &Line<'_>) -> Result<()> {
        let TextFormat::Picture(style) = self.block.format else {
            return self.read_cells(line);
        };
        let what = if !self.held_comments.is_empty() {
            "a comment"
        } else if self.follows_blank_line && style.is_broken_by_empty_line() {
            "an empty line"
        } else {
            return self.read_cells(line);
        };
        let why =
            format!("{what} comes before this row, which may be the start of another pattern");
        let picked = self
            .header
            .options
            .pick(why, &[Reading::First, Reading::Joined]);
        if located(picked, line.number)? == Reading::Joined {
            return self.read_cells(line);
        }
        self.stage = Stage::After;
        self.look_for_more(line)
    }

    fn read_cells(&mut self, line: &Line<'_>) -> Result<()> {
        self.keep_held_comments()?;
        self.stage = Stage::InCells;
        self.indent = line.indent().len();
        let read = self.parser.read(line, &mut self.header, &mut self.canvas);
        let Some(rest) = located(read, line.number)? else {
            return Ok(());
        };
        self.stage = if self.parser.is_short() {
            Stage::Interrupted(Suspicion {
                line: line.number,
                why: "it ends before the last row in its header, and more cells follow".to_owned(),
            })
        } else {
            Stage::After
        };
        match rest.trim_start_matches(['!', ' ']) {
            "" => Ok(()),
            text => self.look_for_more(&Line { text, ..*line }),
        }
    }

    /// For a line after the block.
    fn look_for_more(&mut self, line: &Line<'_>) -> Result<()> {
        let text = line.text;
        // `rule = …` by itself is this pattern's, unless more cells follow it.
        if !is_comment(text) && only_a_rule(text).is_some() {
            let text = &format!("#C {text}");
            return self.look_for_more(&Line { text, ..*line });
        }
        let is_header = TextFormat::of_header(text).is_some();
        if let Stage::Interrupted(suspicion) = &self.stage {
            let is_gap = text.is_empty() || line.follows_mark || is_header;
            if is_gap || self.is_caption(line) {
                self.stage = Stage::After;
            } else if self.could_be_own_cells(text) {
                let picked = self.header.options.pick(&suspicion.why, &[Reading::First]);
                located(picked, suspicion.line)?;
                self.stage = Stage::After;
            }
        }
        if !matches!(self.stage, Stage::AmongOtherCells) {
            self.take_trailing_text(line);
        }
        if is_header {
            self.stage = Stage::Done;
        }
        Ok(())
    }

    fn take_trailing_text(&mut self, line: &Line<'_>) {
        if self.could_be_cells(line.text) {
            self.held_comments.clear();
            let number = line.number;
            self.notice_other_pattern(format!("more patterns seem to follow, from line {number}"));
            if matches!(self.stage, Stage::After) {
                self.stage = Stage::AmongOtherCells;
            }
        } else if is_comment(line.text) {
            self.hold_comment(line);
        } else {
            self.header.note_prose(line.text);
        }
    }

    fn notice_other_pattern(&mut self, what: String) {
        if !std::mem::replace(&mut self.has_noticed_other_pattern, true) {
            self.header
                .notice_left_out(format!("{what}; only one was read"));
        }
    }

    fn hold_comment(&mut self, line: &Line<'_>) {
        self.held_bytes += line.text.len() + REMARK_OVERHEAD;
        if self.held_bytes > MOST_REMARK_BYTES {
            return self.header.notice_too_many_comments();
        }
        self.held_comments.push((line.number, line.text.to_owned()));
    }

    fn keep_held_comments(&mut self) -> Result<()> {
        self.held_bytes = 0;
        for (number, text) in self.held_comments.drain(..) {
            self.header.line = number;
            located(self.header.add_comment(&text), number)?;
        }
        Ok(())
    }
}

fn not_read(line: &Line<'_>) -> Suspicion {
    Suspicion {
        line: line.number,
        why: format!(
            "'{}' could be cells, but does not fit the rest of the pattern",
            excerpt(line.text)
        ),
    }
}

fn located<T>(outcome: Result<T>, line: u64) -> Result<T> {
    outcome.map_err(|error| error.on_line(line))
}
