//! apgcodes: one name for an object, whatever its phase, place and orientation.
//!
//! After a prefix such as `xp2_`, the cells are drawn in strips of five rows, with `z` between the
//! strips. Each column of a strip is a digit in base 32, the top cell its lowest bit. `w` is two
//! empty columns, `x` is three, and `y` with a digit in base 36 is four or more.

use super::orbit::Orbit;
use crate::formats::apgcode::{SHORTEST_Y_GAP, STRIP_ROWS};
use crate::life::{Cell, Orientation, Rect, Rule};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The empty columns that `yz` stands for.
const LONGEST_Y_GAP: usize = 39;
/// Larger objects would get codes of no use to anyone.
pub const LONGEST_SIDE: i64 = 512;

/// The object's shortest drawing, with ties settled alphabetically. None if the object is too
/// large. Only the orientations that are symmetries of the rule are tried.
pub fn apgcode(orbit: &Orbit, rule: Rule) -> Option<String> {
    let mut drawings = Vec::new();
    let sixths_of_a_turn = if rule.is_hexagonal() { 0..3 } else { 0..1 };
    for orientation in Orientation::all().filter(|&each| rule.has_symmetry(each)) {
        for sixths in sixths_of_a_turn.clone() {
            let turn =
                |&cell| (0..sixths).fold(orientation.apply(cell), |cell, _| sixth_turn(cell));
            for phase in &orbit.phases {
                let turned: Vec<Cell> = phase.iter().map(turn).collect();
                drawings.push(drawing(&turned)?);
            }
        }
    }
    let best = drawings.iter().min_by_key(|text| (text.len(), *text))?;
    Some(format!("{}_{best}", prefix(orbit)))
}

/// Turns a cell by 60° on the slanted honeycomb of a hexagonal rule: east goes to south-east, and
/// that to south.
fn sixth_turn(cell: Cell) -> Cell {
    Cell::new(cell.x - cell.y, cell.x)
}

fn prefix(orbit: &Orbit) -> String {
    let period = orbit.period();
    if orbit.is_moving() {
        format!("xq{period}")
    } else if period > 1 {
        format!("xp{period}")
    } else {
        format!("xs{}", orbit.first_phase().len())
    }
}

/// What an apgcode's prefix says. The more notable is the greater.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectKind {
    /// With its population; the others with their periods.
    StillLife(u64),
    Oscillator(u64),
    Spaceship(u64),
}

#[cfg(feature = "cli")]
impl ObjectKind {
    pub fn of(apgcode: &str) -> Self {
        let prefix = apgcode.split('_').next().unwrap_or_default();
        let (letters, digits) = prefix.split_at_checked(2).unwrap_or_default();
        let number = digits.parse().unwrap_or(0);
        match letters {
            "xq" => Self::Spaceship(number),
            "xp" => Self::Oscillator(number),
            _ => Self::StillLife(number),
        }
    }
}

#[cfg(feature = "cli")]
impl std::fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::StillLife(1) => write!(f, "still life of 1 cell"),
            Self::StillLife(cells) => write!(f, "still life of {cells} cells"),
            Self::Oscillator(period) => write!(f, "oscillator of period {period}"),
            Self::Spaceship(period) => write!(f, "spaceship of period {period}"),
        }
    }
}

fn drawing(cells: &[Cell]) -> Option<String> {
    let bounds = Rect::around_cells(cells)?;
    if bounds.width().max(bounds.height()) > LONGEST_SIDE {
        return None;
    }
    let strip_count = (bounds.height() - 1) / STRIP_ROWS + 1;
    let mut strips = vec![vec![0u8; bounds.width() as usize]; strip_count as usize];
    for cell in cells {
        let x = cell.x - bounds.left;
        let y = cell.y - bounds.top;
        strips[(y / STRIP_ROWS) as usize][x as usize] |= 1 << (y % STRIP_ROWS);
    }
    let texts: Vec<String> = strips.iter().map(|strip| strip_text(strip)).collect();
    Some(texts.join("z"))
}

