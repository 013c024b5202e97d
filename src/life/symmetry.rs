//! The soups of a search. A seed is any text, and gives the cells that apgsearch makes of it.
//!
//! The bits of the seed's SHA-256 fill a 16×16 *base*, in reading order from (0, 0). A symmetry
//! then adds mirror images of it. Other sizes and densities are our own: their base is a `Soup`,
//! seeded by the same hash. What a name gives never changes.

use super::{Cell, Density, Error, Rect, Result, Size, Soup, ones, shortened};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

const HASH_BITS: u32 = 256;
/// Of a base, once it has been inflated.
const LONGEST_SIDE: u32 = 512;

/// How a seed becomes a soup, by Catagolue's name for that, such as `C1` or `iD4_+2`. Another size
/// or density follows the name, as in `C1_32x32_35pct`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symmetry {
    group: &'static SymmetryGroup,
    /// Each makes every cell 2×2, and puts an `i` before the name.
    inflations: u32,
    size: Size,
    density: Density,
}

#[derive(Debug, PartialEq)]
struct SymmetryGroup {
    name: &'static str,
    /// The width of the base that the hash fills.
    width: u32,
    /// The axes of the mirrors, in x and in y: 0 is on a cell, and 1 is between two.
    axes: [i64; 2],
    images: &'static [(BasePart, Mirror)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum BasePart {
    Whole,
    Transposed,
    /// The cells on and above the diagonal, and their transposes.
    Upper,
    Lower,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mirror {
    None,
    X,
    Y,
    Both,
}

const GROUPS: [SymmetryGroup; 20] = {
    use BasePart::{Lower, Transposed, Upper, Whole};
    use Mirror::{Both, None, X, Y};
    type Images = &'static [(BasePart, Mirror)];
    const C1: Images = &[(Whole, None)];
    const C2: Images = &[(Whole, None), (Whole, Both)];
    const C4: Images = &[
        (Whole, None),
        (Whole, Both),
        (Transposed, X),
        (Transposed, Y),
    ];
    const D2: Images = &[(Whole, None), (Whole, Y)];
    const D4: Images = &[(Whole, None), (Whole, X), (Whole, Y), (Whole, Both)];
    const D4_X: Images = &[(Upper, None), (Upper, Both), (Lower, X), (Lower, Y)];
    const D8: Images = &[(Upper, None), (Upper, X), (Upper, Y), (Upper, Both)];
    const fn square(name: &'static str, axes: [i64; 2], images: Images) -> SymmetryGroup {
        SymmetryGroup {
            name,
            width: 16,
            axes,
            images,
        }
    }
    const fn strip(name: &'static str, width: u32) -> SymmetryGroup {
        SymmetryGroup {
            width,
            ..square(name, [0, 0], C1)
        }
    }
    [
        square("C1", [0, 0], C1),
        square("C2_1", [0, 0], C2),
        square("C2_2", [1, 0], C2),
        square("C2_4", [1, 1], C2),
        square("C4_1", [0, 0], C4),
        square("C4_4", [1, 1], C4),
        square("D2_+1", [0, 0], D2),
        square("D2_+2", [1, 1], D2),
        square("D2_x", [0, 0], &[(Upper, None)]),
        square("D4_+1", [0, 0], D4),
        square("D4_+2", [1, 0], D4),
        square("D4_+4", [1, 1], D4),
        square("D4_x1", [0, 0], D4_X),
        square("D4_x4", [1, 1], D4_X),
        square("D8_1", [0, 0], D8),
        square("D8_4", [1, 1], D8),
        strip("8x32", 32),
        strip("4x64", 64),
        strip("2x128", 128),
        strip("1x256", 256),
    ]
};

impl SymmetryGroup {
    fn usual_size(&self) -> Size {
        let height = HASH_BITS / self.width;
        Size::new(self.width.into(), height.into()).expect("no side is 0")
    }
}

impl BasePart {
    /// Where a cell of the base shows.
    fn places_of(self, cell: Cell) -> [Option<Cell>; 2] {
        let transposed = Cell::new(cell.y, cell.x);
        match self {
            Self::Whole => [Some(cell), None],
            Self::Transposed => [Some(transposed), None],
            Self::Upper if cell.x < cell.y => [None; 2],
            Self::Lower if cell.x > cell.y => [None; 2],
            Self::Upper | Self::Lower => [Some(cell), Some(transposed)],
        }
    }
}

impl Mirror {
    fn apply(self, cell: Cell, [x_axis, y_axis]: [i64; 2]) -> Cell {
        let mirrored = Cell::new(-x_axis - cell.x, -y_axis - cell.y);
        match self {
            Self::None => cell,
            Self::X => Cell::new(mirrored.x, cell.y),
            Self::Y => Cell::new(cell.x, mirrored.y),
            Self::Both => mirrored,
        }
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::of(&GROUPS[0])
    }
}

impl Symmetry {
    fn of(group: &'static SymmetryGroup) -> Self {
        Self {
            group,
            inflations: 0,
            size: group.usual_size(),
            density: Density::HALF,
        }
    }

