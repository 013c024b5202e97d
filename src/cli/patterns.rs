//! `lifeboard patterns`: the built-in library.

use super::console::Console;
use crate::formats::library::{self, Entry};
use crate::life::{Budget, Result};
use serde_json::json;

#[derive(clap::Args)]
pub struct PatternsOptions {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(options: &PatternsOptions, console: &Console) -> Result<()> {
    if options.json {
        for entry in library::entries() {
            console.print_json(&json_of(entry)?)?;
        }
        return Ok(());
    }
    for group in library::entries().chunk_by(|a, b| a.group == b.group) {
        console.print(group[0].group)?;
        for entry in group {
            let note = entry.note();
            console.print(format_args!("  {:<24} {}", entry.id, first_sentence(&note)))?;
        }
    }
    Ok(())
}

fn json_of(entry: &Entry) -> Result<serde_json::Value> {
    let pattern = &entry.pattern;
    let population = pattern.cells.flattened(&Budget::unlimited())?.population();
    let bounds = pattern.cells.bounds();
    Ok(json!({
        "id": entry.id,
        "name": entry.name(),
        "group": entry.group,
        "author": pattern.notes.author,
        "rule": pattern.rule.to_string(),
        "note": entry.note(),
        "population": population,
        "size": bounds.map(|bounds| [bounds.width(), bounds.height()]),
    }))
}

fn first_sentence(text: &str) -> &str {
    let first = text.split_inclusive(". ").next();
    first.unwrap_or_default().trim_end()
}
