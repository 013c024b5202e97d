//! An object that comes back when it is left alone on the plane: its phases, its motion, and
//! whether it will ever meet another.

use super::cell_lists::{shift_between, sorted};
use crate::life::{Cell, REACH, Rect};

/// One period of an object. After its last phase it has its first again, moved by `shift`.
#[derive(Clone, Debug)]
pub struct Orbit {
    /// There is at least one, and each is sorted.
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

impl Orbit {
    /// The orbit of phases that may cover its period more than once.
    pub fn with_least_period(mut phases: Vec<Vec<Cell>>, mut shift: Cell) -> Self {
        for period in 1..phases.len() {
            if let Some(earlier_shift) = shift_between(&phases[0], &phases[period]) {
                phases.truncate(period);
                shift = earlier_shift;
                break;
            }
        }
        Self { phases, shift }
    }

    pub fn first_phase(&self) -> &[Cell] {
        &self.phases[0]
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn is_moving(&self) -> bool {
        self.shift != Cell::default()
    }

    /// The object's phase at a generation, where it was in the first cycle.
    pub fn phase_at(&self, generation: i64) -> &[Cell] {
        &self.phases[generation.rem_euclid(self.period()) as usize]
    }

    /// The object's cells at `generation`, which may be negative.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> + '_ {
        let cycles = generation.div_euclid(self.period());
        let phase = self.phase_at(generation);
        let dx = cycles * self.shift.x;
        let dy = cycles * self.shift.y;
        phase.iter().map(move |cell| cell.offset(dx, dy))
    }

    pub fn track(&self) -> Track {
        Track::around(&self.phases, self.shift)
    }

    /// False proves that `other` never comes within reach. A ship can pass between the cells of
    /// what stands still.
    pub fn may_meet(&self, other: Track) -> bool {
        let meets_cell = |&cell: &Cell| other.may_meet(Track::standing(Rect::of_cell(cell)));
        other.may_meet(self.track())
            && (self.is_moving() || self.phases.iter().flatten().any(meets_cell))
    }
}

/// The cells of all these objects at a generation, sorted, assuming that they do not interact.
pub fn cells_of_all(orbits: &[Orbit], generation: i64) -> Vec<Cell> {
    sorted(orbits.iter().flat_map(|orbit| orbit.cells_at(generation)))
}

/// A box that moves steadily and always holds an object.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    x: Span,
    y: Span,
}

/// A track along one axis: its first and last cell now, and the cells that it moves a generation.
#[derive(Clone, Copy, Debug)]
struct Span {
    low: f64,
    high: f64,
    velocity: f64,
}

/// The times from `first` to `last`, in generations from now.
struct Times {
    first: f64,
    last: f64,
}

impl Track {
    /// The smallest track that holds an object with these phases, which then starts again after
    /// `shift`.
    pub fn around(phases: &[Vec<Cell>], shift: Cell) -> Self {
        let period = phases.len() as f64;
        let mut x = Span::empty(shift.x as f64 / period);
        let mut y = Span::empty(shift.y as f64 / period);
        for (generation, phase) in phases.iter().enumerate() {
            for cell in phase {
                x.include(cell.x, generation);
                y.include(cell.y, generation);
            }
        }
        Self { x, y }
    }

    pub fn standing(area: Rect) -> Self {
        Self::moving(area, [0.0; 2])
    }

    pub fn moving(area: Rect, [dx, dy]: [f64; 2]) -> Self {
        Self {
            x: Span::new(area.left, area.right - 1, dx),
            y: Span::new(area.top, area.bottom - 1, dy),
        }
    }

    pub fn moved(self, shift: Cell, times: u64) -> Self {
        Self {
            x: self.x.moved(shift.x as f64 * times as f64),
            y: self.y.moved(shift.y as f64 * times as f64),
        }
    }

