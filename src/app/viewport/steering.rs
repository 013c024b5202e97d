//! What changes in the view by itself: the camera as it fits, follows or flies, and the colour
//! ramp.

use crate::app::lanes::GliderLane;
use crate::document::{Course, Status};
use crate::life::{BoardImage, Cell, Rect};
use crate::render::{Camera, Ramp};
use glam::DVec2;

/// The closest zoom of a fitted view, as log2 of the points a cell.
const CLOSEST_FIT: f64 = 4.5;
/// The zoom at which a flight to a cell ends.
const LANDING_ZOOM: f64 = 4.0;
/// A move covers most of its way in this many seconds.
const EASING_TIME: f64 = 0.09;

/// At five points a cell, a glider can be told from its neighbours.
const FIRST_POINTS_PER_CELL: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlightTarget {
    Cell(Cell),
    WholeBoard,
    /// Zooms in on a rectangle. The flight is dropped if showing it would mean zooming out.
    CloserTo(Rect),
}

/// Points out a cell that was flown to, and then fades.
#[derive(Clone, Copy)]
pub struct Ring {
    pub cell: Cell,
    seconds_left: f64,
}

impl Ring {
    /// How long the ring shows after the flight has landed.
    const SECONDS: f64 = 2.0;
    const SECONDS_OF_FADING: f64 = 0.7;

    pub fn opacity(self) -> f32 {
        (self.seconds_left / Self::SECONDS_OF_FADING).min(1.0) as f32
    }
}

/// A spaceship that the camera flies with.
struct FollowedShip {
    course: Course,
    /// How far the ship still is from the middle of the view, in points. None before the first
    /// frame.
    lag: Option<DVec2>,
}

#[derive(Default)]
pub struct Steering {
    /// False until the view has been fitted to the board, or put back where it was.
    pub is_fitted: bool,
    /// The next fit shows only the middle of a large board.
    pub starts_close: bool,
    /// The next fit shows these cells.
    pub first_area: Option<Rect>,
    pub follows: bool,
    /// The rectangle that following keeps in view. It has some slack, so that the view is steady.
    followed: Option<Rect>,
    ship: Option<FollowedShip>,
    target: Option<FlightTarget>,
    pub ring: Option<Ring>,
}

impl Steering {
    pub fn fly_to(&mut self, target: FlightTarget) {
        // Following the whole pattern is one way of showing the whole board.
        let follows = self.follows && self.ship.is_none() && target == FlightTarget::WholeBoard;
        self.yield_to_user();
        self.follows = follows;
        self.target = (!follows).then_some(target);
        if let FlightTarget::Cell(cell) = target {
            self.is_fitted = true;
            let seconds_left = Ring::SECONDS;
            self.ring = Some(Ring { cell, seconds_left });
        }
    }

    pub fn age_ring(&mut self, seconds: f64) {
        if let (Some(ring), None) = (&mut self.ring, self.target) {
            ring.seconds_left -= seconds;
        }
        self.ring.take_if(|ring| ring.seconds_left <= 0.0);
    }

    pub fn end_flight(&mut self) {
        self.target = None;
    }

    #[cfg(feature = "internals")]
    pub fn is_in_flight(&self) -> bool {
        self.target.is_some()
    }

    pub fn set_following(&mut self, follows: bool) {
        self.yield_to_user();
        self.follows = follows;
    }

    pub fn follow_ship(&mut self, course: Course) {
        self.ship = Some(FollowedShip { course, lag: None });
    }

    pub fn follows_ship(&self) -> bool {
        self.ship.is_some()
    }

    pub fn forget_ship(&mut self) {
        self.ship = None;
    }

    /// Stops all steering, because the user has moved the view.
    pub fn yield_to_user(&mut self) {
        self.follows = false;
        self.ship = None;
        self.target = None;
        self.ring = None;
    }

