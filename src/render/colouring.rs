//! The 256 colours of an image file, and which of them a pixel gets.

use super::blur::Blur;
use super::history::{History, IN_ENVELOPE, IN_OUTCOME, LOST};
use super::palette::{Colour, Palette, mix};
use super::picture::{Pixel, Tint};
use super::ramp::Ramp;
use std::ops::RangeInclusive;

/// The colour indices of a close view. `COVERAGES` shows how much of a pixel is alive, `AGES` a
/// live cell's glow, and `TRAILS` a dead cell's.
const COVERAGES: RangeInclusive<u8> = 0..=199;
const AGES: RangeInclusive<u8> = 200..=223;
const TRAILS: RangeInclusive<u8> = 224..=247;
/// From afar: the places of the ramp. Index 0 is then the background.
const DENSITIES: RangeInclusive<u8> = 1..=247;
/// In both kinds of view, the tints come last.
const FIRST_TINT: u8 = 248;

pub enum Colouring<'a> {
    CloseUp(Option<&'a History>),
    FromAfar(Ramp, Option<Blur>),
}

impl Colouring<'_> {
    /// Red, green and blue for each index in turn.
    pub fn colours(&self, palette: &Palette) -> Vec<u8> {
        let mut colours: Vec<Colour> = Vec::new();
        match self {
            Self::CloseUp(_) => {
                colours
                    .extend(shares(COVERAGES).map(|share| mix(palette.dead, palette.live, share)));
                colours.extend(shares(AGES).map(|glow| palette.by_age(glow)));
                colours.extend(shares(TRAILS).map(|glow| mix(palette.dead, palette.trail, glow)));
            }
            Self::FromAfar(ramp, _) => {
                colours.push(palette.dead);
                colours.extend(
                    shares(DENSITIES).map(|place| palette.by_density(place, ramp.crowding)),
                );
            }
        }
        colours.extend(Tint::ALL.map(|tint| tint.colour(palette)));
        colours.concat()
    }

    #[inline]
    pub fn index_of(&self, pixel: Pixel) -> u8 {
        let index_of_tint = |tint: Tint| FIRST_TINT + tint as u8;
        if let Some(tint) = pixel.tint {
            return index_of_tint(tint);
        }
        match self {
            Self::CloseUp(None) => index_in(COVERAGES, pixel.density),
            Self::CloseUp(Some(history)) => match history.glow_at(pixel.cell) {
                0.0 => index_in(COVERAGES, pixel.density),
                IN_ENVELOPE => index_of_tint(Tint::Envelope),
                IN_OUTCOME => index_of_tint(Tint::Outcome),
                LOST if pixel.is_on_cross => *COVERAGES.start(),
                LOST => index_of_tint(Tint::Lost),
                glow if pixel.density >= 0.5 => index_in(AGES, glow),
                glow => index_in(TRAILS, glow),
            },
            Self::FromAfar(..) if pixel.density == 0.0 => 0,
            Self::FromAfar(ramp, blur) => {
                let density = blur
                    .as_ref()
                    .map_or(pixel.density, |blur| blur.density_at(pixel.cell));
                index_in(DENSITIES, ramp.place_of(density))
            }
        }
    }
}

/// For each index, how far along the range it is, from 0 to 1.
fn shares(indices: RangeInclusive<u8>) -> impl Iterator<Item = f32> {
    let steps = indices.end() - indices.start();
    (0..=steps).map(move |step| f32::from(step) / f32::from(steps))
}

#[inline]
fn index_in(indices: RangeInclusive<u8>, share: f32) -> u8 {
    let steps = indices.end() - indices.start();
    indices.start() + (share.min(1.0) * f32::from(steps) + 0.5) as u8
}
