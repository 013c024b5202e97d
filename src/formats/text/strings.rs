//! Small questions about a line, which every parser asks.

/// The start of some text, to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 20;
    text.chars().take(LENGTH).collect()
}

/// Whether a line starts as a comment does in any of the formats.
#[inline]
pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

/// Splits a line such as `#C text` after its tag: a `#` and one letter, standing alone.
pub fn split_tag(line: &str) -> Option<(&str, &str)> {
    let (tag, text) = line.split_at_checked(2)?;
    let is_tag = tag.starts_with('#') && tag.ends_with(char::is_alphabetic);
    let stands_alone = text.is_empty() || text.starts_with([' ', '\t']);
    (is_tag && stands_alone).then_some((tag, text))
}

pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Whether a line starts with three different letters or more, which are not just those of RLE.
pub fn starts_with_word(line: &str) -> bool {
    const LONGEST_WORD: usize = 24;
    let first = line.split(' ').next().unwrap_or_default();
    if first.len() > LONGEST_WORD || first.contains('$') {
        return false;
    }
    let mut letters: Vec<char> = first.chars().take_while(|c| c.is_alphabetic()).collect();
    letters.sort_unstable();
    letters.dedup();
    letters.len() >= 3 && letters.iter().any(|&c| !"boxyzABCDEF".contains(c))
}

/// Whether a line is of an alphabet but for some typos: at least half of it is, and it does not
/// start with a word.
pub fn is_mostly(line: &str, is_known: impl Fn(char) -> bool) -> bool {
    let symbols = line.chars().filter(|symbol| !symbol.is_whitespace());
    let known = symbols.clone().filter(|&symbol| is_known(symbol)).count();
    known > 0 && 2 * known >= symbols.count() && !starts_with_word(line)
}

/// Whether a table's row has a field such as `#N/A` or `NaN`, which a program wrote for want of a
/// number.
pub fn has_missing_value(line: &str) -> bool {
    let is_missing = |field: &str| {
        let is_error_code = field.starts_with('#') && field.ends_with(['!', '?']);
        is_error_code
            || matches!(
                field,
                "#N/A" | "N/A" | "NA" | "NaN" | "nan" | "inf" | "-inf"
            )
    };
    let is_number = |field: &str| field.parse::<f64>().is_ok();
    let fields = line.split([',', ';', '\t', ' ', '"']);
    let mut fields = fields.filter(|field| !field.is_empty());
    fields.clone().any(is_missing) && fields.all(|field| is_missing(field) || is_number(field))
}
