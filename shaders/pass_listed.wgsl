// What a step kernel covers in a listed pass: one part of a slab's list of blocks.
// In: `lists`. Out: `marks`. Uniforms: see rows.wgsl.
//
// The kernel compares its last generation with the one two before. Where nothing within the reach
// of the next pass differs, a block has period 2 throughout that pass.

const IS_LISTED = true;

fn assignment_of(number: u32) -> Assignment {
    let share = divided_up(lists[batch.list.header + HEADER_LENGTH], batch.parts);
    let first = batch.part * share;
    let block = listed_block(ListPart(batch.list.header, batch.list.start, first, first + share), number);
    let height = block.bottom - block.top;
    let top = select(0, i32(block.top - slab.top), height > 0u);
    return Assignment(block.column, Strip(top, height, BLOCK_ROWS));
}

// The rows of `changes` count from the slab's first.
fn mark_changes(column: u32, changes: Extent) {
    if batch.reach > 0u && changes.bottom > 0u {
        let on_board = Extent(changes.overlay, changes.top + slab.top, changes.bottom + slab.top);
        mark_around(column, on_board, i32(batch.reach));
    }
}
