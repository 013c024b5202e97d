// The plain step kernel: every invocation carries its own halo, and needs nothing from the others.
// In, out and uniforms: see step.wgsl. Constant, set by src/engine/gpu/step/kernel.rs: WORKGROUP.

fn load_row(lane: Lane, stored_row: u32) -> Row {
    return load_with_halo(lane, stored_row);
}

fn beyond(row: Row) -> vec2u {
    return vec2u(row[HALO]);
}

// One kernel serves whole strips and listed blocks, since a kernel this large is slow to compile.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let is_listed = batch.is_listed != 0u;
    let block = listed_block(batch.list, id.x);
    let numbered = numbered_strip(batch.first_strip + id.x / slab.columns);
    let strip = Strip(
        select(numbered.top, i32(block.top - slab.top), is_listed),
        select(numbered.height, block.bottom - block.top, is_listed),
        select(numbered.tallest, BLOCK_ROWS, is_listed),
    );
    let column = select(id.x % slab.columns, block.column, is_listed);
    if strip.height > 0u {
        advance_strip(strip, find_lane(i32(column)), true);
    }
}
