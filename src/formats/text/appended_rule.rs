//! A rule file that follows its pattern in the same text, as the two are posted on forums.

use super::lines::Lines;
use crate::formats::input::Input;
use crate::formats::reader::ReadOptions;
use crate::life::{LONGEST_RULE_FILE, Result, Rule, RuleTable, name_in_first_line};

/// It ends with the text, with a code tag, or where another rule file starts.
pub fn find(name: &str, input: &Input, options: &ReadOptions) -> Result<Option<Rule>> {
    let mut lines = Lines::open(input, options)?;
    let mut file = String::new();
    let mut first_line = 0;
    while let Some(line) = lines.next()? {
        let begun = name_in_first_line(line.text);
        if file.is_empty() {
            if !begun.is_some_and(|begun| begun.eq_ignore_ascii_case(name)) {
                continue;
            }
            first_line = line.number;
        } else if begun.is_some() || line.is_fence || file.len() > LONGEST_RULE_FILE {
            break;
        }
        file += line.text;
        file.push('\n');
    }
    if file.is_empty() {
        return Ok(None);
    }
    let table = RuleTable::read(&file).map_err(|error| error.lines_later(first_line - 1))?;
    Rule::of_table(table).map(Some)
}
