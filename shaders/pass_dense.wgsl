// What a step kernel covers in a dense pass: some of the strips of a slab. It marks nothing.
// In and out: nothing. Uniforms: see rows.wgsl.

const IS_LISTED = false;

fn assignment_of(number: u32) -> Assignment {
    return Assignment(number % slab.columns, numbered_strip(batch.first_strip + number / slab.columns));
}

fn mark_changes(column: u32, changes: Extent) {}
