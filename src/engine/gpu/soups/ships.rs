//! The ships that a pool can recognise.

use super::ROUND_GENERATIONS;
use crate::life::{Cell, Rect};
use bytemuck::{Pod, Zeroable};

const LONGEST_SIDE: i64 = 8;

/// Mirrors `Phase` in shaders/soups/pool.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ShipPhase {
    cells: [u32; 2],
    size: [i32; 2],
    /// For each of the four directions, a line that the ship is never again behind.
    back: [i32; 4],
    /// How far it moves in each of them in a round.
    gain: [i32; 4],
}

impl ShipPhase {
    /// The ship stays within `track`, which moves by `shift` in each `period`. None if the phase is
    /// too large.
    pub fn new(cells: &[Cell], track: Rect, shift: Cell, period: i64) -> Option<Self> {
        let bounds = Rect::around_cells(cells)?;
        if bounds.width().max(bounds.height()) > LONGEST_SIDE {
            return None;
        }
        let bit_of =
            |cell: &Cell| 1 << ((cell.y - bounds.top) * LONGEST_SIDE + cell.x - bounds.left);
        let bits: u64 = cells.iter().map(bit_of).sum();
        let track = track.moved(-bounds.left, -bounds.top);
        let back = [track.left, track.top, 1 - track.right, 1 - track.bottom];
        let gain_of = |cells: i64| (cells * i64::from(ROUND_GENERATIONS)).div_euclid(period) as i32;
        Some(Self {
            cells: [bits as u32, (bits >> 32) as u32],
            size: [bounds.width(), bounds.height()].map(|side| side as i32),
            back: back.map(|place| place as i32),
            gain: [shift.x, shift.y, -shift.x, -shift.y].map(gain_of),
        })
    }

    /// What the pool's table is sorted by.
    pub(super) fn key(&self) -> u64 {
        u64::from(self.cells[1]) << 32 | u64::from(self.cells[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::mirror::assert_mirrors;
    use crate::engine::gpu::soups::shaders::pool_source;

    #[test]
    fn a_phase_lies_in_memory_as_the_shader_has_it() {
        assert_mirrors!(
            &pool_source(),
            "Phase",
            ShipPhase {
                cells,
                size,
                back,
                gain
            }
        );
    }
}
