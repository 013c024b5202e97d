// Where board.wgsl reads its counts. counts_in_texture.wgsl takes its place on WebGL2.

@group(0) @binding(3) var<storage, read> counts: array<f32>;

fn count(index: i32) -> f32 {
    return counts[index];
}
