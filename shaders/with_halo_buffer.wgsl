// How a step kernel reads and writes a shifted torus or a Klein bottle. without_halo_buffer.wgsl
// serves the others.
// In: `halo_buffer`, of the source side. Out: nothing. Uniforms: see rows.wgsl.

@group(0) @binding(8) var<storage, read> halo_buffer: array<vec4u>;

// Such a board always has ghost rows, so a stored row tells which row of the halo buffer is meant.
fn with_halo_buffer(loaded: vec4u, column: Column, stored_row: u32) -> vec4u {
    let y = i32(slab.top + stored_row) - i32(slab.ghost_rows);
    if !is_in_halo_buffer(slab, column.number, y) {
        return loaded;
    }
    let on_board = select(vec4u(0u), loaded & column.mask, is_row_of_board(slab, y));
    return on_board | halo_buffer[halo_index(slab, clamp(column.number, -1, i32(slab.columns)), y)];
}

fn without_halo_buffer(stepped: vec4u, column: u32) -> vec4u {
    return stepped & cells_on_board(slab, column);
}
