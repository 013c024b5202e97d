//! Rules as people and other programs spell them, with a board's suffix or without; and the names
//! of the families that we do not run.

use super::rules::{Notation, NotationError, Rule, is_named, name_key, spellings_of};
use super::{Error, Result, Topology, shortened};
use std::str::FromStr;

/// A rule, and the board that its Golly suffix names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub rule: Rule,
    pub topology: Option<Topology>,
}

impl FromStr for RuleSpec {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Ok(Self {
            rule: parse_rule(without_suffix(text).trim())?,
            topology: Self::topology_of(text)?,
        })
    }
}

impl FromStr for Rule {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let spec: RuleSpec = text.parse()?;
        if spec.topology.is_some() {
            return Err(Error::invalid(format!(
                "'{text}' names a board as well as a rule; leave out the part from ':'"
            )));
        }
        Ok(spec.rule)
    }
}

impl TryFrom<String> for Rule {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Rule {
    pub(crate) fn has_name(self) -> bool {
        is_named(&self.to_string())
    }
}

impl RuleSpec {
    /// The board that a rule's suffix names, whatever the rule is.
    pub fn topology_of(text: &str) -> Result<Option<Topology>> {
        let Some((_, suffix)) = text.split_once(':') else {
            return Ok(None);
        };
        let topology = suffix.parse()?;
        Ok((topology != Topology::Plane).then_some(topology))
    }

    /// Whether the rule's extra states are marks on Life cells, of which the odd ones are alive.
    pub fn has_marked_states(text: &str) -> bool {
        let text = without_suffix(text).trim();
        without_marks(text) != text
    }

    /// The rules that have this name, which may be followed by a board.
    pub fn rules_named(text: &str) -> Vec<Rule> {
        let spellings = spellings_of(without_marks(without_suffix(text).trim()));
        let rules = spellings.iter().map(|spelling| parse_rule(spelling));
        rules.flatten().collect()
    }
}

fn without_suffix(text: &str) -> &str {
    text.split(':').next().unwrap_or_default()
}

/// The rule that a History or Super rule adds its marks to. Either word alone stands for Life's.
fn without_marks(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    match lower
        .strip_suffix("history")
        .or(lower.strip_suffix("super"))
    {
        Some("") => "Life",
        Some(rule) => text[..rule.len()].trim_end_matches([' ', '-', '_']),
        None if name_key(text) == "historicallife" => "Life",
        None => text,
    }
}

fn parse_rule(text: &str) -> Result<Rule> {
    let unmarked = without_marks(text);
    let spelling = match spellings_of(unmarked) {
        [] => unmarked,
        [only] => only,
        several => {
            return Err(Error::invalid(format!(
                "programs use the name {unmarked} for both {}; write the rule that is meant",
                several.join(" and ")
            )));
        }
    };
    let compact: String = spelling.split_whitespace().collect();
    match Notation::read(&compact) {
        Ok((table, notation)) => Rule::new(table, notation),
        Err(error) => Err(refusal(text, &compact.to_ascii_lowercase(), error)),
    }
}

/// Why `text` is no rule of ours. `compact` is the same in lower case and without spaces.
fn refusal(text: &str, compact: &str, error: NotationError) -> Error {
    let text = shortened(text);
    match (error, family(compact)) {
        (NotationError::Malformed(why), None) => Error::invalid(format!("the rule {text} {why}")),
        (_, Some(family)) => Error::unsupported(format!(
            "the rule {text} is {family}, which is not supported; two-state rules in B/S, Hensel, \
             MAP or Wolfram notation run"
        )),
        (NotationError::Unknown, None) => Error::invalid(format!(
            "'{text}' is not a rule; write it as B3/S23 or B2-a/S12, or name one such as highlife"
        )),
    }
}

/// The family of rules that some text seems to be of; none if it looks like a typo in one of ours.
/// The spellings overlap, so the first match counts.
fn family(text: &str) -> Option<&'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_only_digits_and =
        |others: &str| text.chars().all(|c| is_digit(c) || others.contains(c));
    let starts_numbered = |letter: char| {
        text.strip_prefix(letter)
            .is_some_and(|rest| rest.starts_with(is_digit))
    };
    let lists_counts = starts_numbered('b')
        || starts_numbered('s')
        || text.starts_with(is_digit)
        || text.starts_with('/');
    let has_range = starts_numbered('r') && text.contains(',');
    let is_five_numbers = has_only_digits_and(",") && text.matches(',').count() == 4;
    let has_state_count =
        text.matches('/').count() == 2 || (starts_numbered('g') && has_only_digits_and("gbs/"));

    // The base 64 digits of a von Neumann, a hexagonal and a Moore MAP.
    const MAP_DIGITS: [usize; 3] = [6, 22, 86];
    let is_map = text.starts_with("map") && text.len() >= "map".len() + MAP_DIGITS[0];
    // A slash is also a digit of a MAP, so only the length before it tells.
    let is_map_with_states = text.rsplit_once('/').is_some_and(|(map, states)| {
        let digits = map.trim_end_matches('=').len().saturating_sub("map".len());
        is_map && MAP_DIGITS.contains(&digits) && states.parse::<u16>().is_ok()
    });
    let is_ours_with_a_typo = is_map
        || (starts_numbered('w') && has_only_digits_and("w"))
        || has_only_digits_and("bs/_")
        || (lists_counts && has_only_digits_and("bs/_-cekainyqjrtwzhv"));

