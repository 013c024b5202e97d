// Turns one plane of the marks into a list of blocks for each slab.
// In: `marks`. Out: `marks`, and `lists`, whose headers must start as zeros.
// `Listing` mirrors `ListingUniform` in src/engine/gpu/activity/lists.rs.

struct Listing {
    // The places in `lists` of the first slab's header, and of its first entry.
    header: u32,
    start: u32,
    slab_count: u32,
    plane: u32,
    // All ones if every block is to be listed, marked or not.
    assumed_marks: u32,
    // 1 if the awake blocks are only looked at, and stay awake.
    keeps_marks: u32,
    // For the indirect dispatch, which covers one of `parts` equal parts of the list. It has its
    // workgroups in enough rows for no row to pass 65535.
    blocks_in_workgroup: u32,
    parts: u32,
    workgroup_rows: u32,
}

const WORKGROUP = 64u;
const MOST_INVOCATIONS = 65535u * WORKGROUP;

// The first slab. All but the last are as tall.
@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(6) var<uniform> listing: Listing;
@group(0) @binding(7) var<storage, read_write> lists: array<atomic<u32>>;
@group(0) @binding(9) var<storage, read_write> marks: array<u32>;

// Gives the blocks of one word that go into the list.
fn take_marks(place: u32) -> u32 {
    let is_for_step = listing.plane == AWAKE;
    let moves_on = is_for_step && listing.keeps_marks == 0u;
    let fresh = marks[place + FRESH] | select(0u, listing.assumed_marks, is_for_step);
    let own = marks[place + listing.plane] | fresh;
    let listed = own | select(0u, marks[place + DROWSY], moves_on);
    // Nearly every word of a settled board is empty, and is only read.
    if listed != 0u {
        let for_readers = select(fresh, listed, moves_on);
        marks[place + FRESH] = 0u;
        marks[place + AWAKE] |= fresh;
        for (var plane = FIRST_READER; plane < PLANES; plane++) {
            marks[place + plane] |= for_readers;
        }
        if moves_on {
            marks[place + DROWSY] = own;
        }
        if listing.keeps_marks == 0u {
            marks[place + listing.plane] = 0u;
        }
    }
    return listed | listing.assumed_marks;
}

// A word's blocks stay together in the list, as they are in the texture.
fn list_word(row: u32, first_column: u32) {
    let on_board = low_bits(vec4u(slab.columns - first_column)).x;
    var marked = take_marks(place_of_marks(slab, first_column, row)) & on_board;
    if marked == 0u {
        return;
    }

    let rows_in_slab = divided_up(slab.rows, BLOCK_ROWS);
    let slab_number = min(row / rows_in_slab, listing.slab_count - 1u);
    let header = listing.header + slab_number * HEADER_WORDS;
    let count = countOneBits(marked);
    let entry = atomicAdd(&lists[header + HEADER_LENGTH], count);
    let workgroups = divided_up(divided_up(entry + count, listing.parts), listing.blocks_in_workgroup);
    atomicMax(&lists[header], divided_up(workgroups, listing.workgroup_rows));
    atomicStore(&lists[header + 1u], listing.workgroup_rows);
    atomicStore(&lists[header + 2u], 1u);

    var place = listing.start + slab_number * rows_in_slab * slab.columns + entry;
    while marked != 0u {
        atomicStore(&lists[place], row * slab.columns + first_column + countTrailingZeros(marked));
        marked &= marked - 1u;
        place++;
    }
}

@compute @workgroup_size(WORKGROUP)
fn list_marked(@builtin(global_invocation_id) id: vec3u) {
    let across = mark_words_across(slab);
    for (var word = id.x; word < across * blocks_down(slab); word += MOST_INVOCATIONS) {
        list_word(word / across, word % across * 32u);
    }
}
