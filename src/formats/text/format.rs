//! The text formats that can be read, and what a line by itself says of them.

use super::parser::Parser;
use super::picture::{self, Style};
use super::strings::{is_comment, strip_prefix_ignoring_case};
use super::{apgcode, cell_list, dblife, life105, life106, macrocell, mcell, rle};
use crate::formats::options::ReadOptions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Rle,
    Picture(Style),
    DbLife,
    /// Also XLife, which has no header.
    Life105,
    Life106,
    /// As Life 1.06, without its first line.
    Coordinates,
    CellList,
    Macrocell,
    MCell,
    Apgcode,
}

impl TextFormat {
    /// The format that a line announces.
    pub fn of_header(text: &str) -> Option<Self> {
        const FIRST_LINES: [(&str, TextFormat); 4] = [
            ("[M2]", TextFormat::Macrocell),
            ("#Life 1.05", TextFormat::Life105),
            ("#Life 1.06", TextFormat::Life106),
            ("#MCell", TextFormat::MCell),
        ];
        for (start, format) in FIRST_LINES {
            if strip_prefix_ignoring_case(text, start).is_some() {
                return Some(format);
            }
        }
        rle::is_header(text).then_some(Self::Rle)
    }

    /// Whether a line is cells of this format, with or without some typos.
    pub fn resembles(self, text: &str) -> bool {
        match self {
            Self::Rle | Self::MCell => rle::resembles(text),
            Self::Picture(style) => style.resembles(text),
            Self::DbLife => dblife::resembles(text),
            Self::Life105 | Self::Life106 => life105::resembles(text),
            Self::Coordinates => life106::resembles(text),
            Self::CellList => cell_list::resembles(text),
            Self::Macrocell => macrocell::resembles(text),
            Self::Apgcode => apgcode::find(text).is_some(),
        }
    }

    /// Whether a line has some part that looks like cells, such as one field of a table's row.
    pub fn has_cell_field(self, text: &str) -> bool {
        match self {
            Self::Picture(style) => style.has_cell_field(text),
            Self::Life106 | Self::Coordinates => life106::has_number_field(text),
            Self::Rle => rle::may_have_runs(text),
            Self::DbLife
            | Self::Life105
            | Self::CellList
            | Self::Macrocell
            | Self::MCell
            | Self::Apgcode => false,
        }
    }

    pub fn parser(self, options: &ReadOptions) -> Box<dyn Parser> {
        let budget = &options.budget;
        match self {
            Self::Rle => Box::<rle::Reader>::default(),
            Self::Picture(style) => Box::new(picture::Reader::new(style, options)),
            Self::DbLife => Box::<dblife::Reader>::default(),
            Self::Life105 => Box::new(life105::Reader::of_version_105(budget)),
            Self::Life106 => Box::new(life105::Reader::of_version_106(budget)),
            Self::Coordinates => Box::new(life106::Reader::new(budget)),
            Self::CellList => Box::new(cell_list::Reader::new(budget)),
            Self::Macrocell => Box::new(macrocell::Reader::new(budget)),
            Self::MCell => Box::<mcell::Reader>::default(),
            Self::Apgcode => Box::new(apgcode::Reader),
        }
    }
}

/// Whether a line is flawless cells of some format that needs no header.
pub fn is_cells(text: &str) -> bool {
    rle::is_runs(text)
        || life106::is_line(text)
        || picture::is_row(text)
        || dblife::is_line(text)
        || apgcode::find(text).is_some()
}

/// Whether passing over a line could lose a live cell.
pub fn could_be_cells(text: &str) -> bool {
    if TextFormat::of_header(text).is_some() {
        return true;
    }
    if is_comment(text) || picture::is_dead_row(text) || text == "[[" {
        return false;
    }
    let is_whole_rle = |word: &str| word.contains('$') && rle::is_runs(word);
    is_cells(text)
        || rle::resembles(text)
        || (cell_list::opens_list(text) && text.contains(','))
        || Style::PLAINTEXT.resembles(text)
        || text.split([' ', '(', '"', ':']).any(is_whole_rle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_rules_of_dashes_cannot_be_cells() {
        for text in ["Hi,", "Look, bob!", "-----", "...", "It costs $5", "1 of 2"] {
            assert!(!could_be_cells(text), "{text}");
        }
    }

    #[test]
    fn a_typo_or_words_round_them_do_not_hide_cells() {
        for text in [".O?.", "b?o$3o", "Also bo$2bo$3o! here", "3 -4", "@ @"] {
            assert!(could_be_cells(text), "{text}");
        }
    }
}