    /// Those that apgsearch has, without inflation.
    pub fn all() -> impl Iterator<Item = Self> {
        GROUPS.iter().map(Self::of)
    }

    /// The size is that of the base. The density is rounded to what a name can hold.
    pub fn with_base(self, size: Option<Size>, density: Option<Density>) -> Result<Self> {
        let size = size.unwrap_or(self.size);
        let density = density.unwrap_or(self.density).to_string().parse()?;
        if size.width().max(size.height()) > LONGEST_SIDE.unbounded_shr(self.inflations) {
            return Err(Error::too_large(format!(
                "a search's soups are at most {LONGEST_SIDE} cells across, before their mirror images"
            )));
        }
        Ok(Self {
            size,
            density,
            ..self
        })
    }

    /// A rectangle that holds the soup of every seed.
    pub fn bounds(self) -> Rect {
        let side = self.size.width().max(self.size.height());
        let mut base = Rect::at(Cell::default(), side.into(), side.into());
        if self.group.images.len() > 1 {
            base = base.union(base.moved(-base.width(), -base.height()));
        } else if self.group.images[0].0 == BasePart::Whole {
            base.right = self.size.width().into();
            base.bottom = self.size.height().into();
        }
        let inflate = |x, y| Cell::new(x << self.inflations, y << self.inflations);
        Rect::between(
            inflate(base.left, base.top),
            inflate(base.right, base.bottom),
        )
    }

    /// Gives the soup as words of cells, each with the place of its lowest bit. They may overlap.
    pub fn visit_words(self, seed: &str, mut visit: impl FnMut(Cell, u64)) {
        let SymmetryGroup {
            name, axes, images, ..
        } = *self.group;
        if images == [(BasePart::Whole, Mirror::None)] && self.inflations == 0 {
            return self.visit_base(seed, &mut visit);
        }
        // apgsearch changed this one symmetry, and tells its older seeds by their first letters.
        let is_transposed = name == "C2_2" && !seed.starts_with("l_");
        let scale = 1 << self.inflations;
        let mut visit_cell = |cell: Cell| {
            let square = Rect::at(Cell::new(cell.x * scale, cell.y * scale), scale, scale);
            square.positions().for_each(|place| visit(place, 1));
        };
        self.visit_base(seed, &mut |start, bits| {
            for cell in ones(bits).map(|x| start.offset(x, 0)) {
                for &(part, mirror) in images {
                    let part = if is_transposed {
                        BasePart::Transposed
                    } else {
                        part
                    };
                    for place in part.places_of(cell).into_iter().flatten() {
                        visit_cell(mirror.apply(place, axes));
                    }
                }
            }
        });
    }

