//! Generations and History rules on bit planes. Only the live cells need their neighbours, and the
//! two-state step gives those. What becomes of the other states is a few gates on each plane.

use super::grid::{CHANGED, FIRST_DIGIT, OCCUPIED};
use super::window::{PlaneWindow, WindowPlane};
use crate::engine::simd::{Logic, PATCH_ROWS, Patch, Walls, load, store};
use crate::life::{Cell, Family, Rule};
use fearless_simd::prelude::*;

/// The ageing of cells that do not survive, under a rule with this many states.
#[derive(Clone, Copy)]
pub struct Decay {
    pub states: u16,
}

impl Decay {
    /// Advances a vector of rows of a tile's planes, and gives its live cells. `favoured` has the
    /// cells that their neighbours would keep alive or bring to life.
    #[inline(always)]
    pub fn step<S: Simd>(
        self,
        simd: S,
        planes: &mut [impl AsMut<[u64]>],
        row: usize,
        favoured: S::u64s,
    ) -> S::u64s {
        let (first, digits) = planes.split_at_mut(FIRST_DIGIT);
        let occupied = load(simd, first[OCCUPIED].as_mut(), row);
        let mut dying = S::u64s::splat(simd, 0);
        // The digits never pass those of the last state, so only its ones need testing.
        let mut in_last_state = occupied;
        for (index, digit) in digits.iter_mut().enumerate() {
            let digit = load(simd, digit.as_mut(), row);
            dying |= digit;
            if (self.states - 2) >> index & 1 == 1 {
                in_last_state &= digit;
            }
        }
        let live = favoured & !dying;
        let ageing = occupied & !live;
        let expired = ageing & in_last_state;
        let mut carry = ageing;
        for digit in digits {
            let old = load(simd, digit.as_mut(), row);
            store::<S>((old ^ carry) & !expired, digit.as_mut(), row);
            carry &= old;
        }
        store::<S>((occupied | live) & !expired, first[OCCUPIED].as_mut(), row);
        store::<S>(occupied ^ live, first[CHANGED].as_mut(), row);
        live
    }
}

enum Upkeep {
    Decay(Decay),
    /// With where a cell's neighbours are, which a wall kills.
    History(Vec<Cell>),
}

pub struct BitwiseRule {
    base: Logic,
    upkeep: Upkeep,
}

impl BitwiseRule {
    pub fn of(rule: Rule) -> Option<Self> {
        let upkeep = match rule.family() {
            Family::Generations { states } => Upkeep::Decay(Decay { states }),
            Family::History => Upkeep::History(rule.offsets().collect()),
            _ => return None,
        };
        let base = Logic::new(rule.base()?);
        Some(Self { base, upkeep })
    }

    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        window: &mut PlaneWindow,
        patch: &mut Patch,
        generations: usize,
    ) {
        let PlaneWindow { planes, inside } = window;
        let (deciding_digits, by_walls) = match &self.upkeep {
            Upkeep::Decay(_) => (planes.len() - FIRST_DIGIT, WindowPlane::BLANK),
            Upkeep::History(offsets) => (1, cells_by_walls(planes, offsets)),
        };
        patch.rows[..PATCH_ROWS].copy_from_slice(&planes[OCCUPIED].0);
        for digit in &planes[FIRST_DIGIT..][..deciding_digits] {
            for (row, digit) in patch.rows.iter_mut().zip(&digit.0) {
                *row &= !digit;
            }
        }
        let mut favoured = WindowPlane::BLANK;
        for _ in 0..generations {
            patch.evolve(simd, &self.base, 0..PATCH_ROWS, 1, Walls::Absent);
            // The step has left each row one higher.
            favoured.0[1..PATCH_ROWS - 1].copy_from_slice(&patch.rows[..PATCH_ROWS - 2]);
            for row in (0..PATCH_ROWS).step_by(S::u64s::LEN) {
                let favoured = load(simd, &favoured.0, row) & load(simd, &inside.0, row);
                let live = match self.upkeep {
                    Upkeep::Decay(decay) => decay.step(simd, planes, row, favoured),
                    Upkeep::History(_) => {
                        let by_walls = load(simd, &by_walls.0, row);
                        step_history(simd, planes, row, favoured, by_walls)
                    }
                };
                store::<S>(live, &mut patch.rows, row);
            }
        }
    }
}

/// As `Decay::step`. With the highest digit first, the digits of the seven states are:
///
/// ```text
///   alive   1: 000    3: 010    5: 100
///   dead    2: 001    4: 011    6: 101, a wall
/// ```
#[inline(always)]
fn step_history<S: Simd>(
    simd: S,
    planes: &mut [WindowPlane],
    row: usize,
    favoured: S::u64s,
    by_walls: S::u64s,
) -> S::u64s {
    let [changed, occupied, ones, twos, fours] = planes else {
        unreachable!("seven states have three digits");
    };
    let was_occupied = load(simd, &occupied.0, row);
    let was_dead = load(simd, &ones.0, row);
    let had_fours = load(simd, &fours.0, row);
    let was_live = was_occupied & !was_dead;
    let live = favoured & !(had_fours & was_dead) & !(was_live & by_walls);
    let died = was_live & !live;
    let has_twos = load(simd, &twos.0, row) | (had_fours & died);
    store::<S>(was_live ^ live, &mut changed.0, row);
    store::<S>(was_occupied | live, &mut occupied.0, row);
    store::<S>(was_occupied & !live, &mut ones.0, row);
    store::<S>(has_twos, &mut twos.0, row);
    store::<S>(had_fours & !died, &mut fours.0, row);
    live
}

#[inline(always)]
fn cells_by_walls(planes: &[WindowPlane], offsets: &[Cell]) -> WindowPlane {
    let [ones, _, fours] = &planes[FIRST_DIGIT..] else {
        unreachable!("seven states have three digits");
    };
    let walls: [u64; PATCH_ROWS] = std::array::from_fn(|y| ones.0[y] & fours.0[y]);
    let mut near = WindowPlane::BLANK;
    if walls == near.0 {
        return near;
    }
    for offset in offsets {
        let seen = &walls[(1 + offset.y) as usize..];
        for (row, walls) in near.0[1..PATCH_ROWS - 1].iter_mut().zip(seen) {
            *row |= walls << (-offset.x).max(0) >> offset.x.max(0);
        }
    }
    near
}
