//! The end of lesson 3: how a GPU counts the neighbours of 32 cells at once.

use super::stones::Stones;
use super::widgets::heading;
use crate::engine::sparse::{self, LiveCells};
use crate::life::{Cell, Rule};
use egui::{RichText, Ui};

/// The column of a word's lowest bit, which puts the origin in the word's middle.
const FIRST_COLUMN: i64 = -16;

pub fn show(ui: &mut Ui, stones: &Stones, row: i64) {
    heading(ui, "32 cells at once");
    ui.label(
        "A GPU keeps 32 cells in one word, a bit each. Shifting a word lines every cell up with \
         its neighbour, and two lines of logic then add three words, in all 32 places at once:",
    );
    ui.label(RichText::new("ones = a ^ b ^ c\ntwos = (a & b) | ((a ^ b) & c)").monospace());
    ui.label(format!(
        "Here is row {row} of the board; point at another to change it."
    ));
    ui.label(RichText::new(worked_example(stones, row).join("\n")).monospace());
    ui.label(
        "The same adder then sums the rows above and below, and a few more gates apply the rule. \
         That is about twenty operations for 32 cells, with no loop and no branch, on thousands \
         of words at a time.",
    );
}

/// The words that go into the adder and come out of it, and the row's next generation.
fn worked_example(stones: &Stones, row: i64) -> [String; 6] {
    let west = word_at(&stones.live, FIRST_COLUMN - 1, row);
    let own = word_at(&stones.live, FIRST_COLUMN, row);
    let east = word_at(&stones.live, FIRST_COLUMN + 1, row);
    let next = sparse::step(&stones.live, Rule::LIFE, stones.topology);
    [
        draw_word("west", west),
        draw_word("the row", own),
        draw_word("east", east),
        draw_word("ones", west ^ own ^ east),
        draw_word("twos", (west & own) | ((west ^ own) & east)),
        draw_word("next", word_at(&next, FIRST_COLUMN, row)),
    ]
}

/// 32 cells of a row, with the leftmost in the lowest bit.
fn word_at(cells: &LiveCells, first_column: i64, row: i64) -> u32 {
    let mut word = 0;
    for bit in 0..u32::BITS {
        if cells.contains(&Cell::new(first_column + i64::from(bit), row)) {
            word |= 1 << bit;
        }
    }
    word
}

fn draw_word(name: &str, word: u32) -> String {
    let mut line = format!("{name:<8}");
    for bit in 0..u32::BITS {
        let is_set = word & (1 << bit) != 0;
        line.push(if is_set { '1' } else { '.' });
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_along_a_blinker_are_1_2_3_2_1() {
        let expected = [
            "west    ................111.............",
            "the row ...............111..............",
            "east    ..............111...............",
            "ones    ..............1.1.1.............",
            "twos    ...............111..............",
            "next    ................1...............",
        ];
        assert_eq!(worked_example(&Stones::of_pattern("blinker"), 0), expected);
    }
}
