//! A picture or a GIF, as the window orders it.

use crate::life::Rect;
use crate::render::Palette;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureOrder {
    /// None for the whole pattern.
    pub area: Option<Rect>,
    /// Of its longer side, in pixels.
    pub size: u32,
    /// The size is rounded so that a cell takes a whole number of pixels.
    pub has_whole_cells: bool,
    pub palette: Palette,
    /// The share of a cell's width that a grid line takes; 0 for no grid.
    pub grid_line: f64,
    pub shows_activity: bool,
    /// With this it is a GIF, and without it a PNG.
    pub motion: Option<Motion>,
}

impl PictureOrder {
    /// The pixels that a cell of this rectangle takes, each way.
    pub fn scale_for(&self, area: Rect) -> f64 {
        let exact = f64::from(self.size) / area.width().max(area.height()) as f64;
        if self.has_whole_cells && exact > 1.0 {
            exact.round()
        } else {
            exact
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub frames: u32,
    pub generations_a_frame: u64,
}

impl Motion {
    /// How far away a cell can be and still have a bearing on the last frame.
    pub fn reach(self) -> i64 {
        let generations = self.generations_a_frame.saturating_mul(self.frames.into());
        generations.min(1 << 61) as i64
    }
}
