//! The file of one autosave, with its lock.

use super::files::{remove_file, write_file};
use super::save_file::Save;
use crate::life::{Error, Progress, Result};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

/// A file under Recent that no other window will delete while this is held.
///
/// A window writes only to slots that it has made itself, under a name that is never used again.
/// So two windows never share an autosave, whatever becomes of the locks.
pub struct Slot {
    pub path: PathBuf,
    lock: File,
}

impl Slot {
    /// Fails if another window has it.
    pub fn claim(path: &Path) -> Result<Self> {
        let lock_path = path.with_extension("lock");
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options()
            .create(true)
            .read(true)
            .write(true)
            .truncate(false)
            .open(lock_path)?;
        if is_held_elsewhere(lock.try_lock()) {
            return Err(Error::invalid("that board is open in another window"));
        }
        Ok(Self {
            path: path.to_owned(),
            lock,
        })
    }

    pub fn write(&self, save: &Save) -> Result<()> {
        write_file(&self.path, |file| save.write(file, &Progress::default()))
    }

    pub fn delete(&self) -> Result<()> {
        remove_file(&self.path)?;
        remove_file(&self.path.with_extension("lock"))
    }
}

/// A file system with no locks, as some network shares are, must still take autosaves.
fn is_held_elsewhere(locking: Result<(), TryLockError>) -> bool {
    if let Err(TryLockError::Error(error)) = &locking {
        log::info!("an autosave goes without its lock: {error}");
    }
    matches!(locking, Err(TryLockError::WouldBlock))
}

impl Drop for Slot {
    /// A child process that is being started shares the file, so closing it may not unlock it.
    fn drop(&mut self) {
        self.lock.unlock().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io;

    #[test]
    fn a_file_system_with_no_locks_still_gives_a_slot() {
        let no_locks = TryLockError::Error(io::ErrorKind::Unsupported.into());
        assert!(!is_held_elsewhere(Err(no_locks)));
        assert!(is_held_elsewhere(Err(TryLockError::WouldBlock)));
    }
}
