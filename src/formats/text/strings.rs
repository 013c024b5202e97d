//! Small questions about a line's bytes, which every parser asks.

use std::borrow::Cow;

/// Text as UTF-8 if it is that, and else as Windows-1252, of which Latin-1 is a part.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let (text, _had_errors) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes);
    text
}

/// The start of some text, to be quoted in a message.
pub fn excerpt(bytes: &[u8]) -> String {
    const LENGTH: usize = 20;
    decoded(bytes).chars().take(LENGTH).collect()
}

/// Whether a line starts as a comment does in any of the formats.
#[inline]
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.first(), Some(b'#' | b'!'))
}

#[inline]
pub fn starts_with_ignoring_case(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

#[inline]
pub fn ends_with_ignoring_case(text: &[u8], suffix: &[u8]) -> bool {
    let start = text.len().saturating_sub(suffix.len());
    text[start..].eq_ignore_ascii_case(suffix)
}
