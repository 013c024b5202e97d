//! Rules as people and other programs spell them, with a board's suffix or without; and the names
//! of the families that we do not run.

use super::rules::{
    Family, MapOrder, Notation, NotationError, RangeRule, Rule, RuleTable, is_named,
    name_in_first_line, name_key, spellings_of,
};
use super::{Cause, Error, MOST_STATES, Result, Size, Topology, shortened};
use std::str::FromStr;

/// The base 64 digits of a von Neumann, a hexagonal and a Moore MAP.
const MAP_DIGITS: [usize; 3] = [6, 22, 86];

/// A rule, and the board that its Golly suffix names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub rule: Rule,
    pub topology: Option<Topology>,
}

impl FromStr for RuleSpec {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        if name_in_first_line(text).is_some() {
            let rule = Rule::of_table(RuleTable::read(text)?)?;
            let topology = None;
            return Ok(Self { rule, topology });
        }
        let rule = parse_rule(Self::name_in(text))?;
        let topology = Self::topology_under(rule, text)?;
        Ok(Self { rule, topology })
    }
}

impl FromStr for Rule {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        text.parse::<RuleSpec>()?.without_board(text)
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

    /// The shortest side of a board that it runs on. A neighbourhood must not overlap itself by
    /// more than an edge.
    pub(crate) fn least_side(self) -> u32 {
        match self.family() {
            Family::Range(rule) => 2 * rule.range,
            _ => 1,
        }
    }

    /// Refuses the boards that Golly has no definition of under this rule.
    pub(crate) fn check_board(self, topology: Topology) -> Result<()> {
        let Family::Range(_) = self.family() else {
            return Ok(());
        };
        if !topology.is_plain() {
            return Err(Error::unsupported(format!(
                "{} run on the plane, a torus or a dead border, and not on a {topology}",
                self.family().name()
            )));
        }
        let least = self.least_side();
        match topology.size() {
            Some(size) if size.width().min(size.height()) < least => Err(Error::invalid(format!(
                "a rule of range {} needs a board of at least {least}×{least}, not {size}",
                self.range()
            ))),
            _ => Ok(()),
        }
    }
}

impl RuleSpec {
    /// The rule, unless `text`, which this was read from, names a board too.
    pub fn without_board(self, text: &str) -> Result<Rule> {
        if self.topology.is_some() {
            return Err(Error::invalid(format!(
                "'{text}' names a board as well as a rule; leave out the part from ':'"
            )));
        }
        Ok(self.rule)
    }

    /// The board that a rule's suffix names, whatever the rule is.
    pub fn topology_of(text: &str) -> Result<Option<Topology>> {
        let Some((_, suffix)) = text.split_once(':') else {
            return Ok(None);
        };
        let topology = suffix.parse()?;
        Ok((topology != Topology::Plane).then_some(topology))
    }

    /// As `topology_of`, with Golly's defaults for a rule of longer range: a side that is too short
    /// or endless is made long enough, and a letter alone stands for 400×400.
    pub fn topology_under(rule: Rule, text: &str) -> Result<Option<Topology>> {
        const USUAL_SIDE: u32 = 400;
        let named = Self::topology_of(text)?;
        let (Family::Range(_), Some((_, suffix))) = (rule.family(), text.split_once(':')) else {
            return Ok(named);
        };
        let least = rule.least_side();
        let size = match named {
            Some(topology) => topology.size_or(Size::square(least)),
            None if suffix.contains('0') => Size::square(least),
            None => Size::square(USUAL_SIDE),
        };
        let size = Size::new(
            size.width().max(least).into(),
            size.height().max(least).into(),
        )?;
        Ok(match (named, suffix.trim_start().chars().next()) {
            (Some(Topology::Surface(_)), _) => named,
            (_, Some('T' | 't')) => Some(Topology::Wrap(size)),
            (_, Some('P' | 'p')) => Some(Topology::Dead(size)),
            _ => named,
        })
    }

    /// The rule's own part of the text, without the board.
    pub fn name_in(text: &str) -> &str {
        text.split(':').next().unwrap_or_default().trim()
    }

    /// Whether a rule file of this name could change its meaning. As in Golly, it could not change
    /// that of a notation, or of Life with or without marks.
    pub fn may_name_file(name: &str) -> bool {
        let (unmarked, family) = without_marks(name);
        let is_life = name_key(unmarked) == "life";
        RuleTable::is_valid_name(name) && !is_life && read_notation(unmarked, family).is_err()
    }

    /// Whether the rule's extra states are marks on two-state cells, whether or not it can be read.
    pub fn has_marked_states(text: &str) -> bool {
        without_marks(Self::name_in(text)).1 != Family::TwoState
    }

