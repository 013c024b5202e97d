//! Classifies a line of text: could it be cells, and of which format?
//!
//! There are two questions. `block` chooses the pattern's format by asking which formats a line
//! `fits`. Then `reader` asks `classify` what would be lost by skipping each line that the parser
//! does not take.
//!
//! The other functions are the tests that several formats share.

use super::format::TextFormat;
use super::picture::{self, PictureStyle};
use super::{apgcode, cell_list, dblife, life105, life106, macrocell, rle, soup_name};

/// A way in which a line can look like the cells of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The line is cells, with no flaw: `.O.`
    Exact,
    /// The line is cells, perhaps with typos: `.O?.`
    Loose,
    /// One field or word of the line is cells, whatever the rest is: `row 1: .O.`
    Partial,
}

impl TextFormat {
    /// Whether a line fits this format in that way. Each format's module has the test for it.
    pub fn fits(self, text: &str, fit: Fit) -> bool {
        match self {
            Self::Rle => rle::fits(text, fit),
            Self::Picture(style) => style.fits(text, fit),
            Self::DbLife => dblife::fits(text, fit),
            Self::Life105 => life105::fits(text, fit),
            Self::Life106 => life105::fits(text, fit) || life106::fits(text, fit),
            Self::Coordinates => life106::fits(text, fit),
            Self::CellList => cell_list::fits(text, fit),
            Self::Macrocell => macrocell::fits(text, fit),
            Self::MCell => fit != Fit::Partial && rle::fits(text, fit),
            Self::Apgcode => apgcode::fits(text, fit),
            Self::SoupName => soup_name::fits(text, fit),
        }
    }
}

/// What would be lost by skipping a line of a text whose pattern has a known format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineClass {
    /// The line could be cells of that pattern, perhaps damaged.
    OwnCells,
    /// The line could be the header or the cells of a pattern in another format.
    OtherPattern,
    /// No live cell: the line is prose, a comment, a row of dead cells, or blank.
    NoCells,
}

pub fn classify(text: &str, format: TextFormat) -> LineClass {
    if could_belong_to(format, text) {
        LineClass::OwnCells
    } else if could_be_any_pattern(text) {
        LineClass::OtherPattern
    } else {
        LineClass::NoCells
    }
}

fn could_belong_to(format: TextFormat, text: &str) -> bool {
    if !is_comment(text) {
        return !is_dead_row(text)
            && (format.fits(text, Fit::Loose) || format.fits(text, Fit::Partial));
    }
    // `#` also starts a spreadsheet's errors, and some people draw with it.
    match format {
        _ if !text.starts_with('#') => false,
        TextFormat::Picture(style) if style.is_row_with_hashes(text) => true,
        _ => has_missing_value(text) && format.fits(text, Fit::Partial),
    }
}

fn could_be_any_pattern(text: &str) -> bool {
    if TextFormat::of_header(text).is_some() {
        return true;
    }
    if is_comment(text) || has_no_live_cell(text) {
        return false;
    }
    let is_whole_rle = |word: &str| word.contains('$') && rle::fits(word, Fit::Exact);
    fits_some_format(text)
        || rle::fits(text, Fit::Loose)
        || (cell_list::opens_list(text) && text.contains(','))
        || PictureStyle::PLAINTEXT.fits(text, Fit::Loose)
        || text.split([' ', '(', '"', ':']).any(is_whole_rle)
}

/// Whether a line is an exact fit for one of the formats that need no header.
pub fn fits_some_format(text: &str) -> bool {
    TextFormat::WITHOUT_HEADER
        .into_iter()
        .any(|format| match format {
            TextFormat::Picture(_) => picture::is_row(text),
            // Any line of numbers fits a list, so it counts only after the list's opening bracket.
            TextFormat::CellList => false,
            _ => format.fits(text, Fit::Exact),
        })
}

/// Whether a line is only a dead row, or the brackets that open a matrix or a viewer script.
pub fn has_no_live_cell(text: &str) -> bool {
    is_dead_row(text) || text == "[["
}

/// Whether a line is something like `...` or `-----`.
fn is_dead_row(text: &str) -> bool {
    text.len() > 1
        && ['.', '-', '_']
            .iter()
            .any(|&symbol| text.chars().all(|c| c == symbol))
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

/// Whether a line starts with three different letters or more, which are not just those of RLE.
pub fn starts_with_word(line: &str) -> bool {
    const LONGEST_WORD: usize = 24;
    // Every line of a large file comes here, and `split` is several times slower.
    let first = &line[..memchr::memchr(b' ', line.as_bytes()).unwrap_or(line.len())];
    if first.len() > LONGEST_WORD || first.contains('$') {
        return false;
    }
    let mut letters: Vec<char> = first.chars().take_while(|c| c.is_alphabetic()).collect();
    letters.sort_unstable();
    letters.dedup();
    letters.len() >= 3 && letters.iter().any(|&c| !"boxyzABCDEF".contains(c))
}

/// Whether a line is in an alphabet, apart from typos: at least half of its symbols are known, and
/// it does not start with a word.
pub fn is_mostly(line: &str, is_known: impl Fn(char) -> bool) -> bool {
    let symbols = line.chars().filter(|symbol| !symbol.is_whitespace());
    let known = symbols.clone().filter(|&symbol| is_known(symbol)).count();
    known > 0 && 2 * known >= symbols.count() && !starts_with_word(line)
}

/// Whether a table's row has a field such as `#N/A` or `NaN`, which a program wrote in place of a
/// missing number.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_classed_by_the_format_of_the_pattern_beside_it() {
        let plaintext = TextFormat::Picture(PictureStyle::PLAINTEXT);
        for (text, format, class) in [
            (".O?.", plaintext, LineClass::OwnCells),
            ("row 1: .O.", plaintext, LineClass::OwnCells),
            ("bo$2bo$3o!", plaintext, LineClass::OtherPattern),
            ("bo$2bo$3o!", TextFormat::Rle, LineClass::OwnCells),
            ("#N/A,3", TextFormat::Coordinates, LineClass::OwnCells),
            ("#C 1,3", TextFormat::Coordinates, LineClass::NoCells),
            ("Thanks for looking", plaintext, LineClass::NoCells),
        ] {
            assert_eq!(classify(text, format), class, "{text}");
        }
    }

    #[test]
    fn words_and_rules_of_dashes_cannot_be_cells() {
        for text in ["Hi,", "Look, bob!", "-----", "...", "It costs $5", "1 of 2"] {
            assert!(!could_be_any_pattern(text), "{text}");
        }
    }

    #[test]
    fn a_typo_or_words_round_them_do_not_hide_cells() {
        for text in [".O?.", "b?o$3o", "Also bo$2bo$3o! here", "3 -4", "@ @"] {
            assert!(could_be_any_pattern(text), "{text}");
        }
    }
}
