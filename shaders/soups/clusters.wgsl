// Picks small clusters out of one copy of a soup's cells. A cluster is found by the tile that has
// its first cell in reading order, and so only once.

// A flood's window has two rows above its first cell, which is this bit of the third.
const FIRST_BIT = 10u;
const BEFORE_TILE = vec2i(-1, 0);

struct Cluster {
    // A row to a byte. There are none if no cluster was found.
    shape: vec2u,
    corner: vec2i,
}

// The two by two tiles that have a square of 24 cells, in reading order.
struct Square {
    tiles: vec4u,
    // Where its corner is in the first of them.
    corner: vec2i,
}

// The fence keeps `corner` from being negative, and a division without signs is less code.
fn square_at(slot: u32, corner: vec2i) -> Square {
    let place = vec2i(vec2u(corner) / u32(TILE));
    let upper = vec2u(tile_at(slot, place), tile_at(slot, place + vec2i(1, 0)));
    let lower = vec2u(tile_at(slot, place + vec2i(0, 1)), tile_at(slot, place + vec2i(1, 1)));
    return Square(vec4u(upper, lower), corner - place * TILE);
}

// Its 24 cells, from bit 0.
fn row_of_square(square: Square, copy: u32, y: i32) -> u32 {
    let is_lower = square.corner.y + y >= TILE;
    let pair = select(square.tiles.xy, square.tiles.zw, is_lower);
    let row = square.corner.y + y - select(0, TILE, is_lower);
    let west = row_of_tile(pair.x, copy, row) >> u32(MARGIN);
    let east = row_of_tile(pair.y, copy, row) >> u32(MARGIN);
    return ((west >> u32(square.corner.x)) | (east << u32(TILE - square.corner.x))) & 0xffffffu;
}

fn widened(bits: u32) -> u32 {
    return bits | (bits << 1u) | (bits >> 1u);
}

// The next cell in reading order that could be the first of a cluster, since no earlier cell of its
// tile is close by. After the last, it gives one below the tile.
fn next_candidate(tile: u32, copy: u32, last: vec2i) -> vec2i {
    var wanted = ~0u << u32(MARGIN + last.x + 1);
    var far_above = select(0u, row_of_tile(tile, copy, max(last.y - 2, 0)), last.y >= 2);
    var above = select(0u, row_of_tile(tile, copy, max(last.y - 1, 0)), last.y >= 1);
    for (var y = last.y; y < TILE; y++) {
        let row = row_of_tile(tile, copy, y);
        let near_earlier = (row << 1u) | (row << 2u) | widened(widened(above) | far_above);
        let found = row & ~near_earlier & wanted;
        if found != 0u {
            return vec2i(i32(firstTrailingBit(found)) - MARGIN, y);
        }
        wanted = ~0u;
        far_above = above;
        above = row;
    }
    return vec2i(0, TILE);
}

// The cluster whose first cell is `cell`, if it fits a box of 8×8. Cells up to two apart are in
// one cluster, but those two apart diagonally only if `diagonals` is all ones.
fn cluster_from(slot: u32, copy: u32, cell: vec2i, diagonals: u32) -> Cluster {
    let square = square_at(slot, cell - vec2i(i32(FIRST_BIT), 2));
    var window: array<u32, WINDOW_ROWS>;
    for (var y = 0; y < WINDOW_ROWS; y++) { // unroll
        window[y] = row_of_square(square, copy, y);
    }
    // Row y of the window is y + 2 here.
    var taken: array<u32, WINDOW_ROWS + 4>;
    taken[4] = 1u << FIRST_BIT;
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
        let is_first = (taken[2] | taken[3]) == 0u && firstTrailingBit(taken[4]) == FIRST_BIT;
        let is_too_wide = firstLeadingBit(columns) - firstTrailingBit(columns) >= u32(BOX_ROWS);
        if !is_first || is_too_wide || (taken[12] | taken[13]) != 0u {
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
    return Cluster(shape, cell + vec2i(i32(first) - i32(FIRST_BIT), 0));
}
