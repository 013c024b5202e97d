// Copies cells out of the board, in order and on the coordinate grid, for the CPU.
// In: `source`. Out: `words`, row after row. `Readback` mirrors `ReadUniform` in
// src/engine/gpu/sweep/shader.rs.

struct Readback {
    // How many cells into its column each run of 128 starts.
    cell_offset: u32,
    // The board row that comes first in `words`. It may lie above the board.
    top_row: i32,
}

@group(0) @binding(4) var<storage, read_write> words: array<vec4u>;
@group(0) @binding(5) var<uniform> readback: Readback;

// What lies off the board is cut away afterwards, so any cells will do for it.
fn load_nearest(column: i32, row: u32) -> vec4u {
    return load(u32(clamp(column, 0, i32(slab.columns) - 1)), row);
}

@compute @workgroup_size(64)
fn read_rows(@builtin(global_invocation_id) id: vec3u) {
    let texel = sweep_start(id);
    let row = u32(texel.y);
    if row < sweep.end_row {
        let first = load_nearest(texel.x, row);
        let second = load_nearest(texel.x + 1, row);
        let row_start = u32(texel.y - readback.top_row) * sweep.columns;
        let index = row_start + u32(texel.x - sweep.first_column);
        words[index] = to_plain(cells_from(first, second, readback.cell_offset));
    }
}
