//! What an image's pixels show of how it was drawn: which colour is alive, and how large a cell is.
//!
//! An image is read without a question only if it has two colours, a plain background, and a pixel
//! or an exact square of them for each cell. Figures and screenshots seldom do.

use crate::formats::reader::{ReadOptions, Reading};
use crate::life::Result;
use gcd::Gcd;
use std::ops::RangeInclusive;

/// A colour, as a number that grows with its brightness. A transparent pixel has none.
pub type Shade = Option<u32>;

const WHITE: u32 = u32::MAX;
/// A pattern of this many rows or columns, with no margin, is often nearly all alive.
const THICKEST_DENSE_PATTERN: usize = 4;
/// A smaller scale is in doubt, since squares of 2×2 pixels may well be blocks.
const LEAST_SURE_SCALE: u32 = 3;
/// Enough to tell two colours from more.
const SHADES_KEPT: usize = 3;
/// Enough to tell a border of one colour from any other.
const BORDER_SHADES_KEPT: usize = 2;

pub fn shade_of(pixel: &[u8]) -> Shade {
    let (red, green, blue, alpha) = match *pixel {
        [grey] => (grey, grey, grey, u8::MAX),
        [grey, alpha] => (grey, grey, grey, alpha),
        [red, green, blue] => (red, green, blue, u8::MAX),
        [red, green, blue, alpha, ..] => (red, green, blue, alpha),
        [] => return None,
    };
    // The usual weights of luma, in tenths. It is the top byte, so that shades sort by it.
    let brightness = (u32::from(red) * 3 + u32::from(green) * 6 + u32::from(blue)) / 10;
    (alpha > u8::MAX / 2).then(|| u32::from_be_bytes([brightness as u8, red, green, blue]))
}

/// The colours of an image, gathered row by row.
pub struct Colours {
    /// The first `SHADES_KEPT` shades that are met. Transparency counts as a shade.
    shades: Vec<Shade>,
    darkest: u32,
    lightest: u32,
    pixels_by_brightness: [u64; 256],
    /// The first `BORDER_SHADES_KEPT` shades of the image's outermost pixels.
    border: Vec<Shade>,
    width: usize,
    height: usize,
}

impl Default for Colours {
    fn default() -> Self {
        Self {
            shades: Vec::new(),
            darkest: WHITE,
            lightest: 0,
            pixels_by_brightness: [0; _],
            border: Vec::new(),
            width: 0,
            height: 0,
        }
    }
}

fn remember(shades: &mut Vec<Shade>, shade: Shade, most: usize) {
    if shades.len() < most && !shades.contains(&shade) {
        shades.push(shade);
    }
}

impl Colours {
    pub fn add(&mut self, row: &[Shade], is_first_or_last: bool) {
        self.width = row.len();
        self.height += 1;
        for run in row.chunk_by(|left, right| left == right) {
            remember(&mut self.shades, run[0], SHADES_KEPT);
            if is_first_or_last {
                remember(&mut self.border, run[0], BORDER_SHADES_KEPT);
            }
            if let Some(shade) = run[0] {
                self.pixels_by_brightness[(shade >> 24) as usize] += run.len() as u64;
                self.darkest = self.darkest.min(shade);
                self.lightest = self.lightest.max(shade);
            }
        }
        for &shade in row.first().into_iter().chain(row.last()) {
            remember(&mut self.border, shade, BORDER_SHADES_KEPT);
        }
    }

    /// The shades that are alive.
    pub fn live_shades(&self, options: &ReadOptions) -> Result<RangeInclusive<u32>> {
        let middle = match self.shades.as_slice() {
            [None] | [None, _] | [_, None] => return Ok(0..=WHITE),
            [_] => WHITE / 2,
            _ => self.darkest.midpoint(self.lightest),
        };
        let why = if self.shades.len() > 2 {
            "the image has more than two colours, as a figure or a screenshot does, so its pixels \
             may not be cells"
        } else {
            "it is not clear which of the image's colours is alive"
        };
        let picked = options.pick(why, &[Reading::Dark, Reading::Light]);
        let is_dark_alive = match picked {
            Ok(reading) => reading == Reading::Dark,
            Err(doubt) => self.is_dark_alive(middle).ok_or(doubt)?,
        };
        Ok(if is_dark_alive {
            0..=middle
        } else {
            middle + 1..=WHITE
        })
    }

