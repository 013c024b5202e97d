// Walks the `Diagram` of src/engine/transition, whose children are in `table`.
// `values.x`: its root.

fn next_of(around: Around) -> u32 {
    var node = visit.values.x;
    for (var step = 0; step < SIGHT; step++) { // unroll
        node = table[node + around[PLACES[step]]];
    }
    return node;
}
