// Lets empty, still and blinking parts of the board sleep.
// In: `old_flags`, a word for each column of each strip. Out: `new_flags`. Uniform: see rows.wgsl.
// Constant, set by src/engine/gpu/step/kernel.rs: SLEEPS.
//
// If a block and all its neighbours came out of the last pass as they went in, the block will do
// the same again, and `result`, which was that pass's source, already holds it. That is so for any
// pass that is a whole multiple of the last one. For any other, only emptiness lasts.

const CHANGED = 1u;
const OCCUPIED = 2u;
// In `batch.wake_flags`: nothing may sleep.
const EVERYTHING = 4u;

@group(0) @binding(4) var<storage, read> old_flags: array<u32>;
@group(0) @binding(5) var<storage, read_write> new_flags: array<u32>;

fn flags_place(strip: u32, column: u32) -> u32 {
    return ((batch.strips_above + strip) % batch.strips_on_board) * slab.columns + column;
}

fn flags_about(strip: u32, column: u32) -> u32 {
    let above = strip + batch.strips_on_board - 1u;
    return old_flags[flags_place(above, column)] | old_flags[flags_place(strip, column)] | old_flags[flags_place(strip + 1u, column)];
}

// Whether anything has happened in or next to a strip of a column.
fn stirs(strip: u32, column: Column) -> bool {
    if !SLEEPS {
        return true;
    }
    var flags = EVERYTHING | flags_about(strip, column.first);
    if STRADDLES {
        flags |= flags_about(strip, column.second);
    }
    return (flags & batch.wake_flags) != 0u;
}

// A block that sleeps through a pass has not changed, and is as occupied as it was.
fn sleep_on(strip: u32, column: u32) {
    new_flags[flags_place(strip, column)] = old_flags[flags_place(strip, column)] & OCCUPIED;
}

// The flags after one more row. Once a change is seen the old rows need not be read, so a block of
// busy soup pays for one.
fn note_row(flags: u32, column: u32, y: i32, cells: vec4u) -> u32 {
    if !SLEEPS || (flags & CHANGED) != 0u {
        return flags;
    }
    if any(cells != load(column, u32(y) + slab.ghost_rows)) {
        return CHANGED | OCCUPIED;
    }
    return flags | select(0u, OCCUPIED, any(cells != vec4u(0u)));
}

fn keep_flags(strip: u32, column: u32, flags: u32) {
    if SLEEPS {
        new_flags[flags_place(strip, column)] = flags;
    }
}
