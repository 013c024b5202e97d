//! What a file's first bytes say of its compression and encoding, and whether it is text at all.

use crate::life::{Error, Result};
use encoding_rs::Encoding;

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
pub const SNAPSHOT_MAGIC: &[u8] = b"\x89LIFEBOARD\r\n";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// Those of PNG, GIF and JPEG.
const IMAGE_MAGICS: [&[u8]; 3] = [b"\x89PNG", b"GIF8", b"\xff\xd8\xff"];

/// How much of a file's start the functions here should be shown.
pub const SAMPLE_BYTES: u64 = 4096;

pub fn is_compressed(start: &[u8]) -> bool {
    start.starts_with(GZIP_MAGIC) || start.starts_with(SNAPSHOT_MAGIC)
}

/// Tells UTF-16 by its byte order mark, or by two ASCII characters.
pub fn utf16_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

/// Refuses what is not text, by name where that is known. One layer of gzip is already off.
pub fn refuse_binary(start: &[u8]) -> Result<()> {
    if start.starts_with(ZIP_MAGIC) {
        return Err(Error::unsupported(
            "this is a zip archive, which is not supported; unpack it and open a pattern from \
             inside",
        ));
    }
    if IMAGE_MAGICS.iter().any(|magic| start.starts_with(magic)) {
        return Err(Error::unsupported(
            "this is an image, which is not supported as a pattern",
        ));
    }
    if is_compressed(start) {
        return Err(Error::unsupported(
            "this is packed twice, which is not supported; unpack it once with gunzip",
        ));
    }
    if utf16_encoding(start).is_none() && has_many_zeros(start) {
        return Err(Error::invalid("this is a binary file, not a pattern"));
    }
    Ok(())
}

/// Text may have a stray zero byte, but not one in a thousand.
fn has_many_zeros(bytes: &[u8]) -> bool {
    let zeros = bytes.iter().filter(|&&byte| byte == 0).count();
    zeros * 1000 > bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zeros_of_utf16_do_not_make_it_binary() {
        assert!(refuse_binary(b"3\0o\0!\0").is_ok());
        assert!(refuse_binary(b"3o\0\0!\0").is_err());
    }

    #[test]
    fn a_known_kind_of_binary_file_is_named() {
        for (start, kind) in [
            (&b"PK\x03\x04"[..], "zip"),
            (b"GIF89a", "image"),
            (b"\x1f\x8b\x08", "packed twice"),
        ] {
            let message = refuse_binary(start).unwrap_err().to_string();
            assert!(message.contains(kind), "{message}");
        }
    }
}