    /// The background is a colour that fills two thirds of the image and all its border. If the
    /// image is not thin, seven eighths will do without the border; or for white two thirds, since
    /// Golly and PBM have white for the dead cells.
    fn is_dark_alive(&self, middle: u32) -> Option<bool> {
        if self.shades.len() != 2 {
            return None;
        }
        let (darker, lighter) = self
            .pixels_by_brightness
            .split_at((middle >> 24) as usize + 1);
        let dark: u64 = darker.iter().sum();
        let light: u64 = lighter.iter().sum();
        let is_thin = self.width.min(self.height) <= THICKEST_DENSE_PATTERN;
        let is_background = |shade: u32, own: u64, other: u64| {
            let fills_two_thirds = other > 0 && own > 2 * other;
            let is_sure_without_border = !is_thin && (shade == WHITE || own >= 7 * other);
            fills_two_thirds && (self.border == [Some(shade)] || is_sure_without_border)
        };
        if is_background(self.darkest, dark, light) {
            return Some(false);
        }
        is_background(self.lightest, light, dark).then_some(true)
    }
}

/// What is counted of one row or one column.
#[derive(Clone, Copy, Default)]
struct PixelLine {
    live_pixels: u32,
    differs_from_previous: bool,
}

/// What an image's rows, or its columns, show of how it was drawn.
struct Direction<'a> {
    lines: &'a [PixelLine],
    /// The runs of live pixels that cross these lines.
    runs: u64,
}

impl Direction<'_> {
    fn occupied(&self) -> impl DoubleEndedIterator<Item = (usize, &PixelLine)> {
        let lines = self.lines.iter().enumerate();
        lines.filter(|(_, line)| line.live_pixels > 0)
    }

    /// From the first line with a live pixel to the last.
    fn span(&self) -> usize {
        let ends = self.occupied().next().zip(self.occupied().next_back());
        ends.map_or(0, |((first, _), (last, _))| last + 1 - first)
    }

    /// The largest number that divides the image's size, and every place where the lines change.
    fn grain(&self) -> u32 {
        let lines = (0..).zip(self.lines);
        let changes = lines.filter(|(_, line)| line.differs_from_previous);
        let places = changes.map(|(place, _)| place);
        places.fold(self.lines.len() as u32, Gcd::gcd)
    }

    /// The places of the lines that are alive for a whole `length`, as those of a grid or a frame
    /// are.
    fn ruled(&self, length: usize) -> Vec<usize> {
        const SHORTEST_RULE: usize = 8;
        let is_ruled =
            |line: &PixelLine| length >= SHORTEST_RULE && line.live_pixels as usize == length;
        let ruled = self.occupied().filter(|(_, line)| is_ruled(line));
        ruled.map(|(place, _)| place).collect()
    }

    /// Whether enough lines equal the one before to suggest a magnified image. Few lines of a real
    /// pattern do, and fewer the larger it is.
    fn repeats_lines(&self) -> bool {
        let all = self.occupied().count();
        let repeats = self
            .occupied()
            .filter(|(_, line)| !line.differs_from_previous);
        match repeats.count() {
            0..3 => false,
            few @ 3..32 => 2 * few >= all,
            many => 4 * many >= all,
        }
    }

    /// Whether the mean run is four pixels or more. Few cells of a real pattern lie in a solid
    /// As a single row or column of cells is, once it has been enlarged.
    fn is_one_line_repeated(&self) -> bool {
        let mut after_first = self.occupied().skip(1);
        after_first.all(|(_, line)| !line.differs_from_previous)
    }

    fn live_pixels(&self) -> u64 {
        let pixels = self.lines.iter().map(|line| u64::from(line.live_pixels));
        pixels.sum()
    }

    fn has_runs_of_two(&self) -> bool {
        self.live_pixels() == 2 * self.runs
    }

    /// patch.
    fn has_long_runs(&self) -> bool {
        self.live_pixels() >= 4 * self.runs
    }
}

