//! Turns a proof of what a pattern does into its `Identity`.

use super::emission::Emitter;
use super::identity::{Identity, IdentityKind};
use crate::analysis::apgcode::{apgcode, common_name};
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::analysis::recurrence::Recurrence;
use crate::analysis::runner::PatternRunner;
use crate::life::{Cell, Result, Topology, least_common_multiple};
use gcd::Gcd;
use rustc_hash::FxHashMap;

/// The objects that a pattern ends as. Their first phases are those of generation `seen_at`.
pub struct FinalObjects<'a> {
    pub objects: &'a [Orbit],
    pub seen_at: u64,
}

impl FinalObjects<'_> {
    /// The objects' cells at a generation, extrapolated forward or back from `seen_at`.
    pub fn cells_at(&self, generation: u64) -> Vec<Cell> {
        cells_of_all(self.objects, generation as i64 - self.seen_at as i64)
    }

    pub fn population_at(&self, generation: u64) -> u64 {
        let age = generation as i64 - self.seen_at as i64;
        self.objects
            .iter()
            .map(|object| object.phase_at(age).len() as u64)
            .sum()
    }

    /// `lifespan` is the first generation at which the pattern is just these objects.
    pub fn describe(&self, lifespan: u64, runner: &PatternRunner<'_>) -> Result<Identity> {
        let Some(first) = self.objects.first() else {
            return Ok(Identity::dies(lifespan));
        };
        let velocity = first.track().velocity();
        let is_as_fast = |object: &Orbit| object.track().velocity() == velocity;
        if lifespan > 0 || !self.objects.iter().all(is_as_fast) {
            return Ok(self.as_settling(lifespan));
        }

        let period = self.common_period();
        let cycles = period as i64 / first.period();
        let shift = Cell::new(first.shift.x * cycles, first.shift.y * cycles);
        describe_repeat(runner, &self.cells_at(0), Recurrence { period, shift })
    }

    /// The least common multiple of the objects' periods.
    fn common_period(&self) -> u64 {
        let periods = self.objects.iter().map(|object| object.period() as u64);
        periods.fold(1, least_common_multiple)
    }

    /// The period is that of the ash, or if there is none, that of the ships.
    fn as_settling(&self, lifespan: u64) -> Identity {
        let period = match self.objects.iter().find(|object| !object.is_moving()) {
            Some(ash) => ash.period() as u64,
            None => self.common_period(),
        };
        let ships = self.objects.iter().filter(|object| object.is_moving());
        Identity {
            kind: IdentityKind::Settles,
            period: Some(period),
            lifespan: Some(lifespan),
            final_population: Some(self.population_at(lifespan)),
            escaping_spaceships: Some(ships.count()),
            ..Identity::default()
        }
    }
}

pub fn describe_emitters(emitters: &[Emitter]) -> Identity {
    let [emitter] = emitters else {
        let steps = emitters.iter().map(|emitter| emitter.least_step);
        let fastest = steps.max_by(Recurrence::compare_speeds);
        return fastest.map_or_else(Identity::default, |step| {
            moving(IdentityKind::LinearGrowth, step)
        });
    };
    if emitter.draws_wick {
        describe_stretch(emitter.least_step)
    } else if emitter.least_step.shift == Cell::default() {
        Identity::standing(IdentityKind::Gun, emitter.least_step.period)
    } else if emitter.leaves_ash() {
        moving(IdentityKind::Puffer, emitter.least_step)
    } else {
        moving(IdentityKind::Rake, emitter.least_step)
    }
}

pub fn describe_stretch(step: Recurrence) -> Identity {
    moving(IdentityKind::LinearGrowth, step)
}

fn moving(kind: IdentityKind, Recurrence { period, shift }: Recurrence) -> Identity {
    Identity {
        kind,
        period: Some(period),
        displacement: Some([shift.x, shift.y]),
        speed: Some(speed_text(shift, period)),
        ..Identity::default()
    }
}

pub fn describe_recurrence(recurrence: Recurrence) -> Identity {
    if recurrence.shift != Cell::default() {
        moving(IdentityKind::Spaceship, recurrence)
    } else if recurrence.period > 1 {
        Identity::standing(IdentityKind::Oscillator, recurrence.period)
    } else {
        Identity::standing(IdentityKind::StillLife, 1)
    }
}

/// Describes cells that come back. Only what stands alone on the plane has a code.
pub fn describe_repeat(
    runner: &PatternRunner<'_>,
    cells: &[Cell],
    recurrence: Recurrence,
) -> Result<Identity> {
    let mut identity = describe_recurrence(recurrence);
    let Some(orbit) = runner.orbit_of(cells, recurrence)? else {
        return Ok(identity);
    };
    if identity.kind == IdentityKind::Oscillator {
        identity.heat = Some(heat(&orbit));
        identity.volatility = Some(volatility(&orbit));
    }
    if runner.topology == Topology::Plane {
        identity.apgcode = apgcode(&orbit, runner.rule);
        let code = identity.apgcode.as_deref();
        identity.name = code.and_then(|code| common_name(code, runner.rule));
    }
    Ok(identity)
}

/// The cells that change in a generation, on average. Over a period as many die as are born.
fn heat(orbit: &Orbit) -> f64 {
    let mut deaths = 0;
    for (generation, phase) in (0..).zip(&orbit.phases) {
        let next = orbit.phase_at(generation + 1);
        deaths += phase
            .iter()
            .filter(|cell| next.binary_search(cell).is_err())
            .count();
    }
    2.0 * deaths as f64 / orbit.period() as f64
}

/// Of the cells that are ever alive, the share that is not always alive.
fn volatility(orbit: &Orbit) -> f64 {
    let mut phases_alive: FxHashMap<Cell, i64> = FxHashMap::default();
    for &cell in orbit.phases.iter().flatten() {
        *phases_alive.entry(cell).or_default() += 1;
    }
    let rotor = phases_alive
        .values()
        .filter(|&&count| count < orbit.period());
    rotor.count() as f64 / phases_alive.len() as f64
}

/// The speed as a fraction of c, which is one cell a generation. By custom an oblique speed is not
/// reduced.
fn speed_text(shift: Cell, period: u64) -> String {
    let across = shift.x.unsigned_abs();
    let down = shift.y.unsigned_abs();
    let long = across.max(down);
    let short = across.min(down);
    let direction = if short == 0 {
        "orthogonal"
    } else if short == long {
        "diagonal"
    } else {
        return format!("({long},{short})c/{period}");
    };
    let common = long.gcd(period);
    match (long / common, period / common) {
        (1, 1) => format!("c {direction}"),
        (1, generations) => format!("c/{generations} {direction}"),
        (cells, 1) => format!("{cells}c {direction}"),
        (cells, generations) => format!("{cells}c/{generations} {direction}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_written_as_is_customary() {
        assert_eq!(speed_text(Cell::new(0, -2), 4), "c/2 orthogonal");
        assert_eq!(speed_text(Cell::new(-1, 1), 4), "c/4 diagonal");
        assert_eq!(speed_text(Cell::new(2, 0), 7), "2c/7 orthogonal");
        assert_eq!(speed_text(Cell::new(1, 0), 1), "c orthogonal");
        assert_eq!(speed_text(Cell::new(-1, 2), 6), "(2,1)c/6");
    }
}
