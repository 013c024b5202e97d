//! Disjoint sets of numbers, which can be joined: union-find.

use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Groups {
    parents: Vec<usize>,
    sizes: Vec<usize>,
    count: usize,
}

impl Groups {
    pub fn apart(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
            sizes: vec![1; count],
            count,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The member that stands for this one's group.
    pub fn of(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// Puts each item with the others of its number's group.
    pub fn sort<T>(&self, items: Vec<T>) -> Vec<Vec<T>> {
        let mut by_group: BTreeMap<usize, Vec<T>> = BTreeMap::new();
        for (member, item) in items.into_iter().enumerate() {
            by_group.entry(self.of(member)).or_default().push(item);
        }
        by_group.into_values().collect()
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let mut roots = [self.of(first), self.of(second)];
        roots.sort_by_key(|&root| self.sizes[root]);
        let [smaller, larger] = roots;
        if smaller != larger {
            self.parents[smaller] = larger;
            self.sizes[larger] += self.sizes[smaller];
            self.count -= 1;
        }
    }
}
