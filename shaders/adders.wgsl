// One generation of one row, 32 cells to a word, by bit adders.
// In: a row and the sums of its neighbouring rows. Out: the next row. No uniform.
// `next_state`, the rule's circuit, is written by src/engine/gpu/step/circuit.rs.
//
// A word holds one binary digit of 32 separate sums. Each row is first added across:
//
//     west     0 1 1 0        ones   1 0 1 1
//     centre   1 1 1 0   ->   twos   0 1 1 0        (1, 2, 3 and 1 live cells)
//     east     0 0 1 1
//
// Three such sums, added down, count the 3x3 block about each cell. A row's sum is made once and
// used for the rows above it, at it and below it.

// Words 0 to 3 are a texel's 128 cells. Word 4 is the halo, the 16 cells on each side that reach
// them within 16 generations: its low half follows them on the east, and its high half leads up to
// them on the west. Where the halves meet they spoil each other, by one cell a generation.
alias Row = array<u32, 5>;
const HALO = 4;

fn row_of(cells: vec4u, halo: u32) -> Row {
    return Row(cells.x, cells.y, cells.z, cells.w, halo);
}

fn cells_of(row: Row) -> vec4u {
    return vec4u(row[0], row[1], row[2], row[3]);
}

struct Sum {
    ones: u32,
    twos: u32,
}

// What is made of the first two alone is shared with any other sum that starts with them.
fn add(a: u32, b: u32, c: u32) -> Sum {
    return Sum((a ^ b) ^ c, (a & b) | ((a ^ b) & c));
}

// `beyond.x` has the cell to the west in its top bit, `beyond.y` the one to the east in its lowest.
// `word` is always a constant, so the compiler keeps only its case.
fn add_across(row: Row, beyond: vec2u, word: i32) -> Sum {
    let halo_west = (row[HALO] << 1u) | (row[3] >> 31u);
    let halo_east = (row[HALO] >> 1u) | (row[0] << 31u);
    let west = (row[3] << 1u) | (beyond.x >> 31u);
    let east = (row[0] >> 1u) | (beyond.y << 31u);
    let first = Row(row[0], row[0], row[2], row[2], halo_west);
    let second = Row(row[1], row[1], row[3], row[3], halo_east);
    let third = Row(west, row[2], row[1], east, row[HALO]);
    return add(first[word], second[word], third[word]);
}

// `a`, `b` and `c` are the sums across a word and the words above and below it, in any order.
fn next_word(alive: u32, a: Sum, b: Sum, c: Sum) -> u32 {
    let low = add(a.ones, b.ones, c.ones);
    let high = add(a.twos, b.twos, c.twos);
    // The block holds low.ones + 2 * (low.twos + high.ones) + 4 * high.twos live cells.
    return next_state(alive, low.ones, low.twos, high.ones, high.twos);
}
