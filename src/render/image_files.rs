//! Pictures as PNG and GIF.

use super::{Palette, Picture};
use crate::engine::Board;
use crate::life::{Cause, Error, ErrorKind, Progress, Result};
use std::io::{BufWriter, Write};

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, error)
}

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
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(failed)?;
    picture.draw(board, progress, &mut |row| Ok(rows.write_all(row)?))?;
    rows.finish()
        .and_then(|()| writer.finish())
        .map_err(failed)?;
    Ok(out.flush()?)
}

/// A GIF that is written a frame at a time.
pub struct Animation<'a> {
    picture: Picture,
    encoder: gif::Encoder<BufWriter<&'a mut dyn Write>>,
}

impl<'a> Animation<'a> {
    const LONGEST_SIDE: u32 = 8192;
    const HUNDREDTHS_A_FRAME: u16 = 5;

    pub fn new(picture: Picture, palette: &Palette, out: &'a mut dyn Write) -> Result<Self> {
        let Picture { width, height, .. } = picture;
        if width.max(height) > Self::LONGEST_SIDE {
            let limit = "a GIF is at most 8192 a side";
            return Err(Cause::PictureTooLarge {
                width: width.into(),
                height: height.into(),
                limit,
            }
            .into());
        }
        let mut encoder = gif::Encoder::new(
            BufWriter::new(out),
            width as u16,
            height as u16,
            palette.ramp().as_flattened(),
        )
        .map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self { picture, encoder })
    }

    pub fn add_frame(&mut self, board: &mut Board) -> Result<()> {
        let shades = self.picture.shades(board, &Progress::default())?;
        let frame = gif::Frame::from_indexed_pixels(
            self.picture.width as u16,
            self.picture.height as u16,
            shades,
            None,
        );
        self.encoder
            .write_frame(&gif::Frame {
                delay: Self::HUNDREDTHS_A_FRAME,
                ..frame
            })
            .map_err(failed)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner().map_err(failed)?.flush()?)
    }
}

pub fn write_rgba_png(pixels: &[[u8; 4]], size: glam::UVec2, out: &mut dyn Write) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().map_err(failed)?;
    writer
        .write_image_data(pixels.as_flattened())
        .and_then(|()| writer.finish())
        .map_err(failed)
}
