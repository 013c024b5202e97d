//! The colours that a board is drawn in, and their arithmetic.

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// The cells between two heavy grid lines, as in shaders/board.wgsl.
pub const HEAVY_LINE_SPACING: i64 = 10;

/// Each colour of a live cell but `still` and `lost` has a contrast of 7:1 or more with `dead`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub dead: Colour,
    /// A cell is born in `newborn`, and turns `young` and then `live` as it lasts.
    pub live: Colour,
    pub young: Colour,
    pub newborn: Colour,
    /// Where a cell has just died.
    pub trail: Colour,
    /// From afar, from the thinnest parts in view to the densest.
    pub densities: [Colour; 4],
    /// The seam of a torus, a wall, and whatever the window highlights.
    pub edge: Colour,
    /// With activity colours: what is changing.
    pub changing: Colour,
    /// With the envelope: what is going to be destroyed. It is unlike any colour of a live cell.
    pub lost: Colour,
}

impl Palette {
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
        self.raised(0.42)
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
            young: self.live,
            newborn: self.live,
            ..self
        }
    }

    pub fn without_trails(self) -> Self {
        let trail = self.dead;
        Self { trail, ..self }
    }

    /// Whether a cell's colour depends on when it last changed.
    pub fn shows_history(&self) -> bool {
        self.newborn != self.live || self.trail != self.dead
    }

    /// The CPU version of `colour_by_age` in shaders/board.wgsl. `glow` is as in `History`.
    pub fn by_age(&self, glow: f32) -> Colour {
        let aged = mix(self.live, self.young, 2.0 * glow);
        mix(aged, self.newborn, 2.0 * glow - 1.0)
    }

    /// The CPU version of `colour_by_density` in shaders/board.wgsl. `place` and `crowding` are as
    /// in `Ramp`.
    pub fn by_density(&self, place: f32, crowding: f32) -> Colour {
        const DEEPEST_DIMMING: f32 = 0.7;
        let mut colour = self.densities[0];
        for (stop, &next) in self.densities[1..].iter().enumerate() {
            colour = mix(colour, next, 3.0 * place - stop as f32);
        }
        let dimming = crowding * DEEPEST_DIMMING * (1.0 - place).powi(2);
        mix(colour, self.dead, dimming)
    }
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
