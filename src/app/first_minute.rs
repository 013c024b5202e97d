//! Leads a newcomer to a blank board, a glider, and its flight. The step follows from what the
//! board is, so the user may get there in any way.

use super::lanes::cells_of_built_in;
use super::settings::Settings;
use crate::document::{Speed, Status};
use crate::life::{Rect, Rule, TileMap};
use std::sync::LazyLock;

/// Slow enough to see the glider tumble, and for it to stay in view for some seconds.
pub const GLIDER_SPEED: Speed = Speed::at_notch(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstStep {
    FindBlankBoard,
    Draw,
    Play,
    WatchGlider,
    /// The user has played something of their own.
    WatchDrawing,
}

#[derive(Default)]
pub struct FirstMinute {
    /// At its first generation, the board had the glider and nothing else.
    has_drawn_glider: bool,
}

/// The cells that are outlined for the user to draw.
pub fn glider() -> &'static TileMap {
    static GLIDER: LazyLock<TileMap> = LazyLock::new(|| cells_of_built_in("glider").moved(-1, -1));
    &GLIDER
}

fn is_led(settings: &Settings, status: &Status) -> bool {
    !settings.was_welcomed && status.began_blank && status.rule == Rule::LIFE
}

/// The cells that `watch` needs in `Status::close_up`.
pub fn area_to_watch(settings: &Settings, status: &Status) -> Option<Rect> {
    glider().bounds().filter(|_| is_led(settings, status))
}

impl FirstMinute {
    /// Says whether the glider has just been finished.
    pub fn watch(&mut self, settings: &Settings, status: &Status) -> bool {
        let had_drawn_glider = self.has_drawn_glider;
        if is_led(settings, status) && status.generation == status.first_generation {
            let has_its_cells = status
                .close_up
                .as_ref()
                .is_some_and(|near| near.cells == *glider());
            self.has_drawn_glider = has_its_cells && status.bounds == glider().bounds();
        }
        self.has_drawn_glider && !had_drawn_glider
    }

    pub fn step(&self, settings: &Settings, status: &Status) -> Option<FirstStep> {
        if settings.was_welcomed || !status.is_ready {
            return None;
        }
        let has_run = status.generation > status.first_generation;
        Some(match (has_run, self.has_drawn_glider) {
            _ if !is_led(settings, status) => FirstStep::FindBlankBoard,
            _ if status.population == Some(0) && status.is_blank => FirstStep::Draw,
            (false, false) => FirstStep::Draw,
            (false, true) => FirstStep::Play,
            (true, true) => FirstStep::WatchGlider,
            (true, false) => FirstStep::WatchDrawing,
        })
    }
}
