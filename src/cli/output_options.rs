//! What `run` writes: a pattern, a picture or an animation.

use super::advice::{with_advice, with_remark};
use super::console::Console;
use crate::formats::{self, Format, board_chunk};
use crate::life::{Cause, Cell, Error, Pattern, Progress, Rect, Result, Topology};
use crate::render::{Animation, Image, Palette, Picture, Theme, carries_cells, write_png};
use crate::timeline::Timeline;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

// Without `--scale`, a picture is at most this many pixels on a side.
const DEFAULT_PNG_SIDE: u32 = 4096;
const DEFAULT_GIF_SIDE: u32 = 1024;

/// The pixels that a cell may take, each way.
const SCALES: RangeInclusive<f64> = 1e-18..=4096.0;

#[derive(Clone, Default, clap::Args)]
pub struct OutputOptions {
    /// Write the result: .rle, .cells, .lif, .mc or .mcl (each may add .gz), .lifeboard, .png,
    /// .gif, or - for RLE on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The cells that a .png or .gif shows [default: the board, or the pattern's bounds]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = parse_rect)]
    #[arg(requires = "output", allow_hyphen_values = true)]
    rect: Option<Rect>,
    /// Pixels for each cell of a .png or .gif, as 8, 0.25 or 1/64 [default: what fits a screen]
    #[arg(long, value_parser = parse_scale, requires = "output")]
    scale: Option<f64>,
    /// The colours of a .png or .gif; a .gif then shows ages and trails too [default: midnight]
    #[arg(long, requires = "output", ignore_case = true)]
    theme: Option<Theme>,
    /// Write only the live cells, all in state 1, as .cells and .lif need under a rule of more
    /// states
    #[arg(long, requires = "output")]
    drop_states: bool,
}

/// The flags that decide how a picture looks, in a form that is stored exactly.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PictureFlags {
    rect: Option<Rect>,
    scale_bits: Option<u64>,
    theme: Option<Theme>,
}

