//! apgcodes: one name for an object, whatever its phase, place and orientation.

use super::orbit::Orbit;
use crate::life::{Cell, Rect, ones};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const BAND_ROWS: i64 = 5;
/// Larger objects would get codes of no use to anyone.
const LONGEST_SIDE: i64 = 512;

pub fn apgcode(orbit: &Orbit) -> Option<String> {
    let prefix = match (orbit.period(), orbit.is_moving()) {
        (period, true) => format!("xq{period}"),
        (1, false) => format!("xs{}", orbit.phases[0].len()),
        (period, false) => format!("xp{period}"),
    };
    let turned = |phase: &Vec<Cell>, way: u8| {
        let turn = |cell: &Cell| {
            let (x, y) = if way & 4 == 0 {
                (cell.x, cell.y)
            } else {
                (cell.y, cell.x)
            };
            Cell::new(
                if way & 1 == 0 { x } else { -x },
                if way & 2 == 0 { y } else { -y },
            )
        };
        body(&phase.iter().map(turn).collect::<Vec<_>>())
    };
    let bodies: Option<Vec<String>> = orbit
        .phases
        .iter()
        .flat_map(|phase| (0..8).map(move |way| turned(phase, way)))
        .collect();
    Some(format!(
        "{prefix}_{}",
        bodies?
            .into_iter()
            .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?
    ))
}

/// Bands of five rows, each column a digit, with runs of empty columns shortened.
fn body(cells: &[Cell]) -> Option<String> {
    let bounds = Rect::around_cells(cells)
        .filter(|bounds| bounds.width().max(bounds.height()) <= LONGEST_SIDE)?;
    let mut bands =
        vec![vec![0u8; bounds.width() as usize]; ((bounds.height() - 1) / BAND_ROWS + 1) as usize];
    for cell in cells {
        let y = cell.y - bounds.top;
        bands[(y / BAND_ROWS) as usize][(cell.x - bounds.left) as usize] |= 1 << (y % BAND_ROWS);
    }
    let written = |band: &Vec<u8>| {
        let mut text = String::new();
        for run in band
            .split_inclusive(|&column| column != 0)
            .filter(|run| run.last() != Some(&0))
        {
            let empty = run.len() - 1;
            let longest_runs = empty.saturating_sub(1) / 39;
            text += &"yz".repeat(longest_runs);
            match empty - 39 * longest_runs {
                short @ 0..4 => text += ["", "0", "w", "x"][short],
                long => text.extend(['y', DIGITS[long - 4].into()]),
            }
            text.push(DIGITS[usize::from(run[empty])].into());
        }
        text
    };
    Some(bands.iter().map(written).collect::<Vec<_>>().join("z"))
}

/// The cells that a code draws.
pub fn cells_of_apgcode(code: &str) -> Vec<Cell> {
    let mut digits = code
        .split_once('_')
        .unwrap_or_default()
        .1
        .chars()
        .filter_map(|digit| digit.to_digit(36));
    let (mut cells, mut at) = (Vec::new(), Cell::default());
    while let Some(digit) = digits.next() {
        match DIGITS[digit as usize] {
            b'w' => at.x += 2,
            b'x' => at.x += 3,
            b'y' => at.x += 4 + i64::from(digits.next().unwrap_or(0)),
            b'z' => at = Cell::new(0, at.y + BAND_ROWS),
            _ => {
                cells.extend(ones(digit.into()).map(|y| at.offset(0, y)));
                at.x += 1;
            }
        }
    }
    cells
}
