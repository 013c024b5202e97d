//! What Golly writes after a rule's colon: a letter for the kind of board, and its two sides. A
//! side of 0 is endless. A star marks the edges that are joined with a twist, and `+n` or `-n` a
//! shift.

use super::edges::Edges;
use super::topology::{Joining, Seam, Surface, Topology, Tube};
use crate::life::{Error, Result, Size, shortened};
use std::str::FromStr;

const EXAMPLES: &str = "write :T100,80 for a torus, :P100,80 for a dead border, :T100+5,80 for a \
                        shift, :K100*,80, :C100,80 or :S100 for the other surfaces, or :T0,80 for a tube";

impl Topology {
    /// The suffix, with its colon. The plane has none.
    pub(crate) fn suffix(self) -> String {
        let sides = |letter: char, size: Size, seam: Seam, mark: &str| {
            let width = size.width();
            let height = size.height();
            match seam {
                Seam::TopAndBottom => format!(":{letter}{width}{mark},{height}"),
                Seam::LeftAndRight => format!(":{letter}{width},{height}{mark}"),
            }
        };
        let plain = |letter, size| sides(letter, size, Seam::TopAndBottom, "");
        match self {
            Self::Wrap(size) => plain('T', size),
            Self::Dead(size) => plain('P', size),
            Self::Plane => String::new(),
            Self::Surface(surface) => {
                let size = surface.size();
                match surface.joining() {
                    Joining::Shifted { seam, shift } => {
                        sides('T', size, seam, &format!("{shift:+}"))
                    }
                    Joining::Klein { seam, shift: 0 } => sides('K', size, seam, "*"),
                    Joining::Klein { seam, .. } => sides('K', size, seam, "*+1"),
                    Joining::Cross => plain('C', size),
                    Joining::Sphere => format!(":S{}", size.width()),
                }
            }
            Self::Tube(Tube { seam, girth, wraps }) => {
                let letter = if wraps { 'T' } else { 'P' };
                match seam {
                    Seam::TopAndBottom => format!(":{letter}0,{girth}"),
                    Seam::LeftAndRight => format!(":{letter}{girth},0"),
                }
            }
        }
    }
}

/// Reads a suffix, with or without its colon. Nothing at all is the plane.
impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let suffix = compact.strip_prefix(':').unwrap_or(&compact);
        let suffix = suffix.to_ascii_uppercase();
        // To Golly a missing side is 0, so a letter alone is the plane too.
        if matches!(suffix.as_str(), "" | "T" | "P" | "K" | "C" | "S") {
            return Ok(Self::Plane);
        }
        let refusal =
            |why: &str| Error::invalid(format!("':{}' is not a board; {why}", shortened(&suffix)));
        let parts = SuffixParts::of(&suffix).ok_or_else(|| refusal(EXAMPLES))?;
        match parts.why_impossible() {
            Some(why) => Err(refusal(why)),
            None => parts.topology(),
        }
    }
}

/// `100`, `100*`, `100+5` or `100*+1`.
#[derive(Clone, Copy)]
struct SuffixSide {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl SuffixSide {
    fn parse(text: &str) -> Option<Self> {
        let (start, shift) = match text.find(['+', '-']) {
            Some(sign) => (&text[..sign], text[sign..].parse().ok()?),
            None => (text, 0),
        };
        let digits = start.strip_suffix('*').unwrap_or(start);
        Some(Self {
            length: digits.parse().ok()?,
            is_twisted: digits != start,
            shift,
        })
    }
}

struct SuffixParts {
    letter: char,
    width: SuffixSide,
    height: SuffixSide,
}

impl SuffixParts {
    fn of(suffix: &str) -> Option<Self> {
        let letter = suffix.chars().next()?;
        let sides = suffix.strip_prefix(['T', 'P', 'K', 'C', 'S'])?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
        let width = SuffixSide::parse(if width.is_empty() { "0" } else { width })?;
        let height = match height {
            "" => SuffixSide {
                length: width.length,
                is_twisted: false,
                shift: 0,
            },
            _ => SuffixSide::parse(height)?,
        };
        Some(Self {
            letter,
            width,
            height,
        })
    }

    /// The seam that has the twist or the shift, with its side. A Klein bottle with no star has
    /// its twist on the left and right.
    fn marked(&self) -> (Seam, SuffixSide) {
        let is_width_marked = match self.letter {
            'K' => self.width.is_twisted,
            _ => self.width.shift != 0,
        };
        if is_width_marked {
            (Seam::TopAndBottom, self.width)
        } else {
            (Seam::LeftAndRight, self.height)
        }
    }

