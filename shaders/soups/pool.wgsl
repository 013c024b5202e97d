// The memory that thousands of soups share, and the ways into it.
// Constants: SIDE, CLOCK_PERIOD, ROUND, MOST_PIECES, WORKGROUP and the bounds of unrolled loops,
// from src/engine/gpu/soups/shaders.rs.
//
//   slot ──▶ table: SIDE × SIDE places ──▶ tile ──▶ cells: 24 rows, twice
//
// A soup has a *slot*, and takes tiles from the pool as it spreads. A row is 24 cells with 4 empty
// bits on either side. A pass reads one copy of the cells and writes the other.
//
// A `vec4i` here has a coordinate for each way out: x, y, -x and -y. So a box is the greatest of
// each, its *front*, and one comparison says whether it is inside another.

const TILE = 24;
const MARGIN = 4;
const GROUPS = 6u;
const OWN_BITS = 0x0ffffff0u;
const NOWHERE = -0x100000;
const PLACE_BITS = 6u;
const_assert SIDE <= (1u << PLACE_BITS);

// The first two tiles are always empty. A place has the second while its own is being found.
const NO_TILE = 0u;
const CLAIMED = 1u;

const FREE = 0u;
const RUNNING = 1u;
const SETTLED = 2u;
const FAILED = 3u;
// The host is being told of these.
const LEAVING_WITH_ASH = 4u;
const LEAVING = 5u;

const MOST_SIGHTINGS = 8u;

struct Orders {
    // The number of the next pass.
    clock: u32,
    seed_count: u32,
    phase_count: u32,
    last_generation: u32,
    // The places that a seed fills: the first, and how many across and down.
    seed_corner: vec2u,
    seed_size: vec2u,
    most_endings: u32,
    // All ones if two cells that lie two apart diagonally can give a birth, and else 0.
    diagonals: u32,
}

// Cells in a box of 8×8, a row to a byte, as they were at the end of a round.
struct Piece {
    first_rows: u32,
    last_rows: u32,
    // The box's corner, in 10 bits each way, and above those the number of the round.
    corner_and_round: u32,
}

// A known ship that a sweep has found.
struct Sighting {
    phase: u32,
    // Packed.
    corner: u32,
}

struct Slot {
    // No cell may be beyond it.
    fence: vec4i,
    status: atomic<u32>,
    generation: u32,
    sighting_count: atomic<u32>,
    ship_count: u32,
    // What a sweep finds of all the cells but the sighted ships.
    front: array<atomic<i32>, 4>,
    hash: atomic<u32>,
    population: atomic<u32>,
    // The words that would hold those cells; and in a harvest, the next of the output to write.
    words: atomic<u32>,
    period: u32,
    // `front`, as the last sweep found it.
    last_front: vec4i,
    // The fence that the lifted ships need, and the least that they gain in a round.
    ship_fence: vec4i,
    ship_gain: vec4i,
    last_hash: u32,
    anchor_hash: u32,
    anchor_generation: u32,
    ash_words: u32,
    sightings: array<Sighting, MOST_SIGHTINGS>,
    // Of the clusters that its ash has been split into: how many there are, and their cells.
    cluster_count: atomic<u32>,
    counted_cells: atomic<u32>,
    ash_cells: u32,
    // Not 0 if its ash changes in a pass.
    is_restless: atomic<u32>,
    // Its lifted ships, and then those clusters.
    pieces: array<Piece, MOST_PIECES>,
}

// Where a tile is used. No soup has slot 0, which is that of the free tiles.
struct Home {
    slot: u32,
    place: vec2i,
}

struct Tile {
    // One word, since a pass may read it just as the tile is given to a soup.
    home: atomic<u32>,
    // One more than the last pass that it was listed for.
    stamp: atomic<u32>,
}

// Which columns and rows of a tile have cells, as bits; and how many cells it has.
struct Outline {
    columns: u32,
    rows: u32,
    population: u32,
}

struct Lists {
    // A pass reads one count, raises the next and clears the third.
    awake_counts: array<atomic<u32>, 3>,
    free_count: atomic<i32>,
    // The free tiles, and then two lists of awake ones. Those have twice the room of the pool: a
    // tile that was harvested while awake, and then sown, is listed twice for one pass.
    tiles: array<u32>,
}

// One phase of a ship, in a box of at most 8×8. Its places are measured from that box's corner.
struct Phase {
    // A row to a byte.
    cells: vec2u,
    size: vec2i,
    // The ship is never again behind this, and gains this much in each round.
    back: vec4i,
    gain: vec4i,
}

struct Output {
    ending_count: atomic<u32>,
    word_count: atomic<u32>,
    free_tiles: u32,
    // The endings, and then their ships and ash.
    words: array<u32>,
}

@group(0) @binding(6) var<uniform> orders: Orders;
@group(0) @binding(10) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(11) var<storage, read_write> tables: array<atomic<u32>>;
@group(0) @binding(12) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(13) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(14) var<storage, read_write> lists: Lists;
@group(0) @binding(15) var<storage, read_write> output: Output;
// In the order of their cells.
@group(0) @binding(16) var<storage, read> phases: array<Phase>;
// Each is a slot, and then the rows of its tiles.
@group(0) @binding(17) var<storage, read> seeds: array<u32>;