    /// The rules that have this name, which may be followed by a board.
    pub fn rules_named(text: &str) -> Vec<Rule> {
        let (unmarked, family) = without_marks(Self::name_in(text));
        let spellings = spellings_of(unmarked).iter();
        let rules = spellings.map(|spelling| parse_spelling(spelling, spelling, family));
        rules.flatten().collect()
    }
}

/// The rule that a History or Super rule adds its marks to, and which of the two it is. Either word
/// alone stands for Life's.
fn without_marks(text: &str) -> (&str, Family) {
    if name_key(text) == "historicallife" {
        return ("Life", Family::History);
    }
    let lower = text.to_ascii_lowercase();
    for (suffix, family) in [("history", Family::History), ("super", Family::Super)] {
        match lower.strip_suffix(suffix) {
            Some("") => return ("Life", family),
            Some(rule) => return (text[..rule.len()].trim_end_matches([' ', '-', '_']), family),
            None => {}
        }
    }
    (text, Family::TwoState)
}

fn parse_rule(text: &str) -> Result<Rule> {
    let (unmarked, family) = without_marks(text);
    match spellings_of(unmarked) {
        [] => parse_spelling(text, unmarked, family),
        [only] => parse_spelling(text, only, family),
        several => Err(Error::invalid(format!(
            "programs use the name {unmarked} for both {}; write the rule that is meant",
            several.join(" and ")
        ))),
    }
}

/// `marks` is History or Super, or else `TwoState` for none. `text` is what the user wrote.
fn parse_spelling(text: &str, spelling: &str, marks: Family) -> Result<Rule> {
    let compact: String = spelling.split_whitespace().collect();
    let rule = match RuleTable::built_in(spelling) {
        Some(table) => Rule::of_table(table)?,
        None => read_notation(&compact, marks)
            .map_err(|error| refusal(text, &compact.to_ascii_lowercase(), error))??,
    };
    if marks == Family::TwoState {
        return Ok(rule);
    }
    let marked = rule.in_family(marks).filter(|_| rule.is_two_state());
    marked.ok_or_else(|| {
        Error::unsupported(format!(
            "the rule {} is not supported: only two-state rules of range 1 take History or Super",
            shortened(text)
        ))
    })
}

/// The outer error is for text that is no rule, and the inner one for a rule that cannot run.
fn read_notation(text: &str, marks: Family) -> Result<Result<Rule>, NotationError> {
    match RangeRule::read(text) {
        Ok((rule, spelling)) => return Ok(Rule::of_range(rule, &spelling)),
        Err(NotationError::Unknown) => {}
        Err(error) => return Err(error),
    }
    let Some((base, states)) = split_off_states(text) else {
        let order = match marks {
            Family::TwoState => MapOrder::OfTwoStates,
            _ => MapOrder::OfMoreStates,
        };
        let (table, notation) = Notation::read(text, order)?;
        return Ok(Rule::new(table, notation));
    };
    let (table, notation) = Notation::read(&base, MapOrder::OfMoreStates)?;
    let Ok(states @ 2..=MOST_STATES) = states.parse() else {
        let why = format!("needs from 2 to {MOST_STATES} states");
        return Err(NotationError::Malformed(why));
    };
    let with_states = |base: Rule| {
        base.in_family(Family::Generations { states })
            .unwrap_or(base)
    };
    Ok(Rule::new(table, notation).map(with_states))
}

/// Splits a Generations rule into its two-state rule and the digits of its number of states. They
/// are written as in `345/2/4`, `34/2/5H`, `B2/S345/C4`, `B2S345G4`, `g4b2s345` and `MAP…/4`.
fn split_off_states(text: &str) -> Option<(String, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(rest) = text.strip_prefix(['g', 'G']) {
        let base = rest.trim_start_matches(is_digit);
        let states = &rest[..rest.len() - base.len()];
        return (!states.is_empty()).then(|| (base.to_owned(), states));
    }
    let lower = text.to_ascii_lowercase();
    let is_map = lower.starts_with("map");
    let letters = if is_map {
        &[][..]
    } else {
        &['h', 'H', 'v', 'V']
    };
    let body = text.strip_suffix(letters).unwrap_or(text);
    let before = body.trim_end_matches(is_digit);
    let states = &body[before.len()..];
    let ends = ["/c", "/g", "/", "g"].into_iter();
    let mut starts = ends.filter_map(|end| lower[..before.len()].strip_suffix(end));
    let base = &text[..starts.next()?.len()];
    // A slash also parts the two halves of a rule, and is a digit of a MAP.
    let has_whole_rule = if is_map {
        let digits = base.trim_end_matches('=').len() - "map".len();
        MAP_DIGITS.contains(&digits)
    } else {
        let has_letters = lower[..base.len()].contains('b') && lower[..base.len()].contains('s');
        base.contains(['/', '_']) || has_letters || lower.starts_with('w')
    };
    let suffix = &text[body.len()..];
    (has_whole_rule && !states.is_empty()).then(|| (format!("{base}{suffix}"), states))
}

