//! The colours that a board is drawn in, and their arithmetic.

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// The cells between two heavy grid lines, as in shaders/board.wgsl.
pub const HEAVY_LINE_SPACING: i64 = 10;

/// A trail is a dot of this share of its cell's side, where there is room, so that it is not taken
/// for a live cell. shaders/board.wgsl has the same.
pub const TRAIL_DOT_SIDE: f32 = 0.5;

/// Each colour of a live cell but `still` and `lost` has a contrast of 7:1 or more with `dead`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub dead: Colour,
    /// The one scale of live cells, from what has settled to what is liveliest. Close up that goes
    /// by a cell's age, and from afar by density.
    pub heat: [Colour; 4],
    /// `heat`, or all `live` if ages are not shown.
    pub ages: [Colour; 4],
    /// The cold end of `heat`.
    pub live: Colour,
    /// Where a cell has just died. It is grey, as no live cell is.
    pub trail: Colour,
    /// The seam of a torus, a wall, and whatever the window highlights.
    pub edge: Colour,
    /// With activity colours: what is changing. It is a hot colour of `heat`.
    pub changing: Colour,
    /// With the envelope: what is going to be destroyed. It is unlike any colour of a live cell.
    pub lost: Colour,
}

/// What a theme chooses of its palette.
pub struct ThemeColours {
    pub dead: Colour,
    pub heat: [Colour; 4],
    pub trail: Colour,
    pub edge: Colour,
    pub lost: Colour,
}

impl Palette {
    pub const fn of(
        ThemeColours {
            dead,
            heat,
            trail,
            edge,
            lost,
        }: ThemeColours,
    ) -> Self {
        Self {
            dead,
            heat,
            ages: heat,
            live: heat[0],
            trail,
            edge,
            changing: heat[2],
            lost,
        }
    }

    pub fn is_dark(&self) -> bool {
        luminance(self.dead) < 0.5
    }

    /// The background, moved by `share` toward white if it is dark, or toward black if it is light.
    pub fn raised(&self, share: f32) -> Colour {
        let far_end = if self.is_dark() {
            mix([255; 3], self.edge, 0.25)
        } else {
            mix([0; 3], self.edge, 0.25)
        };
        mix(self.dead, far_end, share)
    }

    pub fn grid(&self) -> Colour {
        self.raised(0.09)
    }

    /// The colour of every tenth line.
    pub fn heavy_grid(&self) -> Colour {
        self.raised(0.24)
    }

    /// What lies beyond a wall.
    pub fn outside(&self) -> Colour {
        self.raised(0.07)
    }

    /// With activity colours: what is not changing.
    pub fn still(&self) -> Colour {
        mix(self.dead, self.live, 0.55)
    }

    /// Where cells are going to be.
    pub fn envelope(&self) -> Colour {
        mix(self.dead, self.edge, 0.2)
    }

    /// Where cells are in the envelope's last generation.
    pub fn outcome(&self) -> Colour {
        mix(self.envelope(), self.changing, 0.5)
    }

    pub fn without_ages(self) -> Self {
        Self {
            ages: [self.live; 4],
            ..self
        }
    }

    pub fn without_trails(self) -> Self {
        let trail = self.dead;
        Self { trail, ..self }
    }

    /// Whether a cell's colour depends on when it last changed.
    pub fn shows_history(&self) -> bool {
        self.ages != [self.live; 4] || self.trail != self.dead
    }

    /// The CPU version of `colour_by_age` in shaders/board.wgsl. `glow` is as in `History`.
    pub fn by_age(&self, glow: f32) -> Colour {
        along(&self.ages, glow)
    }

    /// The CPU version of `colour_by_density` in shaders/board.wgsl. `place` and `crowding` are as
    /// in `Ramp`.
    pub fn by_density(&self, place: f32, crowding: f32) -> Colour {
        const DEEPEST_DIMMING: f32 = 0.7;
        let colour = along(&self.heat, place);
        let dimming = crowding * DEEPEST_DIMMING * (1.0 - place).powi(2);
        mix(colour, self.dead, dimming)
    }
}

/// The colour at a place from 0 to 1 on a gradient.
pub fn along(stops: &[Colour], place: f32) -> Colour {
    let place = place * (stops.len() - 1) as f32;
    let later = (0u8..).zip(&stops[1..]);
    later.fold(stops[0], |colour, (stop, &next)| {
        mix(colour, next, place - f32::from(stop))
    })
}

/// A share of the way from one colour to another. The share is kept between 0 and 1.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let share = share.clamp(0.0, 1.0);
    std::array::from_fn(|channel| {
        let [from, to] = [from[channel], to[channel]].map(f32::from);
        (from + (to - from) * share).round() as u8
    })
}

/// Relative luminance, as the Web Content Accessibility Guidelines define it.
fn luminance(colour: Colour) -> f32 {
    let [red, green, blue] = colour.map(|channel| match f32::from(channel) / 255.0 {
        dim @ ..=0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// From 1, for equal colours, to 21 for black and white.
pub fn contrast(first: Colour, second: Colour) -> f32 {
    let [first, second] = [first, second].map(|colour| luminance(colour) + 0.05);
    first.max(second) / first.min(second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contrast_has_its_published_values() {
        assert!((contrast([0; 3], [255; 3]) - 21.0).abs() < 0.01);
        // The lightest grey that reaches 7:1 on white.
        assert!(contrast([0x59; 3], [255; 3]) > 7.0);
        assert!(contrast([0x5a; 3], [255; 3]) < 7.0);
    }
}
