//! Rules that count the live cells as far as 500 away: Larger than Life, and its generalisation
//! HROT, "higher-range outer-totalistic".

use super::notation::NotationError;
use crate::life::{Cell, MOST_STATES};
use std::fmt;
use std::ops::RangeInclusive;

pub const LONGEST_RANGE: u32 = 500;

/// Numbers of live neighbours, as intervals that rise and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NeighbourCounts(Vec<RangeInclusive<u32>>);

impl NeighbourCounts {
    fn new(mut intervals: Vec<RangeInclusive<u32>>) -> Self {
        intervals.sort_by_key(|interval| *interval.start());
        let mut merged: Vec<RangeInclusive<u32>> = Vec::new();
        for interval in intervals {
            match merged.last_mut() {
                Some(last) if *interval.start() <= last.end() + 1 => {
                    *last = *last.start()..=*last.end().max(interval.end());
                }
                _ => merged.push(interval),
            }
        }
        Self(merged)
    }

    pub fn contains(&self, count: u32) -> bool {
        self.0.iter().any(|interval| interval.contains(&count))
    }

    pub fn intervals(&self) -> &[RangeInclusive<u32>] {
        &self.0
    }

    /// The same for a live cell that no longer counts itself.
    fn without_centre(&self) -> Self {
        let lowered = |interval: &RangeInclusive<u32>| {
            Some(interval.start().saturating_sub(1)..=interval.end().checked_sub(1)?)
        };
        Self::new(self.0.iter().filter_map(lowered).collect())
    }
}

/// As HROT lists them: `2,5-7`.
impl fmt::Display for NeighbourCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text_of = |interval: &RangeInclusive<u32>| match (interval.start(), interval.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}-{most}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(text_of)).join(","))
    }
}

/// Which cells of the square about a cell are its neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Outline {
    /// One of `LETTERS`.
    Lettered(char),
    /// Hexadecimal digits for the square, row by row and highest bit first, without its centre.
    Custom(Vec<u8>),
}

impl Outline {
    const SQUARE: Self = Self::Lettered('M');
    const LETTERS: &str = "MNC2+X*#BDHA3";

    /// `text` is what follows the `N`, in capitals.
    fn read(text: &str, range: u32) -> Result<Self, NotationError> {
        if let Some(digits) = text.strip_prefix('@') {
            let wanted = (range * (range + 1)) as usize;
            let values = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8));
            return match values.collect::<Option<Vec<u8>>>() {
                Some(values) if values.len() == wanted => Ok(Self::Custom(values)),
                _ => Err(malformed(format!(
                    "needs {wanted} hexadecimal digits after N@, and nothing else"
                ))),
            };
        }
        match text.chars().next() {
            Some('W') => Err(NotationError::OtherFamily("a weighted rule")),
            Some('G') => Err(NotationError::OtherFamily("a Gaussian rule")),
            Some('L') => Err(NotationError::OtherFamily("a triangular rule")),
            Some(letter) if text.len() == 1 && Self::LETTERS.contains(letter) => {
                Ok(Self::Lettered(letter))
            }
            _ => Err(malformed(format!(
                "has no such neighbourhood; after N comes one of {}, or @ and a mask",
                Self::LETTERS
            ))),
        }
    }

    /// The offset is in the square, and is not its centre.
    fn contains(&self, Cell { x, y }: Cell, range: i64) -> bool {
        let is_on_axis = x == 0 || y == 0;
        let is_on_diagonal = x.abs() == y.abs();
        match self {
            Self::Lettered('N') => x.abs() + y.abs() <= range,
            Self::Lettered('C') => x * x + y * y <= range * range + range,
            Self::Lettered('2') => x * x + y * y <= range * range,
            Self::Lettered('+') => is_on_axis,
            Self::Lettered('X') => is_on_diagonal,
            Self::Lettered('*') => is_on_axis || is_on_diagonal,
            Self::Lettered('#') => x.abs() == 1 || y.abs() == 1,
            Self::Lettered('B') => (x + y) % 2 != 0,
            Self::Lettered('D') => (x + y) % 2 == 0,
            Self::Lettered('H') => (x - y).abs() <= range,
            Self::Lettered('A') => is_on_axis || x == y,
            Self::Lettered('3') => (is_on_axis && x + y < 0) || (x == y && x > 0),
            Self::Lettered(_) => true,
            Self::Custom(digits) => {
                let place = (y + range) * (2 * range + 1) + x + range;
                let is_past_centre = (y, x) > (0, 0);
                let bit = place as usize - usize::from(is_past_centre);
                digits[bit / 4] >> (3 - bit % 4) & 1 == 1
            }
        }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lettered(letter) => write!(f, "N{letter}"),
            Self::Custom(digits) => {
                f.write_str("N@")?;
                digits.iter().try_for_each(|digit| write!(f, "{digit:X}"))
            }
        }
    }
}