    pub fn after(self, generations: f64) -> Self {
        Self {
            x: self.x.after(generations),
            y: self.y.after(generations),
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self {
            x: self.x.grown(margin),
            y: self.y.grown(margin),
        }
    }

    /// The whole cells that it touches now.
    pub fn area(self) -> Rect {
        Rect {
            left: self.x.low.floor() as i64,
            top: self.y.low.floor() as i64,
            right: self.x.high.ceil() as i64 + 1,
            bottom: self.y.high.ceil() as i64 + 1,
        }
    }

    pub fn velocity(self) -> [f64; 2] {
        [self.x.velocity, self.y.velocity]
    }

    /// False proves that the two never come within reach of each other, from now on: for that they
    /// would have to be within reach along both axes at one time.
    pub fn may_meet(self, other: Self) -> bool {
        let Some(along_x) = self.x.times_within_reach(other.x) else {
            return false;
        };
        let Some(along_y) = self.y.times_within_reach(other.y) else {
            return false;
        };
        let first = along_x.first.max(along_y.first).max(0.0);
        let last = along_x.last.min(along_y.last);
        first <= last
    }

    /// As `may_meet`, for `first` and all the copies of it that a source will ever give off. The
    /// source is at `first` now, and has this velocity.
    ///
    /// Seen from this track, those copies lie in a cone, between the source's path and that of
    /// `first`. A cone misses a box only if a side of one of them runs between the two.
    pub fn may_meet_stream(self, first: Self, source_velocity: [f64; 2]) -> bool {
        /// So that rounding cannot turn a touch into a miss.
        const SLACK: f64 = 1e-6;
        let relative = |[dx, dy]: [f64; 2]| [dx - self.x.velocity, dy - self.y.velocity];
        let edges = [relative(source_velocity), relative(first.velocity())];
        let [left, right] = first.x.gains_within_reach(self.x);
        let [top, bottom] = first.y.gains_within_reach(self.y);
        let corners = [[left, top], [right, top], [left, bottom], [right, bottom]];

        let separates = |[nx, ny]: [f64; 2]| {
            let along = |[x, y]: [f64; 2]| x * nx + y * ny;
            edges.into_iter().all(|edge| along(edge) <= 0.0)
                && corners.into_iter().all(|corner| along(corner) > SLACK)
        };
        let mut normals = [[1.0, 0.0], [0.0, 1.0]]
            .into_iter()
            .chain(edges.map(|[x, y]| [-y, x]));
        !normals.any(|[x, y]| separates([x, y]) || separates([-x, -y]))
    }
}

/// Whether a straight line separates two sets of tracks for ever. Anything that one set gives off,
/// at the velocity of one of its members, then stays on that set's side too.
pub fn part_for_ever(first: &[Track], second: &[Track]) -> bool {
    let normals = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
    let mut normals = normals.into_iter().flat_map(|[x, y]| [[x, y], [-x, -y]]);
    normals.any(|[x, y]| {
        let (front, speed) = front_along(first, [x, y]);
        let (other_front, other_speed) = front_along(second, [-x, -y]);
        front + other_front < -2.0 * REACH as f64 && speed + other_speed <= 0.0
    })
}

/// How far any of the tracks reaches in a direction, and how fast any of them goes that way.
fn front_along(tracks: &[Track], [x, y]: [f64; 2]) -> (f64, f64) {
    let reach = |span: Span, factor: f64| (span.low * factor).max(span.high * factor);
    let mut front = f64::NEG_INFINITY;
    let mut speed = f64::NEG_INFINITY;
    for track in tracks {
        front = front.max(reach(track.x, x) + reach(track.y, y));
        speed = speed.max(track.x.velocity * x + track.y.velocity * y);
    }
    (front, speed)
}

impl Span {
    fn empty(velocity: f64) -> Self {
        Self {
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            velocity,
        }
    }

    fn new(low: i64, high: i64, velocity: f64) -> Self {
        Self {
            low: low as f64,
            high: high as f64,
            velocity,
        }
    }

