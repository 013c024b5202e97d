//! Files in memory.

use crate::support::formats::{Format, Input, ReadOptions, Reading};
use crate::support::*;
use std::io::Write;

pub const GLIDER: &str =
    "#N Glider\n#O Richard K. Guy\n#C It moves.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

pub const FORMATS: [Format; 5] = [
    Format::Rle,
    Format::Plaintext,
    Format::Life106,
    Format::Macrocell,
    Format::Snapshot,
];

pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Pattern> {
    read_within(bytes, &Budget::new(1 << 30))
}

pub fn read_within(bytes: impl Into<Vec<u8>>, budget: &Budget) -> Result<Pattern> {
    formats::read_placed(&Input::bytes("test", bytes), &ReadOptions::within(budget))
}

pub fn read_as(bytes: impl Into<Vec<u8>>, readings: &[&str]) -> Result<Pattern> {
    let mut options = ReadOptions::within(&Budget::new(1 << 30));
    options.readings = Reading::parse_all(readings)?;
    formats::read_placed(&Input::bytes("test", bytes), &options)
}

/// The file is refused with these words and these readings, each of which gives its population.
#[track_caller]
pub fn assert_readings(bytes: impl Into<Vec<u8>>, words: &str, readings: &[(&str, usize)]) {
    let bytes = bytes.into();
    let what = String::from_utf8_lossy(&bytes).into_owned();
    assert_refused(bytes.clone(), words);
    for &(reading, population) in readings {
        assert_refused(bytes.clone(), &format!(" {reading} ("));
        let pattern = read_as(bytes.clone(), &[reading]);
        let pattern = pattern.unwrap_or_else(|error| panic!("{what}: {error}"));
        assert_eq!(live_in(&pattern).len(), population, "{what} as {reading}");
    }
}

pub fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    formats::write(pattern, format, &Budget::new(1 << 30), &mut bytes, &go()).unwrap();
    bytes
}

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[track_caller]
pub fn assert_glider(bytes: impl Into<Vec<u8>>) {
    let bytes = bytes.into();
    let what = String::from_utf8_lossy(&bytes).into_owned();
    let pattern = read(bytes).unwrap_or_else(|error| panic!("{what}: {error}"));
    assert_same(
        &live_in(&pattern),
        &set(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),
        &what,
    );
    assert_eq!(pattern.rule(), Rule::LIFE);
}

#[track_caller]
pub fn assert_refused(bytes: impl Into<Vec<u8>>, words: &str) {
    let bytes = bytes.into();
    let Err(error) = read(bytes.clone()).map_err(|error| error.to_string()) else {
        panic!("this was read: {}", String::from_utf8_lossy(&bytes));
    };
    assert!(error.starts_with("test"), "{error}");
    assert!(error.contains(words), "{error}");
}

/// A glider, as `assert_glider` expects it, from a file that needs no notice.
#[track_caller]
pub fn assert_clean_glider(bytes: impl Into<Vec<u8>>) {
    let bytes = bytes.into();
    assert_glider(bytes.clone());
    assert_eq!(read(bytes).unwrap().notices(), [""; 0]);
}

#[track_caller]
pub fn read_with_notice(bytes: impl Into<Vec<u8>>, words: &str) -> Pattern {
    let pattern = read(bytes).unwrap();
    let notices = pattern.notices();
    let has_words = |notice: &String| notice.starts_with("test: ") && notice.contains(words);
    assert!(notices.iter().any(has_words), "no {words:?} in {notices:?}");
    pattern
}
