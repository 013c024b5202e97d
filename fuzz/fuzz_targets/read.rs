//! Feeds one reader, named by `FUZZ_FORMAT`. Whatever is read must come back the same from RLE, and
//! must give its memory back when it is dropped.

#![no_main]

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use lifeboard::internals::formats::{self, Input, ReadOptions, Reading, framing, snapshot};
use lifeboard::internals::{Budget, RuleTable, cells_of, generation_of};
use lifeboard::{Pattern, Result};
use std::io::Write;
use std::sync::LazyLock;

const BUDGET_BYTES: u64 = 1 << 20;
const SNAPSHOT_VERSION: u32 = 3;

static FORMAT: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_FORMAT").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if *FORMAT == "rule" {
        let text = String::from_utf8_lossy(bytes);
        let _ = RuleTable::read_once(&format!("@RULE Fuzz\n{text}"));
        return;
    }
    let budget = Budget::new(BUDGET_BYTES);
    if let Ok(pattern) = read(as_file_of_format(bytes), &budget) {
        check_round_trip(pattern);
    }
    assert_eq!(budget.used(), 0);
});

/// Some readings are picked, so that the code after a doubt is reached too.
fn read(file: Vec<u8>, budget: &Budget) -> Result<Pattern> {
    let mut options = ReadOptions::within(budget);
    options.readings = vec![Reading::AsIs, Reading::Joined, Reading::Matrix, Reading::Dark];
    formats::read_placed(&Input::bytes("fuzz", file), &options)
}

/// Gives the bytes a start that steers them to the reader that is being fuzzed.
fn as_file_of_format(bytes: &[u8]) -> Vec<u8> {
    match FORMAT.as_str() {
        "cells" => [b"!\n.O\n", bytes].concat(),
        "lif" => [b"#Life 1.06\n", bytes].concat(),
        "life105" => [b"#Life 1.05\n", bytes].concat(),
        "mcl" => [b"#MCell 4.20\n", bytes].concat(),
        "apgcode" => [b"x", bytes].concat(),
        "soup" => [b"hashsoup/", bytes].concat(),
        "pbm" => [b"P", bytes].concat(),
        // As for a snapshot, what follows the first line is fuzzed and then packed.
        "link" => link_with_fields_and_board(bytes).expect("writing to memory cannot fail"),
        "mc" => [b"[M2]\n", bytes].concat(),
        // No mutation would get past the checksum, so the body is fuzzed and then compressed.
        "lifeboard" if !bytes.starts_with(snapshot::MAGIC) => {
            snapshot_with_body(bytes).expect("writing to memory cannot fail")
        }
        _ => bytes.to_vec(),
    }
}

fn snapshot_with_body(body: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    framing::write_stamp(snapshot::MAGIC, SNAPSHOT_VERSION, &mut file)?;
    let mut encoder = GzEncoder::new(file, Compression::none());
    encoder.write_all(body)?;
    Ok(encoder.finish()?)
}

fn link_with_fields_and_board(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let fields = parts.next().unwrap_or_default();
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(parts.next().unwrap_or_default())?;
    let board = BASE64_URL_SAFE_NO_PAD.encode(encoder.finish()?);
    Ok([b"#v=1&", fields, b"&board=", board.as_bytes()].concat())
}

/// A pattern that is too large to write quickly is passed over.
fn check_round_trip(mut pattern: Pattern) {
    let Ok(tiles) = cells_of(&pattern).flattened(&Budget::new(BUDGET_BYTES / 4)) else {
        return;
    };
    let text = formats::rle_text(&pattern, usize::MAX).expect("a small pattern can be written");
    let unlimited = Budget::unlimited();
    let mut again = read(text.into_bytes(), &unlimited).expect("what we write can be read");
    assert_eq!(cells_of(&again).flattened(&unlimited), Ok(tiles));
    assert_eq!(again.rule(), pattern.rule());
    assert_eq!(again.topology(), pattern.topology());
    assert_eq!(generation_of(&mut again), generation_of(&mut pattern));
}
