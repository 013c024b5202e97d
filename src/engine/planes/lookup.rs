//! Steps a window under any rule of range 1, by looking up each cell that is next to a change.

use super::grid::{CHANGED, OCCUPIED};
use super::window::{MARGIN, PlaneWindow, WindowPlane};
use crate::engine::simd::PATCH_ROWS;
use crate::engine::transition::Transition;
use crate::life::{StateWord, bit_range, ones};

const SIDE: usize = PATCH_ROWS;

/// A window's cells as a byte each. It is kept from tile to tile only to spare clearing it.
pub struct WindowStates {
    rows: [[u8; SIDE]; SIDE],
    /// The cells to step in this generation, in those rows that have any.
    due: WindowPlane,
    /// The index and the new state of each cell that changes in this generation.
    changes: Vec<(u16, u8)>,
}

impl Default for WindowStates {
    fn default() -> Self {
        Self {
            rows: [[0; _]; _],
            due: WindowPlane::BLANK,
            changes: Vec::new(),
        }
    }
}

impl WindowStates {
    #[inline(always)]
    pub fn step(&mut self, transition: &Transition, window: &mut PlaneWindow, generations: usize) {
        let (first, state_planes) = window.planes.split_at_mut(OCCUPIED);
        let changed = &mut first[CHANGED];
        let mut loaded_rows = 0;
        let mut altered_rows = 0;
        let mut changed_rows = rows_with_cells(changed);
        for generations_left in (0..generations).rev() {
            let due_rows = self.find_due(changed, changed_rows, &window.inside, generations_left);
            let seen_rows = with_neighbours(due_rows);
            for y in ones(seen_rows & !loaded_rows).map(|y| y as usize) {
                let planes = state_planes.iter().map(|plane| plane.0[y]);
                self.rows[y] = StateWord::of_planes(planes).to_states();
            }
            loaded_rows |= seen_rows;
            for y in ones(changed_rows) {
                changed.0[y as usize] = 0;
            }
            changed_rows = self.advance(transition, due_rows, changed);
            altered_rows |= changed_rows;
        }
        for y in ones(altered_rows).map(|y| y as usize) {
            let word = StateWord::of_states(&self.rows[y]);
            for (plane, bits) in state_planes.iter_mut().zip(word.planes()) {
                plane.0[y] = bits;
            }
        }
    }

    /// Finds the cells that are next to a change, and can still reach the tile in the middle. Gives
    /// their rows.
    #[inline(always)]
    fn find_due(
        &mut self,
        changed: &WindowPlane,
        changed_rows: u64,
        inside: &WindowPlane,
        generations_left: usize,
    ) -> u64 {
        let border = (MARGIN - generations_left) as i64;
        let within_reach = bit_range(border, SIDE as i64 - border);
        let mut due_rows = 0;
        for y in ones(with_neighbours(changed_rows) & within_reach).map(|y| y as usize) {
            let near = changed.0[y - 1] | changed.0[y] | changed.0[y + 1];
            self.due.0[y] = with_neighbours(near) & within_reach & inside.0[y];
            due_rows |= u64::from(self.due.0[y] != 0) << y;
        }
        due_rows
    }

    /// Steps the cells that are due, marks those that changed, and gives their rows.
    #[inline(always)]
    fn advance(
        &mut self,
        transition: &Transition,
        due_rows: u64,
        changed: &mut WindowPlane,
    ) -> u64 {
        let states = self.rows.as_flattened_mut();
        let mut changed_rows = 0;
        for y in ones(due_rows).map(|y| y as usize) {
            for x in ones(self.due.0[y]).map(|x| x as usize) {
                let index = y * SIDE + x;
                let next = transition.next::<SIDE>(&states[index - SIDE - 1..]);
                if next != states[index] {
                    changed.0[y] |= 1 << x;
                    changed_rows |= 1 << y;
                    self.changes.push((index as u16, next));
                }
            }
        }
        for (index, state) in self.changes.drain(..) {
            states[usize::from(index)] = state;
        }
        changed_rows
    }
}

#[inline(always)]
fn with_neighbours(bits: u64) -> u64 {
    bits << 1 | bits | bits >> 1
}

/// Bit y for row y.
#[inline(always)]
fn rows_with_cells(plane: &WindowPlane) -> u64 {
    let rows = plane.0.iter().enumerate();
    rows.fold(0, |all, (y, &row)| all | u64::from(row != 0) << y)
}
