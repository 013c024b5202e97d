// What the shaders share that change cells: fill.wgsl, paint.wgsl and copy.wgsl.
// In: `source`. Out: `result`, the board's other side. Uniform: see sweep.wgsl.

@group(0) @binding(3) var result: texture_storage_2d<rgba32uint, write>;

// Soups and strokes come in words of 32 cells on the coordinate grid, and a board may start
// anywhere on it. So the texel that starts at coordinate `x` takes its cells from five words.
fn texel_from_words(words: vec4u, fifth: u32, x: i32) -> vec4u {
    let shift = u32(x & 31);
    let following = vec4u(words.yzw, fifth);
    // Two shifts, since one of 32 would not clear a word.
    let carried = (following << vec4u(1u)) << vec4u(31u - shift);
    return from_plain((words >> vec4u(shift)) | carried);
}

// `texel` is a column and a board row.
fn store(texel: vec2i, cells: vec4u) {
    textureStore(result, place_of_board_row(slab, u32(texel.x), u32(texel.y)), cells);
}