/// Where the result goes, as told by the name after `--output`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination<'a> {
    Nowhere,
    StandardOutput,
    PatternFile(&'a Path),
    Png(&'a Path),
    Gif(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn of(path: &'a Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        if path == Path::new("-") {
            Self::StandardOutput
        } else if extension.eq_ignore_ascii_case("png") {
            Self::Png(path)
        } else if extension.eq_ignore_ascii_case("gif") {
            Self::Gif(path)
        } else {
            Self::PatternFile(path)
        }
    }
}

impl OutputOptions {
    pub fn destination(&self) -> Destination<'_> {
        let path = self.output.as_deref();
        path.map_or(Destination::Nowhere, Destination::of)
    }

    /// The file that the result goes to, if it goes to one.
    pub fn path(&self) -> Option<&Path> {
        let path = self.output.as_deref();
        path.filter(|_| self.destination() != Destination::StandardOutput)
    }

    pub fn is_animation(&self) -> bool {
        matches!(self.destination(), Destination::Gif(_))
    }

    /// Whether the result is one that a run can go on from.
    pub fn is_pattern(&self) -> bool {
        matches!(
            self.destination(),
            Destination::PatternFile(_) | Destination::StandardOutput
        )
    }

    /// Finds out before a long run that its result could not be written.
    pub fn check(&self) -> Result<()> {
        let has_picture_flags = self.rect.is_some() || self.scale.is_some() || self.theme.is_some();
        match self.destination() {
            Destination::Png(_) | Destination::Gif(_) if self.drop_states => Err(Error::invalid(
                "--drop-states is for pattern files, and not for pictures",
            )),
            Destination::Png(path) | Destination::Gif(path) => formats::check_writable(path),
            Destination::Nowhere | Destination::StandardOutput | Destination::PatternFile(_)
                if has_picture_flags =>
            {
                Err(Error::invalid(
                    "--rect, --scale and --theme are for .png and .gif",
                ))
            }
            Destination::Nowhere | Destination::StandardOutput => Ok(()),
            Destination::PatternFile(path) => {
                if let Err(error) = Format::of(path) {
                    let message = with_remark(&error, "a picture ends in .png or .gif");
                    return Err(Error::new(error.kind(), message));
                }
                formats::check_writable(path)
            }
        }
    }

    /// Refuses a result that is sure to be too large, or that would replace the pattern's own file
    /// and lose part of it. Warns of a result that will be too large unless the pattern shrinks.
    pub fn check_against(&self, start: &Pattern, console: &Console) -> Result<()> {
        if let Some(path) = self.path() {
            formats::check_replaceable(start, path)?;
        }
        if let Destination::PatternFile(path) = self.destination() {
            let format = Format::of(path)?;
            // The run may make states that the pattern does not have yet.
            if start.rule.states() > 2 && !format.holds_states() && !self.drop_states {
                return Err(Error::from(Cause::StatesWouldBeLost).in_file(path));
            }
            format.check_board(start.topology)?;
        }
        let picture = || self.picture(start.topology, start.cells.bounds());
        let as_it_is_now = match self.destination() {
            Destination::Nowhere => Ok(()),
            Destination::Gif(_) => return Animation::check_size(picture()?),
            Destination::Png(_) if self.picture_needs_bounds(start.topology) => picture().map(drop),
            Destination::Png(_) => return picture().map(drop),
            Destination::PatternFile(path) => formats::check_size(start, Format::of(path)?),
            Destination::StandardOutput => formats::check_size(start, Format::Rle),
        };
        if let Err(error) = as_it_is_now {
            console.notice(format_args!(
                "the result will not be written unless the pattern shrinks: {}",
                with_advice(&error)
            ));
        }
        Ok(())
    }

    /// Whether the pattern's bounds decide which cells a picture shows.
    pub fn picture_needs_bounds(&self, topology: Topology) -> bool {
        self.rect.is_none() && topology.size().is_none()
    }

    /// The picture shows `--rect`, or else the whole board, or else `bounds` with a cell to spare.
    pub fn picture(&self, topology: Topology, bounds: Option<Rect>) -> Result<Picture> {
        let with_margin = bounds.unwrap_or(Rect::ORIGIN).grown(1);
        let whole = topology.extent(with_margin.intersection(Rect::EVERYWHERE));
        let area = self.rect.or(whole).unwrap_or(Rect::EVERYWHERE);
        match self.scale {
            Some(scale) => Picture::new(area, scale),
            None if self.is_animation() => Picture::within(area, DEFAULT_GIF_SIDE),
            None => Picture::within(area, DEFAULT_PNG_SIDE),
        }
    }

    pub fn picture_flags(&self) -> PictureFlags {
        PictureFlags {
            rect: self.rect,
            scale_bits: self.scale.map(f64::to_bits),
            theme: self.theme,
        }
    }

    pub fn palette(&self) -> Palette {
        let plain = Theme::default().palette().without_ages().without_trails();
        self.theme.map_or(plain, Theme::palette)
    }

    fn as_written(&self, pattern: Pattern) -> Pattern {
        if self.drop_states {
            pattern.without_states()
        } else {
            pattern
        }
    }

    /// Writes the board as it is now. An animation is not written here, but as the run goes.
    pub fn write(&self, timeline: &mut Timeline, console: &Console) -> Result<()> {
        // This is not the console's progress, so that a first Ctrl+C does not stop the writing.
        let progress = Progress::default();
        let budget = timeline.setup().budget.clone();
        match self.destination() {
            Destination::Nowhere | Destination::Gif(_) => Ok(()),
            Destination::StandardOutput => {
                console.hide_progress();
                let mut out = ResumingWriter::new(std::io::stdout().lock());
                timeline.with_recovery(&progress, |timeline| {
                    out.begin_again();
                    timeline.with_pattern(|pattern| {
                        let pattern = self.as_written(pattern);
                        formats::write(&pattern, Format::Rle, &budget, &mut out, &progress)
                    })
                })
            }
            Destination::PatternFile(path) => {
                console.show_progress("writing", &progress);
                let format = Format::of(path)?;
                let warning = timeline.write_whole(path, &progress, |timeline| {
                    timeline.with_pattern(|pattern| {
                        let pattern = self.as_written(pattern);
                        formats::write_file(&pattern, path, &budget, &progress)?;
                        Ok(format.warning(&pattern))
                    })
                })?;
                if let Some(warning) = warning {
                    console.notice(warning);
                }
                Ok(())
            }
            Destination::Png(path) => {
                console.show_progress("writing", &progress);
                let has_cells = timeline.write_whole(path, &progress, |timeline| {
                    let notes = timeline.notes();
                    let board = timeline.board();
                    let bounds = board.count()?.bounds;
                    let image = Image {
                        picture: self.picture(board.topology(), bounds)?,
                        palette: self.palette(),
                        history: None,
                        notes: &notes,
                    };
                    formats::replace_file(path, |file| write_png(image, board, file, &progress))?;
                    carries_cells(image.picture, board)
                })?;
                if !has_cells {
                    let path = path.display();
                    console.notice(format_args!("{path}: {}", board_chunk::ONLY_A_PICTURE));
                }
                Ok(())
            }
        }
    }
}

