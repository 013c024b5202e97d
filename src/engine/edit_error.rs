//! A failed edit says whether the board can still be trusted.

use crate::life::Error;

/// Why an edit failed, and what it left.
#[derive(Clone, Debug)]
pub enum EditError {
    /// Every cell is as it was. The CPU engines fail in no other way.
    Untouched(Error),
    /// The edit may be half made, so the board must be built again.
    Spoilt(Error),
}

impl From<EditError> for Error {
    fn from(failure: EditError) -> Self {
        match failure {
            EditError::Untouched(error) | EditError::Spoilt(error) => error,
        }
    }
}
