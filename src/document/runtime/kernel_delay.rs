//! OpenGL, a browser and a software driver can do nothing else while they compile. So a board that
//! stays on one of them through a change of rule stands still until the clicks have stopped, and
//! only the last rule is compiled.

use crate::host::{Duration, Instant};

/// Longer than the time between two clicks in the rule editor, and short enough to wait for.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KernelDelay {
    Over,
    /// It begins at the next tick, since the change itself may take long on a large board.
    Wanted,
    Until(Instant),
}

impl KernelDelay {
    pub fn tick(&mut self, now: Instant) {
        match *self {
            Self::Wanted => *self = Self::Until(now + DELAY),
            Self::Until(end) if end <= now => *self = Self::Over,
            Self::Until(_) | Self::Over => {}
        }
    }

    /// When it next needs a tick.
    pub fn due(self, now: Instant) -> Option<Instant> {
        match self {
            Self::Over => None,
            Self::Wanted => Some(now),
            Self::Until(end) => Some(end),
        }
    }
}
