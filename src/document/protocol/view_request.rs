//! What the window wants of the board from moment to moment.

use super::speed::Speed;
use crate::document::history::Paste;
use crate::engine::Layers;
use crate::life::{Rect, Rule};

/// The part of the board that is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VisibleRegion {
    pub area: Rect,
    /// Cells are counted in blocks of side 2^level.
    pub level: u32,
    pub layers: Layers,
}

/// Every cell that is alive now or in the next generations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Envelope {
    /// It is as if the pattern in hand had been dropped, so that the user sees what that would do.
    pub with_paste: Option<Paste>,
    /// The rule that the drop would take up.
    pub with_rule: Option<Rule>,
}

impl Envelope {
    pub const GENERATIONS: u64 = 512;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewRequest {
    pub speed: Speed,
    /// A playing board goes on by a multiple of this at a time.
    pub step_size: u64,
    pub limits_flashing: bool,
    /// None until the window knows what it shows.
    pub region: Option<VisibleRegion>,
    /// The region is to come with its glows. It must then be of single cells.
    pub wants_glows: bool,
    pub envelope: Option<Envelope>,
    /// What is in view, if that is far enough away to need a ramp.
    pub distant: Option<VisibleRegion>,
    pub selection: Option<Rect>,
    /// Cells to hand over exactly, for counting neighbours.
    pub close_up: Option<Rect>,
    pub wants_overview: bool,
    pub compares: bool,
    /// The board is out of sight, and waits where it is.
    pub is_away: bool,
    /// Goes with each save, and comes back in `Event::Loaded`.
    pub view_to_keep: serde_json::Value,
}

impl ViewRequest {
    /// Whether there is anybody to play to.
    pub fn is_watching(&self) -> bool {
        self.region.is_some() && !self.is_away
    }
}
