//! The file operations that a browser has too.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use std::fs::{create_dir_all, read, remove_file, rename, write};

/// Whether there is a file, and not a folder or a pipe.
pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|about| about.modified()).ok()
}

pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::options().write(true).open(path)?.set_modified(time)
}

/// A folder that cannot be read has nothing in it.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Tells other windows that a file is in use, until it is dropped or the program is killed.
pub struct FileLock(File);

impl FileLock {
    /// None if somebody else has it. `path` is the lock's own file, which is made if need be.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        // Windows cannot lock a file that is open only for appending.
        let file = File::options()
            .create(true)
            .read(true)
            .write(true)
            .truncate(false)
            .open(path)?;
        Ok((!is_held_elsewhere(file.try_lock())).then(|| Self(file)))
    }
}

/// A file system with no locks, as some network shares are, must still take autosaves.
fn is_held_elsewhere(locking: Result<(), TryLockError>) -> bool {
    if let Err(TryLockError::Error(error)) = &locking {
        log::info!("a file goes without its lock: {error}");
    }
    matches!(locking, Err(TryLockError::WouldBlock))
}

impl Drop for FileLock {
    /// A child process that is being started shares the file, so closing it may not unlock it.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_with_no_locks_still_takes_autosaves() {
        let no_locks = TryLockError::Error(io::ErrorKind::Unsupported.into());
        assert!(!is_held_elsewhere(Err(no_locks)));
        assert!(is_held_elsewhere(Err(TryLockError::WouldBlock)));
    }
}
