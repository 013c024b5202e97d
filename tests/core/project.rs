//! The manual agrees with the program.

use crate::support::System;
use crate::support::bindings::Binding;
use crate::support::keymap::Keymap;
use crate::support::menus::MENUS;
use crate::support::platform::Platform;

#[derive(Debug, PartialEq)]
struct ManualTable {
    section: &'static str,
    rows: Vec<String>,
}

/// The tables of docs/controls.md that have this header row, in order.
fn tables_with(header: &str) -> Vec<ManualTable> {
    let mut tables = Vec::new();
    let mut section = "";
    let mut lines = include_str!("../../docs/controls.md").lines();
    while let Some(line) = lines.next() {
        if let Some(title) = line.strip_prefix("## ") {
            section = title;
        } else if line == header {
            let below_the_rule = lines.clone().skip(1);
            let rows = below_the_rule.take_while(|line| line.starts_with('|'));
            let rows = rows.map(str::to_owned).collect();
            tables.push(ManualTable { section, rows });
        }
    }
    tables
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "the page names Ctrl, which is Cmd here")]
fn the_controls_page_has_a_table_for_each_menu_with_exactly_its_items() {
    let row_of = |binding: &Binding| {
        let keys = Keymap::default().keys_text(binding);
        format!("| {} | {keys} | {} |", binding.label, binding.help)
    };
    let expected = MENUS.iter().map(|menu| ManualTable {
        section: menu.title,
        rows: menu.bindings().map(row_of).collect(),
    });
    let tables = tables_with("| Control | Key | What it does |");
    assert_eq!(tables.len(), MENUS.len());
    for (table, expected) in tables.into_iter().zip(expected) {
        assert_eq!(table, expected);
    }
}

#[test]
fn the_controls_page_lists_exactly_the_gestures_of_the_help_sheet() {
    let wheel_pans = false;
    let expected: Vec<String> = Platform::of(System::Linux)
        .gestures(wheel_pans)
        .into_iter()
        .map(|(gesture, effect)| format!("| {gesture} | {effect} |"))
        .collect();
    let tables = tables_with("| Input | What it does |");
    let rows: Vec<String> = tables.into_iter().flat_map(|table| table.rows).collect();
    assert_eq!(rows, expected);
}
