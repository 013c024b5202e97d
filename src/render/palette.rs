//! The board's colours, and how density turns into brightness.

pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub dead: Colour,
    pub live: Colour,
    pub grid: Colour,
    /// The seam of a torus, or a wall.
    pub edge: Colour,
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
        let mix = |share: u32| {
            std::array::from_fn(|channel| {
                ((u32::from(self.dead[channel]) * (255 - share)
                    + u32::from(self.live[channel]) * share
                    + 127)
                    / 255) as u8
            })
        };
        (0..256).map(mix).collect()
    }
}

/// How far the view is from single cells: 0 at a cell a pixel, and 1 from eight cells a pixel on.
pub fn distance(cells_per_pixel: f64) -> f32 {
    (cells_per_pixel.log2() / 3.0).clamp(0.0, 1.0) as f32
}

/// The twin of `brightness` in shaders/board.wgsl. Close up it is the share of the pixel that is
/// alive. From afar it still rises with that share, but from a floor, so that one glider shows.
pub fn brightness(density: f32, distance: f32) -> f32 {
    let from_afar = if density > 0.0 {
        0.36 + 0.64 * density.min(1.0).powf(0.6)
    } else {
        0.0
    };
    density + (from_afar - density) * distance
}
