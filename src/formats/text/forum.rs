//! What forums, wikis and mail put round a pattern's lines.

use super::strings::{ends_with_ignoring_case, is_comment, starts_with_ignoring_case};

const CODE_TAG: &[u8] = b"[code]";
/// These may stand at either end of a line.
const TAGS: [&[u8]; 7] = [
    CODE_TAG, b"[/code]", b"<pre>", b"</pre>", b"<code>", b"</code>", b"```",
];
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
const DOS_END_OF_FILE: &[u8] = b"\x1a";
/// These stand only at the start of a line.
const PREFIXES: [&[u8]; 4] = [b"Code: Select all", b">", NO_BREAK_SPACE, DOS_END_OF_FILE];

/// A line without its indent, quote marks, code tags and trailing space.
pub fn without_forum_marks(line: &[u8]) -> &[u8] {
    let text = line.trim_ascii();
    // Most lines of a large file are like this, and so are spared the search.
    let is_plain_data = text.first().is_some_and(u8::is_ascii_digit)
        && text.last().is_some_and(u8::is_ascii_alphanumeric);
    if is_plain_data {
        return text;
    }
    let text = without_leading_prose(text);
    let text = without_leading_marks(text);
    without_trailing_tag(text)
}

/// A code tag may follow prose on the same line.
fn without_leading_prose(text: &[u8]) -> &[u8] {
    if !is_comment(text)
        && let Some(bracket) = memchr::memchr(b'[', text)
        && starts_with_ignoring_case(&text[bracket..], CODE_TAG)
    {
        return &text[bracket..];
    }
    text
}

fn without_leading_marks(mut text: &[u8]) -> &[u8] {
    while let Some(length) = leading_mark_length(text) {
        text = text[length..].trim_ascii_start();
    }
    text
}

fn leading_mark_length(text: &[u8]) -> Option<usize> {
    let starts_text = |mark: &&[u8]| starts_with_ignoring_case(text, mark);
    let mark = TAGS.into_iter().chain(PREFIXES).find(starts_text)?;
    Some(mark.len())
}

fn without_trailing_tag(text: &[u8]) -> &[u8] {
    if is_comment(text) {
        return text;
    }
    match TAGS.iter().find(|tag| ends_with_ignoring_case(text, tag)) {
        Some(tag) => text[..text.len() - tag.len()].trim_ascii_end(),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quote_marks_tags_and_the_prose_before_a_tag_are_taken_off() {
        assert_eq!(without_forum_marks(b" > > <pre>bo$o! </PRE>"), b"bo$o!");
        assert_eq!(without_forum_marks(b"Look: [CODE]3o![/code]"), b"3o!");
    }

    #[test]
    fn a_comment_keeps_its_tags() {
        let comment = b"#C Post it in [code] and [/code]";
        assert_eq!(without_forum_marks(comment), comment);
    }
}
