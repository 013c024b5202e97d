// The plain step kernel: every invocation carries its own halo, and needs nothing from the others.
// In, out and uniforms: see step.wgsl. Constant, set by src/engine/gpu/step/kernel.rs: WORKGROUP.

fn load_row(lane: Lane, stored_row: u32) -> Row {
    return load_with_halo(lane, stored_row);
}

fn beyond(row: Row) -> vec2u {
    return vec2u(row[HALO]);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let strip = batch.first_strip + id.x / slab.columns;
    let column = id.x % slab.columns;
    if strip < batch.end_strip {
        let lane = find_lane(i32(column));
        if stirs(strip, lane.west) || stirs(strip, lane.own) || stirs(strip, lane.east) {
            advance_strip(strip, lane, true);
        } else {
            sleep_on(strip, column);
        }
    }
}
