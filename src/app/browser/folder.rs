//! Lists the files in a folder and its subfolders, on a thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use walkdir::{DirEntry, WalkDir};

pub const MOST_FILES: usize = 100_000;

/// A name with case, spaces and punctuation taken out, for searching.
pub fn simplified_name(name: &str) -> String {
    name.replace('&', "and")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

pub struct FoundFile {
    pub path: PathBuf,
    pub name: String,
    /// Its subfolder, which is empty for the folder itself.
    pub place: String,
    /// For searching: the name without its ending; and the subfolder with the whole name.
    pub simple_name: String,
    pub simple_place: String,
}

impl FoundFile {
    fn at(path: PathBuf, folder: &Path) -> Self {
        let inside = path.strip_prefix(folder).unwrap_or(&path);
        let text_of = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        Self {
            name: text_of(inside.file_name()),
            place: text_of(inside.parent().map(Path::as_os_str)),
            simple_name: simplified_name(&text_of(inside.file_stem())),
            simple_place: simplified_name(&inside.to_string_lossy()),
            path,
        }
    }
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Arc<FoundFile>>,
    /// The first part that could not be read.
    pub failure: Option<String>,
}

pub struct Folder {
    pub path: PathBuf,
    listing: Arc<OnceLock<Listing>>,
}

impl Folder {
    pub fn list(path: PathBuf, egui: &egui::Context) -> Self {
        let listing = Arc::new(OnceLock::new());
        let folder = Self {
            path: path.clone(),
            listing: listing.clone(),
        };
        let egui = egui.clone();
        std::thread::spawn(move || {
            let is_abandoned = || Arc::strong_count(&listing) == 1;
            listing.get_or_init(|| walk(&path, is_abandoned));
            egui.request_repaint();
        });
        folder
    }

    /// None until all of it has been seen.
    pub fn listing(&self) -> Option<&Listing> {
        self.listing.get()
    }
}

/// A pattern is told by its content, so every file is listed, whatever its ending.
fn walk(folder: &Path, is_abandoned: impl Fn() -> bool) -> Listing {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_key(|entry| {
            (
                entry.file_type().is_dir(),
                entry.file_name().to_ascii_lowercase(),
            )
        })
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry));

    let mut listing = Listing::default();
    for entry in entries {
        if listing.files.len() == MOST_FILES || is_abandoned() {
            break;
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                listing
                    .files
                    .push(Arc::new(FoundFile::at(entry.into_path(), folder)));
            }
            Ok(_) => {}
            Err(error) => {
                listing.failure.get_or_insert(error.to_string());
            }
        }
    }
    listing
}
