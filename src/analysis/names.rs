//! The common names of objects in Conway's Life, as LifeWiki gives them.
//!
//! names.txt has an apgcode and a name on each line: all that are named of the 205 commonest still
//! lifes in Catagolue's census, the commonest oscillators and spaceships, and the library's objects.
//! Those above its blank line came ten times or more in the 16×16 soups of seeds 1 to 100,000, and
//! are in the order of their counts.

use crate::life::Rule;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub const LIST: &str = include_str!("names.txt");

static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = LIST.lines();
    lines.filter_map(|line| line.split_once(' ')).collect()
});

/// Under another rule the same cells are another object, and have no name here.
pub fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    if rule != Rule::LIFE {
        return None;
    }
    NAMES.get(apgcode).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::apgcode::apgcode;
    use crate::analysis::orbit::Orbit;
    use crate::formats::apgcode::cells_of;
    use rustc_hash::FxHashSet;

    #[test]
    fn every_code_is_the_one_that_its_own_cells_get() {
        for (code, name) in NAMES.iter() {
            let orbit = Orbit::find(&cells_of(code).unwrap(), Rule::LIFE, 96).expect(name);
            assert_eq!(
                apgcode(&orbit, Rule::LIFE).as_deref(),
                Some(*code),
                "{name}"
            );
        }
    }

    #[test]
    fn over_two_hundred_objects_each_have_a_name_of_their_own() {
        let different: FxHashSet<&str> = NAMES.values().copied().collect();
        assert_eq!(different.len(), NAMES.len());
        assert!(different.len() > 200);
    }

    #[test]
    fn names_are_given_only_in_life() {
        assert_eq!(common_name("xs4_33", Rule::LIFE), Some("block"));
        assert_eq!(common_name("xs4_33", "B36/S23".parse().unwrap()), None);
    }
}
