//! Finds the pattern that an argument names: standard input, a file, a built-in pattern, an
//! apgcode, a soup's name or a link.

use super::console::Console;
use crate::formats::{self, Input, ReadOptions, Reading, apgcode, library, link, soup_name};
use crate::life::{Error, ErrorKind, Pattern, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Anything shorter is part of too many names to suggest one.
const SHORTEST_GUESS: usize = 3;

#[derive(Clone, Default, clap::Args)]
pub struct ReadingOptions {
    /// Pick one of the readings that a file's refusal lists, such as matrix or as-is; may be
    /// repeated
    #[arg(long = "read-as", value_name = "READING", requires = "pattern")]
    pub readings: Vec<Reading>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
}

/// Carries out each `--rules` before the command line is parsed, since a `--rule` may need it.
pub fn add_rule_folders(command_line: &[OsString]) -> Result<()> {
    let options = command_line
        .split(|word| word == "--")
        .next()
        .unwrap_or_default();
    for (index, word) in options.iter().enumerate() {
        let joined = word.to_str().and_then(|word| word.strip_prefix("--rules="));
        let following = options.get(index + 1).filter(|_| word == "--rules");
        if let Some(folder) = joined.map(Path::new).or(following.map(Path::new)) {
            formats::rule_files::add_folder(folder)?;
        }
    }
    Ok(())
}

/// A file comes before a built-in pattern of the same name. The pattern is not yet placed on a
/// board.
pub fn open_pattern(name: &Path, options: &ReadOptions, console: &Console) -> Result<Pattern> {
    let pattern = find_and_read(name, options)?;
    for notice in pattern.notices() {
        console.notice(notice);
    }
    Ok(pattern)
}

fn find_and_read(name: &Path, options: &ReadOptions) -> Result<Pattern> {
    if name == Path::new("-") {
        return formats::read(&Input::standard_input()?, options);
    }
    let text = name.to_string_lossy();
    if !name.is_file()
        && let Some(entry) = library::find(&text)
    {
        let rule = options.rule.unwrap_or(entry.pattern.rule);
        return Ok(entry.pattern.clone().with_rule(rule));
    }
    let is_apgcode = apgcode::find(&text).is_some() || apgcode::names_no_cells(&text);
    let is_pattern_itself = is_apgcode || soup_name::is_name(&text) || link::is_link(&text);
    if is_pattern_itself && !name.is_file() {
        return formats::read(&Input::bytes("the argument", text.as_bytes()), options);
    }
    if matches!(name.try_exists(), Ok(false)) {
        let hint = hint_for_unknown(&text);
        let message =
            format!("there is no such file, and no built-in pattern of that name; {hint}");
        return Err(Error::new(ErrorKind::Io, message).in_file(name));
    }
    formats::read(&Input::file(name)?, options)
}

fn hint_for_unknown(name: &str) -> String {
    let part = name.to_lowercase();
    let entries = library::entries();
    if name.len() >= SHORTEST_GUESS
        && let Some(entry) = entries.iter().find(|entry| entry.id.contains(&part))
    {
        return format!("did you mean {}?", entry.id);
    }
    "`lifeboard patterns` lists those".to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Budget;

    #[test]
    fn part_of_a_built_in_name_brings_a_suggestion() {
        assert_eq!(
            hint_for_unknown("Gosper"),
            "did you mean gosper-glider-gun?"
        );
    }

    #[test]
    fn two_letters_bring_no_suggestion() {
        assert_eq!(hint_for_unknown("gl"), "`lifeboard patterns` lists those");
    }

    #[test]
    fn a_built_in_pattern_takes_the_rule_that_is_given() {
        let mut options = ReadOptions::within(&Budget::unlimited());
        options.rule = Some("highlife".parse().unwrap());
        let glider = find_and_read(Path::new("glider"), &options).unwrap();
        assert_eq!(glider.rule().to_string(), "B36/S23");
    }
}
