//! The themes, each a name for a palette.

use super::palette::{Palette, ThemeColours};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    #[serde(alias = "dark")]
    Midnight,
    Ember,
    Aurora,
    Signal,
    #[serde(alias = "light")]
    Paper,
    Frost,
}

impl Theme {
    pub const ALL: [Self; 6] = [
        Self::Midnight,
        Self::Ember,
        Self::Aurora,
        Self::Signal,
        Self::Paper,
        Self::Frost,
    ];

    /// As it is typed, and as settings store it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Midnight => "midnight",
            Self::Ember => "ember",
            Self::Aurora => "aurora",
            Self::Signal => "signal",
            Self::Paper => "paper",
            Self::Frost => "frost",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Midnight => "Blue and gold on the night sky",
            Self::Ember => "Coals and flames",
            Self::Aurora => "Green and violet on black",
            Self::Signal => "Blue and yellow alone, for colour-blind eyes",
            Self::Paper => "Ink on warm white",
            Self::Frost => "Sea colours on cold white",
        }
    }

    /// As the window shows it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Midnight => "Midnight",
            Self::Ember => "Ember",
            Self::Aurora => "Aurora",
            Self::Signal => "Signal (colour-blind safe)",
            Self::Paper => "Paper",
            Self::Frost => "Frost",
        }
    }

    pub const fn palette(self) -> Palette {
        match self {
            Self::Midnight => MIDNIGHT,
            Self::Ember => EMBER,
            Self::Aurora => AURORA,
            Self::Signal => SIGNAL,
            Self::Paper => PAPER,
            Self::Frost => FROST,
        }
    }
}

const MIDNIGHT: Palette = Palette::of(ThemeColours {
    dead: [10, 13, 24],
    heat: [
        [112, 170, 255],
        [206, 140, 255],
        [255, 172, 90],
        [255, 244, 176],
    ],
    trail: [88, 92, 104],
    edge: [96, 165, 250],
    lost: [255, 50, 70],
});

const EMBER: Palette = Palette::of(ThemeColours {
    dead: [18, 10, 10],
    heat: [
        [255, 124, 104],
        [255, 158, 68],
        [255, 212, 84],
        [255, 252, 224],
    ],
    trail: [96, 88, 86],
    edge: [255, 146, 76],
    lost: [60, 200, 255],
});

const AURORA: Palette = Palette::of(ThemeColours {
    dead: [5, 15, 16],
    heat: [
        [64, 206, 140],
        [96, 210, 244],
        [216, 168, 255],
        [255, 236, 246],
    ],
    trail: [82, 94, 94],
    edge: [64, 206, 170],
    lost: [255, 76, 70],
});

/// Its colours differ in brightness and along the axis from blue to yellow, and never from red to
/// green.
const SIGNAL: Palette = Palette::of(ThemeColours {
    dead: [0, 0, 0],
    heat: [
        [86, 164, 244],
        [168, 188, 216],
        [236, 214, 92],
        [255, 255, 186],
    ],
    trail: [84, 84, 84],
    edge: [86, 164, 244],
    lost: [255, 116, 0],
});

const PAPER: Palette = Palette::of(ThemeColours {
    dead: [252, 250, 244],
    heat: [[18, 76, 164], [98, 40, 152], [160, 20, 66], [64, 14, 10]],
    trail: [196, 194, 188],
    edge: [24, 96, 204],
    lost: [255, 50, 0],
});

const FROST: Palette = Palette::of(ThemeColours {
    dead: [245, 250, 253],
    heat: [[0, 90, 84], [16, 70, 172], [112, 26, 152], [48, 8, 50]],
    trail: [188, 194, 198],
    edge: [0, 112, 150],
    lost: [240, 40, 20],
});

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::palette::contrast;

    #[test]
    fn a_theme_is_stored_under_its_name() {
        for theme in Theme::ALL {
            assert_eq!(serde_json::to_value(theme).unwrap(), theme.name());
        }
    }

    #[test]
    fn a_live_cell_has_a_contrast_of_seven_at_every_age_and_density() {
        for theme in Theme::ALL {
            let palette = theme.palette();
            for share in (0..=100).map(|percent| percent as f32 / 100.0) {
                let by_density = palette.by_density(share, 0.0);
                for colour in [palette.by_age(share), by_density, palette.changing] {
                    let found = contrast(colour, palette.dead);
                    assert!(found >= 7.0, "{theme:?} has {found} for {colour:?}");
                }
            }
        }
    }

    #[test]
    fn a_lost_cell_stands_out_from_the_background_the_envelope_and_every_age() {
        for theme in Theme::ALL {
            let palette = theme.palette();
            assert!(contrast(palette.lost, palette.dead) >= 3.0, "{theme:?}");
            let ages = (0..=10).map(|tenths| palette.by_age(tenths as f32 / 10.0));
            for other in ages.chain([palette.envelope(), palette.outcome(), palette.trail]) {
                let channels = other.into_iter().zip(palette.lost);
                let distance: u32 = channels.map(|(a, b)| u32::from(a.abs_diff(b))).sum();
                assert!(distance >= 120, "{theme:?} has {distance} to {other:?}");
            }
        }
    }

    #[test]
    fn the_colour_blind_theme_can_be_read_by_brightness_alone() {
        let palette = Theme::Signal.palette();
        let colours = [&[palette.trail][..], &palette.heat].concat();
        let contrasts = colours.iter().map(|&colour| contrast(colour, palette.dead));
        assert!(contrasts.is_sorted_by(|dim, bright| 1.25 * dim < *bright));
    }

    #[test]
    fn a_trail_is_a_faint_grey_so_that_it_is_not_taken_for_a_live_cell() {
        for theme in Theme::ALL {
            let palette = theme.palette();
            let mut channels = palette.trail;
            channels.sort_unstable();
            assert!(channels[2] - channels[0] <= 16, "{theme:?}");
            assert!(contrast(palette.trail, palette.dead) < 3.0, "{theme:?}");
        }
    }
}
