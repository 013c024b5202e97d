//! Keeps the window drawn, whatever the driver does: with a new surface, a new device, or another
//! adapter.

use super::painter::{FrameContents, Painted, SurfacePainter, TextureLog};
use crate::document::FrameCost;
use crate::engine::{Devices, Work};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Result};
use egui::epaint::textures::TexturesDelta;
use std::sync::Arc;
use std::task::Poll;
use winit::window::Window;

const RETRY_DELAY: Duration = Duration::from_millis(20);
/// The time between tries while there is no device to draw with.
const OUTAGE_FRAME: Duration = Duration::from_millis(100);
/// With no adapter to draw on for this long, the window saves the board and closes.
const LONGEST_OUTAGE: Duration = Duration::from_secs(20);

/// How long frames must fail before their adapter is given up. A display may be away for some
/// seconds, as when a laptop is docked. An adapter that has never drawn is not waited for.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Screen {
    window: Arc<Window>,
    devices: Devices,
    /// None after a failure, until a frame makes a new one.
    painter: Option<SurfacePainter>,
    textures: TextureLog,
    failures: FailedFrames,
    outage_began: Option<Instant>,
}

impl Screen {
    /// Tries each adapter in turn, until one can draw to this window.
    pub fn open(window: Arc<Window>, devices: Devices) -> Result<Self> {
        let mut screen = Self {
            window,
            devices,
            painter: None,
            textures: TextureLog::default(),
            failures: FailedFrames::new(Duration::ZERO),
            outage_began: None,
        };
        while screen.painter.is_none() {
            screen.devices.wait_for(Work::Drawing)?;
            screen.seek_painter()?;
        }
        screen.failures = FailedFrames::new(PATIENCE);
        Ok(screen)
    }

    /// Whether the window has stood still for lack of a device.
    pub fn is_in_outage(&self) -> bool {
        self.outage_began.is_some()
    }

    pub fn frame_cost(&self) -> FrameCost {
        match &self.painter {
            Some(painter) if painter.gpu.is_software() => FrameCost::Heavy,
            _ => FrameCost::Slight,
        }
    }

    /// Lets go of a device that is lost, and says whether there was one.
    pub fn release_lost_device(&mut self) -> bool {
        let is_lost = self
            .painter
            .as_ref()
            .is_some_and(|painter| painter.gpu.is_lost());
        if is_lost {
            self.drop_painter();
        }
        is_lost
    }

    /// Gives how soon to try again, if the frame could not be shown. It fails only when the window
    /// must close.
    pub fn show(
        &mut self,
        frame: &FrameContents<'_>,
        textures: &TexturesDelta,
    ) -> Result<Option<Duration>> {
        if self.painter.is_none() {
            self.seek_painter()?;
        }
        self.textures.record(textures);
        let Some(painter) = &mut self.painter else {
            return Ok(Some(OUTAGE_FRAME));
        };
        match painter.paint(&self.window, frame, textures) {
            Ok(Painted::Shown | Painted::Hidden) => {
                self.failures.clear();
                return Ok(None);
            }
            Ok(Painted::TryAgain) => {}
            Ok(Painted::SurfaceLost) => {
                let error = Error::new(ErrorKind::Device, "its surface is lost again and again");
                self.note_failure(&error, FailedFrames::LOST_SURFACE_WEIGHT);
            }
            Err(error) => self.note_failure(&error, FailedFrames::ERROR_WEIGHT),
        }
        Ok(Some(RETRY_DELAY))
    }

    /// Tries once to make a painter, and does not wait for a driver that is being reset.
    fn seek_painter(&mut self) -> Result<()> {
        let gpu = match self.devices.poll(Work::Drawing) {
            Poll::Ready(Ok(gpu)) => gpu,
            without_device => {
                let began = *self.outage_began.get_or_insert_with(Instant::now);
                return match without_device {
                    Poll::Ready(Err(error)) if began.elapsed() > LONGEST_OUTAGE => {
                        Err(error.at("the window can no longer be drawn"))
                    }
                    _ => Ok(()),
                };
            }
        };
        self.outage_began = None;
        match SurfacePainter::new(gpu, &self.window, &self.textures) {
            Ok(painter) => self.painter = Some(painter),
            Err(error) => self.note_failure(&error, FailedFrames::ERROR_WEIGHT),
        }
        Ok(())
    }

    fn note_failure(&mut self, error: &Error, weight: u32) {
        log::warn!("a frame failed: {error}");
        let now = Instant::now();
        self.failures.add(weight, now);
        if self.failures.are_too_many(now) {
            self.failures.clear();
            self.devices.give_up(Work::Drawing, error);
        }
        // A painter whose device is lost is left for `release_lost_device`, whose caller tells the
        // document.
        if self
            .painter
            .as_ref()
            .is_some_and(|painter| !painter.gpu.is_lost())
        {
            self.drop_painter();
        }
    }

    fn drop_painter(&mut self) {
        if let Some(painter) = self.painter.take() {
            let gpu = painter.gpu.clone();
            gpu.catching_loss(|| drop(painter)).ok();
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.drop_painter();
    }
}

const HIGHEST_FAILURE_SCORE: u32 = 50;

/// The frames that have failed in a row. Each failure adds its weight to a score, and at a high
/// score the adapter is given up.
struct FailedFrames {
    score: u32,
    first_at: Option<Instant>,
    /// However high the score, the failures must go on for this long.
    patience: Duration,
}

impl FailedFrames {
    /// A surface may be lost again and again while a monitor is changed.
    const LOST_SURFACE_WEIGHT: u32 = 1;
    /// Low enough that an adapter which loses its device while stepping is given up for stepping
    /// first, and can still draw.
    const ERROR_WEIGHT: u32 = 8;

    fn new(patience: Duration) -> Self {
        Self {
            score: 0,
            first_at: None,
            patience,
        }
    }

    fn clear(&mut self) {
        *self = Self::new(self.patience);
    }

    fn add(&mut self, weight: u32, now: Instant) {
        self.score += weight;
        self.first_at.get_or_insert(now);
    }

    fn are_too_many(&self, now: Instant) -> bool {
        let have_lasted = |first: Instant| now - first >= self.patience;
        self.score >= HIGHEST_FAILURE_SCORE && self.first_at.is_some_and(have_lasted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_outage_of_the_display_bars_no_adapter() {
        let start = Instant::now();
        let mut failures = FailedFrames::new(PATIENCE);
        failures.add(100 * FailedFrames::ERROR_WEIGHT, start);
        assert!(!failures.are_too_many(start + PATIENCE / 2));
        assert!(failures.are_too_many(start + PATIENCE));
    }

    #[test]
    fn a_few_slow_failures_bar_none_either() {
        let start = Instant::now();
        let mut failures = FailedFrames::new(PATIENCE);
        failures.add(3 * FailedFrames::ERROR_WEIGHT, start);
        assert!(!failures.are_too_many(start + PATIENCE * 10));
    }
}