/// What a rule of any range does. Only state 1 is a live neighbour, and the cell itself never is.
/// Higher states decay as under a Generations rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangeRule {
    pub range: u32,
    pub states: u16,
    pub birth: NeighbourCounts,
    pub survival: NeighbourCounts,
    outline: Outline,
}

impl RangeRule {
    /// Reads text that has no spaces, and gives the rule with its canonical spelling.
    pub fn read(text: &str) -> Result<(Self, String), NotationError> {
        let text = text.to_ascii_uppercase();
        let fields = RangeFields::of(&text).ok_or(NotationError::Unknown)?;
        let rule = fields.to_rule()?;
        let spelling = fields.spelling_of(&rule);
        Ok((rule, spelling))
    }

    /// Whether the cell this far from another is its neighbour.
    pub fn has_neighbour(&self, offset: Cell) -> bool {
        let range = i64::from(self.range);
        let distance = offset.x.abs().max(offset.y.abs());
        (1..=range).contains(&distance) && self.outline.contains(offset, range)
    }

    pub fn offsets(&self) -> impl Iterator<Item = Cell> {
        let range = i64::from(self.range);
        let square = crate::life::Rect::ORIGIN.grown(range).positions();
        square.filter(|&offset| self.has_neighbour(offset))
    }

    /// Whether its neighbourhood is regular when the grid is taken for a honeycomb.
    pub fn is_hexagonal(&self) -> bool {
        matches!(self.outline, Outline::Lettered('H' | 'A' | '3'))
    }
}

fn malformed(why: impl Into<String>) -> NotationError {
    NotationError::Malformed(why.into())
}

/// The parts of a rule's text, not yet checked.
#[derive(Default)]
struct RangeFields<'a> {
    range: &'a str,
    states: &'a str,
    /// Larger than Life's `M`, which is 1 if a cell counts itself. HROT has none.
    middle: Option<&'a str>,
    /// Each is a count, or two with something between them.
    survival: Vec<String>,
    birth: Vec<String>,
    outline: Option<&'a str>,
}

