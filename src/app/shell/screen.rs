//! Keeps the window drawn, whatever the driver does: with a new surface, a new device, or another
//! adapter.

use super::painter::{FrameContents, Painted, SurfacePainter, TextureLog};
use crate::engine::{Devices, Work};
use crate::host::{Duration, Instant};
use crate::life::{Error, ErrorKind, Result};
use egui::epaint::textures::TexturesDelta;
use std::sync::Arc;
use std::task::Poll;
use winit::window::Window;

const RETRY_DELAY: Duration = Duration::from_millis(20);
const OUTAGE_FRAME: Duration = Duration::from_millis(100);
/// With no adapter to draw on for this long, the window saves the board and closes.
const LONGEST_OUTAGE: Duration = Duration::from_secs(20);

/// A display may be away for some seconds, as when a laptop is docked. An adapter that has never
/// drawn is not waited for.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Screen {
    window: Arc<Window>,
    devices: Devices,
    /// None after a failure, until a frame makes a new one.
    painter: Option<SurfacePainter>,
    textures: TextureLog,
    strikes: Strikes,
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
            strikes: Strikes::new(Duration::ZERO),
            outage_began: None,
        };
        while screen.painter.is_none() {
            screen.devices.wait_for(Work::Drawing)?;
            screen.seek_painter()?;
        }
        screen.strikes = Strikes::new(PATIENCE);
        Ok(screen)
    }

    /// Whether the window has stood still for lack of a device.
    pub fn is_in_outage(&self) -> bool {
        self.outage_began.is_some()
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
                self.strikes.clear();
                return Ok(None);
            }
            Ok(Painted::TryAgain) => {}
            Ok(Painted::SurfaceLost) => {
                let error = Error::new(ErrorKind::Device, "its surface is lost again and again");
                self.note_failure(&error, Strikes::PER_LOST_SURFACE);
            }
            Err(error) => self.note_failure(&error, Strikes::PER_ERROR),
        }
        Ok(Some(RETRY_DELAY))
    }

    /// Makes one try, and does not wait for a driver that is being reset.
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
            Err(error) => self.note_failure(&error, Strikes::PER_ERROR),
        }
        Ok(())
    }

    fn note_failure(&mut self, error: &Error, strikes: u32) {
        log::warn!("a frame failed: {error}");
        let now = Instant::now();
        self.strikes.add(strikes, now);
        if self.strikes.are_too_many(now) {
            self.strikes.clear();
            self.devices.give_up(Work::Drawing, error);
        }
        // One whose device is lost stays for `release_lost_device`, which has the loss made known.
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

const MOST_STRIKES: u32 = 50;

/// The frames that have failed in a row.
struct Strikes {
    count: u32,
    first_at: Option<Instant>,
    /// However many there are, they must go on for this long.
    patience: Duration,
}

impl Strikes {
    /// A surface may be lost again and again while a monitor is changed.
    const PER_LOST_SURFACE: u32 = 1;
    /// So an adapter whose *steps* lose the device is given up for those first, and can still draw.
    const PER_ERROR: u32 = 8;

    fn new(patience: Duration) -> Self {
        Self {
            count: 0,
            first_at: None,
            patience,
        }
    }

    fn clear(&mut self) {
        *self = Self::new(self.patience);
    }

    fn add(&mut self, strikes: u32, now: Instant) {
        self.count += strikes;
        self.first_at.get_or_insert(now);
    }

    fn are_too_many(&self, now: Instant) -> bool {
        let have_lasted = |first: Instant| now - first >= self.patience;
        self.count >= MOST_STRIKES && self.first_at.is_some_and(have_lasted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_outage_of_the_display_bars_no_adapter() {
        let start = Instant::now();
        let mut strikes = Strikes::new(PATIENCE);
        strikes.add(100 * Strikes::PER_ERROR, start);
        assert!(!strikes.are_too_many(start + PATIENCE / 2));
        assert!(strikes.are_too_many(start + PATIENCE));
    }

    #[test]
    fn a_few_slow_failures_bar_none_either() {
        let start = Instant::now();
        let mut strikes = Strikes::new(PATIENCE);
        strikes.add(3 * Strikes::PER_ERROR, start);
        assert!(!strikes.are_too_many(start + PATIENCE * 10));
    }
}
