//! The user's folders for this program's data.

use directories::ProjectDirs;
use std::path::PathBuf;

/// Where settings and saves are kept.
pub fn data_folder() -> Option<PathBuf> {
    chosen_folder().or_else(|| Some(platform_folders()?.data_dir().to_owned()))
}

/// Where results that could be worked out again are kept.
pub fn cache_folder() -> Option<PathBuf> {
    chosen_folder().or_else(|| Some(platform_folders()?.cache_dir().to_owned()))
}

fn chosen_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("LIFEBOARD_DATA_DIR")?;
    (!folder.is_empty()).then(|| folder.into())
}

fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "lifeboard")
}
