//! The rows that the Library shows: its tree as far as that is unfolded, or what a search finds.

use super::tree::{Address, Item, LibraryBranch};
use crate::app::background::PendingResult;
use crate::app::search::{Search, best_first};
use crate::document::Source;
use crate::life::Progress;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The name of the branch that ends a folder, with the files that are out of the way.
const REFUSED: &str = "Will not open";

#[derive(Clone)]
pub struct Row {
    pub depth: usize,
    pub content: RowContent,
}

#[derive(Clone)]
pub enum RowContent {
    Branch(BranchHeading),
    Item(Item),
    Remark(String),
}

#[derive(Clone)]
pub struct BranchHeading {
    pub key: PathBuf,
    pub name: String,
    /// None until the folder has been listed.
    pub count: Option<usize>,
    pub is_unfolded: bool,
    /// It is one of the folders that the user has added.
    pub is_added: bool,
}

pub struct Browser {
    built_in: Vec<LibraryBranch>,
    folders: Vec<Folder>,
    /// The keys of the branches whose contents are shown.
    unfolded: FxHashSet<PathBuf>,
    /// The files that have been found not to open.
    refused: FxHashSet<Address>,
    search: String,
    /// None if they are out of date.
    rows: Option<Arc<[Row]>>,
    /// What was last opened from the list.
    pub opened: Option<Source>,
    /// The branch that was last unfolded, where paging begins if nothing has been opened since.
    last_unfolded: Option<PathBuf>,
}

impl Default for Browser {
    fn default() -> Self {
        Self {
            built_in: LibraryBranch::built_in_groups(),
            folders: Vec::new(),
            unfolded: FxHashSet::default(),
            refused: FxHashSet::default(),
            search: String::new(),
            rows: None,
            opened: None,
            last_unfolded: None,
        }
    }
}

impl Browser {
    /// Lists a folder afresh, and unfolds it.
    pub fn add_folder(&mut self, path: PathBuf) {
        self.remove_folder(&path);
        self.folders.push(Folder::unlisted(path.clone()));
        self.set_search(String::new());
        self.toggle(path);
    }

    /// For the folders of the settings, which are listed only when they are wanted.
    pub fn offer_folders(&mut self, paths: &[String]) {
        for path in paths.iter().map(Path::new) {
            if !self.folders.iter().any(|folder| folder.path == path) {
                self.folders.push(Folder::unlisted(path.to_owned()));
                self.rows = None;
            }
        }
    }

    pub fn remove_folder(&mut self, path: &Path) {
        self.folders.retain(|folder| folder.path != path);
        self.unfolded.remove(path);
        self.refused
            .retain(|address| !address.path.starts_with(path));
        self.rows = None;
    }

    pub fn toggle(&mut self, key: PathBuf) {
        if !self.unfolded.remove(&key) {
            self.unfolded.insert(key.clone());
            self.last_unfolded = Some(key);
            self.opened = None;
        }
        self.rows = None;
    }

    pub fn note_refused(&mut self, address: Address) {
        if self.refused.insert(address) {
            self.rows = None;
        }
    }

    pub fn search(&self) -> &str {
        &self.search
    }

    pub fn set_search(&mut self, search: String) {
        self.search = search;
        self.opened = None;
        self.last_unfolded = None;
        self.rows = None;
    }

    /// Starts listing the folders that are unfolded or searched, and takes in those that are done.
    pub fn poll(&mut self, egui: &egui::Context) {
        for folder in &mut self.folders {
            let is_wanted = self.unfolded.contains(&folder.path) || !self.search.is_empty();
            if is_wanted && folder.poll(egui) {
                self.rows = None;
            }
        }
    }

    fn opens(&self, item: &Item) -> bool {
        match item {
            Item::BuiltIn(_) => true,
            Item::File(file) => !file.is_no_pattern && !self.refused.contains(&file.address),
        }
    }

    fn roots(&self) -> impl Iterator<Item = &LibraryBranch> {
        let listed = self
            .folders
            .iter()
            .filter_map(|folder| folder.contents.as_ref());
        self.built_in.iter().chain(listed)
    }

    /// What the search finds, the best first, or with no search everything. What will not open is
    /// last.
    fn found(&self) -> Vec<Item> {
        let search = Search::new(&self.search);
        let items = self.roots().flat_map(LibraryBranch::all_items).collect();
        let mut found = best_first(items, |item| item.rank(&search));
        found.sort_by_key(|item| !self.opens(item));
        found
    }

    pub fn rows(&mut self) -> Arc<[Row]> {
        if let Some(rows) = &self.rows {
            return rows.clone();
        }
        let mut rows = Vec::new();
        if Search::new(&self.search).is_empty() {
            self.built_in
                .iter()
                .for_each(|group| self.add_branch(group, 0, &mut rows));
            self.folders
                .iter()
                .for_each(|folder| self.add_rows_of_folder(folder, &mut rows));
        } else {
            let row = |item| Row {
                depth: 0,
                content: RowContent::Item(item),
            };
            rows.extend(self.found().into_iter().map(row));
        }
        self.rows.insert(rows.into()).clone()
    }

