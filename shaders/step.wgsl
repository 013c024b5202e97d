// The step: many generations in one pass over the board, all of them in registers.
// In: `source`. Out: `result`, GENERATIONS later. Uniforms: see rows.wgsl.
// Constants, set by src/engine/gpu/step/kernel.rs: GENERATIONS (1 to 16), STAGES, ROWS_AT_ONCE, and
// WORDS, which is 5 with a halo and 4 without.
// lanes_plain.wgsl or lanes_subgroup.wgsl supplies `main`, `load_row` and `beyond`.
// adders.wgsl or cells.wgsl supplies `Line`, `line_of` and `next_word`.
//
// An invocation walks down one column of one strip and feeds its rows to a chain of stages, one
// for each generation. A stage that is given row y can finish row y - 1, and passes that on:
//
//     source row y --> stage 0 --> stage 1 --> ... --> stage G-1 --> result row y - G
//                           row y-1     row y-2
//                           at t+1      at t+2
//
// So the board is read and written once for G generations. The price is G more rows read at each
// end of the strip.
//
// A listed pass compares its last stage with the one LAG before. So if it is shorter than that, it
// has more STAGES than GENERATIONS.

// What a stage remembers of each word: the last that it was given, and the lines of the last two.
struct Memory {
    above: Line,
    middle: Line,
    alive: u32,
}

var<private> stages: array<array<Memory, WORDS>, STAGES>;

// A loop marked `unroll` is written out in full before compiling, so that arrays become registers.
fn advance_strip(strip: Strip, lane: Lane, writes: bool) {
    let top = strip.top;
    var cursor = stored_row_of(top - STAGES);
    let on_board = cells_on_board(slab, lane.own.first);
    var changes = NO_EXTENT;
    // The last two rows that the compared stage was given, the later one last.
    var delayed: array<vec4u, 2>;

    // Rows are fetched a turn ahead of their use, to hide the wait for memory.
    var ahead: array<Row, ROWS_AT_ONCE>;
    for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
        ahead[r] = load_row(lane, cursor);
        cursor = select(cursor + 1u, 0u, cursor + 1u == stored_rows());
    }

    // Every invocation makes the same number of turns, as subgroup operations need.
    for (var turn = -STAGES; turn < i32(strip.tallest) + STAGES; turn += ROWS_AT_ONCE) {
        let y = top + turn;
        var rows: array<Row, ROWS_AT_ONCE>;
        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            rows[r] = inside_walls(ahead[r], lane, y + r);
            ahead[r] = load_row(lane, cursor);
            cursor = select(cursor + 1u, 0u, cursor + 1u == stored_rows());
        }

        var finished: array<vec4u, ROWS_AT_ONCE>;
        var earlier: array<vec4u, ROWS_AT_ONCE>;
        for (var g = 0; g < STAGES; g++) { // unroll
            var edges: array<vec2u, ROWS_AT_ONCE>;
            var next: array<Row, ROWS_AT_ONCE>;
            for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                edges[r] = beyond(rows[r]);
                if IS_LISTED && g == STAGES - LAG {
                    earlier[r] = delayed[2 - LAG];
                    delayed[0] = delayed[1];
                    delayed[1] = cells_of(rows[r]);
                }
            }
            // One word at a time, down all the rows: so few values are in use at once.
            for (var w = 0; w < WORDS; w++) { // unroll
                var last = stages[g][w];
                for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                    let below = line_of(rows[r], edges[r], w);
                    next[r][w] = next_word(last.alive, last.above, last.middle, below, r % 2 == 0);
                    last = Memory(last.middle, below, rows[r][w]);
                }
                stages[g][w] = last;
            }
            for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                rows[r] = inside_walls(next[r], lane, y + r - g - 1);
                if g == GENERATIONS - 1 {
                    finished[r] = cells_of(rows[r]);
                }
            }
        }

        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            if writes && u32(turn + r - GENERATIONS) < strip.height {
                store(lane.own.first, y + r - GENERATIONS, finished[r]);
            }
            if IS_LISTED {
                let is_own = u32(turn + r - STAGES) < strip.height;
                let differing = (cells_of(rows[r]) ^ earlier[r]) & select(vec4u(0u), on_board, is_own);
                changes = extended(changes, u32(y + r - STAGES), differing);
            }
        }
    }
    mark_changes(lane.own.first, changes);
}
