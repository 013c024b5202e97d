// Blocks, which are the parts of a board that sleep and wake, and the bitmaps that mark them.
// In and out: nothing. src/engine/gpu/activity/mod.rs explains the whole scheme.
//
// A block is one column of texels, BLOCK_ROWS tall. Blocks are numbered row after row down the
// whole board. Slabs start at multiples of BLOCK_ROWS, so no block lies in two.

const BLOCK_ROWS = 32u;

// The marks of 32 blocks of a row are PLANES words together.
const PLANES = 9u;
// The marks that have not yet been handed to the other planes.
const FRESH = 0u;
// The blocks that are near a change, and so need the next pass.
const AWAKE = 1u;
// Those that were awake for the last pass. They need the next too, to get both their phases.
const DROWSY = 2u;
// From here on, each plane has the blocks that one reader must read again.
const FIRST_READER = 3u;

fn blocks_down(slab: Slab) -> u32 {
    return (slab.board_height + BLOCK_ROWS - 1u) / BLOCK_ROWS;
}

fn mark_words_across(slab: Slab) -> u32 {
    return (slab.columns + 31u) / 32u;
}

// The place of a block's first plane. Its mark is bit `column % 32`.
fn place_of_marks(slab: Slab, column: u32, block_row: u32) -> u32 {
    return (block_row * mark_words_across(slab) + column / 32u) * PLANES;
}

// Some entries of one slab's list of blocks. Mirrors `ListPart` in
// src/engine/gpu/activity/lists.rs.
struct ListPart {
    // The places in `lists` of the list's header, and of its first entry.
    header: u32,
    start: u32,
    // The entries to visit. `end` may lie past the end of the list.
    first: u32,
    end: u32,
}

// A header is the three words of an indirect dispatch, and then the length of the list.
const HEADER_WORDS = 4u;
const HEADER_LENGTH = 3u;
const LIST_WORKGROUP = 32u;

fn divided_up(count: u32, parts: u32) -> u32 {
    return (count + parts - 1u) / parts;
}
