//! Rules as people and other programs spell them, and the names of the families we do not run.

use super::rule_names::OTHER_RULE_NAMES;
use super::{Error, NAMED_RULES, Result, Rule, Size, Topology};
use std::str::FromStr;

/// A rule, and the board that its Golly suffix names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub rule: Rule,
    pub topology: Option<Topology>,
}

/// Names under which Life is stored. The last three mark cells with extra states; odd ones live.
const LIFE_ALIASES: [&str; 7] = [
    "conway",
    "conwayslife",
    "gameoflife",
    "standard",
    "lifehistory",
    "historicallife",
    "lifesuper",
];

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

impl RuleSpec {
    /// The board that a rule's suffix names, whatever the rule is.
    pub fn topology_of(text: &str) -> Result<Option<Topology>> {
        match text.split_once(':') {
            Some((_, suffix)) => parse_suffix(&without_spaces(suffix).to_ascii_uppercase()),
            None => Ok(None),
        }
    }

    /// Whether the rule's extra states are marks on Life cells, of which the odd ones are alive.
    pub fn has_marked_states(text: &str) -> bool {
        let name = simplified_name(without_suffix(text));
        name.ends_with("history") || name.ends_with("super") || name == "historicallife"
    }
}

/// A name with case, spaces and punctuation taken out, for comparing.
pub fn simplified_name(name: &str) -> String {
    name.replace('&', "and")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn without_suffix(text: &str) -> &str {
    text.split(':').next().unwrap_or_default()
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// As much of the text as a message should quote.
fn shortened(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut start: String = text.chars().take(LONGEST).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    start
}

/// Reads what follows the colon, in upper case: `T100,80`, `P64`, or `T0` for the plane.
fn parse_suffix(suffix: &str) -> Result<Option<Topology>> {
    let quoted = shortened(suffix);
    let unsupported = |family: &str| {
        Error::unsupported(format!(
            "the topology :{quoted} is {family}, which is not supported"
        ))
    };
    let malformed = || {
        Error::invalid(format!(
            "':{quoted}' is not a board; write :T100,80 for a torus or :P100,80 for a dead border"
        ))
    };
    let with_size = match suffix.chars().next() {
        None => return Ok(None),
        Some('T') if suffix.contains(['+', '-']) => return Err(unsupported("a shifted torus")),
        Some('T') => Topology::Wrap,
        Some('P') => Topology::Dead,
        Some('K') => return Err(unsupported("a Klein bottle")),
        Some('C') => return Err(unsupported("a cross-surface")),
        Some('S') => return Err(unsupported("a sphere")),
        Some(_) => return Err(malformed()),
    };
    let sides = &suffix[1..];
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    let width = width.parse().map_err(|_| malformed())?;
    let height = height.parse().map_err(|_| malformed())?;
    // A side of 0 is endless.
    match (width, height) {
        (0, 0) => Ok(None),
        (0, _) | (_, 0) => Err(unsupported("an endless tube or strip")),
        _ => Ok(Some(with_size(Size::new(width, height)?))),
    }
}

fn parse_rule(text: &str) -> Result<Rule> {
    if let Some((birth, survival)) = parse_masks(&text.to_ascii_lowercase()) {
        return Rule::from_masks(birth, survival);
    }
    let name = simplified_name(text);
    if LIFE_ALIASES.contains(&name.as_str()) {
        return Ok(Rule::LIFE);
    }
    let spelling = spelling_of_named_rule(&name).unwrap_or(text);
    let compact = without_spaces(spelling).to_ascii_lowercase();
    let compact = compact
        .strip_suffix("history")
        .or(compact.strip_suffix("super"))
        .unwrap_or(&compact);
    match parse_masks(compact) {
        Some((birth, survival)) => Rule::from_masks(birth, survival),
        None => Err(refusal(text, compact)),
    }
}

/// The B/S form of the rule that has this simplified name.
fn spelling_of_named_rule(name: &str) -> Option<&'static str> {
    let presets = NAMED_RULES.map(|(title, spelling, _)| (title, spelling));
    for &(title, spelling) in presets.iter().chain(OTHER_RULE_NAMES) {
        // "Day & Night" is also written without its "and".
        let without_and = title.replace('&', "");
        if simplified_name(title) == name || simplified_name(&without_and) == name {
            return Some(spelling);
        }
    }
    None
}

/// The birth and survival counts of `b3/s23`, `b3s23`, `s23/b3`, `b234` or `23/3`.
fn parse_masks(text: &str) -> Option<(u16, u16)> {
    let (first, second) = split_halves(text)?;
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first {
        (first, second)
    } else {
        (second, first)
    };
    let birth = parse_mask(birth.strip_prefix('b').unwrap_or(birth))?;
    let survival = parse_mask(survival.strip_prefix('s').unwrap_or(survival))?;
    Some((birth, survival))
}

/// Splits a rule at its separator, or else before its second letter.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    if let Some(halves) = text.split_once(['/', '_']) {
        return Some(halves);
    }
    let rest = text.strip_prefix(['b', 's'])?;
    let digits = rest.find(['b', 's']).unwrap_or(rest.len());
    Some(text.split_at(1 + digits))
}

