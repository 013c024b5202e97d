//! Puts the kinds of a census in the order of their rarity.

use super::report::{Census, Entry};
use crate::analysis::names::LIST;
use crate::formats::apgcode::cells_of;
use std::cmp::Reverse;

impl Census {
    /// Of kinds with equal counts, the one that soups leave less often is first, or else the
    /// larger.
    pub(crate) fn rarest_first(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self.objects.iter().collect();
        entries.sort_by_cached_key(|entry| {
            let rank = entry.name.and_then(rank_in_soups).unwrap_or(usize::MAX);
            let cells = cells_of(&entry.apgcode).map_or(0, |cells| cells.len());
            (entry.count, Reverse(rank), Reverse(cells))
        });
        entries
    }
}

/// It is 0 for the commonest, and None for what soups leave too seldom to tell.
fn rank_in_soups(name: &str) -> Option<usize> {
    let mut ranked = LIST.lines().map_while(|line| line.split_once(' '));
    ranked.position(|(_, each)| each == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::names::common_name;
    use crate::life::{Cell, Rule};

    #[test]
    fn of_equally_rare_kinds_the_rarer_in_soups_is_first_or_else_the_larger() {
        let [block, tub, beehive, pond] = ["xs4_33", "xs4_252", "xs6_696", "xs8_6996"];
        let [small_unnamed, large_unnamed] = ["xs5_v", "xs10_vv"];
        let entry = |apgcode: &str| Entry {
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
