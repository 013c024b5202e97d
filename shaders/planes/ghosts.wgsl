// Fills the margin round the board with the cells that show there across its joins.
// In: `runs`. Out: `cells`, which is the front. An item is a run.

// Ghost cells of one word, which are copies of neighbouring cells of one row.
struct GhostRun {
    // In plane 0.
    index: i32,
    mask: u32,
    // The 32 cells that belong at `index` start at this bit of this word.
    source_index: i32,
    // It is 32 more if they are to be reversed.
    shift: u32,
}

// Runs share words with each other and with the board's own cells, but never bits.
@group(0) @binding(3) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read> runs: array<GhostRun>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let run = runs[item_of(id)];
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        let first = run.source_index + plane * visit.stride;
        let seen = funnel(atomicLoad(&cells[first]), atomicLoad(&cells[first + 1]), run.shift % 32u);
        let ghosts = select(seen, reverseBits(seen), run.shift >= 32u);
        let index = run.index + plane * visit.stride;
        atomicXor(&cells[index], (atomicLoad(&cells[index]) ^ ghosts) & run.mask);
    }
}
