// Marks every block that is within reach of a cell that differs between the two sides.
// In: `source` and `other`. Out: the first plane of `marks`. Uniforms: see sweep.wgsl and
// blocks.wgsl.
//
// Let a pass of P generations leave every cell within REACH of a block as it found it. Then the
// block has period P for the next REACH generations. So a pass of any multiple of P may leave it
// out, and the side that that pass writes, which was the source of the last, already holds it.

// No pass is longer than this.
const REACH = 16;

@group(0) @binding(3) var other: texture_2d<u32>;
@group(0) @binding(4) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(6) var<uniform> list: ListPart;

// One direction of the board.
struct Axis {
    cells: i32,
    block_side: i32,
    blocks: i32,
}

// The block of a cell that may lie beyond the board. On a torus, the blocks beyond the seam go on
// being numbered, from -1 down and from `blocks` up. The last block of each image may be narrow.
fn block_along(axis: Axis, cell: i32) -> i32 {
    let wraps = slab.wraps != 0u || slab.twist != NO_TWIST;
    let image = select(0, -1, wraps && cell < 0) + select(0, 1, wraps && cell >= axis.cells);
    let on_board = clamp(cell - image * axis.cells, 0, axis.cells - 1);
    return image * axis.blocks + on_board / axis.block_side;
}

fn mark_around(column: u32, extent: Extent) {
    if extent.bottom == 0u {
        return;
    }
    let first = vec2i(vec2u(column * 128u + left_of(extent), extent.top)) - REACH;
    let last = vec2i(vec2u(column * 128u + right_of(extent), extent.bottom)) - 1 + REACH;
    if slab.twist == NO_TWIST {
        mark_between(first, last);
    } else {
        mark_on_each_image(along_and_across(slab, first), along_and_across(slab, last));
    }
}

// The corners are given along the twisted seam and across it.
fn mark_on_each_image(first: vec2i, last: vec2i) {
    let size = twisted_size(slab);
    for (var image = image_of(first.y, size.y); image <= image_of(last.y, size.y); image++) {
        let start = wrapped(min(untwisted(slab, first.x, image), untwisted(slab, last.x, image)), size.x);
        let across = clamp(vec2i(first.y, last.y) - image * size.y, vec2i(0), vec2i(size.y - 1));
        let folded_first = vec2i(start, across.x);
        let folded_last = vec2i(start + last.x - first.x, across.y);
        mark_between(along_and_across(slab, folded_first), along_and_across(slab, folded_last));
    }
}

// The corners of a rectangle of cells, which may reach beyond the board.
fn mark_between(first: vec2i, last: vec2i) {
    let across = Axis(i32(slab.board_width), 128, i32(slab.columns));
    let down = Axis(i32(slab.board_height), i32(BLOCK_ROWS), i32(blocks_down(slab)));
    var west = block_along(across, first.x);
    let east = block_along(across, last.x);
    let north = block_along(down, first.y);
    let south = block_along(down, last.y);
    // The last column may end with a repeat of the first, and then wakes with it.
    let is_padded = slab.wraps != 0u && slab.board_width % 128u != 0u;
    west = select(west, -1, is_padded && west == 0);

    for (var y = north; y <= south; y++) {
        for (var x = west; x <= east; x++) {
            let row = u32(y + down.blocks) % u32(down.blocks);
            let marked = u32(x + across.blocks) % slab.columns;
            let word = row * mark_words_across(slab) + marked / 32u;
            atomicOr(&marks[word * PLANES], 1u << (marked % 32u));
        }
    }
}

fn mark_changes(column: u32, top: u32, bottom: u32) {
    let on_board = cells_on_board(slab, column);
    var extent = NO_EXTENT;
    for (var row = top; row < bottom; row++) {
        let before = textureLoad(other, place_of_board_row(slab, column, row), 0);
        extent = extended(extent, row, (load(column, row) ^ before) & on_board);
    }
    mark_around(column, extent);
}

@compute @workgroup_size(64)
fn mark_changes_in_region(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    mark_changes(start.x, start.y, min(start.y + sweep.rows_each, sweep.end_row));
}

@compute @workgroup_size(LIST_WORKGROUP)
fn mark_listed_changes(@builtin(global_invocation_id) id: vec3u) {
    let block = listed_block(list, id.x);
    mark_changes(block.column, block.top, block.bottom);
}

// Emptiness has every period, so before a pass of another length the live cells count as changes.
@compute @workgroup_size(LIST_WORKGROUP)
fn mark_listed_cells(@builtin(global_invocation_id) id: vec3u) {
    let block = listed_block(list, id.x);
    let on_board = cells_on_board(slab, block.column);
    var extent = NO_EXTENT;
    for (var row = block.top; row < block.bottom; row++) {
        extent = extended(extent, row, load(block.column, row) & on_board);
    }
    mark_around(block.column, extent);
}
