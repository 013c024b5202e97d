//! The compiler's dice. They are always thrown alike, so a rule has one circuit, and drivers find its
//! shader in their caches.

use crate::life::{Neighbourhood, Table};

#[derive(Default)]
pub struct Random {
    state: u64,
}

impl Random {
    /// A number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        // A 64-bit linear congruential generator, with Knuth's constants. Its high bits are the good ones.
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((self.state >> 32) * bound as u64) >> 32) as usize
    }

    pub fn member_of(&mut self, table: &Table) -> Option<Neighbourhood> {
        let start = self.below(Neighbourhood::COUNT.into());
        table.member_from(Neighbourhood(start as u16))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }
}
