//! The hidden files that are written before they take their real names.
//!
//! A draft is locked for as long as it is written. One that nobody holds was left by a program that
//! was killed, and the next draft in its folder clears it away.

use super::file_system;
use parking_lot::Mutex;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const PREFIX: &str = ".lifeboard-";
const SUFFIX: &str = ".part";

/// The drafts that this program is writing.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a path in `DRAFTS` until it is dropped.
pub struct DraftListing(PathBuf);

impl DraftListing {
    pub fn new(path: &Path) -> Self {
        DRAFTS.lock().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for DraftListing {
    fn drop(&mut self) {
        DRAFTS.lock().retain(|path| *path != self.0);
    }
}

pub fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    remove_stale_drafts(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    // As for any new file, the umask narrows these.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    loop {
        let draft = builder.tempfile_in(folder)?;
        // Where there are no locks, nobody can take one to clear the draft either.
        if let Err(error) = draft.as_file().lock() {
            log::info!("the draft is not locked: {error}");
        }
        // Another writer may have cleared it in the moment before the lock.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

fn remove_stale_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_draft = name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            remove_draft(&entry.path());
        }
    }
}

/// Removes the drafts that are being written, for a program that must leave at once.
pub fn abandon_drafts() {
    for draft in DRAFTS.lock().drain(..) {
        remove_draft(&draft);
    }
}

pub fn remove_draft(path: &Path) {
    if let Err(error) = file_system::remove(path) {
        log::warn!("could not remove {}: {error}", path.display());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_draft_clears_those_that_nobody_holds_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let held = new_draft(folder.path()).unwrap();
        let stale = folder.path().join(".lifeboard-killed.part");
        let download = folder.path().join("film.part");
        fs::write(&stale, "half").unwrap();
        fs::write(&download, "half").unwrap();
        new_draft(folder.path()).unwrap();
        assert!(!stale.exists());
        assert!(held.path().exists());
        assert!(download.exists());
    }

    #[test]
    fn a_draft_is_listed_until_its_listing_is_dropped() {
        let path = PathBuf::from("listed.part");
        let listing = DraftListing::new(&path);
        assert!(DRAFTS.lock().contains(&path));
        drop(listing);
        assert!(!DRAFTS.lock().contains(&path));
    }
}
