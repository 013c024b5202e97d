// How a step kernel reads and writes a shifted torus or a Klein bottle. without_rim.wgsl serves the others.
// In: `rim`, of the source side. Out: nothing. Uniforms: see rows.wgsl.

@group(0) @binding(8) var<storage, read> rim: array<vec4u>;

// Such a board always has ghost rows, so a stored row tells which row of the rim is meant.
fn with_rim(loaded: vec4u, column: Column, stored_row: u32) -> vec4u {
    let y = i32(slab.top + stored_row) - i32(slab.ghost_rows);
    if !is_on_rim(slab, column.number, y) {
        return loaded;
    }
    let on_board = select(vec4u(0u), loaded & column.mask, u32(y) < slab.board_height);
    return on_board | rim[rim_index(slab, clamp(column.number, -1, i32(slab.columns)), y)];
}

fn without_rim(stepped: vec4u, column: u32) -> vec4u {
    return stepped & cells_on_board(slab, column);
}
