//! The copies that fill the margin round a board with joined edges. They are worked out here, from
//! the board's images, so the shader is the same for every kind of join.

use super::storage::{Access, Buffers, PlaneBuffers, PlaneLayout, Visit, WORD_CELLS};
use crate::life::{Cell, Rect, Result, bit_range};
use bytemuck::{Pod, Zeroable};

/// As shaders/planes/ghosts.wgsl has it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GhostRun {
    index: u32,
    mask: u32,
    source_index: u32,
    shift: u32,
}

pub fn source(layout: &PlaneLayout) -> String {
    layout.source(&[], &[shader!("planes/ghosts")])
}

/// Fills the margin as far as `reach` from the board. None if the board has walls, beyond which no
/// kernel writes a cell.
pub fn filling(buffers: &PlaneBuffers, reach: i64) -> Result<Option<Visit>> {
    let layout = &buffers.layout;
    if !layout.topology.has_joins() {
        return Ok(None);
    }
    let runs = runs_within(layout, reach);
    let input = buffers.upload("ghost runs", &runs)?;
    Ok(Some(Visit {
        shader: buffers.bind(&source(layout), "main", Buffers::reading(&input))?,
        access: Access::InPlace,
        items: 0..runs.len() as u32,
        lanes: 1,
        lane_work: 50.0 * f64::from(layout.planes()),
        area: layout.topology.area(),
        values: [0; 4],
    }))
}

fn runs_within(layout: &PlaneLayout, reach: i64) -> Vec<GhostRun> {
    debug_assert!(reach <= layout.margin);
    let board = layout.topology.area();
    let wanted = board.grown(reach);
    let mut runs = Vec::new();
    for y in wanted.top..wanted.bottom {
        let mut x = wanted.left;
        while x < wanted.right {
            if board.contains(Cell::new(x, y)) {
                x = board.right;
                continue;
            }
            let word_start = x - x.rem_euclid(WORD_CELLS);
            let image = layout.topology.image_at(Cell::new(x, y));
            let image = image.expect("all the edges are joined");
            let image_end = image.show_area(board).right;
            let end = image_end.min(wanted.right).min(word_start + WORD_CELLS);
            let word = Rect::at(Cell::new(word_start, y), WORD_CELLS, 1);
            let copied = image.fold_area(word, layout.stored);
            let copied = copied.expect("the margin is wider than a word").corner();
            let reversal = if image.orientation.negates_x {
                WORD_CELLS
            } else {
                0
            };
            runs.push(GhostRun {
                index: layout.index_of(word.corner()),
                mask: bit_range(x - word_start, end - word_start) as u32,
                source_index: layout.index_of(copied),
                shift: (copied.x.rem_euclid(WORD_CELLS) + reversal) as u32,
            });
            x = end;
        }
    }
    runs
}
