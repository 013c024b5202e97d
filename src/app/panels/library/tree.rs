//! What the Library has: branches of built-in patterns, and of the folders and zips on disk.

use crate::app::search::{Rank, Search, simplified};
use crate::document::Source;
use crate::formats::library::{self, Entry};
use crate::formats::{Reading, is_script, patterns_in_archive};
use crate::life::{Progress, Topology, format_count};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

const MOST_FILES: usize = 100_000;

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
            Self::File(file) => file.address.source(),
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(file) => Some(&file.address),
        }
    }

    pub fn rank(&self, search: &Search) -> Option<Rank> {
        match self {
            Self::BuiltIn(entry) => {
                let rest = [entry.id, entry.group, &entry.note()].join(" ");
                search.rank(&simplified(entry.name()), &simplified(&rest))
            }
            Self::File(file) => search.rank(&file.simple_name, &file.simple_place),
        }
    }
}

/// Where a pattern is on disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub path: PathBuf,
    /// Which of a zip's patterns it is, counted from 1, if that has several.
    pub number: Option<usize>,
}

impl Address {
    fn source(&self) -> Source {
        let file = Source::File(self.path.clone());
        match self.number {
            Some(number) => Source::ReadAs(Box::new(file), Reading::Pattern(number)),
            None => file,
        }
    }
}

pub struct FoundFile {
    pub address: Address,
    pub name: String,
    /// Its subfolder; empty for a file in the folder itself.
    pub place: String,
    /// Its name alone shows that it is no pattern.
    pub is_no_pattern: bool,
    /// For searching: the name without its ending; and the subfolder with the whole name.
    simple_name: String,
    simple_place: String,
}

impl FoundFile {
    /// `inside` is its path from the folder that was added, through any zip.
    fn item(address: Address, inside: &Path) -> Item {
        let text_of = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let name = text_of(inside.file_name());
        Item::File(Arc::new(Self {
            address,
            is_no_pattern: is_script(&name) || name.ends_with(".rule"),
            name,
            place: text_of(inside.parent().map(Path::as_os_str)),
            simple_name: simplified(&text_of(inside.file_stem())),
            simple_place: simplified(&inside.to_string_lossy()),
        }))
    }
}

/// A group, a folder or a zip.
#[derive(Default)]
pub struct LibraryBranch {
    /// Tells it from every other: its path, or a built-in group's name.
    pub key: PathBuf,
    pub name: String,
    pub branches: Vec<LibraryBranch>,
    pub items: Vec<Item>,
    /// Why this is not all that is in the folder.
    pub remark: Option<String>,
}

impl LibraryBranch {
    pub fn empty(key: &Path) -> Self {
        let name = key.file_name().unwrap_or(key.as_os_str());
        Self {
            key: key.to_owned(),
            name: name.to_string_lossy().into_owned(),
            ..Self::default()
        }
    }

    pub fn built_in_groups() -> Vec<Self> {
        let groups = library::entries().chunk_by(|first, second| first.group == second.group);
        let branch = |entries: &'static [Entry]| Self {
            items: entries.iter().map(Item::BuiltIn).collect(),
            ..Self::empty(Path::new(entries[0].group))
        };
        groups.map(branch).collect()
    }

    /// All that it holds, in the order in which it is shown.
    pub fn all_items(&self) -> Vec<Item> {
        let below = self.branches.iter().flat_map(Self::all_items);
        below.chain(self.items.iter().cloned()).collect()
    }

    /// Lists a folder with its subfolders. A format is recognised by content, so every file is
    /// listed, whatever its ending.
    pub fn of_folder(folder: &Path, progress: &Progress) -> Self {
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .sort_by_key(|entry| entry.file_name().to_ascii_lowercase())
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry));

        let mut root = Self::empty(folder);
        let mut files = 0;
        for entry in entries.take_while(|_| !progress.is_cancelled()) {
            match entry {
                Ok(_) if files >= MOST_FILES => {
                    let most = format_count(MOST_FILES as u64);
                    root.remark = Some(format!("Only the first {most} files are listed."));
                    break;
                }
                Ok(entry) if entry.file_type().is_file() => files += root.add_file(entry.path()),
                Ok(_) => {}
                Err(error) => _ = root.remark.get_or_insert(error.to_string()),
            }
        }
        root
    }

    /// A zip of several patterns becomes a branch. Gives how many items it has added.
    fn add_file(&mut self, path: &Path) -> usize {
        let inside = path.strip_prefix(&self.key).unwrap_or(path).to_owned();
        let is_zip = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
        let members = is_zip
            .then(|| patterns_in_archive(path).ok())
            .flatten()
            .unwrap_or_default();
        let address = |number| Address {
            path: path.to_owned(),
            number,
        };
        if members.len() < 2 {
            let folder = self.branch_at(inside.parent().unwrap_or(Path::new("")));
            folder.items.push(FoundFile::item(address(None), &inside));
            return 1;
        }
        let zip = self.branch_at(&inside);
        for (number, member) in (1..).zip(&members) {
            zip.items
                .push(FoundFile::item(address(Some(number)), &inside.join(member)));
        }
        members.len()
    }

    /// Makes it if it is not there. Files come in order, so it can only be the last of its kind.
    fn branch_at(&mut self, inside: &Path) -> &mut Self {
        inside.iter().fold(self, |parent, name| {
            let key = parent.key.join(name);
            if parent.branches.last().is_none_or(|last| last.key != key) {
                parent.branches.push(Self::empty(&key));
            }
            let last = parent.branches.len() - 1;
            &mut parent.branches[last]
        })
    }
}
