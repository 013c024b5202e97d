//! Writing a file so that a failure, a kill or a full disk loses nothing.
//!
//! The bytes go to a *draft*: a hidden file that takes the real name once it is whole. A draft is
//! locked for as long as it is written. An unlocked draft was left by a program that was killed,
//! and the next draft in its folder clears it away. So it is with a `WriteClaim`'s file.

use super::file_system;
use crate::host::System;
use crate::host::files::{self, FileLock};
use crate::life::{Error, ErrorKind, Result};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::fs::{self, File, OpenOptions};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A hidden draft beside a target, which takes the target's name in one step once it is whole.
/// Dropping it removes the draft and leaves the target as it was.
struct AtomicFile {
    draft: NamedTempFile,
    target: PathBuf,
    listing: DraftListing,
}

impl AtomicFile {
    fn create(target: &Path) -> Result<Self> {
        refuse_read_only(target)?;
        let folder = folder_of(target);
        let draft = new_draft(folder)
            .map_err(|error| Error::new(ErrorKind::Io, cannot_write_in(folder, &error)))?;
        Ok(Self {
            listing: DraftListing::new(draft.path()),
            target: target.to_owned(),
            draft,
        })
    }

    fn file(&mut self) -> &mut File {
        self.draft.as_file_mut()
    }

    /// Puts the draft on the disk, and then in the target's place, with the target's permissions.
    fn commit(self) -> Result<()> {
        file_system::if_supported(self.draft.as_file().sync_all())?;
        drop(self.listing);
        // A memory stick or a share may have no permissions to set.
        if let Ok(old) = fs::metadata(&self.target)
            && let Err(error) = self.draft.as_file().set_permissions(old.permissions())
        {
            log::warn!("the old file's permissions were not kept: {error}");
        }
        // On Windows, `persist` cannot replace a file that a board is still read from.
        let (_locked, draft_path) = self.draft.keep().map_err(|failure| failure.error)?;
        if let Err(error) = file_system::rename(&draft_path, &self.target) {
            remove_draft(&draft_path);
            return Err(error.into());
        }
        Ok(())
    }
}

/// Gives the file what `write` writes, or else leaves it as it was.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, write).map_err(|error| error.in_file(path))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // A browser takes a whole file in one step.
    if System::CURRENT == System::Browser {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        return Ok(files::write(path, &bytes)?);
    }
    let target = target_of(path);
    if is_special(&target) {
        let mut stream = OpenOptions::new().write(true).open(&target)?;
        return write(&mut stream);
    }
    let mut atomic = AtomicFile::create(&target)?;
    write(atomic.file())?;
    atomic.commit()
}

/// Follows symbolic links, so that the file is replaced and not the link to it.
pub(super) fn target_of(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether writing to `first` would replace `second`. Neither need exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let place = |path: &Path| {
        let target = target_of(path);
        let name = target.file_name().unwrap_or_default();
        target_of(folder_of(&target)).join(name)
    };
    !is_special(first) && place(first) == place(second)
}

/// The most characters that any common file system allows in a name.
const LONGEST_NAME: usize = 255;

/// Finds out before a long run that its result could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    try_writing(&target_of(path)).map_err(|error| error.in_file(path))
}

fn try_writing(path: &Path) -> Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Error::invalid("this is a folder"));
    }
    let folder = folder_of(path);
    if !is_special(path)
        && let Err(error) = tempfile::tempfile_in(folder)
    {
        return Err(Error::invalid(cannot_write_in(folder, &error)));
    }
    // Windows may call a name that is too long merely missing.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.chars().count() > LONGEST_NAME {
        return Err(Error::invalid("the file's name is too long"));
    }
    // The system may refuse the name for reasons of its own.
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => refuse_read_only(path),
    }
}

/// The error's own words name the draft, which means nothing to the user.
fn cannot_write_in(folder: &Path, error: &io::Error) -> String {
    let why = if folder.is_dir() {
        error.kind().to_string()
    } else {
        "there is no such folder".to_owned()
    };
    format!("cannot write in {}: {why}", folder.display())
}

