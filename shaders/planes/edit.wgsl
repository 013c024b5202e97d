// Changes cells in place.
// In: `strokes`. Out: `result`.

@group(0) @binding(5) var<storage, read> strokes: array<u32>;

// Replaces `area` with soup. An item is a row, and a lane is a word of it.
// `values`: the soup's two keys, and its density. `strokes`: the place in the soup of the first
// stored cell, as a column of words and a row.
@compute @workgroup_size(WORKGROUP)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let word = visit.area.x / 32 + lane_of(id);
    let y = item_of(id);
    let filled = cells_within(visit.area, word, y);
    var states = result_at(word, y);
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        states[plane] &= ~filled;
    }
    let place = bitcast<vec2i>(vec2u(strokes[0], strokes[1])) + vec2i(word, y);
    states[0] |= soup_word(visit.values.xy, visit.values.z, place.x, place.y) & filled;
    store(word, y, states);
}

const INK_LIVE = 0u;
const INK_FLIP = 2u;
const TILE_WORDS = 128;

// Paints tiles of 64x64 cells. An item is a tile, and a lane is one of its words. In `strokes` a
// tile is the word and the row of its corner, and then its planes.
// `values`: the ink, and the planes of each tile. A flip may have one more than the board.
@compute @workgroup_size(WORKGROUP)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    if is_spare(id) {
        return;
    }
    let ink = visit.values.x;
    let planes = i32(visit.values.y);
    let tile = item_of(id) * (2 + planes * TILE_WORDS);
    let lane = lane_of(id);
    var stroke: States;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        if plane < planes {
            stroke[plane] = strokes[tile + 2 + plane * TILE_WORDS + lane];
        }
    }
    if stroke[0] == 0u {
        return;
    }
    let word = bitcast<i32>(strokes[tile]) + lane % 2;
    let y = bitcast<i32>(strokes[tile + 1]) + lane / 2;
    var states = result_at(word, y);
    if ink == INK_FLIP {
        var last_digit = 0u;
        if planes > PLANES {
            last_digit = strokes[tile + 2 + PLANES * TILE_WORDS + lane];
        }
        store(word, y, flipped(states, stroke, last_digit));
        return;
    }
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        states[plane] = (states[plane] & ~stroke[0]) | select(0u, stroke[plane], ink == INK_LIVE);
    }
    store(word, y, states);
}

// The exclusive or of two states. A state's own bits are its digits plus one.
fn flipped(states: States, stroke: States, last_digit: u32) -> States {
    var carries = vec2u(states[0], stroke[0]);
    var next: States;
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        let digits = vec2u(states[1 + digit], stroke[1 + digit]);
        let bits = digits ^ carries;
        carries &= digits;
        next[1 + digit] = bits.x ^ bits.y;
    }
    next[0] = with_digits(next, DIGITS) | (carries.x ^ carries.y ^ last_digit);
    var borrow = next[0];
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        let bit = next[1 + digit];
        next[1 + digit] = bit ^ borrow;
        borrow &= ~bit;
    }
    return next;
}
