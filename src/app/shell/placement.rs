//! The size and place that the window opens with.
//!
//! winit tells a monitor's whole size, but not the part that a taskbar or a dock leaves free. So room
//! is left for the usual ones.

use crate::host::System;
use glam::{DVec2, dvec2};

// All lengths are in logical pixels.
const USUAL_SIZE: DVec2 = dvec2(1200.0, 780.0);
const SMALLEST_SIZE: DVec2 = dvec2(640.0, 480.0);
const LARGEST_SIZE: DVec2 = dvec2(4096.0, 4096.0);

#[derive(Debug, PartialEq)]
pub struct Placement {
    /// Without the title bar.
    pub size: DVec2,
    pub smallest_size: DVec2,
    /// Of the title bar, from the monitor's corner. None where the system keeps a window in view.
    pub corner: Option<DVec2>,
}

/// What the window's frame and the system's own bars take of a monitor.
fn taken_by_system(system: System) -> DVec2 {
    match system {
        // A title bar of 32, and a taskbar of 48.
        System::Windows => dvec2(16.0, 88.0),
        // A menu bar of up to 38, a title bar of 28, and a dock of about 80.
        System::MacOs => dvec2(0.0, 150.0),
        // A title bar and two panels; or one panel, and a dock at the side.
        System::Linux => dvec2(80.0, 110.0),
    }
}

impl Placement {
    /// `last_size` is the size that the window had before, which may have been on another monitor.
    pub fn on(monitor: Option<DVec2>, last_size: Option<DVec2>, system: System) -> Self {
        let room = monitor.map(|monitor| monitor - taken_by_system(system));
        // A virtual monitor may have no size at all.
        let room = room.filter(|room| room.cmpge(SMALLEST_SIZE / 2.0).all());
        let wanted = last_size.map_or(USUAL_SIZE, |last| last.clamp(SMALLEST_SIZE, LARGEST_SIZE));
        // The user knows better than we do how much the system's bars leave.
        let still_fits = last_size.is_some() && monitor.is_some_and(|all| wanted.cmple(all).all());
        let size = match room {
            Some(room) if !still_fits => wanted.min(room),
            _ => wanted,
        };
        let corner = match (room, system) {
            // Windows would put it one step down and to the right of the last window.
            (Some(room), System::Windows) => Some((room - size).max(DVec2::ZERO) / 2.0),
            _ => None,
        };
        Self {
            size,
            smallest_size: SMALLEST_SIZE.min(size),
            corner,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_laptops_the_window_ends_above_the_taskbar() {
        const TITLE_BAR: f64 = 32.0;
        const TASKBAR: f64 = 48.0;
        for (pixels, scale) in [
            (dvec2(1920.0, 1080.0), 1.5),
            (dvec2(1920.0, 1080.0), 1.25),
            (dvec2(1366.0, 768.0), 1.0),
            (dvec2(1366.0, 768.0), 1.5),
            (dvec2(3840.0, 2160.0), 2.0),
        ] {
            let monitor = pixels / scale;
            let placement = Placement::on(Some(monitor), None, System::Windows);
            let height = placement.size.max(placement.smallest_size).y;
            let bottom = placement.corner.unwrap().y + TITLE_BAR + height;
            assert!(bottom <= monitor.y - TASKBAR, "{placement:?} on {monitor}");
        }
    }

    #[test]
    fn the_last_size_comes_back_unless_the_monitor_has_no_room_for_it() {
        let monitor = dvec2(1920.0, 1080.0);
        let size_after = |last| Placement::on(Some(monitor), Some(last), System::Linux).size;
        assert_eq!(size_after(dvec2(1900.0, 700.0)), dvec2(1900.0, 700.0));
        assert!(size_after(dvec2(3000.0, 2000.0)).cmplt(monitor).all());
        assert_eq!(size_after(DVec2::ZERO), SMALLEST_SIZE);
    }

    #[test]
    fn a_large_or_unknown_monitor_gets_the_usual_size() {
        for monitor in [Some(dvec2(2560.0, 1440.0)), Some(DVec2::ZERO), None] {
            assert_eq!(Placement::on(monitor, None, System::Linux).size, USUAL_SIZE);
        }
    }
}
