// What one invocation of a step kernel walks down. An item is a strip of `values.x` rows, and a lane
// is a column of it, four words wide.

const COLUMN = 4;

struct Strip {
    first_word: i32,
    top: i32,
    bottom: i32,
}

fn strip_of(id: vec3u) -> Strip {
    let rows = i32(visit.values.x);
    let top = visit.board.y + item_of(id) * rows;
    return Strip(visit.board.x / 32 + COLUMN * lane_of(id), top, min(top + rows, visit.board.w));
}
