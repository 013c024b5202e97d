// Reads the board for the CPU.
// In: `source`. Out: `output`.
// `values.x`, where there are live cells to count: the lowest digits that such a cell lacks.

@group(0) @binding(4) var<storage, read_write> output: array<u32>;

// Copies the words under `area`, in the order in which they are stored. An item is a row, and a
// lane is a word of it.
@compute @workgroup_size(WORKGROUP)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let y = item_of(id);
    let states = states_at(visit.area.x / 32 + lane_of(id), y);
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        output[((y - visit.area.y) * PLANES + plane) * i32(visit.lanes) + lane_of(id)] = states[plane];
    }
}

// Counts the live cells in squares of side `values.y`, from the corner of `area` on. An item is a
// row of squares, and a lane is one of them.
@compute @workgroup_size(WORKGROUP)
fn density(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let side = i32(visit.values.y);
    let corner = visit.area.xy + side * vec2i(lane_of(id), item_of(id));
    let square = vec4i(corner, min(corner + side, visit.area.zw));
    var count = 0u;
    for (var y = square.y; y < square.w; y++) {
        for (var word = square.x / 32; 32 * word < square.z; word++) {
            let states = states_at(word, y);
            let live = states[0] & ~with_digits(states, i32(visit.values.x));
            count += countOneBits(live & cells_within(square, word, y));
        }
    }
    output[item_of(id) * i32(visit.lanes) + lane_of(id)] = count;
}
