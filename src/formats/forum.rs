//! What forums, wikis and mail put round a pattern's lines.

/// A line without its indent, quote marks, code tags and trailing space.
pub fn without_forum_marks(mut text: &[u8]) -> &[u8] {
    const MARKS: [&[u8]; 11] = [
        b"[code]",
        b"[/code]",
        b"<pre>",
        b"</pre>",
        b"<code>",
        b"</code>",
        b"```",
        b"Code: Select all",
        b">",
        b"\xc2\xa0",
        b"\x1a",
    ];
    text = text.trim_ascii();
    if text.first().is_some_and(u8::is_ascii_digit)
        && text.last().is_some_and(u8::is_ascii_alphanumeric)
    {
        return text;
    }
    // A tag may follow prose on the same line.
    if !matches!(text.first(), Some(b'#' | b'!'))
        && let Some(at) = memchr::memchr(b'[', text).filter(|&at| {
            text[at..]
                .get(..6)
                .is_some_and(|tag| tag.eq_ignore_ascii_case(b"[code]"))
        })
    {
        text = &text[at..];
    }
    while let Some(mark) = MARKS.iter().find(|mark| {
        text.get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark))
    }) {
        text = text[mark.len()..].trim_ascii_start();
    }
    let closing = MARKS[..7].iter().find(|mark| {
        text.len() >= mark.len() && text[text.len() - mark.len()..].eq_ignore_ascii_case(mark)
    });
    closing
        .filter(|_| !matches!(text.first(), Some(b'#' | b'!')))
        .map_or(text, |mark| {
            text[..text.len() - mark.len()].trim_ascii_end()
        })
}