/// The shapes that an image's live pixels make, gathered row by row.
#[derive(Default)]
pub struct Shapes {
    row_above: Vec<bool>,
    rows: Vec<PixelLine>,
    columns: Vec<PixelLine>,
    horizontal_runs: u64,
    vertical_runs: u64,
}

impl Shapes {
    pub fn add(&mut self, row: &[bool]) {
        self.row_above.resize(row.len(), false);
        self.columns.resize(row.len(), PixelLine::default());
        let mut live_pixels = 0;
        let mut is_left_alive = false;
        for ((&is_alive, &is_above_alive), column) in
            row.iter().zip(&self.row_above).zip(&mut self.columns)
        {
            live_pixels += u32::from(is_alive);
            column.live_pixels += u32::from(is_alive);
            column.differs_from_previous |= is_alive != is_left_alive;
            self.horizontal_runs += u64::from(is_alive & !is_left_alive);
            self.vertical_runs += u64::from(is_alive & !is_above_alive);
            is_left_alive = is_alive;
        }
        self.rows.push(PixelLine {
            live_pixels,
            differs_from_previous: self.row_above != row,
        });
        self.row_above.copy_from_slice(row);
    }

    /// The pixels that a cell takes, each way.
    pub fn scale(&self) -> Result<u32> {
        let rows = Direction {
            lines: &self.rows,
            runs: self.vertical_runs,
        };
        let columns = Direction {
            lines: &self.columns,
            runs: self.horizontal_runs,
        };
        if rows.span() == 0 {
            return Ok(1);
        }
        let grain = rows.grain().gcd(columns.grain());
        if grain == 1 {
            return refuse_figure(&rows, &columns).map(|()| 1);
        }

        // Squares that all stand alone could each be a block.
        let live_pixels: u64 = self.rows.iter().map(|row| u64::from(row.live_pixels)).sum();
        let has_neighbours = live_pixels > self.horizontal_runs * u64::from(grain)
            || live_pixels > self.vertical_runs * u64::from(grain);
        let is_square = rows.grain() == columns.grain();
        if grain >= LEAST_SURE_SCALE && is_square && has_neighbours {
            return Ok(grain);
        }
        let why = format!(
            "the image is made of patches of {}×{} pixels, and it is not clear how many cells each is",
            columns.grain(),
            rows.grain()
        );
        let smaller = if grain.is_multiple_of(2) {
            grain / 2
        } else {
            1
        };
        let offered = [grain, smaller].map(Reading::Scale);
        Err(Reading::refusal(why, &offered))
    }
}

/// Refuses an image whose pixels look like a drawing of cells, and not like cells.
fn refuse_figure(rows: &Direction<'_>, columns: &Direction<'_>) -> Result<()> {
    let ruled_rows = rows.ruled(columns.span());
    let is_ruled = ruled_rows.len() >= 2 && columns.ruled(rows.span()).len() >= 2;
    let is_magnified = (rows.repeats_lines() && columns.repeats_lines())
        || (rows.has_long_runs() && columns.has_long_runs());
    let has_only_blocks = rows.has_runs_of_two() && columns.has_runs_of_two();
    let is_thick_line = (rows.is_one_line_repeated() || columns.is_one_line_repeated())
        && rows.span().min(columns.span()) > 1
        && !has_only_blocks;
    if !is_ruled && !is_magnified && !is_thick_line {
        return Ok(());
    }
    let mut offered = vec![Reading::Scale(1)];
    if let [0, pitch @ (2..), third, ..] = ruled_rows[..]
        && third == 2 * pitch
    {
        offered.insert(0, Reading::Scale(pitch as u32));
    }
    let why =
        "the image has lines or large cells, so it seems to be a figure whose pixels are not cells";
    Err(Reading::refusal(why, &offered))
}
