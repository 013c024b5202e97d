//! Writing and removing files in the data folder, with errors that name them.

use crate::formats::{file_system, replace_file};
use crate::life::{Error, Result};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))
}

pub fn remove_file(path: &Path) -> Result<()> {
    match file_system::remove(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::from(error).in_file(path))
        }
        _ => Ok(()),
    }
}

pub fn write_file(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if let Some(folder) = path.parent() {
        create_folder(folder)?;
    }
    replace_file(path, contents)
}
