//! Moves the camera when the user is not: fitting, following a pattern, and flying to a cell.

use crate::document::Status;
use crate::life::{Cell, Rect};
use crate::render::Camera;
use glam::DVec2;

/// A fitted view comes no closer than 2^this points a cell, and a flight lands at the second.
const CLOSEST_FIT: f64 = 4.5;
const LANDING_ZOOM: f64 = 4.0;
/// A move covers most of its way in this many seconds.
const EASING_TIME: f64 = 0.09;

#[derive(Default)]
pub struct Steering {
    /// False until the view has been fitted to the board, or put back where it was.
    pub is_fitted: bool,
    pub follows: bool,
    /// The rectangle that following keeps in view. It has some slack, so that the view is steady.
    followed: Option<Rect>,
    destination: Option<Cell>,
    /// A cell that was flown to, until the view is moved or the board plays on.
    pub marked: Option<Cell>,
}

impl Steering {
    pub fn fly_to(&mut self, cell: Cell) {
        *self = Self {
            is_fitted: true,
            destination: Some(cell),
            marked: Some(cell),
            ..Self::default()
        };
    }

    /// The user has moved the view.
    pub fn let_go(&mut self) {
        self.follows = false;
        self.destination = None;
        self.marked = None;
    }

    /// Moves the camera for one frame, and says whether it needs another. `seconds` is the frame's
    /// length; without it the camera jumps.
    pub fn steer(
        &mut self,
        camera: &mut Camera,
        status: &Status,
        size: DVec2,
        seconds: Option<f64>,
    ) -> bool {
        if !self.is_fitted {
            let whole = status.topology.extent(status.bounds.map(with_slack));
            *camera = fitted(whole.unwrap_or(Rect::ORIGIN), size);
            *self = Self {
                is_fitted: true,
                follows: self.follows,
                ..Self::default()
            };
        }
        if self.follows || (status.playing && self.destination.is_none()) {
            self.marked = None;
        }
        let share = seconds.map(|seconds| 1.0 - (-seconds / EASING_TIME).exp());
        if self.follows
            && let Some(bounds) = status.bounds
        {
            let has_arrived = ease(camera, fitted(self.area_to_follow(bounds), size), share);
            return !has_arrived;
        }
        let Some(cell) = self.destination else {
            return false;
        };
        // Rise far enough to see the way, and come down close.
        let screens_away = camera.offset_of(cell).length() / size.min_element();
        let is_in_sight = screens_away <= 1.0;
        let zoom = if is_in_sight {
            LANDING_ZOOM
        } else {
            camera.zoom() - screens_away.log2() - 1.0
        };
        let mut target = *camera;
        target.look_at(cell);
        target.zoom_about(DVec2::ZERO, zoom);
        let has_arrived = ease(camera, target, share);
        if has_arrived && is_in_sight {
            self.destination = None;
        }
        true
    }

    /// The same rectangle as before, for as long as the pattern is inside it and not lost in it.
    fn area_to_follow(&mut self, bounds: Rect) -> Rect {
        let fresh = with_slack(bounds);
        let is_snug = |area: &Rect| area.covers(bounds) && area.area() / 6 <= fresh.area();
        let area = self.followed.filter(is_snug).unwrap_or(fresh);
        self.followed = Some(area);
        area
    }
}

/// Moves the camera a share of the way, or else all of it. Says whether it has arrived.
fn ease(camera: &mut Camera, target: Camera, share: Option<f64>) -> bool {
    let (cell, fraction) = target.locate(DVec2::ZERO);
    let way = camera.offset_of(cell) + fraction * camera.points_per_cell();
    let zoom_change = target.zoom() - camera.zoom();
    let is_near = way.length() < 0.5 && zoom_change.abs() < 0.01;
    match share {
        Some(share) if !is_near => {
            camera.pan(-way * share);
            // Coming down, the goal is held where it is on the screen, so that it stays in sight.
            let about = if zoom_change > 0.0 {
                way * (1.0 - share)
            } else {
                DVec2::ZERO
            };
            camera.zoom_about(about, camera.zoom() + zoom_change * share);
            false
        }
        _ => {
            *camera = target;
            true
        }
    }
}

fn fitted(area: Rect, size: DVec2) -> Camera {
    let mut camera = Camera::fitting(area, size);
    camera.zoom_about(DVec2::ZERO, camera.zoom().min(CLOSEST_FIT));
    camera
}

fn with_slack(bounds: Rect) -> Rect {
    let slack = bounds.width().max(bounds.height()) / 10 + 6;
    bounds
        .grown(slack)
        .intersection(Rect::EVERYWHERE)
        .unwrap_or(bounds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flight_of_any_length_lands_on_its_cell_within_seconds() {
        for (distance, seconds) in [(5, Some(0.02)), (1 << 60, Some(0.02)), (1 << 60, None)] {
            let cell = Cell::new(distance, -distance);
            let mut camera = Camera::default();
            let mut steering = Steering::default();
            steering.fly_to(cell);
            for _ in 0..300 {
                steering.steer(
                    &mut camera,
                    &Status::default(),
                    DVec2::splat(600.0),
                    seconds,
                );
            }
            assert_eq!(camera.centre(), cell);
            assert_eq!(steering.destination, None);
        }
    }

    #[test]
    fn following_holds_still_while_the_pattern_stays_inside_its_slack() {
        let mut steering = Steering::default();
        let glider = Rect::at(Cell::new(0, 0), 3, 3);
        let first = steering.area_to_follow(glider);
        assert_eq!(steering.area_to_follow(glider.moved(5, 5)), first);
        assert_ne!(steering.area_to_follow(glider.moved(7, 7)), first);
    }
}
