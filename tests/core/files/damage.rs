//! A damaged file gives the same result or an error, unless it could be a file as it was published.
//!
//! What is clean is decided here, by a plain grammar of each format that shares no code with the
//! readers.

use super::helpers::*;
use crate::support::formats::Format;
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Rle,
    BareRle,
    Macrocell,
    Life106,
    Coordinates,
    Picture { dead: char, live: char },
    Matrix { separator: char },
}

const KINDS: [Kind; 10] = [
    Kind::Rle,
    Kind::BareRle,
    Kind::Macrocell,
    Kind::Life106,
    Kind::Coordinates,
    Kind::Picture {
        dead: '.',
        live: 'O',
    },
    Kind::Picture {
        dead: '.',
        live: '#',
    },
    Kind::Picture {
        dead: '0',
        live: '1',
    },
    Kind::Matrix { separator: ',' },
    Kind::Matrix { separator: ' ' },
];

const WIDTH: i64 = 20;
const HEIGHT: i64 = 12;

impl Kind {
    fn write(self, cells: &LiveCells) -> String {
        let pattern = pattern_of(cells, Rule::LIFE, Topology::Plane);
        let text = |format| String::from_utf8(written(&pattern, format)).unwrap();
        let without = |text: String, marks: &[char]| {
            let lines = text.split_inclusive('\n');
            lines.filter(|line| !line.starts_with(marks)).collect()
        };
        match self {
            Self::Rle => without(text(Format::Rle), &['#']),
            Self::BareRle => without(text(Format::Rle), &['#', 'x']),
            Self::Macrocell => without(text(Format::Macrocell), &['#']),
            Self::Coordinates => without(text(Format::Life106), &['#']),
            Self::Life106 => format!("#Life 1.06\n{}", Self::Coordinates.write(cells)),
            Self::Picture { dead, live } => rows(cells, [dead, live], ""),
            Self::Matrix { separator } => rows(cells, ['0', '1'], &separator.to_string()),
        }
    }

    /// Whether it differs from a clean file only as published files do: by a wrong size in its
    /// header, by a missing `!`, or by more text after that.
    fn is_excused(self, text: &str) -> bool {
        let runs = text.lines().filter(|line| !line.starts_with("x = "));
        let runs: String = runs.collect();
        let first = runs.split('!').next().unwrap_or_default();
        matches!(self, Self::Rle | Self::BareRle) && is_rle(&[first, "!"])
    }

    fn is_clean(self, text: &str) -> bool {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let is_comment = |line: &&str| match self {
            Self::Picture { .. } => line.starts_with('!'),
            Self::Rle | Self::BareRle => {
                line.starts_with('#') || *line == lines[0] && line.starts_with('!')
            }
            _ => line.starts_with('#') || line.starts_with('!'),
        };
        let lines: Vec<&str> = lines
            .iter()
            .copied()
            .filter(|line| !is_comment(line))
            .collect();
        let filled = lines.iter().copied().filter(|line| !line.is_empty());
        let filled: Vec<&str> = filled.collect();
        match self {
            Self::Rle | Self::BareRle | Self::Coordinates if has_two_symbols(text) => true,
            Self::Rle | Self::BareRle => is_rle(&filled),
            Self::Macrocell => is_macrocell(&filled),
            Self::Life106 | Self::Coordinates => filled.iter().all(|line| is_pair(line)),
            Self::Picture { dead, live } => {
                let is_cell = |symbol| symbol == dead || symbol == live;
                filled.iter().all(|line| line.chars().all(is_cell))
            }
            Self::Matrix { separator } => filled.iter().all(|line| {
                let is_bit = |field| field == "0" || field == "1";
                line.len() == filled[0].len() && line.split_terminator(separator).all(is_bit)
            }),
        }
    }
}

fn rows(cells: &LiveCells, symbols: [char; 2], separator: &str) -> String {
    let symbol = |x, y| symbols[usize::from(cells.contains(&Cell::new(x, y)))].to_string();
    let row = |y| (0..WIDTH).map(|x| symbol(x, y)).collect::<Vec<_>>();
    (0..HEIGHT).map(|y| row(y).join(separator) + "\n").collect()
}

/// What is left of a file that was cut very short can be a picture.
fn has_two_symbols(text: &str) -> bool {
    let symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
    symbols.collect::<BTreeSet<_>>().len() <= 2
}

fn is_pair(line: &str) -> bool {
    let numbers = line.split([' ', ',']).filter(|field| !field.is_empty());
    let numbers: Result<Vec<i64>, _> = numbers
        .map(|number| number.trim_end_matches('.').parse())
        .collect();
    numbers.is_ok_and(|numbers| numbers.len() == 2)
}

