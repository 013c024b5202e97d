//! What an image's pixels show of how it was drawn: which colour is alive, and how large a cell is.
//!
//! An image is read without a question only if it has two colours, a plain background, and a pixel
//! or an exact square of them for each cell. Figures and screenshots seldom do.

use crate::formats::options::ReadOptions;
use crate::formats::reading::Reading;
use crate::life::{Result, greatest_common_divisor};
use std::ops::RangeInclusive;

/// A colour, as a number that grows with its brightness. A transparent pixel has none.
pub type Shade = Option<u32>;

const WHITE: u32 = u32::MAX;
/// Squares of 2×2 pixels may well be blocks.
const LEAST_SURE_SCALE: u32 = 3;
/// Fewer repeated rows or lines than this may be chance.
const LEAST_EVIDENCE: u32 = 3;

pub fn shade_of(pixel: &[u8]) -> Shade {
    let (red, green, blue, alpha) = match *pixel {
        [grey] => (grey, grey, grey, u8::MAX),
        [grey, alpha] => (grey, grey, grey, alpha),
        [red, green, blue] => (red, green, blue, u8::MAX),
        [red, green, blue, alpha, ..] => (red, green, blue, alpha),
        [] => return None,
    };
    let brightness = (u32::from(red) * 3 + u32::from(green) * 6 + u32::from(blue)) / 10;
    (alpha > u8::MAX / 2).then(|| u32::from_be_bytes([brightness as u8, red, green, blue]))
}

/// The colours of an image, gathered row by row.
pub struct Colours {
    /// The first few that are met, with transparency as one.
    shades: Vec<Shade>,
    darkest: u32,
    lightest: u32,
    pixels_by_brightness: [u64; 256],
    /// The shades of the image's outermost pixels, as far as the second.
    border: Vec<Shade>,
}

