// A board of more states or longer range, as bit planes in a buffer. Every shader of this folder
// starts with this file. src/engine/gpu/planes/storage.rs explains the layout.
// Constants, set there: DIGITS, and PLANES, which is one more.

// An invocation takes one lane of one item, such as a word of a row.
struct Visit {
    // The board's left, top, right and bottom. All places are measured from the first stored cell.
    board: vec4i,
    // The words in a row of one plane.
    stride: i32,
    first_item: u32,
    item_count: u32,
    lanes: u32,
    // Each shader says what it takes these for.
    area: vec4i,
    values: vec4u,
}

@group(0) @binding(6) var<uniform> visit: Visit;
// A step kernel loads four words at once.
@group(0) @binding(1) var<storage, read> source: array<vec4u>;

const ALL = 0xffffffffu;
const WORKGROUP = 64u;

// 32 cells: those that are occupied, and then the digits of the state less one.
alias States = array<u32, PLANES>;

fn is_spare(id: vec3u) -> bool {
    return id.x >= visit.item_count * visit.lanes;
}

fn item_of(id: vec3u) -> i32 {
    return i32(visit.first_item + id.x / visit.lanes);
}

fn lane_of(id: vec3u) -> i32 {
    return i32(id.x % visit.lanes);
}

fn index_of(word: i32, y: i32, plane: i32) -> i32 {
    return (y * PLANES + plane) * visit.stride + word;
}

fn word_at(index: i32) -> u32 {
    return source[u32(index) / 4u][u32(index) % 4u];
}

fn states_at(word: i32, y: i32) -> States {
    var states: States;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        states[plane] = word_at(index_of(word, y, plane));
    }
    return states;
}

// The cells that have any of the lowest digits.
fn with_digits(states: States, lowest: i32) -> u32 {
    var cells = 0u;
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        cells |= select(0u, states[1 + digit], digit < lowest);
    }
    return cells;
}

fn in_first_state(states: States) -> u32 {
    return states[0] & ~with_digits(states, DIGITS);
}

fn lowest_bits(count: i32) -> u32 {
    return select((1u << u32(clamp(count, 0, 31))) - 1u, ALL, count >= 32);
}

// The cells of a word that lie in a rectangle.
fn cells_within(area: vec4i, word: i32, y: i32) -> u32 {
    let columns = lowest_bits(area.z - 32 * word) & ~lowest_bits(area.x - 32 * word);
    return select(0u, columns, area.y <= y && y < area.w);
}

// The 32 cells from bit `shift` of a word on. The shift is less than 32.
fn funnel(word: u32, next: u32, shift: u32) -> u32 {
    return (word >> shift) | ((next << 1u) << (31u - shift));
}
