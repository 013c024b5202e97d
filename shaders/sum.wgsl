// A full adder, for 32 sums at once.
// In and out: nothing. No uniform.

struct Sum {
    ones: u32,
    twos: u32,
}

// The digits share no term, or NVIDIA's compiler would not make one instruction of each.
fn add(a: u32, b: u32, c: u32) -> Sum {
    return Sum(a ^ b ^ c, (a & b) | (a & c) | (b & c));
}
