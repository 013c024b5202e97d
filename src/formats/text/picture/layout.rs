//! How a picture's cells are set out on a line.

pub const OPENING_BRACKETS: [char; 2] = ['[', '{'];
pub const CLOSING_BRACKETS: [char; 2] = [']', '}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowLayout {
    /// `[[0, 1], [1, 0]]`, where a row ends at its bracket and not with its line.
    Bracketed,
    /// `0,1,0`, as a spreadsheet saves it. An empty field is a space, and the last is left out.
    Separated(char),
    /// `0 1 0`
    Spaced,
    /// `.O.`
    Packed,
}

impl RowLayout {
    /// Where several fit, the first is meant.
    pub const ALL: [Self; 7] = [
        Self::Bracketed,
        Self::Separated(','),
        Self::Separated(';'),
        Self::Separated('\t'),
        Self::Separated('|'),
        Self::Spaced,
        Self::Packed,
    ];

    /// Whether a row shows this layout's punctuation.
    pub fn shows_in(self, row: &str) -> bool {
        match self {
            Self::Bracketed => row.contains(OPENING_BRACKETS) || row.contains(CLOSING_BRACKETS),
            Self::Separated(separator) => row.contains(separator),
            Self::Spaced => row.trim_start().contains(' '),
            Self::Packed => true,
        }
    }

    pub fn is_punctuation(self, symbol: char) -> bool {
        match self {
            Self::Bracketed => "[]{},;\"'".contains(symbol),
            Self::Separated(separator) => symbol == separator || symbol == '"',
            Self::Spaced | Self::Packed => false,
        }
    }

    /// Each cell's symbol, or none for a field that is not one symbol.
    pub fn cells(self, row: &str) -> Box<dyn Iterator<Item = Option<char>> + '_> {
        match self {
            Self::Bracketed => {
                let fields = row.split(move |c: char| c.is_whitespace() || self.is_punctuation(c));
                Box::new(fields.filter(|field| !field.is_empty()).map(symbol_of))
            }
            Self::Separated(separator) => Box::new(row.split_terminator(separator).map(symbol_of)),
            Self::Spaced => Box::new(row.split_whitespace().map(symbol_of)),
            Self::Packed => {
                let symbols = row.trim_start().chars();
                Box::new(symbols.map(|symbol| (!symbol.is_control()).then_some(symbol)))
            }
        }
    }
}

/// Programs write 1 as `1.0`, `1.000e+00` or `True`.
fn symbol_of(field: &str) -> Option<char> {
    let field = field.trim().trim_matches('"');
    let mut symbols = field.chars();
    let first = symbols.next().unwrap_or(' ');
    if symbols.next().is_none() {
        return Some(first);
    }
    let number = if field.contains(['.', 'e', 'E']) && first.is_ascii_digit() {
        field.parse::<f64>().ok()
    } else {
        None
    };
    if number == Some(1.0) || field.eq_ignore_ascii_case("true") {
        Some('1')
    } else if number == Some(0.0) || field.eq_ignore_ascii_case("false") {
        Some('0')
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_same_symbols() {
        for (layout, row) in [
            (RowLayout::Bracketed, " [[0., 1., 0.],"),
            (RowLayout::Separated(';'), "\"0\"; TRUE ;0"),
            (RowLayout::Spaced, "0.000e+00  1.000e+00 0"),
            (RowLayout::Packed, "  010"),
        ] {
            let symbols: Option<String> = layout.cells(row).collect();
            assert_eq!(symbols.as_deref(), Some("010"), "{row}");
        }
    }
}
