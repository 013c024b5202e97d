// Marks every block that is within reach of some cells.
// In: nothing. Out: the fresh plane of `marks`. The shader that includes this supplies `slab`,
// and TWISTED, which is false only if the board is known to have no twist.

@group(0) @binding(9) var<storage, read_write> marks: array<atomic<u32>>;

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

// The block that such a number stands for.
fn block_on_board(axis: Axis, block: i32) -> u32 {
    return u32(block + select(0, axis.blocks, block < 0) - select(0, axis.blocks, block >= axis.blocks));
}

// The extent must have a cell.
fn mark_around(column: u32, extent: Extent, reach: i32) {
    let first = vec2i(vec2u(column * 128u + left_of(extent), extent.top)) - reach;
    let last = vec2i(vec2u(column * 128u + right_of(extent), extent.bottom)) - 1 + reach;
    if TWISTED && slab.twist != NO_TWIST {
        mark_on_each_image(along_and_across(slab, first), along_and_across(slab, last));
    } else {
        mark_between(first, last);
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
            let row = block_on_board(down, y);
            let marked = block_on_board(across, x);
            atomicOr(&marks[place_of_marks(slab, marked, row) + FRESH], 1u << (marked % 32u));
        }
    }
}
