// Paints a stroke over the cells.
// In: `source` and `stroke`. Out: `result`. `Paint` mirrors `PaintUniform` in
// src/engine/gpu/sweep/shader.rs.

// Any other ink flips the cells.
const INK_LIVE = 0u;
const INK_DEAD = 1u;

struct Paint {
    // The coordinates of the board's top-left cell.
    board_corner: vec2i,
    // Where the stroke starts: its x coordinate divided by 32, and its y coordinate.
    first_word: i32,
    top: i32,
    words_across: i32,
    ink: u32,
}

// A bitmap, row after row.
@group(0) @binding(4) var<storage, read> stroke: array<u32>;
@group(0) @binding(5) var<uniform> paint: Paint;

// Zero to the left and right of the stroke.
fn stroke_at(word: i32, y: i32) -> u32 {
    let across = word - paint.first_word;
    let row_start = (y - paint.top) * paint.words_across;
    let nearest = stroke[row_start + clamp(across, 0, paint.words_across - 1)];
    return select(0u, nearest, across >= 0 && across < paint.words_across);
}

// There is no `if` here, since Lavapipe 22 would compile the shader again at every dispatch, to
// fold the ink into the branch. That more than doubles the time of a stroke.
fn inked(old: vec4u, marked: vec4u) -> vec4u {
    let unless_live = select(old ^ marked, old & ~marked, paint.ink == INK_DEAD);
    return select(unless_live, old | marked, paint.ink == INK_LIVE);
}

@compute @workgroup_size(64)
fn paint_stroke(@builtin(global_invocation_id) id: vec3u) {
    let texel = sweep_start(id);
    if u32(texel.y) < sweep.end_row {
        let at = paint.board_corner + vec2i(texel.x * 128, texel.y);
        let word = at.x >> 5u;
        let words = vec4u(
            stroke_at(word, at.y),
            stroke_at(word + 1, at.y),
            stroke_at(word + 2, at.y),
            stroke_at(word + 3, at.y),
        );
        let marked = texel_from_words(words, stroke_at(word + 4, at.y), at.x);
        store(texel, inked(load(u32(texel.x), u32(texel.y)), marked));
    }
}
