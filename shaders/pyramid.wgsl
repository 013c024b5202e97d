// Makes one level of the population pyramid from the one below it: a block is the sum of four.
// In and out: `counts`. `Halving` mirrors `HalvingUniform` in src/engine/gpu/sweep/pyramid.rs.

struct Halving {
    // Where the level below starts in `counts`, and its size in blocks.
    below_start: u32,
    below_width: u32,
    below_height: u32,
    // The same for the level that is made.
    start: u32,
    width: u32,
    // The blocks of this dispatch, numbered row after row.
    first_block: u32,
    end_block: u32,
}

@group(0) @binding(0) var<uniform> halving: Halving;
@group(0) @binding(1) var<storage, read_write> counts: array<f32>;

// Zero past the edge of the level.
fn below(x: u32, y: u32) -> f32 {
    let inside = x < halving.below_width && y < halving.below_height;
    let index = select(0u, y * halving.below_width + x, inside);
    return select(0.0, counts[halving.below_start + index], inside);
}

@compute @workgroup_size(64)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    let block = halving.first_block + id.x;
    if block < halving.end_block {
        let x = block % halving.width * 2u;
        let y = block / halving.width * 2u;
        let sum = below(x, y) + below(x + 1u, y) + below(x, y + 1u) + below(x + 1u, y + 1u);
        counts[halving.start + block] = sum;
    }
}
