//! Cells of more than two states, as bit planes.
//!
//! Plane 0 has a bit for each cell that is not in state 0: it is *occupied*. The further planes
//! hold the binary *digits* of the state less one. So two states need no digits, and whatever asks
//! only where cells are, such as the bounds, looks at plane 0 alone.
//!
//! ```text
//!   state      0 1 2 3 4 5
//!   occupied   . # # # # #
//!   digit 0    . . # . # .
//!   digit 1    . . . # # .
//!   digit 2    . . . . . #
//! ```

use super::Ink;

pub const MOST_STATES: u16 = 256;
pub const MOST_DIGITS: usize = 8;

/// The digits that cells of up to this state need.
pub fn digits_for(highest_state: u8) -> usize {
    (u8::BITS - highest_state.saturating_sub(1).leading_zeros()) as usize
}

/// For each byte, its eight bits as a byte each.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte] |= (byte as u64 >> bit & 1) << (8 * bit);
        index += 1;
    }
    table
};

/// 64 cells of a row. A cell that is not occupied has no digit set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateWord {
    pub occupied: u64,
    pub digits: [u64; MOST_DIGITS],
}

impl StateWord {
    /// The cells of the mask in one state, and the others in state 0.
    pub fn filled(cells: u64, state: u8) -> Self {
        let Some(number) = state.checked_sub(1) else {
            return Self::default();
        };
        Self {
            occupied: cells,
            digits: std::array::from_fn(|digit| cells * u64::from(number >> digit & 1)),
        }
    }

    /// `planes` gives the occupied cells, and then as many digits as there are.
    pub fn of_planes(planes: impl IntoIterator<Item = u64>) -> Self {
        let mut planes = planes.into_iter();
        Self {
            occupied: planes.next().unwrap_or(0),
            digits: std::array::from_fn(|_| planes.next().unwrap_or(0)),
        }
    }

    /// Takes up to 64 states.
    pub fn of_states(states: &[u8]) -> Self {
        /// Gathers the lowest bits of eight bytes into the highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);
        let mut bits = [0; MOST_DIGITS];
        for (index, chunk) in states.chunks(8).enumerate() {
            let mut bytes = [0; 8];
            bytes[..chunk.len()].copy_from_slice(chunk);
            let bytes = u64::from_le_bytes(bytes);
            for (bit, plane) in bits.iter_mut().enumerate() {
                *plane |= (bytes >> bit & LOWEST_BITS).wrapping_mul(GATHER) >> 56 << (8 * index);
            }
        }
        Self::of_binary(bits)
    }

    pub fn to_states(self) -> [u8; 64] {
        let mut states = [0u64; 8];
        // Each byte is a sum of at most 255, so none carries into the next.
        let weights = [1]
            .into_iter()
            .chain((0..MOST_DIGITS).map(|digit| 1 << digit));
        for (plane, weight) in self.planes().zip(weights).filter(|(plane, _)| *plane != 0) {
            for (eight, byte) in states.iter_mut().zip(plane.to_le_bytes()) {
                *eight = eight.wrapping_add(SPREAD[usize::from(byte)] * weight);
            }
        }
        bytemuck::cast(states.map(u64::to_le_bytes))
    }

    pub fn planes(self) -> impl Iterator<Item = u64> {
        std::iter::once(self.occupied).chain(self.digits)
    }

