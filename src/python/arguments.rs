//! Python's plain values as ours, and back.

use crate::api::own_budget;
use crate::life::{Bitmap, Cell, Error, Rect, Result, Size, Topology, shortened};
use clap::ValueEnum;

/// x, y, width and height.
pub type Area = (i64, i64, i64, i64);

pub fn rect_of((x, y, width, height): Area) -> Rect {
    Rect::at(Cell::new(x, y), width, height)
}

pub fn area_of(rect: Rect) -> Area {
    (rect.left, rect.top, rect.width(), rect.height())
}

pub fn bitmap_of(area: Area, bits: &[u8]) -> Result<Bitmap> {
    Bitmap::new(rect_of(area), bits.to_vec())
}

/// Refuses an answer whose Python objects would take more `bytes` than the default budget.
pub fn check_fits(bytes: u128, what: &'static str) -> Result<()> {
    let bytes = u64::try_from(bytes).unwrap_or(u64::MAX);
    own_budget().check(bytes, what)
}

/// An array takes a byte for each cell.
pub fn check_array_fits(area: Area) -> Result<()> {
    check_fits(rect_of(area).area(), "the array")
}

pub fn sides_of(topology: Topology) -> Option<(u64, u64)> {
    topology.size().map(Size::into)
}

pub fn pairs_of(cells: &[Cell]) -> Vec<(i64, i64)> {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

/// One of the words that the command line takes for the same option.
pub fn choice<T: ValueEnum>(option: &str, word: &str) -> Result<T> {
    let ignores_case = true;
    T::from_str(word, ignores_case).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let words: Vec<String> = values.map(|value| value.get_name().into()).collect();
        Error::invalid(format!(
            "{option} cannot be '{}': it is one of {}",
            shortened(word),
            words.join(", ")
        ))
    })
}

/// An answer with the fields that the command line's `--json` gives it.
pub fn json_of(answer: &impl serde::Serialize) -> String {
    serde_json::to_string(answer).expect("an answer has only numbers, strings and lists")
}
