// Copies texels. On a torus, the cells past the end of a row are made to repeat its first ones.
// In: `source`. Out: `result`. Uniform: see sweep.wgsl.

@compute @workgroup_size(64)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    let texel = sweep_start(id);
    let column = u32(texel.x);
    let row = u32(texel.y);
    if row < sweep.end_row {
        var cells = load(column, row);
        // How many of the texel's first cells are right already.
        var known = slab.board_width - column * 128u;
        if slab.wraps != 0u && known < 128u {
            var repeated = load(0u, row);
            while known < 128u {
                let shifted = cells_from(vec4u(0u), repeated, 128u - known);
                cells = (cells & first_cells(i32(known))) | shifted;
                // A row shorter than a texel repeats many times: its known part doubles at each
                // turn.
                repeated = cells;
                known = select(128u, known * 2u, column == 0u);
            }
        }
        store(texel, cells);
    }
}
