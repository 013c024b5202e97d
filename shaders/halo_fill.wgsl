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
    let is_beside_on_the_east = is_row_of_board(slab, place.y) && place.x >= 0;
    let first = max(left, select(-HALO_DEPTH, width, is_beside_on_the_east));
    let end = min(left + 128, width + HALO_DEPTH);

    // Where the twist turns a row round, cells that run east here run west on the board.
    let is_twisted_row = slab.twist == TWIST_AT_TOP_AND_BOTTOM && slab.mirrors != 0u;
    let runs_west = is_twisted_row && (image_of(place.y, i32(slab.board_height)) & 1) != 0;

    // Each turn takes a run of cells that lie together in one texel of the board.
    var cells = halo_buffer[index];
    var x = first;
    while x < end {
        let cell = vec2u(folded(slab, vec2i(x, place.y)));
        let start = i32(select(cell.x % 128u, 127u - cell.x % 128u, runs_west));
        let on_board = select(width - i32(cell.x), 128, runs_west);
        let run = min(min(end - x, 128 - start), on_board);
        if cell.y - slab.top < slab.rows {
            let texel = textureLoad(source, place_of_board_row(slab, cell.x / 128u, cell.y), 0);
            let ordered = select(texel, reverseBits(texel.wzyx), runs_west);
            let mask = first_cells(x - left + run) & ~first_cells(x - left);
            cells = (cells & ~mask) | (moved_west(ordered, start - (x - left)) & mask);
        }
        x += run;
    }
    halo_buffer[index] = cells;
}

// Cells that leave at one end come in at the other.
fn moved_west(texel: vec4u, distance: i32) -> vec4u {
    return cells_from(texel, texel, u32(distance + 128) % 128u);
}
