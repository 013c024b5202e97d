//! The folder of settings and saves. Every file is replaced whole, and one that cannot be read is
//! never written over.

use super::save_file::{Label, Save};
use crate::engine::host_memory;
use crate::formats::{Input, ReadOptions, replace_file};
use crate::life::{Budget, Error, ErrorKind, Progress, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const SETTINGS_VERSION: u64 = 1;
const MOST_RECENT: usize = 10;
const EXTENSION: &str = "save";

#[derive(Clone)]
pub struct Store {
    folder: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Listed {
    pub path: PathBuf,
    pub saved: SystemTime,
    /// Or why it cannot be read.
    pub label: Result<Label>,
}

/// The file that one window autosaves to. No other window takes it while this is held.
pub struct Slot {
    pub path: PathBuf,
    _lock: File,
}

impl Slot {
    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::options()
            .create(true)
            .append(true)
            .open(path.with_extension("lock"))
            .ok()?;
        lock.try_lock().ok().map(|()| Self { path, _lock: lock })
    }
}

/// The saves in a folder, newest first.
fn saves_in(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| {
            file.path()
                .extension()
                .is_some_and(|extension| extension == EXTENSION)
        });
    let mut saves: Vec<_> = files
        .filter_map(|file| Some((file.path(), file.metadata().ok()?.modified().ok()?)))
        .collect();
    saves.sort_by_key(|save| std::cmp::Reverse(save.1));
    saves
}

fn unique_suffix() -> String {
    format!(
        "{}-{}",
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros(),
        std::process::id()
    )
}

/// Gives a damaged file a name that nothing will write to, and says so.
fn set_aside(path: &Path, what: &str) -> Error {
    let aside = path.with_extension(format!("damaged-{}", unique_suffix()));
    match fs::rename(path, &aside) {
        Ok(()) => Error::invalid(format!(
            "{what} was damaged, and has been set aside as {}",
            aside.display()
        )),
        Err(_) => Error::invalid(format!("{what} is damaged: {}", path.display())),
    }
}

