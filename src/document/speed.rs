//! How fast a board plays.

use crate::life::{Topology, format_count};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

const PER_SECOND: [u64; 7] = [1, 2, 4, 8, 15, 30, 60];
const FRAMES_A_SECOND: u64 = 60;
/// With flashing limited, the picture changes at most this often in a second.
const CALM_FRAMES_A_SECOND: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Speed {
    /// From one generation a second up to one a frame, and then doubling.
    pub notch: u8,
    /// As fast as the engine goes, whatever the notch.
    pub flat_out: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self {
            notch: 5,
            flat_out: false,
        }
    }
}

impl Speed {
    pub const HIGHEST_NOTCH: u8 = PER_SECOND.len() as u8 - 1 + 48;

    fn doublings(self) -> u32 {
        u32::from(self.notch.min(Self::HIGHEST_NOTCH)).saturating_sub(PER_SECOND.len() as u32 - 1)
    }

    /// The time from one frame's generations to the next's, and how many those are.
    pub fn beat(
        self,
        topology: Topology,
        generation: u64,
        limits_flashing: bool,
    ) -> (Duration, u64) {
        let (beats, generations) = match (self.flat_out, topology) {
            // HashLife has no top speed: it would be at the end of the counter in a blink.
            (true, Topology::Plane) => (
                FRAMES_A_SECOND,
                (generation >> 8).max(1024).next_power_of_two(),
            ),
            (true, _) => (FRAMES_A_SECOND, 720_720),
            (false, _) => (
                PER_SECOND
                    .get(usize::from(self.notch))
                    .copied()
                    .unwrap_or(FRAMES_A_SECOND),
                1 << self.doublings(),
            ),
        };
        if limits_flashing && beats > CALM_FRAMES_A_SECOND {
            // An even number, so that blinkers stand still.
            let calm = (generations.saturating_mul(beats) / CALM_FRAMES_A_SECOND)
                .min(1 << 62)
                .next_multiple_of(2);
            return (Self::frame(true), calm);
        }
        (Duration::from_secs(1) / beats as u32, generations)
    }

    /// The least time between two pictures of a running board.
    pub fn frame(limits_flashing: bool) -> Duration {
        Duration::from_secs(1)
            / if limits_flashing {
                CALM_FRAMES_A_SECOND
            } else {
                FRAMES_A_SECOND
            } as u32
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (PER_SECOND.get(usize::from(self.notch)), self.doublings()) {
            _ if self.flat_out => f.write_str("full speed"),
            (Some(rate), _) => write!(f, "{rate} a second"),
            (None, few @ ..=12) => write!(f, "{} a frame", format_count(1u64 << few)),
            (None, many) => write!(f, "2^{many} a frame"),
        }
    }
}