/// Why `text` is no rule of ours. `compact` is the same in lower case and without spaces.
fn refusal(text: &str, compact: &str, error: NotationError) -> Error {
    let text = shortened(text);
    match (error, family(compact)) {
        (NotationError::Malformed(why), None) => Error::invalid(format!("the rule {text} {why}")),
        (NotationError::OtherFamily(family), _) | (_, Some(family)) => Error::unsupported(format!(
            "the rule {text} is {family}, which is not supported"
        )),
        (NotationError::Unknown, None) if is_like_a_name(compact) => {
            Error::from(Cause::RuleNotFound {
                name: text.to_string(),
            })
        }
        (NotationError::Unknown, None) => Error::invalid(format!(
            "'{text}' is not a rule; write it as B3/S23, B2-a/S12, 345/2/4 or \
             R5,C0,M1,S34..58,B34..45,NM, or name one such as highlife"
        )),
    }
}

fn is_like_a_name(text: &str) -> bool {
    let mut symbols = text.chars();
    let is_numbered = symbols.next().is_some_and(|first| "bsw".contains(first))
        && symbols.next().is_some_and(|second| second.is_ascii_digit());
    let is_in_alphabet = |c: char| c.is_ascii_digit() || "bs_-cekainyqjrtwzhv".contains(c);
    let is_typo = is_numbered && text.chars().all(is_in_alphabet);
    text.starts_with(char::is_alphabetic) && !text.contains(['/', ',']) && !is_typo
}

/// The family of rules that some text seems to be of, if it is one that we do not run.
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
    } else if is_list && (starts_numbered('m') || text.starts_with("ms,d")) {
        Some("a Margolus rule")
    } else if is_list && text.starts_with("2pca") {
        Some("a partitioned (PCA) rule")
    } else if is_list && text.starts_with("nw") {
        Some("a weighted rule")
    } else if lists_counts
        && text.ends_with('h')
        && text.contains(['o', 'm', 'p'])
        && has_only_digits_and("bs/-omph")
    {
        Some("a hexagonal rule with letters")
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
        let names = ["Life", "23/3/2", "Conway’s Game of Life"];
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
            ("B2-a/S12History", "B2-a/S12History"),
            ("HighLifeSuper", "B36/S23Super"),
            ("history", "LifeHistory"),
            ("B3/S23Super", "LifeSuper"),
            ("B2/S345/4", "345/2/4"),
            ("S345/B2/C4", "345/2/4"),
            ("B2S345G4", "345/2/4"),
            ("g5b2ak3is3-a", "3-a/2ak3i/5"),
            ("B2/S/3", "/2/3"),
            ("34/2/5h", "34/2/5H"),
            ("B2/S34H/5", "34/2/5H"),
            ("MAPAAD//w==/4", "MAPAAD//w/4"),
            ("r5,c2,m1,s34..58,b34..45,nm", "R5,C0,M1,S34..58,B34..45,NM"),
            ("R2,C2,S4,2-3,B3-4,N@8f7821", "R2,C0,S2-4,B3-4,N@8F7821"),
            ("R2,C3,S,B3,NM", "R2,C3,S,B3"),
            ("wireworld", "WireWorld"),
            ("Langton's ant", "Langtons-Ant"),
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
            ("345/02/4", "B0"),
            ("R2,C0,S1,B0-3", "B0"),
            ("R1,C0,S1,B3,NW111101111", "weighted"),
            ("R2,C0,S1,B3,NG", "Gaussian"),
            ("R2,C0,S1,B3,NL", "triangular"),
            ("345/2/4History", "only two-state rules"),
            ("NoSuchRule", "NoSuchRule.rule"),
            ("B2o/S2m34H", "hexagonal rule with letters"),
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
            ("345/2/257", "from 2 to 256 states"),
            ("R501,C0,S1,B3", "range from 1 to 500"),
            ("R1,C0,S1,B3-12", "12 neighbours, but a cell has 8"),
            ("R2,C0,S1,B3,N@FF", "6 hexadecimal digits"),
            ("MAPAAD//wA", "7 characters"),
            ("MAPAAD/é!", "not base 64"),
        ] {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        }
    }
}
