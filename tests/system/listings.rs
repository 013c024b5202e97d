//! The programs of lesson 3, each run by its own language.

use crate::support::learn::languages::{LISTINGS, Listing, WHOLE_BOARD};
use crate::support::*;
use std::process::Command;

/// The command on a listing's first line.
fn command_of(listing: &Listing) -> &'static str {
    listing
        .source
        .lines()
        .next()
        .unwrap()
        .split_once("Run: ")
        .unwrap()
        .1
}

pub fn programs() -> impl Iterator<Item = (&'static Listing, &'static str)> {
    LISTINGS
        .iter()
        .chain([&WHOLE_BOARD])
        .map(|listing| (listing, command_of(listing).split(' ').next().unwrap()))
}

pub fn check(listing: &Listing) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(listing.file), listing.source).unwrap();
    let step = |live: &LiveCells| -> LiveCells {
        std::fs::write(
            folder.path().join("cells"),
            live.iter()
                .map(|cell| format!("{} {}\n", cell.x, cell.y))
                .collect::<String>(),
        )
        .unwrap();
        let outcome = finish(
            Command::new("sh")
                .args(["-c", command_of(listing)])
                .current_dir(folder.path()),
        );
        assert_eq!(outcome.status, 0, "{}", outcome.err);
        outcome
            .out
            .lines()
            .map(|line| {
                line.split_once(' ')
                    .map(|(x, y)| Cell::new(x.parse().unwrap(), y.parse().unwrap()))
                    .unwrap()
            })
            .collect()
    };
    // The sets take negative coordinates; the whole board cannot.
    let corner = if listing.file == WHOLE_BOARD.file {
        5
    } else {
        -1
    };
    let [blinker, glider] =
        ["blinker", "glider"].map(|name| moved(&live_in(&named(name)), corner, corner));
    let once = step(&blinker);
    assert!(once != blinker && step(&once) == blinker);
    assert_same(
        &step(&step(&glider)),
        &stepped(&glider, Rule::LIFE, Topology::Plane, 2),
        listing.file,
    );
}
