//! How much of a drawing can be alive, where black and white could each be the background.

/// Whether so much black can be taken for the live cells, as custom has it. Past two fifths it may
/// as well be the background, except in a drawing that is cut close round a small object.
pub fn is_plausibly_alive(black: u64, white: u64, rows: u64) -> bool {
    const MOST_ROWS_OF_SMALL_OBJECT: u64 = 4;
    if rows <= MOST_ROWS_OF_SMALL_OBJECT {
        black <= 2 * white
    } else {
        3 * black <= 2 * white
    }
}
