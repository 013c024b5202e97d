//! Steps a window under any rule of range 1, by looking up each cell that is next to a change.

use super::grid::{CHANGED, OCCUPIED};
use super::window::{MARGIN, PlaneWindow, WindowPlane};
use crate::engine::simd::PATCH_ROWS;
use crate::engine::transition::Transition;
use crate::life::{StateWord, bit_range, ones};

const SIDE: usize = PATCH_ROWS;

/// A window's cells as a byte each. It is kept from tile to tile only for its allocations.
#[derive(Default)]
pub struct WindowStates {
    rows: Vec<[u8; SIDE]>,
    /// The index and the new state of each cell that changes in this generation.
    changes: Vec<(u16, u8)>,
}

impl WindowStates {
    #[inline(always)]
    pub fn step(&mut self, transition: &Transition, window: &mut PlaneWindow, generations: usize) {
        let (first, state_planes) = window.planes.split_at_mut(OCCUPIED);
        let changed = &mut first[CHANGED];
        self.rows.resize(SIDE, [0; SIDE]);
        let mut loaded_rows = 0;
        let mut altered_rows = 0;
        for generations_left in (0..generations).rev() {
            let due = due_cells(changed, &window.inside, generations_left);
            let due_rows = rows_with_cells(&due);
            let seen_rows = due_rows << 1 | due_rows | due_rows >> 1;
            for y in ones(seen_rows & !loaded_rows).map(|y| y as usize) {
                let planes = state_planes.iter().map(|plane| plane.0[y]);
                self.rows[y] = StateWord::of_planes(planes).to_states();
            }
            loaded_rows |= seen_rows;
            *changed = self.advance(transition, &due, due_rows);
            altered_rows |= rows_with_cells(changed);
        }
        for y in ones(altered_rows).map(|y| y as usize) {
            let word = StateWord::of_states(&self.rows[y]);
            for (plane, bits) in state_planes.iter_mut().zip(word.planes()) {
                plane.0[y] = bits;
            }
        }
    }

    /// Steps the cells that are due, and gives those that changed.
    #[inline(always)]
    fn advance(
        &mut self,
        transition: &Transition,
        due: &WindowPlane,
        due_rows: u64,
    ) -> WindowPlane {
        let states = self.rows.as_flattened_mut();
        let mut changed = WindowPlane::BLANK;
        for y in ones(due_rows).map(|y| y as usize) {
            for x in ones(due.0[y]).map(|x| x as usize) {
                let index = y * SIDE + x;
                let next = transition.next::<SIDE>(&states[index - SIDE - 1..]);
                if next != states[index] {
                    changed.0[y] |= 1 << x;
                    self.changes.push((index as u16, next));
                }
            }
        }
        for (index, state) in self.changes.drain(..) {
            states[usize::from(index)] = state;
        }
        changed
    }
}

/// The cells that are next to a change, and can still reach the tile in the middle.
#[inline(always)]
fn due_cells(changed: &WindowPlane, inside: &WindowPlane, generations_left: usize) -> WindowPlane {
    let border = MARGIN - generations_left;
    let columns = bit_range(border as i64, (SIDE - border) as i64);
    let mut due = WindowPlane::BLANK;
    for y in border.max(1)..(SIDE - border).min(SIDE - 1) {
        let near = changed.0[y - 1] | changed.0[y] | changed.0[y + 1];
        due.0[y] = (near << 1 | near | near >> 1) & columns & inside.0[y];
    }
    due
}

/// Bit y for row y.
#[inline(always)]
fn rows_with_cells(plane: &WindowPlane) -> u64 {
    let rows = plane.0.iter().enumerate();
    rows.fold(0, |all, (y, &row)| all | u64::from(row != 0) << y)
}
