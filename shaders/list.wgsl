// Turns one reader's marks on a slab into a list of blocks, and clears them.
// In: `marks`. Out: `lists`, whose header must start as zeros.
// `Listing` mirrors `ListingUniform` in src/engine/gpu/activity/lists.rs.

struct Listing {
    list: ListPart,
    // The reader's plane of the marks.
    plane: u32,
    // All ones if every block is to be listed, marked or not.
    assumed_marks: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(4) var<storage, read_write> marks: array<u32>;
@group(0) @binding(6) var<uniform> listing: Listing;
@group(0) @binding(7) var<storage, read_write> lists: array<atomic<u32>>;

// Hands the new marks of one word to every reader, and takes this reader's.
fn take_marks(word: u32) -> u32 {
    let first = word * PLANES;
    let fresh = marks[first];
    if fresh != 0u {
        marks[first] = 0u;
        for (var plane = 1u; plane < PLANES; plane++) {
            marks[first + plane] |= fresh;
        }
    }
    let taken = marks[first + listing.plane];
    if taken != 0u {
        marks[first + listing.plane] = 0u;
    }
    return taken | listing.assumed_marks;
}

// An invocation takes one word. Its blocks stay together in the list, as they are in the texture.
@compute @workgroup_size(64)
fn list_marked(@builtin(global_invocation_id) id: vec3u) {
    let across = mark_words_across(slab);
    let row = slab.top / BLOCK_ROWS + id.x / across;
    if row * BLOCK_ROWS >= slab.top + slab.rows {
        return;
    }
    let first_column = id.x % across * 32u;
    let on_board = low_bits(vec4u(slab.columns - first_column)).x;
    var marked = take_marks(row * across + id.x % across) & on_board;
    if marked == 0u {
        return;
    }

    let header = listing.list.header;
    let count = countOneBits(marked);
    var entry = atomicAdd(&lists[header + HEADER_LENGTH], count);
    atomicMax(&lists[header], (entry + count + LIST_WORKGROUP - 1u) / LIST_WORKGROUP);
    atomicStore(&lists[header + 1u], 1u);
    atomicStore(&lists[header + 2u], 1u);
    while marked != 0u {
        let block = row * slab.columns + first_column + countTrailingZeros(marked);
        atomicStore(&lists[listing.list.start + entry], block);
        marked &= marked - 1u;
        entry++;
    }
}
