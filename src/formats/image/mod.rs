//! Images as boards. Our own carry their cells; in any other, a pixel or a square of them is a
//! cell.

pub mod board_chunk;
pub mod pbm;
mod pixels;
pub mod png;
