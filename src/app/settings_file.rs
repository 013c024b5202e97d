//! Reads the settings, and writes them in the background.

use super::settings::{Settings, ZOOM_SENSITIVITIES};
use crate::document::Store;
use crate::host::{Duration, Instant};
use crate::life::Error;
use std::thread::JoinHandle;

/// The settings are written this long after they change, so that a slider's drag is one write.
const WRITE_DELAY: Duration = Duration::from_millis(400);

pub struct SettingsFile {
    store: Store,
    written: Settings,
    /// What was wrong with the file, if the defaults had to stand in.
    pub complaint: Option<Error>,
    due: Option<Instant>,
    writer: Option<JoinHandle<()>>,
}

impl SettingsFile {
    pub fn open(store: Store) -> Self {
        let (mut written, complaint) = match store.read_settings::<Settings>() {
            Ok(settings) => (settings, None),
            Err(error) => (Settings::default(), Some(error)),
        };
        written.zoom_sensitivity = written
            .zoom_sensitivity
            .clamp(*ZOOM_SENSITIVITIES.start(), *ZOOM_SENSITIVITIES.end());
        Self {
            store,
            written,
            complaint,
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
    pub fn keep_soon(&mut self, settings: &Settings, now: Instant) -> Option<Duration> {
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

    pub fn keep_now(&mut self, settings: &Settings) {
        if *settings != self.written {
            self.write(settings);
        }
        if let Some(writer) = self.writer.take() {
            writer.join().ok();
        }
    }

    fn write(&mut self, settings: &Settings) {
        self.written = settings.clone();
        self.due = None;
        let store = self.store.clone();
        let settings = settings.clone();
        let earlier = self.writer.take();
        self.writer = Some(std::thread::spawn(move || {
            if let Some(earlier) = earlier {
                earlier.join().ok();
            }
            // If the folder cannot be written to, the autosave tells the user, once.
            if let Err(error) = store.write_settings(&settings) {
                log::warn!("the settings were not written: {error}");
            }
        }));
    }
}
