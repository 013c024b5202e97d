// Puts new soups in their slots, and gives the finished ones to the host.
//
//   sow_soups      each seed   before a submission's rounds
//   split_tiles    each tile   after them and mark.wgsl: lists the clusters of a soup's marks
//   close_soups    each soup   finds room in the output, and writes its ending and pieces
//   harvest_tiles  each tile   writes its ash unless the pieces hold it all, and is freed
//
// src/engine/gpu/soups/harvest.rs describes the output. A soup that finds no room there waits.

const ENDING_WORDS = 6u;
const PIECE_WORDS = 3u;
const TILE_MARK = 0x80000000u;

fn group_of_seed(first_row: u32, group: u32) -> vec4u {
    let row = first_row + 4u * group;
    return vec4u(seeds[row], seeds[row + 1u], seeds[row + 2u], seeds[row + 3u]);
}

fn sow_tile(slot: u32, place: vec2i, first_row: u32) {
    var outline = Outline();
    for (var group = 0u; group < GROUPS; group++) {
        outline = with_group(outline, group, group_of_seed(first_row, group));
    }
    if outline.population == 0u {
        return;
    }
    wake_box(slot, front_of(place, outline));
    let tile = tile_at(slot, place);
    for (var group = 0u; group < GROUPS && tile > CLAIMED; group++) {
        cells[first_group(tile, 0u) + group] = group_of_seed(first_row, group);
    }
}

@compute @workgroup_size(WORKGROUP)
fn sow_soups(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        atomicStore(&output.ending_count, 0u);
        atomicStore(&output.word_count, orders.most_endings * ENDING_WORDS);
    }
    if id.x >= orders.seed_count {
        return;
    }
    let tile_count = orders.seed_size.x * orders.seed_size.y;
    let start = id.x * (1u + tile_count * u32(TILE));
    let slot = seeds[start];
    let soup = &slots[slot];
    atomicStore(&soup.status, RUNNING);
    soup.fence = widest_fence();
    // Nothing is beyond this, so the first sweep sights no ship.
    soup.last_front = widest_fence();
    soup.generation = 0u;
    soup.ship_count = 0u;
    soup.ship_fence = vec4i(-NOWHERE);
    soup.ship_gain = vec4i(i32(ROUND));
    soup.last_hash = 1u;
    soup.anchor_hash = 1u;
    soup.anchor_generation = 0u;
    atomicStore(&soup.words, 0u);
    for (var way = 0; way < 4; way++) {
        atomicStore(&soup.front[way], NOWHERE);
    }
    for (var index = 0u; index < tile_count; index++) {
        let place = orders.seed_corner + vec2u(index % orders.seed_size.x, index / orders.seed_size.x);
        sow_tile(slot, vec2i(place), start + 1u + index * u32(TILE));
    }
}

fn list_cluster(slot: u32, marks: Cluster) {
    let square = square_at(slot, marks.corner);
    var shape = vec2u();
    for (var y = 0; y < BOX_ROWS; y++) { // unroll
        shape[y / 4] |= (row_of_square(square, 0u, y) & 0xffu) << u32(8 * (y % 4));
    }
    shape &= marks.shape;
    let soup = &slots[slot];
    let index = soup.ship_count + atomicAdd(&soup.cluster_count, 1u);
    if index < MOST_PIECES {
        soup.pieces[index] = piece_of(shape, marks.corner, soup.generation);
        atomicAdd(&soup.counted_cells, countOneBits(shape.x) + countOneBits(shape.y));
    }
}

@compute @workgroup_size(WORKGROUP)
fn split_tiles(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.x;
    let home = home_of(tile);
    let slot = home.slot;
    if atomicLoad(&slots[slot].status) != SETTLED {
        return;
    }
    let corner = home.place * TILE;
    for (var cell = next_candidate(tile, 1u, BEFORE_TILE); cell.y < TILE; cell = next_candidate(tile, 1u, cell)) {
        let marks = cluster_from(slot, 1u, corner + cell, orders.diagonals);
        if any(marks.shape != vec2u()) {
            list_cluster(slot, marks);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn close_soups(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    let soup = &slots[slot];
    if slot == 0u {
        output.free_tiles = u32(atomicLoad(&lists.free_count));
    }
    let status = atomicLoad(&soup.status);
    if status != SETTLED && status != FAILED {
        return;
    }
    // These are found afresh if the soup has to wait.
    let cluster_count = atomicExchange(&soup.cluster_count, 0u);
    let is_all_listed = atomicExchange(&soup.counted_cells, 0u) == soup.ash_cells;
    let is_restless = atomicExchange(&soup.is_restless, 0u) != 0u;

    let has_settled = status == SETTLED;
    let has_ash = has_settled && (is_restless || !is_all_listed);
    let piece_count = select(0u, soup.ship_count + select(cluster_count, 0u, has_ash), has_settled);
    let ash_words = select(0u, soup.ash_words, has_ash);
    let ash_offset = piece_count * PIECE_WORDS;
    let start = atomicAdd(&output.word_count, ash_offset + ash_words);
    if start + ash_offset + ash_words > arrayLength(&output.words) {
        return;
    }
    let ending = atomicAdd(&output.ending_count, 1u);
    if ending >= orders.most_endings {
        return;
    }
    var fields = array(slot, select(0u, soup.period, has_settled), soup.generation, start, piece_count, ash_words);
    for (var field = 0u; field < ENDING_WORDS; field++) {
        output.words[ending * ENDING_WORDS + field] = fields[field];
    }
    for (var index = 0u; index < piece_count; index++) {
        let piece = soup.pieces[index];
        let first = start + index * PIECE_WORDS;
        output.words[first] = piece.first_rows;
        output.words[first + 1u] = piece.last_rows;
        output.words[first + 2u] = piece.corner_and_round;
    }
    atomicStore(&soup.words, start + ash_offset);
    atomicStore(&soup.status, select(LEAVING, LEAVING_WITH_ASH, has_ash));
}

fn write_ash(tile: u32, home: Home) {
    let row_count = countOneBits(outline_of(tile).rows);
    if row_count == 0u {
        return;
    }
    var index = atomicAdd(&slots[home.slot].words, 1u + row_count);
    output.words[index] = TILE_MARK | packed(home.place);
    for (var y = 0; y < TILE; y++) {
        let row = row_of_tile(tile, 0u, y);
        if row != 0u {
            index++;
            output.words[index] = (u32(y) << 24u) | (row >> u32(MARGIN));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn harvest_tiles(@builtin(global_invocation_id) id: vec3u) {
    let tile = id.x;
    let home = home_of(tile);
    let slot = home.slot;
    let status = atomicLoad(&slots[slot].status);
    if status < LEAVING_WITH_ASH {
        return;
    }
    if status == LEAVING_WITH_ASH {
        write_ash(tile, home);
    }
    for (var group = 0u; group < 2u * GROUPS; group++) {
        cells[first_group(tile, 0u) + group] = vec4u();
    }
    atomicStore(&tables[entry_of(slot, home.place)], NO_TILE);
    // It may still be on the list of awake tiles, and a visit needs a place that has neighbours.
    set_home(tile, Home(0u, home.place));
    atomicStore(&tiles[tile].stamp, 0u);
    lists.tiles[atomicAdd(&lists.free_count, 1)] = tile;
}
