//! A picture's layout and symbols, as its rows show them.

use super::layout::RowLayout;
use super::symbols::{PLAINTEXT_LIVE, Symbols, is_dead, is_live};
use crate::formats::text::classify::{Fit, has_missing_value, is_comment, is_mostly, split_tag};
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PictureStyle {
    pub(super) layout: RowLayout,
    pub(super) symbols: Symbols,
    /// Where a space is a dead cell, the indent that all rows share.
    pub(super) margin: usize,
    pub(super) doubling: Doubling,
}

/// Whether each cell is drawn as two symbols, which makes it square in a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubling {
    No,
    InDoubt,
    Yes,
}

/// The different symbols of a row, unless it has more than a picture can.
fn symbols_in(row: &str, layout: RowLayout) -> Option<Vec<char>> {
    let mut found = Vec::new();
    for cell in layout.cells(row) {
        let symbol = cell?;
        if found.contains(&symbol) {
            continue;
        }
        found.push(symbol);
        let is_plaintext = |&symbol: &char| symbol == '.' || PLAINTEXT_LIVE.contains(symbol);
        if found.len() > 2 && !found.iter().all(is_plaintext) {
            return None;
        }
    }
    Some(found)
}

/// Whether a line could be a row of some picture.
pub fn is_row(text: &str) -> bool {
    let fits = |layout: RowLayout| layout.shows_in(text) && symbols_in(text, layout).is_some();
    !text.is_empty() && split_tag(text).is_none() && RowLayout::ALL.into_iter().any(fits)
}

fn indent_of(row: &str) -> usize {
    row.len() - row.trim_start().len()
}

impl PictureStyle {
    pub const PLAINTEXT: Self = Self {
        layout: RowLayout::Packed,
        symbols: Symbols {
            dead: Some('.'),
            live: Some('O'),
        },
        margin: 0,
        doubling: Doubling::No,
    };

    /// The style that most of these lines fit. They have their indents.
    ///
    /// A line that starts with `#` or `!` is a row only if the others leave room for that symbol.
    pub fn of(lines: &[&str]) -> Option<Self> {
        let mut rows = lines.to_vec();
        rows.retain(|line| is_row(line.trim_start()));
        let is_comment = |row: &str| is_comment(row.trim_start());
        let others: String = rows
            .iter()
            .copied()
            .filter(|row| !is_comment(row))
            .collect();
        let has_live_symbol = others.contains(is_live);
        rows.retain(|row| match row.trim_start().chars().next() {
            Some('#') => others.contains('#') || !has_live_symbol,
            Some('!') => others.contains('!') && !has_live_symbol,
            _ => true,
        });

        let styles = RowLayout::ALL.map(|layout| Self::with_layout(layout, &rows));
        let fitting = |style: &Self| {
            rows.iter()
                .filter(|row| style.fits(row, Fit::Exact))
                .count()
        };
        let styles = styles.into_iter().flatten();
        let mut style = styles.min_by_key(|style| Reverse(fitting(style)))?;
        rows.retain(|row| style.fits(row.trim_start(), Fit::Exact));
        style.doubling = style.doubling_of(&rows);
        Some(style)
    }

    /// Whether each cell is drawn as two symbols. A pattern of 2×2 blocks has its symbols in twos
    /// as well, but then each live symbol also has another above or below it. Terminal programs
    /// double the solid block, and seldom other symbols.
    fn doubling_of(self, rows: &[&str]) -> Doubling {
        let is_published = self.symbols.dead == Some('.')
            && self.symbols.live.is_some_and(|live| "O*".contains(live));
        let is_narrow = |live: &char| live.is_ascii() || "•●■▓█".contains(*live);
        let Some(live) = self.symbols.live.filter(is_narrow) else {
            return Doubling::No;
        };
        if self.layout != RowLayout::Packed || is_published || self.is_matrix() {
            return Doubling::No;
        }
        let cells_of = |row: &&str| -> Vec<bool> {
            let indent = match self.symbols.dead {
                Some(' ') => self.margin,
                _ => indent_of(row),
            };
            let symbols = row.chars().skip(indent);
            symbols.map(|symbol| symbol == live).collect()
        };
        let rows: Vec<Vec<bool>> = rows.iter().map(cells_of).collect();
        let is_in_twos = |row: &Vec<bool>| {
            let is_equal_pair = |pair: &[bool]| pair.len() == 2 && pair[0] == pair[1];
            row.chunks(2).all(is_equal_pair)
        };
        if !rows.iter().all(is_in_twos) {
            return Doubling::No;
        }

        let is_alive =
            |x: usize, y: usize| rows.get(y).is_some_and(|row| row.get(x) == Some(&true));
        let has_vertical_neighbour =
            |x, y: usize| is_alive(x, y + 1) || (y > 0 && is_alive(x, y - 1));
        let could_be_single = rows.len() == 1
            || (0..rows.len()).all(|y| {
                (0..rows[y].len()).all(|x| !is_alive(x, y) || has_vertical_neighbour(x, y))
            });
        match ("▓█".contains(live), could_be_single) {
            (true, false) => Doubling::Yes,
            (false, true) => Doubling::No,
            (true, true) | (false, false) => Doubling::InDoubt,
        }
    }

