//! Reads the block of a text that is its pattern, and accounts for every line outside it.

use super::block;
use super::block::Block;
use super::classify::{LineClass, classify, fits_some_format, has_no_live_cell, is_comment};
use super::comments::Dialect;
use super::format::{Parser, TextFormat};
use super::lines::{Lines, TextLine, excerpt};
use super::metadata::{MOST_REMARK_BYTES, Metadata, REMARK_OVERHEAD};
use super::rule_mention::only_a_rule;
use crate::formats::canvas::{Canvas, CanvasOutcome, draw_within};
use crate::formats::input::Input;
use crate::formats::reader::{ReadOptions, Reading};
use crate::life::{Pattern, Result, name_in_first_line};

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let block = block::find(Lines::open(input, options)?, options)?;
    let (metadata, cells) = draw_within(&options.budget, |canvas| {
        TextReader::new(block, input, options, canvas).run(Lines::open(input, options)?)
    })?;
    metadata.into_pattern(cells)
}

/// Something about a line that is a reason to refuse the file if cells come next to it.
#[derive(Clone)]
struct Suspicion {
    line: u64,
    why: String,
}

enum ReaderStage {
    /// Before the block. It holds the last line since a gap that could be the pattern's first, with
    /// a typo in it.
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
    /// Another pattern's header or a rule file has been seen, and nothing more is looked at.
    Done,
}

/// Takes a text's lines in turn. Those of the block go to the parser, and all others are
/// classified.
struct TextReader<'a> {
    block: Block,
    parser: Box<dyn Parser>,
    metadata: Metadata<'a>,
    canvas: Canvas,
    stage: ReaderStage,
    /// The comments since the last cells, with their line numbers. They belong to this pattern
    /// unless another pattern follows them.
    held_comments: Vec<(u64, String)>,
    held_bytes: usize,
    /// The last line of flawless cells, of any format, that was passed over.
    last_foreign_row: Option<u64>,
    /// Two such lines in a row, which are as likely to be the pattern as the block is.
    other_rows: Option<Suspicion>,
    has_header: bool,
    has_noticed_other_pattern: bool,
    follows_blank_line: bool,
    /// The indent of the last line of cells.
    indent: usize,
}

impl<'a> TextReader<'a> {
    fn new(block: Block, input: &'a Input, options: &'a ReadOptions, canvas: Canvas) -> Self {
        let dialect = match block.format {
            TextFormat::Macrocell => Dialect::Macrocell,
            TextFormat::Life105 | TextFormat::Life106 | TextFormat::Coordinates => Dialect::Life105,
            TextFormat::Rle
            | TextFormat::Picture(_)
            | TextFormat::DbLife
            | TextFormat::CellList
            | TextFormat::MCell
            | TextFormat::Apgcode
            | TextFormat::SoupName => Dialect::Rle,
        };
        Self {
            block,
            parser: block.format.parser(options),
            metadata: Metadata::new(dialect, input, options),
            canvas,
            stage: ReaderStage::Before(None),
            held_comments: Vec::new(),
            held_bytes: 0,
            last_foreign_row: None,
            other_rows: None,
            has_header: false,
            has_noticed_other_pattern: false,
            follows_blank_line: false,
            indent: 0,
        }
    }

    /// Always reads to the end, where a gzip file has its checksum.
    fn run(mut self, mut lines: Lines) -> Result<(Metadata<'a>, CanvasOutcome)> {
        while let Some(line) = lines.next()? {
            self.metadata.line = line.number;
            self.take(&line)?;
            self.follows_blank_line = line.text.is_empty();
        }
        self.keep_held_comments()?;
        let outcome = self.parser.finish(&mut self.metadata, self.canvas)?;
        if self.has_noticed_other_pattern && !self.has_header && outcome.is_empty() {
            let why = "its pattern has no live cell, though other lines in it look like cells";
            self.metadata.refuse_unless_as_is(why.to_owned())?;
        }
        if let Some(line) = lines.first_garbled {
            self.metadata.notice_left_out(format!(
                "line {line} is not UTF-8, so some of its letters were lost; save the file as UTF-8 \
                 to keep them"
            ));
        }
        Ok((self.metadata, outcome))
    }

