// The full adder of fewest operations: its two digits share `a ^ b`.
// In and out: nothing. No uniform.

fn add(a: u32, b: u32, c: u32) -> Sum {
    return Sum((a ^ b) ^ c, (a & b) | ((a ^ b) & c));
}
