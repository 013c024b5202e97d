// A tile with its margin, in the 32 registers of one invocation.
// adders.wgsl or cells.wgsl supplies `Line`, `line_across` and `next_word`.

// The tile and its neighbours.
var<private> near: array<vec3u, AROUND>;
var<private> rows: array<u32, 32>;
// The last group of the tile above, the tile's own six, and the first of the tile below, as loaded.
var<private> loaded: array<vec4u, PATCH_GROUPS>;

fn load_patch(slot: u32, place: vec2i, copy: u32) {
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            near[y][x] = tile_at(slot, place + vec2i(x - 1, y - 1));
        }
    }
    for (var g = 0; g < PATCH_GROUPS; g++) { // unroll
        let three = near[(g + 5) / 6];
        let group = u32(g + 5) % GROUPS;
        let west = cells[first_group(three.x, copy) + group];
        let east = cells[first_group(three.z, copy) + group];
        loaded[g] = cells[first_group(three.y, copy) + group];
        let joined = (west >> vec4u(24u)) | loaded[g] | (east << vec4u(24u));
        rows[4 * g] = joined.x;
        rows[4 * g + 1] = joined.y;
        rows[4 * g + 2] = joined.z;
        rows[4 * g + 3] = joined.w;
    }
}

fn line_in(row: u32) -> Line {
    return line_across(row << 1u, row, row >> 1u);
}

// One generation, which spoils one more cell of the margin.
fn advance_patch() {
    var above = line_in(rows[0]);
    var level = line_in(rows[1]);
    for (var r = 0; r < INNER_ROWS; r++) { // unroll
        let below = line_in(rows[r + 2]);
        rows[r + 1] = next_word(rows[r + 1], above, level, below, r % 2 == 0);
        above = level;
        level = below;
    }
}

// `g` is always a constant.
fn own_group(g: i32) -> vec4u {
    return vec4u(rows[4 * g + 4], rows[4 * g + 5], rows[4 * g + 6], rows[4 * g + 7]) & vec4u(OWN_BITS);
}
