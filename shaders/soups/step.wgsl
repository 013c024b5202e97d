// One pass: four generations of every awake tile of every soup. Each wakes the tiles that its
// changes can reach.
// In: one copy of the cells, and a list. Out: the other copy, and the next list.

const WEST_EDGE = 0x000000f0u;
const EAST_EDGE = 0x0f000000u;

// The length of this pass's list; and of the tiles that a workgroup wakes in a turn, how many there
// are and where they go in the next list.
var<workgroup> list_length: u32;
var<workgroup> woken_by_group: atomic<u32>;
var<workgroup> first_of_group: u32;

fn next_clock() -> u32 {
    return (orders.clock + 1u) % CLOCK_PERIOD;
}

// Gives the number of tiles that the caller must list. If there are any, `near` holds only those.
fn visit(tile: u32) -> u32 {
    let home = home_of(tile);
    let slot = home.slot;
    let place = home.place;
    let copy = orders.clock % 2u;
    // Loads that do not depend on each other are begun together, so that they are waited for once.
    let is_wanted = is_running(slot);
    let fence = slots[slot].fence;
    load_patch(slot, place, copy);
    // The list may still have a tile that was harvested, and is being given to a soup just now.
    // Once that soup's table has it, it is like any empty tile, and may safely be stepped.
    if !is_wanted || near[1].y != tile {
        return 0u;
    }
    for (var generation = 0; generation < MARGIN; generation++) {
        advance_patch();
    }

    // The columns that have changed: in the first group, in any, and in the last.
    var changes = vec3u();
    var outline = Outline();
    for (var g = 0; g < OWN_GROUPS; g++) { // unroll
        let after = own_group(g);
        cells[first_group(tile, 1u - copy) + u32(g)] = after;
        changes |= select(vec3u(), vec3u(any_of(after ^ loaded[g + 1])), vec3(g == 0, true, g == 5));
        outline = with_group(outline, u32(g), after);
    }
    if outline.columns != 0u && any(front_of(place, outline) > fence) {
        atomicStore(&slots[slot].status, FAILED);
        return 0u;
    }

    wake_new_neighbours(slot, place, changes);
    return stamp_neighbours(changes);
}

// Of the nine places that `near` has. `x` and `y` are always constants.
fn is_reached(changes: vec3u, x: i32, y: i32) -> bool {
    return (changes[y] & vec3u(WEST_EDGE, OWN_BITS, EAST_EDGE)[x]) != 0u;
}

// Few visits reach a place that has no tile yet: in Life, one in eighty. With one loop a subgroup
// waits for the pool about once, and not once for each direction.
fn wake_new_neighbours(slot: u32, place: vec2i, changes: vec3u) {
    // A bit for each of the nine places, in reading order.
    var without_tile = 0u;
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            let needs_tile = is_reached(changes, x, y) && near[y][x] == NO_TILE;
            without_tile |= u32(needs_tile) << u32(AROUND * y + x);
        }
    }
    for (var left = without_tile; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let offset = vec2i(vec2u(bit % u32(AROUND), bit / u32(AROUND))) - 1;
        wake_place(slot, place + offset, next_clock());
    }
}

// As `wake_place` for the others, in steps, so that no exchange waits for the one before. Listing
// them is left to the workgroup.
fn stamp_neighbours(changes: vec3u) -> u32 {
    let stamp = next_clock() + 1u;
    var stamps = array(vec3u(stamp), vec3u(stamp), vec3u(stamp));
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            if is_reached(changes, x, y) && near[y][x] > CLAIMED {
                stamps[y][x] = atomicExchange(&tiles[near[y][x]].stamp, stamp);
            }
        }
    }
    var woken_count = 0u;
    for (var y = 0; y < AROUND; y++) { // unroll
        near[y] = select(near[y], vec3u(NO_TILE), stamps[y] == vec3u(stamp));
        woken_count += dot(vec3u(stamps[y] != vec3u(stamp)), vec3u(1u));
    }
    return woken_count;
}

fn list_woken(first: u32) {
    var index = first_awake(next_clock()) + first;
    for (var y = 0; y < AROUND; y++) { // unroll
        for (var x = 0; x < AROUND; x++) { // unroll
            if near[y][x] != NO_TILE {
                lists.tiles[index] = near[y][x];
                index++;
            }
        }
    }
}

// A workgroup adds to the next list's count once for all its tiles. Additions to one word are made
// one after another, however many cores there are.
@compute @workgroup_size(WORKGROUP)
fn step_tiles(
    @builtin(local_invocation_index) member: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    if member == 0u {
        list_length = atomicLoad(&lists.awake_counts[orders.clock % 3u]);
        atomicStore(&woken_by_group, 0u);
        if workgroup.x == 0u {
            atomicStore(&lists.awake_counts[(orders.clock + 2u) % 3u], 0u);
        }
    }
    let count = workgroupUniformLoad(&list_length);
    for (var first = workgroup.x * WORKGROUP; first < count; first += workgroups.x * WORKGROUP) {
        var woken_count = 0u;
        if first + member < count {
            woken_count = visit(lists.tiles[first_awake(orders.clock) + first + member]);
        }
        let offset = atomicAdd(&woken_by_group, woken_count);
        workgroupBarrier();
        if member == 0u {
            let total = atomicExchange(&woken_by_group, 0u);
            first_of_group = atomicAdd(&lists.awake_counts[next_clock() % 3u], total);
        }
        let start = workgroupUniformLoad(&first_of_group);
        if woken_count != 0u {
            list_woken(start + offset);
        }
    }
}
