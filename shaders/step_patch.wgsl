// The step for small boards and short lists, which have too few strips to fill a GPU: one
// invocation for each row of a patch, passing rows through workgroup memory. It needs few
// registers, is quick to compile, and serves a pass of any length. In: `source`. Out: `result`,
// `batch.generations` later. Uniforms: see rows.wgsl. Constants, set by
// src/engine/gpu/step/kernel.rs: WORDS and WORKGROUP. A strip is at most WORKGROUP - 32 rows tall;
// the other invocations hold the halo above and below.

// Two generations side by side, so that one barrier a generation is enough.
var<workgroup> shared_cells: array<array<vec4u, WORKGROUP>, 2>;
var<workgroup> shared_halos: array<array<u32, WORKGROUP>, 2>;

fn line_in(row: Row, word: i32) -> Line {
    return line_of(row, vec2u(row[HALO]), word);
}

fn shared_row(side: i32, seat: u32) -> Row {
    return row_of(shared_cells[side][seat % WORKGROUP], shared_halos[side][seat % WORKGROUP]);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) seat: u32) {
    let assignment = assignment_of(workgroup_number(group));
    let column = assignment.column;
    let lane = find_lane(i32(column));
    let y = assignment.strip.top + i32(seat) - 16;
    var row = inside_walls(load_with_halo(lane, stored_row_of(y)), lane, y);
    var finished = cells_of(row);
    var earlier = cells_of(row);
    // As in step.wgsl, a listed pass makes at least as many generations as it compares across.
    let stages = select(batch.generations, max(batch.generations, LAG), IS_LISTED);
    for (var g = 0; g < stages; g++) {
        earlier = select(earlier, cells_of(row), g == stages - LAG);
        shared_cells[g & 1][seat] = cells_of(row);
        shared_halos[g & 1][seat] = row[HALO];
        workgroupBarrier();
        let above = shared_row(g & 1, seat + WORKGROUP - 1u);
        let below = shared_row(g & 1, seat + 1u);
        var next: Row;
        for (var w = 0; w < WORDS; w++) { // unroll
            next[w] = next_word(row[w], line_in(above, w), line_in(row, w), line_in(below, w), false);
        }
        row = inside_walls(next, lane, y);
        finished = select(finished, cells_of(row), !IS_LISTED || g == batch.generations - 1);
    }
    if seat - 16u < assignment.strip.height {
        store(column, y, finished);
        let differing = (cells_of(row) ^ earlier) & cells_on_board(slab, column);
        mark_changes(column, extended(NO_EXTENT, u32(y), differing));
    }
}
