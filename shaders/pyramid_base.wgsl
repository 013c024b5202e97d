// Counts the finest level of the population pyramid again, over the listed blocks.
// In and out: see density.wgsl. `Recount` mirrors `RecountUniform` in
// src/engine/gpu/activity/pyramid.rs.

struct Recount {
    list: ListPart,
    // The side of the squares that are counted, from 32 to 128 cells.
    side: u32,
}

@group(0) @binding(6) var<uniform> recount: Recount;

@compute @workgroup_size(LIST_WORKGROUP)
fn recount_listed(@builtin(global_invocation_id) id: vec3u) {
    let block = listed_block(recount.list, id.x);
    let side = recount.side;
    let first_top = select(block.top / side * side, block.bottom, block.top == block.bottom);
    for (var top = first_top; top < block.bottom; top += side) {
        count_large_blocks(vec2u(block.column, top), side, slab.board_height);
    }
}
