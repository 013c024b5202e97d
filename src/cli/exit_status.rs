//! How the program ends. Scripts depend on these numbers.

use crate::life::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Success,
    /// `compare` found a cell on which its engines disagree.
    EnginesDiffer,
    Failed,
    Interrupted,
}

impl ExitStatus {
    pub fn after(error: &Error) -> Self {
        if error.is_cancelled() {
            Self::Interrupted
        } else {
            Self::Failed
        }
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::EnginesDiffer => 1,
            Self::Failed => 2,
            // A shell gives 128 plus the signal's number, and SIGINT is 2.
            Self::Interrupted => 130,
        }
    }
}
