//! Which tabs a window has, so that they come back.
//!
//! Each autosave's name has the id of its tab, and a tab's board is the newest of those. So the
//! list changes only when the user opens, closes or shows a tab, and a kill cannot leave it
//! pointing at a file that has gone. Each window has a list of its own, and locks it. A window that
//! starts takes over the lists that nobody holds.

use super::save_file::Label;
use super::store::{ClaimedFile, Store, TabId, files_in, read_label, set_aside};
use crate::host::{Task, files};
use crate::life::{Error, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

const FOLDER: &str = "tabs";
const EXTENSION: &str = "json";
const VERSION: u64 = 1;

/// The most that a window has. Any more stay under Saves.
pub const MOST_TABS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TabList {
    pub tabs: Vec<TabId>,
    pub shown: TabId,
}

/// A tab whose board is on disk, and has not been read yet.
pub struct KeptTab {
    pub id: TabId,
    pub label: Label,
    /// Keeps the autosave from being pruned.
    _claim: Option<ClaimedFile>,
}

impl KeptTab {
    /// None if the tab has no autosave.
    pub fn find(store: &Store, id: TabId) -> Option<Self> {
        let path = store.for_tab(id).own_autosaves().into_iter().next()?;
        Some(Self {
            id,
            // Showing the tab will say what is wrong.
            label: read_label(&path).unwrap_or_default(),
            _claim: ClaimedFile::claim(&path).ok(),
        })
    }
}

/// The tabs of the windows that have ended.
#[derive(Default)]
pub struct KeptTabs {
    pub tabs: Vec<KeptTab>,
    /// The one that was last on show. None only if there are no tabs.
    pub shown: Option<TabId>,
    /// The lists that they were in, to be deleted once the new window has written its own.
    lists: Vec<ClaimedFile>,
}

impl KeptTabs {
    /// `failures` gets the reasons why any list could not be read.
    pub fn take_over(store: &Store, failures: &mut Vec<Error>) -> Self {
        let mut paths = store
            .path(FOLDER)
            .map_or(Vec::new(), |folder| files_in(&folder, EXTENSION));
        paths.sort();
        let mut ids = Vec::new();
        let mut kept = Self::default();
        for file in paths
            .iter()
            .filter_map(|(_, path)| ClaimedFile::claim(path).ok())
        {
            match read_list(&file.path) {
                Ok(list) => {
                    // A kill may have left a list beside the one that took it over.
                    ids.retain(|id| !list.tabs.contains(id));
                    ids.extend(list.tabs);
                    kept.shown = Some(list.shown);
                    kept.lists.push(file);
                }
                Err(error) => failures.push(error),
            }
        }
        kept.tabs
            .extend(ids.into_iter().filter_map(|id| KeptTab::find(store, id)));
        kept.tabs.drain(..kept.tabs.len().saturating_sub(MOST_TABS));
        if !kept.tabs.iter().any(|tab| Some(tab.id) == kept.shown) {
            kept.shown = kept.tabs.last().map(|tab| tab.id);
        }
        kept
    }
}

fn read_list(path: &Path) -> Result<TabList> {
    let bytes = files::read(path).map_err(|error| Error::from(error).in_file(path))?;
    let damaged = || set_aside(path, "a list of tabs");
    let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
    if value["version"].as_u64().ok_or_else(damaged)? > VERSION {
        return Err(Error::unsupported(
            "some tabs are from a newer version of lifeboard; their boards are under Saves",
        ));
    }
    TabList::deserialize(value).map_err(|_| damaged())
}

/// Writes one window's list, in the background.
pub struct TabListFile {
    /// None if there is nowhere to keep it. The autosave tells the user of that.
    file: Option<Arc<ClaimedFile>>,
    taken_over: Vec<ClaimedFile>,
    /// The latest write. Each waits for the one before.
    writer: Option<Task<()>>,
}

impl TabListFile {
    pub fn succeeding(kept: &mut KeptTabs, store: &Store) -> Self {
        let file = store.claim_new_file(FOLDER, "", EXTENSION);
        let logged = file.inspect_err(|error| log::info!("the tabs are not kept: {error}"));
        Self {
            file: logged.ok().map(Arc::new),
            taken_over: std::mem::take(&mut kept.lists),
            writer: None,
        }
    }

    pub fn write(&mut self, list: &TabList) {
        let Some(file) = self.file.clone() else {
            return;
        };
        let mut value = serde_json::json!(list);
        value["version"] = VERSION.into();
        let taken_over = std::mem::take(&mut self.taken_over);
        let earlier = self.writer.take();
        self.writer = Some(Task::spawn(move || {
            if let Some(earlier) = earlier {
                earlier.join();
            }
            let written = file.write(|out| Ok(writeln!(out, "{value:#}")?));
            let outcome =
                written.and_then(|()| taken_over.iter().try_for_each(ClaimedFile::delete));
            if let Err(error) = outcome {
                log::warn!("the list of tabs was not written: {error}");
            }
        }));
    }

    /// Waits for the last write, and leaves the list to the next window.
    pub fn close(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.join();
        }
        self.file = None;
    }
}
