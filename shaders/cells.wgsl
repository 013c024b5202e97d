// One generation of one row under a rule that minds which neighbours are alive. It takes the place
// of adders.wgsl: where that keeps the sum of three cells, this keeps the cells.
// In: three rows. Out: the next row. No uniform.
// `next_state`, the rule's circuit, is written by src/engine/gpu/step/kernel.rs.

// A word of cells, with the western and the eastern neighbour of each.
struct Line {
    west: u32,
    middle: u32,
    east: u32,
}

// `beyond.x` has the cell to the west in its top bit, `beyond.y` the one to the east in its lowest.
// `word` is always a constant, so the compiler keeps only its case.
fn line_of(row: Row, beyond: vec2u, word: i32) -> Line {
    let west = Row(west_of(row, beyond), row[0], row[1], row[2], west_of_halo(row));
    let east = Row(row[1], row[2], row[3], east_of(row, beyond), east_of_halo(row));
    return Line(west[word], row[word], east[word]);
}

fn line_across(west: u32, middle: u32, east: u32) -> Line {
    return Line(west, middle, east);
}

fn next_word(alive: u32, above: Line, level: Line, below: Line, pairs_with_next: bool) -> u32 {
    return next_state(above.west, above.middle, above.east, level.west, level.middle, level.east, below.west, below.middle, below.east);
}
