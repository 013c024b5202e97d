// What the step kernels share: their bindings, and reading a row across any seam.
// In: `source`. Out: `result`. `Batch` mirrors `BatchUniform` in src/engine/gpu/step/pass.rs.
// Constants, set by src/engine/gpu/step/kernel.rs:
//   WALLED     the board has a dead border
//   UNALIGNED  it is a torus whose width is not a whole number of texels
//   STRADDLES  and the 16 cells beyond its seam lie in two texels
//   TWISTED    it is a shifted torus or a Klein bottle, and has a halo buffer
//   LAG        a block sleeps if it is as it was this many generations ago: 2, or 1 where the
//              cells beyond a twist are right for only one generation
//   NO_MEMORY  time the logic alone: make rows up, and keep none

// What one dispatch does to a slab.
struct Batch {
    // A listed pass advances one of `parts` equal parts of this list, and marks the blocks within
    // `reach` cells of a change, unless that is 0.
    list: ListPart,
    part: u32,
    parts: u32,
    reach: u32,
    workgroup_rows: u32,
    // A dense pass advances some of the `strips` strips that the slab's rows are cut into.
    first_strip: u32,
    end_strip: u32,
    strips: u32,
    // For the patch kernel. The others have it as a constant.
    generations: i32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(3) var result: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(6) var<uniform> batch: Batch;

// Where the cells of a column come from. Columns -1 and `slab.columns` lie just off the board,
// and only their 16 nearest cells matter.
struct Column {
    // The cells start `offset` cells into the texel of column `first`, and run on into `second`.
    first: u32,
    second: u32,
    offset: u32,
    // The cells that can live.
    mask: vec4u,
    // Its own number.
    number: i32,
}

fn find_column(column: i32) -> Column {
    let last = slab.columns - 1u;
    let is_west = column < 0;
    let is_east = column > i32(last);
    if WALLED || TWISTED {
        let nearest = min(u32(max(column, 0)), last);
        return Column(nearest, nearest, 0u, select(cells_on_board(slab, nearest), vec4u(0u), is_west || is_east), column);
    }
    // The first of the cells that matter, on the board.
    let width = slab.board_width;
    let start = select(select(u32(column) * 128u, (slab.columns * 128u) % width, is_east), (width - 16u % width) % width, is_west);
    let first = start / 128u;
    let offset = select(start, start + 16u, is_west) % 128u;
    let second = select(first, min(first + 1u, last), start % 128u > 112u);
    return Column(first, second, offset, vec4u(ALL), column);
}

fn load(column: u32, stored_row: u32) -> vec4u {
    if NO_MEMORY {
        return vec4u(stored_row * 0x9e3779b9u) + vec4u(1u, 3u, 5u, 7u) * (column + 0x85ebca6bu);
    }
    return textureLoad(source, texel_place(slab, column, stored_row), 0);
}

fn load_column(column: Column, stored_row: u32) -> vec4u {
    let first = load(column.first, stored_row);
    if !UNALIGNED {
        return with_halo_buffer(first, column, stored_row);
    }
    var second = first;
    if STRADDLES && column.second != column.first {
        second = load(column.second, stored_row);
    }
    return cells_from(first, second, column.offset);
}

// The halo word of words.wgsl: the first 16 cells of `east`, and then the last 16 of `west`.
fn halo_of(west: vec4u, east: vec4u) -> u32 {
    return in_order((east & vec4u(0xfu)) | ((west >> vec4u(28u)) << vec4u(4u)));
}

// A column of texels and the two beside it.
struct Lane {
    own: Column,
    west: Column,
    east: Column,
    halo_mask: u32,
}

fn find_lane(column: i32) -> Lane {
    let west = find_column(column - 1);
    let east = find_column(column + 1);
    return Lane(find_column(column), west, east, halo_of(west.mask, east.mask));
}

fn load_with_halo(lane: Lane, stored_row: u32) -> Row {
    let own = with_halo_buffer(load(lane.own.first, stored_row), lane.own, stored_row);
    return row_of(own, halo_of(load_column(lane.west, stored_row), load_column(lane.east, stored_row)));
}

// Kills what lies beyond a dead border. `y` counts from the slab's first row.
fn inside_walls(row: Row, lane: Lane, y: i32) -> Row {
    if !WALLED {
        return row;
    }
    let rows = select(0u, ALL, u32(y + i32(slab.top)) < slab.board_height);
    return row_of(cells_of(row) & lane.own.mask & vec4u(rows), row[HALO] & lane.halo_mask & rows);
}

fn stored_rows() -> u32 {
    return slab.rows + 2u * slab.ghost_rows;
}

// A slab without ghost rows is the whole board, so past one end lies the other. `y >= -16`.
fn stored_row_of(y: i32) -> u32 {
    return (u32(y + 16) + slab.ghost_rows + stored_rows() - 16u % stored_rows()) % stored_rows();
}

// Counted from the slab's first row. The rows that are left over go to the first strips, one each.
fn strip_top(strip: u32) -> i32 {
    return i32(strip * (slab.rows / batch.strips) + min(strip, slab.rows % batch.strips));
}

// The rows that one invocation walks down, counted from the slab's first row.
struct Strip {
    top: i32,
    height: u32,
    // Of all the strips of the dispatch.
    tallest: u32,
}

// What one invocation advances, or in the patch kernel one workgroup. pass_dense.wgsl or
// pass_listed.wgsl supplies `assignment_of`. A spare one has a strip of no height.
struct Assignment {
    column: u32,
    strip: Strip,
}

fn workgroup_number(group: vec3u) -> u32 {
    return select(group.x, group.x * batch.workgroup_rows + group.y, IS_LISTED);
}

fn numbered_strip(strip: u32) -> Strip {
    let top = strip_top(strip);
    let height = select(0u, u32(strip_top(strip + 1u) - top), strip < batch.end_strip);
    return Strip(top, height, (slab.rows + batch.strips - 1u) / batch.strips);
}

// With NO_MEMORY the test all but never holds, but stops the compiler from dropping the work.
fn store(column: u32, y: i32, stepped: vec4u) {
    let cells = without_halo_buffer(stepped, column);
    if !NO_MEMORY || all(cells == vec4u(0x1badcafeu)) {
        textureStore(result, texel_place(slab, column, u32(y) + slab.ghost_rows), cells);
    }
}
