//! From the objects that a pattern ends as, to what it is called.

use super::context::{Context, cells_of};
use super::identity::{Identity, Kind};
use crate::analysis::apgcode::apgcode;
use crate::analysis::names::common_name;
use crate::analysis::orbit::{Orbit, cells_of_all};
use crate::engine::EngineKind;
use crate::life::{Cell, Result, Rule};

/// The objects that a pattern ends as. Their first phases are those of generation `seen_at`.
struct Ending<'a> {
    objects: &'a [Orbit],
    seen_at: u64,
}

/// Describes the pattern that starts as `start`, and is just these objects at generation `seen_at`.
pub fn describe(
    context: &Context<'_>,
    start: &[Cell],
    objects: &[Orbit],
    seen_at: u64,
) -> Result<Identity> {
    let all_phases = objects.iter().flat_map(|object| &object.phases);
    let _objects_memory =
        context.reserve_cells(all_phases.map(|phase| phase.len() as u64).sum())?;
    let ending = Ending { objects, seen_at };
    let lifespan = ending.first_generation(context, start)?;
    let Some(first) = objects.first() else {
        return Ok(Identity::dies(lifespan));
    };
    let velocity = first.track().velocity();
    let moves_as_one = objects
        .iter()
        .all(|object| object.track().velocity() == velocity);
    if lifespan > 0 || !moves_as_one {
        return Ok(ending.as_settling(lifespan));
    }

    let period = ending.common_period();
    let _phases_memory = context.reserve_cells(period.saturating_mul(start.len() as u64))?;
    let cycles = period as i64 / first.period();
    let whole = Orbit {
        phases: (0..period).map(|phase| ending.cells_at(phase)).collect(),
        shift: Cell::new(first.shift.x * cycles, first.shift.y * cycles),
    };
    Ok(describe_object(&whole, context.rule))
}

impl Ending<'_> {
    /// The objects' cells at a generation, had they always been there.
    fn cells_at(&self, generation: u64) -> Vec<Cell> {
        cells_of_all(self.objects, generation as i64 - self.seen_at as i64)
    }

    /// The first generation at which the pattern is just these objects. It is so at every later
    /// one too, which allows a binary search.
    fn first_generation(&self, context: &Context<'_>, start: &[Cell]) -> Result<u64> {
        let mut earliest = 0;
        let mut latest = self.seen_at;
        while earliest < latest {
            let middle = earliest.midpoint(latest);
            let mut board = context.board(start, EngineKind::Auto)?;
            board.advance(middle, context.progress)?;
            let population = board.count()?.population as u64;
            let _lists_memory = context.reserve_cells(2 * population)?;
            if cells_of(&mut board)? == self.cells_at(middle) {
                latest = middle;
            } else {
                earliest = middle + 1;
            }
        }
        Ok(latest)
    }

    /// The least common multiple of the objects' periods.
    fn common_period(&self) -> u64 {
        let mut common = 1;
        for object in self.objects {
            let period = object.period() as u64;
            common = common / greatest_common_divisor(common, period) * period;
        }
        common
    }

    /// The period is that of what stays behind, if anything does.
    fn as_settling(&self, lifespan: u64) -> Identity {
        let period = match self.objects.iter().find(|object| !object.is_moving()) {
            Some(ash) => ash.period() as u64,
            None => self.common_period(),
        };
        let ships = self.objects.iter().filter(|object| object.is_moving());
        Identity {
            kind: Kind::Settles,
            period: Some(period),
            lifespan: Some(lifespan),
            final_population: Some(self.cells_at(lifespan).len() as u64),
            escaping_spaceships: Some(ships.count()),
            ..Identity::default()
        }
    }
}

fn describe_object(orbit: &Orbit, rule: Rule) -> Identity {
    let period = orbit.period() as u64;
    let apgcode = apgcode(orbit);
    let mut identity = Identity {
        period: Some(period),
        name: apgcode.as_ref().and_then(|code| common_name(code, rule)),
        apgcode,
        ..Identity::default()
    };
    if orbit.is_moving() {
        identity.kind = Kind::Spaceship;
        identity.displacement = Some([orbit.shift.x, orbit.shift.y]);
        identity.speed = Some(speed_text(orbit.shift, period));
    } else if period > 1 {
        identity.kind = Kind::Oscillator;
    } else {
        identity.kind = Kind::StillLife;
    }
    identity
}

/// As a fraction of c, which is one cell a generation. By custom an oblique speed is not reduced.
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
    let common = greatest_common_divisor(long, period);
    match (long / common, period / common) {
        (1, 1) => format!("c {direction}"),
        (1, generations) => format!("c/{generations} {direction}"),
        (cells, 1) => format!("{cells}c {direction}"),
        (cells, generations) => format!("{cells}c/{generations} {direction}"),
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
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
