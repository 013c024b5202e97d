//! The one error type: a kind for programs and a sentence for people.

use std::fmt::{self, Display};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed or contradicts itself.
    Invalid,
    /// The input is well formed, but of a family that lifeboard does not run.
    Unsupported,
    /// The work passes the memory budget, the adapter's limits or the coordinate range.
    TooLarge,
    /// There is no usable GPU, or it refused the work.
    Device,
    /// The GPU was reset or removed, and the board on it is gone.
    DeviceLost,
    /// Reading or writing failed.
    Io,
    /// The reader of our output went away.
    ClosedPipe,
    /// The work was asked to stop.
    Cancelled,
}

/// An error, with a message that says what was wrong, where, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        // Messages quote files, so this is where their control characters are stopped.
        let message = printable(&message.to_string());
        Self { kind, message }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn over_budget(what: &str, budget: u64) -> Self {
        Self::too_large(format!(
            "{what} needs more than the memory budget of {}; raise it with --max-memory",
            super::format_bytes(budget)
        ))
    }

    pub(crate) fn past_coordinate_range() -> Self {
        Self::too_large(
            "the pattern reaches the edge of the coordinate range, 2^62 cells from the origin",
        )
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted")
    }

    /// Puts the place where it happened in front of the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        let joint = if self.message.starts_with("line ") {
            ","
        } else {
            ":"
        };
        Self::new(self.kind, format!("{place}{joint} {}", self.message))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {
                Self::new(ErrorKind::ClosedPipe, error)
            }
            Err(error) => Self::new(ErrorKind::Io, error),
        }
    }
}

/// The text with control characters and direction overrides turned into spaces.
pub fn printable(text: &str) -> String {
    let hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if hidden(c) { ' ' } else { c })
        .collect()
}