    pub fn cells(self, seed: &str) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.visit_words(seed, |start, bits| {
            cells.extend(ones(bits).map(|x| start.offset(x, 0)));
        });
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    fn visit_base(self, seed: &str, visit: &mut impl FnMut(Cell, u64)) {
        let hash: [u8; 32] = Sha256::digest(seed).into();
        let word_of = |bytes: &[u8]| {
            let from_last = bytes.iter().rev();
            from_last.fold(0, |word, byte| word << 8 | u64::from(byte.reverse_bits()))
        };
        if self.size == self.group.usual_size() && self.density == Density::HALF {
            let rows = hash.chunks(self.group.width as usize / 8);
            for (y, row) in (0..).zip(rows) {
                for (x, bytes) in (0..).step_by(64).zip(row.chunks(8)) {
                    visit(Cell::new(x, y), word_of(bytes));
                }
            }
            return;
        }
        let area = Rect::at(
            Cell::default(),
            self.size.width().into(),
            self.size.height().into(),
        );
        let soup = Soup {
            seed: word_of(&hash[..8]),
            density: self.density,
            area,
        };
        soup.visit_words(visit);
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || {
            let names: Vec<&str> = GROUPS.iter().map(|group| group.name).collect();
            Error::invalid(format!(
                "'{}' is not a symmetry; it is one of {}",
                shortened(text),
                names.join(", ")
            ))
        };
        let lower_case = text.trim().to_ascii_lowercase();
        let name = lower_case.trim_start_matches('i');
        let inflations = (lower_case.len() - name.len()) as u32;
        // Catagolue keeps the same soups apart as G and H, where a GPU has searched them.
        let name = match name.split_at_checked(1) {
            Some(("g", rest)) => format!("c{rest}"),
            Some(("h", rest)) => format!("d{rest}"),
            _ => name.to_owned(),
        };
        let with_rest = |group: &'static SymmetryGroup| {
            let rest = name.strip_prefix(&group.name.to_ascii_lowercase())?;
            (rest.is_empty() || rest.starts_with('_')).then_some((group, rest))
        };
        let (group, rest) = GROUPS.iter().find_map(with_rest).ok_or_else(unknown)?;
        let mut size = None;
        let mut density = None;
        for word in rest.split('_').skip(1) {
            match word.strip_suffix("pct") {
                Some(percentage) => density = Some(format!("{percentage}%").parse()?),
                None if word.contains('x') => size = Some(word.parse()?),
                None => return Err(unknown()),
            }
        }
        Self {
            inflations,
            ..Self::of(group)
        }
        .with_base(size, density)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            "i".repeat(self.inflations as usize),
            self.group.name
        )?;
        if self.size != self.group.usual_size() {
            write!(f, "_{}x{}", self.size.width(), self.size.height())?;
        }
        if self.density != Density::HALF {
            write!(f, "_{}", self.density.to_string().replace('%', "pct"))?;
        }
        Ok(())
    }
}

impl TryFrom<String> for Symmetry {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Symmetry> for String {
    fn from(symmetry: Symmetry) -> Self {
        symmetry.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symmetry(name: &str) -> Symmetry {
        name.parse().unwrap()
    }

    #[test]
    fn a_seed_gives_the_soup_that_catagolue_shows() {
        let cells = Symmetry::default().cells("n_GcpqZ62YqD3310086454");
        let symbol = |x| {
            if cells.contains(&Cell::new(x, 0)) {
                'o'
            } else {
                '.'
            }
        };
        assert_eq!(cells.len(), 138);
        assert_eq!(String::from_iter((0..16).map(symbol)), "o.ooo..o....o.oo");
    }

    #[test]
    fn a_name_is_printed_in_one_way_however_it_was_written() {
        for (written, printed) in [
            ("g1", "C1"),
            ("iiH4_+2", "iiD4_+2"),
            ("d4_X1", "D4_x1"),
            ("C1_16x16_50pct", "C1"),
            ("C2_2_35.5pct_20x30", "C2_2_20x30_35.5pct"),
        ] {
            assert_eq!(symmetry(written).to_string(), printed);
            assert_eq!(symmetry(printed), symmetry(written));
        }
    }

    #[test]
    fn what_is_no_symmetry_or_too_large_is_refused() {
        let endless = "i".repeat(99) + "C1";
        for name in [
            "", "C2", "C11", "C1_2", "é", "C1_513x1", "ii1x256", &endless,
        ] {
            assert!(name.parse::<Symmetry>().is_err(), "{name}");
        }
    }

    #[test]
    fn every_soup_lies_within_its_bounds() {
        for name in Symmetry::all().map(String::from) {
            for name in [format!("i{name}_7x70_99pct"), format!("{name}_9x3"), name] {
                let bounds = Rect::around_cells(&symmetry(&name).cells("k_test0")).unwrap();
                assert!(symmetry(&name).bounds().covers(bounds), "{name}");
            }
        }
    }

    #[test]
    fn another_size_and_density_are_those_that_were_asked_for() {
        let cells = symmetry("C1_200x100_30pct").cells("k_test0");
        assert_eq!(
            Rect::around_cells(&cells),
            Some(Rect::at(Cell::default(), 200, 100))
        );
        assert!((5800..6200).contains(&cells.len()), "{}", cells.len());
    }
}
