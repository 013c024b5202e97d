// Changes cells: fills with soup, paints a stroke, or copies and mends the seam.
// In: `source`, and `stroke` when painting. Out: `result`. Uniform: see sweep.wgsl, with
//   a.xy  the board columns that a soup fills, from and to
//   a.zw  the coordinates of the board's top-left cell
//   b.xy  the stroke's first word column and its first row, in coordinates;  b.z  its words a row
//   c.xy  the soup's keys;  c.z  its density;  c.w  the stroke's ink: live, dead or flip

@group(0) @binding(3) var result: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(4) var<storage, read> stroke: array<u32>;

// Soups and strokes come in words on the coordinate grid, and a board may start anywhere on it.
fn texel_from_words(words: vec4u, fifth: u32, x: i32) -> vec4u {
    let shift = u32(x & 31);
    return from_plain((words >> vec4u(shift)) | ((vec4u(words.yzw, fifth) << vec4u(1u)) << vec4u(31u - shift)));
}

fn store(start: vec2i, cells: vec4u) {
    textureStore(result, place_of_board_row(slab, u32(start.x), u32(start.y)), cells);
}

fn soup_at(column: i32, y: i32) -> u32 {
    return soup_word(sweep.c.xy, sweep.c.z, column, y);
}

@compute @workgroup_size(64)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    let start = sweep_start(id);
    if u32(start.y) < sweep.end_row {
        let at = sweep.a.zw + vec2i(start.x * 128, start.y);
        let word = at.x >> 5u;
        let words = vec4u(soup_at(word, at.y), soup_at(word + 1, at.y), soup_at(word + 2, at.y), soup_at(word + 3, at.y));
        let soup = texel_from_words(words, soup_at(word + 4, at.y), at.x);
        let inside = first_cells(sweep.a.y - start.x * 128) & ~first_cells(sweep.a.x - start.x * 128);
        store(start, (load(u32(start.x), u32(start.y)) & ~inside) | (soup & inside));
    }
}

fn stroke_at(column: i32, y: i32) -> u32 {
    let across = column - sweep.b.x;
    let word = stroke[(y - sweep.b.y) * sweep.b.z + clamp(across, 0, sweep.b.z - 1)];
    return select(0u, word, across >= 0 && across < sweep.b.z);
}

@compute @workgroup_size(64)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    let start = sweep_start(id);
    if u32(start.y) < sweep.end_row {
        let at = sweep.a.zw + vec2i(start.x * 128, start.y);
        let word = at.x >> 5u;
        let words = vec4u(stroke_at(word, at.y), stroke_at(word + 1, at.y), stroke_at(word + 2, at.y), stroke_at(word + 3, at.y));
        let ink = texel_from_words(words, stroke_at(word + 4, at.y), at.x);
        let old = load(u32(start.x), u32(start.y));
        store(start, select(select(old ^ ink, old & ~ink, sweep.c.w == 1u), old | ink, sweep.c.w == 0u));
    }
}

// Copies texels. On a torus, the cells past the end of a row are made to repeat its first ones.
@compute @workgroup_size(64)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    let start = sweep_start(id);
    if u32(start.y) < sweep.end_row {
        var cells = load(u32(start.x), u32(start.y));
        var known = slab.board_width - u32(start.x) * 128u;
        if slab.wraps != 0u && known < 128u {
            var first = load(0u, u32(start.y));
            // A row shorter than a texel repeats many times: its known part doubles at each turn.
            for (; known < 128u; known = select(128u, known * 2u, start.x == 0)) {
                cells = (cells & first_cells(i32(known))) | cells_from(vec4u(0u), first, 128u - known);
                first = cells;
            }
        }
        store(start, cells);
    }
}
