//! The shapes that the step kernel comes in. All give the same cells; which is fastest depends on
//! the adapter and the size of the board.

use crate::engine::gpu::device::Profile;
use crate::engine::gpu::storage::HALO;
use crate::life::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// The invocations of a dense patch, one for each row of it and of its halo.
pub const PATCH_WORKGROUP: u32 = 128;
const MOST_ROWS_AT_ONCE: u32 = 8;
/// The two ends of a team are halo, so a smaller one would write next to nothing.
const SMALLEST_TEAM: u32 = 4;

/// Where an invocation gets the cells beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// From a halo that it carries itself.
    Plain,
    /// From the other invocations of its subgroup.
    Subgroup,
    /// From a halo, and the rows above and below from workgroup memory.
    Patch,
}

impl Variant {
    const ALL: [Self; 3] = [Self::Plain, Self::Subgroup, Self::Patch];

    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Subgroup => "subgroup",
            Self::Patch => "patch",
        }
    }
}

/// Written `variant,generations,rows at once,strip rows`, as in `plain,16,4,512`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shape {
    pub variant: Variant,
    /// The generations of a full pass.
    pub generations: u32,
    /// The rows that an invocation takes in one turn of its loop.
    pub rows_at_once: u32,
    /// The most rows of a strip, which is what one invocation walks down.
    pub strip_rows: u32,
}

impl Shape {
    /// Lavapipe ends a loop silently after 65535 turns; this stays far below.
    pub const TALLEST_STRIP: u32 = 4096;

    /// Numbers that the kernel cannot take are brought into range.
    pub fn new(variant: Variant, generations: u32, rows_at_once: u32, strip_rows: u32) -> Self {
        let tallest_strip = match variant {
            Variant::Plain | Variant::Subgroup => Self::TALLEST_STRIP,
            Variant::Patch => PATCH_WORKGROUP - 2 * HALO,
        };
        Self {
            variant,
            generations: generations.clamp(1, HALO),
            rows_at_once: rows_at_once.clamp(1, MOST_ROWS_AT_ONCE),
            strip_rows: strip_rows.clamp(1, tallest_strip),
        }
    }

    pub fn with_passes_up_to(self, most_generations: u32) -> Self {
        Self {
            generations: self.generations.min(most_generations),
            ..self
        }
    }

    /// Whether the two differ at most in the height of their strips, which is not compiled in.
    pub fn has_kernel_of(self, other: Self) -> bool {
        let strip_rows = other.strip_rows;
        Self { strip_rows, ..self } == other
    }

    pub fn runs_on(self, profile: Profile) -> bool {
        match self.variant {
            Variant::Plain | Variant::Patch => true,
            Variant::Subgroup => profile
                .subgroups
                .is_some_and(|sizes| sizes.smallest >= SMALLEST_TEAM),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = text.split(',').collect();
        let [name, generations, rows_at_once, strip_rows] = parts[..] else {
            return None;
        };
        let variant = Variant::ALL
            .into_iter()
            .find(|variant| variant.name() == name)?;
        Some(Self::new(
            variant,
            generations.parse().ok()?,
            rows_at_once.parse().ok()?,
            strip_rows.parse().ok()?,
        ))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            variant,
            generations,
            rows_at_once,
            strip_rows,
        } = self;
        let name = variant.name();
        write!(f, "{name},{generations},{rows_at_once},{strip_rows}")
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| {
            Error::invalid(format!(
                "'{text}' is not a kernel shape; write it as plain,16,4,512"
            ))
        })
    }
}

impl TryFrom<String> for Shape {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> Self {
        shape.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reread(text: &str) -> String {
        text.parse::<Shape>().unwrap().to_string()
    }

    #[test]
    fn a_shape_is_written_as_it_was_read() {
        for text in ["plain,16,4,512", "subgroup,8,2,48", "patch,16,1,96"] {
            assert_eq!(reread(text), text);
        }
    }

    #[test]
    fn numbers_that_the_kernel_cannot_take_are_brought_into_range() {
        assert_eq!(reread("plain,99,99,99999"), "plain,16,8,4096");
        assert_eq!(reread("patch,0,0,500"), "patch,1,1,96");
    }

    #[test]
    fn a_malformed_shape_is_refused() {
        for text in [
            "",
            "plain,1,1",
            "plain,1,1,1,1",
            "fast,1,1,1",
            "plain,x,1,1",
        ] {
            assert!(text.parse::<Shape>().is_err(), "{text}");
        }
    }
}
