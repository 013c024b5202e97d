// Counts, bounds and hashes the board. An item is a strip of `values.y` rows, and a lane is a word.
// In: `source`. Out: `totals`, which starts as zeros.
// `values.x`: the lowest digits that a live cell lacks.

struct Totals {
    // Each is a low word and a high one.
    live: array<atomic<u32>, 2>,
    occupied: array<atomic<u32>, 2>,
    // The complements of the left and the top, and then the right and the bottom. So all are
    // maxima.
    bounds: array<atomic<u32>, 4>,
    hash: atomic<u32>,
}

@group(0) @binding(4) var<storage, read_write> totals: Totals;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let word = visit.board.x / 32 + lane_of(id);
    let top = visit.board.y + item_of(id) * i32(visit.values.y);
    let bottom = min(top + i32(visit.values.y), visit.board.w);
    let on_board = cells_within(visit.board, word, top);
    var live = 0u;
    var occupied = 0u;
    var columns = 0u;
    var rows = vec2u(0u);
    var hash = scramble(id.x + visit.first_item * visit.lanes);
    for (var y = top; y < bottom; y++) {
        let states = states_at(word, y);
        let cells = states[0] & on_board;
        live += countOneBits(cells & ~with_digits(states, i32(visit.values.x)));
        occupied += countOneBits(cells);
        columns |= cells;
        rows = select(rows, max(rows, vec2u(~u32(y), u32(y) + 1u)), cells != 0u);
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            hash = scramble(hash + GOLDEN_RATIO) ^ (states[plane] & on_board);
        }
    }
    if occupied == 0u {
        return;
    }
    if atomicAdd(&totals.live[0], live) > ~live {
        atomicAdd(&totals.live[1], 1u);
    }
    if atomicAdd(&totals.occupied[0], occupied) > ~occupied {
        atomicAdd(&totals.occupied[1], 1u);
    }
    atomicMax(&totals.bounds[0], ~(32u * u32(word) + firstTrailingBit(columns)));
    atomicMax(&totals.bounds[1], rows.x);
    atomicMax(&totals.bounds[2], 32u * u32(word) + firstLeadingBit(columns) + 1u);
    atomicMax(&totals.bounds[3], rows.y);
    atomicAdd(&totals.hash, scramble(hash));
}
