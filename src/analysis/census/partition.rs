//! Puts islands into as many groups as can be, so that no group alone gives a birth at a junction.

use crate::analysis::groups::Groups;
use crate::life::{Neighbourhood, Rule};

/// The live neighbours of a cell that must stay dead.
pub type Junction = Vec<Neighbour>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    pub island: usize,
    /// The junction's neighbourhood, were this the only one alive.
    pub place: Neighbourhood,
}

/// After so many looks at a junction, the search takes the first way that it sees.
const MOST_WORK: usize = 4_000_000;
/// Nor does it try more choices than this, which bounds its depth too.
const MOST_CHOICES: usize = 2000;

pub fn finest_partition(islands: usize, junctions: &[Junction], rule: Rule) -> Groups {
    let mut search = Search {
        junctions,
        rule,
        best: None,
        choices_left: (MOST_WORK / junctions.len().max(1)).min(MOST_CHOICES),
    };
    search.go_on_from(Groups::apart(islands));
    search
        .best
        .expect("the first way that is taken is followed to its end")
}

/// A group that would give a birth by itself. It must join one of the others at that junction.
struct Conflict {
    group: usize,
    others: Vec<usize>,
}

struct Search<'a> {
    junctions: &'a [Junction],
    rule: Rule,
    best: Option<Groups>,
    choices_left: usize,
}

impl Search<'_> {
    fn go_on_from(&mut self, mut groups: Groups) {
        let choice = self.make_forced_joins(&mut groups);
        if self
            .best
            .as_ref()
            .is_some_and(|best| best.count() >= groups.count())
        {
            return;
        }
        let Some(Conflict { group, others }) = choice else {
            self.best = Some(groups);
            return;
        };
        for other in others {
            self.choices_left = self.choices_left.saturating_sub(1);
            let mut joined = groups.clone();
            joined.join(group, other);
            self.go_on_from(joined);
            if self.choices_left == 0 {
                return;
            }
        }
    }

    /// Gives a conflict that is left, and can be settled in several ways.
    fn make_forced_joins(&self, groups: &mut Groups) -> Option<Conflict> {
        loop {
            let count_before = groups.count();
            let mut choice = None;
            for junction in self.junctions {
                match self.conflict_at(junction, groups) {
                    Some(Conflict { group, others })
                        if others.len() == 1 || self.choices_left == 0 =>
                    {
                        groups.join(group, others[0]);
                    }
                    conflict => choice = choice.or(conflict),
                }
            }
            if groups.count() == count_before {
                return choice;
            }
        }
    }

    /// All of a junction's neighbours together give no birth, so a conflict has other groups.
    fn conflict_at(&self, junction: &Junction, groups: &Groups) -> Option<Conflict> {
        let mut shares: Vec<(usize, u16)> = junction
            .iter()
            .map(|neighbour| (groups.of(neighbour.island), neighbour.place.0))
            .collect();
        shares.sort_unstable();
        let gives_birth = |share: &&[(usize, u16)]| {
            let alone = Neighbourhood(share.iter().map(|(_, place)| place).sum());
            self.rule.table().contains(alone)
        };
        let (group, _) = shares.chunk_by(|a, b| a.0 == b.0).find(gives_birth)?[0];
        let mut others: Vec<usize> = shares.into_iter().map(|(group, _)| group).collect();
        others.dedup();
        others.retain(|&other| other != group);
        Some(Conflict { group, others })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The islands of its neighbours, row by row from the north-west.
    fn junction(islands: &[usize]) -> Junction {
        let places = Neighbourhood::offsets().map(|offset| Neighbourhood::EMPTY.with(offset));
        let places = places.filter(|place| !place.is_alive());
        let neighbour = |(&island, place)| Neighbour { island, place };
        islands.iter().zip(places).map(neighbour).collect()
    }

    #[test]
    fn a_pair_of_neighbours_needs_the_third_only_if_its_own_letter_gives_a_birth() {
        let rule = "B2-a/S12".parse().unwrap();
        let groups = |islands| finest_partition(2, &[junction(islands)], rule).count();
        assert_eq!(groups(&[0, 0, 1]), 2);
        assert_eq!(groups(&[0, 1, 0]), 1);
    }

    #[test]
    fn three_single_neighbours_of_four_may_be_apart_though_no_split_in_two_leaves_one_alone() {
        assert_eq!(
            finest_partition(4, &[junction(&[0, 1, 2, 3])], Rule::LIFE).count(),
            4
        );
    }

    #[test]
    fn one_join_that_settles_two_conflicts_is_preferred_to_two_joins() {
        let junctions = [junction(&[0, 0, 0, 1, 3]), junction(&[0, 0, 0, 2, 3])];
        let groups = finest_partition(4, &junctions, Rule::LIFE);
        assert_eq!(groups.count(), 3);
        assert_eq!(groups.of(0), groups.of(3));
    }
}
