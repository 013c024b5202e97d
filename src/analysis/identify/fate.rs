//! What a pattern is, or what becomes of it, on the plane. Every answer but `unknown` is shown by
//! running the pattern, never guessed from its look.
//!
//! At generations ever further apart, the spaceships that have left for good are set aside, and the
//! rest is run a generation at a time to see whether it comes back: alone, or with new ships.

use super::apgcode::apgcode;
use super::identity::{Identity, Kind};
use super::names::common_name;
use super::orbit::{Orbit, REACH, Track, clusters, descendants, shift_between, sorted};
use crate::engine::{Board, EngineKind, Setup};
use crate::life::{Cell, ErrorKind, Pattern, Progress, Rect, Result, Rule, Topology};

pub const USUAL_MAX_GENERATIONS: u64 = 100_000;
/// A pattern with more cells than this is given up.
const MOST_CELLS: u128 = 1_000_000;
/// The most cells times generations that one search for a period may take.
const SEARCH_WORK: u64 = 30_000_000;
/// Ships that are larger or slower to repeat are recognised only when they are the whole pattern.
const SMALL_SHIP: (usize, usize) = (80, 48);

/// What a pattern does from some generation on.
enum Fate {
    /// These objects go on for ever without meeting.
    Objects(Vec<Orbit>),
    Gun {
        period: u64,
    },
}

struct Inquiry<'a> {
    rule: Rule,
    setup: &'a Setup,
    progress: &'a Progress,
}

fn cells_of(board: &mut Board) -> Result<Vec<Cell>> {
    Ok(sorted(board.cells_in(Rect::EVERYWHERE)?.cells()))
}

fn greatest_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_divisor(b, a % b)
    }
}

pub fn identify(
    pattern: &Pattern,
    max_generations: u64,
    setup: &Setup,
    progress: &Progress,
) -> Result<Identity> {
    let setup = &setup.with_engine(EngineKind::Auto);
    let inquiry = Inquiry {
        rule: pattern.rule,
        setup,
        progress,
    };
    let unknown = |generations| {
        Ok(Identity {
            kind: Kind::Unknown,
            generations_run: Some(generations),
            ..Identity::default()
        })
    };
    if pattern.cells.tile_count() > MOST_CELLS / 16 {
        return unknown(0);
    }
    let mut board = Board::new(
        &Pattern {
            generation: 0,
            topology: Topology::Plane,
            ..pattern.clone()
        },
        setup,
        progress,
    )?;
    let Some(corner) = board.count()?.bounds.map(Rect::corner) else {
        return Ok(Identity {
            kind: Kind::Dies,
            lifespan: Some(0),
            ..Identity::default()
        });
    };
    if board.count()?.population > MOST_CELLS {
        return unknown(0);
    }
    // Near the origin, where positions are exact as floating point.
    let start: Vec<Cell> = cells_of(&mut board)?
        .iter()
        .map(|cell| cell.offset(-corner.x, -corner.y))
        .collect();
    let mut board = inquiry.board(&start, EngineKind::Auto)?;
    loop {
        let now = board.generation();
        progress.report(now as f64, max_generations as f64);
        if board.count()?.population > MOST_CELLS {
            return unknown(now);
        }
        let longest = (2 * now).max(64).min(max_generations);
        match inquiry.fate(&cells_of(&mut board)?, longest)? {
            Some(Fate::Gun { period }) => {
                return Ok(Identity {
                    kind: Kind::Gun,
                    period: Some(period),
                    ..Identity::default()
                });
            }
            Some(Fate::Objects(objects)) => return inquiry.describe(&start, &objects, now),
            None if now >= max_generations.min(1 << 40) => return unknown(now),
            None => {}
        }
        match board.advance((now / 2).max(32).min(max_generations - now), progress) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                return unknown(board.generation());
            }
            outcome => outcome?,
        }
    }
}

