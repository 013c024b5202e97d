// Updates one level of the population pyramid over the listed blocks: a count is the sum of four
// below.
// In and out: `counts`. `Halving` mirrors `HalvingUniform` in src/engine/gpu/activity/density.rs.

struct Halving {
    list: ListPart,
    // Where the level below starts in `counts`, and its size.
    below_start: u32,
    below_width: u32,
    below_height: u32,
    // The level that is updated counts squares of 2^level cells a side, which is at least 64.
    level: u32,
    start: u32,
    width: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
// The bits of floats. They are atomic because the blocks under one count all write it, alike.
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<uniform> halving: Halving;

// Zero past the edge of the level.
fn below(x: u32, y: u32) -> f32 {
    let inside = x < halving.below_width && y < halving.below_height;
    let index = select(0u, y * halving.below_width + x, inside);
    return select(0.0, bitcast<f32>(atomicLoad(&counts[halving.below_start + index])), inside);
}

@compute @workgroup_size(LIST_WORKGROUP)
fn halve_listed(@builtin(global_invocation_id) id: vec3u) {
    let block = listed_block(halving.list, id.x);
    if block.top == block.bottom {
        return;
    }
    let y = block.top >> halving.level;
    let first = (block.column * 128u) >> halving.level;
    let last = min((block.column * 128u + 127u) >> halving.level, halving.width - 1u);
    for (var x = first; x <= last; x++) {
        let upper = below(2u * x, 2u * y) + below(2u * x + 1u, 2u * y);
        let lower = below(2u * x, 2u * y + 1u) + below(2u * x + 1u, 2u * y + 1u);
        atomicStore(&counts[halving.start + y * halving.width + x], bitcast<u32>(upper + lower));
    }
}
