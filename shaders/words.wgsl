// One row of one column of texels, as a step kernel holds it.
// In and out: nothing. No uniform.

// Words 0 to 3 are a texel's 128 cells. Word 4 is the halo, the 16 cells on each side that reach
// them within 16 generations: its low half follows them on the east, and its high half leads up to
// them on the west. Where the halves meet they spoil each other, by one cell a generation.
alias Row = array<u32, 5>;
const HALO = 4;

fn row_of(cells: vec4u, halo: u32) -> Row {
    return Row(cells.x, cells.y, cells.z, cells.w, halo);
}

fn cells_of(row: Row) -> vec4u {
    return vec4u(row[0], row[1], row[2], row[3]);
}

// The western neighbours of word 0, and the eastern ones of word 3. All others are a word as it
// stands.
fn west_of(row: Row, beyond: vec2u) -> u32 {
    return (row[3] << 1u) | (beyond.x >> 31u);
}

fn east_of(row: Row, beyond: vec2u) -> u32 {
    return (row[0] >> 1u) | (beyond.y << 31u);
}

fn west_of_halo(row: Row) -> u32 {
    return (row[HALO] << 1u) | (row[3] >> 31u);
}

fn east_of_halo(row: Row) -> u32 {
    return (row[HALO] >> 1u) | (row[0] << 31u);
}
