//! Where lifeboard keeps its own files.

use std::path::PathBuf;

fn chosen() -> Option<PathBuf> {
    std::env::var_os("LIFEBOARD_DATA_DIR")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
}

fn platform() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "lifeboard")
}

/// Settings and saves.
pub fn data_folder() -> Option<PathBuf> {
    chosen().or_else(|| Some(platform()?.data_dir().to_owned()))
}

/// What can be worked out again.
pub fn cache_folder() -> Option<PathBuf> {
    chosen().or_else(|| Some(platform()?.cache_dir().to_owned()))
}
