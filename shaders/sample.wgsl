// Counts how many of some random blocks of a slab are near a change, after a dense pass of even
// length. That tells whether listed passes would be the quicker.
// In: `source` and `other`. Out: the length in the first header of `lists`.

// These rows above and below stand in for the reach of a listed pass on all four sides.
const EXTRA_ROWS = 10u;

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(3) var other: texture_2d<u32>;
@group(0) @binding(7) var<storage, read_write> lists: array<atomic<u32>>;

fn scrambled(number: u32) -> u32 {
    let product = number * 0x9e3779b9u;
    return ((product ^ (product >> 15u)) * 0x2c1b3c6du) >> 4u;
}

@compute @workgroup_size(64)
fn sample_blocks(@builtin(global_invocation_id) id: vec3u) {
    let block = scrambled(id.x) % (divided_up(slab.rows, BLOCK_ROWS) * slab.columns);
    let column = block % slab.columns;
    let top = block / slab.columns * BLOCK_ROWS;
    let bottom = min(top + BLOCK_ROWS + EXTRA_ROWS, slab.rows);
    var changes = vec4u(0u);
    for (var row = top - min(top, EXTRA_ROWS); row < bottom; row++) {
        let place = texel_place(slab, column, row + slab.ghost_rows);
        changes |= textureLoad(source, place, 0) ^ textureLoad(other, place, 0);
    }
    if any(changes != vec4u(0u)) {
        atomicAdd(&lists[HEADER_LENGTH], 1u);
    }
}
