// One generation under a rule of short range, with each binary digit of 32 counts in one word. An
// invocation walks down a strip. It adds the cells that enter the neighbourhood, and takes off
// those that leave.
// In: `source`. Out: `result`.
// Constants: RANGE (below 32), COUNT_BITS, and OLDER_ROWS, which is 2 * RANGE + 1.
// `moved_down` and `favoured_by` are written by src/engine/gpu/planes/sliced.rs.

alias Counts = array<u32, COUNT_BITS>;
// A column's live cells, with a word more on each side.
alias LiveRow = array<u32, COLUMN + 2>;

// The last rows that were loaded, newest first. They start empty, and so the counts start from
// zero.
var<private> rows: array<LiveRow, OLDER_ROWS + 1>;

fn push_row(strip: Strip, y: i32) {
    for (var age = 0; age < OLDER_ROWS; age++) { // unroll
        rows[OLDER_ROWS - age] = rows[OLDER_ROWS - age - 1];
    }
    let own = column_at(strip, y);
    rows[0][0] = in_first_state(states_at(strip.first_word - 1, y));
    for (var w = 0; w < COLUMN; w++) { // unroll
        rows[0][w + 1] = in_first_state(own[w]);
    }
    rows[0][COLUMN + 1] = in_first_state(states_at(strip.first_word + COLUMN, y));
}

// With two states the live cells are all there is, and they are still at hand.
fn middle_column(strip: Strip, y: i32) -> Column {
    if DIGITS > 0 {
        return column_at(strip, y);
    }
    var column: Column;
    for (var w = 0; w < COLUMN; w++) { // unroll
        column[w][0] = rows[RANGE][w + 1];
    }
    return column;
}

// `least` is always a constant, so each bit costs one gate.
fn at_least(counts: Counts, least: u32) -> u32 {
    var cells = ALL;
    for (var bit = 0; bit < COUNT_BITS; bit++) { // unroll
        cells = select(counts[bit] | cells, counts[bit] & cells, ((least >> u32(bit)) & 1u) == 1u);
    }
    return cells;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let strip = strip_of(id);
    var on_board: array<u32, COLUMN>;
    for (var w = 0; w < COLUMN; w++) { // unroll
        on_board[w] = cells_within(visit.board, strip.first_word + w, strip.top);
    }
    var counts: array<Counts, COLUMN>;
    for (var y = strip.top - 2 * RANGE; y < strip.bottom; y++) {
        push_row(strip, y + RANGE);
        counts = moved_down(counts);
        if y >= strip.top {
            var column = middle_column(strip, y);
            for (var w = 0; w < COLUMN; w++) { // unroll
                column[w] = aged(column[w], favoured_by(counts[w], column[w][0]) & on_board[w]);
            }
            store_column(strip, y, column);
        }
    }
}
