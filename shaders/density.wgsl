// Counts the live cells in square blocks of 1 to 128 cells a side, for views from afar.
// In: `source`, and `other` and `marks` when the changes are wanted. Out: `counts`, row after row.
// `Blocks` mirrors `BlocksUniform` in src/engine/gpu/sweep/shader.rs. The side of a block is
// `sweep.rows_each`, so an invocation counts the blocks across one texel.

struct Blocks {
    // The blocks that are wanted. `right` is past the last; the sweep's rows give the bottom.
    left: i32,
    top: i32,
    right: i32,
    // Where the first of them goes in `counts`, and the length of a row there.
    start: i32,
    row_length: i32,
    // If not 0, the cells that differ between the two sides are counted, in place of the live ones.
    counts_changes: u32,
}

@group(0) @binding(3) var other: texture_2d<u32>;
@group(0) @binding(4) var<storage, read_write> counts: array<f32>;
@group(0) @binding(5) var<uniform> blocks: Blocks;
@group(0) @binding(9) var<storage, read> marks: array<u32>;

// The back side of any other block holds its other phase, and not the generation looked ahead to.
fn is_awake(column: u32, row: u32) -> bool {
    let word = marks[place_of_marks(slab, column, row / BLOCK_ROWS) + AWAKE];
    return ((word >> (column % 32u)) & 1u) != 0u;
}

fn load_layer(column: u32, row: u32) -> vec4u {
    var cells = load(column, row);
    if blocks.counts_changes != 0u {
        let later = textureLoad(other, place_of_board_row(slab, column, row), 0);
        cells = select(vec4u(0u), cells ^ later, is_awake(column, row));
    }
    return cells & cells_on_board(slab, column);
}

// A texel may reach past the wanted blocks at either end.
fn put(block: vec2i, count: u32) {
    if block.x >= blocks.left && block.x < blocks.right {
        let row_start = blocks.start + (block.y - blocks.top) * blocks.row_length;
        counts[row_start + block.x - blocks.left] = f32(count);
    }
}

// Blocks of 1 or 2 cells a side.
fn count_small_blocks(start: vec2u, given_side: u32, end_row: u32) {
    // This changes nothing, but hides that the side is uniform. If knowing a uniform's value halves
    // a shader, Mesa 22's lavapipe compiles it again for every dispatch, and frees none of those.
    let side = min(given_side, start.y + 2u);
    let upper = to_plain(load_layer(start.x, start.y));
    var lower = vec4u(0u);
    if side == 2u && start.y + 1u < end_row {
        lower = to_plain(load_layer(start.x, start.y + 1u));
    }
    for (var cell = 0u; cell < 128u; cell += side) {
        let pair = vec2u(upper[cell / 32u], lower[cell / 32u]) >> vec2u(cell % 32u);
        let live = countOneBits(pair & vec2u(2u * side - 1u));
        put(vec2i(vec2u(start.x * 128u + cell, start.y) / side), live.x + live.y);
    }
}

@compute @workgroup_size(64)
fn small_blocks(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    if start.y < sweep.end_row {
        count_small_blocks(start, sweep.rows_each, sweep.end_row);
    }
}

// Blocks of 4 or 8 cells a side. Bit i of all four words is the i-th run of 4 cells.
fn count_medium_blocks(start: vec2u, side: u32, end_row: u32) {
    // Byte j of `sums[h][i]` counts run 8j + 4h + i.
    var sums: array<vec4u, 2>;
    for (var row = start.y; row < min(start.y + side, end_row); row++) {
        let cells = load_layer(start.x, row);
        let runs = vec4u(0u, 1u, 2u, 3u);
        let nibbles = vec4u(0x11111111u);
        let live = ((vec4u(cells.x) >> runs) & nibbles) + ((vec4u(cells.y) >> runs) & nibbles)
            + ((vec4u(cells.z) >> runs) & nibbles) + ((vec4u(cells.w) >> runs) & nibbles);
        sums[0] += live & vec4u(0x0f0f0f0fu);
        sums[1] += (live >> vec4u(4u)) & vec4u(0x0f0f0f0fu);
    }
    let first = vec2i(vec2u(start.x * 128u, start.y) / side);
    // A group is 16 cells: four runs, which make four blocks or two.
    for (var group = 0u; group < 8u; group++) {
        let packed_sums = select(sums[0], sums[1], group % 2u == 1u);
        let four = (packed_sums >> vec4u(group / 2u * 8u)) & vec4u(0xffu);
        let block = first + vec2i(i32(group * 16u / side), 0);
        put(block, four.x + select(0u, four.y, side == 8u));
        put(block + vec2i(1, 0), select(four.y, four.z + four.w, side == 8u));
        if side == 4u {
            put(block + vec2i(2, 0), four.z);
            put(block + vec2i(3, 0), four.w);
        }
    }
}

@compute @workgroup_size(64)
fn medium_blocks(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    if start.y < sweep.end_row {
        count_medium_blocks(start, sweep.rows_each, sweep.end_row);
    }
}

// The blocks of 16 to 128 cells a side that lie across one texel. Rows from `end_row` on are left
// out.
fn count_large_blocks(start: vec2u, side: u32, end_row: u32) {
    // Word i counts the first and the second 16 cells of the i-th 32.
    var firsts = vec4u(0u);
    var seconds = vec4u(0u);
    for (var row = start.y; row < min(start.y + side, end_row); row++) {
        let cells = load_layer(start.x, row);
        // A population count that stops at nibbles: one nibble of all four words is 16 cells.
        let pairs = cells - ((cells >> vec4u(1u)) & vec4u(0x55555555u));
        let nibbles = (pairs & vec4u(0x33333333u)) + ((pairs >> vec4u(2u)) & vec4u(0x33333333u));
        let bytes = vec4u(0u, 8u, 16u, 24u);
        let low_sums = dot(nibbles & vec4u(0x0f0f0f0fu), vec4u(1u));
        let high_sums = dot((nibbles >> vec4u(4u)) & vec4u(0x0f0f0f0fu), vec4u(1u));
        firsts += (vec4u(low_sums) >> bytes) & vec4u(0xffu);
        seconds += (vec4u(high_sums) >> bytes) & vec4u(0xffu);
    }
    var total = 0u;
    for (var cell = 0u; cell < 128u; cell += 16u) {
        total += select(firsts, seconds, cell % 32u == 16u)[cell / 32u];
        if (cell + 16u) % side == 0u {
            put(vec2i(vec2u(start.x * 128u + cell, start.y) / side), total);
            total = 0u;
        }
    }
}

@compute @workgroup_size(64)
fn large_blocks(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    if start.y < sweep.end_row {
        count_large_blocks(start, sweep.rows_each, sweep.end_row);
    }
}
