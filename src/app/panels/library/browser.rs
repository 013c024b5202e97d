//! The patterns that the Library lists: the built-in ones, or the files of a folder.

use crate::app::background::PendingResult;
use crate::document::Source;
use crate::formats::library::{self, Entry};
use crate::life::{Progress, Topology, format_count};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

#[derive(Clone)]
pub enum Item {
    BuiltIn(&'static Entry),
    File(Arc<FoundFile>),
}

impl Item {
    pub fn source(&self) -> Source {
        match self {
            Self::BuiltIn(entry) => Source::BuiltIn {
                id: entry.id,
                topology: Topology::Plane,
            },
            Self::File(file) => Source::File(file.path.clone()),
        }
    }

    /// None unless the item matches every word of the search.
    fn rank(&self, words: &[String]) -> Option<Rank> {
        match self {
            Self::BuiltIn(entry) => {
                let rest = [entry.id, entry.group, &entry.note()].join(" ");
                rank(
                    words,
                    &simplified_name(entry.name()),
                    &simplified_name(&rest),
                )
            }
            Self::File(file) => rank(words, &file.simple_name, &file.simple_place),
        }
    }
}

/// Where the words of a search were found, the best first. A shorter name is a closer match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    StartOfName { length: usize },
    InName { length: usize },
    Elsewhere,
}

fn rank(words: &[String], name: &str, rest: &str) -> Option<Rank> {
    if name.starts_with(&words.concat()) {
        return Some(Rank::StartOfName { length: name.len() });
    }
    if words.iter().all(|word| name.contains(word)) {
        return Some(Rank::InName { length: name.len() });
    }
    let is_anywhere = |word: &String| name.contains(word) || rest.contains(word);
    words.iter().all(is_anywhere).then_some(Rank::Elsewhere)
}

#[derive(Default)]
pub struct Browser {
    /// None for the built-in patterns.
    folder: Option<Folder>,
    search: String,
    /// The results of the search. None if they are out of date.
    found: Option<Arc<[Item]>>,
    /// What was last opened from the list.
    pub opened: Option<Source>,
}

impl Browser {
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// The folder is listed afresh, in the background.
    pub fn choose(&mut self, folder: Option<PathBuf>, egui: &egui::Context) {
        self.folder = folder.map(|path| Folder::list(path, egui));
        self.set_search(String::new());
    }

    pub fn search(&self) -> &str {
        &self.search
    }

    pub fn set_search(&mut self, search: String) {
        self.search = search;
        self.found = None;
    }

    /// Why the list is not all that is in the folder.
    pub fn remark(&self) -> Option<String> {
        let folder = self.folder.as_ref()?;
        match &folder.contents {
            None => Some("Looking through the folder…".to_owned()),
            Some(contents) if contents.files.len() == MOST_FILES => {
                let most = format_count(MOST_FILES as u64);
                Some(format!("Only the first {most} files are listed."))
            }
            Some(contents) => contents.failure.clone(),
        }
    }

    /// What the search finds, the best first.
    pub fn found(&mut self) -> Arc<[Item]> {
        if let Some(found) = &self.found {
            return found.clone();
        }
        let items: Vec<Item> = match self.folder.as_mut().map(Folder::contents) {
            None => library::entries().iter().map(Item::BuiltIn).collect(),
            Some(Some(contents)) => contents.files.iter().cloned().map(Item::File).collect(),
            Some(None) => return Arc::default(),
        };
        self.found
            .insert(ranked(items, &self.search).into())
            .clone()
    }

    pub fn place_of_opened(&mut self) -> Option<usize> {
        let opened = self.opened.clone()?;
        self.found().iter().position(|item| item.source() == opened)
    }

    /// Moves `by` rows on from the pattern last opened, wrapping round at the ends.
    pub fn move_in_list(&mut self, by: isize) -> Option<Source> {
        let found = self.found();
        let place = match self.place_of_opened() {
            Some(place) => place as isize + by,
            // With nothing opened yet, forward gives the first row and backward the last.
            None => by.min(0),
        };
        let item = &found[place.checked_rem_euclid(found.len() as isize)? as usize];
        self.opened = Some(item.source());
        self.opened.clone()
    }
}

fn ranked(items: Vec<Item>, search: &str) -> Vec<Item> {
    let words: Vec<String> = search.split_whitespace().map(simplified_name).collect();
    if words.is_empty() {
        return items;
    }
    let with_rank = |item: Item| Some((item.rank(&words)?, item));
    let mut found: Vec<_> = items.into_iter().filter_map(with_rank).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, item)| item).collect()
}

const MOST_FILES: usize = 100_000;

/// A name with case, spaces and punctuation taken out, for searching.
fn simplified_name(name: &str) -> String {
    name.replace('&', "and")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

pub struct FoundFile {
    pub path: PathBuf,
    pub name: String,
    /// The file's subfolder; empty for a file in the folder itself.
    pub place: String,
    /// For searching: the name without its ending; and the subfolder with the whole name.
    simple_name: String,
    simple_place: String,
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
struct FolderContents {
    files: Vec<Arc<FoundFile>>,
    /// The first error that the walk met.
    failure: Option<String>,
}

struct Folder {
    path: PathBuf,
    walk: PendingResult<FolderContents>,
    /// Cancels the walk when the folder is no longer wanted.
    progress: Progress,
    contents: Option<FolderContents>,
}

impl Folder {
    /// Lists the files in a folder and its subfolders, in the background.
    fn list(path: PathBuf, egui: &egui::Context) -> Self {
        let progress = Progress::default();
        let walk = PendingResult::of(egui, {
            let path = path.clone();
            let progress = progress.clone();
            move || walk(&path, &progress)
        });
        Self {
            path,
            walk,
            progress,
            contents: None,
        }
    }

    /// None until the walk has ended.
    fn contents(&mut self) -> Option<&FolderContents> {
        if self.contents.is_none() {
            self.contents = self.walk.take();
        }
        self.contents.as_ref()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// A format is recognised by content, so every file is listed, whatever its ending.
fn walk(folder: &Path, progress: &Progress) -> FolderContents {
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

    let mut contents = FolderContents::default();
    for entry in entries {
        if contents.files.len() == MOST_FILES || progress.is_cancelled() {
            break;
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                contents
                    .files
                    .push(Arc::new(FoundFile::at(entry.into_path(), folder)));
            }
            Ok(_) => {}
            Err(error) => {
                contents.failure.get_or_insert(error.to_string());
            }
        }
    }
    contents
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids_found(search: &str) -> Vec<&'static str> {
        let mut browser = Browser::default();
        browser.set_search(search.to_owned());
        let id_of = |item: &Item| match item {
            Item::BuiltIn(entry) => entry.id,
            Item::File(_) => unreachable!(),
        };
        browser.found().iter().map(id_of).collect()
    }

    #[test]
    fn the_best_name_comes_first_and_a_mention_in_a_note_last() {
        let found = ids_found("glider");
        let place = |id| found.iter().position(|&found| found == id).unwrap();
        assert_eq!(found[0], "glider");
        assert!(place("gosper-glider-gun") < place("eater-1"));
        assert_eq!(ids_found("GUN simkin"), ["simkin-glider-gun"]);
    }

    #[test]
    fn paging_an_empty_list_opens_nothing() {
        let mut browser = Browser::default();
        browser.set_search("no such pattern".to_owned());
        assert_eq!(browser.move_in_list(1), None);
    }
}
