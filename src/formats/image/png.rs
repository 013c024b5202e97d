//! PNG. The image is read twice: to tell its live colour and its scale, and then for its cells.

use crate::formats::canvas::draw_within;
use crate::formats::input::Input;
use crate::formats::options::ReadOptions;
use crate::life::{Cell, Error, Pattern, Result, greatest_common_divisor};
use std::io::BufReader;

/// As for the pictures that we write.
const MOST_PIXELS: u64 = 1 << 33;
/// An image made of squares this large, or larger, is taken to be magnified.
const LEAST_MAGNIFICATION: u32 = 3;

/// A colour, as a number that grows with its brightness. A transparent pixel has none.
type Shade = Option<u32>;

const WHITE: u32 = u32::MAX;

fn shade_of(pixel: &[u8]) -> Shade {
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

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let mut survey = ImageStats::default();
    for_each_row(input, options, |row| {
        survey.add(row);
        Ok(())
    })?;
    let mut notices = Vec::new();
    let scale = survey.scale(&mut notices);
    let live = survey.live_shades(&mut notices);

    let ((), cells) = draw_within(&options.budget, |mut canvas| {
        let mut y = 0;
        for_each_row(input, options, |row| {
            if y % i64::from(scale) == 0 {
                for (x, shade) in (0..).zip(row.iter().step_by(scale as usize)) {
                    if shade.is_some_and(|shade| live.contains(&shade.into())) {
                        canvas.draw_run(Cell::new(x, y / i64::from(scale)), 1)?;
                    }
                }
            }
            y += 1;
            Ok(())
        })?;
        Ok(((), canvas.finish()?))
    })?;
    let width = survey.row_above.len() as u32;
    Ok(Pattern {
        cells,
        notices,
        ..Pattern::framed(width / scale, survey.rows / scale)
    })
}

fn decoding_failed(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(error)
            if error.get_ref().is_some_and(|inner| inner.is::<Error>()) =>
        {
            error.into()
        }
        error => Error::invalid(format!("the PNG image is damaged or cut short ({error})")),
    }
}

fn for_each_row(
    input: &Input,
    options: &ReadOptions,
    mut visit: impl FnMut(&[Shade]) -> Result<()>,
) -> Result<()> {
    /// A pixel in the decoder's rows, and in two rows of shades.
    const BYTES_PER_COLUMN: u64 = 48;
    let mut decoder = png::Decoder::new(BufReader::new(input.clone()));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(decoding_failed)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let message = format!("the image is {width}×{height} pixels, and the most is 2^33 in all");
        return Err(Error::too_large(message));
    }
    let channels = reader.output_color_type().0.samples();
    let row_bytes = width as usize * channels;
    // An interlaced image has no whole row until its last pass.
    let rows_held = if reader.info().interlaced {
        height as usize
    } else {
        1
    };
    let bytes = (row_bytes * rows_held) as u64 + u64::from(width) * BYTES_PER_COLUMN;
    let _memory = options.budget.reserve(bytes, "the image")?;

    let mut pixels = vec![0; row_bytes * rows_held];
    let mut shades = Vec::new();
    for y in (0..height).step_by(rows_held) {
        options.progress.check()?;
        options.progress.report(y.into(), height.into());
        if reader.info().interlaced {
            reader.next_frame(&mut pixels).map_err(decoding_failed)?;
        } else {
            reader.read_row(&mut pixels).map_err(decoding_failed)?;
        }
        for row in pixels.chunks(row_bytes) {
            shades.clear();
            shades.extend(row.chunks(channels).map(shade_of));
            visit(&shades)?;
        }
    }
    reader.finish().map_err(decoding_failed)
}

struct ImageStats {
    rows: u32,
    row_above: Vec<Shade>,
    /// Every place where the colour changes is a multiple of this.
    grain: u64,
    /// The first few that are met.
    shades: Vec<u32>,
    darkest: u32,
    lightest: u32,
    /// By brightness.
    pixels: [u64; 256],
    has_transparency: bool,
}

impl Default for ImageStats {
    fn default() -> Self {
        Self {
            rows: 0,
            row_above: Vec::new(),
            grain: 0,
            shades: Vec::new(),
            darkest: WHITE,
            lightest: 0,
            pixels: [0; _],
            has_transparency: false,
        }
    }
}

impl ImageStats {
    fn add(&mut self, row: &[Shade]) {
        if self.row_above != row {
            self.grain = greatest_common_divisor(self.grain, self.rows.into());
            row.clone_into(&mut self.row_above);
        }
        self.rows += 1;
        for run in row.chunk_by(|left, right| left == right) {
            if self.grain != 1 {
                self.grain = greatest_common_divisor(self.grain, run.len() as u64);
            }
            let Some(shade) = run[0] else {
                self.has_transparency = true;
                continue;
            };
            self.pixels[(shade >> 24) as usize] += run.len() as u64;
            self.darkest = self.darkest.min(shade);
            self.lightest = self.lightest.max(shade);
            if self.shades.len() < 3 && !self.shades.contains(&shade) {
                self.shades.push(shade);
            }
        }
    }

    /// The pixels that a cell takes, each way.
    fn scale(&self, notices: &mut Vec<String>) -> u32 {
        let grain = greatest_common_divisor(self.grain, self.rows.into()) as u32;
        if grain >= LEAST_MAGNIFICATION {
            notices.push(format!(
                "each square of {grain}×{grain} pixels was read as one cell"
            ));
            return grain;
        }
        if grain > 1 {
            notices.push("it may be magnified twice, but each pixel was read as a cell".to_owned());
        }
        1
    }

    /// The background is what is transparent, or else the darker or lighter part if that is two
    /// thirds of the image. Failing that, cells are dark on white, as in Golly and PBM, and with
    /// some doubt light on any other colour.
    fn live_shades(&self, notices: &mut Vec<String>) -> std::ops::Range<u64> {
        let all = 0..u64::MAX;
        match self.shades.len() {
            0 | 1 if self.has_transparency => return all,
            0 | 1 => {
                notices.push("the image is all of one colour, so no cell is alive".to_owned());
                return 0..0;
            }
            _ => {}
        }
        let middle = self.darkest.midpoint(self.lightest);
        let dark_pixels: u64 = self.pixels[..=(middle >> 24) as usize].iter().sum();
        let light_pixels = self.pixels.iter().sum::<u64>() - dark_pixels;
        let has_background = dark_pixels.max(light_pixels) >= 2 * dark_pixels.min(light_pixels);
        let is_dark_alive = if has_background {
            dark_pixels < light_pixels
        } else {
            self.lightest == WHITE
        };

        let part = if is_dark_alive { "darker" } else { "lighter" };
        if self.shades.len() > 2 || self.has_transparency {
            notices.push(format!(
                "the image has more than two colours; its {part} pixels were read as alive"
            ));
        } else if !has_background && self.lightest != WHITE {
            notices.push(format!(
                "it is not clear which colour is alive; the {part} was taken to be"
            ));
        }
        let first_light = u64::from(middle) + 1;
        if is_dark_alive {
            0..first_light
        } else {
            first_light..all.end
        }
    }
}
