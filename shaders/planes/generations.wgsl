// Several generations of a Generations rule in one pass. It is a chain of stages as in
// ../step.wgsl, and a stage holds back each row's states until the row below has come.
// In: `source`. Out: `result`, STAGES later.
// Constants: STAGES (1 to 16), ROWS_AT_ONCE, WALLED, and WORDS, which is a column and its halo.
//
// The five words of a row make a ring, in which the halo leads from the last back to the first.

struct Memory {
    above: Line,
    middle: Line,
    states: States,
}

var<private> stages: array<array<Memory, WORDS>, STAGES>;

fn halo_of(west: u32, east: u32) -> u32 {
    return (west & 0xffff0000u) | (east & 0xffffu);
}

fn load_row(strip: Strip, y: i32) -> array<States, WORDS> {
    let own = column_at(strip, y);
    let west = states_at(strip.first_word - 1, y);
    let east = states_at(strip.first_word + COLUMN, y);
    var halo: States;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        halo[plane] = halo_of(west[plane], east[plane]);
    }
    return array(own[0], own[1], own[2], own[3], halo);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let strip = strip_of(id);
    let word = strip.first_word;
    var on_board: Row;
    for (var w = 0; w < COLUMN; w++) { // unroll
        on_board[w] = cells_within(visit.board, word + w, strip.top);
    }
    let west_on_board = cells_within(visit.board, word - 1, strip.top);
    on_board[HALO] = halo_of(west_on_board, cells_within(visit.board, word + COLUMN, strip.top));

    let last_row = strip.bottom + STAGES - 1;
    for (var y = strip.top - STAGES; y <= last_row; y += ROWS_AT_ONCE) {
        var rows: array<array<States, WORDS>, ROWS_AT_ONCE>;
        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            rows[r] = load_row(strip, min(y + r, last_row));
        }
        for (var g = 0; g < STAGES; g++) { // unroll
            var live: array<Row, ROWS_AT_ONCE>;
            var row_on_board: array<u32, ROWS_AT_ONCE>;
            for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                let finished = y + r - g - 1;
                row_on_board[r] = select(0u, ALL, visit.board.y <= finished && finished < visit.board.w);
                for (var w = 0; w < WORDS; w++) { // unroll
                    live[r][w] = in_first_state(rows[r][w]);
                }
            }
            for (var w = 0; w < WORDS; w++) { // unroll
                var last = stages[g][w];
                for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                    let west = funnel(live[r][(w + HALO) % WORDS], live[r][w], 31u);
                    let east = funnel(live[r][w], live[r][(w + 1) % WORDS], 1u);
                    let below = line_across(west, live[r][w], east);
                    let alive = in_first_state(last.states);
                    var favoured = next_word(alive, last.above, last.middle, below, r % 2 == 0);
                    if WALLED {
                        favoured &= on_board[w] & row_on_board[r];
                    }
                    let next = aged(last.states, favoured);
                    last = Memory(last.middle, below, rows[r][w]);
                    rows[r][w] = next;
                }
                stages[g][w] = last;
            }
        }
        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            let finished = y + r - STAGES;
            if strip.top <= finished && finished < strip.bottom {
                store_column(strip, finished, Column(rows[r][0], rows[r][1], rows[r][2], rows[r][3]));
            }
        }
    }
}
