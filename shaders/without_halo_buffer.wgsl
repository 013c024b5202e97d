// Takes the place of with_halo_buffer.wgsl on a board that has no halo buffer. A constant could
// switch that off, but a driver would first copy it into each of a kernel's many loads.
// In and out: nothing. No uniform.

fn with_halo_buffer(loaded: vec4u, column: Column, stored_row: u32) -> vec4u {
    return loaded;
}

fn without_halo_buffer(stepped: vec4u, column: u32) -> vec4u {
    return stepped;
}
