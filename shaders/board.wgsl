// Draws the board. Close up a pixel shows its cells, and from afar a colour for their density.
// In: `cells`, the board's own texture, close up; or `counts`, live cells in blocks, from afar and
// from the CPU engines. Out: colours. `Frame` mirrors `FrameUniform` in src/render/scene.rs.
//
// Positions are in blocks (close up, a block is a cell), and count from `base`, the block at the
// view's top-left corner. So they stay small enough for f32 wherever the view is.
//
// src/render/board_pipelines.rs puts the constants SHOWS_HEXAGONS and EDGES in front, and `count`.

const EDGES_NONE = 0u;
const EDGES_DEAD = 1u;
const EDGES_WRAP = 2u;

// How strongly a seam or a wall is drawn over the cells.
const EDGE_OPACITY = 0.75;
const WALL_PIXELS = 1.5;
const DEEPEST_DIMMING = 0.7;
// As in src/render/history.rs.
const IN_OUTCOME = -2.0;
const LOST = -3.0;
// As in src/render/picture.rs: the pixels that a cell needs for a cross or a dot, and the cross's
// half width as a share of the cell.
const SMALLEST_SHAPED_CELL = 6.0;
const CROSS_REACH = 0.11;
// As in src/render/palette.rs.
const HEAVY_LINE_SPACING = 10;
const TRAIL_DOT_SIDE = 0.5;
// As in src/render/relief.rs.
const DEEPEST_RELIEF = 0.45;
const ROUNDING_ERROR = 1e-5;
// As in src/render/state_colours.rs.
const FAINTEST = 0.45;

