// Replaces the cells of a rectangle with soup.
// In: `source`. Out: `result`. `Fill` mirrors `FillUniform` in src/engine/gpu/sweep/shader.rs.

struct Fill {
    // The coordinates of the board's top-left cell.
    board_corner: vec2i,
    // What the soup's seed is turned into.
    keys: vec2u,
    // The cells of each row to replace, counted from the board's left edge. `right` is past the
    // last.
    left: i32,
    right: i32,
    // In 65536ths.
    density: u32,
}

@group(0) @binding(5) var<uniform> fill: Fill;

fn soup_at(word: i32, y: i32) -> u32 {
    // The `min` never changes the density. Without it Lavapipe 22 compiles the shader again at
    // every dispatch, to fold the density into the soup's loop, and a small fill takes three times
    // as long.
    let density = min(fill.density, 65536u + sweep.end_row);
    return soup_word(fill.keys, density, word, y);
}

@compute @workgroup_size(64)
fn fill_soup(@builtin(global_invocation_id) id: vec3u) {
    let texel = sweep_start(id);
    if u32(texel.y) < sweep.end_row {
        let texel_left = texel.x * 128;
        let at = fill.board_corner + vec2i(texel_left, texel.y);
        let word = at.x >> 5u;
        let words = vec4u(
            soup_at(word, at.y),
            soup_at(word + 1, at.y),
            soup_at(word + 2, at.y),
            soup_at(word + 3, at.y),
        );
        let soup = texel_from_words(words, soup_at(word + 4, at.y), at.x);
        let inside = first_cells(fill.right - texel_left) & ~first_cells(fill.left - texel_left);
        let old = load(u32(texel.x), u32(texel.y));
        store(texel, (old & ~inside) | (soup & inside));
    }
}
