// Counts the live cells, finds the rectangle around them, and hashes them. Each block's share is
// kept, so that only the blocks that have changed are read again.
// In: `source`. Out: `summaries`, and from those `totals`, which mirrors `BoardTotals` in
// src/engine/gpu/activity/count.rs. Uniform: see blocks.wgsl.

// A block in two words, from the lowest bit up. An empty block has a population and a hash of 0.
//   x: its first column and its last (7 bits each), its first row and its last (6 bits each)
//   y: its population (14 bits), and a hash of its cells
alias Summary = vec2u;
const POPULATION_BITS = 14u;
const POPULATION_MASK = (1u << POPULATION_BITS) - 1u;
// An invocation adds up this many blocks before it touches the totals, which all of them share.
const BLOCKS_TOGETHER = 64u;

// It starts as zeros, so `left` and `top` are kept inverted, and every bound is a maximum.
struct BoardTotals {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    not_left: atomic<u32>,
    not_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
    hash: atomic<u32>,
}

@group(0) @binding(4) var<storage, read_write> summaries: array<Summary>;
@group(0) @binding(5) var<storage, read_write> totals: BoardTotals;
@group(0) @binding(6) var<uniform> list: ListPart;

// It leaves 0 as it is.
fn mix_bits(bits: u32) -> u32 {
    return (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
}

@compute @workgroup_size(LIST_WORKGROUP)
fn summarise_listed(@builtin(global_invocation_id) id: vec3u) {
    let block = listed_block(list, id.x);
    let on_board = cells_on_board(slab, block.column);
    var live = 0u;
    var hash = 0u;
    var extent = NO_EXTENT;
    for (var row = block.top; row < block.bottom; row++) {
        let cells = load(block.column, row) & on_board;
        live += population(cells);
        hash = mix_bits(mix_bits(mix_bits(mix_bits(hash ^ cells.x) ^ cells.y) ^ cells.z) ^ cells.w);
        extent = extended(extent, row - block.top, cells);
    }
    if block.top < block.bottom {
        let columns = left_of(extent) | ((right_of(extent) - 1u) << 7u);
        let rows = extent.top | ((extent.bottom - 1u) << 6u);
        summaries[block.number] = Summary(columns | (rows << 14u), live | (hash & ~POPULATION_MASK));
    }
}

@compute @workgroup_size(64)
fn add_up(@builtin(global_invocation_id) id: vec3u) {
    let first = id.x * BLOCKS_TOGETHER;
    let end = min(first + BLOCKS_TOGETHER, slab.columns * blocks_down(slab));
    var live = 0u;
    var hash = 0u;
    // As the bounds of `BoardTotals`.
    var bounds = vec4u(0u);
    for (var number = first; number < end; number++) {
        let summary = summaries[number];
        let corner = vec2u(number % slab.columns * 128u, number / slab.columns * BLOCK_ROWS);
        let inside = (vec4u(summary.x) >> vec4u(0u, 14u, 7u, 20u)) & vec4u(127u, 63u, 127u, 63u);
        let own_bounds = vec4u(~(corner + inside.xy), corner + inside.zw + 1u);
        let is_occupied = summary.y != 0u;
        bounds = select(bounds, max(bounds, own_bounds), is_occupied);
        live += summary.y & POPULATION_MASK;
        hash += select(0u, mix_bits(mix_bits(summary.y) ^ number), is_occupied);
    }
    if live > 0u {
        // There is no portable atomic of 64 bits, so the carry is added by whoever causes it.
        let low_before = atomicAdd(&totals.population_low, live);
        if low_before > ALL - live {
            atomicAdd(&totals.population_high, 1u);
        }
        atomicMax(&totals.not_left, bounds.x);
        atomicMax(&totals.not_top, bounds.y);
        atomicMax(&totals.right, bounds.z);
        atomicMax(&totals.bottom, bounds.w);
        atomicAdd(&totals.hash, hash);
    }
}
