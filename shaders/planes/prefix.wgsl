// One generation under a rule of any range, by the `Stencil` of src/engine/transition. Its three
// entry points run in turn.
// In: `source` and `stencil`. Out: `result`.
// `values`: the stencil's terms, its lag, the range, and where the counts start in `sums`.

// For each stored word, the live cells to its west and its own live cells. Then a row of counts for
// each step of the lag.
@group(0) @binding(4) var<storage, read_write> sums: array<u32>;
// The x and y of each term, added and subtracted in turn. Then for each count, 1 if it gives birth
// plus 2 if it lets a cell survive.
@group(0) @binding(5) var<storage, read> stencil: array<i32>;
@group(0) @binding(3) var<storage, read_write> result: array<atomic<u32>>;

// An item is a stored row.
@compute @workgroup_size(WORKGROUP)
fn sum_rows(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let y = item_of(id);
    var total = 0u;
    for (var word = 0; word < visit.stride; word++) {
        let live = in_first_state(states_at(word, y));
        sums[2 * (y * visit.stride + word)] = total;
        sums[2 * (y * visit.stride + word) + 1] = live;
        total += countOneBits(live);
        atomicStore(&result[index_of(word, y, 0)], 0u);
    }
}

fn prefix_sum(x: i32, y: i32) -> u32 {
    let index = 2 * (max(y, 0) * visit.stride + x / 32);
    return select(0u, sums[index] + countOneBits(sums[index + 1] & lowest_bits(x % 32)), y >= 0);
}

// Marks the favoured cells in the first plane of `result`. An item is the lowest stored row that is
// counted, and the items of a dispatch are taken in turn. A lane is a column of cells.
@compute @workgroup_size(WORKGROUP)
fn count_columns(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= visit.lanes {
        return;
    }
    let terms = i32(visit.values.x);
    let lag = visit.values.y;
    let x = visit.board.x + i32(id.x);
    let cell = 1u << u32(x % 32);
    for (var item = visit.first_item; item < visit.first_item + visit.item_count; item++) {
        let y = i32(item) - i32(visit.values.z);
        let slot = visit.values.w + item % lag * visit.lanes + id.x;
        var count = select(0u, sums[slot], item >= lag);
        for (var term = 0; term < 2 * terms; term += 4) {
            count += prefix_sum(x + stencil[term], y + stencil[term + 1]);
            count -= prefix_sum(x + stencil[term + 2], y + stencil[term + 3]);
        }
        sums[slot] = count;
        if y >= visit.board.y {
            let index = index_of(x / 32, y, 0);
            let verdict = select(1, 2, (word_at(index) & cell) != 0u);
            if (stencil[2 * terms + i32(count)] & verdict) != 0 {
                atomicOr(&result[index], cell);
            }
        }
    }
}

// An item is a row, and a lane is a word of it.
@compute @workgroup_size(WORKGROUP)
fn age(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let word = visit.board.x / 32 + lane_of(id);
    let y = item_of(id);
    let next = aged(states_at(word, y), atomicLoad(&result[index_of(word, y, 0)]));
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        atomicStore(&result[index_of(word, y, plane)], next[plane]);
    }
}
