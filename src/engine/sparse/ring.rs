//! The ring of cells just outside a board, as Golly fills it before each step. The other engines
//! look across a join through `BoardImage`s, so this is an independent check of those.

use crate::life::{Cell, Joining, Seam, Surface, Topology};

/// The cell of the board that a position on it, or next to it, stands for. None beyond a wall.
pub fn stand_in(position: Cell, topology: Topology) -> Option<Cell> {
    let board_area = topology.area();
    if board_area.contains(position) {
        return Some(position);
    }
    match topology {
        Topology::Wrap(_) | Topology::Dead(_) | Topology::Plane => topology.locate(position),
        Topology::Tube(tube) if !tube.wraps => None,
        Topology::Tube(tube) => {
            let girth = i64::from(tube.girth);
            let round = |at: i64, start: i64| start + (at - start).rem_euclid(girth);
            Some(match tube.seam {
                Seam::TopAndBottom => Cell::new(position.x, round(position.y, board_area.top)),
                Seam::LeftAndRight => Cell::new(round(position.x, board_area.left), position.y),
            })
        }
        Topology::Surface(surface) => {
            let (x, y) = across_join(
                surface,
                position.x - board_area.left,
                position.y - board_area.top,
            );
            Some(board_area.corner().offset(x, y))
        }
    }
}

/// Both positions count from the board's top-left cell.
fn across_join(surface: Surface, x: i64, y: i64) -> (i64, i64) {
    use Seam::{LeftAndRight, TopAndBottom};
    let width = i64::from(surface.size().width());
    let height = i64::from(surface.size().height());
    // -1 before the board, 0 on it and 1 after it.
    let side_x = x.div_euclid(width);
    let side_y = y.div_euclid(height);
    let is_corner = side_x != 0 && side_y != 0;
    let (x, y) = match surface.joining() {
        Joining::Shifted { seam, shift } => match seam {
            TopAndBottom => (x + shift * side_y, y),
            LeftAndRight => (x, y + shift * side_x),
        },
        Joining::Klein { seam, shift } => match seam {
            TopAndBottom if side_y != 0 => (width - 1 - shift - x, y),
            LeftAndRight if side_x != 0 => (x, height - 1 - shift - y),
            TopAndBottom | LeftAndRight => (x, y),
        },
        Joining::Cross | Joining::Sphere if is_corner => (x - side_x, y - side_y),
        Joining::Cross if side_y != 0 => (width - 1 - x, y),
        Joining::Cross => (x, height - 1 - y),
        Joining::Sphere => (y - side_y, x - side_x),
    };
    (x.rem_euclid(width), y.rem_euclid(height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_is_what_the_images_show_there() {
        let suffixes = [
            "T5,4", "P5,4", "T5+2,4", "T5,4-3", "T1,4+1", "K6*+1,3", "K5*,1", "K5,4*", "K3,4*+1",
            "C5,4", "C1,2", "S5", "S4", "S1", "T0,3", "T4,0", "P0,3",
        ];
        for suffix in suffixes {
            let topology: Topology = suffix.parse().unwrap();
            let near = topology.extent(None).unwrap().grown(1);
            for position in near.positions() {
                let expected = topology.fold(position);
                assert_eq!(stand_in(position, topology), expected, "{suffix}");
            }
        }
    }
}
