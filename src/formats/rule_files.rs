//! Finds the file of a rule that is known only by its name.
//!
//! The user's own files come first, so that they can replace a built-in table. Golly's come after
//! the names that we know, so that those mean the same on every machine.

use super::archive::Archive;
use super::input::Input;
use super::signature::as_text;
use crate::host::files;
use crate::life::{Budget, Error, LONGEST_RULE_FILE, Result, Rule, RuleSpec, RuleTable};
use parking_lot::Mutex;
use std::io::Read;
use std::path::{Path, PathBuf};

const EXTENSION: &str = ".rule";

/// As with a search path, there is one list for the whole process.
static ADDED_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on rule files are looked for in this folder too, after any that were added before.
pub fn add_folder(folder: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(Error::invalid("this is a file, not a folder of rules").in_file(folder));
    }
    if !folder.is_dir() {
        return Err(Error::invalid("there is no such folder of rules").in_file(folder));
    }
    ADDED_FOLDERS.lock().push(std::path::absolute(folder)?);
    Ok(())
}

/// Reads a rule as a user gives one, with any board after it. It may be the name of a rule file, or
/// its path.
pub fn find_spec(text: &str) -> Result<RuleSpec> {
    if let Ok(spec) = text.parse::<RuleSpec>()
        && !RuleSpec::may_name_file(RuleSpec::name_in(text))
    {
        return Ok(spec);
    }
    // A path may have a colon of its own.
    let (rule, suffix) = match text
        .to_ascii_lowercase()
        .rfind(EXTENSION)
        .filter(|_| !text.contains('\n'))
    {
        Some(start) => {
            let (path, suffix) = text.split_at(start + EXTENSION.len());
            let name = &text[..start];
            let is_only_name = RuleTable::is_valid_name(name) && !Path::new(path).exists();
            if is_only_name {
                (find(name, None)?, suffix)
            } else {
                (read(&Input::file(Path::new(path))?)?, suffix)
            }
        }
        None if RuleSpec::may_name_file(RuleSpec::name_in(text)) => {
            (find(RuleSpec::name_in(text), None)?, text)
        }
        None => return text.parse(),
    };
    let topology = RuleSpec::topology_under(rule, suffix)?;
    Ok(RuleSpec { rule, topology })
}

/// The rule of this name or notation, for a pattern that is being read from `pattern`.
pub(super) fn find(name: &str, pattern: Option<&Input>) -> Result<Rule> {
    if !RuleSpec::may_name_file(name) {
        return name.parse();
    }
    let file_name = format!("{name}{EXTENSION}");
    if let Some(pattern) = pattern
        && let Some(file) = file_beside(pattern, &file_name)?
    {
        return read(&file);
    }
    let first_in = |folders: Vec<PathBuf>| {
        folders
            .iter()
            .find_map(|folder| file_in(folder, &file_name))
    };
    if let Some(path) = first_in(users_folders()) {
        return read(&Input::file(&path)?);
    }
    name.parse().or_else(|unknown| {
        match (
            first_in(gollys_folders(pattern)),
            RuleTable::last_read(name),
        ) {
            (Some(path), _) => read(&Input::file(&path)?),
            (None, Some(table)) => Rule::of_table(table),
            (None, None) => Err(unknown),
        }
    })
}

/// A file in the same archive, or else in the same folder.
fn file_beside(pattern: &Input, file_name: &str) -> Result<Option<Input>> {
    if let Some(archive) = pattern.archive() {
        let mut archive = Archive::open(archive)?;
        if let Some(path) = archive.find(file_name) {
            let room = Budget::unlimited().part(LONGEST_RULE_FILE as u64);
            return archive.unpack(&path, &room).map(Some);
        }
    }
    let found = pattern
        .path()
        .and_then(|path| file_in(path.parent()?, file_name));
    found.map(|path| Input::file(&path)).transpose()
}

/// Case is ignored, as it is on the systems where most rule files are made.
fn file_in(folder: &Path, file_name: &str) -> Option<PathBuf> {
    let exact = folder.join(file_name);
    if files::is_file(&exact) {
        return Some(exact);
    }
    let has_name = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(file_name))
    };
    files::list(folder).into_iter().find(has_name)
}

fn read(file: &Input) -> Result<Rule> {
    let read_rule = || {
        let mut bytes = Vec::new();
        as_text(file.clone())
            .take(LONGEST_RULE_FILE as u64 + 1)
            .read_to_end(&mut bytes)?;
        let table = RuleTable::read(&String::from_utf8_lossy(&bytes))?;
        // A pattern that was written under it would open under the other.
        if !RuleSpec::may_name_file(&table.name) {
            return Err(Error::invalid(format!(
                "{} is built in, and no file can change it; give that name alone, or give the \
                 table another",
                table.name
            )));
        }
        Rule::of_table(table)
    };
    read_rule().map_err(|error| error.at(file.name()))
}

fn users_folders() -> Vec<PathBuf> {
    let folders = ADDED_FOLDERS.lock().clone().into_iter();
    #[cfg(feature = "cli")]
    let folders = folders.chain(crate::host::data_folder().map(|data| data.join("rules")));
    folders.collect()
}

/// Where Golly keeps its user's rules, and where it is installed. On Windows and macOS it is only
/// unpacked somewhere, and is found by a pattern that comes from its folder.
fn gollys_folders(pattern: Option<&Input>) -> Vec<PathBuf> {
    const IN_HOME: [&str; 3] = [
        ".golly",
        "Library/Application Support/Golly",
        "AppData/Roaming/Golly",
    ];
    const INSTALLED: [&str; 2] = ["/usr/share/golly", "/usr/local/share/golly"];
    let mut folders = Vec::new();
    if let Some(home) = std::env::home_dir() {
        folders.extend(IN_HOME.map(|folder| home.join(folder)));
    }
    if let Some(path) = pattern.and_then(Input::path) {
        let patterns = path.ancestors().find(|folder| folder.ends_with("Patterns"));
        folders.extend(patterns.and_then(Path::parent).map(Path::to_owned));
    }
    folders.extend(INSTALLED.map(PathBuf::from));
    Vec::from_iter(folders.iter().map(|golly| golly.join("Rules")))
}