/// Empty columns at the end are left out.
fn strip_text(columns: &[u8]) -> String {
    let mut text = String::new();
    let mut gap = 0;
    for &column in columns {
        if column == 0 {
            gap += 1;
            continue;
        }
        push_gap(gap, &mut text);
        gap = 0;
        text.push(DIGITS[usize::from(column)].into());
    }
    text
}

fn push_gap(mut gap: usize, text: &mut String) {
    while gap > LONGEST_Y_GAP {
        text.push_str("yz");
        gap -= LONGEST_Y_GAP;
    }
    match gap {
        0 => {}
        1 => text.push('0'),
        2 => text.push('w'),
        3 => text.push('x'),
        _ => text.extend(['y', DIGITS[gap - SHORTEST_Y_GAP].into()]),
    }
}

/// The common names of objects in Conway's Life, as LifeWiki gives them.
///
/// names.txt has an apgcode and a name on each line: the named ones among the 205 commonest still
/// lifes in Catagolue's census, the commonest oscillators and spaceships, and the library's
/// objects. The objects above its blank line came ten times or more in the 16×16 soups of seeds 1
/// to 100,000, and are in the order of their counts.
const NAME_LIST: &str = include_str!("names.txt");

static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = NAME_LIST.lines();
    lines.filter_map(|line| line.split_once(' ')).collect()
});

/// Under another rule the same cells are another object, and have no name here.
pub fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    if rule != Rule::LIFE {
        return None;
    }
    NAMES.get(apgcode).copied()
}

/// An object's rank is 0 for the commonest, and None for what soups leave too seldom to tell.
#[cfg(feature = "window")]
pub fn rank_in_soups(name: &str) -> Option<usize> {
    let mut ranked = NAME_LIST.lines().map_while(|line| line.split_once(' '));
    ranked.position(|(_, each)| each == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::recurrence::find_short_orbit;
    use crate::analysis::testing::{GLIDER, drawn};
    use crate::formats::apgcode::cells_of;
    use rustc_hash::FxHashSet;

    #[test]
    fn a_glider_has_one_code_in_every_orientation() {
        for orientation in Orientation::all() {
            let orient = |cell| orientation.apply(cell);
            let cells: Vec<Cell> = drawn(GLIDER, 7, -9).into_iter().map(orient).collect();
            let orbit = find_short_orbit(&cells, Rule::LIFE, 4).unwrap();
            assert_eq!(apgcode(&orbit, Rule::LIFE).unwrap(), "xq4_153");
        }
    }

    #[test]
    fn the_two_diagonals_differ_under_a_hexagonal_rule_and_not_under_a_square_one() {
        let codes = |rule: &str| {
            let rule: Rule = rule.parse().unwrap();
            ["O./.O", ".O/O."].map(|picture| {
                let orbit = find_short_orbit(&drawn(picture, 0, 0), rule, 1).unwrap();
                apgcode(&orbit, rule).unwrap()
            })
        };
        // On hexagons the first pair are neighbours, and the second turns into a knight's move.
        assert_eq!(codes("B/S01H"), ["xs2_3", "xs2_14"]);
        assert_eq!(codes("B/S01V"), ["xs2_12", "xs2_12"]);
    }

    #[test]
    fn a_gap_of_any_length_is_written_and_read_back() {
        for (gap, text) in [
            (1, "101"),
            (2, "1w1"),
            (3, "1x1"),
            (4, "1y01"),
            (39, "1yz1"),
            (40, "1yz01"),
            (78, "1yzyz1"),
        ] {
            let cells = [Cell::new(0, 0), Cell::new(gap + 1, 0)];
            assert_eq!(drawing(&cells).unwrap(), text);
            assert_eq!(cells_of(&format!("xs2_{text}")).unwrap(), cells);
        }
    }

    #[test]
    fn every_code_is_the_one_that_its_own_cells_get() {
        for (code, name) in NAMES.iter() {
            let orbit = find_short_orbit(&cells_of(code).unwrap(), Rule::LIFE, 96).expect(name);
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
