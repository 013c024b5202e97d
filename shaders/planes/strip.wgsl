// What one invocation of a step kernel walks down. An item is a strip of `values.x` rows, and a
// lane is a column of it, four words wide.

const COLUMN = 4;
alias Column = array<States, COLUMN>;

@group(0) @binding(3) var<storage, read_write> result: array<vec4u>;

struct Strip {
    first_word: i32,
    top: i32,
    bottom: i32,
}

fn strip_of(id: vec3u) -> Strip {
    let rows = i32(visit.values.x);
    let top = visit.board.y + item_of(id) * rows;
    return Strip(COLUMN * (visit.board.x / (32 * COLUMN) + lane_of(id)), top, min(top + rows, visit.board.w));
}

fn column_at(strip: Strip, y: i32) -> Column {
    var column: Column;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        let words = source[u32(index_of(strip.first_word, y, plane)) / 4u];
        for (var w = 0; w < COLUMN; w++) { // unroll
            column[w][plane] = words[w];
        }
    }
    return column;
}

fn store_column(strip: Strip, y: i32, column: Column) {
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        let words = vec4u(column[0][plane], column[1][plane], column[2][plane], column[3][plane]);
        result[u32(index_of(strip.first_word, y, plane)) / 4u] = words;
    }
}
