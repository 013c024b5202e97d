//! The shapes of the board, which are those of Golly's bounded grids.
//!
//! | Part | Its job |
//! |---|---|
//! | `topology` | The public type: where cells can be |
//! | `edges` | A topology without its size, as a user picks one |
//! | `images` | How a board with joined edges tiles the plane |
//! | `suffix` | A topology to and from Golly's text |

mod edges;
mod images;
mod suffix;
mod topology;

pub use edges::{BoardRequest, Edges};
pub use images::BoardImage;
pub use topology::{Joining, Piece, Seam, Surface, Topology, Tube};
