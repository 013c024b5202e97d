// What every shader shares that visits a rectangle of texels once: the edits, density, mark and
// read.
// In: `source`. Out: nothing. `Sweep` mirrors `SweepUniform` in src/engine/gpu/sweep/shader.rs.
//
// A shader that needs more has the board's other side at binding 3, a storage buffer at 4, and a
// uniform of its own at 5. A shader that visits a list of blocks has its uniform at 6, in place of
// `sweep`.

// The texels of one dispatch, all in one slab. Rows are the board's, not the slab's.
struct Sweep {
    first_column: i32,
    columns: u32,
    first_row: u32,
    end_row: u32,
    // An invocation takes one column and this many rows.
    rows_each: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<uniform> sweep: Sweep;

// The column and first row of an invocation. The row is past `end_row` for the spare ones.
fn sweep_start(id: vec3u) -> vec2i {
    let column = sweep.first_column + i32(id.x % sweep.columns);
    let row = sweep.first_row + id.x / sweep.columns * sweep.rows_each;
    return vec2i(column, i32(row));
}

fn load(column: u32, row: u32) -> vec4u {
    return textureLoad(source, place_of_board_row(slab, column, row), 0);
}
