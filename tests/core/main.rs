//! The tests that need nothing but this machine's processor.

#[path = "../support/mod.rs"]
mod support;

mod analysis;
mod browsing;
mod budget;
mod building;
mod census;
mod checkpoints;
mod command_line;
mod cycles;
mod document;
mod engines;
mod files;
mod gestures;
mod guidance;
mod hunting;
mod identify;
mod imports;
mod invariance;
mod keeping;
mod lessons;
mod library;
mod links;
mod long_runs;
mod looks;
mod panels;
mod project;
mod quitting;
mod rules;
mod search;
mod search_program;
mod search_window;
mod shaders;
mod soups;
mod states;
mod story;
mod surfaces;
mod tabs;
mod workbench;

/// The pattern that a text holds.
fn parsed(text: &str) -> lifeboard::Pattern {
    text.parse().unwrap()
}
