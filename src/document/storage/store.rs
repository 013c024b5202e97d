//! The folder of settings, saves and searches. Every file is replaced whole. One that is damaged
//! is set aside, and one that cannot be read for any other reason is left as it is.

use super::save_file::{BoardKind, Label, Save};
use crate::formats::{Input, ReadOptions, file_system, replace_file};
use crate::host::files::{self, FileLock};
use crate::host::{Duration, SystemTime, process_id};
use crate::life::{Budget, Cause, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SETTINGS_FILE: &str = "settings.json";
/// Version 2 added `wheel_pans`. Version 3 added the themes, the looks and the folders. Version 4
/// added the window's size. Version 5 added the keys, the legend and the Rules page. Version 6
/// added the site's address. A field that an older file lacks takes its default.
const SETTINGS_VERSION: u64 = 6;
/// What was on the clipboard when the last window closed.
const CLIPBOARD_FILE: &str = "clipboard.txt";
const NAMED_FOLDER: &str = "saves";
const RECENT_FOLDER: &str = "recent";
/// The user's own boards that no longer fit under Recent. Only the user deletes them.
const OLDER_FOLDER: &str = "recent/older";
/// An older board whose present cells take more than this is kept as its recipe alone.
const MOST_OLDER_CELL_BYTES: u64 = 1 << 20;
const EXTENSION: &str = "save";
/// How many boards of each `BoardKind` are kept under Recent. The kinds are counted apart so that
/// many soups cannot push a drawing or a pasted pattern out.
const MOST_RECENT: usize = 20;
/// A draft or a lock of this age is taken to be left over from a window that was killed.
const ABANDONED_AFTER: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct Store {
    /// None if the account has no place for data.
    folder: Option<PathBuf>,
    /// The tab whose autosaves this makes and resumes. With none, it resumes any.
    tab: Option<TabId>,
}

/// Names a tab for as long as it is open, through restarts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TabId(u64);

impl TabId {
    const IN_FILE_NAME: &str = "-tab";

    pub fn fresh() -> Self {
        // Any reader of JSON keeps 53 bits.
        Self(fnv1a(unique_suffix().as_bytes()) >> 11)
    }

    pub fn of_autosave(path: &Path) -> Option<Self> {
        let (_, id) = path.file_stem()?.to_str()?.split_once(Self::IN_FILE_NAME)?;
        id.parse().ok().map(Self)
    }
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub path: PathBuf,
    pub saved: SystemTime,
    /// The label, or why it cannot be read.
    pub label: Result<Label>,
}

/// All the saves, newest first.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub named: Vec<Listed>,
    pub recent: Vec<Listed>,
    pub older_count: usize,
    /// Empty unless they were asked for.
    pub older: Vec<Listed>,
}