    fn heading(&self, branch: &LibraryBranch, count: Option<usize>) -> BranchHeading {
        BranchHeading {
            key: branch.key.clone(),
            name: branch.name.clone(),
            count,
            is_unfolded: self.unfolded.contains(&branch.key),
            is_added: self.folders.iter().any(|folder| folder.path == branch.key),
        }
    }

    fn add_rows_of_folder(&self, folder: &Folder, rows: &mut Vec<Row>) {
        if let Some(contents) = &folder.contents {
            return self.add_branch(contents, 0, rows);
        }
        let heading = self.heading(&LibraryBranch::empty(&folder.path), None);
        let remark = heading
            .is_unfolded
            .then(|| RowContent::Remark("Looking through the folder…".to_owned()));
        rows.push(Row {
            depth: 0,
            content: RowContent::Branch(heading),
        });
        rows.extend(remark.map(|content| Row { depth: 1, content }));
    }

    fn add_branch(&self, branch: &LibraryBranch, depth: usize, rows: &mut Vec<Row>) {
        let count = branch
            .all_items()
            .iter()
            .filter(|item| self.opens(item))
            .count();
        if !self.add_heading(branch, count, depth, rows) {
            return;
        }
        let depth = depth + 1;
        let row = |content| Row { depth, content };
        rows.extend(branch.remark.clone().map(RowContent::Remark).map(row));
        for inner in &branch.branches {
            self.add_branch(inner, depth, rows);
        }
        let (opening, refused): (Vec<Item>, Vec<Item>) = branch
            .items
            .iter()
            .cloned()
            .partition(|item| self.opens(item));
        rows.extend(opening.into_iter().map(RowContent::Item).map(row));
        let aside = LibraryBranch::empty(&branch.key.join(REFUSED));
        if !refused.is_empty() && self.add_heading(&aside, refused.len(), depth, rows) {
            let row = |item| Row {
                depth: depth + 1,
                content: RowContent::Item(item),
            };
            rows.extend(refused.into_iter().map(row));
        }
    }

    /// Says whether the branch is unfolded.
    fn add_heading(
        &self,
        branch: &LibraryBranch,
        count: usize,
        depth: usize,
        rows: &mut Vec<Row>,
    ) -> bool {
        let heading = self.heading(branch, Some(count));
        let is_unfolded = heading.is_unfolded;
        rows.push(Row {
            depth,
            content: RowContent::Branch(heading),
        });
        is_unfolded
    }

    /// Moves `by` patterns on from the one last opened, past those that will not open, and wrapping
    /// round at the ends. The branches above it are unfolded.
    pub fn move_in_list(&mut self, by: isize) -> Option<Source> {
        let mut found = self.found();
        let opened = found
            .iter()
            .position(|item| Some(item.source()) == self.opened);
        // With nothing opened yet, forward gives the first pattern and backward the last.
        let first = || {
            found
                .iter()
                .position(|item| self.is_in_last_unfolded(item))
                .unwrap_or(0)
        };
        let place =
            opened.map_or_else(|| first() as isize + by.min(0), |place| place as isize + by);
        // A search that finds only such files opens one, to say why it will not.
        if found.first().is_some_and(|item| self.opens(item)) {
            found.retain(|item| self.opens(item));
        }
        let item = &found[place.checked_rem_euclid(found.len() as isize)? as usize];
        self.unfolded.extend(keys_above(item));
        self.rows = None;
        self.opened = Some(item.source());
        self.opened.clone()
    }

    fn is_in_last_unfolded(&self, item: &Item) -> bool {
        self.last_unfolded
            .as_ref()
            .is_some_and(|key| keys_above(item).contains(key))
    }
}

/// The keys of the branches that an item is in, and perhaps some that are no branch's.
fn keys_above(item: &Item) -> Vec<PathBuf> {
    match item {
        Item::BuiltIn(entry) => vec![entry.group.into()],
        Item::File(file) => file.address.path.ancestors().map(Path::to_owned).collect(),
    }
}

/// A folder that the user has added.
struct Folder {
    path: PathBuf,
    walk: Option<PendingResult<LibraryBranch>>,
    /// Cancels the walk when the folder is no longer wanted.
    progress: Progress,
    contents: Option<LibraryBranch>,
}

impl Folder {
    fn unlisted(path: PathBuf) -> Self {
        Self {
            path,
            walk: None,
            progress: Progress::default(),
            contents: None,
        }
    }

    /// Lists it in the background. Says whether that has just ended.
    fn poll(&mut self, egui: &egui::Context) -> bool {
        let walk = self.walk.get_or_insert_with(|| {
            let path = self.path.clone();
            let progress = self.progress.clone();
            PendingResult::of(egui, move || LibraryBranch::of_folder(&path, &progress))
        });
        let Some(contents) = walk.take() else {
            return false;
        };
        self.contents = Some(contents);
        true
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.progress.cancel();
    }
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
