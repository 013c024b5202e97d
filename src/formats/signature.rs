//! What a file's first bytes say of its format and its text encoding.

use crate::life::{Error, Result};
use std::io::Read;

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
pub const SNAPSHOT_MAGIC: &[u8] = b"\x89LIFEBOARD\r\n";
pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
pub const PNG_MAGIC: &[u8] = b"\x89PNG\r\n";

/// How much of a file's start the functions here should be shown.
pub const SAMPLE_BYTES: u64 = 4096;

const UNPACK: &str = "unpack it and open a pattern from inside";
const AS_PNG: &str = "save it as PNG or PBM";
const AS_TEXT: &str = "save it as plain text in UTF-8";

/// Formats that we do not read: a magic number and its offset, a name, and what to do instead.
const FOREIGN: &[(&[u8], usize, &str, &str)] = &[
    (ZIP_MAGIC, 0, "a zip archive inside another archive", UNPACK),
    (b"7z\xbc\xaf", 0, "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a", 0, "a RAR archive", UNPACK),
    (b"ustar\0", 257, "a tar archive", UNPACK),
    (b"ustar  \0", 257, "a tar archive", UNPACK),
    (b"\xfd7zXZ", 0, "an xz file", UNPACK),
    (b"1AY&SY", 4, "a bzip2 file", UNPACK),
    (b"\x28\xb5\x2f\xfd", 0, "a Zstandard file", UNPACK),
    (b"GIF8", 0, "a GIF image", AS_PNG),
    (b"\xff\xd8\xff", 0, "a JPEG image", AS_PNG),
    (b"II*\0", 0, "a TIFF image", AS_PNG),
    (b"MM\0*", 0, "a TIFF image", AS_PNG),
    (b"WEBPVP8", 8, "a WebP image", AS_PNG),
    (b"/* XPM", 0, "an XPM image", AS_PNG),
    (b"%PDF", 0, "a PDF document", AS_TEXT),
    (b"{\\rtf", 0, "rich text (RTF)", AS_TEXT),
    (b"\x93NUMPY", 0, "a NumPy array", AS_TEXT),
    (b"\xff\xfe\0\0", 0, "UTF-32", AS_TEXT),
    (b"\0\0\xfe\xff", 0, "UTF-32", AS_TEXT),
    (b"\x89LIFEBOARD-SAVE", 0, "a save", "open it under Saves"),
];

/// The digit after the `P` of a Netpbm image.
pub fn netpbm_type(start: &[u8]) -> Option<u8> {
    let [b'P', digit @ b'1'..=b'6', space, rest @ ..] = start else {
        return None;
    };
    // Its width or a comment comes next, which tells it from a title such as "P2 oscillator".
    let next = rest.trim_ascii_start().first()?;
    let has_field = next.is_ascii_digit() || *next == b'#';
    let has_header = *space == b'#' || (space.is_ascii_whitespace() && has_field);
    has_header.then_some(digit - b'0')
}

/// Whether it is one of the binary formats that we read.
pub fn is_known_binary(start: &[u8]) -> bool {
    let magics = [GZIP_MAGIC, SNAPSHOT_MAGIC, PNG_MAGIC, ZIP_MAGIC];
    magics.iter().any(|magic| start.starts_with(magic)) || netpbm_type(start) == Some(4)
}

/// Refuses by name what should be text and is not. One layer of gzip is already off.
pub fn refuse_foreign(start: &[u8]) -> Result<()> {
    let refusal = |name: &str, advice: &str| {
        Error::unsupported(format!(
            "this is {name}, which is not supported as a pattern; {advice}"
        ))
    };
    for &(magic, offset, name, advice) in FOREIGN {
        if start.get(offset..offset + magic.len()) == Some(magic) {
            return Err(refusal(name, advice));
        }
    }
    if matches!(start, [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]) {
        return Err(refusal("a BMP image", AS_PNG));
    }
    if is_known_binary(start) || netpbm_type(start) == Some(1) {
        return Err(refusal("packed twice", "unpack it once with gunzip"));
    }
    if netpbm_type(start).is_some() {
        return Err(refusal("a PGM or PPM image", AS_PNG));
    }
    Ok(())
}

/// Decodes UTF-8, or the encoding that a byte order mark names. Invalid bytes become U+FFFD.
pub fn as_text(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}

/// Whether the start of a file decodes to what nobody types.
pub fn is_binary(start: &[u8]) -> bool {
    let text = std::io::read_to_string(as_text(start)).unwrap_or_default();
    let has_control_codes = text.contains(|symbol| ('\x01'..='\x06').contains(&symbol));
    text.contains("\0\0") || (has_control_codes && text.contains(char::REPLACEMENT_CHARACTER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_kind_of_file_is_named() {
        for (start, kind) in [
            (&b"PK\x03\x04"[..], "zip"),
            (b"GIF89a", "GIF"),
            (b"BM\x46\0\0\0\0\0\0\0", "BMP"),
            (b"P2\n3 3\n255\n", "PGM"),
            (b"{\\rtf1\\ansi", "RTF"),
            (b"\x1f\x8b\x08", "packed twice"),
        ] {
            let message = refuse_foreign(start).unwrap_err().to_string();
            assert!(message.contains(kind), "{message}");
        }
    }

    #[test]
    fn a_title_is_no_magic_number() {
        assert_eq!(refuse_foreign(b"P2 oscillator\nOOO"), Ok(()));
        assert_eq!(refuse_foreign(b"BM's glider\n.O\n..O\nOOO"), Ok(()));
    }
}
