//! The board's colours, and how density turns into brightness.

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub dead: Colour,
    pub live: Colour,
    pub grid: Colour,
    /// The seam of a torus, or a wall.
    pub edge: Colour,
    /// What lies beyond a wall.
    pub outside: Colour,
    /// With activity colours: what is still, and what is changing.
    pub still: Colour,
    pub changing: Colour,
}

impl Palette {
    pub const DARK: Self = Self {
        dead: [13, 17, 23],
        live: [214, 240, 232],
        grid: [38, 46, 57],
        edge: [84, 160, 255],
        outside: [30, 33, 39],
        still: [70, 104, 140],
        changing: [255, 166, 54],
    };
    pub const LIGHT: Self = Self {
        dead: [252, 251, 247],
        live: [20, 38, 52],
        grid: [220, 219, 212],
        edge: [28, 110, 220],
        outside: [226, 226, 222],
        still: [150, 175, 200],
        changing: [214, 64, 0],
    };

    /// The colours from dead to live, in 256 steps.
    pub fn ramp(&self) -> Vec<Colour> {
        let colour_of = |shade: u8| {
            std::array::from_fn(|channel| mix(self.dead[channel], self.live[channel], shade))
        };
        (0..=u8::MAX).map(colour_of).collect()
    }
}

/// `share` 255ths of the way from one value to another, to the nearest.
fn mix(from: u8, to: u8, share: u8) -> u8 {
    let share = u32::from(share);
    let weighted = u32::from(from) * (255 - share) + u32::from(to) * share;
    ((weighted + 127) / 255) as u8
}

/// How far the view is from single cells: 0 at a cell a pixel, and 1 from eight cells a pixel on.
pub fn distance(cells_per_pixel: f64) -> f32 {
    const HALVINGS_TO_AFAR: f64 = 3.0;
    (cells_per_pixel.log2() / HALVINGS_TO_AFAR).clamp(0.0, 1.0) as f32
}

/// The twin of `brightness` in shaders/board.wgsl. Close up it is the share of the pixel that is
/// alive. From afar it still rises with that share, but from a floor, so that one glider shows.
pub fn brightness(density: f32, distance: f32) -> f32 {
    const FLOOR: f32 = 0.36;
    const ABOVE_FLOOR: f32 = 0.64;
    const GAMMA: f32 = 0.6;
    let from_afar = if density > 0.0 {
        FLOOR + ABOVE_FLOOR * density.min(1.0).powf(GAMMA)
    } else {
        0.0
    };
    density + (from_afar - density) * distance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_runs_from_the_dead_colour_to_the_live_one() {
        for palette in [Palette::DARK, Palette::LIGHT] {
            let ramp = palette.ramp();
            assert_eq!(ramp.len(), 256);
            assert_eq!(ramp[0], palette.dead);
            assert_eq!(ramp[255], palette.live);
        }
    }

    #[test]
    fn close_up_brightness_is_the_density() {
        assert_eq!(brightness(0.25, distance(1.0)), 0.25);
    }

    #[test]
    fn from_afar_the_least_life_shows_and_none_does_not() {
        assert!(brightness(1e-12, distance(8.0)) > 0.3);
        assert_eq!(brightness(0.0, distance(8.0)), 0.0);
    }
}
