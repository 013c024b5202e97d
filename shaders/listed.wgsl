// What every shader shares that visits a list of blocks, one invocation to a block.
// In: `lists`, which list.wgsl writes. Out: nothing.

@group(0) @binding(7) var<storage, read> lists: array<u32>;

struct Block {
    number: u32,
    column: u32,
    // Rows of the board. They are equal for a spare invocation.
    top: u32,
    bottom: u32,
}

fn listed_block(part: ListPart, invocation: u32) -> Block {
    let entry = part.first + invocation;
    let is_listed = entry < min(part.end, lists[part.header + HEADER_LENGTH]);
    let number = lists[part.start + select(0u, entry, is_listed)];
    let top = number / slab.columns * BLOCK_ROWS;
    let bottom = select(top, min(top + BLOCK_ROWS, slab.board_height), is_listed);
    return Block(number, number % slab.columns, top, bottom);
}
