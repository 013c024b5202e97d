//! The *neighbours* of a rule, which differ from it in one small way.

use crate::life::{Class, Error, Family, Neighbourhood, Result, Rule, Table};
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A rule that differs from another in one small way.
#[derive(Clone, Debug)]
pub struct NearbyRule {
    pub rule: Rule,
    /// That way, in a few letters, such as "+B6".
    pub change: String,
}

pub(super) fn random(seed: u64, about: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, about).hash(&mut hasher);
    hasher.finish()
}

/// In a random order, with large changes and small ones in turn. It is an error if there are none.
pub fn neighbours_of(rule: Rule, seed: u64) -> Result<Vec<NearbyRule>> {
    let mut kinds = match (rule.base(), rule.family()) {
        (Some(base), _) => vec![with_other_count(rule, base), with_other_class(rule, base)],
        (None, Family::Range(_)) => vec![with_other_limit(rule)],
        (None, family) => {
            return Err(Error::unsupported(format!(
                "{} have no neighbours to try; pick another rule first",
                family.name()
            )));
        }
    };
    kinds[0].extend(with_other_states(rule));
    for (number, kind) in kinds.iter_mut().enumerate() {
        kind.sort_by_cached_key(|other| random(seed, (number, &other.change)));
    }
    let first_kind = random(seed, ()) as usize % kinds.len();
    kinds.rotate_left(first_kind);

    let longest = kinds.iter().map(Vec::len).max().unwrap_or(0);
    let mut neighbours: Vec<NearbyRule> = Vec::new();
    for index in 0..longest {
        for other in kinds.iter().filter_map(|kind| kind.get(index)) {
            if other.rule != rule && neighbours.iter().all(|known| known.rule != other.rule) {
                neighbours.push(other.clone());
            }
        }
    }
    if neighbours.is_empty() {
        return Err(Error::unsupported("this rule has no neighbours to try"));
    }
    Ok(neighbours)
}

/// `name` is that of the count or the class. None for a new birth on 0, which is not supported, or
/// on 1.
fn switched(rule: Rule, base: Rule, members: Table, name: impl Display) -> Option<NearbyRule> {
    let gives_life = !base.table().covers(members);
    let example = members.member_from(Neighbourhood::default())?;
    let is_lone_birth = !example.is_alive() && base.seen_in(example).live_neighbours() <= 1;
    if gives_life && is_lone_birth {
        return None;
    }
    let sign = if gives_life { '+' } else { '−' };
    let half = if example.is_alive() { 'S' } else { 'B' };
    Some(NearbyRule {
        rule: rule.with_entries(members, gives_life).ok()?,
        change: format!("{sign}{half}{name}"),
    })
}

fn with_other_count(rule: Rule, base: Rule) -> Vec<NearbyRule> {
    let mut neighbours = Vec::new();
    for is_alive in [false, true] {
        let with = |count| switched(rule, base, base.entries_of_count(is_alive, count), count);
        neighbours.extend((0..=8).filter_map(with));
    }
    neighbours
}

/// Hensel's classes are of all eight neighbours, so a rule that sees fewer has none.
fn with_other_class(rule: Rule, base: Rule) -> Vec<NearbyRule> {
    if base.neighbour_count() < 8 {
        return Vec::new();
    }
    let mut neighbours = Vec::new();
    for is_alive in [false, true] {
        let with = |class: &Class| switched(rule, base, class.members(is_alive), class);
        neighbours.extend(Class::all().iter().filter_map(with));
    }
    neighbours
}

fn with_other_states(rule: Rule) -> Vec<NearbyRule> {
    let Family::Generations { states } = rule.family() else {
        return Vec::new();
    };
    let with = |states| {
        Some(NearbyRule {
            rule: rule.in_family(Family::Generations { states })?,
            change: format!("{states} states"),
        })
    };
    let others = [states - 1, states + 1].into_iter();
    others
        .filter(|states| (3..=256).contains(states))
        .filter_map(with)
        .collect()
}

/// Moves each limit of a Larger than Life rule's births and survivals a little, as it is written.
fn with_other_limit(rule: Rule) -> Vec<NearbyRule> {
    let text = rule.to_string();
    let counts_start = text.find(",S").unwrap_or(text.len());
    let counts_end = text.find(",N").unwrap_or(text.len());
    let step = rule.range().div_ceil(4) as i32;
    let mut neighbours = Vec::new();
    let mut start = counts_start;
    for piece in text[counts_start..counts_end].split(|letter: char| !letter.is_ascii_digit()) {
        if let Ok(limit) = piece.parse::<u32>() {
            let (before, after) = (&text[..start], &text[start + piece.len()..]);
            let half = if before.contains('B') { 'B' } else { 'S' };
            let with = |steps: i32| {
                let other = limit.saturating_add_signed(steps * step);
                Some(NearbyRule {
                    rule: format!("{before}{other}{after}").parse().ok()?,
                    change: format!("{half}{limit} to {other}"),
                })
            };
            neighbours.extend([-2, -1, 1, 2].into_iter().filter_map(with));
        }
        start += piece.len() + 1;
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use super::*;

    fn neighbours(rule: &str) -> Vec<String> {
        let found = neighbours_of(rule.parse().unwrap(), 1).unwrap();
        found.iter().map(|other| other.rule.to_string()).collect()
    }

    #[test]
    fn life_has_its_known_relatives_for_neighbours_and_no_birth_on_one() {
        let found = neighbours("B3/S23");
        for relative in ["B36/S23", "B3/S2", "B3/S2-i3", "B34/S23"] {
            assert!(found.iter().any(|rule| rule == relative), "{relative}");
        }
        assert!(!found.iter().any(|rule| rule.starts_with("B1")));
    }

    #[test]
    fn a_neighbour_keeps_the_family_and_the_neighbourhood() {
        assert!(neighbours("B2/S34H").iter().all(|rule| rule.ends_with('H')));
        assert!(neighbours("345/2/4").contains(&"345/2/5".to_owned()));
        let bosco = neighbours("R5,C0,M1,S34..58,B34..45,NM");
        assert!(bosco.contains(&"R5,C0,M1,S34..58,B34..47,NM".to_owned()));
        assert_eq!(bosco.len(), 16);
    }
}
