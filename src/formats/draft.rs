//! Writing a file so that a failure, a kill or a full disk loses nothing.

use crate::life::{Error, ErrorKind, Result};
use parking_lot::Mutex;
use std::io::Write;
use std::path::{Path, PathBuf};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Renaming a draft would get round the mark.
fn refuse_read_only(path: &Path) -> Result<()> {
    if std::fs::metadata(path).is_ok_and(|about| about.permissions().readonly()) {
        return Err(Error::new(
            ErrorKind::Io,
            "the file is read-only; choose another name, or make it writable",
        ));
    }
    Ok(())
}

/// Finds out before a long run that its result could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    let why = match tempfile::tempfile_in(folder) {
        _ if path.is_dir() => "this is a folder".to_owned(),
        Err(_) if !folder.is_dir() => format!(
            "cannot write in {}: there is no such folder",
            folder.display()
        ),
        Err(error) if !path.exists() || path.is_file() => {
            format!("cannot write in {}: {}", folder.display(), error.kind())
        }
        _ => return refuse_read_only(path).map_err(|error| error.at(path.display())),
    };
    Err(Error::invalid(why).at(path.display()))
}

/// Writes a draft beside the file, and gives it the file's name once it is whole and on the disk.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let replace = || {
        // A link keeps pointing at the file, and the file keeps its permissions.
        let target = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = std::fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return write(&mut std::fs::OpenOptions::new().write(true).open(&target)?);
        }
        refuse_read_only(&target)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(".lifeboard-").suffix(".part");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut draft = builder
            .tempfile_in(folder_of(&target))
            .map_err(|error| std::io::Error::from(error.kind()))?;
        let draft_path = draft.path().to_owned();
        DRAFTS.lock().push(draft_path.clone());
        let written = write(draft.as_file_mut()).and_then(|()| Ok(draft.as_file().sync_all()?));
        DRAFTS.lock().retain(|path| *path != draft_path);
        written?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        // Not `persist`, which on Windows cannot replace a file that a board is still read from.
        let (_, whole) = draft.keep().map_err(|error| error.error)?;
        Ok(std::fs::rename(&whole, &target).inspect_err(|_| drop(std::fs::remove_file(&whole)))?)
    };
    replace().map_err(|error: Error| error.at(path.display()))
}

/// Removes the drafts that are being written, for a program that must leave at once.
pub fn abandon_drafts() {
    for draft in DRAFTS.lock().drain(..) {
        std::fs::remove_file(draft).ok();
    }
}