    fn why_impossible(&self) -> Option<&'static str> {
        let sides = [self.width, self.height];
        let twists = sides.iter().filter(|side| side.is_twisted).count();
        let shifts = sides.iter().filter(|side| side.shift != 0).count();
        let is_endless = sides.iter().any(|side| side.length == 0);
        let (_, marked) = self.marked();
        match self.letter {
            'K' if twists > 1 => Some("a Klein bottle has one star, and :C twists both ways"),
            'K' if shifts > usize::from(marked.shift != 0) => {
                Some("a Klein bottle's shift goes after its star")
            }
            'T' | 'P' | 'C' | 'S' if twists > 0 => Some("only a Klein bottle, :K, takes a star"),
            'P' | 'C' | 'S' if shifts > 0 => Some("only :T and :K take a shift"),
            'T' if shifts > 1 => Some("only one side can have a shift"),
            'T' if shifts > 0 && is_endless => Some("a tube cannot have a shift"),
            'K' | 'C' | 'S' if is_endless => Some("only :T and :P can have an endless side of 0"),
            _ => None,
        }
    }

    fn topology(&self) -> Result<Topology> {
        let tube = |seam, girth| {
            let size = Size::new(girth, girth)?;
            Ok(Topology::Tube(Tube::new(size, seam, self.letter == 'T')))
        };
        let size = match (self.width.length, self.height.length) {
            (0, 0) => return Ok(Topology::Plane),
            (0, height) => return tube(Seam::TopAndBottom, height),
            (width, 0) => return tube(Seam::LeftAndRight, width),
            (width, height) => Size::new(width, height)?,
        };
        let (seam, SuffixSide { shift, .. }) = self.marked();
        let joining = match self.letter {
            'P' => return Ok(Topology::Dead(size)),
            'T' => Joining::Shifted { seam, shift },
            'K' => Joining::Klein { seam, shift },
            'C' => Joining::Cross,
            _ => {
                Edges::Sphere.check_size(size)?;
                Joining::Sphere
            }
        };
        Ok(Topology::joined(size, joining))
    }
}

/// A surface and a tube are stored as their suffixes, so that only valid ones are read back.
macro_rules! stored_as_suffix {
    ($($kind:ident),*) => {$(
        impl From<$kind> for String {
            fn from(board: $kind) -> Self {
                Topology::$kind(board).suffix()
            }
        }

        impl TryFrom<String> for $kind {
            type Error = Error;

            fn try_from(suffix: String) -> Result<Self> {
                match suffix.parse()? {
                    Topology::$kind(board) => Ok(board),
                    other => Err(Error::invalid(format!("{other} is another kind of board"))),
                }
            }
        }
    )*};
}

stored_as_suffix!(Surface, Tube);

#[cfg(test)]
mod tests {
    use super::*;

    /// The right-hand sides are what bgolly writes.
    #[test]
    fn a_suffix_prints_in_the_canonical_form() {
        for (text, canonical) in [
            ("t30, 20", ":T30,20"),
            (":P8", ":P8,8"),
            ("T0,0", ""),
            (":T", ""),
            ("T,8", ":T0,8"),
            ("T10-13,8", ":T10-3,8"),
            ("T10,8+2", ":T10,8+2"),
            ("T10+10,8", ":T10,8"),
            ("T10+1", ":T10+1,10"),
            ("K10,8", ":K10,8*"),
            ("K10*-3,8", ":K10*+1,8"),
            ("K9*+1,8", ":K9*,8"),
            ("K10*+10,8", ":K10*,8"),
            ("C10", ":C10,10"),
            ("s7", ":S7"),
            ("T0,8", ":T0,8"),
            ("P9,0", ":P9,0"),
        ] {
            let topology: Topology = text.parse().unwrap();
            assert_eq!(topology.suffix(), canonical);
            let stored = serde_json::to_string(&topology).unwrap();
            assert_eq!(serde_json::from_str::<Topology>(&stored).unwrap(), topology);
        }
    }

    #[test]
    fn a_board_that_cannot_be_is_refused_with_the_reason() {
        for (text, words) in [
            ("X10", "write :T100,80"),
            ("é", "write :T100,80"),
            ("T10,8,6", "write :T100,80"),
            ("T10+,8", "write :T100,80"),
            ("T10+1,8+1", "only one side"),
            ("T0,8+1", "a tube cannot"),
            ("T10*,8", "only a Klein bottle"),
            ("K10*,8*", "one star"),
            ("K10+1,8", "after its star"),
            ("K10*+1,8+1", "after its star"),
            ("C10+1,8", "only :T and :K"),
            ("K0,8", "endless side"),
            ("S5,6", "square"),
            ("T0,3000000000", "2,000,000,000"),
        ] {
            let error = text.parse::<Topology>().unwrap_err();
            assert!(error.to_string().contains(words), "{text}: {error}");
        }
    }
}
