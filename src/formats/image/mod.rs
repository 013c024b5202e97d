//! Images as boards: a pixel is a cell.

pub mod pbm;
pub mod png;