struct Frame {
    base: vec2i,
    // How far into `base` the view starts.
    offset_in_base: vec2f,
    // From `base` to the board's right and bottom edges.
    to_board_end: vec2f,
    // The board's size in blocks, exactly and rounded up.
    board_size: vec2f,
    board_blocks: vec2i,
    // The board's last block, and how much of that is on it.
    last_block: vec2i,
    last_block_size: vec2f,
    // The blocks that `counts` holds.
    counted_corner: vec2i,
    counted_size: vec2i,
    // In pixels of the target: the view's corner, and the board itself as against its copies.
    view_corner: vec2f,
    board_top_left: vec2f,
    board_bottom_right: vec2f,
    // Added to a cell's number, it gives a multiple of the spacing at each heavy line.
    grid_phase: vec2i,
    // The blocks in a square of `blur`, and how far into its first square `counted_corner` is.
    blur_side: vec2i,
    blur_phase: vec2i,
    blocks_per_pixel: f32,
    // What one live cell adds to the density of its block.
    density_per_cell: f32,
    // As in `Ramp`, in src/render/ramp.rs.
    ramp_low: f32,
    ramp_span: f32,
    crowding: f32,
    grid_strength: f32,
    // How far the copies round a torus fade toward the colour of dead cells.
    copy_dimming: f32,
    pixels_per_block: f32,
    // Where in `counts` those of live cells start, and the numbers of a second layer.
    counts_start: i32,
    second_layer_start: i32,
    dead_colour: vec4f,
    live_colour: vec4f,
    age_colours: array<vec4f, 4>,
    trail_colour: vec4f,
    envelope_colour: vec4f,
    outcome_colour: vec4f,
    lost_colour: vec4f,
    density_colours: array<vec4f, 4>,
    grid_colour: vec4f,
    heavy_grid_colour: vec4f,
    edge_colour: vec4f,
    outside_colour: vec4f,
    changing_colour: vec4f,
    // From afar, for the states that are not alive.
    other_states_colour: vec4f,
    // A word for each state.
    state_colours: array<vec4u, 64>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> slab: Slab;
@group(0) @binding(2) var cells: texture_2d<u32>;
// The density of larger squares, which `blur_counts` makes of `counts`.
@group(0) @binding(4) var blur: texture_2d<f32>;
@group(0) @binding(5) var bilinear: sampler;

// WebGL2 has no `select` of integer vectors.
fn select_block(if_false: vec2i, if_true: vec2i, condition: vec2<bool>) -> vec2i {
    return vec2i(select(if_false.x, if_true.x, condition.x), select(if_false.y, if_true.y, condition.y));
}

// One triangle that covers the whole target.
@vertex
fn cover_view(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// The 2x2 blocks that a pixel can touch.
struct Footprint {
    first: vec2i,
    second: vec2i,
    // The share of the pixel in `second`.
    share: vec2f,
    // How far into `first` the pixel starts, in pixels.
    inset: vec2f,
    // How much of each block is on the board: the last ones may be cut short.
    first_size: vec2f,
    second_size: vec2f,
    // With hexagons: how far the pixel is from the side of its own, in pixels.
    hexagon_inset: f32,
    on_edge: bool,
    off_board: bool,
}

fn footprint(position: vec2f) -> Footprint {
    let wraps = EDGES == EDGES_WRAP;

    // Past the seam of a torus, a position counts from the board's first block and not from `base`.
    let from_base = frame.offset_in_base + (floor(position) - frame.view_corner) * frame.blocks_per_pixel;
    let past_seam = (from_base >= frame.to_board_end) & vec2<bool>(wraps);
    let beyond = from_base - frame.to_board_end;
    let wrapped = max(beyond - floor(beyond / frame.board_size) * frame.board_size, vec2f(0.0));
    let at = select(from_base, wrapped, past_seam);
    let origin = select_block(frame.base, vec2i(0), past_seam);
    let end = select(frame.to_board_end, frame.board_size, past_seam);

    var result: Footprint;
    let last_block = frame.last_block;
    let last_size = select(frame.last_block_size, vec2f(1.0), EDGES == EDGES_NONE);
    result.first = origin + vec2i(floor(at));
    let next = result.first + 1;
    result.second = select_block(next, vec2i(0), (next > last_block) & vec2<bool>(wraps));
    result.first_size = select(vec2f(1.0), last_size, result.first == last_block);
    result.second_size = select(vec2f(1.0), last_size, result.second == last_block);
    result.share = saturate(1.0 - (result.first_size - fract(at)) * frame.pixels_per_block);
    result.inset = fract(at) * frame.pixels_per_block;

    // In pixels, to the board's edges. A seam is drawn just inside the board, and a wall just
    // outside.
    let from_start = (vec2f(origin) + at) * frame.pixels_per_block;
    let to_end = (end - at) * frame.pixels_per_block;
    let is_outside = any((from_start < vec2f(0.0)) | (to_end <= vec2f(0.0)));
    let is_near = all((from_start >= vec2f(-WALL_PIXELS)) & (to_end > vec2f(-WALL_PIXELS)));
    result.off_board = EDGES == EDGES_DEAD && is_outside;
    let on_wall = result.off_board && is_near;
    let on_seam = any(from_start < vec2f(1.0));
    result.on_edge = select(on_wall, on_seam, wraps);
    if SHOWS_HEXAGONS {
        return on_honeycomb(result);
    }
    return result;
}

// How far a point is toward the eastern, the southern and the south-eastern neighbour.
fn toward_neighbours(point: vec2f) -> vec3f {
    return vec3f(point - point.yx / 2.0, (point.x + point.y) / 2.0);
}

// Gives the whole pixel to the cell whose hexagon it is in, as `HexagonPlace` in
// src/render/lattice.rs does.
fn on_honeycomb(square: Footprint) -> Footprint {
    let point = (square.inset + 0.5) * frame.blocks_per_pixel - 0.5;
    let toward = toward_neighbours(point).xy;
    let is_across = abs(toward.x) >= abs(toward.y);
    let step = round(toward) * select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), is_across);
    let distances = abs(toward_neighbours(point - step));

    var spot = square;
    spot.first += vec2i(step);
    if EDGES == EDGES_WRAP {
        spot.first += select_block(vec2i(0), frame.board_blocks, spot.first < vec2i(0));
        spot.first -= select_block(vec2i(0), frame.board_blocks, spot.first >= frame.board_blocks);
    }
    spot.second = spot.first;
    spot.share = vec2f(0.0);
    spot.hexagon_inset = (0.5 - max(distances.x, max(distances.y, distances.z))) / frame.blocks_per_pixel;
    return spot;
}

