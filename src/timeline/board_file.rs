//! The file that Save writes a board to.

use super::recipe::Version;
use crate::host::{SystemTime, files};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct BoardFile {
    /// Absolute, so that it holds after a restart in another folder.
    pub path: PathBuf,
    /// When it had last been changed, as of reading or writing it.
    pub modified: Option<SystemTime>,
    /// The state of the recipe that it holds. None for one from before a restart.
    pub version: Option<Version>,
    pub generation: u64,
}

impl BoardFile {
    /// A file that has just been read or written.
    pub fn holding(version: Version, generation: u64, path: &Path) -> Self {
        Self {
            path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            modified: files::modified(path),
            version: Some(version),
            generation,
        }
    }

    /// Whether something else has written it since. A file that has gone has nothing to lose.
    pub fn has_changed_on_disk(&self) -> bool {
        files::modified(&self.path).is_some_and(|now| Some(now) != self.modified)
    }
}
