// One generation under any rule of range 1, a cell at a time. An item is a row, and a lane is a
// word of it.
// In: `source` and `table`. Out: `result`.
// Constants: SIGHT, the number of cells that the rule looks at, and PLACES, which they are.
// diagram.wgsl or lines.wgsl supplies `next_of`.

@group(0) @binding(5) var<storage, read> table: array<u32>;

const SIDE = 3;
// Row by row.
alias Around = array<u32, 9>;

fn state_in(states: States, x: u32) -> u32 {
    var state = (states[0] >> x) & 1u;
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        state += ((states[1 + digit] >> x) & 1u) << u32(digit);
    }
    return state;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let word = visit.board.x / 32 + lane_of(id);
    let y = item_of(id);

    // Each row's cells from the second on. The first and the one before it start in `around`.
    var ahead: array<States, SIDE>;
    var around: Around;
    var seen = 0u;
    for (var row = 0; row < SIDE; row++) { // unroll
        let west = states_at(word - 1, y + row - 1);
        let own = states_at(word, y + row - 1);
        let east = states_at(word + 1, y + row - 1);
        for (var plane = 0; plane < PLANES; plane++) { // unroll
            ahead[row][plane] = funnel(own[plane], east[plane], 1u);
        }
        around[SIDE * row + 1] = state_in(west, 31u);
        around[SIDE * row + 2] = state_in(own, 0u);
        seen |= (west[0] >> 31u) | own[0] | (east[0] & 1u);
    }

    var next: States;
    let on_board = cells_within(visit.board, word, y);
    // Nothing comes of nothing, under any rule that is run.
    for (var x = select(0u, 32u, seen == 0u); x < 32u; x++) {
        for (var row = 0; row < SIDE; row++) { // unroll
            around[SIDE * row] = around[SIDE * row + 1];
            around[SIDE * row + 1] = around[SIDE * row + 2];
            around[SIDE * row + 2] = state_in(ahead[row], x);
        }
        let state = next_of(around);
        let cell = select(0u, (1u << x) & on_board, state != 0u);
        next[0] |= cell;
        for (var digit = 0; digit < DIGITS; digit++) { // unroll
            next[1 + digit] |= cell * (((state - 1u) >> u32(digit)) & 1u);
        }
    }
    store(word, y, next);
}
