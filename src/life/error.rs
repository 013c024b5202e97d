//! The one error type. Programs see an `ErrorKind` and a sentence; inside the crate the `Cause`
//! holds the facts, so that nobody has to read them back out of a message.
//!
//! A message names no flag and no button. The command line and the window each add their own
//! advice.

use super::numbers::format_bytes;
use crate::host::System;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

/// What went wrong. A cause has a variant of its own when some caller acts on it or gives advice.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// An error that is only shown to the user; no caller looks inside it.
    #[error("{message}")]
    Other { kind: ErrorKind, message: String },

    /// One of our own files has bytes that we never wrote. Nothing else sets a save aside.
    #[error("the file is damaged ({why}); it has been left as it is")]
    Damaged { why: String },

    #[error(
        "the file is from a newer version of lifeboard (format {found}; this one reads up to \
         {newest}); it has been left as it is"
    )]
    NewerVersion { found: u32, newest: u32 },

    /// A file that is not read until the user has picked one of these readings.
    #[error("{why}; {}", describe_choices(readings))]
    InDoubt { why: String, readings: Vec<Choice> },

    /// `needed` is a lower bound where the work was stopped as it grew.
    #[error(
        "{what} needs {} or more, and {}",
        format_bytes(*needed), describe_room(*available, *limit)
    )]
    OverBudget {
        what: &'static str,
        needed: u64,
        available: u64,
        limit: u64,
    },

    /// Memory has run out at a limit that a larger budget would not raise.
    #[error("{message}")]
    OutOfMemory { message: String },

    #[error("the pattern reaches the edge of the coordinate range, 2^62 cells from the origin")]
    PastCoordinateRange,

    /// `pattern` and `board` are their sizes in words. A square board of `roomy_side` would do.
    #[error("the pattern is {pattern} but the board is {board}")]
    OffTheBoard {
        pattern: String,
        board: String,
        roomy_side: Option<u64>,
    },

    #[error("the {engine} engine runs only on the unbounded plane")]
    NeedsPlane { engine: &'static str },

    #[error("the {engine} engine needs a bounded board")]
    NeedsBoundedBoard { engine: &'static str },

    #[error("the {engine} engine does not run on a {board}")]
    NeedsOtherEngine { engine: &'static str, board: String },

    #[error(
        "this format has only dead and live cells, so the other states would be lost; .rle, .mc, \
         .mcl and .lifeboard keep them"
    )]
    StatesWouldBeLost,

    #[error("the picture would be {width}×{height} pixels, and {limit}")]
    PictureTooLarge {
        width: u64,
        height: u64,
        limit: &'static str,
    },

    #[error(transparent)]
    Io(std::io::Error),

    #[error(
        "the rule {name} is an unknown name, or a rule table whose file {name}.rule was not found"
    )]
    RuleNotFound { name: String },

    #[error("no GPU adapter was found; {}", driver_advice(System::CURRENT))]
    NoAdapter,

    #[error("the GPU refused the work: {}", on_one_line(.0))]
    GpuRefused(#[source] Box<dyn std::error::Error + Send + Sync>),

    #[error("the GPU was reset or removed")]
    DeviceLost,

    #[error("interrupted")]
    Cancelled,
}

/// One of the readings that `Cause::InDoubt` offers to the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// What the user types to pick it.
    pub word: String,
    pub meaning: String,
}

fn describe_choices(choices: &[Choice]) -> String {
    let describe = |Choice { word, meaning }: &Choice| format!("{word} ({meaning})");
    let described: Vec<String> = choices.iter().map(describe).collect();
    match described.as_slice() {
        [only] => format!("the one reading is {only}"),
        all => format!("the readings are {}", all.join(" and ")),
    }
}