    fn take(&mut self, line: &TextLine<'_>) -> Result<()> {
        if matches!(self.stage, ReaderStage::Done) {
            return Ok(());
        }
        if line.index > self.block.first
            && line.text.starts_with('@')
            && name_in_first_line(line.text).is_some()
        {
            self.metadata.note_appended_rule(line.text);
            self.stage = ReaderStage::Done;
            return Ok(());
        }
        if let Some(command) = line.script.command {
            let why =
                format!("its viewer script changes cells with {command}, which is not supported");
            located(self.metadata.refuse_unless_as_is(why), line.number)?;
        }
        if line.script.fills_line {
            self.metadata.note_prose(line.text);
            if matches!(self.stage, ReaderStage::InCells) {
                self.stage = ReaderStage::After;
            }
            return Ok(());
        }
        match &self.stage {
            ReaderStage::Before(_) if line.index < self.block.first => self.pass_over(line),
            ReaderStage::Before(suspicion) => self.open(line, suspicion.clone()),
            ReaderStage::Opened | ReaderStage::InCells => self.read_inside(line),
            ReaderStage::Interrupted(_)
            | ReaderStage::After
            | ReaderStage::AmongOtherCells
            | ReaderStage::Done => self.look_for_more(line),
        }
    }

    /// Takes a line before the block.
    fn pass_over(&mut self, line: &TextLine<'_>) -> Result<()> {
        let text = line.text;
        if text.is_empty() || line.follows_mark || self.is_caption(line) {
            self.stage = ReaderStage::Before(None);
        }
        let class = self.classify(text);
        if class == LineClass::OwnCells {
            self.stage = ReaderStage::Before(Some(not_read(line)));
        }
        if is_comment(text) {
            return located(self.metadata.add_comment(text), line.number);
        }
        if fits_some_format(text) && !has_no_live_cell(text) {
            let previous = self.last_foreign_row.replace(line.number);
            if previous == Some(line.number - 1) {
                self.other_rows.get_or_insert_with(|| not_read(line));
            }
        }
        if class != LineClass::NoCells {
            let number = line.number;
            self.notice_other_pattern(format!("line {number} could be another pattern"));
        }
        self.metadata.note_prose(text);
        Ok(())
    }

    /// Takes the block's first line. Nothing before a header or a code tag can be part of the
    /// pattern.
    fn open(&mut self, line: &TextLine<'_>, suspicion: Option<Suspicion>) -> Result<()> {
        self.stage = ReaderStage::Opened;
        self.has_header = TextFormat::of_header(line.text).is_some();
        let suspicion = suspicion.or(self.other_rows.take());
        if let Some(suspicion) = suspicion.filter(|_| !self.has_header && !line.follows_mark) {
            self.refuse_unless_as_is(suspicion)?;
        }
        if self.has_header && !self.parser.continues_block(line.text) {
            return Ok(());
        }
        self.read_cells(line)
    }

    fn refuse_unless_as_is(&mut self, Suspicion { line, why }: Suspicion) -> Result<()> {
        located(self.metadata.refuse_unless_as_is(why), line)
    }

    fn classify(&self, text: &str) -> LineClass {
        classify(text, self.block.format)
    }

    /// Whether a line is words that stand between two drawings, as in the Life Lexicon. A drawing
    /// has no mark for its end, so the words must be set apart: by their indent, or as a whole
    /// sentence.
    fn is_caption(&self, line: &TextLine<'_>) -> bool {
        let is_drawing =
            matches!(self.block.format, TextFormat::Picture(style) if !style.is_matrix());
        let has_own_indent = line.indent().len() != self.indent;
        let is_set_apart = has_own_indent || line.text.ends_with(['.', ':']);
        let is_words = line.text.contains(char::is_alphabetic)
            && self.classify(line.text) == LineClass::NoCells;
        is_drawing && is_set_apart && is_words
    }

    /// Takes a line while the pattern is still open. The parser is asked first, so cells are never
    /// taken for a comment. Other text ends the pattern; with no gap before it, it may be an
    /// interruption.
    fn read_inside(&mut self, line: &TextLine<'_>) -> Result<()> {
        let text = line.text;
        let is_picture = matches!(self.block.format, TextFormat::Picture(_));
        if line.is_fence && is_picture {
            self.stage = ReaderStage::After;
        } else if text.is_empty() {
            self.parser.read_blank_line();
        } else if self.parser.continues_block(text) {
            return self.read_more_cells(line);
        } else if self.begins_next_pattern(text) {
            self.stage = ReaderStage::After;
            return self.look_for_more(line);
        } else if is_comment(text) {
            if self.classify(text) == LineClass::OwnCells {
                self.refuse_unless_as_is(not_read(line))?;
            }
            self.hold_comment(line);
        } else if matches!(self.stage, ReaderStage::Opened) {
            return self.read_cells(line);
        } else if self.follows_blank_line || line.follows_mark {
            self.stage = ReaderStage::After;
            return self.look_for_more(line);
        } else if self.classify(text) == LineClass::OwnCells {
            self.refuse_unless_as_is(not_read(line))?;
        } else {
            self.stage = ReaderStage::Interrupted(Suspicion {
                line: line.number,
                why: format!("'{}' is in the middle of the pattern", excerpt(text)),
            });
            return self.look_for_more(line);
        }
        Ok(())
    }

