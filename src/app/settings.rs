//! What the window remembers: the user's settings, and the view of each board.

use super::action::Tab;
use super::gesture::Tool;
use crate::document::Speed;
use crate::life::Density;
use crate::render::Camera;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Dark,
    Light,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub zoom_sensitivity: f64,
    pub limits_flashing: bool,
    pub shows_grid: bool,
    pub shows_minimap: bool,
    pub shows_activity: bool,
    pub shows_counts: bool,
    pub log_scale: bool,
    pub density: Density,
    pub tool: Tool,
    pub tab: Option<Tab>,
    pub was_welcomed: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            zoom_sensitivity: 1.0,
            limits_flashing: false,
            shows_grid: true,
            shows_minimap: true,
            shows_activity: false,
            shows_counts: false,
            log_scale: false,
            density: Density::HALF,
            tool: Tool::Draw,
            tab: None,
            was_welcomed: false,
        }
    }
}

/// Saved with a board.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptView {
    pub camera: Option<Camera>,
    pub speed: Speed,
    pub playing: bool,
    pub follows: bool,
}

impl KeptView {
    pub fn from_json(json: &serde_json::Value) -> Self {
        Self::deserialize(json).unwrap_or_default()
    }
}
