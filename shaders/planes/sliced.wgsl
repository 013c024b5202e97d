// One generation under a rule of short range, with each binary digit of 32 counts in one word. An
// invocation walks down a strip. It adds the cells that enter the neighbourhood, and takes off those
// that leave.
// In: `source`. Out: `result`.
// Constants: RANGE (below 32), and COUNT_BITS.
// `moved_down` and `favoured_by` are written by src/engine/gpu/planes/sliced.rs.

alias Counts = array<u32, COUNT_BITS>;
// A column's live cells, with a word more on each side.
alias LiveRow = array<u32, COLUMN + 2>;

// Rows above the first that a strip needs count as empty, so its counts start from zero.
fn live_row(strip: Strip, y: i32) -> LiveRow {
    var row: LiveRow;
    if y >= strip.top - RANGE {
        row[0] = in_first_state(states_at(strip.first_word - 1, y));
        for (var w = 0; w < COLUMN; w++) { // unroll
            row[w + 1] = in_first_state(states_at(strip.first_word + w, y));
        }
        row[COLUMN + 1] = in_first_state(states_at(strip.first_word + COLUMN, y));
    }
    return row;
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
        counts = moved_down(counts, strip, y);
        if y >= strip.top {
            for (var w = 0; w < COLUMN; w++) { // unroll
                let states = states_at(strip.first_word + w, y);
                let favoured = favoured_by(counts[w], states[0]) & on_board[w];
                store(strip.first_word + w, y, aged(states, favoured));
            }
        }
    }
}
