//! The one place where bytes become text.

use std::io::Read;

/// UTF-8, or whatever a byte order mark names. Bytes that are not that become U+FFFD.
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
