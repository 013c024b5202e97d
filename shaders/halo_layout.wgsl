// Where a texel is in the halo buffer of a shifted torus or a Klein bottle.
// In and out: nothing. `BoardLayout::halo_texels` in src/engine/gpu/storage/layout.rs counts the
// same texels.
//
// Such a board is stored as a walled one. Its halo buffer holds the cells that show
// within HALO_DEPTH cells beyond its edges, and zeros for all others, so that a step can add it to
// what it reads of the board.
//
//     column   -1   0   1 ..  last  last+1
//               h   h   h      h     h        HALO_DEPTH whole rows above, and as many below
//               h   .   .      h     h        three texels for each row of the board

const HALO_DEPTH = 16;
const HALO_TEXELS_IN_A_ROW = 3u;

fn halo_texels_above_and_below(slab: Slab) -> u32 {
    return 2u * u32(HALO_DEPTH) * (slab.columns + 2u);
}

// Not `u32(y) < height`: where that has failed, DX12's older compiler takes `y < 0` to be false.
fn is_row_of_board(slab: Slab, y: i32) -> bool {
    return y >= 0 && y < i32(slab.board_height);
}

fn is_in_halo_buffer(slab: Slab, column: i32, y: i32) -> bool {
    return !is_row_of_board(slab, y) || column < 0 || column >= i32(slab.columns) - 1;
}

// Only for a texel that is in the halo buffer.
fn halo_index(slab: Slab, column: i32, y: i32) -> u32 {
    if is_row_of_board(slab, y) {
        let place = select(u32(column + 2) - slab.columns, 0u, column < 0);
        return halo_texels_above_and_below(slab) + HALO_TEXELS_IN_A_ROW * u32(y) + place;
    }
    let row = u32(y + HALO_DEPTH) - select(slab.board_height, 0u, y < 0);
    return row * (slab.columns + 2u) + u32(column + 1);
}

// The column and the row of a texel of the halo buffer.
fn halo_place(slab: Slab, index: u32) -> vec2i {
    if index < halo_texels_above_and_below(slab) {
        let row = i32(index / (slab.columns + 2u));
        let y = row - HALO_DEPTH + select(i32(slab.board_height), 0, row < HALO_DEPTH);
        return vec2i(i32(index % (slab.columns + 2u)) - 1, y);
    }
    let beside = index - halo_texels_above_and_below(slab);
    let place = beside % HALO_TEXELS_IN_A_ROW;
    return vec2i(select(i32(slab.columns + place) - 2, -1, place == 0u), i32(beside / HALO_TEXELS_IN_A_ROW));
}
