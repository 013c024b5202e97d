// The full adder for NVIDIA's compiler, which makes one instruction of each digit if they share no
// term.
// In and out: nothing. No uniform.

fn add(a: u32, b: u32, c: u32) -> Sum {
    return Sum(a ^ b ^ c, (a & b) | (a & c) | (b & c));
}
