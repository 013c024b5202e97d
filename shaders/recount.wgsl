// Counts squares again, as density.wgsl does, but only those over the listed blocks.
// In and out: see density.wgsl. `Recount` mirrors `RecountUniform` in
// src/engine/gpu/activity/density.rs.

struct Recount {
    list: ListPart,
    // The side of the squares, from 1 to 128 cells.
    side: u32,
    // The board row past the last that is wanted. The first is that of `blocks.top`.
    end_row: u32,
}

@group(0) @binding(6) var<uniform> recount: Recount;

// A listed block, cut to the rows of the wanted squares that touch it. It may be left with none.
fn wanted_part(invocation: u32) -> Block {
    let block = listed_block(recount.list, invocation);
    let side = recount.side;
    let left = block.column * 128u;
    let is_beside = left + 128u <= u32(blocks.left) * side || left >= u32(blocks.right) * side;
    let top = max(block.top / side, u32(blocks.top)) * side;
    let bottom = select(min(block.bottom, recount.end_row), 0u, is_beside || block.top == block.bottom);
    return Block(block.number, block.column, top, bottom);
}

@compute @workgroup_size(LIST_WORKGROUP)
fn recount_small(@builtin(global_invocation_id) id: vec3u) {
    let part = wanted_part(id.x);
    for (var top = part.top; top < part.bottom; top += recount.side) {
        count_small_blocks(vec2u(part.column, top), recount.side, recount.end_row);
    }
}

@compute @workgroup_size(LIST_WORKGROUP)
fn recount_medium(@builtin(global_invocation_id) id: vec3u) {
    let part = wanted_part(id.x);
    for (var top = part.top; top < part.bottom; top += recount.side) {
        count_medium_blocks(vec2u(part.column, top), recount.side, recount.end_row);
    }
}

@compute @workgroup_size(LIST_WORKGROUP)
fn recount_large(@builtin(global_invocation_id) id: vec3u) {
    let part = wanted_part(id.x);
    for (var top = part.top; top < part.bottom; top += recount.side) {
        count_large_blocks(vec2u(part.column, top), recount.side, recount.end_row);
    }
}
