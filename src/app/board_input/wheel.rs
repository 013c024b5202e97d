//! The wheel and the trackpad, and the smooth zoom that a notch of the wheel starts.
//!
//! Every zoom here is a power of two: 1 doubles the size of a cell, and -1 halves it.

use super::{Scrolling, to_dvec2};
use crate::host::System;
use egui::{Event, MouseWheelUnit};
use glam::DVec2;

const ZOOM_PER_NOTCH: f64 = 0.5;
/// For each point that a trackpad scrolls while Ctrl is held.
const ZOOM_PER_POINT: f64 = 0.01;
/// How many points a notch moves the board, when the wheel pans.
const PAN_PER_NOTCH: f64 = 48.0;
/// The time constant of a glide: in this many seconds, the rest of it shrinks by a factor of e.
const GLIDE_SECONDS: f64 = 0.06;
/// A glide with less than this left ends at once.
const SMALLEST_GLIDE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scroll {
    /// A trackpad moves smoothly by itself, so its zoom is made at once.
    Zoom(f64),
    Pan(DVec2),
    /// A wheel moves in jumps, so its zoom is spread over some frames.
    Notches {
        zoom: f64,
        pan: DVec2,
    },
}

impl Scroll {
    pub fn of(event: &Event, scrolling: Scrolling, system: System) -> Option<Self> {
        let zoom = |amount: f64| amount * scrolling.zoom_sensitivity;
        if let Event::Zoom(factor) = *event {
            // macOS can give a pinch that is not a number.
            let by = f64::from(factor).log2();
            return by.is_finite().then(|| Self::Zoom(zoom(by)));
        }
        let Event::MouseWheel {
            unit,
            delta,
            modifiers,
            ..
        } = *event
        else {
            return None;
        };
        let delta = to_dvec2(delta);
        // A glide of no finite length would never end.
        if !delta.is_finite() {
            return None;
        }
        // Windows gives a pinch as Ctrl and the wheel.
        let has_zoom_key = modifiers.ctrl || modifiers.command;
        Some(match unit {
            MouseWheelUnit::Point if has_zoom_key => Self::Zoom(zoom(delta.y * ZOOM_PER_POINT)),
            MouseWheelUnit::Point => Self::Pan(delta),
            MouseWheelUnit::Line | MouseWheelUnit::Page => {
                let notches = notches_of(delta, system);
                if scrolling.wheel_pans && !has_zoom_key {
                    Self::Pan(notches * PAN_PER_NOTCH)
                } else {
                    Self::Notches {
                        zoom: zoom(notches.y * ZOOM_PER_NOTCH),
                        pan: DVec2::new(notches.x * PAN_PER_NOTCH, 0.0),
                    }
                }
            }
        })
    }
}

/// macOS gives each notch as anything from a tenth of a line to dozens, by how fast the wheel
/// turns.
fn notches_of(lines: DVec2, system: System) -> DVec2 {
    match system {
        System::MacOs => lines.map(|lines| if lines == 0.0 { 0.0 } else { lines.signum() }),
        System::Linux | System::Windows | System::Browser => lines,
    }
}

/// A zoom that is spread over several frames.
#[derive(Default)]
pub struct Glide {
    /// The point that stays still, from the middle of the view.
    pub about: DVec2,
    remaining: f64,
}

impl Glide {
    pub fn add(&mut self, about: DVec2, zoom: f64) {
        self.about = about;
        self.remaining += zoom;
    }

    pub fn is_moving(&self) -> bool {
        self.remaining != 0.0
    }

    /// Takes the share of the zoom that belongs to a frame of this length; none once it is done.
    pub fn advance(&mut self, seconds: f64) -> Option<f64> {
        if !self.is_moving() {
            return None;
        }
        let share = if self.remaining.abs() < SMALLEST_GLIDE {
            1.0
        } else {
            1.0 - (-seconds / GLIDE_SECONDS).exp()
        };
        let zoom = self.remaining * share;
        self.remaining -= zoom;
        Some(zoom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::{Modifiers, MouseWheelSource, TouchPhase};

    const USUAL: Scrolling = Scrolling {
        zoom_sensitivity: 1.0,
        wheel_pans: false,
    };

    fn event(unit: MouseWheelUnit, down: f32, modifiers: Modifiers) -> Event {
        Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, down),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Unknown,
            modifiers,
        }
    }

    fn scroll(unit: MouseWheelUnit, down: f32, modifiers: Modifiers) -> Option<Scroll> {
        Scroll::of(&event(unit, down, modifiers), USUAL, System::Linux)
    }

    #[test]
    fn a_wheel_that_is_set_to_pan_still_zooms_with_ctrl() {
        let scrolling = Scrolling {
            wheel_pans: true,
            ..USUAL
        };
        let turn = |modifiers| {
            Scroll::of(
                &event(MouseWheelUnit::Line, 0.5, modifiers),
                scrolling,
                System::Windows,
            )
        };
        assert_eq!(
            turn(Modifiers::NONE),
            Some(Scroll::Pan(DVec2::new(0.0, 24.0)))
        );
        assert!(matches!(
            turn(Modifiers::CTRL),
            Some(Scroll::Notches { zoom: 0.25, .. })
        ));
    }

    #[test]
    fn on_a_mac_a_notch_counts_as_one_however_fast_it_comes() {
        for lines in [0.1, 1.0, 30.0] {
            assert_eq!(
                notches_of(DVec2::new(0.0, -lines), System::MacOs),
                DVec2::NEG_Y
            );
        }
    }

    #[test]
    fn a_pinch_that_reports_no_number_is_ignored() {
        assert_eq!(
            Scroll::of(&Event::Zoom(f32::NAN), USUAL, System::MacOs),
            None
        );
    }

    #[test]
    fn a_trackpad_pans_unless_ctrl_is_held() {
        let plain = scroll(MouseWheelUnit::Point, 100.0, Modifiers::NONE);
        assert_eq!(plain, Some(Scroll::Pan(DVec2::new(0.0, 100.0))));
        let with_ctrl = scroll(MouseWheelUnit::Point, 100.0, Modifiers::CTRL);
        assert_eq!(with_ctrl, Some(Scroll::Zoom(1.0)));
    }

    #[test]
    fn two_notches_of_a_wheel_double_the_cells() {
        let expected = Scroll::Notches {
            zoom: 1.0,
            pan: DVec2::ZERO,
        };
        assert_eq!(
            scroll(MouseWheelUnit::Line, 2.0, Modifiers::NONE),
            Some(expected)
        );
    }

    #[test]
    fn a_wheel_that_reports_no_number_is_ignored() {
        assert_eq!(
            scroll(MouseWheelUnit::Line, f32::NAN, Modifiers::NONE),
            None
        );
    }

    #[test]
    fn within_half_a_second_a_glide_has_made_all_of_its_zoom_and_ended() {
        let mut glide = Glide::default();
        glide.add(DVec2::ZERO, 1.0);
        glide.add(DVec2::ZERO, 0.5);
        let mut total = 0.0;
        for _ in 0..30 {
            total += glide.advance(1.0 / 60.0).unwrap_or(0.0);
        }
        assert!((total - 1.5).abs() < 1e-12, "{total}");
        assert_eq!(glide.advance(1.0 / 60.0), None);
    }
}
