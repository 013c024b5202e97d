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

/// `state_at` is given the index in the square of each cell of its middle.
#[inline(always)]
fn middle_leaf(state_at: impl Fn(usize) -> u8) -> Leaf {
    const FIRST: usize = (SIDE + 1) * LEAF_SIDE / 2;
    std::array::from_fn(|cell| state_at(FIRST + cell / LEAF_SIDE * SIDE + cell % LEAF_SIDE).into())
}

pub fn middle_of_state_leaves(leaves: [&Leaf; 4]) -> Leaf {
    let square = square_of(leaves);
    middle_leaf(|index| square[index])
}

/// The middle after one generation if the exponent is 0, and else after two.
pub fn step_state_leaves(transition: &Transition, leaves: [&Leaf; 4], exponent: u32) -> Leaf {
    let next =
        |square: &LeafSquare, index: usize| transition.next::<SIDE>(&square[index - SIDE - 1..]);
    let mut square = square_of(leaves);
    if exponent > 0 {
        let before = square;
        for y in 1..SIDE - 1 {
            for x in 1..SIDE - 1 {
                square[y * SIDE + x] = next(&before, y * SIDE + x);
            }
        }
    }
    middle_leaf(|index| next(&square, index))
}
