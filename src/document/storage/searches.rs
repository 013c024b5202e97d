//! The window's searches of soups, on disk.
//!
//! Each file is a checkpoint of `lifeboard search`, and is claimed in the same way. So the command
//! line can go on from it, and no two programs write it at once.

use super::store::{Store, create_folder, files_in, remove_file, set_aside, write_file};
use crate::analysis::{SearchFindings, SearchPlan};
use crate::formats::WriteClaim;
use crate::host::files;
use crate::life::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};

const FOLDER: &str = "searches";
const EXTENSION: &str = "json";

/// A search whose findings are on disk, and not in memory.
pub struct KeptSearch {
    pub plan: SearchPlan,
    pub soups: u64,
    /// Another window or the command line had it, when that was last looked into.
    pub is_in_use: bool,
    path: PathBuf,
}

impl KeptSearch {
    /// Oldest first. `failures` gets the reasons why any could not be read.
    pub fn list(store: &Store, failures: &mut Vec<Error>) -> Vec<Self> {
        let mut paths = store
            .path(FOLDER)
            .map_or(Vec::new(), |folder| files_in(&folder, EXTENSION));
        paths.sort();
        let mut kept = Vec::new();
        for (_, path) in paths {
            match read_findings(&path) {
                Ok(findings) => kept.push(Self {
                    soups: findings.soup_count(),
                    plan: findings.plan,
                    is_in_use: WriteClaim::take(&path).is_err(),
                    path,
                }),
                Err(error) => failures.push(error),
            }
        }
        kept
    }

    pub fn open(&mut self) -> Result<(SearchFindings, SearchFile)> {
        let claim = WriteClaim::take(&self.path).map_err(|_| {
            self.is_in_use = true;
            let root = &self.plan.root;
            Error::invalid(format!("another lifeboard is using the search {root}"))
        })?;
        let findings = read_findings(&self.path)?;
        let file = SearchFile {
            path: Ok(self.path.clone()),
            _claim: claim,
        };
        Ok((findings, file))
    }
}

fn read_findings(path: &Path) -> Result<SearchFindings> {
    let bytes = files::read(path).map_err(|error| Error::from(error).in_file(path))?;
    SearchFindings::read_json(bytes.as_slice()).map_err(|error| match error.kind() {
        // A newer lifeboard can still go on from it.
        ErrorKind::Unsupported => error.in_file(path),
        _ => set_aside(path, "a search"),
    })
}

/// Where one search is saved. No other program takes it up until this is dropped.
pub struct SearchFile {
    /// Or why there is nowhere to keep it. The search runs all the same.
    path: Result<PathBuf>,
    _claim: Option<WriteClaim>,
}

impl SearchFile {
    /// For a plan with a fresh root, which names the file.
    pub fn new(store: &Store, plan: &SearchPlan) -> Self {
        let path = store.path(FOLDER).map(|folder| {
            // The claim needs the folder. If that cannot be made, each write will say why.
            create_folder(&folder).ok();
            folder.join(&plan.root).with_extension(EXTENSION)
        });
        // Nobody else can have a fresh root's claim.
        let claim = match &path {
            Ok(path) => WriteClaim::take(path).unwrap_or_default(),
            Err(_) => None,
        };
        Self {
            path,
            _claim: claim,
        }
    }

    pub fn write(&self, findings: &SearchFindings) -> Result<()> {
        write_file(&self.path.clone()?, |file| findings.write_json(file))
    }

    pub fn delete(&self) -> Result<()> {
        self.path.as_deref().map_or(Ok(()), remove_file)
    }
}
