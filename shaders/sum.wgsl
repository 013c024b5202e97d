// A full adder, for 32 sums at once.
// In and out: nothing. No uniform.

struct Sum {
    ones: u32,
    twos: u32,
}

// What is made of the first two alone is shared with any other sum that starts with them.
fn add(a: u32, b: u32, c: u32) -> Sum {
    return Sum((a ^ b) ^ c, (a & b) | ((a ^ b) & c));
}