impl Store {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, tab: None }
    }

    pub fn for_tab(&self, tab: TabId) -> Self {
        Self {
            folder: self.folder.clone(),
            tab: Some(tab),
        }
    }

    pub(super) fn path(&self, name: &str) -> Result<PathBuf> {
        match &self.folder {
            Some(folder) => Ok(folder.join(name)),
            None => Err(Error::new(
                ErrorKind::Io,
                "this account has no folder for data; set LIFEBOARD_DATA_DIR",
            )),
        }
    }

    /// Gives the defaults if there is no file yet.
    pub fn read_settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let path = match self.path(SETTINGS_FILE) {
            Ok(path) if files::is_file(&path) => path,
            _ => return Ok(T::default()),
        };
        let bytes = files::read(&path).map_err(|error| Error::from(error).in_file(&path))?;
        let damaged = || set_aside(&path, "the file of settings");
        let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
        let version = value["version"].as_u64().ok_or_else(damaged)?;
        if version > SETTINGS_VERSION {
            return Err(Error::unsupported(
                "the settings are from a newer version of lifeboard, and are left as they are",
            ));
        }
        T::deserialize(value).map_err(|_| damaged())
    }

    pub fn write_settings<T: Serialize + DeserializeOwned + Default>(
        &self,
        settings: &T,
    ) -> Result<()> {
        let path = self.path(SETTINGS_FILE)?;
        // Reading sets a damaged file aside. One that is still there is not ours to replace.
        let earlier = self.read_settings::<T>();
        if let Err(error) = earlier
            && files::is_file(&path)
        {
            return Err(error);
        }
        let mut value = serde_json::json!(settings);
        value["version"] = SETTINGS_VERSION.into();
        write_file(&path, |file| Ok(writeln!(file, "{value:#}")?))
    }

    pub fn keep_clipboard(&self, text: &str) -> Result<()> {
        let path = self.path(CLIPBOARD_FILE)?;
        write_file(&path, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// Gives what `keep_clipboard` kept, once.
    pub fn take_clipboard(&self) -> Option<String> {
        let path = self.path(CLIPBOARD_FILE).ok()?;
        let text = String::from_utf8(files::read(&path).ok()?).ok()?;
        remove_file(&path).ok()?;
        Some(text)
    }

    pub fn list(&self) -> Listing {
        Listing {
            named: self.list_folder(NAMED_FOLDER),
            recent: self.list_folder(RECENT_FOLDER),
            older_count: self.saves_in(OLDER_FOLDER).len(),
            older: Vec::new(),
        }
    }

    pub fn list_older(&self) -> Vec<Listed> {
        self.list_folder(OLDER_FOLDER)
    }

    fn list_folder(&self, folder: &str) -> Vec<Listed> {
        let listed = |(saved, path): (SystemTime, PathBuf)| Listed {
            label: read_label(&path),
            path,
            saved,
        };
        self.saves_in(folder).into_iter().map(listed).collect()
    }

    /// The autosaves, newest first.
    pub fn recent_paths(&self) -> Vec<PathBuf> {
        self.saves_in(RECENT_FOLDER)
            .into_iter()
            .map(|(_, path)| path)
            .collect()
    }

    /// Those of its tab, newest first.
    pub fn own_autosaves(&self) -> Vec<PathBuf> {
        let mut paths = self.recent_paths();
        paths.retain(|path| self.tab.is_none() || TabId::of_autosave(path) == self.tab);
        paths
    }

    pub fn is_recent(&self, path: &Path) -> bool {
        self.path(RECENT_FOLDER)
            .is_ok_and(|folder| path.starts_with(folder))
    }

    /// Newest first. Files of one age are in the order of their names, which for autosaves is the
    /// order in which they were made.
    fn saves_in(&self, folder: &str) -> Vec<(SystemTime, PathBuf)> {
        let Ok(folder) = self.path(folder) else {
            return Vec::new();
        };
        let mut saves = files_in(&folder, EXTENSION);
        saves.sort();
        saves.reverse();
        saves
    }

    pub fn load(&self, path: &Path, options: &ReadOptions) -> Result<Save> {
        match Save::read(Input::file(path)?, options) {
            Ok(save) => Ok(save),
            Err(error) if matches!(error.cause(), Cause::Damaged { .. }) => {
                Err(set_aside(path, "a save"))
            }
            Err(error) => Err(error.in_file(path)),
        }
    }

    /// The newest autosave that can be opened, with its path. `failures` gets the reasons why newer
    /// ones could not be.
    pub fn load_latest(
        &self,
        budget: &Budget,
        failures: &mut Vec<Error>,
    ) -> Option<(Save, PathBuf)> {
        let is_too_large = |error: &Error| error.is_too_large();
        for path in self.own_autosaves() {
            match self.load(&path, &ReadOptions::within(budget)) {
                Ok(save) => return Some((save, path)),
                // A budget that is too small for one is too small for most, and is reported once.
                Err(error) if is_too_large(&error) && failures.iter().any(is_too_large) => {}
                Err(error) => failures.push(error),
            }
        }
        None
    }

    pub fn new_autosave_file(&self) -> Result<ClaimedFile> {
        let tab = self
            .tab
            .map(|TabId(id)| format!("{}{id}", TabId::IN_FILE_NAME));
        self.claim_new_file(RECENT_FOLDER, &tab.unwrap_or_default(), EXTENSION)
    }

    pub(super) fn claim_new_file(
        &self,
        folder: &str,
        suffix: &str,
        extension: &str,
    ) -> Result<ClaimedFile> {
        let folder = self.path(folder)?;
        create_folder(&folder)?;
        let path = folder.join(format!("{}{suffix}.{extension}", unique_suffix()));
        ClaimedFile::claim(&path).map_err(|error| error.in_file(&folder))
    }

    /// Makes room under Recent: the user's own boards move among the older ones, and the others are
    /// deleted, as are the drafts and locks that a killed window left. A save that cannot be read,
    /// or that a window is using, stays.
    pub fn prune_recent(&self) -> Result<()> {
        let mut own = 0;
        let mut soups = 0;
        let mut patterns = 0;
        for (saved, path) in self.saves_in(RECENT_FOLDER) {
            let Ok(kind) = Input::file(&path).and_then(Save::kind) else {
                continue;
            };
            let count = match kind {
                BoardKind::UsersOwn => &mut own,
                BoardKind::Soup => &mut soups,
                BoardKind::Pattern => &mut patterns,
            };
            *count += 1;
            if *count > MOST_RECENT
                && let Ok(file) = ClaimedFile::claim(&path)
            {
                if kind == BoardKind::UsersOwn {
                    self.copy_to_older(&path, saved)?;
                }
                file.delete()?;
            }
        }
        self.remove_leftovers()
    }

    fn copy_to_older(&self, path: &Path, saved: SystemTime) -> Result<()> {
        let name = path.file_name().unwrap_or_default();
        let copy = self.path(OLDER_FOLDER)?.join(name);
        write_file(&copy, |file| {
            Save::copy_compactly(Input::file(path)?, MOST_OLDER_CELL_BYTES, file)
        })?;
        // The list is in the order of these times.
        Ok(files::set_modified(&copy, saved)?)
    }

    fn remove_leftovers(&self) -> Result<()> {
        let folder = self.path(RECENT_FOLDER)?;
        let old_files = |extension| {
            let is_old =
                |modified: SystemTime| modified.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
            let files = files_in(&folder, extension).into_iter();
            files.filter_map(move |(modified, path)| is_old(modified).then_some(path))
        };
        for draft in old_files("part") {
            remove_file(&draft)?;
        }
        for lock in old_files("lock") {
            let save = lock.with_extension(EXTENSION);
            if matches!(save.try_exists(), Ok(false))
                && let Ok(file) = ClaimedFile::claim(&save)
            {
                file.delete()?;
            }
        }
        Ok(())
    }

    /// Any name gives a safe file name, and two names give different ones even where case is
    /// ignored.
    pub fn path_of(&self, name: &str) -> Result<PathBuf> {
        let plain: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(32)
            .collect();
        let hash = fnv1a(name.as_bytes());
        Ok(self
            .path(NAMED_FOLDER)?
            .join(format!("{plain}_{hash:016x}.{EXTENSION}")))
    }

    /// Writes a save under its label's name, in place of any that has that name.
    pub fn save(&self, save: &Save, options: &ReadOptions) -> Result<()> {
        let path = self.make_way_for(&save.label.name, options)?;
        write_file(&path, |file| save.write(file, &options.progress))
    }

    /// The path for a name. A damaged file there is set aside, and a newer version's is refused.
    fn make_way_for(&self, name: &str, options: &ReadOptions) -> Result<PathBuf> {
        let path = self.path_of(name)?;
        match self.load(&path, options) {
            Err(error) if matches!(error.cause(), Cause::NewerVersion { .. }) => Err(error),
            _ => Ok(path),
        }
    }

    /// Makes a named save of any save. The old file goes, unless another window has it.
    pub fn rename(&self, path: &Path, name: &str, options: &ReadOptions) -> Result<()> {
        let mut rest = Input::file(path)?;
        let (mut label, version) = Label::read_with_version(&mut rest)?;
        name.clone_into(&mut label.name);
        label.title = None;
        let target = self.make_way_for(name, options)?;
        write_file(&target, |file| {
            label.write(version, file)?;
            io::copy(&mut rest, file)?;
            Ok(())
        })?;
        if target != path
            && let Err(error) = self.delete(path)
        {
            log::info!("the renamed save stays as well: {error}");
        }
        Ok(())
    }

    pub fn delete(&self, path: &Path) -> Result<()> {
        if self.is_recent(path) {
            ClaimedFile::claim(path)?.delete()
        } else {
            remove_file(path)
        }
    }
}

/// An autosave or a list of tabs, with a lock that keeps other windows from deleting it.
///
/// A window writes only to files that it has made itself, under a name that is never used again.
/// So two windows never share an autosave, whatever becomes of the locks.
pub struct ClaimedFile {
    pub path: PathBuf,
    _lock: FileLock,
}

impl ClaimedFile {
    /// Fails if another window has it.
    pub fn claim(path: &Path) -> Result<Self> {
        let lock = FileLock::take(&path.with_extension("lock"))?
            .ok_or_else(|| Error::invalid("that board is open in another window or tab"))?;
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
        })
    }

    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write_file(&self.path, contents)
    }

    pub fn delete(&self) -> Result<()> {
        remove_file(&self.path)?;
        remove_file(&self.path.with_extension("lock"))
    }
}