fn packed(cell: vec2i) -> u32 {
    return u32(cell.x) | (u32(cell.y) << 16u);
}

fn unpacked(word: u32) -> vec2i {
    return vec2i(vec2u(word & 0xffffu, word >> 16u));
}

fn outward(cell: vec2i) -> vec4i {
    return vec4i(cell, -cell);
}

// It leaves room for the tiles that a pass can wake beyond it, and for their neighbours.
fn widest_fence() -> vec4i {
    return vec4i(vec2i((i32(SIDE) - 2) * TILE - 1), vec2i(-2 * TILE));
}

fn any_of(four_rows: vec4u) -> u32 {
    return four_rows.x | four_rows.y | four_rows.z | four_rows.w;
}

fn with_group(outline: Outline, group: u32, four_rows: vec4u) -> Outline {
    let rows = any_of(select(vec4u(), vec4u(1u, 2u, 4u, 8u), four_rows != vec4u()));
    return Outline(
        outline.columns | any_of(four_rows),
        outline.rows | (rows << (4u * group)),
        outline.population + dot(countOneBits(four_rows), vec4u(1u)),
    );
}

// Of a tile's cells between rounds.
fn outline_of(tile: u32) -> Outline {
    var outline = Outline();
    for (var group = 0u; group < GROUPS; group++) {
        outline = with_group(outline, group, cells[first_group(tile, 0u) + group]);
    }
    return outline;
}

// The box round the cells of a tile, which must have some.
fn front_of(place: vec2i, outline: Outline) -> vec4i {
    let bits = vec2u(outline.columns >> u32(MARGIN), outline.rows);
    let corner = place * TILE;
    return vec4i(corner + vec2i(firstLeadingBit(bits)), -corner - vec2i(firstTrailingBit(bits)));
}

fn home_of(tile: u32) -> Home {
    let word = atomicLoad(&tiles[tile].home);
    let place = vec2u(extractBits(word, 0u, PLACE_BITS), extractBits(word, PLACE_BITS, PLACE_BITS));
    return Home(word >> (2u * PLACE_BITS), vec2i(place));
}

fn set_home(tile: u32, home: Home) {
    let place = u32(home.place.x) | (u32(home.place.y) << PLACE_BITS);
    atomicStore(&tiles[tile].home, (home.slot << (2u * PLACE_BITS)) | place);
}

fn is_running(slot: u32) -> bool {
    return atomicLoad(&slots[slot].status) == RUNNING;
}

fn entry_of(slot: u32, place: vec2i) -> u32 {
    return (slot * SIDE + u32(place.y)) * SIDE + u32(place.x);
}

fn tile_at(slot: u32, place: vec2i) -> u32 {
    return atomicLoad(&tables[entry_of(slot, place)]);
}

// A *group* is four rows. Between rounds the cells are in copy 0.
fn first_group(tile: u32, copy: u32) -> u32 {
    return (2u * tile + copy) * GROUPS;
}

fn row_of_tile(tile: u32, copy: u32, y: i32) -> u32 {
    return cells[first_group(tile, copy) + u32(y) / 4u][u32(y) % 4u];
}

fn piece_of(shape: vec2u, corner: vec2i, generation: u32) -> Piece {
    return Piece(shape.x, shape.y, u32(corner.x) | (u32(corner.y) << 10u) | ((generation / ROUND) << 20u));
}

fn first_awake(clock: u32) -> u32 {
    return (1u + 2u * (clock % 2u)) * arrayLength(&tiles);
}

// Gives the tile of a place, and takes a free one if it has none. It gives CLAIMED if another
// invocation is doing that, and will wake it; or NO_TILE if none is free, which fails the soup.
fn take_tile(slot: u32, place: vec2i) -> u32 {
    let entry = entry_of(slot, place);
    let present = atomicMax(&tables[entry], CLAIMED);
    if present != NO_TILE {
        return present;
    }
    let free = atomicSub(&lists.free_count, 1);
    if free <= 0 {
        atomicAdd(&lists.free_count, 1);
        atomicStore(&tables[entry], NO_TILE);
        atomicStore(&slots[slot].status, FAILED);
        return NO_TILE;
    }
    let tile = lists.tiles[free - 1];
    set_home(tile, Home(slot, place));
    atomicStore(&tables[entry], tile);
    return tile;
}

// Lists a place's tile for a pass, unless another invocation has been the first to stamp it.
fn wake_place(slot: u32, place: vec2i, clock: u32) {
    let tile = take_tile(slot, place);
    if tile > CLAIMED && atomicExchange(&tiles[tile].stamp, clock + 1u) != clock + 1u {
        let index = atomicAdd(&lists.awake_counts[clock % 3u], 1u);
        lists.tiles[first_awake(clock) + index] = tile;
    }
}

// Between rounds: wakes the tiles that a change in a box could reach in the next pass.
fn wake_box(slot: u32, front: vec4i) {
    let first = (-front.zw - MARGIN) / TILE;
    let last = (front.xy + MARGIN) / TILE;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            wake_place(slot, vec2i(x, y), orders.clock);
        }
    }
}
