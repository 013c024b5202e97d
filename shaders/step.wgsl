// The step: many generations in one pass over the board, all of them in registers.
// In: `source`. Out: `result`, GENERATIONS later. Uniforms: see rows.wgsl.
// Constants, set by src/engine/gpu/kernel.rs: GENERATIONS (1 to 16) and ROWS_AT_ONCE.
// lanes_plain.wgsl or lanes_subgroup.wgsl supplies `main`, `load_row` and `beyond`.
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

// What a stage remembers: the last row that it was given, and the sums of the last two.
struct Stage {
    above: RowSum,
    middle: RowSum,
    row: Row,
}

var<private> stages: array<Stage, GENERATIONS>;

// A loop marked `unroll` is written out in full before compiling, so that arrays become registers.
fn advance_strip(strip: u32, lane: Lane, writes: bool) {
    let top = strip_top(strip);
    let height = u32(strip_top(strip + 1u) - top);
    let tallest = (slab.rows + batch.strips - 1u) / batch.strips;
    var cursor = stored_row_of(top - GENERATIONS);
    var flags = 0u;

    // Rows are fetched a turn ahead of their use, to hide the wait for memory.
    var ahead: array<Row, ROWS_AT_ONCE>;
    for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
        ahead[r] = load_row(lane, cursor);
        cursor = select(cursor + 1u, 0u, cursor + 1u == stored_rows());
    }

    // Every invocation makes the same number of turns, as subgroup operations need.
    for (var turn = -GENERATIONS; turn < i32(tallest) + GENERATIONS; turn += ROWS_AT_ONCE) {
        let y = top + turn;
        var rows: array<Row, ROWS_AT_ONCE>;
        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            rows[r] = inside_walls(ahead[r], lane, y + r);
            ahead[r] = load_row(lane, cursor);
            cursor = select(cursor + 1u, 0u, cursor + 1u == stored_rows());
        }

        for (var g = 0; g < GENERATIONS; g++) { // unroll
            var stage = stages[g];
            for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
                let below = add_across(rows[r], beyond(rows[r]));
                var next: Row;
                // Two rows in turn start with the same pair of sums, and share that half of the adder.
                if r % 2 == 0 {
                    next = next_row(stage.row, stage.middle, below, stage.above);
                } else {
                    next = next_row(stage.row, stage.above, stage.middle, below);
                }
                stage = Stage(stage.middle, below, rows[r]);
                rows[r] = inside_walls(next, lane, y + r - g - 1);
            }
            stages[g] = stage;
        }

        for (var r = 0; r < ROWS_AT_ONCE; r++) { // unroll
            let finished = turn + r - GENERATIONS;
            if writes && u32(finished) < height {
                store(lane.own.first, top + finished, rows[r].cells);
                flags = note_row(flags, lane.own.first, top + finished, rows[r].cells);
            }
        }
    }
    if writes {
        keep_flags(strip, lane.own.first, flags);
    }
}
