//! The lowest step under a rule of more states: four leaves of 4×4 states give the one in their
//! middle.

use crate::engine::transition::Transition;
use crate::life::{Leaf, STATE_LEAF_LEVEL};

const LEAF_SIDE: usize = 1 << STATE_LEAF_LEVEL;
const SIDE: usize = 2 * LEAF_SIDE;

/// Row by row.
type LeafSquare = [u8; SIDE * SIDE];

#[inline(always)]
fn square_of(leaves: [&Leaf; 4]) -> LeafSquare {
    let mut square = [0; SIDE * SIDE];
    for (index, leaf) in leaves.into_iter().enumerate() {
        let corner = (index / 2 * SIDE + index % 2) * LEAF_SIDE;
        let states = leaf.map(|state| state as u8);
        for (y, row) in states.chunks_exact(LEAF_SIDE).enumerate() {
            square[corner + y * SIDE..][..LEAF_SIDE].copy_from_slice(row);
        }
    }
    square
}

pub fn middle_of_state_leaves(leaves: [&Leaf; 4]) -> Leaf {
    middle_of(&square_of(leaves))
}

#[inline(always)]
fn middle_of(square: &LeafSquare) -> Leaf {
    const FIRST: usize = (SIDE + 1) * LEAF_SIDE / 2;
    std::array::from_fn(|cell| square[FIRST + cell / LEAF_SIDE * SIDE + cell % LEAF_SIDE].into())
}

/// The middle after one generation if the exponent is 0, and else after two.
pub fn step_state_leaves(transition: &Transition, leaves: [&Leaf; 4], exponent: u32) -> Leaf {
    let mut square = square_of(leaves);
    if exponent > 0 {
        square = stepped::<1>(transition, &square);
    }
    middle_of(&stepped::<2>(transition, &square))
}

/// Only the cells that are `BORDER` or more from the edge are stepped.
#[inline(always)]
fn stepped<const BORDER: usize>(transition: &Transition, square: &LeafSquare) -> LeafSquare {
    let mut next = [0; SIDE * SIDE];
    for y in BORDER..SIDE - BORDER {
        for x in BORDER..SIDE - BORDER {
            next[y * SIDE + x] = transition.next::<SIDE>(&square[(y - 1) * SIDE + x - 1..]);
        }
    }
    next
}
