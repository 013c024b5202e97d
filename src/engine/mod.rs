//! The engines, which all give the same cells, and the choice among them.

mod board;
mod choice;
pub mod gpu;
mod hashlife;
mod interface;
mod kind;
mod referee;
mod setup;
mod simd;
pub mod sparse;
mod tiles;
mod view;

pub use board::{Board, generation_after};
pub use interface::{Count, DeviceInfo, EditError, EngineInfo, Storage};
pub use kind::EngineKind;
pub use setup::{Devices, Pace, Setup, host_memory};
pub use view::{ACTIVITY_GENERATIONS, BlockRect, DensityMap, Layer, View};

use interface::Engine;
