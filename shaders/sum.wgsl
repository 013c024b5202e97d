// The two binary digits of 32 sums, each of three bits.
// add_shared.wgsl or add_separate.wgsl supplies `add`, the full adder that makes them.
// In and out: nothing. No uniform.

struct Sum {
    ones: u32,
    twos: u32,
}