impl Inquiry<'_> {
    fn board(&self, cells: &[Cell], engine: EngineKind) -> Result<Board> {
        Board::new(
            &Pattern::from_cells(cells.iter().copied())?.with_rule(self.rule),
            &self.setup.with_engine(engine),
            &Progress::default(),
        )
    }

    /// The small spaceships among some cells, and the cells that are left.
    fn pick_ships(&self, cells: &[Cell]) -> (Vec<Orbit>, Vec<Cell>) {
        let (mut ships, mut rest) = (Vec::new(), Vec::new());
        for cluster in clusters(cells.iter().copied(), REACH) {
            let is_small = cluster.len() <= SMALL_SHIP.0 && !self.progress.is_cancelled();
            match is_small
                .then(|| Orbit::find(&cluster, self.rule, SMALL_SHIP.1))
                .flatten()
                .filter(Orbit::is_moving)
            {
                Some(ship) => ships.push(ship),
                None => rest.extend(cluster),
            }
        }
        (ships, rest)
    }

    fn fate(&self, cells: &[Cell], longest: u64) -> Result<Option<Fate>> {
        const MOST_SHIPS: usize = 5000;
        let (mut ships, mut core) = self.pick_ships(cells);
        if ships.len() > MOST_SHIPS {
            return Ok(None);
        }
        // A ship that is still near the rest, or on its way there, belongs to it.
        while let Some(near) =
            Rect::around_cells(&core).map(|bounds| Track::standing(bounds.grown(4)))
        {
            let before = core.len();
            core.extend(
                ships
                    .extract_if(.., |ship| ship.track().may_meet(near))
                    .flat_map(|ship| ship.phases[0].clone()),
            );
            if core.len() == before {
                break;
            }
        }
        let tracks: Vec<Track> = ships.iter().map(Orbit::track).collect();
        if tracks
            .iter()
            .enumerate()
            .any(|(index, track)| tracks[..index].iter().any(|other| track.may_meet(*other)))
        {
            // Ships that fly in close formation may still be one object.
            return self.recurrence(cells, &[], longest);
        }
        Ok(
            match if core.is_empty() {
                Some(Fate::Objects(Vec::new()))
            } else {
                self.recurrence(&sorted(core), &tracks, longest)?
            } {
                Some(Fate::Objects(core)) => Some(Fate::Objects([core, ships].concat())),
                other => other,
            },
        )
    }

    /// Runs `core` until it comes back. It must stay clear of the ships that have been set aside.
    fn recurrence(&self, core: &[Cell], aside: &[Track], longest: u64) -> Result<Option<Fate>> {
        let mut board = self.board(core, EngineKind::Tiles)?;
        let (first, mut work) = (board.count()?, 0);
        let size = |bounds: Option<Rect>| bounds.map(|bounds| (bounds.width(), bounds.height()));
        for period in 1..=longest {
            board.advance(1, self.progress)?;
            let count = board.count()?;
            work += count.population as u64;
            let Some(bounds) = count.bounds.filter(|_| work < SEARCH_WORK) else {
                break;
            };
            if count.population == first.population && size(count.bounds) == size(first.bounds) {
                if let Some(shift) = shift_between(core, &cells_of(&mut board)?) {
                    let phases = std::iter::once(core.to_vec())
                        .chain(descendants(core, self.rule))
                        .take(period as usize)
                        .collect();
                    let orbit = Orbit { phases, shift };
                    let track = orbit.track();
                    return Ok((!aside.iter().any(|ship| ship.may_meet(track)))
                        .then(|| Fate::Objects(vec![orbit])));
                }
            } else if count.population > first.population
                && first.bounds.is_some_and(|first| bounds.covers(first))
            {
                let mut probes = core.iter().step_by(core.len() / 12 + 1);
                if probes.all(|&cell| board.is_alive(cell).unwrap_or(false))
                    && self.is_gun(core, &cells_of(&mut board)?, period, aside)?
                {
                    return Ok(Some(Fate::Gun { period }));
                }
            }
        }
        Ok(None)
    }

    /// Whether `later` is `core` with new ships, which get away, as all that follow them will.
    fn is_gun(&self, core: &[Cell], later: &[Cell], period: u64, aside: &[Track]) -> Result<bool> {
        const CYCLES_RUN: i64 = 8;
        const CYCLES_PROJECTED: u32 = 256;
        let extra: Vec<Cell> = later
            .iter()
            .copied()
            .filter(|cell| core.binary_search(cell).is_err())
            .collect();
        let (ships, rest) = self.pick_ships(&extra);
        if extra.len() + core.len() != later.len() || !rest.is_empty() {
            return Ok(false);
        }
        let mut board = self.board(core, EngineKind::Tiles)?;
        board.advance(CYCLES_RUN as u64 * period, self.progress)?;
        let fired = (0..CYCLES_RUN).flat_map(|cycle| {
            ships
                .iter()
                .flat_map(move |ship| ship.cells_at(cycle * period as i64))
        });
        if cells_of(&mut board)? != sorted(fired.chain(core.iter().copied())) {
            return Ok(false);
        }
        let tracks: Vec<Track> = ships.iter().map(Orbit::track).collect();
        let earlier = (0..CYCLES_PROJECTED).flat_map(|cycle| {
            tracks
                .iter()
                .chain(aside)
                .map(move |track| track.after(f64::from(cycle + 1) * period as f64))
        });
        let crosses = |old: Track| {
            tracks
                .iter()
                .any(|new| new.speed != old.speed && new.may_meet(old))
        };
        let gone = |track: &Track| {
            Rect::around_cells(core).is_some_and(|bounds| {
                !track
                    .after((CYCLES_RUN - 1) as f64 * period as f64)
                    .may_meet(Track::standing(bounds))
            })
        };
        Ok(tracks.iter().all(gone) && !earlier.into_iter().any(crosses))
    }

    /// Finds the first generation at which the pattern is just these objects, seen at generation `now`.
    fn describe(&self, start: &[Cell], objects: &[Orbit], now: u64) -> Result<Identity> {
        let expected = |generation: u64| {
            sorted(
                objects
                    .iter()
                    .flat_map(|object| object.cells_at(generation as i64 - now as i64)),
            )
        };
        let (mut earliest, mut lifespan) = (0, now);
        while earliest < lifespan {
            let (middle, mut board) = (
                earliest.midpoint(lifespan),
                self.board(start, EngineKind::Auto)?,
            );
            board.advance(middle, self.progress)?;
            if cells_of(&mut board)? == expected(middle) {
                lifespan = middle
            } else {
                earliest = middle + 1
            }
        }
        let Some(first) = objects.first() else {
            return Ok(Identity {
                kind: Kind::Dies,
                lifespan: Some(lifespan),
                ..Identity::default()
            });
        };
        let period = objects
            .iter()
            .map(|object| object.period() as u64)
            .fold(1, |all, period| {
                all / greatest_divisor(all, period) * period
            });
        if lifespan > 0
            || objects
                .iter()
                .any(|object| object.track().speed != first.track().speed)
        {
            return Ok(Identity {
                kind: Kind::Settles,
                period: Some(
                    objects
                        .iter()
                        .find(|object| !object.is_moving())
                        .map_or(period, |ash| ash.period() as u64),
                ),
                lifespan: Some(lifespan),
                final_population: Some(expected(lifespan).len() as u64),
                escaping_spaceships: Some(
                    objects.iter().filter(|object| object.is_moving()).count(),
                ),
                ..Identity::default()
            });
        }
        let laps = period as i64 / first.period();
        let whole = Orbit {
            phases: (0..period).map(expected).collect(),
            shift: Cell::new(first.shift.x * laps, first.shift.y * laps),
        };
        let (apgcode, moving) = (apgcode(&whole), whole.is_moving());
        Ok(Identity {
            kind: match (moving, period) {
                (true, _) => Kind::Spaceship,
                (false, 1) => Kind::StillLife,
                (false, _) => Kind::Oscillator,
            },
            period: Some(period),
            displacement: moving.then_some([whole.shift.x, whole.shift.y]),
            speed: moving.then(|| speed(whole.shift, period)),
            name: apgcode
                .as_ref()
                .and_then(|code| common_name(code, self.rule)),
            apgcode,
            ..Identity::default()
        })
    }
}

/// As a fraction of c, one cell a generation.
fn speed(shift: Cell, period: u64) -> String {
    let (long, short) = (
        shift.x.unsigned_abs().max(shift.y.unsigned_abs()),
        shift.x.unsigned_abs().min(shift.y.unsigned_abs()),
    );
    if short != 0 && short != long {
        return format!("({long},{short})c/{period}");
    }
    let common = greatest_divisor(long, period);
    let shown = |number: u64, before: &str| {
        if number == 1 {
            String::new()
        } else {
            format!("{before}{number}")
        }
    };
    format!(
        "{}c{} {}",
        shown(long / common, ""),
        shown(period / common, "/"),
        if short == 0 { "orthogonal" } else { "diagonal" }
    )
}
