//! The shapes of the world, which are those of Golly's bounded grids.
//!
//! | Part | Its job |
//! |---|---|
//! | `topology` | The public type: where cells can be |
//! | `surface`, `tube` | What there is to say of the less usual ones |
//! | `edges` | A topology without its size |
//! | `request` | How what a user names combines with what a file does |
//! | `laps` | How a board with joined edges tiles the plane |
//! | `suffix` | A topology to and from Golly's text |

mod edges;
mod laps;
mod request;
mod suffix;
mod surface;
mod topology;
mod tube;

pub use edges::Edges;
pub use laps::Lap;
pub use request::BoardRequest;
pub use surface::{Joining, Seam, Surface};
pub use topology::{Piece, Topology};
pub use tube::Tube;
