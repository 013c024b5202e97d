// The cells of a soup. It is the GPU version of src/life/soup.rs, which explains it, and never
// changes.
// In: two keys, a density in 65536ths and a place. Out: 32 cells. No uniform.

const GOLDEN_RATIO = 0x9e3779b9u;

fn scramble(value: u32) -> u32 {
    var bits = (value ^ (value >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn soup_word(keys: vec2u, density: u32, column: i32, y: i32) -> u32 {
    let row = scramble(bitcast<u32>(y) ^ keys.x);
    let place = scramble((bitcast<u32>(column) ^ keys.y) + scramble(row ^ keys.y));
    var cells = select(0u, ALL, density == 65536u);
    for (var bit = countTrailingZeros(density); bit < 16u; bit++) {
        let random = scramble(scramble(place + GOLDEN_RATIO * bit) ^ row);
        cells = select(cells & random, cells | random, ((density >> bit) & 1u) == 1u);
    }
    return cells;
}
