//! Identifies a pattern under any rule, by running it until the whole of it comes again, perhaps
//! moved. So it knows still lifes, oscillators and spaceships, and what dies or becomes one of
//! those, but nothing that grows or comes apart.

use super::description::describe_recurrence;
use super::identity::{Identity, IdentityKind};
use super::search::{MOST_CELLS, work_for};
use crate::analysis::recurrence::Recurrence;
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{
    Cell, Family, Pattern, Progress, Rect, Result, StateMap, TileMap, Topology, format_count,
};

/// As with two states, the answer for the plane is given wherever it holds on the board too.
pub fn fate_with_states(
    pattern: &Pattern,
    cells: &TileMap,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    let search = StateSearch {
        pattern,
        limit: max_generations,
        setup: setup.with_engine(EngineKind::Tiles).really_stepping(),
        progress,
    };
    let topology = pattern.topology;
    let unrolled = unrolled(cells, topology);
    let on_plane = search.fate(&unrolled, Topology::Plane)?;
    if topology == Topology::Plane || search.holds_on_board(&on_plane, cells, &unrolled)? {
        return Ok(on_plane);
    }
    Ok(Identity {
        board: Some(topology.to_string()),
        ..search.fate(cells, topology)?
    })
}

/// The cells of a torus in one piece: it is cut open along its widest empty stripe each way.
fn unrolled(cells: &TileMap, topology: Topology) -> TileMap {
    let Topology::Wrap(size) = topology else {
        return cells.clone();
    };
    let first_after_gap = |coordinate: fn(Cell) -> i64, length: i64| {
        let mut taken = Vec::from_iter(cells.cells().map(coordinate));
        taken.sort_unstable();
        let previous = taken.last().map(|last| last - length).into_iter();
        let gaps = taken.iter().zip(previous.chain(taken.iter().copied()));
        let widest = gaps.max_by_key(|(next, previous)| *next - previous);
        widest.map_or(0, |(next, _)| *next)
    };
    let (width, height) = (size.width().into(), size.height().into());
    let left = first_after_gap(|cell| cell.x, width);
    let top = first_after_gap(|cell| cell.y, height);
    let moved = cells.states().map(|(cell, state)| {
        let dx = if cell.x < left { width } else { 0 };
        let dy = if cell.y < top { height } else { 0 };
        (cell.offset(dx, dy), state)
    });
    moved.collect()
}

/// One generation, with its cells moved to the origin if the board lets them move.
#[derive(PartialEq)]
struct Likeness {
    population: u128,
    cells: TileMap,
}

struct StateSearch<'a> {
    pattern: &'a Pattern,
    limit: u64,
    setup: Setup,
    progress: &'a Progress,
}

