//! What a census answers.

use crate::life::Cell;
use serde::{Serialize, Serializer};
use std::cmp::Reverse;

/// All the objects of one kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Catagolue's code for it.
    pub apgcode: String,
    /// Its common name, under Life.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Where one of them is.
    #[serde(serialize_with = "as_pair")]
    pub example: Cell,
    /// The soup that that one is in, where many were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
}

fn as_pair<S: Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    [cell.x, cell.y].serialize(serializer)
}

/// The objects on a board.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// When they were counted.
    pub generation: u64,
    /// All the live cells, in objects or not.
    pub population: u128,
    /// Most common first, and equally common ones in the order of their codes.
    pub objects: Vec<Entry>,
    /// The live cells that are in no object.
    pub unsettled_cells: u128,
}

impl Census {
    /// Adds the counts of another board, or another part of this one. A kind that both have keeps
    /// the example that it has here.
    pub(crate) fn add(&mut self, other: Self) {
        self.population += other.population;
        self.unsettled_cells += other.unsettled_cells;
        let mut entries = std::mem::take(&mut self.objects);
        entries.extend(other.objects);
        entries.sort_by(|a, b| a.apgcode.cmp(&b.apgcode));
        for entry in entries {
            match self.objects.last_mut() {
                Some(last) if last.apgcode == entry.apgcode => last.count += entry.count,
                _ => self.objects.push(entry),
            }
        }
        self.objects.sort_by_key(|entry| Reverse(entry.count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn census_of(seed: u64, counts: &[(&str, u64)]) -> Census {
        let entry = |&(apgcode, count): &(&str, u64)| Entry {
            apgcode: apgcode.to_owned(),
            name: None,
            count,
            example: Cell::default(),
            seed: Some(seed),
        };
        Census {
            objects: counts.iter().map(entry).collect(),
            ..Census::default()
        }
    }

    #[test]
    fn a_sum_is_sorted_by_count_and_keeps_the_first_example() {
        let mut total = census_of(1, &[("b", 3), ("c", 2)]);
        total.add(census_of(2, &[("a", 3), ("c", 2)]));
        let found: Vec<_> = total
            .objects
            .iter()
            .map(|entry| (entry.apgcode.as_str(), entry.count, entry.seed.unwrap()))
            .collect();
        assert_eq!(found, [("c", 4, 1), ("a", 3, 2), ("b", 3, 1)]);
    }
}
