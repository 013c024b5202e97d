//! The memory budget, the coordinate range and cancelling.

use super::helpers::*;
use crate::support::formats::{Format, Input, ReadOptions};
use crate::support::*;

#[test]
fn what_is_past_the_limits_or_no_pattern_is_refused() {
    assert_refused("x = 1, y = 1\n1000000000000000000o!", "memory budget");
    assert_refused(
        format!("x = 1, y = 1\n{}!", "99999o64$".repeat(5000)),
        "memory budget",
    );
    assert_refused(
        "x = 1, y = 1\n99999999999999999999999bo!",
        "coordinate range",
    );
    assert_refused("[M2]\n*$\n4 1 2 0 0\n", "line 3: a node refers forward");
    assert_refused("[M2]\n*$\n5 1 0 0 0\n", "level");
    assert_refused([0u8, 0, 0, 7, 0, 200].repeat(99), "binary");
    assert_refused("<!DOCTYPE html>\n<html><body>404</body></html>", "web page");
    assert_refused("", "empty");
    let whole = gzipped(&written(
        &soup(Topology::Wrap(size(300, 300)), 1),
        Format::Rle,
    ));
    assert_refused(&whole[..whole.len() / 2], "cut short");
    assert_refused(
        [
            gzipped(b"x = 1, y = 1\n"),
            gzipped(&vec![b' '; 8 << 20]).repeat(400),
        ]
        .concat(),
        "memory budget",
    );
}

#[test]
fn a_huge_tree_is_read_but_never_laid_flat() {
    let mut text = "[M2]\n**$**$\n".to_owned();
    for level in 4..40 {
        text += &format!("{level} {0} {0} {0} {0}\n", level - 3);
    }
    let pattern = read(text).unwrap();
    let Err(error) = Board::new(&pattern, &on(EngineKind::Tiles), &go()) else {
        panic!("no machine has room for these tiles");
    };
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    let budget = Budget::new(1 << 30);
    let error = formats::write(&pattern, Format::Rle, &budget, &mut Vec::new(), &go()).unwrap_err();
    assert!(error.to_string().contains(".mc"), "{error}");
}

#[test]
fn a_pattern_that_is_large_but_inside_the_budget_is_read_whole() {
    let pattern = read(format!("x = 1, y = 1\n{}!", "64000o64$".repeat(200))).unwrap();
    let tiles = cells_of(&pattern).flattened(&Budget::unlimited()).unwrap();
    assert_eq!(tiles.population(), 64_000 * 200);
}

#[test]
fn the_cells_of_every_format_are_charged_for_as_long_as_they_live() {
    let tiles = named("gosper-glider-gun");
    let tree = read(written(&tiles, Format::Macrocell)).unwrap();
    let mut files = FORMATS.map(|format| written(&tiles, format)).to_vec();
    files.push(written(&tree, Format::Snapshot));
    // Centring puts this on four tiles, where it was read onto one.
    files.push(b"x = 2, y = 2, rule = B3/S23:T200,200\n2o$2o!".to_vec());
    for file in files {
        let budget = Budget::new(1 << 20);
        let pattern = read_within(file, &budget).unwrap();
        assert_eq!(budget.used(), cells_of(&pattern).memory());
        assert_ne!(budget.used(), 0);
        drop(pattern);
        assert_eq!(budget.used(), 0);
    }
}

#[test]
fn no_format_reads_more_than_others_have_left_of_the_budget() {
    let pattern = soup(Topology::Wrap(size(1000, 100)), 1);
    let tiles = read(written(&pattern, Format::Rle)).unwrap();
    let budget = Budget::new(1 << 20);
    for format in FORMATS {
        let file = written(&tiles, format);
        assert!(read_within(file.clone(), &budget).is_ok(), "{format:?}");
        let held = budget.reserve(budget.limit() - 5000, "another").unwrap();
        let error = read_within(file, &budget).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
        assert_eq!(budget.used(), held.bytes());
    }
}

#[test]
fn a_cancelled_read_says_so_in_every_format() {
    let options = ReadOptions::within(&Budget::unlimited());
    options.progress.cancel();
    for format in FORMATS {
        let input = Input::bytes("test", written(&named("acorn"), format));
        let error = formats::read(&input, &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
    }
}
