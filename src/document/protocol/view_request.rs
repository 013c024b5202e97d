//! What the window wants of the board from moment to moment: what it shows, and how fast it plays.

use crate::document::history::Paste;
use crate::engine::Layers;
use crate::host::Duration;
use crate::life::{Rect, Rule, Topology, format_count};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The generations per second at each of the lowest notches of `Speed`.
const SLOW_RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// Each notch above those doubles the generations per frame, up to this many times.
const MOST_DOUBLINGS: u8 = 48;
const FRAMES_PER_SECOND: u32 = 60;
/// With flashing limited, the picture changes at most this often in a second.
const CALM_FRAMES_PER_SECOND: u32 = 3;
/// The generations in a beat at full speed on a bounded board. A GPU pass runs up to 16
/// generations, and 1 to 16 all divide this, so no beat ends with a short pass.
const FLAT_OUT_GENERATIONS: u64 = 720_720;
/// Leaves room to round a beat up without overflow.
const MOST_CALM_GENERATIONS: u64 = 1 << 62;

/// The part of the board that is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VisibleRegion {
    pub area: Rect,
    /// Cells are counted in blocks of side 2^level.
    pub level: u32,
    pub layers: Layers,
}

/// A request for the *envelope*: every cell that is alive now or in the next `GENERATIONS`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Envelope {
    /// The pattern in hand. The envelope includes it, to preview what dropping it would do.
    pub with_paste: Option<Paste>,
    /// The rule that the paste would switch to.
    pub with_rule: Option<Rule>,
}

impl Envelope {
    pub const GENERATIONS: u64 = 512;
}

/// What a frame of the window takes from the work that it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameCost {
    #[default]
    Slight,
    /// A software adapter draws it, on the cores that do the work.
    Heavy,
}

