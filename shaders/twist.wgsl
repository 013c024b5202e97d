// How a shifted torus or a Klein bottle tiles the plane. src/life/boards/images.rs has a diagram.
// In and out: nothing. No uniform.
//
// One of its two seams is twisted, and the other is that of a plain torus. A position is given
// along the twisted seam and across it, which is x and y if that seam is the top and the bottom.

const NO_TWIST = 0u;
const TWIST_AT_TOP_AND_BOTTOM = 1u;

// It also turns such a position back into x and y.
fn along_and_across(slab: Slab, position: vec2i) -> vec2i {
    return select(position.yx, position, slab.twist == TWIST_AT_TOP_AND_BOTTOM);
}

fn twisted_size(slab: Slab) -> vec2i {
    return along_and_across(slab, vec2i(vec2u(slab.board_width, slab.board_height)));
}

// Division that rounds down. The operands are never negative, where drivers disagree.
fn image_of(position: i32, length: i32) -> i32 {
    return select(position / length, -1 - (-1 - position) / length, position < 0);
}

fn wrapped(position: i32, length: i32) -> i32 {
    return position - image_of(position, length) * length;
}

// What a position along the seam stands for, in the image `image` boards across it. It has still to
// be wrapped.
fn untwisted(slab: Slab, along: i32, image: i32) -> i32 {
    if slab.mirrors == 0u {
        return along + slab.shift * image;
    }
    return select(along, -1 - slab.shift - along, (image & 1) != 0);
}

// The cell of the board that a position stands for. Both count from the board's top-left cell.
fn folded(slab: Slab, position: vec2i) -> vec2i {
    let size = twisted_size(slab);
    let at = along_and_across(slab, position);
    let image = image_of(at.y, size.y);
    let along = wrapped(untwisted(slab, at.x, image), size.x);
    return along_and_across(slab, vec2i(along, at.y - image * size.y));
}
