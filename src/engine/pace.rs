//! How an engine trades speed against handing back often.

use crate::host::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How long an engine works before it hands back.
    pub slice: Duration,
    /// How long HashLife stays on one step before it tries shorter ones.
    pub patience: Duration,
    /// How long a GPU steps a busy board before it looks for a faster kernel.
    pub time_before_tuning: Duration,
    /// How many step kernels a GPU keeps from earlier boards and rules. A script may go round many rules; a
    /// window is open all day, and has time to compile.
    pub kernels_kept: usize,
    /// How long a jump may count the board for its graph, before stepping has to pay for more.
    pub free_counting: Duration,
    /// The board is being drawn as it runs.
    pub is_watched: bool,
}

impl Pace {
    pub const BATCH: Self = Self {
        slice: Duration::from_millis(20),
        patience: Duration::from_secs(2),
        time_before_tuning: Duration::from_secs(3),
        kernels_kept: 256,
        free_counting: Duration::from_millis(150),
        is_watched: false,
    };
    pub const INTERACTIVE: Self = Self {
        slice: Duration::from_millis(6),
        patience: Duration::from_millis(150),
        time_before_tuning: Duration::from_secs(3),
        kernels_kept: 8,
        free_counting: Duration::from_millis(150),
        is_watched: true,
    };
}