/// Perhaps a header, and then runs that fit it. They end with `!`, or in the header's last cell.
fn is_rle(lines: &[&str]) -> bool {
    let header = lines.first().filter(|line| line.starts_with("x = "));
    let text = lines[header.iter().len()..].concat().replace(' ', "");
    let runs = text.trim_end_matches('!');
    let has_end_mark = runs.len() < text.len();
    let mut end = Cell::default();
    let mut width = 0;
    for run in runs.split_inclusive(['b', 'o', '$']) {
        let digits = run.trim_end_matches(['b', 'o', '$']);
        let Ok(count) = (if digits.is_empty() { "1" } else { digits }).parse::<u32>() else {
            return false;
        };
        match &run[digits.len()..] {
            "$" => end = Cell::new(0, end.y + i64::from(count)),
            "" => {}
            _ => end.x += i64::from(count),
        }
        width = width.max(end.x);
    }
    let Some(header) = header else {
        return has_end_mark;
    };
    let numbers = header
        .split([' ', ','])
        .filter_map(|word| word.parse().ok());
    let [x, y] = numbers.collect::<Vec<i64>>()[..] else {
        return false;
    };
    let rows = end.y + i64::from(end.x > 0);
    x >= width && y >= rows && (has_end_mark || end == Cell::new(x, y - 1))
}

/// Leaves and nodes, of which all but the last are used by a later node. Golly writes an empty
/// pattern with none.
fn is_macrocell(lines: &[&str]) -> bool {
    let Some((_header, nodes)) = lines.split_first() else {
        return false;
    };
    let mut unused = Vec::new();
    for (number, line) in (1..).zip(nodes) {
        let is_leaf = line.chars().all(|symbol| ".*$".contains(symbol));
        let fields: Result<Vec<u32>, _> = line.split_whitespace().map(str::parse).collect();
        match fields.as_deref() {
            Ok([_level, children @ ..]) if children.len() == 4 => {
                unused.retain(|node| !children.contains(node));
            }
            _ if is_leaf => {}
            _ => return false,
        }
        unused.push(number);
    }
    unused.len() <= 1
}

#[derive(Clone, Debug)]
enum Damage {
    Cut,
    ForeignRow(&'static str),
    ChangedSymbol(char),
    SecondPattern { kind: Kind, gap: &'static str },
}

const FOREIGN_ROWS: [&str; 9] = [
    "and here is the rest",
    ".O..OO.",
    "*  **",
    "##..#",
    "3 4",
    "2bo$3o",
    "0 1 1 0",
    "0110",
    "4 1 0 0 0",
];

fn any_damage() -> impl Strategy<Value = Damage> {
    let symbols: Vec<char> = "bo$!.*O#01279 ,-?lé".chars().collect();
    let second = (select(&KINDS), select(&["", "\n", "\nAnd another:\n"]));
    prop_oneof![
        Just(Damage::Cut),
        select(&FOREIGN_ROWS).prop_map(Damage::ForeignRow),
        select(symbols).prop_map(Damage::ChangedSymbol),
        second.prop_map(|(kind, gap)| Damage::SecondPattern { kind, gap }),
    ]
}

fn damaged(text: &str, damage: &Damage, place: Index) -> String {
    let (before, after) = text.split_at(place.index(text.len()));
    match damage {
        Damage::Cut => before.to_owned(),
        Damage::ForeignRow(row) => {
            let (before, after) = text.split_at(before.rfind('\n').map_or(0, |end| end + 1));
            format!("{before}{row}\n{after}")
        }
        Damage::ChangedSymbol(symbol) => format!("{before}{symbol}{}", &after[1..]),
        Damage::SecondPattern { kind, gap } => {
            format!("{text}{gap}{}", kind.write(&live_in(&named("acorn"))))
        }
    }
}

#[test]
fn damage_never_gives_other_cells() {
    let cells =
        prop::collection::btree_set((0..WIDTH, 0..HEIGHT), 30..100).prop_map(Vec::from_iter);
    let cases = (cells, select(&KINDS), any_damage(), any::<Index>());
    for_all(4000, cases, |(cells, kind, damage, place)| {
        let text = kind.write(&set(&cells));
        assert!(kind.is_clean(&text), "{text}");
        let whole = read(text.clone()).unwrap();
        assert_eq!(live_in(&whole).len(), set(&cells).len(), "{text}");
        assert_eq!(whole.notices(), [""; 0], "{text}");

        let text = damaged(&text, &damage, place);
        let Ok(found) = read(text.clone()) else {
            return;
        };
        let has_lost_a_pattern = matches!(damage, Damage::SecondPattern { .. });
        let is_same = live_in(&found) == live_in(&whole) && found.rule() == whole.rule();
        let is_told = !found.notices().is_empty();
        let is_right = is_same && (is_told || !has_lost_a_pattern);
        assert!(
            is_right || kind.is_clean(&text) || (is_told && kind.is_excused(&text)),
            "{damage:?}\n{text}"
        );
    });
}