// Bilinear: `corners` are top left, top right, bottom left and bottom right.
fn blend(corners: vec4f, share: vec2f) -> f32 {
    return mix(mix(corners.x, corners.y, share.x), mix(corners.z, corners.w, share.x), share.y);
}

// How much of a pixel its occupied blocks light. Blocks under two pixels wide may fill no pixel, so
// there the nearest block counts in full, and a lone cell is never faint.
fn coverage(occupied: vec4f, spot: Footprint) -> f32 {
    let nearest = max(spot.share, 1.0 - spot.share);
    let gain = select(1.0, 1.0 / (nearest.x * nearest.y), frame.blocks_per_pixel > 0.5);
    return min(blend(occupied, spot.share) * gain, 1.0);
}

fn cell_colour(shade: f32) -> vec3f {
    return mix(frame.dead_colour.rgb, frame.live_colour.rgb, shade);
}

fn along(stops: array<vec4f, 4>, place: f32) -> vec3f {
    var colour = mix(stops[0].rgb, stops[1].rgb, saturate(3.0 * place));
    colour = mix(colour, stops[2].rgb, saturate(3.0 * place - 1.0));
    return mix(colour, stops[3].rgb, saturate(3.0 * place - 2.0));
}

// The GPU version of `Palette::by_age` in src/render/palette.rs.
fn colour_by_age(glow: f32) -> vec3f {
    return along(frame.age_colours, glow);
}

// The GPU version of `Palette::by_density`.
fn colour_by_density(density: f32) -> vec3f {
    let place = saturate((log2(max(density, 1e-37)) - frame.ramp_low) / frame.ramp_span);
    let colour = along(frame.density_colours, place);
    let dimming = frame.crowding * DEEPEST_DIMMING * (1.0 - place) * (1.0 - place);
    return mix(colour, frame.dead_colour.rgb, dimming);
}

// A line takes the one pixel that holds the border between two cells, so neither shows beyond it.
fn with_grid(colour: vec3f, spot: Footprint) -> vec3f {
    if SHOWS_HEXAGONS {
        let on_side = saturate(1.0 - spot.hexagon_inset);
        return mix(colour, mix(frame.grid_colour.rgb, frame.heavy_grid_colour.rgb, 0.3), on_side * frame.grid_strength);
    }
    let rounding_error = vec2f(0.001);
    let crosses_border = spot.share >= rounding_error;
    let on_line = crosses_border | (spot.inset < rounding_error);
    let cell_after_line = select_block(spot.first, spot.second, crosses_border);
    let is_tenth = (cell_after_line + frame.grid_phase) % HEAVY_LINE_SPACING == vec2i(0);
    let line_colour = select(frame.grid_colour.rgb, frame.heavy_grid_colour.rgb, any(on_line & is_tenth));
    return mix(colour, line_colour, select(0.0, frame.grid_strength, any(on_line)));
}

// Adds the dimming of copies, what lies outside the board, and its edges.
fn decorate(cells_colour: vec3f, spot: Footprint, position: vec2f) -> vec4f {
    let is_off_board = any((position < frame.board_top_left) | (position > frame.board_bottom_right));
    let is_copy = is_off_board & (EDGES == EDGES_WRAP);
    var colour = mix(cells_colour, frame.dead_colour.rgb, select(0.0, frame.copy_dimming, is_copy));
    colour = select(colour, frame.outside_colour.rgb, spot.off_board);
    colour = mix(colour, frame.edge_colour.rgb, select(0.0, EDGE_OPACITY, spot.on_edge));
    return vec4f(colour, 1.0);
}

// 1 if the cell is alive. layout.wgsl has the bits of a texel.
fn cell_at(x: i32, stored_row: u32) -> f32 {
    let cell = min(u32(max(x, 0)), slab.board_width - 1u);
    let texel = textureLoad(cells, texel_place(slab, cell / 128u, stored_row), 0);
    let pair = select(texel.xy, texel.zw, (cell & 2u) != 0u);
    let word = select(pair.x, pair.y, (cell & 1u) != 0u);
    return f32((word >> (cell % 128u / 4u)) & 1u);
}

