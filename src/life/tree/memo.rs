//! The results of a walk over a tree, kept so that a square that repeats is measured once.
//!
//! A result is several times the size of a node, so a table of them all could dwarf the tree. Once
//! the table is large it takes only results that would be slow to work out again.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Up to this many results, all are kept.
const SMALL_TABLE: usize = 200_000;
/// After that a result is kept if working it out again would take this many look-ups.
const COSTLY_LOOKUPS: u64 = 16;

#[derive(Debug)]
pub struct Memo<K, V> {
    known: FxHashMap<K, V>,
    /// The look-ups so far, less those that led to a result that was kept.
    lookups: u64,
}

/// A look-up that found nothing, and whose result is now being worked out.
pub struct Miss<K> {
    key: K,
    lookups: u64,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self {
            known: FxHashMap::default(),
            lookups: 0,
        }
    }
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    pub fn memory(&self) -> u64 {
        (self.known.capacity() * size_of::<(K, V)>()) as u64
    }

    pub fn look_up(&mut self, key: K) -> Result<V, Miss<K>> {
        self.lookups += 1;
        let lookups = self.lookups;
        self.known.get(&key).copied().ok_or(Miss { key, lookups })
    }

    pub fn offer(&mut self, miss: Miss<K>, result: V) {
        let is_costly = self.lookups - miss.lookups >= COSTLY_LOOKUPS;
        if is_costly || self.known.len() < SMALL_TABLE {
            self.known.insert(miss.key, result);
            self.lookups = miss.lookups;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paths down from a node of a graph in which every node has the next as both children.
    fn paths(memo: &mut Memo<usize, u128>, node: usize, last: usize) -> u128 {
        if node == last {
            return 1;
        }
        let miss = match memo.look_up(node) {
            Ok(known) => return known,
            Err(miss) => miss,
        };
        let total = paths(memo, node + 1, last) + paths(memo, node + 1, last);
        memo.offer(miss, total);
        total
    }

    #[test]
    fn a_large_table_keeps_few_results_but_enough_to_finish_the_walk() {
        let mut memo = Memo::default();
        for node in 0..SMALL_TABLE {
            paths(&mut memo, node, node + 1);
        }
        assert_eq!(paths(&mut memo, SMALL_TABLE, SMALL_TABLE + 100), 1 << 100);
        assert!(memo.known.len() <= SMALL_TABLE + 25);
    }
}