    let triangular_counts = ["l", "le", "lv", "li", "lo"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix));
    let is_triangular = triangular_counts
        .is_some_and(|counts| counts.chars().all(|c| is_digit(c) || "bs/xyz".contains(c)));
    let is_list = text.matches(',').count() > 4;

    if text.ends_with("investigator") {
        Some("an Investigator rule")
    } else if text.contains('|') {
        Some("an alternating rule")
    } else if lists_counts && is_triangular {
        Some("a triangular rule")
    } else if lists_counts && text.ends_with("ht") {
        Some("a tripod rule")
    } else if has_range || is_five_numbers {
        Some("a Larger than Life rule")
    } else if is_list && (starts_numbered('m') || text.starts_with("ms,d")) {
        Some("a Margolus rule")
    } else if is_list && text.starts_with("2pca") {
        Some("a partitioned (PCA) rule")
    } else if is_list && text.starts_with("nw") {
        Some("a weighted rule")
    } else if is_map_with_states || (has_state_count && has_only_digits_and("bsg/-cekainyqjrtwzhv"))
    {
        Some("a Generations rule")
    } else if is_ours_with_a_typo {
        None
    } else if lists_counts && text.ends_with('h') && has_only_digits_and("bs/-omph") {
        Some("a hexagonal rule with letters")
    } else if text.starts_with(char::is_alphabetic) && !text.contains('/') {
        Some("a rule table or an unknown name")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::rules::OTHER_RULE_NAMES;
    use crate::life::{ErrorKind, Size};

    #[test]
    fn every_spelling_of_life_is_life() {
        let notations = [
            "B3/S23", "b3s23", "S23/B3", "23/3", "b3_s23", "23b3", "3s23",
        ];
        let names = ["LifeHistory", "History", "super", "Conway’s Game of Life"];
        for text in notations.into_iter().chain(names) {
            assert_eq!(text.parse(), Ok(Rule::LIFE), "{text}");
        }
    }

    #[test]
    fn a_name_is_known_with_or_without_its_and() {
        for text in ["Day & Night", "day and night", "DayNight"] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B3678/S34678");
        }
    }

    #[test]
    fn a_name_never_matches_by_dropping_signs() {
        assert_eq!("Conway++".parse::<Rule>().unwrap().to_string(), "B3/S234c");
        for text in ["Life+", "HighLife-", "Conway+-", "Life!", "-Seeds", "Maze*"] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_name_for_two_rules_is_refused_with_both() {
        let message = "landrush".parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains("B35/S234578 and B36/S234578"), "{message}");
    }

    #[test]
    fn every_other_name_gives_its_own_rule_or_is_refused_for_its_b0() {
        let names = OTHER_RULE_NAMES.iter();
        for (name, spelling) in names.filter(|(name, _)| *name != "Land Rush") {
            match name.parse::<Rule>() {
                Ok(rule) => assert_eq!(rule.to_string(), *spelling),
                Err(error) => assert!(error.to_string().contains("B0"), "{name}: {error}"),
            }
        }
    }

    #[test]
    fn a_suffix_gives_the_board() {
        let torus = Topology::Wrap(Size::new(30, 20).unwrap());
        let walled = Topology::Dead(Size::square(8));
        assert_eq!(RuleSpec::topology_of("B3/S23:t30, 20"), Ok(Some(torus)));
        assert_eq!(RuleSpec::topology_of("B3/S23:P8"), Ok(Some(walled)));
        assert_eq!(RuleSpec::topology_of("B3/S23:T0,0"), Ok(None));
    }

    /// The right-hand sides are what bgolly writes.
    #[test]
    fn a_rule_prints_in_the_canonical_form() {
        for (text, canonical) in [
            ("B2-aS12", "B2-a/S12"),
            ("12/2-a", "B2-a/S12"),
            ("B2cek3i_S12cei", "B2cek3i/S12cei"),
            ("B2ACEI/S", "B2-kn/S"),
            ("B4-aceijk/S", "B4nqrtwyz/S"),
            ("B1ce22/S2-", "B12/S2"),
            ("b2/s43h", "B2/S34H"),
            ("23/3V", "B3/S23V"),
            ("w030", "W30"),
            ("MAPAAD//w==", "MAPAAD//w"),
            ("B2-a/S12History", "B2-a/S12"),
            ("HighLifeSuper", "B36/S23"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn life_as_a_map_is_life_and_stays_a_map() {
        let text = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule, Rule::LIFE);
        assert_eq!(rule.to_string(), text);
    }

    #[test]
    fn a_refusal_names_the_family() {
        for (text, words) in [
            ("345/2/4", "Generations"),
            ("3-a/2ak3i/5", "Generations"),
            ("MAPAAD//w/4", "Generations"),
            ("B2o/S2m34H", "hexagonal rule with letters"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B45/S34L", "triangular"),
            ("B4x/S3yLV", "triangular"),
            ("B3/S23Investigator", "Investigator"),
            ("B3/S23|B36/S23", "alternating"),
            ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
            ("B02-a/S12", "B0"),
            ("W31", "B0"),
            ("MAPgAAAAA", "B0"),
        ] {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        }
    }

    #[test]
    fn a_typo_is_named() {
        for (text, words) in [
            ("B39/S23", "9 neighbours, but a cell has 8"),
            ("B2/S7H", "7 neighbours, but a cell has 6"),
            ("B2a/S3V", "cannot go with H or V"),
            ("B2z/S", "the letters of 2 are aceikn"),
            ("B3/S8c", "8 takes no letters"),
            ("B2a-c/S", "a minus"),
            ("B2a2/S", "the count 2 twice"),
            ("W256", "past W254"),
            ("MAPAAD//wA", "7 characters"),
            ("MAPAAD/é!", "not base 64"),
        ] {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        }
    }
}