// Drawn once for each slab in view.
@fragment
fn from_cells(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    // A row above the slab wraps round to a large number.
    let row = u32(clamp(spot.first.y, 0, i32(slab.board_height) - 1)) - slab.top;
    if row >= slab.rows {
        discard;
    }
    let upper = row + slab.ghost_rows;
    let lower = select(upper + 1u, 0u, upper + 1u == slab.rows + 2u * slab.ghost_rows);
    let corners = vec4f(
        cell_at(spot.first.x, upper),
        cell_at(spot.second.x, upper),
        cell_at(spot.first.x, lower),
        cell_at(spot.second.x, lower),
    );
    let is_beyond_wall = any((spot.first < vec2i(0)) | (spot.first >= frame.board_blocks));
    let shade = select(coverage(corners, spot), 0.0, SHOWS_HEXAGONS && is_beyond_wall);
    return decorate(with_grid(cell_colour(shade), spot), spot, position.xy);
}

fn place_among_counted(block: vec2i) -> vec2i {
    let place = block - frame.counted_corner;
    let past_seam = (place < vec2i(0)) & vec2<bool>(EDGES == EDGES_WRAP);
    return place + select_block(vec2i(0), frame.board_blocks, past_seam);
}

// Zero for a block that `counts` does not hold.
fn count_at(start: i32, block: vec2i) -> f32 {
    let place = place_among_counted(block);
    let inside = all(vec2u(place) < vec2u(frame.counted_size));
    let index = select(0, place.y * frame.counted_size.x + place.x, inside);
    return select(0.0, count(start + index), inside);
}

fn counts_under(start: i32, spot: Footprint) -> vec4f {
    return vec4f(
        count_at(start, spot.first),
        count_at(start, vec2i(spot.second.x, spot.first.y)),
        count_at(start, vec2i(spot.first.x, spot.second.y)),
        count_at(start, spot.second),
    );
}

// 1 for each count that is not zero.
fn occupancy(corners: vec4f) -> vec4f {
    return min(corners, vec4f(1.0));
}

@fragment
fn from_counts(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let shade = coverage(counts_under(frame.counts_start, spot), spot);
    return decorate(with_grid(cell_colour(shade), spot), spot, position.xy);
}

// Drawn into `blur`. A square at the border is the mean of those of its blocks that are counted.
@fragment
fn blur_counts(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let corner = vec2i(position.xy) * frame.blur_side - frame.blur_phase;
    let first = max(corner, vec2i(0));
    let end = min(corner + frame.blur_side, frame.counted_size);
    var live = 0.0;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            live += count(frame.counts_start + y * frame.counted_size.x + x);
        }
    }
    let size = end - first;
    return vec4f(live * frame.density_per_cell / f32(size.x * size.y));
}

// How much of its light a pixel keeps: the GPU version of `depth_of` in src/render/relief.rs.
fn relief(corners: vec4f, spot: Footprint) -> f32 {
    let fewest = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let most = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let depth = (most - blend(corners, step(vec2f(0.5), spot.share))) / max(most - fewest, 1e-6);
    let is_uneven_field = (fewest > 0.0) & (most - fewest > ROUNDING_ERROR * most);
    return select(1.0, 1.0 - DEEPEST_RELIEF * depth, is_uneven_field);
}

// A pixel is lit by its own blocks, and coloured by the density round it.
@fragment
fn from_midway(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let place = vec2f(place_among_counted(spot.first) + frame.blur_phase) + spot.share + 0.5;
    let all_squares = vec2f(vec2i(textureDimensions(blur)) * frame.blur_side);
    let density = textureSampleLevel(blur, bilinear, place / all_squares, 0.0).r;
    let corners = counts_under(frame.counts_start, spot);
    let lit = coverage(occupancy(corners), spot) * relief(corners, spot);
    return decorate(mix(frame.dead_colour.rgb, colour_by_density(density), lit), spot, position.xy);
}

@fragment
fn from_afar(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let corners = counts_under(frame.counts_start, spot);
    let occupied = occupancy(corners);
    // The mean of the occupied blocks, each as if it were whole.
    let widths = vec2f(spot.first_size.x, spot.second_size.x);
    let heights = vec2f(spot.first_size.y, spot.second_size.y);
    let live = blend(corners / (widths.xyxy * heights.xxyy), spot.share);
    let density = live / max(blend(occupied, spot.share), 1e-6) * frame.density_per_cell;
    let lit = coverage(occupied, spot) * relief(corners, spot);
    return decorate(mix(frame.dead_colour.rgb, colour_by_density(density), lit), spot, position.xy);
}

