//! PNG. An image that does not carry its board is read three times: for its live colour, for its
//! scale unless that is given, and for its cells.

use super::board_chunk::{self, ONLY_A_PICTURE};
use super::pixels::{Colours, Shade, Shapes, shade_of};
use crate::formats::binary::snapshot;
use crate::formats::canvas::draw_within;
use crate::formats::input::Input;
use crate::formats::reader::{ReadOptions, Reading};
use crate::life::{Cell, Error, Pattern, Result};
use std::io::BufReader;

/// The same limit as for the pictures that we write.
const MOST_PIXELS: u64 = 1 << 33;

struct PixelRow<'a> {
    y: u32,
    is_last: bool,
    shades: &'a [Shade],
}

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    match board_chunk::find(input)? {
        Some(board) if board.remaining() > 0 => return snapshot::read(&board, options),
        Some(_) => drop(options.pick(ONLY_A_PICTURE, &[Reading::AsIs])?),
        None => {}
    }
    let mut pattern = read_pixels(input, options)?;
    pattern.partly_read_file = input.path();
    Ok(pattern)
}

fn read_pixels(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let mut colours = Colours::default();
    let (width, height) = for_each_row(input, options, |row| {
        colours.add(row.shades, row.y == 0 || row.is_last);
        Ok(())
    })?;
    let live_shades = colours.live_shades(options)?;
    let is_alive = |shade: &Shade| shade.is_some_and(|shade| live_shades.contains(&shade));

    let find_scale = || {
        let mut shapes = Shapes::default();
        for_each_row(input, options, |row| {
            shapes.add(&row.shades.iter().map(is_alive).collect::<Vec<bool>>());
            Ok(())
        })?;
        shapes.scale()
    };
    let scale = options.scale().map_or_else(find_scale, Ok)?;

    // Each cell is read in its middle, away from any grid line.
    let middle = scale / 2;
    let ((), cells) = draw_within(&options.budget, |mut canvas| {
        for_each_row(input, options, |row| {
            if row.y % scale != middle {
                return Ok(());
            }
            let samples = row.shades.iter().skip(middle as usize);
            for (x, shade) in (0..).zip(samples.step_by(scale as usize)) {
                if is_alive(shade) {
                    canvas.draw_run(Cell::new(x, (row.y / scale).into()), 1)?;
                }
            }
            Ok(())
        })?;
        Ok(((), canvas.finish()?))
    })?;
    Ok(Pattern {
        cells,
        ..Pattern::framed(width / scale, height / scale)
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

/// Gives the image's width and height.
fn for_each_row(
    input: &Input,
    options: &ReadOptions,
    mut visit: impl FnMut(PixelRow<'_>) -> Result<()>,
) -> Result<(u32, u32)> {
    /// A pixel in the decoder's rows and in a row of shades, with what `Shapes` keeps of a column.
    const BYTES_PER_COLUMN: u64 = 56;
    /// What `Shapes` keeps of a row.
    const BYTES_PER_ROW: u64 = 8;
    let mut decoder = png::Decoder::new(BufReader::new(input.clone()));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(decoding_failed)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let message = format!("the image is {width}×{height} pixels, and the most is 2^33 in all");
        return Err(Error::too_large(message));
    }
    let channels = reader.output_color_type().0.samples();
    let row_bytes = u64::from(width) * channels as u64;
    // An interlaced image has no whole row until its last pass.
    let rows_held = if reader.info().interlaced {
        height as usize
    } else {
        1
    };
    let line_bytes = u64::from(width) * BYTES_PER_COLUMN + u64::from(height) * BYTES_PER_ROW;
    let bytes = row_bytes * rows_held as u64 + line_bytes;
    let _memory = options.budget.reserve(bytes, "the image")?;
    // It fits the budget, and so the addresses of a browser.
    let row_bytes = row_bytes as usize;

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
        for (y, row) in (y..).zip(pixels.chunks(row_bytes)) {
            shades.clear();
            shades.extend(row.chunks(channels).map(shade_of));
            visit(PixelRow {
                y,
                is_last: y + 1 == height,
                shades: &shades,
            })?;
        }
    }
    reader.finish().map_err(decoding_failed)?;
    Ok((width, height))
}
