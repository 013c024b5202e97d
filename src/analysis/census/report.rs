//! What a census answers.

use super::objects::HORIZON;
use crate::analysis::apgcode::LONGEST_SIDE;
use crate::life::{Cell, format_count};
use serde::{Serialize, Serializer};
use std::cmp::Reverse;
use std::fmt;

/// All the objects of one kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Catagolue's code for it.
    pub apgcode: String,
    /// Its common name, under Life.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Where one of them is.
    #[serde(serialize_with = "as_pair")]
    pub example: Cell,
    /// The seed of the soup that `example` is in, where many were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<u64>,
}

fn as_pair<S: Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    [cell.x, cell.y].serialize(serializer)
}

/// The live cells that are in no object, by the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unsettled {
    /// Cells that do not repeat by themselves within 1,024 generations: a reaction, a gun or a
    /// puffer.
    pub active: u128,
    /// Cells that would be objects, but meet something within 1,024 generations.
    pub disturbed: u128,
    /// Cells that repeat, but lie over 512 cells across, and so have no apgcode.
    pub too_large: u128,
    /// Cells that repeat only on this board: they lean on a dead border, or meet themselves across
    /// a join.
    pub held_by_edges: u128,
}

impl Unsettled {
    pub(super) fn cells(self) -> u128 {
        self.active + self.disturbed + self.too_large + self.held_by_edges
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            active: self.active + other.active,
            disturbed: self.disturbed + other.disturbed,
            too_large: self.too_large + other.too_large,
            held_by_edges: self.held_by_edges + other.held_by_edges,
        }
    }
}

/// A line for each reason that has cells.
impl fmt::Display for Unsettled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let horizon = format_count(HORIZON);
        let reasons = [
            (
                self.active,
                format!(
                    "active, as in a gun or a reaction: no repeat within {horizon} generations"
                ),
            ),
            (
                self.disturbed,
                format!("in objects that meet something within {horizon} generations"),
            ),
            (
                self.too_large,
                format!("in something over {LONGEST_SIDE} cells across, too large for a code"),
            ),
            (
                self.held_by_edges,
                "held up by the board's edges or joins".to_owned(),
            ),
        ];
        let line = |(cells, reason)| match cells {
            0 => None,
            1 => Some(format!("1 unsettled cell is {reason}")),
            _ => Some(format!(
                "{} unsettled cells are {reason}",
                format_count(cells)
            )),
        };
        let lines: Vec<String> = reasons.into_iter().filter_map(line).collect();
        f.write_str(&lines.join("\n"))
    }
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
    pub objects: Vec<CensusEntry>,
    /// The live cells that are in no object.
    pub unsettled_cells: u128,
    /// Why they are in none.
    pub unsettled: Unsettled,
}

impl Census {
    /// Adds the counts of another board, or another part of this one. A kind that both have keeps
    /// the example that it has here.
    pub(crate) fn add(&mut self, other: Self) {
        self.population += other.population;
        self.unsettled_cells += other.unsettled_cells;
        self.unsettled = self.unsettled.plus(other.unsettled);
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

#[cfg(feature = "window")]
impl Census {
    /// Among kinds with equal counts, the one that soups leave less often comes first, and then the
    /// larger.
    pub(crate) fn rarest_first(&self) -> Vec<&CensusEntry> {
        use crate::analysis::apgcode::rank_in_soups;
        use crate::formats::apgcode::cells_of;

        let mut entries: Vec<&CensusEntry> = self.objects.iter().collect();
        entries.sort_by_cached_key(|entry| {
            let rank = entry.name.and_then(rank_in_soups).unwrap_or(usize::MAX);
            let cells = cells_of(&entry.apgcode).map_or(0, |cells| cells.len());
            (entry.count, Reverse(rank), Reverse(cells))
        });
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn census_of(seed: u64, counts: &[(&str, u64)]) -> Census {
        let entry = |&(apgcode, count): &(&str, u64)| CensusEntry {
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

    #[test]
    #[cfg(feature = "window")]
    fn of_equally_rare_kinds_the_rarer_in_soups_is_first_or_else_the_larger() {
        use crate::analysis::apgcode::common_name;
        use crate::life::Rule;

        let [block, tub, beehive, pond] = ["xs4_33", "xs4_252", "xs6_696", "xs8_6996"];
        let [small_unnamed, large_unnamed] = ["xs5_v", "xs10_vv"];
        let entry = |apgcode: &str| CensusEntry {
            apgcode: apgcode.to_owned(),
            name: common_name(apgcode, Rule::LIFE),
            count: if apgcode == pond { 2 } else { 1 },
            example: Cell::default(),
            seed: None,
        };
        let codes = [pond, tub, small_unnamed, beehive, large_unnamed, block];
        let census = Census {
            objects: codes.map(entry).to_vec(),
            ..Census::default()
        };
        let found = census
            .rarest_first()
            .into_iter()
            .map(|entry| &entry.apgcode);
        let expected = [large_unnamed, small_unnamed, tub, beehive, block, pond];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
