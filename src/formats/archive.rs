//! A zip archive, as Golly's users share a pattern with its rule file. Scripts in it are never run.

use super::input::Input;
use crate::life::{Budget, Error, Result, shortened};
use std::io::Read;
use zip::ZipArchive;
use zip::result::ZipError;

const PATTERN_ENDINGS: [&str; 8] = [
    ".rle",
    ".mc",
    ".mcl",
    ".lif",
    ".life",
    ".cells",
    ".gz",
    ".lifeboard",
];
const SCRIPT_ENDINGS: [&str; 3] = [".lua", ".py", ".pl"];

pub struct Archive {
    file: Input,
    zip: ZipArchive<Input>,
    /// The paths of its files, in the order in which they were stored.
    paths: Vec<String>,
}

impl Archive {
    pub fn open(file: &Input) -> Result<Self> {
        let zip = ZipArchive::new(file.clone()).map_err(refusal)?;
        // macOS adds a hidden file of the same name for each.
        let is_content = |path: &String| !file_name_in(path).starts_with('.');
        let paths = zip.file_names().flatten().map(String::from);
        Ok(Self {
            file: file.clone(),
            paths: paths.filter(is_content).collect(),
            zip,
        })
    }

    pub fn patterns(&self) -> Vec<String> {
        self.paths_ending_in(&PATTERN_ENDINGS)
    }

    pub fn scripts(&self) -> Vec<String> {
        self.paths_ending_in(&SCRIPT_ENDINGS)
    }

    fn paths_ending_in(&self, endings: &[&str]) -> Vec<String> {
        let is_wanted = |path: &&String| has_ending(path, endings);
        self.paths.iter().filter(is_wanted).cloned().collect()
    }

    /// The path of a file of this name, in any of its folders and in either case.
    pub fn find(&self, file_name: &str) -> Option<String> {
        let mut paths = self.paths.iter();
        let has_name = |path: &&String| file_name_in(path).eq_ignore_ascii_case(file_name);
        paths.find(has_name).cloned()
    }

    /// A file that says it would not fit the budget is refused before it is unpacked.
    pub fn unpack(&mut self, path: &str, budget: &Budget) -> Result<Input> {
        let entry = self.zip.by_name(path).map_err(refusal)?;
        let length = entry.size();
        budget.check(length, "unpacked, the file")?;
        // One more byte is asked for, since the checksum is tested at the end.
        let unpacked = Input::stream(&shortened(file_name_in(path)), entry.take(length + 1));
        let unpacked = unpacked.map_err(damage)?;
        if unpacked.remaining() > length {
            return Err(damage("a file is longer than it says"));
        }
        Ok(unpacked.within_archive(&self.file))
    }
}

/// The paths of a zip file's patterns, in the order that `Reading::Pattern` counts them in.
#[cfg(feature = "window")]
pub fn patterns_in_archive(path: &std::path::Path) -> Result<Vec<String>> {
    Ok(Archive::open(&Input::file(path)?)?.patterns())
}

#[cfg(feature = "window")]
pub fn is_script(file_name: &str) -> bool {
    has_ending(file_name, &SCRIPT_ENDINGS)
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    let path = path.to_lowercase();
    endings.iter().any(|ending| path.ends_with(ending))
}

fn file_name_in(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn refusal(error: ZipError) -> Error {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => damage(error),
        _ => Error::unsupported(format!(
            "this zip archive cannot be read ({error}); unpack it and open a pattern from inside"
        )),
    }
}

fn damage(why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip archive is damaged or cut short ({why})"))
}
