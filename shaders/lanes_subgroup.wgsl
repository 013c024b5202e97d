// The subgroup step kernel: neighbouring invocations pass each other their edge words, so only the
// two ends of a team are halo.
// In, out and uniforms: see step.wgsl. Constants, set by src/engine/gpu/step/kernel.rs: WORKGROUP,
// and TEAM, the smallest subgroup that the adapter runs; a larger subgroup holds several teams.
//
// The columns of all strips are laid end to end, with the two that lie just off the board, and
// teams overlap along that line. So no team is left part empty, whatever the board's width:
//
//     column    -1  0  1  2  3 | -1  0  1  2  3 | ...       (a board of three columns)
//     team 0     h  w  w  h
//     team 1           h  w  h    h                         (h: halo, w: writes)
//     team 2                 h    h  w  h

fn load_row(lane: Lane, stored_row: u32) -> Row {
    return row_of(load_column(lane.own, stored_row), 0u);
}

fn beyond(row: Row) -> vec2u {
    return vec2u(subgroupShuffleUp(row[3], 1u), subgroupShuffleDown(row[0], 1u));
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
    let index = group.x * WORKGROUP + subgroup * subgroup_size + member;
    let seat = index % TEAM;
    let slot = index / TEAM * (TEAM - 2u) + seat;
    let strip = batch.first_strip + slot / (slab.columns + 2u);
    let column = i32(slot % (slab.columns + 2u)) - 1;
    let writes = seat > 0u && seat < TEAM - 1u && u32(column) < slab.columns;
    if subgroupAny(strip < batch.end_strip) {
        advance_strip(numbered_strip(strip), find_lane(column), writes);
    }
}
