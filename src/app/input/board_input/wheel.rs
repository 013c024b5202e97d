//! The wheel and the trackpad, and the smooth zoom that a notch of the wheel starts.
//!
//! Every zoom here is a power of two: 1 doubles the size of a cell, and -1 halves it.

use super::pointer::to_dvec2;
use egui::{Event, MouseWheelUnit};
use glam::DVec2;

const ZOOM_PER_NOTCH: f64 = 0.5;
/// For each point that a trackpad scrolls while Ctrl is held.
const ZOOM_PER_POINT: f64 = 0.01;
/// The points that a sideways notch moves the board.
const PAN_PER_NOTCH: f64 = 48.0;
/// In each so many seconds, what is left of a glide shrinks by a factor of e.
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
    pub fn of(event: &Event, zoom_sensitivity: f64) -> Option<Self> {
        if let Event::Zoom(factor) = *event {
            return Some(Self::Zoom(f64::from(factor).log2() * zoom_sensitivity));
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
        match unit {
            MouseWheelUnit::Point if modifiers.ctrl || modifiers.command => {
                Some(Self::Zoom(delta.y * ZOOM_PER_POINT * zoom_sensitivity))
            }
            MouseWheelUnit::Point => Some(Self::Pan(delta)),
            // A glide of no finite length would never end.
            MouseWheelUnit::Line | MouseWheelUnit::Page if !delta.is_finite() => None,
            MouseWheelUnit::Line | MouseWheelUnit::Page => Some(Self::Notches {
                zoom: delta.y * ZOOM_PER_NOTCH * zoom_sensitivity,
                pan: DVec2::new(delta.x * PAN_PER_NOTCH, 0.0),
            }),
        }
    }
}

/// A zoom that is on its way.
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

    /// Takes the share of the zoom that belongs to a frame of this length; none once it is done.
    pub fn advance(&mut self, seconds: f64) -> Option<f64> {
        if self.remaining == 0.0 {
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

    fn scroll(unit: MouseWheelUnit, down: f32, modifiers: Modifiers) -> Option<Scroll> {
        let event = Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, down),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Unknown,
            modifiers,
        };
        Scroll::of(&event, 1.0)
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
