//! The programs of lesson 3, each run by its own language.

use crate::support::learn::listing::{CodeListing, LISTINGS, WHOLE_BOARD};
use crate::support::*;
use std::path::Path;
use std::process::Command;

/// The shell command that a listing's first line gives for running it.
fn command_of(listing: &CodeListing) -> &'static str {
    let first_line = listing.source.lines().next().unwrap();
    let (_comment_mark, command) = first_line.split_once("Run: ").unwrap();
    command
}

/// Each listing, with the program that must be installed to run it.
pub fn programs() -> impl Iterator<Item = (&'static CodeListing, &'static str)> {
    LISTINGS.iter().chain([&WHOLE_BOARD]).map(|listing| {
        let program = command_of(listing).split(' ').next().unwrap();
        (listing, program)
    })
}

/// Runs a listing that has been written to the folder. It reads the file `cells` there.
fn step(listing: &CodeListing, folder: &Path, live: &LiveCells) -> LiveCells {
    let lines = live.iter().map(|cell| format!("{} {}\n", cell.x, cell.y));
    std::fs::write(folder.join("cells"), lines.collect::<String>()).unwrap();

    let mut shell = Command::new("sh");
    let outcome = finish(shell.args(["-c", command_of(listing)]).current_dir(folder));
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    outcome.out.lines().map(parse_cell).collect()
}

fn parse_cell(line: &str) -> Cell {
    let (x, y) = line.split_once(' ').unwrap();
    Cell::new(x.parse().unwrap(), y.parse().unwrap())
}

pub fn check(listing: &CodeListing) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(listing.file), listing.source).unwrap();
    let next = |live: &LiveCells| step(listing, folder.path(), live);

    // The sets take negative coordinates; the whole board cannot.
    let is_whole_board = listing.file == WHOLE_BOARD.file;
    let corner = if is_whole_board { 5 } else { -1 };
    let placed = |name| moved(&live_in(&named(name)), corner, corner);

    let blinker = placed("blinker");
    let turned = next(&blinker);
    assert_ne!(turned, blinker);
    assert_same(&next(&turned), &blinker, listing.file);

    let glider = placed("glider");
    let expected = stepped(&glider, Rule::LIFE, Topology::Plane, 2);
    assert_same(&next(&next(&glider)), &expected, listing.file);

    if !is_whole_board {
        assert_own_test_catches_a_wrong_birth(listing, folder.path());
    }
}

fn assert_own_test_catches_a_wrong_birth(listing: &CodeListing, folder: &Path) {
    let spoil = |line: &str| {
        if line.ends_with("keep") {
            line.replace('3', "4")
        } else {
            line.to_owned()
        }
    };
    let spoilt = Vec::from_iter(listing.source.lines().map(spoil)).join("\n");
    std::fs::write(folder.join(listing.file), spoilt).unwrap();
    let outcome = finish(
        Command::new("sh")
            .args(["-c", command_of(listing)])
            .current_dir(folder),
    );
    assert_ne!(outcome.status, 0, "{}", listing.file);
}
