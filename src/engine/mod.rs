//! The engines, which all give the same cells, and the choice among them.

mod blocks;
mod board;
mod choice;
pub mod circuit;
mod count;
mod cycles;
mod devices;
mod edit_error;
pub mod gpu;
mod hashlife;
mod interface;
mod kind;
mod loan;
mod losses;
mod pace;
mod pilot;
mod selector;
mod setup;
mod simd;
pub mod sparse;
mod sparse_ring;
mod tally;
mod tiles;
mod view;

pub use blocks::{ACTIVITY_GENERATIONS, BlockRect, Layer};
pub use board::{Board, generation_after};
#[cfg(feature = "cli")]
pub use choice::{may_take_gpu, starts_by_opening_gpu};
pub use count::Count;
pub use devices::{Devices, Work};
pub use edit_error::EditError;
pub use interface::{Ceilings, DeviceInfo, EngineInfo, Storage};
pub use kind::EngineKind;
pub use losses::Losses;
pub use pace::Pace;
pub use setup::Setup;
pub use tiles::{TileRun, envelope_of, ever_alive};
pub use view::{DensityMap, Layers, View};

use interface::Engine;
