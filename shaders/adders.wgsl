// One generation of one row, 32 cells to a word, by bit adders. It is for a totalistic rule.
// In: a row and the sums of its neighbouring rows. Out: the next row. No uniform.
// `next_state`, the rule's circuit, is written by src/engine/gpu/step/kernel.rs.
//
// A word holds one binary digit of 32 separate sums. Each row is first added across:
//
//     west     0 1 1 0        ones   1 0 1 1
//     centre   1 1 1 0   ->   twos   0 1 1 0        (1, 2, 3 and 1 live cells)
//     east     0 0 1 1
//
// Three such sums, added down, count the 3x3 block about each cell. A row's sum is made once and
// used for the rows above it, at it and below it.

// What a kernel keeps of three cells side by side.
alias Line = Sum;

// `beyond.x` has the cell to the west in its top bit, `beyond.y` the one to the east in its lowest.
// `word` is always a constant, so the compiler keeps only its case.
fn line_of(row: Row, beyond: vec2u, word: i32) -> Line {
    let first = Row(row[0], row[0], row[2], row[2], west_of_halo(row));
    let second = Row(row[1], row[1], row[3], row[3], east_of_halo(row));
    let third = Row(west_of(row, beyond), row[2], row[1], east_of(row, beyond), row[HALO]);
    return add(first[word], second[word], third[word]);
}

fn line_across(west: u32, middle: u32, east: u32) -> Line {
    return add(west, middle, east);
}

// Two rows in turn can start with the same pair of sums, and share that half of the adder.
// `pairs_with_next` is a constant.
fn next_word(alive: u32, above: Line, level: Line, below: Line, pairs_with_next: bool) -> u32 {
    if pairs_with_next {
        return add_down(alive, level, below, above);
    }
    return add_down(alive, above, level, below);
}

fn add_down(alive: u32, a: Sum, b: Sum, c: Sum) -> u32 {
    let low = add(a.ones, b.ones, c.ones);
    let high = add(a.twos, b.twos, c.twos);
    // The block holds low.ones + 2 * (low.twos + high.ones) + 4 * high.twos live cells.
    return next_state(alive, low.ones, low.twos, high.ones, high.twos);
}
