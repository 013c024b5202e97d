//! What a file's first bytes say of its packing and encoding, and whether it is text at all.

use super::snapshot;
use crate::life::{Error, Result};

pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn is_packed(start: &[u8]) -> bool {
    start.starts_with(&GZIP_MAGIC) || start.starts_with(snapshot::MAGIC)
}

pub fn utf16(start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

pub fn refuse_binary(start: &[u8]) -> Result<()> {
    let what = match start {
        [b'P', b'K', 3, 4, ..] => {
            "a zip archive, which is not supported; unpack it and open a pattern from inside"
        }
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, 0xff, ..] => {
            "an image, which is not supported as a pattern"
        }
        _ if is_packed(start) => "packed twice, which is not supported; unpack it once with gunzip",
        _ if utf16(start).is_none()
            && start.iter().filter(|&&byte| byte == 0).count() * 1000 > start.len() =>
        {
            return Err(Error::invalid("this is a binary file, not a pattern"));
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(format!("this is {what}")))
}

/// Text as UTF-8 if it is that, and else as Windows-1252, of which Latin-1 is a part.
pub fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| {
            encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(bytes)
                .0
        },
        Into::into,
    )
}
