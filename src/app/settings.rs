//! What the window remembers: the user's settings, and the view of each board.

use super::action::Tab;
use super::input::gesture::Tool;
use crate::document::{Speed, Store};
use crate::life::{Density, Error};
use crate::render::Camera;
use serde::{Deserialize, Serialize};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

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

/// Writes the settings a moment after they change, so that a slider's drag is one write.
pub(super) struct SettingsFile {
    store: Store,
    pub kept: Settings,
    due: Option<Instant>,
    writer: Option<JoinHandle<()>>,
}

impl SettingsFile {
    /// Also gives what was wrong with the file, if the defaults had to stand in.
    pub fn open(store: Store) -> (Self, Option<Error>) {
        let read = store.read_settings::<Settings>();
        let mut kept = read.clone().unwrap_or_default();
        kept.zoom_sensitivity = kept.zoom_sensitivity.clamp(0.25, 4.0);
        (
            Self {
                store,
                kept,
                due: None,
                writer: None,
            },
            read.err(),
        )
    }

    /// Gives how soon to call again, while a change is waiting.
    pub fn keep_soon(&mut self, settings: &Settings) -> Option<Duration> {
        const DELAY: Duration = Duration::from_millis(400);
        if *settings == self.kept {
            return None;
        }
        if Instant::now() < *self.due.get_or_insert(Instant::now() + DELAY) {
            return Some(DELAY);
        }
        self.write(settings);
        None
    }

    pub fn keep_now(&mut self, settings: &Settings) {
        if *settings != self.kept {
            self.write(settings);
        }
        self.writer.take().map(JoinHandle::join);
    }

    fn write(&mut self, settings: &Settings) {
        (self.kept, self.due) = (settings.clone(), None);
        let (store, settings, earlier) = (self.store.clone(), settings.clone(), self.writer.take());
        self.writer = Some(std::thread::spawn(move || {
            earlier.map(JoinHandle::join);
            // If the folder cannot be written to, the autosave says so, once.
            store.write_settings(&settings).ok();
        }));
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