impl StateSearch<'_> {
    fn start(&self, cells: &TileMap, topology: Topology) -> Result<Board> {
        let pattern = Pattern {
            rule: self.pattern.rule,
            topology,
            ..Pattern::of(cells.clone().into())
        };
        Board::new(&pattern, &self.setup, &Progress::default())
    }

    /// The cells that bear on the future of those that count, and how far they were moved.
    fn likeness_of(&self, board: &mut Board) -> Result<(Likeness, Cell)> {
        let mut cells = board.cells_in(board.topology().area())?;
        if board.rule().has_marks() {
            let without_marks = |state| {
                if state == Family::WALL {
                    state
                } else {
                    state % 2
                }
            };
            cells = cells.converted(&StateMap::from_fn(without_marks));
        }
        let bounds = cells
            .bounds()
            .filter(|_| board.topology() == Topology::Plane);
        let corner = bounds.map_or(Cell::default(), Rect::corner);
        let likeness = Likeness {
            population: board.count()?.population,
            cells: cells.moved(-corner.x, -corner.y),
        };
        Ok((likeness, corner))
    }

    fn fate(&self, cells: &TileMap, topology: Topology) -> Result<Identity> {
        let mut board = self.start(cells, topology)?;
        let recurrence = match self.find_cycle(&mut board) {
            Ok(Some(recurrence)) => recurrence,
            Err(error) if !error.is_too_large() => return Err(error),
            _ => return Ok(Identity::unknown(board.generation().min(self.limit))),
        };
        // Two runs a period apart first agree where the cycle starts.
        let mut behind = self.start(cells, topology)?;
        let mut ahead = self.start(cells, topology)?;
        ahead.advance(recurrence.period, self.progress)?;
        while behind.count()?.population != ahead.count()?.population
            || self.likeness_of(&mut behind)?.0 != self.likeness_of(&mut ahead)?.0
        {
            behind.advance(1, self.progress)?;
            ahead.advance(1, self.progress)?;
        }
        Ok(match (behind.generation(), behind.count()?.population) {
            (lifespan, _) if lifespan > self.limit => Identity::unknown(self.limit),
            (lifespan, 0) => Identity::dies(lifespan),
            (0, _) => describe_recurrence(recurrence),
            (lifespan, population) => Identity {
                kind: IdentityKind::Settles,
                period: Some(recurrence.period),
                lifespan: Some(lifespan),
                final_population: Some(population as u64),
                escaping_spaceships: Some((recurrence.shift != Cell::default()).into()),
                ..Identity::default()
            },
        })
    }

    /// Brent's algorithm, which sees a cycle that closes within the limit by three times that.
    fn find_cycle(&self, board: &mut Board) -> Result<Option<Recurrence>> {
        /// What a generation of a tile costs here, in the units of `work_for`.
        const WORK_PER_TILE: u64 = 4;
        let mut work_left = work_for(board.count()?.population as u64, self.limit);
        let (mut anchor, mut anchor_corner) = self.likeness_of(board)?;
        let mut anchor_generation = 0;
        while board.generation() < self.limit.saturating_mul(3) {
            board.advance(1, self.progress)?;
            let generation = board.generation();
            self.progress.report(generation as f64, self.limit as f64);
            let count = board.count()?;
            let period = generation - anchor_generation;
            if count.population == anchor.population {
                let (likeness, corner) = self.likeness_of(board)?;
                if likeness == anchor {
                    let shift = corner.offset(-anchor_corner.x, -anchor_corner.y);
                    return Ok(Some(Recurrence { period, shift }));
                }
            }
            if period > anchor_generation {
                (anchor, anchor_corner) = self.likeness_of(board)?;
                anchor_generation = generation;
            }
            let work = WORK_PER_TILE * u64::from(board.rule().range()) * (count.most_tiles() + 2);
            if work > work_left || count.occupied > MOST_CELLS.into() {
                log::debug!(
                    "the pattern has grown to {} cells",
                    format_count(count.occupied)
                );
                break;
            }
            work_left -= work;
        }
        Ok(None)
    }

    /// Whether the board runs as the plane does, for all the generations that `identity` covers.
    fn holds_on_board(
        &self,
        identity: &Identity,
        cells: &TileMap,
        unrolled: &TileMap,
    ) -> Result<bool> {
        if identity.kind == IdentityKind::Unknown {
            return Ok(false);
        }
        let topology = self.pattern.topology;
        let mut on_board = self.start(cells, topology)?;
        let mut on_plane = self.start(unrolled, Topology::Plane)?;
        let lifespan = identity.lifespan.unwrap_or(0);
        for stop in [
            lifespan.saturating_sub(1),
            lifespan + identity.period.unwrap_or(0),
        ] {
            on_board.advance(stop - on_board.generation(), self.progress)?;
            on_plane.advance(stop - on_plane.generation(), self.progress)?;
            let plane = on_plane.cells_in(Rect::EVERYWHERE)?;
            let board = on_board.cells_in(topology.area())?;
            let is_on_board = |(position, state)| {
                topology
                    .fold(position)
                    .is_some_and(|cell| board.state(cell) == state)
            };
            if plane.population() != board.population() || !plane.states().all(is_on_board) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