    /// Moves the camera for one frame, and says whether it needs another. `seconds` is the frame's
    /// length, or None to jump without easing.
    pub fn steer(
        &mut self,
        camera: &mut Camera,
        status: &Status,
        size: DVec2,
        seconds: Option<f64>,
    ) -> bool {
        if !self.is_fitted {
            *camera = match self.first_area {
                Some(area) => Camera::fitting(area, size),
                None => fitted_to_board(status, size),
            };
            if self.starts_close {
                camera.zoom_about(DVec2::ZERO, camera.zoom().max(FIRST_POINTS_PER_CELL.log2()));
            }
            *self = Self {
                is_fitted: true,
                follows: self.follows,
                ..Self::default()
            };
        }
        let share = seconds.map(|seconds| 1.0 - (-seconds / EASING_TIME).exp());
        self.ship.take_if(|ship| !ship.is_on_course(status));
        if let Some(ship) = &mut self.ship {
            return ship.steer(camera, status, share);
        }
        if self.follows
            && let Some(bounds) = status.bounds
        {
            let has_arrived = ease(camera, fitted(self.area_to_follow(bounds), size), share);
            return !has_arrived;
        }
        let has_arrived = match self.target {
            None => return false,
            Some(FlightTarget::Cell(cell)) => fly_toward(camera, cell, size, share),
            Some(FlightTarget::WholeBoard) => ease(camera, fitted_to_board(status, size), share),
            Some(FlightTarget::CloserTo(area)) => {
                let margin = area.width().max(area.height()) / 2 + 12;
                let closer = fitted(area.grown(margin), size);
                if closer.zoom() < camera.zoom() {
                    self.target = None;
                    return true;
                }
                ease(camera, closer, share)
            }
        };
        if has_arrived {
            self.target = None;
        }
        true
    }

    /// The same rectangle as before, for as long as the pattern is inside it and fills enough of
    /// it.
    fn area_to_follow(&mut self, bounds: Rect) -> Rect {
        /// How many times the area of a fresh rectangle the old one may have.
        const MOST_OVERSIZE: u128 = 6;

        let fresh = with_slack(bounds);
        let is_snug =
            |area: &Rect| area.covers(bounds) && area.area() / MOST_OVERSIZE <= fresh.area();
        let area = self.followed.filter(is_snug).unwrap_or(fresh);
        self.followed = Some(area);
        area
    }
}

/// Maps a position within a cell of a turned or mirrored image of the board to the position within
/// the board's own cell.
fn folded_fraction(fraction: DVec2, image: BoardImage) -> DVec2 {
    let back = image.orientation.inverse();
    let [across, down] = [Cell::new(1, 0), Cell::new(0, 1)].map(|step| {
        let turned = back.apply(step);
        DVec2::new(turned.x as f64, turned.y as f64)
    });
    (fraction.x - 0.5) * across + (fraction.y - 0.5) * down + 0.5
}

impl FollowedShip {
    /// A ship survives a twisted edge only if its rule has the twist's symmetry.
    fn is_on_course(&self, status: &Status) -> bool {
        let (cell, _) = self.course.place_at(status.generation);
        status.topology.area().contains(cell) || status.topology.unrolls_under(status.rule)
    }

    /// Pans to the ship, and leaves the zoom to the user. Says whether the ship is still on its way
    /// to the middle.
    fn steer(&mut self, camera: &mut Camera, status: &Status, share: Option<f64>) -> bool {
        let (cell, fraction) = self.course.place_at(status.generation);
        let image = status.topology.image_at(cell).unwrap_or(BoardImage::HOME);
        let cell = image.fold(cell);
        let fraction = folded_fraction(fraction, image);
        let from_middle_of_cell = (fraction - 0.5) * camera.points_per_cell();
        let lag = self
            .lag
            .unwrap_or_else(|| camera.offset_of(cell) + fraction * camera.points_per_cell());
        let lag = lag * share.map_or(0.0, |share| 1.0 - share);
        let lag = if lag.length() < 0.5 { DVec2::ZERO } else { lag };
        self.lag = Some(lag);
        camera.look_at(cell);
        camera.pan(lag - from_middle_of_cell);
        lag != DVec2::ZERO
    }
}