// How far a pixel is from the middle of those that the grid line leaves to its cell, as a share of
// the cell.
fn from_middle(spot: Footprint) -> vec2f {
    return abs(floor(spot.inset) - (floor(frame.pixels_per_block) - 1.0) / 2.0) * frame.blocks_per_pixel;
}

// Join it with `&`, since `&&` would branch on a uniform; see density.wgsl.
fn has_room_for_shapes() -> bool {
    return frame.blocks_per_pixel * SMALLEST_SHAPED_CELL <= 1.0;
}

// A cell that is going to be lost is crossed out, so that its colour is not the only sign.
fn lost_cell_colour(spot: Footprint) -> vec3f {
    let offset = from_middle(spot);
    let is_on_cross = has_room_for_shapes() & (abs(offset.x - offset.y) < CROSS_REACH);
    return select(frame.lost_colour.rgb, frame.dead_colour.rgb, is_on_cross);
}

fn trail_colour(glow: f32, spot: Footprint) -> vec3f {
    let is_beside_dot = has_room_for_shapes() & any(from_middle(spot) > vec2f(TRAIL_DOT_SIDE / 2.0));
    return mix(frame.dead_colour.rgb, frame.trail_colour.rgb, select(glow, 0.0, is_beside_dot & !SHOWS_HEXAGONS));
}

// Close up, with ages, trails and the envelope. A pixel shows the one cell at its middle.
@fragment
fn with_glows(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let nearest = select_block(spot.first, spot.second, spot.share > vec2f(0.5));
    let glow = count_at(frame.second_layer_start, nearest);
    let trail = trail_colour(glow, spot);
    let to_come = select(frame.envelope_colour.rgb, frame.outcome_colour.rgb, glow == IN_OUTCOME);
    let background = select(trail, to_come, glow < 0.0);
    let unmarked = mix(background, colour_by_age(glow), count_at(frame.counts_start, nearest));
    let colour = select(unmarked, lost_cell_colour(spot), glow == LOST);
    return decorate(with_grid(colour, spot), spot, position.xy);
}

@fragment
fn with_activity(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let live = occupancy(counts_under(frame.counts_start, spot));
    let changing = occupancy(counts_under(frame.second_layer_start, spot));
    let heat = coverage(live * changing, spot);
    let colour = mix(cell_colour(coverage(live, spot)), frame.changing_colour.rgb, heat);
    return decorate(with_grid(colour, spot), spot, position.xy);
}

fn colour_of_state(number: f32) -> vec3f {
    let state = u32(number);
    return unpack4x8unorm(frame.state_colours[state / 4u][state % 4u]).rgb;
}

// Close up, under a rule of more states.
@fragment
fn from_states(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let states = counts_under(frame.second_layer_start, spot);
    let upper = mix(colour_of_state(states.x), colour_of_state(states.y), spot.share.x);
    let lower = mix(colour_of_state(states.z), colour_of_state(states.w), spot.share.x);
    return decorate(with_grid(mix(upper, lower, spot.share.y), spot), spot, position.xy);
}

// The GPU version of `StateColours::from_afar`: the hue shows how many of the cells are alive, and
// the strength how many cells there are.
@fragment
fn states_from_afar(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let corners = counts_under(frame.counts_start, spot);
    let cells = max(blend(corners, spot.share), 1e-6);
    let live_share = blend(counts_under(frame.second_layer_start, spot), spot.share) / cells;
    let hue = mix(frame.other_states_colour.rgb, frame.live_colour.rgb, pow(max(live_share, 1e-6), 0.75));
    let strength = saturate(FAINTEST + (1.0 - FAINTEST) * sqrt(2.0 * cells * frame.density_per_cell));
    let lit = coverage(occupancy(corners), spot);
    return decorate(mix(frame.dead_colour.rgb, hue, strength * lit), spot, position.xy);
}
