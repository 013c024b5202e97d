//! Pictures as a GIF, in indexed colour.

use super::colouring::Colouring;
use super::history::History;
use super::image_files::{Image, encoding_failed, labelled_notes};
use super::palette::Palette;
use super::picture::{DensityFit, Picture};
use super::ramp::Ramp;
use crate::engine::Board;
use crate::life::{Cause, Result};
use std::io::{BufWriter, Write};

/// A GIF that loops, and is written a frame at a time.
pub struct Animation<'a> {
    /// At most `LONGEST_SIDE` each way, so its sides fit a `u16`.
    picture: Picture,
    palette: Palette,
    history: Option<History>,
    ramp: Option<Ramp>,
    encoder: gif::Encoder<BufWriter<&'a mut dyn Write>>,
}

impl<'a> Animation<'a> {
    const LONGEST_SIDE: u32 = 8192;
    /// In hundredths of a second.
    const FRAME_DELAY: u16 = 5;
    /// How far each frame takes the ramp toward its own fit.
    const RAMP_EASING: f32 = 0.25;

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

    pub fn new(image: Image<'_>, out: &'a mut dyn Write) -> Result<Self> {
        Self::check_size(image.picture)?;
        let Picture { width, height, .. } = image.picture;
        let out = BufWriter::new(out);
        let colours = Colouring::CloseUp(None).colours(&image.palette);
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &colours)
            .map_err(encoding_failed)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(encoding_failed)?;
        for (keyword, text) in labelled_notes(image.notes) {
            let comment = format!("{keyword}: {text}");
            encoder
                .write_raw_extension(gif::Extension::Comment.into(), &[comment.as_bytes()])
                .map_err(encoding_failed)?;
        }
        Ok(Self {
            picture: image.picture,
            palette: image.palette,
            // A history that is not updated for each frame would leave its marks on all of them.
            history: image
                .history
                .filter(|_| image.palette.shows_history())
                .cloned(),
            ramp: None,
            encoder,
        })
    }

    pub fn add_frame(&mut self, board: &mut Board) -> Result<()> {
        let picture = self.picture;
        if self.palette.shows_history() {
            self.history = picture.history(board, self.history.as_ref())?;
        }
        let mut own_colours = None;
        let colouring = if picture.shows_density(&self.palette, self.history.as_ref()) {
            let DensityFit { ramp, blur } = picture.fit_densities(board)?;
            let colouring = Colouring::FromAfar(self.ease_ramp(ramp), blur);
            own_colours = Some(colouring.colours(&self.palette));
            colouring
        } else {
            Colouring::CloseUp(self.history.as_ref())
        };
        let pixels = picture.pixels(board, |pixel| colouring.index_of(pixel))?;
        let [width, height] = [picture.width as u16, picture.height as u16];
        let mut frame = gif::Frame::from_indexed_pixels(width, height, pixels, None);
        frame.palette = own_colours;
        frame.delay = Self::FRAME_DELAY;
        self.encoder.write_frame(&frame).map_err(encoding_failed)
    }

    fn ease_ramp(&mut self, fitted: Option<Ramp>) -> Ramp {
        if let Some(fitted) = fitted {
            self.ramp = Some(
                self.ramp
                    .unwrap_or(fitted)
                    .toward(fitted, Self::RAMP_EASING),
            );
        }
        self.ramp.unwrap_or_default()
    }

    pub fn finish(self) -> Result<()> {
        let mut out = self.encoder.into_inner().map_err(encoding_failed)?;
        Ok(out.flush()?)
    }
}
