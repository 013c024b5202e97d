//! Rules as people and other programs spell them, and the names of the families we do not run.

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
        let name = text.split(':').next().unwrap_or_default();
        Ok(Self {
            rule: parse_rule(name.trim())?,
            topology: Self::topology_of(text)?,
        })
    }
}

impl RuleSpec {
    /// The board that a rule's suffix names, whatever the rule is.
    pub fn topology_of(text: &str) -> Result<Option<Topology>> {
        let Some((_, suffix)) = text.split_once(':') else {
            return Ok(None);
        };
        let suffix: String = suffix
            .split_whitespace()
            .collect::<String>()
            .to_ascii_uppercase();
        let refuse = |family: &str| {
            Err(Error::unsupported(format!(
                "the topology :{} is {family}, which is not supported",
                shortened(&suffix)
            )))
        };
        let malformed = || {
            Error::invalid(format!(
                "':{}' is not a board; write :T100,80 for a torus or :P100,80 for a dead border",
                shortened(&suffix)
            ))
        };
        let bounded = match suffix.chars().next() {
            None => return Ok(None),
            Some('T') if suffix.contains(['+', '-']) => return refuse("a shifted torus"),
            Some('T') => Topology::Wrap,
            Some('P') => Topology::Dead,
            Some('K') => return refuse("a Klein bottle"),
            Some('C') => return refuse("a cross-surface"),
            Some('S') => return refuse("a sphere"),
            Some(_) => return Err(malformed()),
        };
        let (width, height) = suffix[1..]
            .split_once(',')
            .unwrap_or((&suffix[1..], &suffix[1..]));
        match (
            width.parse().map_err(|_| malformed())?,
            height.parse().map_err(|_| malformed())?,
        ) {
            (0, 0) => Ok(None),
            (0, _) | (_, 0) => refuse("an endless tube or strip"),
            (width, height) => Ok(Some(bounded(Size::new(width, height)?))),
        }
    }

    /// Whether the rule's extra states are marks on Life cells, of which the odd ones are alive.
    pub fn has_marked_states(text: &str) -> bool {
        let name = simplified_name(text.split(':').next().unwrap_or_default());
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

fn shortened(text: &str) -> String {
    const LONGEST: usize = 40;
    let ellipsis = if text.chars().count() > LONGEST {
        "…"
    } else {
        ""
    };
    text.chars().take(LONGEST).chain(ellipsis.chars()).collect()
}

fn parse_rule(text: &str) -> Result<Rule> {
    let name = simplified_name(text);
    if LIFE_ALIASES.contains(&name.as_str()) {
        return Ok(Rule::LIFE);
    }
    // "Day & Night" is also written without its "and".
    let spells = |title: &str| {
        [title, &title.replace('&', "")]
            .into_iter()
            .any(|form| simplified_name(form) == name)
    };
    let named = NAMED_RULES.iter().find(|named| spells(named.0));
    let compact = named
        .map_or(text, |named| named.1)
        .split_whitespace()
        .collect::<String>()
        .to_ascii_lowercase();
    let compact = compact
        .strip_suffix("history")
        .or(compact.strip_suffix("super"))
        .unwrap_or(&compact);
    if let Some((birth, survival)) = masks(compact) {
        return Rule::from_masks(birth, survival);
    }
    let text = shortened(text);
    Err(match family(compact) {
        Some(family) => Error::unsupported(format!(
            "the rule {text} is {family}, which is not supported; only B/S rules such as B3/S23 run"
        )),
        None if compact.contains('9') => Error::invalid(format!(
            "the rule {text} counts 9 neighbours, but a cell has 8"
        )),
        None => Error::invalid(format!(
            "'{text}' is not a rule; write it as B3/S23, or name one such as highlife"
        )),
    })
}

/// The birth and survival counts of `b3/s23`, `b3s23`, `s23/b3`, `b234` or `23/3`.
fn masks(text: &str) -> Option<(u16, u16)> {
    let counts = |digits: &str| {
        digits
            .chars()
            .try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
    };
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first {
        (first, second)
    } else {
        (second, first)
    };
    Some((
        counts(birth.strip_prefix('b').unwrap_or(birth))?,
        counts(survival.strip_prefix('s').unwrap_or(survival))?,
    ))
}

fn family(text: &str) -> Option<&'static str> {
    let only = |letters: &str| {
        text.chars()
            .all(|c| c.is_ascii_digit() || letters.contains(c))
    };
    let numbered = |letter: char| {
        text.strip_prefix(letter)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let counts_neighbours = numbered('b')
        || numbered('s')
        || text.starts_with(|c: char| c.is_ascii_digit() || c == '/');
    let generations = text.matches('/').count() == 2 || (numbered('g') && only("gbs/"));
    Some(match () {
        () if (numbered('r') && text.contains(','))
            || (only(",") && text.matches(',').count() == 4) =>
        {
            "a Larger than Life rule"
        }
        () if text.starts_with("map") && text.len() > 8 => "a non-totalistic MAP rule",
        () if numbered('w') && only("w") => "a one-dimensional Wolfram rule",
        () if generations && only("bsg/-cekainyqjrtwzhv") => "a Generations rule",
        () if counts_neighbours && text.ends_with('h') && only("bs/-omph") => "a hexagonal rule",
        () if counts_neighbours && text.ends_with('v') && only("bs/v") => {
            "a von Neumann neighbourhood rule"
        }
        () if only("bs/_") => return None,
        () if counts_neighbours && only("bs/_-cekainyqjrtwz") => "a non-totalistic rule",
        () if text.starts_with(char::is_alphabetic) && !text.contains('/') => {
            "a rule table or an unknown name"
        }
        () => return None,
    })
}