impl FrameCost {
    /// Long work, such as a jump, is shown less often than play, so that it ends sooner.
    pub fn progress_interval(self) -> Duration {
        match self {
            Self::Slight => Duration::from_millis(250),
            Self::Heavy => Duration::from_millis(800),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewRequest {
    pub speed: Speed,
    /// A playing board advances by a multiple of this many generations between pictures.
    pub step_size: u64,
    pub limits_flashing: bool,
    pub frame_cost: FrameCost,
    /// None until the window knows what it shows.
    pub region: Option<VisibleRegion>,
    /// Asks for the region's *glows*: a value for each cell that gives its age, its trail or its
    /// mark in the envelope. The region's level must then be 0.
    pub wants_glows: bool,
    pub envelope: Option<Envelope>,
    /// The region to fit the colour ramp to. None unless the view is far enough out to be coloured
    /// by density.
    pub distant: Option<VisibleRegion>,
    pub selection: Option<Rect>,
    /// The area whose cells are wanted in `Status::close_up`, for counting neighbours.
    pub close_up: Option<Rect>,
    pub wants_overview: bool,
    pub compares: bool,
    /// The lessons hide the board, so it does not advance.
    pub is_away: bool,
    /// The window's camera, speed and so on. It is written with each save, and comes back in
    /// `Event::Loaded`.
    pub view_to_keep: serde_json::Value,
}

impl ViewRequest {
    /// Whether the board is on screen. If not, it does not play.
    pub fn is_watching(&self) -> bool {
        self.region.is_some() && !self.is_away
    }

    /// The same with no activity colours; None if it has none.
    pub fn without_changes(&self) -> Option<Self> {
        let mut region = self
            .region
            .filter(|region| region.layers == Layers::CellsAndChanges)?;
        region.layers = Layers::Cells;
        Some(Self {
            region: Some(region),
            ..self.clone()
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Speed {
    /// The position on the speed slider. The lowest notches are `SLOW_RATES`, and each notch above
    /// those doubles the generations per frame.
    pub notch: u8,
    /// As fast as the engine goes, whatever the notch.
    pub flat_out: bool,
}

/// One turn of a playing board: it runs some generations, is shown, and waits out the interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beat {
    pub interval: Duration,
    pub generations: u64,
}

impl Beat {
    /// Rounds the generations up to a multiple of `step_size`. With flashing limited, an even
    /// number of generations stays even, so that blinkers stand still.
    pub fn in_steps_of(self, step_size: u64, limits_flashing: bool) -> Self {
        let stays_even = limits_flashing && self.generations.is_multiple_of(2);
        let unit = if stays_even && !step_size.is_multiple_of(2) {
            step_size.saturating_mul(2)
        } else {
            step_size
        };
        let whole_steps = self.generations.checked_next_multiple_of(unit);
        Self {
            generations: whole_steps.unwrap_or(self.generations),
            ..self
        }
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::at_notch(5)
    }
}

impl Speed {
    const ONE_A_FRAME: u8 = SLOW_RATES.len() as u8 - 1;
    pub const HIGHEST_NOTCH: u8 = Self::ONE_A_FRAME + MOST_DOUBLINGS;

    pub const fn at_notch(notch: u8) -> Self {
        Self {
            notch,
            flat_out: false,
        }
    }

    pub fn faster(self) -> Self {
        let notch = self.notch.saturating_add(1).min(Self::HIGHEST_NOTCH);
        Self { notch, ..self }
    }

    /// From full speed, the first step down is to the notch that was set.
    pub fn slower(self) -> Self {
        let notch = if self.flat_out {
            self.notch
        } else {
            self.notch.saturating_sub(1)
        };
        Self::at_notch(notch)
    }

    fn doublings(self) -> u8 {
        self.notch
            .min(Self::HIGHEST_NOTCH)
            .saturating_sub(Self::ONE_A_FRAME)
    }

    fn slow_rate(self) -> Option<u32> {
        SLOW_RATES.get(usize::from(self.notch)).copied()
    }

    pub fn beat(self, topology: Topology, generation: u64, limits_flashing: bool) -> Beat {
        let (beats_per_second, generations) = if self.flat_out {
            (
                FRAMES_PER_SECOND,
                flat_out_generations(topology, generation),
            )
        } else {
            (
                self.slow_rate().unwrap_or(FRAMES_PER_SECOND),
                1 << self.doublings(),
            )
        };
        if !limits_flashing || beats_per_second <= CALM_FRAMES_PER_SECOND {
            let interval = Duration::from_secs(1) / beats_per_second;
            return Beat {
                interval,
                generations,
            };
        }
        let generations_per_second = generations.saturating_mul(beats_per_second.into());
        let generations_per_calm_frame =
            (generations_per_second / u64::from(CALM_FRAMES_PER_SECOND)).min(MOST_CALM_GENERATIONS);
        // An even number, so that blinkers stand still.
        Beat {
            interval: Self::frame(limits_flashing),
            generations: generations_per_calm_frame.next_multiple_of(2),
        }
    }

    /// The least time between two pictures of a running board.
    pub fn frame(limits_flashing: bool) -> Duration {
        let frames = if limits_flashing {
            CALM_FRAMES_PER_SECOND
        } else {
            FRAMES_PER_SECOND
        };
        Duration::from_secs(1) / frames
    }
}

/// The generations in one beat at full speed.
fn flat_out_generations(topology: Topology, generation: u64) -> u64 {
    const MOST_BEATS_TO_DOUBLE: u64 = 256;
    const FEWEST_GENERATIONS: u64 = 1024;

    match topology {
        Topology::Wrap(_) | Topology::Dead(_) | Topology::Surface(_) | Topology::Tube(_) => {
            FLAT_OUT_GENERATIONS
        }
        // Without a limit, HashLife would reach the last possible generation at once. So a beat is
        // a fixed share of the generation, rounded up to a power of two, which suits HashLife.
        Topology::Plane => (generation / MOST_BEATS_TO_DOUBLE)
            .max(FEWEST_GENERATIONS)
            .next_power_of_two(),
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.flat_out {
            return f.write_str("full speed");
        }
        match (self.slow_rate(), self.doublings()) {
            (Some(rate), _) => write!(f, "{rate} a second"),
            (None, few @ ..=12) => write!(f, "{} a frame", format_count(1u64 << few)),
            (None, many) => write!(f, "2^{many} a frame"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notches_go_from_one_a_second_to_2_to_the_48_a_frame() {
        assert_eq!(Speed::at_notch(0).slower().to_string(), "1 a second");
        assert_eq!(Speed::at_notch(6).faster().to_string(), "2 a frame");
        assert_eq!(
            Speed::at_notch(u8::MAX).faster().to_string(),
            "2^48 a frame"
        );
    }

    #[test]
    fn an_odd_step_does_not_set_blinkers_flashing() {
        let beat = Speed::at_notch(5).beat(Topology::Plane, 0, true);
        assert_eq!(beat.in_steps_of(15, true).generations, 30);
    }

    #[test]
    fn limited_flashing_keeps_the_speed_in_three_even_beats_a_second() {
        let beat = Speed::at_notch(5).beat(Topology::Plane, 0, true);
        assert_eq!(
            beat,
            Beat {
                interval: Duration::from_secs(1) / 3,
                generations: 10
            }
        );
    }
}