impl Default for Colours {
    fn default() -> Self {
        Self {
            shades: Vec::new(),
            darkest: WHITE,
            lightest: 0,
            pixels_by_brightness: [0; _],
            border: Vec::new(),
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
        for run in row.chunk_by(|left, right| left == right) {
            remember(&mut self.shades, run[0], 3);
            if is_first_or_last {
                remember(&mut self.border, run[0], 2);
            }
            if let Some(shade) = run[0] {
                self.pixels_by_brightness[(shade >> 24) as usize] += run.len() as u64;
                self.darkest = self.darkest.min(shade);
                self.lightest = self.lightest.max(shade);
            }
        }
        for &shade in row.first().into_iter().chain(row.last()) {
            remember(&mut self.border, shade, 2);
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

    /// The background is a colour that fills seven eighths of the image, or most of it and all its
    /// border. Failing that, dark on white is alive, as in Golly and PBM, up to two thirds.
    fn is_dark_alive(&self, middle: u32) -> Option<bool> {
        match self.shades.as_slice() {
            [Some(WHITE)] => return Some(true),
            [_, _] => {}
            _ => return None,
        }
        let (darker, lighter) = self
            .pixels_by_brightness
            .split_at((middle >> 24) as usize + 1);
        let dark: u64 = darker.iter().sum();
        let light: u64 = lighter.iter().sum();
        let is_background = |shade: u32, own: u64, other: u64| {
            other > 0 && (own >= 7 * other || (own > other && self.border == [Some(shade)]))
        };
        if is_background(self.darkest, dark, light) {
            return Some(false);
        }
        let is_on_white = self.lightest == WHITE && dark <= 2 * light;
        (is_on_white || is_background(self.lightest, light, dark)).then_some(true)
    }
}

/// How the live pixels lie along one direction of an image, as lines across it.
#[derive(Default)]
struct Lines {
    /// Those with any live pixel.
    occupied: u32,
    /// Those of them that equal the line before.
    repeated: u32,
    /// Those that are alive from one side of the drawing to the other, as a grid's lines are.
    ruled: u32,
}

impl Lines {
    fn look_magnified(&self) -> bool {
        self.repeated >= LEAST_EVIDENCE && 2 * self.repeated >= self.occupied
    }

    fn look_ruled(&self) -> bool {
        self.ruled >= LEAST_EVIDENCE && self.repeated >= LEAST_EVIDENCE
    }
}

#[derive(Clone, Copy, Default)]
struct Column {
    live_pixels: u32,
    differs_from_left: bool,
}

/// The shapes that an image's live pixels make, gathered row by row.
#[derive(Default)]
pub struct Shapes {
    row_above: Vec<bool>,
    /// Every place where a pixel differs from the one before, and the image's size, is a multiple
    /// of this.
    grain: u64,
    live_pixels_by_row: Vec<u32>,
    repeated_rows: u32,
    columns: Vec<Column>,
    /// The longest run of live pixels in a row.
    longest_run: u64,
}

impl Shapes {
    pub fn add(&mut self, row: &[bool]) {
        let y = self.live_pixels_by_row.len() as u64;
        let live_pixels = row.iter().filter(|&&is_alive| is_alive).count() as u32;
        self.live_pixels_by_row.push(live_pixels);
        if self.row_above == row {
            self.repeated_rows += u32::from(live_pixels > 0);
        } else {
            self.grain = greatest_common_divisor(self.grain, y);
            row.clone_into(&mut self.row_above);
        }

        self.columns.resize(row.len(), Column::default());
        let mut x = 0;
        for run in row.chunk_by(|left, right| left == right) {
            if self.grain != 1 {
                self.grain = greatest_common_divisor(self.grain, run.len() as u64);
            }
            let columns = &mut self.columns[x..x + run.len()];
            columns[0].differs_from_left = true;
            if run[0] {
                self.longest_run = self.longest_run.max(run.len() as u64);
                columns
                    .iter_mut()
                    .for_each(|column| column.live_pixels += 1);
            }
            x += run.len();
        }
    }

    /// The pixels that a cell takes, each way.
    pub fn scale(&self, options: &ReadOptions) -> Result<u32> {
        if let Some(scale) = options.scale() {
            return Ok(scale);
        }
        let height = self.live_pixels_by_row.len() as u64;
        let grain = greatest_common_divisor(self.grain, height) as u32;
        let (why, scales) = match grain {
            _ if self.longest_run == 0 => return Ok(1),
            1 if self.looks_like_a_figure() => (
                "the image has grid lines, or cells of uneven size, so it seems to be a figure \
                 whose pixels are not cells"
                    .to_owned(),
                vec![1],
            ),
            1 => return Ok(1),
            // Squares that stand alone could each be a block.
            LEAST_SURE_SCALE.. if grain % 2 == 1 || self.longest_run > grain.into() => {
                return Ok(grain);
            }
            _ => (
                format!("the image is made of {grain}×{grain} squares, each a cell or a block"),
                vec![grain, grain / 2],
            ),
        };
        let offered: Vec<Reading> = scales.into_iter().map(Reading::Scale).collect();
        Err(Reading::refusal(why, &offered))
    }

    fn looks_like_a_figure(&self) -> bool {
        let occupied_rows = || self.live_pixels_by_row.iter().filter(|&&count| count > 0);
        let occupied_columns = || self.columns.iter().filter(|column| column.live_pixels > 0);
        let height = occupied_rows().count() as u32;
        let width = occupied_columns().count() as u32;
        let rows = Lines {
            occupied: height,
            repeated: self.repeated_rows,
            ruled: occupied_rows().filter(|&&count| count == width).count() as u32,
        };
        let repeated_columns = occupied_columns().filter(|column| !column.differs_from_left);
        let ruled_columns = occupied_columns().filter(|column| column.live_pixels == height);
        let columns = Lines {
            occupied: width,
            repeated: repeated_columns.count() as u32,
            ruled: ruled_columns.count() as u32,
        };
        (rows.look_magnified() && columns.look_magnified())
            || (rows.look_ruled() && columns.look_ruled())
    }
}
