// Where a cell is in a texture. Every shader that touches the board starts with this file.
// In and out: nothing. `Slab` mirrors `SlabUniform` in src/engine/gpu/storage/layout.rs.
//
// A texel is 128 cells of one row, dealt across its four words like cards:
//
//     cell    0  1  2  3  4  5  6  7  ...  127
//     word    x  y  z  w  x  y  z  w       w
//     bit     0  0  0  0  1  1  1  1       31
//
// So the western neighbours of all of word y are word x as it stands, and a row needs two shifts
// for four words instead of eight.
//
// Past the last cell of a row, a plain torus repeats its first cells, and any other board holds
// zeros.

// A run of the board's rows that has a pair of textures to itself.
struct Slab {
    board_width: u32,
    board_height: u32,
    // Texels in a row.
    columns: u32,
    // The board row of the slab's first row, and how many rows it has.
    top: u32,
    rows: u32,
    // Copies of this many of the neighbouring slabs' rows lie above and below its own.
    ghost_rows: u32,
    // Rows that would pass the texture's height go on beside the first, every 2^fold_shift rows.
    fold_shift: u32,
    // 1 on a plain torus, and else 0.
    wraps: u32,
    // Of a shifted torus or a Klein bottle: which seam is twisted, by how much it is shifted, and 1
    // if it is mirrored. See twist.wgsl.
    twist: u32,
    shift: i32,
    mirrors: u32,
}

const ALL = 0xffffffffu;

// `stored_row` counts from the first ghost row.
fn texel_place(slab: Slab, column: u32, stored_row: u32) -> vec2u {
    let fold = stored_row >> slab.fold_shift;
    return vec2u(column + fold * slab.columns, stored_row - (fold << slab.fold_shift));
}

fn place_of_board_row(slab: Slab, column: u32, row: u32) -> vec2u {
    return texel_place(slab, column, row - slab.top + slab.ghost_rows);
}

// For each word, a mask of its lowest `count` bits, from none to all 32.
fn low_bits(count: vec4u) -> vec4u {
    return select((vec4u(1u) << (count & vec4u(31u))) - 1u, vec4u(ALL), count >= vec4u(32u));
}

// A texel with its first `count` cells set; `count` may be negative or past 128.
fn first_cells(count: i32) -> vec4u {
    return low_bits((u32(clamp(count, 0, 128)) + vec4u(3u, 2u, 1u, 0u)) / 4u);
}

// The cells of a column that are on the board.
fn cells_on_board(slab: Slab, column: u32) -> vec4u {
    return first_cells(i32(slab.board_width) - i32(column * 128u));
}

// The 128 cells that start `offset` cells into `first` and run on into `second`. Each whole 4
// cells of the offset is a shift by one bit, and the 0 to 3 left over rotate the words.
fn cells_from(first: vec4u, second: vec4u, offset: u32) -> vec4u {
    let bits = offset / 4u;
    let here = (first >> vec4u(bits)) | ((second << vec4u(1u)) << vec4u(31u - bits));
    let next = ((first >> vec4u(1u)) >> vec4u(bits)) | (second << vec4u(31u - bits));
    let odd = (offset & 1u) != 0u;
    let near = select(here, vec4u(here.yzw, next.x), odd);
    let far = select(next.xy, next.yz, odd);
    return select(near, vec4u(near.zw, far), (offset & 2u) != 0u);
}

// Moves bit i of each byte to bit 4i.
fn spread(bytes: vec4u) -> vec4u {
    let a = (bytes | (bytes << vec4u(12u))) & vec4u(0x000f000fu);
    let b = (a | (a << vec4u(6u))) & vec4u(0x03030303u);
    return (b | (b << vec4u(3u))) & vec4u(0x11111111u);
}

// Moves bit 4i of each word to bit i.
fn gather(words: vec4u) -> vec4u {
    let a = words & vec4u(0x11111111u);
    let b = (a | (a >> vec4u(3u))) & vec4u(0x03030303u);
    let c = (b | (b >> vec4u(6u))) & vec4u(0x000f000fu);
    return (c | (c >> vec4u(12u))) & vec4u(0xffu);
}

// One word of 32 cells in order, from the low byte of each word of a texel.
fn in_order(bytes: vec4u) -> u32 {
    let parts = spread(bytes & vec4u(0xffu)) << vec4u(0u, 1u, 2u, 3u);
    return parts.x | parts.y | parts.z | parts.w;
}

// A texel as four words of 32 cells in order, and back.
fn to_plain(texel: vec4u) -> vec4u {
    return vec4u(in_order(texel), in_order(texel >> vec4u(8u)), in_order(texel >> vec4u(16u)), in_order(texel >> vec4u(24u)));
}

fn from_plain(words: vec4u) -> vec4u {
    let deal = vec4u(0u, 1u, 2u, 3u);
    return gather(vec4u(words.x) >> deal) | (gather(vec4u(words.y) >> deal) << vec4u(8u))
        | (gather(vec4u(words.z) >> deal) << vec4u(16u)) | (gather(vec4u(words.w) >> deal) << vec4u(24u));
}

fn population(texel: vec4u) -> u32 {
    return dot(countOneBits(texel), vec4u(1u));
}