    /// The style of this layout whose two symbols are in the most rows.
    fn with_layout(layout: RowLayout, rows: &[&str]) -> Option<Self> {
        if !rows.iter().any(|row| layout.shows_in(row)) {
            return None;
        }
        let mut rows_by_symbol: BTreeMap<char, usize> = BTreeMap::new();
        for row in rows {
            for symbol in symbols_in(row, layout).unwrap_or_default() {
                *rows_by_symbol.entry(symbol).or_default() += 1;
            }
        }
        let mut ranked: Vec<char> = rows_by_symbol.keys().copied().collect();
        ranked.sort_by_cached_key(|&symbol| {
            let cells: usize = rows.iter().map(|row| row.matches(symbol).count()).sum();
            Reverse((symbol == '.', rows_by_symbol[&symbol], cells))
        });
        let first = *ranked.first()?;
        let mut second = ranked.get(1).copied();

        let margin = rows.iter().map(|row| indent_of(row)).min()?;
        let is_indented_unevenly = rows.iter().any(|row| indent_of(row) > margin);
        match (layout, second) {
            (RowLayout::Packed, None) if is_indented_unevenly => second = Some(' '),
            // The gaps in `* *` are dead cells, but those in `1 1 1` are not.
            (RowLayout::Spaced, None) if !first.is_ascii_digit() => return None,
            _ => {}
        }
        let symbols = Symbols::of(first, second);
        Some(Self {
            layout,
            symbols,
            margin: if symbols.dead == Some(' ') { margin } else { 0 },
            doubling: Doubling::No,
        })
    }

    pub fn fits(self, text: &str, fit: Fit) -> bool {
        match fit {
            Fit::Exact => self.has_only_own_symbols(text),
            Fit::Loose => self.has_only_own_symbols(text) || self.has_mostly_own_symbols(text),
            Fit::Partial => self.has_some_cells(text),
        }
    }

    fn has_only_own_symbols(self, text: &str) -> bool {
        let is_known =
            |cell: Option<char>| cell.is_some_and(|symbol| self.symbols.contains(symbol));
        !text.is_empty() && self.layout.cells(text).all(is_known)
    }

    fn has_mostly_own_symbols(self, text: &str) -> bool {
        let is_known = |symbol| {
            self.symbols.contains(symbol)
                || self.layout.is_punctuation(symbol)
                || (self.is_matrix() && symbol == '0')
        };
        split_tag(text).is_none() && is_mostly(text, is_known)
    }

    /// Whether a line has a table's punctuation, and a cell or a missing value among it; or is a
    /// row with a label before or after it.
    fn has_some_cells(self, text: &str) -> bool {
        let is_table = matches!(self.layout, RowLayout::Separated(_) | RowLayout::Bracketed);
        let is_cell = |symbol: char| symbol != ' ' && self.symbols.contains(symbol);
        let mut symbols = self.layout.cells(text).flatten();
        (is_table && self.layout.shows_in(text) && symbols.any(is_cell))
            || (self.is_matrix() && has_missing_value(text))
            || self.has_label(text)
    }

    fn has_label(self, text: &str) -> bool {
        let is_row = |word: &str| {
            let has_live_cell = self.symbols.live.is_some_and(|live| word.contains(live));
            word.len() > 1 && has_live_cell && self.fits(word, Fit::Exact)
        };
        let mut words = text.split_whitespace();
        let mut ends = words.next().into_iter().chain(words.next_back());
        self.layout == RowLayout::Packed && ends.any(is_row)
    }

    /// Whether a line that starts as a comment does could be a row with `#` for one of its symbols.
    pub fn is_row_with_hashes(self, text: &str) -> bool {
        let others = text.replace('#', "");
        let is_like_row = self.fits(text, Fit::Loose)
            || self.fits(&others, Fit::Exact)
            || Self::PLAINTEXT.fits(&others, Fit::Exact);
        is_like_row && split_tag(text).is_none() && !text.contains(' ')
    }

    /// Whether a program wrote the picture, with every dead cell in its place.
    pub fn is_matrix(self) -> bool {
        match self.layout {
            RowLayout::Bracketed => true,
            RowLayout::Separated(_) => self.symbols.dead != Some(' '),
            RowLayout::Spaced | RowLayout::Packed => self.symbols.live == Some('1'),
        }
    }

    /// Whether an empty line is a break in the picture: neither a dead row, nor mere layout.
    pub fn is_broken_by_empty_line(self) -> bool {
        self.is_matrix() && self.layout != RowLayout::Bracketed
    }

    pub fn has_only_zeros_and_ones(self) -> bool {
        let Symbols { dead, live } = self.symbols;
        dead.is_none_or(|dead| dead == '0') && live.is_none_or(|live| live == '1')
    }

    pub fn is_in_doubt(self) -> bool {
        self.symbols.are_in_doubt()
    }

    /// Whether the picture has a live cell, and its symbols are ones that people often draw with.
    pub fn is_usual(self) -> bool {
        self.symbols.dead.is_none_or(is_dead) && self.symbols.live.is_some_and(is_live)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn style_of(text: &str) -> (RowLayout, String) {
        let style = PictureStyle::of(&text.lines().collect::<Vec<_>>()).unwrap();
        let symbols = [style.symbols.dead, style.symbols.live];
        (style.layout, symbols.into_iter().flatten().collect())
    }

    #[test]
    fn a_space_is_a_dead_cell_only_beside_one_other_symbol() {
        assert_eq!(style_of("* *\n * "), (RowLayout::Packed, " *".into()));
        assert_eq!(style_of("* . *\n. * ."), (RowLayout::Spaced, ".*".into()));
        assert_eq!(style_of("1 1 1"), (RowLayout::Spaced, "1".into()));
    }

    #[test]
    fn a_hash_is_a_cell_unless_the_other_rows_have_a_live_symbol() {
        assert_eq!(style_of("...\n###"), (RowLayout::Packed, ".#".into()));
        assert_eq!(style_of("###\n.O."), (RowLayout::Packed, ".O".into()));
    }
}
