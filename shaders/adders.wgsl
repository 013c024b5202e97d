// One generation of one row, 32 cells to a word, by bit adders.
// In: a row and the sums of its neighbouring rows. Out: the next row. No uniform.
// `next_state`, the rule's circuit, is written by src/engine/gpu/circuit.rs.
//
// A word holds one binary digit of 32 separate sums. Each row is first added across:
//
//     west     0 1 1 0        ones   1 0 1 1
//     centre   1 1 1 0   ->   twos   0 1 1 0        (1, 2, 3 and 1 live cells)
//     east     0 0 1 1
//
// Three such sums, added down, count the 3x3 block about each cell. A row's sum is made once and
// used for the rows above it, at it and below it.

// 128 cells, and the 16 on each side that reach them within 16 generations.
struct Row {
    cells: vec4u,
    // Bits 0 to 15 follow the cells on the east, bits 16 to 31 lead up to them on the west. Where
    // the halves meet they spoil each other, by one cell a generation.
    halo: u32,
}

struct Sum {
    ones: vec4u,
    twos: vec4u,
}

struct RowSum {
    cells: Sum,
    halo: Sum,
}

// What is made of the first two alone is shared with any other sum that starts with them.
fn add(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    return Sum((a ^ b) ^ c, (a & b) | ((a ^ b) & c));
}

// `beyond.x` has the cell to the west in its top bit, `beyond.y` the one to the east in its lowest.
fn add_across(row: Row, beyond: vec2u) -> RowSum {
    let c = row.cells;
    let west = (c.w << 1u) | (beyond.x >> 31u);
    let east = (c.x >> 1u) | (beyond.y << 31u);
    let halo_west = (row.halo << 1u) | (c.w >> 31u);
    let halo_east = (row.halo >> 1u) | (c.x << 31u);
    return RowSum(
        add(c.xxzz, c.yyww, vec4u(west, c.z, c.y, east)),
        add(vec4u(halo_west), vec4u(halo_east), vec4u(row.halo)),
    );
}

fn add_down(alive: vec4u, a: Sum, b: Sum, c: Sum) -> vec4u {
    let low = add(a.ones, b.ones, c.ones);
    let high = add(a.twos, b.twos, c.twos);
    // The block holds low.ones + 2 * (low.twos + high.ones) + 4 * high.twos live cells.
    return next_state(alive, low.ones, low.twos, high.ones, high.twos);
}

// `a`, `b` and `c` are the sums of the row and its two neighbours, in any order.
fn next_row(row: Row, a: RowSum, b: RowSum, c: RowSum) -> Row {
    return Row(add_down(row.cells, a.cells, b.cells, c.cells), add_down(vec4u(row.halo), a.halo, b.halo, c.halo).x);
}
