//! The last panel of lesson 3: how a GPU counts the neighbours of 32 cells at once.

use super::heading;
use super::stones::Stones;
use crate::engine::sparse;
use crate::life::{Cell, Rule};
use egui::{RichText, Ui};

const FIRST_COLUMN: i64 = -16;

pub fn show(ui: &mut Ui, stones: &Stones) {
    heading(ui, "32 cells at once");
    ui.label("A GPU keeps 32 cells in one word, a bit each. Shifting a word lines every cell up with its neighbour, and two lines of logic then add three words, in all 32 places at once:");
    ui.label(RichText::new("ones = a ^ b ^ c\ntwos = (a & b) | ((a ^ b) & c)").monospace());
    let (middle, next) = (
        stones.picked.unwrap_or_default().y,
        sparse::step(&stones.live, Rule::LIFE, stones.topology),
    );
    ui.label(format!(
        "Here is row {middle} of the board; point at another to change it."
    ));
    let word = |cells: &sparse::LiveCells, y: i64, shift: i64| {
        (0..32).fold(0u32, |word, bit| {
            word | u32::from(cells.contains(&Cell::new(FIRST_COLUMN + bit + shift, y))) << bit
        })
    };
    let [west, own, east] = [-1, 0, 1].map(|shift| word(&stones.live, middle, shift));
    let rows = [
        ("west", west),
        ("the row", own),
        ("east", east),
        ("ones", west ^ own ^ east),
        ("twos", (west & own) | ((west ^ own) & east)),
        ("next", word(&next, middle, 0)),
    ];
    let drawn = rows.map(|(name, word)| {
        format!(
            "{name:<8}{}",
            (0..32)
                .map(|bit| if word >> bit & 1 == 1 { '1' } else { '.' })
                .collect::<String>()
        )
    });
    ui.label(RichText::new(drawn.join("\n")).monospace());
    ui.label("The same adder then sums the rows above and below, and a few more gates apply the rule. That is about twenty operations for 32 cells, with no loop and no branch, on thousands of words at a time.");
}
