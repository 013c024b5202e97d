//! Pictures as a GIF, in indexed colour.

use super::colouring::Colouring;
use super::history::History;
use super::image_files::{Image, encoding_failed, labelled_notes};
use super::palette::Palette;
use super::picture::{DensityFit, Picture};
use super::ramp::Ramp;
use crate::engine::Board;
use crate::life::{Cause, Result};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};

/// What the frames so far hand on to the next: the cells' ages and trails, and the colours from
/// afar, which change gradually.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Afterimage {
    history: Option<History>,
    ramp: Option<Ramp>,
}

impl Afterimage {
    /// How far each frame takes the ramp toward its own fit.
    const RAMP_EASING: f32 = 0.25;

    fn ease_ramp(&mut self, fitted: Option<Ramp>) -> Ramp {
        if let Some(fitted) = fitted {
            let ramp = self.ramp.unwrap_or(fitted);
            self.ramp = Some(ramp.toward(fitted, Self::RAMP_EASING));
        }
        self.ramp.unwrap_or_default()
    }
}

/// A GIF that loops, and is written a frame at a time.
pub struct Animation<'a> {
    /// At most `LONGEST_SIDE` each way, so its sides fit a `u16`.
    picture: Picture,
    palette: Palette,
    afterimage: Afterimage,
    /// Holds what has been encoded and not yet passed on.
    encoder: gif::Encoder<Vec<u8>>,
    out: &'a mut dyn Write,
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

    pub fn new(image: Image<'_>, out: &'a mut dyn Write) -> Result<Self> {
        Self::check_size(image.picture)?;
        let Picture { width, height, .. } = image.picture;
        let colours = Colouring::CloseUp(None).colours(&image.palette);
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &colours)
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
        // A history that is not updated for each frame would leave its marks on all of them.
        let history = image.history.filter(|_| image.palette.shows_history());
        let mut animation = Self {
            picture: image.picture,
            palette: image.palette,
            afterimage: Afterimage {
                history: history.cloned(),
                ramp: None,
            },
            encoder,
            out,
        };
        animation.pass_on()?;
        Ok(animation)
    }

    pub fn afterimage(&self) -> &Afterimage {
        &self.afterimage
    }

    /// Goes on from frames that `add_frame` gave in an earlier run.
    pub fn resume(&mut self, mut frames: impl Read, afterimage: Afterimage) -> Result<()> {
        io::copy(&mut frames, self.out)?;
        self.afterimage = afterimage;
        Ok(())
    }

    /// Gives the frame as it was written. After a failure of the board, it may be called again.
    pub fn add_frame(&mut self, board: &mut Board) -> Result<Vec<u8>> {
        let picture = self.picture;
        let mut next = Afterimage {
            history: None,
            ramp: self.afterimage.ramp,
        };
        let palette = self.palette.under(board.rule());
        let of_states = Colouring::of_states(board.rule(), picture, &palette);
        if palette.shows_history() && of_states.is_none() {
            next.history = picture.history(board, self.afterimage.history.as_ref())?;
        }
        let mut own_colours = None;
        let colouring = if let Some(colouring) = of_states {
            own_colours = Some(colouring.colours(&palette));
            colouring
        } else if picture.shows_density(&self.palette, next.history.as_ref()) {
            let DensityFit { ramp, blur } = picture.fit_densities(board)?;
            let colouring = Colouring::FromAfar(next.ease_ramp(ramp), blur);
            own_colours = Some(colouring.colours(&self.palette));
            colouring
        } else {
            Colouring::CloseUp(next.history.as_ref())
        };
        let pixels = picture.pixels(board, |pixel| colouring.index_of(pixel))?;
        let [width, height] = [picture.width as u16, picture.height as u16];
        let mut frame = gif::Frame::from_indexed_pixels(width, height, pixels, None);
        frame.palette = own_colours;
        frame.delay = Self::FRAME_DELAY;
        self.encoder.write_frame(&frame).map_err(encoding_failed)?;
        self.afterimage = next;
        self.pass_on()
    }

    /// Writes what has been encoded, and gives it.
    fn pass_on(&mut self) -> Result<Vec<u8>> {
        let encoded = std::mem::take(self.encoder.get_mut());
        self.out.write_all(&encoded)?;
        Ok(encoded)
    }

    pub fn finish(self) -> Result<()> {
        let trailer = self.encoder.into_inner().map_err(encoding_failed)?;
        self.out.write_all(&trailer)?;
        Ok(self.out.flush()?)
    }
}