impl Store {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder }
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(self
            .folder
            .as_ref()
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::Io,
                    "this account has no folder for data; set LIFEBOARD_DATA_DIR",
                )
            })?
            .join(name))
    }

    pub fn read_settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let Some((path, bytes)) = self
            .path("settings.json")
            .ok()
            .and_then(|path| fs::read(&path).ok().map(|bytes| (path, bytes)))
        else {
            return Ok(T::default());
        };
        let value: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        match value["version"].as_u64() {
            Some(version) if version > SETTINGS_VERSION => Err(Error::unsupported(
                "the settings are from a newer version of lifeboard, and are left as they are",
            )),
            version => version
                .and_then(|_| T::deserialize(value).ok())
                .ok_or_else(|| set_aside(&path, "the file of settings")),
        }
    }

    pub fn write_settings<T: Serialize + DeserializeOwned + Default>(
        &self,
        settings: &T,
    ) -> Result<()> {
        if self
            .read_settings::<T>()
            .is_err_and(|error| error.kind() == ErrorKind::Unsupported)
        {
            return Ok(());
        }
        let mut value = serde_json::json!(settings);
        value["version"] = SETTINGS_VERSION.into();
        write(&self.path("settings.json")?, |file| {
            Ok(writeln!(file, "{value:#}")?)
        })
    }

    /// The autosaves, newest first, each with its slot unless another window has that.
    pub fn autosaves(&self) -> impl Iterator<Item = (PathBuf, Option<Slot>)> {
        let saves = self
            .path("recent")
            .map(|folder| saves_in(&folder))
            .unwrap_or_default();
        saves
            .into_iter()
            .map(|(path, _)| (path.clone(), Slot::claim(path)))
    }

    /// A new slot. The oldest autosaves make room for it.
    pub fn new_slot(&self) -> Result<Slot> {
        let folder = self.path("recent")?;
        fs::create_dir_all(&folder).map_err(|error| Error::from(error).at(folder.display()))?;
        let readable = |path: &PathBuf| {
            Input::file(path)
                .and_then(|mut input| Label::read(&mut input))
                .is_ok()
        };
        for old in saves_in(&folder)
            .into_iter()
            .map(|save| save.0)
            .skip(MOST_RECENT - 1)
            .filter(readable)
            .filter_map(Slot::claim)
        {
            self.delete(&old.path).ok();
        }
        // Drafts that a killed window left behind.
        let is_stale = |file: &fs::DirEntry| {
            file.metadata()
                .and_then(|about| about.modified())
                .is_ok_and(|time| {
                    time.elapsed()
                        .is_ok_and(|age| age > Duration::from_hours(1))
                })
        };
        for draft in fs::read_dir(&folder)?
            .flatten()
            .filter(|file| {
                file.path()
                    .extension()
                    .is_some_and(|extension| extension == "part")
            })
            .filter(is_stale)
        {
            fs::remove_file(draft.path()).ok();
        }
        Slot::claim(folder.join(unique_suffix()).with_extension(EXTENSION)).ok_or_else(|| {
            Error::new(ErrorKind::Io, "it cannot be written to").at(folder.display())
        })
    }

    /// Any name gives a safe file name, and two names never give the same, even where case is ignored.
    pub fn path_of(&self, name: &str) -> Result<PathBuf> {
        let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
        let plain: String = name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(32)
            .collect();
        Ok(self
            .path("saves")?
            .join(format!("{plain}_{hash:016x}.{EXTENSION}")))
    }

    /// The named saves and the autosaves.
    pub fn list(&self) -> [Vec<Listed>; 2] {
        let listed = |(path, saved): (PathBuf, SystemTime)| Listed {
            label: Input::file(&path).and_then(|mut input| Label::read(&mut input)),
            path,
            saved,
        };
        ["saves", "recent"].map(|folder| {
            self.path(folder)
                .map(|folder| saves_in(&folder))
                .unwrap_or_default()
                .into_iter()
                .map(listed)
                .collect()
        })
    }

    pub fn load(&self, path: &Path, options: &ReadOptions) -> Result<Save> {
        Save::read(Input::file(path)?, options).map_err(|error| {
            if error.kind() == ErrorKind::Invalid {
                set_aside(path, "a save")
            } else {
                error.at(path.display())
            }
        })
    }

    pub fn autosave(&self, slot: &Slot, save: &Save) -> Result<()> {
        write(&slot.path, |file| save.write(file, &Progress::default()))
    }

    pub fn save(&self, save: &Save, progress: &Progress) -> Result<()> {
        write(&self.vacated(&save.label.name)?, |file| {
            save.write(file, progress)
        })
    }

    /// The path for a name, with any damaged file moved out of its way.
    fn vacated(&self, name: &str) -> Result<PathBuf> {
        let path = self.path_of(name)?;
        match self.load(&path, &ReadOptions::within(&Budget::new(host_memory()))) {
            Err(error) if error.kind() == ErrorKind::Unsupported => Err(error),
            _ => Ok(path),
        }
    }

    pub fn rename(&self, path: &Path, name: &str) -> Result<()> {
        let mut rest = Input::file(path)?;
        let label = Label {
            name: name.to_owned(),
            ..Label::read(&mut rest)?
        };
        let target = self.vacated(name)?;
        write(&target, |file| {
            label
                .write(file)
                .and_then(|()| Ok(std::io::copy(&mut rest, file).map(drop)?))
        })?;
        if target == path {
            Ok(())
        } else {
            self.delete(path)
        }
    }

    pub fn delete(&self, path: &Path) -> Result<()> {
        fs::remove_file(path.with_extension("lock")).ok();
        fs::remove_file(path).map_err(|error| Error::from(error).at(path.display()))
    }
}

fn write(path: &Path, contents: impl FnOnce(&mut dyn std::io::Write) -> Result<()>) -> Result<()> {
    path.parent().map_or(Ok(()), |folder| {
        fs::create_dir_all(folder).map_err(|error| Error::from(error).at(folder.display()))
    })?;
    replace_file(path, contents)
}