impl<'a> RangeFields<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let starts_numbered = |letter: char| {
            let rest = text.strip_prefix(letter);
            rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        if starts_numbered('R') && text.contains(',') {
            Self::of_golly(text)
        } else if starts_numbered('R') || starts_numbered('G') {
            Self::of_catagolue(text)
        } else {
            Self::of_five_numbers(text)
        }
    }

    /// `R5,C0,M1,S34..58,B34..45,NM`, or `R5,C2,S33-57,60,B34-45`.
    fn of_golly(text: &'a str) -> Option<Self> {
        let mut fields = Self::default();
        let mut last_letter = "";
        for field in text.split(',') {
            let goes_on_with_list = field.starts_with(|c: char| c.is_ascii_digit());
            let (letter, value) = if goes_on_with_list && matches!(last_letter, "S" | "B") {
                (last_letter, field)
            } else {
                field.split_at_checked(1)?
            };
            match letter {
                "R" => fields.range = value,
                "C" => fields.states = value,
                "M" => fields.middle = Some(value),
                "S" => fields.survival.push(value.to_owned()),
                "B" => fields.birth.push(value.to_owned()),
                "N" => fields.outline = Some(value),
                _ => return None,
            }
            last_letter = letter;
        }
        let has_both_halves = !fields.survival.is_empty() && !fields.birth.is_empty();
        has_both_halves.then_some(fields)
    }

    /// `G4R5B34T45S34T58`, with or without the states.
    fn of_catagolue(text: &'a str) -> Option<Self> {
        let (states, rest) = text.split_once('R')?;
        let (range, rest) = rest.split_once('B')?;
        let (birth, survival) = rest.split_once('S')?;
        let is_interval = |half: &str| half.contains('T');
        (is_interval(birth) && is_interval(survival)).then(|| Self {
            range,
            states: states.trim_start_matches('G'),
            middle: Some("1"),
            survival: vec![survival.replace('T', "-")],
            birth: vec![birth.replace('T', "-")],
            outline: None,
        })
    }

    /// Kellie Evans's `5,34,45,34,58`: the range, and the limits of birth and of survival.
    fn of_five_numbers(text: &'a str) -> Option<Self> {
        let numbers: Vec<&str> = text.split(',').collect();
        let &[range, least_birth, most_birth, least, most] = numbers.as_slice() else {
            return None;
        };
        let is_number = |text: &&str| text.parse::<u32>().is_ok();
        numbers.iter().all(is_number).then(|| Self {
            range,
            middle: Some("1"),
            survival: vec![format!("{least}-{most}")],
            birth: vec![format!("{least_birth}-{most_birth}")],
            ..Self::default()
        })
    }

    fn to_rule(&self) -> Result<RangeRule, NotationError> {
        let Ok(range @ 1..=LONGEST_RANGE) = self.range.parse() else {
            return Err(malformed(format!(
                "needs a range from 1 to {LONGEST_RANGE}"
            )));
        };
        let states = match (self.states, self.states.parse()) {
            ("", _) | (_, Ok(0..=2)) => 2,
            (_, Ok(states @ 3..=MOST_STATES)) => states,
            _ => return Err(malformed(format!("needs at most {MOST_STATES} states"))),
        };
        let counts_itself = match self.middle {
            None | Some("0") => false,
            Some("1") => true,
            Some(_) => return Err(malformed("needs M0 or M1")),
        };
        let mut rule = RangeRule {
            range,
            states,
            birth: NeighbourCounts::default(),
            survival: NeighbourCounts::default(),
            outline: match self.outline {
                Some(text) => Outline::read(text, range)?,
                None => Outline::SQUARE,
            },
        };
        // Golly allows a cell's own count too, even where it is not counted.
        let most = rule.offsets().count() as u32 + 1;
        rule.birth = read_counts(&self.birth, most)?;
        rule.survival = read_counts(&self.survival, most)?;
        if counts_itself {
            rule.survival = rule.survival.without_centre();
        }
        Ok(rule)
    }

    /// Larger than Life's form if it was written so and fits that, since Golly 3 reads no other.
    fn spelling_of(&self, rule: &RangeRule) -> String {
        let RangeRule {
            range,
            birth,
            survival,
            outline,
            ..
        } = rule;
        let states = if rule.states == 2 { 0 } else { rule.states };
        let only_interval = |items: &[String]| match items {
            [only] => read_interval(only),
            _ => None,
        };
        if let Some(middle) = self.middle
            && let Some(survival) = only_interval(&self.survival)
            && let Some(birth) = only_interval(&self.birth)
        {
            let [survival, birth] = [survival, birth]
                .map(|interval| format!("{}..{}", interval.start(), interval.end()));
            return format!("R{range},C{states},M{middle},S{survival},B{birth},{outline}");
        }
        let start = format!("R{range},C{states},S{survival},B{birth}");
        if *outline == Outline::SQUARE {
            start
        } else {
            format!("{start},{outline}")
        }
    }
}

fn read_interval(text: &str) -> Option<RangeInclusive<u32>> {
    let ends = text.split_once("..").or(text.split_once('-'));
    let (least, most) = ends.unwrap_or((text, text));
    Some(least.parse().ok()?..=most.parse().ok()?)
}

fn read_counts(items: &[String], most: u32) -> Result<NeighbourCounts, NotationError> {
    let mut intervals = Vec::new();
    for item in items.iter().filter(|item| !item.is_empty()) {
        let Some(interval) = read_interval(item).filter(|interval| !interval.is_empty()) else {
            return Err(malformed(
                "has counts that are neither a number nor two that rise, such as 34..58",
            ));
        };
        if *interval.end() > most {
            return Err(malformed(format!(
                "counts {} neighbours, but a cell has {}",
                interval.end(),
                most - 1
            )));
        }
        intervals.push(interval);
    }
    Ok(NeighbourCounts::new(intervals))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes are those in Golly's help.
    #[test]
    fn a_circle_has_the_published_number_of_cells() {
        for (range, cells) in (1..).zip([9, 21, 37, 69, 97]) {
            let (rule, _) = RangeRule::read(&format!("R{range},C0,S1,B1,NC")).unwrap();
            assert_eq!(rule.offsets().count() + 1, cells);
        }
    }

    #[test]
    fn every_spelling_of_boscos_rule_acts_alike() {
        let (bosco, spelling) = RangeRule::read("5,34,45,34,58").unwrap();
        assert_eq!(spelling, "R5,C0,M1,S34..58,B34..45,NM");
        for text in [&spelling, "R5,C2,S33-57,B34-45", "r5b34t45s34t58"] {
            assert_eq!(RangeRule::read(text).unwrap().0, bosco, "{text}");
        }
    }
}