/// Zooms out until the cell is in sight, and then in on the cell. Says whether the camera has
/// arrived.
fn fly_toward(camera: &mut Camera, cell: Cell, size: DVec2, share: Option<f64>) -> bool {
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
    has_arrived && is_in_sight
}

fn fitted_to_board(status: &Status, size: DVec2) -> Camera {
    let glider = GliderLane::on_board(status).and_then(|lane| lane.glider.bounds());
    let whole = status
        .topology
        .extent(Rect::around_both(status.bounds, glider).map(with_slack));
    fitted(whole.unwrap_or(Rect::ORIGIN), size)
}

/// Moves the camera `share` of the way to `target`, or all the way if `share` is None. Says whether
/// it has arrived.
fn ease(camera: &mut Camera, target: Camera, share: Option<f64>) -> bool {
    let (cell, fraction) = target.locate(DVec2::ZERO);
    let way = camera.offset_of(cell) + fraction * camera.points_per_cell();
    let zoom_change = target.zoom() - camera.zoom();
    let is_near = way.length() < 0.5 && zoom_change.abs() < 0.01;
    match share {
        Some(share) if !is_near => {
            camera.pan(-way * share);
            // While zooming in, the target is held where it is on the screen, so that it stays in
            // sight.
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

/// A fit that differs by less than this from the last is noise.
const RAMP_NOISE: f32 = 0.2;
const RAMP_EASING_TIME: f64 = 0.35;

/// The colour ramp on the screen, which follows the fitted one slowly so that colours never jump.
#[derive(Default)]
pub struct SteadyRamp {
    shown: Ramp,
    /// None while no distant view is on the screen, so that the first fit is taken at once.
    goal: Option<Ramp>,
}

impl SteadyRamp {
    pub fn shown(&self) -> Ramp {
        self.shown
    }

    /// Moves toward `fitted` for a frame that lasts `seconds`, and says whether it needs another.
    pub fn follow(&mut self, fitted: Option<Ramp>, seconds: f64) -> bool {
        let Some(fitted) = fitted else {
            self.goal = None;
            return false;
        };
        let goal = match self.goal {
            Some(goal) if goal.distance_to(fitted) < RAMP_NOISE => goal,
            Some(_) => fitted,
            None => {
                self.shown = fitted;
                fitted
            }
        };
        self.goal = Some(goal);
        let share = 1.0 - (-seconds / RAMP_EASING_TIME).exp();
        self.shown = self.shown.toward(goal, share as f32);
        if self.shown.distance_to(goal) < RAMP_NOISE / 10.0 {
            self.shown = goal;
        }
        self.shown != goal
    }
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
            steering.fly_to(FlightTarget::Cell(cell));
            for _ in 0..300 {
                steering.steer(
                    &mut camera,
                    &Status::default(),
                    DVec2::splat(600.0),
                    seconds,
                );
            }
            assert_eq!(camera.centre(), cell);
            assert_eq!(steering.target, None);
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

    fn up_to(high: f32) -> Option<Ramp> {
        Some(Ramp {
            high,
            ..Ramp::default()
        })
    }

    #[test]
    fn noise_is_ignored_and_a_real_change_is_followed_in_small_steps() {
        let mut ramp = SteadyRamp::default();
        assert!(!ramp.follow(up_to(-2.0), 0.02));
        assert!(!ramp.follow(up_to(-2.1), 0.02));
        assert_eq!(ramp.shown().high, -2.0);

        assert!(ramp.follow(up_to(-3.0), 0.02));
        assert!(ramp.shown().high > -2.1);
        let frames = (0..200)
            .take_while(|_| ramp.follow(up_to(-3.0), 0.02))
            .count();
        assert!(frames < 100);
        assert_eq!(ramp.shown().high, -3.0);
    }
}
