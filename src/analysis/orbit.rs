//! Small objects by themselves on the plane: their phases, their motion, and whether two will meet.

use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rect, Rule, Topology};

/// Cells at most this far apart share a neighbour, and so may act on each other.
pub const REACH: i64 = 2;

/// An object that comes back, moved by `shift`. Each phase's cells are sorted.
#[derive(Clone, Debug)]
pub struct Orbit {
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

pub fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

/// The generations after these cells, each sorted.
pub fn descendants(cells: &[Cell], rule: Rule) -> impl Iterator<Item = Vec<Cell>> + use<> {
    let mut live: LiveCells = cells.iter().copied().collect();
    std::iter::from_fn(move || {
        live = sparse::step(&live, rule, Topology::Plane);
        Some(sorted(live.iter().copied()))
    })
}

/// How far `later` is from `first`, if it has the same shape. Both are sorted.
pub fn shift_between(first: &[Cell], later: &[Cell]) -> Option<Cell> {
    let shift = Cell::new(later.first()?.x - first.first()?.x, later[0].y - first[0].y);
    (first.len() == later.len()
        && first
            .iter()
            .zip(later)
            .all(|(a, b)| a.offset(shift.x, shift.y) == *b))
    .then_some(shift)
}

/// Splits cells into groups, none of which has a cell within `reach` of another's.
pub fn clusters(cells: impl IntoIterator<Item = Cell>, reach: i64) -> Vec<Vec<Cell>> {
    let seeds = sorted(cells);
    let mut left: LiveCells = seeds.iter().copied().collect();
    let grow = |seed: Cell| {
        let (mut cluster, mut visited) = (vec![left.take(&seed)?], 0);
        while let Some(&cell) = cluster.get(visited) {
            cluster.extend(
                Rect::of_cell(cell)
                    .grown(reach)
                    .positions()
                    .filter_map(|near| left.take(&near)),
            );
            visited += 1;
        }
        Some(sorted(cluster))
    };
    seeds.into_iter().filter_map(grow).collect()
}

impl Orbit {
    /// Runs the cells until they come back, for at most `longest` generations.
    pub fn find(cells: &[Cell], rule: Rule, longest: usize) -> Option<Self> {
        let mut phases = vec![sorted(cells.iter().copied())];
        for phase in descendants(cells, rule).take(longest) {
            if let Some(shift) = shift_between(&phases[0], &phase) {
                return Some(Self { phases, shift });
            }
            // What has died, has frozen into something else, or is exploding will not come back.
            if phase.is_empty()
                || phases.iter().rev().take(2).any(|earlier| *earlier == phase)
                || phase.len() > 8 * cells.len() + 64
            {
                return None;
            }
            phases.push(phase);
        }
        None
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn is_moving(&self) -> bool {
        self.shift != Cell::default()
    }

    /// Its cells so many generations on; or back, had it always been alone.
    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = Cell> + '_ {
        let laps = generation.div_euclid(self.period());
        self.phases[generation.rem_euclid(self.period()) as usize]
            .iter()
            .map(move |cell| cell.offset(laps * self.shift.x, laps * self.shift.y))
    }

    pub fn track(&self) -> Track {
        let speed = [self.shift.x, self.shift.y].map(|cells| cells as f64 / self.period() as f64);
        let mut track = Track {
            from: [f64::INFINITY; 2],
            to: [f64::NEG_INFINITY; 2],
            speed,
        };
        for (generation, phase) in self.phases.iter().enumerate() {
            for (axis, at) in phase.iter().flat_map(|cell| [(0, cell.x), (1, cell.y)]) {
                let at_start = at as f64 - speed[axis] * generation as f64;
                (track.from[axis], track.to[axis]) =
                    (track.from[axis].min(at_start), track.to[axis].max(at_start));
            }
        }
        track
    }
}

/// A box that moves steadily and always holds an object.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    from: [f64; 2],
    to: [f64; 2],
    pub speed: [f64; 2],
}

impl Track {
    pub fn standing(area: Rect) -> Self {
        Self {
            from: [area.left as f64, area.top as f64],
            to: [(area.right - 1) as f64, (area.bottom - 1) as f64],
            speed: [0.0; 2],
        }
    }

    pub fn after(self, generations: f64) -> Self {
        let moved =
            |corner: [f64; 2]| [0, 1].map(|axis| corner[axis] + self.speed[axis] * generations);
        Self {
            from: moved(self.from),
            to: moved(self.to),
            ..self
        }
    }

    /// False proves that the two never come within reach of each other, from now on.
    pub fn may_meet(self, other: Self) -> bool {
        let (mut first, mut last) = (0.0f64, f64::INFINITY);
        for axis in 0..2 {
            // They overlap along this axis while `low <= closing * time <= high`.
            let (low, high) = (
                other.from[axis] - self.to[axis] - REACH as f64,
                other.to[axis] - self.from[axis] + REACH as f64,
            );
            let closing = self.speed[axis] - other.speed[axis];
            if closing != 0.0 {
                let (a, b) = (low / closing, high / closing);
                (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        first <= last
    }
}