pub(super) fn read_label(path: &Path) -> Result<Label> {
    Label::read(&mut Input::file(path)?)
}

/// The files with an extension, and when each was written. A folder that cannot be read has none.
pub(super) fn files_in(folder: &Path, extension: &str) -> Vec<(SystemTime, PathBuf)> {
    let has_extension = |path: &PathBuf| path.extension().is_some_and(|own| own == extension);
    let paths = files::list(folder).into_iter().filter(has_extension);
    Vec::from_iter(paths.filter_map(|path| Some((files::modified(&path)?, path))))
}

/// The time, the process id and a counter, so that no two calls give the same text.
fn unique_suffix() -> String {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let micros = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros();
    format!("{micros}-{}-{}", process_id(), CALLS.fetch_add(1, Relaxed))
}

/// The 64-bit FNV-1a hash. It is part of the names of stored files, so it never changes.
fn fnv1a(bytes: &[u8]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    bytes.iter().fold(OFFSET_BASIS, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(PRIME)
    })
}

/// Gives a damaged file a name that nothing will write to, and says so.
pub(super) fn set_aside(path: &Path, what: &str) -> Error {
    let aside = path.with_extension(format!("damaged-{}", unique_suffix()));
    match file_system::rename(path, &aside) {
        Ok(()) => Error::invalid(format!(
            "{what} was damaged, and has been set aside as {}",
            aside.display()
        )),
        Err(_) => Error::invalid(format!("{what} is damaged: {}", path.display())),
    }
}

pub(super) fn create_folder(folder: &Path) -> Result<()> {
    files::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))
}

pub(super) fn remove_file(path: &Path) -> Result<()> {
    match file_system::remove(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::from(error).in_file(path))
        }
        _ => Ok(()),
    }
}

pub(super) fn write_file(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if let Some(folder) = path.parent() {
        create_folder(folder)?;
    }
    replace_file(path, contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_lock_goes_only_if_it_has_no_save_and_no_holder() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path().to_owned()));
        let [orphan, with_save, held] = std::array::from_fn(|_| store.new_autosave_file().unwrap());
        files::write(&with_save.path, "").unwrap();
        let locks = [&orphan, &with_save, &held].map(|file| {
            let lock = file.path.with_extension("lock");
            files::set_modified(&lock, SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
            lock
        });
        drop((orphan, with_save));
        store.remove_leftovers().unwrap();
        assert_eq!(locks.map(|lock| lock.exists()), [false, true, true]);
    }

    #[test]
    fn the_hash_in_file_names_gives_the_published_values() {
        assert_eq!(fnv1a(b"a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(fnv1a(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
