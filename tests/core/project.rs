//! The project keeps to its own rules.

use crate::support::action::{GESTURES, MENUS};
use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn every_import_points_down_the_layers() {
    let layers = [
        "life", "formats", "engine", "analysis", "document", "render", "app", "cli",
    ];
    for (index, layer) in layers.into_iter().enumerate() {
        let mut banned: Vec<String> = layers[index + 1..]
            .iter()
            .map(|above| format!("crate::{above}"))
            .collect();
        let outside: &[&str] = match layer {
            "life" => &["std::fs", "wgpu", "winit", "egui"],
            "formats" => &["wgpu", "winit", "egui"],
            "engine" => &["crate::formats", "winit", "egui"],
            "app" => &[],
            _ => &["winit", "egui"],
        };
        // A grouped import from the crate's root could hide one.
        banned.extend(
            outside
                .iter()
                .chain(&["crate::{"])
                .map(|word| word.to_string()),
        );
        for file in files_under(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("src")
                .join(layer),
        ) {
            let text = std::fs::read_to_string(&file).unwrap();
            let found = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"))
                .find(|line| banned.iter().any(|word| line.contains(word)));
            assert_eq!(found, None, "{}", file.display());
        }
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "the page names Ctrl, which is Cmd here")]
fn the_controls_page_agrees_with_the_table_of_actions() {
    let gestures = GESTURES
        .iter()
        .map(|(gesture, effect)| format!("| {gesture} | {effect} |"));
    let controls = MENUS.iter().flat_map(|menu| menu.1).map(|binding| {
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