    /// Widens the span so that it holds `position` at `generation`.
    fn include(&mut self, position: i64, generation: usize) {
        let position_now = position as f64 - self.velocity * generation as f64;
        self.low = self.low.min(position_now);
        self.high = self.high.max(position_now);
    }

    fn after(self, generations: f64) -> Self {
        self.moved(self.velocity * generations)
    }

    fn moved(self, distance: f64) -> Self {
        Self {
            low: self.low + distance,
            high: self.high + distance,
            velocity: self.velocity,
        }
    }

    fn grown(self, margin: f64) -> Self {
        Self {
            low: self.low - margin,
            high: self.high + margin,
            velocity: self.velocity,
        }
    }

    /// The least and the most that this span can gain on the other, and be within reach of it.
    fn gains_within_reach(self, other: Self) -> [f64; 2] {
        let least = other.low - self.high - REACH as f64;
        let most = other.high - self.low + REACH as f64;
        [least, most]
    }

    fn times_within_reach(self, other: Self) -> Option<Times> {
        let [least_gain, most_gain] = self.gains_within_reach(other);
        let gain_per_generation = self.velocity - other.velocity;
        if gain_per_generation == 0.0 {
            let always = Times {
                first: f64::NEG_INFINITY,
                last: f64::INFINITY,
            };
            return (least_gain..=most_gain).contains(&0.0).then_some(always);
        }
        let one_end = least_gain / gain_per_generation;
        let other_end = most_gain / gain_per_generation;
        Some(Times {
            first: one_end.min(other_end),
            last: one_end.max(other_end),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::recurrence::find_short_orbit;
    use crate::analysis::testing::{GLIDER, drawn};
    use crate::life::Rule;

    #[test]
    fn a_glider_is_found_only_given_its_whole_period() {
        let cells = drawn(GLIDER, 0, 0);
        assert!(find_short_orbit(&cells, Rule::LIFE, 3).is_none());
        let orbit = find_short_orbit(&cells, Rule::LIFE, 4).unwrap();
        assert_eq!(orbit.period(), 4);
        assert_eq!(orbit.shift, Cell::new(1, 1));
    }

    #[test]
    fn an_orbit_runs_backward_too() {
        let orbit = find_short_orbit(&drawn(GLIDER, 0, 0), Rule::LIFE, 4).unwrap();
        assert_eq!(cells_of_all(&[orbit], -8), drawn(GLIDER, -2, -2));
    }

    #[test]
    fn what_becomes_a_block_is_no_orbit() {
        assert!(find_short_orbit(&drawn("OO/O", 0, 0), Rule::LIFE, 10).is_none());
    }

    fn standing_at(x: i64, y: i64) -> Track {
        Track::standing(Rect::of_cell(Cell::new(x, y)))
    }

    fn from_origin_to_south_east() -> Track {
        Track::around(&[vec![Cell::default()]], Cell::new(1, 1))
    }

    #[test]
    fn standing_cells_meet_if_they_share_a_neighbour() {
        assert!(standing_at(0, 0).may_meet(standing_at(2, -2)));
        assert!(!standing_at(0, 0).may_meet(standing_at(3, 0)));
    }

    #[test]
    fn a_rakes_stream_sweeps_all_between_its_path_and_its_first_ships() {
        let is_hit =
            |x, y| standing_at(x, y).may_meet_stream(from_origin_to_south_east(), [0.5, 0.0]);
        assert!(is_hit(1_000_000, 10));
        assert!(is_hit(1_000_000, 999_990));
        assert!(!is_hit(1_000_000, -3));
        assert!(!is_hit(1_000_000, 1_000_005));
        assert!(!is_hit(-3, 0));
    }

    #[test]
    fn a_ship_meets_only_what_lies_ahead_in_its_lane() {
        let ship = from_origin_to_south_east();
        assert!(ship.may_meet(standing_at(100, 104)));
        assert!(!ship.may_meet(standing_at(100, 105)));
        assert!(!ship.after(103.0).may_meet(standing_at(100, 100)));
    }
}
