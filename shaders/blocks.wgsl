// Blocks, which are the parts of a board that sleep and wake, and the bitmaps that mark them.
// In and out: nothing. src/engine/gpu/activity/mod.rs explains the whole scheme.
//
// A block is one column of texels, BLOCK_ROWS tall. Blocks are numbered row after row down the
// whole board. Slabs start at multiples of BLOCK_ROWS, so no block lies in two.

const BLOCK_ROWS = 64u;

// The marks of 32 blocks of a row are PLANES words together. The first has the marks that no reader
// has been given yet. Each of the others has those that one reader has still to take.
const PLANES = 9u;

fn blocks_down(slab: Slab) -> u32 {
    return (slab.board_height + BLOCK_ROWS - 1u) / BLOCK_ROWS;
}

fn mark_words_across(slab: Slab) -> u32 {
    return (slab.columns + 31u) / 32u;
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
const HEADER_LENGTH = 3u;
const LIST_WORKGROUP = 32u;
