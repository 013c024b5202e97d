//! What the window remembers: the user's settings, and the view of each board.

use super::board_input::Scrolling;
use super::board_input::gesture::Tool;
use super::keymap::Keymap;
use super::time_axis::TimeView;
use crate::document::{Speed, Store};
use crate::host::{Duration, Instant, Task};
use crate::life::{Density, Error};
use crate::render::{Camera, Palette, Theme};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU64;
use std::ops::RangeInclusive;

pub const ZOOM_SENSITIVITIES: RangeInclusive<f64> = 0.25..=4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThemeChoice {
    #[default]
    System,
    #[serde(untagged)]
    Fixed(Theme),
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SidePage {
    Library,
    Board,
    Rules,
    Look,
    Study,
    Saves,
}

impl SidePage {
    pub const ALL: [Self; 6] = [
        Self::Library,
        Self::Board,
        Self::Rules,
        Self::Look,
        Self::Study,
        Self::Saves,
    ];

    /// Whether opening it puts the cursor in a text field.
    pub fn begins_with_field(self) -> bool {
        matches!(self, Self::Library | Self::Saves)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: ThemeChoice,
    pub zoom_sensitivity: f64,
    /// For a trackpad that cannot be told from a wheel.
    pub wheel_pans: bool,
    pub limits_flashing: bool,
    pub colours_by_age: bool,
    pub shows_trails: bool,
    pub shows_envelope: bool,
    pub shows_caption: bool,
    pub shows_grid: bool,
    pub shows_minimap: bool,
    pub shows_legend: bool,
    pub shows_activity: bool,
    pub shows_counts: bool,
    /// The scale of the population graph.
    pub log_scale: bool,
    /// A click in the rule editor starts a soup again.
    pub restarts_soup: bool,
    /// The density of new soups.
    pub density: Density,
    pub tool: Tool,
    pub keys: Keymap,
    /// None if the side panel is closed.
    #[serde(rename = "tab")]
    pub page: Option<SidePage>,
    /// The folders that the Library offers.
    pub folders: Vec<String>,
    /// Where Copy link points. A page gives its own.
    pub site_address: String,
    pub was_welcomed: bool,
    /// The window's last size when it was not maximized, in points.
    pub window_size: Option<[u32; 2]>,
    pub is_maximized: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: ThemeChoice::System,
            zoom_sensitivity: 1.0,
            wheel_pans: false,
            limits_flashing: false,
            colours_by_age: true,
            shows_trails: true,
            shows_envelope: false,
            shows_caption: true,
            shows_grid: true,
            shows_minimap: true,
            shows_legend: true,
            shows_activity: false,
            shows_counts: false,
            log_scale: false,
            restarts_soup: true,
            density: Density::HALF,
            tool: Tool::Draw,
            keys: Keymap::default(),
            page: None,
            folders: Vec::new(),
            site_address: String::new(),
            was_welcomed: false,
            window_size: None,
            is_maximized: false,
        }
    }
}

impl Settings {
    /// A theme's palette, without the colours that have been switched off.
    pub fn styled(&self, mut palette: Palette) -> Palette {
        if !self.colours_by_age {
            palette = palette.without_ages();
        }
        if !self.shows_trails {
            palette = palette.without_trails();
        }
        palette
    }

    pub fn scrolling(&self) -> Scrolling {
        Scrolling {
            zoom_sensitivity: self.zoom_sensitivity,
            wheel_pans: self.wheel_pans,
        }
    }
}

/// The view that is saved with a board.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedView {
    /// None if the view was still to be fitted.
    pub camera: Option<Camera>,
    pub speed: Speed,
    pub step_size: Option<NonZeroU64>,
    pub playing: bool,
    pub follows: bool,
    pub time: TimeView,
}

impl SavedView {
    pub fn from_json(json: &serde_json::Value) -> Self {
        Self::deserialize(json).unwrap_or_default()
    }

    pub fn step_size(&self) -> u64 {
        self.step_size.map_or(1, NonZeroU64::get)
    }
}

/// The settings are written this long after they change, so that a slider's drag is one write.
const WRITE_DELAY: Duration = Duration::from_millis(400);

/// Reads the settings, and writes them in the background.
pub struct SettingsFile {
    store: Store,
    written: Settings,
    /// What was wrong with the file, if the defaults had to stand in.
    pub read_error: Option<Error>,
    due: Option<Instant>,
    /// The latest write. Each waits for the one before, so the newest settings are written last.
    writer: Option<Task<()>>,
}

impl SettingsFile {
    pub fn open(store: Store) -> Self {
        let (mut written, read_error) = match store.read_settings::<Settings>() {
            Ok(settings) => (settings, None),
            Err(error) => (Settings::default(), Some(error)),
        };
        written.zoom_sensitivity = written
            .zoom_sensitivity
            .clamp(*ZOOM_SENSITIVITIES.start(), *ZOOM_SENSITIVITIES.end());
        Self {
            store,
            written,
            read_error,
            due: None,
            writer: None,
        }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn settings(&self) -> Settings {
        self.written.clone()
    }

    /// Gives how soon to call again, while a change is waiting.
    pub fn save_soon(&mut self, settings: &Settings, now: Instant) -> Option<Duration> {
        if *settings == self.written {
            return None;
        }
        let due = *self.due.get_or_insert(now + WRITE_DELAY);
        if now < due {
            return Some(WRITE_DELAY);
        }
        self.write(settings);
        None
    }

    pub fn save_in_background(&mut self, settings: &Settings) {
        if *settings != self.written {
            self.write(settings);
        }
    }

    pub fn save_now(&mut self, settings: &Settings) {
        self.save_in_background(settings);
        if let Some(writer) = self.writer.take() {
            writer.join();
        }
    }

    fn write(&mut self, settings: &Settings) {
        self.written = settings.clone();
        self.due = None;
        let store = self.store.clone();
        let settings = settings.clone();
        let earlier = self.writer.take();
        self.writer = Some(Task::spawn(move || {
            if let Some(earlier) = earlier {
                earlier.join();
            }
            // If the folder cannot be written to, the autosave tells the user, once.
            if let Err(error) = store.write_settings(&settings) {
                log::warn!("the settings were not written: {error}");
            }
        }));
    }
}
