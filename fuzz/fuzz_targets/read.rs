//! Feeds one reader, named by `FUZZ_FORMAT`. Whatever is read must come back the same from RLE.
//! The two lowest layers are compiled in directly, which spares instrumenting wgpu and egui.

#![no_main]
#![expect(
    dead_code,
    unused_imports,
    reason = "most of the two layers is for the layers above"
)]

#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/life/mod.rs"]
mod life;

use formats::{Input, ReadOptions};
use std::io::Write;
use std::sync::LazyLock;

const BUDGET: u64 = 1 << 20;
static FORMAT: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_FORMAT").unwrap_or_default());

/// Steers the bytes to the reader that is being fuzzed.
fn dressed(bytes: &[u8]) -> Vec<u8> {
    match FORMAT.as_str() {
        "cells" => [b"!\n.O\n", bytes].concat(),
        "lif" => [b"#Life 1.06\n", bytes].concat(),
        "life105" => [b"#Life 1.05\n", bytes].concat(),
        "mc" => [b"[M2]\n", bytes].concat(),
        // No mutation would get past the checksum, so the body is fuzzed and then packed.
        "lifeboard" if !bytes.starts_with(formats::snapshot::MAGIC) => {
            let mut file = Vec::new();
            formats::snapshot::write_stamp(formats::snapshot::MAGIC, 1, &mut file)
                .expect("memory takes it");
            let mut packed = flate2::write::GzEncoder::new(file, flate2::Compression::none());
            packed
                .write_all(bytes)
                .and_then(|()| packed.finish())
                .expect("memory takes it")
        }
        _ => bytes.to_vec(),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |bytes: Vec<u8>| {
        formats::read_placed(&Input::bytes("fuzz", bytes), &ReadOptions::within(BUDGET))
    };
    let Ok(pattern) = read(dressed(bytes)) else {
        return;
    };
    let Ok(cells) = pattern.cells.flattened(BUDGET / 4) else {
        return;
    };
    let text = formats::rle_text(&pattern, usize::MAX).expect("a small pattern can be written");
    let again = read(text.into_bytes()).expect("what we write can be read");
    assert!(again.cells.flattened(BUDGET) == Ok(cells));
    assert!(
        (again.rule, again.topology, again.generation)
            == (pattern.rule, pattern.topology, pattern.generation)
    );
});
