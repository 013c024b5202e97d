// The side of the board that a shader writes: the back in a step, and the front in an edit.

@group(0) @binding(3) var<storage, read_write> result: array<u32>;

fn result_at(word: i32, y: i32) -> States {
    var states: States;
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        states[plane] = result[index_of(word, y, plane)];
    }
    return states;
}

fn store(word: i32, y: i32, states: States) {
    for (var plane = 0; plane < PLANES; plane++) { // unroll
        result[index_of(word, y, plane)] = states[plane];
    }
}