fn parse_mask(digits: &str) -> Option<u16> {
    let mut mask = 0;
    for digit in digits.chars() {
        // The counts 0 to 8 are the digits of base 9.
        mask |= 1 << digit.to_digit(9)?;
    }
    Some(mask)
}

/// Why `text` is no rule of ours. `compact` is the same in lower case and without spaces.
fn refusal(text: &str, compact: &str) -> Error {
    let text = shortened(text);
    if let Some(family) = family(compact) {
        Error::unsupported(format!(
            "the rule {text} is {family}, which is not supported; only B/S rules such as B3/S23 run"
        ))
    } else if compact.contains('9') {
        Error::invalid(format!(
            "the rule {text} counts 9 neighbours, but a cell has 8"
        ))
    } else {
        Error::invalid(format!(
            "'{text}' is not a rule; write it as B3/S23, or name one such as highlife"
        ))
    }
}

/// The family of rules that some text seems to be of; none if it looks like a slip in a B/S rule.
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

    if has_range || is_five_numbers {
        Some("a Larger than Life rule")
    } else if text.starts_with("map") && text.len() > 8 {
        Some("a non-totalistic MAP rule")
    } else if starts_numbered('w') && has_only_digits_and("w") {
        Some("a one-dimensional Wolfram rule")
    } else if has_state_count && has_only_digits_and("bsg/-cekainyqjrtwzhv") {
        Some("a Generations rule")
    } else if lists_counts && text.ends_with('h') && has_only_digits_and("bs/-omph") {
        Some("a hexagonal rule")
    } else if lists_counts && text.ends_with('v') && has_only_digits_and("bs/v") {
        Some("a von Neumann neighbourhood rule")
    } else if has_only_digits_and("bs/_") {
        None
    } else if lists_counts && has_only_digits_and("bs/_-cekainyqjrtwz") {
        Some("a non-totalistic rule")
    } else if text.starts_with(char::is_alphabetic) && !text.contains('/') {
        Some("a rule table or an unknown name")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_life_is_life() {
        for text in ["B3/S23", "b3s23", "S23/B3", "23/3", "b3_s23", "LifeHistory"] {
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
    fn every_name_gives_its_own_rule_or_is_refused_for_its_b0() {
        for (name, spelling) in OTHER_RULE_NAMES {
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
        assert!(RuleSpec::topology_of("B3/S23:T0,8").is_err());
    }

    #[test]
    fn a_refusal_names_the_family() {
        for (text, words) in [
            ("345/2/4", "Generations"),
            ("B2-a/S12", "non-totalistic"),
            ("B2/S34H", "hexagonal"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("W110", "Wolfram"),
            ("B39/S23", "9 neighbours"),
        ] {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
