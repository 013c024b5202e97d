// The plain step kernel: every invocation carries its own halo, and needs nothing from the others.
// In, out and uniforms: see step.wgsl. Constant, set by src/engine/gpu/step/kernel.rs: WORKGROUP.

fn load_row(lane: Lane, stored_row: u32) -> Row {
    return load_with_halo(lane, stored_row);
}

fn beyond(row: Row) -> vec2u {
    return vec2u(row[HALO]);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) seat: u32) {
    let assignment = assignment_of(workgroup_number(group) * WORKGROUP + seat);
    if assignment.strip.height > 0u {
        advance_strip(assignment.strip, find_lane(i32(assignment.column)), true);
    }
}
