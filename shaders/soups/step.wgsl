// One pass: four generations of every awake tile of every soup. Each wakes the tiles that its changes
// can reach.
// In: one copy of the cells, and a list. Out: the other copy, and the next list.

const WEST_EDGE = 0x000000f0u;
const EAST_EDGE = 0x0f000000u;

fn visit(tile: u32) {
    let slot = tiles[tile].slot;
    if !is_running(slot) {
        return;
    }
    let place = unpacked(tiles[tile].place);
    let copy = orders.clock % 2u;
    load_patch(slot, place, copy);
    for (var generation = 0; generation < MARGIN; generation++) {
        advance_patch();
    }

    // The columns that have changed: in the first group, in any, and in the last.
    var changes = vec3u();
    var live_columns = 0u;
    var live_rows = 0u;
    for (var g = 0; g < OWN_GROUPS; g++) { // unroll
        let after = own_group(g);
        cells[first_group(tile, 1u - copy) + u32(g)] = after;
        changes |= select(vec3u(), vec3u(any_of(after ^ loaded[g + 1])), vec3(g == 0, true, g == 5));
        live_columns |= any_of(after);
        live_rows |= any_of(select(vec4u(), vec4u(1u, 2u, 4u, 8u), after != vec4u())) << u32(4 * g);
    }
    if live_columns != 0u && any(front_of(place, live_columns, live_rows) > slots[slot].fence) {
        atomicStore(&slots[slot].status, FAILED);
        return;
    }

    // All that this invocation wakes are listed by one addition to the count.
    let next_clock = (orders.clock + 1u) % CLOCK_PERIOD;
    var woken_count = 0u;
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            var woken = NO_TILE;
            if (changes[y] & vec3u(WEST_EDGE, OWN_BITS, EAST_EDGE)[x]) != 0u {
                woken = near[y][x];
                if woken == NO_TILE {
                    woken = take_tile(slot, place + vec2i(x - 1, y - 1));
                }
            }
            near[y][x] = select(NO_TILE, woken, is_first_to_wake(woken, next_clock));
            woken_count += u32(near[y][x] != NO_TILE);
        }
    }
    var index = first_awake(next_clock) + atomicAdd(&lists.awake_counts[next_clock % 3u], woken_count);
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            if near[y][x] != NO_TILE {
                lists.tiles[index] = near[y][x];
                index++;
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn step_tiles(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    if id.x == 0u {
        atomicStore(&lists.awake_counts[(orders.clock + 2u) % 3u], 0u);
    }
    let count = atomicLoad(&lists.awake_counts[orders.clock % 3u]);
    for (var index = id.x; index < count; index += workgroups.x * WORKGROUP) {
        visit(lists.tiles[first_awake(orders.clock) + index]);
    }
}
