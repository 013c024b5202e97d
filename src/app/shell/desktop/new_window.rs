//! Creates the window, with its size, its place and its icon.
//!
//! winit gives a monitor's whole size, but not the part that a taskbar or a dock leaves free. So
//! room is left for the usual ones.

use crate::app::look::colour;
use crate::app::settings::Settings;
use crate::host::System;
use crate::life::{Error, ErrorKind, Result};
use crate::render::Theme;
use egui::{Vec2, vec2};
use glam::{DVec2, UVec2, dvec2};
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

// All lengths are in logical pixels.
const USUAL_SIZE: DVec2 = dvec2(1200.0, 780.0);
const SMALLEST_SIZE: DVec2 = dvec2(360.0, 360.0);
const LARGEST_SIZE: DVec2 = dvec2(4096.0, 4096.0);

/// The window is hidden at first, until there is something to draw in it.
pub fn create_window(event_loop: &ActiveEventLoop, settings: &Settings) -> Result<Window> {
    // Wayland has no primary monitor.
    let monitor = event_loop
        .primary_monitor()
        .or_else(|| event_loop.available_monitors().next());
    let monitor_size = monitor.as_ref().map(|monitor| {
        let pixels = monitor.size();
        DVec2::new(pixels.width.into(), pixels.height.into()) / monitor.scale_factor()
    });
    let last_size = settings
        .window_size
        .map(|size| UVec2::from(size).as_dvec2());
    let placement = WindowPlacement::on(monitor_size, last_size, System::CURRENT);
    let logical = |size: DVec2| LogicalSize::new(size.x, size.y);
    let mut attributes = Window::default_attributes()
        .with_title("lifeboard")
        .with_visible(false)
        .with_window_icon(Icon::from_rgba(icon(64), 64, 64).ok())
        .with_inner_size(logical(placement.size))
        .with_maximized(settings.is_maximized)
        .with_min_inner_size(logical(placement.smallest_size));
    if let (Some(monitor), Some(corner)) = (monitor, placement.corner) {
        let offset = (corner * monitor.scale_factor()).as_ivec2();
        let origin = monitor.position();
        attributes = attributes.with_position(PhysicalPosition::new(
            origin.x + offset.x,
            origin.y + offset.y,
        ));
    }
    // The name that ties the window to its desktop entry, on X11 and Wayland alike.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
        attributes,
        "lifeboard",
        "lifeboard",
    );
    event_loop
        .create_window(attributes)
        .map_err(|error| Error::new(ErrorKind::Io, format!("the window would not open: {error}")))
}

#[derive(Debug, PartialEq)]
struct WindowPlacement {
    /// Without the title bar.
    size: DVec2,
    smallest_size: DVec2,
    /// The title bar's corner, from the monitor's corner. None where the system keeps a window in
    /// view.
    corner: Option<DVec2>,
}

/// What the window's frame and the system's own bars take of a monitor.
fn taken_by_system(system: System) -> DVec2 {
    match system {
        // A title bar of 32, and a taskbar of 48.
        System::Windows => dvec2(16.0, 88.0),
        // A menu bar of up to 38, a title bar of 28, and a dock of about 80.
        System::MacOs => dvec2(0.0, 150.0),
        // A title bar and two panels; or one panel, and a dock at the side.
        System::Linux | System::Browser => dvec2(80.0, 110.0),
    }
}

impl WindowPlacement {
    /// `last_size` is the size that the window had before, which may have been on another monitor.
    fn on(monitor: Option<DVec2>, last_size: Option<DVec2>, system: System) -> Self {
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

/// A glider, as RGBA with `side` pixels each way.
fn icon(side: usize) -> Vec<u8> {
    const GLIDER: [Vec2; 5] = [
        vec2(0.0, -1.0),
        vec2(1.0, 0.0),
        vec2(-1.0, 1.0),
        vec2(0.0, 1.0),
        vec2(1.0, 1.0),
    ];
    /// The glider's three cells, and half a cell of margin on each side.
    const SIDE_IN_CELLS: f32 = 4.0;
    /// Less than half, to leave a gap between cells.
    const HALF_CELL: f32 = 0.45;

    let from_middle = |pixel: usize| ((pixel as f32 + 0.5) / side as f32 - 0.5) * SIDE_IN_CELLS;
    let mut bytes = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let position = vec2(from_middle(x), from_middle(y));
            let is_inside = |&centre: &Vec2| (position - centre).abs().max_elem() < HALF_CELL;
            let shade = if GLIDER.iter().any(is_inside) {
                Theme::Midnight.palette().live
            } else {
                Theme::Midnight.palette().dead
            };
            bytes.extend(colour(shade).to_array());
        }
    }
    bytes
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
            let placement = WindowPlacement::on(Some(monitor), None, System::Windows);
            let height = placement.size.max(placement.smallest_size).y;
            let bottom = placement.corner.unwrap().y + TITLE_BAR + height;
            assert!(bottom <= monitor.y - TASKBAR, "{placement:?} on {monitor}");
        }
    }

    #[test]
    fn the_last_size_comes_back_unless_the_monitor_has_no_room_for_it() {
        let monitor = dvec2(1920.0, 1080.0);
        let size_after = |last| WindowPlacement::on(Some(monitor), Some(last), System::Linux).size;
        assert_eq!(size_after(dvec2(1900.0, 700.0)), dvec2(1900.0, 700.0));
        assert!(size_after(dvec2(3000.0, 2000.0)).cmplt(monitor).all());
        assert_eq!(size_after(DVec2::ZERO), SMALLEST_SIZE);
    }

    #[test]
    fn a_large_or_unknown_monitor_gets_the_usual_size() {
        for monitor in [Some(dvec2(2560.0, 1440.0)), Some(DVec2::ZERO), None] {
            assert_eq!(
                WindowPlacement::on(monitor, None, System::Linux).size,
                USUAL_SIZE
            );
        }
    }

    #[test]
    fn the_icon_is_a_glider() {
        // At two pixels a cell, the cells' first pixels are 1, 3 and 5.
        let icon = icon(8);
        let is_live =
            |x: usize, y: usize| icon[(y * 8 + x) * 4..][..3] == Theme::Midnight.palette().live;
        let rows = [1, 3, 5].map(|y| [1, 3, 5].map(|x| u8::from(is_live(x, y))));
        assert_eq!(rows, [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
    }
}
