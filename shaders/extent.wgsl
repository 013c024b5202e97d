// The rectangle around some cells in one column of texels, gathered row by row.
// In and out: nothing.

struct Extent {
    // All the rows, laid over each other.
    overlay: vec4u,
    // The first row that has a cell, and the row past the last. With no cell, `bottom` is 0.
    top: u32,
    bottom: u32,
}

const NO_EXTENT = Extent(vec4u(0u), ALL, 0u);

// Rows must come from top to bottom.
fn extended(extent: Extent, row: u32, cells: vec4u) -> Extent {
    let has_cells = any(cells != vec4u(0u));
    let top = select(extent.top, min(extent.top, row), has_cells);
    return Extent(extent.overlay | cells, top, select(extent.bottom, row + 1u, has_cells));
}

// The first cell, counted within the texel.
fn left_of(extent: Extent) -> u32 {
    let in_word = countTrailingZeros(extent.overlay) * 4u + vec4u(0u, 1u, 2u, 3u);
    return min(min(in_word.x, in_word.y), min(in_word.z, in_word.w));
}

// The cell past the last.
fn right_of(extent: Extent) -> u32 {
    let past_last = firstLeadingBit(extent.overlay) * 4u + vec4u(1u, 2u, 3u, 4u);
    let in_word = select(vec4u(0u), past_last, extent.overlay != vec4u(0u));
    return max(max(in_word.x, in_word.y), max(in_word.z, in_word.w));
}
