//! What the view needs from the document.

use crate::app::context::Mode;
use crate::app::settings::Settings;
use crate::document::{Envelope, Status, ViewRequest, VisibleRegion};
use crate::engine::{Layers, View};
use crate::life::Rect;

/// Glows pass through the CPU, which a view of more cells would hold up.
const MOST_CELLS_WITH_GLOWS: u128 = 1 << 20;

/// The cells that a camera shows.
#[derive(Clone, Copy)]
pub struct InView {
    pub visible: Rect,
    pub level: u32,
}

impl InView {
    pub fn can_show_glows(self, settings: &Settings, mode: Mode) -> bool {
        let is_close = self.level == 0 && self.visible.area() <= MOST_CELLS_WITH_GLOWS;
        is_close && mode == Mode::Board && !settings.shows_activity
    }

    /// Fills in the fields that depend on the camera.
    pub fn request(
        self,
        status: &Status,
        settings: &Settings,
        mode: Mode,
        envelope: Envelope,
    ) -> ViewRequest {
        let layers = if settings.shows_activity {
            Layers::CellsAndChanges
        } else {
            Layers::Cells
        };
        let whole = VisibleRegion {
            area: self.with_margin(),
            level: self.level,
            layers,
        };
        let is_any_on = settings.colours_by_age || settings.shows_trails || settings.shows_envelope;
        let wants_glows = is_any_on && self.can_show_glows(settings, mode);
        // The board's own textures are drawn as they are; only the level matters then.
        let is_direct = matches!(status.view, View::Device(_))
            && mode != Mode::Compare
            && layers == Layers::Cells
            && !wants_glows;
        let area = if is_direct { Rect::ORIGIN } else { whole.area };
        ViewRequest {
            region: Some(VisibleRegion { area, ..whole }),
            wants_glows,
            envelope: (wants_glows && settings.shows_envelope).then_some(envelope),
            distant: (self.level > 0 && layers == Layers::Cells).then_some(whole),
            ..ViewRequest::default()
        }
    }

    /// The visible cells and some more, on a coarse grid, so that most small moves need nothing new.
    fn with_margin(self) -> Rect {
        let grid_level = self.level.min(54) + 6;
        let squares = self.visible.in_blocks(grid_level).grown(1);
        let edge = |square: i64| square.saturating_mul(1 << grid_level);
        let area = Rect {
            left: edge(squares.left),
            top: edge(squares.top),
            right: edge(squares.right),
            bottom: edge(squares.bottom),
        };
        area.intersection(Rect::EVERYWHERE).unwrap_or(self.visible)
    }
}
