//! A truth table over the nine cells of a neighbourhood.

use super::neighbourhood::Neighbourhood;
use std::ops::{BitAnd, BitOr, BitXor, Not};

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
    use super::*;

    #[test]
    fn the_search_for_a_member_goes_round_to_the_start_of_its_own_word() {
        let table = Table::from_fn(|each| [70, 75].contains(&each.0));
        let found = |start| table.member_from(Neighbourhood(start)).unwrap().0;
        assert_eq!([0, 70, 71, 76, 511].map(found), [70, 70, 75, 70, 70]);
        assert_eq!(Table::NEVER.member_from(Neighbourhood(9)), None);
    }
}
