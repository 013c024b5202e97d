// Fills the halo buffer of one side, an invocation to a texel. Each slab gives the cells that it
// has.
// In: `source`. Out: `halo_buffer`.

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(8) var<storage, read_write> halo_buffer: array<vec4u>;

@compute @workgroup_size(64)
fn fill_halo(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= halo_texels_above_and_below(slab) + HALO_TEXELS_IN_A_ROW * slab.board_height {
        return;
    }
    let place = halo_place(slab, index);
    let left = place.x * 128;
    let width = i32(slab.board_width);
    let is_beside_on_the_east = u32(place.y) < slab.board_height && place.x >= 0;
    let first = max(left, select(-HALO_DEPTH, width, is_beside_on_the_east));
    let end = min(left + 128, width + HALO_DEPTH);

    var cells = halo_buffer[index];
    for (var x = first; x < end; x++) {
        let cell = vec2u(folded(slab, vec2i(x, place.y)));
        if cell.y - slab.top < slab.rows {
            let texel = textureLoad(source, place_of_board_row(slab, cell.x / 128u, cell.y), 0);
            let is_alive = any((texel & cell_mask(cell.x % 128u)) != vec4u(0u));
            let mask = cell_mask(u32(x - left));
            cells = select(cells & ~mask, cells | mask, is_alive);
        }
    }
    halo_buffer[index] = cells;
}

// A texel with only this cell set.
fn cell_mask(cell: u32) -> vec4u {
    return select(vec4u(0u), vec4u(1u << (cell / 4u)), vec4u(0u, 1u, 2u, 3u) == vec4u(cell % 4u));
}
