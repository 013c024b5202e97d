// What every shader shares that visits a rectangle of texels once: edit, count, density and read.
// In: `source`, and `other` if the changes between the two are wanted. Out: nothing.
// `Sweep` mirrors `SweepUniform` in src/engine/gpu/sweep.rs.

struct Sweep {
    // An invocation takes one column and `rows_each` rows. Rows are the board's, not the slab's.
    first_column: i32,
    columns: u32,
    first_row: u32,
    end_row: u32,
    rows_each: u32,
    shows_changes: u32,
    // Each shader says what these mean to it.
    a: vec4i,
    b: vec4i,
    c: vec4u,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<uniform> sweep: Sweep;

// The column and first row of an invocation. The row is past `end_row` for the spare ones.
fn sweep_start(id: vec3u) -> vec2i {
    return vec2i(sweep.first_column + i32(id.x % sweep.columns), i32(sweep.first_row + id.x / sweep.columns * sweep.rows_each));
}

fn load(column: u32, row: u32) -> vec4u {
    return textureLoad(source, place_of_board_row(slab, column, row), 0);
}
