// Counts the live cells and finds the rectangle around them.
// In: `source`. Out: `tally`, which mirrors `Tally` in src/engine/gpu/sweep/readback.rs.
// Uniform: see sweep.wgsl.

// It starts as zeros, so `left` and `top` are kept inverted, and every bound is a maximum.
struct Tally {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    not_left: atomic<u32>,
    not_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

@group(0) @binding(4) var<storage, read_write> tally: Tally;

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    let on_board = cells_on_board(slab, start.x);
    var total = 0u;
    var columns = vec4u(0u);
    var top = ALL;
    var bottom = 0u;
    for (var row = start.y; row < min(start.y + sweep.rows_each, sweep.end_row); row++) {
        let cells = load(start.x, row) & on_board;
        let live = population(cells);
        total += live;
        columns |= cells;
        top = select(top, min(top, row), live > 0u);
        bottom = select(bottom, row + 1u, live > 0u);
    }
    if total > 0u {
        // There is no portable atomic of 64 bits, so the carry is added by whoever causes it.
        let low_before = atomicAdd(&tally.population_low, total);
        if low_before > ALL - total {
            atomicAdd(&tally.population_high, 1u);
        }
        // For each word, its first live cell and the one past its last, counted within the texel.
        let occupied = columns != vec4u(0u);
        let firsts = select(vec4u(128u), countTrailingZeros(columns) * 4u + vec4u(0u, 1u, 2u, 3u), occupied);
        let ends = select(vec4u(0u), firstLeadingBit(columns) * 4u + vec4u(1u, 2u, 3u, 4u), occupied);
        let left = start.x * 128u + min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
        let right = start.x * 128u + max(max(ends.x, ends.y), max(ends.z, ends.w));
        atomicMax(&tally.not_left, ~left);
        atomicMax(&tally.right, right);
        atomicMax(&tally.not_top, ~top);
        atomicMax(&tally.bottom, bottom);
    }
}
