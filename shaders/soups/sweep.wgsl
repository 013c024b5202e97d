// The end of a round, in three dispatches. src/analysis/soup_search/ledger.rs explains the fence.
//
//   spot_ships    each awake tile    sights the known ships that start in it and may be leaving
//   measure_tiles each tile          adds all its other cells to its soup's box and hash
//   judge_soups   each soup          lifts the ships that lead that box, and sees if it has settled

// A fence stands still for a round, while a ship behind the lifted one may gain 24 cells on it.
const LEAST_LEAD = 32;
// From a ship's back to its fence: a pass can bring cells 3 nearer, and at 2 they could touch it.
const FENCE_GAP = 6;
// Well under the CPU's limit, so that nothing settles here that it would give up.
const MOST_CELLS = 20000u;
// A tile with more cells than this is no place for a leading ship.
const MOST_CELLS_WITH_SHIP = 24u;
const NO_PHASE = 0xffffffffu;

fn find_phase(wanted: vec2u) -> u32 {
    var low = 0u;
    var high = orders.phase_count;
    while low < high {
        let middle = (low + high) / 2u;
        let found = phases[middle].cells;
        if all(found == wanted) {
            return middle;
        }
        if found.y < wanted.y || (found.y == wanted.y && found.x < wanted.x) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return NO_PHASE;
}

// A ship that leads its soup is soon beyond the last sweep's box, and once sighted it is no part of
// the next. So most tiles need not be searched.
fn may_have_leading_ship(tile: u32, home: Home) -> bool {
    let outline = outline_of(tile);
    if outline.population == 0u || outline.population > MOST_CELLS_WITH_SHIP {
        return false;
    }
    return any(front_of(home.place, outline) > slots[home.slot].last_front);
}

fn spot_in(tile: u32) {
    let home = home_of(tile);
    let slot = home.slot;
    if !may_have_leading_ship(tile, home) || !is_running(slot) {
        return;
    }
    let corner = home.place * TILE;
    for (var cell = next_candidate(tile, 0u, BEFORE_TILE); cell.y < TILE; cell = next_candidate(tile, 0u, cell)) {
        let cluster = cluster_from(slot, 0u, corner + cell, ~0u);
        let phase = find_phase(cluster.shape);
        if phase == NO_PHASE {
            continue;
        }
        let index = atomicAdd(&slots[slot].sighting_count, 1u);
        if index < MOST_SIGHTINGS {
            slots[slot].sightings[index] = Sighting(phase, packed(cluster.corner));
        }
    }
}

// A sighted ship's cells, in the tile's row that starts at a cell.
fn bits_of_ship(ship: Sighting, row_start: vec2i) -> u32 {
    let inside = row_start - unpacked(ship.corner);
    if inside.y < 0 || inside.y >= BOX_ROWS || inside.x <= -TILE || inside.x >= BOX_ROWS {
        return 0u;
    }
    let row = extractBits(phases[ship.phase].cells[inside.y / 4], u32(8 * (inside.y % 4)), 8u);
    return (((row << u32(max(-inside.x, 0))) >> u32(max(inside.x, 0))) << u32(MARGIN)) & OWN_BITS;
}

@compute @workgroup_size(WORKGROUP)
fn spot_ships(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let count = atomicLoad(&lists.awake_counts[orders.clock % 3u]);
    for (var index = id.x; index < count; index += workgroups.x * WORKGROUP) {
        spot_in(lists.tiles[first_awake(orders.clock) + index]);
    }
}

fn sightings_of(slot: u32) -> u32 {
    return min(atomicLoad(&slots[slot].sighting_count), MOST_SIGHTINGS);
}

// The sightings that may have cells in a tile, as bits.
fn sightings_in(slot: u32, place: vec2i) -> u32 {
    let sighting_count = sightings_of(slot);
    var found = 0u;
    for (var index = 0u; index < sighting_count; index++) {
        let corner = unpacked(slots[slot].sightings[index].corner) - place * TILE;
        found |= u32(all(corner > vec2i(-BOX_ROWS)) && all(corner < vec2i(TILE))) << index;
    }
    return found;
}

// As `bits_of_ship`, for a group.
fn group_of_ship(ship: Sighting, group_start: vec2i) -> vec4u {
    var four_rows = vec4u();
    for (var y = 0; y < GROUP_ROWS; y++) { // unroll
        four_rows[y] = bits_of_ship(ship, group_start + vec2i(0, y));
    }
    return four_rows;
}

fn mixed(hash: u32, word: u32) -> u32 {
    let both = hash ^ word;
    return (both ^ (both >> 15u)) * 0x9e3779b9u;
}

@compute @workgroup_size(WORKGROUP)
fn measure_tiles(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.x;
    let home = home_of(tile);
    let slot = home.slot;
    if !is_running(slot) {
        return;
    }
    let place = home.place;
    let overlapping = sightings_in(slot, place);
    var outline = Outline();
    var hash = mixed(0u, packed(place));
    for (var group = 0u; group < GROUPS; group++) {
        var four_rows = cells[first_group(tile, 0u) + group];
        for (var left = overlapping; left != 0u; left &= left - 1u) {
            let ship = slots[slot].sightings[firstTrailingBit(left)];
            four_rows &= ~group_of_ship(ship, place * TILE + vec2i(0, GROUP_ROWS * i32(group)));
        }
        outline = with_group(outline, group, four_rows);
        for (var y = 0; y < GROUP_ROWS; y++) { // unroll
            hash = mixed(hash, four_rows[y]);
        }
    }
    if outline.population == 0u {
        return;
    }
    let front = front_of(place, outline);
    for (var way = 0; way < 4; way++) {
        atomicMax(&slots[slot].front[way], front[way]);
    }
    atomicAdd(&slots[slot].hash, mixed(hash, 0u));
    atomicAdd(&slots[slot].population, outline.population);
    atomicAdd(&slots[slot].words, 1u + countOneBits(outline.rows));
}

fn front_of_ship(ship: Sighting) -> vec4i {
    return outward(unpacked(ship.corner)) + vec4i(phases[ship.phase].size - 1, 0, 0);
}

fn back_of_ship(ship: Sighting) -> vec4i {
    return outward(unpacked(ship.corner)) + phases[ship.phase].back;
}

// The ways out in which a ship has its best lead, if that is enough.
fn ways_it_leads(ship: Sighting, front: vec4i) -> vec4<bool> {
    let leads = select(vec4i(NOWHERE), back_of_ship(ship) - front, phases[ship.phase].gain > vec4i());
    let best = max(max(leads.x, leads.y), max(leads.z, leads.w));
    return leads == vec4i(max(best, LEAST_LEAD));
}

fn erase_ship(slot: u32, ship: Sighting) {
    let front = front_of_ship(ship);
    for (var y = -front.w; y <= front.y; y++) {
        for (var column = -front.z / TILE; column <= front.x / TILE; column++) {
            let tile = tile_at(slot, vec2i(column, y / TILE));
            let group = first_group(tile, 0u) + u32(y % TILE) / 4u;
            let bits = bits_of_ship(ship, vec2i(column * TILE, y));
            if tile > CLAIMED {
                cells[group] &= ~select(vec4u(), vec4u(bits), vec4i(0, 1, 2, 3) == vec4i(y % 4));
            }
        }
    }
    wake_box(slot, front);
}

fn lift_ship(slot: u32, ship: Sighting, ways: vec4<bool>) {
    let soup = &slots[slot];
    if soup.ship_count == MOST_PIECES {
        atomicStore(&soup.status, FAILED);
        return;
    }
    soup.pieces[soup.ship_count] = piece_of(phases[ship.phase].cells, unpacked(ship.corner), soup.generation);
    soup.ship_count++;
    soup.ship_fence = select(soup.ship_fence, min(soup.ship_fence, back_of_ship(ship) - FENCE_GAP), ways);
    soup.ship_gain = select(soup.ship_gain, min(soup.ship_gain, phases[ship.phase].gain), ways);
    erase_ship(slot, ship);
}

// The period that the soup seems to have, or 0. Marking proves it, here or on the host.
fn period_by_hash(slot: u32, hash: u32) -> u32 {
    let soup = &slots[slot];
    let gap = soup.generation - soup.anchor_generation;
    let period = select(select(0u, gap, hash == soup.anchor_hash), ROUND, hash == soup.last_hash);
    soup.last_hash = hash;
    if gap >= soup.generation / 4u {
        soup.anchor_hash = hash;
        soup.anchor_generation = soup.generation;
    }
    return period;
}

@compute @workgroup_size(WORKGROUP)
fn judge_soups(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if !is_running(slot) {
        return;
    }
    let soup = &slots[slot];
    soup.generation += ROUND;
    soup.ship_fence += soup.ship_gain;
    soup.ash_words = atomicExchange(&soup.words, 0u);
    soup.ash_cells = atomicExchange(&soup.population, 0u);
    let sighting_count = sightings_of(slot);
    atomicStore(&soup.sighting_count, 0u);
    var front = vec4i(
        atomicExchange(&soup.front[0], NOWHERE),
        atomicExchange(&soup.front[1], NOWHERE),
        atomicExchange(&soup.front[2], NOWHERE),
        atomicExchange(&soup.front[3], NOWHERE),
    );
    soup.last_front = front;

    // A ship that stays is a part of the box, and so may keep another back.
    var staying = 0u;
    loop {
        let staying_before = staying;
        for (var index = 0u; index < sighting_count; index++) {
            if !any(ways_it_leads(soup.sightings[index], front)) {
                staying |= 1u << index;
                front = max(front, front_of_ship(soup.sightings[index]));
            }
        }
        if staying == staying_before {
            break;
        }
    }
    for (var index = 0u; index < sighting_count; index++) {
        if extractBits(staying, index, 1u) == 0u {
            lift_ship(slot, soup.sightings[index], ways_it_leads(soup.sightings[index], front));
        }
    }
    soup.fence = min(soup.ship_fence, widest_fence());

    soup.period = period_by_hash(slot, atomicExchange(&soup.hash, 0u));
    let is_too_large = soup.ash_cells > MOST_CELLS || any(front > soup.fence);
    if is_too_large || soup.generation > orders.last_generation {
        atomicStore(&soup.status, FAILED);
    } else if soup.period != 0u && staying == 0u && is_running(slot) {
        atomicStore(&soup.status, SETTLED);
    }
}
