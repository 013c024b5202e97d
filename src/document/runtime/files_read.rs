//! The files that a window has read, whatever has become of their patterns since.

use crate::formats::{self, Input, ReadOptions};
use crate::life::{Cause, Pattern, Result};
use crate::timeline::Recipe;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

#[derive(Default)]
pub struct FilesRead {
    in_part: BTreeSet<Arc<Path>>,
    /// A save keeps only the name of its board's file.
    names: BTreeSet<OsString>,
}

impl FilesRead {
    pub fn note_pattern(&mut self, pattern: &Pattern) {
        self.in_part.extend(pattern.partly_read_file.clone());
    }

    pub fn note_board(&mut self, recipe: &Recipe) {
        self.note_pattern(&recipe.origin);
        self.names
            .extend(recipe.file_name.as_deref().map(OsString::from));
    }

    /// Refuses to write over one of them that has more in it than was read. A file that is known
    /// only by its name is read again to find out.
    pub fn check_replaceable(&self, path: &Path, options: &ReadOptions) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        if self
            .in_part
            .iter()
            .any(|file| formats::is_same_file(file, path))
        {
            return Err(formats::not_replaceable(path));
        }
        if !path
            .file_name()
            .is_some_and(|name| self.names.contains(name))
        {
            return Ok(());
        }
        match Input::file(path).and_then(|input| formats::read(&input, options)) {
            Ok(pattern) => formats::check_replaceable(&pattern, path),
            Err(error) if matches!(error.cause(), Cause::InDoubt { .. }) => {
                Err(formats::not_replaceable(path))
            }
            // Then it is not the file that was opened.
            Err(_) => options.progress.check(),
        }
    }
}
