//! The manual agrees with the program.

use crate::support::System;
use crate::support::menus::MENUS;
use crate::support::platform::Platform;

#[test]
#[cfg_attr(target_os = "macos", ignore = "the page names Ctrl, which is Cmd here")]
fn the_controls_page_agrees_with_the_table_of_actions() {
    let gestures = Platform::of(System::Linux)
        .gestures(false)
        .into_iter()
        .map(|(gesture, effect)| format!("| {gesture} | {effect} |"));
    let controls = MENUS
        .iter()
        .flat_map(|menu| menu.bindings())
        .map(|binding| {
            format!(
                "| {} | {} | {} |",
                binding.label,
                binding.keys_text(),
                binding.help
            )
        });
    let missing: Vec<String> = gestures
        .chain(controls)
        .filter(|row| !include_str!("../../docs/controls.md").contains(row))
        .collect();
    assert!(
        missing.is_empty(),
        "docs/controls.md lacks:\n{}",
        missing.join("\n")
    );
}
