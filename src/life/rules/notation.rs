//! The ways to write a table as text. Each is read as Golly reads it, and written in Golly's
//! canonical form.

use super::hensel::Class;
use super::neighbourhood::compass::{CENTRE, E, N, NE, NEIGHBOURS, NW, S, SE, SW, W};
use super::neighbourhood::{DEAD_CENTRE, LIVE_CENTRE, Neighbourhood, Table};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

const HENSEL_LETTERS: &str = "aceijknqrtwyz";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Golly's algorithms disagree on the order of the cells in a hexagonal MAP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapOrder {
    OfTwoStates,
    OfMoreStates,
}

/// Which of the eight cells are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeighbourSet {
    Moore,
    /// All but the north-east and the south-west.
    Hexagonal,
    /// The four cells that share a side with the middle one.
    VonNeumann,
}

impl NeighbourSet {
    const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// The middle cell and its neighbours, row by row.
    fn cells(self) -> &'static [u16] {
        match self {
            Self::Moore => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
            Self::Hexagonal => &[NW, N, W, CENTRE, E, S, SE],
            Self::VonNeumann => &[N, W, CENTRE, E, S],
        }
    }

    /// The cells that make up the index of a MAP, highest bit first.
    fn map_order(self, order: MapOrder) -> &'static [u16] {
        match (self, order) {
            (Self::Hexagonal, MapOrder::OfTwoStates) => &[S, SE, W, CENTRE, E, NW, N],
            _ => self.cells(),
        }
    }

    fn map_bytes(self) -> usize {
        (1 << self.cells().len()) / 8
    }

    /// The same neighbourhood, with the cells that are no neighbours dead.
    pub fn seen_in(self, neighbourhood: Neighbourhood) -> Neighbourhood {
        Neighbourhood(neighbourhood.0 & self.cells().iter().sum::<u16>())
    }

    fn count(self) -> u8 {
        self.seen_in(Neighbourhood(NEIGHBOURS)).live_neighbours()
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }

    /// Whether no other cell matters to a table.
    fn decide(self, table: Table) -> bool {
        table == Table::from_fn(|each| table.contains(self.seen_in(each)))
    }

    /// Whether all that matters to a table is the middle cell, and how many of them are alive.
    pub fn decide_by_count(self, table: Table) -> bool {
        let follows_counts = |is_alive| {
            (0..=self.count()).all(|count| table.has_all_or_none(self.with_count(is_alive, count)))
        };
        follows_counts(DEAD_CENTRE) && follows_counts(LIVE_CENTRE)
    }

    /// The neighbourhoods of a live or a dead cell with `count` live neighbours.
    pub fn with_count(self, is_alive: bool, count: u8) -> Table {
        Table::from_fn(|each| {
            each.is_alive() == is_alive && self.seen_in(each).live_neighbours() == count
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `B3/S23`, `B2/S34H`, or with Hensel's letters, `B2-a/S12`.
    BirthSurvival(NeighbourSet),
    /// `MAP` and the table itself in base 64.
    Map(NeighbourSet),
    /// `W110`: a rule of one dimension, whose time is drawn downwards.
    Wolfram,
}

/// Why some text is not a table.
#[derive(Debug, PartialEq, Eq)]
pub enum NotationError {
    /// The text is in none of the notations.
    Unknown,
    /// What is wrong with it, as the rest of a sentence that starts with the rule.
    Malformed(String),
    /// It is of a family that we do not run, such as "a weighted rule".
    OtherFamily(&'static str),
}

impl Notation {
    /// The text has no spaces.
    pub fn read(text: &str, order: MapOrder) -> Result<(Table, Self), NotationError> {
        let lower = text.to_ascii_lowercase();
        if lower.starts_with("map") {
            read_map(&text["map".len()..], order)
        } else if let Some(number) = lower.strip_prefix('w') {
            Ok((read_wolfram(number)?, Self::Wolfram))
        } else {
            read_birth_survival(&lower)
        }
    }

    /// B/S if the table is the same in every orientation, and else MAP.
    pub fn plainest_for(table: Table) -> Self {
        let follows_class = |class: &Class| {
            table.has_all_or_none(class.members(DEAD_CENTRE))
                && table.has_all_or_none(class.members(LIVE_CENTRE))
        };
        if Class::all().iter().all(follows_class) {
            Self::BirthSurvival(NeighbourSet::Moore)
        } else {
            Self::Map(NeighbourSet::Moore)
        }
    }

    /// The same, but with only four or six neighbours if the table ignores the others.
    pub fn narrowest_for(table: Table) -> Self {
        let mut narrower = [NeighbourSet::VonNeumann, NeighbourSet::Hexagonal].into_iter();
        match narrower.find(|neighbours| neighbours.decide(table)) {
            None => Self::plainest_for(table),
            Some(neighbours) if neighbours.decide_by_count(table) => {
                Self::BirthSurvival(neighbours)
            }
            Some(neighbours) => Self::Map(neighbours),
        }
    }

    pub fn neighbours(self) -> NeighbourSet {
        match self {
            Self::BirthSurvival(neighbours) | Self::Map(neighbours) => neighbours,
            Self::Wolfram => NeighbourSet::Moore,
        }
    }

    /// As Golly writes a Generations rule: `345/2/4`, with the survivals first.
    pub fn write_with_states(self, table: Table, states: u16) -> String {
        let Self::BirthSurvival(neighbours) = self else {
            return format!("{}/{states}", self.write(table, MapOrder::OfMoreStates));
        };
        let birth = write_counts(table, neighbours, DEAD_CENTRE);
        let survival = write_counts(table, neighbours, LIVE_CENTRE);
        format!("{survival}/{birth}/{states}{}", neighbours.suffix())
    }

    /// The table must be one that this notation can express.
    pub fn write(self, table: Table, order: MapOrder) -> String {
        match self {
            Self::BirthSurvival(neighbours) => {
                let birth = write_counts(table, neighbours, DEAD_CENTRE);
                let survival = write_counts(table, neighbours, LIVE_CENTRE);
                format!("B{birth}/S{survival}{}", neighbours.suffix())
            }
            Self::Map(neighbours) => write_map(table, neighbours, order),
            Self::Wolfram => {
                // The three cells above are the top three bits, and `NE` is the lowest of them.
                let is_birth = |&above: &u16| table.contains(Neighbourhood(above * NE));
                let number: u32 = (0..8).filter(is_birth).map(|above| 1 << above).sum();
                format!("W{number}")
            }
        }
    }
}

/// Reads `b3/s23`, `b3s23`, `s23/b3`, `b234`, `23b3` or `23/3`, with any letters and any suffix.
fn read_birth_survival(text: &str) -> Result<(Table, Notation), NotationError> {
    let (text, neighbours) = if let Some(rest) = text.strip_suffix('h') {
        (rest, NeighbourSet::Hexagonal)
    } else if let Some(rest) = text.strip_suffix('v') {
        (rest, NeighbourSet::VonNeumann)
    } else {
        (text, NeighbourSet::Moore)
    };
    let (first, second) = split_halves(text).ok_or(NotationError::Unknown)?;
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first {
        (first, second)
    } else {
        (second, first)
    };
    let birth = split_terms(birth.strip_prefix('b').unwrap_or(birth))?;
    let survival = split_terms(survival.strip_prefix('s').unwrap_or(survival))?;
    let births = read_terms(&birth, neighbours, DEAD_CENTRE)?;
    let survivals = read_terms(&survival, neighbours, LIVE_CENTRE)?;
    Ok((births | survivals, Notation::BirthSurvival(neighbours)))
}

/// Splits a rule at its separator, or else before the letter of its second half.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    if let Some(halves) = text.split_once(['/', '_']) {
        return Some(halves);
    }
    match text.rfind(['b', 's'])? {
        0 => Some((text, "")),
        letter => Some(text.split_at(letter)),
    }
}

/// A digit and what follows it: `3`, `2ak` or `2-a`.
struct Term {
    count: u8,
    letters: String,
}

fn split_terms(half: &str) -> Result<Vec<Term>, NotationError> {
    let mut terms: Vec<Term> = Vec::new();
    for symbol in half.chars() {
        if let Some(count) = symbol.to_digit(10) {
            terms.push(Term {
                count: count as u8,
                letters: String::new(),
            });
        } else if symbol == '-' || HENSEL_LETTERS.contains(symbol) {
            terms
                .last_mut()
                .ok_or(NotationError::Unknown)?
                .letters
                .push(symbol);
        } else {
            return Err(NotationError::Unknown);
        }
    }
    Ok(terms)
}

fn read_terms(
    terms: &[Term],
    neighbours: NeighbourSet,
    is_alive: bool,
) -> Result<Table, NotationError> {
    let mut table = Table::NEVER;
    let mut letters_by_count = [None; 10];
    for Term { count, letters } in terms {
        let most = neighbours.count();
        if *count > most {
            let why = format!("counts {count} neighbours, but a cell has {most}");
            return Err(NotationError::Malformed(why));
        }
        if !letters.is_empty() && neighbours != NeighbourSet::Moore {
            let why = "has letters, which cannot go with H or V".to_owned();
            return Err(NotationError::Malformed(why));
        }
        // Golly drops one of the two without a word, so a file that has both is in doubt.
        match letters_by_count[usize::from(*count)].replace(letters) {
            Some(earlier) if earlier == letters => continue,
            Some(_) => {
                return Err(NotationError::Malformed(format!(
                    "gives the count {count} twice"
                )));
            }
            None => {}
        }
        let whole_count = neighbours.with_count(is_alive, *count);
        let term = match letters.strip_prefix('-') {
            Some(left_out) => whole_count & !read_letters(left_out, *count, is_alive)?,
            None if letters.is_empty() => whole_count,
            None => read_letters(letters, *count, is_alive)?,
        };
        table = table | term;
    }
    Ok(table)
}

fn read_letters(letters: &str, count: u8, is_alive: bool) -> Result<Table, NotationError> {
    let mut table = Table::NEVER;
    for letter in letters.chars() {
        let class = Class::with_count(count).find(|class| class.letter == Some(letter));
        let class = class.ok_or_else(|| no_such_letter(letter, count))?;
        table = table | class.members(is_alive);
    }
    Ok(table)
}

fn no_such_letter(letter: char, count: u8) -> NotationError {
    let known = letters_of(count, |_| true);
    NotationError::Malformed(if letter == '-' {
        "has a minus that does not follow a digit".to_owned()
    } else if known.is_empty() {
        format!("has {count}{letter}, but {count} takes no letters")
    } else {
        format!("has {count}{letter}, but the letters of {count} are {known}")
    })
}

fn letters_of(count: u8, is_wanted: impl Fn(&Class) -> bool) -> String {
    let classes = Class::with_count(count).filter(|class| is_wanted(class));
    classes.filter_map(|class| class.letter).collect()
}

/// One half of a B/S rule.
fn write_counts(table: Table, neighbours: NeighbourSet, is_alive: bool) -> String {
    let mut text = String::new();
    for count in 0..=neighbours.count() {
        let members = neighbours.with_count(is_alive, count);
        if (!table).covers(members) {
            continue;
        }
        text += &count.to_string();
        if table.covers(members) {
            continue;
        }
        let is_on = |class: &Class| table.covers(class.members(is_alive));
        let listed = letters_of(count, is_on);
        let left_out = format!("-{}", letters_of(count, |class| !is_on(class)));
        text += if left_out.len() < listed.len() {
            &left_out
        } else {
            &listed
        };
    }
    text
}

/// The byte of a MAP that has a neighbourhood's entry, and the entry's bit in that.
fn place_in_map(neighbourhood: Neighbourhood, cells: &[u16]) -> (usize, u8) {
    let add_bit = |index: usize, cell: &u16| 2 * index + usize::from(neighbourhood.0 & cell != 0);
    let index = cells.iter().fold(0, add_bit);
    (index / 8, 0x80 >> (index % 8))
}

fn read_map(digits: &str, order: MapOrder) -> Result<(Table, Notation), NotationError> {
    /// Anything shorter is more likely a name that starts with these three letters.
    const FEWEST_DIGITS: usize = 6;
    let length = digits.trim_end_matches('=').chars().count();
    if length < FEWEST_DIGITS {
        return Err(NotationError::Unknown);
    }
    // A digit of base 64 holds six bits.
    let fits = |neighbours: &NeighbourSet| (8 * neighbours.map_bytes()).div_ceil(6) == length;
    let Some(neighbours) = NeighbourSet::ALL.into_iter().find(fits) else {
        let why = format!("has {length} characters after MAP, and should have 86, 22 or 6");
        return Err(NotationError::Malformed(why));
    };
    let bytes = BASE64.decode(digits).map_err(|_| {
        NotationError::Malformed("has a character after MAP that is not base 64".to_owned())
    })?;
    let table = Table::from_fn(|each| {
        let (byte, bit) = place_in_map(each, neighbours.map_order(order));
        bytes[byte] & bit != 0
    });
    Ok((table, Notation::Map(neighbours)))
}

fn write_map(table: Table, neighbours: NeighbourSet, order: MapOrder) -> String {
    let mut bytes = vec![0; neighbours.map_bytes()];
    for each in Neighbourhood::all().filter(|&each| table.contains(each)) {
        let (byte, bit) = place_in_map(each, neighbours.map_order(order));
        bytes[byte] |= bit;
    }
    format!("MAP{}", BASE64.encode(bytes))
}

/// A live cell stays. The three cells above a dead one, read as a binary number, pick a bit of the
/// rule's number.
fn read_wolfram(digits: &str) -> Result<Table, NotationError> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NotationError::Unknown);
    }
    let number: u8 = digits.parse().map_err(|_| {
        NotationError::Malformed("is past W254, the last of Wolfram's rules that run".to_owned())
    })?;
    Ok(Table::from_fn(|each| {
        each.is_alive() || number >> (each.0 / NE) & 1 != 0
    }))
}
