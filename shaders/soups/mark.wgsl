// Runs a settled soup's ash through one more pass.
// In: copy 0 of the cells. Out: in copy 1 its *marks*, which are all the cells that live in that
// pass.

@compute @workgroup_size(WORKGROUP)
fn mark_tiles(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.x;
    let home = home_of(tile);
    let slot = home.slot;
    if atomicLoad(&slots[slot].status) != SETTLED {
        return;
    }
    load_patch(slot, home.place, 0u);
    var marks: array<vec4u, OWN_GROUPS>;
    for (var generation = 0; generation < MARGIN; generation++) {
        advance_patch();
        for (var g = 0; g < OWN_GROUPS; g++) { // unroll
            marks[g] |= own_group(g);
        }
    }
    var changes = 0u;
    for (var g = 0; g < OWN_GROUPS; g++) { // unroll
        cells[first_group(tile, 1u) + u32(g)] = marks[g];
        changes |= any_of(own_group(g) ^ loaded[g + 1]);
    }
    if changes != 0u {
        atomicStore(&slots[slot].is_restless, 1u);
    }
}