/// Reads `x,y,width,height`.
fn parse_rect(text: &str) -> Result<Rect> {
    let malformed =
        || Error::invalid("write the rectangle as x,y,width,height, such as -50,-50,100,100");
    let mut numbers: Vec<i64> = Vec::new();
    for number in text.split(',') {
        numbers.push(number.trim().parse().map_err(|_| malformed())?);
    }
    let [x, y, width, height] = numbers[..] else {
        return Err(malformed());
    };
    if width < 1 || height < 1 {
        return Err(malformed());
    }
    let rect = Rect::at(Cell::new(x, y), width, height);
    if !Rect::EVERYWHERE.covers(rect) {
        let message = "the rectangle reaches past the coordinate range, 2^62 cells from the origin";
        return Err(Error::invalid(message));
    }
    Ok(rect)
}

/// Reads a number or a fraction.
fn parse_scale(text: &str) -> Result<f64> {
    let malformed =
        || Error::invalid("write the pixels for each cell as 8, 0.25 or 1/64, up to 4096");
    let number = |text: &str| text.trim().parse::<f64>().map_err(|_| malformed());
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let scale = number(numerator)? / number(denominator)?;
    if !SCALES.contains(&scale) {
        return Err(malformed());
    }
    Ok(scale)
}

/// For output that cannot be taken back, when its writing has to begin again. It skips as many
/// bytes as have been written already, so each attempt must produce the same bytes.
pub struct ResumingWriter<W> {
    out: W,
    written: usize,
    /// The bytes that the present attempt has produced.
    position: usize,
}

impl<W: Write> ResumingWriter<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            written: 0,
            position: 0,
        }
    }

    pub fn begin_again(&mut self) {
        self.position = 0;
    }
}

impl<W: Write> Write for ResumingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = match self.written - self.position {
            0 => self.out.write(bytes)?,
            already_out => already_out.min(bytes.len()),
        };
        self.position += taken;
        self.written = self.written.max(self.position);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;

    fn writing_to(name: &str) -> OutputOptions {
        OutputOptions {
            output: Some(name.into()),
            ..OutputOptions::default()
        }
    }

    #[test]
    fn a_rectangle_is_a_corner_and_a_size() {
        let expected = Rect {
            left: -5,
            top: 7,
            right: 5,
            bottom: 9,
        };
        assert_eq!(parse_rect("-5, 7, 10, 2"), Ok(expected));
    }

    #[test]
    fn a_rectangle_needs_four_numbers_and_some_area() {
        for text in ["", "1,2,3", "1,2,3,4,5", "1,2,x,4", "1,2,0,4", "1,2,3,-4"] {
            assert!(parse_rect(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_rectangle_may_reach_the_end_of_the_coordinate_range_but_not_pass_it() {
        let last_column = (1i64 << 62) - 1;
        assert!(parse_rect(&format!("{last_column},0,1,1")).is_ok());
        assert!(parse_rect(&format!("{last_column},0,2,1")).is_err());
    }

    #[test]
    fn a_scale_is_a_number_or_a_fraction() {
        assert_eq!(parse_scale("8"), Ok(8.0));
        assert_eq!(parse_scale("1 / 64"), Ok(0.015625));
    }

    #[test]
    fn a_scale_is_positive_and_at_most_4096() {
        for text in ["0", "-1", "4097", "1/0", "0/0", "NaN", "1/", "big"] {
            assert!(parse_scale(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_last_extension_tells_the_destination_in_either_case() {
        for (name, expected) in [
            ("-", Destination::StandardOutput),
            ("a.PNG", Destination::Png(Path::new("a.PNG"))),
            ("a.gif", Destination::Gif(Path::new("a.gif"))),
            ("a.gif.mc", Destination::PatternFile(Path::new("a.gif.mc"))),
        ] {
            assert_eq!(writing_to(name).destination(), expected);
        }
    }

    #[test]
    fn a_scale_is_refused_for_a_pattern_file() {
        let mut options = writing_to("a.rle");
        options.scale = Some(2.0);
        let expected = Error::invalid("--rect, --scale and --theme are for .png and .gif");
        assert_eq!(options.check(), Err(expected));
    }

    #[test]
    fn a_picture_shows_a_whole_board_or_else_the_bounds_and_a_margin() {
        let mut options = writing_to("a.png");
        options.scale = Some(1.0);
        let bounds = Some(Rect::at(Cell::new(0, 0), 3, 3));
        let width = |topology| options.picture(topology, bounds).unwrap().width;
        assert_eq!(width(Topology::Wrap(Size::square(40))), 40);
        assert_eq!(width(Topology::Plane), 5);
    }

    #[test]
    fn each_byte_goes_out_once_wherever_the_writings_stop() {
        let mut writer = ResumingWriter::new(Vec::new());
        for text in ["a gli", "a g", "a glider"] {
            writer.begin_again();
            writer.write_all(text.as_bytes()).unwrap();
        }
        assert_eq!(writer.out, b"a glider");
    }
}
