// Runs the `LineMatcher` of src/engine/transition. `table` has its groups, and then its outputs.
// `values`: the number of groups, and of states.
// Constant: GROUPS_AT_ONCE, which keeps a word's loops within lavapipe's 65,535 turns.

const CENTRE = 4;

fn next_of(around: Around) -> u32 {
    let groups = visit.values.x;
    let states = visit.values.y;
    let outputs = 2u * groups * u32(SIGHT) * states;
    for (var first = 0u; first < groups; first += u32(GROUPS_AT_ONCE)) {
        for (var offset = 0; offset < GROUPS_AT_ONCE; offset++) { // unroll
            let group = min(first + u32(offset), groups - 1u);
            var matching = vec2u(ALL);
            for (var step = 0; step < SIGHT; step++) { // unroll
                let index = 2u * ((group * u32(SIGHT) + u32(step)) * states + around[PLACES[step]]);
                matching &= vec2u(table[index], table[index + 1u]);
            }
            if any(matching != vec2u(0u)) {
                let bits = countTrailingZeros(matching);
                return table[outputs + 64u * group + select(bits.x, 32u + bits.y, bits.x == 32u)];
            }
        }
    }
    return around[CENTRE];
}