fn driver_advice(system: System) -> &'static str {
    match system {
        System::Linux => {
            "install your GPU's Vulkan driver (on Debian or Ubuntu: mesa-vulkan-drivers and libvulkan1)"
        }
        System::Windows => "install or update your graphics driver",
        System::MacOs => "lifeboard needs a Mac that has Metal",
        System::Browser => {
            "lifeboard needs a browser with WebGPU or WebGL2, and one of them switched on"
        }
    }
}

/// wgpu writes an error's causes on indented lines.
fn on_one_line(error: &dyn Display) -> String {
    let text = error.to_string();
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

fn describe_room(available: u64, limit: u64) -> String {
    let whole = format_bytes(limit);
    if available == limit {
        format!("the memory budget is {whole}")
    } else {
        format!(
            "the memory budget of {whole} has {} left for it",
            format_bytes(available)
        )
    }
}

impl Cause {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Other { kind, .. } => *kind,
            Self::Damaged { .. }
            | Self::InDoubt { .. }
            | Self::OffTheBoard { .. }
            | Self::StatesWouldBeLost
            | Self::NeedsPlane { .. }
            | Self::NeedsOtherEngine { .. }
            | Self::NeedsBoundedBoard { .. } => ErrorKind::Invalid,
            Self::NewerVersion { .. } => ErrorKind::Unsupported,
            Self::OverBudget { .. }
            | Self::OutOfMemory { .. }
            | Self::PastCoordinateRange
            | Self::PictureTooLarge { .. } => ErrorKind::TooLarge,
            Self::Io(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {
                ErrorKind::ClosedPipe
            }
            Self::RuleNotFound { .. } => ErrorKind::Unsupported,
            Self::Io(_) => ErrorKind::Io,
            Self::NoAdapter | Self::GpuRefused(_) => ErrorKind::Device,
            Self::DeviceLost => ErrorKind::DeviceLost,
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }
}

/// Where it went wrong.
#[derive(Clone, Debug)]
enum ErrorPlace {
    File(PathBuf),
    Line(u64),
    /// Such as "standard input".
    Named(String),
}

/// An error, with a message that says what was wrong and where.
#[derive(Clone, Debug)]
pub struct Error {
    cause: Arc<Cause>,
    /// Outermost first, as they are printed.
    places: Vec<ErrorPlace>,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.cause
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Cause::Other { kind, message }.into()
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// For work that passes a fixed limit, however much memory is free.
    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn out_of_memory(message: impl Display) -> Self {
        let message = message.to_string();
        Cause::OutOfMemory { message }.into()
    }

    pub(crate) fn damaged(why: impl Display) -> Self {
        let why = why.to_string();
        Cause::Damaged { why }.into()
    }

    pub(crate) fn past_coordinate_range() -> Self {
        Cause::PastCoordinateRange.into()
    }

    pub(crate) fn too_many_nodes() -> Self {
        Self::too_large("the pattern has more nodes than a tree can number")
    }

    pub(crate) fn adapter_gone(name: &str) -> Self {
        Self::new(ErrorKind::Device, format!("{name} has not come back"))
    }

    pub(crate) fn cancelled() -> Self {
        Cause::Cancelled.into()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.kind() == ErrorKind::Cancelled
    }

    /// Whether the user's memory budget is full, so that a larger `Budget` would help.
    pub(crate) fn is_over_budget(&self) -> bool {
        matches!(self.cause(), Cause::OverBudget { .. })
    }

    /// Whether any memory has run out, so that freeing some, or working in smaller parts, may help.
    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.is_over_budget() || matches!(self.cause(), Cause::OutOfMemory { .. })
    }

    /// Whether the work has passed any limit: of memory, of the coordinate range, or a fixed one.
    /// This is the question for a caller that can do without the result.
    pub(crate) fn is_too_large(&self) -> bool {
        self.kind() == ErrorKind::TooLarge
    }

    pub(crate) fn is_gpu_failure(&self) -> bool {
        matches!(self.kind(), ErrorKind::Device | ErrorKind::DeviceLost)
    }

    /// For an error that has been worked around: its message, and then what was done about it.
    pub(crate) fn with_sequel(&self, sequel: &str) -> Self {
        Self::new(self.kind(), format!("{self}; {sequel}"))
    }

    /// The same places, with another message.
    pub(crate) fn reworded(&self, message: &str) -> Self {
        Self {
            places: self.places.clone(),
            ..Self::new(self.kind(), message)
        }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.within(ErrorPlace::File(path.to_owned()))
    }

    /// An error that already starts with a line, such as that of an appended rule file, keeps it.
    pub(crate) fn on_line(self, line: u64) -> Self {
        if matches!(self.places.first(), Some(ErrorPlace::Line(_))) {
            return self;
        }
        self.within(ErrorPlace::Line(line))
    }

    /// For an error in a part of a text that has this many lines before it.
    pub(crate) fn lines_later(mut self, lines: u64) -> Self {
        for place in &mut self.places {
            if let ErrorPlace::Line(line) = place {
                *line += lines;
            }
        }
        self
    }

    /// Puts a place that is neither a file nor a line in front of the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        self.within(ErrorPlace::Named(place.to_string()))
    }

    fn within(mut self, place: ErrorPlace) -> Self {
        self.places.insert(0, place);
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for (index, place) in self.places.iter().enumerate() {
            text += &match place {
                ErrorPlace::File(path) => path.display().to_string(),
                ErrorPlace::Line(line) => format!("line {line}"),
                ErrorPlace::Named(name) => name.clone(),
            };
            let line_follows = matches!(self.places.get(index + 1), Some(ErrorPlace::Line(_)));
            text += if line_follows { ", " } else { ": " };
        }
        text += &self.cause.to_string();
        // Messages quote files, so this is where their control characters are stopped.
        f.write_str(&printable(&text))
    }
}

