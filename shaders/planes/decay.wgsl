// The ageing of cells under a Generations or Larger than Life rule. It is the GPU's version of
// `Decay` in src/engine/planes/bitwise.rs.
// Constant: LAST_DIGITS, those of the last state.

// `favoured` has the cells that their neighbours would keep alive or bring to life.
fn aged(states: States, favoured: u32) -> States {
    let live = favoured & ~with_digits(states, DIGITS);
    var carry = states[0] & ~live;
    // The digits never pass those of the last state, so only its ones need testing.
    var expired = carry;
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        if ((LAST_DIGITS >> u32(digit)) & 1) == 1 {
            expired &= states[1 + digit];
        }
    }
    var next: States;
    next[0] = (states[0] | live) & ~expired;
    for (var digit = 0; digit < DIGITS; digit++) { // unroll
        next[1 + digit] = (states[1 + digit] ^ carry) & ~expired;
        carry &= states[1 + digit];
    }
    return next;
}