    /// Does the same to every plane, as a shift or a mask must.
    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self {
            occupied: change(self.occupied),
            digits: self.digits.map(change),
        }
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            occupied: combine(self.occupied, other.occupied),
            digits: std::array::from_fn(|digit| combine(self.digits[digit], other.digits[digit])),
        }
    }

    /// The cells of two words that have none in common.
    pub fn joined(self, other: Self) -> Self {
        self.zip(other, |own, other| own | other)
    }

    /// The cells that are in another state in the other word.
    pub fn differences(self, other: Self) -> u64 {
        let planes = self.zip(other, |own, other| own ^ other).planes();
        planes.fold(0, |all, plane| all | plane)
    }

    pub fn state(self, x: u32) -> u8 {
        let add_digit = |number: u8, digit: &u64| number << 1 | (digit >> x & 1) as u8;
        let number = self.digits.iter().rev().fold(0, add_digit);
        number.saturating_add((self.occupied >> x & 1) as u8)
    }

    /// Each state other than 0 that occurs, with its cells.
    pub fn groups(self) -> impl Iterator<Item = (u8, u64)> {
        let mut left = self.occupied;
        std::iter::from_fn(move || {
            if left == 0 {
                return None;
            }
            let first = left.trailing_zeros();
            let state = self.state(first);
            let cells = (left & !self.differences(Self::filled(u64::MAX, state))) | 1 << first;
            left &= !cells;
            Some((state, cells))
        })
    }

    pub fn highest_state(self) -> u8 {
        // From the highest digit down, keep the cells that have it, if any does.
        let mut leaders = self.occupied;
        for digit in self.digits.iter().rev() {
            if leaders & digit != 0 {
                leaders &= digit;
            }
        }
        self.state(leaders.trailing_zeros() % u64::BITS)
    }

    pub fn live(self, live_states: LiveStates) -> u64 {
        let digits = &self.digits[..live_states.digits_that_are_zero(MOST_DIGITS)];
        digits
            .iter()
            .fold(self.occupied, |live, digit| live & !digit)
    }

    pub fn converted(self, map: &StateMap) -> Self {
        let groups = self.groups();
        groups.fold(Self::default(), |word, (state, cells)| {
            word.joined(Self::filled(cells, map.of(state)))
        })
    }

    /// The word after the occupied cells of `stroke` have been written onto it.
    pub fn painted(self, stroke: Self, ink: Ink) -> Self {
        let others = self.map(|plane| plane & !stroke.occupied);
        match ink {
            Ink::Live => others.joined(stroke),
            Ink::Dead => others,
            Ink::Flip => {
                let own = self.to_binary();
                let flips = stroke.to_binary();
                Self::of_binary(std::array::from_fn(|bit| own[bit] ^ flips[bit]))
            }
        }
    }

    /// The bits of the states themselves: the digits plus one.
    fn to_binary(self) -> [u64; MOST_DIGITS] {
        let mut carry = self.occupied;
        self.digits.map(|digit| {
            let bit = digit ^ carry;
            carry &= digit;
            bit
        })
    }

    fn of_binary(bits: [u64; MOST_DIGITS]) -> Self {
        let occupied = bits.iter().fold(0, |all, bit| all | bit);
        let mut borrow = occupied;
        let digits = bits.map(|bit| {
            let digit = bit ^ borrow;
            borrow &= !bit;
            digit
        });
        Self { occupied, digits }
    }
}

/// The states that count as a live neighbour, and that stand out in a picture from afar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiveStates {
    /// State 1 alone.
    First,
    /// As in History and Super rules.
    Odd,
}

impl LiveStates {
    /// An occupied cell is alive if this many of its lowest digits are all 0.
    pub fn digits_that_are_zero(self, digits: usize) -> usize {
        match self {
            Self::First => digits,
            Self::Odd => digits.min(1),
        }
    }

    pub fn contains(self, state: u8) -> bool {
        match self {
            Self::First => state == 1,
            Self::Odd => state % 2 == 1,
        }
    }
}

/// What each state becomes. State 0 stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateMap([u8; MOST_STATES as usize]);

impl StateMap {
    pub fn unchanged() -> Self {
        Self::from_fn(|state| state)
    }

    pub fn from_fn(new_state: impl Fn(u8) -> u8) -> Self {
        Self(std::array::from_fn(|state| match state {
            0 => 0,
            _ => new_state(state as u8),
        }))
    }

    pub fn of(&self, state: u8) -> u8 {
        self.0[usize::from(state)]
    }

    /// Whether it leaves every state up to this one as it is.
    pub fn keeps_up_to(&self, highest_state: u8) -> bool {
        (0..=highest_state).all(|state| self.of(state) == state)
    }

    /// The highest state that any state up to this one becomes.
    pub fn highest_of(&self, highest_state: u8) -> u8 {
        let new_states = (0..=highest_state).map(|state| self.of(state));
        new_states.max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word_of(states: &[u8]) -> StateWord {
        let cells = states.iter().enumerate();
        cells.fold(StateWord::default(), |word, (x, &state)| {
            word.joined(StateWord::filled(1 << x, state))
        })
    }

    #[test]
    fn every_ink_does_to_a_word_what_it_does_to_each_cell() {
        for first in (0..=u8::MAX).step_by(64) {
            let old: Vec<u8> = (first..=first + 63).collect();
            for state in 0..=u8::MAX {
                for ink in [Ink::Live, Ink::Dead, Ink::Flip] {
                    let stroke = StateWord::filled(u64::MAX, state);
                    let new: Vec<u8> = old.iter().map(|&old| ink.on_state(old, state)).collect();
                    assert_eq!(word_of(&old).painted(stroke, ink), word_of(&new));
                }
            }
        }
    }

    #[test]
    fn a_word_gives_back_its_states() {
        let word = word_of(&[0, 7, 255, 1, 7, 2]);
        let groups: Vec<(u8, u64)> = word.groups().collect();
        assert_eq!(groups, [(7, 0b10010), (255, 4), (1, 8), (2, 32)]);
        assert_eq!(word.highest_state(), 255);
        assert_eq!(word.to_states()[..7], [0, 7, 255, 1, 7, 2, 0]);
        assert_eq!(StateWord::of_states(&word.to_states()), word);
        assert_eq!(word.live(LiveStates::First), 0b1000);
        assert_eq!(word.live(LiveStates::Odd), 0b11110);
        assert_eq!(StateWord::default().highest_state(), 0);
    }
}
