// Picks small clusters out of one copy of a soup's cells. A cluster is found by the tile that has
// its first cell in reading order, and so only once.

// A window has two rows above its seed, and the seed is this bit of the third.
const SEED_BIT = 10u;
const NO_SEED = vec2i(-1, 0);

struct Cluster {
    // A row to a byte. There are none if no cluster was found.
    shape: vec2u,
    corner: vec2i,
}

// The 24 cells from one eastward. The fence keeps `start` from being negative, and a division
// without signs is less code.
fn cells_from(slot: u32, copy: u32, start: vec2i) -> u32 {
    let place = vec2i(vec2u(start) / u32(TILE));
    let inside = start - place * TILE;
    let west = row_of_tile(tile_at(slot, place), copy, inside.y) >> u32(MARGIN);
    let east = row_of_tile(tile_at(slot, place + vec2i(1, 0)), copy, inside.y) >> u32(MARGIN);
    return ((west >> u32(inside.x)) | (east << u32(TILE - inside.x))) & 0xffffffu;
}

fn widened(bits: u32) -> u32 {
    return bits | (bits << 1u) | (bits >> 1u);
}

// The cells of a tile's row that have no earlier cell of that tile close by, from bit 0.
fn seeds_in_row(tile: u32, copy: u32, y: i32) -> u32 {
    let row = row_of_tile(tile, copy, y);
    let above = select(0u, row_of_tile(tile, copy, max(y - 1, 0)), y >= 1);
    let far_above = select(0u, row_of_tile(tile, copy, max(y - 2, 0)), y >= 2);
    return (row & ~((row << 1u) | (row << 2u) | widened(widened(above) | far_above))) >> u32(MARGIN);
}

// The next such cell of a tile, in reading order. After the last, it gives one below the tile.
fn next_seed(tile: u32, copy: u32, last: vec2i) -> vec2i {
    var wanted = ~0u << u32(last.x + 1);
    for (var y = last.y; y < TILE; y++) {
        let found = seeds_in_row(tile, copy, y) & wanted;
        if found != 0u {
            return vec2i(i32(firstTrailingBit(found)), y);
        }
        wanted = ~0u;
    }
    return vec2i(0, TILE);
}

// The cluster whose first cell is `seed`, if it fits a box of 8×8. Cells up to two apart are in one
// cluster, but those two apart diagonally only if `diagonals` is all ones.
fn cluster_from(slot: u32, copy: u32, seed: vec2i, diagonals: u32) -> Cluster {
    var window: array<u32, WINDOW_ROWS>;
    for (var y = 0; y < WINDOW_ROWS; y++) { // unroll
        window[y] = cells_from(slot, copy, seed + vec2i(-i32(SEED_BIT), y - 2));
    }
    // Row y of the window is y + 2 here.
    var taken: array<u32, WINDOW_ROWS + 4>;
    taken[4] = 1u << SEED_BIT;
    var columns = taken[4];
    loop {
        var gained = 0u;
        for (var y = 0; y < WINDOW_ROWS; y++) { // unroll
            let far = taken[y] | taken[y + 4];
            let close = taken[y + 1] | taken[y + 2] | taken[y + 3] | (far & diagonals);
            let reached = window[y] & widened(widened(close) | far) & ~taken[y + 2];
            taken[y + 2] |= reached;
            gained |= reached;
        }
        columns |= gained;
        let is_seed_first = (taken[2] | taken[3]) == 0u && firstTrailingBit(taken[4]) == SEED_BIT;
        let is_too_wide = firstLeadingBit(columns) - firstTrailingBit(columns) >= u32(BOX_ROWS);
        if !is_seed_first || is_too_wide || (taken[12] | taken[13]) != 0u {
            return Cluster();
        }
        if gained == 0u {
            break;
        }
    }
    let first = firstTrailingBit(columns);
    var shape = vec2u();
    for (var y = 0; y < BOX_ROWS; y++) { // unroll
        shape[y / 4] |= (taken[y + 4] >> first) << u32(8 * (y % 4));
    }
    return Cluster(shape, seed + vec2i(i32(first) - i32(SEED_BIT), 0));
}
