// Marks the blocks that an edit covers, and those that the longest pass could carry it to. An edit
// writes over the back side even where it changes no cell.
// In: nothing. Out: `marks`. Uniform: see sweep.wgsl.

const LONGEST_PASS = 16;
// One shader serves every kind of board.
const TWISTED = true;

@compute @workgroup_size(64)
fn mark_edit(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2u(sweep_start(id));
    if start.y < sweep.end_row {
        let bottom = min(start.y + sweep.rows_each, sweep.end_row);
        mark_around(start.x, Extent(cells_on_board(slab, start.x), start.y, bottom), LONGEST_PASS);
    }
}
