//! Pictures as PNG and GIF. A shade is an index into the palette's ramp, so both use indexed colour.

use super::palette::Palette;
use super::picture::Picture;
use crate::engine::Board;
use crate::life::{Cause, Error, ErrorKind, Progress, Result};
use std::io::{BufWriter, Write};

const PNG_CHUNK_BYTES: usize = 1 << 16;

fn encoding_failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, error)
}

/// Streams the rows as they are drawn, so that the picture is never in memory as a whole.
pub fn write_png(
    picture: Picture,
    board: &mut Board,
    palette: &Palette,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let mut out = BufWriter::new(out);
    let mut encoder = png::Encoder::new(&mut out, picture.width, picture.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.ramp().concat());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(encoding_failed)?;
    let mut rows = writer
        .stream_writer_with_size(PNG_CHUNK_BYTES)
        .map_err(encoding_failed)?;
    picture.draw(board, progress, &mut |row| Ok(rows.write_all(row)?))?;
    rows.finish().map_err(encoding_failed)?;
    writer.finish().map_err(encoding_failed)?;
    Ok(out.flush()?)
}

/// For pixels that have been drawn already, such as a capture of the view.
pub fn write_rgba_png(pixels: &[[u8; 4]], size: glam::UVec2, out: &mut dyn Write) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().map_err(encoding_failed)?;
    writer
        .write_image_data(pixels.as_flattened())
        .map_err(encoding_failed)?;
    writer.finish().map_err(encoding_failed)
}

/// A GIF that is written a frame at a time.
pub struct Animation<'a> {
    /// At most `LONGEST_SIDE` each way, so its sides fit a `u16`.
    picture: Picture,
    encoder: gif::Encoder<BufWriter<&'a mut dyn Write>>,
}

impl<'a> Animation<'a> {
    const LONGEST_SIDE: u32 = 8192;
    /// In hundredths of a second.
    const FRAME_DELAY: u16 = 5;

    pub fn check_size(picture: Picture) -> Result<()> {
        let Picture { width, height, .. } = picture;
        if width.max(height) > Self::LONGEST_SIDE {
            let too_large = Cause::PictureTooLarge {
                width: width.into(),
                height: height.into(),
                limit: "a GIF is at most 8192 a side",
            };
            return Err(too_large.into());
        }
        Ok(())
    }

    pub fn new(picture: Picture, palette: &Palette, out: &'a mut dyn Write) -> Result<Self> {
        Self::check_size(picture)?;
        let Picture { width, height, .. } = picture;
        let out = BufWriter::new(out);
        let colours = palette.ramp().concat();
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &colours)
            .map_err(encoding_failed)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(encoding_failed)?;
        Ok(Self { picture, encoder })
    }

    pub fn add_frame(&mut self, board: &mut Board) -> Result<()> {
        let Picture { width, height, .. } = self.picture;
        let shades = self.picture.shades(board, &Progress::default())?;
        let mut frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, shades, None);
        frame.delay = Self::FRAME_DELAY;
        self.encoder.write_frame(&frame).map_err(encoding_failed)
    }

    pub fn finish(self) -> Result<()> {
        let mut out = self.encoder.into_inner().map_err(encoding_failed)?;
        Ok(out.flush()?)
    }
}