    /// Plaintext has no header but its name.
    fn begins_next_pattern(&self, text: &str) -> bool {
        let has_cells = matches!(self.stage, ReaderStage::InCells);
        has_cells && (TextFormat::of_header(text).is_some() || text.starts_with("!Name:"))
    }

    /// A picture's rows may go on after a break, or be those of another picture.
    fn read_more_cells(&mut self, line: &TextLine<'_>) -> Result<()> {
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
            .metadata
            .options
            .pick(why, &[Reading::First, Reading::Joined]);
        if located(picked, line.number)? == Reading::Joined {
            return self.read_cells(line);
        }
        self.stage = ReaderStage::After;
        self.look_for_more(line)
    }

    fn read_cells(&mut self, line: &TextLine<'_>) -> Result<()> {
        self.keep_held_comments()?;
        self.stage = ReaderStage::InCells;
        self.indent = line.indent().len();
        let read = self.parser.read(line, &mut self.metadata, &mut self.canvas);
        let Some(rest) = located(read, line.number)? else {
            return Ok(());
        };
        self.stage = if self.parser.is_short() {
            ReaderStage::Interrupted(Suspicion {
                line: line.number,
                why: "it ends before the last row in its header, and more cells follow".to_owned(),
            })
        } else {
            ReaderStage::After
        };
        match rest.trim_start_matches(['!', ' ']) {
            "" => Ok(()),
            text => self.look_for_more(&TextLine { text, ..*line }),
        }
    }

    /// Takes a line after the block.
    fn look_for_more(&mut self, line: &TextLine<'_>) -> Result<()> {
        let text = line.text;
        // `rule = …` by itself is this pattern's, unless more cells follow it.
        if !is_comment(text) && only_a_rule(text).is_some() {
            let text = &format!("#C {text}");
            return self.look_for_more(&TextLine { text, ..*line });
        }
        let is_header = TextFormat::of_header(text).is_some();
        if let ReaderStage::Interrupted(suspicion) = &self.stage {
            let is_gap = text.is_empty() || line.follows_mark || is_header;
            if is_gap || self.is_caption(line) {
                self.stage = ReaderStage::After;
            } else if self.classify(text) == LineClass::OwnCells {
                let picked = self
                    .metadata
                    .options
                    .pick(&suspicion.why, &[Reading::First]);
                located(picked, suspicion.line)?;
                self.stage = ReaderStage::After;
            }
        }
        if !matches!(self.stage, ReaderStage::AmongOtherCells) {
            self.take_trailing_text(line);
        }
        if is_header {
            self.stage = ReaderStage::Done;
        }
        Ok(())
    }

    fn take_trailing_text(&mut self, line: &TextLine<'_>) {
        if self.classify(line.text) != LineClass::NoCells {
            self.held_comments.clear();
            let number = line.number;
            self.notice_other_pattern(format!("more patterns seem to follow, from line {number}"));
            if matches!(self.stage, ReaderStage::After) {
                self.stage = ReaderStage::AmongOtherCells;
            }
        } else if is_comment(line.text) {
            self.hold_comment(line);
        } else {
            self.metadata.note_prose(line.text);
        }
    }

    fn notice_other_pattern(&mut self, what: String) {
        if !std::mem::replace(&mut self.has_noticed_other_pattern, true) {
            self.metadata
                .notice_left_out(format!("{what}; only one was read"));
        }
    }

    fn hold_comment(&mut self, line: &TextLine<'_>) {
        self.held_bytes += line.text.len() + REMARK_OVERHEAD;
        if self.held_bytes > MOST_REMARK_BYTES {
            return self.metadata.notice_too_many_comments();
        }
        self.held_comments.push((line.number, line.text.to_owned()));
    }

    fn keep_held_comments(&mut self) -> Result<()> {
        self.held_bytes = 0;
        for (number, text) in self.held_comments.drain(..) {
            self.metadata.line = number;
            located(self.metadata.add_comment(&text), number)?;
        }
        Ok(())
    }
}

fn not_read(line: &TextLine<'_>) -> Suspicion {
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
