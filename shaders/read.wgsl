// Copies cells out of the board, in order and on the coordinate grid, for the CPU.
// In: `source`. Out: `words`, row after row. Uniform: see sweep.wgsl, with
//   a.x  how many cells into its column each output texel starts
//   a.y  the board row that comes first in `words`

@group(0) @binding(4) var<storage, read_write> words: array<vec4u>;

// What lies off the board is cut away afterwards, so any cells will do for it.
fn load_nearest(column: i32, row: u32) -> vec4u {
    return load(u32(clamp(column, 0, i32(slab.columns) - 1)), row);
}

@compute @workgroup_size(64)
fn read_rows(@builtin(global_invocation_id) id: vec3u) {
    let start = sweep_start(id);
    let row = u32(start.y);
    if row < sweep.end_row {
        let cells = cells_from(load_nearest(start.x, row), load_nearest(start.x + 1, row), u32(sweep.a.x));
        words[u32(start.y - sweep.a.y) * sweep.columns + u32(start.x - sweep.first_column)] = to_plain(cells);
    }
}
