//! A cell and the eight around it, and truth tables over those nine cells.

use crate::life::{Cell, Orientation};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Each cell's bit in a neighbourhood's number. The order is that of Golly's MAP rules.
pub mod compass {
    pub const NW: u16 = 1 << 8;
    pub const N: u16 = 1 << 7;
    pub const NE: u16 = 1 << 6;
    pub const W: u16 = 1 << 5;
    pub const CENTRE: u16 = 1 << 4;
    pub const E: u16 = 1 << 3;
    pub const SW: u16 = 1 << 2;
    pub const S: u16 = 1 << 1;
    pub const SE: u16 = 1;
    pub const NEIGHBOURS: u16 = NW | N | NE | W | E | SW | S | SE;
}

/// The values of an `is_alive` argument, which is the state of the middle cell.
pub const DEAD_CENTRE: bool = false;
pub const LIVE_CENTRE: bool = true;

/// Which cells of a 3×3 block are alive, as the bits of `compass`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbourhood(pub u16);

impl Neighbourhood {
    pub const COUNT: u16 = 512;
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(Self::COUNT - 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    /// The places of the nine cells, measured from the middle one, row by row.
    pub fn offsets() -> impl Iterator<Item = Cell> {
        (0..9).map(|index| Cell::new(index % 3 - 1, index / 3 - 1))
    }

    /// `is_alive` is given each of the `offsets`.
    pub fn from_fn(is_alive: impl Fn(Cell) -> bool) -> Self {
        let live = Self::offsets().filter(|&offset| is_alive(offset));
        live.fold(Self::EMPTY, Self::with)
    }

    /// The same, with the cell at one of the `offsets` alive.
    pub fn with(self, offset: Cell) -> Self {
        Self(self.0 | bit_at(offset))
    }

    pub fn has(self, offset: Cell) -> bool {
        self.0 & bit_at(offset) != 0
    }

    /// The states of the nine cells, row by row.
    pub fn states(self) -> [u8; 9] {
        std::array::from_fn(|place| u8::from(self.0 & (compass::NW >> place) != 0))
    }

    /// Whether the middle cell is alive.
    pub const fn is_alive(self) -> bool {
        self.0 & compass::CENTRE != 0
    }

    pub fn with_centre(self, is_alive: bool) -> Self {
        let centre = if is_alive { compass::CENTRE } else { 0 };
        Self(self.0 & compass::NEIGHBOURS | centre)
    }

    pub const fn live_neighbours(self) -> u8 {
        (self.0 & compass::NEIGHBOURS).count_ones() as u8
    }

    pub fn oriented(self, orientation: Orientation) -> Self {
        let back = orientation.inverse();
        Self::from_fn(|offset| self.has(back.apply(offset)))
    }
}

fn bit_at(offset: Cell) -> u16 {
    compass::NW >> (3 * (offset.y + 1) + offset.x + 1)
}

const WORDS: usize = Neighbourhood::COUNT as usize / 64;

/// A bit for each neighbourhood. It is also the set of those whose bit is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table(pub [u64; WORDS]);

impl Table {
    pub const NEVER: Self = Self([0; WORDS]);
    pub const ALWAYS: Self = Self([u64::MAX; WORDS]);

    pub fn from_fn(entry: impl Fn(Neighbourhood) -> bool) -> Self {
        let mut table = Self::NEVER;
        for neighbourhood in Neighbourhood::all().filter(|&each| entry(each)) {
            table.insert(neighbourhood);
        }
        table
    }

    pub const fn insert(&mut self, neighbourhood: Neighbourhood) {
        self.0[neighbourhood.0 as usize / 64] |= 1 << (neighbourhood.0 % 64);
    }

    #[inline]
    pub fn contains(&self, neighbourhood: Neighbourhood) -> bool {
        self.0[usize::from(neighbourhood.0) / 64 % WORDS] >> (neighbourhood.0 % 64) & 1 != 0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        (other & !self).is_empty()
    }

    pub fn has_all_or_none(self, members: Self) -> bool {
        self.covers(members) || (!self).covers(members)
    }

    /// The first member from `start` on, going round after the last.
    pub fn member_from(&self, start: Neighbourhood) -> Option<Neighbourhood> {
        let first_word = usize::from(start.0) / 64;
        let mut wanted = u64::MAX << (start.0 % 64);
        for word in (first_word..=first_word + WORDS).map(|word| word % WORDS) {
            let members = self.0[word] & wanted;
            if members != 0 {
                let number = 64 * word as u16 + members.trailing_zeros() as u16;
                return Some(Neighbourhood(number));
            }
            wanted = u64::MAX;
        }
        None
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Table {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    )*};
}

word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Table {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALWAYS
    }
}

#[cfg(test)]
mod tests {
    use super::compass::{E, N, NE, NW, SE};
    use super::*;

    #[test]
    fn north_is_up_and_east_is_right() {
        let found = Neighbourhood::from_fn(|offset| offset.y == -1 || offset == Cell::new(1, 0));
        assert_eq!(found, Neighbourhood(NW | N | NE | E));
    }

    #[test]
    fn a_quarter_turn_takes_north_to_east() {
        let clockwise = Orientation {
            transposes: true,
            negates_x: true,
            negates_y: false,
        };
        let turned = Neighbourhood(N | NE).oriented(clockwise);
        assert_eq!(turned, Neighbourhood(E | SE));
    }

    #[test]
    fn the_search_for_a_member_goes_round_to_the_start_of_its_own_word() {
        let table = Table::from_fn(|each| [70, 75].contains(&each.0));
        let found = |start| table.member_from(Neighbourhood(start)).unwrap().0;
        assert_eq!([0, 70, 71, 76, 511].map(found), [70, 70, 75, 70, 70]);
        assert_eq!(Table::NEVER.member_from(Neighbourhood(9)), None);
    }
}