/// Whether it is a pipe, a device or the like, which is written to and never replaced.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// A rename would replace a read-only file, so the mark has to be honoured here.
fn refuse_read_only(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(Error::new(
            ErrorKind::Io,
            "the file is read-only; choose another name, or make it writable",
        ));
    }
    Ok(())
}

const PREFIX: &str = ".lifeboard-";
const SUFFIX: &str = ".part";
const CLAIM_SUFFIX: &str = ".lock";

/// Keeps a second program from taking up a file that this one will replace again and again. The
/// file itself cannot be locked, since each version is a new one. So a hidden file beside it is.
pub struct WriteClaim {
    listing: DraftListing,
    _lock: FileLock,
}

impl WriteClaim {
    /// None for a device, and where no lock can be made: the writing will say what is wrong.
    pub fn take(path: &Path) -> Result<Option<Self>> {
        let target = target_of(path);
        if is_special(&target) {
            return Ok(None);
        }
        // The name itself may leave no room for more.
        let name = FxBuildHasher.hash_one(target.file_name());
        let lock_path = folder_of(&target).join(format!("{PREFIX}{name:x}{CLAIM_SUFFIX}"));
        match FileLock::take(&lock_path) {
            Ok(Some(lock)) => Ok(Some(Self {
                listing: DraftListing::new(&lock_path),
                _lock: lock,
            })),
            Ok(None) => {
                let message =
                    "another lifeboard is using this file; stop that, or name another file";
                Err(Error::invalid(message).in_file(path))
            }
            Err(error) => {
                log::info!("{} goes without its lock: {error}", path.display());
                Ok(None)
            }
        }
    }
}

impl Drop for WriteClaim {
    fn drop(&mut self) {
        remove_draft(&self.listing.0);
    }
}

/// The drafts that this program is writing.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a path in `DRAFTS` until it is dropped.
struct DraftListing(PathBuf);

impl DraftListing {
    fn new(path: &Path) -> Self {
        DRAFTS.lock().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for DraftListing {
    fn drop(&mut self) {
        DRAFTS.lock().retain(|path| *path != self.0);
    }
}

fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    remove_stale_drafts(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    // As for any new file, the umask narrows these.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    loop {
        let draft = builder.tempfile_in(folder)?;
        // On a file system without locks, no other writer can lock the draft to clear it either.
        if let Err(error) = draft.as_file().lock() {
            log::info!("the draft is not locked: {error}");
        }
        // Another writer may have cleared it in the moment before the lock.
        if draft.path().try_exists()? {
            return Ok(draft);
        }
    }
}

/// Removes the drafts that killed programs have left.
pub fn remove_stale_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let has_suffix = name.ends_with(SUFFIX) || name.ends_with(CLAIM_SUFFIX);
        let is_draft = name.starts_with(PREFIX) && has_suffix;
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

fn remove_draft(path: &Path) {
    if let Err(error) = file_system::remove(path) {
        log::warn!("could not remove {}: {error}", path.display());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_target_changes_only_at_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("board.rle");
        fs::write(&target, "old").unwrap();
        let mut atomic = AtomicFile::create(&target).unwrap();
        atomic.file().write_all(b"new").unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "old");
        atomic.commit().unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
    }

    #[test]
    fn a_dropped_draft_is_gone_from_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let atomic = AtomicFile::create(&folder.path().join("board.rle")).unwrap();
        let draft = atomic.draft.path().to_owned();
        drop(atomic);
        assert!(!draft.exists());
    }

    #[test]
    #[cfg(unix)]
    fn a_link_and_the_permissions_of_its_target_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("board.rle");
        let link = folder.path().join("link.rle");
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();
        replace_file(&link, |file| Ok(file.write_all(b"new")?)).unwrap();
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        let mode = fs::metadata(&target).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);
    }

    #[test]
    fn a_name_that_no_file_can_have_is_found_before_anything_is_written() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["board.rle/".to_owned(), "long".repeat(100) + ".rle"] {
            assert!(
                check_writable(&folder.path().join(&name)).is_err(),
                "{name}"
            );
        }
    }

    #[test]
    fn a_missing_folder_is_found_before_anything_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let error = check_writable(&folder.path().join("missing/board.rle")).unwrap_err();
        assert!(error.to_string().contains("no such folder"), "{error}");
    }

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
