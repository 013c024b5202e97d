//! Which of a picture's symbols is alive: the one with more ink.

/// Symbols that people use for dead cells and for live ones, each from the emptiest to the fullest.
const DEAD: &str = " .·˙,_-0b░□○◦▫◻◽☐⬜⚪";
const LIVE: &str = "1+oOxX*A@#•●■▪◼◾▓█⚫⬛🟥🟧🟨🟩🟦🟪🟫🔴🟢🔵";
/// Beside `.`, the published files use all of these for a live cell.
pub const PLAINTEXT_LIVE: &str = "O*oX";

/// A symbol is missing if the picture has not shown it yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    pub dead: Option<char>,
    pub live: Option<char>,
}

pub fn is_dead(symbol: char) -> bool {
    DEAD.contains(symbol)
}

pub fn is_live(symbol: char) -> bool {
    LIVE.contains(symbol)
}

/// A symbol that is in neither list ranks between the two.
fn ink(symbol: char) -> usize {
    let as_live = LIVE.find(symbol).map(|place| DEAD.len() + 1 + place);
    DEAD.find(symbol).or(as_live).unwrap_or(DEAD.len())
}

impl Symbols {
    /// `first` is the commoner symbol, and is taken as dead if the two have the same ink.
    pub fn of(first: char, second: Option<char>) -> Self {
        let (dead, live) = match second {
            None if is_dead(first) => (Some(first), None),
            None => (None, Some(first)),
            Some(second) if ink(second) < ink(first) => (Some(second), Some(first)),
            Some(second) => (Some(first), Some(second)),
        };
        Self { dead, live }
    }

    pub fn contains(self, symbol: char) -> bool {
        self.dead == Some(symbol) || self.live == Some(symbol) || self.is_other_live(symbol)
    }

    /// Whether it is a second spelling of a live cell in plaintext.
    pub fn is_other_live(self, symbol: char) -> bool {
        let is_plaintext = |live: char| live != symbol && PLAINTEXT_LIVE.contains(live);
        self.dead == Some('.')
            && PLAINTEXT_LIVE.contains(symbol)
            && self.live.is_some_and(is_plaintext)
    }

    /// Takes `symbol` as the missing dead or live symbol, if it could be that.
    pub fn admit(&mut self, symbol: char) {
        if self.dead.is_none() && is_dead(symbol) && symbol != ' ' {
            self.dead = Some(symbol);
        } else if self.live.is_none() && !is_dead(symbol) {
            self.live = Some(symbol);
        }
    }

    /// Black emoji look the same on any page, so on a dark one people use them for the background.
    pub fn has_live_emoji_that_may_be_background(self) -> bool {
        self.dead.is_some() && matches!(self.live, Some('⬛' | '⚫'))
    }

    /// Whether somebody could well have meant them the other way round.
    pub fn are_in_doubt(self) -> bool {
        match (self.dead, self.live) {
            (Some(' '), _) | (Some('.'), Some('0')) | (_, None) => false,
            (Some(dead), Some(live)) => !is_dead(dead) || is_dead(live),
            (None, Some(live)) => !is_live(live),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fuller_symbol_is_alive_whichever_is_commoner() {
        for (dead, live) in [('.', '#'), ('0', '1'), ('.', '0'), (' ', '.'), ('-', 'Q')] {
            for symbols in [Symbols::of(dead, Some(live)), Symbols::of(live, Some(dead))] {
                assert_eq!(symbols.live, Some(live));
                assert!(!symbols.are_in_doubt(), "{symbols:?}");
            }
        }
    }

    #[test]
    fn two_of_one_kind_or_of_no_known_kind_are_in_doubt() {
        for (dead, live) in [('o', 'x'), ('.', '-'), ('p', 'q'), ('~', '#')] {
            let symbols = Symbols::of(dead, Some(live));
            assert_eq!(symbols.live, Some(live));
            assert!(symbols.are_in_doubt(), "{symbols:?}");
        }
    }
}
