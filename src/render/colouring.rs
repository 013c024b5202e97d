//! The 256 colours of an image file, and which of them a pixel gets.

use super::blur::Blur;
use super::history::{History, IN_ENVELOPE, IN_OUTCOME, LOST};
use super::palette::{Colour, Palette, mix};
use super::picture::{Picture, Pixel, Tint};
use super::ramp::Ramp;
use super::relief::DEEPEST_RELIEF;
use super::state_colours::StateColours;
use crate::life::Rule;
use std::ops::RangeInclusive;

/// The colour indices of a close view. `COVERAGES` shows how much of a pixel is alive, `AGES` a
/// live cell's glow, and `TRAILS` a dead cell's.
const COVERAGES: RangeInclusive<u8> = 0..=199;
const AGES: RangeInclusive<u8> = 200..=223;
const TRAILS: RangeInclusive<u8> = 224..=247;
/// From afar: this many places of the ramp at each of this many depths of relief. Index 0 is then
/// the background.
const DENSITIES: RangeInclusive<u8> = 1..=247;
const PLACES: u8 = 61;
const DEPTHS: u8 = 4;
/// With states from afar, `DENSITIES` has this many hues at each of this many strengths.
const HUES: u8 = 19;
const STRENGTHS: u8 = 13;
/// In every kind of view, the tints come last.
const FIRST_TINT: u8 = 248;

pub enum Colouring<'a> {
    CloseUp(Option<&'a History>),
    FromAfar(Ramp, Option<Blur>),
    /// Under a rule of more states.
    States(StateColours),
    StatesFromAfar(StateColours),
}

impl Colouring<'_> {
    /// None for a rule of two states.
    pub fn of_states(rule: Rule, picture: Picture, palette: &Palette) -> Option<Self> {
        let colours = (rule.states() > 2).then(|| StateColours::new(rule, palette))?;
        Some(if picture.is_from_afar() {
            Self::StatesFromAfar(colours)
        } else {
            Self::States(colours)
        })
    }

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
                for depth in shares(0..=DEPTHS - 1) {
                    let lit = shares(0..=PLACES - 1)
                        .map(|place| palette.by_density(place, ramp.crowding));
                    colours.extend(
                        lit.map(|colour| mix(colour, palette.dead, DEEPEST_RELIEF * depth)),
                    );
                }
                colours.resize(FIRST_TINT.into(), palette.dead);
            }
            Self::States(states) => {
                colours.resize(FIRST_TINT.into(), palette.dead);
                for (state, &colour) in states.of_state.iter().enumerate() {
                    colours[usize::from(index_of_state(state as u8, states))] = colour;
                }
            }
            Self::StatesFromAfar(states) => {
                colours.push(palette.dead);
                for root in shares(0..=STRENGTHS - 1) {
                    let density = root * root / 2.0;
                    colours.extend(shares(0..=HUES - 1).map(|live| states.of_block(density, live)));
                }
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
                _ if pixel.is_beside_dot => *COVERAGES.start(),
                glow => index_in(TRAILS, glow),
            },
            Self::States(states) => index_of_state(pixel.state, states),
            Self::FromAfar(..) | Self::StatesFromAfar(_) if pixel.density == 0.0 => 0,
            Self::StatesFromAfar(_) => {
                let strength = index_in(0..=STRENGTHS - 1, (2.0 * pixel.density).sqrt());
                DENSITIES.start() + strength * HUES + index_in(0..=HUES - 1, pixel.live_share)
            }
            Self::FromAfar(ramp, blur) => {
                let density = blur
                    .as_ref()
                    .map_or(pixel.density, |blur| blur.density_at(pixel.cell));
                let place = index_in(0..=PLACES - 1, ramp.place_of(density));
                DENSITIES.start() + index_in(0..=DEPTHS - 1, pixel.depth) * PLACES + place
            }
        }
    }
}

/// A rule with more states than there is room for has a few pairs of them share a colour.
#[inline]
fn index_of_state(state: u8, colours: &StateColours) -> u8 {
    let highest = colours.of_state.len() - 1;
    let room = usize::from(FIRST_TINT - 1).min(highest);
    (usize::from(state) * room).div_ceil(highest) as u8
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
