//! What forums, wikis, mail and source code put round a pattern's lines.

use super::classify::is_comment;
use super::lines::strip_prefix_ignoring_case;

const TAGS: [&str; 12] = [
    "[code]",
    "[/code]",
    "[quote]",
    "[/quote]",
    "<pre>",
    "</pre>",
    "<code>",
    "</code>",
    "<br>",
    "<br />",
    "`",
    "Code: Select all",
];

/// Every tag and quote mark contains one of these bytes.
#[inline]
pub fn may_be_in_mark(byte: u8) -> bool {
    (byte == b'[') | (byte == b'>') | (byte == b'`') | (byte == b':')
}

/// The text of a line as far as its next tag.
pub struct Segment<'a> {
    pub text: &'a str,
    pub follows_mark: bool,
    /// The line has tags and nothing else.
    pub is_fence: bool,
    /// How much of the line this took, with the marks round it.
    pub consumed: usize,
}

impl<'a> Segment<'a> {
    pub fn whole(line: &'a str) -> Self {
        Self {
            text: line,
            follows_mark: false,
            is_fence: false,
            consumed: line.len(),
        }
    }
}

pub fn first_segment(line: &str) -> Segment<'_> {
    let mut unquoted = line;
    while let Some(rest) = unquoted.trim_start().strip_prefix('>') {
        unquoted = rest;
    }
    let untagged = without_assignment(without_leading_tags(unquoted));
    let (text, rest) = untagged.split_at(length_before_tag(untagged));
    let has_more = !without_leading_tags(rest).trim_start().is_empty();
    Segment {
        text: without_end_of_call(text),
        follows_mark: untagged.len() < line.len(),
        is_fence: untagged.len() < unquoted.len() && text.trim_start().is_empty(),
        consumed: line.len() - if has_more { rest.len() } else { 0 },
    }
}

/// Takes `ship =` or `np.array(` off a list of lists or of pairs.
fn without_assignment(text: &str) -> &str {
    let (before, list) = text.split_at(text.find('[').unwrap_or(0));
    let is_code = |symbol: char| symbol.is_alphanumeric() || "_. =(".contains(symbol);
    let is_assignment = before.trim_end().ends_with(['=', '(']) && before.chars().all(is_code);
    let is_nested = list.starts_with("[[") || list.starts_with("[(");
    if is_assignment && is_nested {
        list
    } else {
        text
    }
}

/// Takes `)` or `, dtype=uint8)` off the end of such a list.
fn without_end_of_call(text: &str) -> &str {
    let (list, after) = text.split_at(text.rfind(']').map_or(0, |bracket| bracket + 1));
    let is_end_of_call = after.trim_end() == ")" || after.starts_with(", dtype=");
    if is_end_of_call && !list.is_empty() && !is_comment(list.trim_start()) {
        list
    } else {
        text
    }
}

fn without_tag(text: &str) -> Option<&str> {
    TAGS.iter()
        .find_map(|tag| strip_prefix_ignoring_case(text, tag))
}

fn without_leading_tags(mut text: &str) -> &str {
    while let Some(rest) = without_tag(text.trim_start()) {
        text = rest;
    }
    text
}

/// A comment keeps its tags, unless it may be a row of `#` or the `!` that ends RLE.
fn length_before_tag(text: &str) -> usize {
    let mut starts = text.match_indices(['[', '<', '`']).map(|(start, _)| start);
    let Some(length) = starts.find(|&start| without_tag(&text[start..]).is_some()) else {
        return text.len();
    };
    let before = text[..length].trim_start();
    let has_words = is_comment(before) && before.contains(char::is_alphabetic);
    let is_remark = has_words || before.starts_with("!  ");
    if is_remark { text.len() } else { length }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quote_marks_and_tags_are_taken_off() {
        let line = " > > <pre>bo$o! </PRE>";
        assert_eq!(first_segment(line).text, "bo$o! ");
        assert_eq!(first_segment(line).consumed, line.len());
    }

    #[test]
    fn a_comment_keeps_its_tags_but_a_row_of_hashes_does_not() {
        let comment = "#C Post it in [code] and [/code]";
        assert_eq!(first_segment(comment).text, comment);
        assert_eq!(first_segment("###[/code]").text, "###");
    }

    #[test]
    fn a_line_of_tags_alone_is_a_fence_and_a_quote_mark_is_not() {
        assert!(first_segment("> ```").is_fence);
        assert!(!first_segment(">").is_fence);
    }
}