/// Two errors are equal if their kinds and their messages are. Tests use this to compare `Result`s.
#[cfg(feature = "internals")]
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.to_string() == other.to_string()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

#[doc(hidden)]
impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self {
            cause: Arc::new(cause),
            places: Vec::new(),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // One of ours may have travelled through a reader or a writer.
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) => Cause::Io(error).into(),
        }
    }
}

/// The text with control characters and direction overrides turned into spaces.
pub fn printable(text: &str) -> String {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_hidden, " ")
}

/// As much of the text as a message should quote.
pub fn shortened(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut start: String = text.chars().take(LONGEST).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_printed_outermost_first() {
        let error = Error::invalid("a typo")
            .on_line(3)
            .in_file(Path::new("a.rle"));
        assert_eq!(error.to_string(), "a.rle, line 3: a typo");
    }

    #[test]
    fn a_cause_survives_a_trip_through_an_io_error() {
        let error = Error::from(std::io::Error::other(Error::damaged("it is cut short")));
        assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
    }

    #[test]
    fn errors_are_equal_when_they_say_the_same() {
        assert_eq!(Error::invalid("a typo"), Error::invalid("a typo"));
        assert_ne!(Error::invalid("a typo"), Error::invalid("another"));
    }

    #[test]
    fn the_causes_of_too_large_are_told_apart() {
        use crate::life::Budget;
        let answers = |error: Error| {
            assert!(error.is_too_large(), "{error:?}");
            (error.is_over_budget(), error.is_out_of_memory())
        };
        let budget = Budget::new(100);
        let refusal = |budget: &Budget, bytes| budget.check(bytes, "the test").unwrap_err();
        assert_eq!(answers(refusal(&budget, 101)), (true, true));
        assert_eq!(answers(refusal(&budget.part(10), 11)), (false, true));
        assert_eq!(answers(Error::past_coordinate_range()), (false, false));
        assert_eq!(answers(Error::too_many_nodes()), (false, false));
    }

    #[test]
    fn a_message_holds_no_control_characters() {
        let error = Error::invalid("\x1b[2J").at("a\nb");
        assert_eq!(error.to_string(), "a b:  [2J");
    }
}
