//! `lifeboard patterns`: the built-in library.

use super::console::Console;
use crate::formats::library;
use crate::life::Result;
use serde_json::json;

pub fn run(json: bool, console: &Console) -> Result<()> {
    for group in library::entries().chunk_by(|a, b| a.group == b.group) {
        if !json {
            console.print(group[0].group)?;
        }
        for entry in group {
            let (pattern, note) = (&entry.pattern, entry.note());
            if json {
                console.print_json(&json!({
                    "id": entry.id, "name": entry.name(), "group": entry.group, "author": pattern.notes.author, "rule": pattern.rule, "note": note,
                    "population": pattern.cells.flattened(&crate::life::Budget::unlimited())?.population(),
                    "size": pattern.cells.bounds().map(|bounds| [bounds.width(), bounds.height()]),
                }))?;
            } else {
                console.print(format_args!(
                    "  {:<24} {}",
                    entry.id,
                    note.split_inclusive(". ")
                        .next()
                        .unwrap_or_default()
                        .trim_end()
                ))?;
            }
        }
    }
    Ok(())
}
