// Draws the board. A pixel shows the share of its square that is alive.
// In: `cells`, the board's own texture, close up; or `counts`, live cells in blocks, from afar and
// from the CPU engines. Out: colours. `Frame` mirrors `Frame` in src/render/scene.rs.
//
// Positions are in blocks (close up, a block is a cell), and count from `base`, the block at the
// view's top-left corner. So they stay small enough for f32 wherever the view is.

struct Frame {
    base: vec2i,
    // Where in `base` the view starts, and the view's corner on the target.
    start: vec2f,
    corner: vec2f,
    // From `base` to the board's far edges, and the board's size.
    end: vec2f,
    size: vec2f,
    // The board's size in whole blocks, and the part of it that `counts` holds.
    blocks: vec2i,
    window_start: vec2i,
    window_size: vec2i,
    // In pixels: left, top, right and bottom of the board itself, as against its copies.
    home: vec4f,
    blocks_per_pixel: f32,
    per_cell: f32,
    distance: f32,
    grid_strength: f32,
    copy_dimming: f32,
    // 0 on the plane, 1 for walls, 2 for a torus.
    edges: u32,
    counts_start: i32,
    // Where the counts of changing cells start.
    changes_start: i32,
    dead: vec4f,
    live: vec4f,
    grid: vec4f,
    edge: vec4f,
    outside: vec4f,
    changing: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> slab: Slab;
@group(0) @binding(2) var cells: texture_2d<u32>;
@group(0) @binding(3) var<storage, read> counts: array<f32>;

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
    on_edge: bool,
    off_board: bool,
}

fn footprint(position: vec2f) -> Footprint {
    let scale = frame.blocks_per_pixel;
    let straight = frame.start + (floor(position) - frame.corner) * scale;
    let wraps = frame.edges == 2u;
    let lapped = (straight >= frame.end) & vec2<bool>(wraps);
    let beyond = straight - frame.end;
    let at = select(straight, max(beyond - floor(beyond / frame.size) * frame.size, vec2f(0.0)), lapped);
    let base = select(frame.base, vec2i(0), lapped);
    let end = select(frame.end, frame.size, lapped);

    var result: Footprint;
    result.first = base + vec2i(floor(at));
    result.second = select(result.first + 1, vec2i(0), (result.first + 1 >= frame.blocks) & vec2<bool>(wraps));
    let last_size = frame.size - floor(frame.size - 1e-6 * min(frame.size, vec2f(1.0)));
    let cut = select(vec2f(1.0), select(last_size, vec2f(1.0), last_size <= vec2f(0.0)), frame.edges != 0u);
    result.first_size = select(vec2f(1.0), cut, result.first == frame.blocks - 1);
    result.second_size = select(vec2f(1.0), cut, result.second == frame.blocks - 1);
    result.share = saturate(1.0 - (result.first_size - fract(at)) / scale);
    result.inset = fract(at) / scale;

    let from_start = (vec2f(base) + at) / scale;
    let to_end = (end - at) / scale;
    let bounded = frame.edges != 0u;
    result.off_board = bounded && !wraps && any((from_start < vec2f(0.0)) | (to_end <= vec2f(0.0)));
    let on_wall = result.off_board && all((from_start >= vec2f(-1.5)) & (to_end > vec2f(-1.5)));
    result.on_edge = select(on_wall, any(from_start < vec2f(1.0)), wraps);
    return result;
}

// The twin of `brightness` in src/render/palette.rs, which explains it.
fn brightness(density: f32, any_live: bool) -> f32 {
    return mix(density, select(0.0, 0.36 + 0.64 * pow(clamp(density, 1e-20, 1.0), 0.6), any_live), frame.distance);
}

fn blend(corners: vec4f, share: vec2f) -> f32 {
    return mix(mix(corners.x, corners.y, share.x), mix(corners.z, corners.w, share.x), share.y);
}

fn finish(colour: vec3f, spot: Footprint, position: vec2f) -> vec4f {
    var result = mix(colour, frame.grid.rgb, select(0.0, frame.grid_strength, any(spot.inset < vec2f(0.999))));
    let is_copy = any((position < frame.home.xy) | (position > frame.home.zw));
    result = mix(result, frame.dead.rgb, select(0.0, frame.copy_dimming, is_copy));
    result = select(result, frame.outside.rgb, spot.off_board);
    return vec4f(mix(result, frame.edge.rgb, select(0.0, 0.75, spot.on_edge)), 1.0);
}

fn cell_at(x: i32, stored_row: u32) -> f32 {
    let column = min(u32(max(x, 0)), slab.board_width - 1u);
    let texel = textureLoad(cells, texel_place(slab, column / 128u, stored_row), 0);
    let pair = select(texel.xy, texel.zw, (column & 2u) != 0u);
    return f32((select(pair.x, pair.y, (column & 1u) != 0u) >> (column % 128u / 4u)) & 1u);
}

// Drawn once for each slab in view.
@fragment
fn from_cells(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let row = u32(clamp(spot.first.y, 0, i32(slab.board_height) - 1)) - slab.top;
    if row >= slab.rows {
        discard;
    }
    let upper = row + slab.ghost_rows;
    let lower = select(upper + 1u, 0u, upper + 1u == slab.rows + 2u * slab.ghost_rows);
    let corners = vec4f(cell_at(spot.first.x, upper), cell_at(spot.second.x, upper), cell_at(spot.first.x, lower), cell_at(spot.second.x, lower));
    return finish(mix(frame.dead.rgb, frame.live.rgb, blend(corners, spot.share)), spot, position.xy);
}

fn count_at(start: i32, block: vec2i) -> f32 {
    var place = block - frame.window_start;
    place += select(vec2i(0), frame.blocks, (place < vec2i(0)) & vec2<bool>(frame.edges == 2u));
    let inside = all(vec2u(place) < vec2u(frame.window_size));
    return select(0.0, counts[start + select(0, place.y * frame.window_size.x + place.x, inside)], inside);
}

// Live cells for each whole block's worth of the pixel.
fn live_under(start: i32, spot: Footprint) -> f32 {
    let corners = vec4f(
        count_at(start, spot.first),
        count_at(start, vec2i(spot.second.x, spot.first.y)),
        count_at(start, vec2i(spot.first.x, spot.second.y)),
        count_at(start, spot.second),
    );
    let widths = vec2f(spot.first_size.x, spot.second_size.x);
    return blend(corners / (widths.xyxy * vec2f(spot.first_size.y, spot.second_size.y).xxyy), spot.share);
}

@fragment
fn from_counts(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let live = live_under(frame.counts_start, spot);
    return finish(mix(frame.dead.rgb, frame.live.rgb, brightness(live * frame.per_cell, live > 0.0)), spot, position.xy);
}

@fragment
fn with_activity(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let spot = footprint(position.xy);
    let live = live_under(frame.counts_start, spot);
    let changing = live_under(frame.changes_start, spot);
    let shade = brightness(live * frame.per_cell, live > 0.0);
    // Close up, live cells are tinted. From afar, any change at all lights its pixel.
    let heat = mix(min(changing * frame.per_cell, shade), select(0.0, 0.7 + 0.3 * sqrt(saturate(changing * frame.per_cell * 3.0)), changing > 0.0), frame.distance);
    return finish(mix(mix(frame.dead.rgb, frame.live.rgb, shade), frame.changing.rgb, heat), spot, position.xy);
}
