// Takes the place of counts_in_buffer.wgsl where there are no storage buffers. The counts fill the
// texture row by row.

@group(0) @binding(3) var counts: texture_2d<u32>;

fn count(index: i32) -> f32 {
    let width = i32(textureDimensions(counts).x);
    return bitcast<f32>(textureLoad(counts, vec2i(index % width, index / width), 0).x);
}
